//! The one way to put a term in a message.

use super::{Syntax, WriteOptions, write_term};
use crate::term::{Cell, Heap};

/// How deeply a term is shown in a message.
const DEPTH: usize = 16;

impl Syntax {
    /// A term as a message shows it: quoted, and cut short when it is deep.
    pub fn show(&self, heap: &Heap, term: Cell) -> String {
        let options =
            WriteOptions { max_depth: Some(DEPTH), spacing: true, ..WriteOptions::quoted() };
        write_term(heap, self, term, &options).unwrap_or_else(|_| "...".into())
    }
}
