//! The instruction loop. It does what is common and quick, and leaves the rest to `dispatch`.

use super::Machine;
use super::processor::{Flow, Processor};
use crate::compile::{Instr, PredicateId};
use crate::program::Program;
use crate::term::{Cell, Function, Tag};

/// Why the loop has ended.
#[derive(Clone, Copy)]
pub enum Exit {
    /// The instruction before `p` is not one that the loop can do, or not with these operands, or
    /// it needs more room on the heap or for frames.
    Slow,
    /// It is time for a safepoint, before this predicate is entered.
    Safepoint(PredicateId),
    /// `p` is a wake point, and goals have been woken.
    Woken,
}

impl Machine {
    /// Runs instructions from `p`. Until there is an attributed variable, the loop that runs is the
    /// one that never `WAKES` a goal.
    #[inline(always)]
    pub(super) fn execute<const WAKES: bool>(&mut self, program: &Program) -> Exit {
        let mut processor = Processor::<WAKES>::load(self, program);
        let exit = loop {
            if WAKES && processor.has_goals_to_wake() {
                break Exit::Woken;
            }
            match processor.step() {
                Flow::Next => {}
                Flow::Fail => processor.backtrack(),
                Flow::Enter(callee) => {
                    if processor.limits.count_call() {
                        break Exit::Safepoint(callee);
                    }
                    processor.enter(callee);
                }
                Flow::Slow => break Exit::Slow,
            }
        };
        let state = processor.state();
        self.store(state);
        exit
    }
}

impl<const WAKES: bool> Processor<'_, WAKES> {
    /// Does one instruction. `then_call` and its like also do the next, if it is the likely one.
    #[inline(always)]
    fn step(&mut self) -> Flow {
        let instr = self.fetch();
        let m = &mut self.registers;
        match *instr {
            Instr::GetConstant { reg, constant } => m.unify_constant(m.get(reg), constant).into(),
            Instr::GetValue { reg, other } => {
                if m.unify(m.get(reg), m.get(other)) {
                    self.then_proceed()
                } else {
                    Flow::Fail
                }
            }
            Instr::GetStructure { reg, header } if m.has_room(1 + header.functor().arity) => {
                let operands = self.operands(header.functor().arity);
                self.registers.get_structure(reg, header, operands).into()
            }
            Instr::GetStructureVariables { reg, ref args, header } => {
                let term = m.read(reg);
                if term.is(Tag::Struct) {
                    m.read_variables(term, header, args).into()
                } else if m.has_room(1 + args.len()) {
                    m.bind_to_structure(term, header, args).into()
                } else {
                    Flow::Slow
                }
            }
            Instr::GetList { reg } if m.has_room(2) => {
                let operands = self.operands(2);
                self.registers.get_list(reg, operands).into()
            }
            Instr::GetListVariables { reg, head, tail } => {
                let list = m.read(reg);
                if list.is(Tag::List) {
                    let first = m.split(list, tail);
                    m.set(head, first);
                    Flow::Next
                } else if m.has_room(2) {
                    m.set(head, Cell::var(m.top));
                    m.bind_to_list(list, Cell::var(m.top), tail).into()
                } else {
                    Flow::Slow
                }
            }
            Instr::GetListValue { reg, head, tail } => {
                let (list, value) = (m.read(reg), m.get(head));
                if list.is(Tag::List) {
                    let first = m.split(list, tail);
                    m.unify(first, value).into()
                } else if !m.has_room(2) {
                    Flow::Slow
                } else if m.bind_to_list(list, value, tail) {
                    self.then_execute()
                } else {
                    Flow::Fail
                }
            }
            Instr::GetListConstant { reg, tail, head } => {
                let list = m.read(reg);
                if list.is(Tag::List) {
                    let first = m.split(list, tail);
                    m.unify_constant(first, head).into()
                } else if m.has_room(2) {
                    m.bind_to_list(list, head, tail).into()
                } else {
                    Flow::Slow
                }
            }

            Instr::PutVariable { reg } if m.has_room(1) => {
                m.put_variable(reg);
                Flow::Next
            }
            Instr::PutSavedVariable { reg, slot } if m.has_room(1) => {
                self.put_saved_variable(reg, slot);
                self.then_call()
            }
            Instr::PutStructure { reg, header } if m.has_room(1 + header.functor().arity) => {
                let structure = Cell::pointer(Tag::Struct, m.push([header]));
                self.build(reg, structure, header.functor().arity)
            }
            Instr::PutList { reg } if m.has_room(2) => {
                let list = Cell::pointer(Tag::List, m.top);
                self.build(reg, list, 2)
            }
            Instr::PutListValues { reg, head, tail } if m.has_room(2) => {
                let list = Cell::pointer(Tag::List, m.push([m.get(head), m.get(tail)]));
                m.assign(reg, Some(list))
            }
            Instr::PutConstant { reg, constant } => m.assign(reg, Some(constant)),
            Instr::Arg { reg, position, term } => {
                m.assign(reg, m.argument(m.read(position), m.read(term)))
            }

            Instr::Move(ref pairs) => {
                m.copy(pairs);
                self.then_execute_or_call()
            }
            Instr::Allocate { slots, ref saves } => {
                if !self.allocate(slots) {
                    return Flow::Slow;
                }
                self.save(saves);
                self.then_move();
                self.then_call()
            }
            Instr::Save(ref pairs) => {
                self.save(pairs);
                Flow::Next
            }
            Instr::Load(ref pairs) => {
                self.load_slots(pairs);
                self.then_cut_or_call()
            }

            Instr::Call { predicate, .. } => self.call(predicate),
            Instr::Execute { predicate } => Flow::Enter(predicate),
            Instr::DeallocateExecute { predicate } => {
                self.deallocate();
                Flow::Enter(predicate)
            }
            Instr::Proceed => self.proceed(),
            Instr::DeallocateProceed => {
                self.deallocate();
                self.proceed()
            }
            Instr::CallPart { target, .. } => self.call_part(target),
            Instr::Deallocate => {
                self.deallocate();
                Flow::Next
            }
            Instr::Jump { target } => self.jump(target),
            Instr::Enter { predicate } => self.call_closure(predicate),

            Instr::Switch { reg, table } => {
                let key = m.read(reg).key(m.cells);
                self.switch(table, key);
                self.then_try();
                Flow::Next
            }
            Instr::ShallowTry { first, otherwise } => self.shallow_try(first, otherwise),
            // Woken goals have made a choicepoint of the guard already.
            Instr::Neck { .. } if WAKES && !self.choices.is_in_guard() => Flow::Next,
            Instr::Commit if WAKES && !self.choices.is_in_guard() => Flow::Slow,
            Instr::Neck { arity } => {
                self.neck(arity);
                self.then_proceed()
            }
            Instr::Commit => {
                self.commit();
                self.then_move();
                self.then_execute()
            }
            Instr::TryMeElse { otherwise } => self.try_me_else(otherwise),
            Instr::GetLevel { reg } => m.assign(reg, Some(Cell::level(self.choices.level()))),
            Instr::Cut { level } => self.cut(level),
            Instr::Fail => Flow::Fail,

            Instr::Add { reg, a, b } => m.apply(Function::ADD, reg, m.read(a), m.read(b)),
            Instr::Subtract { reg, a, b } => m.apply(Function::SUBTRACT, reg, m.read(a), m.read(b)),
            Instr::AddConstant { reg, a, b } => match m.apply(Function::ADD, reg, m.read(a), b) {
                Flow::Next => self.then_execute(),
                _ => Flow::Slow,
            },
            Instr::Apply { function, reg, a, b } => m.apply(function, reg, m.read(a), m.read(b)),
            Instr::ApplyConstant { function, reg, a, b } => m.apply(function, reg, m.read(a), b),

            Instr::Compare { a, b, accept, otherwise } => {
                let holds = m.compare(m.read(a), m.read(b), accept);
                self.branch(holds, otherwise)
            }
            Instr::CompareConstant { a, accept, otherwise, b } => {
                let holds = m.compare(m.read(a), b, accept);
                self.branch(holds, otherwise)
            }
            Instr::CompareTerms { a, b, accept, otherwise } => {
                let holds = m.compare_simple_terms(m.read(a), m.read(b), accept);
                self.branch(holds, otherwise)
            }
            Instr::IsConstant { reg, expected, otherwise, constant } => {
                let holds = (m.read(reg) == constant) == expected;
                self.branch(Some(holds), otherwise)
            }
            Instr::IsType { reg, test, otherwise } => {
                let holds = test.holds(m.read(reg), m.cells);
                self.branch(Some(holds), otherwise)
            }

            // Terms that lack room, built-ins, records, and what a query or a table needs. Naming
            // them all spares each dispatch a test of its range.
            Instr::GetStructure { .. }
            | Instr::GetList { .. }
            | Instr::PutVariable { .. }
            | Instr::PutSavedVariable { .. }
            | Instr::PutStructure { .. }
            | Instr::PutList { .. }
            | Instr::PutListValues { .. }
            | Instr::GetRecord { .. }
            | Instr::PutRecord { .. }
            | Instr::UnifyVariable(_)
            | Instr::UnifyValue(_)
            | Instr::UnifyConstant(_)
            | Instr::Builtin { .. }
            | Instr::Live { .. }
            | Instr::SoftCut { .. }
            | Instr::Interpret { .. }
            | Instr::Redo
            | Instr::Cleanup
            | Instr::Resume
            | Instr::NewAnswer
            | Instr::Complete
            | Instr::Solved
            | Instr::Exhausted => Flow::Slow,
        }
    }
}

/// Each of these does the next instruction at once, if it is one that usually comes next: a test is
/// cheaper than a dispatch. `Flow::Next` leaves any other to the loop.
impl<const WAKES: bool> Processor<'_, WAKES> {
    #[inline(always)]
    fn then_move(&mut self) {
        if let Some(Instr::Move(pairs)) = self.peek() {
            self.fetch();
            self.registers.copy(pairs);
        }
    }

    #[inline(always)]
    fn then_proceed(&mut self) -> Flow {
        if let Some(Instr::Proceed) = self.peek() { self.proceed() } else { Flow::Next }
    }

    #[inline(always)]
    fn then_execute(&mut self) -> Flow {
        let Some(&Instr::Execute { predicate }) = self.peek() else { return Flow::Next };
        self.fetch();
        Flow::Enter(predicate)
    }

    #[inline(always)]
    fn then_call(&mut self) -> Flow {
        if let Some(&Instr::PutSavedVariable { reg, slot }) = self.peek()
            && self.registers.has_room(1)
        {
            self.fetch();
            self.put_saved_variable(reg, slot);
        }
        let Some(&Instr::Call { predicate, .. }) = self.peek() else { return Flow::Next };
        self.fetch();
        self.call(predicate)
    }

    #[inline(always)]
    fn then_execute_or_call(&mut self) -> Flow {
        match self.then_execute() {
            Flow::Next => self.then_call(),
            executed => executed,
        }
    }

    #[inline(always)]
    fn then_cut_or_call(&mut self) -> Flow {
        if let Some(&Instr::DeallocateExecute { predicate }) = self.peek() {
            self.fetch();
            self.deallocate();
            return Flow::Enter(predicate);
        }
        if let Some(&Instr::Cut { level }) = self.peek() {
            self.fetch();
            return self.cut(level);
        }
        self.then_call()
    }

    #[inline(always)]
    pub(super) fn then_try(&mut self) {
        if let Some(&Instr::ShallowTry { first, otherwise }) = self.peek() {
            self.shallow_try(first, otherwise);
        }
    }
}
