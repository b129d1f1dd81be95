//! Tests of the `hornbeam` program, as one binary so that they link once.

mod engine;
mod support;
