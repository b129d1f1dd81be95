//! What can be judged only by running a clause together with the theory: recursion, and
//! constraints.

use fixedbitset::FixedBitSet;

use super::node::Node;
use super::search::Lattice;
use crate::learn::relational::problem::Coverage;
use crate::learn::relational::proof::Prover;
use crate::term::{Record, Result};

/// How many base clauses are each tried with how many recursive ones, in one search.
const LOOK_AHEADS: usize = 300;
const STEPS: usize = 12;

impl Lattice<'_> {
    pub(super) fn is_recursive(&self, body: &[usize]) -> bool {
        let task = self.context.task;
        self.context.is_recursive
            && body
                .iter()
                .any(|&literal| task.relations[self.bottom.literals[literal].relation].is_target)
    }

    /// A base clause is worth what it covers with a recursive clause on top. While the theory is
    /// empty, this finds the shortest of those: a recursive call after what produces its inputs.
    pub(super) fn find_recursive_steps(&mut self) {
        if !self.context.is_recursive || !self.theory.0.is_empty() {
            return;
        }
        let (task, literals) = (self.context.task, &self.bottom.literals);
        let mut bodies: Vec<Vec<usize>> = Vec::new();
        for call in (0..literals.len()).filter(|&call| self.is_recursive(&[call])) {
            let (mut body, given) = (vec![call], self.bound_variables(&[]));
            let mut next = 0;
            while let Some(&consumer) = body.get(next) {
                for input in literals[consumer].input_variables().filter(|&input| !given[input]) {
                    let producer = (0..consumer).find(|&producer| {
                        literals[producer].variables().any(|variable| variable == input)
                    });
                    body.extend(producer.filter(|producer| !body.contains(producer)));
                }
                next += 1;
            }
            body.sort_unstable();
            bodies.push(body);
        }
        bodies.retain(|body| body.len() < self.settings.clause_length);
        bodies.sort_by_key(Vec::len);
        for body in bodies {
            let step =
                self.bottom.hypothesis(task, (0..self.bottom.fixed).chain(body)).to_record(task);
            if self.steps.len() < STEPS && !self.steps.contains(&step) {
                self.steps.push(step);
            }
        }
        self.look_aheads = if self.steps.is_empty() { 0 } else { LOOK_AHEADS };
    }

    /// The best score of a clause together with one of the recursive steps.
    pub(super) fn score_as_base(
        &self,
        prover: &mut Prover,
        base: &Record,
        length: usize,
    ) -> Result<f64> {
        let (examples, mut best) = (self.context.examples, f64::NEG_INFINITY);
        for step in &self.steps {
            let theory = self.theory.with([base.clone(), step.clone()]);
            let negatives = examples.positives..examples.all.len();
            let Some(negatives) =
                prover.try_theory(&theory, &examples.all, negatives, self.settings.noise)?
            else {
                continue;
            };
            let Some(positives) =
                prover.try_theory(&theory, &examples.all, self.uncovered.ones(), usize::MAX)?
            else {
                continue;
            };
            let coverage = Coverage { positives: positives.len(), negatives: negatives.len() };
            if self.scorer.is_acceptable(coverage) {
                best = best.max(self.scorer.score(coverage, length));
            }
        }
        Ok(best)
    }

    /// Finds what a recursive clause covers by running it. One that loops is given up.
    pub(super) fn test_recursive(
        &self,
        prover: &mut Prover,
        node: &mut Node,
        fewest: usize,
        most: usize,
    ) -> Result<bool> {
        let (task, examples) = (self.context.task, &self.context.examples.all);
        if self.theory.0.is_empty() {
            return Ok(false);
        }
        let theory = self
            .theory
            .with([self.bottom.hypothesis(task, node.body.iter().copied()).to_record(task)]);
        if prover
            .try_theory(&theory, examples, [self.seed].into_iter(), 1)?
            .is_none_or(|proved| proved.is_empty())
        {
            return Ok(false);
        }
        for (set, total, wanted) in node.sides(fewest, most) {
            let proved = prover.try_theory(&theory, examples, set.ones(), *wanted.end())?;
            let Some(proved) = proved.filter(|proved| wanted.contains(&proved.len())) else {
                return Ok(false);
            };
            *total = proved.len();
            set.clear();
            set.extend(proved);
        }
        Ok(true)
    }

    /// The positives that the theory gains by a clause, unless it then breaks a constraint or,
    /// through recursion, proves too many negatives.
    pub(super) fn covered_in_theory(
        &self,
        prover: &mut Prover,
        clause: &Record,
        node: &Node,
    ) -> Result<Option<FixedBitSet>> {
        if prover.breaks_constraint(self.theory, clause)? {
            return Ok(None);
        }
        let (examples, mut covered) = (self.context.examples, node.positives.clone());
        if self.context.is_recursive && !self.theory.0.is_empty() {
            let theory = self.theory.with([clause.clone()]);
            let most = self.settings.noise.saturating_mul(theory.0.len());
            if prover
                .try_theory(&theory, &examples.all, examples.positives..examples.all.len(), most)?
                .is_none()
            {
                return Ok(None);
            }
            let Some(proved) =
                prover.try_theory(&theory, &examples.all, self.uncovered.ones(), usize::MAX)?
            else {
                return Ok(None);
            };
            covered.extend(proved);
        }
        Ok(Some(covered))
    }
}
