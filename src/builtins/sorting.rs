//! Comparing and sorting in the standard order of terms.

use super::Builtin;
use crate::term::{Atom, Cell, Error, Heap, Keyed, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "==(@A, @B)",
        "A and B are the same term, with the same variables.",
        |heap, args| Ok(heap.identical(args[0], args[1])),
    )
    .iso(),
    Builtin::pure("\\==(@A, @B)", "A and B are not the same term.", |heap, args| {
        Ok(!heap.identical(args[0], args[1]))
    })
    .iso(),
    Builtin::pure(
        "@<(@A, @B)",
        "A comes before B in the standard order: variables, numbers, strings, atoms, compound \
         terms.",
        |heap, args| Ok(heap.compare(args[0], args[1]).is_lt()),
    )
    .iso(),
    Builtin::pure("@>(@A, @B)", "A comes after B in the standard order.", |heap, args| {
        Ok(heap.compare(args[0], args[1]).is_gt())
    })
    .iso(),
    Builtin::pure("@=<(@A, @B)", "A does not come after B in the standard order.", |heap, args| {
        Ok(heap.compare(args[0], args[1]).is_le())
    })
    .iso(),
    Builtin::pure(
        "@>=(@A, @B)",
        "A does not come before B in the standard order.",
        |heap, args| Ok(heap.compare(args[0], args[1]).is_ge()),
    )
    .iso(),
    Builtin::pure(
        "=@=(@A, @B)",
        "A and B differ only in the names of their variables.\n?- f(X, Y) =@= f(Y, X).\ntrue.",
        |heap, args| Ok(heap.is_variant(args[0], args[1])),
    ),
    Builtin::pure("\\=@=(@A, @B)", "A and B are not variants.", |heap, args| {
        Ok(!heap.is_variant(args[0], args[1]))
    }),
    Builtin::pure(
        "compare(?Order, @A, @B)",
        "Order is <, = or >, as A stands to B in the standard order.\n\
         ?- compare(Order, 1, a).\nOrder = (<).",
        compare,
    )
    .iso(),
    Builtin::pure(
        "sort(+List, -Sorted)",
        "Sorts in the standard order, and removes duplicates.\n\
         ?- sort([c, a, b, a], L).\nL = [a, b, c].",
        |heap, args| {
            sort(heap, args, Sorting { is_unique: true, ..Sorting::default() }, |_, item| Ok(item))
        },
    )
    .iso(),
    Builtin::pure(
        "msort(+List, -Sorted)",
        "Sorts in the standard order, and keeps duplicates.\n\
         ?- msort([c, a, b, a], L).\nL = [a, a, b, c].",
        |heap, args| sort(heap, args, Sorting::default(), |_, item| Ok(item)),
    ),
    Builtin::pure(
        "keysort(+Pairs, -Sorted)",
        "Sorts Key-Value pairs by key. Pairs with equal keys keep their order.\n\
         ?- keysort([b-1, a-2, b-0], L).\nL = [a-2, b-1, b-0].",
        keysort,
    )
    .iso(),
    Builtin::pure(
        "sort(+Key, +Order, +List, -Sorted)",
        "Sorts by argument Key, or by the whole element for 0. Order is @< or @> to remove \
         duplicates, @=< or @>= to keep them.\n\
         ?- sort(2, @>=, [a-1, b-3, c-2], L).\nL = [b-3, c-2, a-1].",
        sort_by_argument,
    ),
    Builtin::pure("$group_by_witness(+Pairs, -Groups)", "", group_by_witness).private(),
];

#[derive(Default)]
struct Sorting {
    is_descending: bool,
    is_unique: bool,
}

fn compare(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    const SYMBOLS: [Atom; 3] = [Atom::LESS, Atom::EQUALS, Atom::GREATER];
    if !heap.is_var(args[0]) && !SYMBOLS.contains(&heap.expect_atom(args[0])?) {
        return Err(Error::domain("order", args[0]));
    }
    let order = SYMBOLS[(heap.compare(args[1], args[2]) as i8 + 1) as usize];
    Ok(heap.unify(args[0], order.into()))
}

fn pair_key(heap: &Heap, pair: Cell) -> Result<Cell> {
    heap.match_compound(pair, Atom::MINUS)
        .map(|[key, _]| heap.deref(key))
        .ok_or_else(|| heap.mismatch("pair", pair))
}

fn keysort(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    heap.elements(args[1])
        .filter(|pair| heap.iso && !pair.is_var())
        .try_for_each(|pair| pair_key(heap, pair).map(drop))?;
    sort(heap, args, Sorting::default(), pair_key)
}

fn sort_by_argument(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let position = heap.expect_count(args[0])?;
    let (is_descending, is_unique) = match heap.expect_atom(args[1])?.text().as_str() {
        "@<" | "<" => (false, true),
        "@=<" | "=<" => (false, false),
        "@>" | ">" => (true, true),
        "@>=" | ">=" => (true, false),
        _ => return Err(Error::domain("order", args[1])),
    };
    sort(heap, &args[2..], Sorting { is_descending, is_unique }, |heap, item| match position {
        0 => Ok(item),
        _ if !item.is_compound() => Err(heap.mismatch("compound", item)),
        _ => heap
            .args(item)
            .get(position - 1)
            .map(|&key| heap.deref(key))
            .ok_or_else(|| Error::existence("argument", item)),
    })
}

fn keyed(heap: &Heap, list: Cell, key: impl Fn(&Heap, Cell) -> Result<Cell>) -> Result<Vec<Keyed>> {
    heap.expect_list(list)?.into_iter().map(|item| Ok((key(heap, item)?, item))).collect()
}

fn sort(
    heap: &mut Heap,
    args: &[Cell],
    how: Sorting,
    key: impl Fn(&Heap, Cell) -> Result<Cell>,
) -> Result<bool> {
    let mut items = keyed(heap, args[0], key)?;
    if heap.iso {
        heap.expect_partial_list(args[1])?;
    }
    // Reversing before and after keeps equal keys in their order.
    if how.is_descending {
        items.reverse();
    }
    heap.sort_keyed(&mut items, |a, b| heap.compare(a, b));
    if how.is_descending {
        items.reverse();
    }
    if how.is_unique {
        items.dedup_by(|a, b| heap.identical(a.0, b.0));
    }
    let sorted = heap.list_with_tail(items.into_iter().map(|item| item.1), Cell::NIL);
    Ok(heap.unify(args[1], sorted))
}

/// Turns `Witness-Item` pairs into `Witness-Items`, one for each witness up to renaming.
fn group_by_witness(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let mut pairs = keyed(heap, args[0], pair_key)?;
    let are_ground = pairs.iter().all(|pair| heap.is_ground(pair.0));
    let order = |a, b| if are_ground { heap.compare(a, b) } else { heap.compare_shapes(a, b) };
    heap.sort_keyed(&mut pairs, order);
    let runs: Vec<&[Keyed]> = pairs.chunk_by(|a, b| order(a.0, b.0).is_eq()).collect();
    let groups = heap.list_of(runs, |heap, run| {
        let items = heap.list_of(run, |heap, &(witness, pair)| {
            if !are_ground {
                heap.unify(witness, run[0].0);
            }
            heap.args(pair)[1]
        });
        heap.compound(Atom::MINUS, &[run[0].0, items])
    });
    Ok(heap.unify(args[1], groups))
}
