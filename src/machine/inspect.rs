//! `clause/2,3` and `retract/1`, and the references that stand for clauses.

use slotmap::{Key, KeyData};

use super::choice::Progress;
use super::collect::ones;
use super::records::match_goal;
use super::{Effect, Machine};
use crate::compile::{Code, PredicateId};
use crate::program::{ClauseKey, Control, Cursor, Definition, Native, Owner, Program};
use crate::term::{Cell, Error, Functor, Heap, Result};

impl Machine {
    /// Runs the predicate `native`, which is one of those, from the start or from a cursor.
    #[inline(never)]
    pub(super) fn inspect_clauses(
        &mut self,
        program: &Program,
        native: PredicateId,
        from: Option<(PredicateId, Cursor)>,
    ) -> Result<bool> {
        let Definition::Native(Native::Control(control)) = program[native].definition else {
            return Ok(false);
        };
        let (retracts, (outer, term)) =
            (control == Control::Retract, self.heap.strip_module(self.x[0]));
        let [head, body] = if retracts { self.heap.head_and_body(term) } else { [term, self.x[1]] };
        let (inner, mut head) = self.heap.strip_module(head);
        let owner = program.owner_named(inner.or(outer));
        let (id, cursor) = match from {
            Some((id, cursor)) => (id, Some(cursor)),
            None => {
                let functor = self.heap.expect_head(head)?;
                if !retracts && !self.heap.is_var(body) {
                    self.heap.expect_callable(body)?;
                }
                match self.inspected(program, native, owner, functor)? {
                    Some(id) if matches!(program[id].definition, Definition::Clauses) => (id, None),
                    Some(id) => {
                        self.request_and_retry(Effect::Prepare(id));
                        return Ok(true);
                    }
                    None if retracts
                        && !self.heap.iso
                        && program.visible(owner, functor).is_none() =>
                    {
                        self.x[0] = self.heap.qualified(owner.context(), head);
                        self.jump_into(program, program.helper("retract_undefined", 1));
                        return Ok(true);
                    }
                    None => return Ok(false),
                }
            }
        };
        if control == Control::Resolve {
            head = self.with_meta_arguments(program, owner, id, head);
        }

        let clauses = &program[id].clauses;
        let mut cursor = cursor.unwrap_or_else(|| clauses.open(&self.heap, self.heap.args(head)));
        let Some((key, clause)) = clauses.advance(&mut cursor) else { return Ok(false) };
        if clause.is_fallback && control != Control::Resolve {
            return Ok(false);
        }
        let arity = program[native].functor.arity;
        if !cursor.is_finished() {
            self.push_choice(Code::REDO, arity);
            self.choices.set_redo(native, Progress::Clauses(id, cursor));
        }
        let own_body = if clauses.matching_rules.is_empty() || control == Control::Resolve {
            match_goal(&mut self.heap, clause, head)
        } else {
            match clauses.matching_parts(&mut self.heap, key) {
                Some([own_head, body]) => self.heap.unify(head, own_head).then_some(body),
                None => match_goal(&mut self.heap, clause, head),
            }
        };
        let Some(mut own_body) = own_body else { return Ok(false) };
        if control == Control::Resolve && clause.is_rule {
            own_body = program.qualify(&mut self.heap, id, own_body);
        }
        if !self.heap.unify(body, own_body) {
            return Ok(false);
        }
        self.p = self.cp;
        if retracts && self.heap.trail().woken.is_empty() {
            self.request(Effect::Erase(id, key));
        } else if retracts {
            // The woken goals may yet refuse this clause.
            self.x[0] = clause_reference(&mut self.heap, id, key);
            self.jump_into(program, program.helper("erase_if_there", 1));
            self.wake_on_entry(program, 1);
        }
        Ok(arity < 3 || {
            let reference = clause_reference(&mut self.heap, id, key);
            self.heap.unify(self.x[2], reference)
        })
    }

    /// The goal as a call from `caller` would pass it.
    fn with_meta_arguments(
        &mut self,
        program: &Program,
        caller: Owner,
        id: PredicateId,
        goal: Cell,
    ) -> Cell {
        let Some((module, is_meta)) = program.meta_arguments(caller, id) else { return goal };
        let mut args = self.heap.args(goal).to_vec();
        ones(is_meta.into()).for_each(|at| args[at] = self.heap.qualified(module, args[at]));
        self.heap.compound(program[id].functor.name, &args)
    }

    /// The predicate whose clauses a goal may look at, or retract.
    #[inline]
    fn inspected(
        &mut self,
        program: &Program,
        native: PredicateId,
        owner: Owner,
        functor: Functor,
    ) -> Result<Option<PredicateId>> {
        let retracts = program[native].functor.arity == 1;
        let found = if retracts {
            program.changeable(owner, functor)
        } else {
            let own = program.find(owner, functor).map(|id| program.resolve(id));
            own.or_else(|| program.visible(owner, functor)).filter(|&id| program[id].is_defined())
        };
        let Some(id) = found else {
            self.note_names_read(program);
            return Ok(None);
        };
        self.note_read(&program[id]);
        let (heap, predicate) = (&mut self.heap, &program[id]);
        if predicate.is_dynamic {
            return Ok(Some(id));
        }
        if retracts {
            // The user's first clause for it would have replaced the library's.
            if predicate.owner.is_library() && !predicate.is_protected {
                return Ok(None);
            }
            return Err(Error::permission(
                "modify",
                "static_procedure",
                program.indicator(heap, id),
            ));
        }
        let is_native = matches!(predicate.definition, Definition::Native(_));
        if is_native || predicate.is_protected || (heap.iso && !program[native].is_private) {
            return Err(Error::permission("access", "private_procedure", heap.indicator(functor)));
        }
        Ok(Some(id))
    }
}

/// The term that stands for a clause: `'$clause'(Predicate, Slot, Version)`.
pub fn clause_reference(heap: &mut Heap, id: PredicateId, key: ClauseKey) -> Cell {
    let bits = key.data().as_ffi();
    heap.compound(
        "$clause",
        &[id.0, bits as u32, (bits >> 32) as u32].map(|part| Cell::int(part.into())),
    )
}

/// The clause that a reference stands for, which may have been erased since.
pub fn referenced_clause(
    heap: &Heap,
    program: &Program,
    reference: Cell,
) -> Result<(PredicateId, ClauseKey)> {
    let part = |cell| u32::try_from(heap.deref(cell).as_int()?).ok();
    match heap.match_compound(reference, "$clause").map(|parts| parts.map(part)) {
        Some([Some(id), Some(slot), Some(version)]) if (id as usize) < program.entries.len() => Ok(
            (PredicateId(id), KeyData::from_ffi(u64::from(version) << 32 | u64::from(slot)).into()),
        ),
        _ => Err(heap.mismatch("db_reference", reference)),
    }
}
