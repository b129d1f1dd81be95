//! What the table learners give, and its form as a term.

use std::sync::Arc;

use super::examples::parts;
use super::instances::{Neighbours, Prototypes};
use super::predictor::Predictor;
use super::rules::{RuleList, VersionSpace};
use super::schema::{Attribute, Schema, number_term};
use super::symbol::{Dictionary, Symbol};
use super::tree::Node;
use crate::learn::evaluation::Report;
use crate::learn::experiment::Model;
use crate::learn::host::Host;
use crate::learn::options::finite;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result, Term};

/// What a table learner asserts, unless `as(Name)` gives another name.
const TARGET: &str = "class_of";

/// Reads the arguments of a model term after the first, and adds what they mention to the schema.
type Reader = fn(&Heap, &[Cell], &mut Schema) -> Option<Box<dyn Predictor>>;

/// Each kind of model, by the name of its term.
const KINDS: &[(&str, Reader)] = &[
    ("decision_tree", |heap, args, schema| boxed(Node::from_terms(heap, args, schema))),
    ("rules", |heap, args, schema| boxed(RuleList::from_terms(heap, args, schema))),
    ("version_space", |heap, args, schema| boxed(VersionSpace::from_terms(heap, args, schema))),
    ("neighbours", |heap, args, schema| boxed(Neighbours::from_terms(heap, args, schema))),
    ("prototypes", |heap, args, schema| boxed(Prototypes::from_terms(heap, args, schema))),
];

fn boxed(predictor: Option<impl Predictor>) -> Option<Box<dyn Predictor>> {
    Some(Box::new(predictor?))
}

pub struct TableModel {
    pub schema: Arc<Schema>,
    pub predictor: Box<dyn Predictor>,
}

impl Model for TableModel {
    fn to_term(&self, heap: &mut Heap) -> Result<Cell> {
        let (name, parts) = self.predictor.to_terms(heap, &self.schema)?;
        let context = context_term(heap, &self.schema);
        Ok(heap.compound(name, &[vec![context], parts].concat()))
    }

    fn assert(&self, host: &mut dyn Host, term: Cell, name: Option<Atom>) -> Result<()> {
        let (heap, name) = (host.heap(), name.unwrap_or(TARGET.into()));
        let mut clauses = self.predictor.clauses(heap, &self.schema, name);
        if clauses.is_empty() {
            let (object, class) = (heap.new_var(), heap.new_var());
            let head = heap.compound(name, &[object, class]);
            let body = heap.compound("classify", &[term, object, class]);
            clauses.push(heap.clause(head, &[body]));
        }
        host.replace_learned(Functor::new(name, 2), &clauses)
    }

    fn text(&self, _: &mut dyn Host) -> Result<String> {
        Ok(self.predictor.text(&self.schema))
    }

    fn evaluate(&self, host: &mut dyn Host, examples: Cell) -> Result<Cell> {
        let classes = self.schema.classes.clone();
        score(host, examples, classes, self.predictor.size(), |host, _, pairs, _| {
            Ok(self.classify(host.heap(), pairs))
        })
    }
}

/// A report on a list of examples. `predict` takes an object, as a term and as its pairs.
pub fn score(
    host: &mut dyn Host,
    list: Cell,
    mut classes: Dictionary,
    size: usize,
    predict: impl Fn(&mut dyn Host, Cell, &[[Cell; 2]], &mut Dictionary) -> Result<u32>,
) -> Result<Cell> {
    let examples = host.heap().expect_list(list)?;
    if examples.is_empty() {
        let cause = "there are no examples to score on";
        return Err(Error::domain("non_empty_list", list).because(cause));
    }
    let (monitor, mut outcomes) = (host.monitor(), Vec::new());
    for example in examples {
        monitor.check()?;
        let heap = host.heap();
        let ((class, pairs), object) = (parts(heap, example)?, heap.args(example)[1]);
        let actual = classes.find(heap, class).unwrap_or_else(|| classes.add_term(heap, class));
        outcomes.push((actual, predict(host, object, &pairs, &mut classes)?));
    }
    let mut report = Report::new(classes.len(), size);
    for (actual, predicted) in outcomes {
        report.record(actual as usize, predicted as usize);
    }
    Ok(report_term(host.heap(), &report, &classes))
}

pub fn report_term(heap: &mut Heap, report: &Report, classes: &Dictionary) -> Cell {
    let names: Vec<Cell> = classes.symbols().iter().map(|class| class.to_term(heap)).collect();
    report.to_term(heap, &names, None)
}

impl TableModel {
    pub fn classify(&self, heap: &Heap, pairs: &[[Cell; 2]]) -> u32 {
        self.predictor.classify(&self.schema.encode_pairs(heap, pairs), self.schema.classes.len())
    }

    /// Whether a term has the name of one of these models, or of a lecture tree.
    pub fn is_named_by(heap: &Heap, term: Cell) -> bool {
        is_lecture_tree(heap, term)
            || heap.functor(term).is_some_and(|it| KINDS.iter().any(|kind| it.name == kind.0))
    }

    /// Reads a ground, acyclic term.
    pub fn from_term(heap: &Heap, term: Cell) -> Option<TableModel> {
        let Term::Compound(name, &[context, ref parts @ ..]) = heap.view(term) else { return None };
        let mut schema = context_from_term(heap, context)?;
        let (_, read) = KINDS.iter().find(|kind| name == kind.0)?;
        let predictor = read(heap, parts, &mut schema)?;
        (schema.classes.len() > 0).then(|| TableModel { schema: Arc::new(schema), predictor })
    }
}

pub fn is_lecture_tree(heap: &Heap, term: Cell) -> bool {
    heap.functor(term).is_some_and(|it| {
        matches!((it.name.text().as_str(), it.arity), ("tree", 2) | ("leaf", 1) | ("null", 0))
    })
}

/// `[classes(Classes), ranges(Attribute, Cuts, Names), ...]`.
fn context_term(heap: &mut Heap, schema: &Schema) -> Cell {
    let classes = schema.classes.to_term(heap);
    let mut items = vec![heap.compound("classes", &[classes])];
    for (number, attribute) in schema.attributes.iter().enumerate() {
        if let Some(cuts) = &attribute.cuts {
            let cuts = heap.list_of(cuts, |heap, &cut| number_term(heap, cut));
            let args = [schema.name(number).to_term(heap), cuts, attribute.to_term(heap)];
            items.push(heap.compound("ranges", &args));
        }
    }
    heap.list(&items)
}

fn context_from_term(heap: &Heap, context: Cell) -> Option<Schema> {
    let mut schema = Schema::default();
    for item in heap.expect_list(context).ok()? {
        if let Some([classes]) = heap.match_compound(item, "classes") {
            let classes = heap.expect_list(classes).ok()?.into_iter();
            schema.classes = classes.map(|class| Symbol::new(heap, class)).collect();
            continue;
        }
        let [name, cuts, names] = heap.match_compound(item, "ranges")?;
        let cuts = heap.expect_list(cuts).ok()?.into_iter().map(|cut| finite(heap, cut));
        let cuts: Vec<f64> = cuts.collect::<Option<_>>()?;
        let values = Attribute::from_term(heap, name, names).ok()?.values;
        if values.len() != cuts.len() + 1 {
            return None;
        }
        schema.add(
            Symbol::new(heap, name),
            Attribute { is_numeric: false, values, cuts: Some(cuts) },
        );
    }
    Some(schema)
}
