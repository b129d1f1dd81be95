//! The relational learners, and the declarations that steer them.

use crate::builtins::{Builtin, Session};
use crate::learn::experiment::{Model, learn};
use crate::learn::host::Host;
use crate::learn::registry::Choice;
use crate::learn::relational::problem::{Coverage, Evaluation, ModeDeclaration, add_new};
use crate::learn::relational::{
    FOIL, PROGOL, RelationalModel, Setup, bottom_clause, foil_gain, indicators,
};
use crate::term::{Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "foil(+Target, +Background, -Clauses)",
        "Learns and asserts clauses for Target, a Name/Arity, from a list of such predicates. Listing the target allows recursion.",
        |session, args| foil(session, args, Cell::NIL),
    ),
    Builtin::effect(
        "foil(+Target, +Background, -Clauses, +Options)",
        "The same, with the options of the learner foil.",
        |session, args| foil(session, args, args[3]),
    ),
    Builtin::effect(
        "induce",
        "Learns with progol as Aleph's users expect: it scores clauses by coverage, and shows the theory.",
        induce,
    ),
    Builtin::effect(
        "bottom_clause(+Example, -Clause)",
        "The most specific clause that the modes allow for a ground atom.",
        |session, args| {
            let clause = bottom_clause(session, args[0])?;
            Ok(session.heap().unify(args[1], clause))
        },
    ),
    Builtin::effect(
        "modeh(+Recall, +Mode)",
        "Declares the head of the clauses to learn. In Mode, +type is an input, -type an output and #type a constant.",
        |session, args| declare_mode(session, args, true),
    ),
    Builtin::effect(
        "modeb(+Recall, +Mode)",
        "Declares a literal for their bodies. Saturation takes Recall of its answers, or all for *.",
        |session, args| declare_mode(session, args, false),
    ),
    Builtin::effect(
        "mode(+Recall, +Mode)",
        "Declares Mode for both heads and bodies.",
        |session, args| {
            Ok(declare_mode(session, args, true)? && declare_mode(session, args, false)?)
        },
    ),
    Builtin::effect(
        "determination(+Target, +Predicate)",
        "Lets the clauses of Target call Predicate. Without any determination, every modeb/2 counts.",
        |session, args| {
            let pair = (
                session.heap().expect_indicator(args[0])?,
                session.heap().expect_indicator(args[1])?,
            );
            add_new(&mut session.declarations.determinations, pair);
            Ok(true)
        },
    ),
    Builtin::effect(
        "set(+Setting, +Value)",
        "Gives an option of the relational learners a value for every run. Warns of a setting that is ignored.",
        |session, args| {
            if let Some(reason) =
                session.declarations.set(&mut session.machine.heap, args[0], args[1])?
            {
                session.warn(&format!(
                    "set({}, {}) is ignored: {reason}",
                    session.show(args[0]),
                    session.show(args[1])
                ));
            }
            Ok(true)
        },
    ),
    Builtin::pure(
        "foil_gain(+P0, +N0, +P1, +N1, +T, -Gain)",
        "FOIL's gain, from the positive and negative bindings before and after a literal, and the T positive ones that it keeps.\n?- foil_gain(1, 3, 1, 0, 1, G).\nG = 2.0.",
        gain,
    ),
];

fn foil(session: &mut Session, args: &[Cell], options: Cell) -> Result<bool> {
    let choice = Choice::new(session.heap(), &FOIL, options)?;
    let mut setup = Setup::new(session, &choice)?;
    setup.request.target = Some(session.heap().expect_indicator(args[0])?);
    setup.request.background = Some(indicators(session.heap(), args[1])?);
    let experiment = setup.experiment(session)?;
    let clauses = learn(session, &experiment, &choice.common)?;
    Ok(session.heap().unify(args[2], clauses))
}

fn induce(session: &mut Session, _: &[Cell]) -> Result<bool> {
    let choice = Choice::new(session.heap(), &PROGOL, Cell::NIL)?;
    let mut setup = Setup::new(session, &choice)?;
    setup.request.settings.evaluation.get_or_insert(Evaluation::Coverage);
    let experiment = setup.experiment(session)?;
    let clauses = learn(session, &experiment, &choice.common)?;
    let text = RelationalModel::from_term(session.heap(), clauses)?.text(session)?;
    session.print(&text).map(|()| true)
}

fn declare_mode(session: &mut Session, args: &[Cell], is_head: bool) -> Result<bool> {
    let mode = ModeDeclaration::new(session.heap(), args[0], args[1])?;
    let declarations = &mut session.declarations;
    add_new(if is_head { &mut declarations.heads } else { &mut declarations.bodies }, mode);
    Ok(true)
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
