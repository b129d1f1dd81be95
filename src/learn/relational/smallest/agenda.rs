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
/// Sets of more than `max_steps` fall into very many small blocks, which would starve the others.
/// So each such block also counts this share of the work that they all have taken.
const LARGE_SET_SURCHARGE: f64 = 0.25;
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
    large_set_work: u64,
}

/// One pass over the blocks that wait.
struct Walk<'a> {
    max_size: usize,
    /// Takes a block, and gives the greatest priority that is still of interest.
    offer: &'a mut dyn FnMut(Block) -> f64,
    limit: f64,
}

impl Agenda {
    /// The block with the least comes first.
    pub fn priority(&self, block: &Block) -> f64 {
        block.estimate + self.surcharge(block.classes.len())
    }

    fn surcharge(&self, steps: usize) -> f64 {
        if steps > self.max_steps { LARGE_SET_SURCHARGE * self.large_set_work as f64 } else { 0.0 }
    }

    pub fn note_work(&mut self, block: &Block, work: u64) {
        if block.classes.len() > self.max_steps {
            self.large_set_work += work;
        }
    }

    /// The cheapest block that has programs up to this size which have not been tried.
    pub fn cheapest(&self, max_size: usize) -> Option<Block> {
        let (mut best, mut least) = (None, f64::INFINITY);
        self.for_each_block(max_size, &mut |block| {
            if self.priority(&block) < least {
                (least, best) = (self.priority(&block), Some(block));
            }
            least
        });
        best
    }

    /// The size of the smallest program that waits to be tried.
    pub fn least_size(&self, max_size: usize) -> Option<usize> {
        let mut least = None;
        self.for_each_block(max_size, &mut |block| {
            let size = block.size + self.done(&block.classes, block.is_quick).max(1) + 1;
            least = Some(size.min(least.unwrap_or(size)));
            1e12
        });
        least
    }

    pub fn mark_done(&mut self, block: &Block) {
        self.done.insert((block.classes.clone(), block.is_quick), block.base_size);
    }

    fn done(&self, classes: &[usize], is_quick: bool) -> usize {
        let done = |is_quick| self.done.get(&(classes.to_vec(), is_quick)).copied().unwrap_or(0);
        done(is_quick).max(done(false))
    }

    fn for_each_block(&self, max_size: usize, offer: &mut dyn FnMut(Block) -> f64) {
        self.visit(&mut Vec::new(), 0, 1.0, &mut Walk { max_size, offer, limit: f64::INFINITY });
    }

    /// Offers the blocks that start with `chosen`, which has `count` sets of this `size`.
    fn visit(&self, chosen: &mut Vec<usize>, size: usize, count: f64, walk: &mut Walk) {
        let first = chosen.last().map_or(0, |&it| it);
        for (number, class) in self.classes.iter().enumerate().skip(first) {
            let repeats = chosen.iter().filter(|&&it| it == number).count();
            let choices = class.steps.len().saturating_sub(repeats) as f64 / (repeats + 1) as f64;
            let (size, count) = (size + class.size, count * choices);
            chosen.push(number);
            let is_alike = |&it: &usize| self.classes[it].kind == class.kind;
            let fits = chosen.len() <= self.max_steps
                || (chosen.len() <= MOST_GAINFUL
                    && class.kind != Kind::All
                    && chosen.iter().all(is_alike));
            let least = count * WORK_PER_SET * LIKELIEST + self.surcharge(chosen.len());
            if fits && size < walk.max_size && count > 0.0 && least < walk.limit {
                for is_quick in [true, false] {
                    if let Some(block) = self.block(chosen, is_quick, size, count, walk.max_size) {
                        walk.limit = (walk.offer)(block);
                    }
                }
                self.visit(chosen, size, count, walk);
            }
            chosen.pop();
        }
    }

    /// The next block of these classes, if they have one left.
    fn block(
        &self,
        classes: &[usize],
        is_quick: bool,
        size: usize,
        count: f64,
        max_size: usize,
    ) -> Option<Block> {
        let discount = self.discount(classes, is_quick)?;
        let base_size = self.next_base_size(self.done(classes, is_quick), max_size - size)?;
        let each = WORK_PER_SET + WORK_PER_BASE * self.base_counts[base_size] as f64;
        let estimate = count * each * discount * if is_quick { 1.0 } else { THOROUGHNESS };
        Some(Block { classes: classes.to_vec(), is_quick, base_size, size, estimate, discount })
    }

    /// Less for a block that is likelier to hold the best program. `None` if another has its sets.
    fn discount(&self, classes: &[usize], is_quick: bool) -> Option<f64> {
        let count = |kind| classes.iter().filter(|&&it| self.classes[it].kind == kind).count();
        let (length, leading, gainful) =
            (classes.len(), count(Kind::Leading), count(Kind::Gainful));
        match length {
            1 => (leading + gainful == 0).then_some(if is_quick { LIKELIEST } else { 0.5 }),
            _ if gainful > 0 && length > self.max_steps => Some(1.0),
            _ if gainful > 0 => (is_quick && leading == 0).then_some(LIKELIEST),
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
