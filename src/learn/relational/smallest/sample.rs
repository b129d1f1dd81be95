//! Samples of the goals that a recursive or invented predicate may be called on.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::context::Tools;
use crate::learn::options::random;
use crate::learn::relational::problem::Type;
use crate::learn::relational::proof::{Probe, Prover, Value, is_partial};
use crate::learn::relational::refine::body::{Call, Mask, in_mask};
use crate::learn::relational::refine::{Family, Fit, Language, Sampling, Universe, parts_of};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// Over facts, every goal is in the sample if there are no more than this.
const ALL_GOALS: usize = 1500;
/// Over rules, the sample has about this many goals, from a quarter as many seeds.
const SOME_GOALS: usize = 240;
const GOALS_PER_SEED: usize = 4;
/// How many smaller values are derived from one argument of an example.
const DESCENDANTS: usize = 40;
/// How many constants or thresholds are tried in one place.
const CONSTANTS: usize = 8;

pub struct Sample {
    /// Their outputs are unbound.
    pub goals: Vec<Vec<Value>>,
    /// For each output, the values that a recursive call may be supposed to give.
    pub guesses: Vec<Vec<Value>>,
    /// Whether clauses that agree on it agree on every goal.
    pub is_whole: bool,
    pub sampling: Sampling,
}

impl Sample {
    /// `seeds` are calls of the head, from which the goals are derived.
    pub fn new(tools: &mut Tools, language: &Language, seeds: &[&Vec<Value>]) -> Result<Sample> {
        let (head, all) = (&language.head, all_goals(tools.universe, language));
        let is_recursive = language.patterns.iter().any(|pattern| pattern.is_recursive());
        let is_whole = all.is_some() && (head.outputs() == 0 || !is_recursive);
        let goals =
            all.map_or_else(|| derived_goals(tools.prover, language, seeds, head.inputs), Ok)?;
        let mut guesses = Vec::new();
        for output in in_mask(head.outputs()).filter(|_| is_recursive) {
            guesses.push(if language.is_finite() {
                tools.universe.values(head.kinds[output])
            } else {
                let derived = derived_goals(tools.prover, language, seeds, 1 << output)?;
                derived.iter().map(|goal| goal[output]).collect()
            });
        }
        tools.prover.charge(Work::Candidate, goals.len());
        Ok(Sample {
            goals,
            guesses,
            is_whole,
            sampling: Sampling { most: CONSTANTS, extremes: None },
        })
    }

    /// Also tries as thresholds the least and the greatest number in these examples.
    pub fn with_extremes(mut self, prover: &mut Prover, examples: &[Vec<Value>]) -> Sample {
        let wholes = || examples.iter().flatten().copied();
        let values = Vec::from_iter(wholes().chain(parts_of(prover.task, wholes())));
        let mut numbers = Vec::from_iter(
            values.into_iter().filter_map(|value| Some((prover.number(value)?, value))),
        );
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.sampling.extremes =
            numbers.first().zip(numbers.last()).map(|(low, high)| [low.1, high.1]);
        self
    }
}

/// Made-up calls over the values that these types are known to have.
pub fn made_up_seeds(universe: &Universe, kinds: &[Type]) -> Vec<Vec<Value>> {
    let domains = Vec::from_iter(kinds.iter().map(|&kind| universe.values_and_parts(kind)));
    let random = &mut random(0);
    let mut seed = |_| {
        let draw = |values: &Vec<Value>| values.choose(random).copied().unwrap_or_default();
        domains.iter().map(draw).collect()
    };
    (0..SOME_GOALS).map(&mut seed).collect()
}

/// Every goal over the values of the inputs' types, if the background is finite and they are few.
fn all_goals(universe: &Universe, language: &Language) -> Option<Vec<Vec<Value>>> {
    if !language.is_finite() {
        return None;
    }
    let mut goals = vec![vec![0; language.head.arity()]];
    for input in in_mask(language.head.inputs) {
        let values = universe.values_and_parts(language.head.kinds[input]);
        if goals.len() * values.len() > ALL_GOALS {
            return None;
        }
        let with_value =
            |goal: &Vec<Value>, value| [&goal[..input], &[value], &goal[input + 1..]].concat();
        let longer = |goal| values.iter().map(move |&value| with_value(goal, value));
        goals = goals.iter().flat_map(longer).collect();
    }
    Some(goals)
}

/// The seeds, and goals whose arguments at `positions` lie below theirs: in step, or apart.
fn derived_goals(
    prover: &mut Prover,
    language: &Language,
    seeds: &[&Vec<Value>],
    positions: Mask,
) -> Result<Vec<Vec<Value>>> {
    let wanted = if language.is_finite() { ALL_GOALS } else { SOME_GOALS };
    let (random, mut lines) = (&mut random(0), Vec::new());
    let kinds = in_mask(positions).map(|position| language.head.kinds[position]);
    let probes = Vec::from_iter(kinds.map(|kind| descending_probes(prover, language, kind)));
    for seed in seeds.iter().step_by(1 + GOALS_PER_SEED * seeds.len() / wanted) {
        let line =
            |(position, probes): (usize, &Vec<_>)| descendants(prover, probes, seed[position]);
        lines.push(in_mask(positions).zip(&probes).map(line).collect::<Result<Vec<_>>>()?);
    }
    let (mut goals, mut seen) = (Vec::new(), FxHashSet::default());
    for round in 0..DESCENDANTS {
        for line in &lines {
            let depth = random.random_range(0..line.iter().map(Vec::len).max().unwrap_or(1));
            let (mut goal, mut previous) = (vec![0; language.head.arity()], None);
            for (position, values) in in_mask(positions).zip(line) {
                let last = values.len() - 1;
                // Bases often hold at the very end, or where two arguments are equal.
                goal[position] = match (random.random_range(0..10), previous) {
                    _ if round == 0 => values[0],
                    (0..3, _) => values[depth.min(last)],
                    (3..5, _) => values[last - random.random_range(0..=last.min(1))],
                    (5, _) => values[0],
                    (6..8, Some(previous)) if values.contains(&previous) => previous,
                    _ => *values.choose(random).unwrap_or(&values[0]),
                };
                previous = Some(goal[position]);
            }
            prover.charge(Work::Literal, 2 * goal.len());
            if seen.insert(goal.clone()) {
                goals.push(goal);
            }
            if goals.len() == wanted {
                return Ok(goals);
            }
        }
    }
    Ok(goals)
}

/// The literals that give values of a type from one such value, and which outputs those are.
fn descending_probes(
    prover: &mut Prover,
    language: &Language,
    kind: Type,
) -> Vec<(Probe, Vec<usize>)> {
    let mut probes = Vec::new();
    for (number, pattern) in language.patterns.iter().enumerate() {
        let is_plain = pattern.fit == Fit::None && pattern.family != Family::Comparison;
        if !is_plain || pattern.is_recursive() || pattern.is_negated || pattern.is_symmetric {
            continue;
        }
        let call = Call::new(number, &Vec::from_iter(0..pattern.kinds.len() as u8));
        let fitting =
            Vec::from_iter((0..pattern.kinds.len()).filter(|&at| pattern.kinds[at].fits(kind)));
        for &input in fitting.iter().filter(|&&input| pattern.can_run(&call, 1 << input)) {
            let probe = prover.probe(&pattern.literal(&call), |variable| variable == input);
            let outputs =
                (0..probe.outputs.len()).filter(|&at| fitting.contains(&probe.outputs[at]));
            let outputs = Vec::from_iter(outputs);
            probes.extend((!outputs.is_empty()).then_some((probe, outputs)));
        }
    }
    probes
}

/// A value, and those that the probes give from it and that are no larger.
fn descendants(
    prover: &mut Prover,
    probes: &[(Probe, Vec<usize>)],
    value: Value,
) -> Result<Vec<Value>> {
    let (mut found, mut next) = (vec![value], 0);
    while let Some(&parent) = found.get(next).filter(|_| found.len() < DESCENDANTS) {
        for (probe, outputs) in probes {
            let answers = prover.call_quietly(probe, &[parent; Mask::BITS as usize])?;
            prover.charge(Work::Word, (1 + answers.count().min(DESCENDANTS)) * DESCENDANTS / 2);
            let values = prover.task.values.lock();
            let measure = |value| (values.size(value), values.number(value).map_or(0.0, f64::abs));
            for index in 0..answers.count().min(DESCENDANTS) {
                for child in outputs.iter().map(|&at| prover.answer(probe, answers, index)[at]) {
                    if !found.contains(&child)
                        && !is_partial(child)
                        && measure(child) <= measure(parent)
                    {
                        found.push(child);
                    }
                }
            }
        }
        next += 1;
    }
    found.truncate(DESCENDANTS);
    Ok(found)
}
