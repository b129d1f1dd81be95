//! Calls of the background, each proved once.

use std::sync::Arc;

use smallvec::SmallVec;

use super::memo::{Access, Answers, MemoTable, Row, short_key};
use super::{Ledger, Value, is_partial};
use crate::learn::relational::hypothesis::{Argument, Arguments, Literal, Relation, RelationId};
use crate::learn::relational::problem::{Example, Task};
use crate::learn::relational::work::Work;
use crate::machine::{Driver, Machine};
use crate::term::{Functor, Heap, Number, Result};

/// A relation of facts is indexed whole once it has had one call for this many of them.
const FACTS_PER_CALL: usize = 16;
/// The memo tables of all the threads may take this part of the memory limit.
const MEMO_SHARE: usize = 6;
/// Floats tell apart all the integers below this.
pub const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Proves goals on one driver's machine, and shares larger jobs among its workers.
pub struct Prover<'a> {
    pub task: &'a Task,
    /// The examples that a recursive literal is looked up in.
    pub positives: &'a [Example],
    pub driver: &'a mut dyn Driver,
    pub memo: MemoTable,
    pub(super) workers: Vec<Worker>,
    pub policy: Policy,
    /// The inferences that running candidate theories has taken.
    pub inferences: u64,
    /// What has been charged, on any thread, since a search last took it.
    pub work: u64,
}

/// What is the same on every thread.
#[derive(Clone)]
pub struct Policy {
    /// How many threads have memo tables.
    threads: usize,
    /// The predicates that are left out for their side effects.
    pub(super) impure: Arc<[Functor]>,
    /// Whether faults go unreported.
    pub is_quiet: bool,
    /// Whether a fault that is reported is also warned of.
    pub warns: bool,
    /// Whether an answer may have variables. Only a search that uses `bind` can allow that.
    pub keeps_variables: bool,
    /// Whether an answer that is found twice counts twice, as it does in an aggregate.
    pub keeps_repeats: bool,
    /// How many cells a term in an answer may have.
    pub largest_term: usize,
    /// Where proofs are charged, if they are.
    pub ledger: Option<Arc<Ledger>>,
}

/// What one thread of the pool keeps from job to job.
pub(super) struct Worker {
    pub machine: Machine,
    pub memo: MemoTable,
}

/// A literal, ready to be called on rows of values.
pub struct Probe {
    table: usize,
    shortcut: Option<Shortcut>,
    inputs: Arguments,
    /// The variables that an answer binds, in the order of its values.
    pub outputs: SmallVec<[usize; 4]>,
    pub is_negated: bool,
}

/// A test that seldom needs a proof.
#[derive(Clone, Copy)]
enum Shortcut {
    Equal,
    Compare(fn(&f64, &f64) -> bool),
}

impl Probe {
    /// In how many ways the literal holds, given the answers of its call.
    #[inline(always)]
    pub fn extensions(&self, answers: Answers) -> usize {
        if self.is_negated { usize::from(answers.are_none()) } else { answers.count() }
    }
}

impl<'a> Prover<'a> {
    pub fn new(
        task: &'a Task,
        positives: &'a [Example],
        driver: &'a mut dyn Driver,
        threads: usize,
    ) -> Prover<'a> {
        let worker = |_| Worker { machine: driver.parts().0.worker(), memo: MemoTable::default() };
        let workers = (0..threads).map(worker).collect();
        let policy = Policy {
            threads,
            impure: task.impure_predicates().into(),
            is_quiet: false,
            warns: true,
            keeps_variables: false,
            keeps_repeats: false,
            largest_term: usize::MAX,
            ledger: None,
        };
        let memo = MemoTable::default();
        Prover { task, positives, driver, memo, workers, policy, inferences: 0, work: 0 }
    }

    #[inline(always)]
    pub fn charge(&mut self, work: Work, count: usize) {
        self.work += work.of(count);
    }

    /// Charges for a job that other threads may do too.
    pub fn charge_once(&self, job: u64, work: u64) -> Result<()> {
        self.policy.ledger.as_ref().map_or(Ok(()), |ledger| ledger.charge(job, work))
    }

    /// Drops the memo table if it has outgrown its share. No `Answers` may be in use.
    pub fn trim(&mut self) {
        self.memo.trim(self.task.memory() / MEMO_SHARE / self.policy.threads.max(2));
    }

    /// Makes an invented relation stand for this goal, on every thread.
    pub fn define(&mut self, id: RelationId, relation: Relation) {
        let version = self.memo.definitions.get(&id).map_or(1, |old| old.version + 1);
        let relation = Arc::new(Relation { version, ..relation });
        let memos = self.workers.iter_mut().map(|worker| &mut worker.memo).chain([&mut self.memo]);
        memos.for_each(|memo| memo.define(id, relation.clone()));
    }

    pub fn heap(&mut self) -> &mut Heap {
        &mut self.driver.parts().0.heap
    }

    #[inline]
    pub fn number(&mut self, value: Value) -> Option<f64> {
        let numbers = &mut self.memo.numbers;
        if numbers.len() <= value as usize && !is_partial(value) {
            numbers.extend_from_slice(&self.task.values.lock().numbers()[numbers.len()..]);
        }
        numbers.get(value as usize).copied().filter(|number| !number.is_nan())
    }

    /// The value of a number, which is an integer if it is whole.
    pub fn number_value(&self, number: f64) -> Value {
        if number.fract() != 0.0 || number.abs() >= EXACT_INTEGERS {
            return self.float_value(number);
        }
        let heap = &mut Heap::default();
        let term = heap.number(&Number::Int(number as i64));
        self.task.values.lock().intern(heap, term)
    }

    pub fn float_value(&self, number: f64) -> Value {
        let heap = &mut Heap::default();
        let term = heap.float(number);
        self.task.values.lock().intern(heap, term)
    }

    pub fn is_float(&self, value: Value) -> bool {
        let heap = &mut Heap::default();
        let term = self.task.values.lock().load(heap, value);
        heap.as_number(term).is_some_and(|number| number.is_float())
    }

    pub fn probe(&mut self, literal: &Literal, is_bound: impl Fn(usize) -> bool) -> Probe {
        let (mut inputs, mut outputs) = (Arguments::new(), SmallVec::<[usize; 4]>::new());
        let mut access = Access { relation: literal.relation, bound: 0, repeats: SmallVec::new() };
        for (slot, &arg) in literal.args.iter().enumerate() {
            let Some(variable) = arg.variable().filter(|&variable| !is_bound(variable)) else {
                inputs.push(arg);
                access.bound |= 1 << slot;
                continue;
            };
            match outputs.iter().position(|&output| output == variable) {
                Some(output) => access.repeats.push((slot as u8, output as u8)),
                None => outputs.push(variable),
            }
        }
        let shortcut = match literal.relation {
            _ if !outputs.is_empty() => None,
            RelationId::EQUAL => Some(Shortcut::Equal),
            relation => relation.comparison().map(Shortcut::Compare),
        };
        let table = self.memo.table(access);
        Probe { table, shortcut, inputs, outputs, is_negated: literal.is_negated }
    }

    /// The answers of a probe's literal, leaving its sign aside, under the bindings in `row`.
    #[inline(always)]
    pub fn call(&mut self, probe: &Probe, row: &[Value]) -> Result<Answers> {
        self.charge(Work::Call, 1);
        let value = |arg: &Argument| arg.value(row);
        if let Some(shortcut) = probe.shortcut
            && let Some(holds) =
                self.test(shortcut, value(&probe.inputs[0]), value(&probe.inputs[1]))
        {
            return Ok(Answers { count: holds.into(), ..Answers::default() });
        }
        let calls = &self.memo.tables[probe.table];
        let is_ground = || !probe.inputs.iter().any(|input| is_partial(value(input)));
        match short_key(&probe.inputs, value).map(|key| calls.short.get(&key)) {
            Some(Some(&answers)) if !answers.is_unreported => Ok(answers),
            Some(None) if calls.is_complete && is_ground() => Ok(Answers::default()),
            _ => self.look_up_or_prove(probe.table, probe.inputs.iter().map(value).collect()),
        }
    }

    /// `None` if it takes a proof to tell.
    #[inline]
    fn test(&mut self, shortcut: Shortcut, a: Value, b: Value) -> Option<bool> {
        match shortcut {
            Shortcut::Equal => (!is_partial(a | b)).then_some(a == b),
            Shortcut::Compare(holds) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                (a != b || a.abs() < EXACT_INTEGERS).then(|| holds(&a, &b))
            }
        }
    }

    /// The same for a call that is only a guess, so that its fault is not reported.
    pub fn call_quietly(&mut self, probe: &Probe, row: &[Value]) -> Result<Answers> {
        let was_quiet = std::mem::replace(&mut self.policy.is_quiet, true);
        let answers = self.call(probe, row);
        self.policy.is_quiet = was_quiet;
        answers
    }

    /// The output values of one of the answers to a probe, and then any new values of its inputs.
    #[inline]
    pub fn answer(&self, probe: &Probe, answers: Answers, index: usize) -> &[Value] {
        let width = probe.outputs.len() + if answers.binds_inputs { probe.inputs.len() } else { 0 };
        &self.memo.pool[answers.start as usize + index * width..][..width]
    }

    /// Writes one of the ways in which the literal holds into the row.
    #[inline(always)]
    pub fn bind(&self, probe: &Probe, answers: Answers, index: usize, row: &mut [Value]) {
        if probe.is_negated {
            return;
        }
        let answer = self.answer(probe, answers, index);
        probe.outputs.iter().zip(answer).for_each(|(&output, &value)| row[output] = value);
        for (input, &value) in probe.inputs.iter().zip(&answer[probe.outputs.len()..]) {
            input.variable().inspect(|&variable| row[variable] = value);
        }
    }

    #[inline(never)]
    fn look_up_or_prove(&mut self, table: usize, inputs: Row) -> Result<Answers> {
        let calls = &self.memo.tables[table];
        let known = match short_key(&inputs, |&value| value) {
            Some(key) => calls.short.get(&key),
            None => calls.long.get(&inputs),
        };
        match known {
            Some(&answers) if !answers.is_unreported || self.policy.is_quiet => return Ok(answers),
            Some(&answers) if answers.is_noted && !self.policy.warns => return Ok(answers),
            None if calls.is_complete && !inputs.iter().any(|&input| is_partial(input)) => {
                return Ok(Answers::default());
            }
            _ => {}
        }
        let (access, proved) = (calls.access.clone(), calls.short.len() + calls.long.len());
        let definition = self.memo.definitions.get(&access.relation).cloned();
        let relation =
            definition.as_deref().unwrap_or_else(|| &self.task.relations[access.relation]);
        if access.bound != 0
            && access.repeats.is_empty()
            && !calls.is_complete
            && !relation.is_target
            && relation.facts.is_some_and(|facts| proved == facts / FACTS_PER_CALL)
            && let Some(all) = self.listing(&access)?
        {
            self.memo.index(table, all, relation.slots);
            return self.look_up_or_prove(table, inputs);
        }
        let mark = self.heap().mark();
        let answers = self.prove(relation, &access, &inputs);
        self.heap().release(mark);
        answers.inspect(|&answers| self.memo.insert(table, inputs, answers))
    }

    /// All the answers of a relation, if they are ground.
    fn listing(&mut self, access: &Access) -> Result<Option<Answers>> {
        let table = self.memo.table(Access { bound: 0, ..access.clone() });
        let was_quiet = std::mem::replace(&mut self.policy.is_quiet, true);
        let all = self.look_up_or_prove(table, Row::new());
        self.policy.is_quiet = was_quiet;
        Ok(Some(all?).filter(|all| !all.is_faulty && !all.is_partial))
    }
}
