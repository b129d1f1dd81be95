//! AQ: for each class, rules that cover no other, each searched for around one seed example.

use super::beam::{BeamSearch, Candidate, Heuristic};
use super::seeds::cover_from_seeds;
use super::slots::{Coverage, Slots};
use super::{Pruning, Rule, RuleList};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::data::Table;
use crate::learn::table::predictor::method;
use crate::term::Result;

pub const AQ: Learner = Learner {
    name: "aq",
    help: "Rules for each class that cover no other, each grown around one example.",
    options: &["beam", "class", "prune"],
    new: Constructor::Table(|options, schema| {
        method(Aq::new(options, schema.only_class(options)?)?, Aq::fit)
    }),
};

pub struct Aq {
    beam: usize,
    class: Option<u32>,
    prunes: bool,
}

impl Aq {
    pub fn new(options: &Options, class: Option<u32>) -> Result<Aq> {
        let beam = options.count("beam", 1..=1000)?.unwrap_or(5);
        Ok(Aq { beam, class, prunes: options.flag("prune")?.unwrap_or(false) })
    }

    /// Michalski's AQ: for each seed, the best rule that covers it and no negative.
    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let slots = &Slots::new(table, &run.monitor)?;
        let rules = cover_from_seeds(table, self.class, run, |seed, left, run| {
            let (class, width) = (table.classes[seed], self.beam);
            let star = BeamSearch { slots, class, width, seed: Some(seed), heuristic: Consistency };
            let Some(best) = star.learn_one_rule(left, run)? else {
                run.observer.dead_end("No rule covers it and no other class");
                return Ok(Vec::new());
            };
            if run.is_explaining() {
                run.observer.rule(&table.schema, &Rule::new(table, best.conditions.clone(), class));
            }
            Ok(vec![best.conditions])
        })?;
        let mut list = RuleList::new(table, rules, self.class);
        if self.prunes {
            Pruning::by_description_length(table).prune(&mut list, table, run)?;
        }
        Ok(list)
    }
}

/// A rule must cover no negative. Laplace's estimate leads the search there.
struct Consistency;

impl Heuristic for Consistency {
    fn score(&self, Coverage { positives, negatives }: Coverage) -> f64 {
        f64::from(positives + 1) / f64::from(positives + negatives + 2)
    }

    fn accepts(&self, candidate: &Candidate) -> bool {
        candidate.coverage.negatives == 0
    }
}
