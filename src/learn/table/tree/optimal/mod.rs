//! The best binary tree of a bounded depth, by branch and bound as in DL8.5 and MurTree.

mod candidates;
mod depth_two;
mod search;

use self::candidates::{Candidate, Candidates};
use self::search::{Search, Shape};
use super::{Node, Settings, grow};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::data::Table;
use crate::learn::table::information::{Case, all_cases, total};
use crate::learn::table::predictor::method;
use crate::term::Result;
use crate::text::layout::{counted, rounded};

pub const OPTIMAL_TREE: Learner = Learner {
    name: "optimal_tree",
    help: "The binary tree of at most max_depth(4) with the least errors + split_cost(0.01) × rows \
           × splits. It says whether that is proved, or what limited the search.",
    options: &["max_depth", "split_cost", "max_thresholds", "budget"],
    new: Constructor::Table(|options, _| method(OptimalTree::new(options)?, OptimalTree::fit)),
};

const DEEPEST: usize = 20;
/// In millions of steps, each of a few instructions.
const BUDGET: usize = 5000;

struct OptimalTree {
    max_depth: usize,
    split_cost: f64,
    max_thresholds: Option<usize>,
    budget: usize,
}

impl OptimalTree {
    fn new(options: &Options) -> Result<OptimalTree> {
        Ok(OptimalTree {
            max_depth: options.count("max_depth", 0..=DEEPEST)?.unwrap_or(4),
            split_cost: options.number("split_cost", 0.0..=1.0)?.unwrap_or(0.01),
            max_thresholds: options.count("max_thresholds", 1..)?,
            budget: options.count("budget", 1..)?.unwrap_or(BUDGET),
        })
    }

    fn fit(&self, table: &Table, run: &mut Run) -> Result<Node> {
        let greedy = || grow(&Settings::binary(self.max_depth), table, &mut run.silenced());
        let candidates = Candidates::new(table, self.split_cost, self.max_thresholds, greedy)?;
        let tests = counted(candidates.tests.len(), "test");
        run.explain(|| format!("The search chooses among {tests}."));
        // Twice as many short counts fit in a vector register.
        let (shape, is_complete) = if candidates.weights.iter().sum::<i64>() <= i16::MAX.into() {
            self.search::<i16>(&candidates, run)?
        } else {
            self.search::<i32>(&candidates, run)?
        };
        let tree = build(&shape, &candidates, &all_cases(table), 0);

        let mut limits = Vec::new();
        if let Some(most) = candidates.threshold_cap {
            limits.push(format!("max_thresholds({most})"));
        }
        if !is_complete {
            limits.push(if run.monitor.was_cut_short() {
                "time_limit".into()
            } else {
                format!("budget({})", self.budget)
            });
        }
        let summary = summary(&tree, table);
        run.note(match limits.is_empty() {
            true => {
                format!("The tree is proved optimal up to depth {}: {summary}.", self.max_depth)
            }
            false => format!(
                "The tree is the best found: {summary}. The search was limited by {}.",
                limits.join(" and ")
            ),
        });
        Ok(tree)
    }

    /// The best tree of each depth is a bound for the next. Also says whether the search ended.
    fn search<C: depth_two::Count>(
        &self,
        candidates: &Candidates,
        run: &mut Run,
    ) -> Result<(Shape, bool)> {
        let budget = (self.budget as u64).saturating_mul(1_000_000);
        let mut search = Search::<C>::new(candidates, self.split_cost, budget, run.monitor.clone());
        let (rows, cases) = (candidates.table.all_rows(), all_cases(candidates.table));
        let describe = |search: &Search<C>, shape: &Shape| {
            summary(&build(&search.expand(shape, &rows), candidates, &cases, 0), candidates.table)
        };
        let mut best = search.greedy(&rows, self.max_depth)?;
        run.explain(|| format!("A greedy tree has {}.", describe(&search, &best.shape)));
        for depth in self.max_depth.min(3)..=self.max_depth {
            run.monitor.progress(&format!("searching trees of depth {depth}"));
            let found = search.solve(&rows, None, depth, best.cost)?.best;
            if found.cost < best.cost {
                best = found;
            }
            run.explain(|| {
                format!(
                    "After the trees of depth {depth}, the best has {}.",
                    describe(&search, &best.shape)
                )
            });
        }
        Ok((search.expand(&best.shape, &rows), !search.is_cut_short))
    }
}

fn summary(tree: &Node, table: &Table) -> String {
    let errors = total(&Vec::from_iter(tree.rules().iter().map(|it| it.right_and_wrong().1)));
    // Weights may have been scaled, which leaves a share as it was.
    let errors = if table.weights.is_empty() {
        counted(errors.round() as usize, "error")
    } else {
        format!("a weighted error of {}%", rounded(100.0 * errors / tree.weight(), 2))
    };
    format!("{errors} and {}", counted(tree.leaves() - 1, "split"))
}

fn build(shape: &Shape, candidates: &Candidates, cases: &[Case], parent_class: u32) -> Node {
    let mut node = Node::leaf(candidates.table, cases, parent_class);
    if let Shape::Split(test, sides) = shape {
        let Candidate { test, is_reversed, .. } = &candidates.tests[*test];
        let [first, second] = &**sides;
        let sides = if *is_reversed { [second, first] } else { [first, second] };
        let parts = sides.into_iter().zip(test.partition(candidates.table, cases));
        node.children =
            parts.map(|(side, part)| build(side, candidates, &part, node.class)).collect();
        node.test = Some(test.clone());
    }
    node
}
