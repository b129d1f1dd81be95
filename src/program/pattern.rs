//! Keys that look inside terms, and at several arguments at once.
//!
//! A pattern says which parts of a head go into the key. It is made from a goal and a clause that
//! the goal may match, out of the parts that are ground in both.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::term::{Cell, Heap, Record, Tag, deref};

/// A term that is not ground is followed only this deep, and to this many parts.
const MOST_DEPTH: usize = 8;
const MOST_PARTS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Ignored,
    /// All of a ground term.
    Whole,
    /// A compound term with this key, whose arguments' parts come next.
    Opened(Cell),
}

#[derive(Clone, PartialEq, Default)]
pub struct Pattern(SmallVec<[Part; 8]>);

impl Pattern {
    /// No term with more than `largest` cells is looked at whole.
    pub fn shared_by(heap: &Heap, args: &[Cell], sample: &Record, largest: usize) -> Pattern {
        let mut pattern = Pattern::default();
        for (&arg, &stored) in args.iter().zip(sample.cells()).take(MOST_PARTS) {
            pattern.add((heap.cells(), arg), Some((sample.cells(), stored)), largest, MOST_DEPTH);
        }
        pattern
    }

    fn add(&mut self, goal: Place, stored: Option<Place>, largest: usize, depth: usize) {
        let (cells, term) = (goal.0, deref(goal.0, goal.1));
        let is_ground = |place| hash_ground(place, largest, &mut FxHasher::default()).is_some();
        if term.is_var() || stored.is_some_and(|stored| stored.1.is_var()) {
            return self.0.push(Part::Ignored);
        }
        if !term.is_compound() || (is_ground(goal) && stored.is_none_or(is_ground)) {
            return self.0.push(Part::Whole);
        }
        let (key, args) = (term.key(cells), &cells[term.arg_addresses(cells)]);
        if depth == 0 || self.0.len() + args.len() > MOST_PARTS {
            return self.0.push(Part::Ignored);
        }
        self.0.extend(key.map(Part::Opened));
        let stored = stored.filter(|&(own, stored)| stored.key(own) == key);
        for (index, &arg) in args.iter().enumerate() {
            let inner = stored.map(|(own, stored)| (own, own[stored.arg_addresses(own)][index]));
            self.add((cells, arg), inner, largest, depth - 1);
        }
    }

    /// The key of a goal's or a head's arguments, unless a variable is in the way.
    pub fn key(&self, cells: &[Cell], args: &[Cell]) -> Option<Cell> {
        let mut hasher = FxHasher::default();
        let mut pending: SmallVec<[Cell; 8]> =
            args.iter().take(MOST_PARTS).rev().copied().collect();
        for &part in &self.0 {
            let term = deref(cells, pending.pop()?);
            match part {
                Part::Ignored => {}
                Part::Whole => hash_ground((cells, term), usize::MAX, &mut hasher)?,
                // No goal of this pattern matches such a head, so any key will do.
                Part::Opened(key) if term.key(cells)? != key => return Some(Cell::NIL),
                Part::Opened(_) => {
                    pending.extend(cells[term.arg_addresses(cells)].iter().rev().copied())
                }
            }
        }
        Some(Cell::int(hasher.finish() as i64 >> 3))
    }
}

/// A term, and the cells that it lies in.
type Place<'a> = (&'a [Cell], Cell);

/// Gives up at a variable, or after `most` subterms.
fn hash_ground((cells, term): Place, most: usize, hasher: &mut FxHasher) -> Option<()> {
    let mut pending: SmallVec<[Cell; 16]> = SmallVec::from_slice(&[term]);
    for _ in 0..=most {
        let Some(term) = pending.pop().map(|term| deref(cells, term)) else { return Some(()) };
        hasher.write_u64(term.key(cells)?.bits());
        if term.is(Tag::List) || term.is(Tag::Struct) {
            let args = &cells[term.arg_addresses(cells)];
            (args.len() <= most).then(|| pending.extend(args.iter().rev().copied()))?;
        }
    }
    None
}
