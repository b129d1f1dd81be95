//! How far to trust a test that was the best of many. Noise calls for caution, and clean data with
//! an intricate concept for none, so held-out examples decide.

use std::f64::consts::LOG2_E;

use rand::RngExt;

use super::Tilde;
use super::query::{Query, Step};
use super::tree::{Answer, Node};
use crate::learn::evaluation::stratified_order;
use crate::term::Result;

/// The two ways are compared by so many folds of at most so many examples, or by those that this
/// much work allows.
const FOLDS: usize = 3;
const MOST_EXAMPLES: usize = 3000;
const MOST_WORK: u64 = 300_000_000;

#[derive(Clone, Copy)]
pub struct Caution {
    /// What each bit that it takes to name a test is charged.
    pub price: f64,
    /// The bits that are added to the name of each step.
    pub margin: f64,
    /// Whether a test's gain must repay its charge.
    pub must_repay: bool,
}

impl Caution {
    /// With the margin, chance seldom splits a node.
    pub const CAUTIOUS: Caution = Caution { price: 1.0, margin: 1.5, must_repay: true };
    /// It leaves the rest to pruning, as C4.5 does.
    pub const BOLD: Caution = Caution { price: 0.5, margin: 0.0, must_repay: false };

    /// The charge for a step that takes so many bits to name. With more than two classes chance
    /// gains more, by the tail of the chi-squared distribution.
    pub fn charge(self, bits: f64, classes: usize) -> f64 {
        let (bits, freedom) = (bits + self.margin, classes.max(2) as f64 - 1.0);
        let more = (bits * LOG2_E).sqrt() * (freedom.sqrt() - 1.0) + (freedom - 1.0) * LOG2_E / 2.0;
        self.price * (bits + more)
    }
}

impl Tilde<'_, '_, '_> {
    /// Whether cautious trees make clearly fewer errors on held-out examples than bold ones.
    pub(super) fn does_caution_pay(&mut self, examples: &[usize]) -> Result<bool> {
        let mut order =
            stratified_order(examples, self.problem.classes(), self.run.random.random());
        order.truncate(MOST_EXAMPLES);
        order.sort_by_key(|&example| self.problem.classes()[example]);
        let (mut errors, start) = ([0.0; 2], self.budget.spent());
        let run = &mut self.run.silenced();
        let mut trial = Tilde::new(self.problem, self.prover, run, self.budget);
        for fold in 0..FOLDS {
            let part = |is_held_out: bool| {
                let places =
                    (0..order.len()).filter(|place| (place % FOLDS == fold) == is_held_out);
                Vec::from_iter(places.map(|place| order[place]))
            };
            for (errors, caution) in errors.iter_mut().zip([Caution::CAUTIOUS, Caution::BOLD]) {
                let tree = trial.pruned_tree(&part(false), caution)?;
                *errors += trial.errors(&tree, &Query::new(self.problem), &part(true))? as f64;
            }
            if trial.budget.spent() - start > MOST_WORK || trial.budget.is_spent()? {
                break;
            }
        }
        let [cautious, bold] = errors;
        self.run.explain(|| {
            format!("Held out, cautious trees make {cautious} errors and bold ones {bold}.")
        });
        // The difference of two such counts has about this deviation.
        Ok(bold - cautious >= 0.5 * bold.sqrt())
    }

    fn errors(
        &mut self,
        node: &Node<Vec<Step>>,
        query: &Query,
        examples: &[usize],
    ) -> Result<usize> {
        let Some(fork) = node.fork.as_ref().filter(|_| !examples.is_empty()) else {
            let is_wrong =
                |&&example: &&usize| Answer::Class(self.problem.classes()[example]) != node.answer;
            return Ok(examples.iter().filter(is_wrong).count());
        };
        let (mut longer, mut yes, mut no) = (query.clone(), examples.to_vec(), Vec::new());
        for step in &fork.test {
            let (measures, _) = longer.measure(self.problem, self.prover, step, &yes)?;
            step.divide(&measures, &mut yes, &mut no);
            longer = longer.with(self.prover, step);
        }
        Ok(self.errors(&fork.yes, &longer, &yes)? + self.errors(&fork.no, query, &no)?)
    }
}
