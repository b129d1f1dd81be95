//! The one path by which tables and relations are learned from, and their models asserted, shown
//! and evaluated.

use super::evaluation::{Report, Split};
use super::host::Host;
use super::options::Common;
use super::run::Run;
use crate::term::{Atom, Cell, Heap, Result};

/// A learner with its examples, which are numbered from 0.
pub trait Experiment {
    /// The class of each example, by which folds are stratified.
    fn strata(&self) -> Vec<u32>;

    /// For each example, a count in proportion to its weight, and that of its class if `by_class`.
    /// There are none if the examples have no weights.
    fn copies(&self, _by_class: bool) -> Vec<usize> {
        Vec::new()
    }

    /// Whether it is known, before any learning, that its models predict numbers.
    fn predicts_numbers(&self) -> bool {
        false
    }

    /// An example as the user writes it.
    fn example(&self, heap: &mut Heap, number: usize) -> Cell;

    /// What a report calls an example.
    fn label(&self, heap: &mut Heap, number: usize) -> Cell {
        self.example(heap, number)
    }

    /// Tells the user what about the examples bears on learning, or on a test by these splits.
    fn advise(&self, _host: &mut dyn Host, _splits: &[Split]) {}

    /// Learns from all the examples.
    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>>;

    /// For each split, learns from its training examples and predicts its test examples in order.
    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>>;

    /// A report of `test`, with the names of the classes.
    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell;
}

/// What a learner gives, or what a model term is read as.
pub trait Model {
    fn to_term(&self, heap: &mut Heap) -> Result<Cell>;

    /// Puts its clauses in the database. `term` is its own term, and `name` is from `as(Name)`.
    fn assert(&self, host: &mut dyn Host, term: Cell, name: Option<Atom>) -> Result<()>;

    /// What `show/1` prints.
    fn text(&self, host: &mut dyn Host) -> Result<String>;

    /// A report on a list of examples.
    fn evaluate(&self, host: &mut dyn Host, examples: Cell) -> Result<Cell>;
}

/// Learns a model, tells the user what there is to tell, and only then asserts it.
pub fn learn(host: &mut dyn Host, experiment: &dyn Experiment, common: &Common) -> Result<Cell> {
    let mut run = Run::new(host.monitor(), common);
    experiment.advise(host, &[]);
    let model = experiment.fit(host, &mut run)?;
    let term = model.to_term(host.heap())?;
    run.monitor.check()?;
    run.finish(host)?;
    if common.assert {
        model.assert(host, term, common.name)?;
    }
    Ok(term)
}
