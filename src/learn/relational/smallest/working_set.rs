//! The examples that rules are tested on. A program that is the smallest for some of the examples,
//! and right on the others, is the smallest for all. So the search starts on a few, and starts
//! again with those that refute its program.

use rand::seq::SliceRandom;

use super::context::Context;
use super::pool::Rule;
use super::problem::{Problem, bindings, rows};
use crate::learn::options::random;
use crate::learn::relational::coverage::bits::{self, Word};
use crate::learn::relational::coverage::{Bindings, Join, Weights};
use crate::learn::relational::proof::Value;
use crate::term::Result;

/// How many examples the first set has, unless there are less than twice as many.
const FIRST_POSITIVES: usize = 64;
const FIRST_NEGATIVES: usize = 128;
/// How many of the examples that refute a rule or a program are taken.
const COUNTEREXAMPLES: usize = 24;

/// Examples by their numbers.
#[derive(Clone, Default)]
pub struct WorkingSet {
    pub positives: Vec<usize>,
    pub negatives: Vec<usize>,
}

impl WorkingSet {
    /// Where errors are weighed, every example counts from the start.
    pub fn first(problem: &Problem) -> WorkingSet {
        let draw = |count: usize, wanted: usize| {
            let mut all = Vec::from_iter(0..count);
            if problem.weights != Weights::STRICT || count < 2 * wanted {
                return all;
            }
            all.partial_shuffle(&mut random(0), wanted).0.to_vec()
        };
        let positives = draw(problem.sides.positives.len(), FIRST_POSITIVES);
        WorkingSet { positives, negatives: draw(problem.sides.negatives.len(), FIRST_NEGATIVES) }
    }

    pub fn is_empty(&self) -> bool {
        self.positives.is_empty() && self.negatives.is_empty()
    }

    pub fn add(&mut self, more: WorkingSet) {
        for (own, more) in
            [(&mut self.positives, more.positives), (&mut self.negatives, more.negatives)]
        {
            own.extend(more);
            own.sort_unstable();
            own.dedup();
        }
    }

    pub fn bindings(&self, problem: &Problem) -> [Bindings; 2] {
        let sides = &problem.sides;
        [(&self.positives, &sides.positives), (&self.negatives, &sides.negatives)]
            .map(|(numbers, all)| bindings(problem.arity(), numbers.iter().map(|&at| &all[at])))
    }

    /// What a rule that covers these of all the positives, and no negative, covers here.
    pub fn covered(&self, positives: &[Word]) -> Box<[Word]> {
        let places = 0..self.positives.len();
        let mut covered = bits::set_of(
            places.len(),
            places.filter(|&it| bits::contains(positives, self.positives[it])),
        );
        covered.extend(bits::set_of(self.negatives.len(), []));
        covered.into()
    }

    /// Tests a rule on all the examples, and adds to `counterexamples` some negatives that it
    /// covers.
    pub fn verify(
        &self,
        context: &mut Context,
        rule: &mut Rule,
        counterexamples: &mut WorkingSet,
    ) -> Result<()> {
        let (problem, prover) = (context.problem, context.prover());
        let mut join = Join::new(prover, problem.arity(), &problem.language.literals(&rule.body));
        let mut covered = |examples: &[Vec<Value>]| -> Result<Vec<usize>> {
            let mut covered = Vec::new();
            for (number, example) in examples.iter().enumerate() {
                for row in rows(example, problem.arity()) {
                    if join.holds(prover, row)? {
                        covered.push(number);
                        break;
                    }
                }
            }
            Ok(covered)
        };
        let wrong = if self.negatives.len() == problem.sides.negatives.len() {
            Vec::new()
        } else {
            covered(&problem.sides.negatives)?
        };
        if wrong.is_empty() {
            rule.verified = Some(bits::set_of(
                problem.sides.positives.len(),
                covered(&problem.sides.positives)?,
            ));
        }
        counterexamples.negatives.extend(spread(&wrong, COUNTEREXAMPLES));
        Ok(())
    }

    /// How many positives outside the set these rules miss, and some of them.
    pub fn missed<'a>(
        &self,
        problem: &Problem,
        rules: impl Iterator<Item = &'a Rule>,
    ) -> (usize, Vec<usize>) {
        let mut accounted =
            bits::set_of(problem.sides.positives.len(), self.positives.iter().copied());
        rules.flat_map(|rule| &rule.verified).for_each(|it| bits::unite(&mut accounted, it));
        let missed = Vec::from_iter(
            (0..problem.sides.positives.len()).filter(|&it| !bits::contains(&accounted, it)),
        );
        (missed.len(), spread(&missed, COUNTEREXAMPLES.max(self.positives.len() / 3)).collect())
    }
}

fn spread(numbers: &[usize], most: usize) -> impl Iterator<Item = usize> {
    numbers.iter().copied().step_by(1 + numbers.len() / most)
}
