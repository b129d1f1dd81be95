//! One predicate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::{Clauses, Native, Owner, Rows};
use crate::compile::{Address, Entry, MAX_REGISTER_ARGS, PredicateId};
use crate::term::{Atom, Cell, Functor, Record};

/// A predicate with more facts than this, and few rules, does better with hash indexes than code.
const LARGEST_COMPILED_TABLE: usize = 24;
/// So does a table of constants with more facts or arguments than this. Up to it, the switches of
/// its code cover every argument.
const LARGEST_SWITCHED_TABLE: usize = 1000;
const WIDEST_SWITCHED_TABLE: usize = 3;
const MOST_COMPILED_CLAUSES: usize = 5000;
/// How many calls, per clause, repay compiling a predicate that may change.
const CALLS_PER_CLAUSE: usize = 4;
/// The same for a table of constants, where code gains less.
const CALLS_PER_FACT: usize = 64;
/// Compiling has a fixed cost of about one clause, which is nothing beside one of this many cells.
const LONG_CLAUSE: usize = 1000;

/// How the answers of a tabled predicate are kept.
pub struct Tabling {
    /// The arguments of which only the best value is kept. The others tell answers apart.
    pub moded: Vec<usize>,
    /// The list of their modes.
    pub modes: Record,
}

impl Tabling {
    /// How a worse value compares with a better, if the only mode is `min` or `max`.
    #[inline]
    pub fn worse(&self) -> Option<std::cmp::Ordering> {
        match *self.modes.cells() {
            [_, mode, Cell::NIL] if mode == Atom::MIN.into() => Some(std::cmp::Ordering::Greater),
            [_, mode, Cell::NIL] if mode == Atom::MAX.into() => Some(std::cmp::Ordering::Less),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub enum Definition {
    Undefined,
    /// Its `clauses`, of which there may be none.
    Clauses,
    Native(Native),
    Rows(Arc<dyn Rows>),
    /// It is in this file of the library, which has not been loaded yet.
    Autoload(usize),
}

/// What a running machine notes about a predicate, though it only reads the program.
#[derive(Default)]
pub struct Note(AtomicBool);

impl Note {
    #[inline]
    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Looking first keeps threads from taking the cache line from each other.
    #[inline]
    pub fn set(&self) {
        if !self.get() {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) -> bool {
        std::mem::take(self.0.get_mut())
    }
}

pub struct Predicate {
    pub functor: Functor,
    pub owner: Owner,
    pub definition: Definition,
    pub clauses: Clauses,
    pub is_dynamic: bool,
    pub is_discontiguous: bool,
    pub is_multifile: bool,
    /// Whether a learner brought it into being, so that forgetting may undefine it.
    pub is_learned_only: bool,
    /// Whether the user may not redefine it.
    pub is_protected: bool,
    /// Whether it is a helper that only the library can call.
    pub is_private: bool,
    /// Whether `current_predicate/1` sees it, though it is the library's.
    pub is_system: bool,
    /// Whether it works in the module of its caller.
    pub is_transparent: bool,
    /// A bit for each argument that is a goal, or otherwise needs the caller's module.
    pub meta_arguments: u32,
    /// Those of them that `meta_predicate/1` has declared to be whole goals.
    pub goal_arguments: u32,
    /// The head that `meta_predicate/1` was given.
    pub meta_declaration: Option<Box<Record>>,
    pub tabling: Option<Box<Tabling>>,
    pub imported_from: Option<Owner>,
    /// Whether a call has bound it to the dynamic predicate that it inherits.
    pub is_linked: Note,
    /// Whether a table has called it since it last changed.
    pub is_read_by_table: Note,
    /// Whether any compiled code has called it.
    pub(super) is_in_code: bool,
    /// Its namesakes in the modules that import or inherit it.
    pub(super) followers: Vec<PredicateId>,
    /// The predicate that a call of it runs.
    pub(super) meaning: PredicateId,
    /// Its `Enter` instruction.
    pub stub: Address,
    /// Where its current code is, if it has any.
    pub code: Option<std::ops::Range<Address>>,
    /// Where that code is entered, or else the stub.
    pub clauses_entry: Entry,
    /// How often its code has been thrown away because it changed.
    pub(super) recompilations: u32,
    /// Calls since it last changed.
    pub(super) calls: AtomicUsize,
}

impl Predicate {
    pub(super) fn new(id: PredicateId, owner: Owner, functor: Functor, stub: Address) -> Predicate {
        Predicate {
            functor,
            owner,
            definition: Definition::Undefined,
            clauses: Clauses::new(functor.arity),
            is_dynamic: false,
            is_discontiguous: false,
            is_multifile: false,
            is_learned_only: false,
            is_protected: false,
            is_private: false,
            is_system: false,
            is_transparent: false,
            meta_arguments: 0,
            goal_arguments: 0,
            meta_declaration: None,
            tabling: None,
            imported_from: None,
            is_linked: Note::default(),
            is_read_by_table: Note::default(),
            is_in_code: false,
            followers: Vec::new(),
            meaning: id,
            clauses_entry: Entry::always(stub),
            stub,
            code: None,
            recompilations: 0,
            calls: AtomicUsize::new(0),
        }
    }

    #[inline]
    pub fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::Undefined)
    }

    /// Where a call of it goes.
    pub(super) fn entry(&self) -> Entry {
        if self.tabling.is_some() { Entry::always(self.stub) } else { self.clauses_entry }
    }

    /// Whether it is part of the implementation, and left out of listings.
    pub fn is_internal(&self) -> bool {
        self.is_private
            || self.functor.name.with_text(|name| name.len() > 1 && name.starts_with('$'))
    }

    /// How many registers its arguments come in.
    #[inline]
    pub fn registers(&self) -> usize {
        if self.functor.arity > MAX_REGISTER_ARGS { 1 } else { self.functor.arity }
    }

    /// Whether it would run better as code than from its records.
    #[inline]
    pub fn suits_compiling(&self) -> bool {
        let (clauses, rules) = (self.clauses.len(), self.clauses.rules());
        let is_table =
            clauses > LARGEST_COMPILED_TABLE * (rules + 1) || clauses > MOST_COMPILED_CLAUSES;
        (self.owner.is_library() && !self.is_dynamic)
            || (self.functor.arity <= MAX_REGISTER_ARGS && !is_table)
    }

    /// Counts a call from the records, and says whether it is time to compile. The wait doubles
    /// with each recompilation, which bounds the time that a changing predicate spends on them.
    #[inline]
    pub fn is_hot(&self) -> bool {
        let (clauses, arity) = (&self.clauses, self.functor.arity);
        let calls_per_clause = if self.suits_compiling() {
            if self.is_dynamic || self.recompilations > 0 { CALLS_PER_CLAUSE } else { 0 }
        } else if clauses.len() <= LARGEST_SWITCHED_TABLE
            && arity <= WIDEST_SWITCHED_TABLE
            && clauses.largest() == arity
        {
            CALLS_PER_FACT
        } else {
            return false;
        };
        let calls = self.calls.load(Ordering::Relaxed) + 1;
        self.calls.store(calls, Ordering::Relaxed);
        let overhead = usize::from(clauses.largest() < LONG_CLAUSE);
        calls >> self.recompilations.min(32) > calls_per_clause * (clauses.len() + overhead)
    }
}
