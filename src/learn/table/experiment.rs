//! A table learner at work on a table.

use std::sync::Arc;

use super::classifier::report_term;
use super::data::{MOST_NUMERIC_LABELS, Table};
use super::loaded;
use super::model::TableModel;
use super::predictor::Fit;
use super::schema::Schema;
use crate::learn::evaluation::{Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::host::Host;
use crate::learn::options::{Common, Options};
use crate::learn::registry::Choice;
use crate::learn::run::Run;
use crate::platform::workers;
use crate::term::{Cell, Heap, Result};

/// A numeric class is stratified by this many ranges.
const NUMERIC_STRATA: usize = 10;

/// The examples of an experiment on a table.
pub struct Examples {
    /// It lacks the attributes to `ignore`.
    pub table: Arc<Table>,
    whole: Arc<Table>,
    /// Their terms, if they were given as a list.
    given: Vec<Cell>,
}

impl Examples {
    pub fn new(host: &mut dyn Host, choice: &Choice, list: Option<Cell>) -> Result<Examples> {
        let whole = loaded::training(host, list)?;
        let options = choice.options(host.heap())?;
        let attribute = |name| whole.schema.expect_attribute(options.heap, name);
        let ignored: Vec<usize> =
            options.list("ignore").into_iter().map(attribute).collect::<Result<_>>()?;
        let table =
            if ignored.is_empty() { whole.clone() } else { Arc::new(whole.without(&ignored)) };
        Ok(Examples { table, whole, given: options.heap.expect_list(list.unwrap_or(Cell::NIL))? })
    }

    pub fn strata(&self) -> Vec<u32> {
        let table = &self.table;
        let are_many = table.class_count() > MOST_NUMERIC_LABELS && table.has_numeric_class();
        let Some(targets) = are_many.then(|| table.targets()).flatten() else {
            return table.classes.clone();
        };
        let mut sorted = targets.clone();
        sorted.sort_by(f64::total_cmp);
        let rank = |target: f64| sorted.partition_point(|&other| other < target);
        targets.into_iter().map(|it| (rank(it) * NUMERIC_STRATA / sorted.len()) as u32).collect()
    }

    /// With the ignored attributes too, by which `group(Goal)` may go.
    pub fn term(&self, heap: &mut Heap, row: usize) -> Cell {
        self.given.get(row).copied().unwrap_or_else(|| self.whole.example(row, heap))
    }
}

pub struct TableExperiment {
    fit: Fit,
    examples: Examples,
    common: Common,
}

impl TableExperiment {
    pub fn new(
        host: &mut dyn Host,
        choice: &Choice,
        new: fn(&Options, &Schema) -> Result<Fit>,
        list: Option<Cell>,
    ) -> Result<TableExperiment> {
        let examples = Examples::new(host, choice, list)?;
        let fit = new(&choice.options(host.heap())?, &examples.table.schema)?;
        Ok(TableExperiment { fit, examples, common: choice.common })
    }
}

impl Experiment for TableExperiment {
    fn strata(&self) -> Vec<u32> {
        self.examples.strata()
    }

    fn example(&self, heap: &mut Heap, number: usize) -> Cell {
        self.examples.term(heap, number)
    }

    fn label(&self, _: &mut Heap, number: usize) -> Cell {
        Cell::count(number + 1)
    }

    fn fit(&self, _: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let predictor = (self.fit)(&self.examples.table, run)?;
        Ok(Box::new(TableModel { schema: self.examples.table.schema.clone(), predictor }))
    }

    fn test(&self, _: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let threads = Some((run.threads / splits.len()).max(1));
        let quiet = Common { explain: false, threads, ..self.common };
        let numbered: Vec<(usize, &Split)> = (1..).zip(splits).collect();
        workers::try_map(run.threads, &numbered, |&(number, split)| {
            run.monitor.progress(&format!("fold {number} of {}", splits.len()));
            let (train, test) = self.examples.table.divide(split);
            let predictor = (self.fit)(&train, &mut Run::new(run.monitor.clone(), &quiet))?;
            let targets = predictor.is_numeric().then(|| test.targets()).flatten();
            let mut report = Report::of_size(predictor.size());
            for (row, &class) in test.classes.iter().enumerate() {
                run.monitor.check()?;
                let actual = targets.as_ref().map_or(class.into(), |targets| targets[row]);
                report.add(actual, predictor.predict(&test.object(row), test.class_count()));
            }
            Ok(report)
        })
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        report_term(heap, report, &self.examples.table.schema.classes)
    }
}
