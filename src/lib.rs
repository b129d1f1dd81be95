//! Hornbeam: a small, very fast Prolog that learns.

#![forbid(unsafe_code)]

mod learn;
mod syntax;
mod term;
