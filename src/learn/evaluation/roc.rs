//! The receiver operating characteristic of one class against the rest.

use crate::learn::statistics::mean;

/// A report keeps about this many points of a curve.
const MOST_POINTS: usize = 100;

/// The false and true positive rates, as the threshold on the class's probability falls.
pub struct Roc(Vec<(f64, f64)>);

impl Roc {
    /// `scored` has the probability and the truth for some of the examples. The rest scored 0.
    pub fn new(mut scored: Vec<(f64, bool)>, positives: usize, negatives: usize) -> Option<Roc> {
        if positives == 0 || negatives == 0 {
            return None;
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut points, mut wrong, mut right) = (vec![(0.0, 0.0)], 0, 0);
        for tied in scored.chunk_by(|a, b| a.0 == b.0) {
            let found = tied.iter().filter(|(_, is_positive)| *is_positive).count();
            (wrong, right) = (wrong + tied.len() - found, right + found);
            points.push((wrong as f64 / negatives as f64, right as f64 / positives as f64));
        }
        points.push((1.0, 1.0));
        points.dedup();
        Some(Roc(points))
    }

    pub fn area(&self) -> f64 {
        let trapezium =
            |pair: &[(f64, f64)]| (pair[1].0 - pair[0].0) * (pair[0].1 + pair[1].1) / 2.0;
        self.0.windows(2).map(trapezium).sum()
    }

    /// Enough points to draw the mean of several curves, which is taken vertically.
    pub fn mean_points(curves: &[Roc]) -> Vec<(f64, f64)> {
        if let [only] = curves {
            return only.points();
        }
        let rates = (0..=MOST_POINTS / 2).map(|step| step as f64 / (MOST_POINTS / 2) as f64);
        let point = |rate: f64| (rate, mean(curves.iter().map(|curve| curve.height(rate))));
        let mut points = Vec::from_iter([(0.0, 0.0)].into_iter().chain(rates.map(point)));
        points.dedup();
        points
    }

    /// The highest true positive rate at a false positive rate.
    fn height(&self, rate: f64) -> f64 {
        let after = self.0.partition_point(|&(x, _)| x <= rate);
        let (x, y) = self.0[after - 1];
        self.0.get(after).map_or(y, |(next_x, next_y)| y + (next_y - y) * (rate - x) / (next_x - x))
    }

    fn points(&self) -> Vec<(f64, f64)> {
        let step = |&mut (x, y): &mut (f64, f64)| ((x + y) / 2.0 * MOST_POINTS as f64) as usize;
        let mut points = self.0.clone();
        points.dedup_by_key(step);
        points
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_area_is_the_chance_that_a_positive_outranks_a_negative(
            positives in prop::collection::vec(0..5u8, 1..20),
            negatives in prop::collection::vec(0..5u8, 1..20),
        ) {
            let half_wins = |p: &u8| negatives.iter().map(|n| p.cmp(n) as i32 + 1).sum::<i32>();
            let pairs = (positives.len() * negatives.len()) as f64;
            let expected = f64::from(positives.iter().map(half_wins).sum::<i32>()) / 2.0 / pairs;
            let scored = positives.iter().map(|&p| (f64::from(p), true));
            let scored = scored.chain(negatives.iter().map(|&n| (f64::from(n), false)));
            let scored = scored.filter(|it| it.0 > 0.0).collect();
            let area = Roc::new(scored, positives.len(), negatives.len()).unwrap().area();
            prop_assert!((area - expected).abs() < 1e-9);
        }
    }
}
