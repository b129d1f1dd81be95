//! Cigol (Muggleton and Buntine, 1988): learning by inverse resolution. Each example is generalised
//! by absorption and truncation, and the theory is then compressed by inventing predicates.

mod generalise;
mod invent;
mod oracle;

pub use oracle::Oracle;

use fixedbitset::FixedBitSet;

use super::budget::Budget;
use super::logic::{Clause, size};
use super::problem::{Examples, Task};
use super::proof::{Prover, Theory};
use crate::learn::covering::{Step, cover};
use crate::learn::run::Run;
use crate::term::{Cell, Heap, Record, Result};
use generalise::Facts;

struct Cigol<'a, 'prover> {
    task: &'a Task,
    examples: &'a Examples,
    prover: &'a mut Prover<'prover>,
    run: &'a mut Run,
    oracle: Oracle,
    /// Where clauses are taken apart.
    heap: Heap,
    /// The atom of each positive.
    positives: Vec<Cell>,
}

/// Generalises the smallest uncovered example again and again, and then compresses the theory.
pub fn cigol(
    prover: &mut Prover,
    examples: &Examples,
    oracle: Oracle,
    run: &mut Run,
    budget: &mut Budget,
) -> Result<Theory> {
    let mut cigol = Cigol::new(prover, examples, oracle, run);
    let (facts, seeds) = (Facts::gather(&mut cigol)?, cigol.smallest_first());
    let covering = cover(examples.positive_set(), |uncovered, clauses: &[Record]| {
        cigol.show_progress(clauses, uncovered);
        budget.best_so_far = Theory(clauses.to_vec());
        let seed = seeds.iter().find(|&&seed| uncovered[seed]);
        let (Some(&seed), false) = (seed, budget.is_spent()?) else { return Ok(Step::Stop) };
        Ok(match cigol.generalise(seed, &facts, &budget.best_so_far, uncovered)? {
            Some((clause, covered)) => Step::Learned(clause, covered),
            None => Step::GiveUpOn(seed),
        })
    })?;
    let theory = Theory(covering.rules);
    let theory = cigol.prover.without_redundant(theory, examples.positives(), true)?;
    cigol.compress(theory)
}

/// The symbols in an atom. A constant counts twice, since there are more to choose it from.
fn cost(heap: &Heap, atom: Cell) -> usize {
    heap.subterms(atom).map(|term| if term.is_var() || term.is_compound() { 1 } else { 2 }).sum()
}

fn clause_cost(heap: &mut Heap, clause: Cell) -> Result<usize> {
    Ok(Clause::read(heap, clause)?.literals.iter().map(|literal| cost(heap, literal.atom)).sum())
}

impl<'a, 'prover> Cigol<'a, 'prover> {
    fn new(
        prover: &'a mut Prover<'prover>,
        examples: &'a Examples,
        oracle: Oracle,
        run: &'a mut Run,
    ) -> Self {
        let (task, mut heap) = (prover.task, Heap::default());
        let positives = examples.positives().iter().map(|it| task.example_term(&mut heap, it));
        let positives = positives.collect();
        Cigol { task, examples, prover, run, oracle, heap, positives }
    }

    /// Small examples are the base cases that larger ones are explained by.
    fn smallest_first(&self) -> Vec<usize> {
        let mut seeds = Vec::from_iter(0..self.positives.len());
        seeds.sort_by_key(|&seed| size(&self.heap, self.positives[seed]));
        seeds
    }

    fn show_progress(&self, clauses: &[Record], uncovered: &FixedBitSet) {
        let (clauses, left) = (clauses.len(), uncovered.count_ones(..));
        self.run.monitor.progress(&format!("cigol: {clauses} clauses, {left} positives left"));
    }

    fn proves_no_negative(&mut self, theory: &Theory) -> Result<bool> {
        let negatives = self.examples.positives..self.examples.all.len();
        Ok(self.prover.try_theory(theory, &self.examples.all, negatives, 0)?.is_some())
    }

    /// Those of `positives` that a theory proves, unless it loops on one.
    fn proved(&mut self, theory: &Theory, positives: &FixedBitSet) -> Result<Option<FixedBitSet>> {
        let proved =
            self.prover.try_theory(theory, &self.examples.all, positives.ones(), usize::MAX)?;
        Ok(proved.map(FixedBitSet::from_iter))
    }
}
