//! Running predicates from their records: calls, `clause/2` and `retract/1`.

use std::sync::Arc;

use slotmap::{Key, KeyData};
use smallvec::SmallVec;

use super::choice::Progress;
use super::{Effect, Machine};
use crate::compile::{Code, MAX_REGISTER_ARGS, PredicateId};
use crate::program::{Clause, ClauseKey, Control, Definition, Owner, Program, Rows};
use crate::term::{Cell, Error, Heap, Record, Result};

impl Machine {
    /// Resolves the goal in the registers with its first clause.
    pub(super) fn call_clauses(&mut self, program: &Program, id: PredicateId) -> bool {
        let (predicate, level) = (&program[id], self.choices.level());
        let args = match predicate.functor.arity {
            arity @ ..=MAX_REGISTER_ARGS => &self.x[..arity],
            _ => self.heap.args(self.x[0]),
        };
        let mut cursor = predicate.clauses.open(&self.heap, args);
        let Some((_, clause)) = predicate.clauses.advance(&mut cursor) else { return false };
        if !cursor.is_finished() {
            self.push_choice(Code::REDO, predicate.registers());
            self.choices.set_redo(id, Progress::Clauses(id, cursor));
        }
        self.resolve_with(program, clause, predicate.functor.arity, level)
    }

    /// Goes on to the next, after backtracking has popped the goal's choicepoint.
    #[inline]
    pub(super) fn next_clause(&mut self, program: &Program, id: PredicateId) -> bool {
        let (predicate, level) = (&program[id], self.choices.level());
        let Progress::Clauses(_, cursor) = &mut self.choices.pending_redo().progress else {
            return false;
        };
        let Some((_, clause)) = predicate.clauses.advance(cursor) else { return false };
        if !cursor.is_finished() {
            self.push_choice(Code::REDO, predicate.registers());
        }
        self.resolve_with(program, clause, predicate.functor.arity, level)
    }

    #[inline(always)]
    fn resolve_with(
        &mut self,
        program: &Program,
        clause: &Clause,
        arity: usize,
        level: usize,
    ) -> bool {
        let body = match arity {
            ..=MAX_REGISTER_ARGS => {
                match_head(&mut self.heap, &clause.record, clause.is_rule, &self.x[..arity])
            }
            _ => match_goal(&mut self.heap, clause, self.x[0]),
        };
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
            self.choices.neck((self.e, self.cp), self.heap.trail(), &self.x[..arity]);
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
            let addresses = fact.arg_addresses(self.heap.cells());
            addresses
                .zip(&self.x)
                .all(|(address, &arg)| self.heap.unify(arg, self.heap.cells()[address]))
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

        let clauses = &program[id].clauses;
        let mut cursor = cursor.unwrap_or_else(|| clauses.open(&self.heap, self.heap.args(head)));
        let Some((key, clause)) = clauses.advance(&mut cursor) else { return Ok(false) };
        let arity = program[native].functor.arity;
        if !cursor.is_finished() {
            self.push_choice(Code::REDO, arity);
            self.choices.set_redo(native, Progress::Clauses(id, cursor));
        }
        let own_body = if retracts && clause.is_erased() {
            None
        } else {
            match_goal(&mut self.heap, clause, head)
        };
        if !own_body.is_some_and(|own_body| self.heap.unify(body, own_body)) {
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

/// Unifies arguments with the head in a record, and gives the body. Constants are matched where
/// they lie, and the record is copied only when something else is met.
#[inline(always)]
fn match_head(heap: &mut Heap, record: &Record, is_rule: bool, args: &[Cell]) -> Option<Cell> {
    let (mut matched, (cells, trail)) = (0, heap.parts());
    for (&arg, &cell) in args.iter().zip(record.cells()).take_while(|pair| !pair.1.is_pointer()) {
        trail.unify_constant(cells, arg, cell).then_some(())?;
        matched += 1;
    }
    if matched == args.len() && !is_rule {
        return Some(Cell::TRUE);
    }
    let start = record.load_all(heap);
    let (cells, trail) = heap.parts();
    let matches = (start..)
        .zip(args)
        .skip(matched)
        .all(|(address, &arg)| trail.unify(cells, cells[address], arg));
    matches.then(|| if is_rule { cells[start + args.len()] } else { Cell::TRUE })
}

fn match_goal(heap: &mut Heap, clause: &Clause, goal: Cell) -> Option<Cell> {
    let args: SmallVec<[Cell; 8]> = heap.args(goal).iter().copied().collect();
    match_head(heap, &clause.record, clause.is_rule, &args)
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
