//! Whole clauses, for recursive and invented predicates. These run on goals that are not examples,
//! so they are compared on a sample of such goals: two clauses that agree on it count as one.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::bits::{self, hash_all, mix};
use super::body::{Body, Call, Mask, first_n, in_mask};
use super::context::Context;
use super::frontier::{Frontier, Judge, Trial, Verdict};
use super::language::{Language, Predicate};
use super::refinement::{Grammar, Scope};
use super::scan::CALL_WORK;
use crate::learn::options::random;
use crate::learn::relational::proof::{Bindings, Prover, Value};
use crate::term::Result;

/// Over facts, every goal is in the sample if there are no more than this.
const ALL_GOALS: usize = 1500;
/// Over rules, the sample has about this many goals.
const SOME_GOALS: usize = 240;
/// How many smaller values are derived from one argument of an example.
const DESCENDANTS: usize = 40;
/// How many answers are made up for a recursive call.
const GUESSES: u64 = 2;

pub struct Clauses {
    pub grammar: Grammar,
    /// The sample of goals. Their outputs are unbound.
    pub goals: [Bindings; 1],
    /// For each output, the values that a recursive call may be supposed to give.
    guesses: Vec<Vec<Value>>,
    frontier: Frontier,
    behaviours: FxHashSet<u64>,
    /// Every clause with a body up to this length has been given.
    pub length: usize,
}

impl Clauses {
    /// `seeds` are calls of the head, from which the sample of goals is derived.
    pub fn new(
        context: &mut Context,
        mut language: Language,
        seeds: &[&Vec<Value>],
        is_recursive: bool,
    ) -> Result<Clauses> {
        let head = language.head.clone();
        let mut guesses = Vec::new();
        let goals = match all_goals(context, &language) {
            Some(goals) => goals,
            None => derived_goals(context.prover, &language, seeds, head.inputs)?,
        };
        for output in in_mask(head.outputs()) {
            let values = if language.is_finite() {
                context.problem.universe.values(head.kinds[output])
            } else {
                let derived = derived_goals(context.prover, &language, seeds, 1 << output)?;
                derived.iter().map(|goal| goal[output]).collect()
            };
            guesses.push(values);
        }
        context.budget.spend(100 * goals.len() as u64);
        let recursive = is_recursive.then_some(language.predicates.len() as u16);
        if is_recursive {
            language.predicates.push(Predicate::new(
                head.relation,
                head.kinds.clone(),
                head.inputs,
                true,
            ));
        }
        Ok(Clauses {
            grammar: Grammar::clauses(language, recursive),
            goals: [Bindings::new(head.arity(), goals.iter().enumerate())],
            guesses,
            frontier: Frontier::new(),
            behaviours: FxHashSet::default(),
            length: 0,
        })
    }

    pub fn can_grow(&self) -> bool {
        self.frontier.waiting() > 0 && self.length < self.grammar.language.max_body
    }

    pub fn is_complete(&self) -> bool {
        self.frontier.is_complete
    }

    /// Some more of the clauses that are one literal longer than `length`.
    pub fn more(&mut self, context: &mut Context) -> Result<Vec<Body>> {
        let mut frontier = std::mem::replace(&mut self.frontier, Frontier::new());
        let found = frontier.refine_batch(context.prover, &self.grammar, self, context.budget)?;

        if frontier.waiting() == 0 {
            frontier.next_length();
            self.length += 1;
        }
        self.frontier = frontier;
        let new = found.into_iter().filter(|(_, behaviour)| self.behaviours.insert(*behaviour));
        Ok(new.map(|(body, _)| body).collect())
    }

    /// The bindings after a recursive call, which is supposed to succeed.
    fn after_call(&self, bindings: &Bindings, scope: &Scope, call: &Call) -> Bindings {
        let (head, variables) = (self.grammar.head(), Vec::from_iter(call.variables()));
        let is_open = |(position, _): &(usize, &Vec<Value>)| {
            self.grammar.bound(scope) >> variables[*position] & 1 == 0
        };
        let open: Vec<_> = in_mask(head.outputs()).zip(&self.guesses).filter(is_open).collect();
        let width = variables.iter().fold(scope.kinds.len(), |width, it| width.max(it + 1));
        let mut extended = Bindings::new(width, [].into_iter());
        for (row, &origin) in bindings.rows().zip(&bindings.origins) {
            for guess in 0..if open.is_empty() { 1 } else { GUESSES } {
                let row = extended.push(origin, row);
                for (position, values) in open.iter().filter(|it| !it.1.is_empty()) {
                    let choice = hash_all([u64::from(origin), guess, *position as u64]);
                    row[variables[*position]] = values[(choice % values.len() as u64) as usize];
                }
            }
        }
        extended
    }

    /// A hash of what a clause answers to each goal, and of the recursive calls that it makes.
    fn behaviour(&self, bindings: &Bindings, body: &[Call]) -> u64 {
        let call = body.iter().find(|call| self.grammar.is_recursive(call));
        let outputs = in_mask(self.grammar.head().outputs());
        let columns: SmallVec<[usize; 8]> =
            outputs.chain(call.into_iter().flat_map(Call::variables)).collect();
        let hash = |(row, &origin): (&[Value], &u32)| {
            columns.iter().fold(hash_all([origin]), |hash, &column| mix(hash, row[column].into()))
        };
        let mut hashes: Vec<u64> = bindings.rows().zip(&bindings.origins).map(hash).collect();
        let (mut sum, mut start) = (0u64, 0);
        for goal in bindings.origins.chunk_by(|a, b| a == b) {
            let own = &mut hashes[start..start + goal.len()];
            own.sort_unstable();
            sum = own.chunk_by(|a, b| a == b).fold(sum, |sum, same| sum.wrapping_add(same[0]));
            start += goal.len();
        }
        sum
    }
}

impl Judge for Clauses {
    type Finding = u64;

    fn roots(&self) -> &[Bindings] {
        &self.goals
    }

    fn extend(
        &self,
        prover: &mut Prover,
        bindings: &Bindings,
        scope: &Scope,
        call: &Call,
        most: usize,
    ) -> Result<Option<Bindings>> {
        if self.grammar.is_recursive(call) {
            return Ok(Some(self.after_call(bindings, scope, call)));
        }
        let (literal, bound) =
            (self.grammar.language.predicate(call).literal(call), self.grammar.bound(scope));
        let probe = prover.probe(&literal, |variable| bound >> variable & 1 == 1);
        bindings.extended(prover, &probe, most)
    }

    fn judge(&self, prover: &mut Prover, trial: &mut Trial) -> Result<Verdict<u64>> {
        let Trial { body, parent, scope, probe, pack, scanners } = trial;
        let (call, scanner, demands) =
            (&body[body.len() - 1], &mut scanners[0], self.grammar.demands());
        if !self.grammar.is_recursive(call) {
            let mut covered = vec![0; bits::words_for(self.goals[0].len())];
            let is_always_true = scanner.scan(prover, probe, *pack, &mut covered)?;
            let adds_nothing = self.grammar.bound(scope) == self.grammar.bound(parent)
                && self.grammar.demands_met(scope) == self.grammar.demands_met(parent);
            if bits::is_empty(&covered) || (is_always_true && adds_nothing) {
                return Ok(Verdict::CLOSED);
            }
        }
        let mut finding = None;
        if self.grammar.is_linked(scope) && self.grammar.demands_met(scope) == demands {
            let bindings = self.extend(prover, &scanner.bindings, parent, call, 1 << 19)?;
            scanner.work += 2
                * CALL_WORK
                * (scanner.bindings.len() + bindings.as_ref().map_or(1 << 19, Bindings::len))
                    as u64;
            finding = bindings.map(|bindings| self.behaviour(&bindings, body));
        }
        Ok(Verdict { promise: Some(0.0), finding })
    }
}

/// Every goal over the values of the inputs' types, if the background is finite and they are few.
fn all_goals(context: &Context, language: &Language) -> Option<Vec<Vec<Value>>> {
    if !language.is_finite() {
        return None;
    }
    let mut goals = vec![vec![0; language.head.arity()]];
    for input in in_mask(language.head.inputs) {
        let values = context.problem.universe.values(language.head.kinds[input]);
        if goals.len() * values.len() > ALL_GOALS {
            return None;
        }
        let with_value =
            |goal: &Vec<Value>, value| [&goal[..input], &[value], &goal[input + 1..]].concat();
        goals = goals
            .iter()
            .flat_map(|goal| values.iter().map(move |&it| with_value(goal, it)))
            .collect();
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
    for seed in seeds.iter().step_by(1 + 4 * seeds.len() / wanted) {
        let line = |position| descendants(prover, language, position, seed[position]);
        lines.push(in_mask(positions).map(line).collect::<Result<Vec<_>>>()?);
    }
    let (mut goals, mut seen) = (Vec::new(), FxHashSet::default());
    for round in 0..DESCENDANTS {
        for line in &lines {
            let depth = random.random_range(0..line.iter().map(Vec::len).max().unwrap_or(1));
            let mut goal = vec![0; language.head.arity()];
            for (position, values) in in_mask(positions).zip(line) {
                let last = values.len() - 1;
                goal[position] = match random.random_range(0..8) {
                    _ if round == 0 => values[0],
                    0..3 => values[depth.min(last)],
                    3..5 => values[last - random.random_range(0..=last.min(1))],
                    5 => values[0],
                    _ => *values.choose(random).unwrap_or(&values[0]),
                };
            }
            if goals.len() < wanted && seen.insert(goal.clone()) {
                goals.push(goal);
            }
        }
    }
    Ok(goals)
}

/// A value, and those of its type that the background gives from it and that are no larger.
fn descendants(
    prover: &mut Prover,
    language: &Language,
    position: usize,
    value: Value,
) -> Result<Vec<Value>> {
    let (kind, mut found, mut next) = (language.head.kinds[position], vec![value], 0);
    let mut probes = Vec::new();
    for (number, predicate) in language.predicates.iter().enumerate() {
        if predicate.kinds.len() == 2 && predicate.kinds.iter().all(|it| it.fits(kind)) {
            let calls = [[0, 1], [1, 0]].map(|variables| Call::new(number, &variables));
            let calls = calls.iter().filter(|call| predicate.can_run(call, first_n(1)));
            probes.extend(calls.map(|call| prover.probe(&predicate.literal(call), |it| it == 0)));
        }
    }
    while let Some(&parent) = found.get(next) {
        for probe in &probes {
            let answers = prover.call_quietly(probe, &[parent])?;
            for index in 0..answers.count().min(DESCENDANTS) {
                let (child, values) =
                    (prover.answer(probe, answers, index)[0], prover.task.values.lock());
                let measure = |it| (values.size(it), values.number(it).map_or(0.0, f64::abs));
                if found.len() < DESCENDANTS
                    && !found.contains(&child)
                    && measure(child) <= measure(parent)
                {
                    found.push(child);
                }
            }
        }
        next += 1;
    }
    Ok(found)
}
