//! From a learner's options to an experiment with it.

use super::database::{ColumnExperiment, ColumnName, ColumnProblem};
use super::experiment::RelationalExperiment;
use super::indicators;
use super::method::Method;
use super::problem::{Evaluation, Request};
use super::tilde::TreeExperiment;
use crate::learn::experiment::Experiment;
use crate::learn::host::Host;
use crate::learn::learner::{Choice, Constructor};
use crate::learn::options::Common;
use crate::machine::with_deadline;
use crate::platform::clock;
use crate::term::{Cell, Result};

/// A learner with its options checked. The caller may still add to the request.
pub struct Setup {
    pub(super) method: Box<dyn Method>,
    pub request: Request,
    pub common: Common,
    /// `Name/Arity` or `Table:Column`.
    pub target: Option<Cell>,
}

impl Setup {
    pub fn new(host: &mut dyn Host, choice: &Choice) -> Result<Setup> {
        let Constructor::Relations(new) = choice.learner.new else {
            unreachable!("{} does not learn relations", choice.learner.name)
        };
        let (mut settings, heap) = (host.settings(), &*host.heap());
        let options = choice.options(heap)?;
        settings.apply(&options)?;
        if !choice.learner.options.contains(&"evalfn") {
            settings.evaluation = None;
        } else if settings.evaluation == Some(Evaluation::PositivesOnly) {
            settings.noise = usize::MAX;
        }
        let method = new(&options)?;
        let request = Request {
            background: options.get("background").map(|list| indicators(heap, list)).transpose()?,
            offers_recursion: method.offers_recursion(),
            weighs_unlabelled: method.weighs_unlabelled(),
            learns_programs: method.learns_programs(),
            finds_answers: method.tree_settings().is_some(),
            settings,
            seed: choice.common.seed,
            ..Request::default()
        };
        Ok(Setup { method, request, common: choice.common, target: options.get("target") })
    }

    pub fn experiment(mut self, host: &mut dyn Host) -> Result<Box<dyn Experiment>> {
        let (heap, tree) = (host.heap(), self.method.tree_settings().cloned());
        let column = self.target.map(|target| ColumnName::of_target(heap, target)).transpose()?;
        let deadline = self.common.time_limit.and_then(clock::after);
        if let Some(name) = column.flatten() {
            let problem = ColumnProblem::new(host, self.request, name)?;
            return Ok(match tree {
                Some(settings) => Box::new(
                    TreeExperiment::of_column(settings, problem, self.common)?.until(deadline),
                ),
                None => Box::new(ColumnExperiment::new(self.method, problem, self.common)?),
            });
        }
        self.request.target = self.target.map(|it| heap.expect_indicator(it)).transpose()?;
        let mut tasks = with_deadline(host, deadline, |host| self.request.tasks(host))?;
        let Setup { method, common, .. } = self;
        if let Some(settings) = tree.filter(|_| tasks.len() == 1) {
            let (task, examples) = tasks.remove(0);
            return Ok(Box::new(
                TreeExperiment::of_atoms(settings, task, examples, common)?.until(deadline),
            ));
        }
        Ok(RelationalExperiment { method, tasks, common, deadline }.by_class())
    }
}
