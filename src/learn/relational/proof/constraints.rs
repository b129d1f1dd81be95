//! Aleph's ways to steer a search from Prolog: `prune/1`, `false :- Body`, `cost/3` and lazy calls.

use super::guard::Guard;
use super::{Prover, Theory, Value};
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::hypothesis::{Argument, Literal};
use crate::learn::relational::problem::Coverage;
use crate::machine::solve;
use crate::term::{Atom, Cell, Heap, Record, Result};

/// A lazy call sees all the examples at once, so it may take this many times a call's inferences.
const LAZY_CALLS: u64 = 500;

impl Prover<'_> {
    /// Whether `prune/1` rules out the clause, and so all its refinements.
    pub fn is_pruned(&mut self, clause: &Record) -> Result<bool> {
        if !self.task.has_prune {
            return Ok(false);
        }
        let goal = |heap: &mut Heap| {
            let rule = as_rule(heap, clause);
            [heap.compound("prune", &[rule]); 2]
        };
        Ok(self.ask(clause, goal, |_, _| ())?.is_some())
    }

    /// Whether a goal of the library's holds.
    pub fn holds(&mut self, goal: &dyn Fn(&mut Heap) -> Cell) -> Result<bool> {
        let (mark, before) = (self.heap().mark(), self.driver.parts().0.limits.inferences());
        let (goal, limit) =
            (goal(self.heap()), Some(self.task.settings.inferences.saturating_mul(LAZY_CALLS)));
        let outcome =
            solve(&mut Guard::new(self.driver, self.task, None), goal, limit, |_| Ok(false));
        self.inferences += self.driver.parts().0.limits.inferences() - before;
        self.heap().release(mark);
        outcome.or_else(|error| self.excuse(error, None).map(|()| false))
    }

    /// Whether, with the clause added to `theory`, the body of some `false :- Body` holds.
    pub fn breaks_constraint(&mut self, theory: &Theory, clause: &Record) -> Result<bool> {
        for constraint in &self.task.constraints {
            let goal = |heap: &mut Heap| {
                let body = constraint.load(heap);
                let rule = heap.compound(Atom::NECK, &[Atom::FALSE.into(), body]);
                let clauses = theory.with([clause.clone()]).load(heap);
                let args =
                    [Atom::FALSE.into(), heap.list(&[rule]), heap.list(&clauses), "watched".into()];
                [heap.compound(Theory::interpreter().name, &args), rule]
            };
            if self.ask(clause, goal, |_, _| ())?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The `Cost` of `cost(Clause, [Positives, Negatives, Length], Cost)`. The head counts.
    pub fn user_cost(&mut self, clause: &Record, coverage: Coverage, length: usize) -> Result<f64> {
        let goal = |heap: &mut Heap| {
            let label = [coverage.positives, coverage.negatives, length].map(Cell::count);
            let args = [as_rule(heap, clause), heap.list(&label), heap.new_var()];
            [heap.compound("cost", &args); 2]
        };
        let cost = self.ask(clause, goal, |heap, goal| heap.as_number(heap.args(goal)[2]))?;
        Ok(cost.flatten().map_or(f64::INFINITY, |cost| cost.to_f64()))
    }

    /// What `read` makes of the first answer of a goal about a clause. `goals` gives the goal to
    /// run, and the one to blame for a fault.
    fn ask<T>(
        &mut self,
        clause: &Record,
        goals: impl FnOnce(&mut Heap) -> [Cell; 2],
        read: impl Fn(&Heap, Cell) -> T,
    ) -> Result<Option<T>> {
        let (mark, mut answer) = (self.heap().mark(), None);
        let ([goal, blamed], limit) = (goals(self.heap()), Some(self.task.settings.inferences));
        let outcome =
            solve(&mut Guard::new(self.driver, self.task, Some(clause)), goal, limit, |heap| {
                answer = Some(read(heap, goal));
                Ok(false)
            });
        let outcome = outcome.map(drop).or_else(|error| self.excuse(error, Some(blamed)));
        self.heap().release(mark);
        outcome.map(|()| answer)
    }

    /// Calls a lazy literal once, with each input as `[Positives, Negatives]`, and gives it with
    /// the constants of each answer in the slots `constants`.
    pub fn lazy_literals(
        &mut self,
        literal: &Literal,
        constants: &[usize],
        bindings: [&Bindings; 2],
    ) -> Result<Vec<Literal>> {
        let (task, heap) = (self.task, self.heap());
        let (mark, mut literals) = (heap.mark(), Vec::new());
        let (goal, slots) = task.relations[literal.relation].load(heap);
        for slot in (0..slots.len()).filter(|slot| literal.inputs >> slot & 1 == 1) {
            let (values, value) =
                (task.values.lock(), |row: &[Value]| literal.args[slot].value(row));
            let sides = bindings.map(|it| {
                heap.list_of(it.rows().collect::<Vec<_>>(), |heap, row| {
                    values.load(heap, value(row))
                })
            });
            let both = heap.list(&sides);
            heap.unify(slots[slot], both);
        }
        let limit = Some(task.settings.inferences.saturating_mul(LAZY_CALLS));
        let outcome = solve(&mut Guard::new(self.driver, task, None), goal, limit, |heap| {
            if constants.iter().all(|&slot| heap.is_ground(slots[slot])) {
                let mut filled = literal.clone();
                for &slot in constants {
                    filled.args[slot] =
                        Argument::Constant(task.values.lock().intern(heap, slots[slot]));
                }
                literals.push(filled);
            }
            Ok(true)
        });
        let outcome = outcome.map(drop).or_else(|error| self.excuse(error, Some(goal)));
        self.heap().release(mark);
        outcome.map(|()| literals)
    }
}

/// `Head :- Body`, even for a fact.
fn as_rule(heap: &mut Heap, clause: &Record) -> Cell {
    let clause = clause.load(heap);
    let parts = heap.head_and_body(clause);
    heap.compound(Atom::NECK, &parts)
}
