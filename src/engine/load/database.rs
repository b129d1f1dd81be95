//! CSV files as relations, and a folder of them as a database.

use std::path::{Path, PathBuf};

use crate::builtins::learning::loaded::reading;
use crate::builtins::{Builtin, Session};
use crate::learn::relational::problem::Declarations;

use crate::platform::files;
use crate::program::{End, NewClause, Origin};
use crate::term::{Atom, Cell, Error, Functor, Result};
use crate::text::layout::counted;

const EXTENSIONS: [&str; 3] = ["csv", "tsv", "arff"];

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "load_relation(+File)",
        "Loads a CSV file as the facts of a predicate of the file's name, in place of those \
         before. The names of its columns are their types, for target(Table:Column).",
        |session, args| load_relation(session, args[0], Cell::NIL),
    ),
    Builtin::effect(
        "load_relation(+File, +Options)",
        "The same, with as(Name) and the options of load_table/2, but for class and fold_case.",
        |session, args| load_relation(session, args[0], args[1]),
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
    session.load_relation(&path, name, others).map(|()| true)
}

impl Session {
    /// Loads each table in a folder, and says whether it has any.
    pub(super) fn load_database(&mut self, folder: &Path) -> Result<bool> {
        let is_table = |path: &PathBuf| {
            let is_hidden =
                path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
            !is_hidden
                && path
                    .extension()
                    .is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
        };
        let names = files::entries(&self.sources.resolve(folder)).into_iter();
        let mut files: Vec<PathBuf> =
            names.map(|name| folder.join(name)).filter(is_table).collect();
        files.sort();
        if !files.is_empty() {
            self.start_problem(Declarations::default());
            self.declarations.tables.clear();
        }
        files.iter().try_for_each(|file| self.load_relation(file, None, Vec::new()))?;
        Ok(!files.is_empty())
    }

    fn load_relation(
        &mut self,
        path: &Path,
        name: Option<Atom>,
        mut options: Vec<Cell>,
    ) -> Result<()> {
        let file = Atom::try_new(&path.to_string_lossy())?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.map_or_else(|| Atom::try_new(&stem), Ok)?;
        // Types come from the names of the columns, so there is a header unless the options say
        // not.
        if !options.iter().any(|&it| self.machine.heap.match_compound::<1>(it, "names").is_some()) {
            options.push(self.heap().compound("header", &[Cell::TRUE]));
        }
        let options = self.heap().list(&options);
        let (columns, rows) = reading(self, file.into(), options, |it| it.rows())?;
        let (heap, functor) = (&mut self.machine.heap, Functor::new(name, columns.len()));
        let id = self.program.own(heap, functor).map_err(|error| {
            error.because(format!(
                "{functor} is built in: rename {file}, or use load_relation/2 with as(Name)"
            ))
        })?;
        self.program[id].is_dynamic = true;
        self.program.erase_where(id, |_| true);
        let mark = heap.mark();
        for row in &rows {
            let cells =
                row.iter().map(|cell| cell.as_ref().map_or("?".into(), |it| it.to_term(heap)));
            let cells: Vec<Cell> = cells.collect();
            let fact = heap.compound(name, &cells);
            self.program.add(id, NewClause::new(heap, fact)?, Origin::Asserted, End::Back);
            heap.release(mark);
        }
        let names = columns.iter().map(|name| Atom::try_new(name)).collect::<Result<Vec<_>>>()?;
        let header = self.heap().compound(name, &Vec::from_iter(names.iter().map(|&it| it.into())));
        self.note(&format!("Loaded {} of {}.", counted(rows.len(), "row"), self.show(header)));
        self.declarations.tables.retain(|table| table.0.name != name);
        self.declarations.tables.push((functor, names));
        Ok(())
    }
}
