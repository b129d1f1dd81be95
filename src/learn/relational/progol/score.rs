//! What a clause is worth, from what it covers and its length.

use crate::learn::relational::problem::{Coverage, Evaluation, Settings};

pub fn score(settings: &Settings, coverage: Coverage, length: usize) -> f64 {
    let (positives, negatives) = (coverage.positives as f64, coverage.negatives as f64);
    match settings.evaluation.unwrap_or(Evaluation::Compression) {
        Evaluation::Compression => positives - negatives - length as f64,
        Evaluation::Coverage => positives - negatives,
        Evaluation::Accuracy => positives / (positives + negatives).max(1.0),
        Evaluation::Laplace => (positives + 1.0) / (positives + negatives + 2.0),
    }
}

pub fn is_acceptable(settings: &Settings, coverage: Coverage, length: usize) -> bool {
    let Coverage { positives, negatives } = coverage;
    negatives <= settings.noise
        && positives >= settings.min_positives.max(1)
        && positives > negatives
        && positives as f64 >= settings.min_accuracy * (positives + negatives) as f64
        && score(settings, coverage, length) >= settings.min_score
}
