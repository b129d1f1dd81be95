//! The declaration of a learner: its name, its help, its options and its constructor.

use super::experiment::Experiment;
use super::host::Host;
use super::options::{COMMON, Options};
use super::registry::Choice;
use super::relational;
use super::table::predictor::Fit;
use super::table::schema::Schema;
use crate::term::{Cell, Result};

pub struct Learner {
    pub name: &'static str,
    pub help: &'static str,
    /// Its own options, beside those that its whole family takes.
    pub options: &'static [&'static str],
    pub new: Constructor,
}

/// Checks the values of a learner's options, and gives the method that they describe.
pub enum Constructor {
    Table(fn(&Options, &Schema) -> Result<Fit>),
    Relations(fn(&Options) -> Result<Box<dyn relational::Method>>),
    /// A learner that runs other learners, or Prolog. Its term has these `arguments` before its
    /// options.
    General {
        arguments: &'static [&'static str],
        new: NewExperiment,
    },
}

/// Takes the learner as it was written, and a list of examples unless the loaded ones are meant.
pub type NewExperiment = fn(&mut dyn Host, &Choice, Option<Cell>) -> Result<Box<dyn Experiment>>;

impl Learner {
    pub fn all_options(&self) -> Vec<&'static str> {
        let family: &[&str] = match self.new {
            Constructor::Table(_) | Constructor::General { .. } => {
                &["ignore", "use", "class_weights", "regress", "as"]
            }
            Constructor::Relations(_) => &[],
        };
        [self.options, family, COMMON].concat()
    }
}
