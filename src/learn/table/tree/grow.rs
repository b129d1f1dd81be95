//! Top-down induction: choose a test, divide the examples, and do the same for each part.

use super::observer::{Stop, TreeObserver};
use super::prune::Pruning;
use super::split::{Criterion, Split, Splitter};
use super::{MAX_DEPTH, Node, Test};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::condition::Condition;
use crate::learn::table::data::{TOLERANCE, Table};
use crate::learn::table::information::{Case, Tally, all_cases};
use crate::learn::table::predictor::method;
use crate::learn::table::schema::Schema;
use crate::term::Result;

/// C4.5 takes a gain this far below the average to be average.
const NEAR_AVERAGE: f64 = 1e-3;
const OPTIONS: &[&str] = &["criterion", "order", "prune", "min_leaf", "max_depth", "splits"];

pub const ID3: Learner = Learner {
    name: "id3",
    help: "A decision tree by information gain, unpruned.",
    options: OPTIONS,
    new: Constructor::Table(|options, schema| method(Settings::ID3.with(options, schema)?, grow)),
};

pub const C45: Learner = Learner {
    name: "c45",
    help: "A decision tree by gain ratio, pruned pessimistically.",
    options: OPTIONS,
    new: Constructor::Table(|options, schema| method(Settings::C45.with(options, schema)?, grow)),
};

#[derive(Clone)]
pub struct Settings {
    criterion: Criterion,
    /// Attributes to branch on first, whatever their gain.
    order: Vec<usize>,
    pruning: Pruning,
    min_leaf: usize,
    max_depth: usize,
    /// Whether a nominal attribute is split into one value and the rest.
    is_binary: bool,
    /// As C4.5 does, charge for thresholds, and pass over tests of no or below average gain.
    is_cautious: bool,
}

impl Settings {
    pub const ID3: Settings = Settings {
        criterion: Criterion::Gain,
        order: Vec::new(),
        pruning: Pruning::None,
        min_leaf: 1,
        max_depth: MAX_DEPTH,
        is_binary: false,
        is_cautious: false,
    };

    pub const C45: Settings = Settings {
        criterion: Criterion::GainRatio,
        order: Vec::new(),
        pruning: Pruning::C45,
        min_leaf: 2,
        max_depth: MAX_DEPTH,
        is_binary: false,
        is_cautious: true,
    };

    /// A greedy tree of the kind that `optimal_tree` seeks.
    pub(super) fn binary(max_depth: usize) -> Settings {
        Settings { criterion: Criterion::Gini, max_depth, is_binary: true, ..Settings::ID3 }
    }

    pub fn with(self, options: &Options, schema: &Schema) -> Result<Settings> {
        use Criterion::{Gain, GainRatio, Gini};
        let criteria = [("gain", Gain), ("gain_ratio", GainRatio), ("gini", Gini)];
        let order = options.list("order").into_iter();
        let pruning = options.get("prune").map(|how| Pruning::from_term(options.heap, how));
        Ok(Settings {
            criterion: options.choice("criterion", &criteria)?.unwrap_or(self.criterion),
            order: order
                .map(|it| schema.expect_attribute(options.heap, it))
                .collect::<Result<_>>()?,
            pruning: pruning.transpose()?.unwrap_or(self.pruning),
            min_leaf: options.count("min_leaf", 1..)?.unwrap_or(self.min_leaf),
            max_depth: options.count("max_depth", 0..)?.map_or(MAX_DEPTH, |it| it.min(MAX_DEPTH)),
            is_binary: options
                .choice("splits", &[("multiway", false), ("binary", true)])?
                .unwrap_or(self.is_binary),
            ..self
        })
    }

    fn splitter<'a>(&self, table: &'a Table) -> Splitter<'a> {
        let Settings { criterion, is_cautious, .. } = *self;
        let min_leaf = self.min_leaf as f64;
        Splitter { table, criterion, min_leaf, is_cautious, tally: Tally::default() }
    }

    /// The split that `order` asks for, or else the first of those with the highest score.
    fn choose<'a>(&self, splits: &'a [Split]) -> Option<&'a Split> {
        for &attribute in &self.order {
            let own = splits.iter().filter(|split| split.attribute == attribute);
            let best = own.reduce(|a, b| if b.score > a.score + TOLERANCE { b } else { a });
            if best.is_some() {
                return best;
            }
        }
        let average = splits.iter().map(|split| split.gain).sum::<f64>() / splits.len() as f64;
        let mut best: Option<&Split> = None;
        for split in splits {
            let has_average_gain = split.gain > TOLERANCE && split.gain >= average - NEAR_AVERAGE;
            if (has_average_gain || !self.is_cautious)
                && best.is_none_or(|best| split.score > best.score + TOLERANCE)
            {
                best = Some(split);
            }
        }
        best
    }
}

pub fn grow(settings: &Settings, table: &Table, run: &mut Run) -> Result<Node> {
    let (growing, held_out) = settings.pruning.hold_out(table, run);
    let (splitter, observer) = (settings.splitter(table), TreeObserver::new(table, run));
    let mut grower = Grower { table, settings, splitter, observer, path: Vec::new() };
    let mut tree = grower.induce(growing, 0)?;
    settings.pruning.prune(&mut tree, table, &held_out, run)?;
    Ok(tree)
}

/// The attribute that ID3 would test at the root.
pub fn choose_attribute(table: &Table) -> Option<usize> {
    let (cases, mut splitter) = (all_cases(table), Settings::ID3.splitter(table));
    let split = |attribute| splitter.split(attribute, &cases, table.len() as f64);
    let splits: Vec<Split> = table.attributes().filter_map(split).collect();
    Settings::ID3.choose(&splits).map(|best| best.attribute).filter(|_| table.class_count() > 1)
}

/// The information gain of an attribute, at its best threshold if it is numeric.
pub fn gain(table: &Table, attribute: usize) -> f64 {
    root_split(table, attribute).map(|it| it.gain).filter(|&gain| gain > TOLERANCE).unwrap_or(0.0)
}

pub fn best_threshold(table: &Table, attribute: usize) -> Option<f64> {
    match root_split(table, attribute)?.test(table) {
        Test::Threshold(_, threshold) => Some(threshold),
        Test::Values(..) | Test::Holds(..) => None,
    }
}

fn root_split(table: &Table, attribute: usize) -> Option<Split> {
    Settings::ID3.splitter(table).split(attribute, &all_cases(table), table.len() as f64)
}

struct Grower<'a> {
    table: &'a Table,
    settings: &'a Settings,
    splitter: Splitter<'a>,
    observer: TreeObserver<'a>,
    /// The branches taken from the root.
    path: Vec<Condition>,
}

impl Grower<'_> {
    /// Quinlan's ID3: stop at a leaf, or else split on the best attribute and grow each branch.
    /// A case is an example with a weight. With none, the class is the parent's, `default_class`.
    fn induce(&mut self, cases: Vec<Case>, default_class: u32) -> Result<Node> {
        // Every node starts as a leaf of its commonest class.
        let mut node = Node::leaf(self.table, &cases, default_class);
        self.observer.arrive(&self.path, &node);
        if let Some(reason) = self.reason_to_stop(&node) {
            return Ok(self.observer.leaf(node, reason));
        }
        let splits = self.candidate_splits(&node, &cases)?;
        let Some(best) = self.settings.choose(&splits) else {
            return Ok(self.observer.leaf(node, Stop::NoTest));
        };
        let test = best.test(self.table);
        let branches = test.partition(self.table, &cases);
        if self.settings.pruning.is_chance(self.table, &node, &branches) {
            return Ok(self.observer.leaf(node, Stop::NotSignificant));
        }
        self.observer.split(&test);
        // The branches have copies, and these would be held all the way down.
        drop(cases);
        for (branch, cases) in branches.into_iter().enumerate() {
            self.path.push(test.condition(branch));
            node.children.push(self.induce(cases, node.class)?);
            self.path.pop();
        }
        Ok(Node { test: Some(test), ..node })
    }

    fn reason_to_stop(&self, node: &Node) -> Option<Stop> {
        let depth = self.path.len();
        if node.is_pure() {
            Some(Stop::Pure)
        } else if depth == self.settings.max_depth
            || self.settings.pruning.is_pure_enough(node, depth)
        {
            Some(Stop::Depth)
        } else if self.observer.run.monitor.is_out_of_time() {
            Some(Stop::OutOfTime)
        } else {
            None
        }
    }

    /// The best split on each attribute that the path has not yet fixed.
    fn candidate_splits(&mut self, node: &Node, cases: &[Case]) -> Result<Vec<Split>> {
        let mut splits = Vec::new();
        for attribute in self.table.attributes() {
            self.observer.run.monitor.check()?;
            if self.path.iter().any(|it| matches!(it, Condition::Is(at, _) if *at == attribute)) {
                continue;
            }
            // The first threshold that `order` asks for need not pay for itself.
            let is_cut =
                |it: &Condition| matches!(it, Condition::Compare(at, ..) if *at == attribute);
            let is_due = self.settings.order.contains(&attribute) && !self.path.iter().any(is_cut);
            self.splitter.is_cautious = self.settings.is_cautious && !is_due;
            if self.settings.is_binary && !self.table.is_numeric(attribute) {
                splits.extend(self.splitter.binary_splits(attribute, cases, &node.counts));
            } else {
                splits.extend(self.splitter.split(attribute, cases, node.weight()));
            }
        }
        self.observer.scores(&splits, self.settings.criterion);
        Ok(splits)
    }
}
