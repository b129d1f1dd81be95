//! The main loop. A language has several spaces of programs, which take turns at it.

use super::context::{Context, Tools};
use super::plan::{Conviction, Plan, plans};
use super::problem::{Best, Problem};
use super::score::Score;
use crate::learn::relational::problem::Task;
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::term::Result;

/// Programs of one kind, which can be searched a little at a time.
pub trait Space {
    type Candidates;
    type Results;

    /// The next few candidates, the smallest first. `None` if no other could beat the best.
    fn generate(&mut self, context: &mut Context) -> Result<Option<Self::Candidates>>;

    /// Finds out what each covers.
    fn test(&mut self, context: &mut Context, of: &Self::Candidates) -> Result<Self::Results>;

    /// Drops those that failed, with all that would be built on them, and keeps the rest.
    fn prune(&mut self, _: &mut Context, _: Self::Candidates, _: Self::Results) -> Result<()>;

    /// Offers the cheapest program that can be made of those that were kept.
    fn combine(&mut self, context: &mut Context) -> Result<()>;

    /// Makes the most of what it has, since it will get no further turn.
    fn finish(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    /// It has tried every program up to this size that could be the best.
    fn size_reached(&self) -> usize {
        0
    }

    /// What it has left out on the way.
    fn verdict(&self, problem: &Problem, best: &Best) -> Verdict;
}

/// One round of the loop. Says whether the space had any candidates left.
fn round(space: &mut impl Space, context: &mut Context) -> Result<bool> {
    let Some(candidates) = space.generate(context)? else { return Ok(false) };
    let results = space.test(context, &candidates)?;
    space.prune(context, candidates, results)?;
    space.combine(context)?;
    Ok(true)
}

/// A `Space`, whatever its candidates are.
pub trait AnySpace {
    fn round(&mut self, context: &mut Context) -> Result<bool>;
    fn finish(&mut self, context: &mut Context) -> Result<()>;
    fn size_reached(&self) -> usize;
    fn verdict(&self, problem: &Problem, best: &Best) -> Verdict;
}

impl<S: Space> AnySpace for S {
    fn round(&mut self, context: &mut Context) -> Result<bool> {
        round(self, context)
    }

    fn finish(&mut self, context: &mut Context) -> Result<()> {
        Space::finish(self, context)
    }

    fn size_reached(&self) -> usize {
        Space::size_reached(self)
    }

    fn verdict(&self, problem: &Problem, best: &Best) -> Verdict {
        Space::verdict(self, problem, best)
    }
}

/// How much work one of several rivals has had.
#[derive(Clone, Copy)]
pub struct Turns {
    pub share: u64,
    /// The others' head start.
    pub delay: u64,
    pub spent: u64,
}

impl Turns {
    pub fn new(share: u64, delay: u64) -> Turns {
        Turns { share, delay, spent: 0 }
    }

    /// The number of the rival that has had the least of its share, and its part of all the shares.
    pub fn most_neglected(
        rivals: impl Iterator<Item = (usize, Turns)> + Clone,
    ) -> Option<(usize, f64)> {
        let total: u64 = rivals.clone().map(|(_, turns)| turns.share).sum();
        let (number, turns) =
            rivals.min_by_key(|(_, turns)| turns.delay + turns.spent / turns.share)?;
        Some((number, turns.share as f64 / total as f64))
    }
}

pub struct Search {
    pub problem: Problem,
    pub best: Best,
    lanes: Vec<Lane>,
    conviction: Option<Conviction>,
}

/// A space, which is set up at its first turn.
struct Lane {
    plan: Plan,
    space: Option<Box<dyn AnySpace>>,
    turns: Turns,
    /// How much it had spent when the best program was found.
    spent_at_best: u64,
    is_exhausted: bool,
}

impl Lane {
    fn new(task: &Task, problem: &Problem, plan: Plan) -> Lane {
        Lane {
            plan,
            space: None,
            turns: plan.turns(task, problem),
            spent_at_best: 0,
            is_exhausted: false,
        }
    }
}

impl Search {
    pub fn new(task: &Task, problem: Problem) -> Search {
        let lanes =
            plans(task, &problem).into_iter().map(|plan| Lane::new(task, &problem, plan)).collect();
        Search { best: Best::new(&problem), problem, lanes, conviction: None }
    }

    /// Searches until no better program can exist, and says whether it got there with the budget
    /// and this `allowance`.
    pub fn run(&mut self, tools: &mut Tools, allowance: u64) -> Result<bool> {
        let end = tools.work().saturating_add(allowance);
        while !tools.is_spent()? && tools.work() <= end {
            if !self.advance(tools)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives one round to the most neglected space. Says whether there was any.
    pub fn advance(&mut self, tools: &mut Tools) -> Result<bool> {
        let open = self.lanes.iter().enumerate().filter(|(_, lane)| self.is_open(lane));
        let Some((number, part)) = Turns::most_neglected(open.map(|(at, lane)| (at, lane.turns)))
        else {
            return Ok(false);
        };
        let (lane, cost, start) = (&mut self.lanes[number], self.best.cost, tools.work());
        let others_work = start - lane.turns.spent;
        let context = &mut Context {
            tools: tools.lend(part),
            problem: &self.problem,
            best: &mut self.best,
            others_work,
        };
        match &mut lane.space {
            Some(space) => lane.is_exhausted = !space.round(context)?,
            None => lane.space = Some(lane.plan.start(context)?),
        }
        lane.turns.spent += tools.work() - start;
        if lane.is_exhausted {
            self.follow_up(tools.prover.task, number);
        }
        if self.best.cost < cost {
            self.renew_patience();
        }
        Ok(true)
    }

    fn is_open(&self, lane: &Lane) -> bool {
        let is_given_up = self.conviction.is_some_and(|conviction| {
            lane.turns.spent - lane.spent_at_best >= lane.plan.patience(conviction)
        });
        !lane.is_exhausted
            && !is_given_up
            && lane.plan.least_size() <= self.best.max_size(&self.problem)
    }

    /// A space that has trusted a sample is searched again without it.
    fn follow_up(&mut self, task: &Task, number: usize) {
        let lane = &self.lanes[number];
        let verdict = lane.space.as_ref().map(|space| space.verdict(&self.problem, &self.best));
        if verdict.is_some_and(|it| it.reasons().eq([&Reason::SampledClauses]))
            && let Some(plan) = lane.plan.without_sample(&self.problem)
        {
            self.lanes.push(Lane::new(task, &self.problem, plan));
        }
    }

    /// Takes note of a new best program.
    pub fn renew_patience(&mut self) {
        self.lanes.iter_mut().for_each(|lane| lane.spent_at_best = lane.turns.spent);
        let conviction = Conviction {
            work: self.lanes.iter().map(|lane| lane.turns.spent).sum(),
            needs_no_join: self.best.errors == 0
                && self.best.program.size() <= 1 + self.problem.language.max_body,
        };
        self.conviction =
            Score::of(&self.problem, &self.best).is_convincing().then_some(conviction);
    }

    /// Makes the most of what was found before the work ran out.
    pub fn finish(&mut self, tools: &mut Tools) -> Result<()> {
        let part = 1.0 / self.lanes.len() as f64;
        for lane in self.lanes.iter_mut().filter(|lane| !lane.is_exhausted) {
            let Some(space) = &mut lane.space else { continue };
            let others_work = tools.work() - lane.turns.spent;
            let (problem, best) = (&self.problem, &mut self.best);
            space.finish(&mut Context { tools: tools.lend(part), problem, best, others_work })?;
        }
        Ok(())
    }

    /// Whether the language has no better program than the best.
    pub fn verdict(&self) -> Verdict {
        let is_rejected = self.best.rejected < self.best.limit();
        let mut verdict = Verdict::limited_if(is_rejected, Reason::RejectedProgram);
        for lane in &self.lanes {
            let is_redone = |other: &Lane| {
                Some(other.plan) == lane.plan.without_sample(&self.problem)
                    && self.verdict_of(other).is_exact()
            };
            if !self.lanes.iter().any(is_redone) {
                verdict.absorb(&self.verdict_of(lane));
            }
        }
        verdict
    }

    fn verdict_of(&self, lane: &Lane) -> Verdict {
        let max_size = self.best.max_size(&self.problem);
        let reached = lane.space.as_ref().map_or(0, |space| space.size_reached());
        let reached = reached.max(lane.plan.least_size() - 1);
        let mut verdict = match &lane.space {
            Some(space) if lane.plan.least_size() <= max_size || lane.plan.is_beyond_bounds() => {
                space.verdict(&self.problem, &self.best)
            }
            _ => Verdict::Exact,
        };
        if !lane.is_exhausted && lane.plan.least_size() <= max_size {
            lane.plan.reason_if_unfinished(reached).inspect(|it| verdict.limit(it.clone()));
        }
        match lane.plan.has_two_calls() {
            true => Verdict::limited_if(!verdict.is_exact(), Reason::SeveralCalls),
            false => verdict,
        }
    }
}
