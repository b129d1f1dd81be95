//! Tests of the `hornbeam` program, as one binary so that they link once.

mod agreement;
mod api;
mod clauses;
mod code;
mod command_line;
mod diagnostics;
mod dialect;
mod engine;
mod explaining;
mod help;
mod layers;
mod lecture;
mod relations;
mod support;
mod survival;
#[cfg(unix)]
mod terminal;
mod transcripts;
mod wrong_arguments;
