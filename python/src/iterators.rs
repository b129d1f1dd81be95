//! The iterators that predicates have returned, while Prolog may backtrack into them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator};

use crate::turns::lock;

pub struct Iterators {
    /// By number, where Python's collector can see them.
    pub open: Py<PyDict>,
    count: AtomicU64,
    ended: Arc<Mutex<Vec<u64>>>,
}

/// The engine's hold on an iterator. Dropping it runs no Python code.
pub struct Ticket {
    number: u64,
    ended: Arc<Mutex<Vec<u64>>>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.ended).push(self.number);
    }
}

impl Iterators {
    pub fn new(py: Python<'_>) -> Iterators {
        Iterators { open: PyDict::new(py).unbind(), count: 0.into(), ended: Arc::default() }
    }

    pub fn keep(&self, iterator: &Bound<'_, PyIterator>) -> PyResult<Ticket> {
        let number = self.count.fetch_add(1, Relaxed);
        self.open.bind(iterator.py()).set_item(number, iterator)?;
        Ok(Ticket { number, ended: self.ended.clone() })
    }

    pub fn next<'py>(
        &self,
        py: Python<'py>,
        ticket: &Ticket,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(iterator) = self.open.bind(py).get_item(ticket.number)? else { return Ok(None) };
        iterator.cast_into::<PyIterator>()?.next().transpose()
    }

    /// Call this only while Python may use the engine, as a generator's `finally` might.
    pub fn drop_ended(&self, py: Python<'_>) {
        let ended = std::mem::take(&mut *lock(&self.ended));
        for number in ended {
            // It is absent if the collector came first.
            self.open.bind(py).del_item(number).ok();
        }
    }
}
