//! Finding out about the background by calling it: the values of each type, and the directions in
//! which a rule works.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::body::{MAX_VARIABLES, Mask, first_n, has};
use crate::learn::options::{Random, random};
use crate::learn::relational::hypothesis::Argument;
use crate::learn::relational::problem::{Mode, Role, Task, Type};
use crate::learn::relational::proof::{Prover, Value, is_partial};
use crate::term::{Heap, Result};

/// How many calls sample one direction of a rule, and how many may fail to end or throw.
const CALLS: usize = 100;
const FAULTS: usize = 30;
/// How many answers of one such call are kept, and how many true atoms check a direction.
const ANSWERS: usize = 20;
/// A rule with more arguments is only tried in the directions of its modes.
const FEW_ARGUMENTS: usize = 4;
/// How many cells of terms are taken apart, and how many of the parts are kept.
const PART_CELLS: usize = 500_000;
const MOST_PARTS: usize = 300;

/// The values that have been met, by type and in the order of meeting.
pub struct Universe {
    typed: Vec<(Type, Value)>,
    seen: FxHashSet<(Type, Value)>,
    /// The arguments of the examples' compound terms and the elements of their lists, at any depth.
    parts: Vec<Value>,
    random: Random,
}

/// True atoms of one relation.
pub struct Sample {
    pub rows: Vec<Vec<Value>>,
    /// Whether there are no others.
    pub is_whole: bool,
}

impl Universe {
    /// The examples' arguments have the types `kinds`.
    pub fn new<'a>(
        task: &Task,
        kinds: &[Type],
        examples: impl Iterator<Item = &'a Vec<Value>> + Clone,
    ) -> Universe {
        let mut parts = parts_of(task, examples.clone().flatten().copied());
        parts.truncate(MOST_PARTS);
        let (typed, seen) = Default::default();
        let mut universe = Universe { typed, seen, parts, random: random(0) };
        examples.for_each(|row| universe.add(kinds.iter().copied(), row));
        universe
    }

    pub fn has_numbers(&self, task: &Task) -> bool {
        let mut all = self.typed.iter().map(|typed| typed.1).chain(self.parts.iter().copied());
        let values = task.values.lock();
        all.any(|value| values.number(value).is_some())
    }

    /// The values of a type, and the parts that may have it too.
    pub fn values_and_parts(&self, kind: Type) -> Vec<Value> {
        let mut values = self.values(kind);
        if values.is_empty() || kind == Type::ANY {
            values.splice(0..0, self.parts.iter().copied());
        }
        values
    }

    fn add(&mut self, kinds: impl Iterator<Item = Type>, row: &[Value]) {
        let typed = kinds.zip(row.iter().copied()).filter(|typed| !is_partial(typed.1));
        self.typed.extend(typed.filter(|&typed| self.seen.insert(typed)));
    }

    pub fn values(&self, kind: Type) -> Vec<Value> {
        let mut seen = FxHashSet::default();
        let fitting = self.typed.iter().filter(|typed| typed.0.fits(kind)).map(|typed| typed.1);
        fitting.filter(|&value| seen.insert(value)).collect()
    }

    /// Lists facts, and calls a rule on known values. `modes` differ only in direction.
    pub fn sample(&mut self, prover: &mut Prover, modes: &[&Mode]) -> Result<Sample> {
        let (mode, width) = (modes[0], modes[0].slots.len());
        let listed = answers(prover, mode, 0, &vec![0; width], usize::MAX)?;
        let listed = listed.filter(|rows| rows.iter().all(|row| is_ground(row)));
        let mut sample = Sample { is_whole: listed.is_some(), rows: listed.unwrap_or_default() };
        if !sample.is_whole || !prover.task.relations[mode.relation].is_facts() {
            let mut known: FxHashSet<Vec<Value>> = sample.rows.iter().cloned().collect();
            // A rule that tests its arguments lists nothing, and yet has answers.
            sample.is_whole &= !known.is_empty();
            for row in self.call_at_random(prover, modes)? {
                if known.insert(row.clone()) {
                    sample.rows.push(row);
                    sample.is_whole = false;
                }
            }
        }
        sample.rows.iter().for_each(|row| self.add(mode.slots.iter().map(|slot| slot.1), row));
        Ok(sample)
    }

    fn call_at_random(&mut self, prover: &mut Prover, modes: &[&Mode]) -> Result<Vec<Vec<Value>>> {
        let (mode, mut rows) = (modes[0], Vec::new());
        let domains: Vec<Vec<Value>> =
            mode.slots.iter().map(|slot| self.values_and_parts(slot.1)).collect();
        for way in ways_to_try(modes) {
            let mut faults = 0;
            for _ in 0..CALLS {
                // One call in three takes the same value wherever it fits.
                let shared =
                    self.random.random_ratio(1, 3).then(|| domains[0].choose(&mut self.random));
                let draw = |(domain, slot): (&Vec<Value>, &(Role, Type))| {
                    let shared = shared.flatten().filter(|_| slot.1.fits(mode.slots[0].1));
                    shared.or_else(|| domain.choose(&mut self.random)).copied().unwrap_or_default()
                };
                let row: Vec<Value> = domains.iter().zip(&mode.slots).map(draw).collect();
                match answers(prover, mode, way, &row, ANSWERS)? {
                    Some(found) => rows.extend(found.into_iter().filter(|row| is_ground(row))),
                    None if faults == FAULTS => break,
                    None => faults += 1,
                }
            }
        }
        Ok(rows)
    }
}

/// The parts of terms, each once. A list's parts are its elements.
pub fn parts_of(task: &Task, wholes: impl Iterator<Item = Value>) -> Vec<Value> {
    let (mut values, heap) = (task.values.lock(), &mut Heap::default());
    let (mut parts, mut seen, mut left) = (Vec::new(), FxHashSet::default(), PART_CELLS);
    for whole in wholes.filter(|&whole| values.size(whole) > 1).collect::<Vec<_>>() {
        let mark = heap.mark();
        let mut pending = vec![values.load(heap, whole)];
        while let Some(term) = pending.pop().filter(|_| left > 0) {
            let own = heap.expect_list(term).unwrap_or_else(|_| heap.args(term).to_vec());
            for part in own {
                let value = values.intern(heap, part);
                left = left.saturating_sub(values.size(value));
                if seen.insert(value) {
                    parts.push(value);
                    pending.push(part);
                }
            }
        }
        heap.release(mark);
    }
    parts
}

fn is_ground(row: &[Value]) -> bool {
    !row.iter().any(|&value| is_partial(value))
}

fn ways_to_try(modes: &[&Mode]) -> Vec<Mask> {
    let width = modes[0].slots.len();
    if modes[0].is_free && width <= FEW_ARGUMENTS {
        return (1..=first_n(width)).collect();
    }
    let inputs = |mode: &&Mode| {
        (0..width).filter(|&slot| mode.slots[slot].0 == Role::Input).map(|slot| 1 << slot).sum()
    };
    modes.iter().map(inputs).filter(|&way| way != 0).collect()
}

/// The least sets of inputs from which a predicate with no directions finds its true atoms again.
pub fn working_ways(prover: &mut Prover, mode: &Mode, sample: &Sample) -> Result<Vec<Mask>> {
    if sample.is_whole {
        return Ok(vec![0]);
    }
    let task = prover.task;
    let is_variable = |value| is_partial(value) && task.values.lock().size(value) == 1;
    let (all, mut ways) = (first_n(mode.slots.len()), Vec::<Mask>::new());
    let checked = || sample.rows.iter().step_by(1 + sample.rows.len() / ANSWERS);
    for way in (1..all).filter(|_| !sample.rows.is_empty()) {
        let mut works = ways.iter().all(|smaller| smaller & !way != 0);
        for row in checked() {
            let fits = |answer: &Vec<Value>| {
                answer.iter().zip(row).all(|(&a, &b)| a == b || is_variable(a))
            };
            let finds = |found: Vec<Vec<Value>>| found.iter().any(fits);
            works = works && answers(prover, mode, way, row, usize::MAX)?.is_some_and(finds);
        }
        if works {
            ways.push(way);
        }
    }
    Ok(if ways.is_empty() { vec![all] } else { ways })
}

/// Up to `most` true atoms that agree with `row` on `inputs`. `None` if the call is faulty.
fn answers(
    prover: &mut Prover,
    mode: &Mode,
    inputs: Mask,
    row: &[Value],
    most: usize,
) -> Result<Option<Vec<Vec<Value>>>> {
    debug_assert!(row.len() <= MAX_VARIABLES);
    let literal = mode.literal((0..row.len()).map(Argument::Variable).collect());
    let probe = prover.probe(&literal, |slot| has(inputs, slot));
    let answers = prover.call_quietly(&probe, row)?;
    let filled = |index| {
        let mut row = row.to_vec();
        prover.bind(&probe, answers, index, &mut row);
        row
    };
    Ok((!answers.is_faulty()).then(|| (0..answers.count().min(most)).map(filled).collect()))
}
