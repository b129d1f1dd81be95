//! Steps that compare a number with a threshold: a variable's, or an aggregate over some rows.

use super::conditions::{Condition, Conditions, Quantity};
use super::query::{Comparison, threshold_literal};
use super::refinements::Search;
use super::scope::Scope;
use super::scores::Cut;
use crate::learn::relational::coverage::{Aggregate, Summary};
use crate::learn::relational::hypothesis::Literal;
use crate::learn::relational::work::Work;
use crate::term::Result;

/// An aggregate has at most so many conditions on its rows.
const MOST_CONDITIONS: usize = 2;
/// About so many pairs of a condition and a measure are tried on one join.
const MOST_PAIRS: u64 = 300;
/// A threshold in such a condition is sought among so many, and then among as many near the best.
const GRID: usize = 4;

/// An aggregate, and the quantity that it takes unless it counts.
type Measure<'a> = (Aggregate, Option<&'a Quantity>);

/// The rows that an aggregate is over, and the conditions that choose them.
#[derive(Default)]
struct Selection {
    conditions: Vec<Literal>,
    rows: Vec<u32>,
    cost: f64,
}

impl Selection {
    fn narrowed(&self, condition: &Condition, choice: f64) -> Selection {
        let mut others = condition.rows.iter().peekable();
        let is_shared = |row: &&u32| {
            while others.next_if(|&other| other < *row).is_some() {}
            others.peek() == Some(row)
        };
        Selection {
            conditions: self.conditions.iter().chain([&condition.literal]).cloned().collect(),
            rows: self.rows.iter().filter(is_shared).copied().collect(),
            cost: self.cost + choice + condition.cost,
        }
    }
}

/// The best score of some aggregates, and the number of the measure that has it.
type Outcome = (f64, usize);

impl Search<'_, '_> {
    /// Some value of a variable is above a threshold, or at most that.
    pub(super) fn offer_thresholds(
        &mut self,
        scope: &Scope,
        quantity: &Quantity,
        rows: &[u32],
        bits: f64,
    ) -> f64 {
        let summaries = self.summaries(scope, rows, Some(quantity));
        let mut best = f64::NEG_INFINITY;
        let mut cuts = self.cuts(&summaries, Aggregate::Min);
        if scope.bindings.examples() < rows.len() {
            cuts[1] = self.cuts(&summaries, Aggregate::Max)[1];
        }
        for (cut, is_above) in cuts.into_iter().zip([false, true]) {
            let Some(cut) = cut else { continue };
            let comparison = Comparison {
                aggregate: None,
                variable: Some(quantity.variable),
                is_above,
                threshold: cut.low,
            };
            best = best.max(self.offer(scope, &[], Some(comparison), cut.gain, bits + cut.cost()));
        }
        best
    }

    /// Each aggregate over all the rows, then with each condition, and then with a second condition
    /// beside the best first one.
    pub(super) fn offer_aggregates(
        &mut self,
        scope: &Scope,
        conditions: &Conditions,
        rows: &[u32],
    ) -> Result<f64> {
        let task = self.prover.task;
        let mut measures: Vec<Measure> = vec![(Aggregate::Count, None)];
        for quantity in &conditions.quantities {
            let is_date = task.date_types.contains(&scope.variables[quantity.variable].kind);
            let aggregates = [Aggregate::Min, Aggregate::Max, Aggregate::Sum, Aggregate::Mean];
            measures.extend(
                aggregates[..if is_date { 2 } else { 4 }].iter().map(|&it| (it, Some(quantity))),
            );
        }
        let choice = (conditions.choices as f64 + 1.0).log2();
        let cost = (measures.len() as f64 + 1.0).log2();
        let mut selection = Selection { rows: rows.to_vec(), cost, ..Selection::default() };
        let mut scores = Vec::new();
        for &measure in &measures {
            scores.push((self.offer_measures(scope, &selection, &[measure]).0, measure));
        }
        let mut best = scores.iter().map(|scored| scored.0).fold(f64::NEG_INFINITY, f64::max);
        // Where conditions are many, only the count and the best other measures get them.
        let tried = conditions.all.len() + 2 * GRID * conditions.quantities.len();
        scores[1..].sort_by(|a, b| b.0.total_cmp(&a.0));
        let kept = self.problem.allowance(MOST_PAIRS) as usize / tried.max(1);
        measures = scores.into_iter().take(kept.max(2)).map(|scored| scored.1).collect();
        measures.sort_by_key(|measure| measure.1.map(|quantity| quantity.variable));
        for _ in 0..MOST_CONDITIONS {
            let mut leader = (f64::NEG_INFINITY, Selection::default(), 0);
            for condition in &conditions.all {
                self.monitor.check()?;
                let narrowed = selection.narrowed(condition, choice);
                if narrowed.rows.len() < selection.rows.len() && !self.monitor.is_out_of_time() {
                    let (score, measure) = self.offer_measures(scope, &narrowed, &measures);
                    if score > leader.0 {
                        leader = (score, narrowed, measure);
                    }
                }
            }
            for (quantity, is_above) in
                conditions.quantities.iter().flat_map(|it| [(it, true), (it, false)])
            {
                self.monitor.check()?;
                let found = self
                    .offer_with_threshold(scope, &selection, &measures, quantity, is_above, choice);
                leader = found.filter(|found| found.0 > leader.0).unwrap_or(leader);
            }
            if leader.0 <= best {
                break;
            }
            (best, selection) = (leader.0, leader.1);
            // A second condition is tried with the best measure alone.
            measures = vec![measures[leader.2]];
        }
        Ok(best)
    }

    /// Aggregates over the rows where a quantity passes a threshold. The threshold is sought on a
    /// grid with every measure, and then on ever finer grids with the best one.
    fn offer_with_threshold(
        &mut self,
        scope: &Scope,
        selection: &Selection,
        measures: &[Measure],
        quantity: &Quantity,
        is_above: bool,
        choice: f64,
    ) -> Option<(f64, Selection, usize)> {
        let number = |row: u32| quantity.numbers[row as usize];
        let mut levels = Vec::from_iter(
            selection.rows.iter().map(|&row| number(row)).filter(|it| it.is_finite()),
        );
        levels.sort_unstable_by(f64::total_cmp);
        self.prover.charge(Work::Row, levels.len());
        levels.dedup();
        levels.pop();
        let (cost, mut range) = ((levels.len() as f64).log2(), 0..levels.len());
        let (mut best, mut best_level) = (None::<(f64, Selection, usize)>, usize::MAX);
        while !range.is_empty() && !self.monitor.is_out_of_time() {
            let stride = range.len().div_ceil(GRID + 1);
            let settled = best.as_ref().map(|best| best.2);
            let tried = settled.map_or(measures, |measure| &measures[measure..=measure]);
            for level in range.clone().skip(stride - 1).step_by(stride) {
                let comparison = Comparison {
                    aggregate: None,
                    variable: None,
                    is_above,
                    threshold: levels[level],
                };
                let rows = selection
                    .rows
                    .iter()
                    .copied()
                    .filter(|&row| comparison.holds(number(row)))
                    .collect();
                let literal =
                    threshold_literal(self.prover, quantity.variable, is_above, levels[level]);
                let narrowed = selection.narrowed(&Condition { literal, rows, cost }, choice);
                let (score, measure) = self.offer_measures(scope, &narrowed, tried);
                if best.as_ref().is_none_or(|best| score > best.0) {
                    (best, best_level) =
                        (Some((score, narrowed, settled.unwrap_or(measure))), level);
                }
            }
            let lags = best.as_ref().is_none_or(|best| !self.is_promising(best.0));
            if stride == 1 || lags {
                break;
            }
            range = best_level.saturating_sub(stride - 1)..levels.len().min(best_level + stride);
        }
        best
    }

    /// Whether a score is within reach of the best.
    fn is_promising(&self, score: f64) -> bool {
        self.beams[0].candidates.first().is_none_or(|best| score + best.cost > 0.5 * best.gain.bits)
    }

    fn offer_measures(
        &mut self,
        scope: &Scope,
        selection: &Selection,
        measures: &[Measure],
    ) -> Outcome {
        let (conditions, mut best) =
            (Vec::from_iter(&selection.conditions), (f64::NEG_INFINITY, 0));
        // Conditions that leave each example one row make no aggregate.
        let example = |row: u32| scope.bindings.origins[row as usize];
        if selection.rows.windows(2).all(|pair| example(pair[0]) != example(pair[1])) {
            return best;
        }
        let (mut summaries, mut summed) = (Vec::new(), None);
        for (number, &(aggregate, quantity)) in measures.iter().enumerate() {
            let variable = quantity.map(|quantity| quantity.variable);
            if summed.replace(variable) != Some(variable) {
                summaries = self.summaries(scope, &selection.rows, quantity);
            }
            for (cut, is_above) in self.cuts(&summaries, aggregate).into_iter().zip([false, true]) {
                let Some(cut) = cut else { continue };
                let comparison = Comparison {
                    aggregate: Some(aggregate),
                    variable,
                    is_above,
                    threshold: cut.low,
                };
                let score = self.offer(
                    scope,
                    &conditions,
                    Some(comparison),
                    cut.gain,
                    selection.cost + cut.cost(),
                );
                if score > best.0 {
                    best = (score, number);
                }
            }
        }
        best
    }

    fn summaries(
        &mut self,
        scope: &Scope,
        rows: &[u32],
        quantity: Option<&Quantity>,
    ) -> Vec<Summary> {
        self.prover.charge(Work::Word, rows.len() + self.scorer.tested);
        scope.bindings.summaries(
            self.scorer.tested,
            rows,
            quantity.map(|quantity| &quantity.numbers[..]),
        )
    }

    fn cuts(&mut self, summaries: &[Summary], aggregate: Aggregate) -> [Option<Cut>; 2] {
        self.prover.charge(Work::Row, summaries.len());
        self.scorer.cuts(summaries.iter().map(|summary| aggregate.of(summary)))
    }
}

impl Cut {
    /// The bits that it takes to say which threshold was chosen, as C4.5 charges them.
    fn cost(&self) -> f64 {
        (self.choices as f64).log2()
    }
}
