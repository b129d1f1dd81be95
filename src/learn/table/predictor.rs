//! What each kind of table model can do, and the form in which a table learner gives one.

use std::any::Any;

use super::data::Table;
use super::schema::{Object, Schema};
use crate::learn::evaluation::Prediction;
use crate::learn::outline::Outline;
use crate::learn::run::Run;
use crate::term::{Atom, Cell, Heap, Result};

/// A tree, a list of rules, or the like. It speaks of attributes and classes by their numbers in a
/// schema.
pub trait Predictor: Any + Send + Sync {
    fn predict(&self, object: &Object, classes: usize) -> Prediction;

    /// Whether it predicts numbers.
    fn is_numeric(&self) -> bool {
        false
    }

    /// What stands behind an answer, beyond its probabilities.
    fn reasons(&self, _object: &Object, _schema: &Schema) -> String {
        String::new()
    }

    /// Counts the examples again by their weights, after it learned from copies of them.
    fn recount(&mut self, _weighted: &Table, _run: &Run) -> Result<()> {
        Ok(())
    }

    /// How many leaves, rules, examples or prototypes it has.
    fn size(&self) -> usize;

    fn text(&self, schema: &Schema) -> String;

    /// The name of its term, and the arguments after the first.
    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)>;

    /// An item for its term's context, which is where a released form of term can grow.
    fn context(&self, _heap: &mut Heap, _schema: &Schema) -> Option<Cell> {
        None
    }

    fn read_context(&mut self, _heap: &Heap, _context: Cell, _schema: &mut Schema) {}

    /// The clauses of `name/2` that answer as it does. With none, `name/2` calls `classify/3`.
    fn clauses(&self, _heap: &mut Heap, _schema: &Schema, _name: Atom) -> Vec<Cell> {
        Vec::new()
    }

    /// What `draw/2` draws.
    fn outline(&self, _schema: &Schema) -> Option<Outline> {
        None
    }
}

/// A table learner whose options have been checked.
pub type Fit = Box<dyn Fn(&Table, &mut Run) -> Result<Box<dyn Predictor>> + Send + Sync>;

/// Joins a learner's settings to its main function.
pub fn method<Settings: Send + Sync + 'static, P: Predictor>(
    settings: Settings,
    fit: fn(&Settings, &Table, &mut Run) -> Result<P>,
) -> Result<Fit> {
    Ok(Box::new(move |table, run| Ok(Box::new(fit(&settings, table, run)?))))
}
