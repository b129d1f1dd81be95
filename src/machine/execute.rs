//! The instruction loop. It does what is common and quick, and leaves the rest to `dispatch`.

use super::control::plain_call;
use super::operands::Registers;
use super::{Machine, link};
use crate::compile::{Address, Code, Instr, PredicateId};
use crate::program::{Control, Definition, Native, Program};
use crate::term::{Cell, Error, Function, Tag};

/// Why the loop has ended.
pub enum Exit {
    /// The instruction before `p` is not one that the loop can do, or not with these operands.
    Slow,
    /// The instruction before `p` needs more room on the heap or for frames.
    Full,
    /// It is time for a safepoint, before this predicate is entered.
    Safepoint(PredicateId),
    /// This built-in has raised an error.
    Threw(PredicateId, Error),
    /// `p` is a wake point, and goals have been woken.
    Woken,
    /// A built-in has made the first attributed variable, so the other loop must take over.
    Attributed,
}

/// The program counter.
struct Counter<'a> {
    code: &'a [Instr],
    next: usize,
}

impl<'a> Counter<'a> {
    #[inline(always)]
    fn peek(&self) -> &'a Instr {
        &self.code[self.next & (self.code.len() - 1)]
    }

    #[inline(always)]
    fn fetch(&mut self) -> &'a Instr {
        let instr = self.peek();
        self.next += 1;
        instr
    }

    /// Takes the next `count` instructions as operands.
    #[inline(always)]
    fn operands(&mut self, count: usize) -> &'a [Instr] {
        self.next += count;
        &self.code[self.next - count..self.next]
    }

    #[inline(always)]
    fn jump(&mut self, target: Address) {
        self.next = target as usize;
    }

    #[inline(always)]
    fn address(&self) -> Address {
        self.next as Address
    }
}

impl Machine {
    /// Runs instructions from `p`. The hot registers are locals whose address never escapes. Until
    /// there is an attributed variable, the loop that runs is the one that never `WAKES` a goal.
    #[inline(never)]
    pub(super) fn execute<const WAKES: bool>(&mut self, program: &Program) -> Exit {
        let Machine { heap, limits, x, cp, e, frames, choices, .. } = self;
        let mut m = Registers::new(x, heap);
        let mut p = Counter { code: &program.code.instrs, next: self.p as usize };
        assert!(p.code.len().is_power_of_two());

        let exit = 'run: loop {
            if WAKES
                && !m.trail.woken.is_empty()
                && program.code.wake_points.contains_key(&p.address())
            {
                break Exit::Woken;
            }
            // Each of these ends an instruction in one of the ways it can end.
            macro_rules! need_room {
                ($cells:expr) => {
                    if !m.has_room($cells) {
                        break 'run Exit::Full;
                    }
                };
            }
            macro_rules! or_slow {
                ($quick:expr) => {
                    match $quick {
                        Some(value) => value,
                        None => break 'run Exit::Slow,
                    }
                };
            }
            // Lends the whole heap to code outside the loop, which may make it grow.
            macro_rules! with_heap {
                ($work:expr) => {{
                    let top = m.top;
                    heap.resume_at(top);
                    let result = $work;
                    limits.watch(heap);
                    m = Registers::new(x, heap);
                    result
                }};
            }
            macro_rules! after_builtin {
                ($predicate:expr, $result:expr) => {
                    match $result {
                        Ok(true) if !WAKES && m.trail.has_attributes => break 'run Exit::Attributed,
                        Ok(holds) => holds,
                        Err(error) => break 'run Exit::Threw($predicate, error),
                    }
                };
            }
            macro_rules! jump_unless {
                ($holds:expr, $otherwise:expr) => {{
                    if $holds {
                        continue 'run;
                    }
                    p.jump($otherwise);
                    $otherwise != Code::FAIL
                }};
            }

            // Does the next instruction at once, if it is this likely one: a test is cheaper than a
            // dispatch.
            macro_rules! if_next {
                ($instr:pat => $work:expr) => {
                    if !WAKES && let $instr = *p.peek() {
                        p.next += 1;
                        $work;
                    }
                };
            }
            macro_rules! shallow_try {
                ($first:expr, $otherwise:expr) => {{
                    let guard = &mut choices.guard;
                    guard.outer_boundary = std::mem::replace(&mut m.trail.boundary, m.top);
                    (guard.alternative, guard.trail_length) = ($otherwise, m.trail.entries.len());
                    p.jump($first);
                    continue 'run;
                }};
            }
            macro_rules! cut {
                ($level:expr) => {{
                    let level = m.read($level).level_value();
                    if level < choices.cleanup_level {
                        break 'run Exit::Slow;
                    }
                    choices.cut(level, m.trail);
                    continue 'run;
                }};
            }

            let callee = 'instr: {
                macro_rules! call {
                    ($predicate:expr) => {{
                        *cp = p.address();
                        break 'instr $predicate;
                    }};
                }
                macro_rules! put_saved_variable {
                    ($reg:expr, $slot:expr) => {{
                        need_room!(1);
                        frames[*e - 1 - usize::from($slot)] = m.put_variable($reg);
                    }};
                }
                macro_rules! maybe_call {
                () => {{
                    if_next!(Instr::PutSavedVariable { reg, slot } => put_saved_variable!(reg, slot));
                    if_next!(Instr::Call { predicate, .. } => call!(predicate));
                    continue 'run;
                }};
            }
                macro_rules! maybe_execute {
                ($succeeded:expr) => {
                    $succeeded && {
                        if_next!(Instr::Execute { predicate } => break 'instr predicate);
                        continue 'run;
                    }
                };
            }
                macro_rules! maybe_proceed {
                ($succeeded:expr) => {
                    $succeeded && {
                        if_next!(Instr::Proceed => p.jump(*cp));
                        continue 'run;
                    }
                };
            }
                let succeeded = match *p.fetch() {
                    Instr::GetConstant { reg, constant } => m.unify_constant(m.get(reg), constant),
                    Instr::GetValue { reg, other } => {
                        maybe_proceed!(m.unify(m.get(reg), m.get(other)))
                    }
                    Instr::GetRecord { reg, record } => {
                        let (term, record) = (m.get(reg), &program.code.records[record]);
                        with_heap!(
                            record.may_unify(0, heap, term) && {
                                let copy = record.load(heap);
                                heap.unify(term, copy)
                            }
                        )
                    }
                    Instr::GetStructure { reg, header } => {
                        need_room!(1 + header.functor().arity);
                        m.get_structure(reg, header, p.operands(header.functor().arity))
                    }
                    Instr::GetStructureVariables { reg, ref args, header } => {
                        need_room!(1 + args.len());
                        m.get_structure_variables(reg, header, args)
                    }
                    Instr::GetList { reg } => {
                        need_room!(2);
                        m.get_list(reg, p.operands(2))
                    }
                    Instr::GetListVariables { reg, head, tail } => {
                        let list = m.read(reg);
                        if list.is(Tag::List) {
                            let [first, rest] = m.pair(list);
                            m.set(head, first);
                            m.set(tail, rest);
                            continue 'run;
                        }
                        need_room!(2);
                        m.set(head, Cell::var(m.top));
                        m.bind_to_list(list, Cell::var(m.top), tail)
                    }
                    Instr::GetListValue { reg, head, tail } => {
                        let (list, value) = (m.read(reg), m.get(head));
                        if list.is(Tag::List) {
                            let [first, rest] = m.pair(list);
                            m.set(tail, rest);
                            m.unify(first, value)
                        } else {
                            need_room!(2);
                            maybe_execute!(m.bind_to_list(list, value, tail))
                        }
                    }
                    Instr::GetListConstant { reg, tail, head } => {
                        let list = m.read(reg);
                        if list.is(Tag::List) {
                            let [first, rest] = m.pair(list);
                            m.set(tail, rest);
                            m.unify_constant(first, head)
                        } else {
                            need_room!(2);
                            m.bind_to_list(list, head, tail)
                        }
                    }

                    Instr::PutVariable { reg } => {
                        need_room!(1);
                        m.put_variable(reg);
                        true
                    }
                    Instr::PutSavedVariable { reg, slot } => {
                        put_saved_variable!(reg, slot);
                        maybe_call!()
                    }
                    Instr::PutConstant { reg, constant } => m.set(reg, constant),
                    Instr::PutStructure { reg, header } => {
                        need_room!(1 + header.functor().arity);
                        let address = m.push([header]);
                        m.write_operands(p.operands(header.functor().arity));
                        m.set(reg, Cell::pointer(Tag::Struct, address))
                    }
                    Instr::PutList { reg } => {
                        need_room!(2);
                        let address = m.top;
                        m.write_operands(p.operands(2));
                        m.set(reg, Cell::pointer(Tag::List, address))
                    }
                    Instr::PutListValues { reg, head, tail } => {
                        need_room!(2);
                        let address = m.push([m.get(head), m.get(tail)]);
                        m.set(reg, Cell::pointer(Tag::List, address))
                    }
                    Instr::PutRecord { reg, record } => {
                        let term = with_heap!(program.code.records[record].load(heap));
                        m.set(reg, term)
                    }
                    Instr::Arg { reg, position, term } => {
                        let argument = or_slow!(m.argument(m.read(position), m.read(term)));
                        m.set(reg, argument)
                    }

                    Instr::Move(ref pairs) => {
                        m.copy(pairs);
                        if_next!(Instr::Execute { predicate } => break 'instr predicate);
                        maybe_call!()
                    }
                    Instr::Allocate { slots, ref saves } => {
                        let frame = choices.frame_floor().max(*e) + 1 + usize::from(slots);
                        let Some(link) = frames.get_mut(frame) else { break 'run Exit::Full };
                        *link = link::pack(*e, *cp);
                        *e = frame;
                        saves.for_each(|slot, reg| {
                            frames[frame - 1 - usize::from(slot)] = m.get(reg)
                        });
                        if_next!(Instr::Move(ref pairs) => m.copy(pairs));
                        maybe_call!()
                    }
                    Instr::Save(ref pairs) => {
                        let frame = *e;
                        pairs.for_each(|slot, reg| {
                            frames[frame - 1 - usize::from(slot)] = m.get(reg)
                        });
                        true
                    }
                    Instr::Load(ref pairs) => {
                        let frame = *e;
                        pairs.for_each(|reg, slot| {
                            _ = m.set(reg, frames[frame - 1 - usize::from(slot)])
                        });
                        if_next!(Instr::DeallocateExecute { predicate } => {
                            (*e, *cp) = link::unpack(frames[*e]);
                            break 'instr predicate;
                        });
                        if_next!(Instr::Cut { level } => cut!(level));
                        maybe_call!()
                    }

                    Instr::Call { predicate, .. } => call!(predicate),
                    Instr::Execute { predicate } => break 'instr predicate,
                    Instr::DeallocateExecute { predicate } => {
                        (*e, *cp) = link::unpack(frames[*e]);
                        break 'instr predicate;
                    }
                    Instr::Proceed => {
                        p.jump(*cp);
                        true
                    }
                    Instr::DeallocateProceed => {
                        (*e, *cp) = link::unpack(frames[*e]);
                        p.jump(*cp);
                        true
                    }
                    Instr::Builtin { predicate, arity, ref args } => {
                        let args = args.map(|reg| m.get(reg));
                        let args = &args[..usize::from(arity)];
                        after_builtin!(
                            predicate,
                            with_heap!(program.run_pure(predicate, heap, args))
                        )
                    }
                    Instr::Enter { predicate } => {
                        let native = &program[predicate];
                        match native.definition {
                            Definition::Native(Native::Control(Control::Call)) => {
                                let extra = native.functor.arity - 1;
                                break 'instr or_slow!(plain_call(m.x, m.cells, extra, program));
                            }
                            Definition::Native(Native::Pure(builtin)) if !WAKES => {
                                let result = with_heap!(builtin(heap, &x[..native.functor.arity]));
                                if result.is_ok() {
                                    p.jump(*cp);
                                }
                                after_builtin!(predicate, result)
                            }
                            _ => break 'run Exit::Slow,
                        }
                    }
                    Instr::CallPart { target, .. } => {
                        *cp = p.address();
                        p.jump(target);
                        true
                    }
                    Instr::Deallocate => {
                        (*e, *cp) = link::unpack(frames[*e]);
                        true
                    }
                    Instr::Jump { target } => {
                        p.jump(target);
                        true
                    }

                    Instr::Switch { reg, table } => {
                        p.jump(program.code.switches[table].target(m.read(reg).key(m.cells)));
                        if_next!(Instr::ShallowTry { first, otherwise } => shallow_try!(first, otherwise));
                        true
                    }
                    Instr::ShallowTry { first, otherwise } => shallow_try!(first, otherwise),
                    // Woken goals have made a choicepoint of the guard already.
                    Instr::Neck { .. } if WAKES && choices.guard.alternative == Code::FAIL => true,
                    Instr::Commit if WAKES && choices.guard.alternative == Code::FAIL => {
                        break 'run Exit::Slow;
                    }
                    Instr::Neck { arity } => {
                        choices.neck((*e, *cp), m.trail, &m.x[..usize::from(arity)]);
                        maybe_proceed!(true)
                    }
                    Instr::Commit => {
                        choices.guard.alternative = Code::FAIL;
                        m.trail.boundary = choices.guard.outer_boundary;
                        if_next!(Instr::Move(ref pairs) => m.copy(pairs));
                        maybe_execute!(true)
                    }
                    Instr::TryMeElse { otherwise } => {
                        m.trail.boundary = m.top;
                        choices.push(
                            otherwise,
                            (*e, otherwise),
                            (m.top, m.trail.entries.len()),
                            &[],
                        );
                        true
                    }
                    Instr::GetLevel { reg } => m.set(reg, Cell::level(choices.level())),
                    Instr::Cut { level } => cut!(level),
                    Instr::Fail => false,

                    Instr::Add { reg, a, b } => {
                        let sum = or_slow!(m.compute(Function::ADD, m.read(a), m.read(b)));
                        m.set(reg, sum)
                    }
                    Instr::Subtract { reg, a, b } => {
                        let difference =
                            or_slow!(m.compute(Function::SUBTRACT, m.read(a), m.read(b)));
                        m.set(reg, difference)
                    }
                    Instr::AddConstant { reg, a, b } => {
                        let sum = or_slow!(m.compute(Function::ADD, m.read(a), b));
                        maybe_execute!(m.set(reg, sum))
                    }
                    Instr::Apply { function, reg, a, b } => {
                        let result = or_slow!(m.compute(function, m.read(a), m.read(b)));
                        m.set(reg, result)
                    }
                    Instr::ApplyConstant { function, reg, a, b } => {
                        let result = or_slow!(m.compute(function, m.read(a), b));
                        m.set(reg, result)
                    }

                    Instr::Compare { a, b, accept, otherwise } => {
                        jump_unless!(
                            accept.holds(Some(or_slow!(m.compare(m.read(a), m.read(b))))),
                            otherwise
                        )
                    }
                    Instr::CompareConstant { a, accept, otherwise, b } => {
                        jump_unless!(
                            accept.holds(Some(or_slow!(m.compare(m.read(a), b)))),
                            otherwise
                        )
                    }
                    Instr::CompareTerms { a, b, accept, otherwise } => {
                        jump_unless!(
                            or_slow!(m.compare_simple_terms(m.read(a), m.read(b), accept)),
                            otherwise
                        )
                    }
                    Instr::IsConstant { reg, expected, otherwise, constant } => {
                        jump_unless!((m.read(reg) == constant) == expected, otherwise)
                    }
                    Instr::IsType { reg, test, otherwise } => {
                        jump_unless!(test.holds(m.read(reg), m.cells), otherwise)
                    }

                    Instr::SoftCut { .. }
                    | Instr::Resume
                    | Instr::NewAnswer
                    | Instr::Complete
                    | Instr::Interpret { .. }
                    | Instr::Redo
                    | Instr::Cleanup
                    | Instr::Solved
                    | Instr::Exhausted
                    | Instr::Live { .. }
                    | Instr::UnifyVariable(_)
                    | Instr::UnifyValue(_)
                    | Instr::UnifyConstant(_) => break 'run Exit::Slow,
                };
                if succeeded {
                    continue 'run;
                }

                // Backtrack: cheaply to a pending `ShallowTry`, or else to the newest choicepoint.
                if choices.guard.alternative != Code::FAIL {
                    m.trail.undo_to(m.cells, choices.guard.trail_length);
                    m.top = std::mem::replace(&mut m.trail.boundary, choices.guard.outer_boundary);
                    p.jump(std::mem::replace(&mut choices.guard.alternative, Code::FAIL));
                } else {
                    let choice = choices.pop(m.trail, m.cells, m.x);
                    (m.top, *e, *cp) = (
                        m.trail.kept_top.max(choice.heap_top as usize),
                        choice.frame as usize,
                        choice.continuation,
                    );
                    p.jump(choice.alternative);
                }
                if_next!(Instr::ShallowTry { first, otherwise } => shallow_try!(first, otherwise));
                continue 'run;
            };

            // Enter a predicate. Branching on the first argument, where a table would do, lets the
            // processor run ahead without waiting for it.
            if limits.count_call() {
                break Exit::Safepoint(callee);
            }
            let entry = &program.entries[callee.0 as usize];
            if let Some(target) = entry.only_target() {
                p.jump(target);
            } else {
                let first = m.read(0);
                m.set(0, first);
                if first.is(Tag::List) {
                    p.jump(entry.target(Tag::List));
                    if_next!(Instr::GetListVariables { reg: 0, head, tail } => {
                        let [first, rest] = m.pair(first);
                        m.set(head, first);
                        m.set(tail, rest);
                        continue;
                    });
                } else if first.is(Tag::Struct) {
                    p.jump(entry.target(Tag::Struct));
                    if_next!(Instr::Switch { reg: 0, table } => {
                        p.jump(program.code.switches[table].target(Some(m.cells[first.address()])));
                    });
                } else {
                    p.jump(entry.target(first.tag()));
                }
            }
            if_next!(Instr::ShallowTry { first, otherwise } => shallow_try!(first, otherwise));
        };
        let top = m.top;
        self.heap.resume_at(top);
        self.p = p.address();
        exit
    }
}
