//! The built-in predicates, one file for each family, and the session that they work on.

mod arithmetic;
mod attributes;
mod builtin;
mod closures;
mod code;
mod control;
mod database;
mod declarations;
mod event;
mod fd;
mod flags;
mod globals;
mod host;
mod inspect;
mod io;
pub mod learning;
mod library;
mod lists;
mod modules;
mod proofs;
mod scopes;
mod session;
mod sorting;
mod sources;
pub mod stream;
mod suspension;
mod system;
mod tabling;
mod terms;
mod text;
mod tracer;

pub use builtin::{Builtin, template_functor};
pub use closures::Chores;
pub use declarations::Declaration;
pub use event::{Event, Figure, Listener, Message, Place, TreeNode};
pub use flags::MEMORY_LIMITS;
pub use library::{FILES as LIBRARY_FILES, PACKAGES, PROTECTED_MARK};
pub use session::Session;
pub use sources::{Followers, Loading, SourceFile, read_file};

/// A chapter of the help: some families of built-ins, and some files of `prelude/`.
pub struct Topic {
    pub title: &'static str,
    pub families: &'static [&'static [Builtin]],
    /// `*` stands for the files that no other topic has.
    pub library: &'static [&'static str],
}

const TOPICS: &[Topic] = &[
    Topic {
        title: "Tracing and explaining",
        families: &[tracer::BUILTINS, proofs::BUILTINS, code::BUILTINS],
        library: &["trace", "why"],
    },
    Topic {
        title: "Control",
        families: &[control::BUILTINS, closures::BUILTINS],
        library: &[
            "core",
            "control",
            "aggregate",
            "depth",
            "error",
            "expansion",
            "grammar",
            "walk",
        ],
    },
    Topic {
        title: "Coroutines and attributes",
        families: &[attributes::BUILTINS],
        library: &["coroutines", "residue"],
    },
    Topic {
        title: "Modules and tabling",
        families: &[modules::BUILTINS, tabling::BUILTINS],
        library: &["modules", "tabling"],
    },
    Topic {
        title: "Constraints: library(clpfd)",
        families: &[fd::BUILTINS],
        library: &["clpfd/arithmetic", "clpfd/globals", "clpfd/labeling"],
    },
    Topic {
        title: "Grammars: library(dcg/basics) and library(dcg/high_order)",
        families: &[],
        library: &["dcg/basics", "dcg/high_order"],
    },
    Topic { title: "Unit tests", families: &[], library: &["plunit", "debug"] },
    Topic { title: "Terms", families: &[terms::BUILTINS], library: &["terms"] },
    Topic { title: "Numbers", families: &[arithmetic::BUILTINS], library: &["random"] },
    Topic {
        title: "Lists, sets and maps",
        families: &[lists::BUILTINS, sorting::BUILTINS],
        library: &[
            "lists", "apply", "yall", "pairs", "ordsets", "assoc", "nb_set", "heaps", "rbtrees",
            "ugraphs",
        ],
    },
    Topic {
        title: "Text",
        families: &[
            text::convert::BUILTINS,
            text::parts::BUILTINS,
            text::join::BUILTINS,
            text::classes::BUILTINS,
        ],
        library: &["text"],
    },
    Topic {
        title: "The database",
        families: &[
            database::BUILTINS,
            declarations::BUILTINS,
            inspect::BUILTINS,
            globals::BUILTINS,
        ],
        library: &["database", "records"],
    },
    Topic {
        title: "Input and output",
        families: &[
            io::write::BUILTINS,
            io::format::BUILTINS,
            io::read::BUILTINS,
            io::operators::BUILTINS,
            io::characters::BUILTINS,
            io::files::BUILTINS,
            io::properties::BUILTINS,
        ],
        library: &["streams", "messages", "files", "paths", "readln", "csv"],
    },
    Topic {
        title: "The system",
        families: &[flags::BUILTINS, system::BUILTINS],
        library: &["scripts", "date", "quintus"],
    },
    Topic { title: "Learning", families: LEARNING, library: &["*"] },
];

const LEARNING: &[&[Builtin]] = &[
    learning::BUILTINS,
    learning::experiments::BUILTINS,
    learning::theory::BUILTINS,
    learning::relations::BUILTINS,
    learning::aleph::BUILTINS,
    learning::clauses::BUILTINS,
    learning::loaded::BUILTINS,
    learning::models::BUILTINS,
    learning::predictions::BUILTINS,
    learning::saving::BUILTINS,
    learning::measures::BUILTINS,
    learning::lecture::BUILTINS,
    learning::evolution::BUILTINS,
    learning::classifiers::BUILTINS,
    learning::cases::BUILTINS,
    learning::pictures::BUILTINS,
];
