//! Turning a term into a body, as `call/1` and `assertz/1` must.

use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

/// A body with more pending parts than this is checked for cycles.
const SUSPICIOUS_SIZE: usize = 10_000;

/// Whether a cut passes through the arguments of this functor.
pub fn is_control(functor: Functor) -> bool {
    functor.arity == 2
        && matches!(
            functor.name,
            Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::ARROW | Atom::SOFT_ARROW
        )
}

/// Checks that every goal of `body` is callable, and wraps those that are variables in `call/1`.
/// A bar becomes a semicolon.
pub fn prepare_body(heap: &mut Heap, body: Cell) -> Result<Cell> {
    let (mut next, mut pending) = (Some(body), Vec::new());
    let (mut size, mut needs_rewriting) = (0, false);
    while let Some(goal) = next.take().or_else(|| pending.pop()) {
        match (heap.functor(goal), heap.args(goal)) {
            (Some(functor), &[first, second]) if is_control(functor) => {
                needs_rewriting |= functor.name == Atom::BAR;
                // A plain first goal, the usual case, needs no place in the vector.
                if heap.functor(first).is_none_or(is_control) {
                    pending.push(first);
                }
                next = Some(second);
            }
            (Some(_), _) => {}
            (None, _) if heap.is_var(goal) => needs_rewriting = true,
            (None, _) => return Err(Error::type_error("callable", body)),
        }
        size += 1;
        if size == SUSPICIOUS_SIZE {
            heap.require_acyclic(body)?;
        }
        heap.reserve(size)?;
    }
    Ok(if needs_rewriting { rewrite(heap, body) } else { heap.deref(body) })
}

fn rewrite(heap: &mut Heap, body: Cell) -> Cell {
    let root = heap.allocate(1);
    heap.fill(root, body);
    let mut places = vec![root];
    while let Some(place) = places.pop() {
        let goal = heap.deref(heap.cells()[place]);
        let wrapped = match (heap.functor(goal), heap.args(goal)) {
            (None, _) => heap.compound(Atom::CALL, &[goal]),
            (Some(functor), &[first, second]) if is_control(functor) => {
                let name = if functor.name == Atom::BAR { Atom::SEMICOLON } else { functor.name };
                let copy = heap.compound(name, &[first, second]);
                places.extend(copy.arg_addresses(heap.cells()));
                copy
            }
            _ => goal,
        };
        heap.fill(place, wrapped);
    }
    heap.cells()[root]
}
