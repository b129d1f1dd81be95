//! Means, deviations and the test that compares two learners.

use statrs::function::beta::beta_reg;

/// The mean of no numbers is 0.
pub fn mean(numbers: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / f64::max(count, 1.0)
}

/// The mean and the standard deviation of the numbers that are neither missing nor infinite.
pub fn mean_and_deviation(numbers: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    weighted_mean_and_deviation(numbers.map(|number| (number, 1.0)))
}

/// The same, of numbers with their weights.
pub fn weighted_mean_and_deviation(
    numbers: impl Iterator<Item = (f64, f64)> + Clone,
) -> (f64, f64) {
    let known = numbers.filter(|(number, _)| number.is_finite());
    let total = known.clone().map(|(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
    let largest = known.clone().fold(f64::MIN_POSITIVE, |largest, (it, _)| largest.max(it.abs()));
    // Working in units of the largest keeps the squares from overflowing.
    let mean = known.clone().map(|(it, weight)| weight * (it / largest)).sum::<f64>() / total;
    let variance =
        known.map(|(it, weight)| weight * (it / largest - mean).powi(2)).sum::<f64>() / total;
    (mean * largest, variance.sqrt() * largest)
}

/// The standard deviation of whatever the numbers are a sample of.
pub fn sample_deviation(sample: &[f64]) -> f64 {
    let count = sample.len() as f64;
    mean_and_deviation(sample.iter().copied()).1 * (count / (count - 1.0).max(1.0)).sqrt()
}

/// Nadeau and Bengio's corrected paired t-test: the two-sided p of the differences between two
/// learners' scores on the folds of a cross-validation. The folds' training sets overlap, so the
/// variance of the mean is taken to be greater by the ratio of test to training examples.
pub fn corrected_t_test(differences: &[f64]) -> f64 {
    let (folds, mean) = (differences.len() as f64, mean(differences.iter().copied()));
    let variance = sample_deviation(differences).powi(2) * (1.0 / folds + 1.0 / (folds - 1.0));
    let freedom = folds - 1.0;
    let point = freedom / (freedom + mean * mean / variance);
    if point.is_nan() { 1.0 } else { beta_reg(freedom / 2.0, 0.5, point) }
}
