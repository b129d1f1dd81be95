//! What a model of a column knows of its database.

use super::{Database, Joins, Kind, Layout, Place};
use crate::term::{Atom, Cell, Heap};

#[derive(Clone)]
pub struct Source {
    /// The tables that a model may call, the target's first.
    pub layouts: Vec<Layout>,
    /// The columns of that table that the model's predicate has before its answer: the key, or
    /// else all but the target.
    pub keys: Vec<usize>,
    pub target: usize,
    /// Their tables are numbered as the layouts are.
    pub references: Vec<(Place, Place)>,
}

impl Source {
    pub(super) fn new(
        database: &Database,
        joins: &Joins,
        keys: Vec<usize>,
        target: Place,
    ) -> Source {
        let tables = database.reachable(joins, target.table);
        let place = |old: Place| {
            Some(Place { table: tables.iter().position(|&table| table == old.table)?, ..old })
        };
        let references =
            joins.references.iter().filter_map(|&(from, to)| place(from).zip(place(to)));
        let layout = |&table: &usize| {
            let mut layout = database.tables[table].layout.clone();
            for (column, (_, kind)) in layout.columns.iter_mut().enumerate() {
                let is_key = joins.keys[table] == Some(column) && *kind == Kind::Number;
                if (is_key || joins.is_joined(Place { table, column })) && *kind != Kind::Date {
                    *kind = Kind::Code;
                    layout.labels[column].clear();
                }
            }
            layout
        };
        let layouts = tables.iter().map(layout).collect();
        Source { layouts, keys, target: target.column, references: references.collect() }
    }

    pub fn target_kind(&self) -> Kind {
        self.layouts[0].columns[self.target].1
    }

    /// A goal for a row of the target's table, and its variables for the keys and the target.
    pub fn row(&self, heap: &mut Heap) -> (Cell, Vec<Cell>, Cell) {
        let row = heap.skeleton(self.layouts[0].functor());
        let keys = self.keys.iter().map(|&key| heap.args(row)[key]).collect();
        (row, keys, heap.args(row)[self.target])
    }

    /// A goal that gives each set of keys once, though a table with no key may have a row twice.
    pub fn each_once(&self, heap: &mut Heap, row: Cell) -> Cell {
        if self.keys.len() == 1 {
            return row;
        }
        let keys = Vec::from_iter(self.keys.iter().map(|&key| heap.args(row)[key]));
        let keys = heap.list(&keys);
        heap.compound("distinct", &[keys, row])
    }

    /// `database(Keys, Target, Tables, References)`. Tables and columns are numbered from 1.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let number = |at: usize| Cell::count(at + 1);
        let keys = heap.list_of(&self.keys, |_, &key| number(key));
        let tables = heap.list_of(&self.layouts, |heap, layout| layout.to_term(heap));
        let references = heap.list_of(&self.references, |heap, &(from, to)| {
            let places = [from, to]
                .map(|place| heap.compound(Atom::COLON, &[place.table, place.column].map(number)));
            heap.compound(Atom::MINUS, &places)
        });
        heap.compound("database", &[keys, number(self.target), tables, references])
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Option<Source> {
        let [keys, target, tables, references] = heap.match_compound(term, "database")?;
        let layouts = heap.elements(tables).map(|table| Layout::from_term(heap, table));
        let layouts: Vec<Layout> = layouts.collect::<Option<_>>()?;
        let index = |number: Cell| heap.expect_count(number).ok()?.checked_sub(1);
        let column = |table: usize, number: Cell| {
            index(number).filter(|&at| layouts.get(table).is_some_and(|it| at < it.columns.len()))
        };
        let place = |term: Cell| {
            let [table, number] = heap.match_compound(term, Atom::COLON)?;
            Some(Place { table: index(table)?, column: column(index(table)?, number)? })
        };
        let reference = |pair: Cell| {
            let [from, to] = heap.match_compound(pair, Atom::MINUS)?;
            place(from).zip(place(to))
        };
        Some(Source {
            keys: heap.elements(keys).map(|key| column(0, key)).collect::<Option<_>>()?,
            target: column(0, target)?,
            references: heap.elements(references).map(reference).collect::<Option<_>>()?,
            layouts,
        })
    }
}
