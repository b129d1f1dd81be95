//! The general-to-specific beam search for one rule, which CN2 and AQ share.

use fixedbitset::FixedBitSet;

use super::selectors::{Coverage, Selectors, Test};
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, conjoin};
use crate::learn::table::data::TOLERANCE;
use crate::term::Result;

pub struct Candidate {
    pub conditions: Vec<Condition>,
    pub coverage: Coverage,
    pub score: f64,
    rows: Vec<u32>,
}

/// A candidate with one more test, before it is known to stay in the beam.
struct Refinement {
    parent: usize,
    attribute: usize,
    test: Test,
    coverage: Coverage,
    score: f64,
}

/// What a learner wants of a rule.
pub trait Heuristic {
    /// Higher is better. It must not rise with negatives, or fall with positives.
    fn score(&self, coverage: Coverage) -> f64;

    /// Whether a conjunction will do as a rule.
    fn accepts(&self, candidate: &Candidate) -> bool;
}

pub struct BeamSearch<'a, H> {
    pub selectors: &'a Selectors<'a>,
    pub class: u32,
    pub width: usize,
    pub max_conditions: usize,
    /// An example that the rule must cover.
    pub seed: Option<usize>,
    pub heuristic: H,
}

impl Candidate {
    fn merit(&self) -> (f64, Coverage) {
        (self.score, self.coverage)
    }

    fn without_rows(&self) -> Candidate {
        Candidate { conditions: self.conditions.clone(), rows: Vec::new(), ..*self }
    }
}

impl<H: Heuristic> BeamSearch<'_, H> {
    /// Mitchell's Learn-One-Rule: the best acceptable conjunction that tells `positives` from the
    /// other classes.
    pub fn learn_one_rule(
        &self,
        positives: &FixedBitSet,
        run: &mut Run,
    ) -> Result<Option<Candidate>> {
        let mut best: Option<Candidate> = None;
        let mut beam = vec![self.most_general(positives)];
        while !beam.is_empty() && !run.should_stop()? {
            for candidate in beam.iter().filter(|it| self.heuristic.accepts(it)) {
                if best.as_ref().is_none_or(|best| beats(candidate.merit(), best.merit())) {
                    best = Some(candidate.without_rows());
                }
            }
            beam = self.best_specialisations(&beam, best.as_ref().map(Candidate::merit), run)?;
            run.observer.beam(&self.selectors.table.schema, &beam);
        }
        Ok(best)
    }

    fn most_general(&self, positives: &FixedBitSet) -> Candidate {
        let rows = positives | &self.selectors.table.rows_outside(self.class);
        let rows: Vec<u32> = rows.ones().map(|row| row as u32).collect();
        let positives = positives.count_ones(..) as u32;
        let coverage = Coverage { positives, negatives: rows.len() as u32 - positives };
        Candidate { conditions: Vec::new(), coverage, score: self.heuristic.score(coverage), rows }
    }

    /// The best refinements that could still lead to a rule that beats the `best` so far.
    fn best_specialisations(
        &self,
        beam: &[Candidate],
        best: Option<(f64, Coverage)>,
        run: &Run,
    ) -> Result<Vec<Candidate>> {
        let mut kept: Vec<Refinement> = Vec::new();
        for (parent, candidate) in beam.iter().enumerate() {
            if candidate.coverage.negatives == 0
                || candidate.conditions.len() >= self.max_conditions
            {
                continue;
            }
            run.monitor.check()?;
            let counts = self.selectors.count(&candidate.rows, self.class);
            for attribute in self.selectors.table.attributes() {
                // Neighbouring thresholds would crowd the beam, so each direction offers its best.
                let mut best_by_direction = [Vec::new(), Vec::new()];
                let mut offer = |test: Test, coverage| {
                    if self.is_promising(candidate, coverage, best)
                        && self
                            .seed
                            .is_none_or(|seed| self.selectors.passes(seed, attribute, &test))
                    {
                        let score = self.heuristic.score(coverage);
                        let new = Refinement { parent, attribute, test, coverage, score };
                        if let Test::Compare(direction, ..) = new.test {
                            keep(&mut best_by_direction[direction as usize], new, 1);
                        } else {
                            keep(&mut kept, new, self.width);
                        }
                    }
                };
                self.selectors.tests(attribute, &counts, candidate.coverage, &mut offer);
                if self.seed.is_none() {
                    self.selectors.wider_tests(attribute, &counts, candidate.coverage, offer);
                }
                for new in best_by_direction.into_iter().flatten() {
                    keep(&mut kept, new, self.width);
                }
            }
        }
        Ok(kept.into_iter().map(|new| self.refine(&beam[new.parent], new)).collect())
    }

    /// Whether a test drops a negative, and leaves enough positives to beat the best rule if
    /// further tests drop all the other negatives.
    #[inline]
    fn is_promising(
        &self,
        parent: &Candidate,
        left: Coverage,
        best: Option<(f64, Coverage)>,
    ) -> bool {
        let optimistic = Coverage { negatives: 0, ..left };
        left.positives > 0
            && left.negatives < parent.coverage.negatives
            && best.is_none_or(|best| beats((self.heuristic.score(optimistic), optimistic), best))
    }

    fn refine(&self, parent: &Candidate, refinement: Refinement) -> Candidate {
        let Refinement { attribute, test, coverage, score, .. } = refinement;
        let mut conditions = parent.conditions.clone();
        conjoin(&mut conditions, self.selectors.condition(attribute, &test));
        let passes = |&row: &u32| self.selectors.passes(row as usize, attribute, &test);
        let rows = parent.rows.iter().copied().filter(passes).collect();
        Candidate { conditions, coverage, score, rows }
    }
}

/// By score, and then by the positives covered.
#[inline]
fn beats((score, coverage): (f64, Coverage), (other_score, other): (f64, Coverage)) -> bool {
    score > other_score + TOLERANCE
        || (score >= other_score - TOLERANCE && coverage.positives > other.positives)
}

/// Adds to a list of the `width` best. Equal counts nearly always mean the same examples, reached
/// by the same tests in another order, so only the first with those counts stays.
#[inline]
fn keep(kept: &mut Vec<Refinement>, new: Refinement, width: usize) {
    let place =
        kept.partition_point(|old| !beats((new.score, new.coverage), (old.score, old.coverage)));
    if place < width && kept[..place].iter().all(|old| old.coverage != new.coverage) {
        kept.insert(place, new);
        kept.truncate(width);
    }
}
