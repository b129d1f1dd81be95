//! Operators on clauses as sets of literals: resolution and its inverse, and generality.

mod clause;
mod generalise;
mod inverse;
mod resolution;
mod subsumption;

pub use clause::{Clause, Form, Literal, size};
pub use generalise::{lgg, lgg_in_step, replace};
pub use inverse::inverse_resolvents;
pub use resolution::resolvents;
pub use subsumption::{Matcher, reduce, subsumes};
