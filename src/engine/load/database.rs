//! CSV files as relations, and a folder of them as a database.

use std::path::Path;

use crate::builtins::learning::folders::{add_row, table_files};
use crate::builtins::learning::loaded::reading;
use crate::builtins::learning::predictions::ADDED;
use crate::builtins::{Builtin, Session};
use crate::learn::host::Host;
use crate::learn::relational::database::{Database, Joins, Place, Table, as_key};
use crate::learn::relational::problem::Declarations;
use crate::learn::table::file::Relation;
use crate::term::{Atom, Cell, Error, Functor, Result};
use crate::text::layout::counted;

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "load_relation(+File)",
        "Loads a CSV file as the facts of a predicate of the file's name, in place of those \
         before, and says how it joins the other tables.",
        |session, args| load_relation(session, args[0], Cell::NIL),
    ),
    Builtin::effect(
        "load_relation(+File, +Options)",
        "The same, with as(Name) and the options of load_table/2, but for class and fold_case.",
        |session, args| load_relation(session, args[0], args[1]),
    ),
    Builtin::effect(
        "reference(?From, ?To)",
        "States that the column From, as Table:Column, refers to To: a column, a table's key, or \
         none. With a variable, it gives each reference between the loaded tables.",
        reference,
    ),
];

fn load_relation(session: &mut Session, file: Cell, options: Cell) -> Result<bool> {
    let path = session.heap().expect_path(file)?;
    let (heap, mut name, mut others) = (session.heap(), None, Vec::new());
    for option in heap.expect_list(options)? {
        match heap.match_compound(option, "as") {
            Some([given]) => name = Some(heap.expect_atom(given)?),
            None if ["class", "fold_case"]
                .iter()
                .any(|&it| heap.match_compound::<1>(option, it).is_some()) =>
            {
                return Err(
                    Error::domain("option", option).because("a relation has no such option")
                );
            }
            None => others.push(option),
        }
    }
    let (name, relation) = session.read_relation(&path, name, others)?;
    session.changing_database(|session| session.add_relation(name, &relation)).map(|()| true)
}

fn reference(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    if args.iter().all(|&arg| heap.is_ground(arg)) {
        let state = |session: &mut Session| {
            session.declarations.database.state(&session.machine.heap, args[0], args[1])
        };
        return session.changing_database(state).map(|()| true);
    }
    let database = &session.declarations.database;
    let pair = |(from, to): (Place, Place)| {
        let columns = [from, to].map(|place| database.name(place).to_term(heap));
        heap.compound(Atom::MINUS, &columns)
    };
    let references = Vec::from_iter(database.joins().references.into_iter().map(pair));
    let asked = heap.compound(Atom::MINUS, args);
    session.unify_any(asked, &references)
}

impl Session {
    /// Loads each table in a folder, and says whether it has any.
    pub(super) fn load_database(&mut self, folder: &Path) -> Result<bool> {
        let files = table_files(self, folder)?;
        if !files.is_empty() {
            self.replace_database(|session| {
                files.iter().try_for_each(|file| session.load_unless_predictions(file))
            })?;
        }
        Ok(!files.is_empty())
    }

    /// Predictions that were written beside their tables would give the target away.
    fn load_unless_predictions(&mut self, file: &Path) -> Result<()> {
        let (name, relation) = self.read_relation(file, None, Vec::new())?;
        if !relation.columns.windows(2).any(|pair| [pair[0].0, pair[1].0] == ADDED.map(Atom::from))
        {
            return self.add_relation(name, &relation);
        }
        self.unprotect(file);
        self.note(&format!(
            "Left out {}, which has the columns that predict/3 adds. load_relation/1 loads it.",
            file.display()
        ));
        Ok(())
    }

    /// Starts a problem whose database has only the tables that `add` gives to `add_relation`.
    pub fn replace_database(&mut self, add: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
        self.start_problem(Declarations::default());
        self.declarations.database = Database::default();
        self.changing_database(add)
    }

    /// Makes a change, and then tells of the joins and the doubts that it has brought.
    fn changing_database(&mut self, change: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
        let lines = |database: &Database, joins: &Joins| {
            let line = |&(from, to): &(Place, Place)| {
                format!("{} refers to {}.", database.text(from), database.text(to))
            };
            Vec::from_iter(joins.references.iter().map(line))
        };
        let before = self.declarations.database.joins();
        let told = lines(&self.declarations.database, &before);
        change(self)?;
        let joins = self.declarations.database.joins();
        for line in lines(&self.declarations.database, &joins) {
            if !told.contains(&line) {
                self.note(&line);
            }
        }
        for doubt in joins.doubts.iter().filter(|doubt| !before.doubts.contains(doubt)) {
            self.warn(doubt);
        }
        joins
            .references
            .iter()
            .flat_map(|&(from, to)| [from, to])
            .try_for_each(|place| self.respell(place))
    }

    /// Rewrites a column that joins, so that each key has one spelling in every table.
    fn respell(&mut self, place: Place) -> Result<()> {
        let database = &mut self.declarations.database;
        let (table, name) = (database.tables[place.table].clone(), database.name(place));
        if !table.profiles[place.column].has_other_spellings || database.respelled.contains(&name) {
            return Ok(());
        }
        database.respelled.push(name);
        let (functor, heap) = (table.layout.functor(), &mut self.machine.heap);
        let (id, row) = (self.program.own(heap, functor)?, heap.skeleton(functor));
        let rows = self.answers(row, row)?;
        self.program.erase_where(id, |_| true);
        for row in rows {
            let heap = &mut self.machine.heap;
            let mut cells = Vec::from_iter(heap.args(row).iter().map(|&cell| heap.deref(cell)));
            cells[place.column] = as_key(heap, cells[place.column]);
            add_row(heap, &mut self.program, id, &cells)?;
        }
        Ok(())
    }

    fn read_relation(
        &mut self,
        path: &Path,
        name: Option<Atom>,
        mut options: Vec<Cell>,
    ) -> Result<(Atom, Relation)> {
        let file = Atom::try_new(&path.to_string_lossy())?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.map_or_else(|| Atom::try_new(&stem), Ok)?;
        // Joins go by the names of the columns, so there is a header unless the options say not.
        if !options.iter().any(|&it| self.machine.heap.match_compound::<1>(it, "names").is_some()) {
            options.push(self.heap().compound("header", &[Cell::TRUE]));
        }
        let options = self.heap().list(&options);
        Ok((name, reading(self, file.into(), options, |reading| reading.relation())?))
    }

    /// Asserts a table's rows, in place of the facts that its predicate had.
    pub fn add_relation(&mut self, name: Atom, relation: &Relation) -> Result<()> {
        let table = Table::new(name, relation)?;
        let (heap, functor) = (&mut self.machine.heap, Functor::new(name, relation.columns.len()));
        let id = self.program.own(heap, functor).map_err(|error| {
            error.because(format!(
                "{functor} is built in: rename the table, or use load_relation/2 with as(Name)"
            ))
        })?;
        self.program[id].is_dynamic = true;
        self.program.erase_where(id, |_| true);
        let mark = heap.mark();
        for row in 0..relation.rows {
            let cells = relation.row(heap, row);
            add_row(heap, &mut self.program, id, &cells)?;
            heap.release(mark);
        }
        let names = Vec::from_iter(relation.columns.iter().map(|column| column.0.into()));
        let header = self.heap().compound(name, &names);
        self.note(&format!("Loaded {} of {}.", counted(relation.rows, "row"), self.show(header)));
        if self.program.library_definition(functor).is_some() {
            self.warn(&format!(
                "the table {functor} hides the library's predicate, and another Prolog may refuse \
                 it. Rename the table, or use load_relation/2 with as(Name)."
            ));
        }
        self.declarations.database.add(table);
        Ok(())
    }
}
