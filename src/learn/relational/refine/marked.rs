//! The constants for the places that a mode marks with `#`, for the learners that add one literal
//! at a time to bindings of all the examples.

use super::Support;
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::hypothesis::{Argument, Literal};
use crate::learn::relational::problem::{Mode, Role};
use crate::learn::relational::proof::{Prover, Value};
use crate::term::Result;

/// How many constants are tried in one place: those that most positives have.
pub const MAX_CONSTANTS: usize = 40;
/// On how many values a rule is checked for being a comparison.
const CHECKED_VALUES: usize = 8;

/// The literal with each set of constants that the positives offer for its `#` places. `sides` are
/// the bindings of the positives and of the negatives, and `numeric` the variables with thresholds.
pub fn with_constants(
    prover: &mut Prover,
    mode: &Mode,
    literal: Literal,
    sides: [&Bindings; 2],
    numeric: &[usize],
) -> Result<Vec<Literal>> {
    let slots: Vec<usize> =
        (0..mode.slots.len()).filter(|&it| mode.slots[it].0 == Role::Constant).collect();
    if prover.task.relations[mode.relation].is_lazy {
        return prover.lazy_literals(&literal, &slots, sides);
    }
    if is_threshold(prover, sides, mode, &literal, numeric)? {
        return Ok(Vec::new());
    }
    let probe = prover.probe(&literal, |variable| variable < sides[0].width());
    let place = |&slot: &usize| {
        probe.outputs.iter().position(|&output| literal.args[slot] == Argument::Variable(output))
    };
    let places: Vec<usize> = slots.iter().filter_map(place).collect();
    let (mut support, mut constants) = (Support::default(), Vec::new());
    for (example, row) in sides[0].numbered_rows() {
        let answers = prover.call(&probe, row)?;
        for index in 0..answers.count() {
            constants.clear();
            constants
                .extend(places.iter().map(|&place| prover.answer(&probe, answers, index)[place]));
            support.count(&constants, example);
        }
    }
    let filled = support.commonest(1).into_iter().take(MAX_CONSTANTS).map(|constants| {
        let mut literal = literal.clone();
        slots
            .iter()
            .zip(constants)
            .for_each(|(&slot, value)| literal.args[slot] = Argument::Constant(value));
        literal
    });
    Ok(filled.collect())
}

/// Whether a rule does just what `>=`, `>`, `=<` or `<` does on pairs of a variable's values.
/// The learner's own thresholds then stand for it, and are found faster.
fn is_threshold(
    prover: &mut Prover,
    sides: [&Bindings; 2],
    mode: &Mode,
    literal: &Literal,
    numeric: &[usize],
) -> Result<bool> {
    let task = prover.task;
    let input = literal.input_variables().find(|input| numeric.contains(input));
    let Some(input) =
        input.filter(|_| mode.slots.len() == 2 && !task.relations[mode.relation].is_facts())
    else {
        return Ok(false);
    };
    let mut points: Vec<(Value, f64)> = Vec::new();
    for value in sides[0].rows().chain(sides[1].rows()).map(|row| row[input]) {
        if points.len() == CHECKED_VALUES {
            break;
        }
        let is_new = points.iter().all(|point| point.0 != value);
        points.extend(task.values.lock().number(value).filter(|_| is_new).map(|it| (value, it)));
    }
    let pair = Literal::test(mode.relation, 0, Argument::Variable(1));
    let (probe, mut outcomes) = (prover.probe(&pair, |_| true), Vec::new());
    for (a, b) in points.iter().flat_map(|a| points.iter().map(move |b| (a, b))) {
        outcomes.push((a.1, b.1, prover.call_quietly(&probe, &[a.0, b.0])?.count() > 0));
    }
    let orders = [f64::ge, f64::gt, f64::le, f64::lt];
    Ok(orders.iter().any(|order| outcomes.iter().all(|(a, b, holds)| order(a, b) == *holds)))
}
