//! The memo table: the answers of the calls that one thread has proved.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Value;
use crate::learn::relational::hypothesis::{Relation, RelationId};

/// About what one call takes, with the slack of a hash table.
const BYTES_PER_CALL: usize = 48;

pub type Row = SmallVec<[Value; 4]>;

#[derive(Default)]
pub struct MemoTable {
    accesses: FxHashMap<Access, usize>,
    pub(super) tables: Vec<Calls>,
    /// The output values of all answers, one answer after another.
    pub(super) pool: Vec<Value>,
    calls: usize,
    /// What the invented predicates stand for just now.
    pub(super) definitions: FxHashMap<RelationId, Arc<Relation>>,
    /// A copy of the start of `Table::numbers`, which needs no lock.
    pub(super) numbers: Vec<f64>,
    /// Whatever the learner wants to keep on this thread.
    pub notes: Option<Box<dyn Any + Send>>,
}

/// A way to call a relation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Access {
    pub relation: RelationId,
    /// A bit for each slot that is bound.
    pub bound: u64,
    /// Each other slot that repeats a variable, and that variable's place among the outputs.
    pub repeats: SmallVec<[(u8, u8); 2]>,
}

/// The calls of one access, by the values in the bound slots.
pub(super) struct Calls {
    pub access: Access,
    pub short: FxHashMap<u64, Answers>,
    pub long: FxHashMap<Row, Answers>,
    /// Whether it has every ground call that has an answer.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Answers {
    pub(super) start: u32,
    pub(super) count: u32,
    /// Whether the proof looped, threw or left a variable, so that there may be more answers.
    pub(super) is_faulty: bool,
    /// Whether its fault or its variables were met by a guess, and so have not been noted.
    pub(super) is_unreported: bool,
    /// Whether such a fault has at least been noted, with no warning.
    pub(super) is_noted: bool,
    /// Whether some input has variables, so that each answer also has new values for the inputs.
    pub binds_inputs: bool,
    /// Whether some answer has variables.
    pub(super) is_partial: bool,
}

impl Answers {
    pub fn is_faulty(self) -> bool {
        self.is_faulty
    }

    pub fn count(self) -> usize {
        self.count as usize
    }

    /// Whether the negation of the call holds.
    pub fn are_none(self) -> bool {
        self.count == 0 && !self.is_faulty
    }
}

/// The values of a call's inputs in one word, if they fit.
#[inline(always)]
pub fn short_key<T>(inputs: &[T], value: impl Fn(&T) -> Value) -> Option<u64> {
    let value = |input| u64::from(value(input));
    match inputs {
        [] => Some(0),
        [a] => Some(value(a)),
        [a, b] => Some(value(a) << 32 | value(b)),
        _ => {
            let (bits, mut key, mut all) = (64 / inputs.len(), 0, 0);
            for input in inputs {
                (key, all) = (key << bits | value(input), all | value(input));
            }
            (all >> bits == 0).then_some(key)
        }
    }
}

impl Calls {
    fn new(access: Access) -> Calls {
        let (short, long) = Default::default();
        Calls { access, short, long, is_complete: false }
    }

    fn clear(&mut self) {
        *self = Calls::new(self.access.clone());
    }
}

impl MemoTable {
    /// The number of the table for these calls. It stays the same when answers are dropped.
    pub(super) fn table(&mut self, access: Access) -> usize {
        *self.accesses.entry(access).or_insert_with_key(|access| {
            self.tables.push(Calls::new(access.clone()));
            self.tables.len() - 1
        })
    }

    pub(super) fn insert(&mut self, table: usize, inputs: Row, answers: Answers) {
        self.calls += 1;
        match short_key(&inputs, |&value| value) {
            Some(key) => self.tables[table].short.insert(key, answers),
            None => self.tables[table].long.insert(inputs, answers),
        };
    }

    /// Fills a table from `all` the answers of its relation, which has `width` slots.
    pub(super) fn index(&mut self, table: usize, all: Answers, width: usize) {
        let bound = self.tables[table].access.bound;
        let values = self.pool[all.start as usize..][..all.count() * width].to_vec();
        let part = |row: &'_ [Value], is_bound: bool| -> Row {
            (0..width)
                .filter(|slot| (bound >> slot & 1 == 1) == is_bound)
                .map(|it| row[it])
                .collect()
        };
        let mut rows: Vec<(Row, &[Value])> =
            values.chunks(width).map(|row| (part(row, true), row)).collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        for group in rows.chunk_by(|a, b| a.0 == b.0) {
            let (start, count) = (self.pool.len() as u32, group.len() as u32);
            group.iter().for_each(|(_, row)| self.pool.extend(part(row, false)));
            self.insert(table, group[0].0.clone(), Answers { start, count, ..Answers::default() });
        }
        self.tables[table].is_complete = true;
    }

    pub(super) fn define(&mut self, id: RelationId, relation: Arc<Relation>) {
        self.definitions.insert(id, relation);
        self.tables.iter_mut().filter(|calls| calls.access.relation == id).for_each(Calls::clear);
    }

    /// Drops every answer if they take more than `bytes`. No `Answers` may be in use.
    pub fn trim(&mut self, bytes: usize) {
        if self.calls * BYTES_PER_CALL + 2 * size_of_val(&self.pool[..]) > bytes {
            self.tables.iter_mut().for_each(Calls::clear);
            (self.pool, self.calls) = (Vec::new(), 0);
        }
    }

    pub fn take_notes<Notes: Any + Default>(&mut self) -> Box<Notes> {
        self.notes.take().and_then(|notes| notes.downcast().ok()).unwrap_or_default()
    }
}
