//! Choosing the examples to saturate. Several are tried for each clause, and the best wins.

use fixedbitset::FixedBitSet;

use super::Context;
use super::observer::Observer;
use super::search::Found;
use crate::learn::relational::proof::Prover;
use crate::learn::run::Run;
use crate::term::Result;

/// The positives that have not yet been tried in vain, in the order in which to try them.
pub struct Seeds(Vec<usize>);

/// What became of one seed.
pub struct Attempt<'a> {
    best: Option<Found>,
    pub observer: Observer<'a>,
}

impl<'a> Attempt<'a> {
    pub fn new(observer: Observer<'a>) -> Attempt<'a> {
        Attempt { best: None, observer }
    }

    pub fn keep_if_best(&mut self, found: Option<Found>) {
        if found.as_ref().is_some_and(|found| found.score > self.score()) {
            self.best = found;
        }
    }

    fn score(&self) -> f64 {
        self.best.as_ref().map_or(f64::NEG_INFINITY, |found| found.score)
    }
}

impl Seeds {
    /// As given, but with recursion the smallest first, since those are the base cases.
    pub(super) fn new(Context { task, examples, is_recursive, .. }: &Context) -> Seeds {
        let (mut seeds, values) = (Vec::from_iter(0..examples.positives), task.values.lock());
        if *is_recursive {
            let size = |&value| values.size(value);
            seeds.sort_by_key(|&seed| examples.all[seed].iter().map(size).sum::<usize>());
        }
        Seeds(seeds)
    }

    /// The best clause from the first `samplesize` uncovered seeds that give one.
    pub fn best_of_sample<'a>(
        &mut self,
        prover: &mut Prover,
        uncovered: &FixedBitSet,
        run: &mut Run,
        attempt: impl Fn(&mut Prover, usize) -> Result<Attempt<'a>> + Sync,
    ) -> Result<Option<Found>> {
        self.0.retain(|&seed| uncovered[seed]);
        let wanted = prover.task.settings.sample_size.max(1);
        let work = |prover: &mut Prover, &seed: &usize| attempt(prover, seed);
        let attempts = prover.map_until(&self.0, true, work, wanted, |it| it.best.is_some())?;
        let mut were_fruitful = attempts.iter().map(|it| it.best.is_some());
        self.0.retain(|_| were_fruitful.next().unwrap_or(true));
        let mut winner: Option<Attempt> = None;
        for attempt in attempts {
            if attempt.best.is_none() {
                attempt.observer.tell(run);
            } else if winner.as_ref().is_none_or(|winner| attempt.score() > winner.score()) {
                winner = Some(attempt);
            }
        }
        let Some(winner) = winner else { return Ok(None) };
        winner.observer.tell(run);
        Ok(winner.best)
    }
}
