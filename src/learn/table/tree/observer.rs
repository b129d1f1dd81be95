//! Growing and pruning a tree, as `explain(true)` and the progress line tell it.

use super::split::{Criterion, Split};
use super::{Node, Test};
use crate::learn::run::Run;
use crate::learn::table::condition::{Condition, conditions_text};
use crate::learn::table::data::Table;
use crate::learn::table::information::entropy;
use crate::text::layout::aligned;

/// Why a node is a leaf.
pub enum Stop {
    Pure,
    Depth,
    NoTest,
    NotSignificant,
    OutOfTime,
}

impl Stop {
    /// What follows the leaf's answer.
    pub fn text(&self) -> &'static str {
        match self {
            Stop::Pure => "",
            Stop::Depth => ", for this depth",
            Stop::NoTest => ", as no test separates the examples",
            Stop::NotSignificant => ", as the best split is not significant",
            Stop::OutOfTime => ", as time is up",
        }
    }
}

pub struct TreeObserver<'a> {
    table: &'a Table,
    pub run: &'a mut Run,
    /// The weight of the leaves so far.
    placed: f64,
}

impl<'a> TreeObserver<'a> {
    pub fn new(table: &'a Table, run: &'a mut Run) -> TreeObserver<'a> {
        TreeObserver { table, run, placed: 0.0 }
    }

    pub fn arrive(&mut self, path: &[Condition], node: &Node) {
        if node.weight() > 1000.0 {
            let percent = 100.0 * self.placed / self.table.len() as f64;
            let line = format!("growing a tree: {percent:.0}% of the examples placed");
            self.run.monitor.progress(&line);
        }
        self.run.explain(|| {
            let schema = &self.table.schema;
            let place = if path.is_empty() { "the root" } else { &conditions_text(path, schema) };
            let (counts, entropy) = (schema.counts_text(&node.counts), entropy(&node.counts));
            format!("At {place}: {counts}; entropy {entropy:.4}")
        });
    }

    pub fn scores(&mut self, splits: &[Split], criterion: Criterion) {
        if !splits.is_empty() {
            self.run.explain(|| scores_text(self.table, splits, criterion));
        }
    }

    pub fn split(&mut self, test: &Test) {
        self.run.explain(|| format!("  Split on {}", self.table.schema.name(test.attribute())));
    }

    pub fn leaf(&mut self, node: Node, reason: Stop) -> Node {
        let reason = reason.text();
        self.placed += node.weight();
        self.run.explain(|| format!("  Leaf {}{reason}", self.table.schema.classes[node.class]));
        node
    }

    /// What pruning does with an inner node, and the `figures` that it goes by.
    pub fn prune(&mut self, node: &Node, verdict: &str, figures: std::fmt::Arguments) {
        let (Some(test), schema) = (&node.test, &self.table.schema) else { return };
        self.run.explain(|| {
            let (name, counts) = (schema.name(test.attribute()), schema.counts_text(&node.counts));
            format!("Pruning {name} ({counts}): {figures}: {verdict}")
        });
    }
}

fn scores_text(table: &Table, splits: &[Split], criterion: Criterion) -> String {
    let row = |split: &Split| {
        let label = match split.test(table) {
            Test::Values(attribute, _) => table.schema.name(attribute).to_string(),
            binary => binary.condition(0).text(&table.schema),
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
