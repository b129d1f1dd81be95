//! Sums compared with zero, and their truth as a variable.
//!
//! The operands are `Truth, Relation, Constant`, and then a coefficient and a term for each addend.

use dashu_int::IBig;
use dashu_int::ops::Gcd;
use smallvec::SmallVec;

use super::domain::{INF, SUP, clamp};
use super::store::{Event, Kind, Outcome, Propagator, Stop, Store, require};
use crate::term::{Cell, Number};

/// Stands for no bound. No sum of real bounds comes near it.
const ENDLESS: i128 = 1 << 120;

/// A sum of this many products of two such numbers fits a word.
const MODEST: i64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    Unequal,
    AtMost,
}

impl Relation {
    pub fn holds(self, sum: &IBig) -> bool {
        match self {
            Relation::Equal => sum.is_zero(),
            Relation::Unequal => !sum.is_zero(),
            Relation::AtMost => *sum <= IBig::ZERO,
        }
    }
}

/// `constant + coefficient * term + ...`. A coefficient has at most 31 bits.
#[derive(Default)]
pub struct Sum {
    pub constant: i128,
    pub addends: SmallVec<[(i64, Cell); 6]>,
    /// Whether it was posted with more than three addends. Then only bounds are kept consistent.
    is_long: bool,
}

impl Sum {
    /// Moves small integers into the constant.
    #[inline]
    pub fn of(store: &Store, propagator: Propagator) -> (Relation, Sum) {
        let operands = propagator.operands(store.heap);
        let relations = [Relation::Equal, Relation::Unequal, Relation::AtMost];
        let mut sum = Sum {
            constant: operands[2].int_value().into(),
            addends: SmallVec::new(),
            is_long: operands.len() > 9,
        };
        for addend in operands[3..].chunks_exact(2) {
            let (coefficient, term) = (addend[0].int_value(), store.heap.deref(addend[1]));
            match term.as_int() {
                Some(value) => sum.constant += i128::from(coefficient) * i128::from(value),
                None => sum.addends.push((coefficient, term)),
            }
        }
        if let [(a, x), (b, y)] = sum.addends[..]
            && x == y
        {
            sum.addends = (a + b != 0).then_some((a + b, x)).into_iter().collect();
        }
        (relations[operands[1].int_value() as usize], sum)
    }

    /// Whether no integers make it zero, since a factor of every coefficient is none of the constant.
    /// Bounds alone would take a step for each value to find that.
    fn has_no_root(&self) -> bool {
        let factor = |&(by, term): &(i64, Cell)| if term.is_var() { by.unsigned_abs() } else { 1 };
        let common = self.addends.iter().map(factor).reduce(|a, b| a.gcd(b));
        common.is_some_and(|common| self.constant % i128::from(common) != 0)
    }

    /// The relation and the sum that hold just when these do not.
    pub fn negated(mut self, relation: Relation) -> (Relation, Sum) {
        match relation {
            Relation::Equal => (Relation::Unequal, self),
            Relation::Unequal => (Relation::Equal, self),
            Relation::AtMost => {
                self.addends.iter_mut().for_each(|addend| addend.0 = -addend.0);
                (Relation::AtMost, Sum { constant: 1 - self.constant, ..self })
            }
        }
    }
}

impl Store<'_> {
    /// Posts that `truth`, a 0, a 1 or a variable, says whether the sum is so related to zero.
    pub fn post_linear(&mut self, relation: Relation, mut sum: Sum, truth: Cell) -> Outcome {
        let is_reified = truth != Cell::int(1);
        require(is_reified || relation != Relation::Equal || !sum.has_no_root())?;
        match sum.addends[..] {
            [(a, x), (b, y)]
                if !is_reified && relation == Relation::Equal && a == -b && sum.constant == 0 =>
            {
                let (x, y) = (self.declare(x)?, self.declare(y)?);
                return require(self.heap.unify(x, y));
            }
            // Most comparisons with a number need only a change of domain.
            [] | [_] if !is_reified && self.enforce(relation, &sum)? => return Ok(()),
            _ => {}
        }
        if i128::from(clamp(sum.constant)) != sum.constant {
            let constant = IBig::from(std::mem::take(&mut sum.constant));
            sum.addends.push((1, self.heap.number(&constant.into())));
        }
        let head = [truth, Cell::count(relation as usize), Cell::int(sum.constant as i64)];
        let addends =
            sum.addends.iter().flat_map(|&(coefficient, term)| [Cell::int(coefficient), term]);
        let operands: Vec<Cell> = head.into_iter().chain(addends).collect();
        let propagator =
            self.post(if is_reified { Kind::Reified } else { Kind::Linear }, &operands);
        let event = match relation {
            Relation::Unequal if !is_reified => Event::Value,
            Relation::Equal | Relation::Unequal if sum.addends.len() <= 2 => Event::Change,
            Relation::Equal if sum.addends.len() == 3 && !is_reified => Event::Change,
            _ => Event::Bounds,
        };
        self.subscribe(propagator, truth, Event::Value)?;
        sum.addends.iter().try_for_each(|&(_, term)| self.subscribe(propagator, term, event))
    }

    /// Says whether the propagator is entailed.
    #[inline]
    pub fn propagate_linear(&mut self, propagator: Propagator) -> Outcome<bool> {
        match self.one_variable_differs(propagator) {
            Some((variable, value)) => self.exclude(variable, value).map(|()| true),
            None => self.propagate_sum(propagator, Store::enforce, Store::decide),
        }
    }

    /// The commonest wake, in one word: `X #\= Y + C` with one side known. Gives the other side,
    /// and the value that it cannot have.
    #[inline]
    fn one_variable_differs(&self, propagator: Propagator) -> Option<(Cell, i64)> {
        let &[truth, relation, constant, a, x, b, y] = propagator.operands(self.heap) else {
            return None;
        };
        if truth != Cell::int(1) || relation != Cell::count(Relation::Unequal as usize) {
            return None;
        }
        let (x, y) = (self.heap.deref(x), self.heap.deref(y));
        let ([sign, variable], [factor, known]) =
            if x.is_var() { ([a, x], [b, y]) } else { ([b, y], [a, x]) };
        let rest =
            factor.int_value().checked_mul(known.as_int()?)?.checked_add(constant.int_value())?;
        let value = rest.checked_mul(-sign.int_value())?;
        (variable.is_var() && sign.int_value().abs() == 1 && INF < value && value < SUP)
            .then_some((variable, value))
    }

    /// Enforces the relation or its negation if the truth is known, and else tries to decide that.
    #[inline(always)]
    pub fn propagate_sum(
        &mut self,
        propagator: Propagator,
        enforce: impl Fn(&mut Self, Relation, &Sum) -> Outcome<bool>,
        decide: impl Fn(&mut Self, Relation, &Sum) -> Outcome<Option<bool>>,
    ) -> Outcome<bool> {
        let ([truth], (relation, sum)) = (propagator.first(self.heap), Sum::of(self, propagator));
        match truth.as_int() {
            Some(1) => enforce(self, relation, &sum),
            Some(_) => {
                let (relation, sum) = sum.negated(relation);
                enforce(self, relation, &sum)
            }
            None => {
                let Some(holds) = decide(self, relation, &sum)? else { return Ok(false) };
                self.fix(truth, &Number::Int(holds.into())).map(|()| true)
            }
        }
    }

    /// Whether the relation holds, if that is certain already.
    fn decide(&mut self, relation: Relation, sum: &Sum) -> Outcome<Option<bool>> {
        if sum.addends.iter().all(|addend| !addend.1.is_var()) {
            return Ok(Some(relation.holds(&self.exact_part(sum)?)));
        }
        let (least, most) = self.extent(sum);
        let (least, most) = (least.total(-ENDLESS), most.total(ENDLESS));
        let cannot_be_zero = match sum.addends[..] {
            [(a, x)] => root(a, sum.constant).is_none_or(|value| !self.contains(x, clamp(value))),
            _ => least > 0 || most < 0,
        };
        Ok(match relation {
            Relation::AtMost => (most <= 0 || least > 0).then_some(most <= 0),
            _ => cannot_be_zero.then_some(relation == Relation::Unequal),
        })
    }

    /// Prunes the domains, and says whether the relation is now sure to hold.
    #[inline]
    fn enforce(&mut self, relation: Relation, sum: &Sum) -> Outcome<bool> {
        let variables = sum.addends.iter().filter(|addend| addend.1.is_var()).count();
        if variables <= 1 && variables < sum.addends.len() {
            return self.enforce_exactly(relation, sum);
        }
        match (relation, &sum.addends[..]) {
            (Relation::Equal, []) => require(sum.constant == 0).map(|()| true),
            (Relation::Unequal, []) => require(sum.constant != 0).map(|()| true),
            (Relation::AtMost, []) => require(sum.constant <= 0).map(|()| true),
            (Relation::Equal, &[(a, x)]) => {
                let value = root(a, sum.constant);
                require(value.is_some())?;
                let small = value.and_then(|value| i64::try_from(value).ok()).map(Number::Int);
                self.fix(x, &small.unwrap_or_else(|| IBig::from(value.unwrap_or(0)).into()))
                    .map(|()| true)
            }
            (Relation::Unequal, &[(a, x)]) => {
                let Some(value) = root(a, sum.constant).map(clamp) else {
                    return self.declare(x).map(|_| true);
                };
                self.exclude(x, value).map(|()| INF < value && value < SUP)
            }
            (Relation::Unequal, _) => Ok(false),
            (Relation::Equal, &[(a @ (1 | -1), x), (b @ (1 | -1), y)])
                if !sum.is_long && sum.constant.abs() < SUP.into() =>
            {
                let constant = sum.constant as i64;
                self.restrict(x, &self.domain(y).mapped(-a * b, -a * constant))?;
                let x = self.heap.deref(x);
                self.restrict(y, &self.domain(x).mapped(-a * b, -b * constant)).map(|()| false)
            }
            (Relation::Equal, [_, _]) if sum.has_no_root() => Err(Stop::Inconsistent),
            _ => self.enforce_bounds(relation, sum),
        }
    }

    /// No addend may go further from its own extreme than the others leave room for.
    fn enforce_bounds(&mut self, relation: Relation, sum: &Sum) -> Outcome<bool> {
        let is_equal = relation == Relation::Equal;
        if let Some(is_entailed) = self.enforce_modest_bounds(is_equal, sum)? {
            return Ok(is_entailed);
        }
        let mut ranges = SmallVec::<[(i128, i128); 6]>::new();
        sum.addends.iter().for_each(|&addend| ranges.push(self.range(addend)));
        let (least, most) = extent(sum.constant, ranges.iter().copied());
        require(least.total(-ENDLESS) <= 0 && (!is_equal || most.total(ENDLESS) >= 0))?;
        for (&(coefficient, term), &(low, high)) in sum.addends.iter().zip(&ranges) {
            let at_most = -least.without(low, -ENDLESS);
            let at_least = if is_equal { -most.without(high, ENDLESS) } else { -ENDLESS };
            if at_least > low || at_most < high {
                let (from, to) =
                    if coefficient > 0 { (at_least, at_most) } else { (-at_most, -at_least) };
                let divisor = coefficient.abs();
                self.bound(
                    term,
                    clamp(-divide_down(-from, divisor)),
                    clamp(divide_down(to, divisor)),
                )?;
            }
        }
        Ok(!is_equal && self.extent(sum).1.total(ENDLESS) <= 0)
    }

    /// The same in one word. `None` if some number is too large for that.
    #[inline]
    fn enforce_modest_bounds(&mut self, is_equal: bool, sum: &Sum) -> Outcome<Option<bool>> {
        let (mut least, mut most) = (sum.constant as i64, sum.constant as i64);
        let mut ranges = SmallVec::<[(i64, i64); 12]>::new();
        for &(coefficient, term) in &sum.addends {
            let (low, high) = self.bounds(self.heap.deref(term));
            if low.abs().max(high.abs()).max(coefficient.abs()) > MODEST {
                return Ok(None);
            }
            let (a, b) = (coefficient * low, coefficient * high);
            ranges.push((a.min(b), a.max(b)));
            (least, most) = (least.wrapping_add(a.min(b)), most.wrapping_add(a.max(b)));
        }
        if sum.constant.abs() > (MODEST * MODEST).into() || ranges.len() as i64 > MODEST {
            return Ok(None);
        }
        require(least <= 0 && (!is_equal || most >= 0))?;
        let mut has_changed = false;
        for (&(coefficient, term), &(low, high)) in sum.addends.iter().zip(&ranges) {
            let (at_least, at_most) = (if is_equal { high - most } else { low }, low - least);
            if at_least > low || at_most < high {
                let (from, to) =
                    if coefficient > 0 { (at_least, at_most) } else { (-at_most, -at_least) };
                let (from, to) = match coefficient.abs() {
                    1 => (from, to),
                    divisor => (-(-from).div_euclid(divisor), to.div_euclid(divisor)),
                };
                self.bound(term, from, to)?;
                has_changed = true;
            }
        }
        Ok(Some(!is_equal && (most <= 0 || has_changed && self.extent(sum).1.total(ENDLESS) <= 0)))
    }

    pub fn exact_part(&self, sum: &Sum) -> Outcome<IBig> {
        let mut known = IBig::from(sum.constant);
        for &(coefficient, term) in sum.addends.iter().filter(|addend| !addend.1.is_var()) {
            let value = self.heap.as_number(term).and_then(|number| number.to_big());
            known += value.ok_or_else(|| self.heap.mismatch("integer", term))? * coefficient;
        }
        Ok(known)
    }

    #[inline(always)]
    fn range(&self, (coefficient, term): (i64, Cell)) -> (i128, i128) {
        let (low, high) = self.bounds(self.heap.deref(term));
        let scaled = |bound: i64| i128::from(coefficient) * i128::from(bound);
        let sign = i128::from(coefficient.signum());
        let low = if low == INF { -sign * ENDLESS } else { scaled(low) };
        let high = if high == SUP { sign * ENDLESS } else { scaled(high) };
        if coefficient > 0 { (low, high) } else { (high, low) }
    }

    /// The least and the most that a sum can be.
    #[inline]
    fn extent(&self, sum: &Sum) -> (Extreme, Extreme) {
        extent(sum.constant, sum.addends.iter().map(|&addend| self.range(addend)))
    }
}

#[inline(always)]
fn extent(constant: i128, ranges: impl Iterator<Item = (i128, i128)>) -> (Extreme, Extreme) {
    let start = Extreme { finite: constant, endless: 0 };
    ranges.fold((start, start), |(least, most), (low, high)| (least.with(low), most.with(high)))
}

/// A sum of bounds, of which some may be endless.
#[derive(Clone, Copy)]
struct Extreme {
    finite: i128,
    endless: usize,
}

impl Extreme {
    #[inline]
    fn with(self, bound: i128) -> Extreme {
        if bound.abs() == ENDLESS {
            Extreme { endless: self.endless + 1, ..self }
        } else {
            Extreme { finite: self.finite + bound, ..self }
        }
    }

    #[inline]
    fn total(self, end: i128) -> i128 {
        if self.endless > 0 { end } else { self.finite }
    }

    #[inline]
    fn without(self, bound: i128, end: i128) -> i128 {
        match self.endless {
            0 => self.finite - bound,
            1 if bound == end => self.finite,
            _ => end,
        }
    }
}

/// The integer `X` for which `coefficient * X + constant` is zero.
#[inline]
fn root(coefficient: i64, constant: i128) -> Option<i128> {
    let value = divide_down(-constant * i128::from(coefficient.signum()), coefficient.abs());
    (value * i128::from(coefficient) == -constant).then_some(value)
}

#[inline]
fn divide_down(dividend: i128, divisor: i64) -> i128 {
    match i64::try_from(dividend) {
        _ if divisor == 1 => dividend,
        Ok(small) => small.div_euclid(divisor).into(),
        Err(_) => dividend.div_euclid(divisor.into()),
    }
}
