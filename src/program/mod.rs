//! The program: predicates, their clauses and indexes, and the code compiled from them.
//!
//! Clauses are the truth and code is a cache. A predicate is compiled when it is called, and runs
//! straight from its records while it keeps changing, or if it is a large table of facts.

mod clauses;
mod index;
mod link;
mod native;
mod predicate;
mod update;

pub use clauses::{Clause, ClauseKey, Clauses, Cursor, End, Origin};
pub use native::{Control, Native, Retry, Rows};
pub use predicate::{Definition, Owner, Predicate};
pub use update::NewClause;

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::compile::{Address, Code, Entry, Instr, PredicateId};
use crate::term::{Cell, Functor, Heap, Result};

#[derive(Default)]
pub struct Program {
    pub code: Code,
    /// Where a call of each predicate goes.
    pub entries: Vec<Entry>,
    predicates: Vec<Predicate>,
    /// The user's predicates and the library's, by header.
    names: [FxHashMap<Cell, PredicateId>; 2],
    /// The clause that each stretch of code was compiled from, in address order.
    code_origins: Vec<(Address, PredicateId, Origin)>,
    helpers: OnceLock<Helpers>,
    has_coroutines: bool,
    /// Erased clauses that a running goal may still see.
    graveyard: Vec<(PredicateId, ClauseKey)>,
    /// How many of them outlived the last reclaiming.
    survivors: usize,
}

/// The helpers that are needed too often to look up by name.
pub struct Helpers {
    pub call: PredicateId,
    /// `run_body(Body, Level)`, which runs a body that has no code.
    pub interpreter: PredicateId,
}

impl Program {
    #[inline]
    pub fn find(&self, owner: Owner, functor: Functor) -> Option<PredicateId> {
        self.names[owner as usize].get(&Cell::header(functor)).copied()
    }

    /// The predicate of that name, which starts undefined.
    #[inline]
    pub fn declare(&mut self, owner: Owner, functor: Functor) -> PredicateId {
        self.find(owner, functor).unwrap_or_else(|| self.add_predicate(owner, functor))
    }

    fn add_predicate(&mut self, owner: Owner, functor: Functor) -> PredicateId {
        let id = PredicateId(self.predicates.len() as u32);
        let mut predicate = Predicate::new(owner, functor, self.code.end());
        self.code.instrs.push(Instr::Enter { predicate: id });
        self.entries.push(Entry::always(predicate.stub));
        self.names[owner as usize].insert(Cell::header(functor), id);
        predicate.twin = self.find(owner.other(), functor);
        if let Some(twin) = predicate.twin {
            self[twin].twin = Some(id);
        }
        self.predicates.push(predicate);
        self.entries[id.0 as usize] = self.entries[self.resolve(id).0 as usize];
        id
    }

    /// The predicate that a call of `id` runs: the library's, when the user has defined none.
    #[inline]
    pub fn resolve(&self, id: PredicateId) -> PredicateId {
        let predicate = &self[id];
        match predicate.twin {
            Some(twin) if !predicate.is_defined() && self[twin].is_exported() => twin,
            _ => id,
        }
    }

    /// The defined predicate that the user means by `functor`.
    pub fn lookup(&self, functor: Functor) -> Option<PredicateId> {
        let library = || self.find(Owner::Library, functor).filter(|&id| self[id].is_exported());
        self.find(Owner::User, functor).filter(|&id| self[id].is_defined()).or_else(library)
    }

    /// The user's own definition of `functor`.
    pub fn user_predicate(&self, functor: Functor) -> Option<&Predicate> {
        self.find(Owner::User, functor)
            .map(|id| &self[id])
            .filter(|predicate| predicate.is_defined())
    }

    /// A predicate of the library that the engine itself relies on.
    pub fn helper(&self, name: &str, arity: usize) -> PredicateId {
        self.find(Owner::Library, Functor::named(name, arity))
            .expect("the library has the engine's helpers")
    }

    #[inline]
    pub fn helpers(&self) -> &Helpers {
        self.helpers.get_or_init(|| Helpers {
            call: self.helper("call", 1),
            interpreter: self.helper("run_body", 2),
        })
    }

    /// Runs a predicate that the compiler knew to be a pure built-in.
    #[inline(always)]
    pub fn run_pure(&self, id: PredicateId, heap: &mut Heap, args: &[Cell]) -> Result<bool> {
        match self[id].definition {
            Definition::Native(Native::Pure(builtin)) => builtin(heap, args),
            _ => Ok(false),
        }
    }

    /// The defined predicates of one owner, oldest first.
    pub fn predicates(&self, owner: Owner) -> impl Iterator<Item = (PredicateId, &Predicate)> {
        let all = (0..).map(PredicateId).zip(&self.predicates);
        all.filter(move |(_, predicate)| predicate.owner == owner && predicate.is_defined())
    }

    /// The predicate and the clause that the code at `address` came from.
    pub fn origin_of(&self, address: Address) -> Option<(PredicateId, Origin)> {
        let after = self.code_origins.partition_point(|origin| origin.0 <= address);
        let is_stub = matches!(self.code.instrs[address as usize], Instr::Enter { .. });
        self.code_origins[..after].last().filter(|_| !is_stub).map(|&(_, id, origin)| (id, origin))
    }
}

impl Index<PredicateId> for Program {
    type Output = Predicate;

    #[inline]
    fn index(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl IndexMut<PredicateId> for Program {
    #[inline]
    fn index_mut(&mut self, id: PredicateId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }
}
