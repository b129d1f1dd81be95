//! Numbers for terms, shared among threads.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

use crate::learn::table::symbol::{Dictionary, Symbol};
use crate::term::{Cell, Heap};

/// What the dictionary spends on a term, beside its cells.
const BYTES_PER_VALUE: usize = 80;
/// How many cells of a term its fingerprint has.
const FINGERPRINTED: usize = 12;

/// A term. Which term gets which number depends on the threads, so never order by it.
pub type Value = u32;

/// Marks a term that has variables, which no other term shares.
const PARTIAL: Value = 1 << 31;

#[inline]
pub fn is_partial(value: Value) -> bool {
    value & PARTIAL != 0
}

#[derive(Default)]
pub struct Values(Mutex<Table>);

#[derive(Default)]
pub struct Table {
    terms: Dictionary,
    /// NaN for a term that is not a number.
    numbers: Vec<f64>,
    pub bytes: usize,
    /// Whether a search has been given an answer with variables.
    pub has_partial: bool,
}

impl Values {
    pub fn lock(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Table {
    pub fn intern(&mut self, heap: &Heap, term: Cell) -> Value {
        let value = self.terms.add_term(heap, term);
        if value as usize == self.numbers.len() {
            self.numbers.push(heap.as_number(term).map_or(f64::NAN, |number| number.to_f64()));
            self.bytes += BYTES_PER_VALUE + size_of::<Cell>() * self.size(value);
        }
        value
    }

    pub fn intern_partial(&mut self, heap: &Heap, term: Cell) -> Value {
        self.intern(heap, term) | PARTIAL
    }

    pub fn load(&self, heap: &mut Heap, value: Value) -> Cell {
        self.terms[value & !PARTIAL].to_term(heap)
    }

    pub fn number(&self, value: Value) -> Option<f64> {
        self.numbers.get(value as usize).copied().filter(|number| !number.is_nan())
    }

    /// The number of each value, or NaN.
    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// A hash of the start of its term, which is the same whichever number that has.
    pub fn fingerprint(&self, value: Value) -> u64 {
        match &self.terms[value & !PARTIAL] {
            Symbol::Word(word) => FxBuildHasher.hash_one(word),
            Symbol::Other(record) => {
                let cells = record.cells();
                FxBuildHasher.hash_one((cells.len(), &cells[..cells.len().min(FINGERPRINTED)]))
            }
        }
    }

    /// Its size in cells.
    pub fn size(&self, value: Value) -> usize {
        match &self.terms[value & !PARTIAL] {
            Symbol::Word(_) => 1,
            Symbol::Other(record) => record.cells().len(),
        }
    }
}
