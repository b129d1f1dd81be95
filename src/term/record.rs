//! Terms kept off the heap, where backtracking and collection do not reach them.

use rustc_hash::FxHashMap;
use smallvec::{Array, SmallVec};

use super::{Cell, Heap, Tag};

/// One or more terms, laid out as on the heap with addresses counted from the first cell. The
/// roots come first. Records of variant terms are equal, unless the terms are cyclic or vast.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Record(SmallVec<[Cell; 4]>);

impl Record {
    pub fn new(heap: &Heap, term: Cell) -> Record {
        Record::of_all(heap, &[term])
    }

    /// Records several terms, which keep the variables that they share.
    pub fn of_all(heap: &Heap, roots: &[Cell]) -> Record {
        let mut cells: SmallVec<[Cell; 32]> = SmallVec::from_slice(roots);
        copy_out(heap, &mut cells, 0);
        Record(SmallVec::from_slice(&cells))
    }

    pub fn with_attributes(heap: &Heap, roots: &[Cell]) -> Record {
        Record::of_all(heap, roots)
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// Copies the first term to the heap, with new variables.
    #[inline]
    pub fn load(&self, heap: &mut Heap) -> Cell {
        let start = self.load_all(heap);
        heap.cells[start]
    }

    /// Copies all the terms to the heap, and gives the address of the first root.
    #[inline]
    pub fn load_all(&self, heap: &mut Heap) -> usize {
        copy_in(heap, &self.0)
    }
}

/// A list that grows off the heap, as `findall/3` needs, and goes back to it in one block.
#[derive(Default)]
pub struct RecordList {
    cells: SmallVec<[Cell; 4]>,
    /// The address of the last tail.
    end: usize,
}

impl RecordList {
    pub fn push(&mut self, heap: &Heap, term: Cell) {
        let start = self.cells.len();
        if start > 0 {
            self.cells[self.end] = Cell::pointer(Tag::List, start);
        }
        self.end = start + 1;
        self.cells.push(term);
        self.cells.push(Cell::NIL);
        copy_out(heap, &mut self.cells, start);
    }

    /// Its size in cells.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// Copies the list to the heap, ending it in `tail`.
    pub fn load(&self, heap: &mut Heap, tail: Cell) -> Cell {
        if self.cells.is_empty() {
            return tail;
        }
        let start = copy_in(heap, &self.cells);
        heap.cells[start + self.end] = tail;
        Cell::pointer(Tag::List, start)
    }
}

impl Heap {
    /// A copy of `term` with new variables, on which no goals wait.
    pub fn copy(&mut self, term: Cell) -> Cell {
        Record::new(self, term).load(self)
    }
}

#[inline]
fn copy_in(heap: &mut Heap, cells: &[Cell]) -> usize {
    let start = heap.allocate(cells.len());
    for (target, cell) in heap.cells[start..].iter_mut().zip(cells) {
        *target = cell.shifted(start);
    }
    start
}

/// Replaces the heap terms in `out[start..]` by copies, appending their parts, breadth first.
fn copy_out(heap: &Heap, out: &mut SmallVec<impl Array<Item = Cell>>, start: usize) {
    // Most facts and answers have only constants.
    let are_constants = out[start..].iter_mut().all(|cell| {
        *cell = heap.deref(*cell);
        !cell.is_pointer()
    });
    if are_constants {
        return;
    }
    // A copy that outgrows the heap is unfolding shared or cyclic parts: keep them shared.
    let keep_sharing_from = out.len() + heap.top;
    let mut copies = Copies::default();
    let mut next = start;
    while next < out.len() {
        let cell = heap.deref(out[next]);
        let end = out.len();
        out[next] = if !cell.is_pointer() {
            cell
        } else if cell.is_var() {
            copies.get_or_insert(cell, Cell::var(next))
        } else {
            let fresh = Cell::pointer(cell.tag(), end);
            let copy =
                if end < keep_sharing_from { fresh } else { copies.get_or_insert(cell, fresh) };
            if copy == fresh {
                let at = cell.address();
                let size = if cell.is(Tag::List) { 2 } else { 1 + heap.cells[at].functor().arity };
                out.extend_from_slice(&heap.cells[at..at + size]);
            }
            copy
        };
        next += 1;
    }
}

/// What has been copied to where. The first few entries need no allocation.
struct Copies {
    few: [(Cell, Cell); Copies::FEW],
    count: usize,
    many: FxHashMap<Cell, Cell>,
}

impl Default for Copies {
    fn default() -> Copies {
        Copies {
            few: [(Cell::var(0), Cell::var(0)); Copies::FEW],
            count: 0,
            many: FxHashMap::default(),
        }
    }
}

impl Copies {
    const FEW: usize = 8;

    fn get_or_insert(&mut self, original: Cell, fresh: Cell) -> Cell {
        if let Some(&(_, copy)) = self.few[..self.count].iter().find(|entry| entry.0 == original) {
            return copy;
        }
        if self.count == Copies::FEW {
            return *self.many.entry(original).or_insert(fresh);
        }
        self.few[self.count] = (original, fresh);
        self.count += 1;
        fresh
    }
}
