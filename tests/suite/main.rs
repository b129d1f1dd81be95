//! Tests of the `hornbeam` program, as one binary so that they link once.

mod agreement;
mod api;
mod clauses;
mod code;
mod layers;
mod relations;
mod transcripts;
mod command_line;
mod diagnostics;
mod dialect;
mod engine;
mod explaining;
mod help;
mod support;
mod survival;
#[cfg(unix)]
mod terminal;
mod wrong_arguments;
