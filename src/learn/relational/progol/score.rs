//! What a clause is worth, from what it covers and its length.

use crate::learn::relational::problem::{Coverage, Evaluation, Settings};

#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    pub settings: &'a Settings,
    /// All the examples that clauses are scored on.
    pub totals: Coverage,
}

impl Scorer<'_> {
    /// Whether the score comes from `cost/3`, so that nothing bounds it. `score` then only orders
    /// the search.
    pub fn is_users(self) -> bool {
        self.settings.evaluation == Some(Evaluation::User)
    }

    pub fn score(self, coverage: Coverage, length: usize) -> f64 {
        let (positives, negatives) = (coverage.positives as f64, coverage.negatives as f64);
        let (covered, all) =
            (positives + negatives, (self.totals.positives + self.totals.negatives) as f64);
        let prior = self.totals.positives as f64 / all;
        match self.settings.evaluation.unwrap_or(Evaluation::Compression) {
            Evaluation::Compression => positives - negatives - length as f64,
            Evaluation::Coverage | Evaluation::User => positives - negatives,
            Evaluation::Accuracy => positives / covered.max(1.0),
            Evaluation::Laplace => (positives + 1.0) / (covered + 2.0),
            Evaluation::MEstimate => {
                let m = self.settings.m.unwrap_or(covered.sqrt());
                (positives + m * prior) / (covered + m).max(1.0)
            }
            Evaluation::WeightedRelativeAccuracy => (positives - covered * prior) / all,
            // The negatives are atoms drawn at random, and measure how general the clause is.
            Evaluation::PositivesOnly => {
                let generality = (negatives + 1.0) / (self.totals.negatives as f64 + 2.0);
                positives.ln() - generality.ln() - (length + 1) as f64 / positives
            }
        }
    }

    /// Whether the counts are good enough. `minscore` is for the caller to check.
    pub fn is_acceptable(self, Coverage { positives, negatives }: Coverage) -> bool {
        let settings = self.settings;
        let is_accurate = positives > negatives
            && positives as f64 >= settings.min_accuracy * (positives + negatives) as f64;
        negatives <= settings.noise
            && positives >= settings.min_positives.max(1)
            && (is_accurate || settings.evaluation == Some(Evaluation::PositivesOnly))
    }
}
