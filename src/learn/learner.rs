//! The declaration of a learner: its name, its help, its options and its constructor.

use super::options::{COMMON, Options};
use super::relational;
use super::table::predictor::Fit;
use super::table::schema::Schema;
use crate::term::Result;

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
}

impl Learner {
    pub fn all_options(&self) -> Vec<&'static str> {
        let family: &[&str] = match self.new {
            Constructor::Table(_) => &["ignore", "as"],
            Constructor::Relations(_) => &[],
        };
        [self.options, family, COMMON].concat()
    }
}
