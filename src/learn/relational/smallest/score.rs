//! Whether a program generalises, judged by compression: it should take fewer bits to write down
//! than the labels that it explains.

use statrs::function::factorial::ln_binomial;

use super::problem::{Best, Problem};
use crate::learn::relational::refine::Callee;

/// About what it takes to choose one literal, or one constant, among those that could stand there.
const LITERAL_BITS: f64 = 5.0;
/// The same when asking only whether a program is better than none. Most literals are forced.
const FEWEST_LITERAL_BITS: f64 = 2.0;
/// Examples are presumed right: doubting any costs this much, and each error this much more than
/// it takes to point it out.
const DOUBT_BITS: f64 = 16.0;
const ERROR_WEIGHT: f64 = 1.5;
/// A few errors are too few to tell from rare cases: one for each so many examples, within limits.
const EXAMPLES_PER_EXCEPTION: usize = 40;
const EXCEPTIONS: (usize, usize) = (2, 10);
/// With fewer bits in the labels, about 13 examples, some small program fits them by chance.
const FEWEST_LABEL_BITS: f64 = 10.0;
/// What a wider language must save under noise.
const WIDENING_BITS: f64 = 8.0;
/// No wider language is likely to improve on a program this small.
const TINY: usize = 3;
/// Memorising takes more clauses than a base and a step.
const FEW_CLAUSES: usize = 2;
/// It also takes more constants than a rule or two have.
const FEW_CONSTANTS: usize = 6;

#[derive(Clone, Copy)]
pub struct Score {
    pub size: usize,
    pub errors: usize,
    clauses: usize,
    constants: usize,
    positives: usize,
    examples: usize,
    contradictions: usize,
    is_noisy: bool,
    /// Whether it recurses or invents, which is seldom right by chance.
    is_layered: bool,
}

/// The bits that it takes to point out `some` of `all` things.
fn bits_to_choose(some: usize, all: usize) -> f64 {
    ln_binomial(all as u64, some.min(all / 2) as u64) / std::f64::consts::LN_2
}

impl Score {
    pub fn of(problem: &Problem, best: &Best) -> Score {
        Score {
            size: best.program.size(),
            errors: (best.errors / problem.weights.missed) as usize,
            clauses: best.program.clauses.len(),
            constants: best.program.constants(),
            positives: problem.sides.positives.len(),
            examples: problem.sides.len(),
            contradictions: problem.sides.contradictions,
            is_noisy: problem.is_noisy(),
            is_layered: best.program.goals().any(|goal| !matches!(goal.callee, Callee::Background)),
        }
    }

    fn weight(self) -> usize {
        self.size + self.constants
    }

    fn program_bits(self) -> f64 {
        LITERAL_BITS * self.weight() as f64
    }

    fn label_bits(self) -> f64 {
        bits_to_choose(self.positives.min(self.examples - self.positives), self.examples)
    }

    fn bits(self) -> f64 {
        self.program_bits() + ERROR_WEIGHT * bits_to_choose(self.errors, self.examples)
    }

    /// Whether it is shorter, with its errors, than the labels.
    pub fn compresses(self) -> bool {
        let errors = bits_to_choose(self.errors, self.examples);
        FEWEST_LITERAL_BITS * self.weight() as f64 + errors < self.label_bits()
    }

    /// Whether no program could make fewer errors.
    pub fn is_perfect(self) -> bool {
        self.errors <= self.contradictions
    }

    /// Whether a much better program is unlikely.
    pub fn is_convincing(self) -> bool {
        match self.is_perfect() {
            true => self.clauses <= FEW_CLAUSES || self.program_bits() <= self.label_bits(),
            false => self.is_noisy && 2 * (self.size + self.errors) <= self.positives,
        }
    }

    /// Whether there is no call for a wider language, or for doubting the examples.
    pub fn is_settled(self) -> bool {
        let is_short = self.is_layered || self.program_bits() <= self.label_bits();
        self.is_perfect() && (self.weight() <= TINY || (self.clauses <= FEW_CLAUSES && is_short))
    }

    /// Whether it is to be preferred to a program of a narrower language. That of the first, which
    /// the user chose, has the benefit of the doubt.
    pub fn beats_narrower(self, narrower: Score, is_first: bool) -> bool {
        if self.is_noisy {
            return self.bits() + WIDENING_BITS < narrower.bits();
        }
        let more_constants = self.constants.saturating_sub(narrower.constants);
        if self.errors != narrower.errors {
            // A constant for each positive that it gains would only memorise them. One clause
            // for them all does not, and is better than none.
            let is_only_rule = self.clauses == 1 && self.errors == 0 && self.positives > 1;
            return (is_only_rule && narrower.clauses == 0)
                || self.errors + (2 * more_constants).max(1) <= narrower.errors
                    && (more_constants <= FEW_CONSTANTS || self.compresses());
        }
        let is_clearly_better = if self.compresses() && self.label_bits() >= FEWEST_LABEL_BITS {
            !is_first || !narrower.compresses() || 3 * self.weight() <= 2 * narrower.weight()
        } else {
            !is_first && !narrower.is_settled()
        };
        self.weight() < narrower.weight() && (is_clearly_better || narrower.memorises())
    }

    /// Whether it has a clause for nearly every positive.
    fn memorises(self) -> bool {
        self.clauses > 1 && !self.is_layered && 2 * self.clauses > self.positives - self.errors
    }

    /// Whether it is to be preferred to a program that takes every example to be right.
    pub fn beats_exact(self, exact: Score) -> bool {
        let exceptions = (self.examples / EXAMPLES_PER_EXCEPTION).clamp(EXCEPTIONS.0, EXCEPTIONS.1);
        let may_be_exceptions =
            exact.errors == 0 && exact.compresses() && self.errors <= exceptions;
        self.errors > 0
            && !may_be_exceptions
            && self.compresses()
            && self.bits() + DOUBT_BITS < exact.bits()
    }
}
