//! Running a machine: the loop around the instruction loop, which does what that one leaves.

use super::choice::Progress;
use super::execute::Exit;
use super::{Effect, FRAME_GROWTH, Machine, Stop};
use crate::compile::{Address, Code, Instr, Orders, PredicateId, Reg};
use crate::program::{Definition, Native, Predicate, Program, Retry};
use crate::term::{Atom, Cell, Error, ErrorKind, Function, Functor, Number, Result};

impl Machine {
    /// Runs until there is an answer, a failure, an uncaught exception or an effect to perform.
    pub fn run(&mut self, program: &Program) -> Stop {
        loop {
            if let Some(stop) = self.stopped.take() {
                return stop;
            }
            if self.heap.trail().has_attributes {
                self.run_while::<true>(program);
            } else {
                self.run_while::<false>(program);
            }
        }
    }

    /// Runs until the machine stops, or attributed variables come or go and call for the other loop.
    #[inline(never)]
    fn run_while<const WAKES: bool>(&mut self, program: &Program) {
        while self.stopped.is_none() && WAKES == self.heap.trail().has_attributes {
            match self.execute::<WAKES>(program) {
                Exit::Slow => match program.code.instrs[self.p as usize - 1] {
                    Instr::Builtin { predicate, arity, ref args } => {
                        self.builtin(program, predicate, arity, args)
                    }
                    Instr::Enter { predicate } => self.enter(program, predicate),
                    Instr::Redo => self.redo(program),
                    _ => self.slow_instruction(program),
                },
                Exit::Woken => self.wake_in_clause(program),
                Exit::Safepoint(id) => self.enter_at_safepoint(program, id),
            }
        }
    }

    #[inline(always)]
    fn builtin(&mut self, program: &Program, id: PredicateId, arity: u8, args: &[Reg; 6]) {
        let args = args.map(|reg| self.x[usize::from(reg)]);
        match program.run_pure(id, &mut self.heap, &args[..usize::from(arity)]) {
            Ok(_) if self.heap.refused_cycle.is_some() => self.throw_cycle(None),
            Ok(true) => {}
            Ok(false) => self.p = Code::FAIL,
            Err(error) => self.throw_from_builtin(program, id, error),
        }
        self.watch_heap();
    }

    /// Raises the error of the flag `occurs_check`, for the unification that has just been refused.
    #[cold]
    #[inline(never)]
    fn throw_cycle(&mut self, builtin: Option<Functor>) {
        let heap = &mut self.heap;
        // The term itself could not be caught, since that unification would be checked too.
        let outline = heap.refused_cycle.take().map_or(Cell::NIL, |it| heap.skeleton(it));
        let variable = heap.new_var();
        let formal = heap.compound("occurs_check", &[variable, outline]);
        let error = Error::from(ErrorKind::Formal(formal)).because("a term would contain itself");
        self.throw(error, builtin)
    }

    /// A private built-in raises errors in the name of the predicate that it serves.
    #[cold]
    fn throw_from_builtin(&mut self, program: &Program, id: PredicateId, error: Error) {
        let served = program.origin_of(self.p - 1).filter(|_| program[id].is_private);
        let raiser = &program[served.map_or(id, |(served, _)| served)];
        self.throw(error, (!raiser.is_private).then_some(raiser.functor));
    }

    #[cold]
    fn enter_at_safepoint(&mut self, program: &Program, id: PredicateId) {
        self.jump_into(program, id);
        if let Err(error) = self.safepoint(program, program[id].registers()) {
            self.throw(error, None);
        }
    }

    /// Goes back to the instruction that lacked room, now that a stack has grown.
    #[cold]
    fn retry_with_room(&mut self) {
        self.p -= 1;
        if let Err(error) = self.check_hard_limit() {
            self.throw(error, None);
        }
    }

    #[inline(never)]
    fn slow_instruction(&mut self, program: &Program) {
        let x = |reg: Reg| self.x[usize::from(reg)];
        match program.code.instrs[self.p as usize - 1] {
            Instr::GetRecord { reg, record } => {
                let (term, record) = (x(reg), &program.code.records[record]);
                let matches = record.may_unify(0, &self.heap, term) && {
                    let copy = record.load(&mut self.heap);
                    self.heap.unify(term, copy)
                };
                self.watch_heap();
                self.conclude(Ok(matches), None);
            }
            Instr::PutRecord { reg, record } => {
                self.x[usize::from(reg)] = program.code.records[record].load(&mut self.heap);
                self.watch_heap();
            }
            Instr::Arg { reg, position, term } => {
                let found = self.heap.argument_address(x(position), x(term)).map(|address| {
                    address
                        .inspect(|&address| self.x[usize::from(reg)] = self.heap.cells()[address])
                        .is_some()
                });
                self.conclude(found, Some(Functor::new(Atom::ARG, 3)));
            }
            Instr::Interpret { record, arity, is_rule } => {
                self.interpret(program, &program.code.records[record], usize::from(arity), is_rule);
            }
            Instr::Add { reg, a, b } => self.compute(Function::ADD, reg, [x(a), x(b)]),
            Instr::Subtract { reg, a, b } => self.compute(Function::SUBTRACT, reg, [x(a), x(b)]),
            Instr::AddConstant { reg, a, b } => self.compute(Function::ADD, reg, [x(a), b]),
            Instr::Apply { function, reg, a, b } => self.compute(function, reg, [x(a), x(b)]),
            Instr::ApplyConstant { function, reg, a, b } => self.compute(function, reg, [x(a), b]),
            Instr::Compare { a, b, accept, otherwise } => {
                self.compare([x(a), x(b)], accept, otherwise)
            }
            Instr::CompareConstant { a, accept, otherwise, b } => {
                self.compare([x(a), b], accept, otherwise)
            }
            Instr::CompareTerms { a, b, accept, otherwise } => {
                if !accept.holds(Some(self.heap.compare(x(a), x(b)))) {
                    self.p = otherwise;
                }
            }
            Instr::SoftCut { level } => self.soft_cut(self.heap.deref(x(level)).level_value()),
            Instr::Cut { level } => self.cut_past_cleanup(self.heap.deref(x(level)).level_value()),
            Instr::Commit => self.cut_past_cleanup(self.choices.guard.level),
            Instr::Cleanup => self.resume_cleanup(),
            Instr::Resume => self.resume_clause(),
            Instr::NewAnswer => {
                let result = self.new_answer(program);
                self.conclude(result, None);
            }
            Instr::Complete => {
                let result = self.complete(program);
                self.conclude(result, None);
                self.wake_on_return(program);
            }
            Instr::Solved => self.stopped = Some(Stop::Solved),
            Instr::Exhausted => {
                self.push_choice(Code::BARRIER, 0);
                self.stopped = Some(Stop::Failed);
            }
            Instr::Allocate { .. } => {
                self.frames.resize(self.frames.len() + FRAME_GROWTH, Cell::NIL);
                self.retry_with_room();
            }
            // Any other builds a term.
            _ => {
                self.heap.grow(0);
                self.retry_with_room();
            }
        }
    }

    fn soft_cut(&mut self, level: usize) {
        // A level of 0 is from before a tabled call was suspended, and means nothing now.
        if level + 1 == self.choices.level() && level > 0 {
            self.cut(level);
        } else if level > 0 {
            self.choices.stack[level].alternative = Code::FAIL;
        }
    }

    fn compute(&mut self, function: Function, reg: Reg, [a, b]: [Cell; 2]) {
        let heap = &mut self.heap;
        let result = heap.evaluate(a).and_then(|a| {
            let b = if function.arity() == 2 { heap.evaluate(b)? } else { Number::Int(0) };
            function.apply(heap, &[a, b])
        });
        match result {
            Ok(value) => {
                self.x[usize::from(reg)] = self.heap.number(&value);
                self.watch_heap();
            }
            Err(error) => self.arithmetic_error(error, "is", a),
        }
    }

    fn compare(&mut self, [a, b]: [Cell; 2], accept: Orders, otherwise: Address) {
        match self.heap.evaluate(a).and_then(|a| Ok(a.compare(&self.heap.evaluate(b)?))) {
            Ok(order) if accept.holds(order) => {}
            Ok(_) => self.p = otherwise,
            Err(error) => self.arithmetic_error(error, accept.arithmetic_name(), a),
        }
    }

    fn arithmetic_error(&mut self, error: Error, predicate: &str, first_operand: Cell) {
        self.unbound_operand = usize::from(self.heap.is_ground(first_operand));
        self.throw(error, Some(Functor::named(predicate, 2)));
    }

    /// Goes to a predicate whose arguments are in the registers.
    #[inline]
    pub(super) fn jump_into(&mut self, program: &Program, id: PredicateId) {
        let first =
            if program[id].functor.arity == 0 { Cell::NIL } else { self.heap.deref(self.x[0]) };
        self.p = program.entries[id.0 as usize].target(first.tag());
    }

    /// Runs a predicate that has no code, or whose calls are watched.
    #[inline(never)]
    fn enter(&mut self, program: &Program, called: PredicateId) {
        self.entered = called;
        let id = program.resolve(called);
        let predicate = &program[id];
        let arity = predicate.functor.arity;
        if predicate.is_dynamic {
            program[called].is_linked.set();
            self.note_read(predicate);
        }
        let result = match &predicate.definition {
            Definition::Clauses if predicate.is_transparent => {
                return self.enter_transparent(program, id);
            }
            _ if predicate.code.is_some() && predicate.tabling.is_none() => {
                let first = if arity == 0 { Cell::NIL } else { self.heap.deref(self.x[0]) };
                self.p = predicate.clauses_entry.target(first.tag());
                return;
            }
            Definition::Native(Native::Pure(builtin)) => {
                self.p = self.cp;
                builtin(&mut self.heap, &self.x[..arity])
            }
            Definition::Native(Native::Nondeterministic(_)) => self.search(program, id, None),
            &Definition::Native(Native::Control(control)) => self.control(program, id, control),
            &Definition::Native(Native::Effect(number)) => {
                self.p = self.cp;
                return self.request(Effect::Builtin(id, number));
            }
            Definition::Rows(rows) => Ok(self.call_rows(id, arity, rows.clone(), 0)),
            Definition::Clauses if self.is_traced(predicate) => {
                return self.enter_tracer(program, id);
            }
            Definition::Clauses if self.needs_compiling(predicate) => {
                return self.request_and_retry(Effect::Prepare(id));
            }
            Definition::Clauses => match &predicate.tabling {
                Some(tabling) => self.call_tabled(program, id, tabling),
                None => Ok(self.call_clauses(program, id)),
            },
            Definition::Autoload(_) => return self.request_and_retry(Effect::Prepare(id)),
            Definition::Undefined => {
                self.note_read(predicate);
                return self.request(Effect::Unknown(id));
            }
        };
        self.conclude(result, Some(predicate.functor));
        self.wake_on_return(program);
    }

    /// The goal whose arguments are in the registers.
    pub(super) fn current_goal(&mut self, predicate: &Predicate) -> Cell {
        match predicate.functor.arity {
            arity if arity > predicate.registers() => self.x[0],
            arity => self.heap.compound(predicate.functor.name, &self.x[..arity]),
        }
    }

    /// The clauses of a `module_transparent` predicate are interpreted, in its caller's module.
    #[cold]
    fn enter_transparent(&mut self, program: &Program, id: PredicateId) {
        let [home, context] = [id, self.entered].map(|it| program[it].owner.context().into());
        let goal = self.current_goal(&program[id]);
        let call = self.heap.compound("$transparent", &[goal, home, context]);
        self.continue_with(program, call);
    }

    /// Runs a nondeterministic built-in, from the start or from where it had got to. Its
    /// choicepoint is pushed afterwards, and only if it has more to give.
    #[inline(never)]
    fn search(
        &mut self,
        program: &Program,
        id: PredicateId,
        from: Option<[u64; 2]>,
    ) -> Result<bool> {
        let Definition::Native(Native::Nondeterministic(builtin)) = program[id].definition else {
            return Ok(false);
        };
        let (args, mut retry) = (&self.x[..program[id].functor.arity], Retry::new(from));
        let marks = (self.heap.top(), self.heap.trail().entries.len());
        self.heap.parts().1.boundary = self.heap.top();
        self.p = self.cp;
        let result = builtin(&mut self.heap, args, &mut retry);
        match retry.next_state() {
            Some(state) => {
                self.choices.push(Code::REDO, (self.e, self.cp), marks, args);
                self.choices.set_redo(id, Progress::State(state));
            }
            None => self.choices.set_boundary(self.heap.parts().1),
        }
        result
    }

    /// The library's own rules always run as code, since only code can call its private helpers.
    #[inline]
    fn needs_compiling(&self, predicate: &Predicate) -> bool {
        let is_fixed_library = predicate.owner.is_library() && !predicate.is_dynamic;
        predicate.code.is_none() && (is_fixed_library || (!self.is_worker && predicate.is_hot()))
    }

    #[inline(never)]
    fn redo(&mut self, program: &Program) {
        let predicate = self.choices.pending_redo().predicate;
        // A loop that only fails back into a built-in makes no calls, and must still be stoppable.
        if self.limits.count_call()
            && let Err(error) = self.safepoint(program, program[predicate].registers())
        {
            return self.throw(error, None);
        }
        let result = match self.choices.pending_redo().progress {
            Progress::Clauses(id, _) if id == predicate => Ok(self.next_clause(program, id)),
            Progress::Clauses(id, cursor) => {
                self.inspect_clauses(program, predicate, Some((id, cursor)))
            }
            Progress::State(state) => self.search(program, predicate, Some(state)),
            Progress::Answer(ref answers, next) => {
                let has_more = next + 1 < answers.len();
                Ok(self.next_answer(has_more))
            }
            Progress::Consumer(position, consumer) => Ok(self.resume_again(position, consumer)),
            Progress::Row(ref rows, row) => {
                let rows = rows.clone();
                Ok(self.call_rows(predicate, program[predicate].functor.arity, rows, row))
            }
        };
        self.conclude(result, Some(program[predicate].functor));
        self.wake_on_return(program);
    }

    /// Goes on from `p` after a built-in's success, or fails, or throws.
    #[inline(always)]
    pub(super) fn conclude(&mut self, result: Result<bool>, builtin: Option<Functor>) {
        match result {
            Err(error) => self.throw(error, builtin),
            Ok(_) if self.heap.refused_cycle.is_some() => self.throw_cycle(builtin),
            Ok(true) => self.watch_heap(),
            Ok(false) => self.p = Code::FAIL,
        }
    }

    pub(super) fn request(&mut self, effect: Effect) {
        self.stopped = Some(Stop::Effect(effect));
    }

    /// Asks for an effect, after which the current `Enter` instruction runs again.
    pub(super) fn request_and_retry(&mut self, effect: Effect) {
        self.p -= 1;
        self.request(effect);
    }

    /// Pushes a choicepoint that saves the first `arity` registers.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, alternative: Address, arity: usize) {
        self.heap.parts().1.boundary = self.heap.top();
        let marks = (self.heap.top(), self.heap.trail().entries.len());
        self.choices.push(alternative, (self.e, self.cp), marks, &self.x[..arity]);
    }

    /// Pops the newest choicepoint and returns to its state, but not to its alternative.
    pub(super) fn pop_choice(&mut self) {
        let (cells, trail) = self.heap.parts();
        let choice = self.choices.pop(trail, cells, &mut self.x);
        self.heap.resume_at(choice.heap_top as usize);
        (self.e, self.cp) = (choice.frame as usize, choice.continuation);
    }

    /// Removes the choicepoints above `level`.
    #[inline]
    pub(super) fn cut(&mut self, level: usize) {
        self.choices.cut(level, self.heap.parts().1);
    }
}
