//! The bindings of a clause, grouped by the values of some variables. A literal on those variables
//! has the same answers throughout a group, so it is called once for each.

use rustc_hash::FxHashMap;

use super::bindings::Partial;
use crate::learn::relational::proof::Value;

/// Pairs of groups are numbered through an array, unless it would have this many places per row.
const SPARSEST: usize = 8;

pub struct Groups {
    /// The group of each row, the positive rows first.
    pub of_row: Vec<u32>,
    /// In the order of their first rows, so those with a positive come first.
    pub groups: Vec<Group>,
}

pub struct Group {
    first_row: usize,
    pub positives: usize,
    pub negatives: usize,
}

impl Group {
    /// One of its bindings.
    pub fn row<'a>(&self, clause: &'a Partial) -> &'a [Value] {
        match self.first_row.checked_sub(clause.positives.len()) {
            Some(negative) => clause.negatives.row(negative),
            None => clause.positives.row(self.first_row),
        }
    }
}

impl Groups {
    pub fn of_each_variable(clause: &Partial) -> Vec<Groups> {
        (0..clause.variables.len()).map(|variable| Groups::by_variable(clause, variable)).collect()
    }

    fn by_variable(clause: &Partial, variable: usize) -> Groups {
        let rows = clause.positives.rows().chain(clause.negatives.rows());
        Groups::hashed(clause, rows.map(|row| row[variable] as usize))
    }

    pub fn all_in_one(clause: &Partial) -> Groups {
        Groups::hashed(clause, (0..clause.positives.len() + clause.negatives.len()).map(|_| 0))
    }

    /// The groups that agree in both ways.
    pub fn refined(&self, other: &Groups, clause: &Partial) -> Groups {
        let width = other.groups.len();
        let keys =
            self.of_row.iter().zip(&other.of_row).map(|(&a, &b)| a as usize * width + b as usize);
        if self.groups.len() * width > SPARSEST * self.of_row.len() {
            return Groups::hashed(clause, keys);
        }
        let mut numbers = vec![u32::MAX; self.groups.len() * width];
        Groups::new(clause, keys, |key, next| {
            numbers[key] = numbers[key].min(next);
            numbers[key]
        })
    }

    fn hashed(clause: &Partial, keys: impl Iterator<Item = usize>) -> Groups {
        let mut numbers = FxHashMap::default();
        Groups::new(clause, keys, |key, next| *numbers.entry(key).or_insert(next))
    }

    /// `number` gives the group of a key, or the next number if the key is new.
    fn new(
        clause: &Partial,
        keys: impl Iterator<Item = usize>,
        mut number: impl FnMut(usize, u32) -> u32,
    ) -> Groups {
        let (positives, mut groups) = (clause.positives.len(), Vec::<Group>::new());
        let mut of_row = Vec::with_capacity(positives + clause.negatives.len());
        keys.for_each(|key| {
            let (row, group) = (of_row.len(), number(key, groups.len() as u32));
            if group as usize == groups.len() {
                groups.push(Group { first_row: row, positives: 0, negatives: 0 });
            }
            let counts = &mut groups[group as usize];
            *(if row < positives { &mut counts.positives } else { &mut counts.negatives }) += 1;
            of_row.push(group);
        });
        Groups { of_row, groups }
    }
}
