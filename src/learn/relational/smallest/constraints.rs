//! The constraints of a bias that only a whole clause can be checked against.

use crate::learn::relational::problem::Type;
use crate::learn::relational::proof::Prover;
use crate::learn::relational::refine::body::Call;
use crate::learn::relational::refine::{Callee, Grammar};
use crate::term::{Cell, Heap, Result};

/// Whether every numbering of the clause's variables breaks one of them.
pub fn is_forbidden(prover: &mut Prover, grammar: &Grammar, body: &[Call]) -> Result<bool> {
    let task = prover.task;
    if task.bias.clause_constraints.is_empty() {
        return Ok(false);
    }
    prover.holds(&|heap| {
        let literal = |heap: &mut Heap, call: &Call| {
            let pattern = grammar.language.pattern(call);
            let name = match (&pattern.callee, task.relations.get(pattern.relation)) {
                (Callee::Background | Callee::Itself, Some(relation)) => {
                    relation.functor.name.into()
                }
                _ => Cell::count(call.pattern.into()),
            };
            let variables = heap.list(&Vec::from_iter(call.variables().map(Cell::count)));
            heap.compound("-", &[name, variables])
        };
        let kind = |heap: &mut Heap, kind: Type| match task.types.name_of(kind) {
            Some(name) => name.load(heap),
            None => "$untyped".into(),
        };
        let args = [
            heap.list_of(task.bias.clause_constraints.iter().collect::<Vec<_>>(), |heap, it| {
                it.load(heap)
            }),
            task.target.name.into(),
            Cell::count(grammar.head().arity()),
            heap.list_of(grammar.scope(body).kinds.to_vec(), kind),
            heap.list_of(body.iter().collect::<Vec<_>>(), literal),
        ];
        heap.compound("$bias_forbids", &args)
    })
}
