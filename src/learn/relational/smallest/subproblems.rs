//! Invention as a smaller problem of the same kind. Once it is decided how the caller uses a
//! predicate, the caller's examples give that predicate examples of its own.

use std::sync::Arc;

use super::context::Context;
use super::descents::{DESCENT_SIZE, Descent, base_language, descents};
use super::frontier::probe;
use super::gathering::{Gathering, Piece, all_positives};
use super::problem::{Best, Problem, Role, Sides};
use super::search::{Search, Space, Turns};
use crate::learn::relational::coverage::bits;
use crate::learn::relational::proof::{Value, is_partial};
use crate::learn::relational::refine::body::{Call, first_n, in_mask};
use crate::learn::relational::refine::{Callee, Family, Fit, Goal, Grammar, Head, Program};
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::term::Result;

/// How many guards are tried before a negation, beside none, and how long each may be.
const GUARDS: usize = 2;
const LONGEST_GUARD: usize = 2;
/// How many literals are tried before a call.
const PREFIXES: usize = 4;
/// The first subproblem gets this share, and the others one each.
const FIRST_SHARE: u64 = 3;

/// How the caller uses the predicate.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// `f(A) :- guard(A), \+ g(A)`. The positives of `g` are the negatives that the guard lets by.
    Negated,
    /// `f(A) :- p(A, B), g(B)`, where each example has one `B`.
    Called,
    /// `f(A) :- p(A, B), f(B)`. The subproblem is that of the base clauses.
    Descent,
}

pub struct Subproblems {
    link: Link,
    all: Vec<Subproblem>,
    /// The one that has had the latest turn.
    latest: usize,
}

struct Subproblem {
    search: Search,
    caller: Caller,
    /// What the caller's own clause costs, and the errors that it makes whatever the predicate is.
    literals: u64,
    errors: u64,
    /// The cost of the latest program that was passed up.
    offered: u64,
    turns: Turns,
    is_exhausted: bool,
}

enum Caller {
    Clause { prefix: Vec<Goal>, arguments: Vec<usize>, is_negated: bool },
    Descent(Descent),
}

impl Space for Subproblems {
    /// The number of a subproblem, and its part of the work.
    type Candidates = (usize, f64);
    /// Whether it has more to try.
    type Results = bool;

    fn generate(&mut self, context: &mut Context) -> Result<Option<(usize, f64)>> {
        for subproblem in &mut self.all {
            let ceiling = context.bound().saturating_sub(subproblem.literals + subproblem.errors);
            let best = &mut subproblem.search.best;
            best.ceiling = best.ceiling.min(ceiling);
        }
        let open = self.all.iter().enumerate().filter(|(_, subproblem)| !subproblem.is_exhausted);
        Ok(Turns::most_neglected(open.map(|(number, subproblem)| (number, subproblem.turns))))
    }

    fn test(&mut self, context: &mut Context, &(number, part): &(usize, f64)) -> Result<bool> {
        let (subproblem, start) = (&mut self.all[number], context.spent());
        let has_more = subproblem.search.advance(&mut context.tools.lend(part))?;
        subproblem.turns.spent += 1 + context.spent() - start;
        Ok(has_more)
    }

    fn prune(&mut self, _: &mut Context, (number, _): (usize, f64), has_more: bool) -> Result<()> {
        self.all[number].is_exhausted = !has_more;
        self.latest = number;
        Ok(())
    }

    fn combine(&mut self, context: &mut Context) -> Result<()> {
        self.all[self.latest].pass_up(context)
    }

    fn finish(&mut self, context: &mut Context) -> Result<()> {
        let part = 1.0 / self.all.len() as f64;
        for subproblem in self.all.iter_mut().filter(|subproblem| !subproblem.is_exhausted) {
            subproblem.search.finish(&mut context.tools.lend(part))?;
            subproblem.pass_up(context)?;
        }
        Ok(())
    }

    /// They are only a few of the ways to use a predicate. `recursion` answers for the descents.
    fn verdict(&self, _: &Problem, _: &Best) -> Verdict {
        Verdict::limited_if(self.link != Link::Descent, Reason::Inventions)
    }
}

impl Subproblems {
    pub fn new(context: &mut Context, link: Link) -> Result<Subproblems> {
        let mut all = match link {
            Link::Negated => negated(context)?,
            Link::Called => called(context)?,
            Link::Descent => {
                Vec::from_iter(descents(context)?.into_iter().map(|it| bases(context, it)))
            }
        };
        all.iter_mut().take(1).for_each(|first| first.turns.share = FIRST_SHARE);
        Ok(Subproblems { link, all, latest: 0 })
    }
}

impl Subproblem {
    /// `lost` is how many positives the caller misses by itself.
    fn new(context: &Context, problem: Problem, caller: Caller, lost: usize) -> Subproblem {
        let size = match &caller {
            Caller::Clause { prefix, .. } => 2 + prefix.len(),
            Caller::Descent(_) => DESCENT_SIZE,
        };
        let (literals, errors) =
            (problem.weights.of_size(size), problem.weights.of_errors(lost, 0));
        let search = Search::new(context.tools.prover.task, problem);
        let (offered, turns) = (search.best.cost, Turns::new(1, 0));
        Subproblem { search, caller, literals, errors, offered, turns, is_exhausted: false }
    }

    /// Offers the caller with the predicate's best program, if that is new.
    fn pass_up(&mut self, context: &mut Context) -> Result<()> {
        let Best { program, errors, cost, .. } = &self.search.best;
        if *cost >= std::mem::replace(&mut self.offered, *cost) {
            return Ok(());
        }
        let whole = match &self.caller {
            Caller::Descent(descent) => descent.over(program),
            Caller::Clause { prefix, arguments, is_negated } => {
                let call =
                    Goal::call(Callee::Invented(Arc::new(program.clone())), arguments, *is_negated);
                Program::new(context.problem.arity(), vec![[&prefix[..], &[call]].concat()])
            }
        };
        context.offer(whole, self.errors + errors)
    }
}

fn bases(context: &Context, mut descent: Descent) -> Subproblem {
    let (bags, language) =
        (std::mem::take(&mut descent.bags), base_language(&context.problem.language));
    let problem = context.problem.smaller(Role::Bases, bags, language);
    Subproblem::new(context, problem, Caller::Descent(descent), 0)
}

/// The negation by itself, and after each of the guards that rule out most negatives.
fn negated(context: &mut Context) -> Result<Vec<Subproblem>> {
    let (problem, language) = (context.problem, &context.problem.language);
    let (sides, arity) = (&problem.sides, problem.arity());
    let (grammar, pieces) = guards(context)?;
    let split = bits::words_for(sides.negatives.len());
    let excluded = |piece: &Piece| {
        bits::count(&piece.excluded[..split]) as i64 - bits::count(&piece.excluded[split..]) as i64
    };
    let mut ranked = Vec::from_iter(pieces.iter().filter(|piece| excluded(piece) > 0));
    ranked.sort_by_key(|piece| -excluded(piece));
    let mut subproblems = Vec::new();
    for first in [None].into_iter().chain(ranked.into_iter().take(GUARDS).map(Some)) {
        // A query may leave these variables unbound, and a negation would not bind them.
        let mut guard = Vec::from_iter(first);
        for variable in in_mask(language.head.generated) {
            let generates = |piece: &&Piece| piece.demands_met >> variable & 1 == 1;
            if !guard.iter().any(generates) {
                guard.extend(pieces.iter().find(generates));
            }
        }
        let (mut prefix, mut locals, mut excluded) =
            (Vec::new(), 0, vec![0; split + bits::words_for(sides.positives.len())]);
        for piece in guard {
            prefix.extend(
                grammar.language.goals(&piece.body).iter().map(|goal| goal.shifted(arity, locals)),
            );
            locals += usize::from(grammar.scope(&piece.body).usage.locals);
            bits::unite(&mut excluded, &piece.excluded);
        }
        let kept = |examples: &[Vec<Value>], excluded| {
            let kept = examples
                .iter()
                .enumerate()
                .filter(|(number, _)| !bits::contains(excluded, *number));
            kept.map(|(_, example)| example.clone()).collect::<Vec<_>>()
        };
        let positives = kept(&sides.negatives, &excluded[..split]);
        let negatives = kept(&sides.positives, &excluded[split..]);
        if positives.is_empty() || prefix.len() >= language.max_body {
            continue;
        }
        let lost = sides.positives.len() - negatives.len();
        let own = language.for_invention(Head {
            required: language.head.required,
            ..Head::new(language.head.kinds.clone(), first_n(arity))
        });
        let swapped = problem.smaller(
            Role::Invention,
            Sides { positives, negatives, ..Sides::default() },
            own,
        );
        let caller =
            Caller::Clause { prefix, arguments: Vec::from_iter(0..arity), is_negated: true };
        let mut subproblem = Subproblem::new(context, swapped, caller, lost);
        if !problem.is_noisy() {
            // A positive that it misses is a negative that its caller covers.
            subproblem.search.best.ceiling = problem.weights.missed;
        }
        subproblems.push(subproblem);
    }
    Ok(subproblems)
}

/// The short bodies that hold for all the positives, the shortest first.
fn guards(context: &mut Context) -> Result<(Grammar, Vec<Piece>)> {
    let problem = context.problem;
    let grammar = Grammar::parts(problem.language.without_fitted());
    let mut gathering = Gathering::new(grammar, &problem.sides, all_positives(problem.is_noisy()));
    let mut pieces = Vec::new();
    loop {
        let batch = gathering.next_batch(false);
        if batch.is_empty() || gathering.length() > LONGEST_GUARD || context.tools.is_spent()? {
            return Ok((gathering.grammar, pieces));
        }
        let tested = gathering.test(context, &batch)?;
        pieces.extend(gathering.merge(context, batch, tested));
    }
}

/// A call after each literal that maps one of the head's inputs to one new value.
fn called(context: &mut Context) -> Result<Vec<Subproblem>> {
    let (problem, language) = (context.problem, &context.problem.language);
    let (grammar, arity) = (Grammar::rules(language.clone()), problem.arity());
    let empty = grammar.scope(&[]);
    let mut subproblems = Vec::new();
    for call in grammar.refinements(&empty).unwrap_or_default() {
        let (pattern, scope) = (language.pattern(&call), grammar.extended(empty.clone(), &call));
        let is_plain = pattern.fit == Fit::None && pattern.family == Family::Call;
        let inputs = Vec::from_iter(in_mask(call.mask() & first_n(arity)));
        let (&[input], true) = (&inputs[..], is_plain && scope.usage.locals == 1) else { continue };
        if subproblems.len() == PREFIXES || language.head.inputs >> input & 1 == 0 {
            continue;
        }
        let Some(sides) = mapped(context, &grammar, &call, input)? else { continue };
        let mut head = Head::new(language.head.kinds.clone(), language.head.inputs);
        head.kinds[input] = scope.kinds[arity];
        let own = problem.smaller(Role::Invention, sides, language.for_invention(head));
        let arguments = Vec::from_iter((0..arity).map(|at| if at == input { arity } else { at }));
        let caller =
            Caller::Clause { prefix: language.goals(&[call]), arguments, is_negated: false };
        subproblems.push(Subproblem::new(context, own, caller, 0));
    }
    Ok(subproblems)
}

/// The examples with the call's one answer in place of the input. `None` unless each positive has
/// one answer, and each negative at most one.
fn mapped(
    context: &mut Context,
    grammar: &Grammar,
    call: &Call,
    input: usize,
) -> Result<Option<Sides>> {
    let (sides, prover) = (&context.problem.sides, context.prover());
    let (probe, mut mapped) = (probe(prover, grammar, &grammar.scope(&[]), call), Sides::default());
    for (number, example) in sides.all().enumerate() {
        let (answers, is_positive) =
            (prover.call(&probe, example)?, number < sides.positives.len());
        match answers.count() {
            0 if !is_positive => {}
            1 if !is_partial(prover.answer(&probe, answers, 0)[0]) => {
                let mut row = example.clone();
                row[input] = prover.answer(&probe, answers, 0)[0];
                if is_positive { &mut mapped.positives } else { &mut mapped.negatives }.push(row);
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(mapped))
}
