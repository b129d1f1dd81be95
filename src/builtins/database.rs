//! Changing the database.

use super::{Builtin, Session};
use crate::machine::{clause_reference, referenced_clause};
use crate::program::{Control, End, Predicate};
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Heap, Result};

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
    Builtin::effect(
        "dynamic(:Indicators)",
        "Lets the clauses of these predicates be asserted and retracted, and makes calls fail \
         when there are none.",
        |session, args| declare(session, args[0], |predicate| predicate.is_dynamic = true),
    ),
    Builtin::effect(
        "discontiguous(:Indicators)",
        "Lets the clauses of these predicates stand apart in a file, without a warning.",
        |session, args| declare(session, args[0], |predicate| predicate.is_discontiguous = true),
    ),
    Builtin::effect(
        "multifile(:Indicators)",
        "Lets several files add clauses to these predicates.",
        |session, args| declare(session, args[0], |predicate| predicate.is_multifile = true),
    ),
];

fn assert(session: &mut Session, args: &[Cell], end: End) -> Result<bool> {
    let heap = &mut session.machine.heap;
    if let Some(&reference) = args.get(1).filter(|&&reference| !heap.is_var(reference)) {
        return Err(ErrorKind::Uninstantiation(reference).into());
    }
    let (id, key) = session.program.assert(heap, args[0], end)?;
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
    let [head, body] = clause.load_parts(heap, predicate.functor);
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
    session.machine.reclaim_clauses(&mut session.program);
    Ok(true)
}

/// `retractall/1` makes a predicate dynamic if it was undefined.
fn prepare_retractall(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    let (owner, head) = session.program.strip_module(heap, args[0]);
    let functor = heap.expect_callable(head)?;
    // A table that is about to go need not become clauses first.
    let most_general = heap.skeleton(functor);
    if let Some(id) = session
        .program
        .lookup(functor)
        .filter(|_| session.program.rows(functor).is_some() && heap.is_variant(head, most_general))
    {
        session.program.abolish(id);
    }
    session.program.own_dynamic(heap, owner, functor).map(|_| true)
}

fn abolish(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &mut session.program);
    let (owner, functor) = program.expect_indicator(heap, args[0])?;
    let own = program.visible(owner, functor).filter(|&id| !program[id].owner.is_library());
    if program.is_protected(functor) || own.is_some_and(|id| heap.iso && !program[id].is_dynamic) {
        return Err(Error::permission("modify", "static_procedure", heap.indicator(functor)));
    }
    own.into_iter().for_each(|id| program.abolish(id));
    session.machine.reclaim_clauses(&mut session.program);
    Ok(true)
}

fn declare(session: &mut Session, indicators: Cell, mark: fn(&mut Predicate)) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &mut session.program);
    let items = declared_items(heap, indicators)?.into_iter();
    for (owner, functor) in
        items.map(|it| program.expect_indicator(heap, it)).collect::<Result<Vec<_>>>()?
    {
        let id = program.own_in(heap, owner, functor)?;
        mark(&mut program[id]);
    }
    Ok(true)
}

/// The items of a declaration, which are in lists or conjunctions, each with its module.
pub(super) fn declared_items(heap: &mut Heap, declaration: Cell) -> Result<Vec<Cell>> {
    heap.require_acyclic(declaration)?;
    let (mut items, mut pending) = (Vec::new(), vec![(None, declaration)]);
    while let Some((outer, part)) = pending.pop() {
        let (own, part) = heap.strip_module(part);
        let module = own.or(outer);
        match heap.functor(part) {
            Some(Functor::LIST) => {
                pending.extend(heap.expect_list(part)?.iter().rev().map(|&it| (module, it)))
            }
            Some(Functor { name: Atom::COMMA, arity: 2 }) => {
                pending.extend(heap.args(part).iter().rev().map(|&item| (module, item)));
            }
            _ if part == Cell::NIL => {}
            _ => items.push(module.map_or(part, |module| heap.qualified(module, part))),
        }
    }
    Ok(items)
}
