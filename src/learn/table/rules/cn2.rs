//! CN2: cover each class with the best rule that a beam search finds, again and again.

use fixedbitset::FixedBitSet;

use super::beam::{BeamSearch, Candidate, Heuristic};
use super::selectors::{Coverage, Selectors};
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

pub const CN2: Learner = Learner {
    name: "cn2",
    help: "Rules by sequential covering and a general-to-specific beam search.",
    options: &["beam", "measure", "threshold", "class", "prune", "max_conditions"],
    new: Constructor::Table(|options, schema| {
        method(Cn2::new(options, schema.only_class(options)?)?, Cn2::fit)
    }),
};

pub struct Cn2 {
    beam: usize,
    max_conditions: usize,
    measure: Option<Measure>,
    threshold: Option<f64>,
    class: Option<u32>,
    prunes: bool,
}

/// A rule's performance. Higher is better, and 1 is the most.
#[derive(Clone, Copy)]
enum Measure {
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
}

impl Cn2 {
    pub fn new(options: &Options, class: Option<u32>) -> Result<Cn2> {
        Ok(Cn2 {
            beam: options.count("beam", 1..=1000)?.unwrap_or(5),
            max_conditions: options.count("max_conditions", 1..)?.unwrap_or(usize::MAX),
            measure: options
                .get("measure")
                .map(|it| Measure::from_term(options.heap, it))
                .transpose()?,
            threshold: options.number("threshold", ..)?,
            class,
            prunes: options.flag("prune")?.unwrap_or(true),
        })
    }

    /// Clark and Boswell's CN2: sequential covering for each class, and then the rules in order of
    /// performance.
    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let selectors = &Selectors::new(table, &run.monitor)?;
        let heuristics = self.heuristics(table);
        let mut rules = Vec::new();
        for class in classes_to_learn(table, self.class) {
            let heuristic = heuristics[class as usize];
            let search = BeamSearch {
                selectors,
                class,
                width: self.beam,
                max_conditions: self.max_conditions,
                seed: None,
                heuristic,
            };
            // While positives are left, learn one rule.
            let covering =
                cover(table.rows_of(class), |left, _| self.next_rule(&search, left, run))?;
            rules.extend(covering.rules);
        }
        let performance = |rule: &Rule| heuristics[rule.class as usize].of(rule.right_and_wrong());
        rules.sort_by(|a, b| performance(b).total_cmp(&performance(a)));
        let mut list = RuleList::new(table, rules, self.class);
        if self.prunes {
            Pruning::by_description_length(table).prune(&mut list, table, run)?;
        }
        list.warn_if_empty(table, run, "Try prune(false), a wider beam or a lower threshold.");
        Ok(list)
    }

    /// The best rule for the positives that are `left`, if it is significant.
    fn next_rule(
        &self,
        search: &BeamSearch<Performance>,
        left: &FixedBitSet,
        run: &mut Run,
    ) -> Result<Step<Rule>> {
        let (table, positives) = (search.selectors.table, left.count_ones(..));
        run.observer.search(&table.schema, search.class, positives, None);
        let negatives = table.rows_outside(search.class).count_ones(..);
        let share = positives as f64 / (positives + negatives) as f64;
        let pruning = Pruning::by_description_length(table);
        match search.learn_one_rule(left, run)? {
            Some(best) if !self.prunes || pruning.is_significant(&best, share) => {
                let covered = cover_all(&best.conditions, table);
                let rule = Rule::new(table, best.conditions, search.class);
                run.observer.rule(&table.schema, &rule);
                Ok(Step::Learned(rule, covered))
            }
            _ => {
                run.observer.dead_end("No rule is good enough");
                Ok(Step::Stop)
            }
        }
    }

    /// One for each class.
    fn heuristics(&self, table: &Table) -> Vec<Performance> {
        let (size, classes) = (table.len() as f64, table.class_count());
        // A larger table has room for more accidents, so it takes more evidence to move the prior.
        let measure = self.measure.unwrap_or(Measure::MEstimate(0.3 * size.sqrt()));
        let threshold = self.threshold.unwrap_or(f64::NEG_INFINITY);
        let priors = table.counts(0..table.len()).into_iter().map(|count| count / size);
        priors.map(|prior| Performance { measure, prior, classes, threshold }).collect()
    }
}

/// How the rules of one class are judged.
#[derive(Clone, Copy)]
struct Performance {
    measure: Measure,
    /// The share of the class in the table.
    prior: f64,
    classes: usize,
    threshold: f64,
}

impl Performance {
    #[inline]
    fn of(&self, (right, wrong): (f64, f64)) -> f64 {
        match self.measure {
            // Purity in the wrong class counts against a rule.
            Measure::Entropy => (1.0 - entropy(&[right, wrong])).copysign(right - wrong),
            Measure::Frequency => right / (right + wrong),
            Measure::Laplace => (right + 1.0) / (right + wrong + self.classes as f64),
            Measure::MEstimate(m) => (right + m * self.prior) / (right + wrong + m),
        }
    }
}

impl Heuristic for Performance {
    fn score(&self, coverage: Coverage) -> f64 {
        self.of((coverage.positives.into(), coverage.negatives.into()))
    }

    fn accepts(&self, candidate: &Candidate) -> bool {
        // A rule's class should be the commonest that it covers. Among three classes or more, the
        // negatives are divided, so it may be that with twice as many of them.
        let negatives_per_positive = if self.classes > 2 { 2 } else { 1 };
        negatives_per_positive * candidate.coverage.positives > candidate.coverage.negatives
            && !candidate.conditions.is_empty()
            && candidate.score >= self.threshold - TOLERANCE
    }
}
