//! Invention where no examples can be derived: each small definition joins the language in turn,
//! and the search runs again with it. That search may recurse, and invent again.

use std::collections::VecDeque;
use std::sync::Arc;

use super::clauses::Clauses;
use super::context::Context;
use super::frontier::{Node, Tested};
use super::plan::Plan;
use super::problem::{Best, Problem};
use super::sample::{Sample, made_up_seeds};
use super::search::{Search, Space};
use crate::learn::relational::hypothesis::{Relation, RelationId};
use crate::learn::relational::problem::{Signature, Task, add_new};
use crate::learn::relational::refine::body::{Body, first_n};
use crate::learn::relational::refine::{
    Callee, Closure, Family, Fit, Grammar, Head, Language, Pattern, Program,
};
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// The work that a search gets at first, and how much more each time that is not enough.
const FIRST_ALLOWANCE: u64 = 300_000;
const GROWTH: u64 = 8;
/// A second try waits as if each literal of the definition made it this much dearer.
const DELAY_PER_LITERAL: f64 = 4.0;
/// At most this many definitions of one size are tried.
const MOST_DEFINITIONS: usize = 100_000;
const MAX_ARITY: usize = 4;
/// A predicate that is negated or passed is used once, so one search can try this many.
const TOGETHER: usize = 16;
/// How many constants or thresholds are tried in one place of a predicate that is passed.
const CONSTANTS_IN_CLOSURE: usize = 64;

/// What is done with the invented predicate.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Called,
    Negated,
    /// It is passed to a higher-order predicate.
    Passed,
}

pub struct Definitions {
    usage: Use,
    stocks: Vec<Stock>,
    forms: Vec<Form>,
    /// The size of the newest definitions.
    size: usize,
    fresh: VecDeque<Trial>,
    /// Those whose search ran out of work. They get as much in all as the fresh ones.
    unfinished: VecDeque<Trial>,
    /// The work of the fresh trials, less that of the others.
    balance: i64,
    found: Option<Best>,
    verdict: Verdict,
}

/// The clauses for one choice of types and directions.
struct Stock {
    signature: Signature,
    clauses: Clauses,
    bodies: Vec<Body>,
}

/// A kind of literal: the stock of each predicate in it, and which higher-order predicate it calls.
struct Form {
    stocks: Vec<usize>,
    higher_order: Option<usize>,
}

/// For each predicate of a form, the numbers of its bodies.
type Definition = Vec<Vec<usize>>;

pub struct Trial {
    form: usize,
    definitions: Vec<Definition>,
    size: usize,
    /// How often it has been tried. Each time it gets more work, and may invent one level deeper.
    tries: u32,
}

pub enum Batch {
    Clauses(usize, Vec<Node>),
    Trial(Trial),
}

pub enum Found {
    Clauses(Tested<u64>),
    /// The search, whether it came to its end, and the work that it took.
    Trial(Box<Search>, bool, u64),
}

impl Space for Definitions {
    type Candidates = Batch;
    type Results = Found;

    fn generate(&mut self, context: &mut Context) -> Result<Option<Batch>> {
        // A caller has a head and a literal, and one that merely calls gains only by a second.
        let caller = if self.usage == Use::Called { 3 } else { 2 };
        let most = context.max_size().saturating_sub(caller);
        for trials in [&mut self.fresh, &mut self.unfinished] {
            if trials.back().is_some_and(|_| self.size > most) {
                trials.retain(|trial| trial.size <= most);
            }
        }
        loop {
            let has_fresh = !self.fresh.is_empty() || (self.size < most && self.can_grow());
            if !self.unfinished.is_empty() && (self.balance > 0 || !has_fresh) {
                return Ok(self.unfinished.pop_front().map(Batch::Trial));
            } else if !has_fresh || !self.fresh.is_empty() {
                return Ok(self.fresh.pop_front().map(Batch::Trial));
            }
            let is_short =
                |stock: &Stock| stock.clauses.length < self.size && stock.clauses.can_grow();
            if let Some(number) = self.stocks.iter().position(is_short) {
                return Ok(Some(Batch::Clauses(number, self.stocks[number].clauses.next_batch())));
            }
            self.next_size(context);
        }
    }

    fn test(&mut self, context: &mut Context, batch: &Batch) -> Result<Found> {
        let trial = match batch {
            Batch::Clauses(stock, nodes) => {
                // The sample is made up, so its faults say nothing of the background.
                let was_quiet = std::mem::replace(&mut context.prover().policy.is_quiet, true);
                let tested = self.stocks[*stock].clauses.test(context, nodes);
                context.prover().policy.is_quiet = was_quiet;
                return tested.map(Found::Clauses);
            }
            Batch::Trial(trial) => trial,
        };
        let (start, problem) = (context.spent(), self.problem_with(context, trial));
        let mut search = Search::new(context.prover().task, problem);
        search.best.ceiling = context.best.limit();
        let is_finished = search.run(&mut context.tools, self.allowance(trial))?;
        Ok(Found::Trial(Box::new(search), is_finished, context.spent() - start))
    }

    fn prune(&mut self, context: &mut Context, batch: Batch, found: Found) -> Result<()> {
        match (batch, found) {
            (Batch::Clauses(stock, nodes), Found::Clauses(tested)) => {
                let Stock { clauses, bodies, .. } = &mut self.stocks[stock];
                bodies.extend(clauses.merge(context, nodes, tested)?);
            }
            (Batch::Trial(trial), Found::Trial(search, is_finished, work)) => {
                let is_fresh = trial.tries == 0;
                self.balance += if is_fresh { work as i64 } else { -(work as i64) };
                let can_nest = search.problem.language.nested_inventions + 1
                    < context.problem.language.nested_inventions
                    && self.usage == Use::Called
                    && search.problem.language.invented_clauses > 0
                    && Plan::Definitions(Use::Called).least_size()
                        <= search.best.max_size(&search.problem);
                if is_finished && !can_nest {
                    self.verdict.absorb(&Verdict::limited_if(
                        !search.verdict().is_exact(),
                        Reason::Inventions,
                    ));
                } else {
                    self.retry(trial);
                }
                self.found = Some(search.best);
            }
            _ => unreachable!("clauses are found only among clauses"),
        }
        Ok(())
    }

    fn combine(&mut self, context: &mut Context) -> Result<()> {
        self.found.take().map_or(Ok(()), |best| context.offer(best.program, best.errors))
    }

    fn verdict(&self, problem: &Problem, best: &Best) -> Verdict {
        let is_whole = |stock: &Stock| stock.clauses.verdict(best.max_size(problem)).is_exact();
        let is_exact = self.usage == Use::Called
            && self.verdict.is_exact()
            && self.stocks.iter().all(is_whole);
        Verdict::limited_if(!is_exact, Reason::Inventions)
    }
}

impl Definitions {
    pub fn new(context: &mut Context, usage: Use) -> Result<Definitions> {
        let (stocks, forms, fresh, unfinished) = Default::default();
        let mut definitions = Definitions {
            usage,
            stocks,
            forms,
            size: 1,
            fresh,
            unfinished,
            balance: 0,
            found: None,
            verdict: Verdict::Exact,
        };
        if usage == Use::Passed {
            for (number, predicate) in context.prover().task.higher_order.iter().enumerate() {
                let stocks = predicate.closures.iter().map(|it| definitions.stock(context, it));
                let stocks = stocks.collect::<Result<_>>()?;
                definitions.forms.push(Form { stocks, higher_order: Some(number) });
            }
        } else {
            for signature in signatures(&context.problem.language, usage) {
                let stocks = vec![definitions.stock(context, &signature)?];
                definitions.forms.push(Form { stocks, higher_order: None });
            }
        }
        Ok(definitions)
    }

    /// The number of the stock for a signature.
    fn stock(&mut self, context: &mut Context, signature: &Signature) -> Result<usize> {
        if let Some(known) = self.stocks.iter().position(|stock| stock.signature == *signature) {
            return Ok(known);
        }
        let head = Head::new(signature.kinds.clone(), signature.inputs);
        let mut language = context.problem.language.for_invention(head);
        if self.usage == Use::Called {
            language = language.without_fitted();
        }
        let seeds = made_up_seeds(context.tools.universe, &signature.kinds);
        let mut sample = Sample::new(&mut context.tools, &language, &Vec::from_iter(&seeds))?;
        if self.usage == Use::Passed {
            sample.sampling.most = CONSTANTS_IN_CLOSURE;
        }
        let clauses = Clauses::new(Grammar::clauses(language, 0), Some(sample));
        self.stocks.push(Stock { signature: signature.clone(), clauses, bodies: Vec::new() });
        Ok(self.stocks.len() - 1)
    }

    fn allowance(&self, trial: &Trial) -> u64 {
        let searches = trial.definitions.len().div_ceil(2) as u64;
        (FIRST_ALLOWANCE * searches).saturating_mul(GROWTH.saturating_pow(trial.tries))
    }

    /// A negated predicate of two clauses is only two negated predicates.
    fn max_clauses(&self, stock: usize) -> usize {
        let most = self.stocks[stock].clauses.grammar.language.invented_clauses;
        if self.usage == Use::Negated { 1 } else { most.max(1) }
    }

    fn can_grow(&self) -> bool {
        let largest = |&stock: &usize| {
            let Stock { clauses, bodies, .. } = &self.stocks[stock];
            let longest = bodies.last().map_or(0, |body| 1 + body.len());
            if clauses.can_grow() { u32::MAX as usize } else { self.max_clauses(stock) * longest }
        };
        self.forms.iter().any(|form| self.size < form.stocks.iter().map(largest).sum())
    }

    /// Queues the definitions that are one literal larger.
    fn next_size(&mut self, context: &mut Context) {
        self.size += 1;
        // Another name for one literal is of no use to a caller.
        if self.usage == Use::Called && self.size == 2 {
            return;
        }
        for (form, Form { stocks, .. }) in self.forms.iter().enumerate() {
            let mut all = Vec::new();
            self.enumerate(stocks, self.size, &mut vec![Vec::new()], &mut all);
            self.verdict.cut(&mut all, MOST_DEFINITIONS, || Reason::Inventions);
            context.prover().charge(Work::Candidate, 1 + all.len());
            let size = self.size;
            let groups = all.chunks(if self.usage == Use::Called { 1 } else { TOGETHER });
            self.fresh.extend(groups.map(|group| Trial {
                form,
                definitions: group.to_vec(),
                size,
                tries: 0,
            }));
        }
        // A definition by cases says what no single clause can.
        self.fresh
            .make_contiguous()
            .sort_by_key(|trial| std::cmp::Reverse(trial.definitions[0][0].len()));
    }

    /// Adds to `all` each way to complete a definition with `size` more literals. Its last
    /// predicate is in hand, and has the first of the `stocks`.
    fn enumerate(
        &self,
        stocks: &[usize],
        size: usize,
        partial: &mut Definition,
        all: &mut Vec<Definition>,
    ) {
        let (last, bodies) = (partial.len() - 1, &self.stocks[stocks[0]].bodies);
        match (partial[last].is_empty(), &stocks[1..]) {
            (false, []) if size == 0 => all.push(partial.clone()),
            (false, rest @ [_, ..]) => {
                partial.push(Vec::new());
                self.enumerate(rest, size, partial, all);
                partial.pop();
            }
            _ => {}
        }
        let is_last_clause =
            partial[last].len() + 1 == self.max_clauses(stocks[0]) && stocks.len() == 1;
        let fitting =
            if is_last_clause { bodies.partition_point(|body| body.len() + 1 < size) } else { 0 };
        let first = partial[last].last().map_or(0, |number| number + 1).max(fitting);
        for (number, body) in bodies.iter().enumerate().skip(first) {
            if body.len() >= size
                || partial[last].len() == self.max_clauses(stocks[0])
                || all.len() > MOST_DEFINITIONS
            {
                break;
            }
            partial[last].push(number);
            self.enumerate(stocks, size - 1 - body.len(), partial, all);
            partial[last].pop();
        }
    }

    fn retry(&mut self, trial: Trial) {
        let again = Trial { tries: trial.tries + 1, ..trial };
        let delay = |trial: &Trial| {
            self.allowance(trial) as f64 * DELAY_PER_LITERAL.powi(trial.size as i32)
        };
        let place = self.unfinished.partition_point(|other| delay(other) <= delay(&again));
        self.unfinished.insert(place, again);
    }

    /// The problem with a pattern for each of the trial's definitions.
    fn problem_with(&self, context: &mut Context, trial: &Trial) -> Problem {
        let (mut problem, prover) = (context.problem.clone(), context.prover());
        let (form, language) = (&self.forms[trial.form], &mut problem.language);
        for definition in &trial.definitions {
            let (callee, signature, is_finite) = self.callee(prover.task, form, definition);
            // A search runs to its end before the next, so its patterns' numbers are free again.
            let id = RelationId(RelationId::FIRST_DEFINED.0 + language.patterns.len() as u32);
            let goal = Program::inlined(prover.task, &callee, signature.kinds.len());
            prover.define(id, Relation { facts: is_finite.then_some(0), ..goal });
            prover.charge(Work::Clause, 2);
            let pattern = Pattern {
                callee,
                is_finite,
                ..Pattern::new(id, signature.kinds.clone(), signature.inputs)
            };
            language.patterns.push(if self.usage == Use::Negated {
                pattern.negated()
            } else {
                pattern
            });
        }
        let clauses = trial.definitions[0].iter().map(Vec::len).sum();
        language.invented_clauses = language.invented_clauses.saturating_sub(clauses);
        let deepest = if self.usage == Use::Called { trial.tries as usize } else { 0 };
        language.nested_inventions = language.nested_inventions.saturating_sub(1).min(deepest);
        language.max_clauses =
            language.max_clauses.saturating_sub(clauses).max(language.max_clauses.min(2));
        problem.overhead += trial.size;
        problem
    }

    /// What a literal with this definition calls, how, and whether it can be listed.
    fn callee<'a>(
        &'a self,
        task: &'a Task,
        form: &Form,
        definition: &Definition,
    ) -> (Callee, &'a Signature, bool) {
        let program = |(&stock, numbers): (&usize, &Vec<usize>)| {
            let Stock { clauses, bodies, .. } = &self.stocks[stock];
            Arc::new(
                clauses.grammar.language.program(numbers.iter().map(|&number| &bodies[number][..])),
            )
        };
        let mut programs = Vec::from_iter(form.stocks.iter().zip(definition).map(program));
        if let Some(predicate) = form.higher_order.map(|number| &task.higher_order[number]) {
            let closures =
                programs.into_iter().map(|program| Closure { program, context: predicate.context });
            return (
                Callee::HigherOrder(predicate.functor.name, closures.collect()),
                &predicate.call,
                false,
            );
        }
        let Stock { signature, clauses, bodies } = &self.stocks[form.stocks[0]];
        let mut calls = definition[0].iter().flat_map(|&number| &bodies[number]);
        let is_finite = signature.inputs == 0
            && calls.all(|call| clauses.grammar.language.pattern(call).is_finite);
        (Callee::Invented(programs.remove(0)), signature, is_finite)
    }
}

/// A predicate that is called has the types and directions of the target or of a background
/// predicate. One that is negated has the target's types, or one or two of the background's.
fn signatures(language: &Language, usage: Use) -> Vec<Signature> {
    let is_plain =
        |it: &&Pattern| it.family == Family::Call && it.fit == Fit::None && !it.is_negated;
    let background =
        language.patterns.iter().filter(is_plain).map(|it| (it.kinds.clone(), it.ways[0]));
    let can_list =
        language.patterns.iter().filter(is_plain).all(|it| it.is_finite && it.ways == [0]);
    let target = (language.head.kinds.clone(), if can_list { 0 } else { language.head.inputs });
    let mut all = vec![target];
    if usage == Use::Negated {
        all.extend(background.clone().flat_map(|(kinds, _)| kinds).map(|kind| (vec![kind], 0)));
        all.extend(background.filter(|(kinds, _)| kinds.len() == 2));
        all.iter_mut().for_each(|(kinds, inputs)| *inputs = first_n(kinds.len()));
    } else {
        all.extend(background);
    }
    let mut signatures = Vec::new();
    for (kinds, inputs) in
        all.into_iter().filter(|(kinds, _)| (1..=MAX_ARITY).contains(&kinds.len()))
    {
        add_new(&mut signatures, Signature { kinds, inputs });
    }
    signatures
}
