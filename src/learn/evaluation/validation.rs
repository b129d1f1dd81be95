//! Holdout and cross-validation: which examples, in which folds.

use rustc_hash::FxHashMap;

use super::folds::{Folds, Plan, Split};
use super::report::{Metric, Report};
use crate::learn::experiment::Experiment;
use crate::learn::goal::call_once;
use crate::learn::host::Host;
use crate::learn::learner::{Choice, Learner};
use crate::learn::options::{Common, Options};
use crate::learn::run::Run;
use crate::learn::table::symbol::{Dictionary, Symbol, written};
use crate::term::{Cell, Error, Heap, Result};

const OPTIONS: &[&str] = &["examples", "folds", "group", "metric", "seed", "threads"];

/// How a learner is to be tested.
pub struct Protocol {
    /// Those that may be named.
    learners: &'static [Learner],
    plan: Plan,
    options: Cell,
    examples: Option<Cell>,
    /// From `folds(Lists)`: examples, or their numbers.
    lists: Vec<Vec<Cell>>,
    group: Option<Cell>,
    pub metric: Metric,
}

/// The report of a learner's holdout or cross-validation.
pub fn validate(host: &mut dyn Host, learner: Cell, protocol: &Protocol) -> Result<Cell> {
    let (experiment, common) = protocol.experiment(host, learner)?;
    let splits = protocol.splits(host, &*experiment, common.seed)?;
    let report = protocol.pooled(host, &*experiment, &splits, &common)?;
    Ok(experiment.report_term(host.heap(), &report))
}

impl Protocol {
    /// Tests on each split, and pools the predictions.
    pub fn pooled(
        &self,
        host: &mut dyn Host,
        experiment: &dyn Experiment,
        splits: &[Split],
        common: &Common,
    ) -> Result<Report> {
        let run = Run::new(host.monitor(), &Common { explain: false, time_limit: None, ..*common });
        let reports = experiment.test(host, splits, &run)?;
        run.finish(host)?;
        let mut report = Report::pooled(reports, self.metric)?;
        let (tested, heap) = (splits.iter().flat_map(|split| &split.test), host.heap());
        report.examples = tested.map(|&number| (number, experiment.label(heap, number))).collect();
        Ok(report)
    }

    /// Under `folds(Lists)`, the lists take the place of `plan`.
    pub fn new(
        heap: &mut Heap,
        learners: &'static [Learner],
        plan: Plan,
        list: Cell,
    ) -> Result<Protocol> {
        let options = Options::new(heap, list, &[OPTIONS])?;
        let (examples, group) = (options.get("examples"), options.get("group"));
        let metric = Metric::from_options(&options)?;
        let mut protocol =
            Protocol { learners, plan, options: list, examples, lists: Vec::new(), group, metric };
        if options.get("folds").is_none() {
            return Ok(protocol);
        }
        let fold = |list| heap.expect_list(list).ok().filter(|fold| !fold.is_empty());
        let lists: Option<Vec<_>> = options.list("folds").into_iter().map(fold).collect();
        protocol.lists = lists.filter(|lists| lists.len() > 1).ok_or_else(|| {
            options.invalid("folds", "two or more lists, each of examples or of their numbers")
        })?;
        protocol.plan = Plan::Folds(protocol.lists.len());
        let members = protocol.lists.concat();
        let are_numbers = members.iter().all(|&it| heap.deref(it).as_int().is_some());
        if group.is_some() || (examples.is_some() && !are_numbers) {
            let cause = "folds(Lists) says which examples there are and where each goes, so leave \
                         out group/1 and examples/1";
            return Err(Error::domain("options", list).because(cause));
        }
        if !are_numbers {
            protocol.examples = Some(heap.list(&members));
        }
        Ok(protocol)
    }

    /// How many folds `folds(Lists)` gave.
    pub fn given_folds(&self) -> Option<usize> {
        Some(self.lists.len()).filter(|&count| count > 0)
    }

    /// The options that the protocol sets for every learner.
    pub fn common(&self, heap: &Heap, own: Common) -> Result<Common> {
        own.overridden_by(&Options::new(heap, self.options, &[OPTIONS])?)
    }

    pub fn experiment(
        &self,
        host: &mut dyn Host,
        learner: Cell,
    ) -> Result<(Box<dyn Experiment>, Common)> {
        let mut choice =
            Choice::from_term(host.heap(), learner, self.learners)?.with_settings(host)?;
        choice.common = self.common(host.heap(), choice.common)?;
        // A learner that chooses does so by the metric that it is scored by, unless it has its own.
        let heap = host.heap();
        if choice.learner.options.contains(&"metric")
            && choice.options(heap)?.get("metric").is_none()
        {
            let mut options = heap.expect_list(choice.options)?;
            options.push(heap.compound("metric", &[self.metric.name().into()]));
            choice.options = heap.list(&options);
        }
        Ok((choice.experiment(host, self.examples)?, choice.common))
    }

    pub fn splits(
        &self,
        host: &mut dyn Host,
        experiment: &dyn Experiment,
        seed: u64,
    ) -> Result<Vec<Split>> {
        let strata = experiment.strata();
        let folds = match (self.group, self.plan) {
            _ if !self.lists.is_empty() => self.listed(host.heap(), experiment, strata.len())?,
            (Some(goal), Plan::Folds(count)) => Folds::of_groups(
                groups(host, experiment, goal, strata.len())?,
                &strata,
                count,
                seed,
            )?,
            _ => self.plan.divide(&strata, seed)?,
        };
        let splits = folds.splits();
        if let Some(empty) = splits.iter().position(|split| split.test.is_empty()) {
            let cause = format!("fold {} has no example of the target", empty + 1);
            return Err(Error::domain("folds", self.options).because(cause));
        }
        experiment.advise(host, &splits);
        Ok(splits)
    }

    /// An example that is in no list, as a negative from the closed world is, goes to the next
    /// fold in turn.
    fn listed(&self, heap: &mut Heap, experiment: &dyn Experiment, total: usize) -> Result<Folds> {
        let count = self.lists.len();
        let mut folds_of = FxHashMap::<Symbol, Vec<usize>>::default();
        for (fold, list) in self.lists.iter().enumerate().rev() {
            list.iter()
                .for_each(|&it| folds_of.entry(Symbol::new(heap, it)).or_default().push(fold));
        }
        let are_numbers =
            folds_of.keys().all(|it| matches!(it, Symbol::Word(it) if it.as_int().is_some()));
        let mut fold_of = Vec::new();
        for number in 0..total {
            let key = if are_numbers {
                Cell::count(number + 1)
            } else {
                experiment.example(heap, number)
            };
            fold_of.push(folds_of.get_mut(&Symbol::new(heap, key)).and_then(Vec::pop));
        }
        if are_numbers && (fold_of.contains(&None) || folds_of.values().any(|it| !it.is_empty())) {
            let cause = format!("the lists must hold each number from 1 to {total} once");
            return Err(Error::domain("folds", self.options).because(cause));
        }
        let fold_of = fold_of.into_iter().enumerate().map(|(at, fold)| fold.unwrap_or(at % count));
        Ok(Folds { fold_of: fold_of.collect(), count })
    }
}

/// The examples for which `call(Goal, Example, Group)` gives the same group.
fn groups(
    host: &mut dyn Host,
    experiment: &dyn Experiment,
    goal: Cell,
    total: usize,
) -> Result<Vec<Vec<usize>>> {
    let (mut names, mut groups) = (Dictionary::default(), Vec::new());
    for number in 0..total {
        let mark = host.heap().mark();
        let example = experiment.example(host.heap(), number);
        let (group, heap) = (call_once(host, goal, &[example])?, host.heap());
        let Some(group) = group.filter(|&group| heap.is_ground(group)) else {
            let cause =
                format!("call(Goal, Example, Group) gives {} no group", written(heap, example));
            return Err(Error::domain("group", goal).because(cause));
        };
        let group = names.add_term(heap, group) as usize;
        groups.resize(names.len(), Vec::new());
        groups[group].push(number);
        heap.release(mark);
    }
    Ok(groups)
}
