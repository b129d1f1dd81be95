//! Classifying by distance: to the nearest examples, or to a prototype of each class.

mod nearest;
mod neighbours;
mod prototypes;

pub use neighbours::{KNN, Neighbours};
pub use prototypes::{CENTROID, Prototypes};

/// The mean and the standard deviation of the numbers that are not missing.
fn mean_and_deviation(numbers: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let known = numbers.filter(|number| !number.is_nan());
    let count = known.clone().count().max(1) as f64;
    let largest = known.clone().fold(f64::MIN_POSITIVE, |largest, it| largest.max(it.abs()));
    // Working in units of the largest keeps the squares from overflowing.
    let mean = known.clone().map(|it| it / largest).sum::<f64>() / count;
    let variance = known.map(|it| (it / largest - mean).powi(2)).sum::<f64>() / count;
    (mean * largest, variance.sqrt() * largest)
}
