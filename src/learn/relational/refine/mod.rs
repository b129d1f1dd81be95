//! What a clause may say: the literals that may extend a body, and canonical forms.
//!
//! A `Language` is a list of `Pattern`s. A `Grammar` fills a pattern with variables, and a `Fitter`
//! finds its constants and thresholds in the bindings at hand.

pub mod body;
mod constants;
mod fit;
mod grammar;
mod language;
mod marked;
mod numbers;
mod pattern;
mod program;
mod sampling;
mod vocabulary;

pub use constants::Support;
pub use fit::{Fitted, Fitter, Sampling};
pub use grammar::{Grammar, Scope, Usage};
pub use language::{Features, Head, Language};
pub use marked::{MAX_CONSTANTS, with_constants};
pub use numbers::roundest;
pub use pattern::{Family, Fit, Pattern, Place};
pub use program::{Callee, Closure, Goal, Program};
pub use sampling::{Universe, parts_of};
pub use vocabulary::Vocabulary;
