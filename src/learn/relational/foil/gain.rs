//! FOIL's gain.

use crate::learn::relational::problem::Coverage;

/// Bindings: the positive ones that have an extension, and the extensions of each sign.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub kept: usize,
    pub positives: usize,
    pub negatives: usize,
}

/// `kept` times the fall in the bits needed to signal that a binding is positive. The counts are
/// of bindings before and after the literal; `kept` is how many of the positive ones before have
/// an extension.
pub fn foil_gain(before: Coverage<f64>, after: Coverage<f64>, kept: f64) -> f64 {
    let share = |it: Coverage<f64>| it.positives / (it.positives + it.negatives);
    if kept == 0.0 || after.positives == 0.0 {
        0.0
    } else {
        kept * (share(after) / share(before)).log2()
    }
}

/// The same with one more positive on each side, as FOIL itself counts.
#[inline]
pub fn cautious_gain(before: Coverage, after: Counts) -> f64 {
    let padded = |positives: usize, negatives: usize| Coverage {
        positives: positives as f64 + 1.0,
        negatives: negatives as f64,
    };
    let before = padded(before.positives, before.negatives);
    foil_gain(before, padded(after.positives, after.negatives), after.kept as f64)
}
