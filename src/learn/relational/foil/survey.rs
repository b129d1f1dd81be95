//! Scoring every candidate literal against the bindings of a clause.

use rustc_hash::FxHashSet;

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
/// What the budget is charged for a candidate, and for putting a row in its group.
const CANDIDATE_WORK: usize = 200;
const GROUPING_WORK: usize = 2;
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
        let gainless = self.gainless.as_ref().filter(|_| clause.gainless_run < MAX_GAINLESS_RUN);
        self.gainful.first().or(gainless)
    }
}

impl Foil<'_, '_, '_> {
    pub(super) fn score_candidates(&mut self, clause: &Partial) -> Result<Survey> {
        if self.budget.is_spent()? || !clause.has_room() {
            self.budget
                .bounds_reached
                .extend((!clause.has_room()).then(|| "the bound on a clause's length".into()));
            return Ok(Survey::default());
        }
        let (task, columns) = (self.task, Groups::of_each_variable(clause));
        self.prover.trim();
        let mut candidates = candidates(self.prover, clause, &columns)?;
        self.charge_for(clause, &columns, &mut candidates.literals);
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
        if task.has_constraints() {
            for score in std::mem::take(&mut scores) {
                if self.allows(&clause.body_with(&score.literal), score.counts.negatives == 0)? {
                    scores.push(score);
                }
            }
        }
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

    /// Spends what scanning the candidates may take, and drops those that the budget cannot pay for.
    fn charge_for(
        &mut self,
        clause: &Partial,
        columns: &[Groups],
        candidates: &mut Vec<Candidate>,
    ) {
        let (rows, mut packs) =
            (clause.positives.len() + clause.negatives.len(), FxHashSet::default());
        self.budget.spend((GROUPING_WORK * rows * (columns.len() + 2)) as u64);
        candidates.retain(|(literal, _)| {
            let old = || literal.variables().filter_map(|it| columns.get(it));
            let groups =
                old().fold(1usize, |count, it| count.saturating_mul(it.groups.len())).min(rows);
            let is_first = packs.insert(old_variables(literal, columns.len()));
            let grouping =
                if is_first { GROUPING_WORK * rows * old().count().saturating_sub(1) } else { 0 };
            self.budget.spend(
                (CANDIDATE_WORK
                    + grouping
                    + groups * literal.args.len()
                    + clause.positives.len() / 4) as u64,
            );
            self.budget.left() > 0
        });
    }

    /// Scans the candidates in packs that use the same old variables, and so share their groups.
    fn scan_all(
        &mut self,
        clause: &Partial,
        columns: &[Groups],
        candidates: &[Candidate],
    ) -> Result<Vec<Scan>> {
        let mut order: Vec<(u64, usize)> = candidates
            .iter()
            .map(|(literal, _)| old_variables(literal, columns.len()))
            .zip(0..)
            .collect();
        order.sort_unstable();
        let packs: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).collect();
        let best_gain = (!self.observer.run.is_explaining() && !self.task.has_constraints())
            .then(BestGain::default);
        let is_much = packs.len() * (clause.positives.len() + clause.negatives.len()) > MUCH_WORK;
        let monitor = &self.observer.run.monitor;
        let scanned = self.prover.map(&packs, is_much, |prover, pack| {
            if monitor.check().is_err() || monitor.is_out_of_time() {
                return Ok(pack.iter().map(|_| Scan::default()).collect());
            }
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

fn old_variables(literal: &Literal, known: usize) -> u64 {
    literal.variables().filter(|&it| it < known).fold(0, |set, variable| set | 1 << variable)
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
    let number = |row: &[u32]| values.number(row[variable]);
    let point = |group| Some((number(Group::row(group, clause))?, group));
    let mut points: Vec<(f64, &Group)> = column.groups.iter().filter_map(point).collect();
    let all = Coverage::<usize> {
        positives: points.iter().map(|it| it.1.positives).sum(),
        negatives: points.iter().map(|it| it.1.negatives).sum(),
    };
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
            positives: all.positives - below.positives,
            negatives: all.negatives - below.negatives,
        };
        for (best, Coverage { positives, negatives }) in best.iter_mut().zip([below, above]) {
            let counts = Counts { kept: positives, positives, negatives };
            if clause.gain(counts) > best.map_or(0.0, |best| best.0) {
                *best = Some((clause.gain(counts), index, counts));
            }
        }
    }

    // A comparison would throw on a value that is no number, such as a missing one.
    let relations = match points.len() == column.groups.len() {
        true => [RelationId::AT_MOST, RelationId::GREATER],
        false => [RelationId::NUMBER_AT_MOST, RelationId::NUMBER_GREATER],
    };
    let scored = |(best, relation): (Option<(f64, usize, Counts)>, RelationId)| {
        let (gain, index, counts) = best?;
        let (threshold, group) = points[index];
        let examples = clause.positives.examples_where(|row| {
            number(clause.positives.row(row))
                .is_some_and(|it| (it > threshold) == (relation == relations[1]))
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
    best.into_iter().zip(relations).filter_map(scored).collect()
}
