//! Testing learners, comparing them, and saving the reports.

use super::loaded::blame_failed_load;
use crate::builtins::{Builtin, Session};
use crate::learn::evaluation::{
    Plan, Protocol, compare_learners, learning_curve, report_csv, report_json, validate,
};
use crate::learn::host::Host;
use crate::learn::registry::LEARNERS;
use crate::term::{Cell, Error, Result};

/// The folds of a learning curve.
const CURVE_FOLDS: Plan = Plan::Folds(5);

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "holdout(+Learner, +TrainFraction, -Report)",
        "Trains on a stratified fraction of the examples, and scores on the rest.",
        |session, args| {
            let plan = Plan::holdout(session.heap(), args[1])?;
            let protocol = Protocol::new(session.heap(), LEARNERS, plan, Cell::NIL)?;
            report(session, validate, args[0], &protocol, args[2])
        },
    ),
    Builtin::effect(
        "cross_validate(+Learner, +Folds, -Report)",
        "Stratified cross-validation, with the folds in parallel. It asserts nothing.",
        |session, args| by_folds(session, validate, args, Cell::NIL),
    ),
    Builtin::effect(
        "cross_validate(+Learner, ?Folds, +Options, -Report)",
        "The same, with the options examples(List), seed(N), threads(N) and metric(accuracy | \
         balanced_accuracy | f_measure | auc). \
         folds(Lists) gives the examples of each fold, or their numbers. group(Goal) keeps in one \
         fold the examples for which call(Goal, Example, Group) gives one group.",
        |session, args| by_folds(session, validate, args, args[2]),
    ),
    Builtin::effect(
        "compare_learners(+Learners, +Folds, -Report)",
        "Cross-validates a list of learners, and the baseline majority, on the same folds. The \
         report marks the differences that a corrected paired t-test finds.",
        |session, args| by_folds(session, compare_learners, args, Cell::NIL),
    ),
    Builtin::effect(
        "compare_learners(+Learners, ?Folds, +Options, -Report)",
        "The same, with the options of cross_validate/4.",
        |session, args| by_folds(session, compare_learners, args, args[2]),
    ),
    Builtin::effect(
        "learning_curve(+Learner, -Report)",
        "Cross-validates by five folds, on growing shares of each training set.",
        |session, args| curve(session, args, Cell::NIL),
    ),
    Builtin::effect(
        "learning_curve(+Learner, +Options, -Report)",
        "The same, with the options of cross_validate/4.",
        |session, args| curve(session, args, args[1]),
    ),
    Builtin::effect(
        "save_report(+Report, +File)",
        "Writes a report, or predictions(Report), as CSV or JSON, as the file's name says.",
        save_report,
    ),
];

type Study = fn(&mut dyn Host, Cell, &Protocol) -> Result<Cell>;

fn report(
    session: &mut Session,
    study: Study,
    subject: Cell,
    protocol: &Protocol,
    answer: Cell,
) -> Result<bool> {
    let report = study(session, subject, protocol).map_err(|it| blame_failed_load(session, it))?;
    Ok(session.heap().unify(answer, report))
}

fn by_folds(session: &mut Session, study: Study, args: &[Cell], options: Cell) -> Result<bool> {
    let (heap, folds) = (session.heap(), args[1]);
    if let Some(count) = Protocol::new(heap, LEARNERS, CURVE_FOLDS, options)?.given_folds()
        && !heap.unify(folds, Cell::count(count))
    {
        session.warn(&format!("folds(Lists) has {count} folds, so that many are used."));
    }
    let plan = Plan::folds(session.heap(), folds)?;
    let protocol = Protocol::new(session.heap(), LEARNERS, plan, options)?;
    report(session, study, args[0], &protocol, args[args.len() - 1])
}

fn curve(session: &mut Session, args: &[Cell], options: Cell) -> Result<bool> {
    let protocol = Protocol::new(session.heap(), LEARNERS, CURVE_FOLDS, options)?;
    report(session, learning_curve, args[0], &protocol, args[args.len() - 1])
}

fn save_report(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = session.heap();
    let (report, path) = (heap.expect_bound(args[0])?, heap.expect_path(args[1])?);
    heap.require_acyclic(report)?;
    let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => report_csv(heap, report),
        Some("json") => report_json(heap, report).map(String::into_bytes),
        _ => {
            return Err(
                Error::domain("report_file", args[1]).because("its name must end in .csv or .json")
            );
        }
    };
    let bytes = bytes.ok_or_else(|| {
        let cause = "a report comes from evaluate/3, holdout/3, cross_validate/3, \
                     compare_learners/3 or learning_curve/2";
        Error::type_error("report", report).because(cause)
    })?;
    session.replace_file(args[1], bytes).map(|()| true)
}
