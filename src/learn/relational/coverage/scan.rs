//! Query packs: testing many literals against the bindings of one body.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Bindings;
use super::bits::{self, Word, hash_all, mix};
use crate::learn::relational::proof::{Probe, Prover, Value};
use crate::learn::relational::refine::body::{Mask, in_mask};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// Fewer literals than this on the same variables do not repay grouping the rows.
const WORTH_GROUPING: usize = 3;

pub struct Scanner {
    pub bindings: Bindings,
    /// How many examples there are, with or without a row.
    pub examples: usize,
    /// The variables by whose values the rows are grouped.
    grouped_by: Option<Mask>,
    /// A row of each group.
    groups: Vec<u32>,
    members: Vec<Members>,
    /// For each group, all ones if the latest literal holds in it.
    holds: Vec<Word>,
    numbers: FxHashMap<u64, u32>,
}

/// One word of the set of a group's examples.
struct Members {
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

/// What a literal does to the rows.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    /// Whether it holds on every row, and leaves the row as it was.
    pub is_always_true: bool,
    /// About how many rows it leaves.
    pub rows: f32,
}

impl Scanner {
    pub fn new(bindings: Bindings, examples: usize) -> Scanner {
        Scanner {
            bindings,
            examples,
            grouped_by: None,
            groups: Vec::new(),
            members: Vec::new(),
            holds: Vec::new(),
            numbers: FxHashMap::default(),
        }
    }

    /// The length of a set of its examples.
    pub fn words(&self) -> usize {
        bits::words_for(self.examples)
    }

    /// Adds to `covered` the examples that have a row on which the literal holds.
    pub fn scan(
        &mut self,
        prover: &mut Prover,
        probe: &Probe,
        pack: Pack,
        covered: &mut [Word],
    ) -> Result<Effect> {
        let (mut is_always_true, mut calls, mut extensions) = (true, 0, 0);
        let mut holds = |prover: &mut Prover, row: &[Value], is_always_true: &mut bool| {
            let answers = prover.call(probe, row)?;
            let count = probe.extensions(answers);
            *is_always_true &= count > 0 && !answers.binds_inputs;
            calls += 1;
            extensions += count;
            Result::Ok(count > 0)
        };
        if pack.size < WORTH_GROUPING {
            for (example, row) in self.bindings.numbered_rows() {
                let is_open = is_always_true || !bits::contains(covered, example);
                if is_open && holds(prover, row, &mut is_always_true)? {
                    bits::insert(covered, example);
                }
            }
            prover.charge(Work::Word, self.bindings.len());
        } else {
            self.group(prover, pack.variables);
            self.holds.clear();
            for &row in &self.groups {
                let row = self.bindings.row(row as usize);
                let is_true = holds(prover, row, &mut is_always_true)?;
                self.holds.push(if is_true { Word::MAX } else { 0 });
            }
            if self.holds.contains(&Word::MAX) {
                for Members { group, index, examples } in &self.members {
                    covered[*index as usize] |= examples & self.holds[*group as usize];
                }
                prover.charge(Work::Word, self.members.len());
            }
        }
        let rows = (self.bindings.len() * extensions) as f32 / calls.max(1) as f32;
        Ok(Effect { is_always_true, rows })
    }

    fn group(&mut self, prover: &mut Prover, variables: Mask) {
        if self.grouped_by.replace(variables) == Some(variables) {
            return;
        }
        let columns: SmallVec<[usize; 8]> = in_mask(variables).collect();
        let mut latest_members: Vec<u32> = Vec::new();
        self.groups.clear();
        self.members.clear();
        self.numbers.clear();
        for (number, (example, row)) in self.bindings.numbered_rows().enumerate() {
            let key = hash_all(columns.iter().map(|&column| row[column]));
            let group = *self.numbers.entry(key).or_insert(self.groups.len() as u32);
            if group as usize == self.groups.len() {
                self.groups.push(number as u32);
                latest_members.push(u32::MAX);
            }
            let (index, bit) = (example as u32 / Word::BITS, 1 << (example as u32 % Word::BITS));
            match self.members.get_mut(latest_members[group as usize] as usize) {
                Some(members) if members.index == index => members.examples |= bit,
                _ => {
                    latest_members[group as usize] = self.members.len() as u32;
                    self.members.push(Members { group, index, examples: bit });
                }
            }
        }
        prover.charge(Work::Row, self.bindings.len());
    }

    /// A hash of each column of some tables, whatever the order of their rows.
    pub fn column_hashes(sides: &[Scanner], width: usize) -> SmallVec<[u64; 8]> {
        let mut hashes = SmallVec::<[u64; 8]>::from_elem(0u64, width);
        for (origin, row) in Scanner::all_rows(sides) {
            for (hash, &value) in hashes.iter_mut().zip(row) {
                *hash = hash.wrapping_add(mix(origin, value.into()));
            }
        }
        hashes
    }

    /// A hash of their rows with the columns in this order, whatever the order of the rows.
    pub fn table_hash(sides: &[Scanner], columns: &[usize]) -> u64 {
        let hash = |(origin, row): (u64, &[Value])| {
            columns.iter().fold(origin, |hash, &column| mix(hash, row[column].into()))
        };
        Scanner::all_rows(sides).map(hash).fold(0, u64::wrapping_add)
    }

    /// Each row of some tables, after a number that tells its table and its example.
    pub fn all_rows(sides: &[Scanner]) -> impl Iterator<Item = (u64, &[Value])> {
        sides.iter().zip(1u64..).flat_map(|(scanner, side)| {
            let rows = scanner.bindings.numbered_rows();
            rows.map(move |(example, row)| (side << 60 | (example as u64) << 32, row))
        })
    }
}
