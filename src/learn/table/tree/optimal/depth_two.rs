//! MurTree's solver for depth two. The class counts of every pair of tests settle all such trees,
//! and the counts for one set of rows follow quickly from those of a similar set.

use std::array::from_fn;
use std::ops::{Add, Sub};

use fixedbitset::FixedBitSet;

use super::candidates::Candidates;

/// Tests are counted this many side by side, in vector registers.
const LANES: usize = 8;
type Lanes<C> = [C; LANES];

pub trait Count:
    Copy + Ord + Default + Add<Output = Self> + Sub<Output = Self> + TryFrom<i64> + Into<i64>
{
}
impl Count for i16 {}
impl Count for i32 {}

#[inline(always)]
fn zip<C: Count>(a: Lanes<C>, b: Lanes<C>, join: impl Fn(C, C) -> C) -> Lanes<C> {
    from_fn(|lane| join(a[lane], b[lane]))
}

/// The counts for a set of rows: by class, by the first test of a group that a row passes, and by
/// any test that it passes from that group on.
struct Tally<C> {
    rows: FixedBitSet,
    counts: Vec<Lanes<C>>,
}

pub struct DepthTwo<'a, C> {
    candidates: &'a Candidates<'a>,
    /// How many blocks of lanes the tests fill.
    blocks: usize,
    /// The tally of the last set that was solved or of its sibling, and that of their parent.
    part: Tally<C>,
    whole: Tally<C>,
    /// By class and pair of tests, the weight of the rows that pass both.
    both: Vec<Lanes<C>>,
    /// By class and test.
    passing: Vec<Lanes<C>>,
    /// For each test, the most that a second split gets right among the rows that pass or fail it.
    right: [Vec<Lanes<C>>; 2],
    /// The steps taken so far.
    pub work: u64,
}

/// The weight that one side of a split gets right: as a leaf, and with the best further split.
pub struct Side {
    pub as_leaf: i64,
    pub as_stump: i64,
}

impl<C: Count> Tally<C> {
    /// How many rows it takes to get to another set.
    fn distance(&self, rows: &FixedBitSet) -> usize {
        self.rows.symmetric_difference_count(rows).min(rows.count_ones(..))
    }

    /// Gives the steps that it took.
    fn move_to(&mut self, rows: &FixedBitSet, candidates: &Candidates, blocks: usize) -> usize {
        if self.rows.symmetric_difference_count(rows) > rows.count_ones(..) {
            self.rows.clear();
            self.counts.fill([C::default(); LANES]);
        }
        self.rows.symmetric_difference_with(rows);
        let (mut passed, mut steps) = (vec![[C::default(); LANES]; blocks], 0);
        for row in self.rows.ones() {
            let weight =
                if rows.contains(row) { candidates.weights[row] } else { -candidates.weights[row] };
            let weight = C::try_from(weight).unwrap_or_default();
            passed.fill([C::default(); LANES]);
            for group in &candidates.groups {
                let (first, flat) = (usize::from(group.firsts[row]), passed.as_flattened_mut());
                if group.is_nested {
                    flat[first..group.tests.end].fill(weight);
                } else if first < group.tests.end {
                    flat[first] = weight;
                }
            }
            let class = candidates.table.classes[row] as usize * candidates.tests.len();
            for group in &candidates.groups {
                let (first, start) = (usize::from(group.firsts[row]), group.tests.start / LANES);
                if first < group.tests.end {
                    let counts = &mut self.counts[(class + first) * blocks..][start..blocks];
                    for (count, &more) in counts.iter_mut().zip(&passed[start..]) {
                        *count = zip(*count, more, C::add);
                    }
                    steps += blocks - start;
                }
                steps += 4;
            }
        }
        self.rows.clone_from(rows);
        steps
    }
}

impl<'a, C: Count> DepthTwo<'a, C> {
    pub fn new(candidates: &'a Candidates) -> DepthTwo<'a, C> {
        let (tests, classes) = (candidates.tests.len(), candidates.table.class_count());
        let blocks = tests.div_ceil(LANES);
        let zeros = |lines: usize| vec![[C::default(); LANES]; lines * blocks];
        let tally = || Tally {
            rows: FixedBitSet::with_capacity(candidates.table.len()),
            counts: zeros(classes * tests),
        };
        DepthTwo {
            candidates,
            blocks,
            part: tally(),
            whole: tally(),
            both: zeros(classes * tests),
            passing: zeros(classes),
            right: [zeros(1), zeros(1)],
            work: 0,
        }
    }

    /// For each test, its two sides among `rows`. These have the class `counts`, and may be one
    /// side of a `parent`.
    pub fn solve(
        &mut self,
        rows: &FixedBitSet,
        parent: Option<&FixedBitSet>,
        counts: &[i64],
    ) -> impl Iterator<Item = [Side; 2]> {
        let present = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        let classes: Vec<(usize, C)> = present
            .map(|(class, &count)| (class, C::try_from(count).unwrap_or_default()))
            .collect();
        self.count(rows, parent, &classes);
        self.pair_up(&classes);
        let (passing, width) = (self.passing.as_flattened(), self.blocks * LANES);
        let right = self.right.each_ref().map(|side| side.as_flattened());
        (0..self.candidates.tests.len()).map(move |test| {
            let mut most = [C::default(); 2];
            for &(class, all) in &classes {
                let passes = passing[class * width + test];
                most = [most[0].max(passes), most[1].max(all - passes)];
            }
            [0, 1]
                .map(|side| Side { as_leaf: most[side].into(), as_stump: right[side][test].into() })
        })
    }

    /// Fills `both` and `passing`, by subtraction from the parent if the sibling is nearer at hand.
    fn count(&mut self, rows: &FixedBitSet, parent: Option<&FixedBitSet>, classes: &[(usize, C)]) {
        let (candidates, blocks) = (self.candidates, self.blocks);
        let sibling = parent.map(|parent| (parent, parent ^ rows)).filter(|(parent, sibling)| {
            self.part.distance(sibling) + self.whole.distance(parent) / 8 < self.part.distance(rows)
        });
        self.work += match &sibling {
            Some((parent, sibling)) => {
                self.whole.move_to(parent, candidates, blocks)
                    + self.part.move_to(sibling, candidates, blocks)
            }
            None => self.part.move_to(rows, candidates, blocks),
        } as u64;
        let size = candidates.tests.len() * blocks;
        for &(class, _) in classes {
            let both = &mut self.both[class * size..][..size];
            let part = &self.part.counts[class * size..][..size];
            if sibling.is_some() {
                for ((both, &whole), &part) in
                    both.iter_mut().zip(&self.whole.counts[class * size..]).zip(part)
                {
                    *both = zip(whole, part, C::sub);
                }
            } else {
                both.copy_from_slice(part);
            }
            for group in candidates.groups.iter().filter(|group| group.is_nested) {
                let start = group.tests.start / LANES;
                for test in group.tests.clone().skip(1) {
                    let (before, own) = both.split_at_mut(test * blocks);
                    for (own, &earlier) in
                        own[start..blocks].iter_mut().zip(&before[(test - 1) * blocks + start..])
                    {
                        *own = zip(*own, earlier, C::add);
                    }
                }
            }
            let passing = self.passing[class * blocks..].as_flattened_mut();
            for (test, line) in both.chunks_exact(blocks.max(1)).enumerate() {
                passing[test] = line.as_flattened()[test];
            }
        }
        self.work += (3 * classes.len() * size) as u64;
    }

    /// Fills `right`. A pair of tests makes four leaves, and either test may be the root.
    fn pair_up(&mut self, classes: &[(usize, C)]) {
        let (tests, blocks, zeros) =
            (self.candidates.tests.len(), self.blocks, [C::default(); LANES]);
        let mut leaves = vec![[zeros; 4]; blocks];
        let [if_yes, if_no] = &mut self.right;
        if_yes.fill(zeros);
        if_no.fill(zeros);
        for first in 0..tests {
            let start = first / LANES;
            let leaves = &mut leaves[start..];
            leaves.fill([zeros; 4]);
            for &(class, all) in classes {
                let passing = &self.passing[class * blocks..][..blocks];
                let passes = passing.as_flattened()[first];
                let both = &self.both[(class * tests + first) * blocks..][start..blocks];
                raise(leaves, both, &passing[start..], passes, all - passes);
            }
            let mut own = [zeros; 2];
            for ((&[both, only_first, only_second, neither], yes), no) in
                leaves.iter().zip(&mut if_yes[start..]).zip(&mut if_no[start..])
            {
                own[0] = zip(own[0], zip(both, only_first, C::add), C::max);
                own[1] = zip(own[1], zip(only_second, neither, C::add), C::max);
                *yes = zip(*yes, zip(both, only_second, C::add), C::max);
                *no = zip(*no, zip(only_first, neither, C::add), C::max);
            }
            for (right, own) in [&mut *if_yes, &mut *if_no].into_iter().zip(own) {
                let best = &mut right.as_flattened_mut()[first];
                *best = own.into_iter().fold(*best, C::max);
            }
        }
    }
}

/// Raises the majorities of the four leaves to one class's counts. Of its rows, `passes` pass the
/// first test and `fails` do not.
#[inline]
fn raise<C: Count>(
    leaves: &mut [[Lanes<C>; 4]],
    both: &[Lanes<C>],
    second: &[Lanes<C>],
    passes: C,
    fails: C,
) {
    for ((leaves, &both), &second) in leaves.iter_mut().zip(both).zip(second) {
        let only_second = zip(second, both, C::sub);
        let counts = [
            both,
            zip([passes; LANES], both, C::sub),
            only_second,
            zip([fails; LANES], only_second, C::sub),
        ];
        for (most, count) in leaves.iter_mut().zip(counts) {
            *most = zip(*most, count, C::max);
        }
    }
}
