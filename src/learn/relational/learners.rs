//! The declarations of FOIL, Progol and Cigol.

use super::cigol::{Oracle, cigol};
use super::experiment::Method;
use super::foil::foil;
use super::problem::{Examples, Settings};
use super::progol::progol;
use super::proof::{Prover, Theory};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::run::Run;
use crate::term::Result;

pub const FOIL: Learner = Learner {
    name: "foil",
    help: "Learns clauses by sequential covering, and grows each by the literal of greatest gain.",
    options: &["target", "background", "depth", "inferences", "negation"],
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
        "search",
    ],
    new: Constructor::Relations(|_| Ok(Box::new(Progol))),
};

pub const CIGOL: Learner = Learner {
    name: "cigol",
    help: "Learns clauses by inverse resolution, and invents predicates that compress them.",
    options: &["target", "background", "depth", "inferences", "clauselength", "nodes", "oracle"],
    new: Constructor::Relations(|options| {
        let oracle = options.get("oracle").map(|goal| Oracle::new(options.heap, goal));
        Ok(Box::new(Cigol(oracle.transpose()?.unwrap_or_default())))
    }),
};

struct Foil;

impl Method for Foil {
    fn fit(&self, prover: &mut Prover, examples: &Examples, run: &mut Run) -> Result<Theory> {
        foil(prover, examples, run)
    }

    fn advice(&self, _: &Settings) -> String {
        "No literal separates them from the negatives at a cost that they repay: give more \
         background predicates, or more examples."
            .into()
    }
}

struct Progol;

impl Method for Progol {
    fn fit(&self, prover: &mut Prover, examples: &Examples, run: &mut Run) -> Result<Theory> {
        progol(prover, examples, run)
    }

    fn advice(&self, settings: &Settings) -> String {
        let Settings { clause_length, nodes, noise, variable_depth, min_positives, .. } = settings;
        format!(
            "No clause for them is acceptable with clauselength {clause_length}, \
             i {variable_depth}, nodes {nodes}, noise {noise} and minpos {min_positives}: \
             loosen one, or add modes."
        )
    }
}

struct Cigol(Oracle);

impl Method for Cigol {
    fn fit(&self, prover: &mut Prover, examples: &Examples, run: &mut Run) -> Result<Theory> {
        cigol(prover, examples, self.0.clone(), run)
    }

    fn advice(&self, _: &Settings) -> String {
        "Any clause for them would also cover a negative: check the examples.".into()
    }

    fn offers_recursion(&self) -> bool {
        true
    }
}
