//! The declaration of a learner: its name, its help, its options and its constructor. And a
//! choice of one, such as `cn2([beam(3)])`.

use super::experiment::Experiment;
use super::host::Host;
use super::options::{COMMON, Common, Options, unknown};
use super::relational;
use super::table::predictor::Fit;
use super::table::schema::Schema;
use crate::term::{Cell, Error, Heap, Result};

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

/// A learner as the user wrote it. The names of its options have been checked.
#[derive(Clone, Copy)]
pub struct Choice {
    pub learner: &'static Learner,
    /// Those that it was chosen from, which a learner that runs others may name.
    pub learners: &'static [Learner],
    /// The whole term.
    pub term: Cell,
    pub options: Cell,
    pub common: Common,
}

impl Choice {
    /// Reads `Name` or `Name(Options)`.
    pub fn from_term(heap: &Heap, term: Cell, learners: &'static [Learner]) -> Result<Choice> {
        let name = heap.expect_callable(term)?.name;
        let Some(learner) = learners.iter().find(|learner| name == learner.name) else {
            let names: Vec<&str> = learners.iter().map(|learner| learner.name).collect();
            return Err(unknown(heap, "learner", name.into(), &names));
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
        Ok(Choice { term, learners, ..Choice::new(heap, learner, options)? })
    }

    pub fn new(heap: &Heap, learner: &'static Learner, options: Cell) -> Result<Choice> {
        let common = Common::new(&Options::new(heap, options, &[&learner.all_options()])?)?;
        Ok(Choice { learner, learners: &[], term: learner.name.into(), options, common })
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
}
