//! Tests of the `hornbeam` program, as one binary so that they link once.

mod agreement;
mod dialect;
mod engine;
mod support;
mod survival;
