//! What is particular to one relational learner, and one run of it on one target.

use super::budget::Budget;
use super::problem::{Examples, Settings, Task};
use super::proof::{Prover, Theory};
use super::tilde;
use crate::learn::options::Common;
use crate::learn::run::Run;
use crate::machine::{Driver, with_deadline};
use crate::term::{ErrorKind, Result};

pub trait Method: Sync {
    fn fit(
        &self,
        prover: &mut Prover,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory>;

    /// Its default budget, in its own units.
    fn work(&self) -> u64;

    /// What to change when positives are left uncovered, unless that is to be expected.
    fn advice(&self, settings: &Settings) -> Option<String>;

    /// Whether the target is among the background when nobody has said what that is.
    fn offers_recursion(&self) -> bool {
        false
    }

    /// Whether it measures generality on atoms of unknown truth when there are no negatives.
    fn weighs_unlabelled(&self) -> bool {
        false
    }

    /// Its settings, if it grows a tree. A tree tells many classes apart at once.
    fn tree_settings(&self) -> Option<&tilde::Settings> {
        None
    }

    /// Whether it invents predicates, and can learn from the examples of the target's caller.
    fn learns_programs(&self) -> bool {
        false
    }
}

impl dyn Method + '_ {
    /// The budget for one of `shares` searches that make up a run.
    pub fn budget<'a>(
        &self,
        task: &'a Task,
        run: &Run,
        common: &Common,
        shares: usize,
    ) -> Budget<'a> {
        Budget::new(task, run.monitor.clone(), self.work() / shares as u64, common.time_limit)
    }

    /// Fits, and fits again if the theory calls a predicate that has turned out to have side
    /// effects.
    pub fn learn(
        &self,
        driver: &mut dyn Driver,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory> {
        let task = budget.task;
        loop {
            let known = task.impure_predicates();
            let fitted = with_deadline(driver, run.monitor.deadline(), |driver| {
                let prover = &mut Prover::new(task, examples.positives(), driver, run.threads);
                self.fit(prover, examples, run, budget)
            });
            let theory = match fitted {
                Err(error)
                    if matches!(error.kind(), ErrorKind::OutOfTime) && budget.is_spent()? =>
                {
                    return Ok(budget.best_so_far.clone());
                }
                fitted => fitted?,
            };
            if !task.impure_predicates().iter().any(|it| !known.contains(it) && theory.calls(*it)) {
                return Ok(theory);
            }
        }
    }
}
