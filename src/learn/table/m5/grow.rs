//! Quinlan's M5: grow a tree that lowers the deviation, fit formulas, prune, and smooth.

use std::collections::BTreeSet;

use super::inputs::{Feature, Input};
use super::regression::{Formula, Regression};
use super::{Leaf, ModelTree};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::observer::Observer;
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::statistics::mean_and_deviation;
use crate::learn::table::branching::Branching;
use crate::learn::table::condition::Condition;
use crate::learn::table::data::{Table, tidy};
use crate::learn::table::predictor::{Predictor, method};
use crate::learn::table::schema::Schema;
use crate::learn::table::tree::MAX_DEPTH;
use crate::term::{Error, Result};
use crate::text::layout::{brief, counted};

pub const M5: Learner = Learner {
    name: "m5",
    help: "A model tree for a numeric class, with linear formulas at its leaves. leaves(constant) \
           gives a regression tree, and max_depth(0) linear regression.",
    options: &["leaves", "max_depth", "prune", "smoothing"],
    new: Constructor::Table(|options, _| method(Settings::new(options)?, Settings::fit)),
};

/// A node with fewer examples, or with less than this share of the root's deviation, is a leaf.
const FEWEST_EXAMPLES: usize = 4;
const LEAST_DEVIATION: f64 = 0.05;
/// Each side of a split has at least one in this many of the examples.
const MOST_LOPSIDED: usize = 5;
/// Rounding a formula may move a prediction by this share of the error on the examples.
const ROUNDING: f64 = 0.01;
/// The squares of larger numbers would overflow.
const LARGEST_TARGET: f64 = 1e150;

struct Settings {
    is_linear: bool,
    max_depth: usize,
    prunes: bool,
    /// A node's formula counts as this many examples against its child's.
    smoothing: f64,
}

struct Node {
    examples: usize,
    formula: Formula,
    fork: Option<Box<(Condition, Node, Node)>>,
    /// The sum of the squared errors, and the number of parameters, of the node as it was pruned.
    errors: f64,
    parameters: usize,
    /// Those that were tested here or below, which the formulas above may use.
    tested: BTreeSet<Feature>,
}

/// The examples of a node: first in any order, and then in the order of each input.
type Rows = Vec<Vec<u32>>;

struct Grower<'a> {
    settings: &'a Settings,
    schema: &'a Schema,
    regression: Regression<'a>,
    observer: &'a mut Observer,
    root_deviation: f64,
}

impl Settings {
    fn new(options: &Options) -> Result<Settings> {
        let is_linear =
            options.choice("leaves", &[("linear", true), ("constant", false)])?.unwrap_or(true);
        Ok(Settings {
            is_linear,
            max_depth: options.count("max_depth", 0..)?.map_or(MAX_DEPTH, |it| it.min(MAX_DEPTH)),
            prunes: options.flag("prune")?.unwrap_or(true),
            smoothing: options.number("smoothing", 0.0..)?.unwrap_or(if is_linear {
                15.0
            } else {
                0.0
            }),
        })
    }

    fn fit(&self, table: &Table, run: &mut Run) -> Result<ModelTree> {
        let is_sound = |targets: &Vec<f64>| targets.iter().all(|it| it.abs() < LARGEST_TARGET);
        let targets = table.targets().filter(is_sound).ok_or_else(|| {
            let cause = "m5 predicts numbers, and the class has other values. Try c45, or name \
                         another column with class(Name)";
            Error::domain("numeric_class", M5.name.into()).because(cause)
        })?;
        let (mut inputs, mut rows) = (Vec::new(), vec![Vec::from_iter(0..table.len() as u32)]);
        for input in table.attributes().filter_map(|at| Input::new(table, at, &targets)) {
            run.monitor.check()?;
            let mut sorted: Vec<(f64, u32)> = input.numbers.iter().copied().zip(0..).collect();
            sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
            rows.push(sorted.into_iter().map(|(_, row)| row).collect());
            inputs.push(input);
        }
        let regression =
            Regression { inputs: &inputs, targets: &targets, monitor: run.monitor.clone() };
        let (_, root_deviation) = mean_and_deviation(targets.iter().copied());
        let (schema, observer) = (&*table.schema, &mut run.observer);
        let root = Grower { settings: self, schema, regression, observer, root_deviation }
            .grow(rows, 0)?;
        let usual = inputs.iter().map(|input| (input.attribute, input.usual)).collect();
        let tolerance = ROUNDING * (root.errors / table.len() as f64).sqrt();
        let size = |at: usize| {
            table.columns[at].finite_levels().iter().fold(0.0, |most, it| it.abs().max(most))
        };
        let largest: Vec<f64> = table.attributes().map(size).collect();
        let mut tree = self.smoothed(root, &mut Vec::new(), &inputs, root_deviation);
        tree.for_each_leaf(&mut |leaf| leaf.shorten(&largest, tolerance));
        let model = ModelTree { usual, tree };
        run.explain(|| model.text(schema));
        Ok(model)
    }

    /// Each leaf's formula is blended with those of the nodes `above` it, from its parent up.
    fn smoothed(
        &self,
        node: Node,
        above: &mut Vec<(Formula, usize)>,
        inputs: &[Input],
        scale: f64,
    ) -> Branching<Leaf> {
        let Node { examples, mut formula, fork, .. } = node;
        if let Some(fork) = fork {
            above.push((formula, examples));
            let (condition, yes, no) = *fork;
            let [yes, no] = [yes, no].map(|child| self.smoothed(child, above, inputs, scale));
            above.pop();
            return Branching::fork(condition, yes, no);
        }
        let mut below = examples;
        for (other, examples) in above.iter().rev() {
            formula.blend(other, self.smoothing / (self.smoothing + below as f64));
            below = *examples;
        }
        let terms = formula.terms.into_iter().filter(|&(_, coefficient)| coefficient != 0.0);
        let terms = terms.map(|(feature, it)| (tidy(it), feature.variable(inputs))).collect();
        let constant =
            if formula.constant.abs() < 1e-12 * scale { 0.0 } else { tidy(formula.constant) };
        Branching::Leaf(Leaf { constant, terms, examples })
    }
}

impl Grower<'_> {
    /// Splits while that lowers the deviation. On the way back, a node whose own formula is
    /// expected to do as well as its subtree becomes a leaf.
    fn grow(&mut self, rows: Rows, depth: usize) -> Result<Node> {
        if depth == self.settings.max_depth || self.observer.monitor.is_out_of_time() {
            return self.leaf(&rows[0], self.all_features(), depth > 0);
        }
        let Some((input, place)) = self.best_split(&rows)? else {
            return self.leaf(&rows[0], BTreeSet::new(), true);
        };
        let (condition, feature, [yes, no]) = self.divide(&rows, input, place);
        let rows = rows.into_iter().next().unwrap_or_default();
        self.observer.question(depth, rows.len(), &condition, self.schema);
        let (yes, no) = (self.grow(yes, depth + 1)?, self.grow(no, depth + 1)?);
        let tested = yes.tested.union(&no.tested).copied().chain([feature]).collect();
        let leaf = self.leaf(&rows, tested, true)?;
        let (errors, parameters) = (yes.errors + no.errors, yes.parameters + no.parameters + 1);
        let as_leaf = expected_error(leaf.errors, leaf.parameters, rows.len());
        let as_tree = expected_error(errors, parameters, rows.len());
        let is_pruned = self.settings.prunes && as_leaf <= as_tree + 1e-5 * self.root_deviation;
        self.observer.pruning(depth, as_leaf, as_tree, is_pruned);
        let fork = Some(Box::new((condition, yes, no)));
        Ok(if is_pruned { leaf } else { Node { fork, errors, parameters, ..leaf } })
    }

    fn all_features(&self) -> BTreeSet<Feature> {
        self.regression.inputs.iter().enumerate().flat_map(|(at, it)| it.features(at)).collect()
    }

    fn leaf(&self, rows: &[u32], tested: BTreeSet<Feature>, simplifies: bool) -> Result<Node> {
        let features: Vec<Feature> =
            tested.iter().copied().filter(|_| self.settings.is_linear).collect();
        let (formula, errors) = self.regression.fit(rows, &features, simplifies)?;
        let parameters = formula.terms.len() + 1;
        Ok(Node { examples: rows.len(), formula, fork: None, errors, parameters, tested })
    }

    /// The input, and the place in its order, at which a split leaves the least deviation.
    fn best_split(&self, rows: &Rows) -> Result<Option<(usize, usize)>> {
        let (Regression { inputs, targets, monitor }, count) = (&self.regression, rows[0].len());
        let (mean, deviation) =
            mean_and_deviation(rows[0].iter().map(|&row| targets[row as usize]));
        if count < FEWEST_EXAMPLES || deviation <= LEAST_DEVIATION * self.root_deviation {
            return Ok(None);
        }
        // A side's deviation times its size, from its sums around the node's mean.
        let spread = |size: usize, sum: f64, squares: f64| {
            (size as f64 * squares - sum * sum).max(0.0).sqrt()
        };
        let (all_squares, fewest) =
            (deviation * deviation * count as f64, (count / MOST_LOPSIDED).max(2));
        let (mut best, mut least) = (None, deviation * count as f64);
        for (at, (input, order)) in inputs.iter().zip(&rows[1..]).enumerate() {
            monitor.check()?;
            let (mut sum, mut squares) = (0.0, 0.0);
            for (place, pair) in (1..=count - fewest).zip(order.windows(2)) {
                let offset = targets[pair[0] as usize] - mean;
                (sum, squares) = (sum + offset, squares + offset * offset);
                if place >= fewest
                    && input.numbers[pair[0] as usize] < input.numbers[pair[1] as usize]
                {
                    let left = spread(place, sum, squares)
                        + spread(count - place, sum, all_squares - squares);
                    if left < least * (1.0 - 1e-9) {
                        (best, least) = (Some((at, place)), left);
                    }
                }
            }
        }
        Ok(best)
    }

    fn divide(&self, rows: &Rows, at: usize, place: usize) -> (Condition, Feature, [Rows; 2]) {
        let input = &self.regression.inputs[at];
        let [low, high] = [place - 1, place].map(|it| input.numbers[rows[1 + at][it] as usize]);
        let (condition, feature) = input.question(at, low, high);
        let part =
            |order: &Vec<u32>| order.iter().partition(|&&row| input.numbers[row as usize] <= low);
        let (yes, no) = rows.iter().map(part).unzip();
        (condition, feature, [yes, no])
    }
}

/// The root mean squared error, raised for what so many parameters can fit by chance.
fn expected_error(errors: f64, parameters: usize, examples: usize) -> f64 {
    let (parameters, examples) = (parameters as f64, examples as f64);
    let optimism = if examples > parameters {
        (examples + 2.0 * parameters) / (examples - parameters)
    } else {
        10.0
    };
    (errors / examples).sqrt() * optimism
}

impl Observer {
    fn question(&mut self, depth: usize, examples: usize, condition: &Condition, schema: &Schema) {
        let indent = 2 * depth;
        self.explain(|| {
            format!(
                "{:indent$}Split {} on {}",
                "",
                counted(examples, "example"),
                condition.text(schema)
            )
        });
    }

    fn pruning(&mut self, depth: usize, as_leaf: f64, as_tree: f64, is_pruned: bool) {
        let (indent, verdict) = (2 * depth, if is_pruned { "a leaf" } else { "kept" });
        self.explain(|| {
            let (as_tree, as_leaf) = (brief(as_tree), brief(as_leaf));
            format!(
                "{:indent$}Expect an error of {as_tree}, or {as_leaf} by one formula: {verdict}",
                ""
            )
        });
    }
}
