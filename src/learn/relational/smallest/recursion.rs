//! Recursive programs: sets of recursive clauses, the steps, are enumerated, and the base clauses
//! are chosen for each.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::agenda::{Agenda, Block, Class, Prices};
use super::bases::{BaseSearch, Outcome};
use super::clauses::Clauses;
use super::context::Context;
use super::frontier::{Node, Tested};
use super::goals::{BaseAnswers, Horizon, Runner, Shape};
use super::leaders::Leaders;
use super::plain::{self, PlainSearch};
use super::problem::{Best, Problem};
use super::sample::{Sample, made_up_seeds};
use super::search::Space;
use crate::learn::relational::coverage::{Join, Weights};
use crate::learn::relational::proof::{Prover, Value};
use crate::learn::relational::refine::body::{Body, Mask};
use crate::learn::relational::refine::{Grammar, Program};
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::learn::relational::work::{BATCH_WORK, Work};
use crate::term::Result;

/// Trying sets may take this many times the work of enumerating clauses.
const SET_SHARE: u64 = 3;
/// The least sizes of a base clause and of a recursive one, before any is known.
const SMALLEST_BASE: usize = 2;
const SMALLEST_STEP: usize = 2;
/// A batch of sets is cut into this many pieces for the threads.
const PIECES: u64 = 8;
/// Wrong programs build ever more terms. At these parts of the memory limit, first longer clauses
/// are given up, and then the sets of those that there are.
const MEMORY_FOR_CLAUSES: usize = 8;
const MEMORY_FOR_SETS: usize = 5;
/// With indirect examples nothing else fits constants, so this many are tried in one place.
const INDIRECT_CONSTANTS: usize = 400;
/// One run of `goals` tries every base, while the machine tries one.
const CHAIN_PRICES: Prices = Prices { set: 500.0, base: 8.0 };
const PLAIN_PRICES: Prices =
    Prices { set: 4.0 * Work::Clause as u64 as f64, base: 2.0 * Work::Clause as u64 as f64 };

#[derive(Clone, Copy, PartialEq)]
pub struct Variety {
    /// The arguments that a recursive call must have bound.
    pub inputs: Mask,
    /// How many recursive calls a clause may have.
    pub calls: usize,
    /// Whether programs are tested on the machine.
    pub is_plain: bool,
    /// Whether clauses may have constants that are found in the sample.
    pub is_fitted: bool,
    pub is_sampled: bool,
}

pub struct Recursion {
    variety: Variety,
    /// Tells this search's bases from those of others.
    number: u64,
    clauses: Clauses,
    bases: Vec<Body>,
    own_counts: Vec<u64>,
    steps: Vec<Step>,
    leaders: Leaders,
    agenda: Agenda,
    /// The blocks that have been begun. One that turns out dear waits for cheaper ones.
    jobs: Vec<Job>,
    /// The programs of the latest batch that may be the best.
    promising: Vec<Promising>,
    /// One for each thread that has needed one.
    caches: Mutex<Vec<BaseAnswers>>,
    horizon: Horizon,
    /// The work that enumerating clauses has taken.
    clause_work: u64,
    max_size: usize,
    verdict: Verdict,
}

struct Step {
    body: Body,
    calls: usize,
    is_endless: bool,
    is_gainful: bool,
}

struct Promising {
    steps: Vec<usize>,
    bases: Vec<usize>,
    /// Of the bases and the errors.
    cost: u64,
}

pub struct Job {
    /// Its estimate is of the work that is left, going by its work so far.
    block: Block,
    /// The places of the block that are tried next.
    places: Range<u64>,
    work: u64,
    /// The steps that it has shown to be gainful.
    gainful: Vec<usize>,
}

pub enum Batch {
    Clauses(Vec<Node>),
    Sets(Job),
}

pub enum Found {
    Clauses(Tested<u64>),
    /// Each set with its outcome, and the work that they took.
    Sets(Vec<(Vec<usize>, Outcome)>, u64),
}

impl Space for Recursion {
    type Candidates = Batch;
    type Results = Found;

    fn generate(&mut self, context: &mut Context) -> Result<Option<Batch>> {
        self.max_size = context.max_size();
        self.jobs.retain(|job| job.block.size + SMALLEST_BASE <= self.max_size);
        context.prover().charge(Work::Candidate, self.agenda.classes.len());
        let task = context.prover().task;
        if task.values.lock().has_partial && !self.variety.is_plain {
            self.verdict.limit(Reason::PartialAnswers);
        }
        let needs_clauses = self.size_with_new_clause().is_some_and(|size| size <= self.max_size);
        let is_full = task.terms_exceed(MEMORY_FOR_SETS);
        if is_full || (needs_clauses && task.terms_exceed(MEMORY_FOR_CLAUSES)) {
            self.verdict.limit(Reason::ManyTerms);
            return Ok(self.next_job().filter(|_| !is_full).map(Batch::Sets));
        }
        let are_clauses_due = needs_clauses && (1 + SET_SHARE) * self.clause_work < context.spent();
        Ok(match if are_clauses_due { None } else { self.next_job() } {
            Some(job) => Some(Batch::Sets(job)),
            None => needs_clauses.then(|| Batch::Clauses(self.clauses.next_batch())),
        })
    }

    fn test(&mut self, context: &mut Context, batch: &Batch) -> Result<Found> {
        let start = context.spent();
        Ok(match batch {
            Batch::Clauses(nodes) => {
                let tested = self.clauses.test(context, nodes)?;
                self.clause_work += context.spent() - start;
                Found::Clauses(tested)
            }
            Batch::Sets(job) => {
                Found::Sets(self.try_sets(context, job)?, 1 + context.spent() - start)
            }
        })
    }

    fn prune(&mut self, context: &mut Context, batch: Batch, found: Found) -> Result<()> {
        match (batch, found) {
            (Batch::Clauses(nodes), Found::Clauses(tested)) => {
                self.add_clauses(context, nodes, tested)
            }
            (Batch::Sets(mut job), Found::Sets(outcomes, work)) => {
                outcomes.into_iter().for_each(|(set, outcome)| self.take(&mut job, set, outcome));
                self.put_back(job, work);
                Ok(())
            }
            _ => unreachable!("sets are found only among sets"),
        }
    }

    fn combine(&mut self, context: &mut Context) -> Result<()> {
        for Promising { steps, bases, cost } in std::mem::take(&mut self.promising) {
            let size_of = |body: &Body| context.problem.weights.of_size(1 + body.len());
            let literals: u64 = steps.iter().map(|&step| size_of(&self.steps[step].body)).sum();
            if literals + cost < context.bound() {
                let errors =
                    cost - bases.iter().map(|&base| size_of(&self.bases[base])).sum::<u64>();
                let program = self.program(context, &steps, &bases)?;
                context.offer(program, errors)?;
            }
        }
        Ok(())
    }

    fn size_reached(&self) -> usize {
        let waiting = [self.agenda.least_size(self.max_size), self.size_with_new_clause()];
        let begun = self.jobs.iter().map(|job| job.block.size + SMALLEST_BASE);
        waiting.into_iter().flatten().chain(begun).min().map_or(self.max_size, |size| size - 1)
    }

    fn verdict(&self, problem: &Problem, best: &Best) -> Verdict {
        let mut verdict = self.clauses.verdict(best.max_size(problem));
        verdict.absorb(&self.verdict);
        // The machine tries up to two bases, and drops a program at its first few errors.
        let has_three_bases = best.max_size(problem) >= 3 * SMALLEST_BASE + self.smallest_step();
        if self.variety.is_plain && has_three_bases {
            verdict.limit(Reason::ManyClauses);
        }
        verdict
    }
}

impl Recursion {
    pub fn new(context: &mut Context, variety: Variety) -> Result<Recursion> {
        static SEARCHES: AtomicU64 = AtomicU64::new(0);
        let (problem, task) = (context.problem, context.prover().task);
        let mut language = problem.language.with_recursion(task, variety.inputs);
        if !variety.is_fitted {
            language = language.without_fitted();
        }
        let made_up =
            task.is_indirect().then(|| made_up_seeds(context.tools.universe, &language.head.kinds));
        let seeds: Vec<&Vec<Value>> = match &made_up {
            Some(seeds) => seeds.iter().collect(),
            None => problem.sides.all().collect(),
        };
        let mut sample = None;
        if variety.is_sampled {
            let mut goals = Sample::new(&mut context.tools, &language, &seeds)?;
            if task.is_indirect() {
                goals.sampling.most = INDIRECT_CONSTANTS;
            }
            sample = Some(match language.has_numbers() {
                true => goals.with_extremes(context.prover(), &problem.sides.positives),
                false => goals,
            });
        }
        let prices = if variety.is_plain { PLAIN_PRICES } else { CHAIN_PRICES };
        let agenda = Agenda::new((language.max_clauses - 1).max(1), prices);
        let grammar = Grammar::clauses(language, variety.calls);
        Ok(Recursion {
            variety,
            number: SEARCHES.fetch_add(1, Ordering::Relaxed),
            horizon: Horizon::new(task, &grammar, &problem.sides),
            clauses: Clauses::new(grammar, sample),
            bases: Vec::new(),
            own_counts: Vec::new(),
            steps: Vec::new(),
            leaders: Leaders::default(),
            agenda,
            jobs: Vec::new(),
            promising: Vec::new(),
            caches: Mutex::default(),
            clause_work: 0,
            max_size: usize::MAX,
            verdict: Verdict::Exact,
        })
    }

    fn smallest_step(&self) -> usize {
        let unseen = SMALLEST_STEP.max(self.clauses.length + 2);
        self.steps.first().map_or(unseen, |step| 1 + step.body.len())
    }

    /// The size of the smallest program with a clause that has not been enumerated.
    fn size_with_new_clause(&self) -> Option<usize> {
        let base = self.bases.first().map_or(SMALLEST_BASE, |base| 1 + base.len());
        // Nothing else looks for a single clause when the examples are indirect.
        let is_indirect = self.variety.is_plain && self.variety.calls < 2;
        let other = if is_indirect { 0 } else { base.min(self.smallest_step()) };
        self.clauses.can_grow().then(|| self.clauses.length + 2 + other)
    }

    /// The cheapest of the blocks that are begun or waiting.
    fn next_job(&mut self) -> Option<Job> {
        let begun = self.jobs.iter().map(|job| self.agenda.priority(&job.block));
        let begun = begun.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let is_cheaper =
            |new: &Block| begun.is_none_or(|begun| self.agenda.priority(new) < begun.1);
        let Some(block) = self.agenda.cheapest(self.max_size).filter(is_cheaper) else {
            return begun.map(|(place, _)| self.jobs.remove(place));
        };
        self.agenda.mark_done(&block);
        let places = 0..self.agenda.places(&block).min(if block.is_quick { PIECES } else { 1 });
        Some(Job { block, places, work: 0, gainful: Vec::new() })
    }

    /// Keeps a job that has places left, and else makes classes of its leading and gainful steps.
    fn put_back(&mut self, mut job: Job, work: u64) {
        let (all, Range { start, end }) = (self.agenda.places(&job.block), job.places);
        self.agenda.note_work(&job.block, work, (end - start) as f64 / all as f64);
        job.work += work;
        job.block.estimate = job.work as f64 * (all - end) as f64 / end as f64;
        if end < all {
            let count = ((end - start) * BATCH_WORK / work).clamp(2, 4 * (end - start));
            self.jobs.push(Job { places: end..all.min(end + count), ..job });
            return;
        }
        let size = job.block.size;
        let leading = self.leaders.take(|step| 1 + self.steps[step].body.len() == size);
        for steps in [leading, job.gainful].into_iter().filter(|steps| !steps.is_empty()) {
            self.agenda.classes.push(Class { size, steps, is_gainful: true });
        }
    }

    fn add_clauses(
        &mut self,
        context: &mut Context,
        nodes: Vec<Node>,
        tested: Tested<u64>,
    ) -> Result<()> {
        let (length, start) = (self.clauses.length + 1, context.spent());
        for body in self.clauses.merge(context, nodes, tested)? {
            self.add_clause(context, body)?;
        }
        self.clause_work += context.spent() - start;
        if self.clauses.length == length {
            let steps = (0..self.steps.len()).filter(|&at| self.steps[at].body.len() == length);
            self.agenda.classes.push(Class {
                size: length + 1,
                steps: steps.collect(),
                is_gainful: false,
            });
            self.agenda.base_counts.push(self.bases.len());
            let (size, bases, steps) = (length + 1, self.bases.len(), self.steps.len());
            context.explain(|| {
                format!("Clauses up to size {size}: {bases} bases and {steps} recursive ones.")
            });
        }
        Ok(())
    }

    fn add_clause(&mut self, context: &mut Context, body: Body) -> Result<()> {
        let (grammar, problem) = (&self.clauses.grammar, context.problem);
        let calls = body.iter().filter(|call| grammar.is_recursive(call)).count();
        let is_indirect = context.prover().task.is_indirect();
        // With indirect examples a second base is a step, since only the machine can unite them.
        if is_indirect
            || calls == self.variety.calls
            || (calls > 0 && grammar.language.max_clauses > 2)
        {
            self.steps.push(Step {
                body: body.clone(),
                calls,
                is_endless: false,
                is_gainful: false,
            });
        }
        if calls == 0 && is_indirect {
            let prover = context.prover();
            let theory = grammar.language.program([&body[..]]).to_theory(prover.task, &[]);
            if let Some(errors) = plain::errors(prover, problem, &theory)? {
                let cost = errors + problem.weights.of_size(1 + body.len());
                self.promising.push(Promising {
                    steps: Vec::new(),
                    bases: vec![self.bases.len()],
                    cost,
                });
            }
            self.bases.push(body);
        } else if calls == 0
            && let Some(count) = self.own_count(context, &body)?
        {
            self.bases.push(body);
            self.own_counts.push(count);
        }
        Ok(())
    }

    /// How many positives a base covers by itself, unless it covers a negative that it must not.
    fn own_count(&self, context: &mut Context, base: &Body) -> Result<Option<u64>> {
        let (language, problem, prover) =
            (&self.clauses.grammar.language, context.problem, context.prover());
        let mut join = Join::new(prover, language.head.arity(), &language.literals(base));
        for negative in
            problem.sides.negatives.iter().filter(|_| problem.weights == Weights::STRICT)
        {
            prover.charge(Work::Row, 2);
            if join.holds(prover, negative)? {
                return Ok(None);
            }
        }
        prover.charge(Work::Row, 2 * problem.sides.positives.len());
        let mut covers =
            problem.sides.positives.iter().map(|positive| join.holds(prover, positive));
        covers.try_fold(0, |count, holds| Ok(count + u64::from(holds?))).map(Some)
    }

    /// Tries the sets at the job's places.
    fn try_sets(&self, context: &mut Context, job: &Job) -> Result<Vec<(Vec<usize>, Outcome)>> {
        let Job { block, places, .. } = job;
        let length = (places.end - places.start).div_ceil(PIECES);
        let piece = |start: u64| start..places.end.min(start + length);
        let pieces: Vec<Range<u64>> = places.clone().step_by(length as usize).map(piece).collect();
        let (problem, is_much) = (context.problem, context.uses_threads() && places.start > 0);
        let bound = context.bound().saturating_sub(problem.weights.of_size(block.size));
        let try_piece = |prover: &mut Prover, piece: &Range<u64>| {
            prover.charge(Work::Literal, length as usize);
            let sets = piece.clone().filter_map(|place| self.agenda.set_at(block, place));
            self.try_piece(prover, problem, block, bound, sets)
        };
        Ok(context.prover().map(&pieces, is_much, try_piece)?.into_iter().flatten().collect())
    }

    fn try_piece(
        &self,
        prover: &mut Prover,
        problem: &Problem,
        block: &Block,
        bound: u64,
        sets: impl Iterator<Item = Vec<usize>>,
    ) -> Result<Vec<(Vec<usize>, Outcome)>> {
        let (grammar, is_quick) = (&self.clauses.grammar, block.is_quick);
        let bases = &self.bases[..self.agenda.base_counts[block.base_size]];
        let has_room_for_two = block.size + self.smallest_step() + SMALLEST_BASE <= self.max_size;
        let wants_gains =
            !is_quick && block.classes.len() == 1 && has_room_for_two && self.variety.is_sampled;
        let chains = BaseSearch {
            problem,
            bases,
            own_counts: &self.own_counts,
            bound,
            is_quick,
            wants_gains,
        };
        let plain = PlainSearch { problem, language: &grammar.language, bases, bound, is_quick };
        let caches = || self.caches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cache = caches().pop().unwrap_or_default();
        let (mut runner, mut outcomes) =
            (Runner::new(grammar, self.horizon).with_bases(bases, self.number), Vec::new());
        for set in sets {
            let steps = || set.iter().map(|&step| &self.steps[step]);
            let is_elsewhere = self.variety.calls == 2 && steps().all(|step| step.calls < 2);
            if is_elsewhere || steps().any(|step| step.is_endless) {
                continue;
            }
            let outcome = if self.variety.is_plain {
                plain.run(prover, &Vec::from_iter(steps().map(|step| &step.body)))?
            } else {
                runner.set_steps(prover, steps().map(|step| &step.body));
                chains.run(prover, &mut runner, &mut cache)?
            };
            outcomes.push((set, outcome));
        }
        caches().push(cache);
        Ok(outcomes)
    }

    fn take(&mut self, job: &mut Job, steps: Vec<usize>, outcome: Outcome) {
        match outcome {
            Outcome::Endless if steps.len() == 1 => self.steps[steps[0]].is_endless = true,
            Outcome::Endless | Outcome::Fruitless => {}
            Outcome::Gains { bases, cost, is_exact, best_gain: (base_size, covered) } => {
                if let &[step] = &steps[..]
                    && self.variety.is_sampled
                    && !self.variety.is_plain
                {
                    self.leaders.consider(step, job.block.size + base_size, covered);
                    job.gainful.extend((!self.steps[step].is_gainful).then_some(step));
                    self.steps[step].is_gainful = true;
                }
                self.verdict.absorb(&Verdict::limited_if(!is_exact, Reason::InexactUnion));
                self.promising.push(Promising { steps, bases, cost });
            }
        }
    }

    /// The bases come first, unless that would make the first answer wrong.
    fn program(&self, context: &mut Context, steps: &[usize], bases: &[usize]) -> Result<Program> {
        let (grammar, sides) = (&self.clauses.grammar, &context.problem.sides);
        let steps = || steps.iter().map(|&step| &self.steps[step].body);
        let bodies = bases.iter().map(|&base| &self.bases[base]).chain(steps());
        let mut program = grammar.language.program(bodies.map(|body| &body[..]));
        if self.variety.is_plain {
            return Ok(program);
        }
        let (prover, mut runner) = (context.prover(), Runner::new(grammar, self.horizon));
        runner.set_steps(prover, steps());
        let sample = self.clauses.sample.iter().flat_map(|sample| &sample.goals);
        for goal in sides.all().chain(sample.filter(|_| grammar.language.is_finite())) {
            if runner.explore(prover, goal)? == Shape::Cyclic {
                return Ok(Program { is_tabled: true, ..program });
            }
        }
        // Over facts, many answers are usual, and their order does not matter.
        for &base in bases.iter().filter(|_| !grammar.language.is_finite()) {
            for positive in &sides.positives {
                if runner.answers_wrongly(prover, &self.bases[base], positive)? {
                    program.clauses.rotate_left(bases.len());
                    return Ok(program);
                }
            }
        }
        Ok(program)
    }
}
