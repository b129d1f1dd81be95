//! Many records in one block, as the calls and the answers of tabling need.

use super::numbering::{Numbering, hash_cells};
use super::record::{Copying, copy_in, with_copy};
use super::{Cell, Heap, Result};

/// So many records are scanned, since most tables have no more.
const FEW: usize = 4;

/// Records that are numbered in the order of their coming, and found again by variance.
#[derive(Default)]
pub struct RecordSet {
    cells: Vec<Cell>,
    count: u32,
    /// The size of the first record. While all have that size, `ends` is empty.
    width: u32,
    ends: Vec<u32>,
    numbers: Numbering,
}

impl RecordSet {
    pub fn len(&self) -> usize {
        self.count as usize
    }

    /// Its size in cells.
    pub fn size(&self) -> usize {
        self.cells.len() + self.ends.len() / 2 + self.numbers.size()
    }

    #[inline(always)]
    pub fn cells(&self, number: usize) -> &[Cell] {
        if self.ends.is_empty() {
            return &self.cells[number * self.width as usize..][..self.width as usize];
        }
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start as usize..self.ends[number] as usize]
    }

    /// Copies a record to the heap, and gives the address of its first root.
    #[inline]
    pub fn load(&self, number: usize, heap: &mut Heap) -> usize {
        copy_in(heap, self.cells(number))
    }

    /// Unifies the roots of a record with the arguments of a term.
    #[inline]
    pub fn unify(&self, number: usize, heap: &mut Heap, term: Cell) -> bool {
        let (record, args) = (self.cells(number), heap.deref(term).arg_addresses(&heap.cells));
        if record.len() == args.len() && !record.iter().any(|cell| cell.is_pointer()) {
            let (cells, trail) = heap.parts();
            return args.zip(record).all(|(at, &own)| trail.unify_constant(cells, cells[at], own));
        }
        let start = copy_in(heap, record);
        args.zip(start..).all(|(at, root)| heap.unify(heap.cells[at], heap.cells[root]))
    }

    /// The number of the record that is a variant of these terms, which is a new one if need be.
    #[inline]
    pub fn insert(&mut self, heap: &Heap, roots: &[Cell]) -> Result<usize> {
        with_canonical(heap, roots, |record| self.find_or_append(record))
    }

    fn find_or_append(&mut self, record: &[Cell]) -> usize {
        if self.len() <= FEW {
            if let Some(number) = (0..self.len()).find(|&number| self.cells(number) == record) {
                return number;
            } else if self.len() < FEW {
                return self.append(record);
            }
            (0..FEW).for_each(|number| self.numbers.insert(hash_cells(self.cells(number)), number));
        }
        let hash = hash_cells(record);
        self.numbers.find(hash, |number| self.cells(number) == record).unwrap_or_else(|| {
            self.numbers.insert(hash, self.len());
            self.append(record)
        })
    }

    /// Adds a record to a set that is never searched, and gives its number.
    pub fn push(&mut self, heap: &Heap, roots: &[Cell]) -> Result<usize> {
        with_canonical(heap, roots, |record| self.append(record))
    }

    #[inline(always)]
    fn append(&mut self, record: &[Cell]) -> usize {
        if self.count == 0 {
            self.width = record.len() as u32;
            self.cells.reserve_exact(record.len());
        } else if self.ends.is_empty() && record.len() != self.width as usize {
            self.ends.extend((1..=self.count).map(|count| count * self.width));
        }
        self.cells.extend(record.iter().copied());
        if !self.ends.is_empty() {
            self.ends.push(self.cells.len() as u32);
        }
        self.count += 1;
        self.len() - 1
    }

    /// The records with these numbers, as a set that is never searched.
    pub fn selection(&self, numbers: &[usize]) -> RecordSet {
        let mut chosen = RecordSet::default();
        numbers.iter().for_each(|&number| _ = chosen.append(self.cells(number)));
        chosen
    }

    /// Frees what only `insert` needs.
    pub fn close(&mut self) {
        self.numbers = Numbering::default();
        self.cells.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}

#[inline(always)]
fn with_canonical<T>(heap: &Heap, roots: &[Cell], read: impl FnOnce(&[Cell]) -> T) -> Result<T> {
    let mut constants = [Cell::NIL; 4];
    let copy = |(cell, &root): (&mut Cell, &Cell)| {
        *cell = heap.deref(root);
        !cell.is_pointer()
    };
    if roots.len() <= constants.len() && constants.iter_mut().zip(roots).all(copy) {
        return Ok(read(&constants[..roots.len()]));
    }
    with_copy(heap, roots, Copying::Canonical, |record, shares_parts| {
        if shares_parts {
            roots.iter().try_for_each(|&root| heap.require_acyclic(root))?;
        }
        Ok(read(record))
    })
}
