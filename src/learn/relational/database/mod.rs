//! A database: its tables, their keys and references, and one column as a problem.

mod column;
mod keys;
mod layout;
mod lists;
mod modes;
mod names;
mod profile;
mod source;

pub use column::ColumnProblem;
pub use layout::{Kind, Layout};
pub use lists::{ColumnExperiment, DecisionList};
pub use names::variable_name;
pub use profile::{Table, as_key};
pub use source::Source;

use std::sync::Arc;

use crate::learn::table::symbol::written;
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::spelling::suggestion;

#[derive(Clone, Default)]
pub struct Database {
    pub tables: Vec<Arc<Table>>,
    /// What `reference/2` has said of a column: that it refers to another, or to none.
    stated: Vec<(ColumnName, Option<ColumnName>)>,
    /// Whether the cells of a column have been respelled as keys since its table was loaded.
    pub respelled: Vec<ColumnName>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ColumnName {
    pub table: Atom,
    pub column: Atom,
}

/// A column, by the number of its table and its own.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub table: usize,
    pub column: usize,
}

/// How the tables hang together.
#[derive(Default)]
pub struct Joins {
    /// The key of each table that has one.
    pub keys: Vec<Option<usize>>,
    /// A column, and the column that it refers to.
    pub references: Vec<(Place, Place)>,
    /// What the user should settle or know.
    pub doubts: Vec<String>,
}

impl Joins {
    pub fn is_joined(&self, place: Place) -> bool {
        self.references.iter().any(|&(from, to)| from == place || to == place)
    }
}

impl ColumnName {
    pub fn to_term(self, heap: &mut Heap) -> Cell {
        heap.compound(Atom::COLON, &[self.table.into(), self.column.into()])
    }
}

impl Database {
    /// Adds a table, in place of any of its name.
    pub fn add(&mut self, table: Table) {
        let name = table.layout.name;
        self.respelled.retain(|column| column.table != name);
        match self.tables.iter_mut().find(|old| old.layout.name == name) {
            Some(old) => *old = Arc::new(table),
            None => self.tables.push(Arc::new(table)),
        }
    }

    pub fn name(&self, place: Place) -> ColumnName {
        let layout = &self.tables[place.table].layout;
        ColumnName { table: layout.name, column: layout.columns[place.column].0 }
    }

    /// `table:column`, as it is typed.
    pub fn text(&self, place: Place) -> String {
        let heap = &mut Heap::default();
        let term = self.name(place).to_term(heap);
        written(heap, term)
    }

    pub fn find_table(&self, name: Atom) -> Result<usize> {
        self.tables.iter().position(|table| table.layout.name == name).ok_or_else(|| {
            let names = self.tables.iter().map(|table| table.layout.name.text());
            let guess = suggestion(&name.text(), names);
            Error::existence("relation", name.into())
                .because(format!("load it with load_relation/1{guess}"))
        })
    }

    pub fn find(&self, ColumnName { table: name, column }: ColumnName) -> Result<Place> {
        let table = self.find_table(name)?;
        let columns = &self.tables[table].layout.columns;
        match columns.iter().position(|other| other.0 == column) {
            Some(column) => Ok(Place { table, column }),
            None => {
                let names = Vec::from_iter(columns.iter().map(|other| other.0.to_string()));
                let guess = suggestion(&column.text(), &names);
                let cause = format!("{name} has {}{guess}", names.join(", "));
                Err(Error::existence("column", column.into()).because(cause))
            }
        }
    }

    /// Reads `Table:Column`.
    pub fn expect_column(&self, heap: &Heap, term: Cell) -> Result<Place> {
        let Some([table, column]) = heap.match_compound(heap.expect_bound(term)?, Atom::COLON)
        else {
            return Err(Error::type_error("column", term).because("write Table:Column"));
        };
        self.find(ColumnName { table: heap.expect_atom(table)?, column: heap.expect_atom(column)? })
    }

    /// Obeys `reference(From, To)`, where `To` is `Table:Column`, a table or `none`.
    pub fn state(&mut self, heap: &Heap, from: Cell, to: Cell) -> Result<()> {
        let (from, to) = (self.expect_column(heap, from)?, heap.expect_bound(to)?);
        let place = match to.as_atom() {
            Some(name) if name == "none" && self.find_table(name).is_err() => None,
            Some(name) => {
                let table = self.find_table(name)?;
                let column = self.likeliest_key(from, table).ok_or_else(|| {
                    let cause = "no column of it has a different value in each row. Name the \
                                 column, as in Table:Column";
                    Error::existence("key", to).because(cause)
                })?;
                Some(Place { table, column })
            }
            None => Some(self.expect_column(heap, to)?),
        };
        if place == Some(from) {
            return Err(Error::domain("reference", to).because("a column cannot refer to itself"));
        }
        let (from, to) = (self.name(from), place.map(|place| self.name(place)));
        self.stated.retain(|old| old.0 != from);
        self.stated.push((from, to));
        Ok(())
    }
}
