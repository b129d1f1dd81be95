//! A kind of literal: a relation, and what may stand in each of its places.

use smallvec::SmallVec;

use super::body::{Call, MAX_ARITY, MAX_VARIABLES, Mask, first_n};
use super::program::{Callee, Goal};
use crate::learn::relational::hypothesis::{Argument, Literal, RelationId};
use crate::learn::relational::problem::{Range, Type};
use crate::learn::relational::proof::Value;

/// In a literal, the variables from here on stand for constants that are yet to be found.
const FIRST_OPEN: usize = MAX_VARIABLES + MAX_ARITY;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The call's variable at this position.
    Variable(usize),
    /// The call's constant at this position.
    Constant(usize),
    Fixed(Value),
    /// Any value, in a negated literal.
    Anonymous,
}

/// Where a pattern's constants come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// It has none.
    None,
    /// The answers of the call with their places unbound. Unless `are_complete`, the call may hold
    /// for a constant that it does not give.
    Answers {
        are_complete: bool,
    },
    /// The values of its variable.
    Values,
    AtLeast(Range),
    AtMost(Range),
    /// `Z is X * C`.
    Factor(Range),
    /// `Z is X + C`.
    Offset,
}

/// The limit of a clause that a literal counts against.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Call,
    /// It becomes a part of the clause's terms, as `A = [B|C]` does.
    Equation,
    Arithmetic,
    Comparison,
}

#[derive(Clone)]
pub struct Pattern {
    pub relation: RelationId,
    pub callee: Callee,
    pub places: SmallVec<[Place; 4]>,
    /// The types of a call's variables.
    pub kinds: Vec<Type>,
    /// A call needs every position of one of these sets bound.
    pub ways: Vec<Mask>,
    pub fit: Fit,
    /// How many examples must offer a constant.
    pub support: usize,
    pub family: Family,
    /// The variables that may stand at the first position.
    pub subjects: Mask,
    /// The positions that take no new variable.
    pub old_positions: Mask,
    pub is_negated: bool,
    /// Whether it has finitely many answers, so that recursion through it can be tabled.
    pub is_finite: bool,
    /// Whether it can hold with one variable in two places.
    pub may_repeat: bool,
    /// Whether its first two variables can be swapped.
    pub is_symmetric: bool,
}

impl Pattern {
    /// A call with a variable in each place.
    pub fn new(relation: RelationId, kinds: Vec<Type>, inputs: Mask) -> Pattern {
        Pattern {
            relation,
            callee: Callee::Background,
            places: (0..kinds.len()).map(Place::Variable).collect(),
            kinds,
            ways: vec![inputs],
            fit: Fit::None,
            support: 1,
            family: Family::Call,
            subjects: Mask::MAX,
            old_positions: 0,
            is_negated: false,
            is_finite: false,
            may_repeat: true,
            is_symmetric: false,
        }
    }

    /// A call that binds nothing.
    pub fn test(relation: RelationId, kinds: Vec<Type>) -> Pattern {
        let inputs = first_n(kinds.len());
        Pattern { is_finite: true, ..Pattern::new(relation, kinds, inputs) }
    }

    /// The same with `replacement` for the variables at these positions.
    pub fn without(&self, positions: Mask, mut replacement: impl FnMut() -> Place) -> Pattern {
        let kept = Vec::from_iter((0..self.kinds.len()).filter(|at| positions >> at & 1 == 0));
        let place = |place: &Place| match *place {
            Place::Variable(old) => match kept.iter().position(|&at| at == old) {
                Some(new) => Place::Variable(new),
                None => replacement(),
            },
            other => other,
        };
        let way = |way: &Mask| kept.iter().rev().fold(0, |new, old| new << 1 | way >> old & 1);
        Pattern {
            places: self.places.iter().map(place).collect(),
            kinds: kept.iter().map(|&at| self.kinds[at]).collect(),
            ways: self.ways.iter().map(way).collect(),
            ..self.clone()
        }
    }

    /// The same with constants in place of the variables at these positions.
    pub fn with_constants(&self, positions: Mask, fit: Fit) -> Pattern {
        let mut numbers = self.constants()..;
        let constant = || Place::Constant(numbers.next().unwrap_or_default());
        Pattern { fit, ..self.without(positions, constant) }
    }

    pub fn negated(&self) -> Pattern {
        Pattern {
            is_negated: true,
            ways: vec![first_n(self.kinds.len())],
            is_finite: true,
            may_repeat: true,
            ..self.clone()
        }
    }

    pub fn constants(&self) -> usize {
        self.places.iter().filter(|place| matches!(place, Place::Constant(_))).count()
    }

    pub fn is_recursive(&self) -> bool {
        matches!(self.callee, Callee::Itself)
    }

    #[inline]
    pub fn can_run(&self, call: &Call, bound: Mask) -> bool {
        let given = call.positions_of(bound);
        self.ways.iter().any(|way| way & !given == 0)
    }

    pub fn literal(&self, call: &Call) -> Literal {
        self.literal_with(call, |number| Argument::Constant(call.constants[number]))
    }

    /// The literal with a variable of its own for each constant, and without its negation.
    pub fn open_literal(&self, call: &Call) -> Literal {
        let literal = self.literal_with(call, |number| Argument::Variable(FIRST_OPEN + number));
        Literal { is_negated: false, ..literal }
    }

    /// Whether a variable of an open literal stands for a constant.
    pub fn is_open(variable: usize) -> bool {
        variable >= FIRST_OPEN
    }

    fn literal_with(&self, call: &Call, constant: impl Fn(usize) -> Argument) -> Literal {
        let argument = |(slot, place): (usize, &Place)| match *place {
            Place::Variable(position) => Argument::Variable(call.variable(position)),
            Place::Constant(number) => constant(number),
            Place::Fixed(value) => Argument::Constant(value),
            Place::Anonymous => Argument::Variable(MAX_VARIABLES + slot),
        };
        let args = self.places.iter().enumerate().map(argument).collect();
        Literal { relation: self.relation, args, inputs: 0, is_negated: self.is_negated }
    }

    pub fn goal(&self, call: &Call) -> Goal {
        Goal {
            literal: self.literal(call),
            callee: self.callee.clone(),
            places: self.places.clone(),
            fit: self.fit,
            group: 0,
        }
    }
}
