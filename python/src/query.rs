//! A query as an iterator of dicts.

use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use hornbeam::{Answer, Part, Term};
use pyo3::exceptions::{PyRuntimeError, PyStopIteration, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use pyo3::{PyTraverseError, PyVisit};

use crate::engine::Engine;
use crate::terms::{Decoder, Encoder, Record};
use crate::turns::{lock, timed_out};

/// The answers of a goal, each found when it is asked for. Closing or dropping it ends the goal.
#[pyclass(frozen, module = "hornbeam")]
pub struct Query {
    engine: Py<Engine>,
    names: Vec<Py<PyString>>,
    gives_records: bool,
    state: Mutex<State>,
}

struct State {
    query: hornbeam::Query,
    /// What is left of the timeout. Only the search for answers uses it up.
    time_left: Option<Duration>,
}

/// Copies a goal that was read from text, and lets `Var` name its variables.
fn insert_goal(encoder: &mut Encoder, goal: &Term, variables: &Answer) -> Part {
    let parts = encoder.builder.insert(variables.iter().map(|(_, term)| term).chain([goal]));
    variables.iter().zip(&parts).for_each(|((name, _), &part)| encoder.name_variable(name, part));
    parts[parts.len() - 1]
}

impl Query {
    pub fn new(
        engine: &Bound<'_, Engine>,
        goal: &Bound<'_, PyAny>,
        values: &Bound<'_, PyDict>,
        time_left: Option<Duration>,
        gives_records: bool,
    ) -> PyResult<Query> {
        let py = engine.py();
        let mut encoder = Encoder::default();
        let goal = if let Ok(text) = goal.cast::<PyString>() {
            let text = text.to_str()?;
            let text = text.trim_start().strip_prefix("?-").unwrap_or(text);
            let (goal, variables) =
                engine.get().0.run(py, time_left, |engine| engine.read(text))?;
            insert_goal(&mut encoder, &goal, &variables)
        } else {
            encoder.encode(goal)?
        };
        let own_names = encoder.names.clone();
        let mut bound = Vec::new();
        for (name, value) in values {
            let name: String = name.extract()?;
            if !own_names.contains(&name) {
                let known = if own_names.is_empty() { "none".into() } else { own_names.join(", ") };
                let cause = format!("the goal has no variable {name}. It has {known}");
                return Err(PyTypeError::new_err(cause));
            }
            let value = encoder.encode(&value)?;
            encoder.builder.unify(encoder.variables[&name], value);
            bound.push(name);
        }
        let Encoder { builder, mut names, variables, .. } = encoder;
        names.retain(|name| !name.starts_with('_') && !bound.contains(name));
        let parts = names.iter().map(|name| variables[name]).chain([goal]);
        let terms = builder.finish(&Vec::from_iter(parts));
        let query = hornbeam::Query::new(&terms[names.len()], &terms[..names.len()]);
        Ok(Query {
            engine: engine.clone().unbind(),
            names: names.iter().map(|name| PyString::new(py, name).unbind()).collect(),
            gives_records,
            state: Mutex::new(State { query, time_left }),
        })
    }

    fn state(&self) -> PyResult<MutexGuard<'_, State>> {
        match self.state.try_lock() {
            Ok(state) => Ok(state),
            Err(TryLockError::Poisoned(state)) => Ok(state.into_inner()),
            Err(TryLockError::WouldBlock) => Err(PyValueError::new_err("the query is running")),
        }
    }

    fn search(&self, py: Python<'_>, state: &mut State) -> PyResult<Option<Vec<Term>>> {
        let State { query, time_left } = state;
        // Backtracking into a built-in may reach no safepoint, and `list` looks for no signals.
        py.check_signals()?;
        if *time_left == Some(Duration::ZERO) {
            return Err(timed_out());
        }
        let start = time_left.map(|_| Instant::now());
        let answer = self.engine.get().0.run(py, *time_left, |engine| query.next(engine));
        *time_left = time_left.zip(start).map(|(left, start)| left.saturating_sub(start.elapsed()));
        answer
    }

    /// Closes the query now if the engine is free, and else leaves that for its next turn.
    fn abandon(&self, py: Python<'_>, state: &mut State) -> PyResult<()> {
        let shared = &self.engine.get().0;
        let mut query = std::mem::replace(&mut state.query, hornbeam::Query::over());
        if query.is_over() || !shared.is_free() {
            return Ok(());
        }
        shared.run(py, None, |engine| {
            query.close(engine);
            Ok(())
        })
    }
}

#[pymethods]
impl Query {
    fn __iter__(this: Py<Query>) -> Py<Query> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let mut state = self.state()?;
        if state.query.is_over() {
            return Ok(None);
        }
        let terms = match self.search(py, &mut state) {
            Ok(Some(terms)) => terms,
            Ok(None) => return Ok(None),
            // As for a generator: it would pass for the end of the answers.
            Err(error) if error.is_instance_of::<PyStopIteration>(py) => {
                let wrapper = PyRuntimeError::new_err("a predicate raised StopIteration");
                wrapper.set_cause(py, Some(error));
                return Err(wrapper);
            }
            Err(error) => return self.abandon(py, &mut state).and(Err(error)),
        };
        let (answer, mut decoder) = (PyDict::new(py), Decoder::new(py));
        for (name, term) in self.names.iter().zip(&terms) {
            if self.gives_records {
                answer.set_item(name, Record(term.clone()))?;
            } else {
                answer.set_item(name, decoder.decode(term)?)?;
            }
        }
        Ok(Some(answer))
    }

    /// Ends the goal, and runs its cleanup goals.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.abandon(py, &mut *self.state()?)
    }

    fn __enter__(this: Py<Query>) -> Py<Query> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        self.close(py)
    }

    /// A query is true to Python whatever its answers, so `if query:` is a slip.
    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err("a query has no truth value: ask `once(goal) is not None`"))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.engine)
    }
}

impl Drop for Query {
    fn drop(&mut self) {
        let mut state = lock(&self.state);
        if state.query.is_over() {
            return;
        }
        Python::try_attach(|py| {
            // An exception may be on its way up, and must not meet the code that cleanup calls.
            let passing = PyErr::take(py);
            self.abandon(py, &mut state).unwrap_or_else(|error| error.write_unraisable(py, None));
            passing.into_iter().for_each(|error| error.restore(py));
        });
    }
}
