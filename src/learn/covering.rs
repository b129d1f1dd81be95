//! Sequential covering: learn one rule, set aside the positives that it covers, and go on.

use fixedbitset::FixedBitSet;

use crate::term::Result;

/// What one search for a rule came to.
pub enum Step<Rule> {
    /// A rule, and the examples that it covers.
    Learned(Rule, FixedBitSet),
    /// No acceptable rule covers this example. The search goes on without it.
    GiveUpOn(usize),
    /// No acceptable rule is left.
    Stop,
}

pub struct Covering<Rule> {
    pub rules: Vec<Rule>,
    /// The positives that no rule covers.
    pub uncovered: FixedBitSet,
}

/// Calls `learn_one_rule` with the positives that are left and the rules so far, until none is
/// left. A rule that covers no new positive ends the search.
pub fn cover<Rule>(
    positives: FixedBitSet,
    mut learn_one_rule: impl FnMut(&FixedBitSet, &[Rule]) -> Result<Step<Rule>>,
) -> Result<Covering<Rule>> {
    let mut left = positives.clone();
    let mut covering = Covering { rules: Vec::new(), uncovered: positives };
    while !left.is_clear() {
        match learn_one_rule(&left, &covering.rules)? {
            Step::Learned(rule, covered) if !covered.is_disjoint(&left) => {
                left.difference_with(&covered);
                covering.uncovered.difference_with(&covered);
                covering.rules.push(rule);
            }
            Step::GiveUpOn(example) if left.contains(example) => left.remove(example),
            _ => break,
        }
    }
    Ok(covering)
}
