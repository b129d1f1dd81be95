//! Breadth-first enumeration of bodies, once for each renaming, order and meaning.
//!
//! A body is closed when no body that contains it can be in a smallest program. A body with a
//! closed part is never tested, and one with the same bindings as another is never refined.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bits::mix;
use super::body::{Body, Call, canonical_hash, in_mask};
use super::refinement::{Grammar, MAX_REFINEMENTS, Scope};
use super::scan::{self, CALL_WORK, Pack, Scanner};
use crate::learn::relational::budget::Budget;
use crate::learn::relational::proof::{Bindings, Probe, Prover};
use crate::term::Result;

/// A body with more bindings than this is not refined.
const MAX_ROWS: usize = 1 << 19;
/// About what a body that waits to be refined takes, and how much of the memory limit they may.
const NODE_BYTES: usize = 120;
const MEMORY_SHARE: usize = 32;
/// A batch aims at this much work, so that threads are worth starting and limits are soon noticed.
pub const BATCH_WORK: u64 = 4_000_000;
const HASH_WORK: u64 = 20;
const REFINEMENT_WORK: u64 = 25;

/// Decides what bodies are worth.
pub trait Judge: Sync {
    type Finding: Send;

    /// The bindings of the empty body.
    fn roots(&self) -> &[Bindings];

    /// The bindings after one more literal, or `None` if they are more than `most`.
    fn extend(
        &self,
        prover: &mut Prover,
        bindings: &Bindings,
        scope: &Scope,
        call: &Call,
        most: usize,
    ) -> Result<Option<Bindings>>;

    /// Whether refining a body with these bindings could still help.
    fn is_worth_refining(&self, _bindings: &Bindings, _length: usize) -> bool {
        true
    }

    fn judge(&self, prover: &mut Prover, trial: &mut Trial) -> Result<Verdict<Self::Finding>>;
}

/// A body that is one literal longer than one whose bindings are at hand.
pub struct Trial<'a> {
    pub body: &'a [Call],
    pub parent: &'a Scope,
    pub scope: Scope,
    pub probe: Probe,
    pub pack: Pack,
    pub scanners: &'a mut [Scanner],
}

pub struct Verdict<Finding> {
    /// How soon to refine the body. `None` closes it.
    pub promise: Option<f32>,
    pub finding: Option<Finding>,
}

impl<Finding> Verdict<Finding> {
    pub const CLOSED: Self = Verdict { promise: None, finding: None };
}

struct Node {
    body: Body,
    /// The literals that did not close its parent, in order.
    viable: Arc<[Call]>,
    promise: f32,
}

pub struct Frontier {
    /// The bodies of `length` literals that wait to be refined, the most promising last.
    parents: Vec<Node>,
    children: Vec<Node>,
    pub length: usize,
    open_children: FxHashSet<u64>,
    closed_children: FxHashSet<u64>,
    closed_parents: FxHashSet<u64>,
    /// The length of the first body that had each set of bindings.
    meanings: FxHashMap<u64, usize>,
    batch_size: usize,
    pub tested: usize,
    /// Whether no body has been dropped for want of time or memory.
    pub is_complete: bool,
}

struct Expansion<Finding> {
    meaning: Meaning,
    children: Vec<(Call, u64, Verdict<Finding>)>,
    viable: Vec<Call>,
    work: u64,
}

enum Meaning {
    Hash(u64),
    Useless,
    TooLarge,
}

impl Frontier {
    pub fn new() -> Frontier {
        Frontier {
            parents: vec![Node { body: Body::new(), viable: Arc::new([]), promise: 0.0 }],
            children: Vec::new(),
            length: 0,
            open_children: FxHashSet::default(),
            closed_children: FxHashSet::default(),
            closed_parents: FxHashSet::default(),
            meanings: FxHashMap::default(),
            batch_size: 2,
            tested: 0,
            is_complete: true,
        }
    }

    /// How many bodies of this length wait to be refined.
    pub fn waiting(&self) -> usize {
        self.parents.len()
    }

    pub fn drop_waiting(&mut self) {
        self.is_complete &= self.parents.is_empty();
        self.parents.clear();
    }

    /// Goes on to refine the bodies that were just made.
    pub fn next_length(&mut self) {
        self.parents = std::mem::take(&mut self.children);
        self.parents.reverse();
        self.parents.sort_by(|a, b| a.promise.total_cmp(&b.promise));
        self.closed_parents = std::mem::take(&mut self.closed_children);
        self.open_children = FxHashSet::default();
        self.length += 1;
    }

    /// Refines some of the waiting bodies, and gives what the judge found among the results.
    pub fn refine_batch<J: Judge>(
        &mut self,
        prover: &mut Prover,
        grammar: &Grammar,
        judge: &J,
        budget: &mut Budget,
    ) -> Result<Vec<(Body, J::Finding)>> {
        let mut batch = self.parents.split_off(self.parents.len().saturating_sub(self.batch_size));
        batch.reverse();
        let is_much = budget.spent() > BATCH_WORK && batch.len() * 4 > self.batch_size;
        let expand = |prover: &mut Prover, node: &Node| self.expand(prover, grammar, judge, node);
        let expansions = prover.map(&batch, is_much, expand)?;
        let work: u64 = expansions.iter().map(|expansion| expansion.work).sum();
        budget.spend(work);
        let fitting = (batch.len() as u64 * BATCH_WORK / (work + 1)) as usize;
        self.batch_size = fitting.min(2 * self.batch_size).clamp(4, 1024);
        let mut findings = Vec::new();
        for (node, expansion) in batch.iter().zip(expansions) {
            self.merge(grammar, node, expansion, &mut findings);
        }
        let room = prover.heap().memory_limit.min(1 << 30) / MEMORY_SHARE / NODE_BYTES;
        if self.children.len() > 2 * room {
            self.children.sort_by(|a, b| b.promise.total_cmp(&a.promise));
            self.children.truncate(room);
            self.is_complete = false;
        }
        if self.closed_children.len() + self.open_children.len() > 16 * room {
            (self.closed_children, self.open_children) = Default::default();
        }
        Ok(findings)
    }

    fn merge<Finding>(
        &mut self,
        grammar: &Grammar,
        node: &Node,
        expansion: Expansion<Finding>,
        findings: &mut Vec<(Body, Finding)>,
    ) {
        let first_length = match expansion.meaning {
            Meaning::Hash(hash) => self
                .meanings
                .get(&hash)
                .copied()
                .or_else(|| self.meanings.insert(hash, self.length)),
            Meaning::Useless => Some(0),
            Meaning::TooLarge => return self.is_complete = false,
        };
        if let Some(first_length) = first_length {
            if first_length < self.length {
                self.closed_parents
                    .insert(canonical_hash(node.body.iter(), grammar.head().arity()));
            }
            return;
        }
        let viable: Arc<[Call]> = expansion.viable.into();
        for (call, hash, Verdict { promise, finding }) in expansion.children {
            let seen =
                if promise.is_some() { &mut self.open_children } else { &mut self.closed_children };
            if !seen.insert(hash) {
                continue;
            }
            self.tested += 1;
            let body = || node.body.iter().copied().chain([call]).collect();
            findings.extend(finding.map(|finding| (body(), finding)));
            if let Some(promise) = promise.filter(|_| self.length + 1 < grammar.language.max_body) {
                self.children.push(Node { body: body(), viable: viable.clone(), promise });
            }
        }
    }

    fn expand<J: Judge>(
        &self,
        prover: &mut Prover,
        grammar: &Grammar,
        judge: &J,
        node: &Node,
    ) -> Result<Expansion<J::Finding>> {
        let (children, viable) = Default::default();
        let mut expansion = Expansion { meaning: Meaning::TooLarge, children, viable, work: 0 };
        let mut scanners = Vec::new();
        for root in judge.roots() {
            let Some(bindings) =
                bindings_of(prover, grammar, judge, root, &node.body, &mut expansion.work)?
            else {
                return Ok(expansion);
            };
            if scanners.is_empty() && !judge.is_worth_refining(&bindings, self.length) {
                return Ok(Expansion { meaning: Meaning::Useless, ..expansion });
            }
            scanners.push(Scanner::new(bindings));
        }
        let scope = grammar.scope(&node.body);
        expansion.meaning = meaning(grammar, &node.body, &scope, &scanners);
        if !matches!(expansion.meaning, Meaning::Hash(hash) if !self.meanings.contains_key(&hash)) {
            return Ok(expansion);
        }

        let calls = grammar.refinements(&scope);
        if calls.len() == MAX_REFINEMENTS {
            return Ok(Expansion { meaning: Meaning::TooLarge, ..expansion });
        }
        let known = grammar.known(&scope);
        let mut untested = self.untested(grammar, node, &scope, calls, &mut expansion);
        untested.sort_by_key(|(call, _)| call.mask() & known);
        let mut body = node.body.clone();
        for calls in untested.chunk_by(|a, b| a.0.mask() & known == b.0.mask() & known) {
            let pack = Pack { variables: calls[0].0.mask() & known, size: calls.len() };
            for &(call, hash) in calls {
                body.push(call);
                let literal = grammar.language.predicate(&call).literal(&call);
                let probe = prover.probe(&literal, |variable| known >> variable & 1 == 1);
                let (parent, scope) = (&scope, grammar.extended(scope.clone(), &call));
                let scanners = &mut scanners;
                let verdict = judge.judge(
                    prover,
                    &mut Trial { body: &body, parent, scope, probe, pack, scanners },
                )?;
                expansion.viable.extend(verdict.promise.map(|_| call));
                expansion.children.push((call, hash, verdict));
                body.pop();
            }
        }
        expansion.viable.sort_unstable();
        expansion.work += scanners.iter().map(|scanner| scanner.work).sum::<u64>();
        expansion.work += 10 * HASH_WORK * untested.len() as u64;
        Ok(expansion)
    }

    /// Those of the refinements that are new and have no closed part, with their hashes.
    fn untested<Finding>(
        &self,
        grammar: &Grammar,
        node: &Node,
        scope: &Scope,
        calls: Vec<Call>,
        expansion: &mut Expansion<Finding>,
    ) -> Vec<(Call, u64)> {
        let (head, mut untested) = (grammar.head().arity(), Vec::new());
        let parent = grammar.scope(&node.body[..self.length.saturating_sub(1)]);
        let newly_bound = grammar.bound(scope) & !grammar.bound(&parent);
        let newest = scope.kinds.len() as isize - parent.kinds.len() as isize;
        expansion.work += REFINEMENT_WORK * calls.len() as u64;
        for call in calls {
            let was_tried = self.length > 0 && call.mask() & newly_bound == 0;
            if was_tried
                && node.viable.binary_search(&call.shifted(scope.kinds.len(), -newest)).is_err()
            {
                continue;
            }
            let mut hash_without = |place: usize| {
                expansion.work += HASH_WORK * (1 + self.length as u64);
                let others = node.body.iter().enumerate().filter(|other| other.0 != place);
                canonical_hash(others.map(|other| other.1).chain([&call]), head)
            };
            let hash = hash_without(usize::MAX);
            if self.open_children.contains(&hash) {
                expansion.viable.push(call);
            } else if !node.body.contains(&call)
                && !self.closed_children.contains(&hash)
                && (0..self.length).all(|place| !self.closed_parents.contains(&hash_without(place)))
            {
                untested.push((call, hash));
            }
        }
        untested
    }
}

fn bindings_of(
    prover: &mut Prover,
    grammar: &Grammar,
    judge: &impl Judge,
    root: &Bindings,
    body: &[Call],
    work: &mut u64,
) -> Result<Option<Bindings>> {
    let (mut scope, mut latest) = (grammar.scope(&[]), None);
    for call in body {
        let bindings: &Bindings = latest.as_ref().unwrap_or(root);
        let next = judge.extend(prover, bindings, &scope, call, MAX_ROWS)?;
        *work +=
            CALL_WORK * (bindings.len() + 2 * next.as_ref().map_or(MAX_ROWS, Bindings::len)) as u64;
        if next.is_none() {
            return Ok(None);
        }
        (scope, latest) = (grammar.extended(scope, call), next);
    }
    Ok(Some(latest.unwrap_or_else(|| root.clone())))
}

/// A hash of all that decides what a body's refinements cover.
fn meaning(grammar: &Grammar, body: &[Call], scope: &Scope, scanners: &[Scanner]) -> Meaning {
    let (head, kinds) = (grammar.head().arity(), &scope.kinds);
    let hashes = scan::column_hashes(scanners, kinds.len());
    let recursive = body.iter().find(|call| grammar.is_recursive(call));
    // A copy of a variable helps only to give a literal one value twice.
    let is_copy = |local: usize| {
        let is_same = |other: usize| {
            hashes[other] == hashes[local]
                && kinds[other] == kinds[local]
                && scan::origins_and_rows(scanners).all(|(_, row)| row[other] == row[local])
        };
        !grammar.language.reflexive_types.iter().any(|kind| kind.fits(kinds[local]))
            && in_mask(grammar.bound(scope)).take_while(|&other| other < local).any(is_same)
    };
    if scanners.iter().all(|it| it.bindings.len() > 0) && (head..kinds.len()).any(is_copy) {
        return Meaning::Useless;
    }
    let mut columns: Vec<usize> = (0..kinds.len()).collect();
    // Which term gets which value depends on the threads, so only equal hashes may be relied on.
    columns[head..].sort_by_key(|&column| hashes[column]);
    let mut hash = scan::table_hash(scanners, &columns);
    for &column in &columns {
        let position = recursive.and_then(|call| call.variables().position(|it| it == column));
        let is_early = scope.before_call.map_or(0, |before| 1 + (before >> column & 1));
        hash = mix(mix(hash, kinds[column].number()), position.map_or(0, |it| 1 + it as u64));
        hash = mix(hash, u64::from(is_early << 1 | scope.used >> column & 1));
    }
    Meaning::Hash(mix(hash, grammar.shape(scope, &columns)))
}
