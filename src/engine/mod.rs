//! Loading, diagnostics, help, the top level, and the crate's public face.

mod answer;
pub mod api;
mod complete;
mod describe;
mod diagnostic;
mod dialogue;
mod directives;
mod help;
mod load;
mod locate;
mod messages;
mod unbound;
mod unknown;

pub(crate) use complete::Names;
pub(crate) use diagnostic::Diagnostic;
pub(crate) use dialogue::{Dialogue, is_whole};
pub use dialogue::{Status, Wish};

use crate::builtins::{Session, Topic};

const TOPICS: &[Topic] = &[Topic {
    title: "Loading and help",
    families: &[
        directives::BUILTINS,
        load::modules::BUILTINS,
        load::problem::BUILTINS,
        load::database::BUILTINS,
        messages::BUILTINS,
        help::BUILTINS,
    ],
    library: &[],
}];

/// A session with an empty program, on the process's standard streams.
pub(crate) fn new_session() -> Session {
    let mut session = Session::new(TOPICS);
    session.name_libraries();
    session.machine.limits.collect_always = std::env::var_os("HORNBEAM_COLLECT_ALWAYS").is_some();
    session
}
