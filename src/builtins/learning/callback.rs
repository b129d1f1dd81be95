//! Calling a goal that the user gave as an option, so that what goes wrong shows the call.

use crate::builtins::Session;
use crate::learn::host::Host;
use crate::term::{Atom, Cell, Error, ErrorKind, Record, Result};

/// Calls `closure` with `inputs` and one more argument. Gives the goal, and a copy of the first
/// answer for that argument. `role` says what the goal is for.
pub fn call_user(
    session: &mut Session,
    role: &str,
    closure: Cell,
    inputs: &[Cell],
) -> Result<(Cell, Cell)> {
    let heap = session.heap();
    let ((module, closure), output) = (heap.strip_module(closure), heap.new_var());
    let goal = heap.compound(
        heap.expect_callable(closure)?.name,
        &[heap.args(closure), inputs, &[output]].concat(),
    );
    let qualified = module.map_or(goal, |module| heap.qualified(module, goal));
    let mut answer = None;
    let outcome = session.for_each_answer(qualified, &mut |heap| {
        answer = Some(Record::new(heap, output));
        Ok(false)
    });
    let Err(error) = outcome else {
        let failure = |session: &Session| {
            Error::domain("goal_that_succeeds", goal)
                .because(format!("the {role} goal {} failed", session.show(goal)))
        };
        return answer
            .map(|answer| (goal, answer.load(session.heap())))
            .ok_or_else(|| failure(session));
    };
    let Some(ball) = error.to_term(session.heap(), None) else { return Err(error) };
    let heap = session.heap();
    // An error keeps its formal term, so that the user's catch/3 still knows it.
    let formal = match heap.match_compound(ball, Atom::ERROR) {
        Some([formal, _]) => formal,
        None => heap.compound("unhandled_exception", &[ball]),
    };
    Err(Error::from(ErrorKind::Formal(formal))
        .because(format!("raised by the {role} goal {}", session.show(goal))))
}
