//! What the declarations say of a clause beside its modes, whichever files they came from.

use super::ModeDeclaration;
use crate::term::{Atom, Record};

#[derive(Clone, Default)]
pub struct Bias {
    /// Whether the declarations are the whole language, with its bounds, for every learner.
    pub is_closed: bool,
    /// A clause has at most one variable of each of these types.
    pub single_types: Vec<Record>,
    /// It has at least one of each of these, which are among them.
    pub needed_types: Vec<Record>,
    /// A bit for each argument of the head that the body must use.
    pub used_arguments: u64,
    pub is_non_datalog: bool,
    /// Whether any number may be missing in later data, as in a table.
    pub has_gaps: bool,
    /// Any other constraints on one clause, each as `Body-Facts` for `'$bias_forbids'/5`.
    pub clause_constraints: Vec<Record>,
    /// The types, and the arguments of predicates, that may hold a constant.
    pub constant_types: Vec<Record>,
    pub constant_places: Vec<(Atom, usize)>,
    /// The predicates that may be negated.
    pub negatable: Vec<Atom>,
    pub negates_inventions: bool,
    pub numeric: Vec<Numeric>,
    /// The types and directions of names that are no body predicates, as `map_p_a` is.
    pub signatures: Vec<ModeDeclaration>,
    /// The lines of the declarations that could not be honoured.
    pub skipped: Vec<usize>,
}

/// A comparison or an operation on numbers that a clause may use.
#[derive(Clone)]
pub struct Numeric {
    pub operation: Operation,
    pub types: Vec<Record>,
    /// Of its constant.
    pub range: Range,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    AtLeast,
    AtMost,
    Sum,
    Product,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Bias {
    /// The first kind of declaration in it that a learner of single clauses cannot honour.
    pub fn only_for_programs(&self) -> Option<&'static str> {
        let kinds = [
            (self.clause_constraints.len(), "constraints on literals"),
            (self.constant_types.len() + self.constant_places.len(), "magic values"),
            (self.numeric.len(), "numerical predicates"),
            (self.negatable.len() + usize::from(self.negates_inventions), "negation"),
        ];
        kinds.into_iter().find(|(count, _)| *count > 0).map(|(_, what)| what)
    }

    /// The arguments of the head that the body must use, for a learner that wants Datalog or not.
    pub fn used_in_body(&self, wants_datalog: bool) -> u64 {
        if wants_datalog && !self.is_non_datalog { u64::MAX } else { self.used_arguments }
    }
}

impl Operation {
    /// Each with the name and the arity that `numerical_pred/2` knows it by.
    pub const ALL: [(&str, usize, Operation); 4] = [
        ("geq", 2, Operation::AtLeast),
        ("leq", 2, Operation::AtMost),
        ("add", 3, Operation::Sum),
        ("mult", 3, Operation::Product),
    ];
}

impl Range {
    pub const ANY: Range = Range { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub fn contains(self, number: f64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    pub fn clamp(self, number: f64) -> f64 {
        number.clamp(self.low, self.high)
    }
}
