//! `Z = f(X, Y)`, for the functions that are not linear.
//!
//! Each function says only what its value can be over two intervals. That bounds `Z`, and a search
//! for the first and last values of `X` or `Y` that can still give `Z` bounds those. Only `abs`,
//! which models use for distances, carries holes too.

use dashu_int::IBig;

use super::domain::{Domain, INF, SUP, clamp, point};
use super::store::{Outcome, Propagator, Stop, Store, require};
use crate::term::{Cell, ErrorKind, Function, Functor, Heap, Number};

/// Stands for no bound.
const ENDLESS: i128 = 1 << 125;

type Interval = (i64, i64);

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Product,
    Quotient,
    Floor,
    Modulo,
    Remainder,
    Power,
    Least,
    Greatest,
    Absolute,
    /// Nothing is known until the operands are.
    Opaque,
}

/// The name, the arity and the shape of each function. One of one argument has it twice.
const FUNCTIONS: [(&str, usize, Shape); 17] = [
    ("*", 2, Shape::Product),
    ("^", 2, Shape::Power),
    ("//", 2, Shape::Quotient),
    ("div", 2, Shape::Floor),
    ("mod", 2, Shape::Modulo),
    ("rem", 2, Shape::Remainder),
    ("min", 2, Shape::Least),
    ("max", 2, Shape::Greatest),
    ("abs", 1, Shape::Absolute),
    ("<<", 2, Shape::Opaque),
    (">>", 2, Shape::Opaque),
    ("/\\", 2, Shape::Opaque),
    ("\\/", 2, Shape::Opaque),
    ("xor", 2, Shape::Opaque),
    ("\\", 1, Shape::Opaque),
    ("msb", 1, Shape::Opaque),
    ("popcount", 1, Shape::Opaque),
];

/// A function by its place in the table.
#[derive(Clone, Copy, PartialEq)]
pub struct Operation(pub usize);

impl Operation {
    pub const PRODUCT: Operation = Operation(0);
    pub const POWER: Operation = Operation(1);
    pub const ABSOLUTE: Operation = Operation(8);

    pub fn find(functor: Functor) -> Option<Operation> {
        let name = functor.name.text();
        FUNCTIONS
            .iter()
            .position(|it| (it.0, it.1) == (name.as_str(), functor.arity))
            .map(Operation)
    }

    pub fn shape(self) -> Shape {
        FUNCTIONS[self.0].2
    }

    pub fn functor(self) -> Functor {
        Functor::named(FUNCTIONS[self.0].0, FUNCTIONS[self.0].1)
    }

    /// The exact value on integers. Where there is none, as for a division by zero, no solution is.
    pub fn value(self, heap: &mut Heap, [x, y]: [Cell; 2]) -> Outcome<Number> {
        let shape = self.shape();
        if let (Some(x), Some(y)) = (x.as_int(), y.as_int())
            && let Some((low, high)) = shape.extent((x, x), (y, y))
            && low == high
            && INF < low
            && high < SUP
        {
            return Ok(Number::Int(low));
        }
        let operands = [heap.expect_number(x)?, heap.expect_number(y)?];
        let function = Function::find(self.functor()).expect("is/2 has all these functions");
        match function.apply(heap, &operands) {
            Ok(value) if !value.is_float() => Ok(value),
            Err(error) if matches!(error.kind(), ErrorKind::Resource(_)) => Err(error.into()),
            _ => Err(Stop::Inconsistent),
        }
    }
}

impl Store<'_> {
    /// The operands are `Operation, X, Y, Z`. Says whether the propagator is entailed.
    pub fn propagate_function(&mut self, propagator: Propagator) -> Outcome<bool> {
        let [operation, x, y, z] = propagator.first(self.heap);
        let operation = Operation(operation.int_value() as usize);
        if !x.is_var() && !y.is_var() {
            let value = operation.value(self.heap, [x, y])?;
            return self.fix(z, &value).map(|()| true);
        }
        let shape = operation.shape();
        if shape == Shape::Product && !z.is_var() && self.divide(z, [x, y])? {
            return Ok(true);
        }
        if shape == Shape::Absolute {
            let mirrored =
                |it: Domain| Domain::of(it.clone().mapped(-1, 0).0.into_iter().chain(it.0));
            self.restrict(z, &mirrored(self.domain(x)).intersection(&Domain::interval(0, SUP)))?;
            return self.restrict(x, &mirrored(self.domain(self.heap.deref(z)))).map(|()| false);
        }
        let (xs, ys) = (self.signed_parts(x), self.signed_parts(y));
        let pairs = xs.0.iter().flat_map(|&x| ys.0.iter().map(move |&y| (x, y)));
        self.restrict(z, &Domain::of(pairs.filter_map(|(x, y)| shape.extent(x, y))))?;

        let results = self.domain(self.heap.deref(z));
        let gives = |x, y| shape.extent(x, y).is_some_and(|(low, high)| results.meets(low, high));
        if x.is_var() {
            let is_supported = |part| ys.0.iter().any(|&other| gives(part, other));
            self.restrict(
                x,
                &Domain::of(xs.0.iter().filter_map(|&part| trim(part, is_supported))),
            )?;
        }
        if y.is_var() && FUNCTIONS[operation.0].1 == 2 {
            let is_supported = |part| xs.0.iter().any(|&other| gives(other, part));
            self.restrict(
                y,
                &Domain::of(ys.0.iter().filter_map(|&part| trim(part, is_supported))),
            )?;
        }
        Ok(false)
    }

    /// Finds one factor of a known product from the other, exactly, and says whether it could.
    fn divide(&mut self, product: Cell, [x, y]: [Cell; 2]) -> Outcome<bool> {
        let (known, unknown) = if x.is_var() { (y, x) } else { (x, y) };
        let integer = |term| self.heap.as_number(term).and_then(|number| number.to_big());
        let (Some(product), Some(factor)) = (integer(product), integer(known)) else {
            return Ok(false);
        };
        if factor.is_zero() {
            return require(product.is_zero()).map(|()| true);
        }
        require(&product % &factor == IBig::ZERO)?;
        self.fix(unknown, &(product / factor).into()).map(|()| true)
    }

    /// The bounds of a term's values below zero, at zero and above it.
    #[inline(always)]
    fn signed_parts(&self, term: Cell) -> Domain {
        let (low, high) = point(self.heap, term).map_or_else(|| self.bounds(term), |it| (it, it));
        let mut parts = Domain::interval(low, high.min(-1));
        if low <= 0 && 0 <= high && self.contains(term, 0) {
            parts.push(0, 0);
        }
        parts.push(low.max(1), high);
        parts
    }
}

/// Cuts off the longest ends that are not supported.
fn trim((low, high): Interval, is_supported: impl Fn(Interval) -> bool) -> Option<Interval> {
    let low = low + first_true(high - low, |skipped| is_supported((low, low + skipped)))?;
    let high = high - first_true(high - low, |skipped| is_supported((high - skipped, high)))?;
    Some((low, high))
}

/// The least number up to `most` from which on `holds` is true, by doubling and then by halving.
fn first_true(most: i64, holds: impl Fn(i64) -> bool) -> Option<i64> {
    let (mut fails, mut step) = (-1, 1);
    let mut passes = loop {
        let next = (fails + step).min(most);
        if holds(next) {
            break next;
        } else if next == most {
            return None;
        }
        (fails, step) = (next, 2 * step);
    };
    while passes - fails > 1 {
        let middle = fails + (passes - fails) / 2;
        (fails, passes) = if holds(middle) { (fails, middle) } else { (middle, passes) };
    }
    Some(passes)
}

/// The least and the greatest size of the numbers in an interval of one sign.
fn sizes((low, high): Interval) -> (i128, i128) {
    let most = if low == INF || high == SUP { ENDLESS } else { low.abs().max(high.abs()).into() };
    (low.abs().min(high.abs()).into(), most)
}

#[inline(always)]
fn product(a: i128, b: i128) -> i128 {
    if a.max(b) <= SUP.into() {
        return i128::from(a as i64) * i128::from(b as i64);
    }
    a.saturating_mul(b).min(ENDLESS)
}

#[inline(always)]
fn power(base: i128, exponent: i128) -> i128 {
    if exponent == 2 {
        return product(base, base);
    }
    base.saturating_pow(exponent.min(126) as u32).min(ENDLESS)
}

fn quotient(dividend: i128, divisor: i128) -> i128 {
    if dividend == ENDLESS {
        ENDLESS
    } else {
        (dividend as i64 / divisor.min(i64::MAX.into()) as i64).into()
    }
}

impl Shape {
    /// Bounds on the value, over intervals that each have one sign. `None` if it has no value
    /// there.
    #[inline]
    fn extent(self, x: Interval, y: Interval) -> Option<Interval> {
        let ((x_least, x_most), (y_least, y_most)) = (sizes(x), sizes(y));
        let signed = |is_negative: bool, least: i128, most: i128| {
            Some(if is_negative {
                (clamp(-most), clamp(-least))
            } else {
                (clamp(least), clamp(most))
            })
        };
        let differ = (x.0 < 0) != (y.0 < 0);
        match self {
            Shape::Product => signed(differ, product(x_least, y_least), product(x_most, y_most)),
            Shape::Least => Some((x.0.min(y.0), x.1.min(y.1))),
            Shape::Greatest => Some((x.0.max(y.0), x.1.max(y.1))),
            Shape::Absolute => signed(false, x_least, x_most),
            Shape::Opaque => Some((INF, SUP)),
            Shape::Power if y.0 < 0 => (x_least == 1).then_some((x.1.min(1), 1)),
            Shape::Power => {
                let (least, most) = (power(x_least, y_least), power(x_most, y_most));
                match (x.0 < 0, y_least == y_most) {
                    (true, false) => Some((clamp(-most), clamp(most))),
                    (is_negative, _) => signed(is_negative && y_least % 2 == 1, least, most),
                }
            }
            _ if y_least == 0 => None,
            Shape::Quotient => signed(differ, quotient(x_least, y_most), quotient(x_most, y_least)),
            Shape::Floor if differ && x_least > 0 => {
                let most =
                    if x_most == ENDLESS { ENDLESS } else { quotient(x_most - 1, y_least) + 1 };
                signed(true, quotient(x_least - 1, y_most) + 1, most)
            }
            Shape::Floor => Shape::Quotient.extent(x, y),
            Shape::Remainder | Shape::Modulo => {
                let is_one_run =
                    y_least == y_most && quotient(x_least, y_least) == quotient(x_most, y_least);
                let (least, most) = match is_one_run {
                    true => (x_least % y_least, x_most % y_least),
                    false if x_most < y_least => (x_least, x_most),
                    false => (0, x_most.min(y_most - 1)),
                };
                match self {
                    Shape::Remainder => signed(x.0 < 0, least, most),
                    _ if !differ || most == 0 => signed(y.0 < 0, least, most),
                    _ if least == 0 => signed(y.0 < 0, 0, y_most - 1),
                    _ => signed(y.0 < 0, (y_least - most.min(y_least)).max(1), y_most - least),
                }
            }
        }
    }
}
