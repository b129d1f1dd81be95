//! The simplest recursions, such as `f(A) :- tail(A, B), f(B)`. With one of them, an example is
//! proved if a base clause covers any goal that it leads to. So the bases are plain rules over bags
//! of goals, and their constants and thresholds can be fitted to the classes.

use super::context::Context;
use super::goals::{Horizon, Runner, Shape};
use super::problem::Sides;
use crate::learn::relational::coverage::bits::hash_all;
use crate::learn::relational::proof::Value;
use crate::learn::relational::refine::body::{Body, first_n};
use crate::learn::relational::refine::{Family, Fit, Goal, Grammar, Language, Program};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// Only those with the fullest bags are kept, of the first so many that are tried.
const MOST_DESCENTS: usize = 4;
const MOST_TRIED: usize = 300;
/// The bags of one descent may have this many values.
const MOST_VALUES: usize = 1 << 20;
/// Its recursive clause has a head, a literal and a call.
pub const DESCENT_SIZE: usize = 3;

pub struct Descent {
    step: Vec<Goal>,
    is_tabled: bool,
    pub bags: Sides,
}

impl Descent {
    /// The recursion with these bases.
    pub fn over(&self, bases: &Program) -> Program {
        let clauses = [&bases.clauses[..], std::slice::from_ref(&self.step)].concat();
        Program { arity: bases.arity, clauses, is_tabled: self.is_tabled }
    }
}

/// The language of the bases.
pub fn base_language(language: &Language) -> Language {
    let mut language = language.clone();
    language.head.generated = 0;
    language.recursions.clear();
    language
}

/// The problem's head may have no outputs.
pub fn descents(context: &mut Context) -> Result<Vec<Descent>> {
    let (problem, prover) = (context.problem, context.prover());
    let language =
        problem.language.without_fitted().with_recursion(prover.task, first_n(problem.arity()));
    let grammar = Grammar::clauses(language, 1);
    let horizon = Horizon::new(prover.task, &grammar, &problem.sides);
    let (mut found, mut seen) = (Vec::new(), Vec::new());
    'steps: for step in steps(&grammar).into_iter().take(MOST_TRIED) {
        let mut runner = Runner::new(&grammar, horizon);
        runner.set_steps(prover, [&step].into_iter());
        let is_finite = step.iter().all(|call| grammar.language.pattern(call).is_finite);
        let (mut bags, mut values, mut is_tabled) = (Vec::<Vec<Value>>::new(), 0, false);
        for example in problem.sides.all() {
            match runner.explore(prover, example)? {
                Shape::Acyclic if values < MOST_VALUES => {}
                Shape::Cyclic if values < MOST_VALUES && is_finite => is_tabled = true,
                _ => continue 'steps,
            }
            bags.push(runner.goals().flatten().copied().collect());
            values += bags[bags.len() - 1].len();
        }
        prover.charge(Work::Word, values);
        let hash = hash_all(bags.iter().flatten().copied());
        if values > problem.sides.len() * problem.arity() && !seen.contains(&hash) {
            seen.push(hash);
            let negatives = bags.split_off(problem.sides.positives.len());
            let bags = Sides { positives: bags, negatives, ..Sides::default() };
            found.push((values, Descent { step: grammar.language.goals(&step), is_tabled, bags }));
        }
    }
    found.sort_by_key(|(values, _)| std::cmp::Reverse(*values));
    Ok(found.into_iter().take(MOST_DESCENTS).map(|(_, descent)| descent).collect())
}

/// The clauses of one literal, and a call that has a new variable in place of one of the head's.
fn steps(grammar: &Grammar) -> Vec<Body> {
    let (arity, empty) = (grammar.head().arity(), grammar.scope(&[]));
    let mut steps = Vec::new();
    for first in grammar.refinements(&empty).unwrap_or_default() {
        let (pattern, scope) =
            (grammar.language.pattern(&first), grammar.extended(empty.clone(), &first));
        if pattern.is_recursive()
            || pattern.fit != Fit::None
            || pattern.family == Family::Arithmetic
        {
            continue;
        }
        for call in grammar.refinements(&scope).unwrap_or_default() {
            let changed = Vec::from_iter(
                call.variables().enumerate().filter(|(at, variable)| at != variable),
            );
            let whole = grammar.extended(scope.clone(), &call);
            if grammar.is_recursive(&call)
                && matches!(changed[..], [(_, variable)] if variable >= arity)
                && grammar.is_linked(&whole)
                && grammar.meets_demands(grammar.demands_met(&whole))
            {
                steps.push(Body::from_slice(&[first, call]));
            }
        }
    }
    steps
}
