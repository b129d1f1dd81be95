//! Predicates that are written in Rust.

use std::any::Any;

use crate::term::{Cell, Heap, Result};

#[derive(Clone, Copy)]
pub enum Native {
    /// Has at most one answer, and needs only the heap.
    Pure(fn(&mut Heap, &[Cell]) -> Result<bool>),
    /// May have more answers, and needs only the heap.
    Nondeterministic(fn(&mut Heap, &[Cell], &mut Retry) -> Result<bool>),
    /// Works on the machine's stacks.
    Control(Control),
    /// Leaves the machine for the driver, which knows it by this number.
    Effect(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    /// `call/N`.
    Call,
    /// `,/2` and the other constructs that a cut passes through, when they are meta-called.
    Construct,
    /// `Module:Goal`.
    Qualified,
    /// `'$catch'(Catcher, State)` pushes a choicepoint. A throw returns from it a second time, with
    /// `State` bound.
    Catch,
    /// `'$cleanup'(Goal, State)` pushes one that returns again on failure.
    Cleanup,
    /// `'$exit'(State)` pops either of those if it is the newest, and then binds `State` to `exit`.
    Exit,
    /// `nb_setarg/3`, which must not run while a guard holds the top of the heap.
    AssignForGood,
    /// `'$count_inferences'(N)`, for work that was done without calls.
    CountInferences,
    /// `'$swap_deadline'(New, Old)`, each an inference count or `none`.
    SwapDeadline,
    /// `'$limit_inferences'(Count, Outer)` puts the deadline `Count` away, or at `Outer` if sooner.
    LimitInferences,
    BagOpen,
    BagAdd,
    BagClose,
    /// `'$kept_answer'(Table, Key, Values)` and `'$keep_answer'/3`, for a table with modes.
    KeptAnswer,
    KeepAnswer,
    /// `clause/2`, and with a third argument its reference.
    Clause,
    /// As `Clause`, for an interpreter: the body comes with its module.
    Resolve,
    Retract,
}

/// How a nondeterministic predicate keeps its place between answers.
pub struct Retry {
    state: Option<[u64; 2]>,
    next: Option<[u64; 2]>,
}

impl Retry {
    pub fn new(state: Option<[u64; 2]>) -> Retry {
        Retry { state, next: None }
    }

    /// What the previous call passed to `again`, or `None` on the first.
    pub fn state(&self) -> Option<[u64; 2]> {
        self.state
    }

    /// Asks to be called again on backtracking, whether this call succeeds or fails.
    pub fn again(&mut self, state: [u64; 2]) {
        self.next = Some(state);
    }

    pub fn next_state(&self) -> Option<[u64; 2]> {
        self.next
    }
}

/// Facts that are kept in some other form, and built when they are asked for.
pub trait Rows: Any + Send + Sync {
    fn len(&self) -> usize;

    fn build(&self, row: usize, heap: &mut Heap) -> Cell;
}
