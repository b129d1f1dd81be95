//! The order in which sets of recursive clauses are tried: in blocks, the cheapest block first.
//! So a program of two middling clauses comes before one of a tiny clause and a huge one.

use rustc_hash::FxHashMap;

/// Sets of clauses that gain something alone are tried up to this many, whatever `max_clauses` is.
const MOST_GAINFUL: usize = 4;
/// How much dearer a thorough trial is than a quick one, until both have been measured.
const THOROUGHNESS: f64 = 25.0;
/// A set of several clauses waits as if it were this much dearer if one of them is not known to be
/// gainful, and again if the trial is thorough.
const DOUBT: f64 = 8.0;
/// Sets of more than `max_steps` fall into very many small blocks, which would starve the others.
/// So each such block also counts this share of the work that they all have taken.
const LARGE_SET_SURCHARGE: f64 = 0.25;

/// Recursive clauses of one size.
pub struct Class {
    pub size: usize,
    pub steps: Vec<usize>,
    /// Whether it has only those that prove, with some base, a positive that the base alone does not.
    pub is_gainful: bool,
}

/// The sets with one clause from each of some classes, and the bases to try with them.
#[derive(Clone)]
pub struct Block {
    pub classes: Vec<usize>,
    /// Whether only a single base that makes few errors is sought for each set.
    pub is_quick: bool,
    /// The greatest size of a base.
    pub base_size: usize,
    /// The size of a set.
    pub size: usize,
    /// The work that it takes by the prices, and going by the earlier blocks.
    listed: f64,
    pub estimate: f64,
}

/// What it takes to try a set quickly.
#[derive(Clone, Copy)]
pub struct Prices {
    pub set: f64,
    pub base: f64,
}

pub struct Agenda {
    pub classes: Vec<Class>,
    /// By size, how many bases have that size or less.
    pub base_counts: Vec<usize>,
    /// The greatest size of base that each block has had, quickly or thoroughly.
    done: FxHashMap<(Vec<usize>, bool), usize>,
    max_steps: usize,
    prices: Prices,
    large_set_work: u64,
    /// For thorough trials and for quick ones, the work so far, and that by the prices.
    measured: [(f64, f64); 2],
}

/// One pass over the blocks that wait.
struct Walk<'a> {
    max_size: usize,
    /// Takes a block, and gives the greatest priority that is still of interest.
    offer: &'a mut dyn FnMut(Block) -> f64,
    limit: f64,
}

impl Agenda {
    pub fn new(max_steps: usize, prices: Prices) -> Agenda {
        let (classes, done) = Default::default();
        let measured = [(THOROUGHNESS * prices.set, prices.set), (prices.set, prices.set)];
        Agenda {
            classes,
            base_counts: vec![0; 2],
            done,
            max_steps,
            prices,
            large_set_work: 0,
            measured,
        }
    }

    /// The block with the least comes first.
    pub fn priority(&self, block: &Block) -> f64 {
        let is_blind = |&class: &usize| !self.classes[class].is_gainful;
        let doubts = match block.classes.len() {
            1 => 0,
            _ => i32::from(block.classes.iter().any(is_blind)) + i32::from(!block.is_quick),
        };
        block.estimate * DOUBT.powi(doubts) + self.surcharge(block.classes.len())
    }

    /// The real work for each unit of the prices.
    fn rate(&self, is_quick: bool) -> f64 {
        let (real, listed) = self.measured[usize::from(is_quick)];
        real / listed
    }

    fn surcharge(&self, steps: usize) -> f64 {
        if steps > self.max_steps { LARGE_SET_SURCHARGE * self.large_set_work as f64 } else { 0.0 }
    }

    /// Notes what this `part` of a block has taken.
    pub fn note_work(&mut self, block: &Block, work: u64, part: f64) {
        let (real, listed) = &mut self.measured[usize::from(block.is_quick)];
        *real += work as f64;
        *listed += part * block.listed;
        if block.classes.len() > self.max_steps {
            self.large_set_work += work;
        }
    }

    /// The cheapest block that has programs up to this size which have not been tried.
    pub fn cheapest(&self, max_size: usize) -> Option<Block> {
        let (mut best, mut least) = (None, f64::INFINITY);
        self.for_each_block(max_size, &mut |block| {
            if self.priority(&block) < least {
                least = self.priority(&block);
                best = Some(block);
            }
            least
        });
        best
    }

    /// The size of the smallest program that waits to be tried. It has a single recursive clause,
    /// or else two of the smallest.
    pub fn least_size(&self, max_size: usize) -> Option<usize> {
        let whole =
            Vec::from_iter((0..self.classes.len()).filter(|&at| !self.classes[at].is_gainful));
        let singles = whole.iter().map(|&class| vec![class]);
        let pairs = whole
            .iter()
            .flat_map(|&a| whole.iter().filter(move |&&b| a <= b).map(move |&b| vec![a, b]));
        let waiting = |classes: Vec<usize>| {
            let size: usize = classes.iter().map(|&class| self.classes[class].size).sum();
            let has_sets = classes.iter().all(|&class| !self.classes[class].steps.is_empty());
            let most = max_size
                .checked_sub(size)
                .filter(|_| has_sets && classes.len() <= self.max_steps)?;
            self.next_base_size(self.done(&classes, false), most)
                .map(|_| size + self.done(&classes, false).max(1) + 1)
        };
        singles.chain(pairs).filter_map(waiting).min()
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
        let first = chosen.last().copied().unwrap_or(0);
        for (number, class) in self.classes.iter().enumerate().skip(first) {
            let repeats = chosen.iter().filter(|&&other| other == number).count();
            let choices = class.steps.len().saturating_sub(repeats) as f64 / (repeats + 1) as f64;
            let (size, count) = (size + class.size, count * choices);
            chosen.push(number);
            let are_gainful = chosen.iter().all(|&other| self.classes[other].is_gainful);
            let most = if are_gainful { self.max_steps.max(MOST_GAINFUL) } else { self.max_steps };
            let least = count * self.prices.set * self.rate(true) + self.surcharge(chosen.len());
            if chosen.len() <= most && size < walk.max_size && count > 0.0 && least < walk.limit {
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
        // A clause is known to be gainful only once it has been tried alone.
        if matches!(classes, &[class] if self.classes[class].is_gainful) {
            return None;
        }
        let base_size = self.next_base_size(self.done(classes, is_quick), max_size - size)?;
        let each = self.prices.set + self.prices.base * self.base_counts[base_size] as f64;
        let listed = count * each;
        let estimate = listed * self.rate(is_quick).max(self.rate(true));
        Some(Block { classes: classes.to_vec(), is_quick, base_size, size, listed, estimate })
    }

    /// The first pass takes as many bases as cost no more than the set itself.
    fn next_base_size(&self, done: usize, most: usize) -> Option<usize> {
        let tried = self.base_counts.get(done).copied().unwrap_or(0);
        let sizes = done + 1..self.base_counts.len().min(most + 1);
        let sizes = sizes.filter(|&size| self.base_counts[size] > tried);
        let is_cheap =
            |&size: &usize| self.prices.base * self.base_counts[size] as f64 <= self.prices.set;
        sizes.clone().rfind(is_cheap).or(sizes.min())
    }

    /// How many places a block has. Some of them hold no set.
    pub fn places(&self, block: &Block) -> u64 {
        let sizes = block.classes.iter().map(|&class| self.classes[class].steps.len() as u64);
        sizes.fold(1, u64::saturating_mul)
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
