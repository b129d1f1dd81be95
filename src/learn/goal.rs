//! Prolog that a learner calls or writes.

use super::host::Host;
use crate::syntax::{Syntax, parse_term};
use crate::term::{Cell, Heap, Record, Result};

/// A copy of the first answer for the last argument of `call(Closure, Inputs..., Answer)`.
pub fn call_once(host: &mut dyn Host, closure: Cell, inputs: &[Cell]) -> Result<Option<Cell>> {
    let output = host.heap().new_var();
    let goal = host.heap().compound("call", &[&[closure], inputs, &[output]].concat());
    let mut answer = None;
    host.for_each_answer(goal, &mut |heap| {
        answer = Some(Record::new(heap, output));
        Ok(false)
    })?;
    Ok(answer.map(|answer| answer.load(host.heap())))
}

/// The term that our own `text` spells, with some of its variables given `values` by name.
pub fn template(heap: &mut Heap, text: &str, values: &[(&str, Cell)]) -> Cell {
    let read = parse_term(heap, &Syntax::default(), text).expect("a template is well formed");
    for variable in read.variables {
        if let Some(&(_, value)) = values.iter().find(|(name, _)| variable.name == *name) {
            heap.unify(variable.cell, value);
        }
    }
    read.term
}
