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

pub fn cigol(
    prover: &mut Prover,
    examples: &Examples,
    oracle: Oracle,
    run: &mut Run,
    budget: &mut Budget,
) -> Result<Theory> {
    let (task, mut heap) = (prover.task, Heap::default());
    let positives =
        examples.positives().iter().map(|example| task.example_term(&mut heap, example)).collect();
    let mut cigol = Cigol { task, examples, prover, run, oracle, heap, positives };
    let facts = Facts::gather(&mut cigol)?;
    // Small examples are the base cases that larger ones are explained by.
    let mut seeds: Vec<usize> = (0..examples.positives).collect();
    seeds.sort_by_key(|&seed| size(&cigol.heap, cigol.positives[seed]));

    let covering = cover(examples.positive_set(), |uncovered, clauses: &[Record]| {
        cigol.run.monitor.progress(&format!(
            "cigol: {} clauses, {} positives left",
            clauses.len(),
            uncovered.count_ones(..)
        ));
        let Some(&seed) = seeds.iter().find(|&&seed| uncovered[seed]) else {
            return Ok(Step::Stop);
        };
        let theory = Theory(clauses.to_vec());
        budget.best_so_far = theory.clone();
        if budget.is_spent()? {
            return Ok(Step::Stop);
        }
        Ok(match cigol.generalise(seed, &facts, &theory, uncovered)? {
            Some((clause, covered)) => Step::Learned(clause, covered),
            None => Step::GiveUpOn(seed),
        })
    })?;

    let theory =
        cigol.prover.without_redundant(Theory(covering.rules), examples.positives(), true)?;
    cigol.compress(theory)
}

/// The symbols in an atom. A constant counts twice, since there are more to choose it from.
fn cost(heap: &Heap, atom: Cell) -> usize {
    heap.subterms(atom).map(|term| if term.is_var() || term.is_compound() { 1 } else { 2 }).sum()
}

fn clause_cost(heap: &mut Heap, clause: Cell) -> Result<usize> {
    Ok(Clause::read(heap, clause)?.literals.iter().map(|literal| cost(heap, literal.atom)).sum())
}

impl Cigol<'_, '_> {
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
