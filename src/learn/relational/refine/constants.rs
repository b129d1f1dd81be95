//! Constants: the values that a place takes when the literal runs with it unbound. One pass over
//! the bindings finds them all, so the work does not grow with the size of their domain.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::body::{Call, MAX_VARIABLES, in_mask};
use super::fit::{Fitted, Fitter};
use super::pattern::Pattern;
use crate::learn::relational::coverage::{Bindings, Scanner, bits};
use crate::learn::relational::proof::{Prover, Value, is_partial};
use crate::learn::relational::verdict::Reason;
use crate::learn::relational::work::Work;
use crate::term::{Functor, Result};

/// How many constants one literal may have in turn, which bounds the memory for what they cover.
const MOST_CONSTANTS: usize = 20_000;
/// Constants that must each be tested may take this many calls in all, but a few are always tried.
const CALLS_FOR_CONSTANTS: usize = 400_000;
const FEW_CONSTANTS: usize = 4;

pub type Tuple = SmallVec<[Value; 4]>;

/// How many examples have each tuple of constants.
#[derive(Default)]
pub struct Support {
    places: FxHashMap<Tuple, usize>,
    /// In the order first met.
    counts: Vec<Count>,
}

struct Count {
    constants: Tuple,
    examples: usize,
    last_example: usize,
}

impl Support {
    /// The constants of one example are counted one after another.
    pub fn count(&mut self, constants: &[Value], example: usize) {
        match self.places.get(constants).map(|&place| &mut self.counts[place]) {
            Some(count) if count.last_example == example => {}
            Some(count) => {
                count.examples += 1;
                count.last_example = example;
            }
            None => {
                self.places.insert(constants.into(), self.counts.len());
                let constants = constants.into();
                self.counts.push(Count { constants, examples: 1, last_example: example });
            }
        }
    }

    /// Those that at least `fewest` examples have, the commonest first.
    pub fn commonest(mut self, fewest: usize) -> Vec<Tuple> {
        self.counts.retain(|count| count.examples >= fewest);
        self.counts.sort_by_key(|count| Reverse(count.examples));
        self.counts.into_iter().map(|count| count.constants).collect()
    }
}

/// Whether visiting a side's constants told all that there is to know of them.
type IsComplete = bool;

impl Fitter<'_> {
    /// The constants that the call gives for the positives, or for the negatives if it is negated.
    pub(super) fn answers(
        &mut self,
        prover: &mut Prover,
        call: Call,
        are_complete: bool,
    ) -> Result<Vec<Fitted>> {
        let pattern = self.language.pattern(&call);
        let offering = &self.sides[if pattern.is_negated { self.sides.len() - 1 } else { 0 }];
        let mut support = Support::default();
        let count = |constants: &[Value], example| support.count(constants, example);
        let is_complete = self.visit_answers(prover, &call, &offering.bindings, count)?;
        let mut tuples = support.commonest(pattern.support);
        let (name, mut verdict) = (self.name(prover, &call), self.verdict.clone());
        let reason = || Reason::SomeConstants(name.to_string());
        let must_be_bound = tuples.is_empty() && !are_complete;
        if must_be_bound || !is_complete {
            verdict.limit(reason());
        }
        if must_be_bound && pattern.support == 1 && pattern.constants() == 1 {
            tuples = self.values_at_hand(&call, self.sides);
            // Each would give every row a new value, and nothing says which to prefer.
            if call.mask() & !self.known != 0 {
                verdict.cut(&mut tuples, FEW_CONSTANTS, reason);
            }
        }
        if are_complete && is_complete && !pattern.is_negated && !self.is_sample() {
            verdict.cut(&mut tuples, MOST_CONSTANTS, reason);
            if let Some(fitted) = self.tally(prover, call, &tuples)? {
                self.verdict = verdict;
                return Ok(fitted);
            }
        }
        let rows: usize = self.sides.iter().map(|side| side.bindings.len()).sum();
        let most = match self.is_sample() {
            true => self.sampling.most,
            false => FEW_CONSTANTS.max(CALLS_FOR_CONSTANTS / rows.max(1)),
        };
        verdict.cut(&mut tuples, most, reason);
        self.verdict = verdict;
        Ok(tuples.iter().map(|tuple| Fitted::untested(call.with_constants(tuple))).collect())
    }

    fn name(&self, prover: &Prover, call: &Call) -> Functor {
        let relation = self.language.pattern(call).relation;
        prover.task.relations.get(relation).map_or(prover.task.target, |it| it.functor)
    }

    /// Runs the call on each row with its constants' places unbound.
    fn visit_answers(
        &self,
        prover: &mut Prover,
        call: &Call,
        bindings: &Bindings,
        mut visit: impl FnMut(&[Value], usize),
    ) -> Result<IsComplete> {
        let literal = self.language.pattern(call).open_literal(call);
        let probe = prover.probe(&literal, |it| it < MAX_VARIABLES && self.is_known(it));
        let places = (0..probe.outputs.len()).filter(|&at| Pattern::is_open(probe.outputs[at]));
        let places: SmallVec<[usize; 4]> = places.collect();
        let mut is_complete = true;
        for (example, row) in bindings.numbered_rows() {
            let answers = prover.call_quietly(&probe, row)?;
            is_complete &= !answers.is_faulty();
            prover.charge(Work::Literal, answers.count());
            for index in 0..answers.count() {
                let answer = prover.answer(&probe, answers, index);
                let constants: Tuple = places.iter().map(|&at| answer[at]).collect();
                if constants.iter().any(|&value| is_partial(value)) {
                    is_complete = false;
                } else {
                    visit(&constants, example);
                }
            }
        }
        Ok(is_complete)
    }

    /// What the call covers with each tuple, from one pass over each side.
    fn tally(
        &self,
        prover: &mut Prover,
        call: Call,
        tuples: &[Tuple],
    ) -> Result<Option<Vec<Fitted>>> {
        let places: FxHashMap<&[Value], usize> = tuples.iter().map(|it| &it[..]).zip(0..).collect();
        let mut sets = vec![vec![0; self.words()]; tuples.len()];
        prover.charge(Work::Word, tuples.len() * self.words());
        for (side, scanner) in self.sides.iter().enumerate().filter(|_| !tuples.is_empty()) {
            let insert = |constants: &[Value], example| {
                if let Some(&place) = places.get(constants) {
                    bits::insert(&mut sets[place], self.bit(side, example));
                }
            };
            if !self.visit_answers(prover, &call, &scanner.bindings, insert)? {
                return Ok(None);
            }
        }
        let fitted = |(tuple, covered): (&Tuple, _)| Fitted {
            call: call.with_constants(tuple),
            covered: Some(covered),
        };
        Ok(Some(tuples.iter().zip(sets).map(fitted).collect()))
    }

    /// For a place that must be bound, as in `at_least(A, c)`: the values of the call's variables.
    fn values_at_hand(&self, call: &Call, sides: &[Scanner]) -> Vec<Tuple> {
        let mut support = Support::default();
        for (origin, row) in Scanner::all_rows(sides) {
            let example = (origin >> u32::BITS) as usize;
            let values = in_mask(call.mask() & self.known).map(|variable| row[variable]);
            values.filter(|&it| !is_partial(it)).for_each(|it| support.count(&[it], example));
        }
        support.commonest(self.language.pattern(call).support)
    }

    /// The constants for `A = c`.
    pub(super) fn values(&mut self, prover: &mut Prover, call: Call) -> Vec<Fitted> {
        let variable = call.variable(0);
        let untested = |&value: &Value| Fitted::untested(call.with_constants(&[value]));
        if !self.is_known(variable) {
            return self.language.base_values.iter().map(untested).collect();
        }
        prover.charge(Work::Row, self.sides[0].bindings.len());
        let mut tuples = self.values_at_hand(&call, &self.sides[..1]);
        let most = if self.is_sample() { self.sampling.most } else { MOST_CONSTANTS };
        let target = prover.task.target;
        self.verdict.cut(&mut tuples, most, || Reason::SomeConstants(target.to_string()));
        let mut values = Vec::from_iter(tuples.iter().map(|tuple| tuple[0]));
        if self.is_sample() {
            values.extend(
                self.language.base_values.iter().filter(|it| !tuples.concat().contains(it)),
            );
        }
        values.iter().map(untested).collect()
    }
}
