//! The ways to keep a tree from fitting noise.

use rand::RngExt;
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::gamma::gamma_ur;

use super::Node;
use super::observer::TreeObserver;
use crate::learn::evaluation::Plan;
use crate::learn::monitor::Monitor;
use crate::learn::options::{finite, unknown};
use crate::learn::run::Run;
use crate::learn::table::data::{TOLERANCE, Table, majority};
use crate::learn::table::information::{Case, all_cases, class_counts, total};
use crate::term::{Cell, Error, Heap, Result, Term};

#[derive(Clone, Copy)]
pub enum Pruning {
    None,
    DepthRatio(f64),
    ChiSquare(f64),
    MinError,
    /// It holds out this share of the examples.
    ReducedError(f64),
    Pessimistic(f64),
}

impl Pruning {
    /// The default of C4.5.
    pub const C45: Pruning = Pruning::Pessimistic(0.25);

    pub fn from_term(heap: &Heap, how: Cell) -> Result<Pruning> {
        let share = |cell: Cell, most: f64| {
            finite(heap, cell).filter(|&share| share > 0.0 && share <= most).ok_or_else(|| {
                Error::domain("pruning", how)
                    .because(format!("it takes a number above 0, up to {most}"))
            })
        };
        match heap.view(how) {
            Term::Atom(name) if name == "none" => Ok(Pruning::None),
            Term::Atom(name) if name == "min_error" => Ok(Pruning::MinError),
            Term::Atom(name) if name == "reduced_error" => Ok(Pruning::ReducedError(1.0 / 3.0)),
            Term::Compound(name, &[a]) if name == "reduced_error" => {
                share(a, 0.9).map(Self::ReducedError)
            }
            Term::Compound(name, &[a]) if name == "depth_ratio" => {
                share(a, 1.0).map(Self::DepthRatio)
            }
            Term::Compound(name, &[a]) if name == "chi_square" => {
                share(a, 1.0).map(Self::ChiSquare)
            }
            Term::Compound(name, &[a]) if name == "pessimistic" => {
                share(a, 1.0).map(Self::Pessimistic)
            }
            _ => {
                let ways = [
                    "none",
                    "depth_ratio(A)",
                    "chi_square(Alpha)",
                    "min_error",
                    "reduced_error",
                    "pessimistic(CF)",
                ];
                Err(unknown(heap, "pruning", how, &ways))
            }
        }
    }

    pub(super) fn is_pure_enough(self, node: &Node, depth: usize) -> bool {
        let Pruning::DepthRatio(ratio) = self else { return false };
        1.0 - node.errors() / node.weight() >= ratio.powi(depth as i32) - TOLERANCE
    }

    /// Whether chance alone could well have divided the classes as `parts` does.
    pub(super) fn is_chance(self, table: &Table, node: &Node, parts: &[Vec<Case>]) -> bool {
        let Pruning::ChiSquare(alpha) = self else { return false };
        let parts = parts.iter().filter(|part| !part.is_empty());
        let classes = (0..node.counts.len()).filter(|&class| node.counts[class] > 0.0);
        let mut statistic = 0.0;
        for counts in parts.clone().map(|part| class_counts(table, part)) {
            for class in classes.clone() {
                let expected = node.counts[class] * total(&counts) / node.weight();
                statistic += (counts[class] - expected).powi(2) / expected;
            }
        }
        let freedom = (parts.count() - 1) * (classes.count() - 1);
        statistic < TOLERANCE || gamma_ur(freedom as f64 / 2.0, statistic / 2.0) > alpha
    }

    /// The cases to grow the tree on, and those that are held out to prune it by.
    pub(super) fn hold_out(self, table: &Table, run: &mut Run) -> (Vec<Case>, Vec<Case>) {
        let cases = all_cases(table);
        let Pruning::ReducedError(share) = self else { return (cases, Vec::new()) };
        let Ok(folds) = Plan::Holdout(1.0 - share).divide(&table.classes, run.random.random())
        else {
            return (cases, Vec::new());
        };
        cases.into_iter().partition(|case| folds.fold_of[case.row as usize] != 0)
    }

    /// Prunes a grown tree from the leaves up.
    pub(super) fn prune(
        self,
        tree: &mut Node,
        table: &Table,
        held_out: &[Case],
        run: &mut Run,
    ) -> Result<()> {
        let mut observer = TreeObserver::new(table, run);
        match self {
            Pruning::MinError => _ = min_error(tree, table.class_count() as f64, &mut observer),
            Pruning::ReducedError(_) => {
                reduced_error(tree, table, held_out, &mut observer)?;
                refit(tree, table, &all_cases(table), 0, &observer.run.monitor)?;
            }
            Pruning::Pessimistic(confidence) => {
                let pessimism = Pessimism::new(confidence);
                let mut pruner = PessimisticPruner { table, pessimism, observer };
                pruner.prune(tree, &all_cases(table), 0)?;
            }
            Pruning::None | Pruning::DepthRatio(_) | Pruning::ChiSquare(_) => {}
        }
        Ok(())
    }
}

/// Niblett and Bratko's method. Gives the node's error rate after pruning.
fn min_error(node: &mut Node, classes: f64, observer: &mut TreeObserver) -> f64 {
    let weight = node.weight();
    let fixed = (node.errors() + classes - 1.0) / (weight + classes);
    if node.test.is_none() {
        return fixed;
    }
    let children = node.children.iter_mut();
    let backed_up: f64 =
        children.map(|it| it.weight() / weight * min_error(it, classes, observer)).sum();
    let is_pruned = fixed <= backed_up + TOLERANCE;
    let figures = format_args!("static error {fixed:.4}, backed-up error {backed_up:.4}");
    observer.prune(node, if is_pruned { "a leaf" } else { "kept" }, figures);
    if is_pruned {
        node.make_leaf();
    }
    fixed.min(backed_up)
}

/// Quinlan's reduced-error pruning: a node becomes a leaf unless that would get more of the
/// held-out cases wrong. Gives the weight of those that it then gets wrong.
fn reduced_error(
    node: &mut Node,
    table: &Table,
    held_out: &[Case],
    observer: &mut TreeObserver,
) -> Result<f64> {
    let wrong = held_out.iter().filter(|case| case.class != node.class);
    let as_leaf = wrong.fold(0.0, |sum, case| sum + case.weight);
    let Some(test) = &node.test else { return Ok(as_leaf) };
    observer.run.monitor.check()?;
    let mut as_tree = 0.0;
    for (child, part) in node.children.iter_mut().zip(test.partition(table, held_out)) {
        as_tree += reduced_error(child, table, &part, observer)?;
    }
    let is_pruned = as_leaf <= as_tree + TOLERANCE;
    let figures = format_args!("{as_tree:.1} held-out errors, {as_leaf:.1} as a leaf");
    observer.prune(node, if is_pruned { "a leaf" } else { "kept" }, figures);
    if is_pruned {
        node.make_leaf();
    }
    Ok(as_leaf.min(as_tree))
}

/// Keeps a tree's tests, and takes its counts and classes from `cases`.
fn refit(
    node: &mut Node,
    table: &Table,
    cases: &[Case],
    parent_class: u32,
    monitor: &Monitor,
) -> Result<()> {
    let Node { counts, class, .. } = Node::leaf(table, cases, parent_class);
    (node.counts, node.class) = (counts, class);
    let Some(test) = &node.test else { return monitor.check() };
    let mut branches = node.children.iter_mut().zip(test.partition(table, cases));
    branches.try_for_each(|(child, part)| refit(child, table, &part, class, monitor))
}

/// C4.5's method.
struct PessimisticPruner<'a> {
    table: &'a Table,
    pessimism: Pessimism,
    observer: TreeObserver<'a>,
}

impl PessimisticPruner<'_> {
    /// Keeps the node, makes it a leaf, or raises its largest branch into its place. Gives the
    /// errors then expected of it.
    fn prune(&mut self, node: &mut Node, cases: &[Case], parent_class: u32) -> Result<f64> {
        let is_late = self.observer.run.should_stop()?;
        let Node { counts, class, .. } = Node::leaf(self.table, cases, parent_class);
        (node.counts, node.class) = (counts, class);
        let as_leaf = self.pessimism.expected_errors(node.weight(), node.errors());
        let Some(test) = &node.test else { return Ok(as_leaf) };

        let mut as_tree = 0.0;
        for (child, part) in node.children.iter_mut().zip(test.partition(self.table, cases)) {
            as_tree += self.prune(child, &part, class)?;
        }
        let weights: Vec<f64> = node.children.iter().map(Node::weight).collect();
        let largest = majority(&weights) as usize;
        let branch = &node.children[largest];
        let as_branch = if is_late { f64::INFINITY } else { self.errors_if_given(branch, cases)? };

        let figures = format_args!(
            "expect {as_tree:.2} errors, {as_leaf:.2} as a leaf, {as_branch:.2} as its largest \
             branch"
        );
        if as_leaf <= as_tree.min(as_branch) + Pessimism::SLACK {
            self.observer.prune(node, "a leaf", figures);
            node.make_leaf();
            Ok(as_leaf)
        } else if as_branch <= as_tree + Pessimism::SLACK {
            self.observer.prune(node, "the branch", figures);
            *node = node.children.swap_remove(largest);
            self.prune(node, cases, parent_class)
        } else {
            self.observer.prune(node, "kept", figures);
            Ok(as_tree)
        }
    }

    fn errors_if_given(&self, node: &Node, cases: &[Case]) -> Result<f64> {
        let Some(test) = node.test.as_ref().filter(|_| !cases.is_empty()) else {
            let leaf = Node::leaf(self.table, cases, 0);
            return Ok(self.pessimism.expected_errors(leaf.weight(), leaf.errors()));
        };
        self.observer.run.monitor.check()?;
        let branches = node.children.iter().zip(test.partition(self.table, cases));
        branches.map(|(child, part)| self.errors_if_given(child, &part)).sum()
    }
}

/// C4.5's estimate of a leaf's errors: the upper confidence limit of its error rate.
#[derive(Clone, Copy)]
pub struct Pessimism {
    confidence: f64,
    /// The same confidence, in standard deviations.
    deviations: f64,
}

impl Pessimism {
    /// A smaller tree wins unless it is expected to make this many more errors.
    pub const SLACK: f64 = 0.1;

    pub fn new(confidence: f64) -> Pessimism {
        let deviations = Normal::standard().inverse_cdf(1.0 - confidence.clamp(1e-12, 0.5));
        Pessimism { confidence, deviations }
    }

    /// Exact for no errors, and by Wilson's interval with a continuity correction from one up.
    pub fn expected_errors(&self, weight: f64, errors: f64) -> f64 {
        if weight <= 0.0 {
            0.0
        } else if errors < 1.0 {
            let with_none = weight * (1.0 - self.confidence.powf(1.0 / weight));
            with_none + errors * (self.expected_errors(weight, 1.0) - with_none)
        } else if errors + 0.5 >= weight {
            weight.max(errors)
        } else {
            let (errors, square) = (errors + 0.5, self.deviations.powi(2));
            let spread = self.deviations * (errors * (1.0 - errors / weight) + square / 4.0).sqrt();
            weight * (errors + square / 2.0 + spread) / (weight + square)
        }
    }
}
