//! Rules as conjunctions of parts that share only the head's inputs. Only parts are tested against
//! the background: a conjunction covers what all its parts do.

use rustc_hash::FxHashMap;

use super::frontier::{Judge, Judgement, Trial, probe};
use super::pool::Pool;
use crate::learn::relational::coverage::bits::{self, Word, hash_all, mix};
use crate::learn::relational::coverage::{Bindings, Weights};
use crate::learn::relational::proof::Prover;
use crate::learn::relational::refine::body::{Body, MAX_VARIABLES, Mask};
use crate::learn::relational::refine::{Grammar, Usage};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// Of two rules that are equally good, the one that can compute its last argument is found first.
const MERE_TEST: f32 = 0.25;

/// A body of one or more parts.
#[derive(Clone)]
pub struct Conjunction {
    pub body: Body,
    /// The words of the positives, and then those of the negatives.
    pub covered: Box<[Word]>,
    pub usage: Usage,
    pub demands_met: Mask,
    pub promise: f32,
}

/// For what a conjunction covers and which demands it meets, the least usage that did so.
#[derive(Default)]
pub struct Seen(pub FxHashMap<u64, Usage>);

impl Seen {
    fn key(covered: &[Word], demands_met: Mask) -> u64 {
        mix(hash_all(covered.iter().copied()), demands_met.into())
    }

    fn has(&self, covered: &[Word], demands_met: Mask, usage: Usage) -> bool {
        self.0.get(&Seen::key(covered, demands_met)).is_some_and(|old| old.is_within(usage))
    }

    pub fn contains(&self, conjunction: &Conjunction) -> bool {
        self.has(&conjunction.covered, conjunction.demands_met, conjunction.usage)
    }

    pub fn insert(&mut self, conjunction: &Conjunction) {
        self.0.insert(Seen::key(&conjunction.covered, conjunction.demands_met), conjunction.usage);
    }
}

/// What the longer body of a trial covers.
pub struct Scan {
    pub covered: Vec<Word>,
    /// About how many rows each example has, which is what refining it costs.
    pub density: f32,
}

impl Trial<'_> {
    /// `None` if its positives are not `enough`, or if it adds a test that no binding of a negative
    /// fails. That cannot help, whatever is added later.
    pub fn scan(
        &mut self,
        prover: &mut Prover,
        grammar: &Grammar,
        enough: impl Fn(&[Word]) -> bool,
    ) -> Result<Option<Scan>> {
        let [positives, negatives] = self.scanners else { return Ok(None) };
        let (split, examples) =
            (positives.words(), (positives.examples + negatives.examples) as f32);
        if let Some(covered) = self.covered.take() {
            let density = (positives.bindings.len() + negatives.bindings.len()) as f32 / examples;
            return Ok(enough(&covered[..split]).then_some(Scan { covered, density }));
        }
        let probe = probe(prover, grammar, self.parent, &self.body[self.body.len() - 1]);
        let mut covered = vec![0; split + negatives.words()];
        let on_positives = positives.scan(prover, &probe, self.pack, &mut covered[..split])?;
        if !enough(&covered[..split]) {
            return Ok(None);
        }
        let on_negatives = negatives.scan(prover, &probe, self.pack, &mut covered[split..])?;
        let is_idle = on_negatives.is_always_true && self.scope.used == self.parent.used;
        let density = (on_positives.rows + on_negatives.rows) / examples;
        Ok((!is_idle).then_some(Scan { covered, density }))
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
        let is_finished = self.grammar.meets_demands(demands_met)
            && self.pool.price_of_negatives(covered) <= self.weights.literal
            && !self.has_constraints;
        !is_finished && !self.pool.rules_out(&covered[..self.pool.split], size + 1)
    }

    /// Recall times precision, where a positive that is not yet explained counts three times, and
    /// so does a negative. This affects only the order of the search.
    fn promise(&self, covered: &[Word]) -> f32 {
        let (positives, negatives) = covered.split_at(self.pool.split);
        let worth =
            (bits::count(positives) + 2 * bits::count_outside(positives, self.explained)) as f32;
        worth * worth / (worth + 3.0 * bits::count(negatives) as f32 + 1.0)
    }

    /// The conjunctions of `left` with each of `parts` that are new and may help.
    pub fn conjoin(
        &self,
        prover: &mut Prover,
        left: &Conjunction,
        parts: &[Conjunction],
    ) -> Vec<Conjunction> {
        let (split, language) = (self.pool.split, &self.grammar.language);
        let (mut covered, mut found, mut own) = (left.covered.clone(), Vec::new(), Seen::default());
        prover.charge(Work::Call, parts.len());
        for part in parts {
            let usage = left.usage + part.usage;
            let shares_single_type = (left.demands_met & part.demands_met) >> MAX_VARIABLES != 0;
            if shares_single_type || !language.allows(usage, left.body.iter().chain(&part.body)) {
                continue;
            }
            let demands_met = left.demands_met | part.demands_met;
            let both = left.covered.iter().zip(&part.covered).map(|(a, b)| a & b);
            covered.iter_mut().zip(both).for_each(|(word, both)| *word = both);
            prover.charge(Work::Word, 4 + covered.len());
            let adds_nothing_to = |side: &Conjunction| {
                demands_met == side.demands_met && covered[split..] == side.covered[split..]
            };
            if bits::is_empty(&covered[..split]) || adds_nothing_to(left) || adds_nothing_to(part) {
                continue;
            }
            prover.charge(Work::Call, 10 + covered.len());
            if self.pool.rules_out(&covered[..split], 1 + left.body.len() + part.body.len())
                || self.seen.has(&covered, demands_met, usage)
                || own.has(&covered, demands_met, usage)
            {
                continue;
            }
            let shift = isize::from(left.usage.locals);
            let renamed = part.body.iter().map(|call| call.shifted(language.head.arity(), shift));
            let body = left.body.iter().copied().chain(renamed).collect();
            let promise = self.promise(&covered);
            found.push(Conjunction { body, covered: covered.clone(), usage, demands_met, promise });
            own.insert(&found[found.len() - 1]);
            prover.charge(Work::Row, 40 + covered.len());
        }
        found
    }
}

impl Judge for PartJudge<'_> {
    type Finding = Conjunction;

    fn grammar(&self) -> &Grammar {
        self.grammar
    }

    fn roots(&self) -> &[Bindings] {
        self.roots
    }

    fn is_worth_refining(&self, positives: &Bindings, length: usize) -> bool {
        let covered = positives.origins.iter().map(|&example| example as usize);
        let covered = bits::set_of(self.pool.split * Word::BITS as usize, covered);
        !self.pool.rules_out(&covered, length + 2)
    }

    fn judge(&self, prover: &mut Prover, mut trial: Trial) -> Result<Judgement<Conjunction>> {
        let (size, is_part) = (1 + trial.body.len(), self.grammar.is_linked(&trial.scope));
        let enough =
            |positives: &[Word]| !self.pool.rules_out(positives, size + usize::from(!is_part));
        let Some(Scan { covered, density }) = trial.scan(prover, self.grammar, enough)? else {
            return Ok(Judgement::CLOSED);
        };
        let (demands_met, promise) =
            (self.grammar.demands_met(&trial.scope), self.promise(&covered));
        let language = &self.grammar.language;
        let is_mere_test = language.is_likely_function && !language.leaves_last_open(trial.body);
        let urgency = promise / (1.0 + density) * if is_mere_test { MERE_TEST } else { 1.0 };
        if !is_part {
            return Ok(Judgement { promise: Some(urgency / 2.0), finding: None });
        }
        let is_open = self.can_improve(&covered, demands_met, size);
        let (body, usage) = (Body::from_slice(trial.body), trial.scope.usage);
        let part = Conjunction { body, covered: covered.into(), usage, demands_met, promise };
        let finding = (!self.seen.contains(&part)).then_some(part);
        Ok(Judgement { promise: is_open.then_some(urgency), finding })
    }
}
