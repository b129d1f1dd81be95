//! The learning curve: cross-validation on growing shares of each training set.

use super::folds::{Split, stratified_order};
use super::items::Items;
use super::validation::Protocol;
use crate::learn::host::Host;
use crate::learn::statistics::{mean, sample_deviation};
use crate::term::{Cell, Result};

/// They lie closer at the start, where the curve is steep.
const SHARES: [f64; 8] = [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0];

/// `[learning_curve(Learner), measure(Measure), point(Share, Examples, Score, Deviation), ...]`.
pub fn learning_curve(host: &mut dyn Host, learner: Cell, protocol: &Protocol) -> Result<Cell> {
    let (experiment, common) = protocol.experiment(host, learner)?;
    let (splits, strata) = (protocol.splits(host, &*experiment, common.seed)?, experiment.strata());
    let order = |split: &Split| stratified_order(&split.train, &strata, common.seed);
    let orders: Vec<Vec<usize>> = splits.iter().map(order).collect();
    let (mut points, mut measure, mut previous) = (Vec::new(), "accuracy", 0);
    for share in SHARES.into_iter().rev() {
        let shrink = |(split, order): (&Split, &Vec<usize>)| {
            let mut train = order[..(share * order.len() as f64).ceil() as usize].to_vec();
            train.sort_unstable();
            Split { train, test: split.test.clone() }
        };
        let splits: Vec<Split> = splits.iter().zip(&orders).map(shrink).collect();
        let examples = mean(splits.iter().map(|split| split.train.len() as f64)).round() as usize;
        if std::mem::replace(&mut previous, examples) == examples {
            continue;
        }
        let (report, heap) = (protocol.pooled(host, &*experiment, &splits, &common)?, host.heap());
        let mark = heap.mark();
        let items = Items { list: experiment.report_term(heap, &report), heap };
        let figures = [share, items.score(), sample_deviation(&items.fold_scores())];
        heap.release(mark);
        let [share, score, deviation] = figures.map(|figure| heap.float(figure));
        points.insert(0, heap.compound("point", &[share, Cell::count(examples), score, deviation]));
        measure = report.measure();
    }
    let heap = host.heap();
    let heading =
        [heap.compound("learning_curve", &[learner]), heap.compound("measure", &[measure.into()])];
    Ok(heap.list(&[&heading[..], &points].concat()))
}
