//! Aggregates: one number for each example, from its rows of bindings.

use super::Bindings;

/// The last four take the numbers of a variable, and pass over its other values.
#[derive(Clone, Copy, PartialEq)]
pub enum Aggregate {
    Count,
    Sum,
    Mean,
    Min,
    Max,
}

/// What the aggregates of one example come from.
#[derive(Clone, Copy)]
pub struct Summary {
    count: f64,
    sum: f64,
    min: f64,
    max: f64,
}

impl Aggregate {
    /// NaN where it has no value, as the mean of nothing has none.
    pub fn of(self, summary: &Summary) -> f64 {
        match self {
            Aggregate::Count => summary.count,
            Aggregate::Sum => summary.sum,
            _ if summary.count == 0.0 => f64::NAN,
            Aggregate::Mean => summary.sum / summary.count,
            Aggregate::Min => summary.min,
            Aggregate::Max => summary.max,
        }
    }
}

impl Bindings {
    /// Sums up some rows for each of so many examples. `numbers` has a number or NaN for each row
    /// of the table. With none, the rows are only counted.
    pub fn summaries(
        &self,
        examples: usize,
        rows: &[u32],
        numbers: Option<&[f64]>,
    ) -> Vec<Summary> {
        let empty = Summary { count: 0.0, sum: 0.0, min: f64::INFINITY, max: f64::NEG_INFINITY };
        let mut summaries = vec![empty; examples];
        for &row in rows {
            let number = numbers.map_or(0.0, |numbers| numbers[row as usize]);
            if !number.is_nan() {
                let summary = &mut summaries[self.origins[row as usize] as usize];
                summary.count += 1.0;
                summary.sum += number;
                summary.min = summary.min.min(number);
                summary.max = summary.max.max(number);
            }
        }
        summaries
    }
}
