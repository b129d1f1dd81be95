//! Finding out what is true: calls of the background, joins over them, and whole theories.
//!
//! Ground terms are numbered, and each call of a background goal is proved once on a machine and
//! then remembered. So facts and rules cost the same, and a search compares only numbers.

mod bindings;
mod constraints;
mod guard;
mod join;
mod memo;
mod prover;
mod reach;
mod theory;
mod values;
mod workers;

pub use bindings::Bindings;
pub use guard::Guard;
pub use join::{Join, for_each_solution};
pub use prover::{Probe, Prover};
pub use reach::prepare_reachable;
pub use theory::{Theory, head_functor, table};
pub use values::{Value, Values};
