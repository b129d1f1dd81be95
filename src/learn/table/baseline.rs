//! `majority`: the model that every other should beat.

use super::data::Table;
use super::information::all_cases;
use super::m5::ModelTree;
use super::predictor::Predictor;
use super::tree::Node;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::run::Run;
use crate::term::Result;

pub const MAJORITY: Learner = Learner {
    name: "majority",
    help: "The commonest class, or the mean of a numeric one: the baseline.",
    options: &[],
    new: Constructor::Table(|_, _| Ok(Box::new(fit))),
};

/// A tree that is one leaf.
fn fit(table: &Table, run: &mut Run) -> Result<Box<dyn Predictor>> {
    let model: Box<dyn Predictor> = match table.targets().filter(|_| table.has_numeric_class()) {
        Some(targets) => {
            let sum: f64 = (0..).zip(targets).map(|(row, target)| table.weight(row) * target).sum();
            Box::new(ModelTree::constant(
                sum / (0..table.len()).map(|row| table.weight(row)).sum::<f64>(),
                table.len(),
            ))
        }
        None => Box::new(Node::leaf(table, &all_cases(table), 0)),
    };
    run.explain(|| format!("Whatever the object, the answer is {}", model.text(&table.schema)));
    Ok(model)
}
