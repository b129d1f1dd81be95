//! A table learner at work on a table.

use std::borrow::Cow;
use std::sync::Arc;

use super::classifier::report_term;
use super::data::Table;
use super::loaded;
use super::model::TableModel;
use super::predictor::{Fit, Predictor};
use super::schema::Schema;
use super::weights::ClassWeights;
use crate::learn::evaluation::{Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::host::Host;
use crate::learn::learner::Choice;
use crate::learn::options::{Common, Options};
use crate::learn::run::Run;
use crate::platform::workers;
use crate::term::{Cell, Error, Heap, Result};

/// The other learners get copies of the rows in place of their weights.
const USING_WEIGHTS: &[&str] =
    &["majority", "id3", "c45", "optimal_tree", "naive_bayes", "knn", "forest"];

/// The examples of an experiment on a table.
pub struct Examples {
    /// It lacks the attributes to `ignore`, and the identifiers.
    pub table: Arc<Table>,
    whole: Arc<Table>,
    /// Their terms, if they were given as a list.
    given: Vec<Cell>,
    identifiers: Vec<usize>,
    class_weights: Option<ClassWeights>,
    uses_weights: bool,
}

impl Examples {
    pub fn new(host: &mut dyn Host, choice: &Choice, list: Option<Cell>) -> Result<Examples> {
        let whole = loaded::training(host, list)?;
        if whole.weights.iter().copied().reduce(f64::max) == Some(0.0) {
            let cause = "every row has the weight 0, so there is nothing to learn from";
            return Err(Error::domain("weight", Cell::count(0)).because(cause));
        }
        let options = choice.options(host.heap())?;
        let attributes = |option: &str| -> Result<Vec<usize>> {
            options
                .list(option)
                .into_iter()
                .map(|name| whole.schema.expect_attribute(options.heap, name))
                .collect()
        };
        let (ignored, used) = (attributes("ignore")?, attributes("use")?);
        let mut identifiers = whole.identifiers();
        identifiers.retain(|at| !ignored.contains(at) && !used.contains(at));
        let mut table = whole.without(&[&ignored[..], &identifiers].concat());
        // This is settled here, so that every fold takes the class alike.
        let is_numeric = options.flag("regress")?.unwrap_or_else(|| whole.has_numeric_class());
        if is_numeric && whole.targets().is_none() {
            return Err(options.invalid("regress", "false here: some classes are not numbers"));
        }
        Arc::make_mut(&mut table.schema).is_class_numeric = Some(is_numeric);
        Ok(Examples {
            class_weights: ClassWeights::new(&options, &table.schema)?,
            uses_weights: USING_WEIGHTS.contains(&choice.learner.name),
            given: options.heap.expect_list(list.unwrap_or(Cell::NIL))?,
            table: Arc::new(table),
            whole,
            identifiers,
        })
    }

    /// A part of the table, with its weights as the learner takes them.
    pub fn weighted<'a>(&self, part: &'a Table) -> Cow<'a, Table> {
        match part.weighted(self.class_weights.as_ref()) {
            Cow::Owned(table) if !self.uses_weights => Cow::Owned(table.repeated().into_owned()),
            table => table,
        }
    }

    /// How many times each row should count in a score that goes by the weights.
    pub fn copies(&self, by_class: bool) -> Vec<usize> {
        let table = &self.table;
        let by_class = self.class_weights.as_ref().filter(|_| by_class);
        if by_class.is_none() && table.weights.is_empty() {
            return Vec::new();
        }
        let (weighted, mut copies) = (table.weighted(by_class), vec![0; table.len()]);
        for (row, count) in weighted.copies().enumerate() {
            copies[weighted.number(row) - 1] = count.max(1);
        }
        copies
    }

    pub fn advise(&self, host: &mut dyn Host, splits: &[Split]) {
        self.whole.note_left_out(host, &self.identifiers);
        if self.whole.schema.has_weights && self.whole.weights.is_empty() {
            host.warn(
                "the weights of the file's rows are not used, since a list or a changed example/2 \
                 has none. Learn from the table as load_table/1 leaves it.",
            );
        }
        if !splits.is_empty()
            && let Some(copies) = self.table.leaked_copies(splits)
        {
            host.warn(&format!(
                "{copies} of the {} rows are copies of others, and so fall on both sides of a \
                 fold, which flatters the score. Remove them, or keep them together with \
                 group(Goal).",
                self.table.len()
            ));
        }
    }

    pub fn strata(&self) -> Vec<u32> {
        self.table.strata()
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

    /// Learns from a part of the table. The model's counts are weights, even if it got copies.
    fn learn(&self, part: &Table, run: &mut Run) -> Result<Box<dyn Predictor>> {
        let examples = &self.examples;
        let mut predictor = (self.fit)(&examples.weighted(part), run)?;
        if !examples.uses_weights
            && let Cow::Owned(weighted) = part.weighted(examples.class_weights.as_ref())
        {
            predictor.recount(&weighted, run)?;
        }
        Ok(predictor)
    }

    fn check_numbers(&self, host: &mut dyn Host, predicts_numbers: bool) {
        if self.examples.table.has_numeric_class() && !predicts_numbers {
            host.warn(
                "the class is numeric, and this learner takes each number for a label. m5, forest \
                 and knn predict numbers; regress(false) says that labels are meant.",
            );
        }
    }
}

impl Experiment for TableExperiment {
    fn advise(&self, host: &mut dyn Host, splits: &[Split]) {
        self.examples.advise(host, splits);
    }

    fn strata(&self) -> Vec<u32> {
        self.examples.strata()
    }

    fn copies(&self, by_class: bool) -> Vec<usize> {
        self.examples.copies(by_class)
    }

    fn example(&self, heap: &mut Heap, number: usize) -> Cell {
        self.examples.term(heap, number)
    }

    fn label(&self, _: &mut Heap, number: usize) -> Cell {
        Cell::count(number + 1)
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let predictor = self.learn(&self.examples.table, run)?;
        self.check_numbers(host, predictor.is_numeric());
        Ok(Box::new(TableModel { schema: self.examples.table.schema.clone(), predictor }))
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let threads = Some((run.threads / splits.len()).max(1));
        let quiet = Common { explain: false, threads, ..self.common };
        let numbered: Vec<(usize, &Split)> = (1..).zip(splits).collect();
        let reports =
            workers::try_map(run.threads, &numbered, |&(number, split)| -> Result<Report> {
                run.monitor.progress(&format!("fold {number} of {}", splits.len()));
                let (train, test) = self.examples.table.divide(split);
                let predictor = self.learn(&train, &mut Run::new(run.monitor.clone(), &quiet))?;
                let targets = predictor.is_numeric().then(|| test.targets()).flatten();
                let mut report = Report::of_size(predictor.size());
                for (row, &class) in test.classes.iter().enumerate() {
                    run.monitor.check()?;
                    let actual = targets.as_ref().map_or(class.into(), |targets| targets[row]);
                    report.add(actual, predictor.predict(&test.object(row), test.class_count()));
                }
                Ok(report)
            })?;
        self.check_numbers(host, reports.iter().all(Report::is_numeric));
        Ok(reports)
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        report_term(heap, report, &self.examples.table.schema.classes)
    }
}
