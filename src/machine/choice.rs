//! The choicepoint stack.

use std::sync::Arc;

use crate::compile::{Address, Code, PredicateId};
use crate::program::{Cursor, Rows};
use crate::term::{Cell, RecordSet, Trail, push_hot};

/// The state to go back to on failure.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    pub alternative: Address,
    pub continuation: Address,
    pub frame: u32,
    /// Frames up to here must not be overwritten.
    pub frame_floor: u32,
    pub heap_top: u32,
    pub trail_length: u32,
    /// Where its registers start in `Choices::saved`.
    pub first_saved: u32,
    pub arity: u32,
}

/// What `ShallowTry` notes in place of a choicepoint. The heap top that it found is the trail's
/// boundary.
#[derive(Clone, Copy, Default)]
pub struct Guard {
    /// `Code::FAIL` when no `ShallowTry` is pending.
    pub alternative: Address,
    pub trail_length: usize,
    pub outer_boundary: usize,
    /// The level of the choicepoint that it became, if woken goals had to run before its end.
    pub level: usize,
}

/// Where a nondeterministic native predicate has got to.
#[derive(Clone)]
pub enum Progress {
    State([u64; 2]),
    /// A cursor among the clauses of this predicate.
    Clauses(PredicateId, Cursor),
    /// The next row. The goal keeps the rows that it started with.
    Row(Arc<dyn Rows>, usize),
    /// The next answer of a complete table.
    Answer(Arc<RecordSet>, usize),
    /// The position of an incomplete table, and the consumer of it that has been resumed.
    Consumer(usize, usize),
}

/// What belongs to a choicepoint whose alternative is `Code::REDO`.
pub struct Redo {
    pub level: usize,
    pub predicate: PredicateId,
    pub progress: Progress,
}

#[derive(Default)]
pub struct Choices {
    pub stack: Vec<Choice>,
    /// The registers of all choicepoints. It only grows, and the newest knows where it ends.
    pub saved: Vec<Cell>,
    pub guard: Guard,
    /// A cut leaves these behind. They go when their level is next used.
    redos: Vec<Redo>,
    /// The levels of the choicepoints that have a cleanup goal, or a table to complete.
    cleanups: Vec<usize>,
    /// A cut to a level below this has cleanup goals to run.
    pub cleanup_level: usize,
}

impl Choices {
    #[inline(always)]
    pub fn level(&self) -> usize {
        self.stack.len()
    }

    #[inline(always)]
    pub fn frame_floor(&self) -> usize {
        self.stack.last().map_or(0, |choice| choice.frame_floor as usize)
    }

    /// Pushes a choicepoint. The trail's boundary must already be the heap top to go back to.
    #[inline(always)]
    pub fn push(
        &mut self,
        alternative: Address,
        (frame, continuation): (usize, Address),
        trail: (usize, usize),
        args: &[Cell],
    ) {
        let (floor, first_saved) = self
            .stack
            .last()
            .map_or((0, 0), |last| (last.frame_floor, last.first_saved + last.arity));
        let start = first_saved as usize;
        if self.saved.len() < start + args.len() {
            self.grow(args.len());
        }
        copy_few(&mut self.saved[start..start + args.len()], args);
        push_hot(
            &mut self.stack,
            Choice {
                alternative,
                continuation,
                frame: frame as u32,
                frame_floor: floor.max(frame as u32),
                heap_top: trail.0 as u32,
                trail_length: trail.1 as u32,
                first_saved,
                arity: args.len() as u32,
            },
        );
    }

    /// Whether a `ShallowTry` is pending.
    #[inline(always)]
    pub fn is_in_guard(&self) -> bool {
        self.guard.alternative != Code::FAIL
    }

    /// Turns the pending `ShallowTry` into a choicepoint.
    #[inline(always)]
    pub fn neck(&mut self, continuation: (usize, Address), trail: &Trail, args: &[Cell]) {
        let alternative = std::mem::replace(&mut self.guard.alternative, Code::FAIL);
        self.push(alternative, continuation, (trail.boundary, self.guard.trail_length), args);
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, cells: usize) {
        self.saved.resize(self.saved.len() + cells + 1024, Cell::NIL);
    }

    /// Pops the newest choicepoint, and restores the bindings and the registers that it saved.
    #[inline(always)]
    pub fn pop(&mut self, trail: &mut Trail, cells: &mut [Cell], x: &mut [Cell; 256]) -> Choice {
        let choice = self.stack.pop().expect("a barrier lies under every query");
        trail.undo_to(cells, choice.trail_length as usize);
        let args = self.args(&choice);
        copy_few(&mut x[..args.len()], args);
        self.set_boundary(trail);
        choice
    }

    #[inline(always)]
    pub fn args(&self, choice: &Choice) -> &[Cell] {
        &self.saved[choice.first_saved as usize..][..choice.arity as usize]
    }

    #[inline(always)]
    pub fn cut(&mut self, level: usize, trail: &mut Trail) {
        self.stack.truncate(level);
        self.set_boundary(trail);
    }

    #[inline(always)]
    pub fn set_boundary(&self, trail: &mut Trail) {
        trail.boundary = self.stack.last().map_or(0, |choice| choice.heap_top as usize);
        trail.raise_boundary();
    }

    /// Attaches a native predicate's progress to the newest choicepoint.
    #[inline]
    pub fn set_redo(&mut self, predicate: PredicateId, progress: Progress) {
        let level = self.level() - 1;
        while self.redos.pop_if(|redo| redo.level >= level).is_some() {}
        self.redos.push(Redo { level, predicate, progress });
    }

    /// The progress that belonged to the choicepoint just popped.
    #[inline]
    pub fn pending_redo(&mut self) -> &mut Redo {
        self.redo_at(self.level())
    }

    #[inline]
    pub fn redo_at(&mut self, level: usize) -> &mut Redo {
        while self.redos.pop_if(|redo| redo.level > level).is_some() {}
        self.redos.last_mut().expect("a redo has its progress")
    }

    /// The predicates and generations of the open cursors, and a bound on their number.
    pub fn cursors(&self) -> (usize, impl Iterator<Item = (PredicateId, u64)>) {
        let is_open = |redo: &&Redo| {
            self.stack.get(redo.level).is_some_and(|choice| choice.alternative == Code::REDO)
        };
        let cursors = self.redos.iter().filter(is_open).filter_map(|redo| match redo.progress {
            Progress::Clauses(id, cursor) => Some((id, cursor.generation)),
            _ => None,
        });
        (self.redos.len(), cursors)
    }

    /// Marks the newest choicepoint as having a cleanup goal.
    pub fn add_cleanup(&mut self) {
        self.cleanups.push(self.cleanup_level);
        self.cleanup_level = self.level();
    }

    /// Forgets the newest cleanup goal.
    pub fn drop_cleanup(&mut self) {
        self.cleanup_level = self.cleanups.pop().unwrap_or(0);
    }

    /// Its size in cells.
    pub fn size(&self) -> usize {
        let saved = self.stack.last().map_or(0, |last| last.first_saved as usize);
        saved
            + (self.stack.len() * size_of::<Choice>() + self.redos.len() * size_of::<Redo>())
                / size_of::<Cell>()
    }

    /// Gives back the memory that the stack is not using.
    pub fn shrink(&mut self) {
        let level = self.level();
        self.redos.retain(|redo| redo.level < level);
        self.saved
            .truncate(self.stack.last().map_or(0, |last| (last.first_saved + last.arity) as usize));
        self.saved.shrink_to_fit();
        self.stack.shrink_to_fit();
        self.redos.shrink_to_fit();
    }
}

/// Copies a few registers one by one: a call of `memcpy`, or a wide load of words that were just
/// stored singly, costs more than the copy.
#[inline(always)]
pub fn copy_few(to: &mut [Cell], from: &[Cell]) {
    const FEW: usize = 8;
    for index in 0..FEW {
        let (Some(to), Some(from)) = (to.get_mut(index), from.get(index)) else { return };
        *to = *from;
    }
    copy_many(&mut to[FEW..], &from[FEW..]);
}

#[cold]
#[inline(never)]
fn copy_many(to: &mut [Cell], from: &[Cell]) {
    to.copy_from_slice(from);
}
