//! The built-in predicates, one file for each family, and the session that they work on.

mod arithmetic;
mod builtin;
mod control;
mod coroutines;
mod database;
mod flags;
mod globals;
mod host;
mod inspect;
mod io;
pub mod learning;
mod library;
mod lists;
mod session;
mod sorting;
mod sources;
pub mod stream;
mod system;
mod terms;
mod text;

pub use builtin::{Builtin, template_functor};
pub use coroutines::residual_goals;
pub use flags::MEMORY_LIMITS;
pub use session::Session;
pub use sources::{Loading, SourceFile};

const FAMILIES: &[&[Builtin]] = &[
    control::BUILTINS,
    terms::BUILTINS,
    arithmetic::BUILTINS,
    lists::BUILTINS,
    sorting::BUILTINS,
    database::BUILTINS,
    inspect::BUILTINS,
    globals::BUILTINS,
    coroutines::BUILTINS,
    flags::BUILTINS,
    system::BUILTINS,
    text::convert::BUILTINS,
    text::parts::BUILTINS,
    text::join::BUILTINS,
    text::classes::BUILTINS,
    io::files::BUILTINS,
    io::properties::BUILTINS,
    io::characters::BUILTINS,
    io::read::BUILTINS,
    io::write::BUILTINS,
    io::operators::BUILTINS,
    io::format::BUILTINS,
    learning::BUILTINS,
    learning::theory::BUILTINS,
    learning::relations::BUILTINS,
    learning::clauses::BUILTINS,
];
