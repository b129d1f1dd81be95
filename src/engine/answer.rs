//! An answer as the top level prints it.

use crate::builtins::Session;
use crate::syntax::{Variable, WriteOptions, write_term};
use crate::term::{Cell, Result, Text};

/// The priority of an operand of `=`.
const VALUE_PRIORITY: u16 = 699;
const GOAL_PRIORITY: u16 = 999;

/// The bindings of the query's variables, then the constraints on them.
pub fn answer_text(session: &mut Session, variables: &[Variable]) -> Result<String> {
    let all = session.heap().list_of(variables, |_, variable| variable.cell);
    let is_constrained = !session.heap().attributed_variables(all).is_empty();
    let residue = is_constrained.then(|| session.first_result("$residue", all)).transpose()?;
    let heap = &mut session.machine.heap;
    let Some(residue) = residue.flatten().map(|residue| residue.load(heap)) else {
        return bindings_text(session, variables, Vec::new());
    };
    let (values, goals) = (heap.elements(heap.args(residue)[0]), heap.args(residue)[1]);
    let copy = |(variable, cell): (&Variable, Cell)| Variable { cell, ..variable.clone() };
    let copies: Vec<Variable> = variables.iter().zip(values).map(copy).collect();
    let goals = heap.expect_list(goals)?;
    bindings_text(session, &copies, goals)
}

fn bindings_text(
    session: &mut Session,
    variables: &[Variable],
    waiting: Vec<Cell>,
) -> Result<String> {
    let chosen = session.flags.answer_options.clone().map(|list| list.load(session.heap()));
    let usual = WriteOptions { spacing: true, ..WriteOptions::quoted() };
    let style = chosen.map_or(Ok(usual), |list| session.write_options(list).map(|it| it.0))?;
    let heap = &mut session.machine.heap;
    let (hidden, mut shown): (Vec<&Variable>, Vec<&Variable>) =
        variables.iter().partition(|variable| variable.name.starts_with('_'));
    // The text of a cyclic value may name a hidden variable, which must then be shown too.
    let cyclic = |variable: &&Variable| heap.is_cyclic(variable.cell);
    let roots: Vec<Cell> = shown.iter().copied().filter(cyclic).map(|it| it.cell).collect();
    for &variable in hidden.iter().filter(|variable| heap.is_cyclic(variable.cell)) {
        let value = heap.deref(variable.cell);
        let is_named = shown.iter().any(|other| heap.deref(other.cell) == value);
        if !is_named && roots.iter().any(|&root| heap.subterms(root).any(|part| part == value)) {
            shown.push(variable);
        }
    }
    let printed = heap.list_with_tail(
        shown.iter().map(|variable| variable.cell).chain(waiting.iter().copied()),
        Cell::NIL,
    );

    // An unbound variable goes by the last of the query's names for it.
    let mut names: Vec<(Cell, Text)> = Vec::new();
    for variable in shown.iter().rev().copied().chain(hidden) {
        let value = heap.deref(variable.cell);
        if value.is_var() && names.iter().all(|name| name.0 != value) {
            names.push((value, variable.name.clone()));
        }
    }
    let mut occurrences = rustc_hash::FxHashMap::<Cell, usize>::default();
    heap.subterms(printed)
        .filter(|cell| cell.is_var())
        .for_each(|var| *occurrences.entry(var).or_default() += 1);
    names.iter().for_each(|name| _ = occurrences.remove(&name.0));
    let mut fresh = (0..)
        .map(fresh_name)
        .filter(|name| variables.iter().all(|variable| variable.name != *name));
    for var in heap.variables(printed) {
        match occurrences.get(&var) {
            Some(1) => names.push((var, "_".into())),
            Some(_) => names.extend(fresh.next().map(|name| (var, name))),
            None => {}
        }
    }

    // Where a cyclic value comes back to itself, it goes by its variable's name.
    let values = shown.iter().map(|variable| (heap.deref(variable.cell), variable.name.clone()));
    names.extend(values.filter(|(value, _)| value.is_compound()));

    let mut options =
        WriteOptions { priority: Some(VALUE_PRIORITY), variable_names: names, ..style };
    let mut lines = Vec::new();
    for (index, variable) in shown.iter().enumerate() {
        let value = heap.deref(variable.cell);
        if !value.is_var() {
            lines.push(format!(
                "{} = {}",
                variable.name,
                write_term(heap, &session.syntax, value, &options)?
            ));
        } else if let Some(alias) =
            shown[index + 1..].iter().find(|other| heap.deref(other.cell) == value)
        {
            lines.push(format!("{} = {}", variable.name, alias.name));
        }
    }
    options.priority = Some(GOAL_PRIORITY);
    for goal in waiting {
        lines.push(write_term(heap, &session.syntax, goal, &options)?);
    }
    Ok(if lines.is_empty() { "true".into() } else { lines.join(",\n") })
}

/// `_A` to `_Z`, then `_A1` and so on.
fn fresh_name(number: usize) -> Text {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { format!("_{letter}") } else { format!("_{letter}{}", number / 26) }.into()
}
