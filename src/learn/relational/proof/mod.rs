//! Finding out what is true: calls of the background, joins over them, and whole theories.
//!
//! Ground terms are numbered, and each call of a background goal is proved once on a machine and
//! then remembered. So facts and rules cost the same, and a search compares only numbers.

mod join;
mod prover;
mod reach;
mod theory;
mod values;
mod workers;

pub use join::Join;
pub use prover::{Probe, Prover};
pub use reach::prepare_reachable;
pub use theory::{Proof, Theory, head_functor};
pub use values::{Value, Values};
