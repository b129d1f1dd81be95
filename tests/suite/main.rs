//! Tests of the `hornbeam` program, as one binary so that they link once.

mod agreement;
mod api;
mod cases;
mod clauses;
mod code;
mod command_line;
mod constraints;
mod diagnostics;
mod dialect;
mod engine;
mod evolution;
mod explaining;
mod front_end;
mod help;
mod laboratory;
mod layers;
mod learner_limits;
mod lecture;
mod libraries;
mod modules;
mod pictures;
mod problems;
mod random_programs;
mod relations;
mod robustness;
mod smallest;
mod support;
mod survival;
mod table_cases;
mod table_files;
mod tables;
mod tabling;
#[cfg(unix)]
mod terminal;
mod transcripts;
mod wrong_arguments;
