//! Suspending the rest of a clause at a call of an incomplete table, and resuming it with an answer.

use super::choice::Progress;
use super::collect::ones;
use super::{Machine, link};
use crate::compile::{Address, Code, Instr};
use crate::program::Program;
use crate::term::{Cell, Record};

const MOST_SLOTS: usize = u64::BITS as usize;

/// The rest of a clause, waiting for the answers of an incomplete table.
pub struct Consumer {
    /// The call's template, the live slots of the frames, and then the roots of each catch.
    record: Record,
    /// The continuation and the size of each frame, outermost first.
    frames: Box<[(Address, u8)]>,
    /// Outermost first.
    catches: Box<[Catch]>,
    /// The position of the table that it gives answers to.
    pub owner: usize,
    pub seen: usize,
}

/// A `catch/3` that the call is in. Its roots are the two arguments of its choicepoint, the slots
/// that its recovery needs, and a variable and a value for each binding that a throw must undo.
struct Catch {
    /// How many of the consumer's frames lie inside its own.
    inner_frames: usize,
    continuation: Address,
    first_root: usize,
    bindings: usize,
}

impl Consumer {
    /// In cells.
    pub fn size(&self) -> usize {
        let fixed = size_of::<Consumer>() + size_of_val(&*self.catches);
        fixed / size_of::<Cell>() + self.record.cells().len() + self.frames.len()
    }
}

impl Machine {
    /// Copies the frames up to the generator's, unless something on the way needs all the answers.
    pub(super) fn capture(&mut self, program: &Program, template: Cell) -> Option<Consumer> {
        let level = self.tables.generators.last()?.level;
        let is_else = |address: u32| {
            let before = program.code.instrs.get((address as usize).wrapping_sub(1));
            address == Code::BARRIER || matches!(before, Some(Instr::Live { is_else: true, .. }))
        };
        if self.choices.stack[level..].iter().any(|choice| is_else(choice.alternative))
            || self.bags.last().is_some_and(|bag| bag.1 > level)
        {
            return None;
        }
        let mut active = (level..self.choices.level()).rev().filter(|&it| self.is_active_catch(it));
        let (mut next_catch, mut catches) = (active.next(), Vec::new());
        let (mut roots, mut frames) = (Vec::new(), Vec::new());
        let (mut frame, mut continuation) = (self.e, self.cp);
        let counting = program[program.helpers().counted].code.clone().unwrap_or_default();
        let owner = loop {
            if counting.contains(&continuation) {
                return None;
            }
            let (outer, next) = link::unpack(self.frames[frame]);
            roots.extend(self.live_cells(program, frame, continuation));
            if let Some(level) =
                next_catch.filter(|&it| self.choices.stack[it].frame == frame as u32)
            {
                catches.push((level, frames.len()));
                next_catch = active.next();
            }
            frames.push((continuation, (frame - outer - 1).min(MOST_SLOTS) as u8));
            if continuation == Code::NEW_ANSWER {
                break self.frames[frame - 2].int_value() as usize;
            }
            (frame, continuation) = (outer, next);
        };
        roots.push(template);
        roots.reverse();
        frames.reverse();
        let (mut record, catches) = if catches.is_empty() {
            (Record::with_attributes(&self.heap, &roots), Box::default())
        } else {
            self.record_with_catches(program, roots, &catches)
        };
        // The choicepoints that a cut would go back to will be gone.
        record.forget_levels();
        Some(Consumer { record, frames: frames.into(), catches, owner, seen: 0 })
    }

    fn live_cells(
        &self,
        program: &Program,
        frame: usize,
        continuation: Address,
    ) -> impl Iterator<Item = Cell> {
        ones(program.code.live_slots(continuation)).map(move |slot| self.frames[frame - 1 - slot])
    }

    /// Records the terms as they were at the outermost catch, with the bindings made since. Each of
    /// `active` is the level of a catch and its inner frames, innermost first.
    #[cold]
    fn record_with_catches(
        &mut self,
        program: &Program,
        mut roots: Vec<Cell>,
        active: &[(usize, usize)],
    ) -> (Record, Box<[Catch]>) {
        let (mut catches, mut bindings) = (Vec::new(), Vec::new());
        let mut trail = &self.heap.trail().entries[..];
        for &(level, inner_frames) in active {
            let choice = self.choices.stack[level];
            let (continuation, first_root, earlier) =
                (choice.continuation, roots.len(), bindings.len());
            roots.extend(self.choices.args(&choice));
            roots.extend(self.live_cells(program, choice.frame as usize, continuation));
            let (older, own) = trail.split_at(choice.trail_length as usize);
            for entry in own {
                if entry.address < choice.heap_top as usize && entry.old == Cell::var(entry.address)
                {
                    let binding = [entry.old, self.heap.cells()[entry.address]];
                    roots.extend(binding);
                    bindings.push(binding);
                }
            }
            trail = older;
            let bindings = bindings.len() - earlier;
            catches.push(Catch { inner_frames, continuation, first_root, bindings });
        }
        bindings.iter().for_each(|&[variable, _]| self.heap.fill(variable.address(), variable));
        let record = Record::with_attributes(&self.heap, &roots);
        bindings.iter().for_each(|&[variable, value]| self.heap.fill(variable.address(), value));
        (record, catches.into_iter().rev().collect())
    }

    /// Builds a consumer's frames again, and returns to it with an answer.
    pub(super) fn resume(
        &mut self,
        program: &Program,
        (position, consumer, answer): (usize, usize, usize),
    ) -> bool {
        let table = &mut self.tables.stack[position];
        let own = &mut table.consumers[consumer];
        let start = own.record.load_all(&mut self.heap);
        let (frames, catches) = (std::mem::take(&mut own.frames), std::mem::take(&mut own.catches));
        let (mut next, mut pending) = (start + 1, &catches[..]);
        for (&(continuation, size), inner_frames) in frames.iter().zip((0..frames.len()).rev()) {
            let (frame, live) =
                (self.open_frame(size.into()), program.code.live_slots(continuation));
            next += live.count_ones() as usize;
            for (slot, back) in ones(live).zip(1..) {
                self.frames[frame - 1 - slot] = self.heap.cells()[next - back];
            }
            if let [catch, rest @ ..] = pending
                && catch.inner_frames == inner_frames
            {
                self.restore_catch(program, catch, start);
                pending = rest;
            }
            self.cp = continuation;
        }
        (self.x[0], self.p) = (self.heap.cells()[start], self.cp);
        // The frames serve for its later answers too, unless a throw could drop them.
        if catches.is_empty() && answer + 1 < self.tables.stack[position].answers.len() {
            self.push_choice(Code::REDO, 1);
            let progress = Progress::Consumer(position, consumer);
            self.choices.set_redo(program.helpers().table_answers, progress);
        }
        let table = &mut self.tables.stack[position];
        (table.consumers[consumer].frames, table.consumers[consumer].catches) = (frames, catches);
        table.answers.unify(answer, &mut self.heap, self.x[0])
    }

    /// Returns to a resumed consumer with its next answer, if there is one by now.
    #[inline]
    pub(super) fn resume_again(&mut self, position: usize, consumer: usize) -> bool {
        let Some(answer) = self.tables.stack[position].next_answer(consumer) else { return false };
        self.push_choice(Code::REDO, 1);
        self.p = self.cp;
        self.tables.stack[position].answers.unify(answer, &mut self.heap, self.x[0])
    }

    /// Pushes the choicepoint of the current frame's catch, and makes the bindings that followed it.
    #[cold]
    fn restore_catch(&mut self, program: &Program, catch: &Catch, start: usize) {
        let mut root = start + catch.first_root;
        self.x[..2].copy_from_slice(&self.heap.cells()[root..root + 2]);
        root += 2;
        for slot in ones(program.code.live_slots(catch.continuation)) {
            self.frames[self.e - 1 - slot] = self.heap.cells()[root];
            root += 1;
        }
        self.cp = catch.continuation;
        self.push_choice(Code::CATCH, 2);
        for pair in (root..).step_by(2).take(catch.bindings) {
            self.heap.unify(self.heap.cells()[pair], self.heap.cells()[pair + 1]);
        }
    }
}
