//! Hornbeam: a small, very fast Prolog that learns.
//!
//! An [`Engine`] holds a program. A query gives its [`Answers`] as an iterator, and each [`Answer`]
//! holds a [`Term`] for each variable. An [`Error`] is a value: the library never ends the process.
//! A [`Toplevel`] gives a front end of your own the `hornbeam` program's prompt.
//!
//! ```
//! let mut engine = hornbeam::Engine::new();
//! engine.consult("parent(ann, bob).  parent(ann, cal).")?;
//!
//! let mut children = Vec::new();
//! for answer in engine.query("parent(ann, Child)")? {
//!     children.push(answer?["Child"].to_string());
//! }
//! assert_eq!(children, ["bob", "cal"]);
//! # Ok::<(), hornbeam::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// The lower layers have parts that only the command line calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod builtins;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod engine;
mod learn;
mod machine;
mod platform;
mod program;
mod syntax;
mod term;
mod text;

pub use builtins::stream::Wanted;
pub use builtins::{Event, Figure, Message, Place, TreeNode};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command;
pub use engine::api::{
    Answer, Answers, BigInt, Builder, Engine, Error, Kind, NextAnswer, Part, Prediction, Query,
    Reply, Term, Toplevel, clause_spans,
};
pub use engine::{Status, Wish};
pub use learn::table::file::{Frame, Values};
pub use platform::files::Files;
pub use text::layout::Table;
