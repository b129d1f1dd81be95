//! A database as a problem: one column of a table is learned from all the rest.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::experiment::{in_folds, show_best_if_interrupted};
use super::method::Method;
use super::model::RelationalModel;
use super::problem::{
    Declarations, Dialect, Example, Examples, ModeDeclaration, Request, Task, add_new,
};
use super::proof::{Theory, Value};
use super::setup::Setup;
use crate::learn::evaluation::{Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::host::Host;
use crate::learn::options::Common;
use crate::learn::run::Run;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};
use crate::text::layout::counted;
use crate::text::spelling::suggestion;

/// A column with more values than this is a measurement, and not a class.
const MOST_VALUES: usize = 100;

pub struct ColumnExperiment {
    method: Box<dyn Method>,
    /// Its target is `Column(Key)`, which holds for the keys that have the value in hand.
    task: Task,
    table: Functor,
    /// Each key, with the number of its value.
    rows: Vec<(Example, usize)>,
    /// The commonest last.
    values: Vec<Value>,
    common: Common,
}

impl ColumnExperiment {
    pub fn new(
        host: &mut dyn Host,
        setup: Setup,
        table: Atom,
        column: Atom,
    ) -> Result<ColumnExperiment> {
        let (table, position) = find_column(&host.declarations().tables, table, column)?;
        if setup.request.examples.is_some() {
            return Err(Error::domain("target", column.into())
                .because("a column's examples are its table's rows"));
        }
        let declarations = modes(host, table, position)?;
        let heap = host.heap();
        let row = heap.skeleton(table);
        let pair = heap.compound(column, &[heap.args(row)[0], heap.args(row)[position]]);
        let mut pairs = host.answers(pair, row)?;
        let (heap, all) = (host.heap(), pairs.len());
        pairs.retain(|&pair| heap.deref(heap.args(pair)[1]) != "?".into());
        let positive = |&pair: &Cell| {
            let atom = heap.compound(column, &[heap.args(pair)[0]]);
            heap.compound("pos", &[atom])
        };
        let (examples, mut request) = (Some(pairs.iter().map(positive).collect()), setup.request);
        request.settings.closes_world = Some(false);
        let request = Request {
            target: Some(Functor::new(column, 1)),
            examples,
            declarations: Some(declarations),
            weighs_unlabelled: false,
            ..request
        };
        let (task, keys) = request.tasks(host)?.remove(0);
        if pairs.len() < all {
            host.note(&format!(
                "{} with no {column} are left out.",
                counted(all - pairs.len(), "row")
            ));
        }

        let (heap, mut seen) = (host.heap(), FxHashSet::default());
        if let Some(repeated) = keys.all.iter().find(|&key| !seen.insert(key)) {
            let key = task.values.lock().load(heap, repeated[0]);
            return Err(Error::domain("unique_key", key).because(format!(
                "the first column of {} is its key, and this value is in two rows",
                table.name
            )));
        }
        let labels: Vec<Value> =
            pairs.iter().map(|&it| task.values.lock().intern(heap, heap.args(it)[1])).collect();
        let values = rarest_first(&labels);
        if values.len() > MOST_VALUES {
            let cause =
                format!("it has {} values, and a target may have {MOST_VALUES}", values.len());
            return Err(Error::domain("class_column", column.into()).because(cause));
        }
        let class = |label: &Value| values.iter().position(|it| it == label).unwrap_or_default();
        let rows = keys.all.into_iter().zip(labels.iter().map(class)).collect();
        Ok(ColumnExperiment {
            method: setup.method,
            task,
            table,
            rows,
            values,
            common: setup.common,
        })
    }

    /// The rows with these numbers, as examples of one value against the rest.
    fn examples(&self, rows: &[usize], class: usize) -> Examples {
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|&&row| self.rows[row].1 == class);
        let all = positives.iter().chain(&negatives).map(|&row| self.rows[row].0.clone()).collect();
        Examples { all, positives: positives.len() }
    }

    /// One clause for each value, which excludes the values before it, so a key has one answer.
    fn decision_list(&self, heap: &mut Heap, theories: &[Theory]) -> Theory {
        let (name, mut clauses, mut earlier) = (self.task.target.name, Vec::new(), Vec::new());
        let row = heap.skeleton(self.table);
        let key = heap.args(row)[0];
        for (class, &value) in self.values.iter().enumerate() {
            let mut goals = vec![row];
            if let Some(theory) = theories.get(class) {
                let own = theory.only(|it| it == self.task.target).load(heap);
                let bodies: Vec<Cell> = own.into_iter().map(|it| body_for(heap, it, key)).collect();
                let either = bodies
                    .into_iter()
                    .rev()
                    .reduce(|rest, it| heap.compound(Atom::SEMICOLON, &[it, rest]));
                let Some(either) = either else { continue };
                goals.push(heap.compound("once", &[either]));
            }
            let value = self.task.values.lock().load(heap, value);
            let head = heap.compound(name, &[key, value]);
            goals.extend(&earlier);
            let clause = heap.clause(head, &goals);
            clauses.push(Record::new(heap, clause));
            earlier.push(heap.compound(Atom::NOT_PROVABLE, &[head]));
        }
        Theory(clauses).with(theories.iter().flat_map(|it| it.only(|it| it != self.task.target).0))
    }

    fn learned_classes(&self) -> std::ops::Range<usize> {
        0..self.values.len() - 1
    }
}

/// The different values. Of two that are as common, the one that appears first comes last.
fn rarest_first(labels: &[Value]) -> Vec<Value> {
    let mut counts: FxHashMap<Value, (usize, Reverse<usize>)> = FxHashMap::default();
    for (row, &label) in labels.iter().enumerate() {
        counts.entry(label).or_insert((0, Reverse(row))).0 += 1;
    }
    let mut values: Vec<Value> = counts.keys().copied().collect();
    values.sort_by_key(|value| counts[value]);
    values
}

impl Experiment for ColumnExperiment {
    fn strata(&self) -> Vec<u32> {
        self.rows.iter().map(|row| row.1 as u32).collect()
    }

    fn example(&self, heap: &mut Heap, number: usize) -> Cell {
        let (key, class) = &self.rows[number];
        let atom = self.task.atom(heap, self.task.target.name, &[key[0], self.values[*class]]);
        heap.compound("pos", &[atom])
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let (task, all, mut theories) =
            (&self.task, Vec::from_iter(0..self.rows.len()), Vec::new());
        for class in self.learned_classes() {
            let budget =
                &mut self.method.budget(task, run, &self.common, self.learned_classes().len());
            let theory = self.method.learn(host, &self.examples(&all, class), run, budget);
            let theory = theory.or_else(|error| {
                show_best_if_interrupted(host, &Theory::default(), budget, error)
            })?;
            budget.warning().inspect(|&warning| run.warn(warning.into()));
            if theory.0.is_empty() {
                let value = task.values.lock().load(host.heap(), self.values[class]);
                let advice = self.method.advice(&task.settings).unwrap_or_default();
                run.warn(format!(
                    "no clause was found for the value {}. {advice}",
                    task.text(host.heap(), value)
                ));
            }
            theories.push(theory);
        }
        task.report_faults(host);
        let heap = host.heap();
        let theory = self.decision_list(heap, &theories);
        let examples = heap.list_of(0..self.rows.len(), |heap, row| self.example(heap, row));
        host.declarations().latest = Some((theory.clone(), Record::new(host.heap(), examples)));
        Ok(Box::new(RelationalModel { theory, targets: vec![Functor::new(task.target.name, 2)] }))
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let reports =
            in_folds(host, &self.task, splits, run, &self.common, |prover, split, run| {
                let keys: Vec<Example> =
                    split.test.iter().map(|&row| self.rows[row].0.clone()).collect();
                let (mut covered, mut size) = (Vec::new(), 1);
                for class in self.learned_classes() {
                    let budget = &mut self.method.budget(
                        &self.task,
                        run,
                        &self.common,
                        self.learned_classes().len(),
                    );
                    let theory = self.method.learn(
                        prover.driver,
                        &self.examples(&split.train, class),
                        run,
                        budget,
                    )?;
                    covered.push(prover.covered(&theory, 0..theory.0.len(), &keys)?);
                    size += theory.0.len();
                }
                let mut report = Report::of_size(size);
                for (place, &row) in split.test.iter().enumerate() {
                    report.record(
                        self.rows[row].1,
                        covered.iter().position(|it| it[place]).unwrap_or(covered.len()),
                    );
                }
                Ok(report)
            });
        self.task.report_faults(host);
        reports
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        let classes: Vec<Cell> =
            self.values.iter().map(|&it| self.task.values.lock().load(heap, it)).collect();
        report.to_term(heap, &classes, None)
    }
}

/// The body of a clause of `Column(Key)`, for the variable `key`.
fn body_for(heap: &mut Heap, clause: Cell, key: Cell) -> Cell {
    let [head, body] = heap.head_and_body(clause);
    let own = heap.args(head)[0];
    if heap.is_var(own) {
        heap.unify(own, key);
        return body;
    }
    let equality = heap.compound(Atom::EQUALS, &[key, own]);
    heap.conjunction(&[equality, body])
}

fn find_column(
    tables: &[(Functor, Vec<Atom>)],
    table: Atom,
    column: Atom,
) -> Result<(Functor, usize)> {
    let Some((functor, columns)) = tables.iter().find(|it| it.0.name == table) else {
        let guess = suggestion(&table.text(), tables.iter().map(|it| it.0.name.text()));
        return Err(Error::existence("relation", table.into())
            .because(format!("load it with load_relation/1{guess}")));
    };
    match columns.iter().position(|&it| it == column) {
        Some(0) => {
            Err(Error::domain("class_column", column.into()).because("the first column is the key"))
        }
        Some(position) => Ok((*functor, position)),
        None => {
            let names: Vec<_> = columns.iter().map(|it| it.to_string()).collect();
            let cause =
                format!("{table} has {}{}", names.join(", "), suggestion(&column.text(), &names));
            Err(Error::existence("column", column.into()).because(cause))
        }
    }
}

/// Each table is entered by any key that it has. A column of names may be a constant.
fn modes(host: &mut dyn Host, target: Functor, hidden: usize) -> Result<Declarations> {
    let tables = host.declarations().tables.clone();
    let mut declarations = Declarations { dialect: Dialect::Aleph, ..Declarations::default() };
    let is_first = |name: &Atom| tables.iter().any(|table| table.1.first() == Some(name));
    let is_shared = |name: &Atom| tables.iter().filter(|table| table.1.contains(name)).count() > 1;
    for (table, columns) in &tables {
        let row = host.heap().skeleton(*table);
        let (rows, heap) = (host.answers(row, row)?, host.heap());
        let is_numeric =
            |place: usize| rows.iter().any(|&it| heap.as_number(heap.args(it)[place]).is_some());
        let shown = (0..columns.len()).filter(|&place| (*table, place) != (target, hidden));
        let keys: Vec<usize> = shown
            .clone()
            .filter(|&it| is_first(&columns[it]) || (is_shared(&columns[it]) && !is_numeric(it)))
            .collect();
        let nominal: Vec<usize> =
            shown.clone().filter(|&it| !is_first(&columns[it]) && !is_numeric(it)).collect();
        for &input in &keys {
            add_new(&mut declarations.key_types, Record::new(heap, columns[input].into()));
            for constant in [input].into_iter().chain(nominal.iter().copied()) {
                let mut marks: Vec<Cell> = columns.iter().map(|_| heap.new_var()).collect();
                for place in shown.clone() {
                    let mark = if place == input {
                        "+"
                    } else if place == constant {
                        "#"
                    } else {
                        "-"
                    };
                    marks[place] = heap.compound(mark, &[columns[place].into()]);
                }
                let mode = heap.compound(table.name, &marks);
                add_new(
                    &mut declarations.bodies,
                    ModeDeclaration::new(heap, Atom::STAR.into(), mode)?,
                );
            }
        }
        if *table == target {
            let key = heap.compound("+", &[columns[0].into()]);
            let head = heap.compound(columns[hidden], &[key]);
            declarations.heads.push(ModeDeclaration::new(heap, Cell::int(1), head)?);
        }
    }
    Ok(declarations)
}
