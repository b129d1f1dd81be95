//! The learned clauses in the database: replacing, listing and forgetting them.

use super::host::Host;
use crate::compile::PredicateId;
use crate::program::{End, NewClause, Origin, Program};
use crate::term::{Cell, Error, Functor, Result};

impl<Any: Host + ?Sized> Learned for Any {}

pub trait Learned: Host {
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
        let Some(id) = program.find(program.learned_owner(target), target) else { return };
        erase_learned(program, id);
        let hides = program.library_definition(target).is_some();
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
