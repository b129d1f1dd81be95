//! Setting a predicate's definition aside for a while, so that other clauses can stand in for it.

use std::mem::{replace, take};

use super::{ClauseKey, Clauses, Definition, Program, Tabling};
use crate::compile::PredicateId;
use crate::term::Functor;

#[must_use]
pub struct Hidden {
    pub id: PredicateId,
    definition: Definition,
    clauses: Clauses,
    is_dynamic: bool,
    tabling: Option<Box<Tabling>>,
    graveyard: Vec<(PredicateId, ClauseKey)>,
}

impl Program {
    /// Leaves the user's `functor` dynamic and empty. No goal that was running may go on until it
    /// has been restored.
    pub fn hide(&mut self, functor: Functor) -> Hidden {
        let id = self.declare(self.learned_owner(functor), functor);
        let tabling = self[id].tabling.take();
        self.set_tabling(id, None);
        Hidden {
            id,
            tabling,
            definition: self.redefine(id, Definition::Clauses),
            clauses: replace(&mut self[id].clauses, Clauses::new(functor.arity)),
            is_dynamic: replace(&mut self[id].is_dynamic, true),
            graveyard: take(&mut self.graveyard),
        }
    }

    pub fn restore(
        &mut self,
        Hidden { id, definition, clauses, is_dynamic, tabling, graveyard }: Hidden,
    ) {
        self.redefine(id, definition);
        (self[id].clauses, self[id].is_dynamic) = (clauses, is_dynamic);
        self.set_tabling(id, tabling.map(|it| *it));
        self.graveyard.retain(|erased| erased.0 != id);
        self.graveyard.extend(graveyard);
    }
}
