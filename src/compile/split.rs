//! Cutting a body that is too long for the passes into parts, which call each other.

use rustc_hash::FxHashMap;

use super::assemble::Assembler;
use super::ir::{Label, TooLarge};
use super::{MAX_REGISTER_ARGS, is_control};
use crate::term::{Atom, Cell, Heap};

/// A control construct with more goals than this becomes a part.
const GOALS_PER_PART: usize = 24;

pub struct Part {
    pub label: Label,
    /// Those that it shares with the rest of the clause.
    pub variables: Vec<Cell>,
    pub body: Cell,
}

/// Gives the body with `'$part'(Label, Variables...)` in place of each part. The label is made
/// by `Cell::level`, so that no goal of the user's looks the same.
pub fn split(
    heap: &mut Heap,
    args: &[Cell],
    body: Cell,
    out: &mut Assembler,
) -> Result<(Cell, Vec<Part>), TooLarge> {
    let clause = heap.list_with_tail(args.iter().copied(), body);
    let mut occurrences = count_variables(heap, clause);
    let mut parts = Vec::new();
    // Each goal that is done, with the number of goals in it.
    let mut done: Vec<(Cell, usize)> = Vec::new();
    for (goal, may_stand_alone) in postorder(heap, body) {
        let Some(functor) = heap.functor(goal).filter(|&functor| is_control(functor)) else {
            done.push((goal, 1));
            continue;
        };
        let sides = done.split_off(done.len() - 2);
        let body = heap.compound(functor.name, &[sides[0].0, sides[1].0]);
        let size = sides[0].1 + sides[1].1;
        if size <= GOALS_PER_PART || !may_stand_alone {
            done.push((body, size));
            continue;
        }
        let (inside, mut variables) = (count_variables(heap, body), heap.variables(body));
        variables.retain(|variable| inside[variable] < occurrences[variable]);
        if variables.len() >= MAX_REGISTER_ARGS {
            return Err(TooLarge);
        }
        for variable in &variables {
            occurrences.entry(*variable).and_modify(|count| *count -= inside[variable] - 1);
        }
        let label = out.label();
        let call = [&[Cell::level(label as usize)], &variables[..]].concat();
        done.push((heap.compound(Atom::PART, &call), 1));
        parts.push(Part { label, variables, body });
    }
    Ok((done[0].0, parts))
}

fn count_variables(heap: &Heap, term: Cell) -> FxHashMap<Cell, usize> {
    let mut counts = FxHashMap::default();
    for variable in heap.subterms(term).filter(|cell| cell.is_var()) {
        *counts.entry(variable).or_default() += 1;
    }
    counts
}

/// The goals of a body, each after those inside it. `If -> Then` cannot stand without its else.
fn postorder(heap: &Heap, body: Cell) -> Vec<(Cell, bool)> {
    let (mut goals, mut pending) = (Vec::new(), vec![(body, true)]);
    while let Some((goal, may_stand_alone)) = pending.pop() {
        goals.push((goal, may_stand_alone));
        if let (Some(functor), &[first, second]) = (heap.functor(goal), heap.args(goal))
            && is_control(functor)
        {
            let is_arrow = |arrow| heap.match_compound::<2>(first, arrow).is_some();
            let is_if = is_arrow(Atom::ARROW) || is_arrow(Atom::SOFT_ARROW);
            pending.extend([(first, !(is_if && functor.name == Atom::SEMICOLON)), (second, true)]);
        }
    }
    goals.reverse();
    goals
}
