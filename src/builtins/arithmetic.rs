//! Arithmetic predicates. Compiled clauses have most of them in line.

use dashu_int::IBig;

use super::Builtin;
use crate::compile::Orders;
use crate::program::Retry;
use crate::term::{Cell, Error, Function, Heap, Number, Result, seed_random};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "is(?Value, +Expression)",
        "Value is the result of evaluating Expression.\n?- X is 2 ** 10 - 7 mod 4.\nX = 1021.",
        |heap, args| {
            let value = heap.evaluate(args[1])?;
            Ok(unify_number(heap, args[0], &value))
        },
    )
    .iso(),
    Builtin::pure(
        "=:=(+A, +B)",
        "The two expressions have equal values.\n?- 1 + 1 =:= 2.0.\ntrue.",
        |heap, args| compare(Orders::EQUAL, heap, args),
    )
    .iso(),
    Builtin::pure("=\\=(+A, +B)", "The two expressions have different values.", |heap, args| {
        compare(Orders::UNEQUAL, heap, args)
    })
    .iso(),
    Builtin::pure("<(+A, +B)", "The value of A is less than that of B.", |heap, args| {
        compare(Orders::LESS, heap, args)
    })
    .iso(),
    Builtin::pure(">(+A, +B)", "The value of A is greater than that of B.", |heap, args| {
        compare(Orders::GREATER, heap, args)
    })
    .iso(),
    Builtin::pure("=<(+A, +B)", "The value of A is at most that of B.", |heap, args| {
        compare(Orders::AT_MOST, heap, args)
    })
    .iso(),
    Builtin::pure(">=(+A, +B)", "The value of A is at least that of B.", |heap, args| {
        compare(Orders::AT_LEAST, heap, args)
    })
    .iso(),
    Builtin::pure(
        "succ(?Before, ?After)",
        "After is Before plus one, and neither is negative.\n?- succ(X, 4).\nX = 3.",
        succ,
    ),
    Builtin::pure(
        "plus(?A, ?B, ?Sum)",
        "Sum is A plus B. Any one of them may be unbound.\n?- plus(2, X, 5).\nX = 3.",
        plus,
    ),
    Builtin::search(
        "between(+Low, +High, ?N)",
        "N is an integer from Low to High, which may be `inf`.\n\
         ?- findall(N, between(1, 3, N), L).\nL = [1, 2, 3].",
        between,
    ),
    Builtin::pure(
        "set_random(+Option)",
        "With `seed(N)`, makes the random numbers repeatable. `seed(random)` undoes that.",
        |heap, args| {
            let [seed] = heap
                .match_compound(heap.expect_bound(args[0])?, "seed")
                .ok_or_else(|| Error::domain("random_option", args[0]))?;
            seed_random(if heap.deref(seed) == "random".into() {
                None
            } else {
                Some(heap.expect_int(seed)? as u64)
            });
            Ok(true)
        },
    ),
];

fn unify_number(heap: &mut Heap, term: Cell, number: &Number) -> bool {
    let number = heap.number(number);
    heap.unify(term, number)
}

fn compare(accept: Orders, heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    Ok(accept.holds(heap.evaluate(args[0])?.compare(&heap.evaluate(args[1])?)))
}

fn integer(heap: &Heap, cell: Cell) -> Result<IBig> {
    heap.as_number(cell)
        .and_then(|number| number.to_big())
        .ok_or_else(|| heap.mismatch("integer", cell))
}

fn succ(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    for &arg in args {
        if !heap.is_var(arg) && heap.expect_int(arg)? < 0 {
            return Err(Error::type_error("not_less_than_zero", arg));
        }
    }
    if heap.is_var(args[0]) {
        let after = integer(heap, args[1])?;
        return Ok(!after.is_zero() && unify_number(heap, args[0], &(after - IBig::ONE).into()));
    }
    let after = integer(heap, args[0])? + IBig::ONE;
    Ok(unify_number(heap, args[1], &after.into()))
}

fn plus(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (function, [a, b, result]) = match args.iter().position(|&arg| heap.is_var(arg)) {
        Some(0) => (Function::SUBTRACT, [args[2], args[1], args[0]]),
        Some(1) => (Function::SUBTRACT, [args[2], args[0], args[1]]),
        _ => (Function::ADD, [args[0], args[1], args[2]]),
    };
    let operands = [heap.expect_number(a)?, heap.expect_number(b)?];
    let value = function.apply(heap, &operands)?;
    Ok(unify_number(heap, result, &value))
}

fn between(heap: &mut Heap, args: &[Cell], retry: &mut Retry) -> Result<bool> {
    // The state is the offset of the next answer from Low, and of the last.
    let [offset, last] = match retry.state() {
        Some(state) => state,
        None if let [Some(low), Some(high)] = [0, 1].map(|at| heap.deref(args[at]).as_int())
            && let value = heap.deref(args[2])
            && (value.is_var() || value.as_int().is_some()) =>
        {
            match value.as_int() {
                Some(value) => return Ok((low..=high).contains(&value)),
                None if high < low => return Ok(false),
                None => [0, high.abs_diff(low)],
            }
        }
        None => {
            let is_endless = heap
                .deref(args[1])
                .as_atom()
                .is_some_and(|high| high == "inf" || high == "infinite");
            let low = integer(heap, args[0])?;
            let high = if is_endless { None } else { Some(integer(heap, args[1])?) };
            if !heap.is_var(args[2]) {
                let value = integer(heap, args[2])?;
                return Ok(low <= value && high.is_none_or(|high| value <= high));
            }
            match high {
                Some(high) if high < low => return Ok(false),
                _ => [0, high.and_then(|high| u64::try_from(high - low).ok()).unwrap_or(u64::MAX)],
            }
        }
    };
    if offset < last {
        retry.again([offset + 1, last]);
    }
    match heap.deref(args[0]).as_int().and_then(|low| Cell::try_int(low + offset as i64)) {
        Some(value) => Ok(heap.unify(args[2], value)),
        None => {
            let value = integer(heap, args[0])? + offset;
            Ok(unify_number(heap, args[2], &value.into()))
        }
    }
}
