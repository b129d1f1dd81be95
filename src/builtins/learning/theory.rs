//! What has been learned: listing it, forgetting it and saving it.

use super::saving::save_sealed;
use crate::builtins::{Builtin, Session};
use crate::compile::PredicateId;
use crate::learn::learned::Learned;
use crate::program::{Origin, Owner};
use crate::syntax::{Syntax, WriteOptions, write_clause, write_term};
use crate::term::{Atom, Cell, Functor, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "learned(?Clause)",
        "Each clause that a learner has asserted.",
        |session, args| {
            let clauses: Vec<Cell> =
                targets(session).into_iter().flat_map(|target| session.learned(target)).collect();
            session.unify_any(args[0], &clauses)
        },
    ),
    Builtin::effect(
        "forget(?Predicate)",
        "Retracts the clauses that were learned for each predicate that matches Name/Arity, and \
         those of the predicates invented for it.",
        forget,
    ),
    Builtin::effect(
        "save_learned(+File)",
        "Writes the learned clauses as a Prolog file. It replaces no file but one that it saved.",
        save,
    ),
];

/// The predicates that have learned clauses, or that exist only because a learner found none.
fn all_targets(session: &Session) -> impl Iterator<Item = PredicateId> {
    let learned = session.program.predicates(Owner::User).filter(|(_, own)| {
        own.is_learned_only
            || own.clauses.iter().any(|(_, clause)| clause.origin == Origin::Learned)
    });
    learned.map(|(id, _)| id)
}

fn is_visible(session: &Session, id: PredicateId) -> bool {
    session.program.lookup(session.program[id].functor) == Some(id)
}

/// Those that the caller's module sees.
fn targets(session: &Session) -> Vec<Functor> {
    let visible = all_targets(session).filter(|&id| is_visible(session, id));
    visible.map(|id| session.program[id].functor).collect()
}

fn forget(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = session.heap();
    let is_open =
        heap.match_compound::<2>(args[0], Atom::SLASH).is_some() && !heap.is_ground(args[0]);
    if !is_open && !heap.is_var(args[0]) {
        heap.expect_indicator(args[0])?;
    }
    for target in targets(session) {
        let indicator = session.heap().indicator(target);
        if session.heap().can_unify(args[0], indicator) {
            session
                .declarations
                .inventions_for(target)
                .into_iter()
                .chain([target])
                .for_each(|functor| session.forget(functor));
        }
    }
    Ok(true)
}

fn save(session: &mut Session, args: &[Cell]) -> Result<bool> {
    // Without the user's operators the file reads the same anywhere.
    let (syntax, mut text) = (Syntax::default(), String::from(":- encoding(utf8).\n"));
    for target in targets(session) {
        let is_tabled =
            session.program.user_predicate(target).is_some_and(|it| it.tabling.is_some());
        let (clauses, heap) = (session.learned(target), session.heap());
        // The declaration defines a target that has no clauses.
        let indicator = heap.indicator(target);
        let indicator = write_term(heap, &syntax, indicator, &WriteOptions::quoted())?;
        text += &format!("\n:- dynamic(({indicator})).\n");
        if is_tabled {
            text += &format!(":- table(({indicator})).\n");
        }
        for clause in clauses {
            text += &write_clause(heap, &syntax, clause)?;
        }
    }
    save_sealed(session, args[0], "theory", &text)?;
    let hidden = all_targets(session).find(|&id| !is_visible(session, id));
    if let Some(id) = hidden {
        let indicator = session.program.indicator(&mut session.machine.heap, id);
        let name = session.show(indicator);
        session.warn(&format!(
            "{name} was learned in another module, and is not saved. Call save_learned/1 there."
        ));
    }
    Ok(true)
}
