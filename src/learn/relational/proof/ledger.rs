//! Work that each thread may repeat, such as a proof. Only the first to do it is charged, so the
//! total is the same on any number of threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use crate::term::{ErrorKind, Result};

/// Less work than this is not entered, so that the ledger stays small.
const COSTLY: u64 = 300;

#[derive(Default)]
pub struct Ledger(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    done: FxHashSet<u64>,
    owed: u64,
    credit: u64,
}

impl Ledger {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Raises `OutOfInferences` once more is owed than the credit allows.
    pub fn charge(&self, job: u64, work: u64) -> Result<()> {
        if work < COSTLY {
            return Ok(());
        }
        let mut entries = self.entries();
        if entries.done.insert(job) {
            entries.owed += work;
        }
        if entries.owed > entries.credit { Err(ErrorKind::OutOfInferences.into()) } else { Ok(()) }
    }

    /// Takes what is owed, and allows this much more.
    pub fn settle(&self, credit: u64) -> u64 {
        let mut entries = self.entries();
        entries.credit = credit;
        std::mem::take(&mut entries.owed)
    }
}
