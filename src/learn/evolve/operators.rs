//! Selection, crossover and mutation.

use rand::RngExt;

use crate::learn::options::{Random, unknown};
use crate::term::{Cell, Heap, Result, Term};

#[derive(Clone, Copy)]
pub enum Selection {
    Roulette,
    /// The best of this many, drawn at random.
    Tournament(usize),
    /// Any one of the stronger half.
    Truncation,
}

impl Selection {
    pub fn from_term(heap: &Heap, term: Cell) -> Result<Selection> {
        let selection = match heap.view(term) {
            Term::Atom(name) if name == "roulette" => Some(Selection::Roulette),
            Term::Atom(name) if name == "truncation" => Some(Selection::Truncation),
            Term::Atom(name) if name == "tournament" => Some(Selection::Tournament(3)),
            Term::Compound(name, &[size]) if name == "tournament" => heap
                .expect_count(size)
                .ok()
                .filter(|it| (1..=1000).contains(it))
                .map(Selection::Tournament),
            _ => None,
        };
        let ways = ["roulette", "tournament(Size) with a size from 1 to 1000", "truncation"];
        selection.ok_or_else(|| unknown(heap, "selection", term, &ways))
    }

    /// A way to draw positions in `fitnesses`, which are descending.
    pub fn among(self, fitnesses: &[f64]) -> impl Fn(&mut Random) -> usize + use<> {
        let (count, wheel) = (fitnesses.len(), Wheel::new(fitnesses));
        move |random| match self {
            Selection::Roulette => wheel.spin(random),
            Selection::Tournament(size) => {
                (0..size).fold(count, |best, _| best.min(random.random_range(0..count)))
            }
            Selection::Truncation => random.random_range(0..count.div_ceil(2)),
        }
    }
}

/// A roulette wheel: where each item's slice ends.
pub struct Wheel(Vec<f64>);

impl Wheel {
    /// Slices are in proportion to fitness, counted from the lowest if that is negative. If they
    /// are all 0, the slices are equal.
    pub fn new(fitnesses: &[f64]) -> Wheel {
        let largest = fitnesses.iter().fold(f64::MIN_POSITIVE, |largest, it| largest.max(it.abs()));
        let floor = fitnesses.iter().fold(0.0, |floor: f64, it| floor.min(it / largest));
        let slices = fitnesses.iter().map(|it| it / largest - floor);
        let is_flat = slices.clone().all(|slice| slice == 0.0);
        let ends = slices.scan(0.0, |end, slice| {
            *end += if is_flat { 1.0 } else { slice };
            Some(*end)
        });
        Wheel(ends.collect())
    }

    pub fn spin(&self, random: &mut Random) -> usize {
        let point = random.random_range(0.0..self.0[self.0.len() - 1]);
        self.0.partition_point(|&end| end <= point).min(self.0.len() - 1)
    }
}

/// Swaps all that comes after the first `position` genes.
pub fn crossover<Gene: Clone>(a: &[Gene], b: &[Gene], position: usize) -> [Vec<Gene>; 2] {
    [(a, b), (b, a)].map(|(front, back)| [&front[..position], &back[position..]].concat())
}

/// Crosses at a random place between two genes.
pub fn cross_anywhere<Gene: Clone>(a: &[Gene], b: &[Gene], random: &mut Random) -> [Vec<Gene>; 2] {
    crossover(a, b, if a.len() < 2 { 0 } else { random.random_range(1..a.len()) })
}

/// Gives one gene another of its values. Gene i is a number below `sizes[i]`.
pub fn mutate(genes: &mut [usize], sizes: &[usize], random: &mut Random) {
    let free = || (0..sizes.len()).filter(|&at| sizes[at] > 1);
    if let Some(at) = free().nth(random.random_range(0..free().count().max(1))) {
        genes[at] = (genes[at] + random.random_range(1..sizes[at])) % sizes[at];
    }
}
