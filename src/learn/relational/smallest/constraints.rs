//! The constraints of a bias that only a whole clause can be checked against.

use crate::learn::relational::hypothesis::RelationId;
use crate::learn::relational::problem::{Task, Type};
use crate::learn::relational::proof::Prover;
use crate::learn::relational::refine::body::Call;
use crate::learn::relational::refine::{Grammar, Pattern, Place};
use crate::term::{Cell, Heap, Result};

/// Whether every numbering of the clause's variables breaks one of them.
pub fn is_forbidden(prover: &mut Prover, grammar: &Grammar, body: &[Call]) -> Result<bool> {
    let task = prover.task;
    if task.bias.clause_constraints.is_empty() {
        return Ok(false);
    }
    prover.holds(&|heap| {
        // To the bias, a constant is a variable of its own.
        let mut kinds = grammar.scope(body).kinds.to_vec();
        let mut literal = |heap: &mut Heap, call: &Call| {
            let pattern = grammar.language.pattern(call);
            let mut variable = |place: &Place| match *place {
                Place::Variable(position) => call.variable(position),
                _ => {
                    kinds.push(Type::ANY);
                    kinds.len() - 1
                }
            };
            let variables =
                Vec::from_iter(pattern.places.iter().map(&mut variable).map(Cell::count));
            let args = [name(task, pattern, call), heap.list(&variables)];
            heap.compound("-", &args)
        };
        let literals = Vec::from_iter(body.iter().map(|call| literal(heap, call)));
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
            heap.list_of(kinds, kind),
            heap.list(&literals),
        ];
        heap.compound("$bias_forbids", &args)
    })
}

/// What the bias calls a literal's predicate. An invention has only a number.
fn name(task: &Task, pattern: &Pattern, call: &Call) -> Cell {
    match pattern.relation {
        RelationId::AT_LEAST | RelationId::NUMBER_AT_LEAST => "geq".into(),
        RelationId::AT_MOST | RelationId::NUMBER_AT_MOST => "leq".into(),
        RelationId::SUM => "add".into(),
        RelationId::PRODUCT => "mult".into(),
        other => task
            .relations
            .get(other)
            .map_or(Cell::count(call.pattern.into()), |it| it.functor.name.into()),
    }
}
