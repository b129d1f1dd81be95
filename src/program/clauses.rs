//! The clauses of one predicate, under the logical update view.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use slotmap::{Key, SlotMap};

use super::index::Index;
use crate::term::{Atom, Cell, Functor, Heap, Record, Text};

/// This many candidates are scanned sooner than indexed further.
const FEW: u32 = 8;
/// How many of a goal's bound arguments take part in choosing clauses.
const MOST_KEYS: usize = 8;
/// Arguments after this many are not indexed.
const MOST_INDEXES: usize = 1024;

slotmap::new_key_type! {
    pub struct ClauseKey;
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Front,
    Back,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Origin {
    Asserted,
    Learned,
    /// A line of the file with this number.
    File {
        file: u16,
        line: u32,
    },
}

pub struct Clause {
    /// The arguments of the head and then, for a rule, the body.
    pub record: Record,
    pub is_rule: bool,
    pub origin: Origin,
    /// The generation of its birth, negated if it was added in front. So it is also its rank.
    rank: i64,
    /// The generation in which it was erased.
    death: u64,
}

impl Clause {
    #[inline]
    pub fn is_erased(&self) -> bool {
        self.death != u64::MAX
    }

    #[inline]
    fn is_visible_at(&self, generation: u64) -> bool {
        self.rank.unsigned_abs() <= generation && generation < self.death
    }

    #[inline]
    fn key(&self, argument: usize) -> Option<Cell> {
        self.record.cells()[argument].key(self.record.cells())
    }

    /// Copies the head and the body to the heap.
    pub fn load_parts(&self, heap: &mut Heap, functor: Functor) -> [Cell; 2] {
        let start = self.record.load_all(heap);
        let args = heap.cells[start..start + functor.arity].to_vec();
        let body = if self.is_rule { heap.cells[start + functor.arity] } else { Cell::TRUE };
        [heap.compound(functor.name, &args), body]
    }

    /// Copies the clause to the heap, as a fact or as `Head :- Body`.
    pub fn load(&self, heap: &mut Heap, functor: Functor) -> Cell {
        let [head, body] = self.load_parts(heap, functor);
        if self.is_rule { heap.compound(Atom::NECK, &[head, body]) } else { head }
    }
}

/// A goal's place among the clauses that existed when it was called.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub generation: u64,
    /// The argument whose index it follows.
    argument: Option<u16>,
    /// The next match among the clauses with the goal's key, and among those with none.
    next: [ClauseKey; 2],
}

impl Cursor {
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.next[0].is_null() && self.next[1].is_null()
    }
}

/// The keys of a goal's bound arguments.
struct Keys {
    keys: [(usize, Cell); MOST_KEYS],
    count: usize,
}

impl Keys {
    #[inline]
    fn new(heap: &Heap, args: &[Cell]) -> Keys {
        let mut keys = Keys { keys: [(0, Cell::var(0)); MOST_KEYS], count: 0 };
        for (argument, &arg) in args.iter().enumerate() {
            if let (Some(key), Some(entry)) =
                (heap.deref(arg).key(&heap.cells), keys.keys.get_mut(keys.count))
            {
                *entry = (argument, key);
                keys.count += 1;
            }
        }
        keys
    }

    #[inline]
    fn all(&self) -> &[(usize, Cell)] {
        &self.keys[..self.count]
    }

    #[inline]
    fn admit(&self, clause: &Clause) -> bool {
        self.all().iter().all(|&(argument, key)| clause.key(argument).is_none_or(|own| own == key))
    }
}

pub struct Clauses {
    store: SlotMap<ClauseKey, Clause>,
    /// All of them, as one unkeyed chain.
    order: Index,
    /// For each argument, an index that is built when a goal first needs it.
    indexes: Box<[OnceLock<Box<Index>>]>,
    /// The names that the source gave to a clause's variables, in order of first occurrence.
    pub variable_names: FxHashMap<ClauseKey, Box<[Text]>>,
    generation: u64,
    living: usize,
    rules: usize,
}

impl Clauses {
    pub(super) fn new(arity: usize) -> Clauses {
        let indexes = (0..arity.min(MOST_INDEXES)).map(|_| OnceLock::new()).collect();
        let (store, order, variable_names) = Default::default();
        Clauses { store, order, indexes, variable_names, generation: 0, living: 0, rules: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.living
    }

    #[inline]
    pub fn rules(&self) -> usize {
        self.rules
    }

    /// A clause, unless it has been erased.
    pub fn get(&self, key: ClauseKey) -> Option<&Clause> {
        self.store.get(key).filter(|clause| !clause.is_erased())
    }

    /// The clauses that have not been erased, in order.
    pub fn iter(&self) -> impl Iterator<Item = (ClauseKey, &Clause)> {
        let entry = |key| Some((key, self.store.get(key)?));
        let linked = std::iter::successors(entry(self.order.unkeyed.start), move |&(key, _)| {
            entry(self.order.next(key))
        });
        linked.filter(|(_, clause)| !clause.is_erased())
    }

    /// The next clause that may match a goal with these arguments, and the cursor after it. The
    /// cursor looks ahead, so it is finished when this is the last.
    #[inline]
    pub fn next_match(
        &self,
        heap: &Heap,
        args: &[Cell],
        cursor: Option<Cursor>,
    ) -> Option<(ClauseKey, &Clause, Cursor)> {
        let keys = Keys::new(heap, args);
        let mut cursor = cursor.unwrap_or_else(|| self.open(&keys));
        let side = match cursor.next.map(|key| key.is_null()) {
            [true, true] => return None,
            [false, false] => {
                usize::from(self.store[cursor.next[1]].rank < self.store[cursor.next[0]].rank)
            }
            [keyed_is_done, _] => usize::from(keyed_is_done),
        };
        let (key, index) = (cursor.next[side], self.index(cursor.argument));
        cursor.next[side] = self.settle(index, index.next(key), cursor.generation, &keys);
        Some((key, &self.store[key], cursor))
    }

    /// A cursor on the index that leaves the fewest candidates.
    #[inline]
    fn open(&self, keys: &Keys) -> Cursor {
        let mut best =
            (self.order.unkeyed.length, None, [ClauseKey::null(), self.order.unkeyed.start]);
        for &(argument, key) in keys.all() {
            if best.0 <= FEW || self.living <= FEW as usize || argument >= MOST_INDEXES {
                break;
            }
            let index = self.index(Some(argument as u16));
            let chain = index.chain(key);
            if chain.length + index.unkeyed.length < best.0 {
                best = (
                    chain.length + index.unkeyed.length,
                    Some(argument as u16),
                    [chain.start, index.unkeyed.start],
                );
            }
        }
        let (_, argument, starts) = best;
        let (index, generation) = (self.index(argument), self.generation);
        let next = [
            self.settle(index, starts[0], generation, keys),
            self.settle(index, starts[1], generation, keys),
        ];
        Cursor { generation, argument, next }
    }

    /// The first clause from `key` on that the goal sees and may match.
    #[inline]
    fn settle(&self, index: &Index, mut key: ClauseKey, generation: u64, keys: &Keys) -> ClauseKey {
        while let Some(clause) = self.store.get(key) {
            if clause.is_visible_at(generation) && keys.admit(clause) {
                break;
            }
            key = index.next(key);
        }
        key
    }

    #[inline]
    fn index(&self, argument: Option<u16>) -> &Index {
        let Some(argument) = argument.map(usize::from) else { return &self.order };
        self.indexes[argument].get_or_init(|| {
            // Older goals never use a new index, so it can leave out what is erased.
            let mut index = Box::<Index>::default();
            for (key, clause) in self.iter() {
                index.insert(clause.key(argument), key, End::Back);
            }
            index
        })
    }

    /// Applies `change` to each index, with the key that `clause` has in it.
    #[inline]
    fn for_each_index(
        &mut self,
        clause: ClauseKey,
        change: impl Fn(&mut Index, Option<Cell>, &SlotMap<ClauseKey, Clause>),
    ) {
        change(&mut self.order, None, &self.store);
        for (argument, index) in self.indexes.iter_mut().enumerate() {
            if let Some(index) = index.get_mut() {
                change(index, self.store[clause].key(argument), &self.store);
            }
        }
    }

    pub(super) fn add(
        &mut self,
        record: Record,
        is_rule: bool,
        origin: Origin,
        end: End,
    ) -> ClauseKey {
        self.generation += 1;
        self.living += 1;
        self.rules += usize::from(is_rule);
        let rank = self.generation as i64 * if end == End::Front { -1 } else { 1 };
        let clause = self.store.insert(Clause { record, is_rule, origin, rank, death: u64::MAX });
        self.for_each_index(clause, |index, key, _| index.insert(key, clause, end));
        clause
    }

    /// Hides a clause from the goals called from now on. Says whether there was one to hide.
    pub(super) fn erase(&mut self, key: ClauseKey) -> bool {
        let Some(clause) = self.store.get_mut(key).filter(|clause| !clause.is_erased()) else {
            return false;
        };
        self.generation += 1;
        self.living -= 1;
        self.rules -= usize::from(clause.is_rule);
        clause.death = self.generation;
        self.for_each_index(key, |index, key, store| {
            index.skip_erased(key, |clause| store[clause].is_erased())
        });
        true
    }

    /// Frees an erased clause, unless a goal of one of these sorted generations sees it.
    pub(super) fn reclaim(&mut self, clause: ClauseKey, generations: &[u64]) -> bool {
        let erased = &self.store[clause];
        let first =
            generations.partition_point(|&generation| generation < erased.rank.unsigned_abs());
        if generations.get(first).is_some_and(|&generation| erased.is_visible_at(generation)) {
            return false;
        }
        self.for_each_index(clause, |index, key, _| index.remove(key, clause));
        self.store.remove(clause);
        self.variable_names.remove(&clause);
        true
    }
}
