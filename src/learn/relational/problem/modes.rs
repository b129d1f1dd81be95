//! Modes: the ways in which a predicate may stand in a clause.

use smallvec::SmallVec;

use super::Type;
use crate::learn::relational::hypothesis::{Arguments, Literal, Relation, RelationId};
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result, Term};

/// A mode has at most this many subterms, which bounds the recursion over it.
const MAX_SIZE: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// `+type`: a variable that is already in the clause.
    Input,
    /// `-type`: a new variable, or an old one.
    Output,
    /// `#type`.
    Constant,
}

#[derive(Clone, PartialEq)]
pub struct Mode {
    pub relation: RelationId,
    pub slots: Vec<(Role, Type)>,
    pub recall: usize,
    pub is_negated: bool,
    /// Whether its directions are only some of those that are allowed.
    pub is_free: bool,
}

impl Mode {
    pub fn literal(&self, args: Arguments) -> Literal {
        let inputs = self
            .slots
            .iter()
            .enumerate()
            .map(|(slot, &(role, _))| u64::from(role == Role::Input) << slot)
            .sum();
        Literal { relation: self.relation, args, inputs, is_negated: self.is_negated }
    }

    pub fn kinds(&self) -> Vec<Type> {
        self.slots.iter().map(|slot| slot.1).collect()
    }

    pub fn has(&self, role: Role) -> bool {
        self.slots.iter().any(|slot| slot.0 == role)
    }

    /// Up to `most` ways to give each slot one of the arguments that `choices` allows it.
    pub fn fillings(
        &self,
        most: usize,
        mut choices: impl FnMut(usize, Role, Type) -> Arguments,
    ) -> Vec<Arguments> {
        let choices: SmallVec<[Arguments; 5]> = self
            .slots
            .iter()
            .enumerate()
            .map(|(slot, &(role, kind))| choices(slot, role, kind))
            .collect();
        let count =
            choices.iter().fold(1usize, |count, choices| count.saturating_mul(choices.len()));
        // The digits of a number pick the arguments, the last slot's first.
        let filling = |mut number: usize| {
            let mut args: Arguments = choices
                .iter()
                .rev()
                .map(|choices| {
                    let digit = number % choices.len();
                    number /= choices.len();
                    choices[digit]
                })
                .collect();
            args.reverse();
            args
        };
        (0..count.min(most)).map(filling).collect()
    }
}

/// A mode declaration taken apart.
pub struct Pattern {
    pub functor: Functor,
    /// The goal, with a variable in place of each mark.
    pub goal: Cell,
    pub variables: Vec<Cell>,
    /// The role of each, and the name of its type.
    pub marks: Vec<(Role, Record)>,
    pub is_negated: bool,
}

impl Pattern {
    pub fn new(heap: &mut Heap, term: Cell) -> Result<Pattern> {
        let too_large = || {
            Error::domain("mode", term).because(format!(
                "a mode has at most {} places and {MAX_SIZE} parts",
                Relation::MAX_SLOTS
            ))
        };
        heap.require_acyclic(term)?;
        if heap.subterms(term).nth(MAX_SIZE).is_some() {
            return Err(too_large());
        }
        let negated = heap
            .match_compound(term, "not")
            .or_else(|| heap.match_compound(term, Atom::NOT_PROVABLE));
        let goal = negated.map_or(term, |[goal]| goal);
        let functor = heap.expect_callable(goal)?;
        let mut pattern = Pattern {
            functor,
            goal,
            variables: Vec::new(),
            marks: Vec::new(),
            is_negated: negated.is_some(),
        };
        pattern.goal = pattern.replace_in_arguments(heap, goal);
        if pattern.marks.len() > Relation::MAX_SLOTS { Err(too_large()) } else { Ok(pattern) }
    }

    fn replace_in_arguments(&mut self, heap: &mut Heap, term: Cell) -> Cell {
        let Term::Compound(name, args) = heap.view(term) else { return term };
        let args = args.to_vec();
        let args: Vec<Cell> = args.into_iter().map(|arg| self.replace(heap, arg)).collect();
        heap.compound(name, &args)
    }

    fn replace(&mut self, heap: &mut Heap, term: Cell) -> Cell {
        let (role, kind) = match heap.view(term) {
            Term::Compound(Atom::PLUS, &[kind]) => (Role::Input, kind),
            Term::Compound(Atom::MINUS, &[kind]) => (Role::Output, kind),
            Term::Compound(mark, &[kind]) if mark == "#" => (Role::Constant, kind),
            _ => return self.replace_in_arguments(heap, term),
        };
        self.marks.push((role, Record::new(heap, kind)));
        self.variables.push(heap.new_var());
        self.variables[self.variables.len() - 1]
    }
}
