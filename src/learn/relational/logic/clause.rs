//! A clause as a set of literals, and the forms in which users write one.

use crate::term::{Atom, Cell, Error, Heap, Record, Result};

/// Matching recurses once for each literal.
const MAX_LITERALS: usize = 2000;
const MAX_SIZE: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Literal {
    pub is_positive: bool,
    pub atom: Cell,
}

#[derive(Clone)]
pub struct Clause {
    pub literals: Vec<Literal>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `Head :- Body`, or a fact.
    Rule,
    /// `[a, \+ b]`.
    List,
}

impl Form {
    /// A list, if any of the given clauses is one.
    pub fn of(heap: &Heap, clauses: &[Cell]) -> Form {
        let is_list = |&clause: &Cell| heap.skip_list(clause).1 == Cell::NIL;
        if clauses.iter().any(is_list) { Form::List } else { Form::Rule }
    }
}

impl Literal {
    pub fn complement(self) -> Literal {
        Literal { is_positive: !self.is_positive, ..self }
    }

    pub fn is_identical(self, heap: &Heap, other: Literal) -> bool {
        self.is_positive == other.is_positive && heap.identical(self.atom, other.atom)
    }
}

/// The number of symbols in a term written out in full, or more than `MAX_SIZE` if it is larger.
pub fn size(heap: &Heap, term: Cell) -> usize {
    let (mut pending, mut size) = (vec![term], 0);
    while let Some(term) = pending.pop().filter(|_| size <= MAX_SIZE) {
        size += 1;
        pending.extend(heap.args(term).iter().take(MAX_SIZE));
    }
    size
}

impl Clause {
    /// Reads a copy of `term`, so that no operator can bind the user's variables.
    pub fn read(heap: &mut Heap, term: Cell) -> Result<Clause> {
        let too_large = || {
            Error::resource("clause_size").because(format!(
                "a clause may have {MAX_LITERALS} literals and {MAX_SIZE} symbols"
            ))
        };
        if size(heap, term) > MAX_SIZE {
            heap.require_acyclic(term)?;
            return Err(too_large());
        }
        let term = heap.copy(heap.expect_bound(term)?);
        let signed = |is_positive| move |atom| Literal { is_positive, atom };
        let literals: Vec<Literal> = if term == Cell::NIL || heap.skip_list(term).0 > 0 {
            let literal = |item| {
                heap.match_compound(item, Atom::NOT_PROVABLE)
                    .map_or(signed(true)(item), |[atom]| signed(false)(atom))
            };
            heap.expect_list(term)?.into_iter().map(literal).collect()
        } else {
            let denial =
                heap.match_compound(term, Atom::NECK).map(|[body]| [Atom::FALSE.into(), body]);
            let [mut head, body] = denial.unwrap_or_else(|| heap.head_and_body(term));
            let mut heads = Vec::new();
            while let Some([first, rest]) = heap.match_compound(head, Atom::SEMICOLON) {
                heads.push(heap.deref(first));
                head = rest;
            }
            heads.push(heap.deref(head));
            let heads =
                heads.into_iter().filter(|&head| head != Atom::FALSE.into()).map(signed(true));
            heads
                .chain(
                    heap.conjuncts(body)
                        .into_iter()
                        .filter(|&goal| goal != Cell::TRUE)
                        .map(signed(false)),
                )
                .collect()
        };
        if literals.len() > MAX_LITERALS {
            return Err(too_large());
        }
        literals.iter().try_for_each(|literal| heap.expect_callable(literal.atom).map(drop))?;
        Ok(Clause::new(heap, literals))
    }

    /// The set of these literals, each at its first place.
    pub fn new(heap: &Heap, literals: impl IntoIterator<Item = Literal>) -> Clause {
        let mut distinct: Vec<Literal> = Vec::new();
        for literal in literals {
            if !distinct.iter().any(|old| old.is_identical(heap, literal)) {
                distinct.push(literal);
            }
        }
        Clause { literals: distinct }
    }

    /// `head :- body`.
    pub fn definite(head: Cell, body: impl IntoIterator<Item = Cell>) -> Clause {
        let body = body.into_iter().map(|atom| Literal { is_positive: false, atom });
        Clause {
            literals: [Literal { is_positive: true, atom: head }].into_iter().chain(body).collect(),
        }
    }

    pub fn atoms(&self, is_positive: bool) -> Vec<Cell> {
        self.literals
            .iter()
            .filter(|literal| literal.is_positive == is_positive)
            .map(|literal| literal.atom)
            .collect()
    }

    /// The one positive literal of a definite clause.
    pub fn head(&self) -> Option<Cell> {
        <[Cell; 1]>::try_from(self.atoms(true)).ok().map(|[head]| head)
    }

    pub fn without(&self, place: usize) -> Clause {
        Clause { literals: [&self.literals[..place], &self.literals[place + 1..]].concat() }
    }

    pub fn size(&self, heap: &Heap) -> usize {
        self.literals.iter().map(|literal| size(heap, literal.atom)).sum()
    }

    pub fn to_term(&self, heap: &mut Heap, form: Form) -> Cell {
        if form == Form::List {
            return heap.list_of(&self.literals, |heap, &Literal { is_positive, atom }| {
                if is_positive { atom } else { heap.compound(Atom::NOT_PROVABLE, &[atom]) }
            });
        }
        let head = self
            .atoms(true)
            .into_iter()
            .rev()
            .reduce(|rest, head| heap.compound(Atom::SEMICOLON, &[head, rest]));
        heap.clause(head.unwrap_or(Atom::FALSE.into()), &self.atoms(false))
    }

    pub fn to_record(&self, heap: &mut Heap, form: Form) -> Record {
        let term = self.to_term(heap, form);
        Record::new(heap, term)
    }

    pub fn variables(&self, heap: &mut Heap) -> Vec<Cell> {
        let all = heap.list_of(&self.literals, |_, literal| literal.atom);
        heap.variables(all)
    }

    /// A copy with new variables, which also keeps the bindings that hold now.
    pub fn copy(&self, heap: &mut Heap) -> Clause {
        let atoms: Vec<Cell> = self.literals.iter().map(|literal| literal.atom).collect();
        let start = Record::of_all(heap, &atoms).load_all(heap);
        let copied = self.literals.iter().zip(&heap.cells()[start..]);
        Clause { literals: copied.map(|(&literal, &atom)| Literal { atom, ..literal }).collect() }
    }
}
