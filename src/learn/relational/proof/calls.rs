//! Proving one call of the background on the machine, and numbering its answers.

use std::fmt;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::memo::{Access, Answers, Row};
use super::prover::Policy;
use super::values::Table;
use super::{Guard, Prover, Value, is_partial};
use crate::learn::relational::coverage::bits::{hash_all, mix};
use crate::learn::relational::coverage::for_each_solution;
use crate::learn::relational::hypothesis::{Literal, Relation, RelationId};
use crate::learn::relational::problem::{Example, Task};
use crate::learn::relational::refine::body::MAX_VARIABLES;
use crate::learn::relational::work::Work;
use crate::machine::solve;
use crate::term::{Cell, Error, ErrorKind, Heap, Result};

/// How many cells the answers of one call may take.
const MAX_ANSWER_SIZE: usize = 1 << 20;
/// How many answers are kept of a call that has no end of them.
const ANSWERS_BEFORE_FAULT: u32 = 100;
/// Of the proofs that take less work than this, one in so many is entered in the ledger.
const COSTLY_PROOF: u64 = 2000;
const CHEAP_PROOFS: u64 = 16;

/// Why a call may have more answers than were found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Threw,
    Missing,
    Looped,
    ManyAnswers,
    LargeAnswer,
    Unbound,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Fault::Threw => "raised an error",
            Fault::Missing => "needed a predicate that is not defined",
            Fault::Looped => "passed the inference limit",
            Fault::ManyAnswers => "had too many answers",
            Fault::LargeAnswer => "gave a term that was too large",
            Fault::Unbound => "left variables that were shared, cyclic or constrained",
        })
    }
}

/// The answers of one call, as they come.
#[derive(Default)]
struct Collection {
    values: Vec<Value>,
    answers: Answers,
    seen: FxHashSet<Row>,
    /// In cells.
    size: usize,
    fault: Option<Fault>,
}

impl Collection {
    /// Says whether to look for more.
    fn add(&mut self, values: &Table, row: Row, most: usize, policy: &Policy) -> bool {
        let sizes = row.iter().map(|&value| values.size(value));
        self.size += sizes.clone().sum::<usize>();
        if sizes.max().is_some_and(|size| size > policy.largest_term) {
            self.fault = Some(Fault::LargeAnswer);
        } else if self.size > MAX_ANSWER_SIZE || self.answers.count() == most {
            self.fault = Some(Fault::ManyAnswers);
        } else if row.is_empty() || policy.keeps_repeats || self.seen.insert(row.clone()) {
            self.answers.is_partial |= row.iter().any(|&value| is_partial(value));
            self.answers.count += 1;
            self.values.extend_from_slice(&row);
        }
        self.fault.is_none() && !row.is_empty()
    }
}

impl Prover<'_> {
    pub(super) fn prove(
        &mut self,
        relation: &Relation,
        access: &Access,
        inputs: &[Value],
    ) -> Result<Answers> {
        if self.policy.impure.contains(&relation.functor) {
            return Ok(Answers { is_faulty: true, ..Answers::default() });
        }
        let mut found = Collection::default();
        found.answers.binds_inputs = inputs.iter().any(|&input| is_partial(input));
        let work = match &relation.clauses {
            Some(clauses) if !found.answers.binds_inputs => {
                self.unfold(clauses, relation.slots, access, inputs, &mut found)?
            }
            _ => self.run(relation, access, inputs, &mut found)?,
        };
        let Collection { mut values, mut answers, size, .. } = found;
        if answers.is_partial {
            answers.is_unreported |= self.policy.is_quiet;
            self.task.values.lock().has_partial |= !self.policy.is_quiet;
        }
        // Which calls of facts are proved depends on when each thread indexes them.
        if self.policy.ledger.is_some() && (!relation.is_facts() || access.relation.is_defined()) {
            if answers.is_faulty && answers.count > ANSWERS_BEFORE_FAULT {
                values.truncate(values.len() / answers.count() * ANSWERS_BEFORE_FAULT as usize);
                answers.count = ANSWERS_BEFORE_FAULT;
            }
            let call = [access.relation.0.into(), relation.version, access.bound];
            self.charge_proof(call, inputs, work + Work::Cell.of(size))?;
        }
        answers.start = self.memo.pool.len() as u32;
        self.memo.pool.extend(values);
        Ok(answers)
    }

    /// Runs the call on the machine, and gives the work that it took.
    fn run(
        &mut self,
        relation: &Relation,
        access: &Access,
        inputs: &[Value],
        found: &mut Collection,
    ) -> Result<u64> {
        let (task, policy, machine) = (self.task, &self.policy, self.driver.parts().0);
        let (before, heap) = (machine.limits.inferences(), &mut machine.heap);
        let (goal, results) = load_call(heap, task, relation, access, inputs);
        let limit = (!relation.is_facts()).then_some(task.settings.inferences);
        let may_be_cyclic = found.answers.binds_inputs || !access.repeats.is_empty();
        let mut take = |heap: &mut Heap| {
            let mut values = task.values.lock();
            let is_cyclic = may_be_cyclic && results.iter().any(|&term| heap.is_cyclic(term));
            let row = number_answer(heap, &mut values, &results, policy.keeps_variables);
            let Some(row) = row.filter(|_| !is_cyclic) else {
                found.fault = Some(Fault::Unbound);
                return Ok(false);
            };
            Ok(found.add(&values, row, limit.map_or(usize::MAX, |limit| limit as usize), policy))
        };
        let outcome = if relation.is_target {
            look_up(heap, task, self.positives, goal, &mut take)
        } else {
            let guard = &mut Guard::new(self.driver, task, None);
            let outcome = solve(guard, goal, limit, take);
            if let Some(builtin) = guard.refused {
                task.note_side_effect(relation.functor, builtin);
                *found = Collection::default();
                found.answers.is_faulty = true;
            }
            outcome.map(drop)
        };
        // The learner's own arithmetic and inventions are guesses, whoever calls them.
        let is_users = access.relation > RelationId::PRODUCT && !access.relation.is_defined();
        let is_reported = is_users && !self.policy.is_quiet;
        if outcome.is_err() || found.fault.is_some() {
            found.answers.is_faulty = true;
            found.answers.is_unreported = is_users && !(is_reported && self.policy.warns);
            found.answers.is_noted = is_reported;
        }
        if let Err(error) = outcome {
            self.excuse(error, is_reported.then_some(goal))?;
        } else if let Some(fault) = found.fault.filter(|_| is_reported) {
            task.note_answers(relation.functor, fault, self.policy.warns);
        }
        let inferences = (self.driver.parts().0.limits.inferences() - before) as usize;
        Ok(Work::Proof.of(1) + Work::Inference.of(inferences + found.seen.len()))
    }

    /// Joins the bodies of an invented predicate, whose calls are remembered already.
    fn unfold(
        &mut self,
        clauses: &[Vec<Literal>],
        arity: usize,
        access: &Access,
        inputs: &[Value],
        found: &mut Collection,
    ) -> Result<u64> {
        let is_given = |slot: usize| access.bound >> slot & 1 == 1;
        let is_repeat =
            |slot: usize| access.repeats.iter().any(|repeat| usize::from(repeat.0) == slot);
        let outputs =
            Vec::from_iter((0..arity).filter(|&slot| !is_given(slot) && !is_repeat(slot)));
        let (mut row, mut rows) = ([0; MAX_VARIABLES], Vec::<Row>::new());
        (0..arity)
            .filter(|&slot| is_given(slot))
            .zip(inputs)
            .for_each(|(slot, &value)| row[slot] = value);
        let (outer_work, mut fuel) = (std::mem::take(&mut self.work), MAX_ANSWER_SIZE);
        for body in clauses {
            let mut bound = access.bound;
            let probe = |literal: &Literal| {
                let probe = self.probe(literal, |variable| bound >> variable & 1 == 1);
                let given = literal.variables().filter(|_| !literal.is_negated);
                given.for_each(|variable| bound |= 1 << variable);
                probe
            };
            let probes = Vec::from_iter(body.iter().map(probe));
            for_each_solution(self, &probes, &mut row, &mut fuel, &mut |row| {
                let agrees = |&(slot, first): &(u8, u8)| {
                    row[usize::from(slot)] == row[outputs[usize::from(first)]]
                };
                if access.repeats.iter().all(agrees) {
                    rows.push(outputs.iter().map(|&slot| row[slot]).collect());
                }
            })?;
        }
        let values = self.task.values.lock();
        let work = std::mem::replace(&mut self.work, outer_work) + Work::Row.of(rows.len());
        _ = rows.into_iter().all(|row| found.add(&values, row, usize::MAX, &self.policy));
        found.answers.is_faulty = fuel == 0 || found.fault.is_some();
        Ok(Work::Literal.of(clauses.iter().map(Vec::len).sum::<usize>() + 2) + 2 * work)
    }

    /// A sample of the cheap proofs pays for them all.
    fn charge_proof(&self, access: [u64; 3], inputs: &[Value], work: u64) -> Result<()> {
        let (values, access) = (self.task.values.lock(), hash_all(access));
        let work = work + Work::Cell.of(inputs.iter().map(|&input| values.size(input)).sum());
        let lot = inputs.iter().fold(access, |hash, &input| mix(hash, values.fingerprint(input)));
        drop(values);
        let job = mix(access, hash_all(inputs.iter().copied()));
        match work {
            COSTLY_PROOF.. => self.charge_once(job, work),
            _ if lot.is_multiple_of(CHEAP_PROOFS) => self.charge_once(job, CHEAP_PROOFS * work),
            _ => Ok(()),
        }
    }

    /// Forgives an error that costs only its own proof, noting it if there is a `goal` to blame.
    pub(super) fn excuse(&mut self, error: Error, goal: Option<Cell>) -> Result<()> {
        let (task, warns, heap) = (self.task, self.policy.warns, self.heap());
        let cause = match error.kind() {
            _ if error.ends_search() => return Err(error),
            ErrorKind::OutOfInferences => None,
            ErrorKind::Halt(_) => Some("halt".into()),
            _ => error.to_term(heap, None),
        };
        if cause == Some("time_limit_exceeded".into()) {
            return Err(error);
        }
        goal.inspect(|&goal| task.note_fault(heap, goal, cause, warns));
        Ok(())
    }
}

/// The goal of a call, and the terms that make up an answer: its outputs, and then its inputs if
/// they have variables.
fn load_call(
    heap: &mut Heap,
    task: &Task,
    relation: &Relation,
    access: &Access,
    inputs: &[Value],
) -> (Cell, SmallVec<[Cell; 8]>) {
    let (goal, slots) = relation.load(heap);
    let (mut given, mut results) = (SmallVec::<[Cell; 8]>::new(), SmallVec::<[Cell; 8]>::new());
    for (slot, variable) in slots.into_iter().enumerate() {
        if access.bound >> slot & 1 == 1 {
            let value = task.values.lock().load(heap, inputs[given.len()]);
            heap.unify(variable, value);
            given.push(variable);
        } else if let Some(&(_, output)) = access.repeats.iter().find(|it| it.0 == slot as u8) {
            heap.unify(variable, results[usize::from(output)]);
        } else {
            results.push(variable);
        }
    }
    if inputs.iter().any(|&input| is_partial(input)) {
        results.extend(given);
    }
    (goal, results)
}

/// The values of an answer. `None` if it has variables that values cannot stand for.
fn number_answer(
    heap: &Heap,
    values: &mut Table,
    terms: &[Cell],
    keeps_variables: bool,
) -> Option<Row> {
    let (mut row, mut seen) = (Row::new(), FxHashSet::default());
    for &term in terms {
        if heap.is_ground(term) {
            row.push(values.intern(heap, term));
        } else if keeps_variables
            && heap.variables(term).into_iter().all(|variable| seen.insert(variable))
            && heap.attributed_variables(term).is_empty()
        {
            row.push(values.intern_partial(heap, term));
        } else {
            return None;
        }
    }
    Some(row)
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
