//! What a search has at hand.

use super::check;
use super::problem::{Best, Problem, Role};
use crate::learn::relational::budget::Budget;
use crate::learn::relational::proof::Prover;
use crate::learn::relational::refine::{Program, Universe};
use crate::learn::relational::work::{BATCH_WORK, Work};
use crate::learn::run::Run;
use crate::term::Result;

/// However small its share of the work, a space may plan with this share of the memory.
const LEAST_MEMORY_SHARE: f64 = 1.0 / 16.0;

/// What all the searches of one run share.
pub struct Tools<'a, 'prover, 'task> {
    pub prover: &'a mut Prover<'prover>,
    pub budget: &'a mut Budget<'task>,
    pub run: &'a mut Run,
    pub universe: &'a Universe,
    /// The part of the budget that their holder may expect.
    pub share: f64,
}

/// The same for one space of programs, with the problem that it is for.
pub struct Context<'a, 'prover, 'task> {
    pub tools: Tools<'a, 'prover, 'task>,
    pub problem: &'a Problem,
    pub best: &'a mut Best,
    /// How much of the work so far was done for other spaces.
    pub others_work: u64,
}

impl<'prover, 'task> Tools<'_, 'prover, 'task> {
    /// The same tools, for a holder that gets this part of their share.
    pub fn lend(&mut self, part: f64) -> Tools<'_, 'prover, 'task> {
        let Tools { prover, budget, run, universe, share } = self;
        Tools { prover, budget, run, universe, share: *share * part }
    }

    /// All the work so far. This is the one place where the budget is charged.
    pub fn work(&mut self) -> u64 {
        let credit = self.budget.allowance(1, 1) + BATCH_WORK;
        let proofs = self.prover.policy.ledger.as_ref().map_or(0, |ledger| ledger.settle(credit));
        let inferences = Work::Inference.of(std::mem::take(&mut self.prover.inferences) as usize);
        self.budget.spend(std::mem::take(&mut self.prover.work) + proofs + inferences);
        self.budget.spent()
    }

    /// An error after Ctrl-C. Else whether the search should end with what it has.
    pub fn is_spent(&mut self) -> Result<bool> {
        self.work();
        self.budget.is_spent()
    }
}

impl<'prover> Context<'_, 'prover, '_> {
    pub fn prover(&mut self) -> &mut Prover<'prover> {
        self.tools.prover
    }

    /// The work that this space has done.
    pub fn spent(&mut self) -> u64 {
        self.tools.work() - self.others_work
    }

    /// The work that it may still expect.
    pub fn left(&self) -> u64 {
        (self.tools.budget.left() as f64 * self.tools.share) as u64
    }

    /// The bytes that it may plan with.
    pub fn memory(&self) -> usize {
        (self.tools.prover.task.memory() as f64 * self.tools.share.max(LEAST_MEMORY_SHARE)) as usize
    }

    /// Whether the run has gone on for long enough that starting threads is no loss.
    pub fn uses_threads(&self) -> bool {
        self.tools.budget.spent() > BATCH_WORK
    }

    /// What the problem's own clauses, with their errors, must cost less than.
    pub fn bound(&self) -> u64 {
        self.best.limit().saturating_sub(self.problem.weights.of_size(self.problem.overhead))
    }

    pub fn max_size(&self) -> usize {
        self.best.max_size(self.problem)
    }

    /// Whether `prune/1` or a constraint has a say in the problem's clauses.
    pub fn has_constraints(&self) -> bool {
        self.problem.role == Role::Target && self.tools.prover.task.has_constraints()
    }

    /// Keeps a program, whose errors cost this much, if it is the best so far.
    pub fn offer(&mut self, program: Program, mut errors: u64) -> Result<()> {
        let literals = self.problem.weights.of_size(program.size());
        let promised = literals + errors;
        if promised >= self.best.limit() {
            return Ok(());
        }
        if self.problem.role == Role::Target {
            if !check::is_allowed(self.tools.prover, &program)? {
                return Ok(());
            }
            errors = check::errors(self.tools.prover, self.problem, &program)?.unwrap_or(errors);
        }
        let cost = literals.saturating_add(errors);
        if cost > promised {
            self.best.rejected = self.best.rejected.min(promised);
        }
        if cost < self.best.limit() {
            *self.best = Best { program, errors, cost, ..*self.best };
        }
        Ok(())
    }

    /// Explains a step of the search for the target. The smaller searches are too many.
    pub fn explain(&mut self, line: impl FnOnce() -> String) {
        if self.problem.role == Role::Target && self.problem.overhead == 0 {
            self.tools.run.explain(line);
        }
    }
}
