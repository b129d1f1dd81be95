//! Adding a source's clauses to the program, with the warnings about them.

use super::Loader;
use crate::builtins::Session;
use crate::compile::PredicateId;
use crate::engine::Diagnostic;
use crate::engine::load::modules::in_module;
use crate::learn::relational::problem::{Dialect, add_new};
use crate::program::{End, NewClause, Origin};
use crate::syntax::ReadTerm;
use crate::term::{Atom, Cell, Functor, Record, Result, Text};

/// How many variables of a clause keep their names.
const NAMED_VARIABLES: usize = 256;

impl Loader<'_> {
    pub(super) fn define(&mut self, term: Cell, read: &ReadTerm, text: &str) -> Result<()> {
        if let Some(body) = self.constraint(term) {
            add_new(&mut self.session.declarations.constraints, body);
            return Ok(());
        }
        if let Some((_, atoms)) = &mut self.session.declarations.section {
            atoms.push(Record::new(&self.session.machine.heap, term));
            return Ok(());
        }
        self.session.machine.backtrace.clear();
        let (heap, module) = (&mut self.session.machine.heap, self.session.sources.module);
        let qualified = in_module(heap, module, term);
        let clause = self.session.new_clause(qualified)?;
        let id = match self.state.latest {
            Some((module, functor, id)) if (module, functor) == (clause.module, clause.functor) => {
                id
            }
            _ if self.session.program.is_protected(clause.functor) => {
                return self.report(protected(clause.functor), text, read.span.clone());
            }
            _ => self.start_predicate(&clause, read, text)?,
        };
        let origin = match self.state.is_theory {
            true => Origin::Learned,
            false => {
                Origin::File { file: self.state.file, line: self.line_at(text, read.span.start) }
            }
        };
        self.session.program.check_neck(&mut self.session.machine.heap, id, &clause)?;
        let is_as_written = term == read.term || self.is_in_unit();
        let key = self.session.program.add(id, clause, origin, End::Back);
        self.session.follow_new_clause(id);
        if !read.variables.is_empty() && is_as_written {
            let name = |var| {
                read.variables
                    .iter()
                    .find(|variable| variable.cell == var)
                    .map_or(Text::default(), |variable| variable.name.clone())
            };
            let names = self
                .session
                .heap()
                .variables(term)
                .into_iter()
                .take(NAMED_VARIABLES)
                .map(name)
                .collect();
            self.session.program[id].clauses.variable_names.insert(key, names);
        }
        Ok(())
    }

    /// The body of `false :- Body`, which in a relational problem is a constraint on learning.
    fn constraint(&mut self, term: Cell) -> Option<Record> {
        let Session { machine, declarations, .. } = &*self.session;
        let [head, body] = machine.heap.match_compound(term, Atom::NECK)?;
        let is_problem = !declarations.heads.is_empty() || declarations.dialect == Dialect::Aleph;
        (is_problem && machine.heap.deref(head) == Atom::FALSE.into())
            .then(|| Record::new(&machine.heap, body))
    }

    /// Gets a predicate ready for a clause that does not follow another of its own.
    fn start_predicate(
        &mut self,
        &NewClause { module, functor, .. }: &NewClause,
        read: &ReadTerm,
        text: &str,
    ) -> Result<PredicateId> {
        let Session { program, machine, .. } = &mut *self.session;
        if let Some(table) =
            program.lookup(functor).filter(|_| module.is_none() && program.rows(functor).is_some())
        {
            program.abolish(table);
        }
        let id = program.own_in(&mut machine.heap, program.owner_named(module), functor)?;
        let is_closure = self.session.is_closure(id);
        let Session { program, sources, .. } = &mut *self.session;
        let predicate = &mut program[id];
        predicate.is_learned_only = false;
        let is_open = predicate.is_dynamic || predicate.is_multifile || predicate.is_discontiguous;
        let first_origin = predicate.clauses.iter().next().map(|(_, clause)| clause.origin);
        let warning = match (self.state.defined.insert(id), first_origin) {
            (true, _) if self.state.is_theory => {
                program.erase_where(id, |origin| origin == Origin::Learned);
                None
            }
            _ if is_open => None,
            _ if is_closure => {
                program.erase_where(id, |_| true);
                Some(Diagnostic::warning(format!(
                    "{functor} replaces the function that defined it"
                )))
            }
            (true, Some(Origin::File { file, .. }))
                if !sources.are_one_text(file, self.state.file) =>
            {
                let earlier = sources.files[usize::from(file)].name.clone();
                program.erase_where(id, |origin| origin != Origin::Learned);
                Some(
                    Diagnostic::warning(format!("{functor} replaces the definition in {earlier}"))
                        .help(format!(
                            "to keep both, declare `:- multifile {functor}.` in each file"
                        )),
                )
            }
            (false, _)
                if !sources.allows_discontiguous
                    && self.state.previous != Some(id)
                    && self.state.scattered.insert(id) =>
            {
                Some(
                    Diagnostic::warning(format!("the clauses of {functor} are not together")).help(
                        format!(
                            "all are kept; if that is meant, declare `:- discontiguous {functor}.`"
                        ),
                    ),
                )
            }
            _ => None,
        };
        warning.map_or(Ok(()), |warning| self.report(warning, text, read.span.clone()))?;
        (self.state.latest, self.state.previous) = (Some((module, functor, id)), Some(id));
        Ok(id)
    }

    pub(super) fn check_singletons(&mut self, read: &ReadTerm, text: &str) -> Result<()> {
        let singletons = read
            .variables
            .iter()
            .filter(|variable| variable.occurrences == 1 && !variable.name.starts_with('_'));
        let singletons: Vec<_> = singletons.collect();
        let (Some(first), false) = (singletons.first(), self.session.sources.allows_singletons)
        else {
            return Ok(());
        };
        let names: Vec<&str> = singletons
            .iter()
            .take(NAMED_VARIABLES)
            .map(|variable| variable.name.as_str())
            .collect();
        let warning = Diagnostic::warning(format!(
            "singleton variable{} {}",
            if names.len() > 1 { "s" } else { "" },
            names.join(", ")
        ))
        .at(&self.state.name, text, first.span.clone(), "this is its only occurrence in the clause")
        .help(format!(
            "check its spelling, or write `_{}` if its value does not matter",
            first.name
        ));
        let heap = self.session.heap();
        let names = heap.list_of(names, |_, name| name.into());
        let message = heap.compound("singletons", &[read.term, names]);
        let warning = warning.about(heap, message);
        self.session.report_through_hook(&warning)
    }
}

fn protected(functor: Functor) -> Diagnostic {
    let diagnostic = Diagnostic::error(format!(
        "{functor} is built in and cannot be redefined, so this clause is skipped"
    ));
    match functor.name {
        Atom::COMMA | Atom::SEMICOLON => {
            diagnostic.help("is there a full stop where a comma was meant, just before this?")
        }
        _ => diagnostic.help("give your predicate another name"),
    }
}
