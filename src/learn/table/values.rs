//! Every attribute as a few values, for the learners that cannot search for thresholds.

use fixedbitset::FixedBitSet;

use super::condition::{Condition, Order};
use super::data::{MISSING, Table};
use super::ranges::{few_cuts, ranges};
use crate::learn::monitor::Monitor;
use crate::term::{Error, Result};

/// Each value takes a bit for every row.
const MAX_VALUES: usize = 1000;

/// The values of a nominal attribute, or the ranges of a numeric one.
pub struct Values {
    attribute: usize,
    cuts: Option<Vec<f64>>,
    codes: Vec<u32>,
    /// The rows that have each value.
    pub rows: Vec<FixedBitSet>,
}

impl Values {
    pub fn of_all(table: &Table, monitor: &Monitor) -> Result<Vec<Values>> {
        table.attributes().map(|attribute| Values::new(table, attribute, monitor)).collect()
    }

    pub fn new(table: &Table, attribute: usize, monitor: &Monitor) -> Result<Values> {
        monitor.check()?;
        let column = &table.columns[attribute];
        let cuts = table.is_numeric(attribute).then(|| few_cuts(table, attribute));
        let (codes, count) = match &cuts {
            Some(cuts) if cuts.is_empty() => (vec![MISSING; table.len()], 0),
            Some(cuts) => (ranges(column, cuts), cuts.len() + 1),
            None => (column.codes.clone(), table.arity(attribute)),
        };
        if count > MAX_VALUES {
            let name = table.schema.name(attribute);
            return Err(Error::representation("attribute_values").because(format!(
                "{name} has {count} values, and this learner takes {MAX_VALUES}: leave it out \
                 with ignore([{name}])"
            )));
        }
        let mut rows = vec![FixedBitSet::with_capacity(table.len()); count];
        for (row, &code) in codes.iter().enumerate().filter(|it| *it.1 != MISSING) {
            rows[code as usize].insert(row);
        }
        Ok(Values { attribute, cuts, codes, rows })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// A row's value, unless it is missing.
    pub fn of(&self, row: usize) -> Option<usize> {
        Some(self.codes[row]).filter(|&code| code != MISSING).map(|code| code as usize)
    }

    /// The conjunction that holds of just these values, which are ascending.
    pub fn conditions(&self, values: &[usize]) -> Vec<Condition> {
        let Some(cuts) = &self.cuts else {
            let codes = values.iter().map(|&value| value as u32).collect();
            return vec![Condition::one_of(self.attribute, codes)];
        };
        let compare = |order, &cut: &f64| Condition::Compare(self.attribute, order, cut);
        let interval = |run: &[usize]| -> Vec<Condition> {
            let low = run[0].checked_sub(1).map(|at| compare(Order::Above, &cuts[at]));
            low.into_iter()
                .chain(cuts.get(run[run.len() - 1]).map(|it| compare(Order::AtMost, it)))
                .collect()
        };
        let mut intervals: Vec<_> = values.chunk_by(|a, b| a + 1 == *b).map(interval).collect();
        match intervals.len() {
            1 => intervals.remove(0),
            _ => vec![Condition::Any(intervals.into_iter().map(Condition::all).collect())],
        }
    }
}
