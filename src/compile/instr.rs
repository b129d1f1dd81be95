//! The instruction set.
//!
//! It is the WAM's, with three changes. Every variable lives on the heap, so a frame only holds
//! copies of registers across calls. The `Unify` instructions after a `Get` or a `Put` are its
//! operands, run by a read loop or a write loop, so there is no mode flag. And backtracking is
//! shallow: the choicepoint of `ShallowTry` waits until `Neck`, after the head and the guard.

use std::cmp::Ordering;

use crate::term::{Cell, Function, Tag};

pub type Reg = u8;
pub type Address = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct PredicateId(pub u32);

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Instr {
    // Unifying a register with a term.
    /// Unifies with an atom or a small integer.
    GetConstant { reg: Reg, constant: Cell },
    /// Unifies two registers.
    GetValue { reg: Reg, other: Reg },
    /// Unifies with a ground term that the code keeps as a record.
    GetRecord { reg: Reg, record: u32 },
    /// Unifies with a structure, whose operands follow.
    GetStructure { reg: Reg, header: Cell },
    /// `GetStructure` whose operands are all `UnifyVariable`: the usual way to take one apart.
    GetStructureVariables { reg: Reg, args: [Reg; 6], header: Cell },
    /// Unifies with a list cell, whose two operands follow.
    GetList { reg: Reg },
    /// `GetList`, `UnifyVariable`, `UnifyVariable`: the usual way to take a list apart.
    GetListVariables { reg: Reg, head: Reg, tail: Reg },
    /// `GetList`, `UnifyValue`, `UnifyVariable`: the usual way to extend an output list.
    GetListValue { reg: Reg, head: Reg, tail: Reg },
    /// `GetList`, `UnifyConstant`, `UnifyVariable`: a grammar's terminal.
    GetListConstant { reg: Reg, tail: Reg, head: Cell },

    // Loading a register with a term.
    /// A new variable.
    PutVariable { reg: Reg },
    /// A new variable that is also saved in a slot: the usual way to pass an output.
    PutSavedVariable { reg: Reg, slot: u8 },
    /// An atom or a small integer.
    PutConstant { reg: Reg, constant: Cell },
    /// A new structure, whose operands follow.
    PutStructure { reg: Reg, header: Cell },
    /// A new list cell, whose two operands follow.
    PutList { reg: Reg },
    /// `PutList`, `UnifyValue`, `UnifyValue`.
    PutListValues { reg: Reg, head: Reg, tail: Reg },
    /// A copy of a ground term that the code keeps as a record.
    PutRecord { reg: Reg, record: u32 },
    /// `arg/3` with its position known, which is how programs use a term as an array.
    Arg { reg: Reg, position: Reg, term: Reg },

    // The operands of a structure or a list cell.
    /// Reads the argument into a register, or writes a new variable.
    UnifyVariable(Reg),
    /// Unifies the argument with a register, or writes the register.
    UnifyValue(Reg),
    /// Unifies the argument with a constant, or writes it.
    UnifyConstant(Cell),

    // Registers and frames. Each pair is a destination and a source.
    /// Copies registers, in order.
    Move(Pairs),
    /// Pushes a frame, and saves registers in its slots.
    Allocate { slots: u8, saves: Pairs },
    /// Saves registers in slots of the frame.
    Save(Pairs),
    /// Loads registers from slots of the frame.
    Load(Pairs),

    // Calls.
    /// Calls a predicate. `live` marks the slots still needed, for the garbage collector.
    Call { predicate: PredicateId, live: u64 },
    /// Calls a predicate as the last goal.
    Execute { predicate: PredicateId },
    /// Pops the frame, which restores the continuation, and then does `Execute`.
    DeallocateExecute { predicate: PredicateId },
    /// Returns to the continuation.
    Proceed,
    /// Pops the frame, and then does `Proceed`.
    DeallocateProceed,
    /// Runs a pure built-in on these registers, leaving the others as they are.
    Builtin { predicate: PredicateId, arity: u8, args: [Reg; Instr::MAX_BUILTIN_ARGS] },
    /// Calls a part of a long clause, which was compiled by itself.
    CallPart { target: Address, live: u64 },
    /// Pops the frame, before a `Jump` to the last part of a long clause.
    Deallocate,
    /// Goes on elsewhere in the clause.
    Jump { target: Address },

    // Choice.
    /// Jumps by the constant or functor in a register, through a table of the code's.
    Switch { reg: Reg, table: u32 },
    /// Enters `first`, and notes that a failure before `Neck` or `Commit` goes on at `otherwise`.
    ShallowTry { first: Address, otherwise: Address },
    /// Turns the note of `ShallowTry` into a choicepoint, which saves `arity` registers.
    Neck { arity: u8 },
    /// Forgets the note of `ShallowTry`: a cut that never needed a choicepoint.
    Commit,
    /// Pushes a choicepoint for another branch of this clause. A `Live` precedes that branch.
    TryMeElse { otherwise: Address },
    /// Never run: marks the slots that the branch after it needs, and whether it is an else.
    Live { slots: u64, is_else: bool },
    /// Loads the number of choicepoints, for a later cut.
    GetLevel { reg: Reg },
    /// Removes the choicepoints above the level in a register.
    Cut { level: Reg },
    /// Disables the choicepoint at that level, and keeps the newer ones.
    SoftCut { level: Reg },
    /// Backtracks.
    Fail,

    // Arithmetic. An operand may be any expression; small integers and floats stay in the loop.
    /// `reg = a + b`.
    Add { reg: Reg, a: Reg, b: Reg },
    /// `reg = a - b`.
    Subtract { reg: Reg, a: Reg, b: Reg },
    /// `reg = a + b` for a constant `b`.
    AddConstant { reg: Reg, a: Reg, b: Cell },
    /// Any other function. One of a single argument has it in both `a` and `b`.
    Apply { function: Function, reg: Reg, a: Reg, b: Reg },
    /// `Apply` for a constant `b`.
    ApplyConstant { function: Function, reg: Reg, a: Reg, b: Cell },

    // Tests, which bind nothing. They jump to `otherwise` when they do not hold.
    /// Compares the values of two expressions.
    Compare { a: Reg, b: Reg, accept: Orders, otherwise: Address },
    /// `Compare` for a constant `b`.
    CompareConstant { a: Reg, accept: Orders, otherwise: Address, b: Cell },
    /// Compares two terms in the standard order.
    CompareTerms { a: Reg, b: Reg, accept: Orders, otherwise: Address },
    /// Tests that a register is, or is not, a constant.
    IsConstant { reg: Reg, expected: bool, otherwise: Address, constant: Cell },
    /// Tests the type of a register.
    IsType { reg: Reg, test: Test, otherwise: Address },

    /// Runs a predicate that has no code: a native one, or one run from its records.
    Enter { predicate: PredicateId },

    // These leave the instruction loop.
    /// Runs a clause too large to compile from its record, which is `record` of the code's.
    Interpret { record: u32, arity: u8, is_rule: bool },
    /// Asks a nondeterministic native predicate for its next answer.
    Redo,
    /// Backtracking has reached the choicepoint of `setup_call_cleanup/3`.
    Cleanup,
    /// Goes back to the clause that woken goals interrupted.
    Resume,
    /// A clause of a tabled predicate has an answer.
    NewAnswer,
    /// Backtracking has reached the choicepoint of a tabled call.
    Complete,
    /// The query has an answer.
    Solved,
    /// The query has no more answers.
    Exhausted,
}

const _: () = assert!(size_of::<Instr>() == 16);

impl Instr {
    pub const MAX_BUILTIN_ARGS: usize = 6;
    /// The register that takes values nobody reads.
    pub const SCRATCH: Reg = Reg::MAX;

    pub fn is_arithmetic(&self) -> bool {
        use Instr::*;
        matches!(
            self,
            Add { .. }
                | Subtract { .. }
                | AddConstant { .. }
                | Apply { .. }
                | ApplyConstant { .. }
                | Compare { .. }
                | CompareConstant { .. }
        )
    }

    /// Whether it binds nothing, and fails only by jumping.
    pub(super) fn is_test_or_arithmetic(&self) -> bool {
        use Instr::*;
        self.is_arithmetic()
            || matches!(self, CompareTerms { .. } | IsConstant { .. } | IsType { .. })
            || matches!(self, PutConstant { .. } | GetLevel { .. })
    }

    /// Replaces each register of an instruction that `lower` makes.
    pub(super) fn rename(mut self, real: impl Fn(Reg) -> Reg) -> Instr {
        use Instr::*;
        let rename = |reg: &mut Reg| *reg = real(*reg);
        match &mut self {
            GetConstant { reg, .. }
            | GetRecord { reg, .. }
            | GetStructure { reg, .. }
            | GetList { reg }
            | PutVariable { reg }
            | PutConstant { reg, .. }
            | PutStructure { reg, .. }
            | PutList { reg }
            | PutRecord { reg, .. }
            | UnifyVariable(reg)
            | UnifyValue(reg)
            | GetLevel { reg }
            | Cut { level: reg }
            | SoftCut { level: reg }
            | CompareConstant { a: reg, .. }
            | IsConstant { reg, .. }
            | IsType { reg, .. } => rename(reg),
            GetValue { reg: a, other: b }
            | AddConstant { reg: a, a: b, .. }
            | ApplyConstant { reg: a, a: b, .. }
            | Compare { a, b, .. }
            | CompareTerms { a, b, .. } => [a, b].into_iter().for_each(rename),
            Arg { reg, position: a, term: b }
            | Add { reg, a, b }
            | Subtract { reg, a, b }
            | Apply { reg, a, b, .. } => [reg, a, b].into_iter().for_each(rename),
            Builtin { arity, args, .. } => args[..usize::from(*arity)].iter_mut().for_each(rename),
            _ => {}
        }
        self
    }

    /// The predicate that it calls.
    pub fn callee(self) -> Option<PredicateId> {
        match self {
            Instr::Call { predicate, .. }
            | Instr::Execute { predicate }
            | Instr::DeallocateExecute { predicate } => Some(predicate),
            _ => None,
        }
    }

    /// The number of the record that it refers to.
    pub(super) fn record(&mut self) -> Option<&mut u32> {
        match self {
            Instr::GetRecord { record, .. }
            | Instr::PutRecord { record, .. }
            | Instr::Interpret { record, .. } => Some(record),
            _ => None,
        }
    }

    /// The addresses that this instruction may jump to.
    pub(super) fn targets(&mut self) -> [Option<&mut Address>; 2] {
        match self {
            Instr::ShallowTry { first, otherwise } => [Some(first), Some(otherwise)],
            Instr::Jump { target: otherwise }
            | Instr::CallPart { target: otherwise, .. }
            | Instr::TryMeElse { otherwise }
            | Instr::Compare { otherwise, .. }
            | Instr::CompareConstant { otherwise, .. }
            | Instr::CompareTerms { otherwise, .. }
            | Instr::IsConstant { otherwise, .. }
            | Instr::IsType { otherwise, .. } => [Some(otherwise), None],
            _ => [None, None],
        }
    }
}

/// A few copies, done by one instruction.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct Pairs {
    count: u8,
    pairs: [(u8, u8); 6],
}

impl Pairs {
    pub(super) fn one(to: u8, from: u8) -> Pairs {
        Pairs { count: 1, pairs: [(to, from); 6] }
    }

    /// Adds the pairs of `more`, if they all fit.
    pub(super) fn absorb(&mut self, more: Pairs) -> bool {
        let fits = usize::from(self.count + more.count) <= self.pairs.len();
        if fits {
            more.for_each(|to, from| {
                self.pairs[usize::from(self.count)] = (to, from);
                self.count += 1;
            });
        }
        fits
    }

    /// The fixed bound lets the loop unroll.
    #[inline(always)]
    pub fn for_each(&self, mut copy: impl FnMut(u8, u8)) {
        for (index, &(to, from)) in self.pairs.iter().enumerate() {
            if index as u8 >= self.count {
                break;
            }
            copy(to, from);
        }
    }
}

/// The outcomes of a comparison that make a test hold.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Orders(u8);

impl Orders {
    pub const LESS: Orders = Orders(0b0001);
    pub const EQUAL: Orders = Orders(0b0010);
    pub const GREATER: Orders = Orders(0b0100);
    pub const AT_MOST: Orders = Orders(0b0011);
    pub const AT_LEAST: Orders = Orders(0b0110);
    /// The fourth bit is for NaN, which is unordered.
    pub const UNEQUAL: Orders = Orders(0b1101);

    /// The name of the arithmetic comparison that accepts these.
    pub fn arithmetic_name(self) -> &'static str {
        match self {
            Orders::LESS => "<",
            Orders::EQUAL => "=:=",
            Orders::GREATER => ">",
            Orders::AT_MOST => "=<",
            Orders::AT_LEAST => ">=",
            _ => "=\\=",
        }
    }

    #[inline(always)]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 != 0
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Test {
    Var,
    Nonvar,
    Atom,
    Number,
    Integer,
    Float,
    Atomic,
    Compound,
    Callable,
}

impl Test {
    pub(super) fn named(name: &str) -> Option<Test> {
        Some(match name {
            "var" => Test::Var,
            "nonvar" => Test::Nonvar,
            "atom" => Test::Atom,
            "number" => Test::Number,
            "integer" => Test::Integer,
            "float" => Test::Float,
            "atomic" => Test::Atomic,
            "compound" => Test::Compound,
            "callable" => Test::Callable,
            _ => return None,
        })
    }

    /// A bit for each tag that a term which passes may have.
    #[inline(always)]
    fn tags(self) -> u8 {
        const VAR: u8 = 1 << Tag::Var as u8 | 1 << Tag::AttVar as u8;
        const COMPOUND: u8 = 1 << Tag::Struct as u8 | 1 << Tag::List as u8;
        const ATOM: u8 = 1 << Tag::Atom as u8;
        const BOXED: u8 = 1 << Tag::Boxed as u8;
        const NUMBER: u8 = 1 << Tag::Int as u8 | BOXED;
        // In the order of the tests. A `match` would cost the instruction loop a second dispatch.
        [VAR, !VAR, ATOM, NUMBER, NUMBER, BOXED, ATOM | NUMBER, COMPOUND, COMPOUND | ATOM]
            [self as usize]
    }

    /// Whether a term with this tag may pass.
    #[inline(always)]
    pub(super) fn admits(self, tag: Tag) -> bool {
        self.tags() >> tag as u8 & 1 != 0
    }

    /// Whether the dereferenced `term` passes.
    #[inline(always)]
    pub fn holds(self, term: Cell, cells: &[Cell]) -> bool {
        if term.is(Tag::Boxed) { self.holds_of_box(term, cells) } else { self.admits(term.tag()) }
    }

    #[inline(always)]
    fn holds_of_box(self, term: Cell, cells: &[Cell]) -> bool {
        match self {
            Test::Number => term.is_boxed_number(cells),
            Test::Integer => term.is_boxed_number(cells) && term.as_float(cells).is_none(),
            Test::Float => term.as_float(cells).is_some(),
            _ => self.admits(Tag::Boxed),
        }
    }
}

impl std::fmt::Debug for Pairs {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.pairs[..usize::from(self.count)].fmt(out)
    }
}
