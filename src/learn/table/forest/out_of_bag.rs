//! What the trees say of the examples that their samples left out.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};

use crate::learn::table::data::{Table, majority};
use crate::learn::table::information::total;
use crate::term::{Error, Result};

/// The votes take two bytes for each example and class.
const MOST_VOTES: usize = 200_000_000;
/// Numbers are summed as integers up to this, so that the order of the threads does not matter.
const STEPS: f64 = (1u64 << 48) as f64;

pub struct OutOfBag<'a> {
    /// Each row's class, if that is a number.
    pub targets: Option<&'a [f64]>,
    /// By example and class. Numbers count as one class.
    votes: Vec<AtomicU16>,
    classes: usize,
    sums: Vec<AtomicU64>,
    low: f64,
    pub range: f64,
}

/// The least of some numbers, and how far the greatest is above it. That is never quite 0.
pub fn extent(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) =
        numbers.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    (low, (high - low).clamp(f64::MIN_POSITIVE, f64::MAX))
}

impl<'a> OutOfBag<'a> {
    pub fn new(table: &Table, targets: Option<&'a [f64]>) -> Result<OutOfBag<'a>> {
        let (rows, classes) =
            (table.len(), if targets.is_some() { 1 } else { table.class_count() });
        if rows.saturating_mul(classes) > MOST_VOTES || classes > usize::from(u16::MAX) {
            let cause = format!("{classes} classes are too many for a forest on {rows} rows");
            return Err(Error::representation("classes").because(cause));
        }
        let numbers = targets.unwrap_or_default();
        let (low, range) = extent(numbers.iter().copied());
        let votes = (0..rows * classes).map(|_| AtomicU16::new(0)).collect();
        let sums = numbers.iter().map(|_| AtomicU64::new(0)).collect();
        Ok(OutOfBag { targets, votes, classes, sums, low, range })
    }

    pub fn vote(&self, row: usize, answer: f64) {
        if let Some(sum) = self.sums.get(row) {
            sum.fetch_add(((answer - self.low) / self.range * STEPS) as u64, Relaxed);
            self.votes[row].fetch_add(1, Relaxed);
        } else {
            self.votes[row * self.classes + answer as usize].fetch_add(1, Relaxed);
        }
    }

    /// The accuracy or R², over the examples that some tree left out.
    pub fn score(&self, table: &Table) -> f64 {
        let counts = |votes: &[AtomicU16]| {
            Vec::from_iter(votes.iter().map(|it| f64::from(it.load(Relaxed))))
        };
        let voted = self
            .votes
            .chunks(self.classes)
            .map(counts)
            .enumerate()
            .filter(|(_, votes)| total(votes) > 0.0);
        let Some(targets) = self.targets else {
            let is_right = |(row, votes): (usize, Vec<f64>)| {
                (row, f64::from(majority(&votes) == table.classes[row]))
            };
            return mean_of_rows(table, voted.map(is_right));
        };
        let scaled = |row: usize| (targets[row] - self.low) / self.range;
        let error = |(row, votes): (usize, Vec<f64>)| {
            (row, (self.sums[row].load(Relaxed) as f64 / STEPS / votes[0] - scaled(row)).powi(2))
        };
        let centre = mean_of_rows(table, (0..table.len()).map(|row| (row, scaled(row))));
        let squares = (0..table.len()).map(|row| (row, (scaled(row) - centre).powi(2)));
        let variance = mean_of_rows(table, squares).max(f64::MIN_POSITIVE);
        1.0 - mean_of_rows(table, voted.map(error)) / variance
    }
}

/// The mean of a number for each of some rows, which count by their frequencies. Of none it is 0.
fn mean_of_rows(table: &Table, numbers: impl Iterator<Item = (usize, f64)>) -> f64 {
    let (mut sum, mut count) = (0.0, 0.0);
    for (row, number) in numbers {
        let frequency = if table.schema.has_frequencies { table.weight(row) } else { 1.0 };
        sum += frequency * number;
        count += frequency;
    }
    if count > 0.0 { sum / count } else { 0.0 }
}
