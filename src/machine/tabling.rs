//! Tabled calls, by SLG resolution with local scheduling.
//!
//! The first variant of a call is a generator: it runs the clauses, each of whose answers goes into
//! the table and fails. A later variant is a consumer: the frames between it and its generator are
//! copied, and run again for each answer. When nothing is left to do, the tables are complete.

use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Machine;
use super::choice::Progress;
use super::tables::State;
use crate::compile::{Code, PredicateId};
use crate::program::{Predicate, Program, Tabling};
use crate::term::{Atom, Cell, Error, RecordSet, Result, Tag};

/// Under a learner's limit, filling tables may take this many inferences, which are not counted. A
/// proof then costs the same whichever thread has the tables already.
const ALLOWANCE: u64 = 20_000_000;

impl Machine {
    pub(super) fn call_tabled(
        &mut self,
        program: &Program,
        id: PredicateId,
        tabling: &Tabling,
    ) -> Result<bool> {
        self.tables.update_to(program.edition);
        let arity = program[id].functor.arity;
        let key = call_key(id, tabling, &self.x[..arity]);
        let (call, state) = self.tables.find(&self.heap, &key)?;
        let variables = self.heap.variables_in(&key, self.tables.variable_count(call));
        let variables = self.heap.compound(Atom::ANSWER, &variables);
        self.refuse_attributes(variables)?;
        let template = self.template(variables, tabling);
        if !matches!(state, State::Fresh) {
            return self.consume(program, template, state);
        }

        // The clauses get new variables for the moded arguments.
        tabling.moded.iter().for_each(|&at| self.x[at] = self.heap.new_var());
        let (own, level) = (self.template(variables, tabling), self.choices.level());
        if self.tables.is_idle() {
            self.limits.suspend_count(ALLOWANCE);
        }
        let position = self.tables.open(call, id, level);
        self.note_read(&program[id]);
        let first = std::mem::replace(&mut self.x[0], template);
        self.push_choice(Code::COMPLETE, 1);
        self.choices.add_cleanup();
        self.x[0] = if arity == 0 { Cell::NIL } else { self.heap.deref(first) };
        self.push_frame(&[own, Cell::count(position)], Code::NEW_ANSWER);
        if program[id].code.is_none() {
            return Ok(self.call_clauses(program, id));
        }
        self.p = program[id].clauses_entry.target(self.x[0].tag());
        Ok(true)
    }

    /// What an answer binds: the call's variables and, with modes, the list of the moded arguments.
    fn template(&mut self, variables: Cell, tabling: &Tabling) -> Cell {
        if tabling.moded.is_empty() {
            return variables;
        }
        let values =
            self.heap.list_with_tail(tabling.moded.iter().map(|&at| self.x[at]), Cell::NIL);
        self.heap.compound(Atom::ANSWER, &[variables, values])
    }

    #[inline]
    fn refuse_attributes(&self, term: Cell) -> Result<()> {
        let heap = &self.heap;
        match heap
            .trail()
            .has_attributes
            .then(|| heap.subterms(term).find(|part| part.is(Tag::AttVar)))
        {
            Some(Some(variable)) => Err(Error::type_error("free_of_attvar", variable)
                .because("a table cannot hold constraints: post them after the tabled call")),
            _ => Ok(()),
        }
    }

    /// Gives the caller the answers of a complete table, or makes it wait for those of another.
    fn consume(&mut self, program: &Program, template: Cell, state: State) -> Result<bool> {
        match state {
            State::Complete(answers) => Ok(self.first_answer(program, template, answers)),
            State::Incomplete(position) => {
                let id = self.tables.stack[position].predicate;
                if program[id].tabling.as_ref().is_some_and(|tabling| self.has_sum(tabling)) {
                    let table = program.indicator(&mut self.heap, id);
                    return Err(Error::permission("read", "incomplete_table", table).because(
                        "a sum that depends on itself would count its parts more than once: call \
                         it with the arguments bound that make each recursive call a smaller one",
                    ));
                }
                let consumer = self.capture(program, template).ok_or_else(|| {
                    let table = program.indicator(&mut self.heap, id);
                    Error::permission("negate", "incomplete_table", table).because(
                        "it depends on itself through a negation, a condition, findall/3, \
                         aggregate_all/3, limit/2 or the like, so its answers are not all known yet",
                    )
                })?;
                self.tables.add_consumer(position, consumer);
                Ok(false)
            }
            State::Fresh => unreachable!("a fresh call becomes a generator"),
        }
    }

    fn first_answer(&mut self, program: &Program, template: Cell, answers: Arc<RecordSet>) -> bool {
        (self.x[0], self.p) = (template, self.cp);
        if answers.len() <= 1 {
            return answers.len() == 1 && answers.unify(0, &mut self.heap, template);
        }
        self.push_choice(Code::REDO, 1);
        let matches = answers.unify(0, &mut self.heap, template);
        self.choices.set_redo(program.helpers().table_answers, Progress::Answer(answers, 1));
        matches
    }

    /// Goes on to the next answer of a complete table, after backtracking has popped the choicepoint.
    #[inline]
    pub(super) fn next_answer(&mut self, has_more: bool) -> bool {
        let level = self.choices.level();
        if has_more {
            self.push_choice(Code::REDO, 1);
        }
        let Progress::Answer(answers, next) = &mut self.choices.redo_at(level).progress else {
            return false;
        };
        *next += 1;
        self.p = self.cp;
        answers.unify(*next - 1, &mut self.heap, self.x[0])
    }

    fn has_sum(&mut self, tabling: &Tabling) -> bool {
        !tabling.moded.is_empty() && {
            let modes = tabling.modes.load(&mut self.heap);
            self.heap.elements(modes).any(|mode| mode == "sum".into())
        }
    }

    pub(super) fn new_answer(&mut self, program: &Program) -> Result<bool> {
        let [template, table] = self.slots();
        self.refuse_attributes(template)?;
        let position = table.int_value() as usize;
        let tabling = program[self.tables.stack[position].predicate].tabling.as_ref();
        match (tabling.filter(|tabling| !tabling.moded.is_empty()), self.heap.args(template)) {
            (Some(tabling), &[key, values]) => {
                if let Some(worse) = tabling.worse()
                    && self.keep_if_better(position, [key, values], worse)?
                {
                    return Ok(false);
                }
                let modes = tabling.modes.load(&mut self.heap);
                self.x[..4].copy_from_slice(&[table, key, values, modes]);
                self.cp = Code::NEW_ANSWER;
                self.jump_into(program, program.helpers().moded_answer);
                Ok(true)
            }
            (_, values) => self.tables.add_answer(position, &self.heap, values).map(|()| false),
        }
    }

    /// Deals with an answer for a table that keeps one least or greatest value, unless the value
    /// that is kept would have to be copied to be compared.
    fn keep_if_better(
        &mut self,
        position: usize,
        [key, values]: [Cell; 2],
        worse: Ordering,
    ) -> Result<bool> {
        let (number, best) = self.tables.best_answer(position, &self.heap, key)?;
        if let Some(best) = best {
            let record = self.tables.stack[position].answers.cells(best);
            let kept = record[record[1].address()];
            if kept.is_pointer() {
                return Ok(false);
            } else if self.heap.compare(self.heap.args(values)[0], kept) != worse.reverse() {
                return Ok(true);
            }
        }
        self.tables.replace_answer(position, &self.heap, number, [key, values]).map(|()| true)
    }

    /// `'$kept_answer'(Table, Key, Values)`: the best answer so far for Key.
    pub(super) fn kept_answer(&mut self) -> Result<bool> {
        let position = self.heap.expect_count(self.x[0])?;
        let (_, Some(best)) = self.tables.best_answer(position, &self.heap, self.x[1])? else {
            return Ok(false);
        };
        let start = self.tables.stack[position].answers.load(best, &mut self.heap);
        Ok(self.heap.unify(self.x[2], self.heap.cells()[start + 1]))
    }

    pub(super) fn keep_answer(&mut self) -> Result<()> {
        let position = self.heap.expect_count(self.x[0])?;
        let (number, _) = self.tables.best_answer(position, &self.heap, self.x[1])?;
        self.tables.replace_answer(position, &self.heap, number, [self.x[1], self.x[2]])
    }

    /// Backtracking has popped a generator's choicepoint, with the caller's template.
    pub(super) fn complete(&mut self, program: &Program) -> Result<bool> {
        if let Some(work) = self.tables.next_work() {
            self.push_choice(Code::COMPLETE, 1);
            if self.limits.count_call() {
                self.safepoint(program, 0)?;
            }
            return Ok(self.resume(program, work));
        }
        self.choices.drop_cleanup();
        let state = self.tables.close_generator();
        if self.tables.is_idle() {
            self.limits.resume_count();
        }
        self.consume(program, self.x[0], state)
    }

    pub(super) fn abandon_generator(&mut self) {
        self.tables.abandon_generator();
        if self.tables.is_idle() {
            self.limits.resume_count();
        }
    }

    /// Notes that the tables being filled, if any, depend on the clauses of a predicate.
    #[inline]
    pub fn note_read(&self, predicate: &Predicate) {
        if !self.tables.is_idle() {
            predicate.is_read_by_table.set();
        }
    }

    /// The same for tables that depend on which predicates exist.
    pub fn note_names_read(&self, program: &Program) {
        if !self.tables.is_idle() {
            program.are_names_read_by_table.set();
        }
    }

    /// Follows `assert` or `retract`. What a table changes while it is filled outdates none.
    #[inline]
    pub fn note_change(&self, program: &mut Program, id: PredicateId) {
        if self.tables.is_idle() {
            program.outdate_tables(id);
        }
    }

    /// Forgets the complete tables of the calls that unify with `goal`.
    pub fn forget_tables(&mut self, program: &Program, id: PredicateId, goal: Cell) {
        if let Some(tabling) = &program[id].tabling {
            let key = call_key(id, tabling, self.heap.args(goal));
            self.tables.forget(&mut self.heap, &key);
        }
    }

    /// Frees the tables at once if the program has changed, and not only at the next tabled call.
    pub fn forget_stale_tables(&mut self, program: &Program) {
        self.tables.update_to(program.edition);
    }
}

/// What tells one tabled call from another: its predicate, and the arguments that have no mode.
#[inline]
fn call_key(id: PredicateId, tabling: &Tabling, args: &[Cell]) -> SmallVec<[Cell; 8]> {
    let mut key = SmallVec::from_slice(&[Cell::count(id.0 as usize)]);
    key.extend((0..args.len()).filter(|at| !tabling.moded.contains(at)).map(|at| args[at]));
    key
}
