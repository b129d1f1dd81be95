//! A column learned by a learner of clauses: each value against the rest, as a decision list.

use super::{ColumnProblem, Database, Layout};
use crate::learn::evaluation::{Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::goal::call_once;
use crate::learn::host::Host;
use crate::learn::options::Common;
use crate::learn::relational::experiment::{in_folds, show_best_if_interrupted};
use crate::learn::relational::method::Method;
use crate::learn::relational::model::RelationalModel;
use crate::learn::relational::problem::{Example, Examples, Task};
use crate::learn::relational::proof::{Prover, Theory};
use crate::learn::run::Run;
use crate::learn::table::schema::is_missing;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};
use crate::text::layout::counted;

/// A column with more values than this is a measurement, and not a class.
const MOST_VALUES: usize = 100;

pub struct ColumnExperiment {
    method: Box<dyn Method>,
    problem: ColumnProblem,
    common: Common,
}

impl ColumnExperiment {
    pub fn new(method: Box<dyn Method>, problem: ColumnProblem, common: Common) -> Result<Self> {
        let values = problem.values.len();
        if values > MOST_VALUES {
            return Err(Error::domain("class_column", problem.task.target.name.into()).because(format!(
                "it has {values} values, and this learner takes {MOST_VALUES}. tilde predicts numbers"
            )));
        }
        Ok(ColumnExperiment { method, problem, common })
    }

    /// The rows with these numbers, as examples of one value against the rest.
    fn examples(&self, rows: &[usize], class: usize) -> Examples {
        let (positives, negatives): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|&&row| self.problem.classes[row] as usize == class);
        let all =
            positives.iter().chain(&negatives).map(|&row| self.problem.keys[row].clone()).collect();
        Examples { all, positives: positives.len() }
    }

    /// One clause for each value, which excludes the values before it, so a key has one answer.
    fn decision_list(&self, heap: &mut Heap, theories: &[Theory]) -> Theory {
        let (name, mut clauses, mut earlier) =
            (self.problem.task.target.name, Vec::new(), Vec::new());
        let row = heap.skeleton(self.problem.layouts[0].functor());
        let key = heap.args(row)[self.problem.key];
        for (class, &value) in self.problem.values.iter().enumerate() {
            let mut goals = vec![row];
            if let Some(theory) = theories.get(class) {
                let own = theory.only(|it| it == self.problem.task.target).load(heap);
                let bodies: Vec<Cell> = own.into_iter().map(|it| body_for(heap, it, key)).collect();
                let either = bodies
                    .into_iter()
                    .rev()
                    .reduce(|rest, it| heap.compound(Atom::SEMICOLON, &[it, rest]));
                let Some(either) = either else { continue };
                goals.push(heap.compound("once", &[either]));
            }
            let value = self.problem.task.values.lock().load(heap, value);
            let head = heap.compound(name, &[key, value]);
            goals.extend(&earlier);
            let clause = heap.clause(head, &goals);
            clauses.push(Record::new(heap, clause));
            earlier.push(heap.compound(Atom::NOT_PROVABLE, &[head]));
        }
        Theory(clauses)
            .with(theories.iter().flat_map(|it| it.only(|it| it != self.problem.task.target).0))
    }

    fn learned_classes(&self) -> std::ops::Range<usize> {
        0..self.problem.values.len() - 1
    }
}

impl Experiment for ColumnExperiment {
    fn strata(&self) -> Vec<u32> {
        self.problem.classes.clone()
    }

    fn example(&self, heap: &mut Heap, number: usize) -> Cell {
        self.problem.example(heap, number)
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let (task, all, mut theories) =
            (&self.problem.task, Vec::from_iter(0..self.problem.keys.len()), Vec::new());
        for class in self.learned_classes() {
            let budget =
                &mut self.method.budget(task, run, &self.common, self.learned_classes().len());
            let theory = self.method.learn(host, &self.examples(&all, class), run, budget);
            let theory = theory.or_else(|error| {
                show_best_if_interrupted(host, &Theory::default(), budget, error)
            })?;
            budget.warning().inspect(|&warning| run.warn(warning.into()));
            if theory.0.is_empty() {
                let value = task.values.lock().load(host.heap(), self.problem.values[class]);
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
        host.declarations().latest = Some((theory.clone(), Record::new(host.heap(), Cell::NIL)));
        Ok(Box::new(RelationalModel { theory, targets: vec![Functor::new(task.target.name, 2)] }))
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let reports =
            in_folds(host, &self.problem.task, splits, run, &self.common, |prover, split, run| {
                let keys: Vec<Example> =
                    split.test.iter().map(|&row| self.problem.keys[row].clone()).collect();
                let (mut covered, mut size) = (Vec::new(), 1);
                for class in self.learned_classes() {
                    let budget = &mut self.method.budget(
                        &self.problem.task,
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
                        self.problem.classes[row] as usize,
                        covered.iter().position(|it| it[place]).unwrap_or(covered.len()),
                    );
                }
                Ok(report)
            });
        self.problem.task.report_faults(host);
        reports
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        let classes: Vec<Cell> = self
            .problem
            .values
            .iter()
            .map(|&it| self.problem.task.values.lock().load(heap, it))
            .collect();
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

/// A theory that `ColumnExperiment` has learned, as its clauses and the loaded tables show.
pub struct DecisionList<'a> {
    pub theory: &'a Theory,
    /// The loaded tables, the target's first.
    pub layouts: Vec<Layout>,
    /// The places of the key and of the target in that table.
    pub key: usize,
    pub target: usize,
}

impl<'a> DecisionList<'a> {
    /// `None` unless it starts with `Column(Key, Value) :- Table(...)`.
    pub fn new(database: &Database, theory: &'a Theory) -> Option<DecisionList<'a>> {
        let heap = &mut Heap::default();
        let clause = theory.0.first()?.load(heap);
        let [head, body] = heap.head_and_body(clause);
        let (&[key, value], row) = (heap.args(head), *heap.conjuncts(body).first()?) else {
            return None;
        };
        let (name, table) = (heap.functor(head)?.name, heap.functor(row)?);
        let number = database.tables.iter().position(|other| other.layout.functor() == table)?;
        let target =
            database.tables[number].layout.columns.iter().position(|other| other.0 == name)?;
        let key = heap.args(row).iter().position(|&arg| heap.identical(arg, key))?;
        let joins = database.joins();
        let tables = database.reachable(&joins, number).into_iter();
        let layouts = tables.map(|table| database.layout(&joins, table)).collect();
        heap.is_ground(value).then_some(DecisionList { theory, layouts, key, target })
    }

    fn predicate(&self) -> Functor {
        Functor::new(self.layouts[0].columns[self.target].0, 2)
    }

    /// The answer for each key, if it has one.
    pub fn answers(&self, host: &mut dyn Host, keys: &[Cell]) -> Result<Vec<Option<Cell>>> {
        self.theory.while_installed(host, &[], |host| {
            let name = self.predicate().name.into();
            keys.iter().map(|&key| call_once(host, name, &[key])).collect()
        })
    }

    /// The clauses, each with the rows of the table that it gets right and wrong.
    pub fn text(&self, host: &mut dyn Host) -> Result<String> {
        let (predicate, settings) = (self.predicate(), host.settings());
        let task = Task::bare(host, predicate, settings)?;
        let row = host.heap().skeleton(self.layouts[0].functor());
        let (rows, heap) = (host.answers(row, row)?, host.heap());
        let pairs = rows.iter().map(|&row| [self.key, self.target].map(|at| heap.args(row)[at]));
        let labelled = pairs.filter(|&[_, value]| !is_missing(heap.deref(value)));
        let rows: Vec<Example> = labelled
            .map(|pair| pair.map(|cell| task.values.lock().intern(heap, cell)).to_vec())
            .collect();
        let (mut text, mut all_right) = (String::new(), 0);
        self.theory.while_installed(host, &[], |host| {
            for clause in &self.theory.0 {
                let heap = host.heap();
                let term = clause.load(heap);
                let head = heap.head_and_body(term)[0];
                if heap.functor(head) == Some(predicate) && heap.is_ground(heap.args(head)[1]) {
                    let value = task.values.lock().intern(heap, heap.args(head)[1]);
                    let claims = Vec::from_iter(rows.iter().map(|row| vec![row[0], value]));
                    let covered = Prover::new(&task, &[], host, 1)
                        .covered_as_installed(Some(clause), &claims)?;
                    let right = covered.ones().filter(|&row| rows[row][1] == value).count();
                    let wrong = covered.count_ones(..) - right;
                    text +=
                        &format!("% Right on {} and wrong on {wrong}.\n", counted(right, "row"));
                    all_right += right;
                }
                text += &task.clause_text(clause);
            }
            Ok(())
        })?;
        Ok(format!("{text}% In all: right on {all_right} of {}.\n", counted(rows.len(), "row")))
    }
}
