//! Changing the program: adding and erasing clauses, and who may.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{ClauseKey, Definition, End, Origin, Owner, Program, Rows};
use crate::compile::{PredicateId, prepare_body};
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

/// Reclaiming waits for at least this many erased clauses.
const RECLAIMED_TOGETHER: usize = 16;

/// A clause that has been checked and recorded, and is ready to be added.
pub struct NewClause {
    /// The module of its head, if one is named.
    pub module: Option<Atom>,
    pub functor: Functor,
    record: Record,
    is_rule: bool,
}

impl NewClause {
    pub fn new(heap: &mut Heap, clause: Cell) -> Result<NewClause> {
        let (outer, clause) = heap.strip_module(clause);
        let [head, body] = heap.head_and_body(clause);
        let (inner, head) = heap.strip_module(head);
        let functor = heap.expect_callable(head)?;
        let is_rule = heap.deref(body) != Cell::TRUE;
        let record = if is_rule {
            let (mut body, context) = (prepare_body(heap, body)?, outer.unwrap_or(Atom::USER));
            // In `Module:Head :- Body`, the body stays in the module that it was written in.
            if inner.is_some_and(|inner| inner != context) {
                body = heap.qualified(context, body);
            }
            Record::of_acyclic(heap, &[heap.args(head), &[body]].concat())?
        } else {
            Record::of_acyclic(heap, heap.args(head))?
        };
        Ok(NewClause { module: inner.or(outer), functor, record, is_rule })
    }
}

impl Program {
    pub fn is_protected(&self, functor: Functor) -> bool {
        self.find(Owner::Library, functor).is_some_and(|id| self[id].is_protected)
    }

    /// The user's predicate `functor`, defined from now on and in the form of clauses.
    pub fn own(&mut self, heap: &mut Heap, functor: Functor) -> Result<PredicateId> {
        self.own_in(heap, self.learned_owner(functor), functor)
    }

    /// The module that gets what is learned for `functor`: the one that has it, or else `home`.
    pub fn learned_owner(&self, functor: Functor) -> Owner {
        self.user_predicate(functor).map_or(self.home, |predicate| predicate.owner)
    }

    /// The same in any module. A multifile or imported dynamic predicate stays where it is.
    pub fn own_in(
        &mut self,
        heap: &mut Heap,
        owner: Owner,
        functor: Functor,
    ) -> Result<PredicateId> {
        let mut id = self.declare(owner, functor);
        let seen = &self[self.resolve(id)];
        if seen.is_protected || (owner.is_library() && !seen.is_dynamic) {
            return Err(Error::permission("modify", "static_procedure", heap.indicator(functor)));
        }
        if seen.is_multifile || (seen.is_dynamic && self[id].imported_from.is_some()) {
            id = self.resolve(id);
        }
        self.make_clausal(id);
        Ok(id)
    }

    /// The dynamic predicate that `owner` means by `functor`, which is made if it sees none.
    #[inline]
    pub fn own_dynamic(
        &mut self,
        heap: &mut Heap,
        owner: Owner,
        functor: Functor,
    ) -> Result<PredicateId> {
        let own = self.declare(owner, functor);
        let id = self.resolve(own);
        let is_bound_to_it = id == own || self[own].imported_from.is_some();
        match (&self[id].definition, self[id].is_dynamic) {
            (Definition::Clauses, true) => Ok(id),
            (Definition::Clauses, false) if is_bound_to_it && !self[id].owner.is_library() => {
                Err(Error::permission("modify", "static_procedure", self.indicator(heap, id)))
            }
            (_, is_dynamic) => {
                let id =
                    self.own_in(heap, if is_dynamic { self[id].owner } else { owner }, functor)?;
                self[id].is_dynamic = true;
                Ok(id)
            }
        }
    }

    /// Gives a predicate that is undefined, or that is a view of rows, clauses of its own.
    pub fn make_clausal(&mut self, id: PredicateId) {
        if matches!(self[id].definition, Definition::Clauses) {
            return;
        }
        if let Definition::Rows(rows) = self.redefine(id, Definition::Clauses) {
            let heap = &mut Heap::default();
            let mark = heap.mark();
            for row in 0..rows.len() {
                heap.release(mark);
                let fact = rows.build(row, heap);
                self[id].clauses.add(
                    Record::of_all(heap, heap.args(fact)),
                    false,
                    Origin::Asserted,
                    End::Back,
                );
            }
        }
    }

    /// Makes the user's `functor` answer from `rows`, in place of any clauses.
    pub fn define_rows(&mut self, functor: Functor, rows: Arc<dyn Rows>) {
        let id = self.declare(Owner::User, functor);
        self.erase_where(id, |_| true);
        self.redefine(id, Definition::Rows(rows));
        self[id].is_dynamic = true;
    }

    pub fn rows(&self, functor: Functor) -> Option<Arc<dyn Rows>> {
        match &self.user_predicate(functor)?.definition {
            Definition::Rows(rows) => Some(rows.clone()),
            _ => None,
        }
    }

    /// Makes a predicate undefined again, which uncovers the library's of the same name.
    pub fn abolish(&mut self, id: PredicateId) {
        self.erase_where(id, |_| true);
        self.set_tabling(id, None);
        self.redefine(id, Definition::Undefined);
        let predicate = &mut self[id];
        (predicate.is_dynamic, predicate.is_discontiguous) = (false, false);
        (predicate.is_multifile, predicate.is_learned_only) = (false, false);
    }

    /// Adds a clause to a predicate that `own` or `make_clausal` has returned.
    pub fn add(
        &mut self,
        id: PredicateId,
        clause: NewClause,
        origin: Origin,
        end: End,
    ) -> ClauseKey {
        self.edition += u64::from(origin != Origin::Asserted);
        self.changed(id);
        self[id].clauses.add(clause.record, clause.is_rule, origin, end)
    }

    /// Adds a clause as `assertz/1` and `asserta/1` do.
    pub fn assert(
        &mut self,
        heap: &mut Heap,
        clause: Cell,
        end: End,
    ) -> Result<(PredicateId, ClauseKey)> {
        let clause = NewClause::new(heap, clause)?;
        let id = self.own_dynamic(heap, self.owner_named(clause.module), clause.functor)?;
        Ok((id, self.add(id, clause, Origin::Asserted, end)))
    }

    /// Erases a clause, and says whether it was there.
    pub fn erase(&mut self, id: PredicateId, key: ClauseKey) -> bool {
        let was_there = self[id].clauses.erase(key);
        if was_there {
            self.graveyard.push((id, key));
            self.changed(id);
        }
        was_there
    }

    /// Erases the clauses of a predicate that came from certain places.
    pub fn erase_where(&mut self, id: PredicateId, is_doomed: impl Fn(Origin) -> bool) {
        let doomed = self[id].clauses.iter().filter(|(_, clause)| is_doomed(clause.origin));
        for key in doomed.map(|(key, _)| key).collect::<Vec<_>>() {
            self.erase(id, key);
            self.edition += 1;
        }
    }

    /// Frees the erased clauses that no open cursor sees, once there are enough to repay a look
    /// at every cursor. `cursors` gives their predicates and generations.
    #[inline]
    pub fn reclaim(
        &mut self,
        cursor_count: usize,
        cursors: impl Iterator<Item = (PredicateId, u64)>,
    ) {
        if self.graveyard.len() < RECLAIMED_TOGETHER + 2 * self.survivors + cursor_count / 2 {
            return;
        }
        let mut generations: FxHashMap<PredicateId, Vec<u64>> = FxHashMap::default();
        for (id, generation) in cursors {
            generations.entry(id).or_default().push(generation);
        }
        generations.values_mut().for_each(|generations| generations.sort_unstable());
        self.graveyard.retain(|&(id, key)| {
            let generations = generations.get(&id).map_or(&[][..], Vec::as_slice);
            !self.predicates[id.0 as usize].clauses.reclaim(key, generations)
        });
        self.survivors = self.graveyard.len();
    }
}
