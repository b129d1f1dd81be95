//! The search among the clauses that subsume a bottom clause.

use std::collections::BinaryHeap;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::coverage::Cache;
use super::observer::Observer;
use super::score::{is_acceptable, score};
use super::{Bottom, Context};
use crate::learn::relational::problem::{Coverage, Role, Settings, Strategy};
use crate::learn::relational::proof::{Prover, Theory};
use crate::term::{Record, Result};

/// An acceptable clause.
pub struct Found {
    pub clause: Record,
    pub score: f64,
    /// The positives that it adds to the theory's.
    pub covered: FixedBitSet,
}

/// A clause in the search.
#[derive(Clone)]
pub struct Node {
    /// Literals of the bottom clause, in the order in which they were added.
    pub body: Vec<usize>,
    pub positives: FixedBitSet,
    pub negatives: FixedBitSet,
    /// The sizes of those two sets.
    pub counts: Coverage,
}

impl Node {
    /// The positives and the negatives, each with their count and the range that it must be in.
    pub fn sides(
        &mut self,
        fewest: usize,
        most: usize,
    ) -> [(&mut FixedBitSet, &mut usize, RangeInclusive<usize>); 2] {
        [
            (&mut self.positives, &mut self.counts.positives, fewest..=usize::MAX),
            (&mut self.negatives, &mut self.counts.negatives, 0..=most),
        ]
    }
}

/// The clauses between the empty one and a bottom clause.
pub struct Lattice<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) bottom: &'a Bottom,
    pub(super) theory: &'a Theory,
    pub(super) uncovered: &'a FixedBitSet,
    pub(super) settings: &'a Settings,
    pub(super) seed: usize,
    /// The shortest recursive clauses, and how many more base clauses may be tried with them.
    pub(super) steps: Vec<Record>,
    pub(super) look_aheads: usize,
    best: Option<Found>,
    best_length: usize,
    /// By the length of a clause, how many positives it needs to beat the best.
    fewest: Vec<usize>,
}

/// A random word for a literal. Their exclusive or names a body, whatever its order.
fn mark(literal: usize) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(literal)
}

impl<'a> Lattice<'a> {
    pub(super) fn new(
        context: &'a Context,
        bottom: &'a Bottom,
        seed: usize,
        theory: &'a Theory,
        uncovered: &'a FixedBitSet,
    ) -> Lattice<'a> {
        let settings = &context.task.settings;
        let mut search = Lattice {
            context,
            bottom,
            theory,
            uncovered,
            settings,
            seed,
            steps: Vec::new(),
            look_aheads: 0,
            best: None,
            best_length: 0,
            fewest: vec![0; settings.clause_length],
        };
        search.find_recursive_steps();
        search
    }

    /// The best acceptable clause within the node budget.
    pub fn search(
        &mut self,
        prover: &mut Prover,
        observer: &mut Observer,
    ) -> Result<Option<Found>> {
        observer.saturates(&self.context.examples.all[self.seed], self.bottom);
        let mut cache = prover
            .memo
            .notes
            .take()
            .and_then(|notes| notes.downcast::<Cache>().ok())
            .unwrap_or_default();
        let explored = self.explore(prover, &mut cache, observer);
        prover.memo.notes = Some(cache);
        observer.ends_search(explored?, self.best.is_some());
        Ok(self.best.take())
    }

    fn explore(
        &mut self,
        prover: &mut Prover,
        cache: &mut Cache,
        observer: &mut Observer,
    ) -> Result<usize> {
        let root = self.root(prover, cache)?;
        self.consider(prover, &root, observer)?;
        let (mut agenda, mut nodes) =
            (BinaryHeap::from([self.priority(&root, 0)]), vec![Some(root)]);
        let (mut seen, mut explored) = (FxHashSet::default(), 0);

        while let Some(parent) =
            agenda.pop().and_then(|(_, _, std::cmp::Reverse(node))| nodes[node].take())
        {
            self.context.monitor.check()?;
            if self.length(&parent) + 1 >= self.settings.clause_length {
                continue;
            }
            let signature =
                parent.body.iter().fold(0, |signature, literal| signature ^ mark(*literal));
            let mut child = parent.clone();
            for literal in self.refinements(&parent) {
                if parent.counts.positives < self.fewest_positives(self.length(&parent) + 1) {
                    break;
                }
                if !seen.insert(signature ^ mark(literal)) {
                    continue;
                }
                explored += 1;
                if explored > self.settings.nodes {
                    return Ok(self.settings.nodes);
                }
                child.body.clone_from(&parent.body);
                child.positives.clone_from(&parent.positives);
                child.negatives.clone_from(&parent.negatives);
                child.body.push(literal);
                if self.test(prover, cache, &mut child)?
                    && !self.adds_nothing(&parent, &child)
                    && self.consider(prover, &child, observer)?
                {
                    agenda.push(self.priority(&child, nodes.len()));
                    nodes.push(Some(child.clone()));
                }
            }
        }
        Ok(explored)
    }

    /// The clause with no body, on the examples that match its head.
    fn root(&self, prover: &mut Prover, cache: &mut Cache) -> Result<Node> {
        let (rows, examples) = (&self.context.rows[self.bottom.head], self.context.examples);
        let matching = |numbers: &mut dyn Iterator<Item = usize>| {
            let mut set = FixedBitSet::with_capacity(rows.len());
            set.extend(numbers.filter(|&number| rows[number].is_some()));
            set
        };
        let (positives, negatives) =
            (matching(&mut self.uncovered.ones()), matching(&mut (examples.positives..rows.len())));
        let mut root = Node {
            body: Vec::new(),
            counts: Coverage {
                positives: positives.count_ones(..),
                negatives: negatives.count_ones(..),
            },
            positives,
            negatives,
        };
        for literal in 0..self.bottom.fixed {
            root.body.push(literal);
            self.test_last_part(prover, cache, &mut root, 0, usize::MAX)?;
        }
        Ok(root)
    }

    /// Which variables the head's inputs and the body give values.
    pub(super) fn bound_variables(&self, body: &[usize]) -> FixedBitSet {
        let mut bound = FixedBitSet::with_capacity(self.bottom.variables());
        let head = self.context.task.heads[self.bottom.head].slots.iter().enumerate();
        bound.extend(head.filter(|(_, slot)| slot.0 == Role::Input).map(|(variable, _)| variable));
        bound.extend(body.iter().flat_map(|&literal| self.bottom.literals[literal].variables()));
        bound
    }

    /// The literals whose inputs are ready.
    fn refinements(&self, node: &Node) -> Vec<usize> {
        let bound = self.bound_variables(&node.body);
        let head_width = self.head_width();
        let room =
            self.settings.max_variables.saturating_sub(head_width + bound.count_ones(head_width..));
        let is_ready = |&number: &usize| {
            let literal = &self.bottom.literals[number];
            literal.input_variables().all(|input| bound[input])
                && literal
                    .variables()
                    .filter(|&variable| variable >= head_width && !bound[variable])
                    .count()
                    <= room
                && !node.body.contains(&number)
        };
        (self.bottom.fixed..self.bottom.literals.len()).filter(is_ready).collect()
    }

    /// Finds what a node covers, from what its parent did. Says whether it is worth keeping.
    fn test(&mut self, prover: &mut Prover, cache: &mut Cache, node: &mut Node) -> Result<bool> {
        let length = self.length(node);
        let fewest = self.fewest_positives(length);
        // A clause that cannot grow is of no use once it passes the noise bound.
        let most = if length + 1 >= self.settings.clause_length {
            self.settings.noise
        } else {
            usize::MAX
        };
        if self.is_recursive(&node.body) {
            return self.test_recursive(prover, node, fewest, most);
        }
        self.test_last_part(prover, cache, node, fewest, most)
    }

    fn test_last_part(
        &self,
        prover: &mut Prover,
        cache: &mut Cache,
        node: &mut Node,
        fewest: usize,
        most: usize,
    ) -> Result<bool> {
        let rows = &self.context.rows[self.bottom.head];
        let mut part = cache.last_part(
            self.bottom.head,
            self.head_width(),
            &self.bottom.literals,
            &node.body,
            rows.len(),
        );
        // Whichever test is likelier to rule the clause out goes first.
        let mut sides = node.sides(fewest, most);
        if most != usize::MAX {
            sides.reverse();
        }
        for (examples, total, wanted) in sides {
            let Some(count) = part.filter(prover, rows, examples, wanted)? else {
                return Ok(false);
            };
            *total = count;
        }
        Ok(true)
    }

    /// Whether the last literal only tests the head's inputs, and excludes no negative.
    fn adds_nothing(&self, parent: &Node, child: &Node) -> bool {
        let slots = &self.context.task.heads[self.bottom.head].slots;
        let mut variables =
            child.body.last().into_iter().flat_map(|&last| self.bottom.literals[last].variables());
        child.counts.negatives == parent.counts.negatives
            && variables
                .all(|variable| slots.get(variable).is_some_and(|slot| slot.0 == Role::Input))
    }

    /// Keeps a node if it is the best so far, and says whether to refine it.
    fn consider(
        &mut self,
        prover: &mut Prover,
        node: &Node,
        observer: &mut Observer,
    ) -> Result<bool> {
        let (task, length) = (self.context.task, self.length(node));
        let may_grow = length + 1 < self.settings.clause_length;
        let bound = is_acceptable(self.settings, node.counts, length)
            .then(|| self.bound_variables(&node.body));
        if bound.is_none_or(|bound| bound.count_ones(..self.head_width()) < self.head_width()) {
            return Ok(may_grow);
        }
        let clause = || self.bottom.hypothesis(task, node.body.iter().copied()).to_record(task);
        let mut worth = score(self.settings, node.counts, length);
        if self.look_aheads > 0 && !self.is_recursive(&node.body) {
            self.look_aheads -= 1;
            worth = worth.max(self.score_as_base(prover, &clause(), length)?);
        }
        if self.beats_best(worth, length) {
            let clause = clause();
            let Some(covered) = self.covered_in_theory(prover, &clause, node)? else {
                return Ok(may_grow);
            };
            observer.improves(&clause, node.counts, worth);
            (self.best, self.best_length) = (Some(Found { clause, score: worth, covered }), length);
            self.fewest = (0..self.fewest.len()).map(|length| self.fewest_to_win(length)).collect();
        }
        Ok(may_grow && node.counts.negatives > 0)
    }

    fn beats_best(&self, score: f64, length: usize) -> bool {
        self.best.as_ref().is_none_or(|best| {
            score > best.score || (score == best.score && length < self.best_length)
        })
    }

    /// How many positives a clause must cover if it, or a refinement, is to be the best.
    fn fewest_positives(&self, length: usize) -> usize {
        let least = self.settings.min_positives.max(1);
        // A base clause may cover little by itself.
        if self.look_aheads > 0 {
            return least;
        }
        self.fewest[length].max(least)
    }

    /// The same for a clause with no negatives, to beat the best so far.
    fn fewest_to_win(&self, length: usize) -> usize {
        let (mut low, mut high) = (0, self.context.examples.positives + 1);
        while low < high {
            let middle = low.midpoint(high);
            if self.beats_best(
                score(self.settings, Coverage { positives: middle, negatives: 0 }, length),
                length,
            ) {
                high = middle
            } else {
                low = middle + 1
            }
        }
        low
    }

    fn priority(&self, node: &Node, number: usize) -> (i64, i64, std::cmp::Reverse<usize>) {
        let length = self.length(node);
        let layer =
            if self.settings.search == Strategy::BreadthFirst { -(length as i64) } else { 0 };
        (layer, (score(self.settings, node.counts, length) * 1e6) as i64, std::cmp::Reverse(number))
    }

    fn length(&self, node: &Node) -> usize {
        node.body.len() - self.bottom.fixed
    }

    fn head_width(&self) -> usize {
        self.context.task.heads[self.bottom.head].slots.len()
    }
}
