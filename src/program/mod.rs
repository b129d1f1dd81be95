//! The program: predicates, their clauses and indexes, and the code compiled from them.
//!
//! Clauses are the truth and code is a cache. A predicate is compiled when it is called, and runs
//! straight from its records while it keeps changing, or if it is a large table of facts.

mod clauses;
mod hide;
mod index;
mod link;
mod modules;
mod native;
mod pattern;
mod predicate;
mod update;

pub use clauses::{Clause, ClauseKey, Clauses, Cursor, End, Origin};
pub use hide::Hidden;
pub use modules::{Module, Owner, Unknown};
pub use native::{Control, Native, Retry, Rows};
pub use predicate::{Definition, Predicate, Tabling};
pub use update::NewClause;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut, Range};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::compile::{Address, Code, Entry, Instr, PredicateId};
use crate::term::{Atom, Cell, Functor, Heap, Result};

/// So many predicates of one name are searched in turn.
const FEW_NAMESAKES: usize = 8;

#[derive(Default)]
pub struct Program {
    pub code: Code,
    /// Where a call of each predicate goes.
    pub entries: Vec<Entry>,
    pub modules: modules::Modules,
    /// The module whose names a learner uses: its caller's while it runs, and else `user`.
    pub home: Owner,
    /// It grows with each change of the program that makes tables stale.
    pub edition: u64,
    predicates: Vec<Predicate>,
    /// The predicates of all owners, by header.
    names: FxHashMap<Cell, SmallVec<[(Owner, PredicateId); 1]>>,
    /// The same by owner too, for the names that too many have to search in turn.
    common_names: FxHashMap<(Cell, Owner), PredicateId>,
    /// Every arity that some predicate has.
    arities: BTreeSet<usize>,
    /// The clause that each stretch of code was compiled from.
    code_origins: BTreeMap<Address, (PredicateId, Origin)>,
    helpers: OnceLock<Helpers>,
    checks_occurs: bool,
    /// Whether any predicate has been tabled, so that it matters which facts tables read.
    has_tables: bool,
    /// Whether a table has asked which predicates there are, since one was last made dynamic.
    pub are_names_read_by_table: predicate::Note,
    /// Erased clauses that a running goal may still see.
    graveyard: Vec<(PredicateId, ClauseKey)>,
    /// How many of them outlived the last reclaiming.
    survivors: usize,
    /// Replaced code that a goal may still be running, and how much came since the last reclaiming.
    dead_code: Vec<Range<Address>>,
    newly_dead: usize,
}

/// The helpers that are needed too often to look up by name. They are in `prelude/core.pl`.
pub struct Helpers {
    pub call: PredicateId,
    /// `run_body(Body, Level)`, which runs a body that has no code.
    pub interpreter: PredicateId,
    /// `run_woken(Bindings)`, which calls the hooks of attributed variables.
    pub wake: PredicateId,
    pub wake_once: PredicateId,
    /// What the choicepoint over a table's answers belongs to.
    pub table_answers: PredicateId,
    pub moded_answer: PredicateId,
    /// `counted(Goal)`, inside which no call may wait for an incomplete table.
    pub counted: PredicateId,
}

impl Program {
    #[inline(always)]
    fn namesakes(&self, functor: Functor) -> &[(Owner, PredicateId)] {
        self.names.get(&Cell::header(functor)).map_or(&[], SmallVec::as_slice)
    }

    #[inline(always)]
    pub fn find(&self, owner: Owner, functor: Functor) -> Option<PredicateId> {
        match self.namesakes(functor) {
            all if all.len() > FEW_NAMESAKES => self.find_common(owner, functor),
            all => all.iter().find(|entry| entry.0 == owner).map(|entry| entry.1),
        }
    }

    #[inline(never)]
    fn find_common(&self, owner: Owner, functor: Functor) -> Option<PredicateId> {
        self.common_names.get(&(Cell::header(functor), owner)).copied()
    }

    /// Whether any module has used this name of the library's.
    #[inline]
    pub fn is_mentioned(&self, functor: Functor) -> bool {
        self.namesakes(functor).len() > 1
    }

    /// The predicate of that name, which starts undefined.
    #[inline]
    pub fn declare(&mut self, owner: Owner, functor: Functor) -> PredicateId {
        self.find(owner, functor).unwrap_or_else(|| self.add_predicate(owner, functor))
    }

    fn add_predicate(&mut self, owner: Owner, functor: Functor) -> PredicateId {
        let id = PredicateId(self.predicates.len() as u32);
        let stub = self.code.push(Instr::Enter { predicate: id });
        self.entries.push(Entry::always(stub));
        self.predicates.push(Predicate::new(id, owner, functor, stub));
        self.arities.insert(functor.arity);
        let header = Cell::header(functor);
        let namesakes = self.names.entry(header).or_default();
        namesakes.push((owner, id));
        let count = namesakes.len();
        if count > FEW_NAMESAKES {
            let unlisted = &namesakes[if count > FEW_NAMESAKES + 1 { count - 1 } else { 0 }..];
            self.common_names.extend(unlisted.iter().map(|&(owner, id)| ((header, owner), id)));
        }
        if let Owner::Module(name) = owner {
            let parent = self.module_mut(name).parent;
            self.follow(id, parent);
        }
        if count > 1 {
            self[id].meaning = self.visible(owner, functor).unwrap_or(id);
            self.update_entry(id);
        }
        id
    }

    /// The predicate that a call of `id` runs, which is another if `id` is undefined.
    #[inline]
    pub fn resolve(&self, id: PredicateId) -> PredicateId {
        self[id].meaning
    }

    /// The defined predicate that the user means by `functor`.
    pub fn lookup(&self, functor: Functor) -> Option<PredicateId> {
        self.visible(self.home, functor)
    }

    /// The same, unless it is the library's.
    pub fn user_predicate(&self, functor: Functor) -> Option<&Predicate> {
        self.lookup(functor).map(|id| &self[id]).filter(|own| !own.owner.is_library())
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
            wake: self.helper("run_woken", 1),
            wake_once: self.helper("run_woken_once", 1),
            counted: self.helper("counted", 1),
            table_answers: self.helper("table_answers", 1),
            moded_answer: self.helper("$moded_answer", 4),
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

    /// The defined predicates of the user, in any module, or else of the library, oldest first.
    pub fn predicates(&self, side: Owner) -> impl Iterator<Item = (PredicateId, &Predicate)> {
        let all = (0..).map(PredicateId).zip(&self.predicates);
        all.filter(move |(_, own)| own.owner.is_library() == side.is_library() && own.is_defined())
    }

    /// The defined predicates that have this name, of any owner.
    pub fn named(&self, name: Atom) -> impl Iterator<Item = PredicateId> {
        let functors = self.arities.iter().map(move |&arity| Functor::new(name, arity));
        let all = functors.flat_map(|functor| self.namesakes(functor)).map(|entry| entry.1);
        all.filter(|&id| self[id].is_defined())
    }

    /// The predicate and the clause that the code at `address` came from.
    pub fn origin_of(&self, address: Address) -> Option<(PredicateId, Origin)> {
        let is_stub = matches!(self.code.instrs.get(address as usize)?, Instr::Enter { .. });
        self.code_origins.range(..=address).next_back().filter(|_| !is_stub).map(|entry| *entry.1)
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

#[cfg(test)]
mod tests;
