//! Breadth-first enumeration of bodies, once for each renaming, order and meaning.
//!
//! A body is closed when no body that contains it can be in a smallest program. A body with a
//! closed part is never tested, and one with the same bindings as another is never refined.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use crate::learn::relational::coverage::bits::{Word, mix};
use crate::learn::relational::coverage::{Bindings, Pack, Scanner};
use crate::learn::relational::proof::{Probe, Prover, is_partial};
use crate::learn::relational::refine::body::{Body, Call, canonical_hash, has, in_mask};
use crate::learn::relational::refine::{
    Family, Fit, Fitted, Fitter, Grammar, Sampling, Scope, Usage,
};
use crate::learn::relational::verdict::{Reason, Verdict, Verdicts};
use crate::learn::relational::work::{BATCH_WORK, Work};
use crate::term::Result;

/// A body with more bindings than this is not refined.
pub const MAX_ROWS: usize = 1 << 19;
/// The bodies that wait, and the bindings of their parents, may each take this part of the memory.
const MEMORY_SHARE: usize = 32;
/// So many hashes of bodies take as much memory as one body that waits.
const HASHES_PER_NODE: usize = 16;
/// One body may take this part of the work that its space has left.
const BODY_SHARE: u64 = 16;
const MAX_BATCH: usize = 1024;

/// Decides what bodies are worth.
pub trait Judge: Sync {
    type Finding: Send;

    fn grammar(&self) -> &Grammar;

    /// The bindings of the empty body.
    fn roots(&self) -> &[Bindings];

    /// The bindings after one more literal, or `None` if they are too many.
    fn extend(
        &self,
        prover: &mut Prover,
        bindings: &Bindings,
        scope: &Scope,
        call: &Call,
    ) -> Result<Option<Bindings>> {
        let probe = probe(prover, self.grammar(), scope, call);
        bindings.extended(prover, &probe, MAX_ROWS)
    }

    /// Whether refining a body with these bindings could still help.
    fn is_worth_refining(&self, _bindings: &Bindings, _length: usize) -> bool {
        true
    }

    /// Whether two bodies with the same bindings are alike.
    fn trusts_bindings(&self) -> bool {
        true
    }

    fn sampling(&self) -> Sampling {
        Sampling::default()
    }

    fn judge(&self, prover: &mut Prover, trial: Trial) -> Result<Judgement<Self::Finding>>;
}

/// A body that is one literal longer than one whose bindings are at hand.
pub struct Trial<'a> {
    pub body: &'a [Call],
    pub parent: &'a Scope,
    pub scope: Scope,
    pub pack: Pack,
    pub scanners: &'a mut [Scanner],
    /// What it covers, if fitting its constants has shown that.
    pub covered: Option<Vec<Word>>,
}

pub struct Judgement<Finding> {
    /// How soon to refine the body. `None` closes it.
    pub promise: Option<f32>,
    pub finding: Option<Finding>,
}

impl<Finding> Judgement<Finding> {
    pub const CLOSED: Self = Judgement { promise: None, finding: None };
}

/// A body that waits to be refined.
pub struct Node {
    body: Body,
    parent: Arc<Parent>,
    promise: f32,
}

#[derive(Default)]
struct Parent {
    /// The literals that did not close it, in order and without their constants.
    viable: Vec<Call>,
    /// Empty unless there was room for them.
    bindings: Vec<Bindings>,
}

pub struct Frontier {
    /// The bodies of `length` literals that wait to be refined, the most promising last.
    parents: Vec<Node>,
    children: Vec<Node>,
    pub length: usize,
    open_children: FxHashSet<u64>,
    closed_children: FxHashSet<u64>,
    closed_parents: FxHashSet<u64>,
    /// The usage of the first body that had each set of bindings.
    meanings: FxHashMap<u64, Usage>,
    /// What the bindings of the children's parents take.
    kept_bytes: usize,
    batch_size: usize,
    pub tested: usize,
    pub verdicts: Verdicts,
}

/// What refining a batch has shown.
pub struct Tested<Finding> {
    expansions: Vec<Expansion<Finding>>,
    work: u64,
}

enum Expansion<Finding> {
    TooLarge,
    /// A shorter body does all that it could.
    Useless,
    Refined {
        meaning: Option<u64>,
        usage: Usage,
        parent: Parent,
        /// Each new literal, with the hash of the longer body.
        children: Vec<(Call, u64, Judgement<Finding>)>,
        verdict: Verdict,
    },
}

/// The call, ready to run on the bindings of a body with this scope.
pub fn probe(prover: &mut Prover, grammar: &Grammar, scope: &Scope, call: &Call) -> Probe {
    let (literal, known) = (grammar.language.pattern(call).literal(call), grammar.known(scope));
    prover.probe(&literal, |variable| variable < scope.kinds.len() && has(known, variable))
}

impl Frontier {
    pub fn new() -> Frontier {
        Frontier {
            parents: vec![Node { body: Body::new(), parent: Arc::default(), promise: 0.0 }],
            children: Vec::new(),
            length: 0,
            open_children: FxHashSet::default(),
            closed_children: FxHashSet::default(),
            closed_parents: FxHashSet::default(),
            meanings: FxHashMap::default(),
            kept_bytes: 0,
            batch_size: 2,
            tested: 0,
            verdicts: Verdicts::default(),
        }
    }

    /// Whether some body of this length waits to be refined.
    pub fn has_waiting(&self) -> bool {
        !self.parents.is_empty()
    }

    pub fn drop_waiting(&mut self) {
        self.verdicts.at(self.length + 2).cut(&mut self.parents, 0, || Reason::DroppedBodies);
    }

    /// Goes on to refine the bodies that were just made.
    pub fn next_length(&mut self) {
        self.parents = std::mem::take(&mut self.children);
        self.parents.reverse();
        self.parents.sort_by(|a, b| a.promise.total_cmp(&b.promise));
        self.closed_parents = std::mem::take(&mut self.closed_children);
        self.open_children = FxHashSet::default();
        self.kept_bytes = 0;
        self.length += 1;
    }

    /// The most promising of the bodies that wait.
    pub fn next_batch(&mut self) -> Vec<Node> {
        let mut batch = self.parents.split_off(self.parents.len().saturating_sub(self.batch_size));
        batch.reverse();
        batch
    }

    /// Has the judge try each refinement of each body.
    pub fn test<J: Judge>(
        &self,
        context: &mut Context,
        judge: &J,
        batch: &[Node],
    ) -> Result<Tested<J::Finding>> {
        let is_much = context.uses_threads() && batch.len() * 4 > self.batch_size;
        let longest = judge.grammar().language.longest().min(context.max_size().saturating_sub(1));
        let (start, is_last) = (context.spent(), self.length + 1 >= longest);
        let most_work = (context.left() / BODY_SHARE).max(BATCH_WORK);
        let expand =
            |prover: &mut Prover, node: &Node| self.expand(prover, judge, node, is_last, most_work);
        let expansions = context.prover().map(batch, is_much, expand)?;
        Ok(Tested { expansions, work: context.spent() - start })
    }

    /// Keeps the refinements that are new and not closed, and gives what the judge found in them.
    pub fn merge<Finding>(
        &mut self,
        context: &Context,
        grammar: &Grammar,
        batch: Vec<Node>,
        tested: Tested<Finding>,
    ) -> Vec<(Body, Finding)> {
        let fitting = (batch.len() as u64 * BATCH_WORK / (tested.work + 1)) as usize;
        self.batch_size = fitting.min(2 * self.batch_size).clamp(2, MAX_BATCH);
        let (memory, mut findings) = (context.memory() / MEMORY_SHARE, Vec::new());
        for (node, expansion) in batch.into_iter().zip(tested.expansions) {
            self.merge_one(grammar, &node.body, expansion, memory, &mut findings);
        }
        let room = memory / size_of::<Node>();
        if self.children.len() > 2 * room {
            self.children.sort_by(|a, b| b.promise.total_cmp(&a.promise));
            self.verdicts
                .at(self.length + 3)
                .cut(&mut self.children, room, || Reason::DroppedBodies);
        }
        if self.closed_children.len() + self.open_children.len() > HASHES_PER_NODE * room {
            (self.closed_children, self.open_children) = Default::default();
        }
        findings
    }

    fn merge_one<Finding>(
        &mut self,
        grammar: &Grammar,
        body: &Body,
        expansion: Expansion<Finding>,
        memory: usize,
        findings: &mut Vec<(Body, Finding)>,
    ) {
        let hash = || canonical_hash(body.iter(), grammar.head().arity());
        let (meaning, usage, mut parent, children) = match expansion {
            Expansion::TooLarge => {
                return self.verdicts.at(self.length + 2).limit(Reason::ManyBindings);
            }
            Expansion::Useless => {
                self.closed_parents.insert(hash());
                return;
            }
            Expansion::Refined { meaning, usage, parent, children, verdict } => {
                self.verdicts.at(self.length + 2).absorb(&verdict);
                (meaning, usage, parent, children)
            }
        };
        if let Some(first) = meaning.and_then(|meaning| self.earlier(meaning, usage)) {
            if first.literals < usage.literals {
                self.closed_parents.insert(hash());
            }
            return;
        }
        self.meanings.extend(meaning.map(|meaning| (meaning, usage)));
        let is_refinable = self.length + 1 < grammar.language.longest();
        let bytes: usize = parent.bindings.iter().map(Bindings::bytes).sum();
        match is_refinable && self.kept_bytes + bytes <= memory {
            true => self.kept_bytes += bytes,
            false => parent.bindings = Vec::new(),
        }
        let parent = Arc::new(parent);
        for (call, hash, Judgement { promise, finding }) in children {
            let seen = match promise {
                Some(_) => &mut self.open_children,
                None => &mut self.closed_children,
            };
            if !seen.insert(hash) {
                continue;
            }
            self.tested += 1;
            let longer = || body.iter().copied().chain([call]).collect();
            findings.extend(finding.map(|finding| (longer(), finding)));
            if let Some(promise) = promise.filter(|_| is_refinable) {
                self.children.push(Node { body: longer(), parent: parent.clone(), promise });
            }
        }
    }

    /// The usage of a body that has this meaning, and at least as much room to grow.
    fn earlier(&self, meaning: u64, usage: Usage) -> Option<Usage> {
        self.meanings.get(&meaning).copied().filter(|first| first.is_within(usage))
    }

    fn expand<J: Judge>(
        &self,
        prover: &mut Prover,
        judge: &J,
        node: &Node,
        is_last: bool,
        most_work: u64,
    ) -> Result<Expansion<J::Finding>> {
        let (grammar, mut scanners) = (judge.grammar(), Vec::new());
        for (side, root) in judge.roots().iter().enumerate() {
            let Some(bindings) = bindings_of(prover, judge, node, side)? else {
                return Ok(Expansion::TooLarge);
            };
            if side == 0 && !judge.is_worth_refining(&bindings, self.length) {
                return Ok(Expansion::Useless);
            }
            scanners
                .push(Scanner::new(bindings, root.origins.last().map_or(0, |&it| it as usize + 1)));
        }
        let scope = grammar.scope(&node.body);
        let (usage, mut parent, mut children) = (scope.usage, Parent::default(), Vec::new());
        let mut meaning = None;
        if judge.trusts_bindings() {
            prover.charge(Work::Row, scanners.iter().map(|side| side.bindings.len()).sum());
            meaning = meaning_of(grammar, &node.body, &scope, &scanners);
            match meaning.map(|meaning| self.earlier(meaning, usage)) {
                None => return Ok(Expansion::Useless),
                Some(None) => {}
                Some(Some(_)) => {
                    return Ok(Expansion::Refined {
                        meaning,
                        usage,
                        parent,
                        children,
                        verdict: Verdict::Exact,
                    });
                }
            }
        }
        let Some(calls) = grammar.refinements(&scope) else { return Ok(Expansion::TooLarge) };
        prover.charge(Work::Literal, calls.len());
        let known = grammar.known(&scope);
        let mut fitter = Fitter {
            language: &grammar.language,
            scope: &scope,
            known,
            sides: &scanners,
            is_last,
            sampling: judge.sampling(),
            verdict: Verdict::Exact,
        };
        let (calls, mut untested) = (self.viable(grammar, node, &scope, calls), Vec::new());
        let rows: usize = scanners.iter().map(|side| side.bindings.len()).sum();
        let work = |call: &Call| match grammar.language.pattern(call).fit {
            Fit::None => Work::Word.of(rows),
            _ => Work::Literal.of(rows),
        };
        if calls.iter().map(work).sum::<u64>() > most_work {
            return Ok(Expansion::TooLarge);
        }
        for call in calls {
            for fitted in fitter.instances(prover, call)? {
                match self.standing(prover, grammar, node, usage, &fitted.call) {
                    Standing::Untested(hash) => untested.push((call, fitted, hash)),
                    Standing::Open => parent.viable.push(call),
                    Standing::Closed => {}
                }
            }
        }
        let verdict = fitter.verdict;

        // Literals on the same old variables are a query pack.
        untested.sort_by_key(|(call, ..)| call.mask() & known);
        let mut body = node.body.clone();
        for pack in untested.chunk_by_mut(|a, b| a.0.mask() & known == b.0.mask() & known) {
            let size = pack.iter().filter(|(_, fitted, _)| fitted.covered.is_none()).count();
            let variables = pack[0].0.mask() & known;
            for (open, Fitted { call, covered }, hash) in pack {
                body.push(*call);
                prover.charge(Work::Candidate, 1);
                let trial = Trial {
                    body: &body,
                    parent: &scope,
                    scope: grammar.extended(scope.clone(), call),
                    pack: Pack { variables, size },
                    scanners: &mut scanners,
                    covered: covered.take(),
                };
                let judgement = judge.judge(prover, trial)?;
                parent.viable.extend(judgement.promise.map(|_| *open));
                children.push((*call, *hash, judgement));
                body.pop();
            }
        }
        parent.viable.sort_unstable();
        parent.viable.dedup();
        parent.bindings = scanners.into_iter().map(|scanner| scanner.bindings).collect();
        Ok(Expansion::Refined { meaning, usage, parent, children, verdict })
    }

    /// The refinements without those that closed the parent. What is fitted to numbers depends on
    /// the rows in other ways, and is always tried.
    fn viable(
        &self,
        grammar: &Grammar,
        node: &Node,
        scope: &Scope,
        mut calls: Vec<Call>,
    ) -> Vec<Call> {
        let Some((_, shorter)) = node.body.split_last() else { return calls };
        let parent = grammar.scope(shorter);
        let newly_bound = grammar.bound(scope) & !grammar.bound(&parent);
        let newest = scope.kinds.len() as isize - parent.kinds.len() as isize;
        calls.retain(|call| {
            let family = grammar.language.pattern(call).family;
            call.mask() & newly_bound != 0
                || matches!(family, Family::Arithmetic | Family::Comparison)
                || node
                    .parent
                    .viable
                    .binary_search(&call.shifted(scope.kinds.len(), -newest))
                    .is_ok()
        });
        calls
    }

    /// What is known of the body with one more literal.
    fn standing(
        &self,
        prover: &mut Prover,
        grammar: &Grammar,
        node: &Node,
        usage: Usage,
        call: &Call,
    ) -> Standing {
        let (head, language) = (grammar.head().arity(), &grammar.language);
        let mut hash_without = |place: usize| {
            prover.charge(Work::Literal, 1 + self.length);
            let others = node.body.iter().enumerate().filter(|other| other.0 != place);
            canonical_hash(others.map(|other| other.1).chain([call]), head)
        };
        let hash = hash_without(usize::MAX);
        if self.open_children.contains(&hash) {
            Standing::Open
        } else if node.body.contains(call)
            || self.closed_children.contains(&hash)
            || !language
                .allows(usage + Usage::of(language.pattern(call)), node.body.iter().chain([call]))
            || (0..self.length).any(|place| self.closed_parents.contains(&hash_without(place)))
        {
            Standing::Closed
        } else {
            Standing::Untested(hash)
        }
    }
}

enum Standing {
    Untested(u64),
    Open,
    Closed,
}

/// From the parent's bindings if they were kept, and else from the root's.
fn bindings_of(
    prover: &mut Prover,
    judge: &impl Judge,
    node: &Node,
    side: usize,
) -> Result<Option<Bindings>> {
    let (start, done) = match node.parent.bindings.get(side) {
        Some(bindings) => (bindings, node.body.len() - 1),
        None => (&judge.roots()[side], 0),
    };
    let (mut scope, mut latest) = (judge.grammar().scope(&node.body[..done]), None);
    for call in &node.body[done..] {
        latest = judge.extend(prover, latest.as_ref().unwrap_or(start), &scope, call)?;
        if latest.is_none() {
            return Ok(None);
        }
        scope = judge.grammar().extended(scope, call);
    }
    Ok(Some(latest.unwrap_or_else(|| start.clone())))
}

/// A hash of all that decides what a body's refinements cover. `None` if one variable only copies
/// another, which could then stand in its place.
fn meaning_of(
    grammar: &Grammar,
    body: &[Call],
    scope: &Scope,
    scanners: &[Scanner],
) -> Option<u64> {
    let (head, kinds) = (grammar.head().arity(), &scope.kinds);
    let hashes = Scanner::column_hashes(scanners, kinds.len());
    let is_copy = |local: usize| {
        let is_same = |other: usize| {
            let agrees = |row: &[u32]| row[other] == row[local] && !is_partial(row[local]);
            hashes[other] == hashes[local]
                && kinds[other] == kinds[local]
                && Scanner::all_rows(scanners).all(|(_, row)| agrees(row))
        };
        in_mask(grammar.bound(scope)).take_while(|&other| other < local).any(is_same)
    };
    if scanners.iter().all(|side| side.bindings.len() > 0) && (head..kinds.len()).any(is_copy) {
        return None;
    }
    let mut columns: Vec<usize> = (0..kinds.len()).collect();
    // Which term gets which value depends on the threads, so only equal hashes may be relied on.
    columns[head..].sort_by_key(|&column| hashes[column]);
    let mut hash = mix(Scanner::table_hash(scanners, &columns), scope.ends_in_comparison.into());
    for &column in &columns {
        for call in body.iter().filter(|call| grammar.is_recursive(call)) {
            hash = mix(hash, call.positions_of(1 << column).into());
        }
        let is_early = scope.before_call.map_or(0, |before| 1 + (before >> column & 1));
        hash = mix(hash, kinds[column].number());
        hash = mix(hash, u64::from(is_early << 1 | scope.used >> column & 1));
    }
    Some(mix(hash, grammar.shape(scope, &columns)))
}
