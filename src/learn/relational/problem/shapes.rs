//! The structure of the examples' terms, as equations such as `A = [B|C]` and `A = []`.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{Position, Types};
use super::{Examples, Role, Task, Type};
use crate::learn::relational::hypothesis::{Relation, RelationId};
use crate::term::{Atom, Cell, Functor, Heap};

/// Only the commonest functors, and the commonest constants that end a term, become shapes.
const MOST_FUNCTORS: usize = 8;
const MOST_ENDS: usize = 4;
const MAX_ARITY: usize = 6;
/// How many subterms are looked at.
const SUBTERMS: usize = 200_000;

#[derive(Default)]
pub struct Shapes {
    /// Each with the types of its slots: the whole, and then the parts.
    pub equations: Vec<(RelationId, Vec<Type>)>,
    /// The types of the head's slots, which tell a list from its elements even if none is declared.
    pub head: Vec<Type>,
}

/// The principal functor of a term, or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Compound(Functor),
    Constant(Cell),
}

impl Task {
    pub(super) fn add_shapes(&mut self, examples: &Examples) {
        let heap = &mut Heap::default();
        let found = self.forms(heap, examples);
        let forms = shapes_among(&found);
        let types = self.types_of_positions(&found, &forms);
        let head_kind = |(slot, &(_, kind)): (usize, &(Role, Type))| match kind.is_inferred() {
            true => self.kind_at(&types, (self.target, slot)),
            false => kind,
        };
        self.shapes.head = self.general_head().slots.iter().enumerate().map(head_kind).collect();
        for form in forms {
            let whole = found.iter().filter(|found| found.1 == form).take(1);
            let mut positions = Vec::from_iter(whole.map(|(position, _)| *position));
            let term = match form {
                Form::Compound(functor) => {
                    positions.extend((0..functor.arity).map(|place| (functor, place)));
                    heap.skeleton(functor)
                }
                Form::Constant(cell) => cell,
            };
            let kinds =
                positions.into_iter().map(|position| self.kind_at(&types, position)).collect();
            let slots = [&[heap.new_var()], heap.args(term)].concat();
            let goal = heap.compound(Atom::EQUALS, &[slots[0], term]);
            let relation = Relation { is_equation: true, ..Relation::new(heap, goal, &slots) };
            self.shapes.equations.push((self.relations.add(relation), kinds));
        }
    }

    /// Positions have one type if they share a shape. Those with no shape all have another.
    fn types_of_positions(&self, found: &[(Position, Form)], shapes: &[Form]) -> Types {
        let mut by_position = Vec::<(Position, Vec<u32>)>::new();
        for (position, form) in found {
            let number =
                shapes.iter().position(|shape| shape == form).unwrap_or(shapes.len()) as u32;
            if let Some((_, numbers)) = by_position.iter_mut().find(|(own, _)| own == position) {
                numbers.push(number);
            } else if position.0 == self.observed || shapes.contains(&Form::Compound(position.0)) {
                by_position.push((*position, vec![number]));
            }
        }
        let mut types = Types::default();
        for (position, numbers) in by_position {
            types.observe(position, numbers.into_iter());
        }
        types.infer();
        types
    }

    /// The type that the head declares for positions like this one. An inferred type is used only
    /// where the background declares none, since it would fit none of them.
    fn kind_at(&self, types: &Types, position: Position) -> Type {
        let (head, inferred) = (self.general_head(), types.at(position));
        if !self.relations[head.relation].is_plain || self.is_indirect() {
            return Type::ANY;
        }
        let alike = (0..head.slots.len()).filter(|&slot| types.at((self.target, slot)) == inferred);
        let mut declared = alike.map(|slot| head.slots[slot].1).filter(|kind| !kind.is_inferred());
        let mut slots = self.modes.iter().flat_map(|mode| &mode.slots);
        match declared.next() {
            Some(kind) if declared.all(|other| other == kind) => kind,
            None if slots.all(|slot| slot.1.is_inferred()) => inferred,
            _ => Type::ANY,
        }
    }

    /// What stands at each position of the examples and of their subterms.
    fn forms(&self, heap: &mut Heap, examples: &Examples) -> Vec<(Position, Form)> {
        let mut found = Vec::new();
        for example in &examples.all {
            let atom = self.example_term(heap, example);
            for term in heap.subterms(atom).take(SUBTERMS - found.len().min(SUBTERMS)) {
                let Some(functor) = heap.functor(term) else { continue };
                for (place, &argument) in heap.args(term).iter().enumerate() {
                    let (inner, cell) = (heap.functor(argument), heap.deref(argument));
                    let form = match inner.filter(|inner| (1..=MAX_ARITY).contains(&inner.arity)) {
                        Some(inner) => Form::Compound(inner),
                        None if cell.is_pointer() => continue,
                        None => Form::Constant(cell),
                    };
                    found.push(((functor, place), form));
                }
            }
            if found.len() >= SUBTERMS {
                break;
            }
        }
        found
    }
}

/// The commonest ends and functors. An end is a constant that stands where compound terms also do,
/// as `[]` does in a tail.
fn shapes_among(found: &[(Position, Form)]) -> Vec<Form> {
    let (compounds, constants): (Vec<&(Position, Form)>, Vec<_>) =
        found.iter().partition(|(_, form)| matches!(form, Form::Compound(_)));
    let nesting = FxHashSet::from_iter(compounds.iter().map(|(position, _)| position));
    let ends = constants.iter().filter(|(position, _)| nesting.contains(position));
    let mut shapes = commonest(ends.map(|(_, form)| *form), MOST_ENDS);
    shapes.extend(commonest(compounds.iter().map(|(_, form)| *form), MOST_FUNCTORS));
    shapes
}

/// The `most` commonest items. A tie goes to the one that came first.
fn commonest<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>, most: usize) -> Vec<T> {
    let mut counts = FxHashMap::default();
    for (place, item) in items.into_iter().enumerate() {
        counts.entry(item).or_insert((0, place)).0 += 1;
    }
    let mut items = Vec::from_iter(counts.keys().copied());
    items.sort_by_key(|item| (Reverse(counts[item].0), counts[item].1));
    items.truncate(most);
    items
}
