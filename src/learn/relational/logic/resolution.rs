//! Binary resolution.

use super::Clause;
use crate::term::{Heap, Result};

/// The resolvent on one literal of each clause, if those are complementary and unify. The clauses
/// share no variable. As in Prolog, the one with the negative literal gives the order.
pub fn resolve_on(heap: &mut Heap, a: (&Clause, usize), b: (&Clause, usize)) -> Option<Clause> {
    let ((caller, call), (callee, head)) =
        if a.0.literals[a.1].is_positive { (b, a) } else { (a, b) };
    let (negative, positive) = (caller.literals[call], callee.literals[head]);
    if negative.is_positive || !positive.is_positive {
        return None;
    }
    heap.tentatively(|heap| {
        heap.unify_with_occurs_check(negative.atom, positive.atom).then(|| {
            let literals = [
                &caller.literals[..call],
                &callee.without(head).literals,
                &caller.literals[call + 1..],
            ];
            Clause::new(heap, literals.concat()).copy(heap)
        })
    })
}

pub fn resolvents(heap: &mut Heap, a: &Clause, b: &Clause) -> Result<Vec<Clause>> {
    let pairs = (0..a.literals.len()).flat_map(|i| (0..b.literals.len()).map(move |j| (i, j)));
    pairs
        .filter_map(|(i, j)| {
            resolve_on(heap, (a, i), (b, j)).map(|clause| heap.reserve(0).map(|()| clause))
        })
        .collect()
}
