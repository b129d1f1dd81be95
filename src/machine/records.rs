//! Running predicates from their records.

use std::sync::Arc;

use super::Machine;
use super::choice::{Progress, copy_few};
use crate::compile::{Code, MAX_REGISTER_ARGS, PredicateId};
use crate::program::{Clause, Owner, Predicate, Program, Rows};
use crate::term::{Cell, Heap, OccursCheck, Record};

/// A record with more cells than this is compared with the goal before it is copied.
const LARGE_RECORD: usize = 48;

impl Machine {
    /// Resolves the goal in the registers with its first clause.
    #[inline(never)]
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
        self.resolve_with(program, predicate, clause, level)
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
        self.resolve_with(program, predicate, clause, level)
    }

    #[inline(always)]
    fn resolve_with(
        &mut self,
        program: &Program,
        predicate: &Predicate,
        clause: &Clause,
        level: usize,
    ) -> bool {
        let arity = predicate.functor.arity;
        let body = match arity {
            ..=MAX_REGISTER_ARGS => {
                match_head(&mut self.heap, &clause.record, clause.is_rule, &self.x[..arity])
            }
            _ => match_goal(&mut self.heap, clause, self.x[0]),
        };
        body.map(|body| self.run_body(program, predicate.owner, body, level)).is_some()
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
        let owner = program.origin_of(self.p - 1).map_or(Owner::User, |(id, _)| program[id].owner);
        if self.choices.is_in_guard() {
            self.choices.neck((self.e, self.cp), self.heap.trail(), &self.x[..arity]);
        }
        match match_head(&mut self.heap, record, is_rule, &self.x[..arity]) {
            Some(body) => self.run_body(program, owner, body, level),
            None => self.conclude(Ok(false), None),
        }
        self.watch_heap();
        self.wake_on_return(program);
    }

    /// Runs a prepared body, whose cuts go back to `level`.
    #[inline(always)]
    pub(super) fn run_body(
        &mut self,
        program: &Program,
        owner: Owner,
        mut body: Cell,
        level: usize,
    ) {
        if body == Cell::TRUE {
            self.p = self.cp;
            return;
        }
        match owner {
            Owner::User => {}
            Owner::Library => body = self.heap.qualified("$library".into(), body),
            Owner::Module(name) | Owner::Package(name) => body = self.heap.qualified(name, body),
        }
        (self.x[0], self.x[1]) = (body, Cell::level(level));
        self.jump_into(program, program.helpers().interpreter);
        self.wake_on_entry(program, 2);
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
    let may_match = |(index, &arg)| record.may_unify(index, heap, arg);
    if record.cells().len() > LARGE_RECORD && !args.iter().enumerate().all(may_match) {
        return None;
    }
    let start = record.load_all(heap);
    let (cells, trail) = heap.parts();
    for (address, &arg) in (start + matched..).zip(&args[matched..]) {
        trail.unify(cells, cells[address], arg).then_some(())?;
    }
    let body = if is_rule { cells[start + args.len()] } else { Cell::TRUE };
    let is_unchecked = heap.occurs_check == OccursCheck::Off;
    (is_unchecked || args.iter().all(|&arg| heap.passes_occurs_check(arg))).then_some(body)
}

pub(super) fn match_goal(heap: &mut Heap, clause: &Clause, goal: Cell) -> Option<Cell> {
    const FEW: usize = 8;
    // The arguments are copied because matching may move the heap.
    let (args, mut few, many) = (heap.args(goal), [Cell::NIL; FEW], &mut Vec::new());
    let args = if args.len() <= FEW {
        copy_few(&mut few[..args.len()], args);
        &few[..args.len()]
    } else {
        many.extend(args);
        many.as_slice()
    };
    match_head(heap, &clause.record, clause.is_rule, args)
}
