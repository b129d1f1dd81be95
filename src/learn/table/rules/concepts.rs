//! Concept trees: generalise an example one value at a time, for as long as no negative is covered.

use fixedbitset::FixedBitSet;

use super::{Rule, RuleList, classes_to_learn, warn_of_contradiction};
use crate::learn::covering::{Step, cover};
use crate::learn::learner::{Constructor, Learner};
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
    options: &["beam", "class"],
    new: Constructor::Table(|options, schema| {
        method(ConceptTree::new(options, schema.only_class(options)?)?, ConceptTree::fit)
    }),
};

pub struct ConceptTree {
    beam: usize,
    class: Option<u32>,
}

/// For each attribute, from the lowest entropy up, the values allowed. One that allows them all
/// is not constrained, and allows a missing value too.
type Concept = Vec<Vec<usize>>;

struct Search<'a> {
    table: &'a Table,
    /// The attributes and their values, in the order of a concept.
    attributes: &'a [(usize, Values)],
    negatives: FixedBitSet,
    beam: usize,
}

impl Default for ConceptTree {
    fn default() -> ConceptTree {
        ConceptTree { beam: 3, class: None }
    }
}

impl ConceptTree {
    pub fn new(options: &Options, class: Option<u32>) -> Result<ConceptTree> {
        Ok(ConceptTree { beam: options.count("beam", 1..)?.unwrap_or(Self::default().beam), class })
    }

    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let mut attributes: Vec<_> = Values::of_all(table)?.into_iter().enumerate().collect();
        attributes.sort_by_cached_key(|&(at, _)| -(gain(table, at) / TOLERANCE).round() as i64);
        let mut rules = Vec::new();
        for class in classes_to_learn(table, self.class) {
            let name = &table.schema.classes[class];
            let negatives = &table.all_rows() ^ &table.rows_of(class);
            let search = Search { table, attributes: &attributes, negatives, beam: self.beam };
            let covering = cover(table.rows_of(class), |left, _| {
                let Some(seed) = left.minimum() else { return Ok(Step::Stop) };
                run.monitor
                    .progress(&format!("{} examples of {name} to cover", left.count_ones(..)));
                run.explain(|| format!("Seed: example {}, of {name}", seed + 1));
                let leaves = search.leaves(seed, run)?;
                let mut covered = FixedBitSet::with_capacity(table.len());
                leaves.iter().for_each(|leaf| covered.union_with(&cover_all(leaf, table)));
                Ok(if leaves.is_empty() {
                    Step::GiveUpOn(seed)
                } else {
                    Step::Learned(leaves, covered)
                })
            })?;
            warn_of_contradiction(table, class, &covering.uncovered, run);
            rules
                .extend(covering.rules.into_iter().flatten().map(|it| Rule::new(table, it, class)));
        }
        Ok(RuleList::new(table, rules, self.class))
    }
}

impl Search<'_> {
    /// The concepts above an example that cannot be generalised further.
    fn leaves(&self, seed: usize, run: &mut Run) -> Result<Vec<Vec<Condition>>> {
        let allowed = |values: &Values| {
            values.of(seed).map_or_else(|| (0..values.len()).collect(), |it| vec![it])
        };
        let root: Concept = self.attributes.iter().map(|(_, values)| allowed(values)).collect();
        if !cover_all(&self.conditions(&root), self.table).is_disjoint(&self.negatives) {
            run.explain(|| "  It cannot be told from an example of another class".into());
            return Ok(Vec::new());
        }
        let (mut level, mut leaves) = (vec![root], Vec::new());
        for depth in 0.. {
            let mut next = Vec::new();
            for concept in &level {
                run.monitor.check()?;
                let children = self.children(concept);
                run.explain(|| {
                    let text = conditions_text(&self.conditions(concept), &self.table.schema);
                    format!(
                        "  Level {depth}: {text}{}",
                        if children.is_empty() { "  (a leaf)" } else { "" }
                    )
                });
                if children.is_empty() {
                    leaves.push(self.conditions(concept));
                }
                next.extend(children);
            }
            // Best are those that allow the fewest values of the attributes of lowest entropy.
            next.sort_by(|a, b| {
                a.iter().map(Vec::len).cmp(b.iter().map(Vec::len)).then_with(|| a.cmp(b))
            });
            next.dedup();
            next.truncate(self.beam);
            if next.is_empty() {
                break;
            }
            level = next;
        }
        Ok(leaves)
    }

    /// The concepts with one more value that cover no negative: no more than could stay in the beam.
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
                let is_safe = match frees_attribute {
                    true => failing_one.is_subset(&passing),
                    false => failing_one.is_disjoint(&values.rows[value]),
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
