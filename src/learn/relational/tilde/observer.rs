//! Growing and pruning a logical tree, as `explain(true)` and the progress line tell it.

use super::Tilde;
use super::query::{Query, Step};
use super::split::Split;
use super::tree::Node;
use super::{terms, text};
use crate::learn::table::information::total;
use crate::learn::table::tree::Stop;
use crate::text::layout::aligned;

type Tree = Node<Vec<Step>>;

impl Tilde<'_, '_, '_> {
    pub(super) fn tell_arrival(&mut self, node: &Tree, depth: usize) {
        let examples = total(&node.counts);
        self.run.monitor.progress(&format!("growing a tree: {examples} examples at depth {depth}"));
        self.run
            .explain(|| format!("At depth {depth}: {}", text::counts(self.problem.schema(), node)));
    }

    /// The gain and the cost of each test, in bits for each example.
    pub(super) fn tell_splits(&mut self, query: &Query, splits: &[Split]) {
        let row = |split: &Split| {
            let examples = (split.yes.len() + split.no.len()) as f64;
            let (gain, cost) = (split.gain / examples, split.cost() / examples);
            let test = terms::test_text(self.problem, query, &split.steps);
            vec![format!("  gain {gain:.4}"), format!("cost {cost:.4}"), test]
        };
        if !splits.is_empty() {
            self.run.explain(|| aligned(&Vec::from_iter(splits.iter().map(row)), 3));
        }
    }

    pub(super) fn tell_leaf(&mut self, leaf: Tree, reason: Stop) -> Tree {
        self.run.explain(|| {
            format!(
                "  Leaf {}{}",
                text::answer(self.problem.schema(), self.problem.source(), &leaf),
                reason.text()
            )
        });
        leaf
    }

    pub(super) fn tell_pruning(
        &mut self,
        node: &Tree,
        as_tree: f64,
        as_leaf: f64,
        is_pruned: bool,
    ) {
        self.run.explain(|| {
            let (counts, verdict) = (
                text::counts(self.problem.schema(), node),
                if is_pruned { "a leaf" } else { "kept" },
            );
            format!(
                "Pruning ({counts}): expect {as_tree:.2} errors, {as_leaf:.2} as a leaf: {verdict}"
            )
        });
    }
}
