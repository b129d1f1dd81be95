//! Unifying, testing, building and taking apart terms.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::Builtin;
use crate::compile::Test;
use crate::program::{Control, Retry};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "=(?A, ?B)",
        "Unifies A and B.\n?- f(X, b) = f(a, Y).\nX = a,\nY = b.",
        |heap, args| Ok(heap.unify(args[0], args[1])),
    )
    .iso(),
    Builtin::pure("$check_occurs(@Term)", "", |heap, args| Ok(heap.passes_occurs_check(args[0])))
        .private(),
    Builtin::pure(
        "unify_with_occurs_check(?A, ?B)",
        "Unifies A and B, unless that would make a term contain itself.\n\
         ?- unify_with_occurs_check(X, f(X)).\nfalse.",
        |heap, args| Ok(heap.unify_with_occurs_check(args[0], args[1])),
    )
    .iso(),
    Builtin::pure(
        "subsumes_term(@General, @Specific)",
        "Specific is an instance of General. Binds nothing.\n\
         ?- subsumes_term(f(_), f(a)).\ntrue.",
        |heap, args| Ok(heap.subsumes(args[0], args[1])),
    )
    .iso(),
    Builtin::pure("var(@Term)", "Term is an unbound variable.", |heap, args| {
        test(Test::Var, heap, args)
    })
    .iso(),
    Builtin::pure("nonvar(@Term)", "Term is not an unbound variable.", |heap, args| {
        test(Test::Nonvar, heap, args)
    })
    .iso(),
    Builtin::pure("atom(@Term)", "Term is an atom. So is `[]`.", |heap, args| {
        test(Test::Atom, heap, args)
    })
    .iso(),
    Builtin::pure("number(@Term)", "Term is an integer or a float.", |heap, args| {
        test(Test::Number, heap, args)
    })
    .iso(),
    Builtin::pure("integer(@Term)", "Term is an integer.", |heap, args| {
        test(Test::Integer, heap, args)
    })
    .iso(),
    Builtin::pure("float(@Term)", "Term is a float.", |heap, args| test(Test::Float, heap, args))
        .iso(),
    Builtin::pure("atomic(@Term)", "Term is an atom, a number or a string.", |heap, args| {
        test(Test::Atomic, heap, args)
    })
    .iso(),
    Builtin::pure("compound(@Term)", "Term has arguments.", |heap, args| {
        test(Test::Compound, heap, args)
    })
    .iso(),
    Builtin::pure("callable(@Term)", "Term is an atom or a compound term.", |heap, args| {
        test(Test::Callable, heap, args)
    })
    .iso(),
    Builtin::pure("string(@Term)", "Term is a string.", |heap, args| {
        Ok(heap.is_string(heap.deref(args[0])))
    }),
    Builtin::pure("ground(@Term)", "Term has no unbound variables.", |heap, args| {
        Ok(heap.is_ground(args[0]))
    })
    .iso(),
    Builtin::pure("acyclic_term(@Term)", "Term is finite.", |heap, args| {
        Ok(!heap.is_cyclic(args[0]))
    })
    .iso(),
    Builtin::pure(
        "cyclic_term(@Term)",
        "Term contains itself, or has a part that does.",
        |heap, args| Ok(heap.is_cyclic(args[0])),
    ),
    Builtin::pure(
        "functor(?Term, ?Name, ?Arity)",
        "Term has this name and arity.\n\
         ?- functor(point(1, 2), Name, Arity).\nName = point,\nArity = 2.",
        functor,
    )
    .iso(),
    Builtin::search(
        "arg(?N, +Term, ?Arg)",
        "Arg is argument N of Term, counted from 1.\n?- arg(2, point(a, b), X).\nX = b.",
        arg,
    )
    .iso(),
    Builtin::pure(
        "=..(?Term, ?List)",
        "List holds the name of Term and then its arguments.\n\
         ?- point(1, 2) =.. L.\nL = [point, 1, 2].",
        univ,
    )
    .iso(),
    Builtin::pure(
        "term_hash(@Term, -Hash)",
        "Hash is a number that equal ground terms share. It stays unbound if Term is not ground.",
        term_hash,
    ),
    Builtin::pure("$variant_hash(@Term, -Hash)", "", |heap, args| {
        let hash = hash_of(heap, args[0], |atom, hasher| atom.hash(hasher))?;
        Ok(heap.unify(args[1], Cell::int(hash)))
    })
    .private(),
    Builtin::pure(
        "copy_term(@Term, -Copy)",
        "Copy is Term with new variables, which have the same constraints.",
        copy_term,
    )
    .iso(),
    Builtin::pure(
        "duplicate_term(@Term, -Copy)",
        "Copy is Term with new variables, and shares no part with it.",
        copy_term,
    ),
    Builtin::pure(
        "term_variables(@Term, -Variables)",
        "The variables of Term, each once, from left to right.\n\
         ?- term_variables(f(X, g(Y, X)), L).\nL = [X, Y].",
        |heap, args| {
            heap.expect_partial_list(args[1])?;
            let variables = heap.list(&heap.variables(args[0]));
            Ok(heap.unify(args[1], variables))
        },
    )
    .iso(),
    Builtin::pure(
        "numbervars(?Term, +Start, -End)",
        "Binds the variables of Term to '$VAR'(Start) and so on, which print as A, B, ...\n\
         ?- T = f(_, _), numbervars(T, 0, End).\nT = f(A, B),\nEnd = 2.",
        |heap, args| {
            let end = number_variables(heap, args[0], heap.expect_int(args[1])?);
            Ok(heap.unify(args[2], end))
        },
    ),
    Builtin::pure("numbervars(?Term)", "Numbers the variables of Term from 0.", |heap, args| {
        number_variables(heap, args[0], 0);
        Ok(true)
    }),
    Builtin::pure(
        "setarg(+N, +Term, ?Value)",
        "Overwrites argument N of Term, until backtracking restores it.\n\
         ?- T = f(a), setarg(1, T, b).\nT = f(b).",
        |heap, args| {
            Ok(heap
                .argument_address(args[0], args[1])?
                .map(|address| heap.assign(address, heap.deref(args[2])))
                .is_some())
        },
    ),
    Builtin::control(
        "nb_setarg(+N, +Term, ?Value)",
        "Overwrites argument N of Term with a copy of Value, which backtracking leaves.",
        Control::AssignForGood,
    ),
];

fn test(test: Test, heap: &Heap, args: &[Cell]) -> Result<bool> {
    Ok(test.holds(heap.deref(args[0]), heap.cells()))
}

/// Atoms count by name, so that the hash is the same in every run.
fn term_hash(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let hash = hash_of(heap, args[0], |atom, hasher| atom.with_text(|name| name.hash(hasher)))?;
    Ok(!heap.is_ground(args[0]) || heap.unify(args[1], Cell::int(hash & 0xff_ffff)))
}

/// A hash that variants share.
fn hash_of(heap: &Heap, term: Cell, hash_atom: fn(Atom, &mut FxHasher)) -> Result<i64> {
    heap.require_acyclic(term)?;
    let mut hasher = FxHasher::default();
    for part in heap.subterms(term) {
        match heap.functor(part) {
            Some(functor) => hash_atom(functor.name, &mut hasher),
            None => part.key(heap.cells()).hash(&mut hasher),
        }
    }
    Ok((hasher.finish() >> 4) as i64)
}

fn copy_term(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let copy = heap.copy(args[0]);
    Ok(heap.unify(args[1], copy))
}

fn functor(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let term = heap.deref(args[0]);
    if !term.is_var() {
        let (name, arity) =
            heap.functor(term).map_or((term, 0), |functor| (functor.name.into(), functor.arity));
        return Ok(heap.unify(args[1], name) && heap.unify(args[2], Cell::count(arity)));
    }
    let name = heap.expect_bound(args[1])?;
    let arity = heap.expect_count(args[2])?;
    if name.is_compound() {
        return Err(Error::type_error("atomic", name));
    }
    if arity == 0 {
        return Ok(heap.unify(term, name));
    }
    let functor = Functor::new(heap.expect_atom(name)?, checked_arity(heap, arity)?);
    let skeleton = heap.skeleton(functor);
    Ok(heap.unify(term, skeleton))
}

fn checked_arity(heap: &Heap, arity: usize) -> Result<usize> {
    if arity > Functor::MAX_ARITY {
        return Err(if heap.iso {
            Error::representation("max_arity")
        } else {
            Error::resource("memory")
        });
    }
    heap.reserve(arity).map(|()| arity)
}

fn nth_arg(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    Ok(heap
        .argument_address(args[0], args[1])?
        .is_some_and(|address| heap.unify(args[2], heap.cells()[address])))
}

fn arg(heap: &mut Heap, args: &[Cell], retry: &mut Retry) -> Result<bool> {
    if !heap.is_var(args[0]) || heap.iso {
        return nth_arg(heap, args);
    }
    let [position, _] = retry.state().unwrap_or([1, 0]);
    if (position as usize) < heap.args(args[1]).len() {
        retry.again([position + 1, 0]);
    }
    Ok(heap.unify(args[0], Cell::count(position as usize)) && nth_arg(heap, args)?)
}

fn univ(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let term = heap.deref(args[0]);
    if !term.is_var() {
        heap.expect_partial_list(args[1])?;
        let name = heap.functor(term).map_or(term, |functor| functor.name.into());
        let parts: SmallVec<[Cell; 8]> = [name].iter().chain(heap.args(term)).copied().collect();
        let list = heap.list(&parts);
        return Ok(heap.unify(args[1], list));
    }
    let built = match heap.expect_list(args[1])?[..] {
        [] => return Err(Error::domain("non_empty_list", Cell::NIL)),
        [name] if name.is_compound() => return Err(Error::type_error("atomic", name)),
        [name] => heap.expect_bound(name)?,
        [name, ref rest @ ..] => {
            checked_arity(heap, rest.len())?;
            heap.compound(heap.expect_atom(name)?, rest)
        }
    };
    Ok(heap.unify(term, built))
}

/// Numbers the variables of `term`, and gives the next number.
fn number_variables(heap: &mut Heap, term: Cell, start: i64) -> Cell {
    let mut next = start;
    for variable in heap.variables(term) {
        let number = heap.integer(next);
        let name = heap.compound(Atom::NUMBERED_VAR, &[number]);
        heap.unify(variable, name);
        next = next.saturating_add(1);
    }
    heap.integer(next)
}
