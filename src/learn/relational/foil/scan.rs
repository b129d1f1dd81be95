//! What one literal, and its negation, would do to the bindings of a clause.

use std::sync::atomic::{AtomicU64, Ordering};

use super::bindings::Partial;
use super::candidates::Candidate;
use super::cost;
use super::gain::Counts;
use super::groups::Groups;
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

#[derive(Default)]
pub struct Scan {
    /// The literal and its negation, unless they were given up.
    pub scores: [Option<Scored>; 2],
    pub is_determinate: bool,
}

/// The best gain that any thread has found. The bits of positive floats order as they do.
#[derive(Default)]
pub struct BestGain(AtomicU64);

/// `groups` are by the literal's old variables. Without a `best_gain`, no literal is given up.
pub fn scan(
    prover: &mut Prover,
    clause: &Partial,
    groups: &Groups,
    (literal, bits): &Candidate,
    best_gain: Option<&BestGain>,
) -> Result<Scan> {
    let probe = clause.probe(prover, literal);
    let is_recursive = prover.task.relations[literal.relation].is_target;
    let may_negate = prover.task.settings.negation && !is_recursive;
    let (mut counts, mut is_determinate) = ([Counts::default(); 2], !probe.outputs.is_empty());
    let with_positives = groups.groups.partition_point(|group| group.positives > 0);
    // Gain only falls as negatives are found. A literal may still finish the clause, or open it up.
    let is_open = |sign: usize, counts: Counts| {
        let least = best_gain.map_or(f64::NEG_INFINITY, |best_gain| {
            NEAR_BEST * f64::from_bits(best_gain.0.load(Ordering::Relaxed)) - TOLERANCE
        });
        let opens_up =
            sign == 0 && counts.kept == clause.positives.len() && !probe.outputs.is_empty();
        counts.kept > 0
            && (sign == 0 || may_negate)
            && (counts.negatives == 0 || opens_up || clause.gain(counts) >= least)
    };

    // For each group with a positive: whether the literal holds (0) or its negation does (1).
    let mut signs: Vec<Option<usize>> = Vec::with_capacity(with_positives);
    for (number, group) in groups.groups.iter().enumerate() {
        if number >= with_positives
            && (number - with_positives) % STRIDE == 0
            && !is_open(0, counts[0])
            && !is_open(1, counts[1])
        {
            return Ok(Scan::default());
        }
        let answers = prover.call(&probe, group.row(clause))?;
        if group.positives > 0 {
            // The clause would loop or throw on this example.
            if answers.is_faulty && answers.count() > 0 {
                return Ok(Scan::default());
            }
            signs.push((!answers.is_faulty).then_some(usize::from(answers.count() == 0)));
        }
        is_determinate &= answers.count() == 1 || (answers.count() == 0 && group.positives == 0);
        if answers.count() > 0 || answers.are_none() {
            let (counts, extensions) =
                (&mut counts[usize::from(answers.are_none())], answers.count().max(1));
            counts.kept += group.positives;
            counts.positives += extensions * group.positives;
            counts.negatives += extensions * group.negatives;
        }
    }

    let most = (BINDINGS_PER_EXAMPLE * clause.examples).clamp(FEW_BINDINGS, MAX_BINDINGS);
    let score = |sign: usize| {
        let counts = Some(counts[sign]).filter(|&counts| {
            counts.positives + counts.negatives <= most && is_open(sign, counts)
        })?;
        let examples =
            clause.positives.examples_where(|row| signs[groups.of_row[row] as usize] == Some(sign));
        let gain = clause.gain(counts);
        if let Some(best_gain) = best_gain
            .filter(|_| gain > 0.0 && !is_recursive && cost::can_afford(clause, *bits, examples))
        {
            best_gain.0.fetch_max(gain.to_bits(), Ordering::Relaxed);
        }
        let literal = if sign == 0 { literal.clone() } else { literal.negated() };
        Some(Scored { literal, bits: *bits, gain, examples, counts })
    };
    Ok(Scan { scores: [score(0), score(1)], is_determinate })
}
