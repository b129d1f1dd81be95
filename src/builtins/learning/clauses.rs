//! The operators on clauses, and what `prelude/relational.pl` needs to run and to keep them.

use crate::builtins::{Builtin, Session};
use crate::learn::host::Host;
use crate::learn::learned::Learned;
use crate::learn::options::Options;
use crate::learn::relational::logic::{
    Clause, Form, inverse_resolvents, lgg, reduce, resolvents, subsumes,
};
use crate::learn::relational::proof::head_functor;
use crate::program::NewClause;
use crate::term::{Atom, Cell, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "resolve(+C1, +C2, -Resolvent)",
        "Each binary resolvent of two clauses. A clause is Head :- Body, a fact, \
         or a list such as [a, \\+ b].\n?- resolve((white(X) :- swan(X)), swan(fred), C).\n\
         C = white(fred).",
        resolve,
    ),
    Builtin::effect(
        "theta_subsumes(+C1, +C2)",
        "Some substitution makes C1 a subset of C2.\n\
         ?- theta_subsumes((p(X) :- q(X, Y)), (p(a) :- r(a), q(a, b))).\ntrue.",
        |session, args| {
            let ([general, specific], monitor) =
                (read_pair(session.heap(), args)?, session.monitor());
            subsumes(session.heap(), &general, &specific, &monitor)
        },
    ),
    Builtin::effect(
        "lgg(+C1, +C2, -C)",
        "The least general generalisation of two clauses. It may have redundant literals, \
         which reduce_clause/2 removes.\n?- lgg(p(a, f(a)), p(b, f(b)), p(c, X)).\nX = f(c).",
        |session, args| {
            let heap = session.heap();
            let [a, b] = read_pair(heap, args)?;
            let general = lgg(heap, &a, &b)?.to_term(heap, Form::of(heap, &args[..2]));
            Ok(heap.unify(args[2], general))
        },
    ),
    Builtin::effect(
        "reduce_clause(+C, -Reduced)",
        "The smallest subset of a clause that is equivalent to it under subsumption.\n\
         ?- reduce_clause((p :- q(X), q(a)), C).\nC = (p:-q(a)).",
        |session, args| {
            let (monitor, heap) = (session.monitor(), session.heap());
            let clause = Clause::read(heap, args[0])?;
            let reduced = reduce(heap, clause, &monitor)?.to_term(heap, Form::of(heap, &args[..1]));
            Ok(heap.unify(args[1], reduced))
        },
    ),
    Builtin::pure(
        "$literals(+Clause, -List)",
        "A copy of a clause, as a list of literals.",
        |heap, args| {
            let list = Clause::read(heap, args[0])?.to_term(heap, Form::List);
            Ok(heap.unify(args[1], list))
        },
    )
    .private(),
    Builtin::effect("$warn(+String)", "Warns the user.", |session, args| {
        let text = session.show(args[0]);
        session.warn(text.trim_matches('"'));
        Ok(true)
    })
    .private(),
    Builtin::effect(
        "$inverse_resolvents(+Resolvent, +C1, +Options, +Skip, +Count, -Answers)",
        "Count answers of inverse resolution, after the first Skip.",
        some_inverse_resolvents,
    )
    .private(),
    Builtin::effect(
        "$adopt(+Resolvent, +Answer, +Options, -Replaced, -Added)",
        "Asserts an answer of inverse resolution. The last two are lists of at most one clause.",
        adopt,
    )
    .private(),
    Builtin::effect(
        "$swap_learned(+Old, +New)",
        "Puts one learned clause in the place of another. Each is in a list, which may be empty.",
        |session, args| {
            let [old, new] = [args[0], args[1]].map(|list| session.heap().elements(list).next());
            swap_learned(session, old, new).map(|()| true)
        },
    )
    .private(),
    Builtin::pure(
        "$matching_body(+Clause, +Goal, -Body)",
        "Body is that of a copy of Clause, whose head is Goal.",
        |heap, args| {
            if !heap.can_unify(heap.head_and_body(args[0])[0], args[1]) {
                return Ok(false);
            }
            let copy = heap.copy(args[0]);
            let [head, body] = heap.head_and_body(copy);
            Ok(heap.unify(head, args[1]) && heap.unify(body, args[2]))
        },
    )
    .private(),
    Builtin::pure(
        "$mentions(+Body, +Clauses)",
        "Body calls a predicate that Clauses define.",
        mentions,
    )
    .private(),
];

fn read_pair(heap: &mut Heap, args: &[Cell]) -> Result<[Clause; 2]> {
    Ok([Clause::read(heap, args[0])?, Clause::read(heap, args[1])?])
}

fn resolve(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = session.heap();
    let ([a, b], form) = (read_pair(heap, args)?, Form::of(heap, &args[..2]));
    let answers: Vec<Cell> =
        resolvents(heap, &a, &b)?.iter().map(|clause| clause.to_term(heap, form)).collect();
    session.unify_any(args[2], &answers)
}

fn asserts(heap: &Heap, options: Cell) -> Result<bool> {
    Ok(Options::new(heap, options, &[&["assert"]])?.flag("assert")?.unwrap_or(true))
}

fn some_inverse_resolvents(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (monitor, heap) = (session.monitor(), session.heap());
    asserts(heap, args[2])?;
    let (skip, count) = (heap.expect_count(args[3])?, heap.expect_count(args[4])?);
    let ([resolvent, given], form) = (read_pair(heap, args)?, Form::of(heap, &args[..2]));
    let answers = inverse_resolvents(heap, &resolvent, &given, form, skip + count, &monitor)?;
    let answers = heap.list_of(answers.iter().skip(skip), |heap, answer| answer.load(heap));
    Ok(heap.unify(args[5], answers))
}

/// The clause in Prolog's form, if it is definite and could be asserted.
fn assertable(session: &mut Session, clause: Cell) -> Result<Option<Cell>> {
    let Session { machine, program, .. } = session;
    let clause = Clause::read(&mut machine.heap, clause)?;
    let term = clause.head().map(|_| clause.to_term(&mut machine.heap, Form::Rule));
    Ok(term.filter(|&term| {
        NewClause::new(&mut machine.heap, term)
            .is_ok_and(|clause| !program.is_protected(clause.functor))
    }))
}

fn adopt(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let is_learned = |session: &mut Session, clause: Cell| {
        let learned = head_functor(session.heap(), clause).map(|target| session.learned(target));
        learned
            .unwrap_or_default()
            .into_iter()
            .any(|other| session.heap().is_variant(other, clause))
    };
    let answer =
        if asserts(session.heap(), args[2])? { assertable(session, args[1])? } else { None };
    let replaced = assertable(session, args[0])?.filter(|&resolvent| {
        answer.is_some_and(|answer| !session.heap().is_variant(answer, resolvent))
            && is_learned(session, resolvent)
    });
    let added = answer.filter(|&answer| !is_learned(session, answer));
    swap_learned(session, replaced, added)?;
    let heap = session.heap();
    let [replaced, added] = [replaced, added].map(|clause| heap.list(clause.as_slice()));
    Ok(heap.unify(args[3], replaced) && heap.unify(args[4], added))
}

fn swap_learned(session: &mut Session, old: Option<Cell>, new: Option<Cell>) -> Result<()> {
    let mut targets: Vec<_> =
        [old, new].into_iter().filter_map(|clause| head_functor(session.heap(), clause?)).collect();
    targets.dedup();
    for target in targets {
        let (mut clauses, heap) = (session.learned(target), &*session.heap());
        let place =
            clauses.iter().position(|&clause| old.is_some_and(|old| heap.is_variant(old, clause)));
        let range = place.map_or(clauses.len()..clauses.len(), |place| place..place + 1);
        clauses.splice(range, new.filter(|&new| head_functor(heap, new) == Some(target)));
        if clauses.is_empty() {
            session.forget(target)
        } else {
            session.replace_learned(target, &clauses)?
        }
    }
    Ok(())
}

fn mentions(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (mut next, mut pending) = (Some(args[0]), Vec::new());
    while let Some(goal) = next.take().or_else(|| pending.pop()) {
        let Some(functor) = heap.functor(goal) else { continue };
        if heap.elements(args[1]).any(|clause| head_functor(heap, clause) == Some(functor)) {
            return Ok(true);
        }
        if matches!(functor.name, Atom::COMMA | Atom::SEMICOLON | Atom::ARROW | Atom::NOT_PROVABLE)
            || (functor.arity == 1 && (functor.name == "not" || functor.name == "once"))
        {
            pending.extend(heap.args(goal));
        }
    }
    Ok(false)
}
