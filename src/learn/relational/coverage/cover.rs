//! Choosing the cheapest union of rules: weighted set cover, in which a positive may also be
//! missed and a negative covered, at a price. Local search finds a good union, and branch and bound
//! proves or improves it while that is quick.

use rustc_hash::FxHashMap;

use super::bits::{self, Word};

/// Branch and bound recurses once for each decision.
const MAX_DEPTH: usize = 400;

/// What a literal, a missed positive and a covered negative each add to a program's cost.
#[derive(Clone, Copy, PartialEq)]
pub struct Weights {
    pub literal: u64,
    pub missed: u64,
    pub wrong: u64,
}

impl Weights {
    /// No negative, then as many positives as can be, then few literals.
    pub const STRICT: Weights = Weights { literal: 1, missed: 1 << 16, wrong: 1 << 40 };
    /// Minimal description length.
    pub const NOISY: Weights = Weights { literal: 1, missed: 1, wrong: 1 };
    /// The negatives are only atoms of unknown truth, and break ties.
    pub const UNLABELLED: Weights = Weights { literal: 1 << 14, missed: 1 << 30, wrong: 1 };

    pub fn of_errors(self, missed: usize, wrong: usize) -> u64 {
        (self.missed * missed as u64).saturating_add(self.wrong.saturating_mul(wrong as u64))
    }

    pub fn of_size(self, size: usize) -> u64 {
        self.literal * size as u64
    }
}

pub struct Item<'a> {
    pub size: usize,
    /// The words of the positives, and then those of the negatives if any item covers some.
    pub covered: &'a [Word],
}

pub struct SetCover<'a> {
    items: Vec<Item<'a>>,
    positives: usize,
    split: usize,
    weights: Weights,
    pub chosen: Vec<usize>,
    pub cost: u64,
    /// About how many words of bit sets it has read.
    pub work: u64,
    allowance: u64,
}

/// Positives that the same items cover.
struct Row {
    items: Vec<u32>,
    price_of_missing: u64,
    example: usize,
}

impl<'a> SetCover<'a> {
    pub fn new(items: Vec<Item<'a>>, positives: usize, weights: Weights) -> SetCover<'a> {
        let (split, cost) = (bits::words_for(positives), weights.missed * positives as u64);
        SetCover {
            items,
            positives,
            split,
            weights,
            chosen: Vec::new(),
            cost,
            work: 0,
            allowance: 0,
        }
    }

    /// Improves on `start` with about `allowance` of work for each method. Says whether no union
    /// is cheaper than both `bound` and the one chosen.
    pub fn solve(&mut self, start: Vec<usize>, bound: u64, allowance: u64) -> bool {
        for by_ratio in [true, false] {
            self.complete(start.clone(), usize::MAX, by_ratio);
        }
        self.allowance = self.work + allowance;
        let incidences: u64 =
            self.items.iter().map(|it| bits::count(&it.covered[..self.split])).sum();
        if incidences < allowance / 16 {
            let (rows, open) = (self.rows(), vec![true; self.items.len()]);
            let uncoverable = self.positives as u64 * self.weights.missed
                - rows.iter().map(|row| row.price_of_missing).sum::<u64>();
            if self.branch(&Vec::from_iter(&rows), open, &mut Vec::new(), uncoverable, bound, 0) {
                return true;
            }
        }
        self.allowance = self.work + allowance;
        while self.search_neighbours() {}
        false
    }

    fn union(&self, chosen: impl IntoIterator<Item = usize>) -> Vec<Word> {
        let mut union = vec![0; self.items.first().map_or(self.split, |item| item.covered.len())];
        chosen.into_iter().for_each(|item| bits::unite(&mut union, self.items[item].covered));
        union
    }

    fn cost_of(&self, chosen: &[usize]) -> u64 {
        let union = self.union(chosen.iter().copied());
        let missed = self.positives as u64 - bits::count(&union[..self.split]);
        self.weights.of_size(chosen.iter().map(|&item| self.items[item].size).sum())
            + self.weights.missed * missed
            + self.weights.wrong * bits::count(&union[self.split..])
    }

    /// What adding an item to a union saves, and what it costs.
    fn saving_and_price(&self, item: usize, union: &[Word]) -> (i64, i64) {
        let (Item { size, covered }, split) = (&self.items[item], self.split);
        let saving = self.weights.missed * bits::count_outside(&covered[..split], union);
        let mut price = self.weights.of_size(*size);
        if saving > price {
            price += self.weights.wrong * bits::count_outside(&covered[split..], &union[split..]);
        }
        (saving as i64, price as i64)
    }

    /// For each item, the most that adding it saves, alone or in place of one that is chosen.
    pub fn prospects(&self) -> Vec<i64> {
        let mut prospects = vec![i64::MIN; self.items.len()];
        for dropped in self.chosen.iter().copied().map(Some).chain([None]) {
            let union = self.union(self.chosen.iter().copied().filter(|&it| Some(it) != dropped));
            let gain = |item| {
                let (saving, price) = self.saving_and_price(item, &union);
                saving - price
            };
            let loss = dropped.map_or(0, gain);
            prospects
                .iter_mut()
                .enumerate()
                .for_each(|(item, it)| *it = (gain(item) - loss).max(*it));
        }
        prospects
    }

    /// Greedily adds items other than `banned`, drops the needless, and keeps the result if it is
    /// the best. Says whether it was.
    fn complete(&mut self, mut chosen: Vec<usize>, banned: usize, by_ratio: bool) -> bool {
        let mut useful: Vec<usize> = (0..self.items.len()).filter(|&it| it != banned).collect();
        loop {
            let (union, mut best) = (self.union(chosen.iter().copied()), None);
            self.work += (useful.len() * (4 + union.len())) as u64;
            useful.retain(|&item| {
                let (saving, price) = self.saving_and_price(item, &union);
                let merit =
                    if by_ratio { saving as f64 / price as f64 } else { (saving - price) as f64 };
                if saving > price && best.is_none_or(|(_, best)| merit > best) {
                    best = Some((item, merit));
                }
                saving > price
            });
            let Some((item, _)) = best else { break };
            chosen.push(item);
        }
        for place in (0..chosen.len()).rev() {
            let item = chosen.remove(place);
            let union = self.union(chosen.iter().copied());
            self.work += (chosen.len() * union.len()) as u64;
            let (saving, price) = self.saving_and_price(item, &union);
            if saving > price {
                chosen.insert(place, item);
            }
        }
        self.offer(&chosen)
    }

    fn offer(&mut self, chosen: &[usize]) -> bool {
        let cost = self.cost_of(chosen);
        let is_better = cost < self.cost;
        if is_better {
            (self.chosen, self.cost) = (chosen.to_vec(), cost);
        }
        is_better
    }

    /// Replaces one, two or three of the chosen items. Says whether that helped.
    fn search_neighbours(&mut self) -> bool {
        let count = self.chosen.len();
        let singles = (0..count).map(|a| [a; 3]);
        let pairs = (0..count).flat_map(|a| (0..a).flat_map(move |b| [[a, b, b], [b, a, a]]));
        let triples =
            (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [c, b, a])));
        for dropped in singles.chain(pairs).chain(triples) {
            let kept = (0..count).filter(|place| !dropped.contains(place));
            let (kept, banned) =
                (Vec::from_iter(kept.map(|it| self.chosen[it])), self.chosen[dropped[0]]);
            for by_ratio in [false, true] {
                if self.work > self.allowance {
                    return false;
                }
                if self.complete(kept.clone(), banned, by_ratio) {
                    return true;
                }
            }
        }
        false
    }

    fn rows(&mut self) -> Vec<Row> {
        let mut coverers = vec![Vec::new(); self.positives];
        for (number, item) in self.items.iter().enumerate() {
            bits::members(&item.covered[..self.split])
                .for_each(|it| coverers[it].push(number as u32));
        }
        let mut rows: FxHashMap<Vec<u32>, (usize, u64)> = FxHashMap::default();
        for (example, items) in coverers.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
            self.work += 4 * items.len() as u64;
            rows.entry(items).or_insert((example, 0)).1 += self.weights.missed;
        }
        let row = |(items, (example, price_of_missing))| Row { items, price_of_missing, example };
        let mut rows: Vec<Row> = rows.into_iter().map(row).collect();
        rows.sort_by_key(|row| (row.items.len(), row.example));
        rows
    }

    /// Covers or gives up the hardest of `rows`, with the `open` items. `paid` is for the positives
    /// that were given up. Says whether the search was finished.
    fn branch(
        &mut self,
        rows: &[&Row],
        mut open: Vec<bool>,
        chosen: &mut Vec<usize>,
        paid: u64,
        bound: u64,
        depth: usize,
    ) -> bool {
        self.offer(chosen);
        let missing: u64 = rows.iter().map(|row| row.price_of_missing).sum();
        let union = self.union(chosen.iter().copied());
        let size = chosen.iter().map(|&item| self.items[item].size).sum();
        let mut floor = paid
            + self.weights.of_size(size)
            + self.weights.wrong * bits::count(&union[self.split..]);
        self.work += (50 + 2 * open.len() + chosen.len() * union.len()) as u64;

        // Dual ascent: each row pays what is left of the price of its cheapest item.
        let mut slack: Vec<u64> =
            self.items.iter().map(|it| self.weights.of_size(it.size)).collect();
        let mut hardest: Option<(usize, &Row)> = None;
        for row in rows {
            let items = || row.items.iter().map(|&item| item as usize).filter(|&item| open[item]);
            let (share, choices) = items()
                .fold((row.price_of_missing, 0), |(share, choices), item| {
                    (share.min(slack[item]), choices + 1)
                });
            items().for_each(|item| slack[item] -= share);
            floor += share;
            self.work += 2 * row.items.len() as u64;
            if hardest.is_none_or(|(fewest, _)| choices < fewest) {
                hardest = Some((choices, row));
            }
        }
        let Some((_, row)) = hardest.filter(|_| missing > 0 && floor < self.cost.min(bound)) else {
            return true;
        };
        if self.work > self.allowance || depth == MAX_DEPTH {
            return false;
        }
        let margin = self.cost.min(bound) - floor;
        open.iter_mut().zip(&slack).for_each(|(is_open, &slack)| *is_open &= slack < margin);
        let mut items: Vec<usize> =
            row.items.iter().map(|&it| it as usize).filter(|&it| open[it]).collect();
        items.sort_by_key(|&item| slack[item]);
        for item in items {
            open[item] = false;
            let covered = self.items[item].covered;
            let left: Vec<&Row> =
                rows.iter().copied().filter(|it| !bits::contains(covered, it.example)).collect();
            chosen.push(item);
            let is_finished = self.branch(&left, open.clone(), chosen, paid, bound, depth + 1);
            chosen.pop();
            if !is_finished {
                return false;
            }
        }
        let left: Vec<&Row> = rows.iter().copied().filter(|it| it.example != row.example).collect();
        self.branch(&left, open, chosen, paid + row.price_of_missing, bound, depth + 1)
    }
}
