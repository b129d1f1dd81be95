//! What a learner may ask of the system that runs it.

use super::monitor::Monitor;
use super::relational::problem::{Declarations, Settings};
use crate::compile::PredicateId;
use crate::machine::{Driver, solve};
use crate::program::Program;
use crate::syntax::Syntax;
use crate::term::{Cell, Functor, Heap, RecordList, Result};

pub trait Host: Driver {
    fn parts_mut(&mut self) -> (&mut Heap, &mut Program, &Syntax);

    /// Autoloads or compiles a predicate.
    fn prepare(&mut self, id: PredicateId) -> Result<()>;

    /// Writes to the program's output.
    fn print(&mut self, text: &str) -> Result<()>;

    /// An informational message, which `-q` silences.
    fn note(&mut self, text: &str);

    fn warn(&mut self, text: &str);

    fn monitor(&mut self) -> Monitor;

    fn declarations(&mut self) -> &mut Declarations;

    /// What `set/2` has chosen.
    fn settings(&mut self) -> Settings {
        self.declarations().settings()
    }

    fn heap(&mut self) -> &mut Heap {
        self.parts_mut().0
    }

    fn program(&mut self) -> &mut Program {
        self.parts_mut().1
    }

    fn is_defined(&mut self, functor: Functor) -> bool {
        self.program().lookup(functor).is_some()
    }

    /// Calls `visit` while each answer's bindings hold, for as long as it returns `true`.
    fn for_each_answer(
        &mut self,
        goal: Cell,
        visit: &mut dyn FnMut(&mut Heap) -> Result<bool>,
    ) -> Result<()> {
        solve(self, goal, None, visit).map(drop)
    }

    /// A copy of `template` for each answer of `goal`.
    fn answers(&mut self, template: Cell, goal: Cell) -> Result<Vec<Cell>> {
        let mut found = RecordList::default();
        solve(self, goal, None, |heap| {
            found.push(heap, template);
            heap.reserve(found.size()).map(|()| true)
        })?;
        let list = found.load(self.heap(), Cell::NIL);
        self.heap().expect_list(list)
    }
}
