//! Predicates that are Python functions.

use std::sync::{Arc, Weak};

use hornbeam::{Engine, Error, Reply, Term};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyIterator, PyTuple};

use crate::errors::to_prolog;
use crate::terms::{Decoder, Encoder};
use crate::turns::Shared;

pub struct Predicate {
    pub shared: Weak<Shared>,
    /// `Name/Arity`, under which `Shared::functions` has the function.
    pub key: String,
    /// Whether the last argument is the function's result. Otherwise the function is a test.
    pub has_result: bool,
}

/// Runs Python code in the middle of a goal.
fn call<T>(
    shared: &Weak<Shared>,
    engine: &mut Engine,
    work: impl FnOnce(Python<'_>, &Shared) -> PyResult<T>,
) -> Result<T, Error> {
    let shared: Arc<Shared> = shared.upgrade().ok_or(Error::Interrupted)?;
    shared.lend(engine, |py| work(py, &shared).map_err(|error| to_prolog(py, &shared, error)))
}

/// The result, after those inputs with which it may share variables.
fn answer(inputs: Option<&Py<PyTuple>>, result: &Bound<'_, PyAny>) -> PyResult<Vec<Term>> {
    let (mut encoder, mut parts) = (Encoder::default(), Vec::new());
    for input in inputs.into_iter().flat_map(|inputs| inputs.bind(result.py())) {
        parts.push(encoder.encode(&input)?);
    }
    parts.push(encoder.encode(result)?);
    Ok(encoder.builder.finish(&parts))
}

impl Predicate {
    pub fn call(&self, engine: &mut Engine, arguments: &[Term]) -> Result<Reply, Error> {
        let inputs = &arguments[..arguments.len().saturating_sub(usize::from(self.has_result))];
        if let Some(place) = inputs.iter().position(Term::is_variable) {
            let cause = format!("{} needs a value for argument {}", self.key, place + 1);
            let context = Term::compound("context", &[Term::atom("python"), Term::string(&cause)]);
            let ball = Term::compound("error", &[Term::atom("instantiation_error"), context]);
            return Err(Error::throw(ball));
        }
        call(&self.shared, engine, |py, shared| {
            let function = shared.functions.bind(py).get_item(&self.key)?;
            let function = function.ok_or_else(|| PyKeyError::new_err(self.key.clone()))?;
            let mut decoder = Decoder::new(py);
            let values = inputs.iter().map(|input| decoder.decode(input));
            let values = PyTuple::new(py, values.collect::<PyResult<Vec<_>>>()?)?;
            let result = function.call1(&values)?;
            self.reply(shared, decoder.has_variables.then(|| values.unbind()), result)
        })
    }

    fn reply(
        &self,
        shared: &Shared,
        inputs: Option<Py<PyTuple>>,
        result: Bound<'_, PyAny>,
    ) -> PyResult<Reply> {
        if !self.has_result {
            return Ok(if self.passes(&result)? { Reply::True(Vec::new()) } else { Reply::False });
        } else if result.is_none() {
            return Ok(Reply::False);
        }
        let Ok(results) = result.cast::<PyIterator>() else {
            return answer(inputs.as_ref(), &result).map(Reply::True);
        };
        let (shared, ticket) = (self.shared.clone(), shared.iterators.keep(results)?);
        Ok(Reply::Each(Box::new(move |engine| {
            call(&shared, engine, |py, shared| {
                let result = shared.iterators.next(py, &ticket)?;
                result.map(|result| answer(inputs.as_ref(), &result)).transpose()
            })
        })))
    }

    /// The truth of a test's result. Work that has yet to run is true to Python, whatever it finds.
    fn passes(&self, result: &Bound<'_, PyAny>) -> PyResult<bool> {
        let fault = if result.is_instance_of::<PyBool>() {
            return result.is_truthy();
        } else if result.is_instance_of::<PyIterator>() {
            "gave an iterator. Return a truth, or yield the last argument and do not take it"
        } else if result.hasattr("__await__")? || result.hasattr("__anext__")? {
            "is async, and nothing awaits it"
        } else {
            return result.is_truthy();
        };
        Err(PyTypeError::new_err(format!("{} is a test, but its function {fault}", self.key)))
    }
}
