//! The native predicates that work on the machine's own stacks.

use super::choice::copy_few;
use super::collect::ones;
use super::{Effect, Machine};
use crate::compile::{Code, MAX_REGISTER_ARGS, PredicateId, is_control, prepare_body};
use crate::program::{Control, Owner, Program};
use crate::term::{Atom, Cell, Functor, RecordList, Result, Tag, deref};

/// What `call_with_inference_limit/3` itself calls between its two changes of the deadline.
const LIMIT_OVERHEAD: u64 = 4;

impl Machine {
    #[inline]
    pub(super) fn control(
        &mut self,
        program: &Program,
        id: PredicateId,
        control: Control,
    ) -> Result<bool> {
        let functor = program[id].functor;
        match control {
            Control::Call => return self.call(program, self.x[0], functor.arity - 1),
            Control::Qualified => {
                let goal = self.heap.qualified(self.heap.expect_atom(self.x[0])?, self.x[1]);
                return self.call(program, goal, 0);
            }
            Control::Construct => {
                let body = self.heap.compound(functor.name, &self.x[..functor.arity]);
                return self.call(program, body, 0);
            }
            Control::Clause | Control::Resolve | Control::Retract => {
                return self.inspect_clauses(program, id, None);
            }
            Control::KeptAnswer => {
                self.p = self.cp;
                return self.kept_answer();
            }
            Control::KeepAnswer => self.keep_answer()?,
            Control::Catch => self.push_choice(Code::CATCH, 2),
            Control::Cleanup => {
                self.push_choice(Code::CLEANUP, 2);
                self.choices.add_cleanup();
            }
            Control::Exit => self.exit_choice(),
            Control::AssignForGood => {
                let address = self.heap.argument_address(self.x[0], self.x[1])?;
                let Some(address) = address else { return Ok(false) };
                self.heap.assign_copy_for_good(address, self.x[2]);
            }
            Control::CountInferences => {
                self.limits.count(self.heap.expect_count(self.x[0])? as u64)
            }
            Control::SwapDeadline => {
                let old = self.limits.replace_soft_deadline(self.deadline(0));
                let old = i64::try_from(old).ok().and_then(Cell::try_int);
                self.heap.unify(self.x[1], old.unwrap_or(Atom::NONE.into()));
            }
            Control::LimitInferences => {
                let count = self.heap.expect_count(self.x[0])? as u64;
                let own = (self.limits.inferences() + LIMIT_OVERHEAD).saturating_add(count);
                self.limits.replace_soft_deadline(own.min(self.deadline(1)));
            }
            Control::BagOpen => {
                self.heap.expect_partial_list(self.x[0])?;
                self.bags.push((RecordList::default(), self.choices.level()));
            }
            Control::BagAdd => {
                let Some((bag, _)) = self.bags.last_mut() else { return Ok(false) };
                bag.push(&self.heap, self.x[0]);
                self.heap.reserve(bag.size())?;
            }
            Control::BagClose => {
                let Some((bag, _)) = self.bags.pop() else { return Ok(false) };
                let list = bag.load(&mut self.heap, self.x[1]);
                self.p = self.cp;
                return Ok(self.heap.unify(self.x[0], list));
            }
        }
        self.p = self.cp;
        Ok(true)
    }

    fn deadline(&self, register: usize) -> u64 {
        self.heap.deref(self.x[register]).as_int().map_or(u64::MAX, |count| count as u64)
    }

    /// Calls `goal` with `extra` more arguments, which are in the registers after the first.
    #[inline]
    fn call(&mut self, program: &Program, goal: Cell, extra: usize) -> Result<bool> {
        let (owner, mut goal) = program.strip_module(&self.heap, goal);
        let Functor { name, arity } = self.heap.expect_callable(goal)?;
        let functor = Functor::new(name, arity + extra);
        if extra > 0 && (is_control(functor) || functor.arity > MAX_REGISTER_ARGS) {
            goal = self.heap.compound(name, &[self.heap.args(goal), &self.x[1..=extra]].concat());
        }
        if is_control(functor) {
            let body = prepare_body(&mut self.heap, goal)?;
            self.run_body(program, owner, body, self.choices.level());
            return Ok(true);
        }
        let Some(id) = program.callee(owner, functor) else {
            self.request_and_retry(Effect::Declare(owner, functor));
            return Ok(true);
        };
        if functor.arity > MAX_REGISTER_ARGS {
            self.x[0] = goal;
        } else {
            spread_arguments(&mut self.x, self.heap.args(goal), extra);
            if let Some((module, is_meta)) = program.meta_arguments(owner, program.resolve(id)) {
                ones(is_meta.into())
                    .for_each(|at| self.x[at] = self.heap.qualified(module, self.x[at]));
            }
        }
        self.jump_into(program, id);
        // Without this, a cyclic `call(call(...))` would never reach a safepoint.
        if self.limits.count_call() {
            self.safepoint(program, program[id].registers())?;
        }
        Ok(true)
    }

    /// Makes a built-in's call go on as `goal`, in place of returning.
    pub fn continue_with(&mut self, program: &Program, goal: Cell) {
        self.x[0] = goal;
        self.p = program[program.helpers().call].stub;
        self.wake_on_entry(program, 1);
    }

    /// Pops the choicepoint of `'$catch'` or `'$cleanup'` if it is the newest, as its goal exits.
    fn exit_choice(&mut self) {
        let state = self.heap.deref(self.x[0]);
        let newest = self
            .choices
            .stack
            .last()
            .filter(|choice| matches!(choice.alternative, Code::CATCH | Code::CLEANUP));
        let Some(&choice) =
            newest.filter(|choice| self.heap.deref(self.choices.args(choice)[1]) == state)
        else {
            return;
        };
        if choice.alternative == Code::CLEANUP {
            self.choices.drop_cleanup();
        }
        self.cut(self.choices.level() - 1);
        self.heap.unify(state, Atom::EXIT.into());
    }
}

/// The usual case of `call/N`, which the instruction loop does itself: a plain goal, with no
/// module. Puts the arguments in the registers, and gives the predicate.
#[inline(never)]
pub(super) fn plain_call(
    x: &mut [Cell; 256],
    cells: &[Cell],
    extra: usize,
    program: &Program,
) -> Option<PredicateId> {
    let goal = deref(cells, x[0]);
    let own = match goal.as_atom() {
        Some(name) => Functor::new(name, 0),
        None => goal.is(Tag::Struct).then(|| cells[goal.address()].functor())?,
    };
    let functor = Functor::new(own.name, own.arity + extra);
    if is_control(functor) || own.name == Atom::COLON || functor.arity > MAX_REGISTER_ARGS {
        return None;
    }
    let id = program.callee(Owner::User, functor)?;
    if program.meta_arguments(Owner::User, program.resolve(id)).is_some() {
        return None;
    }
    spread_arguments(x, &cells[goal.arg_addresses(cells)], extra);
    Some(id)
}

/// Puts a goal's own arguments before the `extra` ones, which are in the registers after the first.
#[inline(always)]
fn spread_arguments(x: &mut [Cell; 256], own: &[Cell], extra: usize) {
    match own.len() {
        0 => (0..extra).for_each(|at| x[at % 256] = x[(at + 1) % 256]),
        1 => {}
        count => (0..extra).rev().for_each(|at| x[(count + at) % 256] = x[(at + 1) % 256]),
    }
    copy_few(&mut x[..own.len()], own);
}
