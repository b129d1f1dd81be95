//! FOIL's gain.

/// `kept` times the fall in the bits needed to signal that a binding is positive. The counts are
/// of positive and negative bindings, before and after the literal; `kept` is how many of the
/// positive ones before have an extension.
pub fn foil_gain(before: [f64; 2], after: [f64; 2], kept: f64) -> f64 {
    let share = |[positives, negatives]: [f64; 2]| positives / (positives + negatives);
    if kept == 0.0 || after[0] == 0.0 { 0.0 } else { kept * (share(after) / share(before)).log2() }
}

/// The same with one more positive on each side, as FOIL itself counts.
#[inline]
pub fn cautious_gain(before: [usize; 2], after: [usize; 2], kept: usize) -> f64 {
    let padded = |[positives, negatives]: [usize; 2]| [positives as f64 + 1.0, negatives as f64];
    foil_gain(padded(before), padded(after), kept as f64)
}
