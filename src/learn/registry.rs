//! Every learner, and the way from a term such as `cn2([beam(3)])` to an experiment with it.

use super::experiment::Experiment;
use super::host::Host;
use super::learner::{Constructor, Learner};
use super::options::{Common, Options, unknown};
use super::table::experiment::TableExperiment;
use super::table::{baseline, bayes, forest, instances, m5, rules, tree, user};
use super::{auto, evolve, relational};
use crate::machine::with_deadline;
use crate::platform::clock;
use crate::term::{Cell, Error, Heap, Result};

pub const LEARNERS: &[Learner] = &[
    baseline::MAJORITY,
    tree::ID3,
    tree::C45,
    tree::OPTIMAL_TREE,
    forest::FOREST,
    m5::M5,
    bayes::NAIVE_BAYES,
    rules::CN2,
    rules::AQ,
    rules::FIND_S,
    rules::CANDIDATE_ELIMINATION,
    rules::CONCEPT_TREE,
    instances::KNN,
    instances::CENTROID,
    evolve::BEAGLE,
    evolve::GENETIC_RULES,
    evolve::CLASSIFIER_SYSTEM,
    relational::FOIL,
    relational::PROGOL,
    relational::CIGOL,
    relational::SMALLEST,
    relational::TILDE,
    auto::AUTO,
    user::PROLOG,
];

/// A learner as the user wrote it. The names of its options have been checked.
#[derive(Clone, Copy)]
pub struct Choice {
    pub learner: &'static Learner,
    /// The whole term.
    pub term: Cell,
    pub options: Cell,
    pub common: Common,
}

impl Choice {
    /// Reads `Name` or `Name(Options)`.
    pub fn from_term(heap: &Heap, term: Cell) -> Result<Choice> {
        let name = heap.expect_callable(term)?.name;
        let Some(learner) = LEARNERS.iter().find(|learner| name == learner.name) else {
            let names: Vec<&str> = LEARNERS.iter().map(|learner| learner.name).collect();
            return Err(unknown(heap, "learner", term, &names));
        };
        let arguments = match learner.new {
            Constructor::General { arguments, .. } => arguments,
            _ => &[],
        };
        let options = match heap.args(term).get(arguments.len()..) {
            Some([]) => Cell::NIL,
            Some(&[list]) if heap.skip_list(list).1 == Cell::NIL => list,
            _ => {
                let arguments: String = arguments.iter().map(|it| format!("{it}, ")).collect();
                return Err(Error::domain("learner", term).because(format!(
                    "a learner's options go in one list, as in {name}({arguments}[seed(1)])"
                )));
            }
        };
        Ok(Choice { term, ..Choice::new(heap, learner, options)? })
    }

    pub fn new(heap: &Heap, learner: &'static Learner, options: Cell) -> Result<Choice> {
        let common = Common::new(&Options::new(heap, options, &[&learner.all_options()])?)?;
        Ok(Choice { learner, term: learner.name.into(), options, common })
    }

    /// The same, with what `set/2` has chosen for a relational learner beneath its own options.
    pub fn with_settings(mut self, host: &mut dyn Host) -> Result<Choice> {
        if matches!(self.learner.new, Constructor::Relations(_)) {
            let chosen = host.settings().common;
            self.common = chosen.overridden_by(&self.options(host.heap())?)?;
        }
        Ok(self)
    }

    pub fn options<'heap>(&self, heap: &'heap Heap) -> Result<Options<'heap>> {
        Options::new(heap, self.options, &[&self.learner.all_options()])
    }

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
