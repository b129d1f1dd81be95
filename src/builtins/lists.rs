//! The list predicates that are hot enough for Rust. The rest are in `prelude/lists.pl`.

use super::Builtin;
use crate::term::{Cell, Error, Heap, Result, Tag};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure("is_list(@Term)", "Term is a list that ends in `[]`.", |heap, args| {
        Ok(heap.skip_list(args[0]).1 == Cell::NIL)
    }),
    Builtin::pure("$length(?List, ?Length, -Open)", "", length).private(),
    Builtin::pure("$memberchk(?Element, ?List, -Undecided)", "", memberchk).private(),
];

/// `Open` is `[]`, or `[Known|Tail]` if the list and its length are both still open.
fn length(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (known, end) = heap.skip_list(args[0]);
    let length = heap.deref(args[1]);
    let wanted = if length.is_var() { None } else { Some(heap.expect_count(length)?) };
    if end == Cell::NIL {
        return Ok(heap.unify(length, Cell::count(known)) && heap.unify(args[2], Cell::NIL));
    }
    if !end.is_var() {
        return Err(Error::type_error("list", args[0]));
    }
    let missing = match wanted {
        Some(wanted) if wanted < known => return Ok(false),
        Some(wanted) => wanted - known,
        None if end == length => return Err(Error::resource("finite_memory")),
        None => {
            let open = heap.cons(Cell::count(known), end);
            return Ok(heap.unify(args[2], open));
        }
    };
    heap.reserve(missing.saturating_mul(2))?;
    let start = heap.top();
    let rest =
        heap.list_with_tail((0..missing).map(|index| Cell::var(start + 2 * index)), Cell::NIL);
    Ok(heap.unify(end, rest) && heap.unify(args[2], Cell::NIL))
}

/// `Undecided` is `[]`, or the list from where a match would wake goals, which may refuse it.
fn memberchk(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (wanted, mut rest) = (heap.deref(args[0]), heap.deref(args[1]));
    for _ in 0..=heap.top() {
        if !rest.is(Tag::List) {
            break;
        }
        let element = heap.deref(heap.cells()[rest.address()]);
        let is_constant = !wanted.is_pointer() && !element.is_pointer();
        if if is_constant { wanted == element } else { heap.can_unify(wanted, element) } {
            let wakes = heap.trail().has_attributes
                && !is_constant
                && heap.tentatively(|heap| {
                    heap.unify(wanted, element) && !heap.trail().woken.is_empty()
                });
            return Ok(heap.unify(args[2], if wakes { rest } else { Cell::NIL })
                && (wakes || heap.unify(wanted, element)));
        }
        rest = heap.deref(heap.cells()[rest.address() + 1]);
    }
    match rest {
        Cell::NIL => Ok(false),
        open if open.is_var() => {
            let tail = heap.new_var();
            let list = heap.cons(wanted, tail);
            Ok(heap.unify(open, list) && heap.unify(args[2], Cell::NIL))
        }
        stray => Err(Error::type_error("list", stray)),
    }
}
