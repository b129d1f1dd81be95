//! CN2: cover each class with the best rule that a beam search finds, again and again.

use super::beam::{Candidate, Search};
use super::slots::{Coverage, Slots};
use super::{Pruning, Rule, RuleList, classes_to_learn};
use crate::learn::covering::{Step, cover};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::{Options, finite, unknown};
use crate::learn::run::Run;
use crate::learn::table::condition::cover_all;
use crate::learn::table::data::{TOLERANCE, Table};
use crate::learn::table::information::entropy;
use crate::learn::table::predictor::method;
use crate::term::{Cell, Heap, Result, Term};
use crate::text::layout::counted;

pub const CN2: Learner = Learner {
    name: "cn2",
    help: "Rules by sequential covering and a general-to-specific beam search.",
    options: &["beam", "measure", "threshold", "class", "prune"],
    new: Constructor::Table(|options, schema| {
        method(Cn2::new(options, schema.only_class(options)?)?, Cn2::fit)
    }),
};

pub struct Cn2 {
    beam: usize,
    measure: Option<Measure>,
    threshold: Option<f64>,
    class: Option<u32>,
    prunes: bool,
}

/// A rule's performance. Higher is better, and 1 is the most.
#[derive(Clone, Copy)]
pub enum Measure {
    Entropy,
    Frequency,
    Laplace,
    MEstimate(f64),
}

impl Measure {
    fn from_term(heap: &Heap, term: Cell) -> Result<Measure> {
        let measure = match heap.view(term) {
            Term::Atom(name) if name == "entropy" => Some(Measure::Entropy),
            Term::Atom(name) if name == "frequency" => Some(Measure::Frequency),
            Term::Atom(name) if name == "laplace" => Some(Measure::Laplace),
            Term::Compound(name, &[m]) if name == "m_estimate" => {
                finite(heap, m).filter(|&m| m >= 0.0).map(Measure::MEstimate)
            }
            _ => None,
        };
        let measures = ["entropy", "frequency", "laplace", "m_estimate(M) with M from 0 up"];
        measure.ok_or_else(|| unknown(heap, "measure", term, &measures))
    }

    /// `prior` is the share of the rule's class in the table.
    #[inline]
    pub fn of(self, right: f64, wrong: f64, prior: f64, classes: usize) -> f64 {
        match self {
            // Purity in the wrong class counts against a rule.
            Measure::Entropy => (1.0 - entropy(&[right, wrong])).copysign(right - wrong),
            Measure::Frequency => right / (right + wrong),
            Measure::Laplace => (right + 1.0) / (right + wrong + classes as f64),
            Measure::MEstimate(m) => (right + m * prior) / (right + wrong + m),
        }
    }
}

impl Cn2 {
    pub fn new(options: &Options, class: Option<u32>) -> Result<Cn2> {
        Ok(Cn2 {
            beam: options.count("beam", 1..=1000)?.unwrap_or(5),
            measure: options
                .get("measure")
                .map(|it| Measure::from_term(options.heap, it))
                .transpose()?,
            threshold: options.number("threshold", ..)?,
            class,
            prunes: options.flag("prune")?.unwrap_or(true),
        })
    }

    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let (size, counts) = (table.len() as f64, table.counts(0..table.len()));
        // A larger table has room for more accidents, so it takes more evidence to move the prior.
        let measure = self.measure.unwrap_or(Measure::MEstimate(0.3 * size.sqrt()));
        let performance = |class: u32, right: f64, wrong: f64| {
            measure.of(right, wrong, counts[class as usize] / size, counts.len())
        };
        let (slots, pruning) = (Slots::new(table), Pruning::by_description_length(table));
        // A rule's class should be the commonest that it covers. The negatives may be of several.
        let rivals = (counts.len() as u32 - 1).clamp(1, 2);
        let mut rules = Vec::new();
        for class in classes_to_learn(table, self.class) {
            let negatives = &table.all_rows() ^ &table.rows_of(class);
            let search = Search {
                slots: &slots,
                class,
                width: self.beam,
                seed: None,
                score: &|it: Coverage| performance(class, it.positives.into(), it.negatives.into()),
                is_acceptable: &|it: &Candidate| {
                    rivals * it.coverage.positives > it.coverage.negatives
                        && !it.conditions.is_empty()
                        && self.threshold.is_none_or(|least| it.score >= least - TOLERANCE)
                },
            };
            let covering = cover(table.rows_of(class), |left, _| {
                let (name, count) = (&table.schema.classes[class], left.count_ones(..));
                run.monitor.progress(&format!("{count} examples of {name} to cover"));
                run.explain(|| format!("{} of {name} to cover", counted(count, "example")));
                let rows = left | &negatives;
                let best = search.best_rule(&rows, run)?.filter(|best| {
                    let share = count as f64 / rows.count_ones(..) as f64;
                    !self.prunes
                        || pruning.is_significant(best.coverage, best.conditions.len(), share)
                });
                let Some(best) = best else {
                    run.explain(|| "  No rule is good enough".into());
                    return Ok(Step::Stop);
                };
                let covered = cover_all(&best.conditions, table);
                let rule = Rule::new(table, best.conditions, class);
                run.explain(|| format!("  {}", rule.text(&table.schema)));
                Ok(Step::Learned(rule, covered))
            })?;
            rules.extend(covering.rules);
        }
        let performance = |rule: &Rule| {
            let (right, wrong) = rule.right_and_wrong();
            performance(rule.class, right, wrong)
        };
        rules.sort_by(|a, b| performance(b).total_cmp(&performance(a)));
        let mut list = RuleList::new(table, rules, self.class);
        if self.prunes {
            pruning.prune(&mut list, table, run)?;
        }
        list.warn_if_empty(table, run, "Try prune(false), a wider beam or a lower threshold.");
        Ok(list)
    }
}
