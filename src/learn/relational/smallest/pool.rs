//! The rules that may be in the best program, and the bounds that they put on other rules.

use crate::learn::relational::coverage::bits::{self, Word};
use crate::learn::relational::coverage::{Item, SetCover, Weights};
use crate::learn::relational::refine::body::Body;

/// Under noise the pool keeps this many of the rules that come closest to helping.
const ROOM: usize = 8000;

pub struct Rule {
    pub body: Body,
    /// The words of the positives, and then those of the negatives.
    pub covered: Box<[Word]>,
    /// Which of all the positives it covers, once it has passed the negatives outside the set.
    pub verified: Option<Vec<Word>>,
    pub is_chosen: bool,
}

impl Rule {
    pub fn new(body: Body, covered: Box<[Word]>) -> Rule {
        Rule { body, covered, verified: None, is_chosen: false }
    }

    pub fn size(&self) -> usize {
        self.body.len() + 1
    }
}

/// A rule that is so cheap that it may make others needless.
struct Rival {
    /// The cost of its literals and its negatives.
    price: u64,
    count: u64,
    positives: Box<[Word]>,
}

pub struct Pool {
    pub rules: Vec<Rule>,
    /// Those that cover most positives come first.
    rivals: Vec<Rival>,
    /// For each positive, the size of the smallest rule that covers it.
    cheapest: Vec<usize>,
    /// By size, the positives that a rule must cover, since no second rule for them would fit.
    essential: Vec<Vec<Word>>,
    weights: Weights,
    bound: u64,
    pub split: usize,
    pub is_complete: bool,
}

impl Pool {
    pub fn new(positives: usize, weights: Weights) -> Pool {
        let (rules, rivals, essential) = Default::default();
        let (cheapest, split) = (vec![usize::MAX; positives], bits::words_for(positives));
        Pool {
            rules,
            rivals,
            cheapest,
            essential,
            weights,
            bound: u64::MAX,
            split,
            is_complete: true,
        }
    }

    /// Takes note that programs must cost less than `bound`, and that rules below `size` are known.
    pub fn tighten(&mut self, bound: u64, size: usize) {
        let weights = self.weights;
        let essential = |own: usize| {
            let price =
                |it: usize| weights.of_size(self.cheapest[it].min(size)).min(weights.missed);
            let all = 0..self.cheapest.len();
            bits::set_of(all.len(), all.filter(|&it| weights.of_size(own) + price(it) >= bound))
        };
        (self.bound, self.essential) = (bound, (0..size + 3).map(essential).collect());
    }

    /// Whether no best program needs a rule of this size or more that covers only these positives.
    pub fn rules_out(&self, positives: &[Word], size: usize) -> bool {
        let (price, missed) = (self.weights.of_size(size), self.weights.missed);
        if price >= self.bound
            || self.essential.get(size).is_some_and(|it| !bits::is_subset(it, positives))
        {
            return true;
        }
        let count = bits::count(positives);
        let mut rivals =
            self.rivals.iter().take_while(|it| missed * count.saturating_sub(it.count) <= price);
        let replaces = |rival: &Rival| {
            if missed > price {
                return rival.price <= price && bits::is_subset(positives, &rival.positives);
            }
            rival.price <= price
                && rival.price + missed * bits::count_outside(positives, &rival.positives) <= price
        };
        missed * count <= price || rivals.any(replaces)
    }

    pub fn price_of_negatives(&self, covered: &[Word]) -> u64 {
        self.weights.wrong.saturating_mul(bits::count(&covered[self.split..]))
    }

    /// About how many words `add` reads.
    pub fn work_of_adding(&self) -> usize {
        2 * (self.rivals.len() + if self.weights == Weights::STRICT { self.rules.len() } else { 0 })
    }

    /// Says whether the rule was worth keeping.
    pub fn add(&mut self, rule: Rule) -> bool {
        let positives = &rule.covered[..self.split];
        let wrong = self.price_of_negatives(&rule.covered);
        let price = wrong.saturating_add(self.weights.of_size(rule.size()));
        if price >= self.bound
            || wrong >= Weights::STRICT.wrong
            || self.rules_out(positives, rule.size())
        {
            return false;
        }
        for example in bits::members(positives) {
            self.cheapest[example] = self.cheapest[example].min(rule.size());
        }
        if wrong <= 2 * self.weights.literal {
            let count = bits::count(positives);
            let is_outdone =
                |old: &Rival| old.price >= price && bits::is_subset(&old.positives, positives);
            self.rivals.retain(|old| !is_outdone(old));
            let place = self.rivals.partition_point(|old| old.count >= count);
            self.rivals.insert(place, Rival { price, count, positives: positives.into() });
        }
        if self.weights == Weights::STRICT {
            self.rules.retain(|old| {
                old.size() < rule.size() || !bits::is_subset(&old.covered[..self.split], positives)
            });
        }
        self.rules.push(rule);
        true
    }

    /// Starts afresh with the rules that pass.
    pub fn retain(&mut self, is_kept: impl FnMut(&Rule) -> bool) {
        let fresh =
            Pool { is_complete: self.is_complete, ..Pool::new(self.cheapest.len(), self.weights) };
        let rules = std::mem::replace(self, fresh).rules;
        rules.into_iter().filter(is_kept).for_each(|rule| _ = self.add(rule));
    }

    pub fn is_full(&self) -> bool {
        self.rules.len() > 2 * ROOM
    }

    /// Marks the rules of the cheapest union that it finds.
    pub fn choose(&mut self, bound: u64, allowance: u64) -> Selection {
        let is_strict = self.weights == Weights::STRICT;
        let items = self.rules.iter().map(|rule| {
            let covered = if is_strict { &rule.covered[..self.split] } else { &rule.covered };
            Item { size: rule.size(), covered }
        });
        let mut cover = SetCover::new(items.collect(), self.cheapest.len(), self.weights);
        let start = (0..self.rules.len()).filter(|&rule| self.rules[rule].is_chosen).collect();
        let is_exact = cover.solve(start, bound, allowance);
        let mut prospects = if self.is_full() { cover.prospects() } else { Vec::new() };
        let SetCover { chosen, cost, mut work, .. } = cover;
        self.rules.iter_mut().for_each(|rule| rule.is_chosen = false);
        chosen.iter().for_each(|&rule| self.rules[rule].is_chosen = true);
        if !prospects.is_empty() {
            work += (prospects.len() * (1 + chosen.len()) * self.rules[0].covered.len()) as u64;
            chosen.iter().for_each(|&rule| prospects[rule] = i64::MAX);
            let mut ranked: Vec<(Rule, i64)> = self.rules.drain(..).zip(prospects).collect();
            ranked.sort_by_key(|(rule, prospect)| (std::cmp::Reverse(*prospect), rule.size()));
            self.rules.extend(ranked.into_iter().take(ROOM).map(|(rule, _)| rule));
            self.is_complete = false;
        }
        Selection { cost, is_exact, work }
    }
}

pub struct Selection {
    pub cost: u64,
    pub is_exact: bool,
    pub work: u64,
}
