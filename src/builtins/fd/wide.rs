//! Propagating bounds that are too large for a `Domain`.
//!
//! This follows the usual propagation for as long as a constraint has an operand that is endless or
//! big, and does nothing while all its finite bounds are small.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, DivEuclid, RemEuclid};

use super::domain::{INF, SUP};
use super::exact::{Bound, Exact};
use super::functions::{Operation, Shape};
use super::linear::{Relation, Sum};
use super::store::{Kind, Outcome, Propagator, Store, require};
use crate::term::{Cell, Number};

/// Bounds up to this cannot add or multiply to one that a `Domain` would lose.
const SMALL: u64 = 1 << 24;
/// With longer bounds, a function's operands are not searched for those that give its value.
const MOST_SEARCHED_BITS: usize = 1024;
const MOST_POWER_BITS: usize = 1 << 16;

type Interval = (IBig, IBig);

/// Lets plain integers stand for `inf` and `sup`: no sum, product or quotient of finite bounds
/// reaches `limit`, and none with `endless` falls below it.
struct Horizon {
    limit: IBig,
    endless: IBig,
}

impl Horizon {
    fn beyond(bits: usize) -> Horizon {
        let bits = 2 * bits.max(64) + 8;
        Horizon { limit: IBig::ONE << bits, endless: IBig::ONE << (2 * bits) }
    }

    fn interval(&self, domain: &Exact) -> Interval {
        let value = |bound: &Bound| match bound {
            Bound::Inf => -&self.endless,
            Bound::At(value) => value.clone(),
            Bound::Sup => self.endless.clone(),
        };
        (value(domain.hull().0), value(domain.hull().1))
    }

    fn bound(&self, value: IBig) -> Bound {
        match value {
            _ if value >= self.limit => Bound::Sup,
            _ if -&value >= self.limit => Bound::Inf,
            _ => Bound::At(value),
        }
    }

    /// A bound past the limit says nothing, whichever side it is on.
    fn bounds(&self, (low, high): Interval) -> (Bound, Bound) {
        let low = Some(self.bound(low)).filter(|low| *low != Bound::Sup);
        let high = Some(self.bound(high)).filter(|high| *high != Bound::Inf);
        (low.unwrap_or(Bound::Inf), high.unwrap_or(Bound::Sup))
    }

    /// The bounds of a domain's values below zero, at zero and above it.
    fn signed_parts(&self, domain: &Exact) -> Vec<Interval> {
        let at = |value: i8| Bound::At(value.into());
        let signs = [(Bound::Inf, at(-1)), (at(0), at(0)), (at(1), Bound::Sup)];
        let parts = signs.map(|sign| domain.intersection(&Exact(vec![sign])));
        parts.iter().filter(|part| !part.0.is_empty()).map(|part| self.interval(part)).collect()
    }

    /// For a base and an exponent that are not negative.
    fn power(&self, base: &IBig, exponent: &IBig) -> IBig {
        if exponent.is_zero() || *base <= IBig::ONE {
            return if exponent.is_zero() { IBig::ONE } else { base.clone() };
        }
        let fits =
            |&exponent: &usize| exponent.saturating_mul(base.bit_len() - 1) <= self.limit.bit_len();
        usize::try_from(exponent).ok().filter(fits).map_or(self.endless.clone(), |it| base.pow(it))
    }

    /// Bounds on a function's value, over intervals that each have one sign.
    fn extent(&self, shape: Shape, x: &Interval, y: &Interval) -> Option<Interval> {
        let corners = |function: &dyn Fn(&IBig, &IBig) -> IBig| {
            let mut values = [(&x.0, &y.0), (&x.0, &y.1), (&x.1, &y.0), (&x.1, &y.1)]
                .map(|(x, y)| function(x, y));
            values.sort_unstable();
            let [least, .., most] = values;
            Some((least, most))
        };
        let signed = |is_negative: bool, (least, most): Interval| {
            Some(if is_negative { (-most, -least) } else { (least, most) })
        };
        let (x_sizes, y_sizes) = (sizes(x), sizes(y));
        let is_one_run = |divide: fn(&IBig, &IBig) -> IBig| {
            y.0 == y.1 && x_sizes.1 < self.limit && divide(&x.0, &y.0) == divide(&x.1, &y.0)
        };
        match shape {
            Shape::Product => corners(&|x, y| x * y),
            Shape::Least => corners(&|x, y| x.min(y).clone()),
            Shape::Greatest => corners(&|x, y| x.max(y).clone()),
            Shape::Absolute => Some(x_sizes),
            Shape::Opaque => Some((-&self.endless, self.endless.clone())),
            Shape::Power if y.0 < IBig::ZERO => Some((-IBig::ONE, IBig::ONE)),
            Shape::Power => {
                let (least, most) = (self.power(&x_sizes.0, &y.0), self.power(&x_sizes.1, &y.1));
                match (x.0 < IBig::ZERO, y.0 == y.1) {
                    (true, false) => Some((-&most, most)),
                    (is_negative, _) => signed(is_negative && y.0.bit(0), (least, most)),
                }
            }
            _ if y.0.is_zero() => None,
            Shape::Quotient => corners(&|x, y| x / y),
            Shape::Floor => corners(&divide_down),
            Shape::Remainder if is_one_run(|x, y| x / y) => corners(&|x, y| x % y),
            Shape::Modulo if is_one_run(divide_down) => corners(&|x, y| x - divide_down(x, y) * y),
            Shape::Remainder => {
                signed(x.0 < IBig::ZERO, (IBig::ZERO, x_sizes.1.min(y_sizes.1 - 1)))
            }
            Shape::Modulo => signed(y.0 < IBig::ZERO, (IBig::ZERO, y_sizes.1 - 1)),
        }
    }
}

impl Store<'_> {
    /// Says whether the propagator is entailed.
    #[inline(never)]
    pub fn propagate_wide(&mut self, propagator: Propagator) -> Outcome<bool> {
        let (kind, operands) = (propagator.kind(self.heap), propagator.operands(self.heap));
        let members = if kind == Kind::Element { self.heap.args(operands[1]) } else { &[] };
        let (terms, step) = match kind {
            Kind::Function => (&operands[1..], 1),
            Kind::Element => (&operands[3..], 1),
            _ => (&operands[2..], 2),
        };
        let is_power = kind == Kind::Function && operands[0] == Cell::count(Operation::POWER.0);
        let (mut is_open, mut is_large) = (false, is_power);
        for term in terms.iter().step_by(step).chain(members).map(|&term| self.heap.deref(term)) {
            let (low, high) = self.bounds(term);
            is_open |= low == INF || high == SUP;
            is_large |= (low != INF && low.unsigned_abs() > SMALL)
                || (high != SUP && high.unsigned_abs() > SMALL)
                || self.attribute(term).is_some_and(|it| self.stored_exact(it).is_some());
        }
        if !is_open {
            propagator.close(self.heap);
        }
        match kind {
            _ if !is_open || !is_large => Ok(false),
            Kind::Function => self.bound_function(propagator).map(|()| false),
            Kind::Element => self.bound_element(propagator).map(|()| false),
            _ => self.propagate_sum(propagator, Store::enforce_exactly, Store::decide_exactly),
        }
    }

    /// The least and the most that each addend can be, and that the whole sum can.
    fn ranges(&self, sum: &Sum) -> (Horizon, Vec<Interval>, Interval) {
        let domains: Vec<Exact> = sum.addends.iter().map(|addend| self.exact(addend.1)).collect();
        let horizon = Horizon::beyond(domains.iter().map(Exact::bits).max().unwrap_or(0));
        let scaled = |(&(coefficient, _), domain): (&(i64, Cell), &Exact)| {
            let (low, high) = horizon.interval(domain);
            let (low, high) = (low * coefficient, high * coefficient);
            if coefficient > 0 { (low, high) } else { (high, low) }
        };
        let ranges: Vec<Interval> = sum.addends.iter().zip(&domains).map(scaled).collect();
        let least = ranges.iter().map(|range| &range.0).sum::<IBig>() + sum.constant;
        let most = ranges.iter().map(|range| &range.1).sum::<IBig>() + sum.constant;
        (horizon, ranges, (least, most))
    }

    /// If a sum has one variable, that variable and the integer, if any, that makes the sum zero.
    fn exact_root(&self, sum: &Sum) -> Outcome<Option<(Cell, Option<Bound>)>> {
        let mut variables = sum.addends.iter().filter(|addend| addend.1.is_var());
        let (Some(&(coefficient, variable)), None) = (variables.next(), variables.next()) else {
            return Ok(None);
        };
        let known = self.exact_part(sum)?;
        let has_root = (&known).rem_euclid(IBig::from(coefficient)).is_zero();
        Ok(Some((variable, has_root.then(|| Bound::At(-known / coefficient)))))
    }

    fn decide_exactly(&mut self, relation: Relation, sum: &Sum) -> Outcome<Option<bool>> {
        let (.., (least, most)) = self.ranges(sum);
        let (is_positive, is_negative) = (least > IBig::ZERO, most < IBig::ZERO);
        let cannot_be_zero = match self.exact_root(sum)? {
            Some((variable, root)) => root.is_none_or(|it| !self.exact(variable).meets(&it, &it)),
            None => is_positive || is_negative,
        };
        Ok(match relation {
            Relation::AtMost => (most <= IBig::ZERO || is_positive).then_some(!is_positive),
            _ if cannot_be_zero => Some(relation == Relation::Unequal),
            _ => (least == most).then_some(relation == Relation::Equal),
        })
    }

    /// Prunes the domains, and says whether the relation is now sure to hold.
    #[cold]
    pub fn enforce_exactly(&mut self, relation: Relation, sum: &Sum) -> Outcome<bool> {
        let variables = sum.addends.iter().filter(|addend| addend.1.is_var()).count();
        if variables == 0 {
            return require(relation.holds(&self.exact_part(sum)?)).map(|()| true);
        }
        if relation == Relation::Unequal {
            if let Some((variable, Some(root))) = self.exact_root(sum)? {
                self.restrict_exactly(variable, &Exact::all_but(&root))?;
            }
            return Ok(variables == 1);
        }
        let (horizon, ranges, (least, most)) = self.ranges(sum);
        for (&(coefficient, term), (low, high)) in sum.addends.iter().zip(ranges) {
            let at_most = low - &least;
            let at_least =
                if relation == Relation::Equal { high - &most } else { -&horizon.endless };
            let (from, to) =
                if coefficient > 0 { (at_least, at_most) } else { (-at_most, -at_least) };
            let divisor = IBig::from(coefficient.abs());
            let interval = (-divide_down(&-from, &divisor), divide_down(&to, &divisor));
            self.restrict_exactly(term, &Exact::of([horizon.bounds(interval)]))?;
        }
        Ok(variables == 1 || (relation == Relation::AtMost && most <= IBig::ZERO))
    }

    fn bound_function(&mut self, propagator: Propagator) -> Outcome {
        let [operation, x, y, z] = propagator.first(self.heap);
        let operation = Operation(operation.int_value() as usize);
        let (shape, domains) = (operation.shape(), [x, y, z].map(|term| self.exact(term)));
        let mut bits = domains.iter().map(Exact::bits).max().unwrap_or(0);
        if let (Shape::Power, Bound::At(exponent)) = (shape, domains[1].hull().1) {
            let needed = usize::try_from(exponent * domains[0].bits()).unwrap_or(0);
            bits = bits.max(if needed <= MOST_POWER_BITS { needed } else { 0 });
        }
        let horizon = Horizon::beyond(bits);
        let (xs, ys) = (horizon.signed_parts(&domains[0]), horizon.signed_parts(&domains[1]));
        let extents = xs.iter().flat_map(|x| ys.iter().filter_map(|y| horizon.extent(shape, x, y)));
        self.restrict_exactly(z, &Exact::of(extents.map(|extent| horizon.bounds(extent))))?;

        let results = self.exact(z);
        let gives = |x: &Interval, y: &Interval| {
            let extent = horizon.extent(shape, x, y);
            extent
                .is_some_and(|(low, high)| results.meets(&horizon.bound(low), &horizon.bound(high)))
        };
        let supported = |parts: &[Interval], is_supported: &dyn Fn(&Interval) -> bool| {
            let kept = parts.iter().filter(|&part| is_supported(part));
            let trimmed = kept.map(|part| match bits {
                ..=MOST_SEARCHED_BITS => trim(part, is_supported),
                _ => part.clone(),
            });
            Exact::of(trimmed.map(|part| horizon.bounds(part)))
        };
        self.restrict_exactly(x, &supported(&xs, &|x| ys.iter().any(|y| gives(x, y))))?;
        if operation.functor().arity == 2 {
            self.restrict_exactly(y, &supported(&ys, &|y| xs.iter().any(|x| gives(x, y))))?;
        }
        Ok(())
    }

    fn bound_element(&mut self, propagator: Propagator) -> Outcome {
        let [_, array, index, element] = propagator.first(self.heap);
        let (wanted, mut values) = (self.exact(element), Vec::new());
        for place in self.domain(index).values() {
            let member = self.heap.args(array)[place as usize - 1];
            let shared = self.exact(member).intersection(&wanted);
            if shared.0.is_empty() {
                self.exclude(index, place)?;
            }
            values.extend(shared.0);
        }
        self.restrict_exactly(element, &Exact::of(values))
    }

    /// Whether a variable's exact domain, if it has one, has this value.
    pub fn admits(&self, attribute: Cell, value: &Number) -> bool {
        self.stored_exact(attribute).is_none()
            || value
                .to_big()
                .map(Bound::At)
                .is_some_and(|it| self.exact_in(attribute).meets(&it, &it))
    }
}

/// Cuts off the longest ends that are not supported, of an interval that is.
fn trim((low, high): &Interval, is_supported: &dyn Fn(&Interval) -> bool) -> Interval {
    let low = low + first_true(high - low, |skipped| is_supported(&(low.clone(), low + skipped)));
    let skipped = first_true(high - &low, |skipped| is_supported(&(high - skipped, high.clone())));
    (low, high - skipped)
}

/// The least number from which on `holds` is true, given that it is true of `most`.
fn first_true(most: IBig, holds: impl Fn(&IBig) -> bool) -> IBig {
    if holds(&IBig::ZERO) {
        return IBig::ZERO;
    }
    let (mut fails, mut passes) = (IBig::ZERO, most);
    while &passes - &fails > IBig::ONE {
        let middle = (&fails + &passes) >> 1;
        (fails, passes) = if holds(&middle) { (fails, middle) } else { (middle, passes) };
    }
    passes
}

/// The least and the greatest size of the numbers in an interval of one sign.
fn sizes((low, high): &Interval) -> Interval {
    if *low < IBig::ZERO { (high.abs(), low.abs()) } else { (low.clone(), high.clone()) }
}

fn divide_down(dividend: &IBig, divisor: &IBig) -> IBig {
    if *divisor > IBig::ZERO {
        dividend.div_euclid(divisor)
    } else {
        (-dividend).div_euclid(-divisor)
    }
}
