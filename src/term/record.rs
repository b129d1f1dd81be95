//! Terms kept off the heap, where backtracking and collection do not reach them.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Cell, Heap, Result, Tag};

/// A copy is first suspected of unfolding shared parts at this size, and then at each doubling.
const FIRST_SUSPICION: usize = 256;
/// It starts again, and keeps them shared, if it has so many cells for each distinct part.
const CELLS_PER_PART: usize = 32;
const LARGEST_SCRATCH: usize = 1 << 16;

/// How a copy treats a term.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Copying {
    /// Attributed variables become plain ones.
    Plain,
    WithAttributes,
    /// As `Plain`, and shared parts are unfolded if they fit the heap, so variants come out equal.
    Canonical,
}

/// One or more terms, laid out as on the heap with addresses counted from the first cell. The
/// roots come first. Records of variant terms are equal, unless the terms are cyclic or vast.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Record(SmallVec<[Cell; 4]>);

impl Record {
    pub fn new(heap: &Heap, term: Cell) -> Record {
        Record::of_all(heap, &[term])
    }

    /// Records several terms, which keep the variables that they share, but not their attributes.
    pub fn of_all(heap: &Heap, roots: &[Cell]) -> Record {
        Record::copied(heap, roots, Copying::Plain).0
    }

    pub fn with_attributes(heap: &Heap, roots: &[Cell]) -> Record {
        Record::copied(heap, roots, Copying::WithAttributes).0
    }

    /// As `of_all`, but a cyclic term is an error.
    pub fn of_acyclic(heap: &Heap, roots: &[Cell]) -> Result<Record> {
        let (record, shares_parts) = Record::copied(heap, roots, Copying::Plain);
        if shares_parts {
            roots.iter().try_for_each(|&root| heap.require_acyclic(root))?;
        }
        Ok(record)
    }

    #[inline]
    fn copied(heap: &Heap, roots: &[Cell], copying: Copying) -> (Record, bool) {
        with_copy(heap, roots, copying, |cells, shares| {
            (Record(SmallVec::from_slice(cells)), shares)
        })
    }

    /// Whether the root at `index` may unify with `term`. It copies nothing, and looks only where
    /// both have structure, for a bounded number of steps in case they are cyclic.
    pub fn may_unify(&self, index: usize, heap: &Heap, term: Cell) -> bool {
        let own = self.cells();
        let mut pending: SmallVec<[(Cell, Cell); 8]> = SmallVec::from_slice(&[(own[index], term)]);
        for _ in 0..own.len() {
            let Some((stored, term)) = pending.pop() else { break };
            let term = heap.deref(term);
            match (stored.key(own), term.key(&heap.cells)) {
                (Some(a), Some(b)) if a != b => return false,
                (Some(_), Some(_)) => {
                    let args = own[stored.arg_addresses(own)].iter().zip(heap.args(term));
                    pending.extend(args.rev().map(|(&stored, &arg)| (stored, arg)));
                }
                _ => {}
            }
        }
        true
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// A heap of just its cells, with the roots first.
    pub fn into_heap(self) -> Heap {
        Heap { top: self.0.len(), cells: self.0.into_vec(), ..Heap::default() }
    }

    /// Sets to zero each level of the choicepoint stack that it holds.
    pub fn forget_levels(&mut self) {
        let levels = self.0.iter_mut().filter(|cell| **cell == Cell::level(cell.level_value()));
        levels.for_each(|cell| *cell = Cell::level(0));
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
    cells: Vec<Cell>,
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
        copy_out(heap, &mut self.cells, start, &[term, Cell::NIL], Copying::WithAttributes);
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
    /// A copy of `term` with new variables, which have copies of its variables' attributes.
    pub fn copy(&mut self, term: Cell) -> Cell {
        Record::with_attributes(self, &[term]).load(self)
    }
}

#[inline]
pub(super) fn copy_in(heap: &mut Heap, cells: &[Cell]) -> usize {
    let start = heap.allocate(cells.len());
    for (target, cell) in heap.cells[start..].iter_mut().zip(cells) {
        *target = cell.shifted(start);
    }
    if heap.trail.had_attributes {
        heap.note_copied_attributes(cells);
    }
    start
}

/// Lends `read` the cells of a record of `roots`, and whether it keeps shared parts shared.
#[inline]
pub(super) fn with_copy<T>(
    heap: &Heap,
    roots: &[Cell],
    copying: Copying,
    read: impl FnOnce(&[Cell], bool) -> T,
) -> T {
    thread_local!(static SCRATCH: RefCell<Vec<Cell>> = const { RefCell::new(Vec::new()) });
    SCRATCH.with_borrow_mut(|cells| {
        cells.extend(roots.iter().map(|&root| heap.deref(root)));
        let shares_parts = copy_out(heap, cells, 0, roots, copying);
        let result = read(cells, shares_parts);
        cells.clear();
        cells.shrink_to(LARGEST_SCRATCH);
        result
    })
}

/// Replaces the `roots` in `out[start..]` by copies, appending their parts, breadth first. Says
/// whether the copy had to keep shared or cyclic parts shared.
#[inline]
fn copy_out(
    heap: &Heap,
    out: &mut Vec<Cell>,
    start: usize,
    roots: &[Cell],
    copying: Copying,
) -> bool {
    // Most facts and answers have only constants.
    let are_constants = out[start..].iter_mut().all(|cell| {
        *cell = heap.deref(*cell);
        !cell.is_pointer()
    });
    if are_constants || copy_parts::<false>(heap, out, start, roots, copying) {
        return false;
    }
    out.truncate(start);
    out.extend_from_slice(roots);
    copy_parts::<true>(heap, out, start, roots, copying)
}

/// Unless it `SHARES`, it gives up on finding that it mostly unfolds the same parts again.
fn copy_parts<const SHARES: bool>(
    heap: &Heap,
    out: &mut Vec<Cell>,
    start: usize,
    roots: &[Cell],
    copying: Copying,
) -> bool {
    let mut copies = Copies::default();
    // As in Brent's search for a cycle, one part is watched between doublings.
    let (mut watched, mut has_recurred, mut suspicion) = (Cell::NIL, false, FIRST_SUSPICION);
    let mut next = start;
    while next < out.len() {
        if !out[next].is_pointer() {
            next += 1;
            continue;
        }
        if !SHARES && next + 1 == out.len() {
            next = copy_constants(heap, out, start + suspicion);
        }
        let (cell, end) = (heap.deref(out[next]), out.len());
        let fresh = Cell::pointer(cell.tag(), end);
        let is_plain = !cell.is(Tag::AttVar) || copying != Copying::WithAttributes;
        let copy = if !cell.is_pointer() {
            cell
        } else if cell.is_var() && is_plain {
            copies.get_or_insert(cell, Cell::var(next))
        } else if SHARES || cell.is_var() {
            copies.get_or_insert(cell, fresh)
        } else {
            has_recurred |= cell == watched;
            if end - start > suspicion {
                let is_suspect = has_recurred && copying != Copying::Canonical;
                if end - start > heap.top + roots.len()
                    || (is_suspect && has_few_parts(heap, roots, suspicion / CELLS_PER_PART))
                {
                    return false;
                }
                (watched, has_recurred, suspicion) = (cell, false, 2 * suspicion);
            }
            fresh
        };
        out[next] = copy;
        if cell.is_pointer() && copy == fresh {
            let at = cell.address();
            if cell.is(Tag::List) || cell.is_var() {
                out.extend([heap.cells[at], heap.cells[at + 1]]);
            } else {
                out.extend_from_slice(&heap.cells[at..=at + heap.cells[at].functor().arity]);
            }
        }
        next += 1;
    }
    true
}

/// If the last cell of `out` is a list, copies its first elements while they are constants, and
/// `out` is no longer than `most`. Gives the address of the tail that is left to copy.
#[inline]
fn copy_constants(heap: &Heap, out: &mut Vec<Cell>, most: usize) -> usize {
    let mut last = out.len() - 1;
    let mut list = heap.deref(out[last]);
    while list.is(Tag::List) && last < most {
        let head = heap.deref(heap.cells[list.address()]);
        if head.is_pointer() {
            break;
        }
        list = heap.deref(heap.cells[list.address() + 1]);
        out[last] = Cell::pointer(Tag::List, last + 1);
        out.extend_from_slice(&[head, list]);
        last += 2;
    }
    last
}

/// Whether the terms have at most `most` distinct compound parts.
#[cold]
fn has_few_parts(heap: &Heap, roots: &[Cell], most: usize) -> bool {
    let (mut pending, mut parts) = (roots.to_vec(), FxHashSet::default());
    while let Some(cell) = pending.pop().map(|cell| heap.deref(cell)) {
        if cell.is(Tag::AttVar) && parts.insert(cell) {
            pending.push(heap.attributes(cell));
        } else if cell.is_compound() && parts.insert(cell) {
            pending.extend(heap.args(cell));
        }
        if parts.len() > most {
            return false;
        }
    }
    true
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
