//! What the table learners give, and its form as a term.

use std::sync::Arc;

use super::clauses::clause;
use super::instances::{Neighbours, Prototypes};
use super::rules::{RuleList, VersionSpace};
use super::schema::{Attribute, Object, Schema, number_term};
use super::symbol::Symbol;
use super::tree::Node;
use crate::learn::options::finite;
use crate::term::{Atom, Cell, Heap, Term};

pub struct Model {
    pub schema: Arc<Schema>,
    pub kind: Kind,
}

pub enum Kind {
    Tree(Node),
    Rules(RuleList),
    VersionSpace(VersionSpace),
    Neighbours(Neighbours),
    Prototypes(Prototypes),
}

impl Model {
    pub fn classify(&self, object: &Object) -> u32 {
        let classes = self.schema.classes.len();
        match &self.kind {
            Kind::Tree(tree) => tree.classify(object, classes),
            Kind::Rules(rules) | Kind::VersionSpace(VersionSpace { specific: rules, .. }) => {
                rules.classify(object)
            }
            Kind::Neighbours(neighbours) => neighbours.classify(object, classes),
            Kind::Prototypes(prototypes) => prototypes.classify(object),
        }
    }

    /// How many leaves, rules, examples or prototypes it has.
    pub fn size(&self) -> usize {
        match &self.kind {
            Kind::Tree(tree) => tree.leaves(),
            Kind::Rules(list) | Kind::VersionSpace(VersionSpace { specific: list, .. }) => {
                list.rules.len()
            }
            Kind::Neighbours(neighbours) => neighbours.len(),
            Kind::Prototypes(prototypes) => prototypes.len(),
        }
    }

    pub fn text(&self) -> String {
        match &self.kind {
            Kind::Tree(tree) => tree.outline(&self.schema).to_text(),
            Kind::Rules(rules) => rules.text(&self.schema),
            Kind::VersionSpace(space) => space.text(&self.schema),
            Kind::Neighbours(neighbours) => neighbours.text(&self.schema),
            Kind::Prototypes(prototypes) => prototypes.text(&self.schema),
        }
    }

    /// The clauses of `name/2` that answer as the model does. `term` is the model's own term.
    pub fn clauses(&self, heap: &mut Heap, name: Atom, term: Cell) -> Vec<Cell> {
        let schema = &self.schema;
        match &self.kind {
            Kind::Tree(tree) => (tree.rules().iter())
                .map(|leaf| clause(heap, schema, name, &leaf.conditions, leaf.class, false))
                .collect(),
            Kind::Rules(list) | Kind::VersionSpace(VersionSpace { specific: list, .. }) => {
                let mut clauses: Vec<Cell> = (list.rules.iter())
                    .map(|rule| clause(heap, schema, name, &rule.conditions, rule.class, true))
                    .collect();
                clauses.push(clause(heap, schema, name, &[], list.default, false));
                clauses
            }
            Kind::Neighbours(_) | Kind::Prototypes(_) => {
                let (object, class) = (heap.new_var(), heap.new_var());
                let head = heap.compound(name, &[object, class]);
                let body = heap.compound("classify", &[term, object, class]);
                vec![heap.clause(head, &[body])]
            }
        }
    }

    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let schema = &self.schema;
        let (name, parts) = match &self.kind {
            Kind::Tree(tree) => ("decision_tree", vec![tree.to_term(heap, schema)]),
            Kind::Rules(rules) => ("rules", rules.to_terms(heap, schema)),
            Kind::VersionSpace(space) => ("version_space", space.to_terms(heap, schema)),
            Kind::Neighbours(neighbours) => ("neighbours", neighbours.to_terms(heap, schema)),
            Kind::Prototypes(prototypes) => ("prototypes", prototypes.to_terms(heap, schema)),
        };
        let context = context_term(heap, schema);
        heap.compound(name, &[vec![context], parts].concat())
    }

    /// Whether a term has the name of one of these models, or of a lecture tree.
    pub fn is_named_by(heap: &Heap, term: Cell) -> bool {
        let names = ["decision_tree", "rules", "version_space", "neighbours", "prototypes"];
        is_lecture_tree(heap, term)
            || heap.functor(term).is_some_and(|it| names.iter().any(|&name| it.name == name))
    }

    /// Reads a ground, acyclic term.
    pub fn from_term(heap: &Heap, term: Cell) -> Option<Model> {
        let Term::Compound(name, &[context, ref parts @ ..]) = heap.view(term) else { return None };
        let mut schema = context_from_term(heap, context)?;
        let known = &mut schema;
        let kind = match (name.text().as_str(), parts) {
            ("decision_tree", &[root]) => Kind::Tree(Node::from_term(heap, root, known)?),
            ("rules", _) => Kind::Rules(RuleList::from_terms(heap, parts, known)?),
            ("version_space", _) => {
                Kind::VersionSpace(VersionSpace::from_terms(heap, parts, known)?)
            }
            ("neighbours", _) => Kind::Neighbours(Neighbours::from_terms(heap, parts, known)?),
            ("prototypes", _) => Kind::Prototypes(Prototypes::from_terms(heap, parts, known)?),
            _ => return None,
        };
        (schema.classes.len() > 0).then(|| Model { schema: Arc::new(schema), kind })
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
        (values.len() == cuts.len() + 1).then_some(())?;
        schema.add(
            Symbol::new(heap, name),
            Attribute { is_numeric: false, values, cuts: Some(cuts) },
        );
    }
    Some(schema)
}

/// `[Class-Count, ...]`, for the classes that have examples.
pub fn counts_term(heap: &mut Heap, counts: &[f64], schema: &Schema) -> Cell {
    let counts = counts.iter().map(|count| (count * 1e6).round() / 1e6);
    let counts = schema.classes.symbols().iter().zip(counts).filter(|&(_, count)| count > 0.0);
    heap.list_of(counts, |heap, (class, count)| {
        let pair = [class.to_term(heap), number_term(heap, count)];
        heap.compound(Atom::MINUS, &pair)
    })
}

pub fn counts_from_term(heap: &Heap, list: Cell, schema: &mut Schema) -> Option<Vec<f64>> {
    let mut counts = Vec::new();
    for pair in heap.expect_list(list).ok()? {
        let [class, count] = heap.match_compound(pair, Atom::MINUS)?;
        let class = schema.classes.add_term(heap, class) as usize;
        counts.resize(counts.len().max(class + 1), 0.0);
        counts[class] = finite(heap, count).filter(|&count| count >= 0.0)?;
    }
    Some(counts)
}
