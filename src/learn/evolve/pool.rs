//! The tests that evolved rules are made of, each with the rows that pass it.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rand::RngExt;

use crate::learn::monitor::Monitor;
use crate::learn::options::Random;
use crate::learn::table::binning::Discretization;
use crate::learn::table::condition::{Condition, Order};
use crate::learn::table::data::Table;
use crate::learn::table::values::Values;
use crate::term::Result;

/// A numeric attribute has thresholds at this many quantiles, and where entropy puts them.
const QUANTILES: usize = 24;

pub struct Pool {
    pub conditions: Vec<Condition>,
    pub rows: Vec<FixedBitSet>,
    /// The tests on each attribute that has any.
    pub attributes: Vec<Range<usize>>,
}

impl Pool {
    pub fn new(table: &Table, monitor: &Monitor) -> Result<Pool> {
        let mut pool = Pool { conditions: Vec::new(), rows: Vec::new(), attributes: Vec::new() };
        for attribute in table.attributes() {
            let start = pool.rows.len();
            if table.is_numeric(attribute) {
                let mut cuts = [Discretization::Entropy, Discretization::EqualFrequency(QUANTILES)]
                    .map(|how| how.cuts(table, attribute))
                    .concat();
                cuts.sort_by(f64::total_cmp);
                cuts.dedup();
                for order in [Order::AtMost, Order::Above] {
                    for &cut in &cuts {
                        monitor.check()?;
                        pool.add(Condition::Compare(attribute, order, cut), table);
                    }
                }
            } else {
                let values = Values::new(table, attribute, monitor)?.rows.into_iter();
                for (value, rows) in (0..).zip(values).filter(|(_, rows)| !rows.is_clear()) {
                    pool.conditions.push(Condition::Is(attribute, value));
                    pool.rows.push(rows);
                }
            }
            pool.attributes.extend(Some(start..pool.rows.len()).filter(|tests| !tests.is_empty()));
        }
        Ok(pool)
    }

    /// The number of a test, which is added if it is new.
    pub fn add(&mut self, condition: Condition, table: &Table) -> usize {
        self.conditions.iter().position(|old| *old == condition).unwrap_or_else(|| {
            self.rows.push(condition.cover(table));
            self.conditions.push(condition);
            self.rows.len() - 1
        })
    }

    /// A test on any attribute. There must be one.
    pub fn random(&self, random: &mut Random) -> usize {
        let tests = self.attributes[random.random_range(0..self.attributes.len())].clone();
        random.random_range(tests)
    }

    /// One of `tests` that a row passes.
    pub fn passed_by(
        &self,
        row: usize,
        tests: &Range<usize>,
        random: &mut Random,
    ) -> Option<usize> {
        let passed = || tests.clone().filter(|&test| self.rows[test].contains(row));
        passed().nth(random.random_range(0..passed().count().max(1)))
    }

    /// A test on the same attribute: for a number, mostly a threshold nearby.
    pub fn near(&self, test: usize, random: &mut Random) -> usize {
        match (self.attributes.iter().find(|tests| tests.contains(&test)), &self.conditions[test]) {
            (Some(tests), Condition::Compare(..)) => random
                .random_range(test.saturating_sub(2).max(tests.start)..tests.end.min(test + 3)),
            (Some(tests), _) => random.random_range(tests.clone()),
            (None, _) => test,
        }
    }
}
