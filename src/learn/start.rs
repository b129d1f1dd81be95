//! From a choice of learner to an experiment with it.

use super::experiment::Experiment;
use super::host::Host;
use super::learner::{Choice, Constructor};
use super::relational;
use super::table::experiment::TableExperiment;
use crate::machine::with_deadline;
use crate::platform::clock;
use crate::term::{Cell, Result};

impl Choice {
    /// Sets the learner to work on a list of examples, or else on those that are loaded.
    pub fn experiment(
        &self,
        host: &mut dyn Host,
        examples: Option<Cell>,
    ) -> Result<Box<dyn Experiment>> {
        // The examples may come from rules that do not end.
        let deadline = self.common.time_limit.and_then(clock::after);
        Ok(match self.learner.new {
            Constructor::Table(new) => Box::new(with_deadline(host, deadline, |host| {
                TableExperiment::new(host, self, new, examples)
            })?),
            Constructor::General { new, .. } => {
                with_deadline(host, deadline, |host| new(host, self, examples))?
            }
            Constructor::Relations(_) => {
                let mut setup = relational::Setup::new(host, self)?;
                let examples = examples.map(|list| host.heap().expect_list(list));
                setup.request.examples = examples.transpose()?;
                setup.experiment(host)?
            }
        })
    }
}
