//! What every relational learner shares: its task, its folds, and its theory as a model.

use super::problem::{Examples, Request, Settings, Task};
use super::proof::{Prover, Theory};
use super::{indicators, scoring};
use crate::learn::evaluation::{Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::host::Host;
use crate::learn::learner::Constructor;
use crate::learn::options::Common;
use crate::learn::registry::Choice;
use crate::learn::run::Run;
use crate::term::{Atom, Cell, Functor, Heap, Record, Result};
use crate::text::layout::counted;

/// What is particular to one relational learner.
pub trait Method: Sync {
    fn fit(&self, prover: &mut Prover, examples: &Examples, run: &mut Run) -> Result<Theory>;

    /// What to change when positives are left uncovered.
    fn advice(&self, settings: &Settings) -> String;

    /// Whether the target is among the background when nobody has said what that is.
    fn offers_recursion(&self) -> bool {
        false
    }
}

/// A learner with its options checked. The caller may still add to the request.
pub struct Setup {
    method: Box<dyn Method>,
    pub request: Request,
    pub common: Common,
}

pub struct RelationalExperiment {
    method: Box<dyn Method>,
    task: Task,
    examples: Examples,
    common: Common,
}

impl Setup {
    pub fn new(host: &mut dyn Host, choice: &Choice) -> Result<Setup> {
        let Constructor::Relations(new) = choice.learner.new else {
            unreachable!("{} does not learn relations", choice.learner.name)
        };
        let (mut settings, heap) = (host.settings(), &*host.heap());
        let options = choice.options(heap)?;
        settings.apply(&options)?;
        let method = new(&options)?;
        let request = Request {
            target: options.get("target").map(|it| heap.expect_indicator(it)).transpose()?,
            background: options.get("background").map(|list| indicators(heap, list)).transpose()?,
            offers_recursion: method.offers_recursion(),
            settings,
            seed: choice.common.seed,
            ..Request::default()
        };
        Ok(Setup { method, request, common: choice.common })
    }

    pub fn experiment(self, host: &mut dyn Host) -> Result<RelationalExperiment> {
        let (task, examples) = Task::new(host, self.request)?;
        Ok(RelationalExperiment { method: self.method, task, examples, common: self.common })
    }
}

impl Experiment for RelationalExperiment {
    fn strata(&self) -> Vec<u32> {
        let Examples { all, positives } = &self.examples;
        (0..all.len()).map(|number| u32::from(number >= *positives)).collect()
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let RelationalExperiment { task, examples, .. } = self;
        let mut prover = Prover::new(task, examples.positives(), host, run.threads);
        let theory = self.method.fit(&mut prover, examples, run)?;
        let covered = prover.covered(&theory, 0..theory.0.len(), examples.positives())?;
        if let Some(first) = covered.zeroes().next() {
            run.warn(self.shortfall(covered.count_zeroes(..), first));
        }
        run.monitor.check()?;
        task.report_faults(host);
        let terms = examples.to_term(host.heap(), task);
        host.declarations().latest = Some((theory.clone(), Record::new(host.heap(), terms)));
        Ok(Box::new(RelationalModel { theory, target: Some(task.target) }))
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let RelationalExperiment { task, examples, .. } = self;
        let quiet = Common { explain: false, ..self.common };
        let threads_each = if splits.len() == 1 { run.threads } else { 1 };
        let reports =
            Prover::new(task, &[], host, run.threads).map(splits, true, |prover, split| {
                let (train, test) = (examples.subset(&split.train), examples.subset(&split.test));
                let mut prover = Prover::new(task, train.positives(), prover.driver, threads_each);
                let mut run = Run::new(run.monitor.clone(), &quiet);
                let theory = self.method.fit(&mut prover, &train, &mut run)?;
                scoring::report(&mut prover, &theory, &test)
            })?;
        task.report_faults(host);
        Ok(reports)
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        scoring::report_term(heap, report)
    }
}

impl RelationalExperiment {
    fn shortfall(&self, uncovered: usize, first: usize) -> String {
        let RelationalExperiment { task, examples, .. } = self;
        let (target, example) = (task.target, task.example_text(&examples.all[first]));
        let what = match examples.positives {
            all if all == uncovered => format!("no clause was found for {target}"),
            all => format!(
                "the clauses leave {} of {all} uncovered, such as {example}",
                counted(uncovered, "positive")
            ),
        };
        if task.modes.is_empty() {
            return format!("{what}. There are no background predicates to build clauses from.");
        }
        format!("{what}. {}", self.method.advice(&task.settings))
    }
}

pub struct RelationalModel {
    theory: Theory,
    /// A theory with no clauses that was read from a term has none.
    target: Option<Functor>,
}

impl RelationalModel {
    /// Reads a list of clauses. The first is of the target.
    pub fn from_term(heap: &mut Heap, list: Cell) -> Result<RelationalModel> {
        let theory = Theory::read(heap, list)?;
        Ok(RelationalModel { target: theory.predicates().first().copied(), theory })
    }
}

impl Model for RelationalModel {
    fn to_term(&self, heap: &mut Heap) -> Result<Cell> {
        let clauses = self.theory.load(heap);
        Ok(heap.list(&clauses))
    }

    fn assert(&self, host: &mut dyn Host, _: Cell, _: Option<Atom>) -> Result<()> {
        self.target.map_or(Ok(()), |target| self.theory.assert(host, target))
    }

    fn text(&self, host: &mut dyn Host) -> Result<String> {
        scoring::theory_text(host, &self.theory)
    }

    fn evaluate(&self, host: &mut dyn Host, examples: Cell) -> Result<Cell> {
        let clauses = self.to_term(host.heap())?;
        scoring::evaluate(host, clauses, examples)
    }
}
