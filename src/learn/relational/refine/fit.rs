//! Filling in a literal's constants, from the bindings of the body that it is to extend.

use super::body::{Call, Mask, has};
use super::grammar::Scope;
use super::language::Language;
use super::pattern::{Family, Fit};
use crate::learn::relational::coverage::Scanner;
use crate::learn::relational::coverage::bits::Word;
use crate::learn::relational::proof::{Prover, Value};
use crate::learn::relational::verdict::Verdict;
use crate::term::Result;

pub struct Fitter<'a> {
    pub language: &'a Language,
    pub scope: &'a Scope,
    /// The variables that have values in the bindings.
    pub known: Mask,
    /// The bindings of the positives and of the negatives, or only those of a sample of goals.
    pub sides: &'a [Scanner],
    /// Whether the literal will be the body's last.
    pub is_last: bool,
    pub sampling: Sampling,
    pub verdict: Verdict,
}

/// How to choose constants on a sample of goals, which have no classes.
#[derive(Clone, Copy, Default)]
pub struct Sampling {
    /// How many constants or thresholds are tried in one place.
    pub most: usize,
    /// The least and the greatest number in the positives, which are always among them.
    pub extremes: Option<[Value; 2]>,
}

/// A literal with its constants.
pub struct Fitted {
    pub call: Call,
    /// The examples of each side that the longer body covers, if fitting has shown that.
    pub covered: Option<Vec<Word>>,
}

impl Fitted {
    pub fn untested(call: Call) -> Fitted {
        Fitted { call, covered: None }
    }
}

impl Fitter<'_> {
    pub fn instances(&mut self, prover: &mut Prover, call: Call) -> Result<Vec<Fitted>> {
        let pattern = self.language.pattern(&call);
        let is_numeric = matches!(pattern.family, Family::Arithmetic | Family::Comparison);
        if is_numeric && !self.has_numbers(prover, &call) {
            return Ok(Vec::new());
        }
        Ok(match pattern.fit {
            Fit::None => vec![Fitted::untested(call)],
            Fit::Answers { are_complete } => self.answers(prover, call, are_complete)?,
            Fit::Values => self.values(prover, call),
            Fit::AtLeast(range) => self.thresholds(prover, call, 1.0, range),
            Fit::AtMost(range) => self.thresholds(prover, call, -1.0, range),
            Fit::Factor(range) => self.factors(prover, call, range),
            Fit::Offset => self.offsets(prover, call),
        })
    }

    pub(super) fn is_sample(&self) -> bool {
        self.sides.len() == 1
    }

    pub(super) fn is_known(&self, variable: usize) -> bool {
        has(self.known, variable)
    }

    /// The length of the sets of both sides together.
    pub(super) fn words(&self) -> usize {
        self.sides.iter().map(Scanner::words).sum()
    }

    /// Where an example of a side is in those sets.
    pub(super) fn bit(&self, side: usize, example: usize) -> usize {
        side * self.sides[0].words() * Word::BITS as usize + example
    }
}
