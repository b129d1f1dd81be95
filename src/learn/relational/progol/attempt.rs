//! What became of one seed.

use fixedbitset::FixedBitSet;

use super::observer::Observer;
use crate::term::Record;

/// An acceptable clause.
pub struct Found {
    pub clause: Record,
    pub score: f64,
    /// The positives that it adds to the theory's.
    pub covered: FixedBitSet,
}

pub struct Attempt<'a> {
    pub best: Option<Found>,
    pub observer: Observer<'a>,
    pub work: u64,
    pub allowance: u64,
    /// The settings that cut its search short.
    pub bounds_reached: Vec<String>,
    pub is_bottom_cut_short: bool,
}

impl<'a> Attempt<'a> {
    pub fn new(observer: Observer<'a>, allowance: u64) -> Attempt<'a> {
        Attempt {
            best: None,
            observer,
            work: 0,
            allowance,
            bounds_reached: Vec::new(),
            is_bottom_cut_short: false,
        }
    }

    pub fn keep_if_best(&mut self, found: Option<Found>) {
        if found.as_ref().is_some_and(|found| self.best.is_none() || found.score > self.score()) {
            self.best = found;
        }
    }

    pub fn is_out_of_work(&self) -> bool {
        self.work > self.allowance
    }

    pub fn score(&self) -> f64 {
        self.best.as_ref().map_or(f64::NEG_INFINITY, |found| found.score)
    }
}
