//! Running a conjunction of literals on one example.

use smallvec::{SmallVec, smallvec};

use crate::learn::relational::hypothesis::Literal;
use crate::learn::relational::proof::{Probe, Prover, Value};
use crate::term::Result;

/// How many answers one example may try, for each inference that a proof is allowed.
const STEPS_PER_INFERENCE: u64 = 10;

pub struct Join {
    goals: SmallVec<[Goal; 4]>,
    row: SmallVec<[Value; 16]>,
    budget: u64,
}

struct Goal {
    probe: Probe,
    /// Whether no later literal uses its outputs.
    is_test: bool,
}

impl Join {
    /// The first `head_width` variables will be bound by the example.
    pub fn new(prover: &mut Prover, head_width: usize, body: &[Literal]) -> Join {
        let variables = body.iter().flat_map(Literal::variables);
        let width = variables.fold(head_width, |width, variable| width.max(variable + 1));
        let mut bound: SmallVec<[bool; 32]> =
            (0..width).map(|variable| variable < head_width).collect();
        let goals = body.iter().enumerate().map(|(place, literal)| {
            let probe = prover.probe(literal, |variable| bound[variable]);
            probe.outputs.iter().for_each(|&variable| bound[variable] = !literal.is_negated);
            let mut later = body[place + 1..].iter().flat_map(Literal::variables);
            Goal { is_test: !later.any(|variable| probe.outputs.contains(&variable)), probe }
        });
        Join {
            goals: goals.collect(),
            row: smallvec![0; width],
            budget: prover.task.settings.inferences * STEPS_PER_INFERENCE,
        }
    }

    /// How many answers the join tries on an example.
    pub fn steps(&mut self, prover: &mut Prover, example: &[Value]) -> Result<u64> {
        let mut left = self.budget;
        self.row[..example.len()].copy_from_slice(example);
        holds(prover, &self.goals, &mut self.row, &mut left).map(|_| self.budget - left)
    }

    pub fn holds(&mut self, prover: &mut Prover, example: &[Value]) -> Result<bool> {
        self.row[..example.len()].copy_from_slice(example);
        holds(prover, &self.goals, &mut self.row, &mut { self.budget })
    }
}

/// This recurses once for each literal of the body.
fn holds(
    prover: &mut Prover,
    mut goals: &[Goal],
    row: &mut [Value],
    budget: &mut u64,
) -> Result<bool> {
    while let [Goal { probe, is_test }, rest @ ..] = goals {
        let answers = prover.call(probe, row)?;
        if probe.is_negated || (*is_test && !answers.binds_inputs) {
            if probe.extensions(answers) == 0 {
                return Ok(false);
            }
            goals = rest;
            continue;
        }
        let before = answers.binds_inputs.then(|| row.to_vec());
        for index in 0..answers.count() {
            let Some(left) = budget.checked_sub(1) else { break };
            *budget = left;
            prover.bind(probe, answers, index, row);
            if holds(prover, rest, row, budget)? {
                return Ok(true);
            }
        }
        before.inspect(|before| row.copy_from_slice(before));
        return Ok(false);
    }
    Ok(true)
}

/// Calls `visit` on each way to fill `row` that satisfies the probes. Each call of the background
/// takes a unit of `fuel`, and the search ends when that is gone.
pub fn for_each_solution<const WIDTH: usize>(
    prover: &mut Prover,
    probes: &[Probe],
    row: &mut [Value; WIDTH],
    fuel: &mut usize,
    visit: &mut impl FnMut(&[Value; WIDTH]),
) -> Result<()> {
    let Some(left) = fuel.checked_sub(1) else { return Ok(()) };
    *fuel = left;
    let [probe, rest @ ..] = probes else {
        visit(row);
        return Ok(());
    };
    let answers = prover.call(probe, row)?;
    let before = answers.binds_inputs.then_some(*row);
    for index in 0..probe.extensions(answers) {
        prover.bind(probe, answers, index, row);
        for_each_solution(prover, rest, row, fuel, visit)?;
    }
    before.inspect(|before| *row = *before);
    Ok(())
}
