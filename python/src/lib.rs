//! The extension module `hornbeam._native`. The package beside it gives it a Python face.

#![forbid(unsafe_code)]

mod console;
mod engine;
mod errors;
mod frames;
mod iterators;
mod predicates;
mod query;
mod terms;
mod turns;

use std::ffi::OsString;

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

/// Runs the `hornbeam` program, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| hornbeam::run_command(words))
}

/// The clauses and queries of a text, each after the layout and the comments that precede it.
#[pyfunction]
fn split_clauses(text: &str) -> Vec<(&str, &str)> {
    let mut end = 0;
    let split = |span: std::ops::Range<usize>| {
        let start = std::mem::replace(&mut end, span.end);
        (&text[start..span.start], &text[span])
    };
    hornbeam::clause_spans(text).map(split).collect()
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // Windows has no fork.
    if let Some(register) = module.py().import("os")?.getattr_opt("register_at_fork")? {
        let hooks = [("after_in_child", wrap_pyfunction!(turns::note_fork, module)?)];
        register.call((), Some(&hooks.into_py_dict(module.py())?))?;
    }
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<query::Query>()?;
    module.add_class::<terms::Record>()?;
    module.add_function(wrap_pyfunction!(terms::write, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(split_clauses, module)?)
}
