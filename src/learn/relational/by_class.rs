//! A target with a class argument, as in `modeh(1, kind(+animal, #kind))`. It is tested as a table
//! is: each key should get its one class.

use rustc_hash::FxHashMap;

use super::experiment::{RelationalExperiment, in_folds};
use super::problem::{Example, Examples, Mode, Role, Task};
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

impl Labels {
    /// `None` unless each head has one constant, in the same place, and no key has two classes.
    fn new(task: &Task, examples: &Examples) -> Option<Labels> {
        let constant = |head: &Mode| {
            let mut places = (0..head.slots.len()).filter(|&at| head.slots[at].0 == Role::Constant);
            let is_plain = head.slots.len() == task.target.arity && head.slots.len() > 1;
            places.next().filter(|_| is_plain && places.next().is_none())
        };
        let argument = constant(task.heads.first()?).filter(|_| task.is_declared)?;
        let key = |example: &Example| [&example[..argument], &example[argument + 1..]].concat();
        let (mut positives, mut classes) = (FxHashMap::default(), Vec::new());
        for (number, example) in examples.positives().iter().enumerate() {
            if positives.insert(key(example), number).is_some() || classes.len() > MOST_CLASSES {
                return None;
            } else if !classes.contains(&example[argument]) {
                classes.push(example[argument]);
            }
        }
        let owners = examples.all.iter().map(|it| positives.get(&key(it)).copied()).collect();
        let is_class = task.heads.iter().all(|it| constant(it) == Some(argument))
            && (2..examples.positives).contains(&classes.len());
        is_class.then_some(Labels { argument, classes, owners })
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
