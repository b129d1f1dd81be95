//! Sending calls to the tracer. Compiled code has no part in it: tracing throws the code away, and
//! a predicate without code comes by here in place of being compiled again.

use super::Machine;
use crate::compile::PredicateId;
use crate::program::{Predicate, Program};

impl Machine {
    /// Starts or stops tracing the innermost query, or the one that is `ahead` queries further in.
    /// Those that built-ins open inside it are left alone.
    pub fn trace_calls(&mut self, program: &mut Program, is_on: bool, ahead: usize) {
        self.traced_query = if is_on { self.barriers.len() + ahead } else { 0 };
        if is_on {
            program.discard_users_code();
        }
    }

    #[inline]
    pub(super) fn is_traced(&self, predicate: &Predicate) -> bool {
        // A table is filled out of order, so a tabled call is one box.
        let is_tabled = predicate.tabling.is_some() || !self.tables.is_idle();
        self.traced_query == self.barriers.len() && !predicate.owner.is_library() && !is_tabled
    }

    #[cold]
    pub(super) fn enter_tracer(&mut self, program: &Program, id: PredicateId) {
        let goal = self.current_goal(&program[id]);
        let goal = program.qualify(&mut self.heap, id, goal);
        let traced = self.heap.compound("$traced", &[goal]);
        self.continue_with(program, traced);
    }
}
