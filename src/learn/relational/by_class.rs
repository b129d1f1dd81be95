//! A target with a class argument, as in `modeh(1, kind(+animal, #kind))`. It is tested as a table
//! is: each key should get its one class.

use rustc_hash::{FxHashMap, FxHashSet};

use super::experiment::{RelationalExperiment, in_folds};
use super::problem::{Example, Examples, Mode, Role, Task, add_new};
use super::proof::{Prover, Theory, Value};
use crate::learn::evaluation::{NO_ANSWER, Prediction, Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::host::Host;
use crate::learn::run::Run;
use crate::term::{Cell, Heap, Result};

/// With more values, the argument is not taken for a class.
const MOST_CLASSES: usize = 100;

/// Its examples are the positives. A negative goes with the positive that has its key, since it
/// would give that one's class away.
struct ByClass {
    whole: RelationalExperiment,
    labels: Labels,
}

struct Labels {
    argument: usize,
    classes: Vec<Value>,
    /// For each example, the positive that has its key.
    owners: Vec<Option<usize>>,
}

impl RelationalExperiment {
    /// The experiment that reports by class if there is a class argument, and else this one.
    pub fn by_class(self) -> Box<dyn Experiment> {
        match &self.tasks[..] {
            [(task, examples)] if let Some(labels) = Labels::new(task, examples) => {
                Box::new(ByClass { whole: self, labels })
            }
            _ => Box::new(self),
        }
    }
}

/// The argument that each head has as its one constant, if no key has two values of it. Where
/// `takes_numbers`, it may also be an output, with any number of values if they are numbers.
pub fn answer_argument(task: &Task, examples: &Examples, takes_numbers: bool) -> Option<usize> {
    let answer = |head: &Mode| {
        let mut places = (0..head.slots.len()).filter(|&at| head.slots[at].0 != Role::Input);
        let is_plain = head.slots.len() == task.target.arity && head.slots.len() > 1;
        let constant = |&at: &usize| head.slots[at].0 == Role::Constant;
        let mut constants = places.clone().filter(constant);
        match constants.next() {
            Some(at) => (is_plain && constants.next().is_none()).then_some(at),
            None => places.next().filter(|_| is_plain && places.next().is_none()),
        }
    };
    let head = task.heads.first().filter(|_| task.is_declared)?;
    let argument = answer(head).filter(|&at| task.heads.iter().all(|it| answer(it) == Some(at)))?;
    let positives = examples.positives();
    let keys: FxHashSet<_> = positives.iter().map(|example| key(example, argument)).collect();
    let values: FxHashSet<Value> = positives.iter().map(|example| example[argument]).collect();
    let is_constant = head.slots[argument].0 == Role::Constant;
    let is_class =
        is_constant && (2..positives.len().min(MOST_CLASSES + 1)).contains(&values.len());
    let is_number = takes_numbers
        && examples.negatives().is_empty()
        && values.iter().all(|&value| task.values.lock().number(value).is_some());
    (keys.len() == positives.len() && (is_class || is_number)).then_some(argument)
}

fn key(example: &Example, argument: usize) -> Example {
    [&example[..argument], &example[argument + 1..]].concat()
}

impl Labels {
    fn new(task: &Task, examples: &Examples) -> Option<Labels> {
        let (argument, mut classes) = (answer_argument(task, examples, false)?, Vec::new());
        examples.positives().iter().for_each(|example| add_new(&mut classes, example[argument]));
        let keys = examples.positives().iter().map(|example| key(example, argument));
        let positives: FxHashMap<Example, usize> = keys.zip(0..).collect();
        let owner = |example: &Example| positives.get(&key(example, argument)).copied();
        Some(Labels { argument, classes, owners: examples.all.iter().map(owner).collect() })
    }

    fn class_of(&self, example: &Example) -> u32 {
        self.classes.iter().position(|&it| it == example[self.argument]).unwrap_or(0) as u32
    }
}

impl ByClass {
    /// Each key gets the class of the first clause that covers it.
    fn score(&self, host: &mut dyn Host, theory: &Theory, test: &[usize]) -> Result<Report> {
        let ((task, examples), labels) = (&self.whole.tasks[0], &self.labels);
        let clauses = theory.without_directives().0;
        let mut report = Report::of_size(clauses.0.len());
        let clauses = clauses.only(|predicate| predicate == task.target).0;
        theory.while_installed(host, &[task.target], |host| {
            let mut prover = Prover::new(task, &[], host, 1);
            for example in test.iter().map(|&number| &examples.all[number]) {
                let with_class = |&class: &Value| {
                    let mut atom = example.clone();
                    atom[labels.argument] = class;
                    atom
                };
                let (atoms, mut answer): (Vec<Example>, _) =
                    (labels.classes.iter().map(with_class).collect(), NO_ANSWER);
                for clause in &clauses {
                    if let Some(class) =
                        prover.covered_as_installed(Some(clause), &atoms)?.minimum()
                    {
                        answer = class as u32;
                        break;
                    }
                }
                report.add(labels.class_of(example).into(), Prediction::certain(answer));
            }
            Ok(())
        })?;
        Ok(report)
    }
}

impl Experiment for ByClass {
    fn strata(&self) -> Vec<u32> {
        self.whole.tasks[0].1.positives().iter().map(|it| self.labels.class_of(it)).collect()
    }

    fn example(&self, heap: &mut Heap, number: usize) -> Cell {
        self.whole.example(heap, number)
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        self.whole.fit(host, run)
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let RelationalExperiment { method, tasks, common, .. } = &self.whole;
        let ((task, examples), owners) = (&tasks[0], &self.labels.owners);
        let theories = in_folds(host, task, splits, run, common, |prover, split, run| {
            let is_seen =
                |&at: &usize| owners[at].is_none_or(|it| split.train.binary_search(&it).is_ok());
            let train = examples.subset(&Vec::from_iter((0..owners.len()).filter(is_seen)));
            let budget = &mut method.budget(task, run, common, 1);
            method.learn(prover.driver, &train, run, budget)
        })?;
        let scored =
            theories.iter().zip(splits).map(|(it, split)| self.score(host, it, &split.test));
        let reports = scored.collect();
        task.report_faults(host);
        reports
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        let values = &self.whole.tasks[0].0.values;
        let names =
            Vec::from_iter(self.labels.classes.iter().map(|&it| values.lock().load(heap, it)));
        report.to_term(heap, &names, None)
    }
}
