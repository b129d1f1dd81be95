//! Reading table models from their terms, and answering with them.

use std::sync::Arc;

use crate::builtins::{Builtin, Session};
use crate::learn::evaluation::{NO_ANSWER, Prediction};
use crate::learn::host::Host;
use crate::learn::options::Options;
use crate::learn::relational::LogicalTree;
use crate::learn::table::classifier::Classifier;
use crate::learn::table::forest::Forest;
use crate::learn::table::model::{TableModel, is_lecture_tree};
use crate::learn::table::schema::{Schema, expect_pairs};
use crate::learn::table::symbol::Dictionary;
use crate::learn::table::tree::{MAX_DEPTH, Node, follow_path};
use crate::learn::table::user::UserModel;
use crate::learn::table::{context, loaded};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};
use crate::text::layout::percent;

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "classify(+Model, +Object, -Class)",
        "Class is what a table learner's model, or a tree of induce_tree/1, says of a list of \
         Attribute = Value. Values may be missing, and one that the model never saw is warned of. \
         A tree of tilde takes an atom of its target, or a key.\n\
         ?- classify(tree(pat, [none:leaf(no), some:leaf(yes)]), [pat = some], Class).\n\
         Class = yes.",
        |session, args| classify(session, args, false),
    ),
    Builtin::effect(
        "classify(+Model, +Object, -Class, +Options)",
        "The same. With explain(true) it prints the probabilities, and the neighbours of knn or \
         the factors of naive_bayes.",
        |session, args| {
            let explains =
                Options::new(session.heap(), args[3], &[&["explain"]])?.flag("explain")?;
            classify(session, args, explains.unwrap_or(false))
        },
    ),
    Builtin::effect(
        "class_probabilities(+Model, +Object, -Probabilities)",
        "Probabilities has Class-P for each of the model's classes, in their order.\n\
         ?- class_probabilities(leaf([yes, no, yes, yes]), [], Ps).\n\
         Ps = [yes-0.75, no-0.25].",
        class_probabilities,
    ),
];

pub fn model(session: &mut Session, term: Cell) -> Result<Arc<TableModel>> {
    let term = session.heap().expect_bound(term)?;
    if let Some([name]) = session.heap().match_compound(term, "stored") {
        return stored(session, name);
    }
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

/// The model in the fact `Name(Model)`, which is read once for as long as the fact stays.
fn stored(session: &mut Session, name: Cell) -> Result<Arc<TableModel>> {
    let heap = &mut session.machine.heap;
    let functor = Functor::new(heap.expect_atom(name)?, 1);
    let first = |id| Some((id, session.program[id].clauses.iter().next()?));
    let Some((id, (key, clause))) = session.program.lookup(functor).and_then(first) else {
        return Err(Error::existence("procedure", heap.indicator(functor)));
    };
    if let Some((known, model)) = session.memos.stored_models.get(&id)
        && *known == key
    {
        return Ok(model.clone());
    }
    let fact = clause.load(heap, functor);
    let term = heap.args(heap.head_and_body(fact)[0])[0];
    let model = heap.is_ground(term).then(|| TableModel::from_term(heap, term)).flatten();
    let model = Arc::new(model.ok_or_else(|| Error::type_error("model", term))?);
    session.memos.stored_models.insert(id, (key, model.clone()));
    Ok(model)
}

pub fn classifier(session: &mut Session, term: Cell) -> Result<Arc<dyn Classifier>> {
    match UserModel::from_term(session.heap(), term) {
        Some(own) => Ok(Arc::new(own)),
        None => Ok(model(session, term)?),
    }
}

/// Warns of what the model never saw, once in a session: a loop may classify many objects.
fn check_object(session: &mut Session, schema: &Schema, pairs: &[[Cell; 2]]) {
    let kind = usize::from(schema.is_partial);
    let mut unseen = std::mem::take(&mut session.memos.unseen[kind]);
    unseen.check(session, schema, pairs);
    session.memos.unseen[kind] = unseen;
}

/// The schema in the context of a tree or a forest, if that is complete. With it, they answer for
/// an object without being read whole.
fn complete_context(session: &mut Session, term: Cell) -> Option<Arc<Schema>> {
    let heap = &session.machine.heap;
    heap.functor(term).filter(|it| it.name == "decision_tree" || it.name == "forest")?;
    let &context = heap.args(term).first()?;
    let read = || {
        let is_readable = heap.is_ground(context) && !heap.is_cyclic(context);
        is_readable
            .then(|| context::schema(heap, context))
            .flatten()
            .ok_or_else(Error::instantiation)
    };
    session.memos.context.get(heap, context, read).ok().filter(|schema| !schema.is_partial)
}

/// What a model says of an object, and the classes that it speaks of.
fn answer(
    session: &mut Session,
    term: Cell,
    object: Cell,
    explains: bool,
) -> Result<(Prediction, Dictionary)> {
    if LogicalTree::is_named_by(session.heap(), term) {
        let tree = LogicalTree::from_term(session.heap(), term)?;
        let prediction = tree.predict_object(session, object)?;
        if explains {
            session.print(&probabilities_text(&prediction, &tree.schema.classes))?;
        }
        return Ok((prediction, tree.schema.classes));
    }
    let pairs = expect_pairs(session.heap(), object)?;
    if let Some(schema) = complete_context(session, term).filter(|_| !explains)
        && let Some(prediction) = Forest::follow_paths(session.heap(), term, &schema, &pairs)
    {
        check_object(session, &schema, &pairs);
        return Ok((prediction, schema.classes.clone()));
    }
    let classifier = classifier(session, term)?;
    check_object(session, classifier.schema(), &pairs);
    let mut classes = classifier.schema().classes.clone();
    let prediction = classifier.predict(session, object, &pairs, &mut classes)?;
    if explains {
        let reasons = classifier.reasons(session.heap(), &pairs);
        session.print(&(reasons + &probabilities_text(&prediction, &classes)))?;
    }
    Ok((prediction, classes))
}

fn probabilities_text(prediction: &Prediction, classes: &Dictionary) -> String {
    let line = |(class, name)| format!("P({name}) = {}\n", percent(prediction.probability(class)));
    (0..).zip(classes.symbols()).map(line).collect()
}

fn classify(session: &mut Session, args: &[Cell], explains: bool) -> Result<bool> {
    let is_logical = LogicalTree::is_named_by(session.heap(), args[0]);
    let pairs = if is_logical { Vec::new() } else { expect_pairs(session.heap(), args[1])? };
    let class =
        if let Some(class) = follow_path(session.heap(), args[0], &pairs).filter(|_| !explains) {
            if let Some(schema) = complete_context(session, args[0]) {
                check_object(session, &schema, &pairs);
            }
            class
        } else {
            match answer(session, args[0], args[1], explains)? {
                (Prediction::Class(NO_ANSWER, _), _) => return Ok(false),
                (Prediction::Class(class, _), classes) => classes[class].to_term(session.heap()),
                (Prediction::Number(number), _) => session.heap().float(number),
            }
        };
    Ok(session.heap().unify(args[2], class))
}

/// What an error calls a model, whose whole term may fill pages.
pub(super) fn kind(heap: &Heap, model: Cell) -> Cell {
    heap.functor(heap.deref(model)).map_or(model, |functor| functor.name.into())
}

fn class_probabilities(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let ((prediction, classes), heap) = (answer(session, args[0], args[1], false)?, session.heap());
    match prediction {
        Prediction::Class(NO_ANSWER, _) => return Ok(false),
        Prediction::Class(..) => {}
        Prediction::Number(_) => {
            let cause = "this model predicts a number, which classify/3 gives";
            return Err(Error::domain("classifier", kind(heap, args[0])).because(cause));
        }
    }
    let list = heap.list_of((0..).zip(classes.symbols()), |heap, (class, name)| {
        let pair = [name.to_term(heap), heap.float(prediction.probability(class))];
        heap.compound(Atom::MINUS, &pair)
    });
    Ok(heap.unify(args[2], list))
}
