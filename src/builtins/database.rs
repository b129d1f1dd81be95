//! Changing the database.

use super::{Builtin, Session};
use crate::machine::{clause_reference, referenced_clause};
use crate::program::{Control, Definition, End, NewClause};
use crate::syntax::Fixity;
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "assertz(:Clause)",
        "Adds Clause after the others of its predicate, which must be dynamic or new.\n\
         ?- assertz(likes(ann, tea)), likes(ann, X).\nX = tea.",
        |session, args| assert(session, args, End::Back),
    )
    .iso(),
    Builtin::effect(
        "asserta(:Clause)",
        "Adds Clause before the others of its predicate.",
        |session, args| assert(session, args, End::Front),
    )
    .iso(),
    Builtin::effect("assert(:Clause)", "The same as assertz/1.", |session, args| {
        assert(session, args, End::Back)
    }),
    Builtin::effect(
        "assertz(:Clause, -Reference)",
        "As assertz/1, with a reference for erase/1 and clause/3.",
        |session, args| assert(session, args, End::Back),
    ),
    Builtin::effect(
        "asserta(:Clause, -Reference)",
        "As asserta/1, with a reference for erase/1 and clause/3.",
        |session, args| assert(session, args, End::Front),
    ),
    Builtin::effect("assert(:Clause, -Reference)", "The same as assertz/2.", |session, args| {
        assert(session, args, End::Back)
    }),
    Builtin::control(
        "retract(:Clause)",
        "Removes the first clause that unifies with Clause, and the next on backtracking.\n\
         ?- assertz(count(1)), retract(count(N)).\nN = 1.",
        Control::Retract,
    )
    .iso(),
    Builtin::control(
        "clause(:Head, ?Body)",
        "Head :- Body is a clause. A fact's body is `true`.\n\
         ?- assertz((p(X) :- q(X))), clause(p(a), Body).\nBody = q(a).",
        Control::Clause,
    )
    .iso(),
    Builtin::control("$clause(+Head, ?Body, -Reference)", "", Control::Resolve).private(),
    Builtin::control("$stored_clause(+Head, ?Body, -Reference)", "", Control::Clause).private(),
    Builtin::effect("$referenced_clause(+Reference, -Head, -Body)", "", referenced).private(),
    Builtin::effect(
        "erase(+Reference)",
        "Removes the clause or record that Reference stands for.",
        erase,
    ),
    Builtin::effect("$prepare_retractall(+Head)", "", prepare_retractall).private(),
    Builtin::effect(
        "abolish(:Indicator)",
        "Removes the predicate Name/Arity altogether. Under the flag iso it must be dynamic.",
        abolish,
    )
    .iso(),
];

impl Session {
    /// Checks and records a clause, or the clause that `Head => Body` stands for.
    #[inline]
    pub fn new_clause(&mut self, term: Cell) -> Result<NewClause> {
        if !self.is_matching_rule(term) {
            return NewClause::new(self.heap(), term);
        }
        self.new_matching_rule(term)
    }

    #[cold]
    fn new_matching_rule(&mut self, term: Cell) -> Result<NewClause> {
        let clause = self.first_result("$rule_clause", term)?;
        let heap = self.heap();
        let clause = clause.ok_or_else(|| Error::domain("rule", term))?.load(heap);
        Ok(NewClause::new(heap, clause)?.matching(heap, term))
    }

    /// Whether it is `Head => Body`, in a program that has not made `=>` an operator of its own.
    #[inline]
    fn is_matching_rule(&mut self, term: Cell) -> bool {
        let heap = &self.machine.heap;
        heap.match_compound::<2>(heap.unqualified(term), Atom::MATCHING_NECK).is_some()
            && (self.reading().1.operators.get(Atom::MATCHING_NECK, Fixity::Infix))
                .is_some_and(|operator| operator.priority == 1200)
    }
}

fn assert(session: &mut Session, args: &[Cell], end: End) -> Result<bool> {
    let heap = &mut session.machine.heap;
    if let Some(&reference) = args.get(1).filter(|&&reference| !heap.is_var(reference)) {
        return Err(ErrorKind::Uninstantiation(reference).into());
    }
    let clause = session.new_clause(args[0])?;
    let (id, key) = session.program.assert_new(&mut session.machine.heap, clause, end)?;
    session.machine.note_change(&mut session.program, id);
    let heap = session.heap();
    Ok(args.get(1).is_none_or(|&wanted| {
        let reference = clause_reference(heap, id, key);
        heap.unify(wanted, reference)
    }))
}

fn referenced(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    let (id, key) = referenced_clause(heap, &session.program, args[0])?;
    let predicate = &session.program[id];
    let Some(clause) = predicate.clauses.get(key) else { return Ok(false) };
    let written = predicate.clauses.matching_parts(heap, key);
    let [head, body] = written.unwrap_or_else(|| clause.load_parts(heap, predicate.functor));
    Ok(heap.unify(heap.unqualified(args[1]), head) && heap.unify(args[2], body))
}

fn erase(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (id, key) = referenced_clause(&session.machine.heap, &session.program, args[0])?;
    if session.program[id].owner.is_library() {
        return Err(Error::permission(
            "modify",
            "static_procedure",
            session.machine.heap.indicator(session.program[id].functor),
        ));
    }
    if !session.program.erase(id, key) {
        return Err(Error::existence("db_reference", args[0]));
    }
    session.machine.note_change(&mut session.program, id);
    session.machine.reclaim_clauses(&mut session.program);
    Ok(true)
}

/// `retractall/1` makes a predicate dynamic if it was undefined.
fn prepare_retractall(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    let (owner, head) = session.program.strip_module(heap, args[0]);
    let functor = heap.expect_head(head)?;
    // A table that is about to go need not become clauses first.
    let most_general = heap.skeleton(functor);
    let is_table = |id| matches!(session.program[id].definition, Definition::Rows(_));
    if let Some(id) = session
        .program
        .changeable(owner, functor)
        .filter(|&id| is_table(id) && heap.is_variant(head, most_general))
    {
        session.program.abolish(id);
    }
    session.program.own_dynamic(heap, owner, functor).map(|_| true)
}

fn abolish(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &mut session.program);
    let (owner, functor) = program.expect_indicator(heap, args[0])?;
    let own = program.changeable(owner, functor).filter(|&id| !program[id].owner.is_library());
    if program.is_protected(functor) || own.is_some_and(|id| heap.iso && !program[id].is_dynamic) {
        return Err(Error::permission("modify", "static_procedure", heap.indicator(functor)));
    }
    own.into_iter().for_each(|id| program.abolish(id));
    session.machine.reclaim_clauses(&mut session.program);
    Ok(true)
}
