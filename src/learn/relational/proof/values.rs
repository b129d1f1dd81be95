//! Numbers for ground terms.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::term::{Cell, Heap, Record};

/// A ground term. Which term gets which number depends on the threads, so never order by it.
pub type Value = u32;

#[derive(Default)]
pub struct Values(Mutex<Table>);

#[derive(Default)]
pub struct Table {
    constants: FxHashMap<Cell, Value>,
    others: FxHashMap<Record, Value>,
    terms: Vec<Record>,
    /// NaN for a term that is not a number.
    numbers: Vec<f64>,
}

impl Values {
    pub fn lock(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Table {
    pub fn intern(&mut self, heap: &Heap, term: Cell) -> Value {
        let (term, next) = (heap.deref(term), self.terms.len() as Value);
        let value = *if term.is_pointer() {
            self.others.entry(Record::new(heap, term)).or_insert(next)
        } else {
            self.constants.entry(term).or_insert(next)
        };
        if value == next {
            self.terms.push(Record::new(heap, term));
            self.numbers.push(heap.as_number(term).map_or(f64::NAN, |number| number.to_f64()));
        }
        value
    }

    pub fn load(&self, heap: &mut Heap, value: Value) -> Cell {
        self.terms[value as usize].load(heap)
    }

    pub fn number(&self, value: Value) -> Option<f64> {
        Some(self.numbers[value as usize]).filter(|number| !number.is_nan())
    }

    /// Its size in cells.
    pub fn size(&self, value: Value) -> usize {
        self.terms[value as usize].cells().len()
    }
}
