//! Terms: cells, atoms, numbers, the heap, off-heap records, order and copying.
//!
//! Nothing here recurses over a user's term. Unification, comparison and copying accept cyclic
//! terms; whatever else must reach a term's end calls [`Heap::require_acyclic`] first.

mod arith;
mod atom;
mod attributes;
mod boxed;
mod cell;
mod error;
mod expect;
mod heap;
mod number;
mod numbering;
mod order;
mod record;
mod record_set;
mod scope;
mod sort;
mod trail;
mod walk;

pub use arith::{Function, seed_random, with_generator};
pub use atom::{Atom, Text};
pub use cell::{Cell, Functor, Tag};
pub use error::{Error, ErrorKind, Result, needs_input};
pub use heap::{Heap, OccursCheck, Term};
pub use number::Number;
pub use record::{Record, RecordList};
pub use record_set::RecordSet;
pub use scope::Mark;
pub use sort::Keyed;
pub use trail::{Trail, deref, push_hot};
