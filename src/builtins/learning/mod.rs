//! The built-ins that all learners share. Each hands its work to the family that it belongs to.

pub mod aleph;
mod callback;
pub mod cases;
pub mod classifiers;
pub mod clauses;
pub mod evolution;
pub mod experiments;
pub mod folders;
pub mod lecture;
pub mod loaded;
pub mod measures;
pub mod memo;
pub mod models;
pub mod pictures;
pub mod predictions;
pub mod relations;
pub mod saving;
pub mod theory;

use std::sync::Arc;

use super::{Builtin, Session};
use crate::learn::evaluation::report_tables;
use crate::learn::experiment::{self, Model};
use crate::learn::learner::Choice;
use crate::learn::registry::LEARNERS;
use crate::learn::relational::proof::head_functor;
use crate::learn::relational::{LogicalTree, RelationalModel};
use crate::learn::table::classifier::{self, ClauseList};
use crate::learn::table::loaded::are_examples;
use crate::learn::table::model::TableModel;
use crate::learn::table::user::UserModel;
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "learn(+Learner, -Model)",
        "Learns from the loaded examples, and asserts what it learns. Learner is a name or \
         Name(Options).",
        |session, args| learn(session, args[0], None, args[1]),
    ),
    Builtin::effect(
        "learn(+Learner, +Examples, -Model)",
        "Learns from a list of examples.",
        |session, args| learn(session, args[0], Some(args[1]), args[2]),
    ),
    Builtin::effect(
        "assert_model(+Model)",
        "Asserts the clauses of a model, in place of those learned for its target.",
        |session, args| model(session, args[0])?.assert(session, args[0], None).map(|()| true),
    ),
    Builtin::effect(
        "show(+Thing)",
        "Prints a tree, rules, clauses or a report for a person to read.",
        show,
    ),
    Builtin::effect(
        "evaluate(+Model, +Examples, -Report)",
        "Scores a model, or a list of clauses, on a list of examples.",
        evaluate,
    ),
];

fn learn(
    session: &mut Session,
    learner: Cell,
    examples: Option<Cell>,
    answer: Cell,
) -> Result<bool> {
    let choice = Choice::from_term(session.heap(), learner, LEARNERS)?.with_settings(session)?;
    let experiment = choice
        .experiment(session, examples)
        .map_err(|it| loaded::blame_failed_load(session, it))?;
    let model = experiment::learn(session, &*experiment, &choice.common)?;
    Ok(session.heap().unify(answer, model))
}

/// Reads a table learner's model, a logical tree, or else a list of clauses.
fn model(session: &mut Session, term: Cell) -> Result<Arc<dyn Model>> {
    if TableModel::is_named_by(session.heap(), term) {
        return Ok(models::model(session, term)?);
    }
    if let Some(own) = UserModel::from_term(session.heap(), term) {
        return Ok(Arc::new(own));
    }
    if LogicalTree::is_named_by(session.heap(), term) {
        return Ok(Arc::new(LogicalTree::from_term(session.heap(), term)?));
    }
    Ok(Arc::new(RelationalModel::from_term(session.heap(), term)?))
}

fn evaluate(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (term, examples) = (args[0], args[1]);
    let report = if are_examples(session.heap(), examples) {
        match session.heap().expect_list(term) {
            Ok(clauses) if !clauses.is_empty() => {
                classifier::evaluate(session, &ClauseList::new(clauses), examples)?
            }
            _ => {
                let model = models::classifier(session, term)?;
                classifier::evaluate(session, &*model, examples)?
            }
        }
    } else {
        model(session, term)?.evaluate(session, examples)?
    };
    Ok(session.heap().unify(args[2], report))
}

fn show(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let mut thing = session.heap().expect_bound(args[0])?;
    session.heap().require_acyclic(thing)?;
    if aleph::show(session, thing)? {
        return Ok(true);
    }
    if let Some(report) = report_tables(session.heap(), thing) {
        return session.print_figure(&report.to_text(), |session| session.figure(thing));
    }
    let heap = session.heap();
    if heap.match_compound::<2>(thing, Atom::NECK).is_some() {
        thing = heap.list(&[thing]);
    }
    if !is_model(heap, thing) {
        let cause = "show/1 takes a model, clauses or a report";
        return Err(Error::type_error("model", args[0]).because(cause));
    }
    let text = model(session, thing)?.text(session)?;
    session.print_figure(&text, |session| session.figure(thing))
}

/// Whether a term has the form of a table learner's model, or of a list of clauses.
fn is_model(heap: &Heap, term: Cell) -> bool {
    TableModel::is_named_by(heap, term)
        || LogicalTree::is_named_by(heap, term)
        || UserModel::from_term(heap, term).is_some()
        || (heap.skip_list(term).1 == Cell::NIL
            && heap.elements(term).all(|clause| head_functor(heap, clause).is_some()))
}

fn expect_model(session: &mut Session, term: Cell) -> Result<()> {
    let heap = session.heap();
    heap.require_acyclic(heap.expect_bound(term)?)?;
    if !is_model(heap, term) {
        return Err(Error::type_error("model", term).because("a model comes from learn/2"));
    }
    model(session, term).map(drop)
}
