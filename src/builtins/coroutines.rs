//! The primitives under `dif/2`, `freeze/2` and `when/2`, which are in `prelude/coroutines.pl`.

use super::Builtin;
use crate::program::Control;
use crate::term::{Cell, Heap, Result, Term};

pub const BUILTINS: &[Builtin] = &[
    Builtin::control("$wake", "", Control::Wake).private(),
    Builtin::effect("$suspend(+Variables, +Suspension)", "", |session, args| {
        session.program.enable_coroutines();
        let heap = session.heap();
        heap.variables(args[0]).into_iter().for_each(|variable| heap.suspend(variable, args[1]));
        Ok(true)
    })
    .private(),
    Builtin::pure("$residual_goals(@Term, -Goals)", "", |heap, args| {
        let goals = residual_goals(heap, args[0]);
        let goals = heap.list(&goals);
        Ok(heap.unify(args[1], goals))
    })
    .private(),
    Builtin::pure("$deciding_variables(@A, @B, -Variables)", "", deciding_variables).private(),
];

/// The goals that still wait on the variables of `term`, as the user wrote them.
pub fn residual_goals(heap: &mut Heap, term: Cell) -> Vec<Cell> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut goals = Vec::new();
    for variable in heap.variables(term) {
        let suspensions: Vec<Cell> = heap.elements(heap.waiting_goals(variable)).collect();
        for suspension in
            suspensions.into_iter().rev().filter(|&suspension| seen.insert(suspension))
        {
            if let &[done, goal] = heap.args(suspension)
                && let (true, Term::Compound(name, &[a, b])) = (heap.is_var(done), heap.view(goal))
            {
                goals.push(heap.compound(name.text().trim_start_matches('$'), &[a, b]));
            }
        }
    }
    goals
}

/// The variables whose binding brings two unifiable terms closer to being identical or different.
fn deciding_variables(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let deciding = heap.tentatively(|heap| {
        let start = heap.trail().entries.len();
        heap.unify(args[0], args[1]).then(|| {
            let bindings = heap.trail().entries[start..]
                .iter()
                .flat_map(|entry| [entry.old, heap.cells()[entry.address]]);
            bindings.filter(|cell| cell.is_var()).collect::<Vec<Cell>>()
        })
    });
    Ok(deciding.is_some_and(|variables| {
        let variables = heap.list(&variables);
        heap.unify(args[2], variables)
    }))
}
