//! The code area: all instructions, and the tables that they refer to.
//!
//! Code that has been replaced stays until no goal is running it, so a goal keeps the clauses that
//! it started with.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Address, Instr, Reg};
use crate::term::{Cell, Record, Tag};

pub struct Code {
    /// Padded to a power of two, so that the loop can mask an address in place of checking it.
    pub instrs: Vec<Instr>,
    end: Address,
    pub records: Slab<Record>,
    pub switches: Slab<Switch>,
    pub wake_points: FxHashMap<Address, WakePoint>,
    /// The length and the start of each stretch that can be used again.
    gaps: BTreeSet<(Address, Address)>,
}

/// A place between instructions where woken goals may run, and what is live there.
#[derive(Clone)]
pub struct WakePoint {
    pub registers: Box<[Reg]>,
    /// The live slots, if the clause has a frame.
    pub slots: Option<u64>,
    /// Whether a cut follows that has no instruction.
    pub once: bool,
}

impl Code {
    pub const FAIL: Address = 0;
    // These alternatives mark a choicepoint as that of `catch/3`, of `setup_call_cleanup/3`, of a
    // native predicate, of a query and of a tabled call.
    pub const CATCH: Address = 1;
    pub const CLEANUP: Address = 2;
    pub const REDO: Address = 3;
    pub const BARRIER: Address = 4;
    pub const COMPLETE: Address = 5;
    // The continuations of a query, of woken goals and of a tabled predicate's clauses.
    pub const SOLVED: Address = 7;
    pub const RESUME: Address = 9;
    pub const NEW_ANSWER: Address = 11;

    /// Adds one instruction, and gives its address.
    pub fn push(&mut self, instr: Instr) -> Address {
        let address = self.extend(1);
        self.instrs[address as usize] = instr;
        address
    }

    fn extend(&mut self, length: Address) -> Address {
        self.end += length;
        self.instrs.resize((self.end as usize).next_power_of_two(), Instr::Fail);
        self.end - length
    }

    /// The frame slots that are needed when control comes back to `continuation`.
    #[inline]
    pub fn live_slots(&self, continuation: Address) -> u64 {
        match self.instrs[continuation as usize - 1] {
            Instr::Call { live, .. } | Instr::CallPart { live, .. } => live,
            Instr::Live { slots, .. } => slots,
            _ => self.wake_points.get(&continuation).and_then(|point| point.slots).unwrap_or(0),
        }
    }

    /// Finds room for `length` instructions, and gives its start.
    pub(super) fn claim(&mut self, length: Address) -> Address {
        let Some(&(room, start)) = self.gaps.range((length, 0)..).next() else {
            return self.extend(length);
        };
        self.gaps.remove(&(room, start));
        self.gaps.extend((room > length).then_some((room - length, start + length)));
        start
    }

    /// Lets these stretches, and what their instructions refer to, be used again.
    pub fn free(&mut self, mut stretches: Vec<Range<Address>>) {
        for address in stretches.iter().cloned().flatten() {
            self.wake_points.remove(&address);
            match std::mem::replace(&mut self.instrs[address as usize], Instr::Fail) {
                Instr::Switch { table, .. } => self.switches.remove(table),
                mut instr => instr.record().into_iter().for_each(|at| self.records.remove(*at)),
            }
        }
        stretches.extend(self.gaps.iter().map(|&(length, start)| start..start + length));
        stretches.sort_unstable_by_key(|stretch| stretch.start);
        let joined = stretches.chunk_by(|a, b| a.end == b.start);
        self.gaps =
            joined.map(|run| (run[run.len() - 1].end - run[0].start, run[0].start)).collect();
    }
}

impl Default for Code {
    fn default() -> Code {
        use Instr::{Cleanup, Complete, Exhausted, Fail, NewAnswer, Redo, Resume, Solved};
        let live = |slots| Instr::Live { slots, is_else: false };
        let alternatives = [Fail, Fail, Cleanup, Redo, Exhausted, Complete];
        let continuations = [live(0), Solved, live(0b111), Resume, live(0b11), NewAnswer];
        let (instrs, end, records, switches, wake_points, gaps) = Default::default();
        let mut code = Code { instrs, end, records, switches, wake_points, gaps };
        for instr in alternatives.into_iter().chain(continuations) {
            code.push(instr);
        }
        code
    }
}

/// Items that keep their numbers. A freed number is given out again.
#[derive(Default)]
pub struct Slab<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

impl<T: Default> Slab<T> {
    pub(super) fn insert(&mut self, item: T) -> u32 {
        let number = self.free.pop().unwrap_or_else(|| {
            self.items.push(T::default());
            self.items.len() as u32 - 1
        });
        self.items[number as usize] = item;
        number
    }

    fn remove(&mut self, number: u32) {
        self.items[number as usize] = T::default();
        self.free.push(number);
    }
}

impl<T> std::ops::Index<u32> for Slab<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, number: u32) -> &T {
        &self.items[number as usize]
    }
}

/// Where a call of a predicate goes, by the tag of its first argument.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Entry([Address; 8]);

impl Entry {
    /// No term is a header, so its place has the one target of all calls, if there is one.
    const ANY: usize = Tag::Header as usize;

    pub fn always(address: Address) -> Entry {
        Entry([address; 8])
    }

    pub(super) fn new(mut targets: [Address; 8]) -> Entry {
        if targets.iter().any(|&target| target != targets[0]) {
            targets[Entry::ANY] = Address::MAX;
        }
        Entry(targets)
    }

    /// The target, if the first argument makes no difference.
    #[inline(always)]
    pub fn only_target(&self) -> Option<Address> {
        Some(self.0[Entry::ANY]).filter(|&target| target != Address::MAX)
    }

    #[inline(always)]
    pub fn target(&self, first: Tag) -> Address {
        self.0[first as usize]
    }
}

/// The table of a `Switch` instruction.
#[derive(Default)]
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

    #[inline(always)]
    fn look_up(&self, key: Cell) -> Address {
        self.hashed.get(&key).copied().unwrap_or(self.otherwise)
    }
}
