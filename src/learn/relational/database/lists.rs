//! A column learned by a learner of clauses: each value against the rest, as a decision list.

use super::{ColumnName, ColumnProblem, Database, Place, Source};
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
        let (row, keys, _) = self.problem.source.row(heap);
        for (class, &value) in self.problem.values.iter().enumerate() {
            let mut goals = vec![self.problem.source.each_once(heap, row)];
            if let Some(theory) = theories.get(class) {
                let own = theory.only(|it| it == self.problem.task.target).load(heap);
                let bodies: Vec<Cell> =
                    own.into_iter().map(|it| body_for(heap, it, &keys)).collect();
                let either = bodies
                    .into_iter()
                    .rev()
                    .reduce(|rest, it| heap.compound(Atom::SEMICOLON, &[it, rest]));
                let Some(either) = either else { continue };
                goals.push(heap.compound("once", &[either]));
            }
            let value = self.problem.task.values.lock().load(heap, value);
            let head = heap.compound(name, &[&keys[..], &[value]].concat());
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
        let atom = self.problem.task.example_term(heap, &self.problem.arguments(number));
        heap.compound("pos", &[atom])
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
        Ok(Box::new(RelationalModel {
            theory,
            targets: vec![Functor { arity: task.target.arity + 1, ..task.target }],
        }))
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

/// The body of a clause of `Column(Keys...)`, for the variables `keys`.
fn body_for(heap: &mut Heap, clause: Cell, keys: &[Cell]) -> Cell {
    let [head, body] = heap.head_and_body(clause);
    let mut goals = Vec::new();
    for (own, &key) in heap.args(head).to_vec().into_iter().zip(keys) {
        if heap.is_var(own) && keys.iter().all(|&other| !heap.identical(other, own)) {
            heap.unify(own, key);
        } else {
            goals.push(heap.compound(Atom::EQUALS, &[key, own]));
        }
    }
    goals.push(body);
    heap.conjunction(&goals)
}

/// A theory that `ColumnExperiment` has learned, as its clauses and the loaded tables show.
pub struct DecisionList<'a> {
    theory: &'a Theory,
    predicate: Functor,
    pub source: Source,
}

impl<'a> DecisionList<'a> {
    /// `None` unless it starts with `Column(Keys..., Value) :- Table(...)`.
    pub fn new(database: &Database, theory: &'a Theory) -> Option<DecisionList<'a>> {
        let heap = &mut Heap::default();
        let clause = theory.0.first()?.load(heap);
        let [head, body] = heap.head_and_body(clause);
        let (predicate, row) = (heap.functor(head)?, *heap.conjuncts(body).first()?);
        let row = heap.match_compound(row, "distinct").map_or(row, |[_, row]| row);
        let (&value, keys) = heap.args(head).split_last()?;
        let table =
            database.tables.iter().position(|it| Some(it.layout.functor()) == heap.functor(row))?;
        let layout = &database.tables[table].layout;
        let is_target = |&(column, _): &(Atom, _)| {
            let joined = ColumnName { table: layout.name, column }.joined();
            column == predicate.name || joined.is_ok_and(|name| name == predicate.name)
        };
        let target = Place { table, column: layout.columns.iter().position(is_target)? };
        let place = |&key: &Cell| heap.args(row).iter().position(|&arg| heap.identical(arg, key));
        let keys = keys.iter().map(place).collect::<Option<_>>()?;
        let source = Source::new(database, &database.joins(), keys, target);
        heap.is_ground(value).then_some(DecisionList { theory, predicate, source })
    }

    /// The answer for each row's keys, if it has one.
    pub fn answers(&self, host: &mut dyn Host, rows: &[Vec<Cell>]) -> Result<Vec<Option<Cell>>> {
        self.theory.while_installed(host, &[], |host| {
            rows.iter().map(|keys| call_once(host, self.predicate.name.into(), keys)).collect()
        })
    }

    /// The clauses, each with the rows of the table that it gets right and wrong.
    pub fn text(&self, host: &mut dyn Host) -> Result<String> {
        let (predicate, settings, last) = (self.predicate, host.settings(), self.source.keys.len());
        let task = Task::bare(host, predicate, settings)?;
        let (row, keys, value) = self.source.row(host.heap());
        let atom = host.heap().compound(predicate.name, &[&keys[..], &[value]].concat());
        let (atoms, heap) = (host.answers(atom, row)?, &*host.heap());
        let labelled = atoms
            .iter()
            .map(|&atom| heap.args(atom))
            .filter(|args| !is_missing(heap.deref(args[last])));
        let numbered =
            |args: &[Cell]| args.iter().map(|&arg| task.values.lock().intern(heap, arg)).collect();
        let rows: Vec<Example> = labelled.map(numbered).collect();
        let (mut text, mut all_right) = (String::new(), 0);
        self.theory.while_installed(host, &[], |host| {
            for clause in &self.theory.0 {
                let heap = host.heap();
                let term = clause.load(heap);
                let head = heap.head_and_body(term)[0];
                if heap.functor(head) == Some(predicate) && heap.is_ground(heap.args(head)[last]) {
                    let value = task.values.lock().intern(heap, heap.args(head)[last]);
                    let claims =
                        Vec::from_iter(rows.iter().map(|row| [&row[..last], &[value]].concat()));
                    let covered = Prover::new(&task, &[], host, 1)
                        .covered_as_installed(Some(clause), &claims)?;
                    let right = covered.ones().filter(|&row| rows[row][last] == value).count();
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
