//! Running the goals that binding an attributed variable wakes.
//!
//! They run at the next wake point of a clause, which comes before any cut, test or call, or as a
//! native predicate returns. The clause waits in a frame of its own, with its live registers.

use smallvec::SmallVec;

use super::{Machine, link};
use crate::compile::{Code, PredicateId};
use crate::program::Program;
use crate::term::Cell;

impl Machine {
    /// If a predicate is about to return with goals woken, makes it return through them.
    #[inline]
    pub(super) fn wake_on_return(&mut self, program: &Program) {
        if !self.heap.trail().woken.is_empty() && self.p == self.cp {
            self.call_hooks(program, program.helpers().wake);
        }
    }

    /// If a predicate of this arity is about to be entered with goals woken, runs them first.
    #[inline]
    pub(super) fn wake_on_entry(&mut self, program: &Program, arity: usize) {
        if !self.heap.trail().woken.is_empty() {
            self.interrupt_clause(arity);
            self.call_hooks(program, program.helpers().wake);
        }
    }

    #[inline(never)]
    pub(super) fn wake_in_clause(&mut self, program: &Program) {
        let point = &program.code.wake_points[&self.p];
        let count = point.registers.last().map_or(0, |&last| usize::from(last) + 1);
        // The collector must not see what the dead registers hold.
        for reg in (0..count).filter(|&reg| point.registers.binary_search(&(reg as u8)).is_err()) {
            self.x[reg] = Cell::NIL;
        }
        // A clause with a frame has its continuation there, and the collector learns from `cp`
        // which slots are live.
        if point.slots.is_some() {
            self.cp = self.p;
        }
        if self.choices.is_in_guard() {
            self.choices.guard.level = self.choices.level();
            self.choices.neck((self.e, self.cp), self.heap.trail(), &self.x[..count]);
        }
        self.interrupt_clause(count);
        let helpers = program.helpers();
        self.call_hooks(program, if point.once { helpers.wake_once } else { helpers.wake });
    }

    fn interrupt_clause(&mut self, registers: usize) {
        let registers = self.heap.list(&self.x[..registers]);
        let guard = Cell::level(self.choices.guard.level);
        self.push_frame(&[registers, link::pack(0, self.p), guard], Code::RESUME);
    }

    pub(super) fn resume_clause(&mut self) {
        let [registers, next, guard] = self.slots();
        self.x.iter_mut().zip(self.heap.elements(registers)).for_each(|(reg, value)| *reg = value);
        (self.p, self.choices.guard.level) = (link::unpack(next).1, guard.level_value());
        (self.e, self.cp) = link::unpack(self.frames[self.e]);
    }

    /// Calls `runner` on a list of the attributes and the value of each woken variable.
    fn call_hooks(&mut self, program: &Program, runner: PredicateId) {
        let woken = self.heap.trail().woken.iter();
        let parts = woken.flat_map(|&var| [self.heap.attributes(var), self.heap.deref(var)]);
        let parts: SmallVec<[Cell; 8]> = parts.collect();
        self.heap.parts().1.woken.clear();
        self.x[0] = self.heap.list(&parts);
        self.jump_into(program, runner);
    }
}
