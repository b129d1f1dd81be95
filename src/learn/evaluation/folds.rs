//! Dividing examples between training and testing.

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::learn::options::random;
use crate::term::{Cell, Error, Heap, Result};

/// How to divide the examples between training and testing.
#[derive(Clone, Copy)]
pub enum Plan {
    /// Train once, on this fraction.
    Holdout(f64),
    Folds(usize),
}

/// The fold in which each example is tested.
pub struct Folds {
    pub fold_of: Vec<usize>,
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
            count @ 2.. => Ok(Plan::Folds(count.try_into().unwrap_or(usize::MAX))),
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
    /// Keeps each group of examples in one fold. The largest groups go first, each to the fold that
    /// has the fewest examples of its classes.
    pub fn of_groups(
        mut groups: Vec<Vec<usize>>,
        classes: &[u32],
        count: usize,
        seed: u64,
    ) -> Result<Folds> {
        if groups.len() < count {
            let message = format!("it takes {count} groups, and there are {}", groups.len());
            return Err(Error::domain("folds", Cell::count(count)).because(message));
        }
        groups.shuffle(&mut random(seed));
        groups.sort_by_key(|group| Reverse(group.len()));
        let (mut fold_of, mut sizes) = (vec![0; classes.len()], vec![0; count]);
        let mut held = FxHashMap::<(usize, u32), usize>::default();
        for group in groups {
            let crowding = |&fold: &usize| {
                let alike = group.iter().filter_map(|&it| held.get(&(fold, classes[it])));
                (alike.sum::<usize>(), sizes[fold])
            };
            let fold = (0..count).min_by_key(crowding).unwrap_or(0);
            sizes[fold] += group.len();
            for example in group {
                fold_of[example] = fold;
                *held.entry((fold, classes[example])).or_default() += 1;
            }
        }
        Ok(Folds { fold_of, count })
    }

    pub fn splits(&self) -> Vec<Split> {
        (0..self.count).map(|fold| self.split(fold)).collect()
    }

    pub fn split(&self, fold: usize) -> Split {
        let (test, train) = (0..self.fold_of.len()).partition(|&at| self.fold_of[at] == fold);
        Split { train, test }
    }
}

/// The examples in a random order, of which each prefix has its share of each class.
pub fn stratified_order(examples: &[usize], classes: &[u32], seed: u64) -> Vec<usize> {
    let mut order = examples.to_vec();
    order.shuffle(&mut random(seed));
    order.sort_by_key(|&example| classes[example]);
    let mut placed = Vec::new();
    for class in order.chunk_by(|&a, &b| classes[a] == classes[b]) {
        let place = |(rank, &example): (usize, &usize)| (rank as f64 / class.len() as f64, example);
        placed.extend(class.iter().enumerate().map(place));
    }
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    placed.into_iter().map(|(_, example)| example).collect()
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
