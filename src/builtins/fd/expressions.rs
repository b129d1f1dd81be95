//! From a program's expressions to propagators, and from propagators back to goals.

use super::domain::{Domain, point};
use super::exact::{Bound, Exact};
use super::functions::Operation;
use super::linear::{Relation, Sum};
use super::store::{Event, Kind, Outcome, Propagator, Store};
use crate::term::{Atom, Cell, Error, Heap, Term};

/// A larger factor is multiplied by a propagator of its own.
const LARGEST_COEFFICIENT: i64 = 1 << 30;

/// Variables that stand for parts of an expression, and those parts.
type Pending = Vec<(Cell, Cell)>;

impl Store<'_> {
    /// Posts that `truth` says whether `left` and `right` are as the constraint `name` has them.
    pub fn post_comparison(
        &mut self,
        name: &str,
        [left, right]: [Cell; 2],
        truth: Cell,
    ) -> Outcome {
        let (relation, sides, offset) = match name {
            "#=" => (Relation::Equal, [left, right], 0),
            "#\\=" => (Relation::Unequal, [left, right], 0),
            "#=<" => (Relation::AtMost, [left, right], 0),
            "#<" => (Relation::AtMost, [left, right], 1),
            "#>=" => (Relation::AtMost, [right, left], 0),
            _ => (Relation::AtMost, [right, left], 1),
        };
        sides.iter().try_for_each(|&side| self.heap.require_acyclic(side))?;
        if relation == Relation::Unequal
            && truth == Cell::int(1)
            && let Some((inner, distance)) =
                self.distance(left, right).or(self.distance(right, left))
        {
            let differs = |value| self.post_comparison(name, [inner, Cell::int(value)], truth);
            return [distance, -distance].into_iter().try_for_each(differs);
        }
        let mut pending = Pending::new();
        let mut sum = self.difference(sides, &mut pending)?;
        sum.constant += offset;
        self.post_linear(relation, sum, truth)?;
        while let Some((variable, part)) = pending.pop() {
            let sum = self.difference([variable, part], &mut pending)?;
            self.post_linear(Relation::Equal, sum, Cell::int(1))?;
        }
        Ok(())
    }

    /// What is inside `abs(Inner)`, and the other side if that is a positive integer. A constraint
    /// that they differ then needs no hidden variable.
    fn distance(&self, side: Cell, other: Cell) -> Option<(Cell, i64)> {
        let distance = self.heap.deref(other).as_int().filter(|&distance| distance > 0)?;
        let [inner] = self.heap.match_compound(side, Atom::ABS)?;
        (self.heap.match_compound::<1>(inner, Atom::ABS).is_none()).then_some((inner, distance))
    }

    fn difference(&mut self, [left, right]: [Cell; 2], pending: &mut Pending) -> Outcome<Sum> {
        let (mut sum, mut parts) = (Sum::default(), vec![(-1, right), (1, left)]);
        while let Some((factor, part)) = parts.pop() {
            let (heap, part) = (&*self.heap, self.heap.deref(part));
            let scaled = |by: Cell| {
                heap.deref(by)
                    .as_int()?
                    .checked_mul(factor)
                    .filter(|it| it.unsigned_abs() <= LARGEST_COEFFICIENT as u64)
            };
            match heap.view(part) {
                Term::Compound(Atom::PLUS, &[a, b]) => parts.extend([(factor, b), (factor, a)]),
                Term::Compound(Atom::MINUS, &[a, b]) => parts.extend([(-factor, b), (factor, a)]),
                Term::Compound(Atom::MINUS, &[a]) => parts.push((-factor, a)),
                Term::Compound(Atom::STAR, &[a, b]) if let Some(factor) = scaled(a) => {
                    parts.push((factor, b))
                }
                Term::Compound(Atom::STAR, &[a, b]) if let Some(factor) = scaled(b) => {
                    parts.push((factor, a))
                }
                Term::Compound(name, &[a]) if name == "#" || name == "?" => {
                    parts.push((factor, self.declare(a)?));
                }
                Term::Compound(..) => parts.push((factor, self.apply(part, pending)?)),
                _ => match part.as_int() {
                    Some(value) => sum.constant += i128::from(factor) * i128::from(value),
                    None if part.is_var() || point(heap, part).is_some() => {
                        sum.addends.push((factor, part))
                    }
                    None => return Err(not_an_expression(part).into()),
                },
            }
        }
        for addend in &mut sum.addends {
            addend.1 = self.declare(addend.1)?;
        }
        sum.addends.sort_by_key(|addend| addend.1.address());
        sum.addends.dedup_by(|next, kept| {
            let is_same = next.1 == kept.1;
            kept.0 += if is_same { next.0 } else { 0 };
            is_same
        });
        sum.addends.retain(|addend| addend.0 != 0);
        Ok(sum)
    }

    /// The value of a function that is not linear, or a variable that is constrained to it.
    fn apply(&mut self, term: Cell, pending: &mut Pending) -> Outcome<Cell> {
        let functor = self.heap.expect_callable(term)?;
        let mut operation = Operation::find(functor).ok_or_else(|| not_an_expression(term))?;
        let mut operand = |heap: &mut Heap, index: usize| {
            let part = heap.deref(heap.args(term)[index]);
            if part.is_var() || point(heap, part).is_some() {
                return part;
            }
            let variable = heap.new_var();
            pending.push((variable, part));
            variable
        };
        let x = operand(self.heap, 0);
        let is_square = operation == Operation::PRODUCT
            && self.heap.identical(self.heap.args(term)[0], self.heap.args(term)[1]);
        let y = match functor.arity {
            _ if is_square => {
                operation = Operation::POWER;
                Cell::int(2)
            }
            2 => operand(self.heap, 1),
            _ => x,
        };
        if !x.is_var() && !y.is_var() {
            let value = operation.value(self.heap, [x, y])?;
            return Ok(self.heap.number(&value));
        }
        let z = self.heap.new_var();
        let propagator = self.post(Kind::Function, &[Cell::count(operation.0), x, y, z]);
        self.subscribe(propagator, z, Event::Change)?;
        let event = if operation == Operation::ABSOLUTE { Event::Change } else { Event::Bounds };
        [x, y].into_iter().try_for_each(|it| self.subscribe(propagator, it, event))?;
        Ok(z)
    }

    /// The goals that would put a variable's constraints back. It marks those that it has given.
    pub fn residual_goals(&mut self, variable: Cell) -> Vec<Cell> {
        let (domain, mut propagators) = (self.exact(variable), self.propagators(variable));
        let mut goals = Vec::new();
        if domain.0 != [(Bound::Inf, Bound::Sup)] || !self.is_subscribed(variable) {
            let domain = domain.to_term(self.heap);
            goals.push(self.heap.compound("in", &[variable, domain]));
        }
        propagators.reverse();
        for propagator in propagators {
            if !propagator.is_entailed(self.heap) {
                propagator.entail(self.heap);
                goals.extend(self.goal(propagator));
            }
        }
        goals
    }

    fn goal(&mut self, propagator: Propagator) -> Option<Cell> {
        let [first, second] = propagator.first(self.heap);
        let goal = match propagator.kind(self.heap) {
            Kind::Linear | Kind::Reified => {
                let (mut relation, mut sum) = Sum::of(self, propagator);
                if first == Cell::int(0) {
                    (relation, sum) = sum.negated(relation);
                }
                comparison(self.heap, relation, &sum)
            }
            Kind::ReifiedIn => {
                let domain = Domain::load(self.heap.args(propagator.first::<3>(self.heap)[2]));
                let domain = Exact::widened(&domain).to_term(self.heap);
                self.heap.compound("in", &[second, domain])
            }
            Kind::Function => {
                let [_, x, y, z] = propagator.first(self.heap);
                let functor = Operation(first.int_value() as usize).functor();
                let applied = self.heap.compound(functor.name, &[x, y][..functor.arity]);
                return Some(self.heap.compound("#=", &[applied, z]));
            }
            _ => {
                let &[is_shown, goal] = self.heap.args(first) else { return None };
                return (self.heap.is_var(is_shown) && self.heap.unify(is_shown, Cell::TRUE))
                    .then_some(goal);
            }
        };
        Some(if first.is_var() { self.heap.compound("#<==>", &[goal, first]) } else { goal })
    }
}

fn not_an_expression(term: Cell) -> Error {
    Error::domain("clpfd_expression", term)
        .because("constraints are over integers, with + - * // div mod rem ^ min max and abs")
}

/// The sum with its negative addends on the right.
fn comparison(heap: &mut Heap, relation: Relation, sum: &Sum) -> Cell {
    let is_strict = relation == Relation::AtMost && sum.constant == 1;
    let mut constant = if is_strict { 0 } else { sum.constant };
    let has_left = sum.addends.iter().any(|addend| addend.0 > 0);
    let is_on_left = constant > 0 && sum.addends.iter().any(|addend| addend.0 < 0) || !has_left;
    let sides = [1, -1].map(|sign| {
        let own = sum.addends.iter().filter(|addend| addend.0.signum() == sign);
        let scaled = own.map(|&(by, term)| match by.abs() {
            1 => term,
            by => heap.compound(Atom::STAR, &[Cell::int(by), term]),
        });
        let mut terms: Vec<Cell> = scaled.collect();
        if (sign > 0) == is_on_left && constant != 0 {
            let value = dashu_int::IBig::from(i128::from(sign) * std::mem::take(&mut constant));
            terms.push(heap.number(&value.into()));
        }
        terms.into_iter().reduce(|a, b| heap.compound(Atom::PLUS, &[a, b])).unwrap_or(Cell::int(0))
    });
    let name = match relation {
        Relation::Equal => "#=",
        Relation::Unequal => "#\\=",
        Relation::AtMost if is_strict => "#<",
        Relation::AtMost => "#=<",
    };
    heap.compound(name, &sides)
}
