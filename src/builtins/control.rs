//! Control: calling, throwing, halting, and the primitives under `prelude/core.pl` and
//! `control.pl`.

use super::{Builtin, Session};
use crate::platform::clock::{self, Instant};
use crate::program::Control;
use crate::term::{Atom, Cell, Error, ErrorKind, Heap, Result};

const CALL_WITH: &str = "Calls Goal with the other arguments added to its own.";

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure("true", "Succeeds.", |_, _| Ok(true)).iso(),
    Builtin::pure(
        "otherwise",
        "Succeeds. It reads well as the last condition of an if-then-else.",
        |_, _| Ok(true),
    ),
    Builtin::pure("fail", "Fails.", |_, _| Ok(false)).iso(),
    Builtin::pure("false", "Fails.", |_, _| Ok(false)).iso(),
    Builtin::pure(
        "!",
        "The cut: commits to the choices made since the clause was entered.\n\
         ?- member(X, [a, b]), !.\nX = a.",
        |_, _| Ok(true),
    )
    .iso(),
    Builtin::control(",(:First, :Second)", "Proves First and then Second.", Control::Construct)
        .iso(),
    Builtin::control(
        ";(:Either, :Or)",
        "Proves Either, and on backtracking Or. With `If -> Then` on its left it is \
         if-then-else.\n\
         ?- ( 1 > 2 -> X = yes ; X = no ).\nX = no.",
        Control::Construct,
    )
    .iso(),
    Builtin::control(
        "->(:If, :Then)",
        "Proves Then after the first answer of If.",
        Control::Construct,
    )
    .iso(),
    Builtin::control(
        "*->(:If, :Then)",
        "Proves Then after each answer of If. In `If *-> Then ; Else`, Else runs only if there \
         is none.",
        Control::Construct,
    )
    .iso(),
    Builtin::control(
        ":(+Module, +Goal)",
        "Calls Goal with the meaning that its name has in Module.",
        Control::Qualified,
    ),
    Builtin::control("call(:Goal)", "Calls Goal. A cut in it is local to it.", Control::Call).iso(),
    Builtin::control(
        "call(:Goal, ?A)",
        "Calls Goal with one more argument.\n?- call(succ(1), X).\nX = 2.",
        Control::Call,
    )
    .iso(),
    Builtin::control("call(:Goal, ?A, ?B)", CALL_WITH, Control::Call).iso(),
    Builtin::control("call(:Goal, ?A, ?B, ?C)", CALL_WITH, Control::Call).iso(),
    Builtin::control("call(:Goal, ?A, ?B, ?C, ?D)", CALL_WITH, Control::Call).iso(),
    Builtin::control("call(:Goal, ?A, ?B, ?C, ?D, ?E)", CALL_WITH, Control::Call).iso(),
    Builtin::control("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F)", CALL_WITH, Control::Call).iso(),
    Builtin::control("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G)", CALL_WITH, Control::Call).iso(),
    Builtin::control("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H)", CALL_WITH, Control::Call),
    Builtin::control("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I)", CALL_WITH, Control::Call),
    Builtin::search("repeat", "Succeeds again on every backtracking.", |_, _, retry| {
        retry.again([0, 0]);
        Ok(true)
    })
    .iso(),
    Builtin::pure(
        "throw(+Ball)",
        "Passes a copy of Ball to the innermost catch/3 whose catcher it unifies with.",
        |heap, args| Err(Error::ball(heap, heap.expect_bound(args[0])?)),
    )
    .iso(),
    Builtin::pure("halt", "Ends the run, with the exit status that was pending.", |_, _| {
        Err(ErrorKind::Halt(None).into())
    })
    .iso(),
    Builtin::pure("halt(+Status)", "Ends the run with this exit status.", |heap, args| {
        Err(ErrorKind::Halt(Some(heap.expect_int(args[0])? as i32)).into())
    })
    .iso(),
    Builtin::pure("abort", "Gives up the query, as Ctrl-C does.", |_, _| {
        Err(ErrorKind::Interrupt.into())
    }),
    Builtin::control("$catch(?Catcher, -State)", "", Control::Catch).private(),
    Builtin::control("$cleanup(:Goal, -State)", "", Control::Cleanup).private(),
    Builtin::control("$exit(?State)", "", Control::Exit).private(),
    Builtin::control("$count_inferences(+N)", "", Control::CountInferences).private(),
    Builtin::control("$bag_open(?List)", "", Control::BagOpen).private(),
    Builtin::control("$bag_add(?Term)", "", Control::BagAdd).private(),
    Builtin::control("$bag_close(?List, ?Tail)", "", Control::BagClose).private(),
    Builtin::pure("$free_variables(?Template, :Quantified, -Goal, -Witness)", "", free_variables)
        .private(),
    Builtin::pure("$partial_list(?List)", "", |heap, args| {
        heap.expect_partial_list(args[0]).map(|()| true)
    })
    .private(),
    Builtin::pure("$body(:Goal, -Body)", "", |heap, args| {
        heap.expect_callable(args[0])?;
        let body = crate::compile::prepare_body(heap, args[0])?;
        Ok(heap.unify(args[1], body))
    })
    .private(),
    Builtin::control("$limit_inferences(+Count, +Outer)", "", Control::LimitInferences).private(),
    Builtin::control("$swap_deadline(+New, -Old)", "", Control::SwapDeadline).private(),
    Builtin::effect("$set_alarm(+Seconds, -Left)", "", set_alarm).private(),
];

/// Strips `Var^` from a goal, and finds its variables that are neither bound so nor in the
/// template.
fn free_variables(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (mut bound, (mut module, mut goal)) = (args[0], heap.strip_module(args[1]));
    for _ in 0..heap.top() {
        let Some([variables, inner]) = heap.match_compound(goal, Atom::CARET) else { break };
        let (own, inner) = heap.strip_module(inner);
        (bound, module, goal) = (heap.cons(variables, bound), own.or(module), inner);
    }
    let goal = module.map_or(goal, |module| heap.qualified(module, goal));
    let both = heap.cons(bound, goal);
    let free = heap.variables(both).split_off(heap.variables(bound).len());
    let witness = if let [only] = free[..] { only } else { heap.compound("free", &free) };
    Ok(heap.unify(args[2], goal) && heap.unify(args[3], witness))
}

/// Sets the alarm to some seconds from now, or to `none`, and gives what the old one had left.
fn set_alarm(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (machine, now) = (&mut session.machine, Instant::now());
    let seconds = machine.heap.as_number(args[0]).map(|seconds| seconds.to_f64().max(0.0));
    let alarm = seconds.and_then(clock::after);
    let left = match std::mem::replace(&mut machine.limits.alarm, alarm) {
        Some(old) => machine.heap.float(old.duration_since(now).as_secs_f64()),
        None => Atom::NONE.into(),
    };
    Ok(machine.heap.unify(args[1], left))
}
