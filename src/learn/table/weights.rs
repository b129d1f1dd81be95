//! The weights of rows: those of an ARFF file, times those of their classes.

use std::borrow::Cow;

use super::data::Table;
use super::information::total;
use super::schema::Schema;
use crate::learn::options::{Options, finite};
use crate::term::{Atom, Result};

pub const MOST_WEIGHT: f64 = 1e12;
/// Copying rows by their weights makes a table at most this many times as long.
const MOST_GROWTH: f64 = 10.0;

/// The option `class_weights`.
pub enum ClassWeights {
    /// Every class weighs the same in all.
    Balanced,
    Given(Vec<f64>),
}

impl ClassWeights {
    pub fn new(options: &Options, schema: &Schema) -> Result<Option<ClassWeights>> {
        let (heap, Some(value)) = (options.heap, options.get("class_weights")) else {
            return Ok(None);
        };
        let invalid = |expected| options.invalid("class_weights", expected);
        if schema.is_class_numeric == Some(true) {
            return Err(invalid("classes, and this class is numeric"));
        } else if value == "balanced".into() {
            return Ok(Some(ClassWeights::Balanced));
        }
        let malformed =
            || invalid("balanced, or a list of Class-Weight with weights above 0, up to 1.0e12");
        let mut weights = vec![None; schema.classes.len()];
        for pair in heap.expect_list(value).map_err(|_| malformed())? {
            let sides =
                heap.match_compound(pair, Atom::MINUS).or(heap.match_compound(pair, Atom::EQUALS));
            let [class, weight] = sides.ok_or_else(malformed)?;
            let weight = finite(heap, weight).filter(|&it| it > 0.0 && it <= MOST_WEIGHT);
            let slot = &mut weights[schema.expect_class(heap, class)? as usize];
            if slot.replace(weight.ok_or_else(malformed)?).is_some() {
                return Err(invalid("only one weight for each class"));
            }
        }
        Ok(Some(ClassWeights::Given(weights.into_iter().map(|it| it.unwrap_or(1.0)).collect())))
    }
}

impl Table {
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.get(row).copied().unwrap_or(1.0)
    }

    /// The table to learn from. Rows of no weight are left out. Learners take weights for counts,
    /// so those that are below 1 on average are scaled up.
    pub fn weighted(&self, by_class: Option<&ClassWeights>) -> Cow<'_, Table> {
        if by_class.is_none() && self.weights.is_empty() {
            return Cow::Borrowed(self);
        }
        let rows = Vec::from_iter((0..self.len()).filter(|&row| self.weight(row) > 0.0));
        if rows.is_empty() {
            return Cow::Owned(Table { weights: Vec::new(), ..self.clone() });
        }
        let mut table = self.subset(&rows);
        let counts = table.counts(0..table.len());
        let each = total(&counts) / counts.iter().filter(|&&count| count > 0.0).count() as f64;
        let factor = |class: usize| match by_class {
            Some(ClassWeights::Balanced) => each / counts[class],
            Some(ClassWeights::Given(weights)) => weights[class],
            None => 1.0,
        };
        let weight = |row: usize| table.weight(row) * factor(table.classes[row] as usize);
        let weights: Vec<f64> = (0..table.len()).map(weight).collect();
        let mean = (total(&weights) / weights.len() as f64).min(1.0);
        table.weights = weights.into_iter().map(|weight| weight / mean).collect();
        Cow::Owned(table)
    }

    /// How many rows it stands for, if its file's weights are whole numbers, and so frequencies.
    pub fn frequency_total(&self) -> Option<f64> {
        (self.schema.has_frequencies && !self.weights.is_empty()).then(|| total(&self.weights))
    }

    /// The same for a learner that only counts rows: each is repeated in proportion to its weight.
    pub fn repeated(&self) -> Cow<'_, Table> {
        if self.weights.is_empty() {
            return Cow::Borrowed(self);
        }
        let copies = self.copies().enumerate();
        let rows = Vec::from_iter(copies.flat_map(|(row, count)| std::iter::repeat_n(row, count)));
        Cow::Owned(Table { weights: Vec::new(), ..self.subset(&rows) })
    }

    /// For each row, a count in proportion to its weight.
    pub fn copies(&self) -> impl Iterator<Item = usize> {
        let lightest = self.weights.iter().copied().fold(1.0, f64::min);
        let unit = lightest.max(total(&self.weights) / (MOST_GROWTH * self.len() as f64));
        // What rounding takes from a row goes to the next of its class.
        let mut owed = vec![0.5; self.class_count()];
        self.classes.iter().enumerate().map(move |(row, &class)| {
            let due = owed[class as usize] + self.weight(row) / unit;
            owed[class as usize] = due.fract();
            due as usize
        })
    }
}
