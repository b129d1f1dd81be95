//! Branch and bound over sets of rows, with a cache of what is known of each.

use std::collections::VecDeque;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::DEEPEST;
use super::candidates::Candidates;
use super::depth_two::{Count, DepthTwo, Side};
use crate::learn::monitor::Monitor;
use crate::learn::table::information::gini_mass;
use crate::term::Result;

/// The cost of an error of weight 1. A split costs at least 1, so of equal trees the smallest wins.
const ERROR: i64 = 1 << DEEPEST;
const MOST_CACHE_BYTES: usize = 200 << 20;

#[derive(Clone)]
pub enum Shape {
    Leaf,
    /// The best single split, which is looked up only in the end.
    Stump,
    Split(usize, Rc<[Shape; 2]>),
}

#[derive(Clone)]
pub struct Tree {
    pub cost: i64,
    pub shape: Shape,
}

/// The best tree so far for some rows and depth, and a cost that no tree is below.
#[derive(Clone)]
pub struct Bounds {
    pub best: Tree,
    lower: i64,
}

pub struct Search<'a, C> {
    candidates: &'a Candidates<'a>,
    /// The rows of each class.
    classes: Vec<FixedBitSet>,
    split_cost: i64,
    depth_two: DepthTwo<'a, C>,
    /// By depth.
    cache: Vec<FxHashMap<FixedBitSet, Bounds>>,
    /// By depth, the sets that were searched last, with their lower bounds.
    recent: Vec<VecDeque<(FixedBitSet, i64)>>,
    budget: u64,
    monitor: Monitor,
    pub is_cut_short: bool,
}

impl Bounds {
    fn offer(&mut self, tree: Tree) {
        if tree.cost < self.best.cost {
            self.best = tree;
        }
    }
}

impl<'a, C: Count> Search<'a, C> {
    pub fn new(
        candidates: &'a Candidates,
        split_cost: f64,
        budget: u64,
        monitor: Monitor,
    ) -> Search<'a, C> {
        let (table, weight) = (candidates.table, candidates.weights.iter().sum::<i64>());
        Search {
            candidates,
            classes: (0..table.class_count() as u32).map(|class| table.rows_of(class)).collect(),
            split_cost: (split_cost * (weight * ERROR) as f64).round() as i64 + 1,
            depth_two: DepthTwo::new(candidates),
            cache: vec![FxHashMap::default(); DEEPEST + 1],
            recent: vec![VecDeque::new(); DEEPEST + 1],
            budget,
            monitor,
            is_cut_short: false,
        }
    }

    /// Finds the best tree for `rows`, or shows that none costs less than `bound`.
    pub fn solve(
        &mut self,
        rows: &FixedBitSet,
        parent: Option<&FixedBitSet>,
        depth: usize,
        bound: i64,
    ) -> Result<Bounds> {
        let known = self.known(rows, depth);
        self.improve(known, rows, parent, depth, bound)
    }

    fn improve(
        &mut self,
        mut bounds: Bounds,
        rows: &FixedBitSet,
        parent: Option<&FixedBitSet>,
        depth: usize,
        bound: i64,
    ) -> Result<Bounds> {
        let limit = bound.min(bounds.best.cost);
        if bounds.lower >= limit {
            return Ok(bounds);
        }
        // A tree has at least as many splits as it is deep.
        let affordable = ((limit - 1) / self.split_cost).clamp(2, DEEPEST as i64);
        let lower = if depth <= 2 {
            bounds.offer(self.shallow(rows, parent, depth));
            bounds.best.cost
        } else if (affordable as usize) < depth {
            let shallower = self.solve(rows, parent, affordable as usize, limit)?;
            bounds.offer(shallower.best);
            shallower.lower.min((affordable + 1) * self.split_cost)
        } else {
            self.branch(&mut bounds, rows, depth, bound)?
        };
        if !self.is_cut_short {
            bounds.lower = bounds.lower.max(lower).min(bounds.best.cost);
            self.remember(rows, depth, &bounds);
        }
        Ok(bounds)
    }

    /// Tries each test at the root. Gives a cost that no tree with a split is below.
    fn branch(
        &mut self,
        bounds: &mut Bounds,
        rows: &FixedBitSet,
        depth: usize,
        bound: i64,
    ) -> Result<i64> {
        // In their own order the tests give similar sets, which are quick to count.
        let tests =
            if depth == 3 { (0..self.candidates.tests.len()).collect() } else { self.ranked(rows) };
        let mut lower = i64::MAX;
        for test in tests {
            if self.should_stop()? || bounds.best.cost <= bounds.lower {
                return Ok(bounds.lower);
            }
            let Some([yes, no]) = self.divide(rows, test) else { continue };
            let room = bound.min(bounds.best.cost) - self.split_cost;
            let (left, right) = (self.known(&yes, depth - 1), self.known(&no, depth - 1));
            let left = self.improve(left, &yes, Some(rows), depth - 1, room - right.lower)?;
            let right = self.improve(right, &no, Some(rows), depth - 1, room - left.lower)?;
            lower = lower.min(self.split_cost + left.lower + right.lower);
            bounds.offer(self.join(test, left.best, right.best));
        }
        Ok(lower)
    }

    /// The first bound: the purest split at each node, down to the last two levels.
    pub fn greedy(&mut self, rows: &FixedBitSet, depth: usize) -> Result<Tree> {
        self.monitor.check()?;
        let mut bounds = self.solve(rows, None, depth.min(2), i64::MAX)?;
        if depth > 2
            && !self.monitor.is_out_of_time()
            && bounds.best.cost > self.split_cost
            && let Some((test, [yes, no])) = self
                .ranked(rows)
                .into_iter()
                .find_map(|test| Some((test, self.divide(rows, test)?)))
        {
            let (left, right) = (self.greedy(&yes, depth - 1)?, self.greedy(&no, depth - 1)?);
            bounds.offer(self.join(test, left, right));
        }
        Ok(bounds.best)
    }

    /// The best tree of depth one or two that has a split.
    fn shallow(&mut self, rows: &FixedBitSet, parent: Option<&FixedBitSet>, depth: usize) -> Tree {
        let (counts, split_cost) = (self.counts(rows), self.split_cost);
        // What a side adds to the cost of getting every row wrong.
        let choose = |Side { as_leaf, as_stump }: Side| match split_cost - as_stump * ERROR {
            cost if depth > 1 && cost < -as_leaf * ERROR => (cost, true),
            _ => (-as_leaf * ERROR, false),
        };
        let roots = self.depth_two.solve(rows, parent, &counts).map(|sides| sides.map(choose));
        match roots.enumerate().min_by_key(|(_, [(yes, _), (no, _)])| yes + no) {
            Some((test, sides @ [(yes, _), (no, _)])) => {
                let shapes =
                    sides.map(|(_, splits)| if splits { Shape::Stump } else { Shape::Leaf });
                let cost = counts.iter().sum::<i64>() * ERROR + split_cost + yes + no;
                Tree { cost, shape: Shape::Split(test, Rc::new(shapes)) }
            }
            None => Tree { cost: i64::MAX, shape: Shape::Leaf },
        }
    }

    /// What the cache and similar sets tell. Taking rows away saves at most their weight.
    fn known(&mut self, rows: &FixedBitSet, depth: usize) -> Bounds {
        let mut bounds = self.cache[depth].get(rows).cloned().unwrap_or_else(|| {
            let cost = ERROR * errors(&self.counts(rows));
            let lower = if depth == 0 { cost } else { cost.min(self.split_cost) };
            Bounds { best: Tree { cost, shape: Shape::Leaf }, lower }
        });
        let mut passes = self.classes.len() + 4;
        for (other, lower) in &self.recent[depth] {
            if *lower > bounds.lower && bounds.lower < bounds.best.cost {
                let absent = match self.candidates.table.weights.is_empty() {
                    true => other.difference_count(rows) as i64,
                    false => other.difference(rows).map(|row| self.candidates.weights[row]).sum(),
                };
                bounds.lower = bounds.lower.max(lower - absent * ERROR);
                passes += 1;
            }
        }
        self.depth_two.work += 50 + (passes * self.steps_per_pass(rows)) as u64;
        bounds
    }

    fn steps_per_pass(&self, rows: &FixedBitSet) -> usize {
        1 + rows.len() / if self.candidates.table.weights.is_empty() { 32 } else { 8 }
    }

    fn remember(&mut self, rows: &FixedBitSet, depth: usize, bounds: &Bounds) {
        let entries: usize = self.cache.iter().map(FxHashMap::len).sum();
        if entries * (rows.len() / 8 + 200) > MOST_CACHE_BYTES
            && let Some(largest) = self.cache.iter_mut().max_by_key(|sets| sets.len())
        {
            *largest = FxHashMap::default();
        }
        self.cache[depth].insert(rows.clone(), bounds.clone());
        // A comparison is cheap beside a deep search, but not beside one of depth two.
        self.recent[depth].truncate(if depth > 2 { 255 } else { 3 });
        self.recent[depth].push_front((rows.clone(), bounds.lower));
    }

    fn should_stop(&mut self) -> Result<bool> {
        self.monitor.check()?;
        self.is_cut_short |= self.depth_two.work > self.budget || self.monitor.is_out_of_time();
        Ok(self.is_cut_short)
    }

    /// The rows that pass a test and those that fail it, unless either cannot pay for the split.
    fn divide(&self, rows: &FixedBitSet, test: usize) -> Option<[FixedBitSet; 2]> {
        let yes = rows & &self.candidates.tests[test].rows;
        let no = rows ^ &yes;
        let pays = |side: &FixedBitSet| self.weight(side, rows) * ERROR >= self.split_cost;
        (pays(&yes) && pays(&no)).then_some([yes, no])
    }

    fn join(&self, test: usize, yes: Tree, no: Tree) -> Tree {
        Tree {
            cost: self.split_cost + yes.cost + no.cost,
            shape: Shape::Split(test, Rc::new([yes.shape, no.shape])),
        }
    }

    /// The weight of the rows that are in both sets.
    fn weight(&self, rows: &FixedBitSet, among: &FixedBitSet) -> i64 {
        match self.candidates.table.weights.is_empty() {
            true => rows.intersection_count(among) as i64,
            false => (rows & among).ones().map(|row| self.candidates.weights[row]).sum(),
        }
    }

    fn counts(&self, rows: &FixedBitSet) -> Vec<i64> {
        self.classes.iter().map(|class| self.weight(rows, class)).collect()
    }

    /// The class counts of the two sides of each test.
    fn sides(&self, rows: &FixedBitSet) -> Vec<[Vec<i64>; 2]> {
        let all = self.counts(rows);
        let of_test = |passing: &FixedBitSet| {
            let yes = self.counts(&(rows & passing));
            let no = all.iter().zip(&yes).map(|(all, yes)| all - yes).collect();
            [yes, no]
        };
        self.candidates.tests.iter().map(|candidate| of_test(&candidate.rows)).collect()
    }

    /// The tests by the Gini impurity that they leave.
    fn ranked(&mut self, rows: &FixedBitSet) -> Vec<usize> {
        let gini =
            |counts: &Vec<i64>| gini_mass(&Vec::from_iter(counts.iter().map(|&it| it as f64)));
        let impurities =
            Vec::from_iter(self.sides(rows).iter().map(|[yes, no]| gini(yes) + gini(no)));
        let mut tests = Vec::from_iter(0..impurities.len());
        tests.sort_by(|&a, &b| impurities[a].total_cmp(&impurities[b]));
        self.depth_two.work +=
            (tests.len() * (100 + self.classes.len() * self.steps_per_pass(rows))) as u64;
        tests
    }

    /// The same tree, with a test for each stump.
    pub fn expand(&self, shape: &Shape, rows: &FixedBitSet) -> Shape {
        match shape {
            Shape::Leaf => Shape::Leaf,
            Shape::Stump => {
                let sides = self.sides(rows).into_iter().enumerate();
                let best = sides.min_by_key(|(_, [yes, no])| errors(yes) + errors(no));
                best.map_or(Shape::Leaf, |(test, _)| {
                    Shape::Split(test, Rc::new([Shape::Leaf, Shape::Leaf]))
                })
            }
            Shape::Split(test, sides) => {
                let yes = rows & &self.candidates.tests[*test].rows;
                Shape::Split(
                    *test,
                    Rc::new([self.expand(&sides[0], &yes), self.expand(&sides[1], &(rows ^ &yes))]),
                )
            }
        }
    }
}

fn errors(counts: &[i64]) -> i64 {
    counts.iter().sum::<i64>() - counts.iter().max().unwrap_or(&0)
}
