//! Least squares, by sweeping the matrix of cross products. A sweep adds a term to the formula, and
//! the same sweep takes it out again.

use std::collections::BTreeMap;

use super::inputs::{Feature, Input};
use crate::learn::monitor::Monitor;
use crate::learn::statistics::mean_and_deviation;
use crate::term::Result;

/// A feature with less than this share of its variance unexplained by the others is left out.
const COLLINEAR: f64 = 1e-9;
/// Akaike's criterion: a term must save this many times the variance of the errors.
const COST_OF_A_TERM: f64 = 2.0;

#[derive(Clone)]
pub struct Formula {
    pub constant: f64,
    pub terms: BTreeMap<Feature, f64>,
}

pub struct Regression<'a> {
    pub inputs: &'a [Input],
    pub targets: &'a [f64],
    pub monitor: Monitor,
}

/// Cross products of standardised features, with the target last.
struct Products {
    cells: Vec<Vec<f64>>,
}

impl Formula {
    /// Moves the formula towards another, by a share of the way.
    pub fn blend(&mut self, other: &Formula, share: f64) {
        self.constant += share * (other.constant - self.constant);
        self.terms.values_mut().for_each(|coefficient| *coefficient *= 1.0 - share);
        for (&feature, coefficient) in &other.terms {
            *self.terms.entry(feature).or_default() += share * coefficient;
        }
    }
}

impl Regression<'_> {
    /// The formula of least squares on `rows`, and the sum of its squared errors. If it
    /// `simplifies`, the terms that do not pay for themselves are dropped.
    pub fn fit(
        &self,
        rows: &[u32],
        features: &[Feature],
        simplifies: bool,
    ) -> Result<(Formula, f64)> {
        let target = features.len();
        let value = |at: usize, row: u32| match features.get(at) {
            Some(feature) => feature.of(self.inputs, row),
            None => self.targets[row as usize],
        };
        let scale = |at: usize| mean_and_deviation(rows.iter().map(move |&row| value(at, row)));
        let scales: Vec<(f64, f64)> = (0..=target).map(scale).collect();
        let mut products = Products { cells: vec![vec![0.0; target + 1]; target + 1] };
        let mut point = vec![0.0; target + 1];
        for &row in rows {
            self.monitor.check()?;
            for (at, &(mean, deviation)) in scales.iter().enumerate() {
                let varies = deviation > 1e-12 * mean.abs();
                point[at] = if varies { (value(at, row) - mean) / deviation } else { 0.0 };
            }
            products.add(&point, 1.0 / rows.len() as f64);
        }
        let most = if simplifies { (rows.len() - 1) / 2 } else { rows.len() - 1 };
        let mut chosen = products.add_terms(most, &self.monitor)?;
        if simplifies {
            let freedom = (rows.len() - chosen.len() - 1).max(1) as f64;
            products.drop_terms(&mut chosen, COST_OF_A_TERM * products.unexplained() / freedom);
        }
        let (mean, deviation) = scales[target];
        let mut formula = Formula { constant: mean, terms: BTreeMap::new() };
        for at in chosen {
            let coefficient = products.cells[at][target] * deviation / scales[at].1;
            formula.constant -= coefficient * scales[at].0;
            formula.terms.insert(features[at], coefficient);
        }
        Ok((formula, products.unexplained() * deviation * deviation * rows.len() as f64))
    }
}

impl Products {
    fn add(&mut self, point: &[f64], weight: f64) {
        for (row, own) in self.cells.iter_mut().zip(point) {
            let own = own * weight;
            row.iter_mut().zip(point).for_each(|(cell, other)| *cell += own * other);
        }
    }

    /// The share of the target's variance that the terms so far leave.
    fn unexplained(&self) -> f64 {
        let target = self.cells.len() - 1;
        self.cells[target][target].max(0.0)
    }

    /// By how much adding or dropping a term would change that share.
    fn worth(&self, at: usize) -> f64 {
        self.cells[at][self.cells.len() - 1].powi(2) / self.cells[at][at]
    }

    fn add_terms(&mut self, most: usize, monitor: &Monitor) -> Result<Vec<usize>> {
        let (mut chosen, mut left) = (Vec::new(), Vec::from_iter(0..self.cells.len() - 1));
        while chosen.len() < most {
            monitor.check()?;
            left.retain(|&at| self.cells[at][at] > COLLINEAR && !chosen.contains(&at));
            let best = left.iter().rev().max_by(|&&a, &&b| self.worth(a).total_cmp(&self.worth(b)));
            let Some(&best) = best.filter(|&&best| self.worth(best) > 1e-14) else { break };
            self.sweep(best);
            chosen.push(best);
        }
        Ok(chosen)
    }

    fn drop_terms(&mut self, chosen: &mut Vec<usize>, cost: f64) {
        while let Some(&least) =
            chosen.iter().min_by(|&&a, &&b| self.worth(a).total_cmp(&self.worth(b)))
            && self.worth(least) < cost.max(1e-14)
        {
            self.sweep(least);
            chosen.retain(|&at| at != least);
        }
    }

    /// Goodnight's sweep operator. The last column then has the coefficients of the swept terms.
    fn sweep(&mut self, at: usize) {
        let mut pivot_row = std::mem::take(&mut self.cells[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= pivot);
        for row in self.cells.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, other)| *cell -= factor * other);
        }
        self.cells[at] = pivot_row;
    }
}
