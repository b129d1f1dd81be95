//! Domains with bounds of any size.
//!
//! A variable has one, beside its `Domain`, only if it excludes some of the integers that `INF` or
//! `SUP` stands for. Its values are those that lie in both.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::domain::{Domain, INF, SUP};
use super::store::{Outcome, Stop, Store};
use crate::term::{Atom, Cell, Error, Heap, Result, Term};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Inf,
    At(IBig),
    Sup,
}

impl Bound {
    pub fn of_integer(heap: &Heap, term: Cell) -> Option<Bound> {
        heap.as_number(term)?.to_big().map(Bound::At)
    }

    fn load(heap: &Heap, term: Cell) -> Option<Bound> {
        match heap.deref(term) {
            end if end == "inf".into() => Some(Bound::Inf),
            end if end == "sup".into() => Some(Bound::Sup),
            _ => Bound::of_integer(heap, term),
        }
    }

    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        match self {
            Bound::Inf => "inf".into(),
            Bound::At(value) => heap.number(&value.clone().into()),
            Bound::Sup => "sup".into(),
        }
    }

    /// The point of a `Domain` that stands for it.
    fn point(&self) -> i64 {
        match self {
            Bound::At(value) if let Ok(small) = i64::try_from(value) => small.clamp(INF, SUP),
            _ if *self < Bound::At(IBig::ZERO) => INF,
            _ => SUP,
        }
    }

    fn plus(&self, step: i8) -> Bound {
        if let Bound::At(value) = self { Bound::At(value + step) } else { self.clone() }
    }
}

/// Sorted intervals, with gaps between them.
#[derive(Clone, PartialEq)]
pub struct Exact(pub Vec<(Bound, Bound)>);

impl Exact {
    /// The union of intervals in any order.
    pub fn of(intervals: impl IntoIterator<Item = (Bound, Bound)>) -> Exact {
        let mut all: Vec<_> = intervals.into_iter().filter(|(low, high)| low <= high).collect();
        all.sort_unstable();
        all.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.plus(1);
            if touches && next.1 > kept.1 {
                kept.1 = next.1.clone();
            }
            touches
        });
        Exact(all)
    }

    pub fn all_but(value: &Bound) -> Exact {
        Exact(vec![(Bound::Inf, value.plus(-1)), (value.plus(1), Bound::Sup)])
    }

    /// All the integers that a domain may admit.
    pub fn widened(domain: &Domain) -> Exact {
        let at = |point: i64| Bound::At(point.into());
        let interval = |&(low, high): &(i64, i64)| {
            (
                if low == INF { Bound::Inf } else { at(low) },
                if high == SUP { Bound::Sup } else { at(high) },
            )
        };
        Exact(domain.0.iter().map(interval).collect())
    }

    pub fn narrowed(&self) -> Domain {
        Domain::of(self.0.iter().map(|(low, high)| (low.point(), high.point())))
    }

    pub fn intersection(&self, other: &Exact) -> Exact {
        let (mut both, mut a, mut b) = (Vec::new(), &self.0[..], &other.0[..]);
        while let ([first, after_first @ ..], [second, after_second @ ..]) = (a, b) {
            let (low, high) = ((&first.0).max(&second.0), (&first.1).min(&second.1));
            both.extend((low <= high).then(|| (low.clone(), high.clone())));
            (a, b) = if first.1 < second.1 { (after_first, b) } else { (a, after_second) };
        }
        Exact(both)
    }

    pub fn meets(&self, low: &Bound, high: &Bound) -> bool {
        self.0.iter().any(|(from, to)| from <= high && low <= to)
    }

    /// The least and the greatest value. It must have one.
    pub fn hull(&self) -> (&Bound, &Bound) {
        (&self.0[0].0, &self.0[self.0.len() - 1].1)
    }

    /// The length of its longest finite bound.
    pub fn bits(&self) -> usize {
        let bits = |bound: &Bound| if let Bound::At(value) = bound { value.bit_len() } else { 0 };
        self.0.iter().map(|(low, high)| bits(low).max(bits(high))).max().unwrap_or(0)
    }

    pub fn size(&self) -> Bound {
        let size = self.0.iter().map(|interval| match interval {
            (Bound::At(low), Bound::At(high)) => Some(high - low + 1),
            _ => None,
        });
        size.sum::<Option<IBig>>().map_or(Bound::Sup, Bound::At)
    }

    pub fn only_value(&self) -> Option<&IBig> {
        match &self.0[..] {
            [(Bound::At(low), Bound::At(high))] if low == high => Some(low),
            _ => None,
        }
    }

    /// Reads `N`, `Low..High` or `A \/ B`.
    pub fn parse(heap: &Heap, whole: Cell) -> Result<Exact> {
        heap.require_acyclic(whole)?;
        let (mut intervals, mut pending) = (Vec::new(), vec![whole]);
        let bound = |cell: Cell, end: Option<Bound>| {
            let bound = Bound::load(heap, heap.expect_bound(cell)?);
            let is_allowed = |it: &Bound| matches!(it, Bound::At(_)) || Some(it) == end.as_ref();
            bound.filter(is_allowed).ok_or_else(|| {
                Error::domain("clpfd_domain", whole)
                    .because("write Low..High with integers, `inf` or `sup`, and join with \\/")
            })
        };
        while let Some(part) = pending.pop() {
            match heap.view(part) {
                Term::Compound(name, &[a, b]) if name == "\\/" => pending.extend([a, b]),
                Term::Compound(name, &[low, high]) if name == ".." => {
                    intervals.push((bound(low, Some(Bound::Inf))?, bound(high, Some(Bound::Sup))?))
                }
                _ => intervals.push(bound(part, None).map(|value| (value.clone(), value))?),
            }
        }
        Ok(Exact::of(intervals))
    }

    /// As a program writes it.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let interval = |heap: &mut Heap, (low, high): &(Bound, Bound)| {
            let bounds = [low.to_term(heap), high.to_term(heap)];
            if low == high && self.0.len() > 1 { bounds[0] } else { heap.compound("..", &bounds) }
        };
        let parts: Vec<Cell> = self.0.iter().map(|bounds| interval(heap, bounds)).collect();
        parts.into_iter().reduce(|a, b| heap.compound("\\/", &[a, b])).unwrap_or(Cell::NIL)
    }

    fn load(heap: &Heap, stored: Cell) -> Exact {
        let bound = |&cell: &Cell| Bound::load(heap, cell).expect("`store` made it");
        Exact(heap.args(stored).chunks_exact(2).map(|it| (bound(&it[0]), bound(&it[1]))).collect())
    }

    fn store(&self, heap: &mut Heap) -> Cell {
        let bounds = self.0.iter().flat_map(|(low, high)| [low, high]);
        let bounds: Vec<Cell> = bounds.map(|bound| bound.to_term(heap)).collect();
        heap.compound(Atom::DOMAIN, &bounds)
    }
}

impl Store<'_> {
    /// The values that a term may have.
    pub fn exact(&self, term: Cell) -> Exact {
        let term = self.heap.deref(term);
        match (self.attribute(term), Bound::of_integer(self.heap, term)) {
            (Some(attribute), _) => self.exact_in(attribute),
            (None, Some(value)) => Exact(vec![(value.clone(), value)]),
            (None, None) => Exact(vec![(Bound::Inf, Bound::Sup)]),
        }
    }

    pub fn exact_in(&self, attribute: Cell) -> Exact {
        let widened = Exact::widened(&Domain::load(self.intervals(attribute)));
        match self.stored_exact(attribute) {
            Some(stored) => widened.intersection(&Exact::load(self.heap, stored)),
            None => widened,
        }
    }

    pub fn restrict_exactly(&mut self, term: Cell, allowed: &Exact) -> Outcome {
        let term = self.declare(term)?;
        let old = self.exact(term);
        let new = old.intersection(allowed);
        if new == old {
            return Ok(());
        }
        let attribute = self.attribute(term).filter(|_| !new.0.is_empty());
        let attribute = attribute.ok_or(Stop::Inconsistent)?;
        if let Some(value) = new.only_value() {
            return self.fix(term, &value.clone().into());
        }
        let domain = new.narrowed();
        let stored = if Exact::widened(&domain) == new { Cell::NIL } else { new.store(self.heap) };
        // Longer bounds count for more, since a cycle of products doubles their length each time.
        let endless_cost = (new.size() == Bound::Sup).then(|| 1 + new.bits() / 64);
        self.replace_domains(attribute, &domain, stored, endless_cost);
        Ok(())
    }
}
