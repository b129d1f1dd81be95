//! Finding out what is true: calls of the background, and whole theories.
//!
//! Terms are numbered, and each call of a background goal is proved once on a machine and then
//! remembered. So facts and rules cost the same, and a search compares only numbers.

mod calls;
mod constraints;
mod guard;
mod ledger;
mod memo;
mod prover;
mod reach;
mod theory;
mod values;
mod workers;

pub use calls::Fault;
pub use guard::Guard;
pub use ledger::Ledger;
pub use prover::{EXACT_INTEGERS, Probe, Prover};
pub use reach::prepare_reachable;
pub use theory::{Proof, Rigour, Theory, head_functor, table};
pub use values::{Value, Values, is_partial};
