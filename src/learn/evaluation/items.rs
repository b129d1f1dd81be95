//! Reading a report back from its term, to print, save or plot it.

use super::comparison::SIGNIFICANCE;
use crate::learn::options::finite;
use crate::learn::table::symbol::{Symbol, written};
use crate::term::{Atom, Cell, Heap};

/// A list of `Name(Value, ...)`.
#[derive(Clone, Copy)]
pub struct Items<'heap> {
    pub heap: &'heap Heap,
    pub list: Cell,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Classification,
    Regression,
    Comparison,
    Curve,
}

/// One learner of a comparison.
pub struct Contender<'heap> {
    pub name: String,
    pub report: Items<'heap>,
    pub score: f64,
    /// The learners that it is significantly better than, each with the test's p.
    pub beats: Vec<(String, f64)>,
}

pub struct Point {
    pub share: f64,
    pub examples: f64,
    pub score: f64,
    pub deviation: f64,
}

impl<'heap> Items<'heap> {
    pub fn kind(self) -> Option<Kind> {
        let marks = [
            ("accuracy", Kind::Classification),
            ("r2", Kind::Regression),
            ("comparison", Kind::Comparison),
            ("learning_curve", Kind::Curve),
        ];
        marks.into_iter().find(|(mark, _)| self.get(mark).is_some()).map(|(_, kind)| kind)
    }

    pub fn within(self, list: Cell) -> Items<'heap> {
        Items { list, ..self }
    }

    /// The arguments of each item of this name.
    pub fn all<const N: usize>(
        self,
        name: &str,
    ) -> impl Iterator<Item = [Cell; N]> + use<'heap, N> {
        let name = Atom::new(name);
        self.heap.elements(self.list).filter_map(move |item| self.heap.match_compound(item, name))
    }

    pub fn get(self, name: &str) -> Option<Cell> {
        self.all(name).next().map(|[value]| value)
    }

    pub fn number(self, name: &str) -> Option<f64> {
        finite(self.heap, self.get(name)?)
    }

    pub fn numbers(self, list: Cell) -> Option<Vec<f64>> {
        self.heap.elements(list).map(|number| finite(self.heap, number)).collect()
    }

    /// The sides of each pair in the item `Name([A-B, ...])`.
    pub fn pairs(self, name: &str) -> Option<Vec<[Cell; 2]>> {
        let list = self.heap.expect_list(self.get(name)?).ok()?;
        list.into_iter().map(|pair| self.heap.match_compound(pair, Atom::MINUS)).collect()
    }

    /// A class or a learner as Prolog writes it.
    pub fn name(self, term: Cell) -> String {
        written(self.heap, term)
    }

    /// The same without the quotes of an atom, for a picture or a file.
    pub fn label(self, term: Cell) -> String {
        Symbol::new(self.heap, term).unquoted()
    }

    /// The name of its score.
    pub fn measure(self) -> String {
        let usual = if self.get("rmse").is_some() { "rmse" } else { "accuracy" };
        self.get("comparison").or(self.get("measure")).map_or(usual.into(), |it| self.name(it))
    }

    pub fn score(self) -> f64 {
        self.number(&self.measure()).unwrap_or(0.0)
    }

    pub fn fold_scores(self) -> Vec<f64> {
        self.get("fold_scores").and_then(|list| self.numbers(list)).unwrap_or_default()
    }

    /// Each class with its row of the confusion matrix, unless that was summarised.
    pub fn matrix(self) -> Option<Vec<(Cell, Vec<f64>)>> {
        let rows = self.pairs("confusion")?;
        let row = |&[class, counts]: &[Cell; 2]| {
            Some((class, self.numbers(counts).filter(|counts| counts.len() == rows.len())?))
        };
        rows.iter().map(row).collect()
    }

    /// The entries off the diagonal, the largest first.
    pub fn confusions(self) -> Option<Vec<(Cell, Cell, f64)>> {
        let mut entries = Vec::new();
        if let Some([list]) = self.heap.match_compound(self.get("confusion")?, "commonest") {
            for [actual, predicted, count] in self.within(list).all("confused") {
                entries.push((actual, predicted, finite(self.heap, count)?));
            }
            return Some(entries);
        }
        let matrix = self.matrix()?;
        for (row, (actual, counts)) in matrix.iter().enumerate() {
            let errors = counts.iter().enumerate().filter(|&(at, &count)| at != row && count > 0.0);
            entries.extend(errors.map(|(at, &count)| (*actual, matrix[at].0, count)));
        }
        entries.sort_by(|a, b| b.2.total_cmp(&a.2));
        Some(entries)
    }

    /// The learners of a comparison, the best first.
    pub fn contenders(self) -> Option<Vec<Contender<'heap>>> {
        let (measure, mut contenders) = (self.measure(), Vec::new());
        for [learner, report] in self.all("learner") {
            let beaten = |[better, worse, _, p]: [Cell; 4]| {
                let p = finite(self.heap, p).filter(|&p| p < SIGNIFICANCE)?;
                self.heap.identical(better, learner).then(|| (self.name(worse), p))
            };
            let (report, beats) =
                (self.within(report), self.all("difference").filter_map(beaten).collect());
            contenders.push(Contender {
                name: self.name(learner),
                report,
                score: report.number(&measure)?,
                beats,
            });
        }
        let sign = if measure == "rmse" { 1.0 } else { -1.0 };
        contenders.sort_by(|a, b| (sign * a.score).total_cmp(&(sign * b.score)));
        Some(contenders).filter(|contenders| !contenders.is_empty())
    }

    pub fn points(self) -> Option<Vec<Point>> {
        let point = |args: [Cell; 4]| {
            let [share, examples, score, deviation] = args.map(|arg| finite(self.heap, arg));
            Some(Point { share: share?, examples: examples?, score: score?, deviation: deviation? })
        };
        self.all("point").map(point).collect()
    }
}

impl Contender<'_> {
    pub fn is_better_than(&self, other: &Contender) -> bool {
        self.beats.iter().any(|(name, _)| *name == other.name)
    }
}
