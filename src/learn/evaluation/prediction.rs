//! What a model says of one object.

/// The class of an object for which a user's predicate gave no answer.
pub const NO_ANSWER: u32 = u32::MAX;

pub enum Prediction {
    /// A class, and each class that has any probability.
    Class(u32, Vec<(u32, f64)>),
    Number(f64),
}

impl Prediction {
    pub fn certain(class: u32) -> Prediction {
        Prediction::Class(class, vec![(class, 1.0)])
    }

    /// Probabilities in proportion to the `weights` of the classes. A rule may answer a class that
    /// is not the commonest that it covers: that class is then given as much as the commonest.
    pub fn weighted(class: u32, weights: &[f64]) -> Prediction {
        let most = weights.iter().copied().fold(0.0, f64::max);
        if most <= 0.0 || class as usize >= weights.len() {
            return Prediction::certain(class);
        }
        let weight = |(other, &weight)| (other, if other == class { most } else { weight });
        let mut shares: Vec<_> = (0..).zip(weights).map(weight).filter(|it| it.1 > 0.0).collect();
        let total: f64 = shares.iter().map(|(_, weight)| weight).sum();
        shares.iter_mut().for_each(|(_, weight)| *weight /= total);
        Prediction::Class(class, shares)
    }

    pub fn probability(&self, class: u32) -> f64 {
        let Prediction::Class(_, shares) = self else { return 0.0 };
        shares.iter().find(|share| share.0 == class).map_or(0.0, |share| share.1)
    }
}
