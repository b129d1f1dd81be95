//! The predicates that load files, and the directives that steer loading.

use std::path::Path;

use crate::builtins::{Builtin, Session};
use crate::term::{Atom, Cell, Error, Functor, Record, Result, Term};

/// The libraries of other Prologs whose predicates are always available here.
const BUILT_IN_LIBRARIES: &[&str] = &[
    "aggregate",
    "apply",
    "apply_macros",
    "assoc",
    "backcomp",
    "between",
    "ctypes",
    "dialect",
    "dif",
    "edinburgh",
    "error",
    "format",
    "freeze",
    "gensym",
    "listing",
    "lists",
    "main",
    "ordsets",
    "pairs",
    "prolog_code",
    "quintus",
    "random",
    "readutil",
    "solution_sequences",
    "sort",
    "statistics",
    "strings",
    "system",
    "terms",
    "time",
    "when",
    "writef",
    "yall",
];

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "consult(+Files)",
        "Loads a file or a list of files, each in place of what it defined before. `.pl` may be left out. `user` takes clauses from the keyboard, up to `end_of_file.` or Ctrl-D. A .csv, .tsv or .arff file loads as a table, and a .b file or a folder as a relational problem.",
        |session, args| load_each(session, args[0], Again::Reload),
    ),
    Builtin::effect("reconsult(+Files)", "The same as consult/1.", |session, args| {
        load_each(session, args[0], Again::Reload)
    }),
    Builtin::effect(
        ".(+File, +Files)",
        "`[File, ...]` is short for consult/1.",
        |session, args| {
            let files = session.heap().cons(args[0], args[1]);
            load_each(session, files, Again::Reload)
        },
    ),
    Builtin::pure("[]", "Consults no files.", |_, _| Ok(true)),
    Builtin::effect(
        "ensure_loaded(+Files)",
        "Consults the files that have not been loaded yet.",
        |session, args| load_each(session, args[0], Again::Skip),
    ),
    Builtin::effect(
        "use_module(+Files)",
        "The same as ensure_loaded/1. `library(Name)` succeeds for the libraries that are built in.",
        |session, args| load_each(session, args[0], Again::Skip),
    ),
    Builtin::effect(
        "use_module(+File, +Imports)",
        "The same as use_module/1: there is one namespace.",
        |session, args| load_each(session, args[0], Again::Skip),
    ),
    Builtin::effect(
        "include(+File)",
        "Loads File as a part of the file being loaded.",
        |session, args| {
            let path = session.find_source(&session.machine.heap.expect_path(args[0])?)?;
            session.include(&path).map(|()| true)
        },
    ),
    Builtin::effect(
        "make",
        "Consults again the files that have changed since they were loaded.",
        make,
    ),
    Builtin::effect(
        "module(+Name, +Exports)",
        "Declares the operators among Exports. The file loads into the one namespace.",
        module,
    ),
    Builtin::pure(
        "meta_predicate(+Heads)",
        "Does nothing: with one namespace, no argument needs a module.",
        |_, _| Ok(true),
    ),
    Builtin::pure(
        "encoding(+Name)",
        "As a directive, names the encoding of the file, such as utf8 or iso_latin_1.",
        |heap, args| Err(Error::domain("encoding", heap.expect_atom(args[0])?.into())),
    ),
    Builtin::effect(
        "initialization(:Goal)",
        "Calls Goal when the file being loaded has been read.",
        |session, args| initialization(session, args[0], "after_load"),
    ),
    Builtin::effect(
        "initialization(:Goal, +When)",
        "When is now, after_load or main. With main, Goal is the program: it runs after all loading, and then the run ends. The goal `main` calls main(Argv) if the program has main/1 and no main/0.",
        |session, args| {
            let when = session.heap().expect_atom(args[1])?;
            initialization(session, args[0], &when.text())
        },
    ),
    Builtin::effect(
        "style_check(+Switch)",
        "`-singleton` and `-discontiguous` turn those warnings off for the rest of the file, and `+` turns them on.",
        style_check,
    ),
];

/// What to do with a file that has been loaded before.
#[derive(Clone, Copy, PartialEq)]
enum Again {
    Reload,
    Skip,
}

impl Session {
    /// An initialization's goal. `main` passes the arguments to a script that has only `main/1`.
    pub(crate) fn initial_goal(&mut self, goal: &Record) -> Cell {
        let defines = |arity| self.program.user_predicate(Functor::named("main", arity)).is_some();
        let (takes_arguments, heap) = (defines(1) && !defines(0), &mut self.machine.heap);
        let goal = goal.load(heap);
        if !takes_arguments || goal != "main".into() {
            return goal;
        }
        let arguments = heap.list_of(&self.flags.argv, |_, argument| argument.as_str().into());
        heap.compound("main", &[arguments])
    }
}

fn load_each(session: &mut Session, files: Cell, again: Again) -> Result<bool> {
    for file in session.heap().expect_list(files).unwrap_or_else(|_| vec![files]) {
        if let Some([library]) = session.heap().match_compound(file, "library") {
            if !BUILT_IN_LIBRARIES.contains(&session.show(library).as_str()) {
                let message = format!(
                    "Hornbeam has no {}. These are built in: {}",
                    session.show(file),
                    BUILT_IN_LIBRARIES.join(", ")
                );
                return Err(Error::existence("source_sink", file).because(message));
            }
            continue;
        }
        let path = session.heap().expect_path(file)?;
        if path == Path::new("user") {
            consult_user(session)?;
        } else if again == Again::Reload || !session.is_loaded(&session.find_source(&path)?) {
            session.load(&path)?;
        }
    }
    Ok(true)
}

fn consult_user(session: &mut Session) -> Result<()> {
    if session.flags.has_terminal {
        session.note("Type clauses, and end with Ctrl-D or `end_of_file.`");
    }
    let lines = std::iter::from_fn(|| session.streams.read_user_line());
    let text: String = lines.take_while(|line| line.trim() != "end_of_file.").collect();
    session.machine.check_signals()?;
    session.consult_text("user", &text)
}

fn make(session: &mut Session, _: &[Cell]) -> Result<bool> {
    let files = &session.sources.files;
    let changed = (0..files.len()).filter(|&file| files[file].has_changed());
    let wholes = changed.map(|file| files[file].included_by.map_or(file, usize::from));
    for file in wholes.collect::<std::collections::BTreeSet<_>>() {
        let name = session.sources.files[file].name.clone();
        session.consult(Path::new(&name))?;
        session.note(&format!("Reloaded {name}."));
    }
    Ok(true)
}

fn module(session: &mut Session, args: &[Cell]) -> Result<bool> {
    for export in session.heap().expect_list(args[1])? {
        if session.heap().match_compound::<3>(export, "op").is_some() {
            session.once(export)?;
        }
    }
    Ok(true)
}

fn initialization(session: &mut Session, goal: Cell, when: &str) -> Result<bool> {
    session.heap().expect_callable(goal)?;
    let record = Record::new(session.heap(), goal);
    match (when, session.sources.loading.last_mut()) {
        ("main", _) => session.sources.main = Some(record),
        ("after_load", Some(loading)) => loading.initializations.push(record),
        ("after_load" | "now", _) => return session.once(goal),
        _ => {
            return Err(Error::domain("initialization_time", when.into())
                .because("use now, after_load or main"));
        }
    }
    Ok(true)
}

fn style_check(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    for switch in heap.expect_list(args[0]).unwrap_or_else(|_| vec![args[0]]) {
        let Term::Compound(sign @ (Atom::PLUS | Atom::MINUS), &[style]) =
            heap.view(heap.expect_bound(switch)?)
        else {
            return Err(Error::domain("style_switch", switch).because("write +Style or -Style"));
        };
        match heap.expect_atom(style)?.text().as_str() {
            "singleton" => session.sources.allows_singletons = sign == Atom::MINUS,
            "discontiguous" => session.sources.allows_discontiguous = sign == Atom::MINUS,
            // The other styles that programs name have no warning here.
            _ => {}
        }
    }
    Ok(true)
}
