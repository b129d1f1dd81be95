//! Whole clauses, for recursive and invented predicates. These run on goals that are not examples,
//! so they are compared on a sample of such goals: two clauses that agree on it count as one.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::constraints::is_forbidden;
use super::context::Context;
use super::frontier::{Frontier, Judge, Judgement, MAX_ROWS, Node, Tested, Trial, probe};
use super::sample::Sample;
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::coverage::bits::{self, hash_all, mix};
use crate::learn::relational::proof::{Prover, Value};
use crate::learn::relational::refine::body::{Body, Call, canonical_hash, has, in_mask};
use crate::learn::relational::refine::{Grammar, Sampling, Scope};
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// How many answers are made up for a recursive call.
const GUESSES: u64 = 2;

pub struct Clauses {
    pub grammar: Grammar,
    /// Without one, clauses count as one only if they are variants.
    pub sample: Option<Sample>,
    roots: [Bindings; 1],
    frontier: Frontier,
    behaviours: FxHashSet<u64>,
    /// Every clause with a body up to this length has been given.
    pub length: usize,
}

impl Clauses {
    pub fn new(grammar: Grammar, sample: Option<Sample>) -> Clauses {
        let goals = sample.iter().flat_map(|sample| &sample.goals);
        let roots = [Bindings::new(grammar.head().arity(), goals.enumerate())];
        let (frontier, behaviours) = (Frontier::new(), FxHashSet::default());
        Clauses { grammar, sample, roots, frontier, behaviours, length: 0 }
    }

    pub fn can_grow(&self) -> bool {
        self.frontier.has_waiting() && self.length < self.grammar.language.longest()
    }

    /// Which clauses up to this size it may have missed.
    pub fn verdict(&self, size: usize) -> Verdict {
        let is_sampled = match &self.sample {
            Some(sample) => !sample.is_whole,
            // Constants come only from a sample.
            None => self.grammar.language.has_fitted(),
        };
        let mut verdict = Verdict::limited_if(is_sampled, Reason::SampledClauses);
        verdict.absorb(&self.frontier.verdicts.up_to(size));
        verdict
    }

    pub fn next_batch(&mut self) -> Vec<Node> {
        self.frontier.next_batch()
    }

    pub fn test(&self, context: &mut Context, batch: &[Node]) -> Result<Tested<u64>> {
        self.frontier.test(context, self, batch)
    }

    /// The new clauses among a batch's refinements. They are one literal longer than `length` was.
    pub fn merge(
        &mut self,
        context: &mut Context,
        batch: Vec<Node>,
        tested: Tested<u64>,
    ) -> Result<Vec<Body>> {
        let mut new = Vec::new();
        for (body, behaviour) in self.frontier.merge(context, &self.grammar, batch, tested) {
            if self.behaviours.contains(&behaviour) {
                continue;
            } else if is_forbidden(context.prover(), &self.grammar, &body)? {
                self.frontier.verdicts.at(1 + body.len()).limit(Reason::Constraints);
            } else {
                self.behaviours.insert(behaviour);
                new.push(body);
            }
        }
        if !self.frontier.has_waiting() {
            self.frontier.next_length();
            self.length += 1;
        }
        Ok(new)
    }

    /// The bindings after a recursive call, which is supposed to succeed.
    fn after_call(&self, bindings: &Bindings, scope: &Scope, call: &Call) -> Bindings {
        let guesses = self.sample.iter().flat_map(|sample| &sample.guesses);
        let outputs =
            in_mask(self.grammar.head().outputs()).map(|position| call.variable(position));
        let is_open = |(variable, _): &(usize, _)| !has(self.grammar.bound(scope), *variable);
        let open: Vec<(usize, &Vec<Value>)> = outputs.zip(guesses).filter(is_open).collect();
        let width = call.variables().fold(scope.kinds.len(), |width, last| width.max(last + 1));
        let mut extended = Bindings::empty(width);
        for (row, &origin) in bindings.rows().zip(&bindings.origins) {
            for guess in 0..if open.is_empty() { 1 } else { GUESSES } {
                let row = extended.push(origin, row);
                for (place, (variable, values)) in open.iter().enumerate() {
                    let choice = hash_all([
                        origin.into(),
                        guess,
                        place as u64,
                        scope.recursive_calls as u64,
                    ]);
                    let choice = (choice % values.len().max(1) as u64) as usize;
                    row[*variable] = values.get(choice).copied().unwrap_or_default();
                }
            }
        }
        extended
    }

    /// A hash of what a clause answers to each goal, and of the recursive calls that it makes.
    fn behaviour(&self, bindings: &Bindings, body: &[Call]) -> u64 {
        let calls = body.iter().filter(|call| self.grammar.is_recursive(call));
        let outputs = in_mask(self.grammar.head().outputs());
        let columns: SmallVec<[usize; 8]> =
            outputs.chain(calls.flat_map(Call::variables)).collect();
        let hash = |(row, &origin): (&[Value], &u32)| {
            columns.iter().fold(hash_all([origin]), |hash, &column| mix(hash, row[column].into()))
        };
        let mut hashes: Vec<u64> = bindings.rows().zip(&bindings.origins).map(hash).collect();
        let (mut sum, mut start) = (0u64, 0);
        for goal in bindings.origins.chunk_by(|a, b| a == b) {
            let own = &mut hashes[start..start + goal.len()];
            own.sort_unstable();
            sum = own.chunk_by(|a, b| a == b).fold(sum, |sum, same| sum.wrapping_add(same[0]));
            start += goal.len();
        }
        sum
    }
}

impl Judge for Clauses {
    /// A hash that is the same for clauses that count as one.
    type Finding = u64;

    fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    fn roots(&self) -> &[Bindings] {
        &self.roots
    }

    fn extend(
        &self,
        prover: &mut Prover,
        bindings: &Bindings,
        scope: &Scope,
        call: &Call,
    ) -> Result<Option<Bindings>> {
        if self.grammar.is_recursive(call) {
            prover.charge(Work::Row, bindings.len());
            return Ok(Some(self.after_call(bindings, scope, call)));
        }
        let probe = probe(prover, &self.grammar, scope, call);
        bindings.extended(prover, &probe, MAX_ROWS)
    }

    fn trusts_bindings(&self) -> bool {
        self.sample.is_some()
    }

    fn sampling(&self) -> Sampling {
        self.sample.as_ref().map(|sample| sample.sampling).unwrap_or_default()
    }

    fn judge(&self, prover: &mut Prover, trial: Trial) -> Result<Judgement<u64>> {
        let (Trial { body, parent, scope, pack, scanners, .. }, grammar) = (trial, &self.grammar);
        let (call, scanner) = (&body[body.len() - 1], &mut scanners[0]);
        let is_clause =
            grammar.is_linked(&scope) && grammar.meets_demands(grammar.demands_met(&scope));
        if self.sample.is_none() {
            let finding = is_clause.then(|| canonical_hash(body.iter(), grammar.head().arity()));
            return Ok(Judgement { promise: Some(0.0), finding });
        }
        if !grammar.is_recursive(call) {
            let (probe, mut covered) =
                (probe(prover, grammar, parent, call), vec![0; scanner.words()]);
            let effect = scanner.scan(prover, &probe, pack, &mut covered)?;
            let adds_nothing = grammar.bound(&scope) == grammar.bound(parent)
                && grammar.demands_met(&scope) == grammar.demands_met(parent);
            if bits::is_empty(&covered) || (effect.is_always_true && adds_nothing) {
                return Ok(Judgement::CLOSED);
            }
        }
        let mut finding = None;
        if is_clause && let Some(bindings) = self.extend(prover, &scanner.bindings, parent, call)? {
            prover.charge(Work::Row, bindings.len());
            finding = Some(self.behaviour(&bindings, body));
        }
        Ok(Judgement { promise: Some(0.0), finding })
    }
}
