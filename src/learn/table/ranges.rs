//! Turning a numeric attribute into ranges.

use std::sync::Arc;

use super::binning::{Binning, Discretization};
use super::data::{Column, Table, recode, tidy};
use super::information::{Tally, add, all_cases, bits, entropy, total};
use super::schema::{Attribute, range_of};
use super::symbol::Dictionary;
use crate::learn::evaluation::Split;
use crate::term::Atom;

impl Discretization {
    /// The cut points for a numeric attribute, ascending.
    pub fn cuts(&self, table: &Table, attribute: usize) -> Vec<f64> {
        let column = &table.columns[attribute];
        let mut tally = Tally::default();
        tally.count(table, attribute, &all_cases(table));
        let after = |value: usize| column.between(tally.codes[value], tally.codes[value + 1]);
        let mut cuts: Vec<f64> = match (self, column.finite_levels()) {
            (Discretization::Cuts(cuts, _), _) => cuts.clone(),
            (&Discretization::EqualWidth(ranges), &[low, .., high]) => {
                let shares = (1..ranges).map(|cut| cut as f64 / ranges as f64);
                shares.map(|share| tidy(low * (1.0 - share) + high * share)).collect()
            }
            (&Discretization::EqualFrequency(ranges), [_, .., _]) => {
                let sizes = tally.counts().map(total);
                equal_frequency(&sizes.collect::<Vec<_>>(), ranges).into_iter().map(after).collect()
            }
            (Discretization::Entropy, _) => by_entropy(&tally).into_iter().map(after).collect(),
            _ => Vec::new(),
        };
        cuts.dedup();
        cuts
    }
}

/// The values after which to cut, given how many examples each has. A very common value gets a
/// range of its own, and the other ranges share what is left.
pub fn equal_frequency(sizes: &[f64], ranges: usize) -> Vec<usize> {
    let (mut left, mut filled) = (total(sizes), 0.0);
    let mut cuts = Vec::new();
    for (value, pair) in sizes.windows(2).enumerate() {
        filled += pair[0];
        let ranges_left = ranges - cuts.len();
        let is_full = filled + pair[1] / 2.0 >= left / ranges_left as f64;
        if ranges_left > 1 && (is_full || sizes.len() - value <= ranges_left) {
            cuts.push(value);
            left -= std::mem::take(&mut filled);
        }
    }
    cuts
}

/// Fayyad and Irani's method: cut where the gain is largest, while a cut saves more bits than it
/// takes to describe. Gives the values after which to cut.
fn by_entropy(tally: &Tally) -> Vec<usize> {
    let mut cuts = Vec::new();
    let mut pending = vec![(0..tally.codes.len(), tally.known())];
    while let Some((values, all)) = pending.pop() {
        let (mut below, mut above) = (vec![0.0; all.len()], all.clone());
        let mut best = None;
        let mut least = f64::INFINITY;
        for value in values.start..values.end.saturating_sub(1) {
            add(&mut below, tally.counts_at(value), 1.0);
            add(&mut above, tally.counts_at(value), -1.0);
            if bits(&below) + bits(&above) < least {
                least = bits(&below) + bits(&above);
                best = Some((value, below.clone(), above.clone()));
            }
        }
        let Some((value, below, above)) = best else { continue };
        let classes = |counts: &[f64]| counts.iter().filter(|&&count| count > 0.0).count() as f64;
        let spread = |counts: &[f64]| classes(counts) * entropy(counts);
        let cost = (total(&all) - 1.0).log2() + (3f64.powf(classes(&all)) - 2.0).log2()
            - (spread(&all) - spread(&below) - spread(&above));
        if bits(&all) - least > cost {
            cuts.push(value);
            pending.extend([(values.start..value + 1, below), (value + 1..values.end, above)]);
        }
    }
    cuts.sort_unstable();
    cuts
}

/// `'=<30'`, `'30..60'`, `'>60'`.
fn range_names(cuts: &[f64], text: impl Fn(f64) -> String) -> Dictionary {
    let cuts: Vec<String> = cuts.iter().map(|&cut| text(cut)).collect();
    let name = |range: usize| match (range.checked_sub(1).map(|at| &cuts[at]), cuts.get(range)) {
        (None, None) => "all".to_string(),
        (None, Some(high)) => format!("=<{high}"),
        (Some(low), Some(high)) => format!("{low}..{high}"),
        (Some(low), None) => format!(">{low}"),
    };
    (0..=cuts.len()).map(|range| Atom::new(&name(range)).into()).collect()
}

impl Table {
    /// The table with ranges for an attribute that is numeric, or was so before; else `None`.
    pub fn discretized(&self, attribute: usize, how: Discretization) -> Option<Table> {
        let mut table = self.clone();
        if let Some(at) = table.binnings.iter().position(|old| old.attribute == attribute) {
            let old = table.binnings.remove(at);
            table.restore(&old);
        }
        table.is_numeric(attribute).then(|| {
            let binning = Binning { attribute, how, numbers: table.columns[attribute].clone() };
            table.apply(&binning, binning.how.cuts(&table, attribute));
            table.binnings.push(binning);
            table
        })
    }

    /// The training and the test table, with ranges fitted to the training rows alone.
    pub fn divide(&self, split: &Split) -> (Table, Table) {
        let mut whole = self.clone();
        self.binnings.iter().for_each(|binning| whole.restore(binning));
        let mut train = whole.subset(&split.train);
        if !self.binnings.is_empty() {
            for binning in &self.binnings {
                whole.apply(binning, binning.how.cuts(&train, binning.attribute));
            }
            train = whole.subset(&split.train);
        }
        (train, whole.subset(&split.test))
    }

    fn restore(&mut self, binning: &Binning) {
        Arc::make_mut(&mut self.schema).attributes[binning.attribute] = Attribute::numeric();
        self.columns[binning.attribute] = binning.numbers.clone();
    }

    fn apply(&mut self, binning: &Binning, cuts: Vec<f64>) {
        self.columns[binning.attribute] =
            Arc::new(Column::nominal(ranges(&binning.numbers, &cuts)));
        let values = match &binning.how {
            Discretization::Cuts(_, Some(names)) => names.clone(),
            _ if self.schema.is_date(binning.attribute) => {
                let names =
                    range_names(&cuts, |cut| self.schema.number_text(binning.attribute, cut));
                if names.len() > cuts.len() {
                    names
                } else {
                    range_names(&cuts, |cut| cut.to_string())
                }
            }
            _ => range_names(&cuts, |cut| cut.to_string()),
        };
        Arc::make_mut(&mut self.schema).attributes[binning.attribute] =
            Attribute { is_numeric: false, values, cuts: Some(cuts) };
    }
}

/// For each row of a numeric column, the number of its range, or `MISSING`.
pub fn ranges(column: &Column, cuts: &[f64]) -> Vec<u32> {
    let ranges: Vec<u32> = column.levels.iter().map(|&level| range_of(cuts, level)).collect();
    let mut codes = column.codes.clone();
    recode(&mut codes, &ranges);
    codes
}

/// Cut points for a learner that needs few: by entropy, or else at the quartiles.
pub fn few_cuts(table: &Table, attribute: usize) -> Vec<f64> {
    let cuts = Discretization::Entropy.cuts(table, attribute);
    if cuts.is_empty() { Discretization::EqualFrequency(4).cuts(table, attribute) } else { cuts }
}
