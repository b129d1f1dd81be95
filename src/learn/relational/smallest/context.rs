//! What all the searches of one run share: the examples, the budget and the best program so far.

use super::body::{Call, first_n};
use super::cover::Weights;
use super::language::Language;
use super::sampling::Universe;
use crate::learn::relational::budget::Budget;
use crate::learn::relational::hypothesis::{Hypothesis, RelationId};
use crate::learn::relational::proof::{Prover, Theory, Value};
use crate::learn::run::Run;
use crate::term::Result;
use crate::text::layout::counted;

const REPORT_INTERVAL: u64 = 50_000_000;

/// The values of the head's variables in each example.
pub struct Problem {
    pub positives: Vec<Vec<Value>>,
    pub negatives: Vec<Vec<Value>>,
    pub weights: Weights,
    pub universe: Universe,
}

pub struct Context<'a, 'prover, 'task> {
    pub prover: &'a mut Prover<'prover>,
    pub problem: &'a Problem,
    pub budget: &'a mut Budget<'task>,
    pub run: &'a mut Run,
    /// The clauses of the invented predicates that the language in hand has.
    pub inventions: Vec<Hypothesis>,
    pub best_cost: u64,
    pub best_size: usize,
    /// How much will have been spent when progress is next shown.
    pub next_report: u64,
}

/// A search for one kind of program, which can be taken up and put down.
pub trait Enumeration {
    /// Does a little work, and says whether there is more to do.
    fn advance(&mut self, context: &mut Context) -> Result<bool>;

    /// It has tried every program of its kind up to this size that could be the best.
    fn size_reached(&self) -> usize;

    /// Offers what it has found and not yet offered. Says whether that leaves more to do.
    fn finish(&mut self, _: &mut Context) -> Result<bool> {
        Ok(false)
    }

    /// Whether, once there is no more to do, no program of its kind is better than the best.
    fn is_exact(&self) -> bool;
}

pub fn size_of(clauses: &[Hypothesis]) -> usize {
    clauses.iter().map(|clause| 1 + clause.body.len()).sum()
}

impl<'a, 'prover, 'task> Context<'a, 'prover, 'task> {
    /// At first the best program is the empty one.
    pub fn new(
        prover: &'a mut Prover<'prover>,
        problem: &'a Problem,
        budget: &'a mut Budget<'task>,
        run: &'a mut Run,
    ) -> Self {
        let best_cost = problem.weights.missed * problem.positives.len() as u64;
        let (inventions, best_size, next_report) = Default::default();
        Context { prover, problem, budget, run, inventions, best_cost, best_size, next_report }
    }

    /// What the clauses of the target must cost less than.
    pub fn bound(&self) -> u64 {
        self.best_cost.saturating_sub(self.problem.weights.of_size(size_of(&self.inventions)))
    }

    /// The greatest size that they may have.
    pub fn max_size(&self) -> usize {
        (self.bound().saturating_sub(1) / self.problem.weights.literal).min(1 << 30) as usize
    }

    /// A rule whose last argument can be left open, if the directions allow that.
    pub fn rule(&self, language: &Language, body: &[Call]) -> Hypothesis {
        let head = &language.head;
        let ordered = language.ordered(body, head.inputs & first_n(head.arity().saturating_sub(1)));
        let ordered = ordered.filter(|_| head.outputs() == 0);
        Hypothesis {
            head: head.relation,
            body: language.literals(ordered.as_deref().unwrap_or(body)),
        }
    }

    /// Keeps these clauses of the target, with the inventions, if they are the best so far.
    pub fn offer(&mut self, mut clauses: Vec<Hypothesis>, cost: u64, is_tabled: bool) {
        if cost >= self.bound() {
            return;
        }
        let (task, own_size) = (self.prover.task, size_of(&clauses));
        for clause in self.inventions.iter().rev() {
            if calls(&clauses, clause.head) {
                clauses.push(clause.clone());
            }
        }
        self.best_size = size_of(&clauses);
        self.best_cost = cost + self.problem.weights.of_size(self.best_size - own_size);
        let theory = Theory(clauses.iter().map(|clause| clause.to_record(task)).collect());
        self.run.explain(|| {
            let lines = theory.0.iter().map(|clause| format!("  {}.\n", task.clause_line(clause)));
            format!("The best so far has size {}:\n{}", self.best_size, String::from_iter(lines))
        });
        self.budget.best_so_far = if is_tabled { theory.tabled(task.target) } else { theory };
    }

    pub fn is_time_to_report(&self) -> bool {
        self.budget.spent() >= self.next_report
    }

    pub fn show_progress(&mut self, size: usize) {
        let errors = self.errors().map_or(String::new(), |errors| format!(", and {errors}"));
        let best = format!("the best so far has size {}{errors}", self.best_size);
        self.run.monitor.progress(&format!("smallest: searching size {size}; {best}"));
        self.next_report = self.budget.spent() + REPORT_INTERVAL;
    }

    /// What is wrong with the best program, if anything.
    pub fn errors(&self) -> Option<String> {
        let weights = self.problem.weights;
        let count = (self.best_cost - weights.of_size(self.best_size)) / weights.missed;
        let noun = if weights == Weights::NOISY { "error" } else { "missed positive" };
        (count > 0).then(|| counted(count as usize, noun))
    }

    /// Explains a step of the search, unless it is one of the many searches with an invention.
    pub fn explain(&mut self, line: impl FnOnce() -> String) {
        if self.inventions.is_empty() {
            self.run.explain(line);
        }
    }
}

fn calls(clauses: &[Hypothesis], relation: RelationId) -> bool {
    clauses.iter().flat_map(|clause| &clause.body).any(|literal| literal.relation == relation)
}
