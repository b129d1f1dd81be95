//! Progol (Muggleton, 1995): sequential covering by inverse entailment. Each clause is found by
//! saturating one positive example, and searching from general to specific above the result.

mod agenda;
mod attempt;
mod bottom;
mod coverage;
mod lazy;
mod node;
mod observer;
mod recursion;
mod refinement;
mod score;
mod search;
mod seeds;

pub use bottom::{Bottom, CUT_SHORT};

use fixedbitset::FixedBitSet;

use super::budget::Budget;
use super::problem::{Covering, Examples, Task};
use super::proof::{Prover, Theory, Value};
use crate::learn::covering::{Step, cover};
use crate::learn::monitor::Monitor;
use crate::learn::run::Run;
use crate::term::{Record, Result};
use attempt::Attempt;
use observer::Observer;
use search::Lattice;
use seeds::Seeds;

/// The depth that is tried first where the bias allows any.
const SHALLOW: usize = 3;

/// What every search of one run shares.
struct Context<'a> {
    task: &'a Task,
    examples: &'a Examples,
    /// For each head mode, the values of its slots in each example that matches it.
    rows: Vec<Vec<Option<Vec<Value>>>>,
    is_recursive: bool,
    monitor: Monitor,
}

/// Muggleton's cover set algorithm: generalise a few positives, the seeds, by saturation and
/// search; keep the best clause, and set aside what it covers.
pub fn progol(
    prover: &mut Prover,
    examples: &Examples,
    run: &mut Run,
    budget: &mut Budget,
) -> Result<Theory> {
    let context = Context::new(prover.task, examples, run);
    let (mut seeds, observer) = (Seeds::new(&context), Observer::new(prover.task, run));
    let covering = cover(examples.positive_set(), |uncovered, clauses: &[Record]| {
        let theory = Theory(clauses.to_vec());
        budget.best_so_far = theory.clone();
        let round = Round { context: &context, observer: &observer, theory: &theory, uncovered };
        let best = seeds.best_of_sample(&round, prover, run, budget)?;
        Ok(best.map_or(Step::Stop, |found| Step::Learned(found.clause, found.covered)))
    })?;
    prover.without_redundant(Theory(covering.rules), examples.positives(), context.is_recursive)
}

/// The search for one more clause of a theory.
struct Round<'a> {
    context: &'a Context<'a>,
    observer: &'a Observer<'a>,
    theory: &'a Theory,
    uncovered: &'a FixedBitSet,
}

impl<'a> Round<'a> {
    /// Saturates the seed, and searches above its bottom clause, with this allowance of work.
    fn generalise(&self, prover: &mut Prover, seed: usize, allowance: u64) -> Result<Attempt<'a>> {
        let Round { context, observer, theory, uncovered } = *self;
        let mut attempt = Attempt::new(observer.for_seed(theory, uncovered), allowance);
        let positives = context.positives_to_score(uncovered);
        for depth in context.depths() {
            for bottom in context.saturate(prover, seed, depth)? {
                Lattice::new(context, bottom, seed, theory, &positives)
                    .run(prover, &mut attempt)?;
            }
            if attempt.best.is_some() || attempt.is_out_of_work() {
                break;
            }
        }
        Ok(attempt)
    }
}

impl<'a> Context<'a> {
    fn new(task: &'a Task, examples: &'a Examples, run: &Run) -> Context<'a> {
        let rows = task.heads.iter().map(|head| task.head_rows(head, examples)).collect();
        let is_recursive = task.modes.iter().any(|mode| task.relations[mode.relation].is_target);
        Context { task, examples, rows, is_recursive, monitor: run.monitor.clone() }
    }

    /// Popper's bias has no bound on depth, and a deep bottom clause floods, so it is tried second.
    fn depths(&self) -> impl Iterator<Item = usize> {
        let settings = &self.task.settings;
        let is_unbounded = !settings.is_given("i") && settings.variable_depth > SHALLOW;
        is_unbounded.then_some(SHALLOW).into_iter().chain([settings.variable_depth])
    }

    fn positives_to_score(&self, uncovered: &FixedBitSet) -> FixedBitSet {
        match self.task.settings.covering {
            Covering::Greedy => uncovered.clone(),
            _ => self.examples.positive_set(),
        }
    }

    /// The seed's bottom clause under each head mode that matches it.
    fn saturate(&self, prover: &mut Prover, seed: usize, depth: usize) -> Result<Vec<Bottom>> {
        let heads = self.rows.iter().enumerate();
        let rows = heads.filter_map(|(head, rows)| Some((head, rows[seed].as_ref()?)));
        rows.map(|(head, row)| Bottom::saturate(prover, head, row, depth, true)).collect()
    }
}
