//! Making terms more general: inverse substitution, and Plotkin's least general generalisation.

use super::{Clause, Literal};
use crate::term::{Cell, Error, Heap, Result};

/// The lgg of two clauses has a literal for each pair of theirs, so it grows fast.
const MAX_PAIRS: usize = 2000;

/// Builds a term from the top down. `whole` gives what stands for some corresponding subterms, or
/// `None` to keep their functor, which they share, and go on into their arguments.
fn rebuild<const N: usize>(
    heap: &mut Heap,
    roots: [Cell; N],
    mut whole: impl FnMut(&mut Heap, [Cell; N]) -> Option<Cell>,
) -> Cell {
    let result = heap.new_var().address();
    let mut pending = vec![(result, roots)];
    while let Some((address, terms)) = pending.pop() {
        let terms = terms.map(|term| heap.deref(term));
        let built =
            match (whole(heap, terms), heap.functor(terms[0])) {
                (Some(replacement), _) => replacement,
                (None, None) => terms[0],
                (None, Some(functor)) => {
                    let copy = heap.skeleton(functor);
                    let places = copy.arg_addresses(heap.cells()).enumerate().rev();
                    pending.extend(places.map(|(index, address)| {
                        (address, terms.map(|term| heap.args(term)[index]))
                    }));
                    copy
                }
            };
        heap.fill(address, built);
    }
    heap.cells()[result]
}

/// An atom with the subterms of its arguments, outermost first, replaced as `replacement` says.
pub fn replace(
    heap: &mut Heap,
    atom: Cell,
    mut replacement: impl FnMut(&mut Heap, Cell) -> Option<Cell>,
) -> Cell {
    let mut is_root = true;
    rebuild(
        heap,
        [atom],
        |heap, [term]| if std::mem::take(&mut is_root) { None } else { replacement(heap, term) },
    )
}

/// The least general clause that subsumes both. It is not reduced.
pub fn lgg(heap: &mut Heap, a: &Clause, b: &Clause) -> Result<Clause> {
    let pairs = a.literals.iter().flat_map(|&a| b.literals.iter().map(move |&b| [a, b]));
    let pairs: Vec<_> =
        pairs.filter(|&pair| are_compatible(heap, pair)).take(MAX_PAIRS + 1).collect();
    if pairs.len() > MAX_PAIRS {
        return Err(Error::resource("clause_size").because(format!(
            "the lgg would have more than {MAX_PAIRS} literals; reduce the clauses first"
        )));
    }
    Ok(generalise_pairs(heap, pairs))
}

/// The generalisation of two clauses of one shape, literal by literal.
pub fn lgg_in_step(heap: &mut Heap, a: &Clause, b: &Clause) -> Option<Clause> {
    let pairs: Vec<_> = a.literals.iter().zip(&b.literals).map(|(&a, &b)| [a, b]).collect();
    let is_one_shape = a.literals.len() == b.literals.len()
        && pairs.iter().all(|&pair| are_compatible(heap, pair));
    is_one_shape.then(|| generalise_pairs(heap, pairs))
}

fn are_compatible(heap: &Heap, [a, b]: [Literal; 2]) -> bool {
    a.is_positive == b.is_positive && heap.functor(a.atom) == heap.functor(b.atom)
}

/// Each pair of differing terms gets one variable, wherever it occurs.
fn generalise_pairs(heap: &mut Heap, pairs: Vec<[Literal; 2]>) -> Clause {
    let mut variables: Vec<([Cell; 2], Cell)> = Vec::new();
    let mut generalise = |heap: &mut Heap, [a, b]: [Cell; 2]| {
        if (a.is_compound() && heap.functor(a) == heap.functor(b))
            || (!a.is_var() && heap.identical(a, b))
        {
            return None;
        }
        let known = variables
            .iter()
            .find(|([old_a, old_b], _)| heap.identical(*old_a, a) && heap.identical(*old_b, b));
        known.map(|known| known.1).or_else(|| {
            variables.push(([a, b], heap.new_var()));
            variables.last().map(|new| new.1)
        })
    };
    let literals: Vec<Literal> = pairs
        .into_iter()
        .map(|[a, b]| Literal { atom: rebuild(heap, [a.atom, b.atom], &mut generalise), ..a })
        .collect();
    Clause::new(heap, literals)
}
