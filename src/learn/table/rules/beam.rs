//! The general-to-specific beam search for one rule, which CN2 and AQ share.

use fixedbitset::FixedBitSet;

use super::slots::{Coverage, Slots, Test};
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
    pub slots: &'a Slots<'a>,
    pub class: u32,
    pub width: usize,
    /// An example that the rule must cover.
    pub seed: Option<usize>,
    pub heuristic: H,
}

impl Candidate {
    fn merit(&self) -> (f64, Coverage) {
        (self.score, self.coverage)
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
                    let conditions = candidate.conditions.clone();
                    best = Some(Candidate { conditions, rows: Vec::new(), ..*candidate });
                }
            }
            beam = self.best_specialisations(&beam, best.as_ref().map(Candidate::merit), run)?;
            run.observer.beam(&self.slots.table.schema, &beam);
        }
        Ok(best)
    }

    fn most_general(&self, positives: &FixedBitSet) -> Candidate {
        let rows = positives | &self.slots.table.rows_outside(self.class);
        let rows: Vec<u32> = rows.ones().map(|row| row as u32).collect();
        let positives = positives.count_ones(..) as u32;
        let coverage = Coverage { positives, negatives: rows.len() as u32 - positives };
        Candidate { conditions: Vec::new(), coverage, score: self.heuristic.score(coverage), rows }
    }

    /// The best refinements that could still lead to a rule that beats `standard`.
    fn best_specialisations(
        &self,
        beam: &[Candidate],
        standard: Option<(f64, Coverage)>,
        run: &Run,
    ) -> Result<Vec<Candidate>> {
        let score = |coverage| self.heuristic.score(coverage);
        let mut kept: Vec<Refinement> = Vec::new();
        for (parent, candidate) in
            beam.iter().enumerate().filter(|(_, it)| it.coverage.negatives > 0)
        {
            run.monitor.check()?;
            let counts = self.slots.count(&candidate.rows, self.class);
            for attribute in self.slots.table.attributes() {
                // Neighbouring thresholds would crowd the beam, so each direction offers one.
                let mut thresholds = [Vec::new(), Vec::new()];
                self.slots.tests(attribute, &counts, candidate.coverage, |test, coverage| {
                    let at_best = Coverage { negatives: 0, ..coverage };
                    if coverage.positives > 0
                        && coverage.negatives < candidate.coverage.negatives
                        && self.seed.is_none_or(|seed| self.slots.passes(seed, attribute, test))
                        && standard.is_none_or(|it| beats((score(at_best), at_best), it))
                    {
                        let new = Refinement {
                            parent,
                            attribute,
                            test,
                            coverage,
                            score: score(coverage),
                        };
                        match test {
                            Test::Compare(order, ..) => {
                                keep(&mut thresholds[order as usize], new, 1)
                            }
                            _ => keep(&mut kept, new, self.width),
                        }
                    }
                });
                thresholds.into_iter().flatten().for_each(|new| keep(&mut kept, new, self.width));
            }
        }
        let refine = |Refinement { parent, attribute, test, coverage, score }| {
            let Candidate { conditions, rows, .. } = &beam[parent];
            let mut conditions = conditions.clone();
            conjoin(&mut conditions, self.slots.condition(attribute, test));
            let rows = rows
                .iter()
                .copied()
                .filter(|&row| self.slots.passes(row as usize, attribute, test));
            Candidate { conditions, coverage, score, rows: rows.collect() }
        };
        Ok(kept.into_iter().map(refine).collect())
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
