//! Choosing the base clauses for a set of recursive ones. What the program covers is the union of
//! what it covers with each base, so this too is a set cover.

use super::goals::{BaseAnswers, Runner};
use super::problem::Problem;
use crate::learn::relational::coverage::bits::{self, Word};
use crate::learn::relational::coverage::{Item, SetCover, Weights};
use crate::learn::relational::proof::Prover;
use crate::learn::relational::refine::body::Body;
use crate::learn::relational::work::Work;
use crate::term::Result;

/// What choosing among the bases of one set may take.
const COVER_WORK: u64 = 100_000;
/// Negatives refute most programs, so this many are tried for each positive.
const NEGATIVES_PER_ROUND: usize = 2;
/// Under noise, a quick trial allows this many errors on each side, and one for each so many
/// examples.
const FREE_ERRORS: usize = 2;
const EXAMPLES_PER_ERROR: usize = 3;

/// The search for the bases of many sets of recursive clauses.
pub struct BaseSearch<'a> {
    pub problem: &'a Problem,
    pub bases: &'a [Body],
    /// How many positives each base covers with no recursion.
    pub own_counts: &'a [u64],
    /// What the bases must cost less than, with the errors.
    pub bound: u64,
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
        /// Of the bases and the errors.
        cost: u64,
        is_exact: bool,
        /// The size of the base that gains most, and the positives that it then covers.
        best_gain: (usize, Vec<Word>),
    },
}

/// How many errors a quick trial allows among this many examples of one side.
pub fn tolerance(problem: &Problem, examples: usize) -> usize {
    if problem.is_noisy() { FREE_ERRORS + examples / EXAMPLES_PER_ERROR } else { 0 }
}

/// For each example of one side so far, the bases that prove it.
#[derive(Default)]
struct Record {
    provers: Vec<Word>,
    examples: usize,
    /// For each base, its errors in a quick trial under noise.
    errors: Vec<u32>,
}

impl BaseSearch<'_> {
    pub fn run(
        &self,
        prover: &mut Prover,
        runner: &mut Runner,
        cache: &mut BaseAnswers,
    ) -> Result<Outcome> {
        let Problem { sides, weights, .. } = self.problem;
        let mut alive = bits::set_of(self.bases.len(), 0..self.bases.len());
        let (mut provers, mut missed) = (vec![0; alive.len()], 0);
        let (mut positives, mut negatives) = (Record::default(), Record::default());
        let rounds = sides.positives.len().max(sides.negatives.len().div_ceil(NEGATIVES_PER_ROUND));
        for round in 0..rounds {
            let some_negatives =
                sides.negatives.iter().skip(NEGATIVES_PER_ROUND * round).take(NEGATIVES_PER_ROUND);
            let positive = sides.positives.get(round).map(|example| (example, true));
            for (example, is_positive) in
                positive.into_iter().chain(some_negatives.map(|it| (it, false)))
            {
                if bits::is_empty(&alive)
                    || (weights.of_errors(missed, 0) >= self.bound && !self.wants_gains)
                {
                    return Ok(Outcome::Fruitless);
                }
                if !runner.prove(prover, cache, example, &alive, &mut provers)? {
                    return Ok(Outcome::Endless);
                }
                if is_positive {
                    missed += usize::from(bits::is_empty(&provers));
                    self.record(prover, &mut positives, &provers, true, &mut alive);
                } else if *weights != Weights::STRICT {
                    self.record(prover, &mut negatives, &provers, false, &mut alive);
                } else if !bits::is_empty(&provers) {
                    alive.iter_mut().zip(&provers).for_each(|(word, refuted)| *word &= !refuted);
                    let sets = positives.provers.chunks(alive.len());
                    missed = sets.filter(|set| bits::is_disjoint(set, &alive)).count();
                    prover.charge(Work::Word, positives.provers.len());
                }
            }
        }
        Ok(self.cheapest(prover, &alive, [&positives, &negatives]))
    }

    /// Notes which bases prove an example. A quick trial drops those that have erred too often.
    fn record(
        &self,
        prover: &mut Prover,
        record: &mut Record,
        provers: &[Word],
        is_positive: bool,
        alive: &mut [Word],
    ) {
        record.provers.extend_from_slice(provers);
        record.examples += 1;
        if self.is_quick && self.problem.is_noisy() {
            record.errors.resize(self.bases.len(), 0);
            let erring =
                bits::members(alive).filter(|&base| bits::contains(provers, base) != is_positive);
            for base in erring.collect::<Vec<_>>() {
                record.errors[base] += 1;
                if record.errors[base] as usize > tolerance(self.problem, record.examples) {
                    bits::remove(alive, base);
                }
            }
            prover.charge(Work::Word, 2 * bits::count(alive) as usize);
        } else if self.is_quick && is_positive {
            alive.copy_from_slice(provers);
        }
    }

    fn cheapest(&self, prover: &mut Prover, alive: &[Word], records: [&Record; 2]) -> Outcome {
        let coverage = |base: usize| {
            let side = |record: &Record| {
                let sets = record.provers.chunks(alive.len()).enumerate();
                let proved = sets.filter(|(_, set)| bits::contains(set, base));
                bits::set_of(record.examples, proved.map(|(example, _)| example))
            };
            let positives = side(records[0]);
            let count = bits::count(&positives);
            (count > 0).then(|| (base, count, [positives, side(records[1])].concat()))
        };
        let useful: Vec<_> = bits::members(alive).filter_map(coverage).collect();
        let examples = records[0].examples + records[1].examples;
        prover
            .charge(Work::Word, bits::count(alive) as usize * (Work::Literal as usize + examples));
        let gain =
            |(base, count, _): &&(usize, u64, _)| count.saturating_sub(self.own_counts[*base]);
        let Some((base, _, covered)) =
            useful.iter().rev().max_by_key(gain).filter(|best| gain(best) > 0)
        else {
            return Outcome::Fruitless;
        };
        let best_gain =
            (1 + self.bases[*base].len(), covered[..bits::words_for(records[0].examples)].to_vec());
        let items = useful
            .iter()
            .map(|(base, _, covered)| Item { size: 1 + self.bases[*base].len(), covered });
        let mut cover = SetCover::new(items.collect(), records[0].examples, self.problem.weights);
        let is_exact = cover.solve(Vec::new(), self.bound, COVER_WORK);
        prover.charge(Work::Word, cover.work as usize);
        let bases = cover.chosen.iter().map(|&item| useful[item].0).collect();
        Outcome::Gains { bases, cost: cover.cost, is_exact, best_gain }
    }
}
