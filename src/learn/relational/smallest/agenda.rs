//! The order in which sets of recursive clauses are tried: in blocks, the cheapest block first.
//! So a program of two middling clauses comes before one of a tiny clause and a huge one.

use rustc_hash::FxHashMap;

/// Sets of clauses that gain something alone are tried up to this many, whatever `max_clauses` is.
const MOST_GAINFUL: usize = 4;
/// About the work to try one set, and what each base adds to it.
const WORK_PER_SET: f64 = 500.0;
const WORK_PER_BASE: f64 = 4.0;
/// How much dearer a thorough trial is than a quick one.
const THOROUGHNESS: f64 = 25.0;
/// The least discount that a block can have.
const LIKELIEST: f64 = 0.125;
/// Up to this many bases are tried in the first pass over a block.
const FEW_BASES: usize = 64;

/// Recursive clauses of one size.
pub struct Class {
    pub size: usize,
    pub steps: Vec<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    All,
    /// Those that prove, with some base, a positive that the base alone does not.
    Gainful,
    /// The gainful ones that no other outdoes. Their blocks only hasten what others would find.
    Leading,
}

/// The sets with one clause from each of some classes, and the bases to try with them.
#[derive(Clone)]
pub struct Block {
    pub classes: Vec<usize>,
    pub is_quick: bool,
    /// The greatest size of a base.
    pub base_size: usize,
    /// The size of a set.
    pub size: usize,
    /// The work that it takes, times `discount`: less for the likelier blocks.
    pub estimate: f64,
    pub discount: f64,
}

#[derive(Default)]
pub struct Agenda {
    pub classes: Vec<Class>,
    /// By size, how many bases have that size or less.
    pub base_counts: Vec<usize>,
    /// The greatest size of base that each block has had, quickly or thoroughly.
    done: FxHashMap<(Vec<usize>, bool), usize>,
    pub max_steps: usize,
}

impl Agenda {
    /// The cheapest block that has programs up to this size which have not been tried.
    pub fn cheapest(&self, max_size: usize) -> Option<Block> {
        let mut best: Option<Block> = None;
        self.visit(
            &mut Vec::new(),
            0,
            1.0,
            max_size,
            &mut |block| {
                if best.as_ref().is_none_or(|best| block.estimate < best.estimate) {
                    best = Some(block);
                }
                best.as_ref().map_or(f64::INFINITY, |best| best.estimate)
            },
            &mut { f64::INFINITY },
        );
        best
    }

    /// The size of the smallest program that waits to be tried.
    pub fn least_size(&self, max_size: usize) -> Option<usize> {
        let mut least = None;
        self.visit(
            &mut Vec::new(),
            0,
            1.0,
            max_size,
            &mut |block| {
                let size = block.size + self.done(&block.classes, block.is_quick).max(1) + 1;
                least = Some(size.min(least.unwrap_or(size)));
                1e12
            },
            &mut { f64::INFINITY },
        );
        least
    }

    pub fn mark_done(&mut self, block: &Block) {
        self.done.insert((block.classes.clone(), block.is_quick), block.base_size);
    }

    fn done(&self, classes: &[usize], is_quick: bool) -> usize {
        let done = |is_quick| self.done.get(&(classes.to_vec(), is_quick)).copied().unwrap_or(0);
        done(is_quick).max(done(false))
    }

    /// Offers the blocks that start with `chosen`, and skips those dearer than `offer` returns.
    fn visit(
        &self,
        chosen: &mut Vec<usize>,
        size: usize,
        count: f64,
        max_size: usize,
        offer: &mut dyn FnMut(Block) -> f64,
        limit: &mut f64,
    ) {
        for (number, class) in
            self.classes.iter().enumerate().skip(chosen.last().map_or(0, |&it| it))
        {
            let repeats = chosen.iter().filter(|&&it| it == number).count();
            let choices = class.steps.len().saturating_sub(repeats) as f64 / (repeats + 1) as f64;
            let (size, count) = (size + class.size, count * choices);
            chosen.push(number);
            let kinds = || chosen.iter().map(|&it| self.classes[it].kind);
            let fits = chosen.len() <= self.max_steps
                || (chosen.len() <= MOST_GAINFUL
                    && kinds().all(|it| it == class.kind && it != Kind::All));
            if fits && size < max_size && count > 0.0 && count * WORK_PER_SET * LIKELIEST < *limit {
                for is_quick in [true, false] {
                    let Some(discount) = self.discount(chosen, is_quick) else { continue };
                    let Some(base_size) =
                        self.next_base_size(self.done(chosen, is_quick), max_size - size)
                    else {
                        continue;
                    };
                    let each = WORK_PER_SET + WORK_PER_BASE * self.base_counts[base_size] as f64;
                    let estimate =
                        count * each * discount * if is_quick { 1.0 } else { THOROUGHNESS };
                    *limit = offer(Block {
                        classes: chosen.clone(),
                        is_quick,
                        base_size,
                        size,
                        estimate,
                        discount,
                    });
                }
                self.visit(chosen, size, count, max_size, offer, limit);
            }
            chosen.pop();
        }
    }

    /// Less for a block that is likelier to hold the best program. `None` if another has its sets.
    fn discount(&self, classes: &[usize], is_quick: bool) -> Option<f64> {
        let count = |kind| classes.iter().filter(|&&it| self.classes[it].kind == kind).count();
        let (length, leading, gainful) =
            (classes.len(), count(Kind::Leading), count(Kind::Gainful));
        match length {
            _ if gainful > 0 => (gainful == length && length > self.max_steps).then_some(1.0),
            1 => (leading == 0).then_some(if is_quick { LIKELIEST } else { 0.5 }),
            _ if leading > 0 => (is_quick || leading == length).then_some(LIKELIEST),
            _ => Some(if is_quick { 1.0 } else { 4.0 }),
        }
    }

    fn next_base_size(&self, done: usize, most: usize) -> Option<usize> {
        let tried = self.base_counts.get(done).copied().unwrap_or(0);
        let sizes = (done + 1..self.base_counts.len().min(most + 1))
            .filter(|&it| self.base_counts[it] > tried);
        sizes.clone().rfind(|&it| self.base_counts[it] <= FEW_BASES).or(sizes.min())
    }

    /// How many places a block has. Some of them hold no set.
    pub fn places(&self, block: &Block) -> u64 {
        block
            .classes
            .iter()
            .fold(1, |count, &it| count.saturating_mul(self.classes[it].steps.len() as u64))
    }

    /// The set at a place of a block, unless an earlier place has it or it repeats a clause.
    pub fn set_at(&self, block: &Block, mut place: u64) -> Option<Vec<usize>> {
        let mut set: Vec<usize> = Vec::new();
        for (index, &class) in block.classes.iter().enumerate() {
            let steps = &self.classes[class].steps;
            let step = steps[(place % steps.len() as u64) as usize];
            if set.contains(&step)
                || (index > 0 && block.classes[index - 1] == class && set[index - 1] > step)
            {
                return None;
            }
            set.push(step);
            place /= steps.len() as u64;
        }
        Some(set)
    }
}
