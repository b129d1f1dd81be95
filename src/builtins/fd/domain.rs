//! A set of integers, as sorted intervals.
//!
//! Its bounds are small integers. `SUP` stands for all the integers from there up, and `INF` for
//! those from there down, so a domain may be endless and may admit a big integer. Which of
//! those it admits is for `exact` to say.

use smallvec::SmallVec;

use crate::term::{Atom, Cell, Functor, Heap, Number, Tag};

pub const INF: i64 = Cell::MIN_INT;
pub const SUP: i64 = Cell::MAX_INT;

#[derive(Clone, PartialEq, Default)]
pub struct Domain(pub SmallVec<[(i64, i64); 6]>);

/// The point of a domain that stands for an integer.
#[inline]
pub fn point(heap: &Heap, integer: Cell) -> Option<i64> {
    integer.as_int().or_else(|| match heap.as_number(integer)? {
        Number::Float(_) => None,
        big => Some(if big.to_f64() > 0.0 { SUP } else { INF }),
    })
}

/// The intervals of a domain's term on the heap, from its arguments.
#[inline]
pub fn intervals(bounds: &[Cell]) -> impl Iterator<Item = (i64, i64)> {
    bounds.chunks_exact(2).map(|interval| (interval[0].int_value(), interval[1].int_value()))
}

/// The least and the greatest value, from the same.
#[inline(always)]
pub fn hull(bounds: &[Cell]) -> Option<(i64, i64)> {
    Some((bounds.first()?.int_value(), bounds.last()?.int_value()))
}

/// Stores the `parts` of each interval of a stored domain. At most one may be split.
#[inline(always)]
pub fn store_parts<const N: usize>(
    heap: &mut Heap,
    domain: Cell,
    parts: impl Fn(i64, i64) -> [(i64, i64); N],
) -> Cell {
    let bounds = domain.arg_addresses(heap.cells());
    let mut stored = Stored::new(heap, bounds.len() / 2 + N);
    for at in bounds.step_by(2) {
        for part in parts(heap.cells()[at].int_value(), heap.cells()[at + 1].int_value()) {
            stored.push(heap, part);
        }
    }
    stored.finish(heap)
}

/// A domain's term while it is written at the top of the heap.
struct Stored {
    header: usize,
    end: usize,
}

impl Stored {
    #[inline(always)]
    fn new(heap: &mut Heap, most_intervals: usize) -> Stored {
        let header = heap.allocate(1 + 2 * most_intervals);
        Stored { header, end: header + 1 }
    }

    #[inline(always)]
    fn push(&mut self, heap: &mut Heap, (low, high): (i64, i64)) {
        if low <= high {
            heap.fill(self.end + 1, Cell::int(high));
            heap.fill(self.end, Cell::int(low));
            self.end += 2;
        }
    }

    #[inline(always)]
    fn finish(self, heap: &mut Heap) -> Cell {
        let functor = Functor::new(Atom::DOMAIN, self.end - self.header - 1);
        heap.fill(self.header, Cell::header(functor));
        heap.resume_at(self.end);
        Cell::pointer(Tag::Struct, self.header)
    }
}

impl Domain {
    #[inline]
    pub fn interval(low: i64, high: i64) -> Domain {
        let mut domain = Domain::default();
        domain.push(low, high);
        domain
    }

    #[inline(always)]
    pub fn push(&mut self, low: i64, high: i64) {
        if low <= high {
            self.0.push((low, high));
        }
    }

    /// The union of intervals in any order.
    #[inline]
    pub fn of(intervals: impl IntoIterator<Item = (i64, i64)>) -> Domain {
        let mut all = Domain::default();
        intervals.into_iter().for_each(|(low, high)| all.push(low, high));
        if all.0.len() < 2 {
            return all;
        }
        all.0.sort_unstable();
        all.0.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        all
    }

    /// From the arguments of its term on the heap, which are the bounds of each interval.
    #[inline(always)]
    pub fn load(bounds: &[Cell]) -> Domain {
        let mut domain = Domain::default();
        intervals(bounds).for_each(|interval| domain.0.push(interval));
        domain
    }

    pub fn store(&self, heap: &mut Heap) -> Cell {
        let mut stored = Stored::new(heap, self.0.len());
        self.0.iter().for_each(|&interval| stored.push(heap, interval));
        stored.finish(heap)
    }

    /// Stores what it has in common with a stored domain.
    #[inline]
    pub fn store_intersection(&self, heap: &mut Heap, other: Cell) -> Cell {
        let (mut own, bounds) = (&self.0[..], other.arg_addresses(heap.cells()));
        let mut stored = Stored::new(heap, own.len() + bounds.len() / 2);
        for at in bounds.step_by(2) {
            let (from, to) = (heap.cells()[at].int_value(), heap.cells()[at + 1].int_value());
            while let [(low, high), rest @ ..] = own {
                stored.push(heap, (from.max(*low), to.min(*high)));
                if *high > to {
                    break;
                }
                own = rest;
            }
        }
        stored.finish(heap)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|&(low, high)| low..=high)
    }

    pub fn meets(&self, low: i64, high: i64) -> bool {
        self.0.iter().any(|&(from, to)| from <= high && low <= to)
    }

    /// Whether it has all of some ascending intervals.
    #[inline]
    pub fn covers(&self, mut intervals: impl Iterator<Item = (i64, i64)>) -> bool {
        let mut own = &self.0[..];
        intervals.all(|(low, high)| {
            while let [(_, end), rest @ ..] = own
                && *end < low
            {
                own = rest;
            }
            own.first().is_some_and(|&(start, end)| start <= low && high <= end)
        })
    }

    pub fn intersection(&self, other: &Domain) -> Domain {
        let (mut both, mut a, mut b) = (Domain::default(), &self.0[..], &other.0[..]);
        while let ([first, after_first @ ..], [second, after_second @ ..]) = (a, b) {
            let (low, high) = (first.0.max(second.0), first.1.min(second.1));
            both.push(low, high);
            (a, b) = if first.1 < second.1 { (after_first, b) } else { (a, after_second) };
        }
        both
    }

    /// The integers outside it.
    pub fn complement(&self) -> Domain {
        let starts = [INF].into_iter().chain(self.0.iter().map(|interval| interval.1 + 1));
        Domain::of(starts.zip(self.0.iter().map(|interval| interval.0 - 1).chain([SUP])))
    }

    /// The values of `sign * X + offset`, for a sign of 1 or -1.
    #[inline(always)]
    pub fn mapped(mut self, sign: i64, offset: i64) -> Domain {
        let is_modest = |value: i64| value.abs() < SUP / 2;
        if let (Some(first), Some(last)) = (self.0.first(), self.0.last())
            && [first.0, last.1, offset].into_iter().all(is_modest)
        {
            for (low, high) in &mut self.0 {
                let [a, b] = [*low, *high].map(|value| sign * value + offset);
                (*low, *high) = (a.min(b), a.max(b));
            }
            if sign < 0 {
                self.0.reverse();
            }
            return self;
        }
        self.mapped_widely(sign, offset)
    }

    fn mapped_widely(&self, sign: i64, offset: i64) -> Domain {
        Domain::of(self.0.iter().map(|&(low, high)| {
            let low = if low == INF { i128::MIN / 2 } else { low.into() };
            let high = if high == SUP { i128::MAX / 2 } else { high.into() };
            let [a, b] = [low, high].map(|x| clamp(i128::from(sign) * x + i128::from(offset)));
            (a.min(b), a.max(b))
        }))
    }
}

/// The point of a domain that stands for a wide integer.
#[inline]
pub fn clamp(value: i128) -> i64 {
    value.clamp(INF.into(), SUP.into()) as i64
}
