//! Loading, diagnostics, and the crate's public face.

mod answer;
mod describe;
mod diagnostic;
mod directives;
mod load;
mod messages;

pub(crate) use answer::answer_text;
pub(crate) use diagnostic::Diagnostic;

use crate::builtins::Session;

/// A Prolog system: a program, and a machine that runs it.
pub struct Engine {
    pub(crate) session: Session,
}

impl Engine {
    /// An engine with an empty program, on the process's standard streams.
    pub fn new() -> Engine {
        let mut session =
            Session::new(&[directives::BUILTINS, messages::BUILTINS, load::problem::BUILTINS]);
        session.machine.limits.collect_always =
            std::env::var_os("HORNBEAM_COLLECT_ALWAYS").is_some();
        Engine { session }
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}
