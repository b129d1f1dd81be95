//! One predicate.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Clauses, Native, Rows};
use crate::compile::{Address, MAX_REGISTER_ARGS, PredicateId};
use crate::term::Functor;

/// A predicate with more facts than this, and few rules, does better with hash indexes than code.
const LARGEST_COMPILED_TABLE: usize = 24;
const MOST_COMPILED_CLAUSES: usize = 5000;
/// How many calls, per clause, repay compiling a predicate that may change.
const CALLS_PER_CLAUSE: usize = 32;

/// The user and the library each have their own names.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    User,
    Library,
}

impl Owner {
    pub(super) fn other(self) -> Owner {
        if self == Owner::User { Owner::Library } else { Owner::User }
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
    /// The other owner's predicate of the same name.
    pub(super) twin: Option<PredicateId>,
    /// Its `Enter` instruction.
    pub stub: Address,
    /// Where its current code is, if it has any.
    pub code: Option<std::ops::Range<Address>>,
    /// How often its code has been thrown away because it changed.
    pub(super) recompilations: u32,
    /// Calls since it last changed.
    pub(super) calls: AtomicUsize,
}

impl Predicate {
    pub(super) fn new(owner: Owner, functor: Functor, stub: Address) -> Predicate {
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
            twin: None,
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

    #[inline]
    pub(super) fn is_exported(&self) -> bool {
        self.owner == Owner::Library && !self.is_private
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
        self.owner == Owner::Library || (self.functor.arity <= MAX_REGISTER_ARGS && !is_table)
    }

    /// Counts a call from the records, and says whether it is time to compile. The wait doubles
    /// with each recompilation, which bounds the dead code that a changing predicate leaves.
    #[inline]
    pub fn is_hot(&self) -> bool {
        if !self.suits_compiling() {
            return false;
        }
        let calls = self.calls.load(Ordering::Relaxed) + 1;
        self.calls.store(calls, Ordering::Relaxed);
        let may_change = self.is_dynamic || self.recompilations > 0;
        !may_change
            || calls >> self.recompilations.min(32) > CALLS_PER_CLAUSE * (self.clauses.len() + 1)
    }
}
