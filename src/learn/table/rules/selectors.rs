//! Counting, in one pass over a rule's examples, what every further test would leave of them.

use crate::learn::monitor::Monitor;
use crate::learn::table::condition::{Condition, Order};
use crate::learn::table::data::{MISSING, Table};
use crate::learn::table::information::{Tally, all_cases, total};
use crate::learn::table::ranges::equal_frequency;
use crate::term::Result;

/// A numeric attribute offers at most this many thresholds, at its quantiles.
const MOST_THRESHOLDS: usize = 1000;

/// From this many values, a set of them may be tested at once.
const MANY_VALUES: usize = 10;

/// How many examples of the class a conjunction covers, and how many of the others.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Coverage {
    pub positives: u32,
    pub negatives: u32,
}

impl Coverage {
    pub fn share(self) -> f64 {
        f64::from(self.positives) / f64::from(self.positives + self.negatives)
    }

    /// The likelihood ratio in bits, against a random draw with this `share` of positives.
    pub fn surprise(self, share: f64) -> f64 {
        let bits = |count: u32, own: f64, share: f64| {
            if count > 0 { f64::from(count) * (own / share).log2() } else { 0.0 }
        };
        bits(self.positives, self.share(), share)
            + bits(self.negatives, 1.0 - self.share(), 1.0 - share)
    }

    fn plus(self, other: Coverage) -> Coverage {
        Coverage {
            positives: self.positives + other.positives,
            negatives: self.negatives + other.negatives,
        }
    }

    fn less(self, other: Coverage) -> Coverage {
        Coverage {
            positives: self.positives - other.positives,
            negatives: self.negatives - other.negatives,
        }
    }
}

/// Clark and Niblett's selectors: the tests that a rule can make of a table. Each value, or narrow
/// range of numbers, has a slot to be counted in.
pub struct Selectors<'a> {
    pub table: &'a Table,
    /// Row by row, the slot of each attribute.
    cells: Vec<u32>,
    /// Where each attribute's slots start. Its last one is for missing values.
    starts: Vec<usize>,
    /// The lowest and the highest code in each slot.
    codes: Vec<(u32, u32)>,
}

/// A condition, in terms of slots.
#[derive(Clone)]
pub enum Test {
    Is(usize),
    /// Ascending.
    In(Vec<usize>),
    IsNot(usize),
    /// A threshold between two slots.
    Compare(Order, usize, usize),
}

impl<'a> Selectors<'a> {
    pub fn new(table: &'a Table, monitor: &Monitor) -> Result<Selectors<'a>> {
        let width = table.columns.len();
        let mut slots = Selectors {
            table,
            cells: vec![0; table.len() * width],
            starts: vec![0],
            codes: Vec::new(),
        };
        for attribute in table.attributes() {
            monitor.check()?;
            let mut slot_of = Vec::new();
            for end in slot_ends(table, attribute) {
                slots.codes.push((slot_of.len() as u32, end as u32));
                slot_of.resize(end + 1, slots.codes.len() as u32 - 1);
            }
            let missing = slots.codes.len() as u32;
            slots.codes.push((MISSING, MISSING));
            slots.starts.push(slots.codes.len());
            for (row, &code) in table.columns[attribute].codes.iter().enumerate() {
                slots.cells[row * width + attribute] =
                    slot_of.get(code as usize).copied().unwrap_or(missing);
            }
        }
        Ok(slots)
    }

    fn row(&self, row: usize) -> &[u32] {
        let width = self.table.columns.len();
        &self.cells[row * width..][..width]
    }

    /// What each slot has of `rows`.
    pub fn count(&self, rows: &[u32], class: u32) -> Vec<Coverage> {
        let mut counts = vec![Coverage::default(); self.codes.len()];
        for &row in rows {
            let positives = u32::from(self.table.classes[row as usize] == class);
            let one = Coverage { positives, negatives: 1 - positives };
            for &slot in self.row(row as usize) {
                counts[slot as usize] = counts[slot as usize].plus(one);
            }
        }
        counts
    }

    pub fn passes(&self, row: usize, attribute: usize, test: &Test) -> bool {
        let slot = self.row(row)[attribute] as usize;
        match *test {
            Test::Is(value) => slot == value,
            Test::In(ref values) => values.binary_search(&slot).is_ok(),
            Test::IsNot(value) => slot != value,
            Test::Compare(Order::AtMost, low, _) => slot <= low,
            Test::Compare(Order::Above, low, _) => {
                slot > low && slot + 1 < self.starts[attribute + 1]
            }
        }
    }

    pub fn condition(&self, attribute: usize, test: &Test) -> Condition {
        let is = |slot: usize| match self.codes[slot].0 {
            MISSING => Condition::Missing(attribute),
            code => Condition::Is(attribute, code),
        };
        match *test {
            Test::Is(slot) => is(slot),
            Test::IsNot(slot) => is(slot).negated(),
            Test::In(ref slots) => {
                Condition::In(attribute, slots.iter().map(|&slot| self.codes[slot].0).collect())
            }
            Test::Compare(order, low, high) => {
                let threshold =
                    self.table.columns[attribute].between(self.codes[low].1, self.codes[high].0);
                Condition::Compare(attribute, order, threshold)
            }
        }
    }

    /// Offers the tests that CN2 has beyond AQ's: for a missing value, and for a set among many.
    pub fn wider_tests(
        &self,
        attribute: usize,
        counts: &[Coverage],
        whole: Coverage,
        mut offer: impl FnMut(Test, Coverage),
    ) {
        let missing = self.starts[attribute + 1] - 1;
        if counts[missing] != Coverage::default() {
            offer(Test::Is(missing), counts[missing]);
            offer(Test::IsNot(missing), whole.less(counts[missing]));
        }
        if !self.table.is_numeric(attribute) && self.table.arity(attribute) >= MANY_VALUES {
            let used = (self.starts[attribute]..missing)
                .filter(|&slot| counts[slot] != Coverage::default());
            if let Some((slots, coverage)) = best_set(used.collect(), counts, whole) {
                offer(Test::In(slots), coverage);
            }
        }
    }

    /// Offers each test on an attribute, with what is left of `whole` by it.
    pub fn tests(
        &self,
        attribute: usize,
        counts: &[Coverage],
        whole: Coverage,
        mut offer: impl FnMut(Test, Coverage),
    ) {
        let missing = self.starts[attribute + 1] - 1;
        let used =
            (self.starts[attribute]..missing).filter(|&slot| counts[slot] != Coverage::default());
        if !self.table.is_numeric(attribute) {
            used.clone().for_each(|slot| offer(Test::Is(slot), counts[slot]));
            return used.for_each(|slot| offer(Test::IsNot(slot), whole.less(counts[slot])));
        }
        let (known, mut below) = (whole.less(counts[missing]), Coverage::default());
        let mut previous: Option<usize> = None;
        for high in used {
            if let Some(low) = previous {
                // A best threshold has a positive just inside it, and a negative just outside.
                if counts[low].positives > 0 && counts[high].negatives > 0 {
                    offer(Test::Compare(Order::AtMost, low, high), below);
                }
                if counts[high].positives > 0 && counts[low].negatives > 0 {
                    offer(Test::Compare(Order::Above, low, high), known.less(below));
                }
            }
            (previous, below) = (Some(high), below.plus(counts[high]));
        }
    }
}

/// The values with the most positives, as many as tell the most beyond the bits that it takes to
/// name them. Among values that say nothing, no set pays for itself.
fn best_set(
    mut slots: Vec<usize>,
    counts: &[Coverage],
    whole: Coverage,
) -> Option<(Vec<usize>, Coverage)> {
    slots.sort_by(|&a, &b| counts[b].share().total_cmp(&counts[a].share()));
    let (mut best, mut most) = (None, 0.0);
    let (mut coverage, mut naming) = (Coverage::default(), 0.0);
    for (before, &slot) in
        slots.iter().enumerate().take_while(|&(_, &slot)| counts[slot].share() > whole.share())
    {
        coverage = coverage.plus(counts[slot]);
        naming += ((slots.len() - before) as f64 / (before + 1) as f64).log2();
        let saved = coverage.surprise(whole.share()) - naming;
        if before > 0 && saved > most {
            (best, most) = (Some((before + 1, coverage)), saved);
        }
    }
    let (size, coverage) = best?;
    slots.truncate(size);
    slots.sort_unstable();
    Some((slots, coverage))
}

/// The highest code in each of an attribute's slots.
fn slot_ends(table: &Table, attribute: usize) -> Vec<usize> {
    let arity = table.arity(attribute);
    if !table.is_numeric(attribute) || arity <= MOST_THRESHOLDS {
        return (0..arity).collect();
    }
    let mut tally = Tally::default();
    tally.count(table, attribute, &all_cases(table));
    let sizes: Vec<f64> = tally.counts().map(total).collect();
    [equal_frequency(&sizes, MOST_THRESHOLDS), vec![arity - 1]].concat()
}
