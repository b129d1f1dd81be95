//! Entropy and its kin, and the counts by value and class that they are computed from.

use std::sync::LazyLock;

use super::data::{MISSING, TOLERANCE, Table};

/// A row with its class, and the share of it that has come this far.
#[derive(Clone, Copy)]
pub struct Case {
    pub row: u32,
    pub class: u32,
    pub weight: f64,
}

pub fn all_cases(table: &Table) -> Vec<Case> {
    (0..)
        .zip(&table.classes)
        .map(|(row, &class)| Case { row, class, weight: table.weight(row as usize) })
        .collect()
}

pub fn class_counts(table: &Table, cases: &[Case]) -> Vec<f64> {
    let mut counts = vec![0.0; table.class_count()];
    cases.iter().for_each(|case| counts[case.class as usize] += case.weight);
    counts
}

pub fn total(counts: &[f64]) -> f64 {
    counts.iter().sum()
}

/// x·log2 x. Most counts are small whole numbers, which a table answers faster than `log2`.
#[inline]
fn x_log_x(x: f64) -> f64 {
    static SMALL: LazyLock<Vec<f64>> =
        LazyLock::new(|| (0..4096).map(f64::from).map(|x| x * x.max(1.0).log2()).collect());
    match SMALL.get(x as usize) {
        Some(&known) if (x as u32) as f64 == x => known,
        _ if x < TOLERANCE => 0.0,
        _ => x * x.log2(),
    }
}

/// The entropy of a distribution times its total: the bits needed for all its examples.
#[inline]
pub fn bits(counts: &[f64]) -> f64 {
    (x_log_x(total(counts)) - counts.iter().map(|&count| x_log_x(count)).sum::<f64>()).max(0.0)
}

pub fn entropy(counts: &[f64]) -> f64 {
    bits(counts) / total(counts).max(TOLERANCE)
}

/// The Gini impurity of a distribution times its total.
pub fn gini_mass(counts: &[f64]) -> f64 {
    let total = total(counts).max(TOLERANCE);
    total - counts.iter().map(|count| count * count).sum::<f64>() / total
}

/// The class counts for each value that an attribute takes in some cases, by ascending code.
#[derive(Default)]
pub struct Tally {
    pub codes: Vec<u32>,
    counts: Vec<f64>,
    classes: usize,
    /// Kept for its capacity.
    keys: Vec<u64>,
}

impl Tally {
    pub fn counts(&self) -> std::slice::ChunksExact<'_, f64> {
        self.counts.chunks_exact(self.classes.max(1))
    }

    pub fn counts_at(&self, value: usize) -> &[f64] {
        &self.counts[value * self.classes..][..self.classes]
    }

    /// The class counts of all the cases whose value is known.
    pub fn known(&self) -> Vec<f64> {
        let mut known = vec![0.0; self.classes];
        self.counts().for_each(|counts| add(&mut known, counts, 1.0));
        known
    }

    pub fn count(&mut self, table: &Table, attribute: usize, cases: &[Case]) {
        self.classes = table.class_count();
        self.codes.clear();
        self.counts.clear();
        let (codes, arity) = (&table.columns[attribute].codes, table.arity(attribute));
        if arity <= 3 * cases.len() {
            self.count_in_place(codes, arity, cases);
        } else {
            self.count_by_sorting(codes, cases);
        }
    }

    fn count_in_place(&mut self, codes: &[u32], arity: usize, cases: &[Case]) {
        let classes = self.classes;
        // One more row of counts takes the missing values.
        self.counts.resize((arity + 1) * classes, 0.0);
        for case in cases {
            let value = (codes[case.row as usize] as usize).min(arity);
            self.counts[value * classes + case.class as usize] += case.weight;
        }
        for value in 0..arity {
            let (from, to) = (value * classes, self.codes.len() * classes);
            if self.counts[from..from + classes].iter().any(|&count| count > 0.0) {
                (0..classes).for_each(|class| self.counts[to + class] = self.counts[from + class]);
                self.codes.push(value as u32);
            }
        }
        self.counts.truncate(self.codes.len() * classes);
    }

    fn count_by_sorting(&mut self, codes: &[u32], cases: &[Case]) {
        self.keys.clear();
        let key = |(at, case): (u64, &Case)| u64::from(codes[case.row as usize]) << 32 | at;
        self.keys.extend((0..).zip(cases).map(key));
        self.keys.sort_unstable();
        self.counts.resize(cases.len() * self.classes, 0.0);
        for &key in &self.keys {
            let (code, case) = ((key >> 32) as u32, &cases[key as u32 as usize]);
            if code == MISSING {
                break;
            }
            if self.codes.last() != Some(&code) {
                self.codes.push(code);
            }
            self.counts[(self.codes.len() - 1) * self.classes + case.class as usize] += case.weight;
        }
        self.counts.truncate(self.codes.len() * self.classes);
    }
}

/// Adds `times` each of `more` to `counts`.
#[inline]
pub fn add(counts: &mut [f64], more: &[f64], times: f64) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count += times * more);
}
