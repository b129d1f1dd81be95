//! Reading table models from their terms, and classifying with them.

use std::sync::Arc;

use crate::builtins::{Builtin, Session};
use crate::learn::host::Host;
use crate::learn::table::loaded;
use crate::learn::table::model::{TableModel, is_lecture_tree, score};
use crate::learn::table::schema::expect_pairs;
use crate::learn::table::symbol::Dictionary;
use crate::learn::table::tree::{MAX_DEPTH, Node, follow_path};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[Builtin::effect(
    "classify(+Model, +Object, -Class)",
    "Class is what a table learner's model, or a tree of induce_tree/1, says of a list of \
     Attribute = Value. Values may be missing or unseen.\n\
     ?- classify(tree(pat, [none:leaf(no), some:leaf(yes)]), [pat = some], Class).\n\
     Class = yes.",
    classify,
)];

/// Whether a list starts with an example of a table.
pub fn are_examples(heap: &Heap, list: Cell) -> bool {
    heap.elements(list)
        .next()
        .is_some_and(|first| heap.match_compound::<2>(first, "example").is_some())
}

pub fn model(session: &mut Session, term: Cell) -> Result<Arc<TableModel>> {
    let term = session.heap().expect_bound(term)?;
    let malformed = || {
        Error::type_error("model", term).because(format!(
            "a model comes from learn/2 or induce_tree/1. It has no variables, and a tree is at \
             most {MAX_DEPTH} deep"
        ))
    };
    let is_readable = |heap: &Heap| heap.is_ground(term) && !heap.is_cyclic(term);
    if !is_lecture_tree(session.heap(), term) {
        let heap = &session.machine.heap;
        let read = || {
            is_readable(heap)
                .then(|| TableModel::from_term(heap, term))
                .flatten()
                .ok_or_else(malformed)
        };
        return session.memos.model.get(heap, term, read);
    }
    let table = match loaded::table(session) {
        Err(error) if !error.is_catchable() => return Err(error),
        table => table.ok().filter(|table| table.len() > 0),
    };
    let heap = session.heap();
    let tree =
        is_readable(heap).then(|| Node::from_lecture_term(heap, term, table.as_deref())).flatten();
    let (schema, tree) = tree.ok_or_else(malformed)?;
    Ok(Arc::new(TableModel { schema: Arc::new(schema), predictor: Box::new(tree) }))
}

fn classify(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let pairs = expect_pairs(session.heap(), args[1])?;
    let class = match follow_path(session.heap(), args[0], &pairs) {
        Some(class) => class,
        None => {
            let (model, heap) = (model(session, args[0])?, session.heap());
            model.schema.classes[model.classify(heap, &pairs)].to_term(heap)
        }
    };
    Ok(session.heap().unify(args[2], class))
}

/// Scores clauses like those of `class_of/2` on a list of examples.
pub fn evaluate_clauses(session: &mut Session, clauses: &[Cell], examples: Cell) -> Result<Cell> {
    score(session, examples, Dictionary::default(), clauses.len(), |host, object, _, classes| {
        first_answer(host, clauses, object, classes)
    })
}

/// The class that clauses like those of `class_of/2` give an object, or else `?`.
fn first_answer(
    host: &mut dyn Host,
    clauses: &[Cell],
    object: Cell,
    classes: &mut Dictionary,
) -> Result<u32> {
    let mut answer = None;
    for &clause in clauses {
        let heap = host.heap();
        let [head, body] = heap.head_and_body(clause);
        let &[own_object, class] = heap.args(head) else {
            return Err(Error::type_error("clause", clause)
                .because("its head must have an object and a class"));
        };
        let binding = heap.compound(Atom::EQUALS, &[own_object, object]);
        let goal = heap.conjunction(&[binding, body]);
        host.for_each_answer(goal, &mut |heap| {
            answer = Some(classes.add_term(heap, class));
            Ok(false)
        })?;
        if let Some(class) = answer {
            return Ok(class);
        }
    }
    Ok(classes.add(Atom::new("?").into()))
}
