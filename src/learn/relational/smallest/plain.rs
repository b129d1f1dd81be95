//! Testing whole programs on the machine. That is slow, and is only for what `goals` cannot run:
//! two recursive calls in a clause, and examples of a predicate that calls the target.

use super::bases::{Outcome, tolerance};
use super::check::atom;
use super::problem::Problem;
use crate::learn::relational::proof::{Proof, Prover, Rigour, Theory};
use crate::learn::relational::refine::Language;
use crate::learn::relational::refine::body::Body;
use crate::learn::relational::work::Work;
use crate::term::Result;

/// On how many positives the recursive clauses must end by themselves.
const CHECKED_FOR_LOOPS: usize = 2;

pub struct PlainSearch<'a> {
    pub problem: &'a Problem,
    pub language: &'a Language,
    pub bases: &'a [Body],
    /// What the bases must cost less than, with the errors.
    pub bound: u64,
    /// Whether one base is tried at a time, or else two.
    pub is_quick: bool,
}

impl PlainSearch<'_> {
    pub fn run(&self, prover: &mut Prover, steps: &[&Body]) -> Result<Outcome> {
        let (task, problem) = (prover.task, self.problem);
        let theory_of = |bodies: &[&Body]| {
            self.language.program(bodies.iter().map(|it| &it[..])).to_theory(task, &[])
        };
        let steps = theory_of(steps);
        if loops(prover, problem, &steps)? {
            return Ok(Outcome::Endless);
        }
        let (mut outcome, mut bound) = (Outcome::Fruitless, self.bound);
        for first in 0..self.bases.len() {
            let seconds = if self.is_quick { 0..0 } else { 0..first };
            for second in std::iter::once(None).chain(seconds.map(Some)) {
                let bases = Vec::from_iter(second.into_iter().chain([first]));
                let bodies = Vec::from_iter(bases.iter().map(|&base| &self.bases[base]));
                let price = problem.weights.of_size(bodies.iter().map(|body| 1 + body.len()).sum());
                if price < bound
                    && let Some(errors) =
                        errors(prover, problem, &theory_of(&bodies).with(steps.0.clone()))?
                    && price + errors < bound
                {
                    bound = price + errors;
                    outcome = Outcome::Gains {
                        bases,
                        cost: bound,
                        is_exact: true,
                        best_gain: Default::default(),
                    };
                }
            }
        }
        Ok(outcome)
    }
}

/// With no base, every proof must fail after a while.
fn loops(prover: &mut Prover, problem: &Problem, steps: &Theory) -> Result<bool> {
    let task = prover.task;
    prover.charge(Work::Clause, 1);
    prover.with_theory(steps, 0..steps.0.len(), Rigour::Candidate, |prove| {
        let positives = &problem.sides.positives;
        for example in positives.iter().step_by(positives.len().div_ceil(CHECKED_FOR_LOOPS).max(1))
        {
            if matches!(prove(&|heap| atom(task, heap, example))?, Proof::Endless | Proof::Threw) {
                return Ok(true);
            }
        }
        Ok(false)
    })
}

/// The cost of a theory's errors. `None` as soon as a proof is faulty, or they are too many.
pub fn errors(prover: &mut Prover, problem: &Problem, theory: &Theory) -> Result<Option<u64>> {
    let (task, sides) = (prover.task, &problem.sides);
    prover.charge(Work::Clause, 1);
    prover.with_theory(theory, 0..theory.0.len(), Rigour::Candidate, |prove| {
        let (mut missed, mut wrong) = (0, 0);
        for round in 0..sides.positives.len().max(sides.negatives.len()) {
            for (side, expected) in
                [(&sides.positives, Proof::Found), (&sides.negatives, Proof::None)]
            {
                let Some(example) = side.get(round) else { continue };
                match prove(&|heap| atom(task, heap, example))? {
                    proof if proof == expected => {}
                    Proof::None => missed += 1,
                    Proof::Found => wrong += 1,
                    Proof::Endless | Proof::Threw => return Ok(None),
                }
            }
            let known_wrong = if sides.are_unlabelled { 0 } else { wrong };
            if missed.max(known_wrong) > tolerance(problem, round) {
                return Ok(None);
            }
        }
        Ok(Some(problem.weights.of_errors(missed, wrong)))
    })
}
