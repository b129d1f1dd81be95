//! Whatever answers for objects: a native model, the user's own, or clauses like `class_of/2`'s.

use super::examples::parts;
use super::schema::Schema;
use super::symbol::{Dictionary, Symbol};
use super::unseen::Unseen;
use crate::learn::evaluation::{NO_ANSWER, Prediction, Report};
use crate::learn::host::Host;
use crate::term::{Atom, Cell, Error, Heap, Result};

/// What a table learner asserts, unless `as(Name)` gives another name.
pub const TARGET: &str = "class_of";

pub trait Classifier {
    fn schema(&self) -> &Schema;

    fn size(&self) -> usize;

    /// Whether it predicts numbers.
    fn is_numeric(&self) -> bool;

    /// `pairs` are those of `object`. `classes` starts as the schema's, and takes in any other.
    fn predict(
        &self,
        host: &mut dyn Host,
        object: Cell,
        pairs: &[[Cell; 2]],
        classes: &mut Dictionary,
    ) -> Result<Prediction>;

    /// What stands behind an answer, beyond its probabilities.
    fn reasons(&self, _heap: &Heap, _pairs: &[[Cell; 2]]) -> String {
        String::new()
    }
}

/// A report on a list of examples.
pub fn evaluate(host: &mut dyn Host, classifier: &dyn Classifier, list: Cell) -> Result<Cell> {
    let examples = host.heap().expect_list(list)?;
    if examples.is_empty() {
        let cause = "there are no examples to score on";
        return Err(Error::domain("non_empty_list", list).because(cause));
    }
    let (schema, monitor, scratch) = (classifier.schema(), host.monitor(), &mut Heap::default());
    let (mut classes, mut unseen) = (schema.classes.clone(), Unseen::default());
    let mut report = Report::of_size(classifier.size());
    for example in examples {
        monitor.check()?;
        let heap = host.heap();
        let ((class, pairs), object) = (parts(heap, example)?, heap.args(example)[1]);
        let actual = if classifier.is_numeric() {
            Symbol::new(heap, class).number(scratch).ok_or_else(|| {
                Error::type_error("number", class).because("this model predicts numbers")
            })?
        } else if let Some(known) = classes.find(heap, class) {
            known.into()
        } else {
            unseen.check_class(host, schema, class);
            classes.add_term(host.heap(), class).into()
        };
        unseen.check(host, schema, &pairs);
        report.add(actual, classifier.predict(host, object, &pairs, &mut classes)?);
    }
    Ok(report_term(host.heap(), &report, &classes))
}

pub fn report_term(heap: &mut Heap, report: &Report, classes: &Dictionary) -> Cell {
    let classes = if report.is_numeric() { &[] } else { classes.symbols() };
    let names: Vec<Cell> = classes.iter().map(|class| class.to_term(heap)).collect();
    report.to_term(heap, &names, None)
}

/// Clauses whose heads have an object and a class. The first that succeeds answers.
pub struct ClauseList {
    clauses: Vec<Cell>,
    schema: Schema,
}

impl ClauseList {
    pub fn new(clauses: Vec<Cell>) -> ClauseList {
        let mut schema = Schema::default();
        schema.is_partial = true;
        ClauseList { clauses, schema }
    }
}

impl Classifier for ClauseList {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn size(&self) -> usize {
        self.clauses.len()
    }

    fn is_numeric(&self) -> bool {
        false
    }

    fn predict(
        &self,
        host: &mut dyn Host,
        object: Cell,
        _: &[[Cell; 2]],
        classes: &mut Dictionary,
    ) -> Result<Prediction> {
        let mut answer = NO_ANSWER;
        for &clause in &self.clauses {
            let heap = host.heap();
            let [head, body] = heap.head_and_body(clause);
            let &[own_object, class] = heap.args(head) else {
                let cause = "its head must have an object and a class";
                return Err(Error::type_error("clause", clause).because(cause));
            };
            let binding = heap.compound(Atom::EQUALS, &[own_object, object]);
            let goal = heap.conjunction(&[binding, body]);
            host.for_each_answer(goal, &mut |heap| {
                answer = classes.add_term(heap, class);
                Ok(false)
            })?;
            if answer != NO_ANSWER {
                break;
            }
        }
        Ok(Prediction::certain(answer))
    }
}
