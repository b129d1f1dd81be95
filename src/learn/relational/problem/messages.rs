//! A task's terms and clauses as text, and the faults that its proofs met.

use std::sync::PoisonError;

use super::Task;
use crate::learn::host::Host;
use crate::learn::relational::proof::Value;
use crate::syntax::{WriteOptions, portray_clause, write_term};
use crate::term::{Cell, Heap, Record};

impl Task {
    pub fn text(&self, heap: &Heap, term: Cell) -> String {
        let options = WriteOptions { spacing: true, max_depth: Some(20), ..WriteOptions::quoted() };
        write_term(heap, &self.syntax, term, &options).unwrap_or_default()
    }

    pub fn example_text(&self, example: &[Value]) -> String {
        let heap = &mut Heap::default();
        let term = self.example_term(heap, example);
        self.text(heap, term)
    }

    pub fn clause_text(&self, clause: &Record) -> String {
        let heap = &mut Heap::default();
        let term = clause.load(heap);
        portray_clause(heap, &self.syntax, term, &[]).unwrap_or_default()
    }

    /// The same on one line, without the full stop.
    pub fn clause_line(&self, clause: &Record) -> String {
        self.clause_text(clause)
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
            .trim_end_matches('.')
            .into()
    }

    /// Notes that a proof of `goal` threw `ball`, or else passed the inference limit.
    pub fn note_fault(&self, heap: &Heap, goal: Cell, ball: Option<Cell>) {
        let name = heap.functor(goal).unwrap_or(self.target).to_string();
        self.faults.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(
            || {
                let formal = ball.map(|ball| {
                    heap.match_compound(ball, "error").map_or(ball, |[formal, _]| formal)
                });
                let what = formal.map_or(
                    "passed the inference limit, which the option inferences(N) raises".into(),
                    |formal| format!("raised {}", self.text(heap, formal)),
                );
                format!("{} {what}", self.text(heap, goal))
            },
        );
    }

    pub fn report_faults(&self, host: &mut dyn Host) {
        for (name, fault) in
            std::mem::take(&mut *self.faults.lock().unwrap_or_else(PoisonError::into_inner))
        {
            host.warn(&format!("some proofs of {name} were counted as failures: {fault}"));
        }
    }
}
