//! Decision trees: ID3, C4.5 and optimal trees.

mod gaps;
mod grow;
mod observer;
mod optimal;
mod prune;
mod split;
mod terms;

pub use grow::{C45, ID3, Settings, best_threshold, choose_attribute, gain, grow};
pub use observer::Stop;
pub use optimal::OPTIMAL_TREE;
pub use prune::{Pessimism, Pruning};
pub use terms::{MAX_NODES, follow_path};

use super::clauses::clause;
use super::condition::{Condition, Order, conjoin};
use super::data::{TOLERANCE, Table, majority};
use super::information::{Case, add, class_counts, total};
use super::predictor::Predictor;
use super::rule_list::Rule;
use super::schema::{Object, Schema};
use super::symbol::Symbol;
use crate::learn::evaluation::Prediction;
use crate::learn::outline::Outline;
use crate::term::{Atom, Cell, Heap, Result};
use crate::text::layout::rounded;

/// No tree is deeper, whether grown or read from a term, so walks over trees may recurse.
pub const MAX_DEPTH: usize = 400;

pub struct Node {
    /// The weight of each class among the training examples that came here. Classes past its end
    /// have none.
    pub counts: Vec<f64>,
    /// The majority here, or the parent's where no example came.
    pub class: u32,
    /// A leaf has none.
    pub test: Option<Test>,
    /// One for each outcome of the test.
    pub children: Vec<Node>,
}

#[derive(Clone)]
pub enum Test {
    /// An attribute, and the value of each branch.
    Values(usize, Vec<u32>),
    /// An attribute and a number. The branches are `=<` and `>`.
    Threshold(usize, f64),
    /// An attribute, and a condition on its value. The second branch takes all else, missing too.
    Holds(usize, Condition),
}

impl Test {
    pub fn attribute(&self) -> usize {
        let (Test::Values(attribute, _)
        | Test::Threshold(attribute, _)
        | Test::Holds(attribute, _)) = self;
        *attribute
    }

    fn outcomes(&self) -> usize {
        match self {
            Test::Values(_, values) => values.len(),
            Test::Threshold(..) | Test::Holds(..) => 2,
        }
    }

    /// What holds of the objects that take a branch.
    pub fn condition(&self, branch: usize) -> Condition {
        match *self {
            Test::Values(attribute, ref values) => Condition::Is(attribute, values[branch]),
            Test::Threshold(attribute, threshold) => {
                Condition::Compare(attribute, [Order::AtMost, Order::Above][branch], threshold)
            }
            Test::Holds(_, ref condition) if branch == 0 => condition.clone(),
            Test::Holds(_, ref condition) => condition.clone().negated(),
        }
    }

    /// The branch for a value, unless it is missing or unseen.
    #[inline]
    fn branch(&self, value: f64) -> Option<usize> {
        match self {
            Test::Holds(_, condition) => Some(usize::from(!condition.holds_of(value))),
            _ if value.is_nan() => None,
            Test::Threshold(_, threshold) => Some(usize::from(value > *threshold)),
            Test::Values(_, values) if values.get(value as usize) == Some(&(value as u32)) => {
                Some(value as usize)
            }
            Test::Values(_, values) => values.iter().position(|&code| code == value as u32),
        }
    }

    /// The cases of each branch. One whose value is missing goes down every branch, in the
    /// proportions of the others.
    fn partition(&self, table: &Table, cases: &[Case]) -> Vec<Vec<Case>> {
        let column = &table.columns[self.attribute()];
        let mut parts = vec![Vec::new(); self.outcomes()];
        let mut unknown = Vec::new();
        for &case in cases {
            match self.branch(column.decode(column.codes[case.row as usize])) {
                Some(branch) => parts[branch].push(case),
                None => unknown.push(case),
            }
        }
        if !unknown.is_empty() {
            let weight = |part: &Vec<Case>| part.iter().map(|case| case.weight).sum::<f64>();
            let known: f64 = parts.iter().map(weight).sum();
            let outcomes = parts.len() as f64;
            for part in &mut parts {
                let share = if known > 0.0 { weight(part) / known } else { 1.0 / outcomes };
                let fractions = unknown.iter().map(|&it| Case { weight: it.weight * share, ..it });
                part.extend(fractions.filter(|case| case.weight > TOLERANCE));
            }
        }
        parts
    }
}

impl Node {
    pub fn leaf(table: &Table, cases: &[Case], parent_class: u32) -> Node {
        let counts = if cases.is_empty() { Vec::new() } else { class_counts(table, cases) };
        let class = if cases.is_empty() { parent_class } else { majority(&counts) };
        Node { counts, class, test: None, children: Vec::new() }
    }

    fn make_leaf(&mut self) {
        (self.test, self.children) = (None, Vec::new());
    }

    pub fn weight(&self) -> f64 {
        total(&self.counts)
    }

    /// The weight of the examples here that are not of its class.
    fn errors(&self) -> f64 {
        (self.weight() - self.counts.get(self.class as usize).unwrap_or(&0.0)).max(0.0)
    }

    /// Whether less than one whole example is of another class.
    fn is_pure(&self) -> bool {
        self.errors() < 1.0 - TOLERANCE
    }

    /// Those to which no example came count too.
    pub fn leaves(&self) -> usize {
        self.children.iter().map(Node::leaves).sum::<usize>().max(1)
    }

    /// Each child, with what holds of the objects that go to it.
    pub fn branches(&self) -> impl Iterator<Item = (Condition, &Node)> {
        let children = self.children.iter().enumerate();
        children.filter_map(|(branch, child)| Some((self.test.as_ref()?.condition(branch), child)))
    }

    pub fn child_for(&self, object: &Object) -> Option<&Node> {
        let test = self.test.as_ref()?;
        self.children.get(test.branch(object[test.attribute()])?)
    }

    fn vote(&self, object: &Object, share: f64, votes: &mut [f64]) {
        let below: f64 = self.children.iter().map(Node::weight).sum();
        if let Some(child) = self.child_for(object) {
            child.vote(object, share, votes);
        } else if below > 0.0 {
            for child in &self.children {
                child.vote(object, share * child.weight() / below, votes);
            }
        } else {
            add(votes, &self.shares(), share);
        }
    }

    /// How a leaf divides its vote between the classes.
    fn shares(&self) -> Vec<f64> {
        if self.weight() > 0.0 && majority(&self.counts) == self.class {
            return self.counts.iter().map(|count| count / self.weight()).collect();
        }
        (0..=self.class).map(|class| f64::from(class == self.class)).collect()
    }

    /// One rule for each leaf, from left to right.
    pub fn rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        self.gather_rules(Vec::new(), &mut rules);
        rules
    }

    fn gather_rules(&self, conditions: Vec<Condition>, rules: &mut Vec<Rule>) {
        for (condition, child) in self.branches() {
            let mut conditions = conditions.clone();
            conjoin(&mut conditions, condition);
            child.gather_rules(conditions, rules);
        }
        if self.test.is_none() {
            rules.push(Rule { conditions, class: self.class, counts: self.counts.clone() });
        }
    }

    /// Rules to be tried in order. The heaviest branch of each test comes last and needs no
    /// condition, so an object with a missing value takes it.
    pub fn decision_list(&self) -> Vec<Rule> {
        let mut branches: Vec<_> = self.branches().filter(|it| it.1.weight() > 0.0).collect();
        branches.sort_by(|a, b| a.1.weight().total_cmp(&b.1.weight()));
        let Some((_, heaviest)) = branches.pop() else {
            return vec![Rule {
                conditions: Vec::new(),
                class: self.class,
                counts: self.counts.clone(),
            }];
        };
        let mut rules = Vec::new();
        for (condition, child) in branches {
            let mut below = child.decision_list();
            below.iter_mut().for_each(|rule| rule.conditions.insert(0, condition.clone()));
            rules.extend(below);
        }
        rules.extend(heaviest.decision_list());
        rules
    }

    /// For a picture, names lose their quotes, each class has a line, and leaves have colours.
    fn to_outline(&self, schema: &Schema, is_picture: bool) -> Outline {
        let text = |it: &Symbol| if is_picture { it.unquoted() } else { it.to_string() };
        let (mut outline, mut pending) = (Outline::default(), vec![(self, None, String::new())]);
        while let Some((node, parent, edge)) = pending.pop() {
            let tested = node.test.as_ref().map(|test| schema.name(test.attribute()));
            let name = text(tested.unwrap_or(&schema.classes[node.class]));
            let counts = if is_picture {
                counts_lines(schema, &node.counts)
            } else {
                format!(" ({})", schema.counts_text(&node.counts))
            };
            let number = outline.add(parent, edge, name, counts);
            outline.nodes[number].colour = tested.is_none().then_some(node.class as usize);
            let branches: Vec<_> = node.branches().collect();
            for (condition, child) in branches.into_iter().rev() {
                let compared = |at, order: Order, limit| {
                    format!("{} {}", order.atom(), schema.number_text(at, limit))
                };
                let edge = match condition {
                    Condition::Is(attribute, value) => text(schema.value(attribute, value)),
                    Condition::Compare(at, order, limit) => compared(at, order, limit),
                    Condition::Not(ref inner) if let Condition::Is(at, value) = **inner => {
                        format!("\\= {}", text(schema.value(at, value)))
                    }
                    Condition::Not(ref inner)
                        if let Condition::Compare(at, order, limit) = **inner =>
                    {
                        compared(at, order.opposite(), limit) + " or ?"
                    }
                    other => other.text(schema),
                };
                pending.push((child, Some(number), edge));
            }
        }
        outline
    }
}

/// A line for each of the largest classes, and one for the rest.
pub fn counts_lines(schema: &Schema, counts: &[f64]) -> String {
    const MOST_LINES: usize = 3;
    let mut classes: Vec<_> =
        counts.iter().zip(schema.classes.symbols()).filter(|it| *it.0 >= 0.05).collect();
    classes.sort_by(|a, b| b.0.total_cmp(a.0));
    let rest =
        classes.split_off(if classes.len() > MOST_LINES { MOST_LINES - 1 } else { classes.len() });
    let mut lines: Vec<String> = classes
        .iter()
        .map(|(count, class)| format!("{} {}", rounded(**count, 1), class.unquoted()))
        .collect();
    if !rest.is_empty() {
        lines.push(format!("{} others", rounded(rest.iter().map(|it| it.0).sum(), 1)));
    }
    if lines.is_empty() { "no examples".into() } else { lines.join("\n") }
}

impl Predictor for Node {
    /// Where a value is missing or unseen, the branches below vote by their weights.
    fn predict(&self, object: &Object, classes: usize) -> Prediction {
        // A leaf to which no example came has the probabilities of the last node that had some.
        let (mut node, mut counts) = (self, &self.counts);
        while let Some(child) = node.child_for(object) {
            node = child;
            if child.weight() > 0.0 {
                counts = &child.counts;
            }
        }
        if node.test.is_none() {
            return Prediction::weighted(node.class, counts);
        }
        let mut votes = vec![0.0; classes];
        node.vote(object, 1.0, &mut votes);
        Prediction::weighted(majority(&votes), &votes)
    }

    fn size(&self) -> usize {
        self.leaves()
    }

    fn text(&self, schema: &Schema) -> String {
        self.to_outline(schema, false).to_text()
    }

    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        Ok(("decision_tree", vec![self.to_term(heap, schema)]))
    }

    fn clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        let of_leaf = |leaf: Rule| clause(heap, schema, name, &leaf.conditions, leaf.class, false);
        let mut clauses: Vec<Cell> = self.rules().into_iter().map(of_leaf).collect();
        if schema.has_gaps && self.needs_values() {
            clauses.extend(self.voting_clauses(heap, schema, name));
        }
        clauses
    }

    fn outline(&self, schema: &Schema) -> Option<Outline> {
        Some(self.to_outline(schema, true))
    }
}
