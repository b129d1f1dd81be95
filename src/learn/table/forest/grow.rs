//! One tree of a forest: each node takes the best question about a few attributes drawn at random.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::bins::{Binned, Kind, NO_VALUE};
use super::out_of_bag::{OutOfBag, extent};
use super::{ROWS_PER_LEAF_EXAMPLE, Settings, Tree};
use crate::learn::monitor::Monitor;
use crate::learn::options::{Random, random};
use crate::learn::table::condition::{Condition, Order};
use crate::learn::table::data::{Table, tidy};
use crate::term::Result;

const BINS: usize = NO_VALUE + 1;
/// However great the frequencies, a sample has at most so many draws, or ten for each row.
const MOST_DRAWS: usize = 60_000;

/// As many as the rows that the table stands for.
fn sample_size(table: &Table) -> usize {
    let most = MOST_DRAWS.max(10 * table.len());
    table.frequency_total().map_or(table.len(), |it| (it.round() as usize).clamp(table.len(), most))
}

/// A row, and how often the bootstrap drew it.
///
/// A numeric class is taken for a mixture of two classes, the least and the greatest number at the
/// node, in `steps` parts. The Gini impurity of that mixture falls just as the variance does.
#[derive(Clone, Copy)]
struct Draw {
    row: u32,
    /// Or how many parts are of the greatest number.
    class: u16,
    times: u16,
}

/// A place at which to part an attribute's bins, in the order in which they were tried.
#[derive(Clone, Copy)]
struct Cut {
    attribute: usize,
    /// How many bins are on its left.
    place: usize,
    /// The side on which the missing values go. The question is about the other.
    is_missing_left: bool,
    /// For each side, the sum of the squares of the class counts, over their sum. Weighted Gini =
    /// weight − purity.
    purity: f64,
}

pub struct Grower<'a> {
    table: &'a Table,
    columns: &'a [Binned],
    out_of_bag: &'a OutOfBag<'a>,
    monitor: &'a Monitor,
    random: Random,
    /// 1, unless the class is numeric.
    steps: u32,
    features: usize,
    min_leaf: u64,
    max_depth: usize,
    /// All the attributes, shuffled a little further at each node.
    attributes: Vec<usize>,
    /// For each attribute, the fall in impurity at the nodes that ask about it.
    gains: Vec<f64>,
    /// By bin and class. It is all zeros between uses.
    histogram: Vec<u32>,
    /// The class counts of the node, and of the left side of a cut.
    counts: Vec<u32>,
    left: Vec<u32>,
    /// The bins that have examples, for the attribute being tried and for the best so far.
    order: Vec<u8>,
    best_order: Vec<u8>,
}

impl<'a> Grower<'a> {
    pub(super) fn new(
        table: &'a Table,
        columns: &'a [Binned],
        settings: &Settings,
        out_of_bag: &'a OutOfBag<'a>,
        monitor: &'a Monitor,
        seed: u64,
    ) -> Grower<'a> {
        let is_numeric = out_of_bag.targets.is_some();
        let classes = if is_numeric { 2 } else { table.class_count() };
        let steps = if is_numeric {
            (i32::MAX as usize / sample_size(table)).min(u16::MAX.into())
        } else {
            1
        };
        let features = columns.len().isqrt().max(1 + columns.len().max(1).ilog2() as usize);
        let min_leaf = settings.min_leaf.unwrap_or(table.len().div_ceil(ROWS_PER_LEAF_EXAMPLE));
        Grower {
            table,
            columns,
            out_of_bag,
            monitor,
            random: random(seed),
            steps: steps as u32,
            features: settings.features.unwrap_or(if is_numeric {
                features.max(columns.len() / 3)
            } else {
                features
            }),
            min_leaf: (min_leaf as u64).saturating_mul(steps as u64),
            max_depth: settings.max_depth,
            attributes: table.attributes().collect(),
            gains: vec![0.0; columns.len()],
            histogram: vec![0; BINS * classes],
            counts: vec![0; classes],
            left: vec![0; classes],
            order: Vec::new(),
            best_order: Vec::new(),
        }
    }

    /// The tree of a bootstrap sample, and what each attribute gained in it.
    pub fn grow(mut self) -> Result<(Tree, Vec<f64>)> {
        let rows = (0..).zip(&self.table.classes);
        let mut draws: Vec<Draw> =
            rows.map(|(row, &it)| Draw { row, class: it as u16, times: 0 }).collect();
        let by_weight = WeightedIndex::new(&self.table.weights);
        let (size, frequency_total) = (sample_size(self.table), self.table.frequency_total());
        // Of the copies that a row stands for, one is watched, to tell if it is out of the bag.
        let mut is_in_bag = vec![false; draws.len()];
        for _ in 0..size {
            let row = match &by_weight {
                Ok(weights) => self.random.sample(weights),
                Err(_) => self.random.random_range(0..self.table.len() as u32) as usize,
            };
            draws[row].times = draws[row].times.saturating_add(1);
            is_in_bag[row] |= frequency_total.is_none_or(|total| {
                self.random.random::<f64>() * self.table.weight(row) * (size as f64) < total
            });
        }
        let mut left_out =
            Vec::from_iter(draws.iter().copied().filter(|it| !is_in_bag[it.row as usize]));
        draws.retain(|it| it.times > 0);
        Ok((self.node(&mut draws, &mut left_out, 0)?, self.gains))
    }

    fn node(&mut self, sample: &mut [Draw], left_out: &mut [Draw], depth: usize) -> Result<Tree> {
        self.monitor.check()?;
        self.counts.fill(0);
        let (answer, pivot, scale) = match self.out_of_bag.targets {
            Some(targets) => {
                let (mean, range) = self.mix(sample, targets);
                (mean, 1, (range / self.out_of_bag.range).powi(2))
            }
            None => {
                sample
                    .iter()
                    .for_each(|it| self.counts[usize::from(it.class)] += u32::from(it.times));
                let class =
                    (0..self.counts.len()).rev().max_by_key(|&it| self.counts[it]).unwrap_or(0);
                (class as f64, class, 1.0)
            }
        };
        let is_pure = self.counts.iter().filter(|&&count| count > 0).count() < 2;
        let is_leaf = is_pure || depth == self.max_depth || self.monitor.is_out_of_time();
        let Some(cut) = (if is_leaf { None } else { self.best_cut(sample, pivot, scale) }) else {
            left_out.iter().for_each(|draw| self.out_of_bag.vote(draw.row as usize, answer));
            return Ok(Tree::Leaf(answer));
        };
        let (condition, says_yes) = self.question(cut);
        let bins = &self.columns[cut.attribute].bins;
        let (sample, left_out) =
            (partition(sample, bins, &says_yes), partition(left_out, bins, &says_yes));
        let yes = self.node(sample.0, left_out.0, depth + 1)?;
        Ok(match (yes, self.node(sample.1, left_out.1, depth + 1)?) {
            (Tree::Leaf(yes), Tree::Leaf(no)) if yes == no => Tree::Leaf(yes),
            (yes, no) => Tree::fork(condition, yes, no),
        })
    }

    /// Makes each number a mixture, and counts the parts. Gives the mean and the range.
    fn mix(&mut self, sample: &mut [Draw], targets: &[f64]) -> (f64, f64) {
        let (low, range) = extent(sample.iter().map(|draw| targets[draw.row as usize]));
        let (mut sum, mut count) = (0.0, 0.0);
        for draw in sample {
            let (place, times) =
                ((targets[draw.row as usize] - low) / range, u32::from(draw.times));
            draw.class = (place.min(1.0) * f64::from(self.steps)).round() as u16;
            self.counts[0] += times * (self.steps - u32::from(draw.class));
            self.counts[1] += times * u32::from(draw.class);
            sum += f64::from(times) * place;
            count += f64::from(times);
        }
        let mean = if sum > 0.0 { tidy(low + range * (sum / count).min(1.0)) } else { low };
        (mean, range)
    }

    /// Draws attributes until `features` of them have offered a cut, and takes the purest. Its
    /// gain counts `scale` times.
    fn best_cut(&mut self, sample: &[Draw], pivot: usize, scale: f64) -> Option<Cut> {
        let (mut best, mut offers) = (None::<Cut>, 0);
        for drawn in 0..self.attributes.len() {
            let other = self.random.random_range(drawn as u32..self.attributes.len() as u32);
            self.attributes.swap(drawn, other as usize);
            let Some(cut) = self.cut(self.attributes[drawn], sample, pivot) else { continue };
            if best.is_none_or(|best| cut.purity > best.purity) {
                best = Some(cut);
                std::mem::swap(&mut self.order, &mut self.best_order);
            }
            offers += 1;
            if offers == self.features {
                break;
            }
        }
        let counts = self.counts.iter().map(|&count| f64::from(count));
        let purity = counts.clone().map(|count| count * count).sum::<f64>() / counts.sum::<f64>();
        self.gains[best?.attribute] += scale * (best?.purity - purity).max(0.0);
        best
    }

    /// The best cut of one attribute. Nominal values are ordered by their share of one class, which
    /// for two classes finds the best of all their subsets.
    fn cut(&mut self, attribute: usize, sample: &[Draw], pivot: usize) -> Option<Cut> {
        let (Binned { bins, kind }, classes) = (&self.columns[attribute], self.counts.len());
        self.tally(bins, sample);
        let has_missing = self.order.pop_if(|bin| usize::from(*bin) == NO_VALUE).is_some();
        let mut places = self.order.len().saturating_sub(1);
        if let Kind::Nominal(_) = kind {
            let counts = |bin: u8| &self.histogram[usize::from(bin) * classes..][..classes];
            let share = |bin| counts(bin)[pivot] as f32 / counts(bin).iter().sum::<u32>() as f32;
            self.order.sort_by(|&a, &b| share(a).total_cmp(&share(b)));
            // Whether the value is missing is a question too.
            places += usize::from(has_missing && !self.order.is_empty());
        }
        let mut best = self.sweep(attribute, places, has_missing, false);
        if has_missing {
            let other = self.sweep(attribute, self.order.len().saturating_sub(1), true, true);
            best = other.filter(|it| best.is_none_or(|best| it.purity > best.purity)).or(best);
        }
        for bin in self.order.iter().map(|&bin| usize::from(bin)).chain([NO_VALUE]) {
            self.histogram[bin * classes..][..classes].iter_mut().for_each(|count| *count = 0);
        }
        best
    }

    /// Fills the histogram, and lists the bins that have examples in ascending order.
    fn tally(&mut self, bins: &[u8], sample: &[Draw]) {
        let (classes, mut is_used) = (self.counts.len(), [0u8; BINS]);
        let histogram = &mut self.histogram[..];
        for draw in sample {
            let bin = usize::from(bins[draw.row as usize]);
            let (class, times) = (u32::from(draw.class), u32::from(draw.times));
            if self.steps == 1 {
                histogram[bin * classes + class as usize] += times;
            } else {
                histogram[2 * bin] += times * (self.steps - class);
                histogram[2 * bin + 1] += times * class;
            }
            is_used[bin] = 1;
        }
        self.order.clear();
        // Most nodes are small, so eight bins are passed over at a time.
        for (group, &flags) in is_used.as_chunks::<8>().0.iter().enumerate() {
            let mut flags = u64::from_le_bytes(flags);
            while flags != 0 {
                self.order.push((8 * group as u32 + flags.trailing_zeros() / 8) as u8);
                flags &= flags - 1;
            }
        }
    }

    /// Moves one bin after another to the left side, and keeps the purest of the first `places`.
    fn sweep(
        &mut self,
        attribute: usize,
        places: usize,
        has_missing: bool,
        is_missing_left: bool,
    ) -> Option<Cut> {
        let classes = self.counts.len();
        let counts = |bin: usize| &self.histogram[bin * classes..][..classes];
        self.left.copy_from_slice(counts(NO_VALUE));
        if !is_missing_left && has_missing {
            self.left.fill(0);
        }
        let (mut best, mut most) = (None, 0.0);
        for (place, &bin) in (1..).zip(&self.order[..places]) {
            let (mut left, mut right, mut left_squares, mut right_squares) = (0, 0, 0, 0);
            for ((count, more), all) in
                self.left.iter_mut().zip(counts(bin.into())).zip(&self.counts)
            {
                *count += more;
                let (own, other) = (i64::from(*count), i64::from(all - *count));
                (left, left_squares) = (left + own, left_squares + own * own);
                (right, right_squares) = (right + other, right_squares + other * other);
            }
            let purity = left_squares as f64 / left as f64 + right_squares as f64 / right as f64;
            if purity > most && left.min(right) as u64 >= self.min_leaf {
                // Where no value is missing now, one that is missing later joins the larger side.
                let is_missing_left = if has_missing { is_missing_left } else { left > right };
                (best, most) = (Some(Cut { attribute, place, is_missing_left, purity }), purity);
            }
        }
        best
    }

    /// A cut as a condition, which a missing value fails, and the bins that pass it.
    fn question(&self, cut: Cut) -> (Condition, [bool; BINS]) {
        let ((left, right), mut says_yes) = (self.best_order.split_at(cut.place), [false; BINS]);
        let condition = match &self.columns[cut.attribute].kind {
            Kind::Numeric(thresholds) => {
                let middle = (usize::from(left[cut.place - 1]) + usize::from(right[0]) - 1) / 2;
                let (order, bins) = if cut.is_missing_left {
                    (Order::Above, middle + 1..NO_VALUE)
                } else {
                    (Order::AtMost, 0..middle + 1)
                };
                says_yes[bins].fill(true);
                Condition::Compare(cut.attribute, order, thresholds[middle])
            }
            Kind::Nominal(values) => {
                let bins = if cut.is_missing_left { right } else { left };
                bins.iter().for_each(|&bin| says_yes[usize::from(bin)] = true);
                let mut values: Vec<u32> =
                    bins.iter().map(|&bin| values[usize::from(bin)]).collect();
                values.sort_unstable();
                Condition::one_of(cut.attribute, values)
            }
        };
        (condition, says_yes)
    }
}

/// Those that say yes, and the others. It does not branch on the answers, which are a coin toss.
fn partition<'a>(
    draws: &'a mut [Draw],
    bins: &[u8],
    says_yes: &[bool; BINS],
) -> (&'a mut [Draw], &'a mut [Draw]) {
    let mut count = 0;
    for at in 0..draws.len() {
        let is_yes = says_yes[usize::from(bins[draws[at].row as usize])];
        draws.swap(at, count);
        count += usize::from(is_yes);
    }
    draws.split_at_mut(count)
}
