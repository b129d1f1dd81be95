//! The settings of the relational learners, from `set/2` or from options. The names are Aleph's.

use crate::learn::options::Options;
use crate::term::Result;

/// What a proof may spend for each unit of Aleph's `depth`.
const INFERENCES_PER_DEPTH: u64 = 2000;
/// Searches recurse once for each literal.
const LONGEST_CLAUSE: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Evaluation {
    /// Positives, less negatives, less length.
    Compression,
    /// Positives less negatives.
    Coverage,
    Accuracy,
    Laplace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    /// Shorter clauses first, and among those the best.
    BreadthFirst,
    BestFirst,
}

#[derive(Clone)]
pub struct Settings {
    /// How many literals may lie between a variable and the head.
    pub variable_depth: usize,
    /// The head counts.
    pub clause_length: usize,
    pub nodes: usize,
    pub noise: usize,
    pub min_positives: usize,
    pub min_accuracy: f64,
    pub min_score: f64,
    pub max_variables: usize,
    pub sample_size: usize,
    /// `None` leaves the choice to the predicate that was called.
    pub evaluation: Option<Evaluation>,
    pub search: Strategy,
    pub negation: bool,
    /// The bound on one call of the background.
    pub inferences: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            variable_depth: 2,
            clause_length: 4,
            nodes: 5000,
            noise: 0,
            min_positives: 1,
            min_accuracy: 0.0,
            min_score: f64::NEG_INFINITY,
            max_variables: usize::MAX,
            sample_size: 6,
            evaluation: None,
            search: Strategy::BreadthFirst,
            negation: true,
            inferences: 10 * INFERENCES_PER_DEPTH,
        }
    }
}

impl Settings {
    /// Takes over the settings that `options` has.
    pub fn apply(&mut self, options: &Options) -> Result<()> {
        for (name, setting, range) in [
            ("i", &mut self.variable_depth, 0..=LONGEST_CLAUSE),
            ("clauselength", &mut self.clause_length, 1..=LONGEST_CLAUSE),
            ("max_vars", &mut self.max_variables, 1..=usize::MAX),
        ] {
            *setting = options.count(name, range)?.unwrap_or(*setting);
        }
        for (name, setting) in [
            ("nodes", &mut self.nodes),
            ("noise", &mut self.noise),
            ("minpos", &mut self.min_positives),
            ("samplesize", &mut self.sample_size),
        ] {
            let is_endless = options.get(name) == Some("inf".into());
            *setting = if is_endless {
                u32::MAX as usize
            } else {
                options.count(name, 0..)?.unwrap_or(*setting)
            };
        }
        self.min_accuracy = options.number("minacc", 0.0..=1.0)?.unwrap_or(self.min_accuracy);
        self.min_score = options.number("minscore", ..)?.unwrap_or(self.min_score);
        self.negation = options.flag("negation")?.unwrap_or(self.negation);
        let by_depth = options
            .count("depth", 1..=u32::MAX as usize)?
            .map(|depth| depth as u64 * INFERENCES_PER_DEPTH);
        let by_count = options.count("inferences", 1..=1 << 40)?.map(|count| count as u64);
        self.inferences = by_count.or(by_depth).unwrap_or(self.inferences);

        use Evaluation::{Accuracy, Compression, Coverage, Laplace};
        let evaluations = [
            ("compression", Compression),
            ("coverage", Coverage),
            ("accuracy", Accuracy),
            ("laplace", Laplace),
        ];
        self.evaluation = options.choice("evalfn", &evaluations)?.or(self.evaluation);
        let searches = [("bf", Strategy::BreadthFirst), ("heuristic", Strategy::BestFirst)];
        self.search = options.choice("search", &searches)?.unwrap_or(self.search);
        Ok(())
    }
}
