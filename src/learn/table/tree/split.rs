//! How well each attribute would split some cases.

use super::Test;
use crate::learn::table::condition::Condition;
use crate::learn::table::data::{TOLERANCE, Table};
use crate::learn::table::information::{Case, Tally, add, bits, gini_mass, total};

#[derive(Clone, Copy, PartialEq)]
pub enum Criterion {
    Gain,
    GainRatio,
    Gini,
}

/// The two ranks of a numeric attribute between which to cut.
type Cut = (u32, u32);

pub struct Split {
    pub attribute: usize,
    cut: Option<Cut>,
    /// The one value that is split from the rest.
    value: Option<u32>,
    /// In bits, or under `Gini` the fall in impurity.
    pub gain: f64,
    /// What the criterion makes of it.
    pub score: f64,
}

impl Split {
    pub fn test(&self, table: &Table) -> Test {
        let attribute = self.attribute;
        match self.cut {
            Some((low, high)) => {
                Test::Threshold(attribute, table.columns[attribute].between(low, high))
            }
            None if let Some(value) = self.value => {
                Test::Holds(attribute, Condition::Is(attribute, value))
            }
            None => Test::Values(attribute, (0..table.arity(attribute) as u32).collect()),
        }
    }
}

pub struct Splitter<'a> {
    pub table: &'a Table,
    pub criterion: Criterion,
    /// At least two branches must get this weight.
    pub min_leaf: f64,
    /// C4.5's guards against thresholds that fit noise.
    pub is_cautious: bool,
    pub tally: Tally,
}

impl Splitter<'_> {
    /// The best split on one attribute of cases that weigh `weight`, if it has any.
    pub fn split(&mut self, attribute: usize, cases: &[Case], weight: f64) -> Option<Split> {
        self.tally.count(self.table, attribute, cases);
        let known = self.tally.known();
        let (cut, mut sizes, left) = if self.table.is_numeric(attribute) {
            self.best_threshold(&known).map(|(cut, sizes, left)| (Some(cut), sizes, left))?
        } else {
            let sizes: Vec<f64> = self.tally.counts().map(total).collect();
            if sizes.iter().filter(|&&size| size >= self.min_leaf - TOLERANCE).count() < 2 {
                return None;
            }
            (None, sizes, self.tally.counts().map(|counts| self.impurity(counts)).sum())
        };
        // Dividing by the whole weight discounts an attribute for its missing values.
        let gain = (self.impurity(&known) - left) / weight;
        sizes.push(weight - total(&known));
        Some(Split { attribute, cut, value: None, gain, score: self.score(gain, &sizes, weight) })
    }

    /// The split of each value of a nominal attribute from the rest. `all` are the cases' counts.
    pub fn binary_splits(&mut self, attribute: usize, cases: &[Case], all: &[f64]) -> Vec<Split> {
        self.tally.count(self.table, attribute, cases);
        let (weight, mut splits) = (total(all), Vec::new());
        for (&value, own) in self.tally.codes.iter().zip(self.tally.counts()) {
            let mut rest = all.to_vec();
            add(&mut rest, own, -1.0);
            let sizes = [total(own), total(&rest)];
            if sizes.iter().all(|&size| size >= self.min_leaf - TOLERANCE) {
                let gain =
                    (self.impurity(all) - self.impurity(own) - self.impurity(&rest)) / weight;
                let score = self.score(gain, &sizes, weight);
                splits.push(Split { attribute, cut: None, value: Some(value), gain, score });
            }
        }
        splits
    }

    fn score(&self, gain: f64, sizes: &[f64], weight: f64) -> f64 {
        match self.criterion {
            Criterion::GainRatio => gain * weight / bits(sizes).max(TOLERANCE),
            Criterion::Gain | Criterion::Gini => gain,
        }
    }

    #[inline]
    fn impurity(&self, counts: &[f64]) -> f64 {
        if self.criterion == Criterion::Gini { gini_mass(counts) } else { bits(counts) }
    }

    /// The cut, the weights on its two sides, and the impurity that it leaves.
    fn best_threshold(&self, known: &[f64]) -> Option<(Cut, Vec<f64>, f64)> {
        let (tally, weight) = (&self.tally, total(known));
        let tenth_of_a_class =
            if self.is_cautious { 0.1 * weight / known.len() as f64 } else { 0.0 };
        let least = tenth_of_a_class.min(25.0).max(self.min_leaf) - TOLERANCE;
        let (mut below, mut above) = (vec![0.0; known.len()], known.to_vec());
        let (mut weight_below, mut candidates) = (0.0, 0u32);
        let (mut best, mut least_left) = (None, f64::INFINITY);
        for (value, (counts, next)) in tally.counts().zip(tally.counts().skip(1)).enumerate() {
            let (mut classes_here, mut weight_next) = (0, 0.0);
            for ((below, count), next) in below.iter_mut().zip(counts).zip(next) {
                *below += count;
                weight_below += count;
                weight_next += next;
                classes_here += u32::from(count + next > 0.0);
            }
            if weight_below < least || weight - weight_below < least {
                continue;
            }
            candidates += 1;
            // Inside a run of one class no cut is best, unless it is the first or last allowed.
            let is_last = weight - weight_below - weight_next < least;
            if classes_here > 1 || candidates == 1 || is_last {
                above.copy_from_slice(known);
                add(&mut above, &below, -1.0);
                let left = self.impurity(&below) + self.impurity(&above);
                if left < least_left - TOLERANCE * weight {
                    (best, least_left) = (Some((value, weight_below)), left);
                }
            }
        }
        let (value, weight_below) = best?;
        if self.is_cautious && self.criterion != Criterion::Gini {
            // The bits that it takes to say which threshold was chosen.
            least_left += f64::from(candidates).log2();
            if self.impurity(known) <= least_left {
                return None;
            }
        }
        let cut = (tally.codes[value], tally.codes[value + 1]);
        Some((cut, vec![weight_below, weight - weight_below], least_left))
    }
}
