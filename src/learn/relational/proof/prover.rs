//! Calls of the background, each proved once.

use std::any::Any;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Value;
use crate::learn::relational::hypothesis::{Argument, Arguments, Literal, RelationId};
use crate::learn::relational::problem::{Example, Task};
use crate::machine::{Driver, Machine, solve};
use crate::term::{Cell, Error, ErrorKind, Heap, Result};

/// How many cells the answers of one call may take.
const MAX_ANSWER_SIZE: usize = 1 << 20;

type Row = SmallVec<[Value; 4]>;

/// Proves goals on one driver's machine, and shares larger jobs among its workers.
pub struct Prover<'a> {
    pub task: &'a Task,
    /// The examples that a recursive literal is looked up in.
    pub positives: &'a [Example],
    pub driver: &'a mut dyn Driver,
    pub memo: MemoTable,
    pub(super) workers: Vec<Worker>,
}

/// What one thread of the pool keeps from job to job.
pub(super) struct Worker {
    pub machine: Machine,
    pub memo: MemoTable,
}

/// The answers of the calls that one thread has proved.
#[derive(Default)]
pub struct MemoTable {
    /// By relation and by the set of its slots that are bound.
    accesses: FxHashMap<(RelationId, u64), usize>,
    tables: Vec<Calls>,
    /// The output values of all answers, one answer after another.
    pool: Vec<Value>,
    /// Whatever the learner wants to keep on this thread.
    pub notes: Option<Box<dyn Any + Send>>,
}

/// The calls of one relation with certain slots bound, by the values in those slots.
struct Calls {
    relation: RelationId,
    bound: u64,
    short: FxHashMap<u64, Answers>,
    long: FxHashMap<Row, Answers>,
}

#[derive(Clone, Copy)]
pub struct Answers {
    start: u32,
    count: u32,
    /// Whether the proof looped, threw or left a variable, so that there may be more answers.
    pub is_faulty: bool,
}

impl Answers {
    pub fn count(self) -> usize {
        self.count as usize
    }

    /// Whether the negation of the call holds.
    pub fn are_none(self) -> bool {
        self.count == 0 && !self.is_faulty
    }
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

impl<'a> Prover<'a> {
    pub fn new(
        task: &'a Task,
        positives: &'a [Example],
        driver: &'a mut dyn Driver,
        threads: usize,
    ) -> Prover<'a> {
        let worker = |_| Worker { machine: driver.parts().0.worker(), memo: MemoTable::default() };
        let workers = (0..threads).map(worker).collect();
        Prover { task, positives, driver, memo: MemoTable::default(), workers }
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
        let (relation, tables) = (literal.relation, &mut self.memo.tables);
        let table = (relation != RelationId::EQUAL || !outputs.is_empty()).then(|| {
            *self.memo.accesses.entry((relation, bound)).or_insert_with(|| {
                tables.push(Calls {
                    relation,
                    bound,
                    short: FxHashMap::default(),
                    long: FxHashMap::default(),
                });
                tables.len() - 1
            })
        });
        Probe { table, inputs, outputs, is_negated: literal.is_negated }
    }

    /// The answers of a probe's literal, leaving its sign aside, under the bindings in `row`.
    #[inline(always)]
    pub fn call(&mut self, probe: &Probe, row: &[Value]) -> Result<Answers> {
        let value = |arg: &Argument| arg.value(row);
        let key = match &probe.inputs[..] {
            [a] => Some(u64::from(value(a))),
            [a, b] if probe.table.is_none() => {
                return Ok(Answers {
                    start: 0,
                    count: u32::from(value(a) == value(b)),
                    is_faulty: false,
                });
            }
            [a, b] => Some(u64::from(value(a)) << 32 | u64::from(value(b))),
            // Three values usually fit in a word too.
            [a, b, c] if (value(a) | value(b) | value(c)) >> 21 == 0 => {
                Some(u64::from(value(a)) << 42 | u64::from(value(b)) << 21 | u64::from(value(c)))
            }
            _ => None,
        };
        let table = probe.table.unwrap_or_default();
        match key.and_then(|key| self.memo.tables[table].short.get(&key)) {
            Some(&answers) => Ok(answers),
            None => self.call_anew(table, key, probe.inputs.iter().map(value).collect()),
        }
    }

    /// The output values of one of the answers to a probe.
    #[inline]
    pub fn answer(&self, probe: &Probe, answers: Answers, index: usize) -> &[Value] {
        let width = probe.outputs.len();
        &self.memo.pool[answers.start as usize + index * width..][..width]
    }

    #[inline(never)]
    fn call_anew(&mut self, table: usize, key: Option<u64>, inputs: Row) -> Result<Answers> {
        let calls = &self.memo.tables[table];
        if let Some(&answers) = calls.long.get(&inputs) {
            return Ok(answers);
        }
        let top = self.driver.parts().0.heap.mark();
        let answers = self.prove(calls.relation, calls.bound, &inputs);
        self.heap().release(top);
        let (answers, calls) = (answers?, &mut self.memo.tables[table]);
        match key {
            Some(key) => calls.short.insert(key, answers),
            None => calls.long.insert(inputs, answers),
        };
        Ok(answers)
    }

    fn prove(&mut self, relation: RelationId, bound: u64, inputs: &[Value]) -> Result<Answers> {
        let (task, heap) = (self.task, &mut self.driver.parts().0.heap);
        let relation = &task.relations[relation];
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
            let limit = (!relation.is_facts).then_some(task.settings.inferences);
            solve(self.driver, goal, limit, take).map(drop)
        };
        if let Err(error) = outcome {
            self.excuse(error, Some(goal))?;
            answers.is_faulty = true;
        }
        Ok(answers)
    }

    /// Forgives an error that costs only its own proof, noting it if there is a `goal` to blame.
    pub(super) fn excuse(&mut self, error: Error, goal: Option<Cell>) -> Result<()> {
        let (task, heap) = (self.task, self.heap());
        let cause = match error.kind() {
            ErrorKind::Interrupt | ErrorKind::NeedsDriver => return Err(error),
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
