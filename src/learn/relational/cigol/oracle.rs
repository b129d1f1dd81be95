//! Asking whether a generalisation is true, and what an invented predicate is called.

use rustc_hash::FxHashMap;

use crate::learn::relational::proof::{Prover, Theory};
use crate::machine::solve;
use crate::term::{Atom, Cell, Heap, Record, Result};

/// With no goal to ask, every generalisation that the examples allow is taken as true.
#[derive(Clone, Default)]
pub struct Oracle {
    goal: Option<Record>,
    verdicts: FxHashMap<Record, bool>,
}

impl Oracle {
    /// `goal` is `user`, or a goal that takes one more argument and perhaps also two.
    pub fn new(heap: &Heap, goal: Cell) -> Result<Oracle> {
        heap.expect_callable(goal)?;
        Ok(Oracle { goal: Some(Record::new(heap, goal)), ..Oracle::default() })
    }

    pub fn is_present(&self) -> bool {
        self.goal.is_some()
    }

    /// No clause is asked about twice.
    pub fn accepts(&mut self, prover: &mut Prover, clause: &Record) -> Result<bool> {
        let Some(goal) = &self.goal else { return Ok(true) };
        if !self.verdicts.contains_key(clause) {
            let heap = prover.heap();
            let args = [goal.load(heap), clause.load(heap)];
            let question = heap.compound("$oracle_accepts", &args);
            self.verdicts
                .insert(clause.clone(), solve(prover.driver, question, None, |_| Ok(false))?);
        }
        Ok(self.verdicts[clause])
    }

    /// The name that the oracle gives to the predicate with this definition, if it gives one.
    pub fn name(&self, prover: &mut Prover, definition: &Theory) -> Result<Option<Atom>> {
        let Some(goal) = &self.goal else { return Ok(None) };
        let heap = prover.heap();
        let clauses = definition.load(heap);
        let args = [goal.load(heap), heap.list(&clauses), heap.new_var()];
        let (question, mut name) = (heap.compound("$oracle_names", &args), None);
        solve(prover.driver, question, None, |heap| {
            name = Some(heap.expect_atom(args[2])?);
            Ok(false)
        })?;
        Ok(name)
    }
}
