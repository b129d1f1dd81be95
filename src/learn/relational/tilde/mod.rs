//! TILDE (Blockeel and De Raedt, 1998): top-down induction of first-order logical decision trees.
//! A node tests a conjunction, whose variables are shared down its yes branch.

mod beam;
mod caution;
mod clauses;
mod conditions;
mod experiment;
mod measures;
mod model;
mod observer;
mod problem;
mod query;
mod refinements;
mod scope;
mod scores;
mod split;
mod terms;
mod text;
mod tree;

pub use experiment::TreeExperiment;
pub use model::LogicalTree;

use super::budget::Budget;
use super::proof::Prover;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::tree::{MAX_DEPTH, Pessimism, Pruning, Stop};
use crate::term::{ErrorKind, Result};
use caution::Caution;
use problem::Problem;
use query::{Query, Step};
use scores::Scorer;
use tree::Node;

pub const TILDE: Learner = Learner {
    name: "tilde",
    help: "A first-order decision tree, whose tests are conjunctions and aggregates. It predicts \
           pos and neg, classes or a number, and suits a database.",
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
        "aggregates",
        "lookahead",
        "min_leaf",
        "max_depth",
        "prune",
        "regress",
    ],
    new: Constructor::Relations(|options| Ok(Box::new(Settings::new(options)?))),
};

#[derive(Clone)]
pub struct Settings {
    /// These three depend on the problem, unless they are given.
    aggregates: Option<bool>,
    regresses: Option<bool>,
    min_leaf: Option<usize>,
    /// How many one-to-many joins a test may look ahead through.
    lookahead: usize,
    max_depth: usize,
    pruning: Option<Pessimism>,
}

impl Settings {
    fn new(options: &Options) -> Result<Settings> {
        let pruning = options.get("prune").map(|how| Pruning::from_term(options.heap, how));
        Ok(Settings {
            aggregates: options.flag("aggregates")?,
            regresses: options.flag("regress")?,
            min_leaf: options.count("min_leaf", 1..)?,
            lookahead: options.count("lookahead", 0..=6)?.unwrap_or(2),
            max_depth: options.count("max_depth", 0..)?.map_or(MAX_DEPTH, |it| it.min(MAX_DEPTH)),
            pruning: match pruning.transpose()?.unwrap_or(Pruning::C45) {
                Pruning::None => None,
                Pruning::Pessimistic(confidence) => Some(Pessimism::new(confidence)),
                _ => return Err(options.invalid("prune", "none or pessimistic(CF) here")),
            },
        })
    }
}

struct Tilde<'a, 'prover, 'task> {
    problem: &'a Problem<'a>,
    prover: &'a mut Prover<'prover>,
    run: &'a mut Run,
    budget: &'a mut Budget<'task>,
    /// How many examples a test is sought on.
    sample_size: usize,
    /// Of the tree in hand: how it is grown, and the impurity of all its examples.
    caution: Caution,
    root_impurity: f64,
}

impl<'a, 'prover, 'task> Tilde<'a, 'prover, 'task> {
    fn new(
        problem: &'a Problem<'a>,
        prover: &'a mut Prover<'prover>,
        run: &'a mut Run,
        budget: &'a mut Budget<'task>,
    ) -> Self {
        let (sample_size, caution) = (split::SAMPLE_SIZE, Caution::CAUTIOUS);
        Tilde { problem, prover, run, budget, sample_size, caution, root_impurity: 0.0 }
    }

    /// The tree for the examples with these numbers. Aggregates and numbers offer chance so much
    /// that a bold tree is not worth trying.
    fn learn(&mut self, examples: &[usize]) -> Result<Node<Vec<Step>>> {
        if self.problem.settings.pruning.is_none() {
            return self.pruned_tree(examples, Caution::BOLD);
        }
        let cautious = self.pruned_tree(examples, Caution::CAUTIOUS)?;
        if self.problem.aggregates
            || self.problem.answers.are_numbers()
            || cautious.errors() == 0.0
            || self.budget.is_spent()?
            || in_time(self.does_caution_pay(examples))?.unwrap_or(true)
        {
            return Ok(cautious);
        }
        let bold = self.pruned_tree(examples, Caution::BOLD)?;
        Ok(if bold.errors() < cautious.errors() { bold } else { cautious })
    }

    fn pruned_tree(&mut self, examples: &[usize], caution: Caution) -> Result<Node<Vec<Step>>> {
        let Problem { answers, settings, .. } = self.problem;
        self.caution = caution;
        self.root_impurity = Scorer::new(answers, examples, &[], 1).impurity();
        let mut tree = self.induce(examples, &Query::new(self.problem), 0)?;
        if let Some(pessimism) = settings.pruning.filter(|_| !answers.are_numbers()) {
            tree.prune(&pessimism, &mut |node, as_tree, as_leaf, is_pruned| {
                self.tell_pruning(node, as_tree, as_leaf, is_pruned)
            });
        }
        Ok(tree)
    }

    /// The paper's main procedure. `query` is the conjunction of the tests that the examples have passed.
    fn induce(
        &mut self,
        examples: &[usize],
        query: &Query,
        depth: usize,
    ) -> Result<Node<Vec<Step>>> {
        let leaf = self.problem.answers.leaf(examples);
        self.tell_arrival(&leaf, depth);
        if let Some(reason) = self.reason_to_stop(examples, depth)? {
            return Ok(self.tell_leaf(leaf, reason));
        }
        let Some(split) = in_time(self.best_split(examples, query))?.flatten() else {
            return Ok(self.tell_leaf(leaf, Stop::NotSignificant));
        };
        let yes = self.induce(&split.yes, &split.query, depth + 1)?;
        let no = self.induce(&split.no, query, depth + 1)?;
        Ok(leaf.forked(split.steps, yes, no))
    }

    fn reason_to_stop(&mut self, examples: &[usize], depth: usize) -> Result<Option<Stop>> {
        Ok(if self.problem.answers.are_alike(examples) {
            Some(Stop::Pure)
        } else if depth == self.problem.settings.max_depth {
            Some(Stop::Depth)
        } else if examples.len() < 2 * self.problem.min_leaf {
            Some(Stop::NoTest)
        } else if self.budget.is_spent()? {
            Some(Stop::OutOfTime)
        } else {
            None
        })
    }
}

/// `None` if `time_limit` has ended a proof.
fn in_time<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::OutOfTime) => Ok(None),
        outcome => outcome.map(Some),
    }
}
