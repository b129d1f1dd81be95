//! The engine as Python sees it. `hornbeam/_native.pyi` has the signatures.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hornbeam::{Error, Prediction, Status, Toplevel, Wish};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use crate::frames::{self, Column};
use crate::predicates::Predicate;
use crate::query::Query;
use crate::terms::{Decoder, Encoder, Record, encode};
use crate::turns::Shared;

#[pyclass(frozen, module = "hornbeam._native")]
pub struct Engine(pub Arc<Shared>);

fn duration(timeout: Option<f64>) -> PyResult<Option<Duration>> {
    match timeout {
        Some(seconds) if seconds.is_nan() || seconds < 0.0 => {
            Err(PyValueError::new_err(format!("a timeout is seconds from 0 up, and not {seconds}")))
        }
        _ => Ok(timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())),
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(console: Bound<'_, PyAny>, is_quiet: bool, memory_limit: Option<usize>) -> Engine {
        let mut engine = hornbeam::Engine::new();
        engine.set_quiet(is_quiet);
        memory_limit.into_iter().for_each(|bytes| engine.set_memory_limit(bytes));
        Engine(Shared::new(console, engine))
    }

    fn consult(
        &self,
        py: Python<'_>,
        text: &str,
        name: Option<&str>,
        timeout: Option<f64>,
    ) -> PyResult<()> {
        self.0.run(py, duration(timeout)?, |engine| match name {
            Some(name) => engine.consult_as(name, text),
            None => engine.consult(text),
        })
    }

    fn load(&self, py: Python<'_>, path: PathBuf, timeout: Option<f64>) -> PyResult<()> {
        self.0.run(py, duration(timeout)?, |engine| engine.load(path))
    }

    fn parse<'py>(&self, py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
        let (term, variables) = self.0.run(py, None, |engine| engine.read(text))?;
        let mut decoder = Decoder::new(py);
        for (name, variable) in variables.iter() {
            decoder.name_variable(name, variable)?;
        }
        decoder.decode(&term)
    }

    fn query(
        this: &Bound<'_, Engine>,
        goal: &Bound<'_, PyAny>,
        values: &Bound<'_, PyDict>,
        timeout: Option<f64>,
        gives_records: bool,
    ) -> PyResult<Query> {
        Query::new(this, goal, values, duration(timeout)?, gives_records)
    }

    fn add_facts(
        &self,
        name: &str,
        arity: usize,
        rows: &Bound<'_, PyAny>,
        replaces: bool,
    ) -> PyResult<()> {
        let mut encoder = Encoder { allows_missing: true, ..Encoder::default() };
        let list = encoder.encode(rows)?;
        let list = encoder.builder.finish(&[list]).remove(0);
        self.0.run(rows.py(), None, |engine| engine.add_facts(name, arity, &list, replaces))
    }

    fn define(
        &self,
        name: &str,
        arity: usize,
        function: &Bound<'_, PyAny>,
        has_result: bool,
    ) -> PyResult<()> {
        let (py, key) = (function.py(), format!("{name}/{arity}"));
        self.0.functions.bind(py).set_item(&key, function)?;
        let predicate = Predicate { shared: Arc::downgrade(&self.0), key, has_result };
        self.0.run(py, None, |engine| {
            engine.define(name, arity, move |engine, arguments| predicate.call(engine, arguments))
        })
    }

    fn load_table(
        &self,
        columns: Vec<Column<'_>>,
        weights: Option<Bound<'_, PyAny>>,
        options: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let (py, frame, options) =
            (options.py(), frames::frame(columns, weights)?, encode(options)?);
        self.0.run(py, None, |engine| engine.load_frame(frame, &options))
    }

    fn load_database(
        &self,
        tables: Vec<(String, Vec<Column<'_>>)>,
        references: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let table = |(name, columns)| Ok((name, frames::frame(columns, None)?));
        let tables = tables.into_iter().map(table).collect::<PyResult<_>>()?;
        let (py, references) = (references.py(), encode(references)?);
        self.0.run(py, None, |engine| engine.load_database(tables, &references))
    }

    /// The model's classes, unless it predicts numbers; the answers; and any probabilities.
    fn predict(
        &self,
        model: &Bound<'_, Record>,
        columns: Vec<Column<'_>>,
        options: &Bound<'_, PyAny>,
        wants_probabilities: bool,
    ) -> PyResult<(Vec<Record>, Vec<u8>, Vec<u8>)> {
        let (py, frame, options) = (options.py(), frames::frame(columns, None)?, encode(options)?);
        let model = &model.get().0;
        self.0.run(py, None, |engine| {
            let (mut classes, predictions) = engine.predict(model, frame, &options)?;
            if matches!(predictions.first(), Some(Prediction::Number(_))) {
                classes.clear();
            }
            let rows = if wants_probabilities { &predictions[..] } else { &[] };
            let probabilities = frames::probabilities(rows, classes.len());
            let classes = classes.into_iter().map(Record).collect();
            Ok((classes, frames::answers(&predictions), probabilities))
        })
    }

    /// Prints up to `most` answers as the top level does. Says whether the query ended without an
    /// error, and whether it may have had more answers.
    fn ask(&self, py: Python<'_>, text: &str, most: usize) -> PyResult<(bool, bool)> {
        self.0.run(py, None, |engine| {
            let is_quiet = engine.is_quiet();
            let mut toplevel = Toplevel::new(std::mem::take(engine));
            toplevel.engine().set_quiet(is_quiet);
            let (mut status, mut count) = (toplevel.ask(text), 1);
            while status == Status::Waiting && count < most {
                status = toplevel.reply(Wish::Next);
                count += 1;
            }
            std::mem::swap(engine, toplevel.engine());
            match status {
                Status::Halted(status) => Err(Error::Halted(status)),
                Status::Waiting => Ok((true, true)),
                status => Ok((status == Status::Ready, false)),
            }
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0.functions)?;
        visit.call(&self.0.iterators.open)?;
        visit.call(&self.0.console.object)
    }
}
