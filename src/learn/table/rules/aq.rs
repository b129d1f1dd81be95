//! AQ: for each class, rules that cover no other, each searched for around one seed example.

use super::beam::{Candidate, Search};
use super::cn2::Measure;
use super::slots::{Coverage, Slots};
use super::{Pruning, Rule, RuleList, classes_to_learn, warn_of_contradiction};
use crate::learn::covering::{Step, cover};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::condition::cover_all;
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

    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let slots = Slots::new(table);
        let mut rules = Vec::new();
        for class in classes_to_learn(table, self.class) {
            let name = &table.schema.classes[class];
            let negatives = &table.all_rows() ^ &table.rows_of(class);
            let covering = cover(table.rows_of(class), |left, _| {
                let Some(seed) = left.minimum() else { return Ok(Step::Stop) };
                run.monitor
                    .progress(&format!("{} examples of {name} to cover", left.count_ones(..)));
                run.explain(|| format!("Seed: example {}, of {name}", seed + 1));
                let search = Search {
                    slots: &slots,
                    class,
                    width: self.beam,
                    seed: Some(seed),
                    score: &|it: Coverage| {
                        Measure::Laplace.of(it.positives.into(), it.negatives.into(), 0.0, 2)
                    },
                    is_acceptable: &|it: &Candidate| it.coverage.negatives == 0,
                };
                let Some(best) = search.best_rule(&(left | &negatives), run)? else {
                    run.explain(|| "  No rule covers it and no other class".into());
                    return Ok(Step::GiveUpOn(seed));
                };
                let covered = cover_all(&best.conditions, table);
                let rule = Rule::new(table, best.conditions, class);
                run.explain(|| format!("  {}", rule.text(&table.schema)));
                Ok(Step::Learned(rule, covered))
            })?;
            warn_of_contradiction(table, class, &covering.uncovered, run);
            rules.extend(covering.rules);
        }
        let mut list = RuleList::new(table, rules, self.class);
        if self.prunes {
            Pruning::by_description_length(table).prune(&mut list, table, run)?;
        }
        Ok(list)
    }
}
