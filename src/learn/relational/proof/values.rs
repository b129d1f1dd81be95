//! Numbers for ground terms, shared among threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::learn::table::symbol::{Dictionary, Symbol};
use crate::term::{Cell, Heap};

/// What the dictionary spends on a term, beside its cells.
const BYTES_PER_VALUE: usize = 80;

/// A ground term. Which term gets which number depends on the threads, so never order by it.
pub type Value = u32;

#[derive(Default)]
pub struct Values(Mutex<Table>);

#[derive(Default)]
pub struct Table {
    terms: Dictionary,
    /// NaN for a term that is not a number.
    numbers: Vec<f64>,
    pub bytes: usize,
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

    pub fn load(&self, heap: &mut Heap, value: Value) -> Cell {
        self.terms[value].to_term(heap)
    }

    pub fn number(&self, value: Value) -> Option<f64> {
        Some(self.numbers[value as usize]).filter(|number| !number.is_nan())
    }

    /// Its size in cells.
    pub fn size(&self, value: Value) -> usize {
        match &self.terms[value] {
            Symbol::Word(_) => 1,
            Symbol::Other(record) => record.cells().len(),
        }
    }
}
