//! The general-to-specific beam search for one rule, which CN2 and AQ share.

use fixedbitset::FixedBitSet;

use super::slots::{Coverage, Slots, Test};
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, conditions_text, conjoin};
use crate::learn::table::data::TOLERANCE;
use crate::term::Result;
use crate::text::layout::aligned;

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

pub struct Search<'a> {
    pub slots: &'a Slots<'a>,
    pub class: u32,
    pub width: usize,
    /// An example that the rule must cover.
    pub seed: Option<usize>,
    /// Higher is better. It must not rise with negatives, or fall with positives.
    pub score: &'a dyn Fn(Coverage) -> f64,
    /// Whether a conjunction will do as a rule.
    pub is_acceptable: &'a dyn Fn(&Candidate) -> bool,
}

impl Search<'_> {
    /// The best acceptable conjunction for the examples in `rows`.
    pub fn best_rule(&self, rows: &FixedBitSet, run: &mut Run) -> Result<Option<Candidate>> {
        let positives =
            rows.ones().filter(|&row| self.slots.table.classes[row] == self.class).count() as u32;
        let rows: Vec<u32> = rows.ones().map(|row| row as u32).collect();
        let coverage = Coverage { positives, negatives: rows.len() as u32 - positives };
        let mut beam = vec![Candidate {
            conditions: Vec::new(),
            coverage,
            score: (self.score)(coverage),
            rows,
        }];
        let mut best: Option<Candidate> = None;
        while !beam.is_empty() {
            run.monitor.check()?;
            let standard =
                |best: &Option<Candidate>| best.as_ref().map(|it| (it.score, it.coverage));
            for candidate in &beam {
                let is_better = standard(&best)
                    .is_none_or(|best| beats((candidate.score, candidate.coverage), best));
                if is_better && (self.is_acceptable)(candidate) {
                    best = Some(Candidate {
                        conditions: candidate.conditions.clone(),
                        rows: Vec::new(),
                        ..*candidate
                    });
                }
            }
            beam = self.next_beam(&beam, standard(&best));
            if !beam.is_empty() {
                run.explain(|| self.beam_text(&beam));
            }
        }
        Ok(best)
    }

    /// The best refinements that could still lead to a rule that beats `standard`.
    fn next_beam(&self, beam: &[Candidate], standard: Option<(f64, Coverage)>) -> Vec<Candidate> {
        let mut kept: Vec<Refinement> = Vec::new();
        for (parent, candidate) in
            beam.iter().enumerate().filter(|(_, it)| it.coverage.negatives > 0)
        {
            let counts = self.slots.count(&candidate.rows, self.class);
            for attribute in self.slots.table.attributes() {
                // Neighbouring thresholds would crowd the beam, so each direction offers one.
                let mut thresholds = [Vec::new(), Vec::new()];
                self.slots.tests(attribute, &counts, candidate.coverage, |test, coverage| {
                    let at_best = Coverage { negatives: 0, ..coverage };
                    if coverage.positives > 0
                        && coverage.negatives < candidate.coverage.negatives
                        && self.seed.is_none_or(|seed| self.slots.passes(seed, attribute, test))
                        && standard.is_none_or(|best| beats(((self.score)(at_best), at_best), best))
                    {
                        let new = Refinement {
                            parent,
                            attribute,
                            test,
                            coverage,
                            score: (self.score)(coverage),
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
        kept.into_iter().map(refine).collect()
    }

    fn beam_text(&self, beam: &[Candidate]) -> String {
        let row = |(place, candidate): (usize, &Candidate)| {
            vec![
                if place == 0 { "  Beam" } else { "" }.to_string(),
                conditions_text(&candidate.conditions, &self.slots.table.schema),
                format!("{}+", candidate.coverage.positives),
                format!("{}-", candidate.coverage.negatives),
                format!("{:.4}", candidate.score),
            ]
        };
        aligned(&beam.iter().enumerate().map(row).collect::<Vec<_>>(), 2)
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
