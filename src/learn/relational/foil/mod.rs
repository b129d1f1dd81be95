//! FOIL (Quinlan, 1990; Quinlan and Cameron-Jones, 1993): sequential covering, with each clause
//! grown greedily by the literal of greatest gain.

mod backtracking;
mod bias;
mod bindings;
mod candidates;
mod cost;
mod gain;
mod groups;
mod observer;
mod prune;
mod recursion;
mod scan;
mod specialise;
mod survey;
mod thresholds;

pub use gain::foil_gain;

use fixedbitset::FixedBitSet;

use super::budget::Budget;
use super::hypothesis::Literal;
use super::problem::{Examples, Task};
use super::proof::{Prover, Theory, Value};
use crate::learn::covering::{Step, cover};
use crate::learn::run::Run;
use crate::term::Result;
use backtracking::{Backtracking, Outcome};
use observer::Observer;
use recursion::Orders;

struct Foil<'a, 'prover, 'task> {
    task: &'a Task,
    examples: &'a Examples,
    /// The values of the head's slots in each example that matches it.
    rows: Vec<Option<Vec<Value>>>,
    prover: &'a mut Prover<'prover>,
    observer: Observer<'a>,
    budget: &'a mut Budget<'task>,
    orders: Orders,
}

/// The outer loop of Mitchell's table 10.4: learn clauses until every positive is covered.
pub fn foil(
    prover: &mut Prover,
    examples: &Examples,
    run: &mut Run,
    budget: &mut Budget,
) -> Result<Theory> {
    let task = prover.task;
    let rows = task.head_rows(task.general_head(), examples);
    let (observer, orders) = (Observer { task, run }, Orders::new(task.target.arity));
    let mut foil = Foil { task, examples, rows, prover, observer, budget, orders };
    let covering = cover(examples.positive_set(), |uncovered, clauses| {
        foil.observer.starts_clause(clauses.len(), uncovered);
        // After a dead end, `learn_clause` is run again without the positives that led there.
        let Some(body) = foil.with_fresh_starts(uncovered, Foil::learn_clause)? else {
            return Ok(Step::Stop);
        };
        let body = foil.prune_literals(body)?;
        let covered = foil.keep(&body)?;
        Ok(Step::Learned((body, covered.clone()), covered))
    })?;
    foil.pruned_theory(covering.rules)
}

impl Foil<'_, '_, '_> {
    /// The inner loop: specialise the most general clause until it covers no negative.
    fn learn_clause(&mut self, positives: &FixedBitSet) -> Result<Outcome> {
        let mut clause = self.most_general_clause(positives);
        let mut backtracking = Backtracking::default();
        while clause.covers_negatives() {
            let candidates = self.score_candidates(&clause)?;
            backtracking.note_shortcut(&clause, &candidates);
            if self.add_determinate_literals(&mut clause, &candidates)? {
                continue;
            }
            if let Some(literal) = candidates.best(&clause) {
                backtracking.note_alternatives(&clause, &candidates);
                self.specialise(&mut clause, literal)?;
            } else if clause.is_accurate_enough() {
                break;
            } else if let Some(earlier) = backtracking.back_up(&clause) {
                self.observer.backs_up();
                clause = self.rebuild(positives, &earlier)?;
            } else {
                return Ok(backtracking.give_up());
            }
        }
        Ok(backtracking.finish(clause))
    }

    /// Adds a clause to the theory so far, and gives the positives that it covers.
    fn keep(&mut self, body: &[Literal]) -> Result<FixedBitSet> {
        let covered = self.coverage(body)?;
        self.fix_recursion_order(body)?;
        self.observer.learns(body);
        self.budget.best_so_far.0.push(prune::hypothesis(self.task, body).to_record(self.task));
        Ok(covered)
    }
}
