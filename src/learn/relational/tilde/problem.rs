//! What a tree is grown from: the examples with their answers, and the language.

use super::model::LogicalTree;
use super::query::{Step, Variable};
use super::scope::{OpenMode, open_modes};
use super::scores::Answers;
use super::{Settings, Tilde, terms};
use crate::learn::relational::budget::Budget;
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::database::Source;
use crate::learn::relational::problem::{Example, Examples, Role, Task};
use crate::learn::relational::proof::{Prover, Value};
use crate::learn::run::Run;
use crate::learn::table::data::Table;
use crate::learn::table::schema::Schema;
use crate::learn::table::symbol::Symbol;
use crate::machine::Driver;
use crate::term::{Cell, Error, Heap, Result};

/// The default of `min_leaf`, for classes and for numbers.
const FEWEST_OF_CLASSES: usize = 2;
const FEWEST_OF_NUMBERS: usize = 5;
/// A column with more values than this is no class.
const MOST_CLASSES: usize = 1000;
/// The squares of larger numbers would overflow.
const LARGEST_ANSWER: f64 = 1e140;

/// Atoms of the target, each with its answer.
pub struct Labelled {
    pub atoms: Vec<Example>,
    /// It has no attributes.
    pub labels: Table,
    /// The argument that holds the answer. With none, the answers are `pos` and `neg`.
    pub answer: Option<usize>,
    pub source: Option<Source>,
}

/// All that growing a tree needs to know.
pub struct Problem<'a> {
    pub settings: &'a Settings,
    task: &'a Task,
    examples: &'a Labelled,
    /// The values of the head's variables in each example that fits the head.
    rows: Vec<Option<Vec<Value>>>,
    pub answers: Answers,
    pub modes: Vec<OpenMode>,
    /// The value of `?`.
    pub missing: Value,
    pub aggregates: bool,
    pub min_leaf: usize,
}

impl Labelled {
    pub fn signed(examples: &Examples) -> Labelled {
        let mut schema = Schema::default();
        schema.classes = ["pos", "neg"].map(|sign| Symbol::Word(sign.into())).into_iter().collect();
        let classes = (0..examples.all.len()).map(|number| u32::from(number >= examples.positives));
        let labels = Table::new(schema, Vec::new(), classes.collect());
        Labelled { atoms: examples.all.clone(), labels, answer: None, source: None }
    }

    /// `values` are in the order in which reports give them.
    pub fn answered(
        task: &Task,
        atoms: Vec<Example>,
        answer: usize,
        values: &[Value],
        regresses: Option<bool>,
    ) -> Result<Labelled> {
        let (mut schema, heap) = (Schema::default(), &mut Heap::default());
        let mut code = |value: Value| {
            let term = task.values.lock().load(heap, value);
            schema.classes.add_term(heap, term)
        };
        values.iter().for_each(|&value| _ = code(value));
        let classes = atoms.iter().map(|atom| code(atom[answer])).collect();
        schema.is_class_numeric = regresses;
        let labels = Table::new(schema, Vec::new(), classes);
        let name = task.target.name.into();
        let is_sound =
            |numbers: Vec<f64>| numbers.iter().all(|number| number.abs() < LARGEST_ANSWER);
        if (regresses == Some(true) || labels.has_numeric_class())
            && !labels.targets().is_some_and(is_sound)
        {
            return Err(Error::domain("numeric_class", name)
                .because("some of its values are no numbers, or too large"));
        } else if !labels.has_numeric_class() && labels.class_count() > MOST_CLASSES {
            let cause = format!(
                "it has {} values, and a class may have {MOST_CLASSES}",
                labels.class_count()
            );
            return Err(Error::domain("class_column", name).because(cause));
        }
        Ok(Labelled { atoms, labels, answer: Some(answer), source: None })
    }

    pub fn is_numeric(&self) -> bool {
        self.answer.is_some() && self.labels.has_numeric_class()
    }
}

impl<'a> Problem<'a> {
    pub fn new(settings: &'a Settings, task: &'a Task, examples: &'a Labelled) -> Problem<'a> {
        let (labels, head) = (&examples.labels, task.general_head());
        let (answers, fewest) = match labels.targets().filter(|_| examples.is_numeric()) {
            Some(numbers) => (Answers::Numbers(numbers), FEWEST_OF_NUMBERS),
            None => (
                Answers::Classes { classes: labels.classes.clone(), count: labels.class_count() },
                FEWEST_OF_CLASSES,
            ),
        };
        let row = |atom: &Example| task.slot_values(head, &atom[..task.target.arity]);
        Problem {
            settings,
            task,
            examples,
            rows: examples.atoms.iter().map(row).collect(),
            answers,
            modes: open_modes(task),
            missing: task.values.lock().intern(&Heap::default(), "?".into()),
            aggregates: settings.aggregates.unwrap_or(examples.source.is_some()),
            min_leaf: settings.min_leaf.unwrap_or(fewest),
        }
    }

    pub fn task(&self) -> &Task {
        self.task
    }

    pub fn classes(&self) -> &[u32] {
        &self.examples.labels.classes
    }

    pub fn schema(&self) -> &Schema {
        &self.examples.labels.schema
    }

    pub fn source(&self) -> Option<&Source> {
        self.examples.source.as_ref()
    }

    /// So much work, times `effort(N)`.
    pub fn allowance(&self, work: u64) -> u64 {
        (work as f64 * self.task.settings.effort) as u64
    }

    pub fn bindings(&self, examples: &[usize]) -> Bindings {
        let rows = examples
            .iter()
            .enumerate()
            .filter_map(|(place, &it)| Some((place, self.rows[it].as_ref()?)));
        Bindings::new(self.task.general_head().slots.len(), rows)
    }

    /// No test may see the answer.
    pub fn head_variables(&self) -> Vec<Variable> {
        let variable = |(slot, &(role, kind)): (usize, &(Role, _))| {
            let is_input = self.examples.answer != Some(slot);
            let is_label = role == Role::Constant || !self.task.has_individuals(kind);
            Variable { kind, is_shared: is_input, is_label: is_input && is_label }
        };
        self.task.general_head().slots.iter().enumerate().map(variable).collect()
    }

    /// The head, and its variables. That of a column has the answer after them.
    pub fn head(&self, heap: &mut Heap) -> (Cell, Vec<Cell>) {
        let (head, slots) = self.task.relations[self.task.general_head().relation].load(heap);
        let args = [&slots[..], &[heap.new_var()]].concat();
        let head = if self.source().is_some() {
            heap.compound(self.task.target.name, &args)
        } else {
            head
        };
        (head, slots.to_vec())
    }

    /// Whether a step keeps within the bounds of a closed bias.
    pub fn allows(&self, step: &Step) -> bool {
        let settings = &self.task.settings;
        let variables = self.task.general_head().slots.len() + step.variables.len();
        let calls =
            step.literals.iter().filter(|literal| !literal.relation.is_comparison()).count();
        !self.task.bias.is_closed
            || (variables <= settings.max_variables && calls < settings.clause_length)
    }

    /// Learns a tree from the examples with these numbers.
    pub fn learn(
        &self,
        prover: &mut Prover,
        examples: &[usize],
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<LogicalTree> {
        prover.policy.keeps_repeats = self.aggregates;
        let fitting =
            Vec::from_iter(examples.iter().copied().filter(|&it| self.rows[it].is_some()));
        let tree = Tilde::new(self, prover, run, budget).learn(&fitting)?;
        let mut heap = Heap::default();
        let (head, root) = terms::with_goals(self, &mut heap, &tree);
        let mut schema = Schema::default();
        if !self.answers.are_numbers() {
            schema.classes = self.schema().classes.clone();
        }
        Ok(LogicalTree {
            heap,
            head,
            root,
            answer: self.examples.answer,
            schema,
            source: self.source().cloned(),
        })
    }

    /// The same, and once more if the background has turned out to have side effects.
    pub fn learn_on(
        &self,
        driver: &mut dyn Driver,
        examples: &[usize],
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<LogicalTree> {
        loop {
            let known = self.task.impure_predicates();
            let tree =
                self.learn(&mut Prover::new(self.task, &[], driver, 1), examples, run, budget)?;
            let called = tree.called();
            if self
                .task
                .impure_predicates()
                .iter()
                .all(|it| known.contains(it) || !called.contains(it))
            {
                return Ok(tree);
            }
        }
    }
}
