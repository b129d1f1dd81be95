//! Scoring every candidate literal against the bindings of a clause.

use std::sync::atomic::{AtomicU64, Ordering};

use super::bindings::Partial;
use super::candidates::{Candidate, candidates};
use super::{Foil, cost};
use crate::learn::layout::aligned;
use crate::learn::relational::hypothesis::{Argument, Literal, RelationId};
use crate::learn::relational::problem::Task;
use crate::learn::relational::proof::Prover;
use crate::term::Result;

/// A literal with this share of the best gain is kept as an alternative, up to so many.
const NEAR_BEST: f64 = 0.8;
const ALTERNATIVES: usize = 4;
/// Gains closer than this are equal, and a smaller gain is none.
const TOLERANCE: f64 = 1e-3;
/// A literal may not leave more bindings than this.
const MAX_BINDINGS: usize = 200_000;
/// Fewer tests of a literal on a binding than this are not worth a thread.
const MUCH_WORK: usize = 200_000;
/// How many negative bindings are scanned between looks at the best gain.
const STRIDE: usize = 32;
/// How many candidates an explanation lists at each step.
const EXPLAINED: usize = 30;

#[derive(Clone)]
pub struct Scored {
    pub literal: Literal,
    pub bits: f64,
    pub gain: f64,
    /// The positive examples that are still covered.
    pub examples: usize,
    /// The positive bindings that have an extension.
    kept: usize,
    positives: usize,
    negatives: usize,
}

impl Scored {
    /// How good a place to back up to it is.
    pub fn promise(&self) -> f64 {
        self.examples as f64 * self.positives as f64 / (self.positives + self.negatives) as f64
    }
}

#[derive(Default)]
pub struct Survey {
    /// The best literal, and those nearly as good.
    pub gainful: Vec<Scored>,
    pub determinate: Vec<Literal>,
    /// A literal that gains nothing and loses no positive, but brings new variables.
    pub gainless: Option<Scored>,
    /// The literal that covers most positives and no negative.
    pub finisher: Option<Scored>,
}

/// What the scan of one candidate found.
#[derive(Default)]
struct Scan {
    /// The literal and its negation, unless they were given up.
    scores: Vec<Scored>,
    is_determinate: bool,
}

/// The best gain that any thread has found. The bits of positive floats order as they do.
struct Bar(AtomicU64);

impl Foil<'_, '_> {
    pub(super) fn survey(&mut self, clause: &Partial) -> Result<Survey> {
        let task = self.task;
        let candidates = candidates(&mut self.crew.prover(), clause)?;
        let bar = (!self.run.is_explaining()).then_some(Bar(AtomicU64::new(0)));
        let is_much = candidates.literals.len() * (clause.positives.len() + clause.negatives.len())
            > MUCH_WORK;
        let scans = self.crew.map(&candidates.literals, is_much, |prover, candidate| {
            scan(prover, clause, candidate, bar.as_ref())
        })?;

        let mut survey = Survey::default();
        let mut scores = Vec::new();
        for (scan, (literal, _)) in scans.into_iter().zip(&candidates.literals) {
            let is_promising =
                scan.is_determinate || scan.scores.iter().any(|score| score.gain > TOLERANCE);
            if !task.relations[literal.relation].is_target
                || (is_promising && self.terminates(&clause.body_with(literal))?)
            {
                survey.determinate.extend(scan.is_determinate.then(|| literal.clone()));
                scores.extend(scan.scores);
            }
        }
        scores.extend(
            candidates.numeric.iter().flat_map(|&variable| best_thresholds(task, clause, variable)),
        );
        scores.retain(|score| cost::can_afford(clause, score.bits, score.examples));
        // The sort is stable, so a tie goes to what was declared first.
        scores.sort_by_key(|score| std::cmp::Reverse((score.gain / TOLERANCE).round() as i64));
        self.run.explain(|| explanation(task, clause, &scores));

        let is_new =
            |score: &&Scored| !clause.body.iter().any(|old| is_repeat(clause, old, &score.literal));
        let opens = |score: &&Scored| {
            !score.literal.is_negated
                && score.literal.variables().any(|variable| variable >= clause.variables.len())
        };
        survey.gainless = scores
            .iter()
            .filter(|score| score.kept == clause.positives.len())
            .filter(opens)
            .find(is_new)
            .map(|score| Scored { gain: 0.0, ..score.clone() });
        survey.finisher = scores
            .iter()
            .filter(|score| score.negatives == 0)
            .rev()
            .max_by_key(|score| score.examples)
            .cloned();
        let least = scores.first().map_or(0.0, |best| NEAR_BEST * best.gain).max(TOLERANCE);
        survey.gainful = scores
            .into_iter()
            .take_while(|score| score.gain > least)
            .take(1 + ALTERNATIVES)
            .collect();
        Ok(survey)
    }
}

/// Whether `new` is `old` again, but for the names of its outputs.
fn is_repeat(clause: &Partial, old: &Literal, new: &Literal) -> bool {
    let is_fresh =
        |arg: &Argument| arg.variable().is_some_and(|variable| variable >= clause.variables.len());
    old.relation == new.relation
        && !old.is_negated
        && old.args.iter().zip(&new.args).all(|(old, new)| old == new || is_fresh(new))
}

fn scan(
    prover: &mut Prover,
    clause: &Partial,
    (literal, bits): &Candidate,
    bar: Option<&Bar>,
) -> Result<Scan> {
    let probe = clause.probe(prover, literal);
    let is_recursive = prover.task.relations[literal.relation].is_target;
    // For the literal and for its negation: examples, kept, positives and negatives.
    let mut counts = [[0; 4]; 2];
    let mut last_examples = [u32::MAX; 2];
    let mut is_determinate = !probe.outputs.is_empty();
    for (row, &example) in clause.positives.rows().zip(&clause.positives.origins) {
        let answers = prover.call(&probe, row)?;
        // The clause would loop or throw on this example.
        if answers.is_faulty && answers.count() > 0 {
            return Ok(Scan::default());
        }
        is_determinate &= answers.count() == 1;
        if !answers.is_faulty {
            let sign = usize::from(answers.count() == 0);
            counts[sign][0] +=
                usize::from(std::mem::replace(&mut last_examples[sign], example) != example);
            counts[sign][1] += 1;
            counts[sign][2] += answers.count().max(1);
        }
    }

    let may_negate = prover.task.settings.negation && !is_recursive;
    let mut is_open = [counts[0][1] > 0, counts[1][1] > 0 && may_negate];
    let keeps_all = counts[0][1] == clause.positives.len() && !probe.outputs.is_empty();
    for (index, row) in clause.negatives.rows().enumerate() {
        if index % STRIDE == 0 {
            let least = bar.map_or(f64::NEG_INFINITY, |bar| {
                NEAR_BEST * f64::from_bits(bar.0.load(Ordering::Relaxed)) - TOLERANCE
            });
            for (sign, [_, kept, positives, negatives]) in counts.into_iter().enumerate() {
                // Gain only falls as negatives are found. A literal may still finish the clause, or open it up.
                is_open[sign] &= negatives == 0
                    || (sign == 0 && keeps_all)
                    || clause.gain(kept, positives, negatives) >= least;
            }
            if is_open == [false; 2] {
                break;
            }
        }
        let answers = prover.call(&probe, row)?;
        is_determinate &= answers.count() <= 1;
        counts[0][3] += answers.count();
        counts[1][3] += usize::from(answers.are_none());
    }

    let mut scan = Scan { scores: Vec::new(), is_determinate };
    for (sign, [examples, kept, positives, negatives]) in
        counts.into_iter().enumerate().filter(|&(sign, _)| is_open[sign])
    {
        if positives + negatives > MAX_BINDINGS.max(clause.positives.len() + clause.negatives.len())
        {
            continue;
        }
        let gain = clause.gain(kept, positives, negatives);
        if let Some(bar) =
            bar.filter(|_| gain > 0.0 && !is_recursive && cost::can_afford(clause, *bits, examples))
        {
            bar.0.fetch_max(gain.to_bits(), Ordering::Relaxed);
        }
        let literal = if sign == 0 { literal.clone() } else { literal.negated() };
        scan.scores.push(Scored {
            literal,
            bits: *bits,
            gain,
            examples,
            kept,
            positives,
            negatives,
        });
    }
    Ok(scan)
}

/// The best `X =< T` and the best `X > T`. Only a value where the classes change can be best.
fn best_thresholds(task: &Task, clause: &Partial, variable: usize) -> Vec<Scored> {
    let values = task.values.lock();
    let tables = [(&clause.positives, true), (&clause.negatives, false)];
    let points = tables
        .into_iter()
        .flat_map(|(table, is_positive)| table.rows().map(move |row| (row[variable], is_positive)));
    let mut points: Vec<_> = points
        .map(|(value, is_positive)| (values.number(value).unwrap_or_default(), value, is_positive))
        .collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groups: Vec<_> = points.chunk_by(|a, b| a.0 == b.0).collect();

    let (mut below, mut best) = ([0, 0], [None::<(f64, usize, [usize; 2])>; 2]);
    for (index, pair) in groups.windows(2).enumerate() {
        pair[0].iter().for_each(|point| below[usize::from(!point.2)] += 1);
        if pair[0].iter().chain(pair[1]).all(|point| point.2 == pair[0][0].2) {
            continue;
        }
        let above = [clause.positives.len() - below[0], clause.negatives.len() - below[1]];
        for (best, counts) in best.iter_mut().zip([below, above]) {
            let gain = clause.gain(counts[0], counts[0], counts[1]);
            if gain > best.map_or(0.0, |best| best.0) {
                *best = Some((gain, index, counts));
            }
        }
    }

    let scored = |(best, relation): (Option<(f64, usize, [usize; 2])>, RelationId)| {
        let (gain, index, [positives, negatives]) = best?;
        let (threshold, value, _) = groups[index][0];
        let passes = |row: &[u32]| {
            (values.number(row[variable]) > Some(threshold)) == (relation == RelationId::GREATER)
        };
        let mut examples: Vec<u32> = clause
            .positives
            .rows()
            .zip(&clause.positives.origins)
            .filter(|(row, _)| passes(row))
            .map(|(_, &origin)| origin)
            .collect();
        examples.dedup();
        let (literal, bits) = (
            Literal::test(relation, variable, Argument::Constant(value)),
            cost::literal_bits(task, groups.len()),
        );
        Some(Scored {
            literal,
            bits,
            gain,
            examples: examples.len(),
            kept: positives,
            positives,
            negatives,
        })
    };
    best.into_iter().zip([RelationId::AT_MOST, RelationId::GREATER]).filter_map(scored).collect()
}

fn explanation(task: &Task, clause: &Partial, scores: &[Scored]) -> String {
    let head = task.general_head();
    let head = head.literal((0..head.slots.len()).map(Argument::Variable).collect()).text(task);
    let body: Vec<String> = clause.body.iter().map(|literal| literal.text(task)).collect();
    let body = if body.is_empty() { "true".into() } else { body.join(", ") };
    let row = |score: &Scored| {
        vec![
            format!("  {}", score.literal.text(task)),
            score.positives.to_string(),
            score.negatives.to_string(),
            format!("{:.3}", score.gain),
        ]
    };
    let heading = ["  Candidate", "Positive", "Negative", "Gain"].map(String::from).to_vec();
    let rows: Vec<_> =
        [heading].into_iter().chain(scores.iter().take(EXPLAINED).map(row)).collect();
    let more = if scores.len() > EXPLAINED {
        format!("  and {} with less gain", scores.len() - EXPLAINED)
    } else {
        String::new()
    };
    let (positives, negatives) = (clause.positives.len(), clause.negatives.len());
    format!(
        "{head} :- {body} has {positives} positive and {negatives} negative bindings.\n{}{more}",
        aligned(&rows, 1)
    )
}
