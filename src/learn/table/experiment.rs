//! A table learner at work on a table.

use std::sync::Arc;

use super::data::Table;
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

pub struct TableExperiment {
    fit: Fit,
    /// It lacks the attributes to `ignore`.
    table: Arc<Table>,
    common: Common,
}

impl TableExperiment {
    pub fn new(
        host: &mut dyn Host,
        choice: &Choice,
        new: fn(&Options, &Schema) -> Result<Fit>,
        examples: Option<Cell>,
    ) -> Result<TableExperiment> {
        let table = loaded::training(host, examples)?;
        let options = choice.options(host.heap())?;
        let attribute = |name| table.schema.expect_attribute(options.heap, name);
        let ignored: Vec<usize> =
            options.list("ignore").into_iter().map(attribute).collect::<Result<_>>()?;
        let table = if ignored.is_empty() { table } else { Arc::new(table.without(&ignored)) };
        Ok(TableExperiment { fit: new(&options, &table.schema)?, table, common: choice.common })
    }
}

impl Experiment for TableExperiment {
    fn strata(&self) -> Vec<u32> {
        self.table.classes.clone()
    }

    fn fit(&self, _: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let predictor = (self.fit)(&self.table, run)?;
        Ok(Box::new(TableModel { schema: self.table.schema.clone(), predictor }))
    }

    fn test(&self, _: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let threads = Some((run.threads / splits.len()).max(1));
        let quiet = Common { explain: false, threads, ..self.common };
        let numbered: Vec<(usize, &Split)> = (1..).zip(splits).collect();
        workers::try_map(run.threads, &numbered, |&(number, split)| {
            run.monitor.progress(&format!("fold {number} of {}", splits.len()));
            let (train, test) = self.table.divide(split);
            let predictor = (self.fit)(&train, &mut Run::new(run.monitor.clone(), &quiet))?;
            let mut report = Report::new(test.class_count(), predictor.size());
            for (row, &class) in test.classes.iter().enumerate() {
                run.monitor.check()?;
                let predicted = predictor.classify(&test.object(row), test.class_count());
                report.record(class as usize, predicted as usize);
            }
            Ok(report)
        })
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        super::model::report_term(heap, report, &self.table.schema.classes)
    }
}
