//! The description-length rule: a clause may cost no more bits than the examples that it covers.

use statrs::function::factorial::{ln_binomial, ln_factorial};

use super::bindings::Partial;
use crate::learn::relational::problem::Task;

/// The bits for a sign, a relation, and one of `variants` ways to fill its slots.
pub fn literal_bits(task: &Task, variants: usize) -> f64 {
    let relations = task.modes.chunk_by(|a, b| a.relation == b.relation).count() + 1;
    1.0 + ((relations * variants.max(1)) as f64).log2()
}

/// Whether the clause can take a literal of `bits`, after which it covers `positives` examples.
pub fn can_afford(clause: &Partial, bits: f64, positives: usize) -> bool {
    let in_bits = |nats: f64| nats / std::f64::consts::LN_2;
    let examples = clause.examples as u64;
    let listing = (examples as f64).log2()
        + in_bits(ln_binomial(examples, (positives as u64).min(examples / 2)));
    // The order of the literals carries no information.
    clause.bits + bits - in_bits(ln_factorial(clause.charged as u64 + 1)) <= listing
}
