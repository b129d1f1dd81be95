//! What every relational learner shares: its targets, its folds, and what it tells the user.

use super::budget::Budget;
use super::method::Method;
use super::model::RelationalModel;
use super::problem::{Examples, Task};
use super::proof::{Prover, Theory};
use super::scoring;
use crate::learn::evaluation::{Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::host::Host;
use crate::learn::options::Common;
use crate::learn::run::Run;
use crate::machine::with_deadline;
use crate::platform::clock::Instant;
use crate::term::{Cell, Error, ErrorKind, Heap, Record, Result};
use crate::text::layout::counted;

/// Its examples are those of each target in turn.
pub struct RelationalExperiment {
    pub method: Box<dyn Method>,
    pub tasks: Vec<(Task, Examples)>,
    pub common: Common,
    /// When `time_limit` passes, counting the time that it took to set the tasks up.
    pub deadline: Option<Instant>,
}

impl Experiment for RelationalExperiment {
    fn strata(&self) -> Vec<u32> {
        let strata = self.tasks.iter().zip(0..).flat_map(|((_, examples), target)| {
            (0..examples.all.len()).map(move |it| 2 * target + u32::from(it >= examples.positives))
        });
        strata.collect()
    }

    fn example(&self, heap: &mut Heap, mut number: usize) -> Cell {
        for (task, examples) in &self.tasks {
            if number < examples.all.len() {
                return examples.term(heap, task, number);
            }
            number -= examples.all.len();
        }
        unreachable!("the examples are numbered as their strata are")
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let (mut theory, mut terms) = (Theory::default(), Vec::new());
        run.monitor = run.monitor.until(self.deadline);
        for (task, examples) in &self.tasks {
            let budget = &mut self.method.budget(task, run, &self.common, 1);
            let learn = |host: &mut dyn Host| self.method.learn(host, examples, run, budget);
            let own = theory.with_bridge(task).while_installed(host, &[], learn);
            let own =
                own.or_else(|error| show_best_if_interrupted(host, &theory, budget, error))?;
            theory = theory.with(own.0);
            budget.warning().inspect(|&warning| run.warn(warning.into()));
            let covered = theory.while_installed(host, &[task.target], |host| {
                with_deadline(host, run.monitor.deadline(), |host| {
                    Prover::new(task, &[], host, 1).covered_as_installed(None, examples.positives())
                })
            });
            let covered = match covered {
                Err(error) if matches!(error.kind(), ErrorKind::OutOfTime) => Default::default(),
                covered => covered?,
            };
            if let Some(first) = covered.zeroes().next()
                && !budget.assumes_noise
                && let Some(advice) = self.method.advice(&task.settings)
            {
                run.warn(shortfall(budget, examples, covered.count_zeroes(..), first, advice));
            }
            run.monitor.check()?;
            task.report_faults(host);
            terms.extend(examples.to_terms(host.heap(), task));
        }
        let terms = host.heap().list(&terms);
        host.declarations().latest = Some((theory.clone(), Record::new(host.heap(), terms)));
        let targets = self.tasks.iter().map(|(task, _)| task.target).collect();
        Ok(Box::new(RelationalModel { theory, targets }))
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let (mut reports, mut start, mut known) = (Vec::<Report>::new(), 0, Theory::default());
        for (task, examples) in &self.tasks {
            let range = start..start + examples.all.len();
            let own = |numbers: &[usize]| {
                let numbers = numbers.iter().filter(|it| range.contains(it)).map(|it| it - start);
                examples.subset(&Vec::from_iter(numbers))
            };
            let parts = known.with_bridge(task).while_installed(host, &[], |host| {
                let theories =
                    in_folds(host, task, splits, run, &self.common, |prover, split, run| {
                        let budget = &mut self.method.budget(task, run, &self.common, 1);
                        self.method.learn(prover.driver, &own(&split.train), run, budget)
                    })?;
                let score = |(theory, split): (_, &Split)| {
                    scoring::score(host, task, theory, &own(&split.test))
                };
                theories.iter().zip(splits).map(score).collect::<Result<Vec<_>>>()
            })?;
            task.report_faults(host);
            let mut earlier = reports.into_iter();
            reports = parts
                .into_iter()
                .map(|part| earlier.next().into_iter().rfold(part, |b, a| a.with_target(b)))
                .collect();
            start = range.end;
            // A later target's folds look this one up in its positives.
            if start < self.tasks.iter().map(|it| it.1.all.len()).sum() {
                let heap = &mut Heap::default();
                let facts = Vec::from_iter(
                    examples.positives().iter().map(|it| task.example_term(heap, it)),
                );
                known = known.with(facts.into_iter().map(|fact| Record::new(heap, fact)));
            }
        }
        Ok(reports)
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        scoring::report_term(heap, report)
    }
}

/// Does `work` on each split, in parallel and each with a quiet run of its own.
pub fn in_folds<Output: Send>(
    host: &mut dyn Host,
    task: &Task,
    splits: &[Split],
    run: &Run,
    common: &Common,
    work: impl Fn(&mut Prover, &Split, &mut Run) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    let threads = Some(if splits.len() == 1 { run.threads } else { 1 });
    let quiet = Common { explain: false, threads, ..*common };
    let fold = |prover: &mut Prover, split: &Split| {
        work(prover, split, &mut Run::new(run.monitor.clone(), &quiet))
    };
    Prover::new(task, &[], host, run.threads).map(splits, true, fold)
}

/// Passes the error on.
pub fn show_best_if_interrupted<T>(
    host: &mut dyn Host,
    earlier: &Theory,
    budget: &Budget,
    error: Error,
) -> Result<T> {
    let best = earlier.with(budget.best_so_far.0.clone());
    let is_ctrl_c = host.parts().0.limits.interrupt.is_raised();
    if matches!(error.kind(), ErrorKind::Interrupt) && is_ctrl_c && !best.0.is_empty() {
        let clauses: String = best.0.iter().map(|clause| budget.task.clause_text(clause)).collect();
        host.print(&format!("% The best so far, which is not asserted:\n{clauses}"))?;
    }
    Err(error)
}

fn shortfall(
    budget: &Budget,
    examples: &Examples,
    uncovered: usize,
    first: usize,
    advice: String,
) -> String {
    let task = budget.task;
    let (target, example) = (task.target, task.example_text(&examples.all[first]));
    let what = match examples.positives {
        all if all == uncovered => format!("no clause was found for {target}"),
        all => format!(
            "the clauses leave {} of {all} uncovered, such as {example}",
            counted(uncovered, "positive")
        ),
    };
    if task.modes.is_empty() && task.bias.numeric.is_empty() && task.higher_order.is_empty() {
        return format!("{what}. There are no background predicates to build clauses from.");
    }
    let bounds = Vec::from_iter(
        budget
            .shortage
            .map(|it| it.name())
            .into_iter()
            .chain(budget.bounds_reached.iter().map(String::as_str)),
    );
    match bounds.is_empty() {
        true => format!("{what}. {advice}"),
        false => format!("{what}. The search was stopped by {}. {advice}", bounds.join(" and ")),
    }
}
