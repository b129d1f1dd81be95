//! Errors as values that outlive the engine's heap.

use super::Term;
use crate::builtins::Session;
use crate::term::{self, ErrorKind};

/// Why a query or a load went wrong. The engine can be used again after any of these. Messages are
/// those of the top level: they are for people, and their wording may change.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text of a goal or a term cannot be read.
    #[error("{}", message.trim_end())]
    #[non_exhaustive]
    Syntax {
        /// The cause, the place and the mend.
        message: String,
    },
    /// Some clauses or directives were wrong.
    #[error("{}", messages.concat().trim_end())]
    #[non_exhaustive]
    Load {
        /// One for each.
        messages: Vec<String>,
    },
    /// An exception that no `catch/3` took.
    #[error("{}", message.trim_end())]
    #[non_exhaustive]
    Exception {
        /// What was thrown, such as `error(type_error(integer, a), _)`.
        ball: Term,
        /// The same in plain words.
        message: String,
    },
    /// A value was given for a variable that the goal does not have.
    #[error("the goal has no variable {name}")]
    #[non_exhaustive]
    NoSuchVariable {
        /// The variable's name.
        name: String,
    },
    /// A goal that had to give a result failed.
    #[error("the goal failed")]
    Failed,
    /// The program called `halt/0` or `halt/1`, with this status. The process goes on.
    #[error("the program halted with status {0}")]
    Halted(i32),
    /// The goal was interrupted, or called `abort/0`.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The exception `ball`, for a predicate of [`Engine::define`](super::Engine::define) to throw.
    pub fn throw(ball: Term) -> Error {
        Error::Exception { message: format!("uncaught exception: {ball}"), ball }
    }

    pub(super) fn new(session: &mut Session, error: &term::Error) -> Error {
        // The goal that called the host may be writing to a string.
        if !super::host::is_in_call() {
            session.streams.reset_current();
        }
        let mark = session.heap().mark();
        let error = match (error.kind(), error.to_term(session.heap(), None)) {
            (ErrorKind::Halt(status), _) => Error::Halted(status.unwrap_or(0)),
            (_, Some(ball)) => Error::Exception {
                ball: Term::copy_of(session.heap(), ball),
                message: session.describe(error).render(false),
            },
            (_, None) => {
                session.machine.limits.interrupt.replace(false);
                Error::Interrupted
            }
        };
        session.heap().release(mark);
        error
    }
}
