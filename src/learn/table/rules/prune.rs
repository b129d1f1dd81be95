//! Post-pruning: drop each rule or condition that does not pay for its place in the list.

use fixedbitset::FixedBitSet;
use statrs::function::factorial::ln_binomial;

use super::beam::Candidate;
use super::{Rule, RuleList};
use crate::learn::run::Run;
use crate::learn::table::condition::cover_all;
use crate::learn::table::data::{TOLERANCE, Table, majority};
use crate::term::Result;

/// Neighbouring thresholds say much the same, so an attribute is charged for at most this many.
const MAX_TESTS_CHARGED: usize = 100;

/// The list should take the fewest bits to write down, together with the examples it gets wrong.
#[derive(Clone, Copy)]
pub struct Pruning {
    bits_per_condition: f64,
    bits_per_class: f64,
    examples: usize,
}

impl Pruning {
    pub fn by_description_length(table: &Table) -> Pruning {
        let tests: usize =
            table.attributes().map(|at| 2 * table.arity(at).min(MAX_TESTS_CHARGED)).sum();
        // Many sets of conditions say the same, so each is charged a part of its bits. A table
        // of a few dozen rows cannot tell noise from exceptions, and is charged less still.
        let part = 0.5 * (table.len() as f64 / 100.0).min(1.0);
        Pruning {
            bits_per_condition: part * (tests.max(2) as f64).log2(),
            ..Pruning::lossless(table)
        }
    }

    /// Drops only what makes no more errors by its absence.
    pub fn lossless(table: &Table) -> Pruning {
        Pruning {
            bits_per_condition: 0.0,
            bits_per_class: (table.class_count().max(2) as f64 - 1.0).log2(),
            examples: table.len(),
        }
    }

    /// CN2's likelihood ratio test: whether a rule's examples differ from a random draw, with this
    /// `share` of positives, by more bits than its conditions cost.
    pub(super) fn is_significant(self, rule: &Candidate, share: f64) -> bool {
        rule.coverage.surprise(share) >= self.bits_per_condition * rule.conditions.len() as f64
    }

    /// The bits that say which examples are wrong, and what their classes are. Past a quarter of
    /// the examples an error gets no cheaper, or a poor list would have no reason to improve.
    fn error_bits(self, errors: usize) -> f64 {
        let listed = errors.min(self.examples / 4);
        let places = ln_binomial(self.examples as u64, listed as u64) / std::f64::consts::LN_2;
        places + (errors - listed) as f64 * 3f64.log2() + errors as f64 * self.bits_per_class
    }

    /// Goes from the last rule to the first, until nothing changes.
    pub fn prune(self, list: &mut RuleList, table: &Table, run: &mut Run) -> Result<()> {
        let all = table.all_rows();
        let rows_of: Vec<_> =
            (0..table.class_count() as u32).map(|class| table.rows_of(class)).collect();
        let cover = |rule: &Rule| run.monitor.check().map(|()| cover_all(&rule.conditions, table));
        let mut covers: Vec<FixedBitSet> = list.rules.iter().map(cover).collect::<Result<_>>()?;
        loop {
            let mut has_changed = false;
            // For each rule: the rows that reach it, and how many errors the rules before it make.
            let mut reaching = vec![(all.clone(), 0)];
            for (rule, cover) in list.rules.iter().zip(&covers) {
                let (rows, errors) = &reaching[reaching.len() - 1];
                let taken = rows & cover;
                reaching.push((
                    rows ^ &taken,
                    errors + taken.difference_count(&rows_of[rule.class as usize]),
                ));
            }
            // The rows that the rules after this one, or the default, would get right.
            let mut right_later = table.rows_of(list.default);
            for at in (0..list.rules.len()).rev() {
                run.monitor.check()?;
                let ((rows, errors_before), rule) = (&reaching[at], &mut list.rules[at]);
                let differs = &rows_of[rule.class as usize] ^ &right_later;
                let right_with = |cover: &FixedBitSet| &right_later ^ &(cover & &differs);
                let bits = |cover: &FixedBitSet, conditions: usize| {
                    let errors = errors_before + rows.difference_count(&right_with(cover));
                    self.error_bits(errors) + self.bits_per_condition * conditions as f64
                };
                let before = rule.conditions.len();
                let least = shorten(rule, &mut covers[at], table, &bits, run);
                has_changed |= rule.conditions.len() < before;
                if bits(&FixedBitSet::with_capacity(table.len()), 0) <= least + TOLERANCE {
                    run.explain(|| format!("Pruning drops {}", rule.text(&table.schema)));
                    list.rules.remove(at);
                    covers.remove(at);
                    has_changed = true;
                } else {
                    right_later = right_with(&covers[at]);
                }
            }
            if !has_changed || run.should_stop()? {
                return list.settle(table, run);
            }
        }
    }
}

/// Drops the rule's least useful condition, while that saves `bits`. Gives the bits then needed.
fn shorten(
    rule: &mut Rule,
    cover: &mut FixedBitSet,
    table: &Table,
    bits: &dyn Fn(&FixedBitSet, usize) -> f64,
    run: &mut Run,
) -> f64 {
    let mut parts: Vec<FixedBitSet> = rule.conditions.iter().map(|it| it.cover(table)).collect();
    let mut least = bits(cover, parts.len());
    while parts.len() > 1 && !run.monitor.is_out_of_time() {
        let without = |dropped: usize| {
            let mut rows = table.all_rows();
            (0..parts.len())
                .filter(|&at| at != dropped)
                .for_each(|at| rows.intersect_with(&parts[at]));
            (bits(&rows, parts.len() - 1), dropped, rows)
        };
        // A rule must stay true enough to be read by itself.
        let holds_alone = |(_, _, rows): &(f64, usize, FixedBitSet)| {
            rows == cover || majority(&table.counts(rows.ones())) == rule.class
        };
        let savings = (0..parts.len()).rev().map(without).filter(|it| it.0 <= least + TOLERANCE);
        let best = savings.filter(holds_alone).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((fewer, dropped, rows)) = best else { break };
        let schema = &table.schema;
        run.explain(|| {
            format!(
                "Pruning drops {} from {}",
                rule.conditions[dropped].text(schema),
                rule.text(schema)
            )
        });
        rule.conditions.remove(dropped);
        parts.remove(dropped);
        rule.counts = table.counts(rows.ones());
        (least, *cover) = (fewer, rows);
    }
    least
}
