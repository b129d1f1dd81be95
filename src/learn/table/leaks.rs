//! Copies of rows, which let a learner see its test examples in training.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::data::{MISSING, Table};
use crate::learn::evaluation::Split;

/// Copies are told of if they are one in this many rows, and this many times what chance gives.
const NOTABLE: usize = 20;
const BEYOND_CHANCE: f64 = 5.0;

impl Table {
    /// How many rows are copies of earlier ones, if that is notable and some are tested by a model
    /// that learned from another.
    pub fn leaked_copies(&self, splits: &[Split]) -> Option<usize> {
        let mut firsts = FxHashMap::default();
        let original = |row: usize| {
            let mut hasher = FxHasher::default();
            self.classes[row].hash(&mut hasher);
            self.columns.iter().for_each(|column| column.codes[row].hash(&mut hasher));
            *firsts.entry(hasher.finish()).or_insert(row)
        };
        let originals: Vec<usize> = (0..self.len()).map(original).collect();
        let copies = self.len() - firsts.len();
        let is_leaky = |split: &Split| {
            let mut is_learned = vec![false; self.len()];
            split.train.iter().for_each(|&row| is_learned[originals[row]] = true);
            split.test.iter().any(|&row| is_learned[originals[row]])
        };
        let is_notable = copies > 1
            && NOTABLE * copies >= self.len()
            && copies as f64 > BEYOND_CHANCE * self.chance_pairs();
        (is_notable && splits.iter().any(is_leaky)).then_some(copies)
    }

    /// How many pairs of rows would be alike if the attributes were independent.
    fn chance_pairs(&self) -> f64 {
        let pairs = |count: usize| count as f64 * (count as f64 - 1.0) / 2.0;
        let agreement = |attribute: usize| {
            let mut counts = vec![0; self.arity(attribute) + 1];
            for &code in &self.columns[attribute].codes {
                counts[if code == MISSING { 0 } else { code as usize + 1 }] += 1;
            }
            counts.into_iter().map(pairs).sum::<f64>() / pairs(self.len())
        };
        pairs(self.len()) * self.attributes().map(agreement).product::<f64>()
    }
}
