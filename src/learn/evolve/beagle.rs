//! BEAGLE: for each class, breed a Boolean expression that tells it from the rest.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rand::RngExt;

use super::operators::Selection;
use super::pool::Pool;
use super::{Evolution, Species};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::{Options, Random};
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, conjoin};
use crate::learn::table::data::Table;
use crate::learn::table::predictor::method;
use crate::learn::table::rules::{Rule, RuleList, classes_to_learn};
use crate::term::Result;

pub const BEAGLE: Learner = Learner {
    name: "beagle",
    help: "A Boolean expression for each class, by evolution.",
    options: &["population", "generations", "mutation", "class"],
    new: Constructor::Table(|options, schema| {
        method(Beagle::new(options, schema.only_class(options)?)?, Beagle::fit)
    }),
};

/// An expression has at most this many tests.
const MOST_TESTS: usize = 40;

pub struct Beagle {
    evolution: Evolution,
    class: Option<u32>,
}

/// Relatives share their subexpressions, and with them the rows that those hold of.
struct Expression {
    form: Form,
    rows: FixedBitSet,
    tests: usize,
}

enum Form {
    /// A test of the pool, and whether it is negated.
    Test(usize, bool),
    Join(Operator, [Rc<Expression>; 2]),
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    And,
    Or,
}

struct Expressions<'a> {
    table: &'a Table,
    pool: &'a Pool,
    all: FixedBitSet,
    positives: FixedBitSet,
    negatives: FixedBitSet,
    /// How many errors a test must save to be worth having.
    test_cost: f64,
}

impl Beagle {
    pub fn new(options: &Options, class: Option<u32>) -> Result<Beagle> {
        let defaults = Evolution {
            population: 300,
            generations: 600,
            selection: Selection::Truncation,
            crossover: 1.0,
            mutation: 0.6,
            ..Evolution::DEFAULT
        };
        let evolution = defaults.with(options)?;
        Ok(Beagle { evolution: Evolution { elite: evolution.population / 2, ..evolution }, class })
    }

    /// Forsyth's BEAGLE: evolve an expression for one class, set aside what it covers, and go on.
    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let pool = Pool::new(table, &run.monitor)?;
        let mut list = RuleList::new(table, Vec::new(), self.class);
        let mut left = table.all_rows();
        for class in self.rarest_first(table, &pool, list.default) {
            run.explain(|| format!("Class {}", table.schema.classes[class]));
            let mut species = Expressions::new(table, &pool, &left, class);
            let (best, _) = self.evolution.run(&mut species, Vec::new(), run)?;
            if species.is_mostly_right(&best) {
                left.difference_with(&best.rows);
                list.rules.push(Rule::new(table, species.operands(&best, Operator::And), class));
            }
        }
        list.settle(table, run)?;
        list.warn_if_empty(table, run, "Try a larger population or more generations.");
        Ok(list)
    }

    /// The classes that need an expression. The commonest is left to the default.
    fn rarest_first(&self, table: &Table, pool: &Pool, default: u32) -> Vec<u32> {
        let counts = table.counts(0..table.len());
        let mut classes: Vec<u32> = classes_to_learn(table, self.class).collect();
        classes.retain(|&class| class != default && !pool.attributes.is_empty());
        classes.sort_by_key(|&class| counts[class as usize] as usize);
        classes
    }
}

impl<'a> Expressions<'a> {
    /// Those that tell `class` from the others, among the rows that are `left`.
    fn new(table: &'a Table, pool: &'a Pool, left: &FixedBitSet, class: u32) -> Expressions<'a> {
        let (all, positives) = (table.all_rows(), left & &table.rows_of(class));
        let test_cost = 0.03 * (table.len() as f64).sqrt();
        Expressions { table, pool, all, negatives: left ^ &positives, positives, test_cost }
    }

    fn is_mostly_right(&self, Expression { rows, .. }: &Expression) -> bool {
        rows.intersection_count(&self.positives) > rows.intersection_count(&self.negatives)
    }

    fn test(&self, test: usize, is_negated: bool) -> Rc<Expression> {
        let rows = &self.pool.rows[test];
        let rows = if is_negated { &self.all ^ rows } else { rows.clone() };
        Rc::new(Expression { form: Form::Test(test, is_negated), rows, tests: 1 })
    }

    fn random_test(&self, random: &mut Random) -> Rc<Expression> {
        let test = self.pool.random(random);
        // The pool has the opposite of each comparison already.
        self.test(
            test,
            matches!(self.pool.conditions[test], Condition::Is(..)) && random.random_bool(0.3),
        )
    }

    /// Simplifies as it goes: an operand that changes nothing on the table is left out.
    fn join(&self, operator: Operator, parts: [Rc<Expression>; 2]) -> Rc<Expression> {
        let [a, b] = &parts;
        let mut rows = a.rows.clone();
        match operator {
            Operator::And => rows.intersect_with(&b.rows),
            Operator::Or => rows.union_with(&b.rows),
        }
        let tests = a.tests + b.tests;
        match parts
            .iter()
            .filter(|part| part.rows == rows || tests > MOST_TESTS)
            .min_by_key(|it| it.tests)
        {
            Some(part) => part.clone(),
            None => Rc::new(Expression { form: Form::Join(operator, parts), rows, tests }),
        }
    }

    /// The expression with one of its parts, chosen at random, put through `change`.
    fn changed(
        &self,
        whole: &Rc<Expression>,
        random: &mut Random,
        change: &dyn Fn(&Rc<Expression>, &mut Random) -> Rc<Expression>,
    ) -> Rc<Expression> {
        match (&whole.form, whole.descend(random)) {
            (Form::Join(operator, parts), Some(side)) => {
                let mut parts = parts.clone();
                parts[side] = self.changed(&parts[side], random, change);
                self.join(*operator, parts)
            }
            _ => change(whole, random),
        }
    }

    fn condition(&self, expression: &Expression) -> Condition {
        match expression.form {
            Form::Test(test, false) => self.pool.conditions[test].clone(),
            Form::Test(test, true) => self.pool.conditions[test].clone().negated(),
            Form::Join(Operator::And, _) => {
                Condition::all(self.operands(expression, Operator::And))
            }
            Form::Join(Operator::Or, _) => Condition::Any(self.operands(expression, Operator::Or)),
        }
    }

    fn operands(&self, expression: &Expression, operator: Operator) -> Vec<Condition> {
        let mut operands = Vec::new();
        match &expression.form {
            Form::Join(own, parts) if *own == operator => {
                for operand in parts.iter().flat_map(|part| self.operands(part, operator)) {
                    if operator == Operator::And {
                        conjoin(&mut operands, operand)
                    } else {
                        operands.push(operand)
                    }
                }
            }
            _ => operands.push(self.condition(expression)),
        }
        operands
    }
}

impl Expression {
    /// Which operand to go into, if either, so that each part is as likely to be reached.
    fn descend(&self, random: &mut Random) -> Option<usize> {
        let Form::Join(_, [first, _]) = &self.form else { return None };
        let place = random.random_range(0..2 * self.tests - 1);
        (place > 0).then_some(usize::from(place >= 2 * first.tests))
    }
}

fn any_part(mut whole: &Rc<Expression>, random: &mut Random) -> Rc<Expression> {
    while let (Form::Join(_, parts), Some(side)) = (&whole.form, whole.descend(random)) {
        whole = &parts[side];
    }
    whole.clone()
}

fn any_operator(random: &mut Random) -> Operator {
    if random.random() { Operator::And } else { Operator::Or }
}

impl Species for Expressions<'_> {
    type Individual = Rc<Expression>;

    fn random(&self, random: &mut Random) -> Rc<Expression> {
        let mut expression = self.random_test(random);
        for _ in 0..random.random_range(0..3) {
            expression = self.join(any_operator(random), [expression, self.random_test(random)]);
        }
        expression
    }

    /// A part of one parent takes the place of a part of the other, or is joined to it.
    fn cross(
        &self,
        a: &Rc<Expression>,
        b: &Rc<Expression>,
        random: &mut Random,
    ) -> [Rc<Expression>; 2] {
        [(a, b), (b, a)].map(|(host, donor)| {
            self.changed(host, random, &|part, random| match any_part(donor, random) {
                graft if random.random() => graft,
                graft => self.join(any_operator(random), [part.clone(), graft]),
            })
        })
    }

    fn mutate(&self, expression: &mut Rc<Expression>, random: &mut Random) {
        *expression = self.changed(expression, random, &|part, random| match (
            random.random_range(0..4),
            &part.form,
        ) {
            (0, &Form::Test(test, is_negated)) => {
                self.test(self.pool.near(test, random), is_negated)
            }
            (0, Form::Join(..)) => any_part(part, random),
            (1, _) => self.random_test(random),
            _ => self.join(any_operator(random), [part.clone(), self.random(random)]),
        });
    }

    /// The correlation between the expression and the class, less a little for each test. Accuracy
    /// would favour an expression that is never true of a rare class.
    fn fitness(&mut self, expression: &Rc<Expression>) -> Result<f64> {
        let count = |rows: &FixedBitSet| {
            (expression.rows.intersection_count(rows) as f64, rows.count_ones(..) as f64)
        };
        let ((hits, positives), (false_alarms, negatives)) =
            (count(&self.positives), count(&self.negatives));
        let (all, covered) = (positives + negatives, hits + false_alarms);
        let spread = (covered * (all - covered) * positives * negatives).sqrt().max(1.0);
        let correlation = (hits * negatives - false_alarms * positives) / spread;
        Ok(correlation - 2.0 * self.test_cost * expression.tests as f64 / self.table.len() as f64)
    }

    fn text(&mut self, expression: &Rc<Expression>) -> String {
        self.condition(expression).text(&self.table.schema)
    }
}
