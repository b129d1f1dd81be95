//! Attributed variables. `dif/2`, `freeze/2` and `when/2` are in `prelude/coroutines.pl`.

use super::Builtin;
use crate::term::{Atom, Cell, ErrorKind, Heap, Record, Result, Tag};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "put_attr(-Variable, +Name, ?Value)",
        "Gives Variable an attribute, until backtracking undoes it. When Variable is bound to \
         Other, Name:attr_unify_hook(Value, Other) must succeed. Name:attribute_goals(Variable)// \
         says how an answer shows it.\n\
         ?- put_attr(X, colour, red), get_attr(X, colour, C), del_attr(X, colour).\nC = red.",
        |heap, args| {
            if !heap.is_var(args[0]) {
                return Err(ErrorKind::Uninstantiation(args[0]).into());
            }
            heap.put_attribute(args[0], heap.expect_atom(args[1])?, args[2]);
            Ok(true)
        },
    ),
    Builtin::pure(
        "get_attr(@Variable, +Name, ?Value)",
        "Variable has this attribute.",
        |heap, args| {
            let value = heap.attribute(args[0], heap.expect_atom(args[1])?);
            Ok(value.is_some_and(|value| heap.unify(args[2], value)))
        },
    ),
    Builtin::pure(
        "del_attr(@Variable, +Name)",
        "Takes the attribute away, if it is there.",
        |heap, args| {
            heap.delete_attribute(args[0], heap.expect_atom(args[1])?);
            Ok(true)
        },
    ),
    Builtin::pure(
        "attvar(@Term)",
        "Term is an unbound variable with an attribute.",
        |heap, args| Ok(heap.deref(args[0]).is(Tag::AttVar)),
    ),
    Builtin::pure(
        "get_attrs(@Variable, -Attributes)",
        "All the attributes of Variable, as att(Name, Value, More), with [] for no more.",
        get_attrs,
    ),
    Builtin::pure(
        "term_attvars(@Term, -Variables)",
        "The attributed variables of Term, and those in their attributes.",
        |heap, args| {
            let variables = heap.list(&heap.attributed_variables(args[0]));
            Ok(heap.unify(args[1], variables))
        },
    ),
    Builtin::pure(
        "copy_term_nat(@Term, -Copy)",
        "As copy_term/2, without the attributes.",
        |heap, args| {
            let copy = Record::new(heap, args[0]).load(heap);
            Ok(heap.unify(args[1], copy))
        },
    ),
    Builtin::pure(
        "unifiable(@A, @B, -Bindings)",
        "Bindings lists the `Variable = Value` that would unify A and B. Binds nothing.\n\
         ?- unifiable(f(X, b), f(a, b), L).\nL = [X=a].",
        |heap, args| {
            let Some(pairs) = heap.unifier(args[0], args[1]) else { return Ok(false) };
            let bindings =
                heap.list_of(pairs.iter().rev(), |heap, pair| heap.compound(Atom::EQUALS, pair));
            Ok(heap.unify(args[2], bindings))
        },
    ),
];

/// The chain is built again, since the program could break the variable's own with `setarg/3`.
fn get_attrs(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let first = heap.match_compound(heap.attributes(heap.deref(args[0])), Atom::ATTRIBUTE);
    let next = |&[_, _, more]: &[Cell; 3]| heap.match_compound(more, Atom::ATTRIBUTE);
    let links: Vec<[Cell; 3]> = std::iter::successors(first, next).collect();
    let chain = links.iter().rev().fold(Cell::NIL, |more, &[name, value, _]| {
        heap.compound(Atom::ATTRIBUTE, &[name, value, more])
    });
    Ok(chain != Cell::NIL && heap.unify(args[1], chain))
}
