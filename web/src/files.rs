//! The engine's copy of the page's files.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hornbeam::Files;

use crate::file_changed;

pub struct SharedFiles {
    pub all: Files,
    /// The revision that the page has of each file.
    known: Mutex<BTreeMap<String, Option<u64>>>,
}

impl SharedFiles {
    pub fn new(capacity: usize) -> SharedFiles {
        SharedFiles { all: Files::new(capacity), known: Mutex::default() }
    }

    /// Takes a change that the page has made.
    pub fn receive(&self, name: &str, bytes: Option<&[u8]>) -> io::Result<()> {
        match bytes {
            Some(bytes) => self.all.write(name, bytes)?,
            // The program may have deleted it first.
            None => _ = self.all.remove(name),
        }
        self.known().insert(name.into(), self.all.revision(name));
        Ok(())
    }

    /// Tells the page what the program has written or deleted.
    pub fn send_changes(&self) {
        let mut known = self.known();
        self.all.names().into_iter().for_each(|name| _ = known.entry(name).or_default());
        known.retain(|name, revision| {
            let latest = self.all.revision(name);
            if std::mem::replace(revision, latest) != latest {
                file_changed(name, self.all.read(name).ok());
            }
            latest.is_some()
        });
    }

    fn known(&self) -> MutexGuard<'_, BTreeMap<String, Option<u64>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
