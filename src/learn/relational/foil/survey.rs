//! Scoring every candidate literal against the bindings of a clause.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::bindings::Partial;
use super::candidates::{Candidate, candidates};
use super::groups::Groups;
use super::scan::{BestGain, NEAR_BEST, Scan, Scanner, Scored, TOLERANCE};
use super::thresholds::best_thresholds;
use super::{Foil, cost};
use crate::learn::relational::hypothesis::{Argument, Literal};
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
    /// `scores` has the greatest gain first.
    fn new(clause: &Partial, scores: Vec<Scored>, determinate: Vec<Literal>) -> Survey {
        let opens_up = |Scored { literal, counts, .. }: &&Scored| {
            counts.kept == clause.positives.len()
                && !literal.is_negated
                && literal.variables().any(|variable| variable >= clause.variables.len())
                && !clause.body.iter().any(|old| is_repeat(clause, old, literal))
        };
        let gainless = scores.iter().find(opens_up).map(|it| Scored { gain: 0.0, ..it.clone() });
        let finishers = scores.iter().filter(|score| score.counts.negatives == 0);
        let finisher = finishers.rev().max_by_key(|score| score.examples).cloned();
        let least = scores.first().map_or(0.0, |best| NEAR_BEST * best.gain).max(TOLERANCE);
        let gainful = scores.into_iter().take_while(|score| score.gain > least);
        Survey {
            gainful: gainful.take(1 + ALTERNATIVES).collect(),
            determinate,
            gainless,
            finisher,
        }
    }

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
        let (mut determinate, mut scores) = (Vec::new(), Vec::new());
        for (number, scan) in self.scan_all(clause, &columns, &candidates.literals)? {
            let literal = &candidates.literals[number].0;
            let is_promising =
                scan.is_determinate || scan.scores.iter().any(|score| score.gain > TOLERANCE);
            if !task.relations[literal.relation].is_target
                || (is_promising && self.terminates(&clause.body_with(literal))?)
            {
                if scan.is_determinate && !clause.has_call(literal) {
                    determinate.push(literal.clone());
                }
                scores.extend(scan.scores);
            }
        }
        for &variable in &candidates.numeric {
            scores.extend(best_thresholds(task, clause, variable, &columns[variable]));
        }
        let scores = self.ranked(clause, scores)?;
        self.observer.scores(clause, &scores);
        Ok(Survey::new(clause, scores, determinate))
    }

    /// Those that the clause can afford and may take, by gain. A tie goes to the first declared.
    fn ranked(&mut self, clause: &Partial, mut scores: Vec<Scored>) -> Result<Vec<Scored>> {
        scores.retain(|score| cost::can_afford(clause, score.bits, score.examples));
        if self.task.has_constraints() {
            for score in std::mem::take(&mut scores) {
                if self.allows(&clause.body_with(&score.literal), score.counts.negatives == 0)? {
                    scores.push(score);
                }
            }
        }
        scores.sort_by_cached_key(|it| std::cmp::Reverse((it.gain / TOLERANCE).round() as i64));
        Ok(scores)
    }

    /// Spends what scanning the candidates may take, and drops those that the budget cannot pay
    /// for.
    fn charge_for(
        &mut self,
        clause: &Partial,
        columns: &[Groups],
        candidates: &mut Vec<Candidate>,
    ) {
        let rows = clause.rows();
        let mut packs = FxHashSet::with_capacity_and_hasher(candidates.len(), Default::default());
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
    /// Gives those that are of use, with their numbers and in order.
    fn scan_all(
        &mut self,
        clause: &Partial,
        columns: &[Groups],
        candidates: &[Candidate],
    ) -> Result<Vec<(usize, Scan)>> {
        let mut order: Vec<(u64, usize)> = candidates
            .iter()
            .map(|(literal, _)| old_variables(literal, columns.len()))
            .zip(0..)
            .collect();
        order.sort_unstable();
        let packs: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).collect();
        let best_gain = (!self.observer.run.is_explaining() && !self.task.has_constraints())
            .then(BestGain::default);
        let is_much = packs.len() * clause.rows() > MUCH_WORK;
        let monitor = &self.observer.run.monitor;
        let scanned = self.prover.map(&packs, is_much, |prover, pack| {
            if monitor.check().is_err() || monitor.is_out_of_time() {
                return Ok(Vec::new());
            }
            // A variable with one value divides nothing.
            let used = candidates[pack[0].1].0.variables().filter_map(|it| columns.get(it));
            let used = SmallVec::<[_; 4]>::from_iter(used.filter(|it| it.groups.len() > 1));
            Groups::joint(clause, &used, |groups| {
                let scanner = Scanner { clause, groups, best_gain: best_gain.as_ref() };
                let mut scans = Vec::new();
                for &(_, number) in *pack {
                    scans.extend(scanner.scan(prover, &candidates[number])?.map(|it| (number, it)));
                }
                Ok(scans)
            })
        })?;
        let mut scans = Vec::from_iter(scanned.into_iter().flatten());
        scans.sort_unstable_by_key(|&(number, _)| number);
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
