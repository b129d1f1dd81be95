//! What the table learners give, and its form as a term.

use std::sync::Arc;

use super::bayes::NaiveBayes;
use super::classifier::{Classifier, TARGET, evaluate};
use super::clauses::helper;
use super::context;
use super::forest::Forest;
use super::instances::{Neighbours, Prototypes};
use super::m5::ModelTree;
use super::predictor::Predictor;
use super::rules::{RuleList, VersionSpace};
use super::schema::Schema;
use super::symbol::Dictionary;
use super::tree::Node;
use crate::learn::evaluation::Prediction;
use crate::learn::experiment::Model;
use crate::learn::host::Host;
use crate::learn::learned::Learned;
use crate::term::{Atom, Cell, Functor, Heap, Result, Term};

/// Reads the arguments of a model term after the first, and adds what they mention to the schema.
type Reader = fn(&Heap, &[Cell], &mut Schema) -> Option<Box<dyn Predictor>>;

/// Each kind of model, by the name of its term.
const KINDS: &[(&str, Reader)] = &[
    ("decision_tree", |heap, args, schema| boxed(Node::from_terms(heap, args, schema))),
    ("rules", |heap, args, schema| boxed(RuleList::from_terms(heap, args, schema))),
    ("version_space", |heap, args, schema| boxed(VersionSpace::from_terms(heap, args, schema))),
    ("neighbours", |heap, args, schema| boxed(Neighbours::from_terms(heap, args, schema))),
    ("prototypes", |heap, args, schema| boxed(Prototypes::from_terms(heap, args, schema))),
    ("naive_bayes", |heap, args, schema| boxed(NaiveBayes::from_terms(heap, args, schema))),
    ("forest", |heap, args, schema| boxed(Forest::from_terms(heap, args, schema))),
    ("model_tree", |heap, args, schema| boxed(ModelTree::from_terms(heap, args, schema))),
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
        let mut items = context::items(heap, &self.schema, self.predictor.is_numeric());
        items.extend(self.predictor.context(heap, &self.schema));
        let context = heap.list(&items);
        Ok(heap.compound(name, &[vec![context], parts].concat()))
    }

    fn assert(&self, host: &mut dyn Host, term: Cell, name: Option<Atom>) -> Result<()> {
        let (heap, name) = (host.heap(), name.unwrap_or(TARGET.into()));
        let mut clauses = self.predictor.clauses(heap, &self.schema, name);
        if clauses.is_empty() {
            let (object, class) = (heap.new_var(), heap.new_var());
            let head = heap.compound(name, &[object, class]);
            let fact = helper(name, "model");
            let stored = heap.compound("stored", &[fact.into()]);
            let body = heap.compound("classify", &[stored, object, class]);
            clauses = vec![heap.clause(head, &[body]), heap.compound(fact, &[term])];
        }
        assert_clauses(host, name, &clauses)
    }

    fn text(&self, _: &mut dyn Host) -> Result<String> {
        Ok(self.predictor.text(&self.schema))
    }

    fn evaluate(&self, host: &mut dyn Host, examples: Cell) -> Result<Cell> {
        evaluate(host, self, examples)
    }
}

/// Defines `name/2`. Clauses of other predicates are its helpers', which are replaced and forgotten
/// with it, as invented predicates are.
pub fn assert_clauses(host: &mut dyn Host, name: Atom, clauses: &[Cell]) -> Result<()> {
    let (target, heap) = (Functor::new(name, 2), &*host.heap());
    let head = |clause: Cell| heap.functor(heap.head_and_body(clause)[0]);
    let mut predicates = vec![(target, Vec::new())];
    for &clause in clauses {
        let functor = head(clause).unwrap_or(target);
        match predicates.iter_mut().find(|(other, _)| *other == functor) {
            Some((_, own)) => own.push(clause),
            None => predicates.push((functor, vec![clause])),
        }
    }
    predicates.iter().try_for_each(|(functor, own)| host.replace_learned(*functor, own))?;
    let helpers: Vec<Functor> = predicates[1..].iter().map(|&(helper, _)| helper).collect();
    let outdated = host.declarations().inventions_for(target);
    outdated.into_iter().filter(|old| !helpers.contains(old)).for_each(|old| host.forget(old));
    let inventions = &mut host.declarations().inventions;
    inventions.retain(|&(owner, _)| owner != target);
    inventions.extend(helpers.into_iter().map(|helper| (target, helper)));
    Ok(())
}

impl Classifier for TableModel {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn size(&self) -> usize {
        self.predictor.size()
    }

    fn is_numeric(&self) -> bool {
        self.predictor.is_numeric()
    }

    fn predict(
        &self,
        host: &mut dyn Host,
        _: Cell,
        pairs: &[[Cell; 2]],
        _: &mut Dictionary,
    ) -> Result<Prediction> {
        let object = self.schema.encode_pairs(host.heap(), pairs);
        Ok(self.predictor.predict(&object, self.schema.classes.len()))
    }

    fn reasons(&self, heap: &Heap, pairs: &[[Cell; 2]]) -> String {
        self.predictor.reasons(&self.schema.encode_pairs(heap, pairs), &self.schema)
    }
}

impl TableModel {
    /// Whether a term has the name of one of these models, or of a lecture tree.
    pub fn is_named_by(heap: &Heap, term: Cell) -> bool {
        is_lecture_tree(heap, term)
            || heap.functor(term).is_some_and(|it| KINDS.iter().any(|kind| it.name == kind.0))
    }

    /// Reads a ground, acyclic term.
    pub fn from_term(heap: &Heap, term: Cell) -> Option<TableModel> {
        let Term::Compound(name, &[context, ref parts @ ..]) = heap.view(term) else { return None };
        let mut schema = context::schema(heap, context)?;
        let (_, read) = KINDS.iter().find(|kind| name == kind.0)?;
        let mut predictor = read(heap, parts, &mut schema)?;
        predictor.read_context(heap, context, &mut schema);
        let is_sound = schema.classes.len() > 0 || predictor.is_numeric();
        is_sound.then(|| TableModel { schema: Arc::new(schema), predictor })
    }
}

pub fn is_lecture_tree(heap: &Heap, term: Cell) -> bool {
    heap.functor(term).is_some_and(|it| {
        matches!((it.name.text().as_str(), it.arity), ("tree", 2) | ("leaf", 1) | ("null", 0))
    })
}
