//! Honest evaluation: stratified splits, the confusion matrix, and the report.

use rand::seq::SliceRandom;

use super::options::{finite, random};
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::layout::{aligned, rounded};

/// How to divide the examples between training and testing.
#[derive(Clone, Copy)]
pub enum Plan {
    /// Train once, on this fraction.
    Holdout(f64),
    Folds(usize),
}

/// The fold in which each example is tested.
pub struct Folds {
    fold_of: Vec<usize>,
    pub count: usize,
}

/// Examples by number, in their own order.
pub struct Split {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

impl Plan {
    pub fn holdout(heap: &Heap, fraction: Cell) -> Result<Plan> {
        match heap.expect_number(fraction)?.to_f64() {
            share if share > 0.0 && share < 1.0 => Ok(Plan::Holdout(share)),
            _ => Err(Error::domain("train_fraction", fraction)
                .because("the fraction to train on lies between 0 and 1, as 0.7 does")),
        }
    }

    pub fn folds(heap: &Heap, folds: Cell) -> Result<Plan> {
        match heap.expect_int(folds)? {
            count @ 2.. => Ok(Plan::Folds(count as usize)),
            _ => Err(Error::domain("folds", folds).because("it takes at least 2 folds")),
        }
    }

    /// Divides examples of these classes, so that each part has its share of each class.
    pub fn divide(self, classes: &[u32], seed: u64) -> Result<Folds> {
        let total = classes.len();
        let count = if let Plan::Folds(count) = self { count } else { 1 };
        if total < count.max(2) {
            let message = format!("it takes {} examples, and there are {total}", count.max(2));
            return Err(Error::domain("folds", Cell::count(count)).because(message));
        }
        let mut order: Vec<usize> = (0..total).collect();
        order.shuffle(&mut random(seed));
        order.sort_by_key(|&example| classes[example]);
        let mut fold_of = vec![0; total];
        for (place, example) in order.into_iter().enumerate() {
            fold_of[example] = match self {
                Plan::Folds(count) => place % count,
                // Spaces the training examples evenly. Their fold, 1, is never tested.
                Plan::Holdout(share) => {
                    let train = ((share * total as f64).round() as usize).clamp(1, total - 1);
                    let trained_before = |place: usize| (place * train + total / 2) / total;
                    trained_before(place + 1) - trained_before(place)
                }
            };
        }
        Ok(Folds { fold_of, count })
    }
}

impl Folds {
    pub fn split(&self, fold: usize) -> Split {
        let (test, train) = (0..self.fold_of.len()).partition(|&at| self.fold_of[at] == fold);
        Split { train, test }
    }
}

/// What testing one or more models came to.
pub struct Report {
    /// By actual class, then by predicted class.
    confusion: Vec<Vec<usize>>,
    sizes: Vec<usize>,
}

/// Precision, recall and their harmonic mean. A share of nothing is 0.
pub fn precision_recall_f(right: usize, predicted: usize, actual: usize) -> [f64; 3] {
    [share(right, predicted), share(right, actual), share(2 * right, predicted + actual)]
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Report {
    /// An empty report on a model of `size` leaves, rules or clauses.
    pub fn new(classes: usize, size: usize) -> Report {
        Report { confusion: vec![vec![0; classes]; classes], sizes: vec![size] }
    }

    pub fn record(&mut self, actual: usize, predicted: usize) {
        self.confusion[actual][predicted] += 1;
    }

    /// Pools the predictions of two folds.
    pub fn merge(mut self, other: Report) -> Report {
        let counts = self.confusion.iter_mut().flatten();
        counts.zip(other.confusion.iter().flatten()).for_each(|(count, more)| *count += more);
        self.sizes.extend(other.sizes);
        self
    }

    fn actual(&self, class: usize) -> usize {
        self.confusion[class].iter().sum()
    }

    fn figures(&self, class: usize) -> [f64; 3] {
        let predicted = self.confusion.iter().map(|row| row[class]).sum();
        precision_recall_f(self.confusion[class][class], predicted, self.actual(class))
    }

    /// The overall precision, recall and F are those of the `positive` class. Without one, they
    /// are the means over the classes that have test examples.
    pub fn to_term(&self, heap: &mut Heap, names: &[Cell], positive: Option<usize>) -> Cell {
        let classes = 0..names.len();
        let total = classes.clone().map(|class| self.actual(class)).sum();
        let right = classes.clone().map(|class| self.confusion[class][class]).sum();
        let counts = |&class: &usize| positive.map_or(self.actual(class) > 0, |only| only == class);
        let averaged: Vec<_> = classes.clone().filter(counts).map(|c| self.figures(c)).collect();
        let means = [0, 1, 2].map(|figure| {
            averaged.iter().fold(0.0, |sum, all| sum + all[figure]) / averaged.len().max(1) as f64
        });

        let mut items = vec![figure(heap, "accuracy", share(right, total))];
        items.extend(FIGURES.iter().zip(means).map(|(name, mean)| figure(heap, name, mean)));
        items.push(match self.sizes[..] {
            [size] => heap.compound("size", &[Cell::count(size)]),
            _ => figure(heap, "size", share(self.sizes.iter().sum(), self.sizes.len())),
        });
        items.push(heap.compound("examples", &[Cell::count(total)]));
        for class in classes.clone() {
            let figures = FIGURES.iter().zip(self.figures(class));
            let mut figures: Vec<_> = figures.map(|(name, x)| figure(heap, name, x)).collect();
            figures.push(heap.compound("examples", &[Cell::count(self.actual(class))]));
            let figures = heap.list(&figures);
            items.push(heap.compound("class", &[names[class], figures]));
        }
        let rows = heap.list_of(classes, |heap, class| {
            let row = heap.list_of(&self.confusion[class], |_, &count| Cell::count(count));
            heap.compound(Atom::MINUS, &[names[class], row])
        });
        items.push(heap.compound("confusion", &[rows]));
        heap.list(&items)
    }
}

const FIGURES: [&str; 3] = ["precision", "recall", "f_measure"];

fn figure(heap: &mut Heap, name: &str, value: f64) -> Cell {
    let value = heap.float(value);
    heap.compound(name, &[value])
}

/// A report as aligned tables, or `None` if the term is not a report. `name` writes a class.
pub fn report_text(heap: &Heap, report: Cell, name: impl Fn(Cell) -> String) -> Option<String> {
    let find = |list: Cell, key: &str| {
        heap.elements(list).find_map(|item| heap.match_compound(item, key).map(|[value]| value))
    };
    let number = |list: Cell, key: &str| finite(heap, find(list, key)?);
    let percent = |list: Cell, key: &str| Some(format!("{:.1}%", 100.0 * number(list, key)?));
    let line = |label: String, list: Cell| {
        let figures = FIGURES.iter().map(|key| percent(list, key));
        let examples = number(list, "examples").map(|count| count.to_string());
        [Some(label)].into_iter().chain(figures).chain([examples]).collect::<Option<Vec<_>>>()
    };
    let summary = [
        vec!["Accuracy".to_string(), percent(report, "accuracy")?],
        vec!["Size".to_string(), rounded(number(report, "size")?, 1)],
    ];

    let heading = ["Class", "Precision", "Recall", "F-measure", "Examples"];
    let mut classes = vec![heading.map(String::from).to_vec()];
    for [class, list] in heap.elements(report).filter_map(|it| heap.match_compound(it, "class")) {
        classes.push(line(name(class), list)?);
    }
    classes.push(line("Overall".to_string(), report)?);

    let rows = heap.elements(find(report, "confusion")?);
    let rows: Vec<[Cell; 2]> =
        rows.map(|row| heap.match_compound(row, Atom::MINUS)).collect::<Option<_>>()?;
    let names: Vec<String> = rows.iter().map(|&[class, _]| name(class)).collect();
    // Long names would make the matrix too wide for a terminal, so its columns get numbers.
    let numbered = names.iter().map(|name| name.len() + 2).sum::<usize>() > 60;
    let mut matrix = vec![vec!["Actual \\ predicted".to_string()]];
    for (number, (name, [_, counts])) in (1..).zip(names.into_iter().zip(rows)) {
        matrix[0].push(if numbered { format!("{number}") } else { name.clone() });
        let label = if numbered { format!("{number:>2} {name}") } else { name };
        let counts = heap.elements(counts).map(|count| Some(count.as_int()?.to_string()));
        matrix.push([Some(label)].into_iter().chain(counts).collect::<Option<_>>()?);
    }
    Some([aligned(&summary, 2), aligned(&classes, 1), aligned(&matrix, 1)].join("\n"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn folds_test_each_example_once_and_share_out_each_class(
            classes in prop::collection::vec(0..4u32, 6..60), count in 2..6usize, seed: u64,
        ) {
            let folds = Plan::Folds(count).divide(&classes, seed).unwrap();
            let mut tested = Vec::new();
            for Split { train, test } in (0..count).map(|fold| folds.split(fold)) {
                prop_assert!(train.iter().all(|example| !test.contains(example)));
                for class in 0..4 {
                    let all = classes.iter().filter(|&&other| other == class).count();
                    let here = test.iter().filter(|&&example| classes[example] == class).count();
                    prop_assert!((all / count..=all.div_ceil(count)).contains(&here));
                }
                tested.extend(test);
            }
            tested.sort();
            prop_assert_eq!(tested, (0..classes.len()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn holdout_trains_on_its_fraction_of_each_class() {
        let classes = [[0; 10], [1; 10], [1; 10]].concat();
        let split = Plan::Holdout(0.7).divide(&classes, 1).unwrap().split(0);
        assert_eq!(split.train.iter().filter(|&&example| classes[example] == 0).count(), 7);
        assert_eq!((split.train.len(), split.test.len()), (21, 9));
    }
}
