//! Recursive programs: sets of recursive clauses are enumerated, and the bases chosen for each.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::agenda::{Agenda, Block, Class, Kind};
use super::bases::{BaseSearch, Outcome};
use super::bits::{self, Word};
use super::body::{Body, Mask};
use super::clauses::Clauses;
use super::context::{Context, Enumeration};
use super::cover::Weights;
use super::frontier::BATCH_WORK;
use super::goals::{BaseAnswers, Runner, Shape};
use super::language::Language;
use crate::learn::relational::budget::Shortage;
use crate::learn::relational::hypothesis::Hypothesis;
use crate::learn::relational::proof::{Join, Prover, Theory, Value};
use crate::term::Result;

/// Trying sets may take this many times the work of enumerating clauses.
const SET_SHARE: u64 = 3;
/// The least sizes of a base clause and of a recursive one, before any is known.
const SMALLEST_BASE: usize = 2;
const SMALLEST_STEP: usize = 3;
/// A batch of sets is cut into this many pieces for the threads.
const PIECES: u64 = 8;
/// Wrong programs build ever more terms. At these parts of the memory limit, first longer clauses
/// are given up, and then the sets of those that there are.
const MEMORY_FOR_CLAUSES: usize = 8;
const MEMORY_FOR_SETS: usize = 5;
/// How many leaders may have the same size and cover the same.
const MOST_TIES: usize = 3;

pub struct Recursion {
    /// Tells this search's caches from those of others.
    number: u64,
    clauses: Clauses,
    bases: Vec<Body>,
    own_counts: Vec<u64>,
    steps: Vec<Step>,
    leaders: Vec<Leader>,
    agenda: Agenda,
    /// The blocks that have been begun. One that turns out dear waits for cheaper ones.
    jobs: Vec<Job>,
    /// The work that enumerating clauses has taken, and that trying sets has.
    clause_work: u64,
    set_work: u64,
    /// The size of the largest argument that a goal may have.
    max_argument: usize,
    is_exact: bool,
    max_size: usize,
}

struct Step {
    body: Body,
    is_endless: bool,
    is_gainful: bool,
}

/// A step, with the size of the program in which it gains most, and the positives of that.
struct Leader {
    step: usize,
    size: usize,
    covered: Vec<Word>,
    is_in_class: bool,
}

struct Job {
    /// Its estimate is of the work that is left.
    block: Block,
    next: u64,
    batch_size: u64,
    work: u64,
    /// The steps that it has shown to be gainful.
    gainful: Vec<usize>,
}

impl Recursion {
    pub fn new(context: &mut Context, mut language: Language, inputs: Mask) -> Result<Recursion> {
        static SEARCHES: AtomicU64 = AtomicU64::new(1);
        let problem = context.problem;
        let seeds: Vec<&Vec<Value>> = problem.positives.iter().chain(&problem.negatives).collect();
        let values = context.prover.task.values.lock();
        let largest = seeds.iter().flat_map(|row| row.iter().map(|&it| values.size(it))).max();
        drop(values);
        language.head.inputs = inputs;
        let mut agenda = Agenda::default();
        (agenda.max_steps, agenda.base_counts) = (language.max_clauses - 1, vec![0; 2]);
        Ok(Recursion {
            number: SEARCHES.fetch_add(1, Ordering::Relaxed),
            clauses: Clauses::new(context, language, &seeds, true)?,
            bases: Vec::new(),
            own_counts: Vec::new(),
            steps: Vec::new(),
            leaders: Vec::new(),
            agenda,
            jobs: Vec::new(),
            clause_work: 0,
            set_work: 0,
            max_argument: 2 * largest.unwrap_or(0) + 8,
            is_exact: true,
            max_size: usize::MAX,
        })
    }

    /// The size of the smallest program with a clause that has not been enumerated.
    fn size_with_new_clause(&self) -> Option<usize> {
        let base = self.bases.first().map_or(SMALLEST_BASE, |base| 1 + base.len());
        let step = self.steps.first().map_or(SMALLEST_STEP, |step| 1 + step.body.len());
        self.clauses.can_grow().then(|| self.clauses.length + 2 + base.min(step))
    }

    /// The cheapest of the blocks that are begun or waiting.
    fn next_job(&mut self) -> Option<Job> {
        let begun = self.jobs.iter().map(|job| self.agenda.priority(&job.block));
        let begun = begun.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let is_cheaper = |it: &Block| begun.is_none_or(|begun| self.agenda.priority(it) < begun.1);
        match self.agenda.cheapest(self.max_size).filter(is_cheaper) {
            Some(block) => {
                self.agenda.mark_done(&block);
                Some(Job { block, next: 0, batch_size: PIECES, work: 0, gainful: Vec::new() })
            }
            None => begun.map(|(place, _)| self.jobs.remove(place)),
        }
    }

    fn work_on(&mut self, context: &mut Context, mut job: Job) -> Result<()> {
        let (places, start) = (self.agenda.places(&job.block), context.budget.spent());
        let start0 = if job.next == 0 { places.min(job.batch_size) } else { 0 }; //DBG
        let end = places.min(job.next + job.batch_size);
        job.gainful.extend(self.try_sets(context, &job.block, job.next..end)?);
        let work = 1 + context.budget.spent() - start;
        job.batch_size = (job.batch_size * BATCH_WORK / work).clamp(PIECES, 4 * job.batch_size);
        (job.next, job.work, self.set_work) = (end, job.work + work, self.set_work + work);
        self.agenda.note_work(&job.block, work);
        if job.work > BATCH_WORK {
            job.block.estimate =
                job.block.discount * job.work as f64 * (places - end) as f64 / end as f64;
        }
        if std::env::var_os("DBG").is_some() && (end == places || end == start0) {
            eprintln!(
                "DBG {} at {}M: {:?} quick {} base {} {end}/{places} work {}M gainful {}",
                if end == places { "done" } else { "start" },
                context.budget.spent() / 1000000,
                job.block
                    .classes
                    .iter()
                    .map(|&c| (
                        self.agenda.classes[c].size,
                        self.agenda.classes[c].kind as u8,
                        self.agenda.classes[c].steps.len()
                    ))
                    .collect::<Vec<_>>(),
                job.block.is_quick,
                job.block.base_size,
                job.work / 1000000,
                job.gainful.len()
            );
        } //DBG
        if end < places {
            self.jobs.push(job);
            return Ok(());
        }
        let new = self
            .leaders
            .iter_mut()
            .filter(|it| 1 + self.steps[it.step].body.len() == job.block.size);
        let leading =
            new.filter_map(|it| (!std::mem::replace(&mut it.is_in_class, true)).then_some(it.step));
        for (steps, kind) in [(leading.collect(), Kind::Leading), (job.gainful, Kind::Gainful)] {
            if !Vec::is_empty(&steps) {
                self.agenda.classes.push(Class { size: job.block.size, steps, kind });
            }
        }
        Ok(())
    }

    fn consider_leader(&mut self, step: usize, size: usize, covered: &[Word]) {
        let rivals = || {
            self.leaders
                .iter()
                .filter(|it| it.size <= size && bits::is_subset(covered, &it.covered))
        };
        if rivals().count() < MOST_TIES
            && rivals().all(|it| it.step != step && it.size == size && it.covered == covered)
        {
            let is_outdone = |it: &Leader| {
                size <= it.size
                    && bits::is_subset(&it.covered, covered)
                    && (size < it.size || it.covered != covered)
            };
            self.leaders.retain(|it| !is_outdone(it));
            self.leaders.push(Leader { step, size, covered: covered.to_vec(), is_in_class: false });
        }
    }

    fn add_clauses(&mut self, context: &mut Context) -> Result<()> {
        let length = self.clauses.length + 1;
        for body in self.clauses.more(context)? {
            if body.iter().any(|call| self.clauses.grammar.is_recursive(call)) {
                self.steps.push(Step { body, is_endless: false, is_gainful: false });
            } else if let Some(count) = self.own_count(context, &body)? {
                self.bases.push(body);
                self.own_counts.push(count);
            }
        }
        if self.clauses.length < length {
            return Ok(());
        }
        let steps =
            (0..self.steps.len()).filter(|&it| self.steps[it].body.len() == length).collect();
        self.agenda.classes.push(Class { size: length + 1, steps, kind: Kind::All });
        self.agenda.base_counts.push(self.bases.len());
        let (bases, steps) = (self.bases.len(), self.steps.len());
        context.explain(|| {
            format!("Clauses up to size {}: {bases} bases and {steps} recursive ones.", length + 1)
        });
        Ok(())
    }

    /// How many positives a base covers by itself, unless it covers a negative that it must not.
    fn own_count(&self, context: &mut Context, base: &Body) -> Result<Option<u64>> {
        let (language, problem) = (&self.clauses.grammar.language, context.problem);
        let mut join = Join::new(context.prover, language.head.arity(), &language.literals(base));
        for negative in problem.negatives.iter().filter(|_| problem.weights == Weights::STRICT) {
            context.budget.spend(30);
            if join.holds(context.prover, negative)? {
                return Ok(None);
            }
        }
        context.budget.spend(30 * problem.positives.len() as u64);
        let mut covers = problem.positives.iter().map(|it| join.holds(context.prover, it));
        covers.try_fold(0, |count, holds| Ok(count + u64::from(holds?))).map(Some)
    }

    /// Tries the sets at some places of a block, and gives the steps that are newly gainful.
    fn try_sets(
        &mut self,
        context: &mut Context,
        block: &Block,
        places: Range<u64>,
    ) -> Result<Vec<usize>> {
        let (weights, bases) =
            (context.problem.weights, &self.bases[..self.agenda.base_counts[block.base_size]]);
        let search = BaseSearch {
            problem: context.problem,
            bases,
            own_counts: &self.own_counts,
            bound: context.bound().saturating_sub(weights.of_size(block.size)),
            is_quick: block.is_quick,
            wants_gains: !block.is_quick
                && block.classes.len() == 1
                && block.size + SMALLEST_STEP + SMALLEST_BASE <= self.max_size,
        };
        let length = (places.end - places.start).div_ceil(PIECES);
        let piece = |start: u64| start..places.end.min(start + length);
        let pieces: Vec<Range<u64>> = places.clone().step_by(length as usize).map(piece).collect();
        let is_much = context.budget.spent() > BATCH_WORK && places.end - places.start > PIECES;
        let results = context.prover.map(&pieces, is_much, |prover, piece| {
            let mut cache = prover.memo.take_notes::<BaseAnswers>();
            if cache.search != self.number {
                (*cache, cache.search) = (BaseAnswers::default(), self.number);
            }
            let (mut runner, mut outcomes) =
                (Runner::new(&self.clauses.grammar, bases, self.max_argument), Vec::new());
            for set in piece.clone().filter_map(|place| self.agenda.set_at(block, place)) {
                if set.iter().all(|&step| !self.steps[step].is_endless) {
                    runner.set_steps(prover, set.iter().map(|&step| &self.steps[step].body));
                    outcomes.push((search.run(prover, &mut runner, &mut cache)?, set));
                }
            }
            prover.memo.notes = Some(cache);
            Ok((outcomes, runner.work * 3 / 2 + 20 * length))
        })?;
        let mut gainful = Vec::new();
        for (outcomes, work) in results {
            context.budget.spend(work);
            for (outcome, set) in outcomes {
                match (&outcome, &set[..]) {
                    (Outcome::Endless, &[step]) => self.steps[step].is_endless = true,
                    (Outcome::Gains { best_gain: (size, covered), .. }, &[step]) => {
                        self.consider_leader(step, block.size + size, covered);
                        if !std::mem::replace(&mut self.steps[step].is_gainful, true) {
                            gainful.push(step);
                        }
                    }
                    _ => {}
                }
                self.take(context, block, &set, outcome)?;
            }
        }
        Ok(gainful)
    }

    fn take(
        &mut self,
        context: &mut Context,
        block: &Block,
        set: &[usize],
        outcome: Outcome,
    ) -> Result<()> {
        let Outcome::Gains { bases, cost, is_exact, .. } = outcome else { return Ok(()) };
        self.is_exact &= is_exact;
        let cost = cost + context.problem.weights.of_size(block.size);
        if cost < context.bound() {
            let language = &self.clauses.grammar.language;
            let bodies = bases
                .iter()
                .map(|&it| &self.bases[it])
                .chain(set.iter().map(|&it| &self.steps[it].body));
            let mut clauses: Vec<Hypothesis> = bodies
                .map(|body| Hypothesis {
                    head: language.head.relation,
                    body: language.literals(body),
                })
                .collect();
            if is_allowed(context.prover, &clauses)? {
                let is_tabled = self.has_cycles(context, set)?;
                if !is_tabled && self.bases_answer_too_soon(context, &bases)? {
                    clauses.rotate_left(bases.len());
                }
                context.offer(clauses, cost, is_tabled);
            }
        }
        Ok(())
    }

    /// Whether the first answer would be wrong with the bases first. Over facts, many answers are
    /// usual, and their order does not matter.
    fn bases_answer_too_soon(&self, context: &mut Context, bases: &[usize]) -> Result<bool> {
        let runner = Runner::new(&self.clauses.grammar, &[], self.max_argument);
        for &base in bases.iter().filter(|_| !self.clauses.grammar.language.is_finite()) {
            for positive in &context.problem.positives {
                if runner.answers_wrongly(context.prover, &self.bases[base], positive)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether some example, or some goal of the sample, leads to itself.
    fn has_cycles(&self, context: &mut Context, set: &[usize]) -> Result<bool> {
        let mut runner = Runner::new(&self.clauses.grammar, &[], self.max_argument);
        runner.set_steps(context.prover, set.iter().map(|&step| &self.steps[step].body));
        let examples = context.problem.positives.iter().chain(&context.problem.negatives);
        for goal in examples.map(Vec::as_slice).chain(self.clauses.goals[0].rows()) {
            if runner.explore(context.prover, goal)? == Shape::Cyclic {
                return Ok(true);
            }
        }
        context.budget.spend(runner.work);
        Ok(false)
    }
}

fn is_allowed(prover: &mut Prover, clauses: &[Hypothesis]) -> Result<bool> {
    for clause in clauses.iter().filter(|_| prover.task.has_constraints()) {
        let clause = clause.to_record(prover.task);
        if prover.is_pruned(&clause)? || prover.breaks_constraint(&Theory::default(), &clause)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Enumeration for Recursion {
    fn advance(&mut self, context: &mut Context) -> Result<bool> {
        self.max_size = context.max_size();
        context.budget.spend(2000);
        self.jobs.retain(|job| job.block.size + SMALLEST_BASE <= self.max_size);
        let task = context.prover.task;
        if task.terms_exceed(MEMORY_FOR_SETS) {
            (self.is_exact, context.budget.shortage) = (false, Some(Shortage::Memory));
            return Ok(false);
        }
        let needs_clauses = self.size_with_new_clause().is_some_and(|size| size <= self.max_size)
            && !task.terms_exceed(MEMORY_FOR_CLAUSES);
        if !(needs_clauses && SET_SHARE * self.clause_work < self.set_work)
            && let Some(job) = self.next_job()
        {
            return self.work_on(context, job).map(|()| true);
        }
        if needs_clauses {
            let start = context.budget.spent();
            self.add_clauses(context)?;
            self.clause_work += context.budget.spent() - start;
        }
        Ok(needs_clauses)
    }

    fn size_reached(&self) -> usize {
        let waiting = [self.agenda.least_size(self.max_size), self.size_with_new_clause()];
        let begun = self.jobs.iter().map(|job| job.block.size + SMALLEST_BASE);
        waiting.into_iter().flatten().chain(begun).min().map_or(self.max_size, |size| size - 1)
    }

    fn is_exact(&self) -> bool {
        self.is_exact
            && self.clauses.is_complete()
            && self.size_with_new_clause().is_none_or(|it| it > self.max_size)
    }
}
