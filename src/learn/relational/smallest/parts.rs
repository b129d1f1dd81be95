//! Rules as conjunctions of parts that share only the head's inputs. Only parts are tested against
//! the background: a conjunction covers what all its parts do.

use rustc_hash::FxHashMap;

use super::bits::{self, Word, hash_all, mix};
use super::body::{Body, Call, MAX_VARIABLES, Mask};
use super::cover::Weights;
use super::frontier::{Judge, Trial, Verdict};
use super::pool::Pool;
use super::refinement::{Grammar, Scope};
use crate::learn::relational::proof::{Bindings, Prover};
use crate::term::Result;

/// A body of one or more parts.
#[derive(Clone)]
pub struct Conjunction {
    pub body: Body,
    /// The words of the positives, and then those of the negatives.
    pub covered: Box<[Word]>,
    /// How many variables it has beside the head's.
    pub locals: usize,
    pub demands_met: Mask,
    pub promise: f32,
}

/// For what a conjunction covers and which demands it meets, the fewest variables that did so.
#[derive(Default)]
pub struct Seen(pub FxHashMap<u64, u8>);

impl Seen {
    fn key(covered: &[Word], demands_met: Mask) -> u64 {
        mix(hash_all(covered.iter().copied()), demands_met.into())
    }

    fn has(&self, covered: &[Word], demands_met: Mask, locals: usize) -> bool {
        self.0.get(&Seen::key(covered, demands_met)).is_some_and(|&old| usize::from(old) <= locals)
    }

    pub fn contains(&self, it: &Conjunction) -> bool {
        self.has(&it.covered, it.demands_met, it.locals)
    }

    pub fn insert(&mut self, it: &Conjunction) {
        self.0.insert(Seen::key(&it.covered, it.demands_met), it.locals as u8);
    }
}

pub struct PartJudge<'a> {
    pub grammar: &'a Grammar,
    /// The positives and the negatives of the working set.
    pub roots: &'a [Bindings; 2],
    pub pool: &'a Pool,
    pub seen: &'a Seen,
    pub weights: Weights,
    /// The positives that the best union covers.
    pub explained: &'a [Word],
    /// Whether a constraint may forbid a rule and yet allow its refinements.
    pub has_constraints: bool,
}

impl PartJudge<'_> {
    /// Whether a longer body could be in a better program than this one.
    pub fn can_improve(&self, covered: &[Word], demands_met: Mask, size: usize) -> bool {
        let is_finished = demands_met == self.grammar.demands()
            && self.pool.price_of_negatives(covered) <= self.weights.literal
            && !self.has_constraints;
        !is_finished && !self.pool.rules_out(&covered[..self.pool.split], size + 1)
    }

    /// Many positives, above all those not yet explained, and few negatives.
    fn promise(&self, covered: &[Word]) -> f32 {
        let (positives, negatives) = covered.split_at(self.pool.split);
        let worth =
            (bits::count(positives) + 2 * bits::count_outside(positives, self.explained)) as f32;
        worth * worth / (worth + 3.0 * bits::count(negatives) as f32 + 1.0)
    }

    /// The conjunctions of `left` with each of `parts` that are new and may help.
    pub fn conjoin(
        &self,
        left: &Conjunction,
        parts: &[Conjunction],
        work: &mut u64,
    ) -> Vec<Conjunction> {
        let (split, head) = (self.pool.split, self.grammar.head().arity());
        let room = self.grammar.language.max_variables.saturating_sub(head + left.locals);
        let (mut covered, mut found) = (left.covered.clone(), Vec::new());
        let mut own = Seen::default();
        *work += 2 * parts.len() as u64;
        for part in parts {
            let shares_single_type = (left.demands_met & part.demands_met) >> MAX_VARIABLES != 0;
            if part.locals > room || shares_single_type {
                continue;
            }
            let (size, locals) = (1 + left.body.len() + part.body.len(), left.locals + part.locals);
            let demands_met = left.demands_met | part.demands_met;
            let both = left.covered.iter().zip(&part.covered).map(|(a, b)| a & b);
            covered.iter_mut().zip(both).for_each(|(word, both)| *word = both);
            *work += 8 + covered.len() as u64;
            let adds_nothing_to = |it: &Conjunction| {
                demands_met == it.demands_met && covered[split..] == it.covered[split..]
            };
            if bits::is_empty(&covered[..split]) || adds_nothing_to(left) || adds_nothing_to(part) {
                continue;
            }
            *work += 40 + 3 * covered.len() as u64;
            if self.pool.rules_out(&covered[..split], size)
                || self.seen.has(&covered, demands_met, locals)
                || own.has(&covered, demands_met, locals)
            {
                continue;
            }
            let renamed = part.body.iter().map(|call| call.shifted(head, left.locals as isize));
            let body = left.body.iter().copied().chain(renamed).collect();
            let promise = self.promise(&covered);
            found.push(Conjunction {
                body,
                covered: covered.clone(),
                locals,
                demands_met,
                promise,
            });
            own.insert(&found[found.len() - 1]);
            *work += 300 + 8 * covered.len() as u64;
        }
        found
    }
}

impl Judge for PartJudge<'_> {
    type Finding = Conjunction;

    fn roots(&self) -> &[Bindings] {
        self.roots
    }

    fn extend(
        &self,
        prover: &mut Prover,
        bindings: &Bindings,
        scope: &Scope,
        call: &Call,
        most: usize,
    ) -> Result<Option<Bindings>> {
        let literal = self.grammar.language.predicate(call).literal(call);
        let probe = prover.probe(&literal, |variable| variable < scope.kinds.len());
        bindings.extended(prover, &probe, most)
    }

    fn is_worth_refining(&self, positives: &Bindings, length: usize) -> bool {
        let covered = positives.origins.iter().map(|&example| example as usize);
        !self.pool.rules_out(&bits::set_of(self.roots[0].len(), covered), length + 2)
    }

    fn judge(&self, prover: &mut Prover, trial: &mut Trial) -> Result<Verdict<Conjunction>> {
        let Trial { body, parent, scope, probe, pack, scanners } = trial;
        let (split, is_part) = (self.pool.split, self.grammar.is_linked(scope));
        let mut covered = vec![0; split + bits::words_for(self.roots[1].len())];
        let (positives, negatives) = covered.split_at_mut(split);
        let size = 1 + body.len();
        scanners[0].scan(prover, probe, *pack, positives)?;
        if self.pool.rules_out(positives, size + usize::from(!is_part)) {
            return Ok(Verdict::CLOSED);
        }
        // A test that no binding of a negative fails cannot help, whatever is added later.
        let is_always_true = scanners[1].scan(prover, probe, *pack, negatives)?;
        if is_always_true && scope.used == parent.used {
            return Ok(Verdict::CLOSED);
        }
        let (demands_met, promise) = (self.grammar.demands_met(scope), self.promise(&covered));
        // Refining a body takes as long as its bindings are many.
        let examples = (self.roots[0].len() + self.roots[1].len()) as f32;
        let urgency =
            promise / (1.0 + (scanners[0].rows_after + scanners[1].rows_after) / examples);
        if !is_part {
            return Ok(Verdict { promise: Some(urgency / 2.0), finding: None });
        }
        let is_open = self.can_improve(&covered, demands_met, size);
        let locals = scope.kinds.len() - self.grammar.head().arity();
        let part = Conjunction {
            body: Body::from_slice(body),
            covered: covered.into(),
            locals,
            demands_met,
            promise,
        };
        let finding = (!self.seen.contains(&part)).then_some(part);
        Ok(Verdict { promise: is_open.then_some(urgency), finding })
    }
}
