//! The bindings of a clause, grouped by the values of some variables. A literal on those variables
//! has the same answers throughout a group, so it is called once for each.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bindings::Partial;
use crate::learn::relational::proof::Value;

/// Keys are numbered through an array, unless it would have this many places for each row.
const SPARSEST: usize = 32;

pub struct Groups {
    /// The group of each row, the positive rows first.
    pub of_row: Vec<u32>,
    /// Those with a positive come first.
    pub groups: Vec<Group>,
}

#[derive(Clone, Copy, Default)]
pub struct Group {
    /// The number of one of its rows.
    row: u32,
    positives: u32,
    negatives: u32,
}

impl Group {
    /// One of its bindings.
    #[inline]
    pub fn row<'a>(&self, clause: &'a Partial) -> &'a [Value] {
        match (self.row as usize).checked_sub(clause.positives.len()) {
            Some(negative) => clause.negatives.row(negative),
            None => clause.positives.row(self.row as usize),
        }
    }

    pub fn positives(&self) -> usize {
        self.positives as usize
    }

    pub fn negatives(&self) -> usize {
        self.negatives as usize
    }
}

impl Groups {
    pub fn of_each_variable(clause: &Partial) -> Vec<Groups> {
        let mut keys = Vec::new();
        let by_variable = |variable| {
            keys.clear();
            keys.extend(clause.positives.column(variable).map(u64::from));
            keys.extend(clause.negatives.column(variable).map(u64::from));
            Groups::new(clause, &keys, keys.iter().max().map_or(0, |last| last + 1))
        };
        (0..clause.variables.len()).map(by_variable).collect()
    }

    /// Gives `visit` the groups of the rows that agree in all of `columns`. Their `of_row` may
    /// lack the negative rows.
    pub fn joint<T>(clause: &Partial, columns: &[&Groups], visit: impl FnOnce(&Groups) -> T) -> T {
        match columns {
            [] => visit(&Groups::new(clause, &vec![0; clause.rows()], 1)),
            [only] => visit(only),
            [a, b] if a.pairs(b) <= clause.rows() as u64 => visit(&a.tallied(b, clause)),
            [a, b, rest @ ..] => {
                let keys = Vec::from_iter(a.keys(b, 0..clause.rows()));
                let both = Groups::new(clause, &keys, a.pairs(b));
                Groups::joint(clause, &[&[&both], rest].concat(), visit)
            }
        }
    }

    fn pairs(&self, other: &Groups) -> u64 {
        self.groups.len() as u64 * other.groups.len() as u64
    }

    #[inline]
    fn keys(&self, other: &Groups, rows: Range<usize>) -> impl Iterator<Item = u64> {
        let width = other.groups.len() as u64;
        let pairs = self.of_row[rows.clone()].iter().zip(&other.of_row[rows]);
        pairs.map(move |(&a, &b)| u64::from(a) * width + u64::from(b))
    }

    /// Where the pairs are few, the rows are counted in a cell for each.
    fn tallied(&self, other: &Groups, clause: &Partial) -> Groups {
        let (split, rows) = (clause.positives.len(), clause.rows());
        let mut cells = vec![Group::default(); self.pairs(other) as usize];
        let mut of_row = Vec::from_iter(self.keys(other, 0..split).map(|key| key as u32));
        for (row, &key) in of_row.iter().enumerate() {
            let cell = &mut cells[key as usize];
            (cell.row, cell.positives) = (row as u32, cell.positives + 1);
        }
        for (row, key) in (split..rows).zip(self.keys(other, split..rows)) {
            let cell = &mut cells[key as usize];
            (cell.row, cell.negatives) = (row as u32, cell.negatives + 1);
        }
        let mut groups = Vec::with_capacity(cells.len());
        for cell in cells.iter_mut().filter(|cell| cell.positives > 0) {
            groups.push(*cell);
            cell.row = groups.len() as u32 - 1;
        }
        of_row.iter_mut().for_each(|key| *key = cells[*key as usize].row);
        groups.extend(cells.iter().filter(|cell| cell.positives == 0 && cell.negatives > 0));
        Groups { of_row, groups }
    }

    /// There is a key for each row, and all are below `range`.
    fn new(clause: &Partial, keys: &[u64], range: u64) -> Groups {
        if range > (SPARSEST * keys.len()) as u64 {
            let mut numbers = FxHashMap::default();
            return Groups::numbered(clause, keys, |key, next| *numbers.entry(key).or_insert(next));
        }
        let mut numbers = vec![u32::MAX; range as usize];
        Groups::numbered(clause, keys, |key, next| {
            let number = &mut numbers[key as usize];
            *number = next.min(*number);
            *number
        })
    }

    /// `number` gives the group of a key, or the next number if the key is new.
    fn numbered(clause: &Partial, keys: &[u64], mut number: impl FnMut(u64, u32) -> u32) -> Groups {
        let (mut of_row, mut groups) = (vec![0; keys.len()], Vec::with_capacity(16));
        for (row, (&key, group)) in keys.iter().zip(&mut of_row).enumerate() {
            *group = number(key, groups.len() as u32);
            if *group as usize == groups.len() {
                groups.push(Group { row: row as u32, ..Group::default() });
            }
        }
        let (positives, negatives) = of_row.split_at(clause.positives.len());
        positives.iter().for_each(|&group| groups[group as usize].positives += 1);
        negatives.iter().for_each(|&group| groups[group as usize].negatives += 1);
        Groups { of_row, groups }
    }
}
