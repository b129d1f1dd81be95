//! Every learner. Nothing in `learn` imports this: a learner that runs others is handed the list.

use super::learner::Learner;
use super::table::{baseline, bayes, forest, instances, m5, rules, tree, user};
use super::{auto, evolve, relational};

pub const LEARNERS: &[Learner] = &[
    baseline::MAJORITY,
    tree::ID3,
    tree::C45,
    tree::OPTIMAL_TREE,
    forest::FOREST,
    m5::M5,
    bayes::NAIVE_BAYES,
    rules::CN2,
    rules::AQ,
    rules::FIND_S,
    rules::CANDIDATE_ELIMINATION,
    rules::CONCEPT_TREE,
    instances::KNN,
    instances::CENTROID,
    evolve::BEAGLE,
    evolve::GENETIC_RULES,
    evolve::CLASSIFIER_SYSTEM,
    relational::FOIL,
    relational::PROGOL,
    relational::CIGOL,
    relational::SMALLEST,
    relational::TILDE,
    auto::AUTO,
    user::PROLOG,
];
