//! Progol (Muggleton, 1995): sequential covering by inverse entailment. Each clause is found by
//! saturating one positive example, and searching from general to specific above the result.

mod bottom;
mod coverage;
mod recursion;
mod search;

pub use bottom::Bottom;

use fixedbitset::FixedBitSet;

use super::problem::{Examples, Task};
use super::proof::{Prover, Theory, Value};
use crate::learn::covering::{Step, cover};
use crate::learn::monitor::Monitor;
use crate::learn::run::Run;
use crate::term::Result;
use search::{Found, Lattice};

/// What every search of one run shares.
struct Context<'a> {
    task: &'a Task,
    examples: &'a Examples,
    /// For each head mode, the values of its slots in each example that matches it.
    rows: Vec<Vec<Option<Vec<Value>>>>,
    is_recursive: bool,
    monitor: Monitor,
    explains: bool,
}

/// What became of one seed.
struct Attempt {
    seed: usize,
    found: Option<Found>,
    explanation: String,
}

impl Attempt {
    fn score(&self) -> f64 {
        self.found.as_ref().map_or(f64::NEG_INFINITY, |found| found.score)
    }
}

pub fn progol(prover: &mut Prover, examples: &Examples, run: &mut Run) -> Result<Theory> {
    let task = prover.task;
    let rows = task
        .heads
        .iter()
        .map(|head| examples.all.iter().map(|example| task.slot_values(head, example)).collect())
        .collect();
    let is_recursive = task.modes.iter().any(|mode| task.relations[mode.relation].is_target);
    let context = Context {
        task,
        examples,
        rows,
        is_recursive,
        monitor: run.monitor.clone(),
        explains: run.is_explaining(),
    };
    let seeds = context.seed_order();
    let sample_size = task.settings.sample_size.max(1);
    let positives = examples.positive_set();

    let mut attempts: Vec<Attempt> = Vec::new();
    let mut uncovered = positives.clone();
    let covering = cover(positives, |left, clauses: &[Found]| {
        if attempts.is_empty() {
            let theory = Theory(clauses.iter().map(|found| found.clause.clone()).collect());
            let seeds: Vec<usize> = seeds.iter().copied().filter(|&seed| left[seed]).collect();
            let state =
                format!("progol: {} clauses, {} positives left", clauses.len(), seeds.len());
            let attempt = |prover: &mut Prover, &seed: &usize| {
                context.monitor.progress(&state);
                context.attempt(prover, seed, &theory, &uncovered)
            };
            let is_fruitful = |attempt: &Attempt| attempt.found.is_some();
            attempts = prover.map_until(&seeds, true, attempt, sample_size, is_fruitful)?;
        }

        // The seeds that came to nothing are given up, and then the best clause of the rest is kept.
        let barren = attempts.iter().position(|attempt| attempt.found.is_none());
        let best = || {
            (0..attempts.len())
                .rev()
                .max_by(|&a, &b| attempts[a].score().total_cmp(&attempts[b].score()))
        };
        let Some(chosen) = barren.or_else(best) else { return Ok(Step::Stop) };
        let attempt = attempts.remove(chosen);
        run.explain(|| attempt.explanation);
        let Some(found) = attempt.found else { return Ok(Step::GiveUpOn(attempt.seed)) };
        attempts.clear();
        let covered = found.covered.clone();
        uncovered.difference_with(&covered);
        Ok(Step::Learned(found, covered))
    })?;
    let theory = Theory(covering.rules.into_iter().map(|found| found.clause).collect());
    prover.without_redundant(theory, examples.positives(), is_recursive)
}

impl Context<'_> {
    /// As given, but with recursion the smallest first, since those are the base cases.
    fn seed_order(&self) -> Vec<usize> {
        let mut seeds: Vec<usize> = (0..self.examples.positives).collect();
        if self.is_recursive {
            let values = self.task.values.lock();
            seeds.sort_by_key(|&seed| {
                self.examples.all[seed].iter().map(|&value| values.size(value)).sum::<usize>()
            });
        }
        seeds
    }

    /// Saturates a seed, and searches above its bottom clause.
    fn attempt(
        &self,
        prover: &mut Prover,
        seed: usize,
        theory: &Theory,
        uncovered: &FixedBitSet,
    ) -> Result<Attempt> {
        let mut attempt = Attempt { seed, found: None, explanation: String::new() };
        for (head, rows) in self.rows.iter().enumerate() {
            let Some(row) = &rows[seed] else { continue };
            let bottom = Bottom::saturate(prover, head, row, true)?;
            let mut search = Lattice::new(self, &bottom, seed, theory, uncovered);
            let found = search.run(prover)?;
            attempt.explanation += &search.explanation;
            if found.as_ref().is_some_and(|found| found.score > attempt.score()) {
                attempt.found = found;
            }
        }
        Ok(attempt)
    }
}
