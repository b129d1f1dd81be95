//! What a learner may ask of the system that runs it.

pub use super::monitor::Monitor;
use super::relational::problem::{Declarations, Settings};
use crate::compile::PredicateId;
use crate::machine::{Driver, solve};
use crate::program::{End, NewClause, Origin, Owner, Program};
use crate::syntax::Syntax;
use crate::term::{Cell, Error, Functor, Heap, RecordList, Result};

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

    /// Defines `target`, with `clauses` in place of those learned for it before. After an error
    /// nothing has changed.
    fn replace_learned(&mut self, target: Functor, clauses: &[Cell]) -> Result<()> {
        let (heap, program, _) = self.parts_mut();
        let mut checked = Vec::new();
        for &clause in clauses {
            checked.push(NewClause::new(heap, clause)?);
            if checked.last().is_some_and(|clause| clause.functor != target) {
                return Err(Error::domain("clause_of_target", clause)
                    .because(format!("it is no clause of {target}")));
            }
        }
        let was_undefined = program.user_predicate(target).is_none();
        let shadows = was_undefined && program.lookup(target).is_some();
        let id = program.own(heap, target)?;
        program[id].is_dynamic |= was_undefined;
        program[id].is_learned_only |= was_undefined;
        erase_learned(program, id);
        for clause in checked {
            program.add(id, clause, Origin::Learned, End::Back);
        }
        if shadows {
            self.note(&format!(
                "The learned {target} hides the library's, until forget({target})."
            ));
        }
        Ok(())
    }

    /// The clauses that were learned for `target`.
    fn learned(&mut self, target: Functor) -> Vec<Cell> {
        let (heap, program, _) = self.parts_mut();
        let clauses = program.user_predicate(target).into_iter().flat_map(|own| own.clauses.iter());
        let learned = clauses.filter(|(_, clause)| clause.origin == Origin::Learned);
        learned.map(|(_, clause)| clause.load(heap, target)).collect()
    }

    /// Retracts the clauses that were learned for `target`, and uncovers a library predicate
    /// that they hid.
    fn forget(&mut self, target: Functor) {
        let program = self.program();
        let Some(id) = program.find(Owner::User, target) else { return };
        erase_learned(program, id);
        let hides = program.find(Owner::Library, target).is_some_and(|id| program[id].is_defined());
        if hides && program[id].is_learned_only && program[id].clauses.len() == 0 {
            program.abolish(id);
        }
    }
}

/// Tabling that a learner has turned on goes with its clauses.
fn erase_learned(program: &mut Program, id: PredicateId) {
    program.erase_where(id, |origin| origin == Origin::Learned);
    if program[id].is_learned_only && program[id].tabling.is_some() {
        program.set_tabling(id, None);
    }
}
