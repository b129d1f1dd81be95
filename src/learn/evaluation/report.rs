//! The predictions of one or more models, and the figures that they come to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::prediction::{NO_ANSWER, Prediction};
use super::roc::Roc;
use crate::learn::options::Options;
use crate::learn::statistics::{mean, sample_deviation};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const FIGURES: [&str; 3] = ["precision", "recall", "f_measure"];
/// With more classes, the confusion matrix gives way to its largest entries off the diagonal.
const MOST_MATRIX_CLASSES: usize = 1000;
const COMMONEST_CONFUSIONS: usize = 100;
/// With more classes, the ROC curves are left out, and only their mean area is given.
const MOST_CURVES: usize = 30;
/// Of a prediction's probabilities, only this many of the largest are kept.
const MOST_PROBABILITIES: usize = 32;

/// The figure by which classifiers are compared.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Metric {
    #[default]
    Accuracy,
    BalancedAccuracy,
    FMeasure,
    Auc,
}

impl Metric {
    pub fn name(self) -> &'static str {
        ["accuracy", "balanced_accuracy", "f_measure", "auc"][self as usize]
    }

    pub fn from_options(options: &Options) -> Result<Metric> {
        let all = [Metric::Accuracy, Metric::BalancedAccuracy, Metric::FMeasure, Metric::Auc];
        Ok(options.choice("metric", &all.map(|it| (it.name(), it)))?.unwrap_or_default())
    }
}

#[derive(Default)]
pub struct Report {
    pub metric: Metric,
    pub folds: Vec<Fold>,
    /// For each outcome in turn, the number of its example and what names it. Without these, the
    /// outcomes are numbered from 1.
    pub examples: Vec<(usize, Cell)>,
}

/// The test of one model.
pub struct Fold {
    size: usize,
    pub outcomes: Vec<Outcome>,
}

pub struct Outcome {
    /// A number, or the code of a class.
    pub actual: f64,
    prediction: Prediction,
}

/// Precision, recall and their harmonic mean. A share of nothing is 0.
pub fn precision_recall_f(right: usize, predicted: usize, actual: usize) -> [f64; 3] {
    [share(right, predicted), share(right, actual), share(2 * right, predicted + actual)]
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

pub fn figure(heap: &mut Heap, name: &str, value: f64) -> Cell {
    let value = heap.float(value);
    heap.compound(name, &[value])
}

impl Outcome {
    /// How far a number is off. For a class, 1 if it is wrong.
    fn error(&self) -> f64 {
        match self.prediction {
            Prediction::Class(class, _) => f64::from(f64::from(class) != self.actual),
            Prediction::Number(number) => (number - self.actual).abs(),
        }
    }
}

impl Report {
    /// An empty report on a model of `size` leaves, rules or clauses.
    pub fn of_size(size: usize) -> Report {
        Report { folds: vec![Fold { size, outcomes: Vec::new() }], ..Report::default() }
    }

    pub fn add(&mut self, actual: f64, mut prediction: Prediction) {
        if let Prediction::Class(class, shares) = &mut prediction
            && shares.len() > MOST_PROBABILITIES
        {
            shares.sort_by(|a, b| b.1.total_cmp(&a.1).then((a.0 != *class).cmp(&(b.0 != *class))));
            *shares = shares[..MOST_PROBABILITIES].to_vec();
        }
        self.folds[0].outcomes.push(Outcome { actual, prediction });
    }

    /// Adds the answer of a model that gives no probabilities.
    pub fn record(&mut self, actual: usize, predicted: usize) {
        self.add(actual as f64, Prediction::certain(predicted as u32));
    }

    /// The predictions of several folds, to be scored by a metric that suits them.
    pub fn pooled(reports: Vec<Report>, metric: Metric) -> Result<Report> {
        let report =
            Report { metric, ..reports.into_iter().fold(Report::default(), Report::merge) };
        let is_mixed =
            |fold: &Fold| fold.outcomes.windows(2).any(|it| it[0].actual != it[1].actual);
        let cause = match metric {
            Metric::Accuracy => return Ok(report),
            _ if report.is_numeric() => "the class is numeric, and is scored by RMSE",
            Metric::Auc if !report.folds.iter().any(is_mixed) => "it takes a fold with two classes",
            _ => return Ok(report),
        };
        Err(Error::domain("metric", metric.name().into()).because(cause))
    }

    /// Pools the predictions of two folds.
    pub fn merge(mut self, other: Report) -> Report {
        self.folds.extend(other.folds);
        self.examples.extend(other.examples);
        self
    }

    /// Adds more predictions to the one fold: those for another target.
    pub fn extended(mut self, other: Report) -> Report {
        self.folds[0].outcomes.extend(other.folds.into_iter().flat_map(|fold| fold.outcomes));
        self.examples.extend(other.examples);
        self
    }

    /// The same, where that target has a model of its own.
    pub fn with_target(mut self, other: Report) -> Report {
        self.folds[0].size += other.folds[0].size;
        self.extended(other)
    }

    fn outcomes(&self) -> impl Iterator<Item = &Outcome> + Clone {
        self.folds.iter().flat_map(|fold| &fold.outcomes)
    }

    pub fn is_numeric(&self) -> bool {
        self.outcomes().next().is_some_and(|it| matches!(it.prediction, Prediction::Number(_)))
    }

    /// The name of its score.
    pub fn measure(&self) -> &'static str {
        if self.is_numeric() { "rmse" } else { self.metric.name() }
    }

    /// The accuracy, or the RMSE.
    fn score(&self) -> f64 {
        self.score_of(self.outcomes())
    }

    /// A fold that has only one class has no area.
    fn fold_scores(&self, names: &[Cell], positive: Option<usize>) -> Vec<f64> {
        let score = |fold: &Fold| {
            let confusion = || Confusion::new(std::slice::from_ref(fold), names, positive);
            match self.metric {
                Metric::Accuracy => Some(self.score_of(fold.outcomes.iter())),
                Metric::BalancedAccuracy => Some(confusion().balanced_accuracy()),
                Metric::FMeasure => Some(confusion().overall()[2]),
                Metric::Auc => area(&confusion().curves(std::slice::from_ref(fold))),
            }
        };
        self.folds.iter().filter_map(score).collect()
    }

    fn score_of<'a>(&self, outcomes: impl Iterator<Item = &'a Outcome>) -> f64 {
        if self.is_numeric() {
            mean(outcomes.map(|it| it.error().powi(2))).sqrt()
        } else {
            mean(outcomes.map(|it| 1.0 - it.error()))
        }
    }

    pub fn size(&self) -> f64 {
        mean(self.folds.iter().map(|fold| fold.size as f64))
    }

    /// `names` are those of the classes. The overall precision, recall, F and area are those of the
    /// `positive` class. Without one, they are the means over the classes that have test examples.
    pub fn to_term(&self, heap: &mut Heap, names: &[Cell], positive: Option<usize>) -> Cell {
        let size = match &self.folds[..] {
            [fold] => heap.compound("size", &[Cell::count(fold.size)]),
            _ => figure(heap, "size", self.size()),
        };
        let counts = [size, heap.compound("examples", &[Cell::count(self.outcomes().count())])];
        let mut items = Vec::new();
        if self.is_numeric() {
            items.extend(self.errors().map(|(name, value)| figure(heap, name, value)));
            items.extend(counts);
        } else {
            let confusion = Confusion::new(&self.folds, names, positive);
            items.push(figure(heap, "accuracy", self.score()));
            items.extend(
                FIGURES.iter().zip(confusion.overall()).map(|(name, it)| figure(heap, name, it)),
            );
            items.extend(counts);
            items.extend((0..confusion.names.len()).map(|class| confusion.class(heap, class)));
            items.push(confusion.matrix(heap));
            items.extend(confusion.roc(heap, self));
            items.push(figure(heap, "balanced_accuracy", confusion.balanced_accuracy()));
            if self.metric != Metric::Accuracy {
                items.push(heap.compound("measure", &[self.metric.name().into()]));
            }
        }
        if self.folds.len() > 1 {
            let scores = &self.fold_scores(names, positive);
            let list = heap.list_of(scores, |heap, &score| heap.float(score));
            items.push(heap.compound("fold_scores", &[list]));
            items.push(figure(heap, "deviation", sample_deviation(scores)));
        }
        items.push(self.predictions(heap, names));
        heap.list(&items)
    }

    fn errors(&self) -> [(&'static str, f64); 3] {
        let actual = self.outcomes().map(|it| it.actual);
        let centre = mean(actual.clone());
        let (rmse, variance) = (self.score(), mean(actual.map(|it| (it - centre).powi(2))));
        // Where the numbers do not vary, R² is all or nothing.
        let r2 = if variance > 0.0 { 1.0 - rmse * rmse / variance } else { f64::from(rmse == 0.0) };
        [("r2", r2), ("rmse", rmse), ("mae", mean(self.outcomes().map(Outcome::error)))]
    }

    fn predictions(&self, heap: &mut Heap, names: &[Cell]) -> Cell {
        let numbered = (1..).map(|number| (number, Cell::count(number)));
        let mut all: Vec<_> =
            self.examples.iter().copied().chain(numbered).zip(self.outcomes()).collect();
        all.sort_by_key(|((number, _), _)| *number);
        let name = |class: u32| names.get(class as usize).copied().unwrap_or("?".into());
        let list = heap.list_of(all, |heap, ((_, example), Outcome { actual, prediction })| {
            let args = match *prediction {
                Prediction::Class(class, _) => {
                    let confidence = heap.float(prediction.probability(class));
                    vec![example, name(*actual as u32), name(class), confidence]
                }
                Prediction::Number(number) => {
                    vec![example, heap.float(*actual), heap.float(number)]
                }
            };
            heap.compound("prediction", &args)
        });
        heap.compound("predictions", &[list])
    }
}

/// The confusion matrix, with its sums.
struct Confusion {
    /// With `?` last, if some example got no answer.
    names: Vec<Cell>,
    positive: Option<usize>,
    /// By actual class and predicted class. Most entries of a large matrix are 0, and left out.
    counts: BTreeMap<(usize, usize), usize>,
    actual: Vec<usize>,
    predicted: Vec<usize>,
}

impl Confusion {
    fn new(folds: &[Fold], known: &[Cell], positive: Option<usize>) -> Confusion {
        let (mut counts, mut names) = (BTreeMap::new(), known.to_vec());
        let (mut actual, mut predicted) = (vec![0; known.len() + 1], vec![0; known.len() + 1]);
        for outcome in folds.iter().flat_map(|fold| &fold.outcomes) {
            let Prediction::Class(class, _) = outcome.prediction else { continue };
            let class = if class == NO_ANSWER { known.len() } else { class as usize };
            *counts.entry((outcome.actual as usize, class)).or_default() += 1;
            actual[outcome.actual as usize] += 1;
            predicted[class] += 1;
        }
        if predicted[known.len()] > 0 {
            names.push("?".into());
        }
        Confusion { names, positive, counts, actual, predicted }
    }

    fn count(&self, actual: usize, predicted: usize) -> usize {
        self.counts.get(&(actual, predicted)).copied().unwrap_or(0)
    }

    fn figures(&self, class: usize) -> [f64; 3] {
        precision_recall_f(self.count(class, class), self.predicted[class], self.actual[class])
    }

    /// The classes that the overall figures are the means of.
    fn averaged(&self) -> impl Iterator<Item = usize> {
        let counts =
            |&class: &usize| self.positive.map_or(self.actual[class] > 0, |it| it == class);
        (0..self.names.len()).filter(counts)
    }

    fn overall(&self) -> [f64; 3] {
        std::array::from_fn(|at| mean(self.averaged().map(|class| self.figures(class)[at])))
    }

    /// The mean recall of the classes that have examples.
    fn balanced_accuracy(&self) -> f64 {
        let classes = (0..self.names.len()).filter(|&class| self.actual[class] > 0);
        mean(classes.map(|class| self.figures(class)[1]))
    }

    fn class(&self, heap: &mut Heap, class: usize) -> Cell {
        let figures = FIGURES.iter().zip(self.figures(class));
        let mut figures: Vec<_> = figures.map(|(name, value)| figure(heap, name, value)).collect();
        figures.push(heap.compound("examples", &[Cell::count(self.actual[class])]));
        let figures = heap.list(&figures);
        heap.compound("class", &[self.names[class], figures])
    }

    fn matrix(&self, heap: &mut Heap) -> Cell {
        let classes = 0..self.names.len();
        let matrix = if self.names.len() <= MOST_MATRIX_CLASSES {
            heap.list_of(classes.clone(), |heap, actual| {
                let row =
                    heap.list_of(classes.clone(), |_, it| Cell::count(self.count(actual, it)));
                heap.compound(Atom::MINUS, &[self.names[actual], row])
            })
        } else {
            let mut errors: Vec<_> = self.counts.iter().filter(|((a, b), _)| a != b).collect();
            errors.sort_by_key(|(_, count)| Reverse(**count));
            errors.truncate(COMMONEST_CONFUSIONS);
            let errors = heap.list_of(errors, |heap, (&(actual, predicted), &count)| {
                let args = [self.names[actual], self.names[predicted], Cell::count(count)];
                heap.compound("confused", &args)
            });
            heap.compound("commonest", &[errors])
        };
        heap.compound("confusion", &[matrix])
    }

    /// For each class, its curve in each fold that has it and another. The scores of different
    /// models do not compare, so folds are never pooled.
    fn curves(&self, folds: &[Fold]) -> BTreeMap<usize, Vec<Roc>> {
        let mut curves = BTreeMap::<usize, Vec<Roc>>::new();
        for Fold { outcomes, .. } in folds {
            let (mut scored, mut sizes) =
                (vec![Vec::new(); self.names.len()], vec![0; self.names.len()]);
            for outcome in outcomes {
                let Prediction::Class(_, shares) = &outcome.prediction else { continue };
                sizes[outcome.actual as usize] += 1;
                for &(class, share) in shares.iter().filter(|it| it.0 != NO_ANSWER) {
                    scored[class as usize].push((share, f64::from(class) == outcome.actual));
                }
            }
            for class in self.averaged() {
                let scored = std::mem::take(&mut scored[class]);
                if let Some(curve) = Roc::new(scored, sizes[class], outcomes.len() - sizes[class]) {
                    curves.entry(class).or_default().push(curve);
                }
            }
        }
        curves
    }

    /// `auc(Area)` and `roc([Class-Points, ...])`, unless each fold has only one class.
    fn roc(&self, heap: &mut Heap, report: &Report) -> Vec<Cell> {
        let curves = self.curves(&report.folds);
        let Some(area) = area(&curves).map(|area| figure(heap, "auc", area)) else {
            return Vec::new();
        };
        if curves.len() > MOST_CURVES {
            return vec![area];
        }
        let curves = heap.list_of(curves, |heap, (class, folds)| {
            let points = heap.list_of(Roc::mean_points(&folds), |heap, (x, y)| {
                let pair = [heap.float(x), heap.float(y)];
                heap.compound(Atom::MINUS, &pair)
            });
            heap.compound(Atom::MINUS, &[self.names[class], points])
        });
        vec![area, heap.compound("roc", &[curves])]
    }
}

/// The mean over the classes of the mean area over the folds.
fn area(curves: &BTreeMap<usize, Vec<Roc>>) -> Option<f64> {
    (!curves.is_empty())
        .then(|| mean(curves.values().map(|folds| mean(folds.iter().map(Roc::area)))))
}
