//! Calls of the background, each proved once.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::memo::{Answers, MemoTable, Row, short_key};
use super::{Guard, Value};
use crate::learn::relational::hypothesis::{
    Argument, Arguments, Hypothesis, Literal, Relation, RelationId,
};
use crate::learn::relational::problem::{Example, Task};
use crate::machine::{Driver, Machine, solve};
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Heap, Result};

/// How many cells the answers of one call may take.
const MAX_ANSWER_SIZE: usize = 1 << 20;

/// A relation of facts is indexed whole once it has had one call for this many of them.
const FACTS_PER_CALL: usize = 16;
/// The memo tables of all the threads may take this part of the memory limit.
const MEMO_SHARE: usize = 6;

/// Proves goals on one driver's machine, and shares larger jobs among its workers.
pub struct Prover<'a> {
    pub task: &'a Task,
    /// The examples that a recursive literal is looked up in.
    pub positives: &'a [Example],
    pub driver: &'a mut dyn Driver,
    pub memo: MemoTable,
    pub(super) workers: Vec<Worker>,
    /// How many threads have memo tables.
    pub(super) threads: usize,
    /// The predicates that are left out for their side effects.
    pub(super) impure: Arc<[Functor]>,
    /// Whether faults go unreported.
    pub(super) is_quiet: bool,
    /// The inferences that running candidate theories has taken.
    pub inferences: u64,
}

/// What one thread of the pool keeps from job to job.
pub(super) struct Worker {
    pub machine: Machine,
    pub memo: MemoTable,
}

/// A literal, ready to be called on rows of values.
pub struct Probe {
    /// `None` for equality, which needs no proof.
    table: Option<usize>,
    inputs: Arguments,
    /// The variables that an answer binds, in the order of its values. One may come twice.
    pub outputs: SmallVec<[usize; 4]>,
    pub is_negated: bool,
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
        let (memo, impure) = (MemoTable::default(), task.impure_predicates().into());
        Prover {
            task,
            positives,
            driver,
            memo,
            workers,
            threads,
            impure,
            is_quiet: false,
            inferences: 0,
        }
    }

    /// Drops the memo table if it has outgrown its share. No `Answers` may be in use.
    pub fn trim(&mut self) {
        self.memo.trim(self.task.memory_limit.min(1 << 30) / MEMO_SHARE / self.threads.max(2));
    }

    /// Makes an invented relation stand for these clauses, on every thread.
    pub fn define(&mut self, id: RelationId, clauses: &[Hypothesis], is_finite: bool) {
        let (task, heap) = (self.task, &mut Heap::default());
        let (_, slots) = task.relations[id].load(heap);
        let mut goal = Atom::FALSE.into();
        for clause in clauses.iter().rev() {
            // Only the memo table knows the earlier inventions, so their definitions are inlined.
            let width = clause
                .body
                .iter()
                .flat_map(Literal::variables)
                .fold(slots.len(), |it, last| it.max(last + 1));
            let variables: Vec<Cell> = (0..width)
                .map(|it| slots.get(it).copied().unwrap_or_else(|| heap.new_var()))
                .collect();
            let inline = |literal: &Literal| match self.memo.definitions.get(&literal.relation) {
                Some(earlier) => earlier
                    .instance(heap, &Vec::from_iter(literal.variables().map(|it| variables[it]))),
                None => literal.to_term(task, heap, &variables),
            };
            let goals: Vec<Cell> = clause.body.iter().map(inline).collect();
            let body = heap.conjunction(&goals);
            goal = heap.compound(Atom::SEMICOLON, &[body, goal]);
        }
        let (functor, facts) = (task.relations[id].functor, is_finite.then_some(0));
        let relation = Arc::new(Relation { functor, facts, ..Relation::new(heap, goal, &slots) });
        let memos = self.workers.iter_mut().map(|worker| &mut worker.memo).chain([&mut self.memo]);
        memos.for_each(|memo| memo.define(id, relation.clone()));
    }

    pub fn heap(&mut self) -> &mut Heap {
        &mut self.driver.parts().0.heap
    }

    pub fn probe(&mut self, literal: &Literal, is_bound: impl Fn(usize) -> bool) -> Probe {
        let (mut inputs, mut outputs, mut bound) = (Arguments::new(), SmallVec::new(), 0);
        for (slot, &arg) in literal.args.iter().enumerate() {
            match arg {
                Argument::Variable(variable) if !is_bound(variable) => outputs.push(variable),
                _ => {
                    inputs.push(arg);
                    bound |= 1 << slot;
                }
            }
        }
        let needs_proof = literal.relation != RelationId::EQUAL || !outputs.is_empty();
        let table = needs_proof.then(|| self.memo.table(literal.relation, bound));
        Probe { table, inputs, outputs, is_negated: literal.is_negated }
    }

    /// The answers of a probe's literal, leaving its sign aside, under the bindings in `row`.
    #[inline(always)]
    pub fn call(&mut self, probe: &Probe, row: &[Value]) -> Result<Answers> {
        let value = |arg: &Argument| arg.value(row);
        let Some(table) = probe.table else {
            let count = u32::from(value(&probe.inputs[0]) == value(&probe.inputs[1]));
            return Ok(Answers { count, ..Answers::default() });
        };
        let calls = &self.memo.tables[table];
        match short_key(&probe.inputs, value).map(|key| calls.short.get(&key)) {
            Some(Some(&answers)) => Ok(answers),
            Some(None) if calls.is_complete => Ok(Answers::default()),
            _ => self.look_up_or_prove(table, probe.inputs.iter().map(value).collect()),
        }
    }

    /// The same for a call that is only a guess, so that its fault is not reported.
    pub fn call_quietly(&mut self, probe: &Probe, row: &[Value]) -> Result<Answers> {
        self.is_quiet = true;
        let answers = self.call(probe, row);
        self.is_quiet = false;
        answers
    }

    /// The output values of one of the answers to a probe.
    #[inline]
    pub fn answer(&self, probe: &Probe, answers: Answers, index: usize) -> &[Value] {
        let width = probe.outputs.len();
        &self.memo.pool[answers.start as usize + index * width..][..width]
    }

    #[inline(never)]
    fn look_up_or_prove(&mut self, table: usize, inputs: Row) -> Result<Answers> {
        let calls = &self.memo.tables[table];
        let (id, bound, proved) =
            (calls.relation, calls.bound, calls.short.len() + calls.long.len());
        let known = match short_key(&inputs, |&value| value) {
            Some(key) => calls.short.get(&key),
            None => calls.long.get(&inputs),
        };
        if known.is_some() || calls.is_complete {
            return Ok(known.copied().unwrap_or_default());
        }
        let definition = self.memo.definitions.get(&id).cloned();
        let relation = definition.as_deref().unwrap_or(&self.task.relations[id]);
        if bound != 0
            && !relation.is_target
            && relation.facts.is_some_and(|it| proved == it / FACTS_PER_CALL)
        {
            let listing = self.memo.table(id, 0);
            let all = self.look_up_or_prove(listing, Row::new())?;
            if !all.is_faulty {
                self.memo.index(table, all, relation.slots);
                return self.look_up_or_prove(table, inputs);
            }
        }
        let mark = self.heap().mark();
        let answers = self.prove(relation, bound, &inputs);
        self.heap().release(mark);
        answers.inspect(|&answers| self.memo.insert(table, inputs, answers))
    }

    fn prove(&mut self, relation: &Relation, bound: u64, inputs: &[Value]) -> Result<Answers> {
        let (task, heap) = (self.task, &mut self.driver.parts().0.heap);
        if self.impure.contains(&relation.functor) {
            return Ok(Answers { is_faulty: true, ..Answers::default() });
        }
        let (goal, slots) = relation.load(heap);
        let (mut inputs, mut outputs) = (inputs.iter(), SmallVec::<[Cell; 8]>::new());
        for (slot, variable) in slots.into_iter().enumerate() {
            match (bound >> slot & 1 == 1).then(|| inputs.next()).flatten() {
                Some(&value) => {
                    let value = task.values.lock().load(heap, value);
                    heap.unify(variable, value);
                }
                None => outputs.push(variable),
            }
        }

        let pool = &mut self.memo.pool;
        let mut answers = Answers { start: pool.len() as u32, count: 0, is_faulty: false };
        let (mut seen, mut size) = (FxHashSet::<Row>::default(), 0);
        let mut take = |heap: &mut Heap| {
            let mut values = task.values.lock();
            answers.is_faulty =
                size > MAX_ANSWER_SIZE || !outputs.iter().all(|&output| heap.is_ground(output));
            if !answers.is_faulty {
                let start = pool.len();
                pool.extend(outputs.iter().map(|&output| values.intern(heap, output)));
                size += pool[start..].iter().map(|&value| values.size(value)).sum::<usize>();
                if outputs.is_empty() || seen.insert(pool[start..].into()) {
                    answers.count += 1;
                } else {
                    pool.truncate(start);
                }
            }
            Ok(!answers.is_faulty && !outputs.is_empty())
        };
        let outcome = if relation.is_target {
            look_up(heap, task, self.positives, goal, &mut take)
        } else {
            let limit = (!relation.is_facts()).then_some(task.settings.inferences);
            let guard = &mut Guard::new(self.driver, task, None);
            let outcome = solve(guard, goal, limit, take);
            if let Some(builtin) = guard.refused {
                task.note_side_effect(relation.functor, builtin);
                (answers.count, answers.is_faulty) = (0, true);
            }
            outcome.map(drop)
        };
        if let Err(error) = outcome {
            self.excuse(error, (!self.is_quiet).then_some(goal))?;
            answers.is_faulty = true;
        }
        Ok(answers)
    }

    /// Forgives an error that costs only its own proof, noting it if there is a `goal` to blame.
    pub(super) fn excuse(&mut self, error: Error, goal: Option<Cell>) -> Result<()> {
        let (task, heap) = (self.task, self.heap());
        let cause = match error.kind() {
            _ if error.ends_search() => return Err(error),
            ErrorKind::OutOfInferences => None,
            ErrorKind::Halt(_) => Some("halt".into()),
            _ => error.to_term(heap, None),
        };
        if cause == Some("time_limit_exceeded".into()) {
            return Err(error);
        }
        goal.inspect(|&goal| task.note_fault(heap, goal, cause));
        Ok(())
    }
}

/// Answers a goal from the positive examples.
fn look_up(
    heap: &mut Heap,
    task: &Task,
    positives: &[Example],
    goal: Cell,
    take: &mut dyn FnMut(&mut Heap) -> Result<bool>,
) -> Result<()> {
    // Comparing numbers rules out most examples without building them.
    let ground = heap.args(goal).iter().enumerate().filter(|(_, arg)| heap.is_ground(**arg));
    let ground: Vec<_> =
        ground.map(|(position, &arg)| (position, task.values.lock().intern(heap, arg))).collect();
    for example in positives
        .iter()
        .filter(|example| ground.iter().all(|&(position, value)| example[position] == value))
    {
        let fact = task.example_term(heap, example);
        if !heap.tentatively(|heap| if heap.unify(goal, fact) { take(heap) } else { Ok(true) })? {
            break;
        }
    }
    Ok(())
}
