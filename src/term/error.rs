//! Errors as Rust values, and the ISO error terms that they become.

use super::{Atom, Cell, Functor, Heap, Record};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a goal stopped. A culprit is a heap cell, so an error that must outlive backtracking is
/// first made into a ball with [`Error::detached`].
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    /// The cause in plain words.
    message: Option<String>,
}

#[derive(Debug)]
pub enum ErrorKind {
    Instantiation,
    Uninstantiation(Cell),
    Type(&'static str, Cell),
    Domain(&'static str, Cell),
    Existence(&'static str, Cell),
    /// An action, a type of object and the object.
    Permission(&'static str, &'static str, Cell),
    Representation(&'static str),
    Evaluation(&'static str),
    Resource(&'static str),
    Syntax(Atom),
    /// An action, and the stream on which it went wrong.
    Io(&'static str, Cell),
    /// Any other first argument of `error/2`.
    Formal(Cell),
    /// A term that was thrown.
    Ball(Record),
    /// `halt/1` with its status, or `halt/0`. This and the kinds below pass through `catch/3`.
    Halt(Option<i32>),
    /// Ctrl-C, or `abort/0`.
    Interrupt,
    /// A proof reached the inference limit that `solve` was given.
    OutOfInferences,
    /// A learner's `time_limit` passed in the middle of a proof.
    OutOfTime,
    /// A worker met a goal that only the driver can run.
    NeedsDriver,
    /// A read must wait for the user. It unwinds nothing: see `builtins/suspension.rs`.
    NeedsInput,
}

#[inline]
pub fn needs_input<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::NeedsInput))
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Error {
        Error(Box::new(Details { kind, message: None }))
    }
}

impl Error {
    pub fn instantiation() -> Error {
        ErrorKind::Instantiation.into()
    }

    pub fn type_error(expected: &'static str, culprit: Cell) -> Error {
        ErrorKind::Type(expected, culprit).into()
    }

    pub fn domain(domain: &'static str, culprit: Cell) -> Error {
        ErrorKind::Domain(domain, culprit).into()
    }

    pub fn existence(kind: &'static str, culprit: Cell) -> Error {
        ErrorKind::Existence(kind, culprit).into()
    }

    pub fn permission(action: &'static str, kind: &'static str, culprit: Cell) -> Error {
        ErrorKind::Permission(action, kind, culprit).into()
    }

    pub fn representation(limit: &'static str) -> Error {
        ErrorKind::Representation(limit).into()
    }

    pub fn evaluation(fault: &'static str) -> Error {
        ErrorKind::Evaluation(fault).into()
    }

    pub fn resource(resource: &'static str) -> Error {
        ErrorKind::Resource(resource).into()
    }

    /// Throws a copy of `term`.
    pub fn ball(heap: &Heap, term: Cell) -> Error {
        ErrorKind::Ball(Record::with_attributes(heap, &[term])).into()
    }

    /// Adds the cause in plain words, which the user sees with the error.
    pub fn because(mut self, message: impl Into<String>) -> Error {
        self.0.message = Some(message.into());
        self
    }

    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    pub fn is_catchable(&self) -> bool {
        !matches!(
            self.kind(),
            ErrorKind::Halt(_)
                | ErrorKind::Interrupt
                | ErrorKind::OutOfInferences
                | ErrorKind::OutOfTime
                | ErrorKind::NeedsDriver
                | ErrorKind::NeedsInput
        )
    }

    /// Whether it ends a learner's whole search, and not only the proof that met it.
    pub fn ends_search(&self) -> bool {
        matches!(self.kind(), ErrorKind::Interrupt | ErrorKind::OutOfTime | ErrorKind::NeedsDriver)
    }

    /// The term that `catch/3` sees, if it sees any. An ISO error is
    /// `error(Formal, context(Name/Arity, Message))`, with variables for what is not known.
    pub fn to_term(&self, heap: &mut Heap, raised_by: Option<Functor>) -> Option<Cell> {
        let formal = match *self.kind() {
            ErrorKind::Instantiation => "instantiation_error".into(),
            ErrorKind::Uninstantiation(culprit) => {
                heap.compound("uninstantiation_error", &[culprit])
            }
            ErrorKind::Type(kind, culprit) => heap.compound("type_error", &[kind.into(), culprit]),
            ErrorKind::Domain(kind, culprit) => {
                heap.compound("domain_error", &[kind.into(), culprit])
            }
            ErrorKind::Existence(kind, culprit) => {
                heap.compound("existence_error", &[kind.into(), culprit])
            }
            ErrorKind::Permission(action, kind, culprit) => {
                heap.compound("permission_error", &[action.into(), kind.into(), culprit])
            }
            ErrorKind::Representation(limit) => {
                heap.compound("representation_error", &[limit.into()])
            }
            ErrorKind::Evaluation(fault) => heap.compound("evaluation_error", &[fault.into()]),
            ErrorKind::Resource(resource) => heap.compound("resource_error", &[resource.into()]),
            ErrorKind::Syntax(fault) => heap.compound("syntax_error", &[fault.into()]),
            ErrorKind::Io(action, stream) => heap.compound("io_error", &[action.into(), stream]),
            ErrorKind::Formal(formal) => formal,
            ErrorKind::Ball(ref ball) => return Some(ball.load(heap)),
            ErrorKind::Halt(_)
            | ErrorKind::Interrupt
            | ErrorKind::OutOfInferences
            | ErrorKind::OutOfTime
            | ErrorKind::NeedsDriver
            | ErrorKind::NeedsInput => {
                return None;
            }
        };
        let predicate = match raised_by {
            Some(functor) => heap.indicator(functor),
            None => heap.new_var(),
        };
        let message = match &self.0.message {
            Some(message) => heap.string(message),
            None => heap.new_var(),
        };
        let context = heap.compound("context", &[predicate, message]);
        Some(heap.compound(Atom::ERROR, &[formal, context]))
    }

    /// The same error with no cells on the heap.
    pub fn detached(self, heap: &mut Heap, raised_by: Option<Functor>) -> Error {
        if matches!(self.kind(), ErrorKind::Ball(_)) {
            return self;
        }
        self.to_term(heap, raised_by).map_or(self, |term| Error::ball(heap, term))
    }
}
