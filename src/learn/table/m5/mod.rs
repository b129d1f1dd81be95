//! Model trees, for a numeric class: a tree of questions, with a linear formula at each leaf.

mod grow;
mod inputs;
mod regression;

use std::collections::BTreeSet;

pub use grow::M5;

use super::branching::{Branching, TreeReader};
use super::clauses::{clause_from_text, formula_clause, helper, with_helpers};
use super::condition::{Condition, conjoin, number_text};
use super::data::tidy;
use super::predictor::Predictor;
use super::schema::{Object, Schema, UNSEEN, number_term, pairs};
use super::tree::MAX_NODES;
use crate::learn::evaluation::Prediction;
use crate::learn::options::finite;
use crate::learn::outline::Outline;
use crate::term::{Atom, Cell, Heap, Result};
use crate::text::layout::counted;

pub struct ModelTree {
    /// For each attribute, the mean or the commonest value, which stands in for a missing one.
    usual: Vec<(usize, f64)>,
    tree: Branching<Leaf>,
}

struct Leaf {
    constant: f64,
    terms: Vec<(f64, Variable)>,
    examples: usize,
}

/// A numeric attribute, which has no `values`. Or else 1 if a nominal one has one of them, and 0.
#[derive(Clone)]
struct Variable {
    attribute: usize,
    values: Vec<u32>,
}

impl Variable {
    fn condition(&self) -> Option<Condition> {
        (!self.values.is_empty()).then(|| Condition::one_of(self.attribute, self.values.clone()))
    }

    fn of(&self, object: &Object) -> f64 {
        let value = object[self.attribute];
        if self.values.is_empty() { value } else { self.values.contains(&(value as u32)).into() }
    }
}

impl Leaf {
    /// Keeps the fewest digits that move no prediction by more than `tolerance`, given the `largest`
    /// size of each attribute. So the formula that is printed is the one that is used.
    fn shorten(&mut self, largest: &[f64], tolerance: f64) {
        let tolerance = tolerance / (1 + self.terms.len()) as f64;
        let shorten = |number: &mut f64, scale: f64| {
            let exact = *number;
            let mut rounded =
                (3..12).filter_map(|digits| format!("{exact:.digits$e}").parse().ok());
            *number =
                rounded.find(|it: &f64| (it - exact).abs() * scale <= tolerance).unwrap_or(exact);
        };
        shorten(&mut self.constant, 1.0);
        for (coefficient, variable) in &mut self.terms {
            shorten(
                coefficient,
                if variable.values.is_empty() { largest[variable.attribute] } else { 1.0 },
            );
        }
    }

    /// The constant and each term, with their signs.
    fn parts(&self, schema: &Schema) -> Vec<String> {
        let term = |(coefficient, variable): &(f64, Variable)| {
            let name = match variable.condition() {
                Some(condition) => format!("({})", condition.text(schema)),
                None => schema.name(variable.attribute).to_string(),
            };
            format!(
                "{} {} * {name}",
                if *coefficient < 0.0 { '-' } else { '+' },
                number_text(coefficient.abs())
            )
        };
        [number_text(self.constant)].into_iter().chain(self.terms.iter().map(term)).collect()
    }

    /// `leaf(Constant, [Coefficient * Attribute, Coefficient * Condition, ...], Examples)`.
    fn to_term(&self, heap: &mut Heap, schema: &Schema) -> Cell {
        let terms = heap.list_of(&self.terms, |heap, (coefficient, variable)| {
            let variable = match variable.condition() {
                Some(condition) => condition.to_term(heap, schema),
                None => schema.name(variable.attribute).to_term(heap),
            };
            let coefficient = heap.float(*coefficient);
            heap.compound("*", &[coefficient, variable])
        });
        let constant = heap.float(self.constant);
        heap.compound("leaf", &[constant, terms, Cell::count(self.examples)])
    }

    fn from_term(heap: &Heap, term: Cell, schema: &mut Schema) -> Option<Leaf> {
        let [constant, terms, examples] = heap.match_compound(term, "leaf")?;
        let read = |term: Cell| {
            let [coefficient, variable] = heap.match_compound(term, "*")?;
            let (attribute, values) = match Condition::read(heap, variable, schema) {
                Some(Condition::Is(attribute, value)) => (attribute, vec![value]),
                Some(Condition::In(attribute, values)) if !values.is_empty() => (attribute, values),
                Some(_) => return None,
                None => (schema.mention(heap, variable, true)?, Vec::new()),
            };
            Some((finite(heap, coefficient)?, Variable { attribute, values }))
        };
        let terms = heap.expect_list(terms).ok()?.into_iter().map(read).collect::<Option<_>>()?;
        Some(Leaf {
            constant: finite(heap, constant)?,
            terms,
            examples: heap.expect_count(examples).ok()?,
        })
    }
}

/// What holds of the objects that fail a condition, once their missing values are filled in.
fn opposite(condition: &Condition, schema: &Schema) -> Condition {
    let others = |attribute: usize, values: &[u32]| {
        let all = 0..schema.attributes[attribute].values.len() as u32;
        Condition::one_of(attribute, all.filter(|value| !values.contains(value)).collect())
    };
    match *condition {
        Condition::Compare(at, order, threshold) => {
            Condition::Compare(at, order.opposite(), threshold)
        }
        Condition::Is(attribute, value) => others(attribute, &[value]),
        Condition::In(attribute, ref values) => others(attribute, values),
        _ => condition.clone().negated(),
    }
}

impl ModelTree {
    pub fn constant(constant: f64, examples: usize) -> ModelTree {
        let leaf = Leaf { constant: tidy(constant), terms: Vec::new(), examples };
        ModelTree { usual: Vec::new(), tree: Branching::Leaf(leaf) }
    }

    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<ModelTree> {
        let &[usual, tree] = terms else { return None };
        let tree = TreeReader { heap, schema, leaf: Leaf::from_term, nodes_left: MAX_NODES }
            .read(tree, 0)?;
        let usual = schema.encode_pairs(heap, &pairs(heap, usual)?).into_iter().enumerate();
        Some(ModelTree {
            usual: usual
                .filter(|(_, value)| value.is_finite() && *value != f64::from(UNSEEN))
                .collect(),
            tree,
        })
    }

    fn usual_term(&self, heap: &mut Heap, schema: &Schema) -> Cell {
        heap.list_of(&self.usual, |heap, &(at, value)| {
            let value = if schema.attributes[at].is_numeric {
                number_term(heap, value)
            } else {
                schema.value(at, value as u32).to_term(heap)
            };
            schema.pair(heap, at, value)
        })
    }

    /// The clause that fills in what an object lacks, and hands it to the clauses of the leaves.
    fn filling_clause(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Cell {
        const BODY: &str = "
            findall(A = V,
                    ( member(A = Default, Usual), memberchk(A = Values, Kinds),
                      (   memberchk(A = V, Object),
                          ( Values == numeric -> number(V), abs(V) < 1.0e308 ; memberchk(V, Values) )
                      ->  true
                      ;   V = Default
                      ) ),
                    Filled),
            $complete(Filled, Class)";
        let kinds = heap.list_of(&self.usual, |heap, &(at, _)| {
            let values = schema.attributes[at].to_term(heap);
            schema.pair(heap, at, values)
        });
        let (body, values) = (
            with_helpers(heap, BODY, name),
            [("Usual", self.usual_term(heap, schema)), ("Kinds", kinds)],
        );
        clause_from_text(heap, schema, name, &body, &values)
    }

    /// The questions, and at each leaf what `describe` makes of it: a text, and its detail.
    fn to_outline(
        &self,
        schema: &Schema,
        mut describe: impl FnMut(&Leaf) -> [String; 2],
    ) -> Outline {
        let (mut outline, mut pending) = (Outline::default(), vec![(&self.tree, None, "")]);
        while let Some((tree, parent, edge)) = pending.pop() {
            match tree {
                Branching::Leaf(leaf) => {
                    let [text, detail] = describe(leaf);
                    outline.add(parent, edge.into(), text, detail);
                }
                Branching::If(fork) => {
                    let node = outline.add(
                        parent,
                        edge.into(),
                        fork.condition.text(schema),
                        String::new(),
                    );
                    pending.extend([(&fork.no, Some(node), "no"), (&fork.yes, Some(node), "yes")]);
                }
            }
        }
        outline
    }
}

impl Predictor for ModelTree {
    fn predict(&self, object: &Object, _: usize) -> Prediction {
        let mut object = object.to_vec();
        for &(attribute, usual) in &self.usual {
            if !object[attribute].is_finite() || object[attribute] == f64::from(UNSEEN) {
                object[attribute] = usual;
            }
        }
        let Leaf { constant, terms, .. } = self.tree.leaf_for(&object);
        let sum = terms.iter().fold(*constant, |sum, (times, it)| sum + times * it.of(&object));
        Prediction::Number(if sum.is_finite() { sum } else { *constant })
    }

    fn is_numeric(&self) -> bool {
        true
    }

    fn size(&self) -> usize {
        self.tree.leaves()
    }

    /// A formula that would not fit beside its leaf stands below the tree, a term to a line.
    fn text(&self, schema: &Schema) -> String {
        const WIDEST: usize = 60;
        let (mut formulas, mut dates) = (Vec::new(), BTreeSet::new());
        let outline = self.to_outline(schema, |leaf| {
            let (parts, examples) = (leaf.parts(schema), counted(leaf.examples, "example"));
            let mut text = parts.join(" ");
            dates.extend(
                leaf.terms
                    .iter()
                    .map(|(_, it)| it.attribute)
                    .filter(|&at| schema.attributes[at].is_numeric && schema.is_date(at)),
            );
            if text.len() > WIDEST {
                text = format!("formula {}", formulas.len() + 1);
                formulas.push(format!("\n{text} = {}\n", parts.join("\n    ")));
            }
            [text, format!(" ({examples})")]
        });
        let remark = |at| format!("In a formula, {} is a year with a fraction.\n", schema.name(at));
        outline.to_text() + &formulas.concat() + &dates.into_iter().map(remark).collect::<String>()
    }

    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        let usual = self.usual_term(heap, schema);
        let tree = self.tree.to_term(heap, schema, &|heap, leaf| leaf.to_term(heap, schema));
        Ok(("model_tree", vec![usual, tree]))
    }

    fn clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        let (mut clauses, mut pending) = (Vec::new(), vec![(&self.tree, Vec::new())]);
        let fills = schema.has_gaps && !self.usual.is_empty();
        if fills {
            clauses.push(self.filling_clause(heap, schema, name));
        }
        let name = if fills { helper(name, "complete") } else { name };
        while let Some((tree, path)) = pending.pop() {
            match tree {
                Branching::Leaf(Leaf { constant, terms, .. }) => {
                    let terms =
                        terms.iter().map(|(times, it)| (*times, it.attribute, &it.values[..]));
                    clauses.push(formula_clause(heap, schema, name, &path, *constant, terms));
                }
                Branching::If(fork) => {
                    let (mut yes, mut no) = (path.clone(), path);
                    conjoin(&mut yes, fork.condition.clone());
                    conjoin(&mut no, opposite(&fork.condition, schema));
                    pending.extend([(&fork.no, no), (&fork.yes, yes)]);
                }
            }
        }
        clauses
    }

    fn outline(&self, schema: &Schema) -> Option<Outline> {
        let mut outline = self.to_outline(schema, |leaf| {
            let (parts, examples) = (leaf.parts(schema), counted(leaf.examples, "example"));
            [parts[0].clone(), [&parts[1..], &[examples]].concat().join("\n")]
        });
        for label in outline.nodes.iter_mut().flat_map(|it| [&mut it.text, &mut it.detail]) {
            *label = label.replace("\\'", "’").replace('\'', "");
        }
        Some(outline)
    }
}
