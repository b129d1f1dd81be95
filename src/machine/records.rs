//! Running predicates from their records: calls, `clause/2` and `retract/1`.

use std::sync::Arc;

use slotmap::{Key, KeyData};

use super::choice::Progress;
use super::{Effect, Machine};
use crate::compile::{Code, MAX_REGISTER_ARGS, PredicateId};
use crate::program::{Clause, ClauseKey, Control, Cursor, Definition, Owner, Program, Rows};
use crate::term::{Cell, Error, Heap, Record, Result};

/// Room for the arguments of most goals, so that copying them needs no allocation.
const FEW_ARGS: usize = 8;

impl Machine {
    /// Resolves the goal in the registers with its next clause.
    pub(super) fn call_clauses(
        &mut self,
        program: &Program,
        id: PredicateId,
        cursor: Option<Cursor>,
    ) -> bool {
        let (predicate, level) = (&program[id], self.choices.level());
        let wide_args;
        let args = if predicate.functor.arity > MAX_REGISTER_ARGS {
            wide_args = self.heap.args(self.x[0]).to_vec();
            &wide_args
        } else {
            &self.x[..predicate.functor.arity]
        };
        let Some((_, clause, cursor)) = predicate.clauses.next_match(&self.heap, args, cursor)
        else {
            return false;
        };
        if !cursor.is_finished() {
            self.heap.trail.boundary = self.heap.top;
            let marks = (self.heap.top, self.heap.trail.entries.len());
            self.choices.push(
                Code::REDO,
                (self.e, self.cp),
                marks,
                &self.x[..predicate.registers()],
            );
            self.choices.set_redo(id, Progress::Clauses(id, cursor));
        }
        let body = match_head(&mut self.heap, &clause.record, clause.is_rule, args);
        body.map(|body| self.run_body(program, body, level)).is_some()
    }

    /// Runs a clause that stands in compiled code as a record.
    pub(super) fn interpret(
        &mut self,
        program: &Program,
        record: &Record,
        arity: usize,
        is_rule: bool,
    ) {
        let level = self.choices.level();
        if self.choices.guard.alternative != Code::FAIL {
            self.choices.neck((self.e, self.cp), &self.heap.trail, &self.x[..arity]);
        }
        match match_head(&mut self.heap, record, is_rule, &self.x[..arity]) {
            Some(body) => self.run_body(program, body, level),
            None => self.p = Code::FAIL,
        }
        self.watch_heap();
        self.wake_on_return(program);
    }

    /// Runs a prepared body, whose cuts go back to `level`.
    #[inline]
    pub(super) fn run_body(&mut self, program: &Program, body: Cell, level: usize) {
        if body == Cell::TRUE {
            self.p = self.cp;
        } else {
            (self.x[0], self.x[1]) = (body, Cell::count(level));
            self.jump_into(program, program.helpers().interpreter);
        }
    }

    pub(super) fn call_rows(
        &mut self,
        id: PredicateId,
        arity: usize,
        rows: Arc<dyn Rows>,
        row: usize,
    ) -> bool {
        if row + 1 < rows.len() {
            self.push_choice(Code::REDO, arity);
            self.choices.set_redo(id, Progress::Row(rows.clone(), row + 1));
        }
        self.p = self.cp;
        row < rows.len() && {
            let fact = rows.build(row, &mut self.heap);
            let addresses = fact.arg_addresses(&self.heap.cells);
            addresses
                .zip(&self.x)
                .all(|(address, &arg)| self.heap.unify(arg, self.heap.cells[address]))
        }
    }

    /// `clause/2,3` and `retract/1`, which is the predicate `native`.
    pub(super) fn inspect_clauses(
        &mut self,
        program: &Program,
        native: PredicateId,
        control: Control,
        progress: Option<Progress>,
    ) -> Result<bool> {
        let retracts = control == Control::Retract;
        let [head, body] = if retracts {
            self.heap.head_and_body(self.heap.unqualified(self.x[0]))
        } else {
            [self.x[0], self.x[1]]
        };
        let head = self.heap.unqualified(head);
        let (id, cursor) = match progress {
            Some(Progress::Clauses(id, cursor)) => (id, Some(cursor)),
            _ => match self.inspected(program, native, head, body, retracts)? {
                Some(id) if matches!(program[id].definition, Definition::Clauses) => (id, None),
                Some(id) => {
                    self.request_and_retry(Effect::Prepare(id));
                    return Ok(true);
                }
                None => return Ok(false),
            },
        };

        let found = program[id].clauses.next_match(&self.heap, self.heap.args(head), cursor);
        let Some((key, clause, cursor)) = found else { return Ok(false) };
        let arity = program[native].functor.arity;
        if !cursor.is_finished() {
            self.push_choice(Code::REDO, arity);
            self.choices.set_redo(native, Progress::Clauses(id, cursor));
        }
        if (retracts && clause.is_erased()) || !match_clause(&mut self.heap, clause, head, body) {
            return Ok(false);
        }
        self.p = self.cp;
        if retracts {
            self.request(Effect::Erase(id, key));
        }
        Ok(arity < 3 || {
            let reference = clause_reference(&mut self.heap, id, key);
            self.heap.unify(self.x[2], reference)
        })
    }

    /// The predicate whose clauses a goal may look at, or retract.
    #[inline]
    fn inspected(
        &mut self,
        program: &Program,
        native: PredicateId,
        head: Cell,
        body: Cell,
        retracts: bool,
    ) -> Result<Option<PredicateId>> {
        let heap = &mut self.heap;
        let functor = heap.expect_callable(head)?;
        if !retracts && !heap.is_var(body) {
            heap.expect_callable(body)?;
        }
        let own = program.find(Owner::User, functor).filter(|&id| program[id].is_defined());
        let Some(id) = own.or_else(|| program.find(Owner::Library, functor)) else {
            return Ok(None);
        };
        let predicate = &program[id];
        let is_native = matches!(predicate.definition, Definition::Native(_));
        match (predicate.is_dynamic, retracts) {
            (true, _) => Ok(Some(id)),
            // The user's first clause for it would have replaced the library's.
            (_, true) if own.is_none() && !predicate.is_protected => Ok(None),
            (_, true) => {
                Err(Error::permission("modify", "static_procedure", heap.indicator(functor)))
            }
            _ if is_native
                || predicate.is_protected
                || (heap.iso && !program[native].is_private) =>
            {
                Err(Error::permission("access", "private_procedure", heap.indicator(functor)))
            }
            _ => Ok(Some(id)),
        }
    }
}

/// Unifies arguments with the head in a record, and gives the body.
#[inline]
fn match_head(heap: &mut Heap, record: &Record, is_rule: bool, args: &[Cell]) -> Option<Cell> {
    let cells = record.cells();
    // A fact of constants is matched where it lies.
    if !is_rule && !cells.iter().take(args.len()).any(|cell| cell.is_pointer()) {
        return args
            .iter()
            .zip(cells)
            .all(|(&arg, &constant)| heap.unify(arg, constant))
            .then_some(Cell::TRUE);
    }
    let start = record.load_all(heap);
    let matches = (start..).zip(args).all(|(address, &arg)| heap.unify(heap.cells[address], arg));
    matches.then(|| if is_rule { heap.cells[start + args.len()] } else { Cell::TRUE })
}

#[inline]
fn match_clause(heap: &mut Heap, clause: &Clause, head: Cell, body: Cell) -> bool {
    let (mut few, many) = ([Cell::NIL; FEW_ARGS], heap.args(head));
    let own_body = match few.get_mut(..many.len()) {
        Some(args) => {
            args.copy_from_slice(many);
            match_head(heap, &clause.record, clause.is_rule, args)
        }
        None => {
            let args = many.to_vec();
            match_head(heap, &clause.record, clause.is_rule, &args)
        }
    };
    own_body.is_some_and(|own_body| heap.unify(body, own_body))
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
