//! AQ: for each class, rules that cover no other, each searched for around one seed example.

use super::beam::{BeamSearch, Candidate, Heuristic};
use super::seeds::{Cover, cover_from_seeds, rules_by};
use super::selectors::{Coverage, Selectors};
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
    options: &["beam", "class", "prune", "divide"],
    new: Constructor::Table(|options, schema| {
        method(Aq::new(options, schema.only_class(options)?)?, Aq::fit)
    }),
};

pub struct Aq {
    beam: usize,
    class: Option<u32>,
    prunes: bool,
    divides: bool,
}

impl Aq {
    pub fn new(options: &Options, class: Option<u32>) -> Result<Aq> {
        let beam = options.count("beam", 1..=1000)?.unwrap_or(5);
        Ok(Aq {
            beam,
            class,
            divides: options.flag("divide")?.unwrap_or(true),
            prunes: options.flag("prune")?.unwrap_or(false),
        })
    }

    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let default = table.majority_except(self.class);
        let cover = |part: &Table, seeds: usize, run: &mut Run| {
            let Some(mut found) = self.cover(part, seeds, run)? else { return Ok(None) };
            if self.prunes {
                let mut list = RuleList::new(part, found.rules, self.class);
                list.default = default;
                Pruning::by_description_length(part).prune(&mut list, part, run)?;
                found.rules = list.rules;
            }
            Ok(Some(found))
        };
        Ok(RuleList::new(table, rules_by(&cover, table, self.divides, run)?, self.class))
    }

    /// Michalski's AQ: for each seed, the best rule that covers it and no negative.
    fn cover(&self, table: &Table, seeds: usize, run: &mut Run) -> Result<Option<Cover>> {
        let selectors = &Selectors::new(table, &run.monitor)?;
        cover_from_seeds(table, self.class, seeds, run, |seed, left, run| {
            let (class, width) = (table.classes[seed], self.beam);
            let star = BeamSearch {
                selectors,
                class,
                width,
                max_conditions: usize::MAX,
                seed: Some(seed),
                heuristic: Consistency,
            };
            let Some(best) = star.learn_one_rule(left, run)? else {
                run.observer.dead_end("No rule covers it and no other class");
                return Ok(Vec::new());
            };
            if run.is_explaining() {
                run.observer.rule(&table.schema, &Rule::new(table, best.conditions.clone(), class));
            }
            Ok(vec![best.conditions])
        })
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
