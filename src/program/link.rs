//! Compiling predicates on demand, keeping the entry table true, and freeing replaced code.

use std::ops::Range;

use super::{Definition, Native, Owner, Program, Tabling};
use crate::compile::{
    Address, Code, Entry, Linker, PredicateId, Source, compile_predicate, evaluated_variable,
    is_inlined, list_pass,
};
use crate::syntax::Syntax;
use crate::term::{Atom, Functor, Record, Text};

/// Reclaiming waits for at least this many replaced instructions.
const RECLAIMED_TOGETHER: usize = 4096;

impl Program {
    /// Compiles a predicate's clauses, unless it has code, and sends its calls to that code.
    pub fn compile(&mut self, id: PredicateId) -> (Entry, Range<Address>) {
        if let Some(code) = self[id].code.clone() {
            return (self[id].clauses_entry, code);
        }
        let origins: Vec<_> = self[id].clauses.iter().map(|(_, clause)| clause.origin).collect();
        let compiled = self.with_sources(id, compile_predicate);
        let starts = compiled.clause_starts.iter();
        self.code_origins.extend(starts.map(|&(start, clause)| (start, (id, origins[clause]))));
        (self[id].code, self[id].clauses_entry) = (Some(compiled.code.clone()), compiled.entry);
        self.update_entries(id);
        (compiled.entry, compiled.code)
    }

    /// The text of each clause after a pass of the compiler.
    pub fn list_pass(&mut self, id: PredicateId, pass: usize, syntax: &Syntax) -> Vec<String> {
        self.with_sources(id, |sources, linker| {
            let list =
                |(&source, place)| list_pass(source, place == sources.len(), pass, linker, syntax);
            sources.iter().zip(1..).map(list).collect()
        })
    }

    /// For an operand of the arithmetic instruction at `address`: the name of its variable, its
    /// goal, and how many goals of that name come before that in the clause.
    pub fn evaluated_variable(
        &mut self,
        address: Address,
        operand: usize,
    ) -> Option<(Text, Functor, usize)> {
        let (&start, &(id, origin)) = self.code_origins.range(..=address).next_back()?;
        let (instr, before) = self.code.instrs[start as usize..=address as usize].split_last()?;
        let nth =
            instr.is_arithmetic().then(|| before.iter().filter(|it| it.is_arithmetic()).count())?;
        let on_line = self[id].clauses.iter().enumerate().filter(|(_, it)| it.1.origin == origin);
        let [(place, key)] = on_line.map(|(place, it)| (place, it.0)).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (variable, goal, occurrence) = self.with_sources(id, |sources, linker| {
            evaluated_variable(sources[place], (nth, operand), linker)
        })?;
        let name = self[id].clauses.variable_names.get(&key)?.get(variable)?;
        Some((if name.is_empty() { "_".into() } else { name.clone() }, goal, occurrence))
    }

    fn with_sources<T>(
        &mut self,
        id: PredicateId,
        work: impl FnOnce(&[Source], &mut dyn Linker) -> T,
    ) -> T {
        let (arity, owner) = (self[id].functor.arity, self[id].owner);
        let clauses = self[id].clauses.iter().map(|(_, own)| (own.record.clone(), own.is_rule));
        let clauses: Vec<(Record, bool)> = clauses.collect();
        let sources =
            clauses.iter().map(|(record, is_rule)| Source { record, arity, is_rule: *is_rule });
        work(&sources.collect::<Vec<_>>(), &mut Scope { program: self, home: owner, module: None })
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
    pub fn redefine(&mut self, id: PredicateId, definition: Definition) -> Definition {
        let old = std::mem::replace(&mut self[id].definition, definition);
        self[id].recompilations = 0;
        self.discard_code(id);
        self.relink(id);
        old
    }

    pub fn set_tabling(&mut self, id: PredicateId, tabling: Option<Tabling>) {
        if tabling.is_some() && !std::mem::replace(&mut self.has_tables, true) {
            (0..self.predicates.len() as u32).for_each(|id| self.update_entry(PredicateId(id)));
        }
        self[id].tabling = tabling.map(Box::new);
        self.edition += 1;
        self.update_entries(id);
    }

    /// Works out again what each predicate means that may depend on this one.
    pub(super) fn relink(&mut self, changed: PredicateId) {
        let (functor, mut is_code_stale) = (self[changed].functor, false);
        for id in self.dependents(changed) {
            let owner = self[id].owner;
            let new = self.visible(owner, functor).unwrap_or(id);
            let old = std::mem::replace(&mut self[id].meaning, new);
            if old != new {
                self[id].is_linked.clear();
                self.edition +=
                    u64::from(self[old].is_defined() || self[old].is_read_by_table.get());
                is_code_stale |= is_inlined(functor)
                    || (self[id].is_in_code
                        && self.meta_arguments(owner, old) != self.meta_arguments(owner, new));
            }
            self.update_entry(id);
        }
        if is_code_stale {
            self.discard_users_code();
        }
    }

    fn discard_code(&mut self, id: PredicateId) {
        if let Some(code) = self[id].code.take() {
            self.newly_dead += code.len();
            self.dead_code.extend((!code.is_empty()).then_some(code));
            self[id].clauses_entry = Entry::always(self[id].stub);
            self.update_entries(id);
        }
    }

    pub fn discard_users_code(&mut self) {
        let ids: Vec<PredicateId> = self.predicates(Owner::User).map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| self.discard_code(id));
    }

    /// Has all code compiled again, with or without the occurs check.
    pub fn check_occurs(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.checks_occurs, is_on) != is_on {
            (0..self.predicates.len() as u32).for_each(|id| self.discard_code(PredicateId(id)));
        }
    }

    pub(super) fn update_entries(&mut self, id: PredicateId) {
        for caller in self.dependents(id) {
            if self.resolve(caller) == id {
                self.update_entry(caller);
            }
        }
    }

    /// A call goes by the caller's own stub while the machine must see it: to know the module of a
    /// transparent predicate, and to note the first call of a dynamic one by a module or a table.
    pub(super) fn update_entry(&mut self, id: PredicateId) {
        let meaning = &self[self.resolve(id)];
        let is_unread = self.has_tables && !meaning.is_read_by_table.get();
        let is_watched = meaning.is_transparent
            || (meaning.is_dynamic && (is_unread || self.is_only_inherited(id)));
        self.entries[id.0 as usize] =
            if is_watched { Entry::always(self[id].stub) } else { meaning.entry() };
    }

    /// Frees the replaced code that none of the addresses `in_use` lies in, once there is enough of
    /// it to repay a look at that many.
    #[inline]
    pub fn reclaim_code(&mut self, count: usize, in_use: impl Iterator<Item = Address>) {
        if self.newly_dead < RECLAIMED_TOGETHER + self.dead_code.len() / 2 + count / 4 {
            return;
        }
        let mut addresses: Vec<Address> = in_use.collect();
        addresses.sort_unstable();
        // A continuation may be the address after the last instruction.
        let is_idle = |code: &mut Range<Address>| {
            let first = addresses.partition_point(|&address| address < code.start);
            addresses.get(first).is_none_or(|&address| address > code.end)
        };
        let idle: Vec<_> = self.dead_code.extract_if(.., is_idle).collect();
        for code in &idle {
            self.code_origins.extract_if(code.clone(), |_, _| true).for_each(drop);
        }
        self.code.free(idle);
        self.newly_dead = 0;
    }
}

/// The program, as the clauses of one owner see it.
struct Scope<'a> {
    program: &'a mut Program,
    home: Owner,
    /// What stands before the goal that is being compiled, in `Module:Goal`.
    module: Option<Atom>,
}

impl Scope<'_> {
    fn owner(&self) -> Owner {
        self.module.map_or(self.home, |name| self.program.owner_named(Some(name)))
    }

    fn meaning(&self, functor: Functor) -> Option<PredicateId> {
        self.program.visible(self.owner(), functor)
    }
}

impl Linker for Scope<'_> {
    fn code(&mut self) -> &mut Code {
        &mut self.program.code
    }

    fn predicate(&mut self, functor: Functor) -> PredicateId {
        let owner = self.owner();
        let fixed = self
            .meaning(functor)
            .filter(|&id| owner.is_library() && self.program[id].owner.is_library());
        let id = fixed.unwrap_or_else(|| {
            self.program.declare(if owner.is_library() { Owner::User } else { owner }, functor)
        });
        self.program[id].is_in_code = true;
        id
    }

    fn helper(&self, name: &str, arity: usize) -> PredicateId {
        self.program.helper(name, arity)
    }

    fn pure_builtin(&self, functor: Functor) -> Option<PredicateId> {
        self.meaning(functor).filter(|&id| {
            let predicate = &self.program[id];
            matches!(predicate.definition, Definition::Native(Native::Pure(_)))
                && (predicate.is_protected || self.is_library())
        })
    }

    fn is_standard(&self, functor: Functor) -> bool {
        self.meaning(functor).is_none_or(|id| self.program[id].owner == Owner::Library)
    }

    fn is_library(&self) -> bool {
        self.owner().is_library()
    }

    fn is_constraint(&self, functor: Functor) -> bool {
        let is_clpfd = |id| self.program[id].owner == Owner::Package("clpfd".into());
        self.meaning(functor).is_some_and(is_clpfd)
    }

    fn switch_module(&mut self, module: Option<Atom>) -> Option<Atom> {
        std::mem::replace(&mut self.module, module)
    }

    fn meta_arguments(&self, functor: Functor) -> Option<(Atom, u32)> {
        self.program.meta_arguments(self.owner(), self.meaning(functor)?)
    }

    fn occurs_check(&self) -> Option<PredicateId> {
        self.program.checks_occurs.then(|| self.helper("$check_occurs", 1))
    }

    fn functor(&self, predicate: PredicateId) -> Functor {
        self.program[predicate].functor
    }
}
