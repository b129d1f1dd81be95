//! `prolog(Fit, Predict)`: a learner that the user wrote in Prolog.

use std::sync::Arc;

use super::classifier::{Classifier, TARGET, evaluate, report_term};
use super::context;
use super::data::Table;
use super::experiment::Examples;
use super::model::assert_clauses;
use super::schema::Schema;
use super::symbol::{Dictionary, written};
use crate::learn::evaluation::{NO_ANSWER, Prediction, Report, Split};
use crate::learn::experiment::{Experiment, Model};
use crate::learn::goal::{call_once, template};
use crate::learn::host::Host;
use crate::learn::learner::{Choice, Constructor, Learner};
use crate::learn::options::finite;
use crate::learn::run::Run;
use crate::machine::with_deadline;
use crate::syntax::{Syntax, portray_clause};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const PROLOG: Learner = Learner {
    name: "prolog",
    help: "prolog(Fit, Predict) is a learner of your own: call(Fit, Examples, Model) learns, and \
           call(Predict, Model, Object, Class) answers. Options go in a third argument.",
    options: &[],
    new: Constructor::General { arguments: &["Fit", "Predict"], new: UserLearner::start },
};

struct UserLearner {
    time_limit: Option<f64>,
    fit: Cell,
    predict: Cell,
    examples: Examples,
}

/// The term `prolog(Context, Predict, Model)`.
pub struct UserModel {
    schema: Arc<Schema>,
    is_numeric: bool,
    predict: Cell,
    model: Cell,
    /// The length of the user's model if it is a list, and else 1.
    size: usize,
}

impl UserLearner {
    fn start(
        host: &mut dyn Host,
        choice: &Choice,
        list: Option<Cell>,
    ) -> Result<Box<dyn Experiment>> {
        let goals = host.heap().args(choice.term);
        let (fit, predict) = (goals[0], goals[1]);
        host.heap().expect_callable(fit).and(host.heap().expect_callable(predict))?;
        let (examples, time_limit) = (Examples::new(host, choice, list)?, choice.common.time_limit);
        Ok(Box::new(UserLearner { fit, predict, examples, time_limit }))
    }

    fn learn(&self, host: &mut dyn Host, table: &Table) -> Result<UserModel> {
        let examples = self.examples.weighted(table).examples(host.heap())?;
        let model = call_once(host, self.fit, &[examples])?.ok_or_else(|| {
            let cause = format!("call(Fit, Examples, Model) failed on {} examples", table.len());
            Error::domain("goal_that_succeeds", self.fit).because(cause)
        })?;
        let is_numeric = self.examples.table.has_numeric_class();
        Ok(UserModel::new(host.heap(), table.schema.clone(), is_numeric, self.predict, model))
    }
}

impl Experiment for UserLearner {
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
        let deadline = run.monitor.deadline();
        let model = with_deadline(host, deadline, |host| self.learn(host, &self.examples.table))?;
        run.explain(|| format!("Fit gave {}", written(host.heap(), model.model)));
        Ok(Box::new(model))
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let (mut reports, mut unanswered) = (Vec::new(), 0);
        for split in splits {
            let (mark, (train, test)) = (host.heap().mark(), self.examples.table.divide(split));
            let deadline = run.monitor.for_part(self.time_limit).deadline();
            let model = with_deadline(host, deadline, |host| self.learn(host, &train))?;
            let mut classes = test.schema.classes.clone();
            let targets = model.is_numeric.then(|| test.targets()).flatten();
            let mut report = Report::of_size(model.size);
            for (row, &class) in test.classes.iter().enumerate() {
                let example = test.example(row, host.heap());
                let object = host.heap().args(example)[1];
                let mut prediction = model.predict(host, object, &[], &mut classes)?;
                if let Prediction::Class(answer, _) = prediction
                    && answer as usize >= test.class_count()
                {
                    (prediction, unanswered) = (Prediction::certain(NO_ANSWER), unanswered + 1);
                }
                report.add(targets.as_ref().map_or(class.into(), |it| it[row]), prediction);
            }
            reports.push(report);
            host.heap().release(mark);
        }
        if unanswered > 0 {
            let goal = written(host.heap(), self.predict);
            host.warn(&format!(
                "{goal} failed, or gave a class that no example has, for \
                {unanswered} of the examples. They count as wrong, under the class ?."
            ));
        }
        Ok(reports)
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        report_term(heap, report, &self.examples.table.schema.classes)
    }
}

impl UserModel {
    fn new(
        heap: &Heap,
        schema: Arc<Schema>,
        is_numeric: bool,
        predict: Cell,
        model: Cell,
    ) -> UserModel {
        let size = heap.expect_list(model).map_or(1, |list| list.len());
        UserModel { schema, is_numeric, predict, model, size }
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Option<UserModel> {
        let [context, predict, model] = heap.match_compound(term, PROLOG.name)?;
        if !heap.is_ground(context) || heap.is_cyclic(context) {
            return None;
        }
        let schema = context::schema(heap, context)?;
        let is_numeric = schema.classes.len() == 0;
        Some(UserModel::new(heap, Arc::new(schema), is_numeric, predict, model))
    }
}

impl Classifier for UserModel {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn size(&self) -> usize {
        self.size
    }

    fn is_numeric(&self) -> bool {
        self.is_numeric
    }

    fn predict(
        &self,
        host: &mut dyn Host,
        object: Cell,
        _: &[[Cell; 2]],
        classes: &mut Dictionary,
    ) -> Result<Prediction> {
        let (answer, heap) = (call_once(host, self.predict, &[self.model, object])?, &*host.heap());
        if self.is_numeric {
            let number = answer.and_then(|answer| finite(heap, answer));
            return number.map(Prediction::Number).ok_or_else(|| {
                let cause = format!(
                    "the class is numeric, and it gave {} no number",
                    written(heap, object)
                );
                Error::domain("goal_that_predicts", self.predict).because(cause)
            });
        }
        let class = answer.filter(|&class| heap.is_ground(class) && !heap.is_cyclic(class));
        Ok(Prediction::certain(class.map_or(NO_ANSWER, |class| classes.add_term(heap, class))))
    }
}

impl Model for UserModel {
    fn to_term(&self, heap: &mut Heap) -> Result<Cell> {
        let items = context::items(heap, &self.schema, self.is_numeric);
        let context = heap.list(&items);
        Ok(heap.compound(PROLOG.name, &[context, self.predict, self.model]))
    }

    fn assert(&self, host: &mut dyn Host, _: Cell, name: Option<Atom>) -> Result<()> {
        let (heap, name) = (host.heap(), name.unwrap_or(TARGET.into()));
        let [object, class] = [heap.new_var(), heap.new_var()];
        let values = [
            ("Predict", self.predict),
            ("Model", self.model),
            ("Object", object),
            ("Class", class),
        ];
        let body = template(heap, "call(Predict, Model, Object, First), !, Class = First", &values);
        let head = heap.compound(name, &[object, class]);
        let clause = heap.clause(head, &[body]);
        assert_clauses(host, name, &[clause])
    }

    fn text(&self, host: &mut dyn Host) -> Result<String> {
        portray_clause(host.heap(), &Syntax::default(), self.model, &[])
    }

    fn evaluate(&self, host: &mut dyn Host, examples: Cell) -> Result<Cell> {
        evaluate(host, self, examples)
    }
}
