//! Concept trees: generalise an example one value at a time, for as long as no negative is covered.

use fixedbitset::FixedBitSet;

use super::RuleList;
use super::seeds::{Conjunction, Cover, cover_from_seeds, rules_by};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::observer::Observer;
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, conditions_text, cover_all};
use crate::learn::table::data::{TOLERANCE, Table};
use crate::learn::table::predictor::method;
use crate::learn::table::tree::gain;
use crate::learn::table::values::Values;
use crate::term::Result;

pub const CONCEPT_TREE: Learner = Learner {
    name: "concept_tree",
    help: "Concepts generalised from examples, one value at a time.",
    options: &["beam", "class", "divide"],
    new: Constructor::Table(|options, schema| {
        method(ConceptTree::new(options, schema.only_class(options)?)?, ConceptTree::fit)
    }),
};

pub struct ConceptTree {
    beam: usize,
    class: Option<u32>,
    divides: bool,
}

/// For each attribute, from the lowest entropy up, the values allowed. One that allows them all
/// is not constrained, and allows a missing value too.
type Concept = Vec<Vec<usize>>;

struct Generaliser<'a> {
    table: &'a Table,
    /// The attributes and their values, in the order of a concept.
    attributes: &'a [(usize, Values)],
    negatives: FixedBitSet,
    beam: usize,
}

impl Default for ConceptTree {
    fn default() -> ConceptTree {
        ConceptTree { beam: 3, class: None, divides: true }
    }
}

impl ConceptTree {
    pub fn new(options: &Options, class: Option<u32>) -> Result<ConceptTree> {
        Ok(ConceptTree {
            beam: options.count("beam", 1..)?.unwrap_or(Self::default().beam),
            class,
            divides: options.flag("divide")?.unwrap_or(true),
        })
    }

    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let cover = |part: &Table, seeds: usize, run: &mut Run| self.cover(part, seeds, run);
        Ok(RuleList::new(table, rules_by(&cover, table, self.divides, run)?, self.class))
    }

    fn cover(&self, table: &Table, seeds: usize, run: &mut Run) -> Result<Option<Cover>> {
        let values = Values::of_all(table, &run.monitor)?;
        let mut attributes: Vec<_> = values.into_iter().enumerate().collect();
        attributes.sort_by_cached_key(|&(at, _)| -(gain(table, at) / TOLERANCE).round() as i64);
        cover_from_seeds(table, self.class, seeds, run, |seed, _, run| {
            let negatives = table.rows_outside(table.classes[seed]);
            Generaliser { table, attributes: &attributes, negatives, beam: self.beam }
                .leaves(seed, run)
        })
    }
}

impl Generaliser<'_> {
    /// Grows the tree of concepts above an example, a level at a time. Gives those that cannot be
    /// generalised further.
    fn leaves(&self, seed: usize, run: &mut Run) -> Result<Vec<Conjunction>> {
        let root = self.most_specific(seed);
        if !cover_all(&self.conditions(&root), self.table).is_disjoint(&self.negatives) {
            run.observer.dead_end("It cannot be told from an example of another class");
            return Ok(Vec::new());
        }
        let (mut level, mut depth, mut leaves) = (vec![root], 0, Vec::new());
        while !level.is_empty() {
            let mut next = Vec::new();
            for concept in &level {
                let children = if run.should_stop()? { Vec::new() } else { self.children(concept) };
                run.observer.concept(self, concept, depth, children.is_empty());
                if children.is_empty() {
                    leaves.push(self.conditions(concept));
                }
                next.extend(children);
            }
            (level, depth) = (self.best(next), depth + 1);
        }
        Ok(leaves)
    }

    fn most_specific(&self, row: usize) -> Concept {
        let allowed = |values: &Values| match values.of(row) {
            Some(value) => vec![value],
            None => (0..values.len()).collect(),
        };
        self.attributes.iter().map(|(_, values)| allowed(values)).collect()
    }

    /// Best are those that allow the fewest values of the attributes of lowest entropy.
    fn best(&self, mut concepts: Vec<Concept>) -> Vec<Concept> {
        concepts.sort_by(|a, b| {
            a.iter().map(Vec::len).cmp(b.iter().map(Vec::len)).then_with(|| a.cmp(b))
        });
        concepts.dedup();
        concepts.truncate(self.beam);
        concepts
    }

    /// The concepts with one more value that cover no negative, as many as the beam holds.
    fn children(&self, concept: &Concept) -> Vec<Concept> {
        // The negatives that fail no constraint so far, and those that fail exactly one.
        let mut failing_none = self.negatives.clone();
        let mut failing_one = FixedBitSet::with_capacity(self.table.len());
        let mut constraints = Vec::new();
        for (at, (_, values)) in self.attributes.iter().enumerate() {
            if concept[at].len() < values.len() {
                let mut passing = FixedBitSet::with_capacity(self.table.len());
                concept[at].iter().for_each(|&value| passing.union_with(&values.rows[value]));
                failing_one.intersect_with(&passing);
                failing_one.union_with(&failing_none);
                failing_none.intersect_with(&passing);
                failing_one.difference_with(&failing_none);
                constraints.push((at, values, passing));
            }
        }
        let mut children = Vec::new();
        for (at, values, passing) in constraints.into_iter().rev() {
            let frees_attribute = concept[at].len() + 1 == values.len();
            for value in 0..values.len() {
                let Err(place) = concept[at].binary_search(&value) else { continue };
                let is_safe = if frees_attribute {
                    failing_one.is_subset(&passing)
                } else {
                    failing_one.is_disjoint(&values.rows[value])
                };
                if is_safe && children.len() < self.beam {
                    let mut child = concept.clone();
                    child[at].insert(place, value);
                    children.push(child);
                }
            }
        }
        children
    }

    fn conditions(&self, concept: &Concept) -> Vec<Condition> {
        let mut constraints: Vec<_> = self.attributes.iter().zip(concept).collect();
        constraints.retain(|((_, values), allowed)| allowed.len() < values.len());
        constraints.sort_by_key(|((attribute, _), _)| attribute);
        constraints
            .into_iter()
            .flat_map(|((_, values), allowed)| values.conditions(allowed))
            .collect()
    }
}

impl Observer {
    fn concept(&mut self, space: &Generaliser, concept: &Concept, depth: usize, is_leaf: bool) {
        self.explain(|| {
            let text = conditions_text(&space.conditions(concept), &space.table.schema);
            format!("  Level {depth}: {text}{}", if is_leaf { "  (a leaf)" } else { "" })
        });
    }
}
