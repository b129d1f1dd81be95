//! The table learners' side of `learn/2` and the other shared doors.

use std::sync::Arc;

use super::loaded;
use crate::builtins::{Builtin, Session};
use crate::learn::agreement::{agreement, precision_recall};
use crate::learn::evaluation::{Plan, Report};
use crate::learn::host::Host;
use crate::learn::options::Options;
use crate::learn::outline::Outline;
use crate::learn::run::Run;
use crate::learn::table::examples::parts;
use crate::learn::table::learner::{Learner, checked_options};
use crate::learn::table::model::{Kind, Model, is_lecture_tree};
use crate::learn::table::rules::is_more_general;
use crate::learn::table::schema::expect_pairs;
use crate::learn::table::symbol::Dictionary;
use crate::learn::table::tree::{MAX_DEPTH, Node, follow_path};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "classify(+Model, +Object, -Class)",
        "Class is what a table learner's model, or a tree of induce_tree/1, says of a list of Attribute = Value. Values may be missing or unseen.\n?- classify(tree(pat, [none:leaf(no), some:leaf(yes)]), [pat = some], Class).\nClass = yes.",
        classify,
    ),
    Builtin::pure(
        "more_general(+H1, +H2)",
        "The hypothesis H1 covers all that H2 does. Both are lists of conditions, or lists with a value, a list of values or ? for each attribute.\n?- more_general([sky = sunny], [sky = sunny, wind = strong]).\ntrue.",
        |heap, args| is_more_general(heap, args[0], args[1]),
    ),
    Builtin::pure(
        "precision_recall(+System, +Oracle, -Precision, -Recall, -F)",
        "Compares two lists of Instance-Class. An instance may have several classes.\n?- precision_recall([1-a, 2-b], [1-a], P, R, _).\nP = 0.5,\nR = 1.0.",
        |heap, args| {
            let figures = precision_recall(heap, args[0], args[1])?;
            Ok(unify_floats(heap, &args[2..], &figures))
        },
    ),
    Builtin::pure(
        "agreement(+Labelings, -Observed, -Kappa)",
        "Labelings has one list of labels for each annotator. Kappa is Cohen's for two, and Fleiss's for more.\n?- agreement([[a, a, b, b], [a, b, b, b]], Observed, Kappa).\nObserved = 0.75,\nKappa = 0.5.",
        |heap, args| {
            let figures = agreement(heap, args[0])?;
            Ok(unify_floats(heap, &args[1..], &figures))
        },
    ),
];

const TARGET: &str = "class_of";

pub fn unify_floats(heap: &mut Heap, terms: &[Cell], numbers: &[f64]) -> bool {
    terms.iter().zip(numbers).all(|(&term, &number)| {
        let number = heap.float(number);
        heap.unify(term, number)
    })
}

pub fn learn(
    session: &mut Session,
    name: Atom,
    options: Cell,
    examples: Option<Cell>,
) -> Result<Cell> {
    checked_options(session.heap(), name, options)?;
    let table = loaded::training(session, examples)?;
    let (learner, table) = Learner::new(session.heap(), name, options, table)?;
    let mut run = Run::new(session.monitor(), &learner.common);
    let model = learner.fit(&table, &mut run)?;
    run.finish(session)?;
    if let Kind::Neighbours(_) = model.kind {
        session.heap().reserve(table.len() * (5 + 4 * table.columns.len()))?;
    }
    let term = model.to_term(session.heap());
    if learner.common.assert {
        assert_as(session, &model, term, learner.common.name)?;
    }
    Ok(term)
}

pub fn assert_as(
    session: &mut Session,
    model: &Model,
    term: Cell,
    name: Option<Atom>,
) -> Result<()> {
    let name = name.unwrap_or(TARGET.into());
    let clauses = model.clauses(session.heap(), name, term);
    session.replace_learned(Functor::new(name, 2), &clauses)
}

pub fn validate(
    session: &mut Session,
    name: Atom,
    options: Cell,
    plan: Plan,
    overrides: Cell,
) -> Result<Cell> {
    checked_options(session.heap(), name, options)?;
    let (table, monitor) = (loaded::training(session, None)?, session.monitor());
    let heap = session.heap();
    let (learner, table) = Learner::new(heap, name, options, table)?;
    let common =
        learner.common.overridden_by(&Options::new(heap, overrides, &[&["seed", "threads"]])?)?;
    let report = learner.validate(&table, plan, common, monitor)?;
    Ok(report_term(heap, &report, &table.schema.classes))
}

fn report_term(heap: &mut Heap, report: &Report, classes: &Dictionary) -> Cell {
    let names: Vec<Cell> = classes.symbols().iter().map(|class| class.to_term(heap)).collect();
    report.to_term(heap, &names, None)
}

pub fn is_model(heap: &Heap, thing: Cell) -> bool {
    Model::is_named_by(heap, thing)
}

/// Whether a list starts with an example of a table.
pub fn are_examples(heap: &Heap, list: Cell) -> bool {
    heap.elements(list)
        .next()
        .is_some_and(|first| heap.match_compound::<2>(first, "example").is_some())
}

fn model(session: &mut Session, term: Cell) -> Result<Arc<Model>> {
    let term = session.heap().expect_bound(term)?;
    let malformed = || {
        Error::type_error("model", term).because(format!(
            "a model comes from learn/2 or induce_tree/1. It has no variables, and a tree is at most {MAX_DEPTH} deep"
        ))
    };
    let is_readable = |heap: &Heap| heap.is_ground(term) && !heap.is_cyclic(term);
    if !is_lecture_tree(session.heap(), term) {
        let heap = &session.machine.heap;
        let read = || {
            is_readable(heap).then(|| Model::from_term(heap, term)).flatten().ok_or_else(malformed)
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
    Ok(Arc::new(Model { schema: Arc::new(schema), kind: Kind::Tree(tree) }))
}

fn classify(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let pairs = expect_pairs(session.heap(), args[1])?;
    let class = match follow_path(session.heap(), args[0], &pairs) {
        Some(class) => class,
        None => {
            let (model, heap) = (model(session, args[0])?, session.heap());
            model.schema.classes[model.classify(&model.schema.encode_pairs(heap, &pairs))]
                .to_term(heap)
        }
    };
    Ok(session.heap().unify(args[2], class))
}

pub fn evaluate(session: &mut Session, term: Cell, list: Cell) -> Result<Cell> {
    let examples = session.heap().expect_list(list)?;
    if examples.is_empty() {
        return Err(
            Error::domain("non_empty_list", list).because("there are no examples to score on")
        );
    }
    let clauses = session.heap().expect_list(term).unwrap_or_default();
    let model = if clauses.is_empty() { Some(model(session, term)?) } else { None };
    let mut classes = model.as_ref().map(|it| it.schema.classes.clone()).unwrap_or_default();
    let (monitor, mut outcomes) = (session.monitor(), Vec::new());
    for example in examples {
        monitor.check()?;
        let heap = &session.machine.heap;
        let (class, pairs) = parts(heap, example)?;
        let actual = classes.find(heap, class).unwrap_or_else(|| classes.add_term(heap, class));
        outcomes.push((
            actual,
            match &model {
                Some(model) => model.classify(&model.schema.encode_pairs(heap, &pairs)),
                None => first_answer(
                    session,
                    &clauses,
                    session.machine.heap.args(example)[1],
                    &mut classes,
                )?,
            },
        ));
    }
    let mut report = Report::new(classes.len(), model.map_or(clauses.len(), |model| model.size()));
    outcomes
        .into_iter()
        .for_each(|(actual, predicted)| report.record(actual as usize, predicted as usize));
    Ok(report_term(session.heap(), &report, &classes))
}

/// The class that clauses like those of `class_of/2` give an object, or else `?`.
fn first_answer(
    session: &mut Session,
    clauses: &[Cell],
    object: Cell,
    classes: &mut Dictionary,
) -> Result<u32> {
    let mut answer = None;
    for &clause in clauses {
        let heap = session.heap();
        let [head, body] = heap.head_and_body(clause);
        let &[own_object, class] = heap.args(head) else {
            return Err(Error::type_error("clause", clause)
                .because("its head must have an object and a class"));
        };
        let binding = heap.compound(Atom::EQUALS, &[own_object, object]);
        let goal = heap.conjunction(&[binding, body]);
        session.for_each_answer(goal, &mut |heap| {
            answer = Some(classes.add_term(heap, class));
            Ok(false)
        })?;
        if let Some(class) = answer {
            return Ok(class);
        }
    }
    Ok(classes.add(Atom::new("?").into()))
}

pub fn assert_model(session: &mut Session, term: Cell) -> Result<()> {
    let model = model(session, term)?;
    assert_as(session, &model, term, None)
}

pub fn text(session: &mut Session, thing: Cell) -> Result<Option<String>> {
    is_model(session.heap(), thing).then(|| Ok(model(session, thing)?.text())).transpose()
}

/// A decision tree, in either form, as nodes with labels.
pub fn outline(session: &mut Session, thing: Cell) -> Result<Option<Outline>> {
    let model = is_model(session.heap(), thing).then(|| model(session, thing)).transpose()?;
    Ok(model.and_then(|model| match &model.kind {
        Kind::Tree(tree) => Some(tree.outline(&model.schema)),
        _ => None,
    }))
}
