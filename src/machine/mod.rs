//! The machine: the instruction loop, the stacks, garbage collection and queries.
//!
//! It only reads the program. Whatever changes the program or the world is an [`Effect`], which
//! a [`Driver`] performs. So any number of machines can share a program without locks.

mod choice;
mod collect;
mod consumer;
mod control;
mod dispatch;
mod execute;
mod inspect;
mod limits;
mod operands;
mod parking;
mod processor;
mod records;
mod solve;
mod tables;
mod tabling;
mod trace;
mod unwind;
mod wake;

pub use collect::ones;
pub use inspect::{clause_reference, referenced_clause};
pub use limits::Limits;
pub use solve::{Driver, Query, solve, with_deadline};

use crate::compile::{Address, Code, PredicateId};
use crate::program::{ClauseKey, Owner};
use crate::term::{Cell, Error, Functor, Heap, RecordList};
use choice::Choices;
use parking::Parking;
use solve::Barrier;
use tables::Tables;

/// Frames grow by this many cells at a time.
const FRAME_GROWTH: usize = 1 << 12;

#[repr(C)]
pub struct Machine {
    /// The argument and temporary registers. They come first, so the loop needs no pointer to them
    /// beside that to the machine.
    x: [Cell; 256],
    pub heap: Heap,
    pub limits: Limits,
    /// The instructions that led to the latest exception, innermost first.
    pub backtrace: Vec<Address>,
    /// Which of its two operands the latest arithmetic instruction to raise an error could not use.
    pub unbound_operand: usize,
    /// The latest predicate that was entered without code, as its caller named it. Its owner is
    /// the module that a transparent predicate works in.
    pub entered: PredicateId,
    /// The next instruction.
    p: Address,
    /// Where to go on when the current predicate succeeds.
    cp: Address,
    /// The current frame: the place of its link, with its slots below.
    e: usize,
    frames: Vec<Cell>,
    choices: Choices,
    /// The solutions that each running `findall/3` has gathered, and its level.
    bags: Vec<(RecordList, usize)>,
    tables: Tables,
    /// A worker cannot have predicates compiled, so it never asks.
    is_worker: bool,
    /// The open queries, innermost last.
    barriers: Vec<Barrier>,
    /// The files being loaded. Each has a query for its directive, and the loader limits those.
    pub open_files: usize,
    /// How deeply the query that is being traced is nested, or 0.
    traced_query: usize,
    /// What the machine has come to since it last ran.
    stopped: Option<Stop>,
    parking: Parking,
}

/// Why the machine has stopped running.
pub enum Stop {
    Solved,
    Failed,
    Threw(Error),
    /// An error on its way out has come to this cleanup goal.
    Unwinding(Error, Cell),
    Effect(Effect),
}

#[derive(Clone, Copy)]
pub enum Effect {
    /// Run this built-in on `Machine::arguments`.
    Builtin(PredicateId, usize),
    /// Autoload or compile this predicate, or turn its rows into clauses.
    Prepare(PredicateId),
    /// Give this name a predicate.
    Declare(Owner, Functor),
    /// This predicate is undefined: fail or raise an error.
    Unknown(PredicateId),
    Erase(PredicateId, ClauseKey),
    /// Run the cleanup goal of a choicepoint that is being cut.
    Cleanup(Cell),
}

impl Default for Machine {
    fn default() -> Machine {
        Machine {
            heap: Heap::default(),
            limits: Limits::default(),
            backtrace: Vec::new(),
            unbound_operand: 0,
            entered: PredicateId(0),
            x: [Cell::NIL; 256],
            p: Code::FAIL,
            cp: Code::SOLVED,
            e: 0,
            frames: vec![Cell::NIL],
            choices: Choices::default(),
            bags: Vec::new(),
            tables: Tables::default(),
            is_worker: false,
            barriers: Vec::new(),
            open_files: 0,
            traced_query: 0,
            stopped: None,
            parking: Parking::default(),
        }
    }
}

impl Machine {
    /// A machine for another thread, with this one's limits and an empty heap.
    pub fn worker(&self) -> Machine {
        let (heap, limits) = (self.heap.alike(), self.limits.for_worker());
        Machine { heap, limits, is_worker: true, ..Machine::default() }
    }

    /// Pushes a frame with these slots, to which control comes back at `continuation`.
    #[inline]
    fn push_frame(&mut self, slots: &[Cell], continuation: Address) {
        let frame = self.open_frame(slots.len());
        slots.iter().enumerate().for_each(|(slot, &value)| self.frames[frame - 1 - slot] = value);
        self.cp = continuation;
    }

    #[inline]
    fn open_frame(&mut self, slots: usize) -> usize {
        let frame = self.choices.frame_floor().max(self.e) + 1 + slots;
        if frame >= self.frames.len() {
            self.frames.resize(frame + FRAME_GROWTH, Cell::NIL);
        }
        self.frames[frame] = link::pack(self.e, self.cp);
        self.e = frame;
        frame
    }

    /// The slots of the current frame.
    #[inline]
    fn slots<const N: usize>(&self) -> [Cell; N] {
        std::array::from_fn(|slot| self.frames[self.e - 1 - slot])
    }

    /// The arguments of the built-in that an effect asks for.
    #[inline]
    pub fn arguments<const N: usize>(&self) -> [Cell; N] {
        std::array::from_fn(|index| self.x[index])
    }
}

/// A frame's link holds the previous frame and the continuation.
mod link {
    use super::{Address, Cell};

    const ADDRESS_BITS: u32 = 28;

    #[inline(always)]
    pub fn pack(frame: usize, continuation: Address) -> Cell {
        Cell::int((frame as i64) << ADDRESS_BITS | i64::from(continuation))
    }

    #[inline(always)]
    pub fn unpack(link: Cell) -> (usize, Address) {
        let bits = link.int_value();
        ((bits >> ADDRESS_BITS) as usize, bits as Address & ((1 << ADDRESS_BITS) - 1))
    }
}
