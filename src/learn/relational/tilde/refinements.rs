//! The refinement operator: the best few steps by which a test could extend a query.

use super::beam::{Beam, Candidate};
use super::caution::Caution;
use super::conditions::Conditions;
use super::problem::Problem;
use super::query::{Comparison, Query, join};
use super::scope::Scope;
use super::scores::{Gain, Scorer};
use crate::learn::monitor::Monitor;
use crate::learn::relational::hypothesis::Literal;
use crate::learn::relational::proof::Prover;
use crate::learn::relational::work::Work;
use crate::term::Result;

/// The rows that one join may have, in all and for each example. Rows that many examples share, as
/// the other buyers of a product, seldom tell much, and so there may be fewer of them.
pub const MOST_ROWS: usize = 400_000;
const ROWS_PER_EXAMPLE: u64 = 300;
const SHARED_ROWS_PER_EXAMPLE: u64 = 30;
/// The work, in all or for each example, that each further layer of joins may take. First joins are
/// always looked through.
const ALLOWANCE: u64 = 20_000_000;
const ALLOWANCE_PER_EXAMPLE: u64 = 50_000;

pub struct Search<'a, 'prover> {
    pub problem: &'a Problem<'a>,
    pub prover: &'a mut Prover<'prover>,
    pub monitor: &'a Monitor,
    pub scorer: Scorer,
    pub caution: Caution,
    /// The rows that a first join may have, and whether one had more.
    pub most_rows: usize,
    pub has_overflowed: bool,
    /// The best of all the steps. Any further beams are for those with no join, and for those with
    /// joins but no aggregate.
    pub beams: Vec<Beam>,
}

impl Search<'_, '_> {
    /// Tries the steps from each part, with no join first, then with one, and so on.
    pub fn refine(&mut self, query: &Query, examples: &[usize]) -> Result<()> {
        let mut scopes = Vec::new();
        for (number, part) in query.parts.iter().enumerate() {
            let joined =
                join(self.prover, self.problem.bindings(examples), &part.literals, self.most_rows)?;
            if let Some((bindings, _)) = joined {
                scopes.push(self.explore(Scope::new(number, part, bindings))?);
            }
        }
        let scaled = |each: u64| self.problem.allowance(each * examples.len() as u64);
        let allowance = self.problem.allowance(ALLOWANCE).min(scaled(ALLOWANCE_PER_EXAMPLE));
        let [own_rows, shared_rows] = [ROWS_PER_EXAMPLE, SHARED_ROWS_PER_EXAMPLE]
            .map(|each| MOST_ROWS.min(scaled(each) as usize));
        for depth in 1..=self.problem.settings.lookahead {
            scopes.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut joins = Vec::new();
            for (_, scope, conditions) in &scopes {
                let cost = (conditions.joins.len() as f64 + 1.0).log2();
                let join = |call| (scope, call, scope.has_shared_inputs(call), cost);
                joins.extend(conditions.joins.iter().map(join));
            }
            // An example's own rows come first, so that the others cannot use up the allowance.
            joins.sort_by_key(|&(scope, _, is_shared, _)| scope.is_shared || is_shared);
            let (start, mut deeper) = (self.prover.work, Vec::new());
            for (scope, call, is_shared, cost) in joins {
                let is_first = depth == 1 && scope.part == 0;
                if self.monitor.is_out_of_time()
                    || (!is_first && self.prover.work - start > allowance)
                {
                    continue;
                }
                let most = match is_shared {
                    true => shared_rows,
                    false if is_first => self.most_rows,
                    false => own_rows,
                };
                let Some(mut joined) = scope.joined(self.prover, call, most)? else {
                    self.has_overflowed |= is_first && !is_shared;
                    continue;
                };
                joined.is_shared |= is_shared;
                joined.cost += cost;
                let explored = self.explore(joined)?;
                deeper.extend(Some(explored).filter(|_| depth < self.problem.settings.lookahead));
            }
            scopes = deeper;
        }
        Ok(())
    }

    /// Offers each step that ends in a scope. Gives the best score among them, and the scope with
    /// its further joins.
    fn explore(&mut self, mut scope: Scope) -> Result<(f64, Scope, Conditions)> {
        self.monitor.check()?;
        let calls = scope.saturate(self.prover, &self.problem.modes)?;
        let mut conditions = self.conditions(&scope, calls)?;
        let all = Vec::from_iter(0..scope.bindings.len() as u32);
        let mut best = f64::NEG_INFINITY;
        if let Some(gain) = self.gain(&scope, &all).filter(|_| scope.joins() > 0) {
            best = self.offer(&scope, &[], None, gain, 0.0);
        }
        let choice = (conditions.choices as f64 + 1.0).log2();
        for condition in &conditions.all {
            self.prover.charge(Work::Word, condition.rows.len());
            if let Some(gain) = self.gain(&scope, &condition.rows) {
                best = best.max(self.offer(
                    &scope,
                    &[&condition.literal],
                    None,
                    gain,
                    choice + condition.cost,
                ));
            }
        }
        for quantity in &conditions.quantities {
            best = best.max(self.offer_thresholds(&scope, quantity, &all, choice));
        }
        if scope.is_shared {
            // How many others exceed an example in something is only that thing in disguise.
            let is_own = |variable: usize| variable >= scope.first_own;
            conditions.all.retain(|condition| condition.literal.variables().all(is_own));
        }
        if self.problem.aggregates && scope.part == 0 && scope.bindings.examples() < all.len() {
            best = best.max(self.offer_aggregates(&scope, &conditions, &all)?);
        }
        (conditions.all, conditions.quantities) = Default::default();
        Ok((best, scope, conditions))
    }

    /// The gain of the test that an example has one of these rows.
    pub(super) fn gain(&self, scope: &Scope, rows: &[u32]) -> Option<Gain> {
        self.scorer.gain(rows.iter().map(|&row| scope.bindings.origins[row as usize]))
    }

    /// Keeps a step if it is among the best, and gives its score. `bits` name it within its scope.
    pub(super) fn offer(
        &mut self,
        scope: &Scope,
        conditions: &[&Literal],
        comparison: Option<Comparison>,
        gain: Gain,
        bits: f64,
    ) -> f64 {
        let cost = self.caution.charge(scope.cost + bits, self.scorer.classes());
        let kind = match comparison {
            Some(Comparison { aggregate: Some(_), .. }) => self.beams.len(),
            _ => 1 + usize::from(scope.joins() > 0),
        };
        for (_, beam) in self.beams.iter_mut().enumerate().filter(|(at, _)| *at == 0 || *at == kind)
        {
            if gain.passed < self.scorer.tested && beam.has_room_for(gain, cost) {
                let step = scope.step(conditions, comparison);
                if self.problem.allows(&step) {
                    beam.add(Candidate { step, gain, cost });
                }
            }
        }
        Candidate::score(gain, cost)
    }
}
