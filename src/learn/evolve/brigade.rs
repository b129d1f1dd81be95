//! Holland's classifiers, and the bucket brigade that passes credit along a chain of them.

use std::fmt;

use crate::learn::options::Options;
use crate::term::Result;

const BLOCK: usize = u64::BITS as usize;

/// A string over 0, 1 and `#`. In a message, `#` is a missing value, which only `#` matches.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// Where it has a 0, and where it has a 1.
    blocks: Vec<[u64; 2]>,
    len: usize,
}

/// The symbols are numbered 0, 1 and this.
pub const ANY: usize = 2;

impl Pattern {
    pub fn new(symbols: &[usize]) -> Pattern {
        let mut blocks = vec![[0; 2]; symbols.len().div_ceil(BLOCK)];
        for (at, &symbol) in symbols.iter().enumerate().filter(|it| *it.1 != ANY) {
            blocks[at / BLOCK][symbol] |= 1 << (at % BLOCK);
        }
        Pattern { blocks, len: symbols.len() }
    }

    pub fn parse(text: &str) -> Option<Pattern> {
        Some(Pattern::new(&text.chars().map(|it| "01#".find(it)).collect::<Option<Vec<_>>>()?))
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn symbols(&self) -> Vec<usize> {
        let has =
            |at: usize, symbol: usize| self.blocks[at / BLOCK][symbol] >> (at % BLOCK) & 1 == 1;
        (0..self.len).map(|at| (0..ANY).find(|&symbol| has(at, symbol)).unwrap_or(ANY)).collect()
    }

    #[inline]
    pub fn matches(&self, message: &Pattern) -> bool {
        self.blocks
            .iter()
            .zip(&message.blocks)
            .all(|(own, its)| (own[0] & !its[0]) | (own[1] & !its[1]) == 0)
    }

    /// The message that this action posts: each `#` copies the symbol of `message`.
    pub fn filled_from(&self, message: &Pattern) -> Pattern {
        let mut filled = self.clone();
        for (own, its) in filled.blocks.iter_mut().zip(&message.blocks) {
            let free = !(own[0] | own[1]);
            *own = [own[0] | (its[0] & free), own[1] | (its[1] & free)];
        }
        filled
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(
            &self.symbols().into_iter().map(|symbol| ['0', '1', '#'][symbol]).collect::<String>(),
        )
    }
}

#[derive(Clone)]
pub struct Classifier {
    /// One or more.
    pub conditions: Vec<Pattern>,
    pub action: Pattern,
    pub strength: f64,
}

pub struct Message {
    pub pattern: Pattern,
    /// The classifier that posted it, unless it came from outside.
    pub sender: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct BucketBrigade {
    /// The share of its strength that a classifier pays to fire.
    pub bid: f64,
    /// The share that every classifier loses in each cycle.
    pub tax: f64,
    /// How many messages the list holds.
    pub capacity: usize,
}

impl BucketBrigade {
    pub fn with(self, options: &Options) -> Result<BucketBrigade> {
        let bid = options.number("bid", 0.0..=1.0)?.unwrap_or(self.bid);
        let tax = options.number("tax", 0.0..=1.0)?.unwrap_or(self.tax);
        if bid + tax > 1.0 {
            let given = if options.get("bid").is_some() { "bid" } else { "tax" };
            return Err(
                options.invalid(given, "a share such that the bid and the tax add up to at most 1")
            );
        }
        Ok(BucketBrigade {
            bid,
            tax,
            capacity: options.count("capacity", 1..)?.unwrap_or(self.capacity),
        })
    }

    /// One round. The classifiers that match bid, and the highest bidders post their messages and
    /// pay their bids to those whose messages they matched. Gives the new message list.
    pub fn cycle(&self, classifiers: &mut [Classifier], messages: &[Message]) -> Vec<Message> {
        let matching =
            |condition: &Pattern| messages.iter().find(|it| condition.matches(&it.pattern));
        let is_matched =
            |&at: &usize| classifiers[at].conditions.iter().all(|it| matching(it).is_some());
        let mut winners: Vec<usize> = (0..classifiers.len()).filter(is_matched).collect();
        if winners.len() > self.capacity {
            winners.sort_by(|&a, &b| classifiers[b].strength.total_cmp(&classifiers[a].strength));
            winners.truncate(self.capacity);
            winners.sort_unstable();
        }
        let mut changes: Vec<f64> = classifiers.iter().map(|it| -self.tax * it.strength).collect();
        let mut posted = Vec::new();
        for winner in winners {
            let Classifier { conditions, action, strength } = &classifiers[winner];
            let used = messages
                .iter()
                .filter(|message| conditions.iter().any(|it| it.matches(&message.pattern)));
            let (bid, suppliers) = (self.bid * strength, used.clone().count() as f64);
            changes[winner] -= bid;
            used.filter_map(|message| message.sender)
                .for_each(|sender| changes[sender] += bid / suppliers);
            let post = |source: &Message| Message {
                pattern: action.filled_from(&source.pattern),
                sender: Some(winner),
            };
            posted.extend(matching(&conditions[0]).map(post));
        }
        classifiers
            .iter_mut()
            .zip(changes)
            .for_each(|(classifier, change)| classifier.strength += change);
        posted
    }
}

/// Shares a reward among the senders of the messages that match `wanted`.
pub fn reward(classifiers: &mut [Classifier], posted: &[Message], wanted: &Pattern, amount: f64) {
    let senders = posted.iter().filter(|it| wanted.matches(&it.pattern)).filter_map(|it| it.sender);
    let count = senders.clone().count();
    senders.for_each(|sender| classifiers[sender].strength += amount / count as f64);
}
