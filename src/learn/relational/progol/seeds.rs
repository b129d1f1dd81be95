//! Choosing the examples to saturate. Several are tried for each clause, and the best wins.

use super::attempt::{Attempt, Found};
use super::{CUT_SHORT, Context, Round};
use crate::learn::relational::budget::{Budget, Shortage};
use crate::learn::relational::problem::Covering;
use crate::learn::relational::proof::Prover;
use crate::learn::run::Run;
use crate::term::Result;

/// The seeds of one clause may take this part of the budget that is left.
const BUDGET_SHARE: u64 = 2;
/// So little work is always allowed, so that a shrinking share still finds short clauses.
const LEAST_ALLOWANCE: u64 = 2_000_000;

pub struct Seeds {
    /// The positives that have not yet been tried in vain, in the order in which to try them.
    untried: Vec<usize>,
    /// Under `induce_max`, the best clause of each positive, the best of all last.
    found: Vec<Found>,
    has_warned: bool,
}

impl Seeds {
    /// As given, but with recursion the smallest first, since those are the base cases.
    pub(super) fn new(Context { task, examples, is_recursive, .. }: &Context) -> Seeds {
        let (mut untried, values) = (Vec::from_iter(0..examples.positives), task.values.lock());
        if let Covering::Seed(seed) = task.settings.covering {
            untried.retain(|&it| it == seed);
        } else if *is_recursive {
            let size = |&value| values.size(value);
            untried.sort_by_key(|&seed| examples.all[seed].iter().map(size).sum::<usize>());
        }
        Seeds { untried, found: Vec::new(), has_warned: false }
    }

    /// The best clause from the first `samplesize` uncovered seeds that give one.
    pub(super) fn best_of_sample(
        &mut self,
        round: &Round,
        prover: &mut Prover,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Option<Found>> {
        let uncovered = round.uncovered;
        let settings = &prover.task.settings;
        let is_max = settings.covering == Covering::Max;
        self.untried.retain(|&seed| uncovered[seed]);
        self.found.retain(|found| is_max && !found.covered.is_disjoint(uncovered));
        while (self.found.is_empty() || is_max) && !self.untried.is_empty() && !budget.is_spent()? {
            let wanted = if is_max { usize::MAX } else { settings.sample_size.max(1) }
                .min(self.untried.len()) as u64;
            let allowance = budget.allowance(BUDGET_SHARE, wanted).max(LEAST_ALLOWANCE);
            // A seed that gives a clause counts in full, and another by the work that it took.
            let weigh = |it: &Attempt| {
                if it.best.is_some() || run.monitor.is_out_of_time() { allowance } else { it.work }
            };
            let work =
                |prover: &mut Prover, &seed: &usize| round.generalise(prover, seed, allowance);
            let attempts =
                prover.map_until(&self.untried, true, work, wanted * allowance, weigh)?;
            let mut stay = attempts.iter().map(|it| it.best.is_some() && !is_max);
            self.untried.retain(|_| stay.next().unwrap_or(true));
            self.take(attempts, run, budget);
        }
        Ok(self.found.pop())
    }

    fn take(&mut self, attempts: Vec<Attempt>, run: &mut Run, budget: &mut Budget) {
        let mut fruitful = Vec::new();
        for mut attempt in attempts {
            budget.spend(attempt.work);
            budget.bounds_reached.extend(attempt.bounds_reached.drain(..));
            if attempt.is_out_of_work() {
                budget.shortage.get_or_insert(Shortage::Work);
            }
            if attempt.is_bottom_cut_short && !std::mem::replace(&mut self.has_warned, true) {
                run.warn(CUT_SHORT.into());
            }
            match attempt.best {
                Some(_) => fruitful.push(attempt),
                None => attempt.observer.tell(run),
            }
        }
        fruitful.reverse();
        fruitful.sort_by(|a, b| a.score().total_cmp(&b.score()));
        fruitful.last().inspect(|winner| winner.observer.tell(run));
        self.found.extend(fruitful.into_iter().filter_map(|attempt| attempt.best));
        self.found.sort_by(|a, b| a.score.total_cmp(&b.score));
    }
}
