//! The standard order of terms, and variance.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::walk::Revisits;
use super::{Cell, Heap, Number, Tag, Term, deref};

/// Bounds the recursion of the quick comparison, and so the work that is lost if it gives up.
const SMALL: usize = 64;

impl Heap {
    /// Variables by age, then numbers, strings, atoms, and compound terms by arity, name and
    /// arguments.
    #[inline]
    pub fn compare(&self, a: Cell, b: Cell) -> Ordering {
        let (a, b) = (self.deref(a), self.deref(b));
        if a == b {
            Ordering::Equal
        } else if a.is(Tag::Int) && b.is(Tag::Int) {
            a.int_value().cmp(&b.int_value())
        } else {
            self.compare_small(a, b, &mut { SMALL }).unwrap_or_else(|| {
                self.compare_by(a, b, |a, b| {
                    if a == b { Ordering::Equal } else { self.compare_roots(a, b) }
                })
            })
        }
    }

    /// Compares dereferenced terms by plain recursion, unless they have over `room` compound parts.
    fn compare_small(&self, a: Cell, b: Cell, room: &mut usize) -> Option<Ordering> {
        let order = self.compare_roots(a, b);
        if order.is_ne() || !a.is_compound() {
            return Some(order);
        }
        *room = room.checked_sub(1)?;
        let cells = self.cells.as_slice();
        for (&a, &b) in cells[a.arg_addresses(cells)].iter().zip(&cells[b.arg_addresses(cells)]) {
            let (a, b) = (deref(cells, a), deref(cells, b));
            let order = match (a.as_int(), b.as_int()) {
                _ if a == b => continue,
                (Some(a), Some(b)) => a.cmp(&b),
                _ => self.compare_small(a, b, room)?,
            };
            if order.is_ne() {
                return Some(order);
            }
        }
        Some(Ordering::Equal)
    }

    /// `a == b`.
    #[inline]
    pub fn identical(&self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.deref(a), self.deref(b));
        a == b || (a.is_pointer() && a.tag() == b.tag() && self.compare(a, b).is_eq())
    }

    /// Whether the terms are equal but for the names of their variables.
    pub fn is_variant(&self, a: Cell, b: Cell) -> bool {
        self.compare_shapes(a, b).is_eq()
    }

    /// The standard order, with each term's variables numbered from the left: variants are equal.
    pub fn compare_shapes(&self, a: Cell, b: Cell) -> Ordering {
        let mut numbers = [FxHashMap::default(), FxHashMap::default()];
        let mut number = |side: usize, var: Cell| {
            let next = numbers[side].len();
            *numbers[side].entry(var).or_insert(next)
        };
        self.compare_by(self.deref(a), self.deref(b), |a, b| {
            if a.is_var() && b.is_var() {
                number(0, a).cmp(&number(1, b))
            } else {
                self.compare_roots(a, b)
            }
        })
    }

    /// Walks two dereferenced terms in step, until `roots` finds a difference.
    fn compare_by(
        &self,
        mut a: Cell,
        mut b: Cell,
        mut roots: impl FnMut(Cell, Cell) -> Ordering,
    ) -> Ordering {
        let mut revisits = Revisits::new(self.top);
        let mut run = (0..0).zip(0..0);
        // Most terms nest only in their first or last argument, and never need the vector.
        let (mut outer, mut pending) = (None, Vec::new());
        loop {
            let order = roots(a, b);
            if order.is_ne() {
                return order;
            }
            if a.is_compound() && !revisits.seen(a, b) {
                let args = a.arg_addresses(&self.cells).zip(b.arg_addresses(&self.cells));
                let rest = std::mem::replace(&mut run, args);
                if rest.len() > 0 {
                    pending.extend(outer.replace(rest));
                }
            }
            let next = run.next().or_else(|| {
                run = outer.take().or_else(|| pending.pop())?;
                run.next()
            });
            let Some((left, right)) = next else { return Ordering::Equal };
            (a, b) = (self.deref(self.cells[left]), self.deref(self.cells[right]));
        }
    }

    /// Compares two dereferenced terms, leaving their arguments aside.
    #[inline(always)]
    fn compare_roots(&self, a: Cell, b: Cell) -> Ordering {
        match (a.tag(), b.tag()) {
            (Tag::Int, Tag::Int) => a.int_value().cmp(&b.int_value()),
            (Tag::Atom, Tag::Atom) => a.as_atom().cmp(&b.as_atom()),
            (Tag::List, Tag::List) => Ordering::Equal,
            (Tag::Struct, Tag::Struct) if self.cells[a.address()] == self.cells[b.address()] => {
                Ordering::Equal
            }
            _ => self.compare_views(a, b),
        }
    }

    #[inline(never)]
    fn compare_views(&self, a: Cell, b: Cell) -> Ordering {
        let (a, b) = (self.view(a), self.view(b));
        let rank = |term: &Term| match term {
            Term::Var(_) => 0,
            Term::Number(Number::Float(_)) if self.iso => 1,
            Term::Number(_) => 2,
            Term::Atom(_) => 4,
            Term::String(_) => 3,
            Term::Compound(..) => 5,
        };
        rank(&a).cmp(&rank(&b)).then_with(|| match (a, b) {
            (Term::Var(a), Term::Var(b)) => a.address().cmp(&b.address()),
            (Term::Number(a), Term::Number(b)) => compare_numbers(&a, &b),
            (Term::Atom(a), Term::Atom(b)) => a.cmp(&b),
            (Term::String(a), Term::String(b)) => a.cmp(&b),
            (Term::Compound(f, xs), Term::Compound(g, ys)) => (xs.len(), f).cmp(&(ys.len(), g)),
            _ => Ordering::Equal,
        })
    }
}

/// By value, with NaN first, and a float before the integer that it equals.
fn compare_numbers(a: &Number, b: &Number) -> Ordering {
    let is_ordered = |number: &Number| !number.to_f64().is_nan();
    let by_value = a.compare(b).unwrap_or_else(|| is_ordered(a).cmp(&is_ordered(b)));
    by_value.then_with(|| match (a, b) {
        (Number::Float(a), Number::Float(b)) => a.total_cmp(b),
        _ => b.is_float().cmp(&a.is_float()),
    })
}
