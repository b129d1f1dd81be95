//! Hornbeam: a small, very fast Prolog that learns.

#![forbid(unsafe_code)]

mod builtins;
mod cli;
mod compile;
mod engine;
mod learn;
mod machine;
mod program;
mod syntax;
mod term;

#[doc(hidden)]
pub use cli::main;
pub use engine::Engine;
