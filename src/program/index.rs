//! Chains of clauses, in their order, by the key of one argument.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};

use rustc_hash::FxBuildHasher;
use slotmap::{Key, SecondaryMap};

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

#[derive(Clone, Copy)]
struct Links {
    previous: ClauseKey,
    next: ClauseKey,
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
    links: SecondaryMap<ClauseKey, Links>,
}

impl Index {
    /// An index of `count` clauses, each with its key.
    pub fn of(clauses: impl Iterator<Item = (Option<Cell>, ClauseKey)>, count: usize) -> Index {
        let mut index = Index { links: SecondaryMap::with_capacity(count), ..Index::default() };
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
        self.links.get(clause).expect("a clause in a chain has links").next
    }

    #[inline]
    fn parts(&mut self, key: Option<Cell>) -> (&mut Chain, &mut SecondaryMap<ClauseKey, Links>) {
        (key.map_or(&mut self.unkeyed, |key| self.keyed.entry(key).or_default()), &mut self.links)
    }

    pub fn insert(&mut self, key: Option<Cell>, clause: ClauseKey, end: End) {
        let (chain, links) = self.parts(key);
        let next = if end == End::Front { chain.start } else { ClauseKey::null() };
        let previous = std::mem::replace(
            links.get_mut(next).map_or(&mut chain.last, |next| &mut next.previous),
            clause,
        );
        if let Some(previous) = links.get_mut(previous) {
            previous.next = clause;
        }
        links.insert(clause, Links { previous, next });
        if chain.start == next {
            chain.start = clause;
        }
        chain.length += 1;
    }

    /// Moves the start of a chain past its erased clauses.
    pub fn skip_erased(&mut self, key: Option<Cell>, is_erased: impl Fn(ClauseKey) -> bool) {
        let (chain, links) = self.parts(key);
        while !chain.start.is_null() && is_erased(chain.start) {
            chain.start = links[chain.start].next;
        }
    }

    /// Unlinks an erased clause.
    pub fn remove(&mut self, key: Option<Cell>, clause: ClauseKey) {
        let (chain, links) = self.parts(key);
        if let Some(Links { previous, next }) = links.remove(clause) {
            *links.get_mut(next).map_or(&mut chain.last, |next| &mut next.previous) = previous;
            if let Some(previous) = links.get_mut(previous) {
                previous.next = next;
            }
            chain.length -= 1;
        }
        if let (Some(key), 0) = (key, chain.length) {
            self.keyed.remove(&key);
        }
    }
}
