//! The tests that an optimal tree chooses among, and the rows that pass each.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::learn::table::binning::Discretization;
use crate::learn::table::condition::{Condition, Order};
use crate::learn::table::data::{MISSING, Table};
use crate::learn::table::information::total;
use crate::learn::table::tree::{Node, Test};
use crate::term::{Error, Result};

/// By default the numeric attributes share this many thresholds, and each gets a few at least.
const THRESHOLDS: usize = 150;
const FEWEST_THRESHOLDS: usize = 4;
/// There is a count for each class and pair of tests.
const MOST_COUNTS: usize = 30_000_000;
/// Weights with fractions, or too large to count with, become integers of about this sum.
const SCALED_WEIGHT: f64 = (1 << 29) as f64;

pub struct Candidate {
    pub test: Test,
    /// The rows that pass it or, if it `is_reversed`, those that fail it.
    pub rows: FixedBitSet,
    pub is_reversed: bool,
}

/// The tests of one attribute. A row passes at most one or, if they are nested, all from one on.
pub struct Group {
    pub tests: Range<usize>,
    pub is_nested: bool,
    /// For each row, the first test that it passes, or else the end of `tests`.
    pub firsts: Vec<u16>,
}

pub struct Candidates<'a> {
    pub table: &'a Table,
    pub tests: Vec<Candidate>,
    pub groups: Vec<Group>,
    pub weights: Vec<i64>,
    /// The cap on each attribute's thresholds, if that left any out.
    pub threshold_cap: Option<usize>,
}

impl<'a> Candidates<'a> {
    /// An attribute with too many thresholds gets its quantiles, and those of a `greedy` tree.
    pub fn new(
        table: &'a Table,
        split_cost: f64,
        cap: Option<usize>,
        greedy: impl FnOnce() -> Result<Node>,
    ) -> Result<Candidates<'a>> {
        let sizes =
            Vec::from_iter(table.columns.iter().map(|it| it.levels.len().saturating_sub(1)));
        let fits =
            |cap: &usize| sizes.iter().map(|size| size.min(cap)).sum::<usize>() <= THRESHOLDS;
        let cap = cap.or((FEWEST_THRESHOLDS..=THRESHOLDS).rfind(fits)).unwrap_or(FEWEST_THRESHOLDS);
        let threshold_cap = sizes.iter().any(|&size| size > cap).then_some(cap);
        let leaves = threshold_cap.map(|_| greedy()).transpose()?.map(|tree| tree.rules());
        let chosen = Vec::from_iter(leaves.into_iter().flatten().flat_map(|leaf| leaf.conditions));

        let mut all = Candidates {
            table,
            tests: Vec::new(),
            groups: Vec::new(),
            weights: whole_weights(table),
            threshold_cap,
        };
        // A split that parts off less than it costs is never worth making.
        let lightest = split_cost * total(&table.counts(0..table.len()));
        for (at, column) in table.columns.iter().enumerate() {
            if !table.is_numeric(at) {
                all.add_values(at, lightest)?;
                continue;
            }
            let cuts = if sizes[at] <= cap {
                Vec::from_iter((0..sizes[at] as u32).map(|rank| column.between(rank, rank + 1)))
            } else {
                let mut cuts = Discretization::EqualFrequency(cap + 1).cuts(table, at);
                cuts.extend(chosen.iter().filter_map(|condition| match *condition {
                    Condition::Compare(other, _, cut) if other == at => Some(cut),
                    _ => None,
                }));
                cuts.sort_by(f64::total_cmp);
                cuts.dedup();
                cuts
            };
            if column.has_gaps() {
                // Each direction sends the missing values another way.
                let test = |order, cut| Test::Holds(at, Condition::Compare(at, order, cut));
                // A cut beyond all the numbers parts the missing ones from them. It must be finite.
                let top = column.levels.last().map(|it| it.max(f64::MIN));
                let top = top.filter(|it| it.is_finite());
                let bottom = column.levels.first().map(|it| it.min(1.0).next_down().floor());
                let bottom = bottom.filter(|it| it.is_finite() && top.is_none());
                let rising = cuts.iter().copied().chain(top);
                let falling = cuts.iter().copied().rev().chain(bottom);
                all.add(rising.map(|cut| test(Order::AtMost, cut)).collect(), true)?;
                all.add(falling.map(|cut| test(Order::Above, cut)).collect(), true)?;
            } else {
                all.add(cuts.into_iter().map(|cut| Test::Threshold(at, cut)).collect(), true)?;
            }
        }
        Ok(all)
    }

    fn add_values(&mut self, attribute: usize, lightest: f64) -> Result<()> {
        let (column, mut sizes) =
            (&self.table.columns[attribute], vec![0.0; self.table.arity(attribute)]);
        for (row, &code) in column.codes.iter().enumerate().filter(|&(_, &code)| code != MISSING) {
            sizes[code as usize] += self.table.weight(row);
        }
        let mut values =
            Vec::from_iter((0..sizes.len() as u32).filter(|&it| sizes[it as usize] > 0.0));
        if values.len() <= 2 && !column.has_gaps() {
            // The last says nothing that the others do not.
            values.pop();
        }
        values.retain(|&value| sizes[value as usize] > lightest);
        let test = |value| Test::Holds(attribute, Condition::Is(attribute, value));
        self.add(values.into_iter().map(test).collect(), false)
    }

    fn add(&mut self, tests: Vec<Test>, is_nested: bool) -> Result<()> {
        let range = self.tests.len()..self.tests.len() + tests.len();
        if range.end.saturating_pow(2).saturating_mul(self.table.class_count()) > MOST_COUNTS {
            return Err(Error::representation("tests").because(format!(
                "{} tests or more are too many for an optimal tree on {} classes. Leave \
                 attributes out with ignore/1, or lower max_thresholds/1",
                range.end,
                self.table.class_count()
            )));
        }
        let mut firsts = vec![range.end as u16; self.table.len()];
        for test in tests {
            let mut rows = test.condition(0).cover(self.table);
            // Counting takes time for each row that passes.
            let is_reversed = range.len() == 1 && 2 * rows.count_ones(..) > rows.len();
            if is_reversed {
                rows.toggle_range(..);
            }
            rows.ones().for_each(|row| firsts[row] = firsts[row].min(self.tests.len() as u16));
            self.tests.push(Candidate { test, rows, is_reversed });
        }
        if !range.is_empty() {
            self.groups.push(Group { tests: range, is_nested, firsts });
        }
        Ok(())
    }
}

fn whole_weights(table: &Table) -> Vec<i64> {
    let sum = total(&table.weights);
    let are_whole = sum <= SCALED_WEIGHT && table.weights.iter().all(|it| it.fract() == 0.0);
    let scale = if are_whole { 1.0 } else { SCALED_WEIGHT / sum };
    (0..table.len()).map(|row| (scale * table.weight(row)).round() as i64).collect()
}
