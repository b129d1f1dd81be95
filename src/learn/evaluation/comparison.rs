//! Several learners on the same folds, and which of their differences are more than chance.

use super::folds::Split;
use super::items::Items;
use super::prediction::Prediction;
use super::report::Report;
use super::validation::Protocol;
use crate::learn::host::Host;
use crate::learn::options::Common;
use crate::learn::statistics::{corrected_t_test, mean};
use crate::learn::table::data::majority;
use crate::term::{Cell, Error, Heap, Result};

/// A difference is significant if chance would give one as large less often than this.
pub const SIGNIFICANCE: f64 = 0.05;

/// `[comparison(Measure), learner(Learner, Report), ..., difference(Better, Worse, By, P), ...]`.
pub fn compare_learners(host: &mut dyn Host, list: Cell, protocol: &Protocol) -> Result<Cell> {
    let (mut learners, baseline) = (host.heap().expect_list(list)?, Cell::from("majority"));
    let is_baseline = |heap: &Heap, learner: Cell| heap.deref(learner) == baseline;
    let mut experiments = Vec::new();
    for &learner in &learners {
        let is_given = !is_baseline(host.heap(), learner);
        experiments.push(is_given.then(|| protocol.experiment(host, learner)).transpose()?);
    }
    let Some((first, _)) = experiments.iter().flatten().next() else {
        let cause = "give a list of learners beside majority, as in [c45, cn2]";
        return Err(Error::domain("learners", list).because(cause));
    };
    if experiments.iter().flatten().any(|(other, _)| other.strata() != first.strata()) {
        let cause = "they do not learn from the same examples: give them examples(List)";
        return Err(Error::domain("learners", list).because(cause));
    }
    let seed = protocol.common(host.heap(), Common::default())?.seed;
    let splits = protocol.splits(host, &**first, seed)?;
    let mut reports = Vec::new();
    for (experiment, common) in experiments.iter().flatten() {
        reports.push(protocol.pooled(host, &**experiment, &splits, common)?);
    }
    if reports.iter().any(|report| report.measure() != reports[0].measure()) {
        let cause = "some of them predict numbers and some classes, so their scores do not compare";
        return Err(Error::domain("learners", list).because(cause));
    }
    if experiments.iter().all(Option::is_some) {
        learners.push(baseline);
    }

    let heap = host.heap();
    let mut items = vec![heap.compound("comparison", &[reports[0].measure().into()])];
    let mut scores = Vec::new();
    for (at, &learner) in learners.iter().enumerate() {
        let own = experiments.get(at).and_then(Option::as_ref);
        if own.is_none() {
            reports.insert(at, baseline_report(&reports[0], &splits));
        }
        let report =
            own.map_or(first, |(experiment, _)| experiment).report_term(heap, &reports[at]);
        items.push(heap.compound("learner", &[learner, report]));
        scores.push(Items { heap, list: report }.fold_scores());
    }
    for a in 0..learners.len() {
        for b in a + 1..learners.len() {
            let sign = if reports[0].is_numeric() { -1.0 } else { 1.0 };
            let gains: Vec<f64> =
                scores[a].iter().zip(&scores[b]).map(|(a, b)| sign * (a - b)).collect();
            items.push(difference(heap, learners[a], learners[b], &gains));
        }
    }
    Ok(heap.list(&items))
}

/// What answering the commonest class or the mean comes to, for tables and relations alike.
/// `other` is any report on the same splits.
fn baseline_report(other: &Report, splits: &[Split]) -> Report {
    let mut actual = vec![0.0; other.examples.len()];
    let outcomes = other.folds.iter().flat_map(|fold| &fold.outcomes);
    outcomes.zip(&other.examples).for_each(|(outcome, &(at, _))| actual[at] = outcome.actual);
    let test = |split: &Split| {
        let (mut report, seen) = (Report::of_size(1), split.train.iter().map(|&at| actual[at]));
        if other.is_numeric() {
            let mean = mean(seen);
            split.test.iter().for_each(|&at| report.add(actual[at], Prediction::Number(mean)));
        } else {
            let mut counts = vec![0.0; seen.clone().fold(0.0, f64::max) as usize + 1];
            seen.for_each(|class| counts[class as usize] += 1.0);
            let class = majority(&counts) as usize;
            split.test.iter().for_each(|&at| report.record(actual[at] as usize, class));
        }
        report
    };
    let report = splits.iter().map(test).fold(Report::default(), Report::merge);
    Report { examples: other.examples.clone(), metric: other.metric, ..report }
}

/// `gains` says by how much `a` is better than `b` in each fold.
fn difference(heap: &mut Heap, a: Cell, b: Cell, gains: &[f64]) -> Cell {
    let mean = mean(gains.iter().copied());
    let (better, worse) = if mean >= 0.0 { (a, b) } else { (b, a) };
    let args = [better, worse, heap.float(mean.abs()), heap.float(corrected_t_test(gains))];
    heap.compound("difference", &args)
}
