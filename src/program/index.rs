//! Chains of clauses, in their order, by the key of one argument.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;
use slotmap::Key;

use super::{ClauseKey, End};
use crate::term::Cell;

/// A doubly linked list. Erased clauses stay linked for the goals that can still see them, but new
/// goals begin at `start`, after any that lead the chain: that keeps a queue linear.
#[derive(Clone, Copy, Default)]
pub struct Chain {
    pub start: ClauseKey,
    last: ClauseKey,
    pub length: u32,
}

/// The neighbours of each clause in its chain, by its slot. Goals read only `next`, so it is apart.
#[derive(Default)]
struct Links {
    previous: Vec<ClauseKey>,
    next: Vec<ClauseKey>,
}

impl Links {
    /// Makes `second` follow `first` in `chain`. The null key stands for an end.
    #[inline]
    fn join(&mut self, chain: &mut Chain, first: ClauseKey, second: ClauseKey) {
        if !first.is_null() {
            self.next[slot(first)] = second;
        }
        *(if second.is_null() { &mut chain.last } else { &mut self.previous[slot(second)] }) =
            first;
    }
}

#[inline(always)]
fn slot(clause: ClauseKey) -> usize {
    clause.data().as_ffi() as u32 as usize
}

/// Keys are often numbers, or atoms, that are made and used in order. This hash scatters runs of
/// eight but keeps each run together, so that one miss of the processor's cache serves them all.
#[derive(Default)]
struct Neighbourly(u64);

impl Hasher for Neighbourly {
    #[inline]
    fn write_u64(&mut self, cell: u64) {
        const PLACE: u64 = 0b111_000;
        // The table takes the low bits for a position, and tells neighbours apart by the top seven.
        let place = (cell & PLACE) >> PLACE.trailing_zeros();
        self.0 = FxBuildHasher.hash_one(cell & !PLACE) ^ place ^ place << 57;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = FxBuildHasher.hash_one(bytes);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
pub struct Index {
    keyed: HashMap<Cell, Chain, BuildHasherDefault<Neighbourly>>,
    /// The clauses that have a variable for the argument.
    pub unkeyed: Chain,
    links: Links,
}

impl Index {
    /// An index of `count` clauses, each with its key.
    pub fn of(clauses: impl Iterator<Item = (Option<Cell>, ClauseKey)>, count: usize) -> Index {
        let mut index = Index::default();
        for (done, (key, clause)) in clauses.enumerate() {
            // If the keys have all differed so far, the rest will: spare the table its doublings.
            if done == count / 8 && index.keyed.len() == done {
                index.keyed.reserve(count - done);
            }
            index.insert(key, clause, End::Back);
        }
        index
    }

    #[inline]
    pub fn chain(&self, key: Cell) -> Chain {
        self.keyed.get(&key).copied().unwrap_or_default()
    }

    /// The clause after `clause` in its chain, or the null key.
    #[inline(always)]
    pub fn next(&self, clause: ClauseKey) -> ClauseKey {
        self.links.next[slot(clause)]
    }

    #[inline]
    fn parts(&mut self, key: Option<Cell>) -> (&mut Chain, &mut Links) {
        (key.map_or(&mut self.unkeyed, |key| self.keyed.entry(key).or_default()), &mut self.links)
    }

    pub fn insert(&mut self, key: Option<Cell>, clause: ClauseKey, end: End) {
        let (chain, links) = self.parts(key);
        if links.next.len() <= slot(clause) {
            links.next.resize(slot(clause) + 1, ClauseKey::null());
            links.previous.resize(slot(clause) + 1, ClauseKey::null());
        }
        let next = if end == End::Front { chain.start } else { ClauseKey::null() };
        let previous = if next.is_null() { chain.last } else { links.previous[slot(next)] };
        links.join(chain, previous, clause);
        links.join(chain, clause, next);
        if chain.start == next {
            chain.start = clause;
        }
        chain.length += 1;
    }

    /// Moves the start of a chain past its erased clauses.
    pub fn skip_erased(&mut self, key: Option<Cell>, is_erased: impl Fn(ClauseKey) -> bool) {
        let (chain, links) = self.parts(key);
        while !chain.start.is_null() && is_erased(chain.start) {
            chain.start = links.next[slot(chain.start)];
        }
    }

    pub fn remove(&mut self, key: Option<Cell>, clause: ClauseKey) {
        let (chain, links) = self.parts(key);
        let [previous, next] = [&mut links.previous, &mut links.next]
            .map(|links| links.get_mut(slot(clause)).map(std::mem::take).unwrap_or_default());
        // An index that was built after the clause was erased never had it.
        if !next.is_null() || chain.last == clause {
            links.join(chain, previous, next);
            chain.length -= 1;
            if chain.start == clause {
                chain.start = next;
            }
        }
        if let (Some(key), 0) = (key, chain.length) {
            self.keyed.remove(&key);
        }
    }
}
