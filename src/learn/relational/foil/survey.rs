//! Scoring every candidate literal against the bindings of a clause.

use super::bindings::Partial;
use super::candidates::{Candidate, candidates};
use super::gain::Counts;
use super::groups::{Group, Groups};
use super::scan::{BestGain, NEAR_BEST, Scan, Scored, TOLERANCE, scan};
use super::{Foil, cost};
use crate::learn::relational::hypothesis::{Argument, Literal, RelationId};
use crate::learn::relational::problem::{Coverage, Task};
use crate::term::Result;

/// How many near-best literals are kept as alternatives.
const ALTERNATIVES: usize = 4;
/// Fewer tests of a literal on a binding than this are not worth a thread.
const MUCH_WORK: usize = 1_000_000;
const MAX_GAINLESS_RUN: usize = 3;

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

impl Survey {
    /// The literal of greatest gain, or else one that only opens the clause up.
    pub fn best(&self, clause: &Partial) -> Option<&Scored> {
        if !clause.has_room() {
            return None;
        }
        let gainless = self.gainless.as_ref().filter(|_| clause.gainless_run < MAX_GAINLESS_RUN);
        self.gainful.first().or(gainless)
    }
}

impl Foil<'_, '_> {
    pub(super) fn score_candidates(&mut self, clause: &Partial) -> Result<Survey> {
        self.observer.run.monitor.check()?;
        let task = self.task;
        let columns: Vec<Groups> = (0..clause.variables.len())
            .map(|variable| Groups::by_variable(clause, variable))
            .collect();
        let candidates = candidates(self.prover, clause, &columns)?;
        let scans = self.scan_all(clause, &columns, &candidates.literals)?;

        let (mut survey, mut scores) = (Survey::default(), Vec::new());
        for (scan, (literal, _)) in scans.into_iter().zip(&candidates.literals) {
            let is_promising = scan.is_determinate
                || scan.scores.iter().flatten().any(|score| score.gain > TOLERANCE);
            if !task.relations[literal.relation].is_target
                || (is_promising && self.terminates(&clause.body_with(literal))?)
            {
                survey.determinate.extend(scan.is_determinate.then(|| literal.clone()));
                scores.extend(scan.scores.into_iter().flatten());
            }
        }
        scores.extend(
            candidates
                .numeric
                .iter()
                .flat_map(|&variable| best_thresholds(task, clause, variable, &columns[variable])),
        );
        scores.retain(|score| cost::can_afford(clause, score.bits, score.examples));
        // The sort is stable, so a tie goes to what was declared first.
        scores.sort_by_key(|score| std::cmp::Reverse((score.gain / TOLERANCE).round() as i64));
        self.observer.scores(clause, &scores);

        let is_new =
            |score: &&Scored| !clause.body.iter().any(|old| is_repeat(clause, old, &score.literal));
        let opens = |score: &&Scored| {
            !score.literal.is_negated
                && score.literal.variables().any(|variable| variable >= clause.variables.len())
        };
        survey.gainless = scores
            .iter()
            .filter(|score| score.counts.kept == clause.positives.len())
            .filter(opens)
            .find(is_new)
            .map(|score| Scored { gain: 0.0, ..score.clone() });
        survey.finisher = scores
            .iter()
            .filter(|score| score.counts.negatives == 0)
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

    /// Scans the candidates in packs that use the same old variables, and so share their groups.
    fn scan_all(
        &mut self,
        clause: &Partial,
        columns: &[Groups],
        candidates: &[Candidate],
    ) -> Result<Vec<Scan>> {
        let old_variables = |literal: &Literal| {
            literal
                .variables()
                .filter(|&variable| variable < columns.len())
                .fold(0u64, |set, variable| set | 1 << variable)
        };
        let mut order: Vec<(u64, usize)> =
            candidates.iter().map(|(literal, _)| old_variables(literal)).zip(0..).collect();
        order.sort_unstable();
        let packs: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).collect();
        let best_gain = (!self.observer.run.is_explaining()).then(BestGain::default);
        let is_much = packs.len() * (clause.positives.len() + clause.negatives.len()) > MUCH_WORK;
        let scanned = self.prover.map(&packs, is_much, |prover, pack| {
            let mut used = (0..columns.len())
                .filter(|variable| pack[0].0 >> variable & 1 == 1)
                .map(|variable| &columns[variable]);
            let first = used.next();
            let mut combined = first.is_none().then(|| Groups::all_in_one(clause));
            for column in used {
                combined = combined.as_ref().or(first).map(|groups| groups.refined(column, clause));
            }
            let Some(groups) = combined.as_ref().or(first) else { return Ok(Vec::new()) };
            pack.iter()
                .map(|&(_, number)| {
                    scan(prover, clause, groups, &candidates[number], best_gain.as_ref())
                })
                .collect()
        })?;
        let mut scans: Vec<Scan> = candidates.iter().map(|_| Scan::default()).collect();
        order
            .iter()
            .zip(scanned.into_iter().flatten())
            .for_each(|(&(_, number), scan)| scans[number] = scan);
        Ok(scans)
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

/// The best `X =< T` and the best `X > T`. Only a value where the classes change can be best.
fn best_thresholds(task: &Task, clause: &Partial, variable: usize, column: &Groups) -> Vec<Scored> {
    let values = task.values.lock();
    let number = |row: &[u32]| values.number(row[variable]).unwrap_or_default();
    let mut points: Vec<(f64, &Group)> =
        column.groups.iter().map(|group| (number(group.row(clause)), group)).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut below, mut best) = (Coverage::<usize>::default(), [None::<(f64, usize, Counts)>; 2]);
    for (index, pair) in points.windows(2).enumerate() {
        let [(low, group), (high, next)] = [pair[0], pair[1]];
        below.positives += group.positives;
        below.negatives += group.negatives;
        if low == high
            || group.positives + next.positives == 0
            || group.negatives + next.negatives == 0
        {
            continue;
        }
        let above = Coverage {
            positives: clause.positives.len() - below.positives,
            negatives: clause.negatives.len() - below.negatives,
        };
        for (best, Coverage { positives, negatives }) in best.iter_mut().zip([below, above]) {
            let counts = Counts { kept: positives, positives, negatives };
            if clause.gain(counts) > best.map_or(0.0, |best| best.0) {
                *best = Some((clause.gain(counts), index, counts));
            }
        }
    }

    let scored = |(best, relation): (Option<(f64, usize, Counts)>, RelationId)| {
        let (gain, index, counts) = best?;
        let (threshold, group) = points[index];
        let examples = clause.positives.examples_where(|row| {
            (number(clause.positives.row(row)) > threshold) == (relation == RelationId::GREATER)
        });
        let literal =
            Literal::test(relation, variable, Argument::Constant(group.row(clause)[variable]));
        Some(Scored {
            literal,
            bits: cost::literal_bits(task, points.len()),
            gain,
            examples,
            counts,
        })
    };
    best.into_iter().zip([RelationId::AT_MOST, RelationId::GREATER]).filter_map(scored).collect()
}
