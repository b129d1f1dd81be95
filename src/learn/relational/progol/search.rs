//! The search among the clauses that subsume a bottom clause.

use std::cmp::Reverse;
use std::mem::take;

use fixedbitset::FixedBitSet;

use super::agenda::{Agenda, Priority};
use super::attempt::{Attempt, Found};
use super::coverage::Cache;
use super::node::Node;
use super::observer::Observer;
use super::score::Scorer;
use super::{Bottom, Context};
use crate::learn::relational::problem::{Coverage, Settings, Strategy};
use crate::learn::relational::proof::{Prover, Theory};
use crate::term::{Record, Result};

/// What the budget is charged for a step of saturation, a node and an inference.
const SATURATION_WORK: u64 = 120;
const NODE_WORK: u64 = 100;
const INFERENCE_WORK: u64 = 12;
/// The cache makes the real work of a test depend on the thread. So one test in this many is
/// measured, on two examples and without the cache, and stands for the others.
const MEASURED: u64 = 16;
/// Where the bias allows longer clauses than this, they are a last resort.
const USUAL_LENGTH: usize = 7;

#[derive(PartialEq)]
enum Ending {
    Exhausted,
    CutShort,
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
    /// How many clauses have been tried.
    explored: usize,
    /// How many parts have been tested, and the work that is not yet charged for that.
    tests: u64,
    work: u64,
    /// By the length of a clause, how many positives it needs to beat the best.
    fewest: Vec<usize>,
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
            explored: 0,
            tests: 0,
            work: 0,
            fewest: vec![0; settings.clause_length],
        };
        search.find_recursive_steps();
        search
    }

    /// Does the `search`, and gives the attempt its clause and its costs.
    pub fn run(mut self, prover: &mut Prover, attempt: &mut Attempt) -> Result<()> {
        attempt.observer.saturates(&self.context.examples.all[self.seed], &self.bottom);
        attempt.work += SATURATION_WORK * (self.saturated + self.bottom.steps) as u64;
        attempt.is_bottom_cut_short |= self.bottom.is_cut_short;
        let mut cache = prover.memo.take_notes::<Cache>();
        prover.inferences = 0;
        let outcome = self.search(prover, &mut cache, attempt);
        prover.memo.notes = Some(cache);
        if outcome? == Ending::Exhausted && self.has_hit_length {
            attempt.bounds_reached.push(format!("clauselength {}", self.settings.clause_length));
        }
        attempt.observer.ends_search(self.explored, self.best.is_some());
        attempt.keep_if_best(self.best);
        Ok(())
    }

    /// From general to specific: refines the first clause of the agenda, again and again.
    fn search(
        &mut self,
        prover: &mut Prover,
        cache: &mut Cache,
        attempt: &mut Attempt,
    ) -> Result<Ending> {
        let root = self.root(prover, cache)?;
        self.keep_if_best(prover, &root, &mut attempt.observer)?;
        let mut agenda = Agenda::new(root, self.context.task.memory_limit);
        while let Some(parent) = agenda.pop_best() {
            // Most children are dropped at once, so they take turns in one node.
            let mut child = parent.clone();
            for literal in self.literals_to_add(prover, &parent, attempt)? {
                if !self.may_beat_best(&parent) || !agenda.is_new_child(literal) {
                    continue;
                }
                if !self.pay_for_node(prover, &parent, attempt) {
                    return Ok(Ending::CutShort);
                }
                child.become_child(&parent, literal);
                let covers_enough = self.test(prover, cache, &mut child)?;
                if !covers_enough || self.adds_nothing(&parent, &child) {
                    continue;
                }
                let is_acceptable = self.keep_if_best(prover, &child, &mut attempt.observer)?;
                if self.is_worth_refining(&child, is_acceptable) {
                    agenda.push(self.priority(prover, &child)?, child.clone());
                }
            }
        }
        Ok(Ending::Exhausted)
    }

    fn literals_to_add(
        &mut self,
        prover: &mut Prover,
        parent: &Node,
        attempt: &mut Attempt,
    ) -> Result<Vec<usize>> {
        self.context.monitor.check()?;
        prover.trim();
        if self.length(parent) + 1 >= self.max_length() {
            return Ok(Vec::new());
        }
        attempt.work += 4 * self.saturated as u64;
        self.evaluate_lazy(prover, parent, self.refinements(parent))
    }

    fn may_beat_best(&self, parent: &Node) -> bool {
        parent.counts.positives >= self.fewest_positives(self.length(parent) + 1)
    }

    /// Says whether `nodes`, the budget and the clock allow one more clause, and charges for it.
    fn pay_for_node(&mut self, prover: &mut Prover, parent: &Node, attempt: &mut Attempt) -> bool {
        if self.explored == self.settings.nodes {
            attempt.bounds_reached.push(format!("nodes {}", self.explored));
            return false;
        }
        let is_late = self.explored.is_multiple_of(64) && self.context.monitor.is_out_of_time();
        if attempt.is_out_of_work() || is_late {
            return false;
        }
        self.explored += 1;
        attempt.work += NODE_WORK
            + parent.positives.len() as u64 / 32
            + take(&mut self.work)
            + INFERENCE_WORK * take(&mut prover.inferences);
        true
    }

    fn clause(&self, node: &Node) -> Record {
        let task = self.context.task;
        self.bottom.hypothesis(task, node.body.iter().copied()).to_record(task)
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

    /// Finds what a node covers, from what its parent did. Says whether it is worth keeping.
    fn test(&mut self, prover: &mut Prover, cache: &mut Cache, node: &mut Node) -> Result<bool> {
        if self.context.task.has_prune && prover.is_pruned(&self.clause(node))? {
            return Ok(false);
        }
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

    /// Keeps a node if it is the best so far, and says whether it is acceptable.
    fn keep_if_best(
        &mut self,
        prover: &mut Prover,
        node: &Node,
        observer: &mut Observer,
    ) -> Result<bool> {
        let length = self.length(node);
        if !self.scorer.is_acceptable(node.counts) || !self.is_finished(node) {
            return Ok(false);
        }
        let mut worth = match self.scorer.is_users() {
            true => -prover.user_cost(&self.clause(node), node.counts, length + 1)?,
            false => self.scorer.score(node.counts, length),
        };
        if worth < self.settings.min_score {
            return Ok(false);
        }
        if self.look_aheads > 0 && !self.is_recursive(&node.body) {
            self.look_aheads -= 1;
            worth = worth.max(self.score_as_base(prover, &self.clause(node), length)?);
        }
        if self.beats_best(worth, length) {
            let clause = self.clause(node);
            let Some(covered) = self.covered_in_theory(prover, &clause, node)? else {
                return Ok(false);
            };
            observer.improves(&clause, node.counts, worth);
            (self.best, self.best_length) = (Some(Found { clause, score: worth, covered }), length);
            self.fewest = (0..self.fewest.len()).map(|length| self.fewest_to_win(length)).collect();
        }
        Ok(true)
    }

    /// An acceptable clause with no negatives can only get worse, unless the user scores it.
    fn is_worth_refining(&self, node: &Node, is_acceptable: bool) -> bool {
        let is_final = is_acceptable && node.counts.negatives == 0 && !self.scorer.is_users();
        !is_final && self.length(node) + 1 < self.max_length()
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

    fn priority(&self, prover: &mut Prover, node: &Node) -> Result<Priority> {
        let length = self.length(node);
        let layer =
            if self.settings.search == Strategy::BreadthFirst { -(length as i64) } else { 0 };
        // A clause that only a constraint keeps from being learned is refined last.
        let is_forbidden = !self.context.task.constraints.is_empty()
            && prover.breaks_constraint(self.theory, &self.clause(node))?;
        let score = (self.scorer.score(node.counts, length) * 1e6) as i64;
        let score = if is_forbidden { i64::MIN } else { score };
        Ok(Priority { layer, score, number: Reverse(self.explored) })
    }

    /// Popper's bias allows long clauses, which are tried only while no other is acceptable.
    fn max_length(&self) -> usize {
        let is_content = self.context.task.bias.is_closed && self.best.is_some();
        self.settings.clause_length.min(if is_content { USUAL_LENGTH } else { usize::MAX })
    }

    fn length(&self, node: &Node) -> usize {
        node.body.len() - self.bottom.fixed
    }

    pub(super) fn head_width(&self) -> usize {
        self.context.task.heads[self.bottom.head].slots.len()
    }
}
