//! Every attribute as a number for each row, with nothing missing, as Wang and Witten's M5' has it.

use super::Variable;
use crate::learn::statistics::{mean, mean_and_deviation};
use crate::learn::table::condition::{Condition, Order};
use crate::learn::table::data::{MISSING, Table, majority, tidy};
use crate::learn::table::ranges::equal_frequency;

/// The values of a nominal attribute are merged into at most this many steps.
const MOST_STEPS: usize = 40;

pub struct Input {
    pub attribute: usize,
    /// For each row, its number, or the step of its value.
    pub numbers: Vec<f64>,
    /// For a nominal attribute, the step of each value. Steps go up with the mean of the class.
    steps: Vec<usize>,
    /// The mean, or the code of the commonest value.
    pub usual: f64,
}

/// What a formula may have a term for: a numeric input, or whether a nominal one is above a step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature {
    pub input: usize,
    pub step: Option<usize>,
}

impl Input {
    /// `None` if the attribute has fewer than two values.
    pub fn new(table: &Table, attribute: usize, targets: &[f64]) -> Option<Input> {
        let (column, arity) = (&table.columns[attribute], table.arity(attribute));
        if arity < 2 {
            return None;
        }
        if table.is_numeric(attribute) {
            let numbers = column.codes.iter().map(|&code| column.decode(code));
            let usual = tidy(mean_and_deviation(numbers.clone()).0);
            let numbers = numbers.map(|it| if it.is_finite() { it } else { usual }).collect();
            return Some(Input { attribute, numbers, steps: Vec::new(), usual });
        }
        let (mut sizes, mut sums) = (vec![0.0; arity], vec![0.0; arity]);
        for (&code, target) in column.codes.iter().zip(targets).filter(|it| *it.0 != MISSING) {
            sizes[code as usize] += 1.0;
            sums[code as usize] += target;
        }
        let overall = mean(targets.iter().copied());
        let mean =
            |value: usize| if sizes[value] > 0.0 { sums[value] / sizes[value] } else { overall };
        let mut order: Vec<usize> = (0..arity).collect();
        order.sort_by(|&a, &b| mean(a).total_cmp(&mean(b)));
        let ends =
            equal_frequency(&order.iter().map(|&it| sizes[it]).collect::<Vec<_>>(), MOST_STEPS);
        let mut steps = vec![0; arity];
        for (rank, value) in order.into_iter().enumerate() {
            steps[value] = ends.partition_point(|&end| end < rank);
        }
        let usual = majority(&sizes);
        let step = |&code: &u32| steps[if code == MISSING { usual } else { code } as usize] as f64;
        let numbers = column.codes.iter().map(step).collect();
        Some(Input { attribute, numbers, steps, usual: usual.into() })
    }

    /// All its features, if it is number `input`.
    pub fn features(&self, input: usize) -> Vec<Feature> {
        match self.steps.iter().max() {
            None => vec![Feature { input, step: None }],
            Some(&top) => (0..top).map(|step| Feature { input, step: Some(step) }).collect(),
        }
    }

    /// The question that parts the numbers up to `low` from those from `high` on, and its feature.
    pub fn question(&self, input: usize, low: f64, high: f64) -> (Condition, Feature) {
        if self.steps.is_empty() {
            let middle = Some(tidy(low / 2.0 + high / 2.0)).filter(|it| (low..high).contains(it));
            let condition =
                Condition::Compare(self.attribute, Order::AtMost, middle.unwrap_or(low));
            return (condition, Feature { input, step: None });
        }
        let step = low as usize;
        let condition = Condition::one_of(self.attribute, self.values(|other| other <= step));
        (condition, Feature { input, step: Some(step) })
    }

    fn values(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<u32> {
        (0..).zip(&self.steps).filter(|(_, step)| is_wanted(**step)).map(|(code, _)| code).collect()
    }
}

impl Feature {
    pub fn of(self, inputs: &[Input], row: u32) -> f64 {
        let number = inputs[self.input].numbers[row as usize];
        self.step.map_or(number, |step| f64::from(number > step as f64))
    }

    pub(super) fn variable(self, inputs: &[Input]) -> Variable {
        let input = &inputs[self.input];
        let values = input.values(|other| self.step.is_some_and(|step| other > step));
        Variable { attribute: input.attribute, values }
    }
}
