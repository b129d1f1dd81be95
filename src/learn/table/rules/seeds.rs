//! Covering that is led by seed examples, which AQ and concept trees share.

use fixedbitset::FixedBitSet;

use super::{Rule, classes_to_learn};
use crate::learn::covering::{Step, cover};
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, cover_all};
use crate::learn::table::data::Table;
use crate::term::Result;
use crate::text::layout::counted;

pub type Conjunction = Vec<Condition>;

/// Covers the `only` class, or each in turn. The seed is the first positive that is left, and
/// `generalise` gives conjunctions that cover it and no other class.
pub fn cover_from_seeds(
    table: &Table,
    only: Option<u32>,
    run: &mut Run,
    generalise: impl Fn(usize, &FixedBitSet, &mut Run) -> Result<Vec<Conjunction>>,
) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    for class in classes_to_learn(table, only) {
        let covering = cover(table.rows_of(class), |left, _| {
            let (Some(seed), false) = (left.minimum(), run.should_stop()?) else {
                return Ok(Step::Stop);
            };
            run.observer.search(&table.schema, class, left.count_ones(..), Some(seed));
            let mut covered = FixedBitSet::with_capacity(table.len());
            for conditions in generalise(seed, left, run)? {
                let rows = cover_all(&conditions, table);
                covered.union_with(&rows);
                rules.push(Rule { conditions, class, counts: table.counts(rows.ones()) });
            }
            Ok(if covered.is_clear() { Step::GiveUpOn(seed) } else { Step::Learned((), covered) })
        })?;
        warn_of_contradiction(table, class, &covering.uncovered, run);
    }
    Ok(rules)
}

/// Reports the examples of a class that no consistent rule can cover.
fn warn_of_contradiction(table: &Table, class: u32, uncovered: &FixedBitSet, run: &mut Run) {
    if let Some(first) = uncovered.minimum().filter(|_| !run.monitor.was_cut_short()) {
        run.warn(format!(
            "no rule covers {} of {} (the first is example {}). The examples contradict each \
             other: no value or range tells them from those of another class. Add an attribute \
             that does, or use cn2, which allows for noise.",
            counted(uncovered.count_ones(..), "example"),
            table.schema.classes[class],
            first + 1
        ));
    }
}
