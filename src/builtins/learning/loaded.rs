//! The loaded table: `example/2` and `attribute/2`, whether they are facts or a view of columns.

use std::any::Any;
use std::sync::Arc;

use crate::builtins::sources::read_file;
use crate::builtins::{Builtin, Session};
use crate::learn::host::Host;
use crate::learn::layout::counted;
use crate::learn::table::data::Table;
use crate::learn::table::examples::{Builder, Fit};
use crate::learn::table::file::Reading;
use crate::learn::table::ranges::How;
use crate::learn::table::schema::{Attribute, Schema};
use crate::learn::table::symbol::Symbol;
use crate::program::Rows;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "load_table(+File)",
        "Makes attribute/2 and example/2 answer from a CSV, TSV or ARFF file, in place of the table before. The last column is the class.",
        |session, args| load_table(session, args[0], Cell::NIL),
    ),
    Builtin::effect(
        "load_table(+File, +Options)",
        "The same, with the options class(Column), header(Bool), names(Names), skip(Lines), separator(C), decimal(point | comma), encoding(E), missing(Tokens), ignore(Columns), nominal(Columns) and fold_case(Bool).",
        |session, args| load_table(session, args[0], args[1]),
    ),
    Builtin::effect(
        "read_table(+File, -Examples, +Options)",
        "Examples is the table in File as a list of example/2 terms, for a test set. The options are those of load_table/2.",
        read_table,
    ),
    Builtin::effect(
        "discretize(+Attribute, +How)",
        "Turns a numeric attribute of the loaded table into ranges. How is cuts(Points), cuts(Points, Names), equal_width(N), equal_frequency(N) or entropy.",
        discretize,
    ),
];

struct Examples(Arc<Table>);

struct Attributes(Arc<Schema>);

impl Rows for Examples {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn build(&self, row: usize, heap: &mut Heap) -> Cell {
        self.0.example(row, heap)
    }
}

impl Rows for Attributes {
    fn len(&self) -> usize {
        self.0.attributes.len()
    }

    fn build(&self, row: usize, heap: &mut Heap) -> Cell {
        let args = [self.0.name(row).to_term(heap), self.0.attributes[row].to_term(heap)];
        heap.compound("attribute", &args)
    }
}

fn view<T: Rows>(session: &Session, name: &str) -> Option<Arc<T>> {
    let rows: Arc<dyn Any + Send + Sync> = session.program.rows(Functor::named(name, 2))?;
    rows.downcast().ok()
}

fn install(session: &mut Session, table: Table) {
    session
        .program
        .define_rows(Functor::named("attribute", 2), Arc::new(Attributes(table.schema.clone())));
    session.program.define_rows(Functor::named("example", 2), Arc::new(Examples(Arc::new(table))));
    session.machine.reclaim_clauses(&mut session.program);
}

/// Every answer of one of the user's predicates, which may be undefined.
pub fn facts(session: &mut Session, name: &str, arity: usize) -> Result<Vec<Cell>> {
    let functor = Functor::named(name, arity);
    let goal = session.heap().skeleton(functor);
    if session.is_defined(functor) { session.answers(goal, goal) } else { Ok(Vec::new()) }
}

/// What `attribute/2` says.
pub fn declarations(session: &mut Session) -> Result<Arc<Schema>> {
    if let Some(attributes) = view::<Attributes>(session, "attribute") {
        return Ok(attributes.0.clone());
    }
    let mut schema = Schema::default();
    for fact in facts(session, "attribute", 2)? {
        let heap = &session.machine.heap;
        let (name, values) = (heap.args(fact)[0], heap.args(fact)[1]);
        schema.add(
            Symbol::new(heap, heap.expect_bound(name)?),
            Attribute::from_term(heap, name, values)?,
        );
    }
    Ok(Arc::new(schema))
}

/// The table that `example/2` holds, which may be empty.
pub fn table(session: &mut Session) -> Result<Arc<Table>> {
    let declared = declarations(session)?;
    if let Some(view) =
        view::<Examples>(session, "example").filter(|it| Arc::ptr_eq(&it.0.schema, &declared))
    {
        return Ok(view.0.clone());
    }
    let mut builder = Builder::declaring(
        &declared,
        if declared.attributes.is_empty() { Fit::Open } else { Fit::Strict },
    );
    let functor = Functor::named("example", 2);
    if session.is_defined(functor) {
        let goal = session.heap().skeleton(functor);
        session.for_each_answer(goal, &mut |heap| builder.add(heap, goal).map(|()| true))?;
    }
    if let Some(name) = builder.passed_over.symbols().first() {
        session.note(&format!("Examples have a value for {name}, which attribute/2 does not declare, so it is not used."));
    }
    Ok(Arc::new(builder.finish()))
}

/// The examples to learn from: a list, or else those that are loaded. There is at least one.
pub fn training(session: &mut Session, list: Option<Cell>) -> Result<Arc<Table>> {
    let table = match list {
        Some(list) => Arc::new(
            Builder::declaring(&*declarations(session)?, Fit::Open)
                .of_list(session.heap(), list)?,
        ),
        None => table(session)?,
    };
    match (table.len(), list) {
        (0, Some(list)) => {
            Err(Error::domain("non_empty_list", list)
                .because("there are no examples to learn from"))
        }
        (0, None) => {
            let example = session.heap().indicator(Functor::named("example", 2));
            let cause = "there are no examples: consult facts such as example(yes, [pat = some]), or call load_table(File)";
            Err(Error::existence("table", example).because(cause))
        }
        _ => Ok(table),
    }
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
    let like = view::<Attributes>(session, "attribute");
    let (table, _) = read(session, args[0], args[2], like.as_ref().map(|it| &*it.0))?;
    let examples = table.examples(session.heap())?;
    Ok(session.heap().unify(args[1], examples))
}

fn discretize(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (how, table) = (How::from_term(session.heap(), args[1])?, training(session, None)?);
    let attribute = table.schema.expect_attribute(session.heap(), args[0])?;
    let table = table.discretized(attribute, how).ok_or_else(|| {
        Error::domain("numeric_attribute", args[0])
            .because("only an attribute whose values are numbers can become ranges")
    })?;
    install(session, table);
    Ok(true)
}
