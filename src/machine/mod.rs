//! The machine: the instruction loop, the stacks, garbage collection and queries.
//!
//! It only reads the program. Whatever changes the program or the world is an [`Effect`], which
//! a [`Driver`] performs. So any number of machines can share a program without locks.

mod choice;
mod collect;
mod control;
mod dispatch;
mod execute;
mod limits;
mod operands;
mod records;
mod solve;
mod trace;
mod unwind;

pub use limits::Limits;
pub use records::{clause_reference, referenced_clause};
pub use solve::{Driver, Query, solve};

use crate::compile::{Address, Code, PredicateId};
use crate::program::ClauseKey;
use crate::term::{Cell, Error, Functor, Heap, RecordList};
use choice::Choices;
use solve::Barrier;

pub struct Machine {
    pub heap: Heap,
    pub limits: Limits,
    /// The instructions that led to the latest exception, innermost first.
    pub backtrace: Vec<Address>,
    /// The argument and temporary registers.
    x: [Cell; 256],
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
    /// A worker cannot have predicates compiled, so it never asks.
    is_worker: bool,
    /// The open queries, innermost last.
    barriers: Vec<Barrier>,
    /// How deeply the query that is being traced is nested, or 0.
    traced_query: usize,
    /// What the machine has come to since it last ran.
    stopped: Option<Stop>,
}

/// Why the machine has stopped running.
pub enum Stop {
    Solved,
    Failed,
    Threw(Error),
    Effect(Effect),
}

#[derive(Clone, Copy)]
pub enum Effect {
    /// Run this built-in on `Machine::arguments`.
    Builtin(PredicateId, usize),
    /// Autoload or compile this predicate, or turn its rows into clauses.
    Prepare(PredicateId),
    /// Give this name a predicate.
    Declare(Functor),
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
            x: [Cell::NIL; 256],
            p: Code::FAIL,
            cp: Code::SOLVED,
            e: 0,
            frames: vec![Cell::NIL],
            choices: Choices::default(),
            bags: Vec::new(),
            is_worker: false,
            barriers: Vec::new(),
            traced_query: 0,
            stopped: None,
        }
    }
}

impl Machine {
    /// A machine for another thread, with this one's limits and an empty heap.
    pub fn worker(&self) -> Machine {
        let (heap, limits) = (self.heap.alike(), self.limits.for_worker());
        Machine { heap, limits, is_worker: true, ..Machine::default() }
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
        Cell::count(frame << ADDRESS_BITS | continuation as usize)
    }

    #[inline(always)]
    pub fn unpack(link: Cell) -> (usize, Address) {
        (link.address() >> ADDRESS_BITS, link.address() as Address & ((1 << ADDRESS_BITS) - 1))
    }
}
