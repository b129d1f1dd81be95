//! Finding the nearest points, where each axis adds its difference, up to 1.
//!
//! Points are sorted and cut into blocks. A block whose bounding box is too far is passed over.

/// Distances closer than this are tied.
pub const TIE: f32 = 1e-5;
/// The size of a block. Its distances are summed side by side, in vector registers.
const LANES: usize = 16;

type Lanes = [f32; LANES];

pub struct Points {
    /// The number of each point, in sorted order.
    numbers: Vec<usize>,
    /// For each block, its places on each axis.
    blocks: Vec<Lanes>,
    /// For each run of blocks, their lowest and highest places on each axis.
    boxes: Vec<[Lanes; 2]>,
}

/// Compiles to one instruction, as `f32::min` with its care for NaN does not.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The last lanes repeat the last item.
fn lanes<T>(items: &[T], place: impl Fn(&T) -> f32) -> Lanes {
    std::array::from_fn(|lane| place(&items[lane.min(items.len() - 1)]))
}

impl Points {
    /// There is at least one point. `check` is called often, and an error from it ends the work.
    pub fn new<E>(
        count: usize,
        axes: &[Vec<f32>],
        check: &dyn Fn() -> Result<(), E>,
    ) -> Result<Points, E> {
        let mut numbers: Vec<usize> = (0..count).collect();
        let compare = |&a: &usize, &b: &usize| {
            axes.iter().map(|axis| axis[a].total_cmp(&axis[b])).find(|it| it.is_ne())
        };
        // Sorting ever longer runs, which the sort only has to merge, leaves time to check.
        for length in [1 << 13, 1 << 15, 1 << 17, 1 << 19, usize::MAX] {
            for run in numbers.chunks_mut(length) {
                check()?;
                run.sort_by(|a, b| compare(a, b).unwrap_or(std::cmp::Ordering::Equal));
            }
        }
        let (mut blocks, mut boxes) = (Vec::new(), Vec::new());
        for run in numbers.chunks(LANES).collect::<Vec<_>>().chunks(LANES) {
            check()?;
            for block in run {
                blocks.extend(axes.iter().map(|axis| lanes(block, |&point| axis[point])));
            }
            for axis in axes {
                let ends =
                    |end| lanes(run, |block| block.iter().map(|&it| axis[it]).fold(f32::NAN, end));
                boxes.push([f32::min, f32::max].map(ends));
            }
        }
        Ok(Points { numbers, blocks, boxes })
    }

    /// The `k` nearest points and all that tie with the last, each after its distance.
    pub fn nearest(&self, query: &[f32], k: usize) -> Vec<(f32, usize)> {
        let bounds = self.bounds(query);
        let (mut near, mut reach, mut room) = (Vec::new(), f32::INFINITY, k);
        // Starting at the nearest block shortens the reach soonest.
        let start = (0..bounds.len()).min_by(|&a, &b| bounds[a].total_cmp(&bounds[b])).unwrap_or(0);
        for block in (start..bounds.len()).chain((0..start).rev()) {
            if bounds[block] <= reach {
                let points = self.numbers[block * LANES..].iter().copied();
                near.extend(
                    self.distances(block, query).into_iter().zip(points).filter(|it| it.0 <= reach),
                );
                if near.len() > room {
                    reach = trim(&mut near, k);
                    room = near.len() + near.len() / 2;
                }
            }
        }
        trim(&mut near, k);
        near
    }

    /// For each block, a distance that none of its points is within.
    fn bounds(&self, query: &[f32]) -> Vec<f32> {
        let blocks = self.numbers.len().div_ceil(LANES);
        let mut bounds = Vec::with_capacity(blocks + LANES);
        for run in 0..blocks.div_ceil(LANES) {
            let mut sums = [0.0; LANES];
            for ([low, high], &wanted) in self.boxes[run * query.len()..].iter().zip(query) {
                for lane in 0..LANES {
                    let outside = -least(least(wanted - low[lane], high[lane] - wanted), 0.0);
                    sums[lane] += least(outside, 1.0);
                }
            }
            bounds.extend(sums);
        }
        bounds.truncate(blocks);
        bounds
    }

    #[inline(never)]
    fn distances(&self, block: usize, query: &[f32]) -> Lanes {
        let mut sums = [0.0; LANES];
        for (places, &wanted) in self.blocks[block * query.len()..].iter().zip(query) {
            for lane in 0..LANES {
                sums[lane] += least((places[lane] - wanted).abs(), 1.0);
            }
        }
        sums
    }
}

/// Keeps the nearest, and gives the distance that they lie within.
fn trim(near: &mut Vec<(f32, usize)>, k: usize) -> f32 {
    let last = k.min(near.len()) - 1;
    let reach = near.select_nth_unstable_by(last, |a, b| a.0.total_cmp(&b.0)).1.0 + TIE;
    near.retain(|it| it.0 <= reach);
    reach
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn passing_over_blocks_loses_no_neighbour(
            points in prop::collection::vec([0..4u8, 0..12u8, 0..12u8], 2..400), k in 1..8usize,
        ) {
            let points: Vec<[f32; 3]> =
                points.iter().map(|it| it.map(|x| f32::from(x) / 4.0)).collect();
            let (query, points) = points.split_first().unwrap();
            let axes = [0, 1, 2].map(|axis| points.iter().map(|it| it[axis]).collect());
            let distance = |at: usize|
                (0..3).map(|i| (points[at][i] - query[i]).abs().min(1.0)).sum::<f32>();
            let mut all: Vec<f32> = (0..points.len()).map(distance).collect();
            all.sort_by(f32::total_cmp);
            let expected: Vec<usize> =
                (0..all.len()).filter(|&at| distance(at) <= all[k.min(all.len()) - 1]).collect();
            let sorted = Points::new(all.len(), &axes, &|| Ok::<_, ()>(())).unwrap();
            let nearest = sorted.nearest(query, k);
            let mut found: Vec<usize> = nearest.iter().map(|it| it.1).collect();
            found.sort();
            prop_assert_eq!(found, expected);
        }
    }
}
