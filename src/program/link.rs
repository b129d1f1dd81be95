//! Compiling predicates on demand, and keeping the entry table true.

use super::{Definition, Native, Owner, Program};
use crate::compile::{Entry, Linker, PredicateId, Source, compile_predicate, is_inlined};
use crate::term::{Functor, Record};

impl Program {
    /// Compiles a predicate's clauses, and sends its calls to the new code.
    pub fn compile(&mut self, id: PredicateId) {
        let (arity, owner) = (self[id].functor.arity, self[id].owner);
        let clauses = self[id].clauses.iter();
        let clauses: Vec<(Record, _, _)> =
            clauses.map(|(_, c)| (c.record.clone(), c.is_rule, c.origin)).collect();
        let sources: Vec<_> = clauses
            .iter()
            .map(|(record, is_rule, _)| Source { record, arity, is_rule: *is_rule })
            .collect();

        let compiled = compile_predicate(&sources, &mut Scope { program: self, owner });
        self.code_origins.extend(
            compiled.clause_starts.iter().map(|&(start, clause)| (start, id, clauses[clause].2)),
        );
        self[id].code = Some(compiled.code);
        self.set_entry(id, compiled.entry);
    }

    /// From now on, compiled code checks for woken goals after each binding.
    pub fn enable_coroutines(&mut self) {
        if !std::mem::replace(&mut self.has_coroutines, true) {
            self.discard_all_code();
        }
    }

    /// Notes that the clauses of a predicate have changed.
    #[inline]
    pub(super) fn changed(&mut self, id: PredicateId) {
        *self[id].calls.get_mut() = 0;
        if self[id].code.is_some() {
            self[id].recompilations += 1;
            self.discard_code(id);
        }
    }

    /// Gives a predicate a new kind of definition, and returns the old.
    pub(super) fn redefine(&mut self, id: PredicateId, definition: Definition) -> Definition {
        let meaning = self.resolve(id);
        let old = std::mem::replace(&mut self[id].definition, definition);
        self[id].recompilations = 0;
        self.discard_code(id);
        if meaning != self.resolve(id) && is_inlined(self[id].functor) {
            self.discard_all_code();
        }
        old
    }

    fn discard_code(&mut self, id: PredicateId) {
        self[id].code = None;
        self.set_entry(id, Entry::always(self[id].stub));
    }

    pub fn discard_users_code(&mut self) {
        let ids: Vec<PredicateId> = self.predicates(Owner::User).map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| self.discard_code(id));
    }

    fn discard_all_code(&mut self) {
        (0..self.predicates.len() as u32).for_each(|id| self.discard_code(PredicateId(id)));
    }

    fn set_entry(&mut self, id: PredicateId, entry: Entry) {
        self.entries[id.0 as usize] = entry;
        for caller in [Some(id), self[id].twin].into_iter().flatten() {
            self.entries[caller.0 as usize] = self.entries[self.resolve(caller).0 as usize];
        }
    }
}

/// The program, as the clauses of one owner see it.
struct Scope<'a> {
    program: &'a mut Program,
    owner: Owner,
}

impl Linker for Scope<'_> {
    fn code(&mut self) -> &mut crate::compile::Code {
        &mut self.program.code
    }

    fn predicate(&mut self, functor: Functor) -> PredicateId {
        let own = self.program.find(self.owner, functor);
        own.unwrap_or_else(|| self.program.declare(Owner::User, functor))
    }

    fn helper(&self, name: &str, arity: usize) -> PredicateId {
        self.program.helper(name, arity)
    }

    fn pure_builtin(&self, functor: Functor) -> Option<PredicateId> {
        self.program.find(Owner::Library, functor).filter(|&id| {
            let predicate = &self.program[id];
            matches!(predicate.definition, Definition::Native(Native::Pure(_)))
                && (predicate.is_protected || self.owner == Owner::Library)
        })
    }

    fn is_standard(&self, functor: Functor) -> bool {
        self.owner == Owner::Library || self.program.user_predicate(functor).is_none()
    }

    fn is_library(&self) -> bool {
        self.owner == Owner::Library
    }

    fn has_coroutines(&self) -> bool {
        self.program.has_coroutines
    }
}
