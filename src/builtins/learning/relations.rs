//! The relational learners, called with a target and a background.

use crate::builtins::{Builtin, Session};
use crate::learn::experiment::learn;
use crate::learn::learner::{Choice, Learner};
use crate::learn::relational::problem::Coverage;
use crate::learn::relational::{FOIL, SMALLEST, Setup, bottom_clause, foil_gain, indicators};
use crate::term::{Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "foil(+Target, +Background, -Clauses)",
        "Learns and asserts clauses for Target, a Name/Arity, from a list of such predicates. \
         Listing the target allows recursion.",
        |session, args| learn_target(session, &FOIL, args, Cell::NIL),
    ),
    Builtin::effect(
        "foil(+Target, +Background, -Clauses, +Options)",
        "The same, with the options of the learner foil.",
        |session, args| learn_target(session, &FOIL, args, args[3]),
    ),
    Builtin::effect(
        "smallest(+Target, +Background, -Clauses)",
        "The same as foil/3, with the learner smallest.",
        |session, args| learn_target(session, &SMALLEST, args, Cell::NIL),
    ),
    Builtin::effect(
        "smallest(+Target, +Background, -Clauses, +Options)",
        "The same, with its options.",
        |session, args| learn_target(session, &SMALLEST, args, args[3]),
    ),
    Builtin::effect(
        "bottom_clause(+Example, -Clause)",
        "The most specific clause that the modes allow for a ground atom.",
        |session, args| {
            let clause = bottom_clause(session, args[0])?;
            Ok(session.heap().unify(args[1], clause))
        },
    ),
    Builtin::pure(
        "foil_gain(+P0, +N0, +P1, +N1, +T, -Gain)",
        "FOIL's gain, from the positive and negative bindings before and after a literal, and \
         the T positive ones that it keeps.\n?- foil_gain(1, 3, 1, 0, 1, G).\nG = 2.0.",
        gain,
    ),
];

fn learn_target(
    session: &mut Session,
    learner: &'static Learner,
    args: &[Cell],
    options: Cell,
) -> Result<bool> {
    let choice = Choice::new(session.heap(), learner, options)?.with_settings(session)?;
    let mut setup = Setup::new(session, &choice)?;
    setup.target = Some(session.heap().expect_bound(args[0])?);
    setup.request.background = Some(indicators(session.heap(), args[1])?);
    let experiment = setup.experiment(session)?;
    let clauses = learn(session, &*experiment, &choice.common)?;
    Ok(session.heap().unify(args[2], clauses))
}

fn gain(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let count = |index: usize| match heap.expect_number(args[index])?.to_f64() {
        count if count >= 0.0 && count.is_finite() => Ok(count),
        _ => Err(Error::domain("not_less_than_zero", args[index])),
    };
    let before = Coverage { positives: count(0)?, negatives: count(1)? };
    let after = Coverage { positives: count(2)?, negatives: count(3)? };
    let gain = foil_gain(before, after, count(4)?);
    if !gain.is_finite() {
        return Err(
            Error::evaluation("undefined").because("there were no positive bindings to keep")
        );
    }
    let gain = heap.float(gain);
    Ok(heap.unify(args[5], gain))
}
