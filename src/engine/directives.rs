//! The predicates that load files, and the directives that steer loading.

use std::path::Path;

use super::load::libraries::{has_library, library_name};
use crate::builtins::{Builtin, Declaration, Loading, Session};
use crate::term::{Atom, Cell, Error, Record, Result, Term};

const REEXPORT: &str = "As use_module/1,2, and the module being loaded exports them in turn.";
const RENDERING: &str = "Does nothing. In SWISH it chooses how answers are drawn.";

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "consult(:Files)",
        "Loads a file or a list of files, each in place of what it defined before. `.pl` or \
         `.prolog` may be left out, and Alias(Name) is looked up by file_search_path/2. \
         `user` takes clauses from the keyboard, up to `end_of_file.` or Ctrl-D. A \
         .csv, .tsv or .arff file loads as a table, and a .b file or a folder as a relational \
         problem.",
        |session, args| load_each(session, args[0], Again::Reload, None),
    ),
    Builtin::effect("reconsult(:Files)", "The same as consult/1.", |session, args| {
        load_each(session, args[0], Again::Reload, None)
    }),
    Builtin::effect(
        ".(+File, +Files)",
        "`[File, ...]` is short for consult/1.",
        |session, args| {
            let files = session.heap().cons(args[0], args[1]);
            load_each(session, files, Again::Reload, None)
        },
    ),
    Builtin::effect("$consult_text(:Name, +Text)", "", |session, args| {
        let (named, name) = session.heap().strip_module(args[0]);
        let name = session.heap().expect_path(name)?.display().to_string();
        let Term::String(text) = session.heap().view(args[1]) else { return Ok(false) };
        let into = session.named_or_loading(named);
        let outer = std::mem::replace(&mut session.sources.module, into);
        let outcome = session.reconsult_text(&name, &text);
        session.sources.module = outer;
        outcome.map(|()| true)
    })
    .private(),
    Builtin::pure("[]", "Consults no files.", |_, _| Ok(true)),
    Builtin::effect(
        "ensure_loaded(:Files)",
        "Consults the files that have not been loaded yet.",
        |session, args| load_each(session, args[0], Again::Skip, None),
    ),
    Builtin::effect(
        "use_module(:Files)",
        "Loads the files that have not been loaded yet, and imports what their modules export. A \
         file may be `library(Name)`.",
        |session, args| load_each(session, args[0], Again::Skip, None),
    ),
    Builtin::effect(
        "use_module(:File, +Imports)",
        "Imports only the Name/Arity in a list, or all but those in except(List). `Name/Arity as \
         Other` imports under another name.",
        |session, args| use_module(session, args, "import"),
    ),
    Builtin::effect("reexport(:Files)", REEXPORT, |session, args| {
        use_module(session, args, "reexport")
    }),
    Builtin::effect("reexport(:File, +Imports)", REEXPORT, |session, args| {
        use_module(session, args, "reexport")
    }),
    Builtin::effect("$has_library(+Name)", "", |session, args| {
        Ok(has_library(&library_name(session.heap(), args[0])?))
    })
    .private(),
    Builtin::effect(
        "unload_file(+File)",
        "Removes the clauses that were loaded from File.",
        unload_file,
    ),
    Builtin::effect(
        "prolog_load_context(?Key, ?Value)",
        "While a file is loading: its module, its directory, and its path as file and source. In a \
         directive or an expansion hook, also the term that was read and its variable_names.",
        load_context,
    ),
    Builtin::effect(
        "source_location(-File, -Line)",
        "In a directive or an expansion hook, the place of the term that was read.",
        source_location,
    ),
    Builtin::effect(
        "source_file(?File)",
        "File is the full path of a file that has been loaded.",
        |session, args| {
            let paths = session.sources.files.iter().filter_map(|file| file.path.as_deref());
            let paths: Vec<Cell> = paths.map(path_atom).collect();
            session.unify_any(args[0], &paths)
        },
    ),
    Builtin::effect(
        "include(+File)",
        "Loads File as a part of the file being loaded.",
        |session, args| {
            let path = session.source_path(args[0])?;
            let path = session.find_source(&path)?;
            session.include(&path)
        },
    ),
    Builtin::effect(
        "make",
        "Consults again the files that have changed since they were loaded, and lists the calls \
         of undefined predicates.",
        make,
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
        "When is now, after_load or main. With main, Goal is the program: it runs after all \
         loading, and then the run ends.",
        |session, args| {
            let when = session.heap().expect_atom(args[1])?;
            initialization(session, args[0], &when.text())
        },
    ),
    Builtin::pure("use_rendering(+Renderer)", RENDERING, |_, _| Ok(true)),
    Builtin::pure("use_rendering(+Renderer, +Options)", RENDERING, |_, _| Ok(true)),
    Builtin::effect(
        "style_check(+Switch)",
        "`-singleton` and `-discontiguous` turn those warnings off for the rest of the file, and \
         `+` turns them on.",
        style_check,
    ),
];

/// What to do with a file that has been loaded before.
#[derive(Clone, Copy, PartialEq)]
enum Again {
    Reload,
    Skip,
}

fn use_module(session: &mut Session, args: &[Cell], how: &str) -> Result<bool> {
    let heap = session.heap();
    let list = args.get(1).copied().unwrap_or_else(|| heap.compound("except", &[Cell::NIL]));
    let request = heap.compound(how, &[list]);
    let request = Record::new(heap, request);
    load_each(session, args[0], Again::Skip, Some(request))
}

fn load_each(
    session: &mut Session,
    files: Cell,
    again: Again,
    request: Option<Record>,
) -> Result<bool> {
    let (named, files) = session.heap().strip_module(files);
    let into = session.named_or_loading(named);
    let outer = std::mem::replace(&mut session.sources.module, into);
    let files = session.heap().expect_list(files).unwrap_or_else(|_| vec![files]);
    let outcome = session.each(files.into_iter(), move |session, file| {
        if let Some([name]) = session.heap().match_compound(file, "library")
            && (has_library(&library_name(session.heap(), name)?)
                || session.first_result("$aliased_source", file)?.is_none())
        {
            return session.use_library(file, into, request.as_ref()).map(|()| true);
        }
        let path = session.source_path(file)?;
        if path == Path::new("user") {
            return consult_user(session);
        }
        match session.file_number(&session.find_source(&path)?).filter(|_| again == Again::Skip) {
            Some(file) => session.import_file(file, into, request.as_ref()).map(|()| true),
            None => {
                session.sources.imports = request.clone();
                session.load_or_wait(&path)
            }
        }
    });
    session.then(outcome, move |session, outcome| {
        (session.sources.module, session.sources.imports) = (outer, None);
        outcome
    })
}

fn unload_file(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let path = session.source_path(args[0])?;
    let path = session.find_source(&path);
    if let Some(file) = path.ok().and_then(|path| session.file_number(&path)) {
        session.unload(file).into_iter().for_each(|id| session.withdraw(id, Declaration::Dynamic));
        let path = session.sources.files[usize::from(file)].path.take();
        session.sources.numbers.remove(&(path.unwrap_or_default(), None));
    }
    Ok(true)
}

fn path_atom(path: &Path) -> Cell {
    path.to_string_lossy().as_ref().into()
}

fn load_context(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, sources) = (&mut session.machine.heap, &session.sources);
    let Some(loading) = sources.loading.last() else { return Ok(false) };
    if ["stream", "term_position"].map(Cell::from).contains(&heap.deref(args[0])) {
        return Err(Error::domain("load_context_key", args[0])
            .because("a source is not read from a stream: source_location/2 gives the line"));
    }
    let file = &sources.files[usize::from(loading.file)];
    let read = loading.current.as_ref().map(|(read, _)| read);
    let names = read.map(|read| {
        heap.list_of(&read.variables, |heap, variable| {
            heap.compound("=", &[variable.name.as_str().into(), variable.cell])
        })
    });
    let whole = file.included_by.map_or(file, |whole| &sources.files[usize::from(whole)]);
    let known = [
        ("module", Some(sources.module.unwrap_or(Atom::USER).into())),
        ("file", file.path.as_deref().map(path_atom)),
        ("source", whole.path.as_deref().map(path_atom)),
        ("directory", file.path.as_deref().and_then(Path::parent).map(path_atom)),
        ("term", read.map(|read| read.term)),
        ("variable_names", names),
    ];
    let known = known.into_iter().filter_map(|(key, value)| Some(heap.cons(key.into(), value?)));
    let answers: Vec<Cell> = known.collect();
    let wanted = heap.cons(args[0], args[1]);
    session.unify_any(wanted, &answers)
}

fn source_location(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, sources) = (&mut session.machine.heap, &session.sources);
    let Some(Loading { file, current: Some((_, line)), .. }) = sources.loading.last() else {
        return Ok(false);
    };
    let path = sources.files[usize::from(*file)].path.as_deref();
    Ok(path.is_some_and(|path| heap.unify(args[0], path_atom(path)))
        && heap.unify(args[1], Cell::int((*line).into())))
}

fn consult_user(session: &mut Session) -> Result<bool> {
    if session.flags.has_terminal {
        session.note("Type clauses, and end with Ctrl-D or `end_of_file.`");
    } else if session.streams.suspends_reads() {
        session.note("Type clauses, and end with `end_of_file.`");
    }
    consult_typed(session, String::new())
}

/// Consults `text` and the lines that follow it on `user_input`.
fn consult_typed(session: &mut Session, mut text: String) -> Result<bool> {
    loop {
        match session.streams.user_line_or_wait() {
            Ok(Some(line)) if line.trim() != "end_of_file." => text += &line,
            Ok(_) => break,
            Err(waiting) => {
                return session.then(Err(waiting), |session, outcome| {
                    outcome.and_then(|_| consult_typed(session, text))
                });
            }
        }
    }
    session.machine.check_signals()?;
    session.consult_text("user", &text).map(|()| true)
}

fn make(session: &mut Session, _: &[Cell]) -> Result<bool> {
    let files = &session.sources.files;
    let changed = (0..files.len()).filter(|&file| files[file].has_changed());
    let wholes = changed.map(|file| files[file].included_by.map_or(file, usize::from));
    for file in wholes.collect::<std::collections::BTreeSet<_>>() {
        let name = session.sources.files[file].name.clone();
        let outer =
            std::mem::replace(&mut session.sources.module, session.sources.files[file].context);
        let outcome = session.consult(Path::new(&name));
        session.sources.module = outer;
        outcome?;
        session.note(&format!("Reloaded {name}."));
    }
    session.report_undefined_calls();
    Ok(true)
}

fn initialization(session: &mut Session, goal: Cell, when: &str) -> Result<bool> {
    session.heap().expect_callable(goal)?;
    let record = Record::new(session.heap(), goal);
    match (when, session.sources.loading.last_mut()) {
        ("main", _) => session.sources.main = Some(record),
        ("after_load", Some(loading)) => loading.initializations.push(record),
        ("after_load" | "now", _) => return session.once_or_wait(goal),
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
