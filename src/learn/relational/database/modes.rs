//! The modes by which clauses go from table to table.

use super::keys::root;
use super::names::is_key_name;
use super::{Database, Joins, Kind, Place, Source};
use crate::learn::relational::problem::{Declarations, Dialect, ModeDeclaration, add_new};
use crate::term::{Atom, Cell, Heap, Record, Result};

/// What a column is to a learner.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// The target, or a key that nothing refers to.
    Hidden,
    Join,
    Constant,
    Comparison,
}

impl Database {
    /// The tables that can be reached from one by references, in either direction.
    pub(super) fn reachable(&self, joins: &Joins, start: usize) -> Vec<usize> {
        let mut tables = vec![start];
        for _ in 0..self.tables.len() {
            for (from, to) in &joins.references {
                if tables.contains(&from.table) || tables.contains(&to.table) {
                    add_new(&mut tables, from.table);
                    add_new(&mut tables, to.table);
                }
            }
        }
        tables
    }

    /// A table is entered by any column that joins. Columns that join share a type, and every
    /// other has one of its own.
    pub(super) fn modes(
        &self,
        heap: &mut Heap,
        joins: &Joins,
        source: &Source,
        target: Place,
        predicate: Atom,
    ) -> Result<Declarations> {
        let mut declarations = Declarations { dialect: Dialect::Aleph, ..Declarations::default() };
        let type_of =
            |heap: &mut Heap, place| self.name(root(&joins.references, place)).to_term(heap);
        declarations.bias.has_gaps = true;
        let mut inputs = Vec::new();
        for table in self.reachable(joins, target.table) {
            let layout = &self.tables[table].layout;
            let (mut uses, mut types) = (Vec::new(), Vec::new());
            for (column, &(name, kind)) in layout.columns.iter().enumerate() {
                let place = Place { table, column };
                let is_input = table == target.table && source.keys.contains(&column);
                let is_key = joins.keys[table] == Some(column);
                let role = if place == target {
                    Use::Hidden
                } else if joins.is_joined(place) || (is_input && is_key) {
                    Use::Join
                } else if is_key {
                    Use::Hidden
                } else if kind.is_ordered() && !is_key_name(&name.text()) {
                    Use::Comparison
                } else {
                    Use::Constant
                };
                let name = type_of(heap, place);
                if role != Use::Comparison {
                    add_new(&mut declarations.key_types, Record::new(heap, name));
                } else if kind == Kind::Date {
                    declarations.date_types.push(Record::new(heap, name));
                }
                if is_input {
                    inputs.push(
                        heap.compound(if role == Use::Constant { "#" } else { "+" }, &[name]),
                    );
                }
                uses.push(role);
                types.push(name);
            }
            let having = |role: Use| Vec::from_iter((0..uses.len()).filter(|&at| uses[at] == role));
            for input in having(Use::Join) {
                for constant in [input].into_iter().chain(having(Use::Constant)) {
                    let marks = Vec::from_iter((0..uses.len()).map(|at| match uses[at] {
                        Use::Hidden => heap.new_var(),
                        _ if at == input => heap.compound("+", &[types[at]]),
                        _ if at == constant => heap.compound("#", &[types[at]]),
                        _ => heap.compound("-", &[types[at]]),
                    }));
                    let mode = heap.compound(layout.name, &marks);
                    declarations.bodies.push(ModeDeclaration::new(heap, Atom::STAR.into(), mode)?);
                }
            }
        }
        let head = heap.compound(predicate, &inputs);
        declarations.heads.push(ModeDeclaration::new(heap, Cell::int(1), head)?);
        Ok(declarations)
    }
}
