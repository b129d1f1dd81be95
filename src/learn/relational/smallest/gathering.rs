//! Gathering the short bodies that hold for many positives, whatever negatives they cover.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::frontier::{Frontier, Judge, Judgement, Node, Tested, Trial};
use super::parts::Scan;
use super::problem::Sides;
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::coverage::bits::{self, Word, hash_all, mix};
use crate::learn::relational::proof::Prover;
use crate::learn::relational::refine::Grammar;
use crate::learn::relational::refine::body::{Body, MAX_VARIABLES, Mask};
use crate::term::Result;

/// Under noise, a body holds for all the positives if it holds for this share of them.
const NEARLY_ALL: f64 = 0.75;

pub struct Gathering {
    pub grammar: Grammar,
    roots: [Bindings; 2],
    sizes: [usize; 2],
    /// How many positives a body must cover.
    support: u64,
    frontier: Frontier,
    seen: FxHashSet<u64>,
}

pub struct Piece {
    pub body: Body,
    /// The words of the negatives that it rules out, and then those of the positives that it loses.
    pub excluded: Vec<Word>,
    pub demands_met: Mask,
}

/// The share of the positives that counts as all of them.
pub fn all_positives(is_noisy: bool) -> f64 {
    if is_noisy { NEARLY_ALL } else { 1.0 }
}

impl Gathering {
    /// `support` is the share of the positives that a body must cover.
    pub fn new(grammar: Grammar, sides: &Sides, support: f64) -> Gathering {
        Gathering {
            roots: sides.bindings(grammar.head().arity()),
            sizes: [sides.positives.len(), sides.negatives.len()],
            support: (support * sides.positives.len() as f64).ceil() as u64,
            grammar,
            frontier: Frontier::new(),
            seen: FxHashSet::default(),
        }
    }

    /// The length of the bodies that are being made.
    pub fn length(&self) -> usize {
        self.frontier.length + 1
    }

    /// Empty if there are no more. With `is_late`, it goes on to the next length at once.
    pub fn next_batch(&mut self, is_late: bool) -> Vec<Node> {
        if is_late || !self.frontier.has_waiting() {
            self.frontier.next_length();
        }
        self.frontier.next_batch()
    }

    pub fn test(&self, context: &mut Context, batch: &[Node]) -> Result<Tested<Piece>> {
        self.frontier.test(context, self, batch)
    }

    /// The pieces that differ from all the earlier ones.
    pub fn merge(
        &mut self,
        context: &Context,
        batch: Vec<Node>,
        tested: Tested<Piece>,
    ) -> Vec<Piece> {
        let pieces = self.frontier.merge(context, &self.grammar, batch, tested).into_iter();
        let key =
            |piece: &Piece| mix(hash_all(piece.excluded.iter().copied()), piece.demands_met.into());
        pieces.map(|(_, piece)| piece).filter(|piece| self.seen.insert(key(piece))).collect()
    }
}

impl Judge for Gathering {
    type Finding = Piece;

    fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    fn roots(&self) -> &[Bindings] {
        &self.roots
    }

    fn judge(&self, prover: &mut Prover, mut trial: Trial) -> Result<Judgement<Piece>> {
        let enough = |positives: &[Word]| bits::count(positives) >= self.support;
        let Some(Scan { covered, density }) = trial.scan(prover, &self.grammar, enough)? else {
            return Ok(Judgement::CLOSED);
        };
        let (positives, negatives) = covered.split_at(bits::words_for(self.sizes[0]));
        let rate = |set: &[Word], size: usize| bits::count(set) as f32 / size.max(1) as f32;
        let promise = (1.0 + rate(positives, self.sizes[0]) - rate(negatives, self.sizes[1]))
            / (1.0 + density);
        let demands_met = self.grammar.demands_met(&trial.scope);
        // Two pieces could not both have the one variable of a single type.
        if !self.grammar.is_linked(&trial.scope) || demands_met >> MAX_VARIABLES != 0 {
            return Ok(Judgement { promise: Some(promise / 2.0), finding: None });
        }
        let excluded = [
            bits::complement(negatives, self.sizes[1]),
            bits::complement(positives, self.sizes[0]),
        ];
        let piece =
            Piece { body: Body::from_slice(trial.body), excluded: excluded.concat(), demands_met };
        Ok(Judgement {
            promise: (!bits::is_empty(negatives)).then_some(promise),
            finding: Some(piece),
        })
    }
}
