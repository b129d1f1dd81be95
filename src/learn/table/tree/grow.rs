//! Top-down induction: choose a test, divide the examples, and do the same for each part.

use super::prune::Pruning;
use super::split::{Criterion, Split, Splitter};
use super::{MAX_DEPTH, Node, Test};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, conditions_text};
use crate::learn::table::data::{TOLERANCE, Table};
use crate::learn::table::information::{Case, Tally, all_cases, entropy};
use crate::learn::table::predictor::method;
use crate::learn::table::schema::Schema;
use crate::term::Result;
use crate::text::layout::aligned;

const OPTIONS: &[&str] = &["criterion", "order", "prune", "min_leaf"];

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
    /// As C4.5 does, charge for thresholds, and pass over tests of no or below average gain.
    is_cautious: bool,
}

impl Settings {
    pub const ID3: Settings = Settings {
        criterion: Criterion::Gain,
        order: Vec::new(),
        pruning: Pruning::None,
        min_leaf: 1,
        is_cautious: false,
    };

    pub const C45: Settings = Settings {
        criterion: Criterion::GainRatio,
        order: Vec::new(),
        pruning: Pruning::Pessimistic(0.25),
        min_leaf: 2,
        is_cautious: true,
    };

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
            ..self
        })
    }

    fn splitter<'a>(&self, table: &'a Table) -> Splitter<'a> {
        let Settings { criterion, is_cautious, .. } = *self;
        let min_leaf = self.min_leaf as f64;
        Splitter { table, criterion, min_leaf, is_cautious, tally: Tally::default() }
    }

    fn choose<'a>(&self, splits: &'a [Split]) -> Option<&'a Split> {
        let on = |&attribute: &usize| splits.iter().find(|split| split.attribute == attribute);
        let average = splits.iter().map(|split| split.gain).sum::<f64>() / splits.len() as f64;
        let is_fair = |split: &&Split| {
            !self.is_cautious || (split.gain > TOLERANCE && split.gain >= average - 1e-3)
        };
        self.order.iter().find_map(on).or_else(|| {
            let better = |best: &'a Split, split: &'a Split| {
                if split.score > best.score + TOLERANCE { split } else { best }
            };
            splits.iter().filter(is_fair).reduce(better)
        })
    }
}

pub fn grow(settings: &Settings, table: &Table, run: &mut Run) -> Result<Node> {
    let splitter = settings.splitter(table);
    let mut grower = Grower { table, settings, splitter, run, path: Vec::new(), placed: 0.0 };
    let mut tree = grower.node(all_cases(table), 0)?;
    settings.pruning.prune(&mut tree, table, run)?;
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
        Test::Values(..) => None,
    }
}

fn root_split(table: &Table, attribute: usize) -> Option<Split> {
    Settings::ID3.splitter(table).split(attribute, &all_cases(table), table.len() as f64)
}

struct Grower<'a> {
    table: &'a Table,
    settings: &'a Settings,
    splitter: Splitter<'a>,
    run: &'a mut Run,
    /// The branches taken from the root.
    path: Vec<Condition>,
    /// The weight of the leaves so far.
    placed: f64,
}

impl Grower<'_> {
    fn node(&mut self, cases: Vec<Case>, parent_class: u32) -> Result<Node> {
        let mut node = Node::leaf(self.table, &cases, parent_class);
        let Some((test, parts)) = self.divide(&node, cases)? else {
            self.placed += node.weight();
            return Ok(node);
        };
        for (branch, part) in parts.into_iter().enumerate() {
            self.path.push(test.condition(branch));
            node.children.push(self.node(part, node.class)?);
            self.path.pop();
        }
        node.test = Some(test);
        Ok(node)
    }

    /// The test for a node and the cases of its branches, unless it is to be a leaf.
    fn divide(&mut self, node: &Node, cases: Vec<Case>) -> Result<Option<(Test, Vec<Vec<Case>>)>> {
        let (table, pruning, depth) = (self.table, self.settings.pruning, self.path.len());
        let schema = &table.schema;
        self.run.monitor.check()?;
        if cases.len() > 1000 {
            let percent = 100.0 * self.placed / table.len() as f64;
            self.run
                .monitor
                .progress(&format!("growing a tree: {percent:.0}% of the examples placed"));
        }
        self.run.explain(|| {
            let place =
                if depth == 0 { "the root".into() } else { conditions_text(&self.path, schema) };
            let (counts, entropy) = (schema.counts_text(&node.counts), entropy(&node.counts));
            format!("At {place}: {counts}; entropy {entropy:.4}")
        });
        let leaf = |run: &mut Run, reason: &str| {
            run.explain(|| format!("  Leaf {}{reason}", schema.classes[node.class]));
            Ok(None)
        };
        if node.is_pure() {
            return leaf(self.run, "");
        }
        if depth == MAX_DEPTH || pruning.is_pure_enough(node, depth) {
            return leaf(self.run, ", for this depth");
        }

        let is_open = |&attribute: &usize| {
            !self.path.iter().any(|taken| matches!(taken, Condition::Is(at, _) if *at == attribute))
        };
        let split = |attribute| self.splitter.split(attribute, &cases, node.weight());
        let splits: Vec<Split> = table.attributes().filter(is_open).filter_map(split).collect();
        if !splits.is_empty() {
            self.run.explain(|| scores_text(table, &splits, self.settings.criterion));
        }
        let Some(best) = self.settings.choose(&splits) else {
            return leaf(self.run, ", as no test separates the examples");
        };
        let test = best.test(table);
        let parts = test.partition(table, &cases);
        if pruning.is_chance(table, node, &parts) {
            return leaf(self.run, ", as the best split is not significant");
        }
        self.run.explain(|| format!("  Split on {}", schema.name(best.attribute)));
        Ok(Some((test, parts)))
    }
}

fn scores_text(table: &Table, splits: &[Split], criterion: Criterion) -> String {
    let row = |split: &Split| {
        let label = match split.test(table) {
            Test::Values(attribute, _) => table.schema.name(attribute).to_string(),
            threshold => threshold.condition(0).text(&table.schema),
        };
        let gain = split.gain.max(0.0);
        let scores = match criterion {
            Criterion::Gain => format!("gain {gain:.4}"),
            Criterion::GainRatio => format!("gain {gain:.4}  ratio {:.4}", split.score.max(0.0)),
            Criterion::Gini => format!("Gini gain {gain:.4}"),
        };
        vec![format!("  {label}"), scores]
    };
    aligned(&splits.iter().map(row).collect::<Vec<_>>(), 2)
}
