//! Prolog's errors as Python's exceptions, and the other way round.

use std::sync::Arc;

use hornbeam::{Error, Term};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::terms::{Decoder, encode};
use crate::turns::Shared;

/// An exception of Python's, and the ball that stands for it in Prolog.
#[derive(Clone)]
pub struct Raised {
    ball: Term,
    exception: Arc<PyErr>,
}

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("hornbeam._errors")?.getattr(name)
}

/// What a ball is known by. The context of `error(Formal, Context)` may change on the way.
fn formal(ball: &Term) -> Term {
    match ball.as_compound() {
        Some((name, parts)) if name == "error" && parts.len() == 2 => parts[0].clone(),
        _ => ball.clone(),
    }
}

pub fn to_python(py: Python<'_>, error: Error, raised: &[Raised]) -> PyErr {
    // Python puts the exception's class where the top level has a cross.
    let message = error.to_string().trim_start_matches([' ', '×']).to_owned();
    let exception = match error {
        Error::Exception { ball, .. } => {
            if let Some(own) = raised.iter().rfind(|own| formal(&own.ball) == formal(&ball)) {
                return own.exception.clone_ref(py);
            }
            // A cyclic ball has no value in Python, but its message does.
            let term = Decoder::new(py).decode(&ball).ok();
            class(py, "PrologError").and_then(|class| class.call1((message, term)))
        }
        Error::Load { .. } => {
            let is_reported = |own: &&Raised| message.contains(&own.exception.to_string());
            if let Some(own) = raised.iter().find(is_reported) {
                let exception = own.exception.clone_ref(py);
                return exception.add_note(py, &message).err().unwrap_or(exception);
            }
            class(py, "LoadError").and_then(|class| class.call1((message,)))
        }
        Error::Syntax { .. } => class(py, "ParseError").and_then(|class| class.call1((message,))),
        Error::Halted(status) => class(py, "Halted").and_then(|class| class.call1((status,))),
        _ => class(py, "PrologError").and_then(|class| class.call1((message,))),
    };
    exception.map_or_else(|error| error, PyErr::from_value)
}

/// What a predicate throws when its function raises `exception`. No `catch/3` takes one that is
/// meant to end the program, such as `KeyboardInterrupt`.
pub fn to_prolog(py: Python<'_>, shared: &Shared, exception: PyErr) -> Error {
    if !exception.is_instance_of::<PyException>(py) {
        shared.stop(exception);
        return Error::Interrupted;
    }
    let ball = own_ball(py, &exception).unwrap_or_else(|| {
        let name = exception.get_type(py).name().map(|name| name.to_string()).unwrap_or_default();
        let text = exception.value(py).str().map(|text| text.to_string()).unwrap_or_default();
        let formal = Term::compound("python_error", &[Term::atom(&name), Term::string(&text)]);
        let cause = Term::string(&exception.to_string());
        Term::compound(
            "error",
            &[formal, Term::compound("context", &[Term::atom("python"), cause])],
        )
    });
    shared.remember(Raised { ball: ball.clone(), exception: Arc::new(exception) });
    Error::throw(ball)
}

/// The term of a `PrologError`.
fn own_ball(py: Python<'_>, exception: &PyErr) -> Option<Term> {
    let value = exception.value(py);
    value.is_instance(&class(py, "PrologError").ok()?).ok()?.then_some(())?;
    encode(&value.getattr("term").ok()?).ok()
}
