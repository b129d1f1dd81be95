//! The search among the clauses that subsume a bottom clause.

use std::collections::BTreeMap;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::take;
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::attempt::{Attempt, Found};
use super::coverage::Cache;
use super::observer::Observer;
use super::score::Scorer;
use super::{Bottom, Context};
use crate::learn::relational::problem::{Coverage, Role, Settings, Strategy};
use crate::learn::relational::proof::{Prover, Theory};
use crate::term::{Record, Result};

/// What the budget is charged for a step of saturation, a node and an inference.
const SATURATION_WORK: u64 = 120;
const NODE_WORK: u64 = 100;
const INFERENCE_WORK: u64 = 12;
/// The cache makes the real work of a test depend on the thread. So one test in this many is
/// measured, on two examples and without the cache, and stands for the others.
const MEASURED: u64 = 16;
/// The nodes that wait on one thread may take this part of the memory limit.
const MEMORY_SHARE: usize = 16;
const USUAL_LENGTH: usize = 7;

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
    pub(super) bottom: Bottom,
    /// How many of its literals came from saturation, and not from lazy evaluation.
    pub(super) saturated: usize,
    pub(super) scorer: Scorer<'a>,
    pub(super) theory: &'a Theory,
    pub(super) uncovered: &'a FixedBitSet,
    pub(super) settings: &'a Settings,
    pub(super) seed: usize,
    /// The shortest recursive clauses, and how many more base clauses may be tried with them.
    pub(super) steps: Vec<Record>,
    pub(super) look_aheads: usize,
    best: Option<Found>,
    best_length: usize,
    /// Whether some clause would have been refined, but for its length.
    has_hit_length: bool,
    /// How many parts have been tested, and the work that is not yet charged for that.
    tests: u64,
    work: u64,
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
        bottom: Bottom,
        seed: usize,
        theory: &'a Theory,
        uncovered: &'a FixedBitSet,
    ) -> Lattice<'a> {
        let settings = &context.task.settings;
        let totals = Coverage {
            positives: uncovered.count_ones(..),
            negatives: context.examples.negatives().len(),
        };
        let mut search = Lattice {
            context,
            saturated: bottom.literals.len(),
            bottom,
            scorer: Scorer { settings, totals },
            theory,
            uncovered,
            settings,
            seed,
            steps: Vec::new(),
            look_aheads: 0,
            best: None,
            best_length: 0,
            has_hit_length: false,
            tests: 0,
            work: 0,
            fewest: vec![0; settings.clause_length],
        };
        search.find_recursive_steps();
        search
    }

    /// Gives the attempt the best acceptable clause within the bounds.
    pub fn search(mut self, prover: &mut Prover, attempt: &mut Attempt) -> Result<()> {
        attempt.observer.saturates(&self.context.examples.all[self.seed], &self.bottom);
        attempt.work += SATURATION_WORK * (self.saturated + self.bottom.steps) as u64;
        attempt.is_bottom_cut_short |= self.bottom.is_cut_short;
        let mut cache = prover.memo.take_notes::<Cache>();
        let explored = self.explore(prover, &mut cache, attempt);
        prover.memo.notes = Some(cache);
        attempt.observer.ends_search(explored?, self.best.is_some());
        attempt.keep_if_best(self.best);
        Ok(())
    }

    /// Refines the best open clause again and again, and gives the number of clauses tried.
    fn explore(
        &mut self,
        prover: &mut Prover,
        cache: &mut Cache,
        attempt: &mut Attempt,
    ) -> Result<usize> {
        prover.inferences = 0;
        let root = self.root(prover, cache)?;
        self.consider(prover, &root, &mut attempt.observer)?;
        let room = self.context.task.memory_limit / MEMORY_SHARE / (200 + root.positives.len() / 4);
        let mut agenda = BTreeMap::from([(self.priority(&root, 0), root)]);
        let (mut seen, mut explored) = (FxHashSet::default(), 0);
        while let Some((_, parent)) = agenda.pop_last() {
            self.context.monitor.check()?;
            prover.trim();
            if self.length(&parent) + 1 >= self.max_length() {
                continue;
            }
            let signature = parent.body.iter().fold(0, |signature, it| signature ^ mark(*it));
            let mut child = parent.clone();
            attempt.work += 4 * self.saturated as u64;
            for literal in self.evaluate_lazy(prover, &parent, self.refinements(&parent))? {
                if parent.counts.positives < self.fewest_positives(self.length(&parent) + 1) {
                    break;
                }
                if !seen.insert(signature ^ mark(literal)) {
                    continue;
                }
                if explored == self.settings.nodes {
                    attempt.bounds_reached.push(format!("nodes {explored}"));
                    return Ok(explored);
                }
                if attempt.work > attempt.allowance
                    || (explored % 64 == 0 && self.context.monitor.is_out_of_time())
                {
                    return Ok(explored);
                }
                explored += 1;
                child.body.clone_from(&parent.body);
                child.positives.clone_from(&parent.positives);
                child.negatives.clone_from(&parent.negatives);
                child.body.push(literal);
                child.counts = parent.counts;
                attempt.work += NODE_WORK
                    + child.positives.len() as u64 / 32
                    + take(&mut self.work)
                    + INFERENCE_WORK * take(&mut prover.inferences);
                if !self.is_pruned(prover, &child)?
                    && self.test(prover, cache, &mut child)?
                    && !self.adds_nothing(&parent, &child)
                    && self.consider(prover, &child, &mut attempt.observer)?
                {
                    let mut priority = self.priority(&child, explored);
                    // A clause that only a constraint keeps from being learned is refined last.
                    if !self.context.task.constraints.is_empty()
                        && prover.breaks_constraint(self.theory, &self.clause(&child))?
                    {
                        priority.1 = i64::MIN;
                    }
                    agenda.insert(priority, child.clone());
                    if agenda.len() > room {
                        agenda.pop_first();
                    }
                }
            }
        }
        attempt.bounds_reached.extend(
            self.has_hit_length.then(|| format!("clauselength {}", self.settings.clause_length)),
        );
        Ok(explored)
    }

    fn clause(&self, node: &Node) -> Record {
        let task = self.context.task;
        self.bottom.hypothesis(task, node.body.iter().copied()).to_record(task)
    }

    fn is_pruned(&self, prover: &mut Prover, node: &Node) -> Result<bool> {
        Ok(self.context.task.has_prune && prover.is_pruned(&self.clause(node))?)
    }

    /// Whether the body gives the head's outputs, and meets the demands of Popper's bias.
    fn is_finished(&self, node: &Node) -> bool {
        let (task, bound) = (self.context.task, self.bound_variables(&node.body));
        let count = |kind| bound.ones().filter(|&it| self.bottom.kinds[it] == kind).count();
        bound.count_ones(..self.head_width()) == self.head_width()
            && self.unused_arguments(&node.body) == 0
            && task.single_types.iter().all(|&kind| count(kind) == 1)
    }

    /// How many of the head's arguments the body must still use.
    fn unused_arguments(&self, body: &[usize]) -> usize {
        let required = self.context.task.bias.used_in_body(false);
        let is_used = |slot| {
            body.iter().flat_map(|&it| self.bottom.literals[it].variables()).any(|it| it == slot)
        };
        (0..self.head_width()).filter(|&slot| required >> slot & 1 == 1 && !is_used(slot)).count()
    }

    /// The clause with no body, on the examples that match its head.
    fn root(&mut self, prover: &mut Prover, cache: &mut Cache) -> Result<Node> {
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
        // As in Aleph, literals then keep their order, so no other order escapes prune/1.
        let last = node.body.iter().copied().filter(|&it| it < self.saturated).max();
        let first = last.filter(|_| self.context.task.has_constraints()).map_or(0, |it| it + 1);
        (first.max(self.bottom.fixed)..self.saturated).filter(is_ready).collect()
    }

    /// Finds what a node covers, from what its parent did. Says whether it is worth keeping.
    fn test(&mut self, prover: &mut Prover, cache: &mut Cache, node: &mut Node) -> Result<bool> {
        let length = self.length(node);
        let fewest = self.fewest_positives(length);
        // A clause that cannot grow is of no use once it passes the noise bound.
        self.has_hit_length |= length + 1 >= self.max_length();
        let most = if length + 1 >= self.max_length() { self.settings.noise } else { usize::MAX };
        if self.is_recursive(&node.body) {
            return self.test_recursive(prover, node, fewest, most);
        }
        self.test_last_part(prover, cache, node, fewest, most)
    }

    fn test_last_part(
        &mut self,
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
        self.tests += 1;
        if self.tests.is_multiple_of(MEASURED) {
            for (set, count) in
                [(&node.positives, node.counts.positives), (&node.negatives, node.counts.negatives)]
            {
                let example = set.ones().nth((self.tests / MEASURED) as usize % count.clamp(1, 32));
                if let Some(row) = example.and_then(|it| rows[it].as_ref()) {
                    self.work +=
                        MEASURED * count as u64 * (1 + part.join(prover).steps(prover, row)?) / 4;
                }
            }
        }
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
            && !self.context.task.has_constraints()
            && self.unused_arguments(&child.body) == self.unused_arguments(&parent.body)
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
        let length = self.length(node);
        let may_grow = length + 1 < self.max_length();
        if !self.scorer.is_acceptable(node.counts) || !self.is_finished(node) {
            return Ok(may_grow);
        }
        let mut worth = match self.scorer.is_users() {
            true => -prover.user_cost(&self.clause(node), node.counts, length + 1)?,
            false => self.scorer.score(node.counts, length),
        };
        if worth < self.settings.min_score {
            return Ok(may_grow);
        }
        if self.look_aheads > 0 && !self.is_recursive(&node.body) {
            self.look_aheads -= 1;
            worth = worth.max(self.score_as_base(prover, &self.clause(node), length)?);
        }
        if self.beats_best(worth, length) {
            let clause = self.clause(node);
            let Some(covered) = self.covered_in_theory(prover, &clause, node)? else {
                return Ok(may_grow);
            };
            observer.improves(&clause, node.counts, worth);
            (self.best, self.best_length) = (Some(Found { clause, score: worth, covered }), length);
            self.fewest = (0..self.fewest.len()).map(|length| self.fewest_to_win(length)).collect();
        }
        Ok(may_grow && (node.counts.negatives > 0 || self.scorer.is_users()))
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
        if self.look_aheads > 0 || self.scorer.is_users() {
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
                self.scorer.score(Coverage { positives: middle, negatives: 0 }, length),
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
        (layer, (self.scorer.score(node.counts, length) * 1e6) as i64, std::cmp::Reverse(number))
    }

    /// Popper's bias allows long clauses, which are tried only while no other is acceptable.
    fn max_length(&self) -> usize {
        let is_content = self.context.task.bias.is_poppers && self.best.is_some();
        self.settings.clause_length.min(if is_content { USUAL_LENGTH } else { usize::MAX })
    }

    fn length(&self, node: &Node) -> usize {
        node.body.len() - self.bottom.fixed
    }

    pub(super) fn head_width(&self) -> usize {
        self.context.task.heads[self.bottom.head].slots.len()
    }
}
