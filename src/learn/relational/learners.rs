//! The declarations of FOIL, Progol and Cigol.

use super::budget::Budget;
use super::cigol::{Oracle, cigol};
use super::foil::foil;
use super::method::Method;
use super::problem::{Covering, Evaluation, Examples, Settings};
use super::progol::progol;
use super::proof::{Prover, Theory};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::run::Run;
use crate::term::Result;

pub const FOIL: Learner = Learner {
    name: "foil",
    help: "Learns clauses by sequential covering, and grows each by the literal of greatest gain.",
    options: &[
        "target",
        "background",
        "depth",
        "inferences",
        "negatives",
        "effort",
        "negation",
        "comparisons",
        "constants",
    ],
    new: Constructor::Relations(|_| Ok(Box::new(Foil))),
};

pub const PROGOL: Learner = Learner {
    name: "progol",
    help: "Learns clauses by saturating one example at a time, and searching above its bottom \
           clause.",
    options: &[
        "target",
        "background",
        "depth",
        "inferences",
        "negatives",
        "effort",
        "i",
        "clauselength",
        "nodes",
        "noise",
        "minpos",
        "minacc",
        "minscore",
        "max_vars",
        "samplesize",
        "evalfn",
        "m",
        "search",
    ],
    new: Constructor::Relations(|_| Ok(Box::new(Progol))),
};

pub const CIGOL: Learner = Learner {
    name: "cigol",
    help: "Learns clauses by inverse resolution, and invents predicates that compress them.",
    options: &[
        "target",
        "background",
        "depth",
        "inferences",
        "negatives",
        "clauselength",
        "nodes",
        "oracle",
    ],
    new: Constructor::Relations(|options| {
        let oracle = options.get("oracle").map(|goal| Oracle::new(options.heap, goal));
        Ok(Box::new(Cigol(oracle.transpose()?.unwrap_or_default())))
    }),
};

struct Foil;

impl Method for Foil {
    fn fit(
        &self,
        prover: &mut Prover,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory> {
        foil(prover, examples, run, budget)
    }

    fn work(&self) -> u64 {
        800_000_000
    }

    fn advice(&self, _: &Settings) -> Option<String> {
        let advice = "No literal separates them from the negatives at a cost that they repay: \
            give more background predicates, or more examples.";
        Some(advice.into())
    }
}

struct Progol;

impl Method for Progol {
    fn fit(
        &self,
        prover: &mut Prover,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory> {
        if prover.task.settings.evaluation != Some(Evaluation::PositivesOnly) {
            return progol(prover, examples, run, budget);
        }
        let all = [examples.positives(), &prover.task.unlabelled].concat();
        progol(prover, &Examples { all, positives: examples.positives }, run, budget)
    }

    fn work(&self) -> u64 {
        800_000_000
    }

    fn advice(&self, settings: &Settings) -> Option<String> {
        let Settings { clause_length, nodes, noise, variable_depth, min_positives, .. } = settings;
        let advice = format!(
            "No clause for them is acceptable with clauselength {clause_length}, \
             i {variable_depth}, nodes {nodes}, noise {noise} and minpos {min_positives}: \
             loosen one, or add modes."
        );
        (!matches!(settings.covering, Covering::Seed(_))).then_some(advice)
    }
}

struct Cigol(Oracle);

impl Method for Cigol {
    fn fit(
        &self,
        prover: &mut Prover,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory> {
        if prover.task.has_constraints() {
            run.warn("cigol ignores prune/1 and the constraints".into());
        }
        cigol(prover, examples, self.0.clone(), run, budget)
    }

    /// `nodes` bounds its search for each example.
    fn work(&self) -> u64 {
        u64::MAX
    }

    fn advice(&self, _: &Settings) -> Option<String> {
        Some("Any clause for them would also cover a negative: check the examples.".into())
    }

    fn offers_recursion(&self) -> bool {
        true
    }
}
