//! Loading a table from a file, and changing the one that is loaded.

use crate::builtins::sources::read_file;
use crate::builtins::{Builtin, Session};
use crate::learn::host::Host;
use crate::learn::table::binning::Discretization;
use crate::learn::table::data::Table;
use crate::learn::table::file::Reading;
use crate::learn::table::loaded::{self, training};
use crate::learn::table::schema::Schema;
use crate::term::{Atom, Cell, Error, Result};
use crate::text::layout::counted;

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "load_table(+File)",
        "Makes attribute/2 and example/2 answer from a CSV, TSV or ARFF file, in place of the \
         table before. The last column is the class.",
        |session, args| load_table(session, args[0], Cell::NIL),
    ),
    Builtin::effect(
        "load_table(+File, +Options)",
        "The same, with the options class(Column), header(Bool), names(Names), skip(Lines), \
         separator(C), decimal(point | comma), encoding(E), missing(Tokens), ignore(Columns), \
         nominal(Columns) and fold_case(Bool).",
        |session, args| load_table(session, args[0], args[1]),
    ),
    Builtin::effect(
        "read_table(+File, -Examples, +Options)",
        "Examples is the table in File as a list of example/2 terms, for a test set. The options \
         are those of load_table/2.",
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

fn read(
    session: &mut Session,
    file: Cell,
    options: Cell,
    like: Option<&Schema>,
) -> Result<(Table, String)> {
    let path = session.heap().expect_path(file)?;
    let name = Atom::try_new(&path.to_string_lossy())?;
    let (path, monitor) = (session.sources.resolve(&path), session.monitor());
    let mut reading = Reading::new(&session.machine.heap, name, options, monitor)?;
    let (table, class) = reading.table(read_file(&path)?, like)?;
    let Reading { notes, warnings, .. } = reading;
    notes.iter().for_each(|note| session.note(note));
    warnings.iter().for_each(|warning| session.warn(warning));
    let (rows, attributes) =
        (counted(table.len(), "row"), counted(table.columns.len(), "attribute"));
    let summary = format!(
        "{name}: {rows}, {attributes}, class {class} ({})",
        counted(table.class_count(), "value")
    );
    Ok((table, summary))
}

fn load_table(session: &mut Session, file: Cell, options: Cell) -> Result<bool> {
    let (table, summary) = read(session, file, options, None)?;
    install(session, table);
    session.note(&summary);
    Ok(true)
}

fn read_table(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let like = loaded::file_schema(session);
    let (table, _) = read(session, args[0], args[2], like.as_deref())?;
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
