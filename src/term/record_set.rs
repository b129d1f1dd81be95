//! Many records in one block, as the calls and the answers of tabling need.

use super::numbering::{Numbering, hash};
use super::record::{Copying, copy_in, with_copy};
use super::{Cell, Heap, Result};

/// Records that are numbered in the order of their coming, and found again by variance.
#[derive(Default)]
pub struct RecordSet {
    cells: Vec<Cell>,
    ends: Vec<u32>,
    numbers: Numbering,
}

impl RecordSet {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Its size in cells.
    pub fn size(&self) -> usize {
        self.cells.len() + self.ends.len() / 2 + self.numbers.size()
    }

    #[inline]
    pub fn cells(&self, number: usize) -> &[Cell] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start as usize..self.ends[number] as usize]
    }

    /// Copies a record to the heap, and gives the address of its first root.
    #[inline]
    pub fn load(&self, number: usize, heap: &mut Heap) -> usize {
        copy_in(heap, self.cells(number))
    }

    /// The number of the record that is a variant of these terms, which is a new one if need be.
    #[inline]
    pub fn insert(&mut self, heap: &Heap, roots: &[Cell]) -> Result<usize> {
        with_canonical(heap, roots, |record| {
            let hash = hash(record);
            if let Some(number) = self.numbers.find(hash, |number| self.cells(number) == record) {
                return number;
            }
            self.numbers.insert(hash, self.len());
            self.append(record)
        })
    }

    /// Adds a record that `insert` will not find, and gives its number.
    pub fn push(&mut self, heap: &Heap, roots: &[Cell]) -> Result<usize> {
        with_canonical(heap, roots, |record| self.append(record))
    }

    fn append(&mut self, record: &[Cell]) -> usize {
        self.cells.extend_from_slice(record);
        self.ends.push(self.cells.len() as u32);
        self.len() - 1
    }

    /// The records with these numbers, which `insert` will not find.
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
    with_copy(heap, roots, Copying::Canonical, |record, shares_parts| {
        if shares_parts {
            roots.iter().try_for_each(|&root| heap.require_acyclic(root))?;
        }
        Ok(read(record))
    })
}
