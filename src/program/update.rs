//! Changing the program: adding and erasing clauses, and who may.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{ClauseKey, Definition, End, Origin, Owner, Program, Rows};
use crate::compile::{PredicateId, prepare_body};
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

/// Reclaiming waits for at least this many erased clauses.
const RECLAIMED_TOGETHER: usize = 16;
/// In `user` and `system`, these are dynamic and multifile without a declaration.
const HOOKS: [(&str, usize); 8] = [
    ("file_search_path", 2),
    ("goal_expansion", 2),
    ("goal_expansion", 4),
    ("library_directory", 1),
    ("message_hook", 3),
    ("portray", 1),
    ("term_expansion", 2),
    ("term_expansion", 4),
];

/// A clause that has been checked and recorded, and is ready to be added.
pub struct NewClause {
    /// The module of its head, if one is named.
    pub module: Option<Atom>,
    pub functor: Functor,
    record: Record,
    is_rule: bool,
    matching: Option<Box<MatchingRule>>,
}

/// What goes with a clause that was written `Head => Body`.
struct MatchingRule {
    written: Record,
    /// The clause that follows the last such rule.
    fallback: Record,
}

impl NewClause {
    pub fn new(heap: &mut Heap, clause: Cell) -> Result<NewClause> {
        let (outer, clause) = heap.strip_module(clause);
        let [head, body] = heap.head_and_body(clause);
        let (inner, head) = heap.strip_module(head);
        let functor = heap.expect_head(head)?;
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
        Ok(NewClause { module: inner.or(outer), functor, record, is_rule, matching: None })
    }

    /// The fact with these arguments, which are acyclic.
    pub fn fact(heap: &Heap, functor: Functor, args: &[Cell]) -> NewClause {
        let record = Record::of_all(heap, args);
        NewClause { module: None, functor, record, is_rule: false, matching: None }
    }

    /// Marks it as the translation of a `=>` rule: a call that no such rule matches is an error.
    pub fn matching(self, heap: &mut Heap, rule: Cell) -> NewClause {
        let head = heap.skeleton(self.functor);
        let module = self.module.filter(|&module| module != Atom::USER);
        let goal = module.map_or(head, |module| heap.qualified(module, head));
        let formal = heap.compound("existence_error", &["matching_rule".into(), goal]);
        let context = heap.new_var();
        let ball = heap.compound(Atom::ERROR, &[formal, context]);
        let body = heap.compound("throw", &[ball]);
        let fallback = Record::of_all(heap, &[heap.args(head), &[body]].concat());
        let written = Record::new(heap, heap.unqualified(rule));
        NewClause { matching: Some(Box::new(MatchingRule { written, fallback })), ..self }
    }

    pub fn is_matching(&self) -> bool {
        self.matching.is_some()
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

    /// The same in any module. An imported dynamic or multifile predicate stays where it is.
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
        if (seen.is_multifile || seen.is_dynamic) && self[id].imported_from.is_some() {
            id = self.resolve(id);
        }
        let is_hook =
            |&(name, arity): &(&str, usize)| functor.arity == arity && functor.name == name;
        if !self[id].is_defined()
            && HOOKS.iter().any(is_hook)
            && [Owner::User, Owner::system()].contains(&self[id].owner)
        {
            (self[id].is_dynamic, self[id].is_multifile) = (true, true);
        }
        self.make_clausal(id);
        Ok(id)
    }

    /// The dynamic predicate that `owner` asserts to, which is made if it has none.
    #[inline]
    pub fn own_dynamic(
        &mut self,
        heap: &mut Heap,
        owner: Owner,
        functor: Functor,
    ) -> Result<PredicateId> {
        let own = self.declare(owner, functor);
        let id = if self.is_only_inherited(own) { own } else { self.resolve(own) };
        match (&self[id].definition, self[id].is_dynamic) {
            (Definition::Clauses, true) => Ok(id),
            (Definition::Clauses, false) if !self[id].owner.is_library() => {
                Err(Error::permission("modify", "static_procedure", self.indicator(heap, id)))
            }
            (_, is_dynamic) => {
                let owner = match self[own].imported_from {
                    _ if is_dynamic => self[id].owner,
                    Some(exporter @ Owner::Module(_)) => exporter,
                    _ => owner,
                };
                let id = self.own_in(heap, owner, functor)?;
                self.make_dynamic(id);
                Ok(id)
            }
        }
    }

    pub fn make_dynamic(&mut self, id: PredicateId) {
        if !std::mem::replace(&mut self[id].is_dynamic, true) {
            // Nothing has noted whether a table read it while it was static.
            let may_be_read = self.are_names_read_by_table.clear() || self[id].clauses.len() > 0;
            self.edition += u64::from(may_be_read);
            self.update_entries(id);
        }
    }

    /// Makes all tables stale if one has read this predicate, which has just changed.
    #[inline]
    pub fn outdate_tables(&mut self, id: PredicateId) {
        if self[id].is_read_by_table.clear() {
            self.edition += 1;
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
        self.edition += 1;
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
        let key = self[id].clauses.add(clause.record, clause.is_rule, origin, end);
        if let Some(rule) = clause.matching {
            self[id].clauses.matching_rules.insert(key, rule.written);
            self[id].clauses.fallback().inspect(|&old| _ = self.erase(id, old));
            self[id].clauses.add_fallback(rule.fallback, origin);
        } else if self[id].clauses.len() == 2 {
            // The last rule written with `=>` has gone, and its error goes too.
            self[id].clauses.fallback().inspect(|&old| _ = self.erase(id, old));
        }
        key
    }

    /// An error unless the clauses of a predicate are all written with `=>`, or none is.
    #[inline]
    pub fn check_neck(&self, heap: &mut Heap, id: PredicateId, clause: &NewClause) -> Result<()> {
        let clauses = &self[id].clauses;
        let is_matching = clauses.fallback().is_some();
        if is_matching == clause.is_matching() || clauses.len() == usize::from(is_matching) {
            return Ok(());
        }
        Err(Error::permission("assert", "procedure", self.indicator(heap, id))
            .because("write all the clauses of a predicate with `=>`, or none"))
    }

    /// Adds a clause as `assertz/1` and `asserta/1` do.
    pub fn assert(
        &mut self,
        heap: &mut Heap,
        clause: Cell,
        end: End,
    ) -> Result<(PredicateId, ClauseKey)> {
        let clause = NewClause::new(heap, clause)?;
        self.assert_new(heap, clause, end)
    }

    #[inline]
    pub fn assert_new(
        &mut self,
        heap: &mut Heap,
        clause: NewClause,
        end: End,
    ) -> Result<(PredicateId, ClauseKey)> {
        let id = self.own_dynamic(heap, self.owner_named(clause.module), clause.functor)?;
        self.check_neck(heap, id, &clause)?;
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

    /// Moves those of these clauses that are still there to the end of a predicate that no goal is
    /// going through.
    pub fn move_to_back(&mut self, id: PredicateId, keys: &[ClauseKey]) {
        let clauses = &mut self[id].clauses;
        for key in keys.iter().copied().chain(clauses.fallback()) {
            if clauses.get(key).is_some() {
                clauses.move_to_back(key);
            }
        }
        self.changed(id);
        self.outdate_tables(id);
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
