//! The doors that all learners share. Each hands its work to the family that it belongs to.

mod callback;
pub mod cases;
pub mod classifiers;
pub mod clauses;
pub mod evolution;
pub mod lecture;
pub mod loaded;
pub mod memo;
pub mod pictures;
pub mod relations;
pub mod tables;
pub mod theory;

use super::{Builtin, Session};
use crate::learn::evaluation::{Plan, report_text};
use crate::learn::options::{About, name_and_options, unknown};
use crate::learn::{relational, table};
use crate::term::{Atom, Cell, Error, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "learn(+Learner, -Model)",
        "Learns from the loaded examples, and asserts what it learns. Learner is a name or Name(Options).",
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
        |session, args| {
            let is_table = tables::is_model(session.heap(), args[0]);
            let assert_model =
                if is_table { tables::assert_model } else { relations::assert_model };
            assert_model(session, args[0]).map(|()| true)
        },
    ),
    Builtin::effect(
        "show(+Thing)",
        "Prints a tree, rules, clauses or a report for a person to read.",
        show,
    ),
    Builtin::effect(
        "evaluate(+Model, +Examples, -Report)",
        "Scores a model, or a list of clauses, on a list of examples.",
        |session, args| {
            let heap = session.heap();
            let report = if tables::is_model(heap, args[0]) || tables::are_examples(heap, args[1]) {
                tables::evaluate(session, args[0], args[1])?
            } else {
                relational::scoring::evaluate(session, args[0], args[1])?
            };
            Ok(session.heap().unify(args[2], report))
        },
    ),
    Builtin::effect(
        "holdout(+Learner, +TrainFraction, -Report)",
        "Trains on a stratified fraction of the examples, and scores on the rest.",
        |session, args| {
            let plan = Plan::holdout(session.heap(), args[1])?;
            validate(session, args[0], plan, Cell::NIL, args[2])
        },
    ),
    Builtin::effect(
        "cross_validate(+Learner, +Folds, -Report)",
        "Stratified cross-validation, with the folds in parallel. It asserts nothing.",
        |session, args| {
            let plan = Plan::folds(session.heap(), args[1])?;
            validate(session, args[0], plan, Cell::NIL, args[2])
        },
    ),
    Builtin::effect(
        "cross_validate(+Learner, +Folds, +Options, -Report)",
        "The same, with the options seed(N) and threads(N).",
        |session, args| {
            let plan = Plan::folds(session.heap(), args[1])?;
            validate(session, args[0], plan, args[2], args[3])
        },
    ),
];

pub fn learners() -> impl Iterator<Item = &'static About> {
    table::learner::LEARNERS.iter().chain(relational::LEARNERS)
}

fn learns_tables(name: Atom) -> bool {
    table::learner::LEARNERS.iter().any(|about| name == about.name)
}

fn known_learner(session: &mut Session, learner: Cell) -> Result<(Atom, Cell)> {
    let (name, options) = name_and_options(session.heap(), learner)?;
    if !learners().any(|about| name == about.name) {
        let names: Vec<&str> = learners().map(|about| about.name).collect();
        return Err(unknown(session.heap(), "learner", learner, &names));
    }
    Ok((name, options))
}

fn learn(
    session: &mut Session,
    learner: Cell,
    examples: Option<Cell>,
    answer: Cell,
) -> Result<bool> {
    let (name, options) = known_learner(session, learner)?;
    let learn = if learns_tables(name) { tables::learn } else { relations::learn };
    let model = learn(session, name, options, examples)?;
    Ok(session.heap().unify(answer, model))
}

fn validate(
    session: &mut Session,
    learner: Cell,
    plan: Plan,
    overrides: Cell,
    answer: Cell,
) -> Result<bool> {
    let (name, options) = known_learner(session, learner)?;
    let validate = if learns_tables(name) { tables::validate } else { relations::validate };
    let report = validate(session, name, options, plan, overrides)?;
    Ok(session.heap().unify(answer, report))
}

fn show(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let thing = session.heap().expect_bound(args[0])?;
    session.heap().require_acyclic(thing)?;
    let text = match report_text(&session.machine.heap, thing, |class| session.show(class)) {
        Some(text) => Some(text),
        None if tables::is_model(session.heap(), thing) => tables::text(session, thing)?,
        None => relations::text(session, thing)?,
    };
    let text = text.ok_or_else(|| {
        Error::type_error("model", thing).because("show/1 takes a model, clauses or a report")
    })?;
    session.streams.print(&text).map(|()| true)
}
