//! One column of a database as a problem: it is hidden, and learned from all the rest.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::is_own_key;
use super::{ColumnName, Database, Joins, Kind, Layout, Place};
use crate::learn::goal::template;
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::Relation;
use crate::learn::relational::problem::{Example, Request, Task};
use crate::learn::relational::proof::Value;
use crate::learn::table::schema::is_missing;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};
use crate::text::layout::counted;

pub struct ColumnProblem {
    /// Its target is `Column(Key)`, which holds for the keys that have the value in hand.
    pub task: Task,
    /// The tables that a model may call, the target's first.
    pub layouts: Vec<Layout>,
    /// The places of the key and of the target in that table.
    pub key: usize,
    pub target: usize,
    /// The key of each row, and the number of its value.
    pub keys: Vec<Example>,
    pub classes: Vec<u32>,
    /// The commonest last.
    pub values: Vec<Value>,
}

impl ColumnProblem {
    pub fn new(host: &mut dyn Host, mut request: Request, name: ColumnName) -> Result<Self> {
        let database = with_stated_facts(host)?;
        let (target, joins) = (database.find(name)?, database.joins());
        let key = database.key_for(&joins, target)?;
        if request.examples.is_some() {
            return Err(Error::domain("target", name.column.into())
                .because("a column's examples are its table's rows"));
        }
        let layouts = database.layouts(host, &joins, target)?;
        request.declarations = Some(database.modes(host.heap(), &joins, key, target)?);

        let heap = host.heap();
        let row = heap.skeleton(layouts[0].functor());
        let pair = [key, target].map(|place| heap.args(row)[place.column]);
        let pair = heap.compound(name.column, &pair);
        let mut pairs = host.answers(pair, row)?;
        let (heap, all) = (host.heap(), pairs.len());
        pairs.retain(|&pair| !is_missing(heap.deref(heap.args(pair)[1])));
        let positive = |&pair: &Cell| {
            let atom = heap.compound(name.column, &[heap.args(pair)[0]]);
            heap.compound("pos", &[atom])
        };
        request.examples = Some(pairs.iter().map(positive).collect());
        if pairs.is_empty() {
            let cause = format!("no row has a value for {}", name.column);
            return Err(Error::existence("examples", name.to_term(heap)).because(cause));
        }
        request.target = Some(Functor::new(name.column, 1));
        request.settings.closes_world = Some(false);
        request.weighs_unlabelled = false;
        let (task, keys) = request.tasks(host)?.remove(0);
        if pairs.len() < all {
            let rows = counted(all - pairs.len(), "row");
            host.note(&format!("Left out: {rows} with no {}.", name.column));
        }

        let (heap, mut seen) = (host.heap(), FxHashSet::default());
        if let Some(repeated) = keys.all.iter().find(|&key| !seen.insert(key)) {
            let value = task.values.lock().load(heap, repeated[0]);
            let cause = format!("{} is the key, and two rows have this value", database.text(key));
            return Err(Error::domain("unique_key", value).because(cause));
        }
        let label = |&pair: &Cell| task.values.lock().intern(heap, heap.args(pair)[1]);
        let (values, classes) = rarest_first(&Vec::from_iter(pairs.iter().map(label)));
        let (key, target) = (key.column, target.column);
        Ok(ColumnProblem { task, layouts, key, target, keys: keys.all, classes, values })
    }

    /// `pos(Column(Key, Value))` for a row.
    pub fn example(&self, heap: &mut Heap, row: usize) -> Cell {
        let pair = [self.keys[row][0], self.values[self.classes[row] as usize]];
        let atom = self.task.atom(heap, self.task.target.name, &pair);
        heap.compound("pos", &[atom])
    }
}

/// The loaded database, with the references that the program has as facts in place of directives.
fn with_stated_facts(host: &mut dyn Host) -> Result<Database> {
    let (mut database, functor) =
        (host.declarations().database.clone(), Functor::named("reference", 2));
    if host.program().user_predicate(functor).is_some() {
        let goal = template(host.heap(), "reference(_:_, _)", &[]);
        for fact in host.answers(goal, goal)? {
            let heap = host.heap();
            database.state(heap, heap.args(fact)[0], heap.args(fact)[1])?;
        }
    }
    Ok(database)
}

impl Database {
    /// The key of the target's table, or else its first column, whose values are checked later.
    fn key_for(&self, joins: &Joins, target: Place) -> Result<Place> {
        let (table, name) = (&self.tables[target.table], self.name(target));
        let column = joins.keys[target.table].unwrap_or_else(|| {
            let is_own = |&column: &usize| {
                let (layout, place) = (&table.layout, Place { column, ..target });
                let (own, table) = (layout.columns[column].0.text(), layout.name.text());
                !joins.references.iter().any(|(from, _)| *from == place) && is_own_key(&own, &table)
            };
            (0..table.profiles.len()).find(is_own).unwrap_or(0)
        });
        if column == target.column {
            let cause = format!("it is the key of {}", name.table);
            return Err(Error::domain("class_column", name.column.into()).because(cause));
        }
        Ok(Place { column, ..target })
    }

    /// The layouts of the tables that can be reached from the target's. It tells of the others.
    fn layouts(&self, host: &mut dyn Host, joins: &Joins, target: Place) -> Result<Vec<Layout>> {
        let (reached, name) = (self.reachable(joins, target.table), self.name(target));
        for (number, table) in self.tables.iter().enumerate() {
            let (other, functor) = (table.layout.name, table.layout.functor());
            if functor == Functor::new(name.column, 2) {
                let cause =
                    format!("its clauses would be those of the table {functor}. Rename one");
                return Err(Error::domain("class_column", name.column.into()).because(cause));
            } else if !reached.contains(&number) {
                host.warn(&format!(
                    "no reference joins {other} to {}, so it is left out. reference/2 states one.",
                    name.table
                ));
            } else if functor.arity > Relation::MAX_SLOTS {
                return Err(Error::representation("max_arity").because(format!(
                    "{other} has over {} columns. Load it with load_relation/2 and ignore(Columns)",
                    Relation::MAX_SLOTS
                )));
            }
        }
        Ok(reached.into_iter().map(|table| self.layout(joins, table)).collect())
    }

    /// A table's layout, in which the columns that join hold codes.
    pub fn layout(&self, joins: &Joins, table: usize) -> Layout {
        let mut layout = self.tables[table].layout.clone();
        for (column, (_, kind)) in layout.columns.iter_mut().enumerate() {
            let is_key = joins.keys[table] == Some(column) && *kind == Kind::Number;
            if (is_key || joins.is_joined(Place { table, column })) && *kind != Kind::Date {
                *kind = Kind::Code;
            }
        }
        layout
    }
}

impl ColumnName {
    /// Reads `Table:Column`. Any other target is `Name/Arity`.
    pub fn of_target(heap: &Heap, target: Cell) -> Result<Option<ColumnName>> {
        let Some([table, column]) = heap.match_compound(target, Atom::COLON) else {
            return Ok(None);
        };
        let Some(column) = heap.deref(column).as_atom() else { return Ok(None) };
        Ok(Some(ColumnName { table: heap.expect_atom(table)?, column }))
    }
}

/// The different labels, and the number of each label among them. Of two that are as common, the
/// one that appears first comes last.
fn rarest_first(labels: &[Value]) -> (Vec<Value>, Vec<u32>) {
    let mut counts: FxHashMap<Value, (usize, Reverse<usize>)> = FxHashMap::default();
    for (row, &label) in labels.iter().enumerate() {
        counts.entry(label).or_insert((0, Reverse(row))).0 += 1;
    }
    let mut values: Vec<Value> = counts.keys().copied().collect();
    values.sort_by_key(|value| counts[value]);
    let numbers: FxHashMap<Value, u32> = values.iter().copied().zip(0..).collect();
    let classes = labels.iter().map(|label| numbers[label]).collect();
    (values, classes)
}
