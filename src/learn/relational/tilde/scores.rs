//! How many bits a test saves in telling the answers of some examples, be they classes or numbers.

use smallvec::{SmallVec, smallvec};

use super::tree::{Answer, Node};
use crate::learn::table::data::majority;
use crate::learn::table::information::{add, bits, total};

/// Numbers count as known once this share of their variance is left.
const LEAST_VARIANCE: f64 = 1e-4;

/// What is to be predicted of each example.
pub enum Answers {
    Classes { classes: Vec<u32>, count: usize },
    Numbers(Vec<f64>),
}

/// The count of each class; or the count, the sum and the sum of the squares of numbers.
pub type Tally = SmallVec<[f64; 4]>;

impl Answers {
    pub fn are_numbers(&self) -> bool {
        matches!(self, Answers::Numbers(_))
    }

    pub fn are_alike(&self, examples: &[usize]) -> bool {
        examples.windows(2).all(|pair| self.of(pair[0]) == self.of(pair[1]))
    }

    pub fn of(&self, example: usize) -> f64 {
        match self {
            Answers::Classes { classes, .. } => classes[example].into(),
            Answers::Numbers(numbers) => numbers[example],
        }
    }

    pub fn leaf<Test>(&self, examples: &[usize]) -> Node<Test> {
        let tally = self.tally(examples);
        let (counts, answer) = match self {
            Answers::Classes { .. } => (tally.to_vec(), Answer::Class(majority(&tally))),
            Answers::Numbers(_) => (vec![tally[0]], Answer::Number(tally[1] / tally[0].max(1.0))),
        };
        Node { counts, answer, fork: None }
    }

    pub fn tally(&self, examples: &[usize]) -> Tally {
        let mut tally = self.empty();
        examples.iter().for_each(|&example| self.count(&mut tally, example));
        tally
    }

    fn empty(&self) -> Tally {
        smallvec![0.0; if let Answers::Classes { count, .. } = *self { count } else { 3 }]
    }

    #[inline]
    fn count(&self, tally: &mut [f64], example: usize) {
        match self {
            Answers::Classes { classes, .. } => tally[classes[example] as usize] += 1.0,
            Answers::Numbers(numbers) => {
                let number = numbers[example];
                add(tally, &[1.0, number, number * number], 1.0);
            }
        }
    }

    #[inline]
    fn size(&self, tally: &[f64]) -> f64 {
        if self.are_numbers() { tally[0] } else { total(tally) }
    }

    /// The entropy of classes times their count, or the squared errors of numbers.
    #[inline]
    pub fn impurity(&self, tally: &[f64]) -> f64 {
        match *tally {
            [count, sum, squares] if self.are_numbers() => {
                (squares - sum * sum / count.max(1.0)).max(0.0)
            }
            _ => bits(tally),
        }
    }

    /// The answers of these examples alone, numbered from 0. Classes that none has are left out,
    /// and numbers are centred, so that their squares lose no digits.
    pub fn subset(&self, examples: &[usize]) -> Answers {
        let tally = self.tally(examples);
        match self {
            Answers::Classes { classes, .. } => {
                let rank =
                    |class: usize| tally[..class].iter().filter(|&&count| count > 0.0).count();
                let ranks = Vec::from_iter((0..=tally.len()).map(rank));
                let classes =
                    examples.iter().map(|&example| ranks[classes[example] as usize] as u32);
                Answers::Classes { classes: classes.collect(), count: ranks[tally.len()] }
            }
            Answers::Numbers(numbers) => {
                let mean = tally[1] / tally[0].max(1.0);
                Answers::Numbers(examples.iter().map(|&example| numbers[example] - mean).collect())
            }
        }
    }
}

/// Scores the tests that some of a node's examples take. The others are already in its no branch.
pub struct Scorer {
    /// Those that take the tests come first.
    pub answers: Answers,
    pub tested: usize,
    all: Tally,
    impurity: f64,
    min_leaf: f64,
}

/// A test's gain in bits, and how many examples pass it.
#[derive(Clone, Copy, PartialEq)]
pub struct Gain {
    pub bits: f64,
    pub passed: usize,
}

/// The best place to part the numbers of a measure: between `low` and `high`.
#[derive(Clone, Copy)]
pub struct Cut {
    pub gain: Gain,
    pub low: f64,
    pub high: f64,
    /// How many places there were.
    pub choices: usize,
}

impl Scorer {
    pub fn new(answers: &Answers, tested: &[usize], others: &[usize], min_leaf: usize) -> Scorer {
        let answers = answers.subset(&[tested, others].concat());
        let all = answers.tally(&Vec::from_iter(0..tested.len() + others.len()));
        let impurity = answers.impurity(&all);
        Scorer { answers, tested: tested.len(), all, impurity, min_leaf: min_leaf as f64 }
    }

    /// The impurity that a split leaves, unless a side is too small.
    #[inline]
    fn left_by(&self, yes: &[f64], no: &mut Tally) -> Option<f64> {
        no.copy_from_slice(&self.all);
        add(no, yes, -1.0);
        let is_allowed = self.answers.size(yes).min(self.answers.size(no)) >= self.min_leaf;
        is_allowed.then(|| self.answers.impurity(yes) + self.answers.impurity(no))
    }

    /// Numbers are taken to be normal about the mean of their leaf.
    fn bits_saved(&self, left: f64) -> f64 {
        match self.answers {
            Answers::Classes { .. } => self.impurity - left,
            Answers::Numbers(_) if self.impurity <= 0.0 => 0.0,
            Answers::Numbers(_) => {
                -0.5 * self.all[0] * (left / self.impurity).max(LEAST_VARIANCE).log2()
            }
        }
    }

    /// The impurity that a test with this gain removes.
    pub fn removed_by(&self, bits: f64) -> f64 {
        match self.answers {
            Answers::Classes { .. } => bits,
            Answers::Numbers(_) => self.impurity * (1.0 - (-2.0 * bits / self.all[0]).exp2()),
        }
    }

    /// How many classes the node has. Numbers count as two.
    pub fn classes(&self) -> usize {
        if self.answers.are_numbers() { 2 } else { self.all.len() }
    }

    pub fn impurity(&self) -> f64 {
        self.impurity
    }

    /// The gain of a test that these examples pass. Repeats of one stand together.
    pub fn gain(&self, passing: impl Iterator<Item = u32>) -> Option<Gain> {
        let (mut yes, mut last) = (self.answers.empty(), u32::MAX);
        for example in passing {
            if example != last {
                self.answers.count(&mut yes, example as usize);
            }
            last = example;
        }
        let left = self.left_by(&yes, &mut self.all.clone())?;
        Some(Gain { bits: self.bits_saved(left), passed: self.answers.size(&yes) as usize })
    }

    /// The best cut for `X =< T`, and the best for `X > T`. NaN passes neither.
    pub fn cuts(&self, measures: impl Iterator<Item = f64>) -> [Option<Cut>; 2] {
        let mut points = Vec::from_iter(measures.zip(0u32..).filter(|point| !point.0.is_nan()));
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut below, mut above, mut rest) =
            (self.answers.empty(), self.answers.empty(), self.all.clone());
        points.iter().for_each(|point| self.answers.count(&mut above, point.1 as usize));
        let (known, is_whole) =
            (above.clone(), self.answers.size(&above) == self.answers.size(&self.all));
        let (mut best, mut choices) = ([None::<(f64, usize)>; 2], 0);
        for (place, pair) in points.windows(2).enumerate() {
            self.answers.count(&mut below, pair[0].1 as usize);
            if pair[0].0 == pair[1].0 || !pair[0].0.is_finite() {
                continue;
            }
            choices += 1;
            let at_most = self.left_by(&below, &mut rest);
            let over = if is_whole {
                at_most
            } else {
                above.copy_from_slice(&known);
                add(&mut above, &below, -1.0);
                self.left_by(&above, &mut rest)
            };
            for (best, left) in best.iter_mut().zip([at_most, over]) {
                if let Some(left) = left.filter(|&left| best.is_none_or(|best| left < best.0)) {
                    *best = Some((left, place));
                }
            }
        }
        [false, true].map(|is_above| {
            let (left, place) = best[usize::from(is_above)]?;
            let passed = if is_above { points.len() - place - 1 } else { place + 1 };
            let gain = Gain { bits: self.bits_saved(left), passed };
            Some(Cut { gain, low: points[place].0, high: points[place + 1].0, choices })
        })
    }
}
