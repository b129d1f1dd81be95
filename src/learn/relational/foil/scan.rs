//! What one literal, and its negation, would do to the bindings of a clause.

use std::sync::atomic::{AtomicU64, Ordering};

use smallvec::SmallVec;

use super::bindings::Partial;
use super::candidates::Candidate;
use super::cost;
use super::gain::Counts;
use super::groups::{Group, Groups};
use crate::learn::relational::hypothesis::Literal;
use crate::learn::relational::proof::Prover;
use crate::term::Result;

/// A literal with this share of the best gain is kept as an alternative.
pub const NEAR_BEST: f64 = 0.8;
/// Gains closer than this are equal, and a smaller gain is none.
pub const TOLERANCE: f64 = 1e-3;
/// A literal may not leave more bindings than this for each example, or than `FEW_BINDINGS`.
const BINDINGS_PER_EXAMPLE: usize = 100;
const FEW_BINDINGS: usize = 10_000;
/// Nor more than this in all.
pub const MAX_BINDINGS: usize = 2_000_000;
/// How many groups of negative bindings are scanned between looks at the best gain.
const STRIDE: usize = 32;

#[derive(Clone)]
pub struct Scored {
    pub literal: Literal,
    pub bits: f64,
    pub gain: f64,
    /// The positive examples that are still covered.
    pub examples: usize,
    pub counts: Counts,
}

impl Scored {
    /// How good a place to back up to it is.
    pub fn promise(&self) -> f64 {
        let Counts { positives, negatives, .. } = self.counts;
        self.examples as f64 * positives as f64 / (positives + negatives) as f64
    }
}

pub struct Scan {
    /// The literal and its negation, unless they were given up.
    pub scores: Vec<Scored>,
    pub is_determinate: bool,
}

/// The best gain that any thread has found. The bits of positive floats order as they do.
#[derive(Default)]
pub struct BestGain(AtomicU64);

impl BestGain {
    /// What a literal must gain to be the best, or an alternative to it.
    fn least_of_use(&self) -> f64 {
        (NEAR_BEST * f64::from_bits(self.0.load(Ordering::Relaxed)) - TOLERANCE).max(TOLERANCE)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Plain,
    Negated,
}

/// Scans literals on the same old variables, by which the `groups` are.
pub struct Scanner<'a> {
    pub clause: &'a Partial,
    pub groups: &'a Groups,
    /// Without it, no literal is given up.
    pub best_gain: Option<&'a BestGain>,
}

/// What one literal has done so far.
#[derive(Default)]
struct Tally {
    plain: Counts,
    negated: Counts,
    /// Which of the two holds in each group with a positive, unless the call was faulty.
    signs: SmallVec<[Option<Sign>; 64]>,
    has_outputs: bool,
    may_negate: bool,
    is_determinate: bool,
}

impl Tally {
    fn counts(&self, sign: Sign) -> Counts {
        if sign == Sign::Plain { self.plain } else { self.negated }
    }

    #[inline]
    fn add(&mut self, group: &Group, count: usize, are_none: bool) {
        self.is_determinate &= count == 1 || (count == 0 && group.positives() == 0);
        if count > 0 || are_none {
            let counts = if are_none { &mut self.negated } else { &mut self.plain };
            counts.kept += group.positives();
            counts.positives += count.max(1) * group.positives();
            counts.negatives += count.max(1) * group.negatives();
        }
    }
}

impl Scanner<'_> {
    /// `None` if neither the literal nor its negation is of use.
    pub fn scan(&self, prover: &mut Prover, (literal, bits): &Candidate) -> Result<Option<Scan>> {
        let is_recursive = prover.task.relations[literal.relation].is_target;
        let Some(tally) = self.tally(prover, literal, is_recursive)? else { return Ok(None) };
        let (clause, mut scores) = (self.clause, Vec::new());
        let most = (BINDINGS_PER_EXAMPLE * clause.examples).clamp(FEW_BINDINGS, MAX_BINDINGS);
        for sign in [Sign::Plain, Sign::Negated] {
            let counts = tally.counts(sign);
            if counts.positives + counts.negatives > most || !self.is_of_use(&tally, sign) {
                continue;
            }
            let (examples, gain) = (self.examples(&tally, sign), clause.gain(counts));
            if let Some(BestGain(best)) = self.best_gain
                && gain > f64::from_bits(best.load(Ordering::Relaxed))
                && !is_recursive
                && cost::can_afford(clause, *bits, examples)
            {
                best.fetch_max(gain.to_bits(), Ordering::Relaxed);
            }
            let literal = if sign == Sign::Plain { literal.clone() } else { literal.negated() };
            scores.push(Scored { literal, bits: *bits, gain, examples, counts });
        }
        let is_determinate = tally.is_determinate;
        Ok((is_determinate || !scores.is_empty()).then_some(Scan { scores, is_determinate }))
    }

    fn tally(
        &self,
        prover: &mut Prover,
        literal: &Literal,
        is_recursive: bool,
    ) -> Result<Option<Tally>> {
        let (clause, groups) = (self.clause, &self.groups.groups);
        let probe = clause.probe(prover, literal);
        let has_outputs = !probe.outputs.is_empty();
        let may_negate = prover.task.settings.negation && !is_recursive;
        let mut tally =
            Tally { has_outputs, may_negate, is_determinate: has_outputs, ..Tally::default() };
        let (mixed, negative) = groups.split_at(groups.partition_point(|it| it.positives() > 0));
        for group in mixed {
            let answers = prover.call(&probe, group.row(clause))?;
            // The clause would loop or throw on this example.
            if answers.is_faulty() && answers.count() > 0 {
                return Ok(None);
            }
            let sign = if answers.count() > 0 { Sign::Plain } else { Sign::Negated };
            tally.signs.push((!answers.is_faulty()).then_some(sign));
            tally.add(group, answers.count(), answers.are_none());
        }
        for some in negative.chunks(STRIDE) {
            if !self.is_of_use(&tally, Sign::Plain) && !self.is_of_use(&tally, Sign::Negated) {
                return Ok(None);
            }
            for group in some {
                let answers = prover.call(&probe, group.row(clause))?;
                tally.add(group, answers.count(), answers.are_none());
            }
        }
        Ok(Some(tally))
    }

    /// Gain only falls as negatives are found. A literal with little may still finish the clause,
    /// or open it up.
    #[inline]
    fn is_of_use(&self, tally: &Tally, sign: Sign) -> bool {
        let (clause, counts) = (self.clause, tally.counts(sign));
        let opens_up =
            sign == Sign::Plain && tally.has_outputs && counts.kept == clause.positives.len();
        let gains = |best: &BestGain| {
            clause.raises_share(counts) && clause.gain(counts) >= best.least_of_use()
        };
        counts.kept > 0
            && (sign == Sign::Plain || tally.may_negate)
            && (counts.negatives == 0 || opens_up || self.best_gain.is_none_or(gains))
    }

    /// How many positive examples are still covered.
    fn examples(&self, tally: &Tally, sign: Sign) -> usize {
        let (Partial { positives, covered, .. }, kept) = (self.clause, tally.counts(sign).kept);
        if kept == positives.len() || *covered == positives.len() {
            return kept.min(*covered);
        }
        let (signs, of_row) = (&tally.signs[..], &self.groups.of_row[..]);
        positives.examples_where(|row| signs[of_row[row] as usize] == Some(sign))
    }
}
