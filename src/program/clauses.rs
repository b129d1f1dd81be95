//! The clauses of one predicate, under the logical update view.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;
use slotmap::{Key, SlotMap};

use super::index::Index;
use super::pattern::Pattern;
use crate::term::{Atom, Cell, Functor, Heap, Record, Tag, Text};

/// This many candidates are scanned sooner than indexed further.
const FEW: u32 = 8;
/// How many of a goal's bound arguments, beside the indexed one, are checked ahead.
const MOST_KEYS: usize = 4;
/// Arguments after this many are not indexed.
const MOST_INDEXES: usize = 1024;
/// With more candidates than this left by any one argument, a goal looks for a deep index.
const MANY: u32 = 16;
/// So many deep indexes are built on first need. Each further one costs memory too, so it waits
/// until the goals that lack it have had this many times all the clauses to scan.
const EAGER_DEEP_INDEXES: usize = 8;
const SCANS_PER_DEEP_INDEX: usize = 4;
const MOST_DEEP_INDEXES: usize = 256;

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
    /// Whether it is or was the predicate's `fallback`, which only a call sees.
    pub is_fallback: bool,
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

    fn deep_key(&self, pattern: &Pattern, arity: usize) -> Option<Cell> {
        pattern.key(self.record.cells(), &self.record.cells()[..arity])
    }

    /// Copies the head and the body to the heap.
    pub fn load_parts(&self, heap: &mut Heap, functor: Functor) -> [Cell; 2] {
        let start = self.record.load_all(heap);
        let args = heap.cells()[start..start + functor.arity].to_vec();
        let body = if self.is_rule { heap.cells()[start + functor.arity] } else { Cell::TRUE };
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
    /// The argument whose index it follows. The deep indexes are numbered after all those.
    argument: Option<u16>,
    /// The next match among the clauses with the goal's key, and among those with none.
    next: [ClauseKey; 2],
    others: Keys,
}

impl Cursor {
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.next[0].is_null() && self.next[1].is_null()
    }
}

/// The keys of a goal's first few bound arguments, apart from the one that is indexed.
#[derive(Clone, Copy)]
struct Keys {
    keys: [Cell; MOST_KEYS],
    arguments: [u16; MOST_KEYS],
    count: u8,
}

impl Keys {
    #[inline(always)]
    fn add(&mut self, argument: u16, key: Cell) {
        let count = usize::from(self.count);
        if count < MOST_KEYS {
            (self.arguments[count], self.keys[count]) = (argument, key);
            self.count += 1;
        }
    }

    #[inline(always)]
    fn admit(&self, clause: &Clause) -> bool {
        let mut keys = self.arguments.iter().zip(&self.keys).take(usize::from(self.count));
        keys.all(|(&argument, &key)| clause.key(usize::from(argument)).is_none_or(|own| own == key))
    }
}

/// Indexes by patterns, in the order in which goals needed them.
struct DeepIndexes {
    slots: [OnceLock<Box<(Pattern, Index)>>; MOST_DEEP_INDEXES],
    /// The candidates of the goals that no index has served since the latest was built.
    scanned: AtomicUsize,
}

impl DeepIndexes {
    fn new() -> Box<DeepIndexes> {
        let slots = std::array::from_fn(|_| OnceLock::new());
        Box::new(DeepIndexes { slots, scanned: AtomicUsize::new(0) })
    }

    fn built(&self) -> impl Iterator<Item = &(Pattern, Index)> {
        self.slots.iter().map_while(|slot| slot.get().map(Box::as_ref))
    }

    /// The number of the index that has this pattern, if there is one or it is time to `build` it.
    fn find_or_build(
        &self,
        pattern: &Pattern,
        (candidates, clauses): (u32, usize),
        build: impl Fn() -> Index,
    ) -> Option<usize> {
        for (number, slot) in self.slots.iter().enumerate() {
            if number >= EAGER_DEEP_INDEXES && slot.get().is_none() {
                let scanned = self.scanned.fetch_add(candidates as usize, Ordering::Relaxed);
                if scanned < SCANS_PER_DEEP_INDEX * clauses {
                    return None;
                }
                self.scanned.store(0, Ordering::Relaxed);
            }
            if slot.get_or_init(|| Box::new((pattern.clone(), build()))).0 == *pattern {
                return Some(number);
            }
        }
        None
    }
}

pub struct Clauses {
    store: SlotMap<ClauseKey, Clause>,
    /// All of them, as one unkeyed chain.
    order: Index,
    /// For each argument, an index that is built when a goal first needs it.
    indexes: Box<[OnceLock<Box<Index>>]>,
    deep: OnceLock<Box<DeepIndexes>>,
    fallback: ClauseKey,
    largest: usize,
    /// The names that the source gave to a clause's variables, in order of first occurrence.
    pub variable_names: FxHashMap<ClauseKey, Box<[Text]>>,
    /// The `Head => Body` that a clause was made from.
    pub matching_rules: FxHashMap<ClauseKey, Record>,
    generation: u64,
    living: usize,
    rules: usize,
}

impl Clauses {
    pub(super) fn new(arity: usize) -> Clauses {
        let indexes = (0..arity.min(MOST_INDEXES)).map(|_| OnceLock::new()).collect();
        // Most predicates that are made at run time get one clause, and a vector would grow to four.
        let store = SlotMap::with_capacity_and_key(1);
        let (order, deep, variable_names, matching_rules) = Default::default();
        let (fallback, largest, generation, living, rules) = Default::default();
        Clauses {
            store,
            order,
            indexes,
            deep,
            fallback,
            largest,
            variable_names,
            matching_rules,
            generation,
            living,
            rules,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.living
    }

    #[inline]
    pub fn rules(&self) -> usize {
        self.rules
    }

    /// The cells of the largest clause that it has had.
    #[inline]
    pub fn largest(&self) -> usize {
        self.largest
    }

    /// The hidden clause after rules written with `=>`, which raises the error if none matches.
    #[inline]
    pub fn fallback(&self) -> Option<ClauseKey> {
        Some(self.fallback).filter(|&key| !key.is_null() && self.get(key).is_some())
    }

    pub(super) fn add_fallback(&mut self, record: Record, origin: Origin) {
        self.fallback = self.add(record, true, origin, End::Back);
        self.store[self.fallback].is_fallback = true;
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

    /// The next clause that the goal may match. The cursor looks ahead, so it is finished when
    /// this is the last.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor) -> Option<(ClauseKey, &Clause)> {
        let side = match cursor.next {
            [_, unkeyed] if unkeyed.is_null() => 0,
            [keyed, _] if keyed.is_null() => 1,
            [keyed, unkeyed] => usize::from(self.store[unkeyed].rank < self.store[keyed].rank),
        };
        let (key, index) = (cursor.next[side], self.index(cursor.argument));
        let clause = self.store.get(key)?;
        cursor.next[side] = self.settle(index, index.next(key), cursor);
        Some((key, clause))
    }

    /// A cursor for a goal with these arguments, on the index that leaves the fewest candidates.
    #[inline(always)]
    pub fn open(&self, heap: &Heap, args: &[Cell]) -> Cursor {
        let others = Keys { keys: [Cell::NIL; MOST_KEYS], arguments: [0; MOST_KEYS], count: 0 };
        let mut cursor = Cursor {
            generation: self.generation,
            argument: None,
            next: [self.order.unkeyed.start, ClauseKey::null()],
            others,
        };
        let mut candidates =
            if self.living <= FEW as usize { 0 } else { self.order.unkeyed.length };
        let mut indexed = None;
        for (argument, &arg) in (0..MOST_INDEXES as u16).zip(args) {
            let Some(key) = heap.deref(arg).key(heap.cells()) else { continue };
            let mut passed_over = Some((argument, key));
            if candidates > FEW {
                let index = self.index(Some(argument));
                let chain = index.chain(key);
                if chain.length + index.unkeyed.length < candidates {
                    candidates = chain.length + index.unkeyed.length;
                    (cursor.argument, cursor.next) =
                        (Some(argument), [chain.start, index.unkeyed.start]);
                    passed_over = indexed.replace((argument, key));
                }
            }
            passed_over.inspect(|&(argument, key)| cursor.others.add(argument, key));
        }
        if candidates > MANY
            && (cursor.others.count > 0 || indexed.is_some())
            && let Some((number, next)) = self.deep_chains(heap, args, &cursor, indexed, candidates)
        {
            indexed.inspect(|&(argument, key)| cursor.others.add(argument, key));
            (cursor.argument, cursor.next) = (Some(number), next);
        }
        let index = self.index(cursor.argument);
        cursor.next = [
            self.settle(index, cursor.next[0], &cursor),
            self.settle(index, cursor.next[1], &cursor),
        ];
        cursor
    }

    /// The number of a deep index that leaves fewer than `candidates`, and its two chains.
    #[inline(never)]
    fn deep_chains(
        &self,
        heap: &Heap,
        args: &[Cell],
        cursor: &Cursor,
        indexed: Option<(u16, Cell)>,
        candidates: u32,
    ) -> Option<(u16, [ClauseKey; 2])> {
        let only_key = indexed.map_or(cursor.others.keys[0], |indexed| indexed.1);
        let bound = usize::from(cursor.others.count) + usize::from(indexed.is_some());
        if bound == 1 && !only_key.is(Tag::Header) {
            return None;
        }
        let sample = cursor.next.iter().find_map(|&key| self.store.get(key))?;
        let pattern = Pattern::shared_by(heap, args, &sample.record, self.largest);
        let build = || {
            let keys =
                self.iter().map(|(key, clause)| (clause.deep_key(&pattern, args.len()), key));
            Index::of(keys, self.living)
        };
        let deep = self.deep.get_or_init(DeepIndexes::new);
        let chains = |(number, (pattern, index)): (usize, &(Pattern, Index))| {
            let chain = index.chain(pattern.key(heap.cells(), args)?);
            let starts = [chain.start, index.unkeyed.start];
            Some((chain.length + index.unkeyed.length, (MOST_INDEXES + number) as u16, starts))
        };
        let (length, number, starts) =
            match deep.find_or_build(&pattern, (candidates, self.living), build) {
                Some(number) => chains((number, deep.slots[number].get()?))?,
                None => deep.built().enumerate().filter_map(chains).min_by_key(|found| found.0)?,
            };
        (length < candidates).then_some((number, starts))
    }

    /// The first clause from `key` on that the goal sees and may match.
    #[inline(always)]
    fn settle(&self, index: &Index, mut key: ClauseKey, cursor: &Cursor) -> ClauseKey {
        while !key.is_null() {
            // The link is read first, so that its miss of the cache overlaps the clause's.
            let next = index.next(key);
            let Some(clause) = self.store.get(key) else { break };
            if clause.is_visible_at(cursor.generation) && cursor.others.admit(clause) {
                break;
            }
            key = next;
        }
        key
    }

    #[inline]
    fn index(&self, argument: Option<u16>) -> &Index {
        let Some(argument) = argument.map(usize::from) else { return &self.order };
        if let Some(number) = argument.checked_sub(MOST_INDEXES) {
            let built = self.deep.get().and_then(|deep| deep.slots[number].get());
            return &built.expect("a cursor follows an index that was built").1;
        }
        self.indexes[argument].get_or_init(|| {
            // Older goals never use a new index, so it can leave out what is erased.
            let keys = self.iter().map(|(key, clause)| (clause.key(argument), key));
            Box::new(Index::of(keys, self.living))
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
        let deep = self.deep.get_mut().into_iter().flat_map(|deep| deep.slots.iter_mut());
        for (pattern, index) in deep.map_while(|slot| slot.get_mut().map(Box::as_mut)) {
            change(index, self.store[clause].deep_key(pattern, self.indexes.len()), &self.store);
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
        self.largest = self.largest.max(record.cells().len());
        self.rules += usize::from(is_rule);
        let rank = self.generation as i64 * if end == End::Front { -1 } else { 1 };
        let clause = self.store.insert(Clause {
            record,
            is_rule,
            is_fallback: false,
            origin,
            rank,
            death: u64::MAX,
        });
        self.for_each_index(clause, |index, key, _| index.insert(key, clause, end));
        clause
    }

    /// Makes a living clause the last. No cursor may be open, since it would lose its place.
    pub(super) fn move_to_back(&mut self, clause: ClauseKey) {
        self.generation += 1;
        self.store[clause].rank = self.generation as i64;
        self.for_each_index(clause, |index, key, _| {
            index.remove(key, clause);
            index.insert(key, clause, End::Back);
        });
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

    /// The head and the body that `clause/2` gives for a `=>` rule. A guard ends in a cut.
    #[cold]
    pub fn matching_parts(&self, heap: &mut Heap, key: ClauseKey) -> Option<[Cell; 2]> {
        let rule = self.matching_rules.get(&key)?.load(heap);
        let [left, body] = heap.match_compound(rule, Atom::MATCHING_NECK)?;
        let Some([head, guard]) = heap.match_compound(left, Atom::COMMA) else {
            return Some([heap.unqualified(left), body]);
        };
        let mut goals = vec!["!".into(), body];
        let mut rest = guard;
        while let Some([first, others]) = heap.match_compound(rest, Atom::COMMA) {
            goals.insert(goals.len() - 2, first);
            rest = others;
        }
        goals.insert(goals.len() - 2, rest);
        let body =
            goals.into_iter().rev().reduce(|rest, it| heap.compound(Atom::COMMA, &[it, rest]));
        Some([heap.unqualified(head), body?])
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
        self.matching_rules.remove(&clause);
        true
    }
}
