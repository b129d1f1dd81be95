//! What the passes hand to each other.

use fixedbitset::FixedBitSet;

use super::{Instr, PredicateId, Reg, WakePoint};
use crate::term::Cell;

/// The clause is beyond the compiler's limits, and will run from its record.
pub struct TooLarge;

/// How deeply control constructs, and terms with variables, may nest. This bounds the recursion
/// of every pass.
pub const MAX_DEPTH: usize = 200;

/// A virtual register. Each is assigned once on any path through the clause.
pub type Virtual = usize;
pub type Label = u32;
pub type LiveSet = FixedBitSet;

/// A clause over virtual registers. The first `arity` of them hold its arguments.
pub struct Clause {
    pub arity: usize,
    pub virtuals: usize,
    pub body: Block,
    /// For each arithmetic instruction in turn, the sides of its goal and its two operands.
    pub evaluated: Vec<[[Cell; 2]; 2]>,
}

pub type Block = Vec<Node>;

pub struct Node {
    pub op: Op,
    /// The virtual registers that are needed before it, and afterwards.
    pub needs: LiveSet,
    pub live: LiveSet,
}

pub enum Op {
    Instr(Template),
    Move {
        to: Virtual,
        from: Virtual,
    },
    Call {
        callee: Callee,
        args: Vec<Argument>,
        is_last: bool,
    },
    /// Goals that the instructions before it have woken run here, and only `once` before a cut
    /// that has no instruction. It has none itself.
    Wake {
        once: bool,
    },
    Proceed,
    Fail,
    Fork(Box<Fork>),
}

/// An instruction whose register `n` stands for `uses[n]`, and `Template::RESULT` for `result`.
pub struct Template {
    /// With none, it only brings `uses` into registers.
    pub instr: Option<Instr>,
    pub uses: Vec<Virtual>,
    pub result: Option<Virtual>,
    /// Whether it can go when its result is not needed.
    pub removable: bool,
}

impl Template {
    pub const RESULT: Reg = Reg::MAX - 1;
}

#[derive(Clone, Copy)]
pub enum Callee {
    Predicate(PredicateId),
    /// A part of a long clause. Its last argument is the level that its cuts go back to.
    Part(Label),
}

#[derive(Clone, Copy)]
pub enum Argument {
    Virtual(Virtual),
    Constant(Cell),
    /// A new variable, which the call assigns to this virtual register.
    Output(Virtual),
}

/// Runs `condition` and `first`, and on failure `second`.
pub struct Fork {
    pub kind: ForkKind,
    pub condition: Block,
    pub first: Block,
    pub second: Block,
    /// Whether `second` runs because a condition has no proof, and does more than fail.
    pub has_else: bool,
    /// The label of `second`.
    pub otherwise: Label,
    /// The virtual registers that both branches assign, for the code after them.
    pub merged: Vec<Virtual>,
    /// The virtual registers that `second` needs.
    pub live_in_second: LiveSet,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ForkKind {
    /// The condition is made of tests, which jump to the second branch themselves.
    Tests,
    /// The condition binds but does not call, so `ShallowTry` and `Commit` are enough.
    Guard,
    /// It takes a choicepoint.
    Choice,
}

#[derive(Clone)]
pub enum Line {
    Label(Label),
    Instr(Instr),
    Wake(WakePoint),
}
