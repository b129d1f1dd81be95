//! How much a relational learner may do. Work is counted, not timed, so a run is repeatable.

use std::collections::BTreeSet;

use super::problem::Task;
use super::proof::Theory;
use crate::learn::monitor::Monitor;
use crate::term::Result;

/// About how many seconds a learner's default work takes, for planning under `time_limit`.
const NOMINAL_SECONDS: f64 = 10.0;

pub struct Budget<'a> {
    pub task: &'a Task,
    monitor: Monitor,
    limit: u64,
    spent: u64,
    /// Whether `time_limit` ends the search, so that `limit` is only a forecast.
    is_timed: bool,
    /// What to print after Ctrl-C.
    pub best_so_far: Theory,
    /// Why the search, or a part of it, has ended early.
    pub shortage: Option<Shortage>,
    /// The settings that have cut some search short, as `nodes 5000`.
    pub bounds_reached: BTreeSet<String>,
    /// Whether the learner has itself told the user how far it got.
    pub is_reported: bool,
    /// Whether it has taken some examples to be wrong, so that uncovered positives are no failure.
    pub assumes_noise: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shortage {
    Work,
    Time,
    Memory,
}

impl Shortage {
    pub fn name(self) -> &'static str {
        match self {
            Shortage::Work => "its budget of work, which effort(N) multiplies",
            Shortage::Time => "time_limit",
            Shortage::Memory => "the memory limit",
        }
    }
}

impl<'a> Budget<'a> {
    /// `work` is the learner's default.
    pub fn new(task: &'a Task, monitor: Monitor, work: u64, seconds: Option<f64>) -> Budget<'a> {
        let factor = seconds.map_or(task.settings.effort, |seconds| seconds / NOMINAL_SECONDS);
        Budget {
            task,
            monitor,
            limit: ((work as f64 * factor) as u64).min(1 << 60),
            spent: 0,
            is_timed: seconds.is_some(),
            best_so_far: Theory::default(),
            shortage: None,
            bounds_reached: BTreeSet::new(),
            is_reported: false,
            assumes_noise: false,
        }
    }

    pub fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent).max(if self.is_timed { self.limit / 4 } else { 0 })
    }

    /// What one of `searches` side by side may spend, if together they get this part of the rest.
    pub fn allowance(&self, part: u64, searches: u64) -> u64 {
        (if self.is_timed { 1 << 60 } else { self.left() / part }) / searches
    }

    /// An error after Ctrl-C. Else whether the search should end with what it has.
    pub fn is_spent(&mut self) -> Result<bool> {
        self.monitor.check()?;
        let shortage = if self.monitor.is_out_of_time() {
            Some(Shortage::Time)
        } else if self.task.is_out_of_memory() {
            Some(Shortage::Memory)
        } else {
            (!self.is_timed && self.spent >= self.limit).then_some(Shortage::Work)
        };
        self.shortage = shortage.or(self.shortage);
        Ok(shortage.is_some())
    }

    /// What to tell the user of an early end. The run itself tells of `time_limit`.
    pub fn warning(&self) -> Option<&'static str> {
        match self.shortage? {
            Shortage::Work if !self.is_reported => Some(
                "the search used up its budget of work, and kept what it had. effort(N) \
                 multiplies the budget, and time_limit(Seconds) replaces it.",
            ),
            Shortage::Memory => Some(
                "the search reached the memory limit, and kept what it had. \
                 --memory-limit, or the flag memory_limit, raises it.",
            ),
            _ => None,
        }
    }
}
