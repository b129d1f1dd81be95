//! Testing many literals against the bindings of one body.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bits::{self, Word, hash_all, mix};
use super::body::{Mask, in_mask};
use crate::learn::relational::proof::{Bindings, Probe, Prover, Value};
use crate::term::Result;

/// Fewer literals than this on the same variables do not repay grouping the rows.
const WORTH_GROUPING: usize = 3;
/// A call costs this many units of work, and a row that is only copied or counted costs one.
pub const CALL_WORK: u64 = 4;

pub struct Scanner {
    pub bindings: Bindings,
    /// The variables by whose values the rows are grouped.
    grouped_by: Option<Mask>,
    /// A row of each group.
    groups: Vec<u32>,
    /// The examples of each group, a word at a time.
    cells: Vec<Cell>,
    holds: Vec<Word>,
    numbers: FxHashMap<u64, u32>,
    pub work: u64,
    /// About how many rows the latest literal would leave.
    pub rows_after: f32,
}

struct Cell {
    group: u32,
    index: u32,
    examples: Word,
}

/// The literals in hand: they take the same old variables.
#[derive(Clone, Copy)]
pub struct Pack {
    pub variables: Mask,
    pub size: usize,
}

impl Scanner {
    pub fn new(bindings: Bindings) -> Scanner {
        let (groups, cells, holds, numbers) = Default::default();
        Scanner {
            bindings,
            grouped_by: None,
            groups,
            cells,
            holds,
            numbers,
            work: 0,
            rows_after: 0.0,
        }
    }

    /// Adds to `covered` the examples that have a row on which the literal holds, and says whether
    /// it holds on every row.
    pub fn scan(
        &mut self,
        prover: &mut Prover,
        probe: &Probe,
        pack: Pack,
        covered: &mut [Word],
    ) -> Result<bool> {
        let (mut is_always, mut calls, mut answers) = (true, 0, 0);
        if pack.size < WORTH_GROUPING {
            for (row, &example) in self.bindings.rows().zip(&self.bindings.origins) {
                self.work += 1;
                if is_always || !bits::contains(covered, example as usize) {
                    self.work += CALL_WORK;
                    let count = probe.extensions(prover.call(probe, row)?);
                    (calls, answers) = (calls + 1, answers + count);
                    if count > 0 {
                        bits::insert(covered, example as usize);
                    } else {
                        is_always = false;
                    }
                }
            }
            self.rows_after = (self.bindings.len() * answers) as f32 / calls.max(1) as f32;
            return Ok(is_always);
        }
        self.group(pack.variables);
        self.holds.clear();

        for &row in &self.groups {
            let count = probe.extensions(prover.call(probe, self.bindings.row(row as usize))?);
            (is_always, answers) = (is_always && count > 0, answers + count);
            self.holds.push(if count > 0 { Word::MAX } else { 0 });
        }
        self.work += CALL_WORK * self.groups.len() as u64;
        self.rows_after = (self.bindings.len() * answers) as f32 / self.groups.len().max(1) as f32;
        if answers > 0 {
            for cell in &self.cells {
                covered[cell.index as usize] |= cell.examples & self.holds[cell.group as usize];
            }
            self.work += self.cells.len() as u64;
        }
        Ok(is_always)
    }

    fn group(&mut self, variables: Mask) {
        if self.grouped_by.replace(variables) == Some(variables) {
            return;
        }
        let columns: SmallVec<[usize; 8]> = in_mask(variables).collect();
        let mut latest_cells: Vec<u32> = Vec::new();
        self.groups.clear();
        self.cells.clear();
        self.numbers.clear();
        for (number, (row, &example)) in
            self.bindings.rows().zip(&self.bindings.origins).enumerate()
        {
            let key = hash_all(columns.iter().map(|&column| row[column]));
            let group = *self.numbers.entry(key).or_insert(self.groups.len() as u32);
            if group as usize == self.groups.len() {
                self.groups.push(number as u32);
                latest_cells.push(u32::MAX);
            }
            let (index, bit) = (example / Word::BITS, 1 << (example % Word::BITS));
            match self.cells.get_mut(latest_cells[group as usize] as usize) {
                Some(cell) if cell.index == index => cell.examples |= bit,
                _ => {
                    latest_cells[group as usize] = self.cells.len() as u32;
                    self.cells.push(Cell { group, index, examples: bit });
                }
            }
        }
        self.work += 2 * CALL_WORK * self.bindings.len() as u64;
    }
}

/// A hash of each column, whatever the order of the rows.
pub fn column_hashes(scanners: &[Scanner], width: usize) -> Vec<u64> {
    let mut hashes = vec![0u64; width];
    for (origin, row) in origins_and_rows(scanners) {
        for (hash, &value) in hashes.iter_mut().zip(row) {
            *hash = hash.wrapping_add(mix(origin, value.into()));
        }
    }
    hashes
}

/// A hash of the rows with their columns in this order, whatever the order of the rows.
pub fn table_hash(scanners: &[Scanner], columns: &[usize]) -> u64 {
    let hash = |(origin, row): (u64, &[Value])| {
        columns.iter().fold(origin, |hash, &column| mix(hash, row[column].into()))
    };
    origins_and_rows(scanners).map(hash).fold(0, u64::wrapping_add)
}

pub fn origins_and_rows(scanners: &[Scanner]) -> impl Iterator<Item = (u64, &[Value])> {
    scanners.iter().zip(1u64..).flat_map(|(Scanner { bindings, .. }, side)| {
        let origins = bindings.origins.iter().map(move |&it| side << 60 | u64::from(it) << 32);
        origins.zip(bindings.rows())
    })
}
