//! The code area: all instructions, and the tables that they refer to.
//!
//! It only grows, so a goal that is running keeps the clauses it started with.

use rustc_hash::FxHashMap;

use super::{Address, Instr};
use crate::term::{Cell, Record};

pub struct Code {
    pub instrs: Vec<Instr>,
    pub records: Vec<Record>,
    pub switches: Vec<Switch>,
}

impl Code {
    pub const FAIL: Address = 0;
    /// The alternative that marks a choicepoint as that of `catch/3`.
    pub const CATCH: Address = 1;
    pub const CLEANUP: Address = 2;
    pub const REDO: Address = 3;
    /// The alternative that marks a choicepoint as the barrier under a query.
    pub const BARRIER: Address = 4;
    pub const SOLVED: Address = 6;

    pub fn end(&self) -> Address {
        self.instrs.len() as Address
    }

    /// The frame slots that are needed when control comes back to `continuation`.
    pub fn live_slots(&self, continuation: Address) -> u64 {
        match self.instrs[continuation as usize - 1] {
            Instr::Call { live, .. } | Instr::Live(live) => live,
            _ => 0,
        }
    }
}

impl Default for Code {
    fn default() -> Code {
        use Instr::{Cleanup, Exhausted, Fail, Live, Redo, Solved};
        let instrs = vec![Fail, Fail, Cleanup, Redo, Exhausted, Live(0), Solved];
        Code { instrs, records: Vec::new(), switches: Vec::new() }
    }
}

/// Where a call of a predicate goes, by the tag of its first argument.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Entry(pub [Address; 8]);

impl Entry {
    pub fn always(address: Address) -> Entry {
        Entry([address; 8])
    }

    #[inline(always)]
    pub fn target(&self, first: Cell) -> Address {
        self.0[first.tag() as usize]
    }
}

/// The table of a `Switch` instruction.
pub struct Switch {
    pub cases: Vec<(Cell, Address)>,
    /// The same cases, when there are too many to search in turn.
    hashed: FxHashMap<Cell, Address>,
    pub unbound: Address,
    pub otherwise: Address,
}

impl Switch {
    const SEARCHED_IN_TURN: usize = 8;

    pub(super) fn new(cases: Vec<(Cell, Address)>, unbound: Address, otherwise: Address) -> Switch {
        let hashed =
            cases.iter().copied().filter(|_| cases.len() > Switch::SEARCHED_IN_TURN).collect();
        Switch { cases, hashed, unbound, otherwise }
    }

    #[inline(always)]
    pub fn target(&self, key: Option<Cell>) -> Address {
        let Some(key) = key else { return self.unbound };
        if self.cases.len() > Switch::SEARCHED_IN_TURN {
            return self.look_up(key);
        }
        self.cases.iter().find(|case| case.0 == key).map_or(self.otherwise, |case| case.1)
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, key: Cell) -> Address {
        self.hashed.get(&key).copied().unwrap_or(self.otherwise)
    }
}
