//! Programs without recursion: rules are enumerated by size, and the cheapest union is chosen.

use super::constraints::is_forbidden;
use super::context::Context;
use super::frontier::{Frontier, Node, Tested};
use super::parts::{Conjunction, PartJudge, Seen};
use super::pool::{Pool, Rule};
use super::problem::{Best, Problem, Role};
use super::search::Space;
use super::working_set::WorkingSet;
use crate::learn::relational::coverage::bits::{self, Word};
use crate::learn::relational::coverage::{Bindings, Weights};
use crate::learn::relational::proof::Theory;
use crate::learn::relational::refine::body::Body;
use crate::learn::relational::refine::{Grammar, Program};
use crate::learn::relational::verdict::{Reason, Verdict, Verdicts};
use crate::learn::relational::work::{BATCH_WORK, Work};
use crate::term::Result;

/// How many unions may be refuted before the search starts again.
const REFUTATIONS: usize = 12;
/// One step of one size may take this part of the work that is left. What it has not reached by
/// then is dropped, so that the most promising bodies can still grow longer.
const BUDGET_SHARE: u64 = 3;
/// The conjunctions of one size may take this part of the memory.
const MEMORY_SHARE: usize = 48;
/// So many entries of `Seen` are kept for each of those conjunctions.
const SEEN_PER_CONJUNCTION: usize = 32;
/// Enumeration gets this many times the work of choosing unions.
const ENUMERATION_SHARE: u64 = 6;
/// Choosing one union may take this part of the work so far, within a few batches' worth.
const UNION_SHARE: u64 = 16;

pub struct Rules {
    grammar: Grammar,
    examples: WorkingSet,
    roots: [Bindings; 2],
    frontier: Frontier,
    pool: Pool,
    seen: Seen,
    /// By length, the single parts and all the conjunctions that may still be improved.
    parts: Vec<Vec<Conjunction>>,
    conjunctions: Vec<Vec<Conjunction>>,
    stage: Stage,
    /// The positives that the best union covers.
    explained: Vec<Word>,
    /// How much had been spent at the latest start, and will be when this stage must end
    /// and when the next union is due.
    started_at: u64,
    deadline: u64,
    next_choice: u64,
    has_new_rules: bool,
    is_union_exact: bool,
    verdicts: Verdicts,
    size_reached: usize,
}

/// The length of a conjunction, and its place among those of that length.
type Place = (usize, usize);

/// How far the rules of one size have got.
enum Stage {
    Parts,
    /// The conjunctions that wait for one more part, the most promising last.
    Conjunctions(Vec<Place>),
    Done,
    /// No longer rule can help.
    Exhausted,
}

pub enum Batch {
    Parts(Vec<Node>),
    Conjunctions(Vec<Place>),
}

pub enum Found {
    Parts(Tested<Conjunction>),
    Conjunctions(Vec<Vec<Conjunction>>),
}

impl Space for Rules {
    type Candidates = Batch;
    type Results = Found;

    fn generate(&mut self, context: &mut Context) -> Result<Option<Batch>> {
        self.pool.tighten(context.bound(), self.length() + 1);
        let is_late = context.spent() > self.deadline;
        let is_too_long = self.is_too_long(context, self.length());
        match &mut self.stage {
            Stage::Exhausted => return Ok(None),
            _ if is_too_long => self.stage = Stage::Done,
            Stage::Parts if self.frontier.has_waiting() && !is_late => {
                return Ok(Some(Batch::Parts(self.frontier.next_batch())));
            }
            Stage::Parts => {
                self.frontier.drop_waiting();
                self.stage = Stage::Conjunctions(self.extensible());
                self.set_deadline(context);
            }
            Stage::Conjunctions(waiting) if is_late || waiting.is_empty() => {
                self.verdicts.at(self.conjunctions.len()).cut(waiting, 0, || Reason::DroppedBodies);
                self.stage = Stage::Done;
            }
            Stage::Conjunctions(_) | Stage::Done => {}
        }
        // At the end of a size this is empty, and `combine` goes on to the next.
        Ok(Some(Batch::Conjunctions(self.next_conjunctions())))
    }

    fn test(&mut self, context: &mut Context, batch: &Batch) -> Result<Found> {
        let (judge, length) = (self.judge(context), self.length());
        let places = match batch {
            Batch::Parts(nodes) => {
                return self.frontier.test(context, &judge, nodes).map(Found::Parts);
            }
            Batch::Conjunctions(places) => places,
        };
        let is_much = context.uses_threads() && self.work_of(places) > BATCH_WORK / 4;
        let found = context.prover().map(places, is_much, |prover, &(left, place)| {
            let (left, parts) = (&self.conjunctions[left][place], &self.parts[length - left]);
            prover.charge(Work::Literal, 2);
            let is_useless = self.pool.rules_out(&left.covered[..self.pool.split], length + 1);
            Ok(if is_useless { Vec::new() } else { judge.conjoin(prover, left, parts) })
        });
        found.map(Found::Conjunctions)
    }

    fn prune(&mut self, context: &mut Context, batch: Batch, found: Found) -> Result<()> {
        match (batch, found) {
            (Batch::Parts(nodes), Found::Parts(tested)) => {
                let mut parts = self.frontier.merge(context, &self.grammar, nodes, tested);
                let language = &self.grammar.language;
                // Of two that cover the same, the first is kept.
                parts.sort_by_key(|(body, _)| {
                    language.is_likely_function && !language.leaves_last_open(body)
                });
                parts.into_iter().try_for_each(|(_, part)| self.admit(context, part, true))
            }
            (_, Found::Conjunctions(found)) => {
                found.into_iter().flatten().try_for_each(|new| self.admit(context, new, false))
            }
            _ => unreachable!("parts are found only among parts"),
        }
    }

    fn combine(&mut self, context: &mut Context) -> Result<()> {
        let is_done = matches!(self.stage, Stage::Done);
        let is_due = is_done || context.spent() > self.next_choice || self.pool.is_full();
        if self.has_new_rules && is_due {
            let share = (context.spent() - self.started_at) / UNION_SHARE;
            let allowance = share.clamp(BATCH_WORK / UNION_SHARE, UNION_SHARE * BATCH_WORK);
            let counterexamples = self.choose_union(context, allowance, false)?;
            if self.restart(context, counterexamples) {
                return Ok(());
            }
        }
        if is_done && !self.next_length(context) {
            self.stage = Stage::Exhausted;
            self.finish(context)?;
        }
        Ok(())
    }

    fn finish(&mut self, context: &mut Context) -> Result<()> {
        let has_all_positives =
            self.examples.positives.len() == context.problem.sides.positives.len();
        if self.has_new_rules || !self.is_union_exact || !has_all_positives {
            let usual = (context.tools.share * (UNION_SHARE * BATCH_WORK) as f64) as u64;
            let allowance = context.left().clamp(usual, 4 * usual);
            let counterexamples = self.choose_union(context, allowance, true)?;
            self.restart(context, counterexamples);
        }
        Ok(())
    }

    fn size_reached(&self) -> usize {
        self.size_reached
    }

    fn verdict(&self, problem: &Problem, best: &Best) -> Verdict {
        let mut verdict = self.omissions(best.max_size(problem));
        verdict.absorb(&Verdict::limited_if(!self.is_union_exact, Reason::InexactUnion));
        verdict
    }
}

impl Rules {
    pub fn new(context: &mut Context) -> Rules {
        Rules::start(context, WorkingSet::first(context.problem), Vec::new())
    }

    /// Keeps those of the `earlier` rules that have been verified.
    fn start(context: &mut Context, examples: WorkingSet, earlier: Vec<Rule>) -> Rules {
        let problem = context.problem;
        let roots = examples.bindings(problem);
        context.prover().charge(Work::Row, roots[0].len() + roots[1].len());
        let mut pool = Pool::new(examples.positives.len(), problem.weights);
        for rule in earlier {
            if let Some(positives) = &rule.verified {
                pool.add(Rule { covered: examples.covered(positives), ..rule });
            }
        }
        // An example of the bases is a bag of goals. Two parts might hold for different goals in it,
        // so there a rule is tested whole.
        let grammar = match problem.role {
            Role::Bases => Grammar::rules(problem.language.clone()),
            _ => Grammar::parts(problem.language.clone()),
        };
        if grammar.meets_demands(0) {
            let sides = [examples.positives.len(), examples.negatives.len()];
            let all = sides.into_iter().flat_map(|count| bits::set_of(count, 0..count));
            pool.add(Rule::new(Body::new(), all.collect()));
        }
        Rules {
            grammar,
            examples,
            roots,
            frontier: Frontier::new(),
            explained: vec![0; pool.split],
            pool,
            seen: Seen::default(),
            parts: vec![Vec::new(); 2],
            conjunctions: vec![Vec::new(); 2],
            stage: Stage::Parts,
            started_at: context.spent(),
            deadline: u64::MAX,
            next_choice: 0,
            has_new_rules: true,
            is_union_exact: true,
            verdicts: Verdicts::default(),
            size_reached: 1,
        }
    }

    /// The length of the bodies that are being made.
    fn length(&self) -> usize {
        self.conjunctions.len() - 1
    }

    fn is_too_long(&self, context: &Context, length: usize) -> bool {
        length + 1 > context.max_size() || length > self.grammar.language.longest()
    }

    /// Which rules up to this size it has not kept.
    fn omissions(&self, size: usize) -> Verdict {
        let mut verdict = Verdict::limited_if(!self.pool.is_complete, Reason::DroppedBodies);
        verdict.absorb(&self.verdicts.up_to(size));
        verdict.absorb(&self.frontier.verdicts.up_to(size));
        verdict
    }

    fn judge<'a>(&'a self, context: &Context) -> PartJudge<'a> {
        let Rules { grammar, roots, pool, seen, explained, .. } = self;
        let (weights, bias) = (context.problem.weights, &context.tools.prover.task.bias);
        let has_constraints = context.has_constraints() || !bias.clause_constraints.is_empty();
        PartJudge { grammar, roots, pool, seen, weights, explained, has_constraints }
    }

    fn set_deadline(&mut self, context: &mut Context) {
        let is_last = self.is_too_long(context, self.length() + 1);
        let share = if is_last { u64::MAX } else { context.left() / BUDGET_SHARE };
        self.deadline = context.spent().saturating_add(share);
    }

    /// Any conjunction is a shorter one with its shortest part added.
    fn extensible(&self) -> Vec<Place> {
        let length = self.length();
        let places =
            |left: usize| (0..self.conjunctions[left].len()).map(move |place| (left, place));
        let lengths =
            (length.div_ceil(2)..length).filter(|left| !self.parts[length - left].is_empty());
        let mut waiting: Vec<Place> = lengths.flat_map(places).rev().collect();
        let promise = |&(left, place): &Place| self.conjunctions[left][place].promise;
        waiting.sort_by(|a, b| promise(a).total_cmp(&promise(b)));
        waiting
    }

    /// About what it takes to add each part to these conjunctions.
    fn work_of(&self, places: &[Place]) -> u64 {
        let pairs = places.iter().map(|(left, _)| 1 + self.parts[self.length() - left].len());
        Work::Call.of(pairs.sum::<usize>() * (10 + self.pool.split))
    }

    fn next_conjunctions(&mut self) -> Vec<Place> {
        let (mut batch, mut work) = (Vec::new(), 0);
        while work < BATCH_WORK
            && let Stage::Conjunctions(waiting) = &mut self.stage
            && let Some(place) = waiting.pop()
        {
            work += self.work_of(&[place]);
            batch.push(place);
        }
        batch
    }

    fn program<'a>(&self, bodies: impl Iterator<Item = &'a Body>) -> Program {
        let language = &self.grammar.language;
        let ordered = Vec::from_iter(bodies.map(|body| language.ordered(body)));
        language.program(ordered.iter().map(Vec::as_slice))
    }

    /// Puts a conjunction in the pool if it is a rule, and keeps it to be extended if it can improve.
    fn admit(
        &mut self,
        context: &mut Context,
        conjunction: Conjunction,
        is_part: bool,
    ) -> Result<()> {
        let Conjunction { body, covered, demands_met, .. } = &conjunction;
        if self.seen.contains(&conjunction) {
            return Ok(());
        }
        let mut is_rule = self.grammar.meets_demands(*demands_met);
        if context.has_constraints() {
            let prover = context.prover();
            let clause = self.program([body].into_iter()).to_theory(prover.task, &[]).0.remove(0);
            prover.charge(Work::Clause, 1);
            if prover.is_pruned(&clause)? {
                return Ok(());
            }
            is_rule = is_rule && !prover.breaks_constraint(&Theory::default(), &clause)?;
        }
        let size = 1 + body.len();
        let mut is_wanted = is_rule
            && self.pool.price_of_negatives(covered) < context.bound().min(Weights::STRICT.wrong)
            && !self.pool.rules_out(&covered[..self.pool.split], size);
        let is_forbidden = is_wanted && is_forbidden(context.prover(), &self.grammar, body)?;
        if is_forbidden {
            self.verdicts.at(size).limit(Reason::Constraints);
            is_wanted = false;
        } else if is_rule || !context.has_constraints() {
            self.seen.insert(&conjunction);
        }
        if is_wanted {
            context.prover().charge(Work::Word, self.pool.work_of_adding());
            self.has_new_rules |= self.pool.add(Rule::new(body.clone(), covered.clone()));
        }
        let (length, longest) = (self.length(), self.grammar.language.longest());
        if length < longest
            && !self.grammar.is_whole
            && self.judge(context).can_improve(covered, *demands_met, length + 1)
        {
            let bytes = size_of::<Conjunction>() + size_of_val(&covered[..]);
            let room = context.memory() / MEMORY_SHARE / bytes;
            if is_part && 2 * length <= longest {
                push_within(
                    &mut self.parts[length],
                    conjunction.clone(),
                    room,
                    self.verdicts.at(length + 2),
                );
            }
            push_within(
                &mut self.conjunctions[length],
                conjunction,
                room,
                self.verdicts.at(length + 2),
            );
            if self.seen.0.len() > SEEN_PER_CONJUNCTION * room {
                self.seen = Seen::default();
            }
        }
        Ok(())
    }

    /// Offers the cheapest union, and gives the examples that have refuted unions on the way.
    /// Missed positives count only against a union that covers the working set, or that `is_final`.
    fn choose_union(
        &mut self,
        context: &mut Context,
        allowance: u64,
        is_final: bool,
    ) -> Result<WorkingSet> {
        let (start, mut counterexamples) = (context.spent(), WorkingSet::default());
        let (problem, weights) = (context.problem, context.problem.weights);
        self.has_new_rules = false;
        for _ in 0..REFUTATIONS {
            let selection = self.pool.choose(context.bound(), allowance);
            context.prover().charge(Work::Word, selection.work as usize);
            self.is_union_exact = selection.is_exact;
            if selection.cost >= context.bound() {
                break;
            }
            for rule in
                self.pool.rules.iter_mut().filter(|it| it.is_chosen && it.verified.is_none())
            {
                self.examples.verify(context, rule, &mut counterexamples)?;
            }
            let chosen = || self.pool.rules.iter().filter(|rule| rule.is_chosen);
            if chosen().all(|rule| rule.verified.is_some()) {
                let program = self.program(chosen().map(|rule| &rule.body));
                self.explained.fill(0);
                chosen().for_each(|rule| bits::unite(&mut self.explained, &rule.covered));
                let (missed, some) = self.examples.missed(problem, chosen());
                if is_final || selection.cost < weights.missed {
                    counterexamples.positives = some;
                }
                let literals = weights.of_size(chosen().map(Rule::size).sum());
                context.offer(program, selection.cost - literals + weights.of_errors(missed, 0))?;
                break;
            }
            self.pool.retain(|rule| rule.verified.is_some() || !rule.is_chosen);
        }
        self.next_choice = context.spent() + ENUMERATION_SHARE * (context.spent() - start);
        Ok(counterexamples)
    }

    /// Starts again with the counterexamples, if there are any and the work that is left allows for
    /// getting nearly this far once more.
    fn restart(&mut self, context: &mut Context, counterexamples: WorkingSet) -> bool {
        if counterexamples.is_empty() {
            return false;
        }
        if (context.spent() - self.started_at) / 2 > context.left() {
            self.verdicts.at(0).limit(Reason::Stopped(self.size_reached));
            return false;
        }
        let (mut examples, rules) = (self.examples.clone(), std::mem::take(&mut self.pool.rules));
        examples.add(counterexamples);
        let (positives, negatives) = (examples.positives.len(), examples.negatives.len());
        context.explain(|| {
            format!("Starting again, on {positives} positives and {negatives} negatives.")
        });
        *self = Rules::start(context, examples, rules);
        true
    }

    /// Says whether there is a longer length to try.
    fn next_length(&mut self, context: &mut Context) -> bool {
        let (length, tested, kept) = (self.length(), self.frontier.tested, self.pool.rules.len());
        if self.is_too_long(context, length) {
            return false;
        }
        let size = length + 1;
        context.explain(|| {
            format!(
                "Rules up to size {size}: {tested} parts were tested, and {kept} rules are kept."
            )
        });
        if self.omissions(size).is_exact() {
            self.size_reached = size;
        }
        self.frontier.next_length();
        self.parts.push(Vec::new());
        self.conjunctions.push(Vec::new());
        self.stage = Stage::Parts;
        self.set_deadline(context);
        self.frontier.has_waiting()
            || self.conjunctions[length.div_ceil(2)..].iter().any(|some| !some.is_empty())
    }
}

/// Adds a conjunction. When there is no more room, the least promising are dropped.
fn push_within(list: &mut Vec<Conjunction>, new: Conjunction, room: usize, verdict: &mut Verdict) {
    list.push(new);
    if list.len() > 2 * room {
        list.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        verdict.cut(list, room, || Reason::DroppedBodies);
    }
}
