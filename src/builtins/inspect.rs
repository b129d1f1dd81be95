//! Looking at the database: which predicates there are, their properties and their clauses.

use super::{Builtin, Session};
use crate::compile::PredicateId;
use crate::program::{ClauseKey, Definition, Origin, Owner, Predicate};
use crate::syntax::{WriteOptions, portray_clause, write_term};
use crate::term::{Atom, Cell, Error, Functor, Result, Term, Text};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "current_predicate(:Indicator)",
        "Name/Arity is a predicate of the user's. Given in full, and outside the flag iso, it \
         may also be built in, or from a library that has been imported.\n\
         ?- assertz(p(1)), current_predicate(p/N).\nN = 1.",
        current_predicate,
    )
    .iso(),
    Builtin::effect(
        "predicate_property(:Head, ?Property)",
        "Head's predicate has Property: defined, visible, built_in, system, dynamic, static, \
         discontiguous, multifile, tabled, transparent, ssu (written with =>), exported, \
         imported_from(Module), implementation_module(Module), meta_predicate(Declared), \
         number_of_clauses(N) or file(F). The library counts as built in, and has no \
         meta_predicate(Declared).\n\
         ?- predicate_property(atom(_), built_in).\ntrue.",
        predicate_property,
    ),
    Builtin::effect("listing", "Prints all the clauses of its caller's module.", |session, _| {
        let (caller, mut ids) = (session.caller(), session.user_predicates());
        ids.retain(|&id| session.program[id].owner == caller);
        ids.into_iter().try_for_each(|id| session.list(id)).map(|()| true)
    })
    .transparent(),
    Builtin::effect(
        "listing(:What)",
        "Prints the clauses of Name, Name/Arity or a list of them, with the variable names of \
         the source. Learned clauses are marked.",
        listing,
    ),
];

type NamedClause = (Cell, Vec<(Cell, Text)>);

impl Session {
    fn user_predicates(&self) -> Vec<PredicateId> {
        let own = self.program.predicates(Owner::User);
        own.filter(|(_, predicate)| !predicate.is_internal()).map(|(id, _)| id).collect()
    }

    /// The predicates that `Name` or `Name/Arity` stands for: the user's, or else the library's.
    pub fn named_predicates(&mut self, what: Cell) -> Result<Vec<PredicateId>> {
        let heap = &self.machine.heap;
        let (owner, plain) = self.program.strip_module(heap, what);
        let (owner, name, arity) = match plain.as_atom() {
            Some(name) => (owner, name, None),
            None => {
                let (owner, functor) = self.program.expect_indicator(heap, what)?;
                (owner, functor.name, Some(functor.arity))
            }
        };
        let is_meant = |&id: &PredicateId| {
            let functor = self.program[id].functor;
            arity.is_none_or(|it| it == functor.arity)
                && self.program.visible(owner, functor) == Some(id)
        };
        let mut ids: Vec<PredicateId> = self.program.named(name).filter(is_meant).collect();
        if ids.iter().any(|&id| !self.program[id].owner.is_library()) {
            ids.retain(|&id| !self.program[id].owner.is_library());
        }
        for &id in &ids {
            if matches!(self.program[id].definition, Definition::Autoload(_)) {
                self.prepare(id)?;
            }
        }
        Ok(ids)
    }

    fn list(&mut self, id: PredicateId) -> Result<()> {
        let indicator = self.machine.heap.indicator(self.program[id].functor);
        let (indicator, predicate) = (self.show(indicator), &self.program[id]);
        let (heap, streams) = (&mut self.machine.heap, &mut self.streams);
        if matches!(predicate.definition, Definition::Native(_)) {
            return streams.print(&format!("% {indicator} is built in.\n\n"));
        }
        if let Some(tabling) = &predicate.tabling {
            let mut specs = vec![Cell::from("index"); predicate.functor.arity];
            let modes = tabling.modes.load(heap);
            tabling.moded.iter().zip(heap.elements(modes)).for_each(|(&at, mode)| specs[at] = mode);
            let head = heap.compound(predicate.functor.name, &specs);
            let moded = write_term(heap, &self.syntax, head, &WriteOptions::quoted())?;
            streams.print(&format!(
                ":- table {}.\n\n",
                if modes == Cell::NIL { &indicator } else { &moded }
            ))?;
        }
        if predicate.is_dynamic {
            streams.print(&format!(":- dynamic {indicator}.\n\n"))?;
        }
        let mark = heap.mark();
        if let Definition::Rows(rows) = &predicate.definition {
            for row in 0..rows.len() {
                let fact = rows.build(row, heap);
                streams.print(&portray_clause(heap, &self.syntax, fact, &[])?)?;
                heap.release(mark);
            }
        }
        let mut were_learned = false;
        let written = predicate.clauses.iter().filter(|(_, clause)| !clause.is_fallback);
        let clauses = written.map(|(key, clause)| (key, clause.origin));
        for (key, origin) in clauses.collect::<Vec<_>>() {
            let is_learned = origin == Origin::Learned;
            if std::mem::replace(&mut were_learned, is_learned) != is_learned {
                self.streams.print(if is_learned { "% Learned:\n" } else { "% Not learned:\n" })?;
            }
            if let Some((clause, names)) = self.written_clause(id, key) {
                self.streams.print(&portray_clause(
                    &self.machine.heap,
                    &self.syntax,
                    clause,
                    &names,
                )?)?;
            }
            self.heap().release(mark);
        }
        self.streams.print("\n")
    }

    /// A copy of a clause as it runs, and the names that its variables had in the source.
    pub(super) fn named_clause(&mut self, id: PredicateId, key: ClauseKey) -> Option<NamedClause> {
        let (heap, predicate) = (&mut self.machine.heap, &self.program[id]);
        let clause = predicate.clauses.get(key)?.load(heap, predicate.functor);
        if predicate.clauses.matching_rules.contains_key(&key) {
            return Some((clause, Vec::new()));
        }
        Some(self.with_source_names(id, key, clause))
    }

    /// The same, but a `=>` rule is as it was written.
    fn written_clause(&mut self, id: PredicateId, key: ClauseKey) -> Option<NamedClause> {
        let Some(rule) = self.program[id].clauses.matching_rules.get(&key) else {
            return self.named_clause(id, key);
        };
        let rule = rule.load(&mut self.machine.heap);
        Some(self.with_source_names(id, key, rule))
    }

    fn with_source_names(&self, id: PredicateId, key: ClauseKey, clause: Cell) -> NamedClause {
        let names = self.program[id].clauses.variable_names.get(&key).into_iter().flatten();
        let named = self.machine.heap.variables(clause).into_iter().zip(names.cloned());
        (clause, named.filter(|(_, name)| !name.is_empty()).collect())
    }

    fn properties(&mut self, id: PredicateId, asker: Owner) -> Vec<Cell> {
        let (heap, predicate) = (&mut self.machine.heap, &self.program[id]);
        let is_library = predicate.owner.is_library();
        let module = self.program.modules.get(&predicate.owner.context());
        let flags = [
            ("defined", true),
            ("visible", true),
            ("built_in", is_library),
            ("system", is_library),
            ("dynamic", predicate.is_dynamic),
            ("static", !predicate.is_dynamic),
            ("discontiguous", predicate.is_discontiguous),
            ("multifile", predicate.is_multifile),
            ("tabled", predicate.tabling.is_some()),
            ("transparent", predicate.is_transparent),
            ("ssu", predicate.clauses.fallback().is_some()),
            ("exported", module.is_some_and(|module| module.exports.contains(&predicate.functor))),
        ];
        let mut properties: Vec<Cell> =
            flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into()).collect();
        let home = match predicate.owner {
            Owner::Library => "system".into(),
            Owner::Package(name) => name,
            owner => owner.context(),
        };
        properties.push(heap.compound("implementation_module", &[home.into()]));
        if predicate.owner != asker && predicate.owner != Owner::Library {
            properties.push(heap.compound("imported_from", &[home.into()]));
        }
        if let Some(declared) = &predicate.meta_declaration {
            let head = declared.load(heap);
            properties.push(heap.compound("meta_predicate", &[head]));
        }
        if !is_library {
            let rows = self.program.rows(predicate.functor).map_or(0, |rows| rows.len());
            let written = predicate.clauses.len() - predicate.clauses.fallback().iter().len();
            properties.push(heap.compound("number_of_clauses", &[Cell::count(written + rows)]));
        }
        if let Some(Origin::File { file, .. }) =
            predicate.clauses.iter().next().map(|(_, clause)| clause.origin)
        {
            properties.push(
                heap.compound(
                    "file",
                    &[self.sources.files[usize::from(file)].name.as_str().into()],
                ),
            );
        }
        properties
    }
}

fn current_predicate(session: &mut Session, args: &[Cell]) -> Result<bool> {
    session.machine.note_names_read(&session.program);
    let (heap, program) = (&session.machine.heap, &session.program);
    let (outer, wanted) = heap.strip_module(args[0]);
    // An unbound module, in `Module:Name/Arity` or `Module:(Name/Arity)`, stands for any.
    let split =
        |term| heap.match_compound(term, Atom::COLON).map_or((None, term), |[a, b]| (Some(a), b));
    let (open, wanted) = split(wanted);
    let ((inner, name), arity) = match heap.view(wanted) {
        Term::Var(var) => ((None, var), var),
        Term::Compound(Atom::SLASH, &[name, arity]) => (heap.strip_module(name), heap.deref(arity)),
        _ => return Err(Error::type_error("predicate_indicator", wanted)),
    };
    let (open, name) = (open.or(split(name).0), heap.deref(split(name).1));
    if !(name.is_var() || name.as_atom().is_some())
        || !(arity.is_var() || heap.expect_count(arity).is_ok())
    {
        return Err(Error::type_error("predicate_indicator", wanted));
    }
    let owner = program.owner_named(inner.or(outer));
    if let (Some(name), Some(arity), None) = (name.as_atom(), arity.as_int(), open) {
        let functor = Functor::new(name, (arity as usize).min(Functor::MAX_ARITY));
        let is_seen = |it: &Predicate| it.owner != Owner::Library || (it.is_system && !heap.iso);
        return Ok(program.visible(owner, functor).is_some_and(|id| is_seen(&program[id])));
    }
    let mut ids = name
        .as_atom()
        .map_or_else(|| session.user_predicates(), |name| program.named(name).collect());
    ids.retain(|&id| {
        let is_visible = open.is_some() || program.visible(owner, program[id].functor) == Some(id);
        is_visible && !program[id].owner.is_library()
    });
    let heap = &mut session.machine.heap;
    let indicator =
        if heap.is_var(wanted) { wanted } else { heap.compound(Atom::SLASH, &[name, arity]) };
    let module = open.unwrap_or_else(|| heap.new_var());
    let answer = |id: PredicateId| {
        let indicator = heap.indicator(session.program[id].functor);
        heap.cons(session.program[id].owner.context().into(), indicator)
    };
    let answers: Vec<Cell> = ids.into_iter().map(answer).collect();
    let wanted = heap.cons(module, indicator);
    session.unify_any(wanted, &answers)
}

fn predicate_property(session: &mut Session, args: &[Cell]) -> Result<bool> {
    session.machine.note_names_read(&session.program);
    let (owner, head) = session.program.strip_module(&session.machine.heap, args[0]);
    let ids = match session.heap().functor(head) {
        Some(functor) => Vec::from_iter(session.program.visible(owner, functor)),
        None if head.is_var() => {
            let mut ids = session.user_predicates();
            ids.retain(|&id| {
                session.program.visible(owner, session.program[id].functor) == Some(id)
            });
            ids
        }
        None => return Ok(false),
    };
    let mut answers = Vec::new();
    for id in ids {
        session.machine.note_read(&session.program[id]);
        let skeleton = session.machine.heap.skeleton(session.program[id].functor);
        for property in session.properties(id, owner) {
            answers.push(session.heap().cons(skeleton, property));
        }
    }
    let wanted = session.heap().cons(head, args[1]);
    session.unify_any(wanted, &answers)
}

fn listing(session: &mut Session, args: &[Cell]) -> Result<bool> {
    for what in super::declarations::declared_items(session.heap(), args[0])? {
        let ids = session.named_predicates(what)?;
        if ids.is_empty() {
            session.warn(&format!("there is no predicate {} to list", session.show(what)));
        }
        ids.into_iter().try_for_each(|id| session.list(id))?;
    }
    Ok(true)
}
