//! The session as the learners see it.

use super::Session;
use crate::compile::PredicateId;
use crate::learn::host::Host;
use crate::learn::monitor::Monitor;
use crate::learn::relational::problem::Declarations;
use crate::program::Program;
use crate::syntax::Syntax;
use crate::term::{Heap, Result};

impl Host for Session {
    fn parts_mut(&mut self) -> (&mut Heap, &mut Program, &Syntax) {
        (&mut self.machine.heap, &mut self.program, &self.syntax)
    }

    fn prepare(&mut self, id: PredicateId) -> Result<()> {
        Session::prepare(self, id)
    }

    fn print(&mut self, text: &str) -> Result<()> {
        self.streams.print(text)
    }

    fn note(&mut self, text: &str) {
        Session::note(self, text);
    }

    fn warn(&mut self, text: &str) {
        Session::warn(self, text);
    }

    fn declarations(&mut self) -> &mut Declarations {
        &mut self.declarations
    }

    fn monitor(&mut self) -> Monitor {
        Monitor::new(&self.machine.limits, self.progress.clone())
    }
}
