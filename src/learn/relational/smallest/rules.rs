//! Programs without recursion: rules are enumerated by size, and the cheapest union is chosen.

use super::bits::{self, Word};
use super::body::Body;
use super::context::{Context, Enumeration};
use super::cover::Weights;
use super::frontier::{BATCH_WORK, Frontier};
use super::language::Language;
use super::parts::{Conjunction, PartJudge, Seen};
use super::pool::{Pool, Rule};
use super::refinement::Grammar;
use super::working_set::WorkingSet;
use crate::learn::relational::proof::Bindings;
use crate::term::Result;

/// How many unions may be refuted before the search starts again.
const REFUTATIONS: usize = 12;
/// One step of one size may take this part of the budget that is left. What it has not reached by
/// then is dropped, so that the most promising bodies can still grow longer.
const BUDGET_SHARE: u64 = 3;
/// The conjunctions of one size may take this part of the memory limit.
const MEMORY_SHARE: usize = 64;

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
    /// The conjunctions that wait for one more part: their length and place.
    waiting: Option<Vec<(usize, usize)>>,
    explained: Vec<Word>,
    /// How much had been spent at the latest start, and will be when this step must end
    /// and when the next union is due.
    started_at: u64,
    deadline: u64,
    next_choice: u64,
    has_new_rules: bool,
    is_union_exact: bool,
    is_complete: bool,
    size_reached: usize,
}

impl Rules {
    pub fn new(context: &Context, language: Language) -> Rules {
        Rules::start(context, language, WorkingSet::first(context.problem), Vec::new())
    }

    /// Keeps those of the `earlier` rules that have been verified.
    fn start(
        context: &Context,
        language: Language,
        examples: WorkingSet,
        earlier: Vec<Rule>,
    ) -> Rules {
        let roots = examples.bindings(context.problem, language.head.arity());
        let mut pool = Pool::new(examples.positives.len(), context.problem.weights);
        for rule in earlier {
            if let Some(positives) = &rule.verified {
                pool.add(Rule { covered: examples.covered(positives), ..rule });
            }
        }
        let grammar = Grammar::parts(language);
        if grammar.demands() == 0 {
            let all = roots.iter().flat_map(|root| bits::set_of(root.len(), 0..root.len()));
            pool.add(Rule {
                body: Body::new(),
                covered: all.collect(),
                verified: None,
                is_chosen: false,
            });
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
            waiting: None,
            started_at: context.budget.spent(),
            deadline: u64::MAX,
            next_choice: 0,
            has_new_rules: true,
            is_union_exact: true,
            is_complete: true,
            size_reached: 1,
        }
    }

    /// The length of the bodies that are being made.
    fn length(&self) -> usize {
        self.conjunctions.len() - 1
    }

    fn is_complete(&self) -> bool {
        self.is_complete && self.frontier.is_complete && self.pool.is_complete
    }

    fn judge<'a>(&'a self, context: &Context) -> PartJudge<'a> {
        let Rules { grammar, roots, pool, seen, explained, .. } = self;
        let (weights, has_constraints) =
            (context.problem.weights, context.prover.task.has_constraints());
        PartJudge { grammar, roots, pool, seen, weights, explained, has_constraints }
    }

    fn set_deadline(&mut self, context: &Context) {
        let is_last = self.length() + 1 >= context.max_size()
            || self.length() == self.grammar.language.max_body;
        let share = context.budget.left() / if is_last { 1 } else { BUDGET_SHARE };
        self.deadline = context.budget.spent().saturating_add(share);
    }

    fn refine_parts(&mut self, context: &mut Context) -> Result<()> {
        let mut frontier = std::mem::replace(&mut self.frontier, Frontier::new());
        let judge = self.judge(context);
        let found = frontier.refine_batch(context.prover, &self.grammar, &judge, context.budget)?;
        self.frontier = frontier;
        found.into_iter().try_for_each(|(_, part)| self.admit(context, part, true))
    }

    /// Any conjunction is a shorter one with its shortest part added.
    fn wait_for_parts(&mut self) {
        let length = self.length();
        let places =
            |left: usize| (0..self.conjunctions[left].len()).map(move |place| (left, place));
        let lengths =
            (length.div_ceil(2)..length).filter(|left| !self.parts[length - left].is_empty());
        let mut waiting: Vec<(usize, usize)> = lengths.flat_map(places).rev().collect();
        let promise = |&(left, place): &(usize, usize)| self.conjunctions[left][place].promise;
        waiting.sort_by(|a, b| promise(a).total_cmp(&promise(b)));
        self.waiting = Some(waiting);
    }

    fn conjoin_batch(&mut self, context: &mut Context) -> Result<()> {
        let (length, mut batch, mut pairs) = (self.length(), Vec::new(), 0);
        while pairs * (40 + self.pool.split as u64 * 4) < BATCH_WORK
            && let Some((left, place)) = self.waiting.as_mut().and_then(Vec::pop)
        {
            pairs += 1 + self.parts[length - left].len() as u64;
            batch.push((left, place));
        }
        let judge = self.judge(context);
        let results = context.prover.map(&batch, pairs > 10_000, |_, &(left, place)| {
            let (left, parts, mut work) =
                (&self.conjunctions[left][place], &self.parts[length - left], 50);
            if self.pool.rules_out(&left.covered[..self.pool.split], length + 1) {
                return Ok((Vec::new(), work));
            }
            Ok((judge.conjoin(left, parts, &mut work), work))
        })?;
        for (found, work) in results {
            context.budget.spend(work);
            found.into_iter().try_for_each(|it| self.admit(context, it, false))?;
        }
        Ok(())
    }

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
        let mut is_rule = *demands_met == self.grammar.demands();
        if context.prover.task.has_constraints() {
            let clause = context.rule(&self.grammar.language, body).to_record(context.prover.task);
            context.budget.spend(5000);
            if context.prover.is_pruned(&clause)? {
                return Ok(());
            }
            is_rule = is_rule && !context.prover.breaks_constraint(&Default::default(), &clause)?;
        }
        if is_rule || !context.prover.task.has_constraints() {
            self.seen.insert(&conjunction);
        }
        if is_rule
            && self.pool.price_of_negatives(covered) < context.bound().min(Weights::STRICT.wrong)
        {
            let (body, covered) = (body.clone(), covered.clone());
            context.budget.spend(2 * self.pool.rules.len().min(1000) as u64);
            self.has_new_rules |=
                self.pool.add(Rule { body, covered, verified: None, is_chosen: false });
        }
        let (length, bytes) = (self.length(), 100 + size_of_val(&covered[..]));
        if length < self.grammar.language.max_body
            && self.judge(context).can_improve(covered, *demands_met, length + 1)
        {
            let room = context.prover.heap().memory_limit.min(1 << 30) / MEMORY_SHARE / bytes;
            if is_part && 2 * length <= self.grammar.language.max_body {
                self.is_complete &= push_within(&mut self.parts[length], conjunction.clone(), room);
            }
            self.is_complete &= push_within(&mut self.conjunctions[length], conjunction, room);
            if self.seen.0.len() > 32 * room {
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
        let (start, mut counterexamples) = (context.budget.spent(), WorkingSet::default());
        let (problem, language) = (context.problem, &self.grammar.language);
        self.has_new_rules = false;
        for _ in 0..REFUTATIONS {
            let selection = self.pool.choose(context.bound(), allowance);
            context.budget.spend(selection.work);
            self.is_union_exact = selection.is_exact;
            if selection.cost >= context.bound() {
                break;
            }
            for rule in
                self.pool.rules.iter_mut().filter(|it| it.is_chosen && it.verified.is_none())
            {
                self.examples.verify(context, language, rule, &mut counterexamples)?;
            }
            let chosen = || self.pool.rules.iter().filter(|rule| rule.is_chosen);
            if chosen().all(|rule| rule.verified.is_some()) {
                self.explained.fill(0);
                chosen().for_each(|rule| bits::unite(&mut self.explained, &rule.covered));
                let (missed, some) = self.examples.missed(problem, chosen());
                if is_final || selection.cost < problem.weights.missed {
                    counterexamples.positives = some;
                }
                let rules = chosen().map(|rule| context.rule(language, &rule.body)).collect();
                context.offer(rules, selection.cost + missed * problem.weights.missed, false);
                break;
            }
            self.pool.retain(|rule| rule.verified.is_some() || !rule.is_chosen);
        }
        self.next_choice = context.budget.spent() + 6 * (context.budget.spent() - start);
        Ok(counterexamples)
    }

    /// Starts again with the counterexamples, if there are any and the budget allows for getting
    /// nearly this far once more.
    fn restart(&mut self, context: &mut Context, counterexamples: WorkingSet) -> bool {
        if counterexamples.is_empty() {
            return false;
        }
        if (context.budget.spent() - self.started_at) / 2 > context.budget.left() {
            self.is_complete = false;
            return false;
        }
        let (mut examples, rules) = (self.examples.clone(), std::mem::take(&mut self.pool.rules));
        examples.add(counterexamples);
        let (positives, negatives) = (examples.positives.len(), examples.negatives.len());
        context.explain(|| {
            format!("Starting again, on {positives} positives and {negatives} negatives.")
        });
        *self = Rules::start(context, self.grammar.language.clone(), examples, rules);
        true
    }

    /// Says whether there is a longer length to try.
    fn next_length(&mut self, context: &mut Context) -> bool {
        let (length, tested, kept) = (self.length(), self.frontier.tested, self.pool.rules.len());
        context.explain(|| {
            format!(
                "Rules up to size {}: {tested} parts were tested, and {kept} rules are kept.",
                length + 1
            )
        });
        if self.is_complete() {
            self.size_reached = length + 1;
        }
        self.frontier.next_length();
        self.parts.push(Vec::new());
        self.conjunctions.push(Vec::new());
        self.waiting = None;
        self.set_deadline(context);
        let can_grow = self.frontier.waiting() > 0
            || self.conjunctions[length.div_ceil(2)..].iter().any(|it| !it.is_empty());
        can_grow && length < self.grammar.language.max_body
    }
}

impl Enumeration for Rules {
    fn advance(&mut self, context: &mut Context) -> Result<bool> {
        let is_too_long =
            self.length() + 1 > context.max_size() || self.grammar.language.max_body == 0;
        let is_late = context.budget.spent() > self.deadline;
        self.pool.tighten(context.bound(), self.length() + 1);
        let mut is_level_done = is_too_long;
        match &self.waiting {
            _ if is_too_long => {}
            None if self.frontier.waiting() > 0 && !is_late => self.refine_parts(context)?,
            None => {
                self.frontier.drop_waiting();
                self.wait_for_parts();
                self.set_deadline(context);
            }
            Some(waiting) if !waiting.is_empty() && !is_late => self.conjoin_batch(context)?,
            Some(waiting) => {
                (self.is_complete, is_level_done) = (self.is_complete && waiting.is_empty(), true)
            }
        }
        let is_due =
            is_level_done || context.budget.spent() > self.next_choice || self.pool.is_full();
        if self.has_new_rules && is_due {
            let allowance = ((context.budget.spent() - self.started_at) / 16)
                .clamp(BATCH_WORK / 16, 16 * BATCH_WORK);
            let counterexamples = self.choose_union(context, allowance, false)?;
            if self.restart(context, counterexamples) {
                return Ok(true);
            }
        }
        if !is_level_done || (!is_too_long && self.next_length(context)) {
            return Ok(true);
        }
        self.finish(context)
    }

    fn finish(&mut self, context: &mut Context) -> Result<bool> {
        let is_whole = self.examples.positives.len() == context.problem.positives.len();
        if !self.has_new_rules && self.is_union_exact && is_whole {
            return Ok(false);
        }
        let allowance = context.budget.left().clamp(16 * BATCH_WORK, 64 * BATCH_WORK);
        let counterexamples = self.choose_union(context, allowance, true)?;
        Ok(self.restart(context, counterexamples))
    }

    fn size_reached(&self) -> usize {
        self.size_reached
    }

    fn is_exact(&self) -> bool {
        self.is_complete() && self.is_union_exact
    }
}

/// Adds a conjunction, and says whether there was room without dropping the least promising.
fn push_within(list: &mut Vec<Conjunction>, conjunction: Conjunction, room: usize) -> bool {
    list.push(conjunction);
    let is_full = list.len() > 2 * room;
    if is_full {
        list.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        list.truncate(room);
    }
    !is_full
}
