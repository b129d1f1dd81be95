//! Classifying by distance: to the nearest examples, or to a prototype of each class.

mod nearest;
mod neighbours;
mod prototypes;

pub use neighbours::{KNN, Neighbours};
pub use prototypes::{CENTROID, Prototypes};
