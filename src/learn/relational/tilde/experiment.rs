//! The three kinds of problem that a tree is grown for: `pos` and `neg`, an argument, or a column.

use super::model::LogicalTree;
use super::problem::{Labelled, Problem};
use super::{Settings, clauses};
use crate::learn::evaluation::{Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::host::Host;
use crate::learn::options::Common;
use crate::learn::relational::budget::Budget;
use crate::learn::relational::by_class::answer_argument;
use crate::learn::relational::database::{ColumnProblem, Kind};
use crate::learn::relational::experiment::in_folds;
use crate::learn::relational::method::Method;
use crate::learn::relational::problem::{self, Examples, Task};
use crate::learn::relational::proof::{Prover, Theory, prepare_reachable};
use crate::learn::run::Run;
use crate::machine::with_deadline;
use crate::platform::clock::Instant;
use crate::term::{Cell, Functor, Heap, Record, Result};

/// For several targets at once, each tree is given as its clauses.
impl Method for Settings {
    fn fit(
        &self,
        prover: &mut Prover,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory> {
        let (labelled, all) = (Labelled::signed(examples), Vec::from_iter(0..examples.all.len()));
        let tree = Problem::new(self, prover.task, &labelled).learn(prover, &all, run, budget)?;
        Ok(clauses::theory(&tree, prover.task.target.name))
    }

    fn work(&self) -> u64 {
        5_000_000_000
    }

    fn advice(&self, _: &problem::Settings) -> Option<String> {
        None
    }

    fn tree_settings(&self) -> Option<&Settings> {
        Some(self)
    }
}

pub struct TreeExperiment {
    settings: Settings,
    task: Task,
    examples: Labelled,
    common: Common,
    /// When `time_limit` passes, counting the time that it took to set the task up.
    deadline: Option<Instant>,
}

impl TreeExperiment {
    pub fn of_atoms(
        settings: Settings,
        task: Task,
        examples: Examples,
        common: Common,
    ) -> Result<Self> {
        let examples = match answer_argument(&task, &examples, true) {
            Some(answer) => Labelled::answered(
                &task,
                examples.positives().to_vec(),
                answer,
                &[],
                settings.regresses,
            )?,
            None => Labelled::signed(&examples),
        };
        Ok(TreeExperiment { settings, task, examples, common, deadline: None })
    }

    pub fn of_column(settings: Settings, problem: ColumnProblem, common: Common) -> Result<Self> {
        let atoms = (0..problem.keys.len()).map(|row| problem.arguments(row)).collect();
        let ColumnProblem { mut task, source, values, .. } = problem;
        // A call of a table ends, however many rows it has.
        task.settings.inferences = 1 << 40;
        let regresses = settings.regresses.or(match source.target_kind() {
            Kind::Number => None,
            kind => Some(kind == Kind::Date),
        });
        let mut examples = Labelled::answered(&task, atoms, source.keys.len(), &values, regresses)?;
        examples.source = Some(source);
        Ok(TreeExperiment { settings, task, examples, common, deadline: None })
    }

    pub fn until(self, deadline: Option<Instant>) -> TreeExperiment {
        TreeExperiment { deadline, ..self }
    }

    fn budget(&self, run: &Run) -> Budget<'_> {
        (&self.settings as &dyn Method).budget(&self.task, run, &self.common, 1)
    }
}

impl Experiment for TreeExperiment {
    fn advise(&self, host: &mut dyn Host, _: &[Split]) {
        if self.task.is_recursive() {
            host.warn(&format!(
                "tilde learns no recursion, so {} is left out of the background.",
                self.task.target
            ));
        }
        if self.task.has_constraints() {
            host.warn("tilde ignores prune/1 and the constraints");
        }
    }

    fn predicts_numbers(&self) -> bool {
        self.examples.is_numeric()
    }

    fn strata(&self) -> Vec<u32> {
        self.examples.labels.strata()
    }

    fn example(&self, heap: &mut Heap, number: usize) -> Cell {
        let atom = self.task.example_term(heap, &self.examples.atoms[number]);
        let is_positive =
            self.examples.answer.is_some() || self.examples.labels.classes[number] == 0;
        heap.compound(if is_positive { "pos" } else { "neg" }, &[atom])
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        run.monitor = run.monitor.until(self.deadline);
        let (problem, budget) =
            (Problem::new(&self.settings, &self.task, &self.examples), &mut self.budget(run));
        let all = Vec::from_iter(0..self.examples.atoms.len());
        let tree = with_deadline(host, run.monitor.deadline(), |host| {
            problem.learn_on(host, &all, run, budget)
        })?;
        budget.warning().inspect(|&warning| run.warn(warning.into()));
        std::mem::take(&mut budget.bounds_reached).into_iter().for_each(|bound| run.warn(bound));
        if tree.root.fork.is_none()
            && !problem.answers.are_alike(&all)
            && self.settings.max_depth > 0
            && !run.monitor.was_cut_short()
        {
            run.warn("no test tells the examples apart well enough, so the tree is one leaf. prune(none) grows it anyway, and lookahead(N) looks further.".into());
        }
        self.task.report_faults(host);
        let signed = if self.examples.answer.is_some() { &[][..] } else { &all };
        let examples = host.heap().list_of(signed, |heap, &number| self.example(heap, number));
        host.declarations().latest = Some((tree.theory(host)?, Record::new(host.heap(), examples)));
        Ok(Box::new(tree))
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let problem = Problem::new(&self.settings, &self.task, &self.examples);
        if problem.aggregates {
            prepare_reachable(host, Functor::named("aggregate_all", 3))?;
        }
        let reports =
            in_folds(host, &self.task, splits, run, &self.common, |prover, split, run| {
                let budget = &mut self.budget(run);
                let tree = with_deadline(prover.driver, run.monitor.deadline(), |driver| {
                    problem.learn_on(driver, &split.train, run, budget)
                })?;
                let atoms = Vec::from_iter(
                    split.test.iter().map(|&number| self.examples.atoms[number].clone()),
                );
                let mut report = Report::of_size(tree.root.leaves());
                for (&number, prediction) in
                    split.test.iter().zip(tree.predictions(prover, &atoms)?)
                {
                    report.add(problem.answers.of(number), prediction);
                }
                Ok(report)
            });
        self.task.report_faults(host);
        reports
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        LogicalTree::report_term(self.examples.answer, &self.examples.labels.schema, heap, report)
    }
}
