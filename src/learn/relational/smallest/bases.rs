//! Choosing the base clauses for a set of recursive ones. What the program covers is the union of
//! what it covers with each base, so this too is a set cover.

use super::bits::{self, Word};
use super::body::Body;
use super::context::Problem;
use super::cover::{Item, SetCover, Weights};
use super::goals::{BaseAnswers, Runner};
use crate::learn::relational::proof::Prover;
use crate::term::Result;

const COVER_WORK: u64 = 100_000;

/// The search for the bases of many sets of recursive clauses.
pub struct BaseSearch<'a> {
    pub problem: &'a Problem,
    pub bases: &'a [Body],
    /// How many positives each base covers with no recursion.
    pub own_counts: &'a [u64],
    /// What the bases must cost less than, with the errors.
    pub bound: u64,
    /// Whether only a single base that makes no errors is sought.
    pub is_quick: bool,
    /// Whether to find out if the recursion gains anything, even when it cannot beat the bound.
    pub wants_gains: bool,
}

pub enum Outcome {
    Endless,
    Fruitless,
    /// With some base, the recursion proves a positive that the base alone does not.
    Gains {
        bases: Vec<usize>,
        cost: u64,
        is_exact: bool,
        /// The size of the base that gains most, and the positives that it then covers.
        best_gain: (usize, Vec<Word>),
    },
}

impl BaseSearch<'_> {
    pub fn run(
        &self,
        prover: &mut Prover,
        runner: &mut Runner,
        cache: &mut BaseAnswers,
    ) -> Result<Outcome> {
        let Problem { positives, negatives, weights, .. } = self.problem;
        let (words, is_strict) = (bits::words_for(self.bases.len()), *weights == Weights::STRICT);
        let (mut alive, mut provers) =
            (bits::set_of(self.bases.len(), 0..self.bases.len()), vec![0; words]);
        // For each example so far, the bases that prove it.
        let (mut of_positives, mut of_negatives, mut missed) = (Vec::new(), Vec::new(), 0);
        for round in 0..positives.len().max(negatives.len().div_ceil(2)) {
            if let Some(positive) = positives.get(round) {
                if !runner.prove(prover, cache, positive, &alive, &mut provers)? {
                    return Ok(Outcome::Endless);
                }
                missed += u64::from(bits::is_empty(&provers));
                of_positives.extend_from_slice(&provers);
                if self.is_quick {
                    alive.copy_from_slice(&provers);
                }
            }
            for negative in negatives.iter().skip(2 * round).take(2) {
                if bits::is_empty(&alive)
                    || (weights.missed * missed >= self.bound && !self.wants_gains)
                {
                    return Ok(Outcome::Fruitless);
                }
                if !runner.prove(prover, cache, negative, &alive, &mut provers)? {
                    return Ok(Outcome::Endless);
                }
                if !is_strict {
                    of_negatives.extend_from_slice(&provers);
                } else if !bits::is_empty(&provers) {
                    alive.iter_mut().zip(&provers).for_each(|(word, refuted)| *word &= !refuted);
                    missed = of_positives
                        .chunks(words)
                        .filter(|it| bits::is_disjoint(it, &alive))
                        .count() as u64;
                    runner.work += of_positives.len() as u64;
                }
            }
        }
        Ok(self.cheapest(&alive, &of_positives, &of_negatives, &mut runner.work))
    }

    fn cheapest(
        &self,
        alive: &[Word],
        of_positives: &[Word],
        of_negatives: &[Word],
        work: &mut u64,
    ) -> Outcome {
        let coverage = |base: usize| {
            let side = |sets: &[Word]| {
                let sets = sets.chunks(alive.len());
                bits::set_of(
                    sets.len(),
                    sets.enumerate().filter(|it| bits::contains(it.1, base)).map(|it| it.0),
                )
            };
            let mut covered = side(of_positives);
            let count = bits::count(&covered);
            (count > 0).then(|| {
                covered.extend(side(of_negatives));
                (base, count, covered)
            })
        };
        let useful: Vec<_> = bits::members(alive).filter_map(coverage).collect();
        *work += bits::count(alive)
            * (20 + (of_positives.len() + of_negatives.len()) / alive.len()) as u64;
        let gain =
            |(base, count, _): &&(usize, u64, _)| count.saturating_sub(self.own_counts[*base]);
        let Some((base, _, covered)) =
            useful.iter().rev().max_by_key(gain).filter(|it| gain(it) > 0)
        else {
            return Outcome::Fruitless;
        };
        let positives = covered[..bits::words_for(self.problem.positives.len())].to_vec();
        let best_gain = (1 + self.bases[*base].len(), positives);
        let items = useful
            .iter()
            .map(|(base, _, covered)| Item { size: 1 + self.bases[*base].len(), covered });
        let mut cover =
            SetCover::new(items.collect(), self.problem.positives.len(), self.problem.weights);
        let is_exact = cover.solve(Vec::new(), self.bound, COVER_WORK);
        *work += cover.work;
        Outcome::Gains {
            bases: cover.chosen.iter().map(|&it| useful[it].0).collect(),
            cost: cover.cost,
            is_exact,
            best_gain,
        }
    }
}
