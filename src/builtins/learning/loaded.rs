//! Loading a table from a file, and changing the one that is loaded.

use std::path::PathBuf;
use std::sync::Arc;

use super::models;
use crate::builtins::sources::read_file;
use crate::builtins::{Builtin, Session};
use crate::learn::host::Host;
use crate::learn::options::Options;
use crate::learn::table::binning::Discretization;
use crate::learn::table::data::Table;
use crate::learn::table::file::{COLUMN_OPTIONS, Frame, OPTIONS, Purpose, Reading};
use crate::learn::table::loaded::{self, training};
use crate::platform::files;
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "load_table(+File)",
        "Makes attribute/2 and example/2 answer from a CSV, TSV, ARFF or C4.5 file, in place of \
         the table before. The last column is the class.",
        |session, args| load_table(session, args[0], Cell::NIL),
    ),
    Builtin::effect(
        "load_table(+File, +Options)",
        "The same, with the options class(Column | none), header(Bool), names(Names), skip(Lines), \
         separator(C), decimal(point | comma), encoding(E), missing(Tokens), ignore(Columns), \
         nominal(Columns), fold_case(Bool), dates(dmy | mdy), row_names(Bool) and use(Columns).",
        |session, args| load_table(session, args[0], args[1]),
    ),
    Builtin::effect(
        "read_table(+File, -Examples, +Options)",
        "Examples is the table in File as a list of example/2 terms, for a test set. It is read as \
         the table or the model was that was loaded last, or as model(Model) was. The other \
         options are those of load_table/2. Under class(none), every class is ?.",
        read_table,
    ),
    Builtin::effect(
        "discretize(+Attribute, +How)",
        "Turns a numeric attribute of the loaded table into ranges. How is cuts(Points), \
         cuts(Points, Names), equal_width(N), equal_frequency(N) or entropy.",
        discretize,
    ),
];

fn install(session: &mut Session, table: Table) {
    loaded::install(session, table);
    session.machine.reclaim_clauses(&mut session.program);
}

/// Lends `work` a file of data to load, and passes on what there is to tell about it.
pub fn reading<T>(
    session: &mut Session,
    file: Cell,
    options: Cell,
    work: impl FnOnce(&mut Reading) -> Result<T>,
) -> Result<T> {
    let (outcome, opened) = read(session, file, options, &[], work)?;
    opened.iter().for_each(|path| session.protect(path));
    Ok(outcome)
}

/// The same, with more options for the caller's own use. Also gives the files that were opened.
pub fn read<T>(
    session: &mut Session,
    file: Cell,
    options: Cell,
    own: &[&str],
    work: impl FnOnce(&mut Reading) -> Result<T>,
) -> Result<(T, Vec<PathBuf>)> {
    let path = session.heap().expect_path(file)?;
    let name = Atom::try_new(&path.to_string_lossy())?;
    let (path, monitor) = (session.sources.resolve(&path), session.monitor());
    let options = Options::new(&session.machine.heap, options, &[OPTIONS, own])?;
    let mut reading = Reading::new(name, path, read_file, options, monitor);
    let outcome = work(&mut reading)?;
    let Reading { notes, warnings, opened, .. } = reading;
    tell(session, &notes, &warnings);
    Ok((outcome, opened.iter().filter_map(|path| files::canonical(path)).collect()))
}

/// As `reading`, for columns in memory. Messages call them `name`.
pub fn reading_frame<T>(
    session: &mut Session,
    name: Atom,
    frame: Frame,
    options: Cell,
    work: impl FnOnce(&mut Reading) -> Result<T>,
) -> Result<T> {
    let monitor = session.monitor();
    let options = Options::new(&session.machine.heap, options, &[COLUMN_OPTIONS])?;
    let mut reading = Reading::new(name, PathBuf::new(), read_file, options, monitor);
    reading.take_frame(frame)?;
    let outcome = work(&mut reading)?;
    let Reading { notes, warnings, .. } = reading;
    tell(session, &notes, &warnings);
    Ok(outcome)
}

fn tell(session: &mut Session, notes: &[String], warnings: &[String]) {
    notes.iter().for_each(|note| session.note(note));
    warnings.iter().for_each(|warning| session.warn(warning));
}

pub fn load_frame(session: &mut Session, frame: Frame, options: Cell) -> Result<()> {
    let read = |reading: &mut Reading| reading.table(Purpose::Training);
    let loaded = reading_frame(session, "table".into(), frame, options, read)?;
    replace_table(session, loaded);
    Ok(())
}

fn replace_table(session: &mut Session, (table, summary): (Table, String)) {
    session.memos.failed_table = None;
    session.memos.loaded_model = None;
    install(session, table);
    session.note(&summary);
}

fn load_table(session: &mut Session, file: Cell, options: Cell) -> Result<bool> {
    session.memos.failed_table = Some(session.show(file));
    let loaded = reading(session, file, options, |it| it.table(Purpose::Training))?;
    replace_table(session, loaded);
    Ok(true)
}

/// Where there is no table because its file failed to load, the error says that.
pub fn blame_failed_load(session: &Session, error: Error) -> Error {
    match (error.kind(), &session.memos.failed_table) {
        (ErrorKind::Existence("table" | "examples", _), Some(file)) => {
            error.because(format!("{file} did not load: see the error about it"))
        }
        _ => error,
    }
}

fn read_table(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let like = match Options::new(session.heap(), args[2], &[OPTIONS, &["model"]])?.get("model") {
        Some(model) => Some(models::classifier(session, model)?.schema().clone()),
        None => session
            .memos
            .loaded_model
            .clone()
            .or_else(|| loaded::file_schema(session).map(Arc::unwrap_or_clone)),
    };
    let purpose = Purpose::Test(like.as_ref());
    let ((table, _), opened) =
        read(session, args[0], args[2], &["model"], |reading| reading.table(purpose))?;
    if !table.weights.is_empty() {
        session.warn(
            "the weights of the rows are left out, since a list of examples has none. To learn \
             with them, use load_table/1.",
        );
    }
    // Predictions that were only read back may be made again.
    let memos = &mut session.memos;
    memos.loaded_files.extend(opened.into_iter().filter(|path| !memos.saved_files.contains(path)));
    let examples = table.examples(session.heap())?;
    Ok(session.heap().unify(args[1], examples))
}

fn discretize(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (how, table) =
        (Discretization::from_term(session.heap(), args[1])?, training(session, None)?);
    let attribute = table.schema.expect_attribute(session.heap(), args[0])?;
    let table = table.discretized(attribute, how).ok_or_else(|| {
        Error::domain("numeric_attribute", args[0])
            .because("only an attribute whose values are numbers can become ranges")
    })?;
    install(session, table);
    Ok(true)
}
