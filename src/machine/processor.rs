//! What instructions do to the flow of control: calls, frames and backtracking. All of it is
//! inlined into the loop.

use std::mem::replace;

use super::choice::Choices;
use super::control::plain_call;
use super::operands::Registers;
use super::{Limits, Machine, link};
use crate::compile::{Address, Code, Instr, Pairs, PredicateId, Reg};
use crate::program::{Control, Definition, Native, Program};
use crate::term::{Cell, Tag};

/// What follows an instruction.
#[derive(Clone, Copy)]
pub enum Flow {
    /// The instruction at `p`.
    Next,
    Fail,
    Enter(PredicateId),
    /// It could not be done in the loop.
    Slow,
}

impl From<bool> for Flow {
    #[inline(always)]
    fn from(has_succeeded: bool) -> Flow {
        if has_succeeded { Flow::Next } else { Flow::Fail }
    }
}

/// A machine while the loop runs it. Its address never escapes, so its fields are locals.
pub struct Processor<'a, const WAKES: bool> {
    pub registers: Registers<'a>,
    pub choices: &'a mut Choices,
    pub limits: &'a mut Limits,
    program: &'a Program,
    code: &'a [Instr],
    frames: &'a mut Vec<Cell>,
    p: usize,
    e: &'a mut usize,
    cp: &'a mut Address,
}

/// What the processor has held in place of the machine.
pub struct State {
    heap_top: usize,
    p: Address,
}

impl Machine {
    #[inline(always)]
    pub(super) fn store(&mut self, state: State) {
        self.heap.resume_at(state.heap_top);
        self.p = state.p;
    }
}

/// The program counter.
impl<'a, const WAKES: bool> Processor<'a, WAKES> {
    #[inline(always)]
    pub fn load(machine: &'a mut Machine, program: &'a Program) -> Self {
        let Machine { heap, limits, x, p, cp, e, frames, choices, .. } = machine;
        let (registers, code) = (Registers::new(x, heap), program.code.instrs.as_slice());
        // This lets the mask in `instr` stand for a bounds check.
        assert!(!code.is_empty());
        Processor { registers, choices, limits, program, code, frames, p: *p as usize, e, cp }
    }

    #[inline(always)]
    pub fn state(&self) -> State {
        State { heap_top: self.registers.top, p: self.p as Address }
    }

    #[inline(always)]
    fn instr(&self) -> &'a Instr {
        &self.code[self.p & (self.code.len() - 1)]
    }

    #[inline(always)]
    pub fn fetch(&mut self) -> &'a Instr {
        let instr = self.instr();
        self.p += 1;
        instr
    }

    /// The next instruction, unless woken goals may have to run before it.
    #[inline(always)]
    pub fn peek(&self) -> Option<&'a Instr> {
        if WAKES { None } else { Some(self.instr()) }
    }

    #[inline(always)]
    pub fn has_goals_to_wake(&self) -> bool {
        !self.registers.trail.woken.is_empty()
            && self.program.code.wake_points.contains_key(&(self.p as Address))
    }

    /// Takes the next `count` instructions as operands.
    #[inline(always)]
    pub fn operands(&mut self, count: usize) -> &'a [Instr] {
        self.p += count;
        &self.code[self.p - count..self.p]
    }

    /// Builds the arguments of a new term from the operands, and puts it in a register.
    #[inline(always)]
    pub fn build(&mut self, reg: Reg, term: Cell, arity: usize) -> Flow {
        let operands = self.operands(arity);
        self.registers.write_operands(operands);
        self.registers.set(reg, term);
        Flow::Next
    }

    #[inline(always)]
    pub fn jump(&mut self, target: Address) -> Flow {
        self.p = target as usize;
        Flow::Next
    }

    /// Ends a test, if the loop could tell whether it holds.
    #[inline(always)]
    pub fn branch(&mut self, holds: Option<bool>, otherwise: Address) -> Flow {
        match holds {
            Some(true) => Flow::Next,
            Some(false) if otherwise == Code::FAIL => Flow::Fail,
            Some(false) => self.jump(otherwise),
            None => Flow::Slow,
        }
    }

    #[inline(always)]
    pub fn switch(&mut self, table: u32, key: Option<Cell>) {
        self.jump(self.program.code.switches[table].target(key));
    }
}

/// Calls.
impl<const WAKES: bool> Processor<'_, WAKES> {
    #[inline(always)]
    pub fn call(&mut self, predicate: PredicateId) -> Flow {
        *self.cp = self.p as Address;
        Flow::Enter(predicate)
    }

    #[inline(always)]
    pub fn call_part(&mut self, target: Address) -> Flow {
        *self.cp = self.p as Address;
        self.jump(target)
    }

    /// Does the usual case of `call/N`, if that is the native predicate being entered.
    #[inline(always)]
    pub fn call_closure(&mut self, native: PredicateId) -> Flow {
        let (native, Registers { x, cells, .. }) = (&self.program[native], &mut self.registers);
        if !matches!(native.definition, Definition::Native(Native::Control(Control::Call))) {
            return Flow::Slow;
        }
        plain_call(x, cells, native.functor.arity - 1, self.program).map_or(Flow::Slow, Flow::Enter)
    }

    #[inline(always)]
    pub fn proceed(&mut self) -> Flow {
        self.jump(*self.cp)
    }

    /// Goes to the code for the first argument. Branching on its tag, where the table would do,
    /// lets the hardware run ahead, and the instruction that looks at it next is done at once.
    #[inline(always)]
    pub fn enter(&mut self, callee: PredicateId) {
        let entry = &self.program.entries[callee.0 as usize];
        if let Some(target) = entry.only_target() {
            self.jump(target);
            return self.then_try();
        }
        let first = self.registers.read(0);
        self.registers.set(0, first);
        if first.is(Tag::List) {
            self.jump(entry.target(Tag::List));
            if let Some(&Instr::GetListVariables { reg: 0, head, tail }) = self.peek() {
                self.fetch();
                let element = self.registers.split(first, tail);
                return self.registers.set(head, element);
            }
        } else if first.is(Tag::Struct) {
            self.jump(entry.target(Tag::Struct));
            if let Some(&Instr::Switch { reg: 0, table }) = self.peek() {
                self.switch(table, Some(self.registers.cells[first.address()]));
            }
        } else {
            self.jump(entry.target(first.tag()));
        }
        self.then_try();
    }
}

/// Frames.
impl<const WAKES: bool> Processor<'_, WAKES> {
    /// Pushes a frame, if there is room for it.
    #[inline(always)]
    pub fn allocate(&mut self, slots: u8) -> bool {
        let frame = self.choices.frame_floor().max(*self.e) + 1 + usize::from(slots);
        let Some(link) = self.frames.get_mut(frame) else { return false };
        *link = link::pack(*self.e, *self.cp);
        *self.e = frame;
        true
    }

    #[inline(always)]
    pub fn deallocate(&mut self) {
        (*self.e, *self.cp) = link::unpack(self.frames[*self.e]);
    }

    #[inline(always)]
    pub fn save(&mut self, pairs: &Pairs) {
        let (frames, first) = (self.frames.as_mut_slice(), *self.e - 1);
        pairs.for_each(|slot, reg| frames[first - usize::from(slot)] = self.registers.get(reg));
    }

    #[inline(always)]
    pub fn load_slots(&mut self, pairs: &Pairs) {
        let (frames, first) = (self.frames.as_slice(), *self.e - 1);
        pairs.for_each(|reg, slot| self.registers.set(reg, frames[first - usize::from(slot)]));
    }

    #[inline(always)]
    pub fn put_saved_variable(&mut self, reg: Reg, slot: u8) {
        self.frames[*self.e - 1 - usize::from(slot)] = self.registers.put_variable(reg);
    }
}

/// Choice.
impl<const WAKES: bool> Processor<'_, WAKES> {
    #[inline(always)]
    pub fn shallow_try(&mut self, first: Address, otherwise: Address) -> Flow {
        let (guard, Registers { trail, top, .. }) = (&mut self.choices.guard, &mut self.registers);
        guard.outer_boundary = replace(&mut trail.boundary, *top);
        (guard.alternative, guard.trail_length) = (otherwise, trail.entries.len());
        self.jump(first)
    }

    #[inline(always)]
    pub fn neck(&mut self, arity: u8) {
        let Registers { trail, x, .. } = &self.registers;
        self.choices.neck((*self.e, *self.cp), trail, &x[..usize::from(arity)]);
    }

    #[inline(always)]
    pub fn commit(&mut self) {
        self.choices.guard.alternative = Code::FAIL;
        self.registers.trail.boundary = self.choices.guard.outer_boundary;
    }

    #[inline(always)]
    pub fn try_me_else(&mut self, otherwise: Address) -> Flow {
        let Registers { trail, top, .. } = &mut self.registers;
        trail.boundary = *top;
        self.choices.push(otherwise, (*self.e, otherwise), (*top, trail.entries.len()), &[]);
        Flow::Next
    }

    #[inline(always)]
    pub fn cut(&mut self, level: Reg) -> Flow {
        let level = self.registers.read(level).level_value();
        if level < self.choices.cleanup_level {
            return Flow::Slow;
        }
        self.choices.cut(level, self.registers.trail);
        Flow::Next
    }

    /// Goes back cheaply to a pending `ShallowTry`, or else to the newest choicepoint.
    #[inline(always)]
    pub fn backtrack(&mut self) {
        let Registers { x, cells, top, trail } = &mut self.registers;
        let alternative = if self.choices.is_in_guard() {
            let guard = &mut self.choices.guard;
            trail.undo_to(cells, guard.trail_length);
            *top = replace(&mut trail.boundary, guard.outer_boundary);
            replace(&mut guard.alternative, Code::FAIL)
        } else {
            let choice = self.choices.pop(trail, cells, x);
            *top = trail.kept_top.max(choice.heap_top as usize);
            (*self.e, *self.cp) = (choice.frame as usize, choice.continuation);
            choice.alternative
        };
        self.jump(alternative);
        self.then_try();
    }
}
