//! One attribute of a table, as small integers.

use super::schema::{Attribute, is_whole};
use super::symbol::Symbol;
use crate::term::{Cell, Heap};

pub const MISSING: u32 = u32::MAX;

/// A number is held as its rank, so that learners count and sort every column in the same way.
#[derive(Default)]
pub struct Column {
    /// For each row, a nominal value's code, an index into `levels`, or `MISSING`.
    pub codes: Vec<u32>,
    /// The distinct numbers of a numeric column, ascending.
    pub levels: Vec<f64>,
    /// Whether they are all integers.
    pub is_whole: bool,
    /// Each level as an integer, if some are too long for a float to hold.
    pub exact: Vec<Symbol>,
}

impl Column {
    pub fn nominal(codes: Vec<u32>) -> Column {
        Column { codes, ..Column::default() }
    }

    /// The column whose rows are the `numbers` that `codes` point at. NaN is missing.
    pub fn numeric(mut codes: Vec<u32>, numbers: &[f64]) -> Column {
        let mut ranks = vec![MISSING; numbers.len()];
        codes.iter().filter(|&&code| code != MISSING).for_each(|&code| ranks[code as usize] = 0);
        let used = (0..numbers.len()).filter(|&at| ranks[at] == 0);
        let mut used: Vec<(f64, usize)> = used.map(|at| (numbers[at], at)).collect();
        used.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut levels = Vec::new();
        for (number, at) in used {
            if !number.is_nan() && levels.last() != Some(&number) {
                levels.push(number);
            }
            ranks[at] = if number.is_nan() { MISSING } else { levels.len() as u32 - 1 };
        }
        recode(&mut codes, &ranks);
        Column { codes, is_whole: levels.iter().copied().all(is_whole), levels, exact: Vec::new() }
    }

    pub fn has_gaps(&self) -> bool {
        self.codes.contains(&MISSING)
    }

    pub fn subset(&self, rows: &[usize]) -> Column {
        let codes = rows.iter().map(|&row| self.codes[row]).collect();
        if self.levels.is_empty() {
            Column::nominal(codes)
        } else {
            Column::numeric(codes, &self.levels)
        }
    }

    /// What a code stands for in an object.
    #[inline]
    pub fn decode(&self, code: u32) -> f64 {
        match self.levels.get(code as usize) {
            Some(&number) => number,
            None if code == MISSING => f64::NAN,
            None => code.into(),
        }
    }

    /// The same as a term. A missing value is `?`.
    pub fn value(&self, heap: &mut Heap, attribute: &Attribute, code: u32) -> Cell {
        match code {
            MISSING => "?".into(),
            _ if !self.exact.is_empty() => self.exact[code as usize].to_term(heap),
            _ if self.is_whole => heap.integer(self.decode(code) as i64),
            _ if attribute.is_numeric => heap.float(self.decode(code)),
            _ => attribute.values[code].to_term(heap),
        }
    }

    /// A threshold that parts two levels: halfway, without the noise of binary fractions.
    pub fn between(&self, low: u32, high: u32) -> f64 {
        let (low, high) = (self.decode(low), self.decode(high));
        let middle = tidy(low / 2.0 + high / 2.0);
        if (low..high).contains(&middle) && middle.is_finite() {
            middle
        } else if low.is_finite() {
            low
        } else {
            (high.min(1.0) - 1.0).next_down().floor()
        }
    }

    pub fn finite_levels(&self) -> &[f64] {
        let levels = self.levels.strip_prefix(&[f64::NEG_INFINITY]).unwrap_or(&self.levels);
        levels.strip_suffix(&[f64::INFINITY]).unwrap_or(levels)
    }
}

/// Rounds to twelve significant digits.
pub fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

/// Replaces each code that is not missing by its entry in `new`.
pub fn recode(codes: &mut [u32], new: &[u32]) {
    for code in codes {
        *code = new.get(*code as usize).copied().unwrap_or(MISSING);
    }
}
