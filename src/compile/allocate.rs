//! The fourth pass: virtual registers get real ones, and frame slots when they must outlive a call.
//!
//! A frame is pushed only on the paths that need one. A slot belongs to one virtual register for
//! the whole clause, because a choicepoint may come back for the value in it.

use super::assemble::Assembler;
use super::ir::{
    Argument, Block, Callee, Clause, Fork, ForkKind, Line, LiveSet, Node, Op, Template, TooLarge,
    Virtual,
};
use super::liveness::Hints;
use super::{Instr, Pairs, Reg, WakePoint};

/// A live-slot map has a bit for each.
const MAX_SLOTS: usize = u64::BITS as usize;

type Allocated<T = ()> = Result<T, TooLarge>;

/// Where the values are, at one point of one path.
#[derive(Clone)]
struct State {
    /// What each register holds.
    registers: Vec<Option<Virtual>>,
    saved: LiveSet,
    has_frame: bool,
    reachable: bool,
}

struct Allocator<'a> {
    state: State,
    hints: &'a Hints,
    /// The owner of each slot.
    slots: Vec<Virtual>,
    /// The registers that branches have agreed on for their merged values.
    reserved: Vec<(Virtual, Reg)>,
    /// Registers from here on are no call's arguments.
    first_temporary: usize,
    lines: Vec<Line>,
    out: &'a mut Assembler,
}

pub fn allocate(clause: &Clause, hints: &Hints, out: &mut Assembler) -> Allocated<Vec<Line>> {
    let first_temporary = hints.iter().flatten().max().map_or(0, |&reg| usize::from(reg) + 1);
    // No clause needs more registers than this, and the passes scan them all.
    let count = (first_temporary + 2 * clause.virtuals).min(usize::from(Instr::SCRATCH));
    let registers = (0..count).map(|reg| (reg < clause.arity).then_some(reg)).collect();
    let state = State {
        registers,
        saved: LiveSet::with_capacity(clause.virtuals),
        has_frame: false,
        reachable: true,
    };
    let (slots, reserved, lines) = (Vec::new(), Vec::new(), Vec::new());
    let mut allocator = Allocator { state, hints, slots, reserved, first_temporary, lines, out };
    allocator.block(&clause.body)?;
    for line in &mut allocator.lines {
        if let Line::Instr(Instr::Allocate { slots, .. }) = line {
            *slots = allocator.slots.len() as u8;
        }
    }
    Ok(allocator.lines)
}

impl Allocator<'_> {
    fn block(&mut self, block: &Block) -> Allocated {
        for node in block {
            if !self.state.reachable {
                break;
            }
            self.forget_all_but(&node.needs);
            match node.op {
                Op::Instr(ref template) => self.instantiate(template, &node.live)?,
                Op::Wake { once } => self.wake_point(once, &node.live),
                Op::Move { to, from } => {
                    let from = self.fetch(from)?;
                    self.forget_all_but(&node.live);
                    let to = self.assign(to, Some(from))?;
                    self.emit((to != from).then(|| Instr::Move(Pairs::one(to, from))));
                }
                Op::Call { callee, ref args, is_last: false } => {
                    // Outputs are saved as they are made.
                    for &arg in args {
                        if let Argument::Output(value) = arg {
                            self.state.saved.set(value, node.live[value]);
                        }
                    }
                    let live = self.save(&node.live)?;
                    self.pass(args);
                    self.emit([match callee {
                        Callee::Predicate(predicate) => Instr::Call { predicate, live },
                        Callee::Part(target) => Instr::CallPart { target, live },
                    }]);
                    self.state.registers.fill(None);
                }
                Op::Call { callee, ref args, is_last: true } => {
                    self.pass(args);
                    self.last_call(callee);
                }
                Op::Proceed if self.state.has_frame => self.leave(Instr::DeallocateProceed),
                Op::Proceed => self.leave(Instr::Proceed),
                Op::Fail => self.leave(Instr::Fail),
                Op::Fork(ref fork) => self.fork(fork, &node.live)?,
            }
        }
        Ok(())
    }

    fn instantiate(&mut self, template: &Template, live: &LiveSet) -> Allocated {
        let uses = template.uses.iter().map(|&value| self.fetch(value));
        let uses = uses.collect::<Allocated<Vec<Reg>>>()?;
        self.forget_all_but(live);
        let result = match template.result {
            Some(result) if live[result] => self.assign(result, None)?,
            _ => Instr::SCRATCH,
        };
        let real = |reg| if reg == Template::RESULT { result } else { uses[usize::from(reg)] };
        self.emit(template.instr.map(|instr| instr.rename(real)));
        Ok(())
    }

    fn last_call(&mut self, callee: Callee) {
        match (callee, self.state.has_frame) {
            (Callee::Predicate(predicate), false) => self.leave(Instr::Execute { predicate }),
            (Callee::Predicate(predicate), true) => {
                self.leave(Instr::DeallocateExecute { predicate })
            }
            (Callee::Part(target), has_frame) => {
                self.emit(has_frame.then_some(Instr::Deallocate));
                self.leave(Instr::Jump { target });
            }
        }
    }

    /// Notes what the machine must keep if woken goals interrupt the clause here.
    fn wake_point(&mut self, once: bool, live: &LiveSet) {
        let held = (0..=Reg::MAX).zip(&self.state.registers).filter(|(_, value)| value.is_some());
        let saved = live.intersection(&self.state.saved).map(|value| 1u64 << self.slot(value));
        let (registers, slots) = (held.map(|(reg, _)| reg).collect(), saved.sum());
        let slots = self.state.has_frame.then_some(slots);
        self.lines.push(Line::Wake(WakePoint { registers, slots, once }));
    }

    fn fork(&mut self, fork: &Fork, live: &LiveSet) -> Allocated {
        // After a call or a choicepoint the registers are lost, so the branches meet in the frame.
        let meets_in_frame = loses_registers(fork);
        let reserved = self.reserved.len();
        if !meets_in_frame {
            for &value in &fork.merged {
                let reg = self.free_register(self.hints[value])?;
                self.reserved.push((value, reg));
            }
        }
        let (start, join) = (self.out.label(), self.out.label());
        let mut live_slots = None;
        match fork.kind {
            ForkKind::Tests => {}
            ForkKind::Guard => {
                self.emit([Instr::ShallowTry { first: start, otherwise: fork.otherwise }])
            }
            ForkKind::Choice => {
                live_slots = Some(self.save(&fork.live_in_second)?);
                self.emit([Instr::TryMeElse { otherwise: fork.otherwise }]);
            }
        }
        let mut before = self.state.clone();
        self.lines.push(Line::Label(start));
        self.block(&fork.condition)?;
        self.emit((fork.kind == ForkKind::Guard).then_some(Instr::Commit));
        let first_joins = self.branch(&fork.first, meets_in_frame.then_some(live))?;
        self.emit(first_joins.then_some(Instr::Jump { target: join }));
        let after_first = self.state.clone();

        if fork.kind == ForkKind::Choice {
            before.registers.fill(None);
        }
        self.state = before.clone();
        self.emit(live_slots.map(|slots| Instr::Live { slots, is_else: fork.has_else }));
        self.lines.push(Line::Label(fork.otherwise));
        let second_joins = self.branch(&fork.second, meets_in_frame.then_some(live))?;
        self.lines.push(Line::Label(join));

        if !second_joins {
            self.state = after_first;
        } else if first_joins {
            self.state.saved.intersect_with(&after_first.saved);
            for (held, other) in self.state.registers.iter_mut().zip(after_first.registers) {
                *held = held.filter(|_| *held == other);
            }
        }
        self.reserved.truncate(reserved);
        Ok(())
    }

    /// Allocates a branch, and says whether it reaches the code after the fork.
    fn branch(&mut self, block: &Block, to_save: Option<&LiveSet>) -> Allocated<bool> {
        self.block(block)?;
        if let Some(live) = to_save.filter(|_| self.state.reachable) {
            self.save(live)?;
        }
        Ok(self.state.reachable)
    }

    /// Makes sure that there is a frame with `values` in it, and gives the map of their slots.
    fn save(&mut self, values: &LiveSet) -> Allocated<u64> {
        if !std::mem::replace(&mut self.state.has_frame, true) {
            self.emit([Instr::Allocate { slots: 0, saves: Pairs::default() }]);
        }
        let mut map = 0;
        for value in values.ones() {
            if !self.slots.contains(&value) {
                self.slots.push(value);
            }
            if self.slots.len() > MAX_SLOTS {
                return Err(TooLarge);
            }
            let slot = self.slot(value);
            if !self.state.saved.put(value) {
                let reg = self.register(value).expect("a live value is in a register or saved");
                self.emit([Instr::Save(Pairs::one(slot, reg))]);
            }
            map |= 1 << slot;
        }
        Ok(map)
    }

    /// Brings the arguments of a call into the first registers.
    fn pass(&mut self, args: &[Argument]) {
        let (mut moves, mut loads, mut puts) = (Vec::new(), Vec::new(), Vec::new());
        for (reg, arg) in (0..).zip(args) {
            match *arg {
                Argument::Constant(constant) => puts.push(Instr::PutConstant { reg, constant }),
                Argument::Output(value) if self.state.saved[value] => {
                    puts.push(Instr::PutSavedVariable { reg, slot: self.slot(value) })
                }
                Argument::Output(_) => puts.push(Instr::PutVariable { reg }),
                Argument::Virtual(value) => match self.register(value) {
                    Some(from) => moves.extend((from != reg).then_some((reg, from))),
                    None => loads.push(Instr::Load(Pairs::one(reg, self.slot(value)))),
                },
            }
        }
        // The loop expects a call to follow its saved variables.
        puts.sort_by_key(|put| matches!(put, Instr::PutSavedVariable { .. }));
        self.emit(sequence_moves(moves).into_iter().chain(loads).chain(puts));
    }

    /// The register of a value, after loading it from the frame if need be.
    fn fetch(&mut self, value: Virtual) -> Allocated<Reg> {
        if let Some(reg) = self.register(value) {
            return Ok(reg);
        }
        let reg = self.assign(value, None)?;
        self.emit([Instr::Load(Pairs::one(reg, self.slot(value)))]);
        Ok(reg)
    }

    fn assign(&mut self, value: Virtual, preferred: Option<Reg>) -> Allocated<Reg> {
        let reg = match self.reserved.iter().find(|entry| entry.0 == value) {
            Some(&(_, reg)) => reg,
            None => self.free_register(preferred.or(self.hints[value]))?,
        };
        self.state.registers[usize::from(reg)] = Some(value);
        Ok(reg)
    }

    fn free_register(&self, hint: Option<Reg>) -> Allocated<Reg> {
        let is_free = |&reg: &Reg| {
            self.state.registers[usize::from(reg)].is_none()
                && self.reserved.iter().all(|entry| entry.1 != reg)
        };
        hint.into_iter()
            .chain(self.first_temporary as Reg..self.state.registers.len() as Reg)
            .find(is_free)
            .ok_or(TooLarge)
    }

    fn register(&self, value: Virtual) -> Option<Reg> {
        self.state.registers.iter().position(|&held| held == Some(value)).map(|reg| reg as Reg)
    }

    fn slot(&self, value: Virtual) -> u8 {
        self.slots.iter().position(|&owner| owner == value).expect("a saved value has a slot") as u8
    }

    fn forget_all_but(&mut self, live: &LiveSet) {
        for held in &mut self.state.registers {
            *held = held.filter(|&value| live[value]);
        }
    }

    fn leave(&mut self, instr: Instr) {
        self.emit([instr]);
        self.state.reachable = false;
    }

    fn emit(&mut self, instrs: impl IntoIterator<Item = Instr>) {
        self.lines.extend(instrs.into_iter().map(Line::Instr));
    }
}

fn loses_registers(fork: &Fork) -> bool {
    let loses = |node: &Node| match &node.op {
        Op::Call { .. } => true,
        Op::Fork(inner) => loses_registers(inner),
        _ => false,
    };
    fork.kind == ForkKind::Choice || fork.first.iter().chain(&fork.second).any(loses)
}

/// Orders simultaneous moves so that none overwrites a register that another has yet to read.
fn sequence_moves(mut moves: Vec<(Reg, Reg)>) -> Vec<Instr> {
    let mut sequence = Vec::new();
    while let Some(&(_, blocked)) = moves.first() {
        let ready = moves.iter().position(|&(to, _)| moves.iter().all(|&(_, from)| from != to));
        let (to, from) = ready.map(|index| moves.remove(index)).unwrap_or_else(|| {
            // Only cycles remain: break one.
            moves[0].1 = Instr::SCRATCH;
            (Instr::SCRATCH, blocked)
        });
        sequence.push(Instr::Move(Pairs::one(to, from)));
    }
    sequence
}
