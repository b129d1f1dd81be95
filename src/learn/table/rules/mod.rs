//! The learners that build lists of rules.

mod aq;
mod beam;
mod cn2;
mod concepts;
mod generality;
mod observer;
mod prune;
mod seeds;
mod selectors;
mod version_space;

pub use aq::AQ;
pub use cn2::CN2;
pub use concepts::{CONCEPT_TREE, ConceptTree};
pub use generality::is_more_general;
pub use prune::Pruning;
pub use version_space::{CANDIDATE_ELIMINATION, FIND_S, VersionSpace};

use super::data::Table;
pub use super::rule_list::{Rule, RuleList};

/// The `only` class, or else each in turn.
pub fn classes_to_learn(table: &Table, only: Option<u32>) -> impl Iterator<Item = u32> {
    (0..table.class_count() as u32).filter(move |&class| only.is_none_or(|only| only == class))
}
