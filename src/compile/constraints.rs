//! Courses use `#=` in place of `is`, so a constraint on known integers runs as plain arithmetic.

use super::normalise::Goal;
use super::{Orders, Test};
use crate::term::{Atom, Cell, Heap, Term};

/// A larger expression is left to the solver.
const MOST_SUBTERMS: usize = 40;

/// The comparison that a constraint makes, if it is one of the six.
pub fn comparison(name: &str) -> Option<Orders> {
    Some(match name {
        "#=" => Orders::EQUAL,
        "#\\=" => Orders::UNEQUAL,
        "#<" => Orders::LESS,
        "#>" => Orders::GREATER,
        "#=<" => Orders::AT_MOST,
        "#>=" => Orders::AT_LEAST,
        _ => return None,
    })
}

/// Arithmetic for where the operands turn out to be integers, and `post` for everywhere else. A
/// side that `is_new` is a variable that the clause has not met before. `integers` need no test.
pub fn with_arithmetic(
    heap: &Heap,
    integers: &[Cell],
    accept: Orders,
    [a, b]: [Cell; 2],
    is_new: [bool; 2],
    post: Goal,
) -> Goal {
    let mut goal = post;
    let mut prefer = |condition: Option<Vec<Goal>>, then| {
        if condition.as_ref().is_some_and(Vec::is_empty) {
            goal = then;
        } else if let Some(condition) = condition {
            let otherwise = vec![std::mem::replace(&mut goal, Goal::Fail)];
            goal = Goal::If { condition, then: vec![then], otherwise, is_soft: false };
        }
    };
    for ((result, expression), is_new) in [(a, b), (b, a)].into_iter().zip(is_new) {
        if accept == Orders::EQUAL && heap.is_var(result) && !integers.contains(&result) {
            let is_unbound = (!is_new).then_some(Goal::IsType(Test::Var, result));
            let condition =
                tests(heap, integers, expression).map(|tests| tests.into_iter().chain(is_unbound));
            prefer(condition.map(Iterator::collect), Goal::Is(result, expression));
        }
    }
    if is_new == [false; 2] {
        prefer(known(heap, integers, [a, b]), Goal::Compare(accept, a, b));
    }
    goal
}

/// The tests under which both sides are plain arithmetic.
pub fn known(heap: &Heap, integers: &[Cell], [a, b]: [Cell; 2]) -> Option<Vec<Goal>> {
    Some(tests(heap, integers, a)?.into_iter().chain(tests(heap, integers, b)?).collect())
}

/// The tests under which `is/2` gives an expression the value that the solver would.
fn tests(heap: &Heap, integers: &[Cell], expression: Cell) -> Option<Vec<Goal>> {
    let is_divisor = |divisor| heap.deref(divisor).as_int().is_some_and(|value| value != 0);
    let is_total = |term| match heap.view(term) {
        Term::Var(_) => true,
        Term::Number(number) => !number.is_float(),
        Term::Compound(Atom::PLUS | Atom::MINUS | Atom::STAR, [_, _]) => true,
        Term::Compound(name, &[_, divisor]) => match name.text().as_str() {
            "//" | "div" | "mod" | "rem" => is_divisor(divisor),
            name => name == "min" || name == "max",
        },
        Term::Compound(name, [_]) => name == Atom::MINUS || name == "abs",
        _ => false,
    };
    let is_small = heap.subterms(expression).nth(MOST_SUBTERMS).is_none();
    (is_small && heap.subterms(expression).all(is_total)).then(|| {
        let variables = heap.variables(expression).into_iter().filter(|it| !integers.contains(it));
        variables.map(|variable| Goal::IsType(Test::Integer, variable)).collect()
    })
}
