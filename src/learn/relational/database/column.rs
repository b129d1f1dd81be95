//! One column of a database as a problem: it is hidden, and learned from all the rest.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{is_key_name, is_own_key};
use super::{ColumnName, Database, Joins, Layout, Place, Source};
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
    pub source: Source,
    /// The key of each row, and the number of its value.
    pub keys: Vec<Example>,
    pub classes: Vec<u32>,
    /// The commonest last.
    pub values: Vec<Value>,
}

impl ColumnProblem {
    pub fn new(host: &mut dyn Host, mut request: Request, name: ColumnName) -> Result<Self> {
        let database = with_stated_facts(host)?;
        let (target, mut joins) = (database.find(name)?, database.joins());
        if request.examples.is_some() {
            return Err(Error::domain("target", name.column.into())
                .because("a column's examples are its table's rows"));
        }
        let key = database.key_for(&joins, target)?;
        if let Some(column) = key.filter(|_| joins.keys[target.table].is_none()) {
            host.note(&format!(
                "{} is taken for the key.",
                database.text(Place { column, ..target })
            ));
            joins.keys[target.table] = key;
        }
        joins.references.retain(|&(from, to)| from != target && to != target);
        let others =
            (0..database.tables[target.table].profiles.len()).filter(|&at| at != target.column);
        let source =
            Source::new(&database, &joins, key.map_or(others.collect(), |key| vec![key]), target);
        database.check_tables(host, &source)?;
        let predicate = predicate_name(host, &database, name, source.keys.len() + 1)?;
        if key.is_none() {
            let table = name.table;
            host.note(&format!("{table} has no key, so {predicate} takes all its other columns."));
        }
        request.declarations =
            Some(database.modes(host.heap(), &joins, &source, target, predicate)?);

        let (row, keys, value) = source.row(host.heap());
        let atom = host.heap().compound(predicate, &keys);
        let positive = host.heap().compound("pos", &[atom]);
        let pair = host.heap().compound(Atom::MINUS, &[positive, value]);
        let (pairs, heap) = (host.answers(pair, row)?, host.heap());
        let labelled =
            pairs.iter().map(|&pair| (heap.args(pair)[0], heap.deref(heap.args(pair)[1])));
        let (examples, labels): (Vec<Cell>, Vec<Cell>) =
            labelled.filter(|row| !is_missing(row.1)).unzip();
        if labels.is_empty() {
            let cause = format!("no row has a value for {}", name.column);
            return Err(Error::domain("class_column", name.column.into()).because(cause));
        }
        request.examples = Some(examples);
        request.target = Some(Functor::new(predicate, keys.len()));
        request.settings.closes_world = Some(false);
        request.weighs_unlabelled = false;
        let (task, keys) = request.tasks(host)?.remove(0);
        if labels.len() < pairs.len() {
            let rows = counted(pairs.len() - labels.len(), "row");
            host.note(&format!("Left out: {rows} with no {}.", name.column));
        }

        let (heap, mut seen) = (host.heap(), FxHashSet::default());
        if let Some(column) = key
            && let Some(repeated) = keys.all.iter().find(|&key| !seen.insert(key))
        {
            let value = task.values.lock().load(heap, repeated[0]);
            let key = database.text(Place { column, ..target });
            let cause = format!("{key} is the key, and two rows have this value");
            return Err(Error::domain("unique_key", value).because(cause));
        }
        let label = |&label: &Cell| task.values.lock().intern(heap, label);
        let (values, classes) = rarest_first(&Vec::from_iter(labels.iter().map(label)));
        Ok(ColumnProblem { task, source, keys: keys.all, classes, values })
    }

    /// The keys of a row, and then its value.
    pub fn arguments(&self, row: usize) -> Example {
        [&self.keys[row][..], &[self.values[self.classes[row] as usize]]].concat()
    }
}

/// The column's name, unless the library or a table has that: then `Table_Column`.
fn predicate_name(
    host: &mut dyn Host,
    database: &Database,
    name: ColumnName,
    arity: usize,
) -> Result<Atom> {
    let (functor, program) = (Functor::new(name.column, arity), host.program());
    let is_built_in = program.library_definition(functor).is_some();
    if !is_built_in && database.tables.iter().all(|table| table.layout.functor() != functor) {
        return Ok(name.column);
    }
    let longer = name.joined()?;
    host.note(&format!("The name {functor} is taken, so {longer}/{arity} is learned."));
    Ok(longer)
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
    /// The key of the target's table, or else a column that is named as its key, whose values are
    /// checked later, or else a first column of distinct integers.
    fn key_for(&self, joins: &Joins, target: Place) -> Result<Option<usize>> {
        let (layout, name) = (&self.tables[target.table].layout, self.name(target));
        let is_own = |&column: &usize| {
            let own = layout.columns[column].0.text();
            joins.references.iter().all(|(from, _)| *from != Place { column, ..target })
                && is_key_name(&own)
                && is_own_key(&own, &layout.name.text())
        };
        let key = joins.keys[target.table].or_else(|| (0..layout.columns.len()).find(is_own));
        let first = &self.tables[target.table].profiles[0];
        let is_first = first.is_unique && !first.values.is_empty() && target.column > 0;
        let key = key.or(is_first.then_some(0));
        if key == Some(target.column) {
            let cause = format!("it is the key of {}", name.table);
            return Err(Error::domain("class_column", name.column.into()).because(cause));
        }
        Ok(key)
    }

    /// Tells of the tables that a model cannot call.
    fn check_tables(&self, host: &mut dyn Host, source: &Source) -> Result<()> {
        for Layout { name, columns, .. } in self.tables.iter().map(|table| &table.layout) {
            if source.layouts.iter().all(|reached| reached.name != *name) {
                host.warn(&format!(
                    "no reference joins {name} to the other columns of {}, so it is left out. \
                     reference/2 states one.",
                    source.layouts[0].name
                ));
            } else if columns.len() > Relation::MAX_SLOTS {
                return Err(Error::representation("max_arity").because(format!(
                    "{name} has over {} columns. Load it with load_relation/2 and ignore(Columns)",
                    Relation::MAX_SLOTS
                )));
            }
        }
        Ok(())
    }
}

impl ColumnName {
    pub(super) fn joined(self) -> Result<Atom> {
        Atom::try_new(&format!("{}_{}", self.table, self.column))
    }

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
