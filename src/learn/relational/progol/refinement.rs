//! The refinement operator: what the modes and the bias allow to be added to a clause.

use fixedbitset::FixedBitSet;

use super::node::Node;
use super::search::Lattice;
use crate::learn::relational::problem::Role;

impl Lattice<'_> {
    /// Which variables the head's inputs and the body give values.
    pub(super) fn bound_variables(&self, body: &[usize]) -> FixedBitSet {
        let mut bound = FixedBitSet::with_capacity(self.bottom.variables());
        let head = self.context.task.heads[self.bottom.head].slots.iter().enumerate();
        bound.extend(head.filter(|(_, slot)| slot.0 == Role::Input).map(|(variable, _)| variable));
        bound.extend(body.iter().flat_map(|&literal| self.bottom.literals[literal].variables()));
        bound
    }

    /// The literals whose inputs are ready.
    pub(super) fn refinements(&self, node: &Node) -> Vec<usize> {
        let bound = self.bound_variables(&node.body);
        let head_width = self.head_width();
        let room =
            self.settings.max_variables.saturating_sub(head_width + bound.count_ones(head_width..));
        let is_ready = |&number: &usize| {
            let literal = &self.bottom.literals[number];
            literal.input_variables().all(|input| bound[input])
                && literal
                    .variables()
                    .filter(|&variable| variable >= head_width && !bound[variable])
                    .count()
                    <= room
                && !node.body.contains(&number)
        };
        // As in Aleph, literals then keep their order, so no other order escapes prune/1.
        let last = node.body.iter().copied().filter(|&it| it < self.saturated).max();
        let first = last.filter(|_| self.context.task.has_constraints()).map_or(0, |it| it + 1);
        (first.max(self.bottom.fixed)..self.saturated).filter(is_ready).collect()
    }

    /// Whether the last literal only tests the head's inputs, and excludes no negative.
    pub(super) fn adds_nothing(&self, parent: &Node, child: &Node) -> bool {
        let slots = &self.context.task.heads[self.bottom.head].slots;
        let mut variables =
            child.body.last().into_iter().flat_map(|&last| self.bottom.literals[last].variables());
        child.counts.negatives == parent.counts.negatives
            && !self.context.task.has_constraints()
            && self.unused_arguments(&child.body) == self.unused_arguments(&parent.body)
            && variables
                .all(|variable| slots.get(variable).is_some_and(|slot| slot.0 == Role::Input))
    }

    /// Whether the body gives the head's outputs, and meets the demands of Popper's bias.
    pub(super) fn is_finished(&self, node: &Node) -> bool {
        let (task, bound) = (self.context.task, self.bound_variables(&node.body));
        let count = |kind| bound.ones().filter(|&it| self.bottom.kinds[it] == kind).count();
        bound.count_ones(..self.head_width()) == self.head_width()
            && self.unused_arguments(&node.body) == 0
            && task.single_types.iter().all(|&kind| count(kind) == 1)
    }

    /// How many of the head's arguments the body must still use.
    fn unused_arguments(&self, body: &[usize]) -> usize {
        let required = self.context.task.bias.used_in_body(false);
        let is_used = |slot| {
            body.iter().flat_map(|&it| self.bottom.literals[it].variables()).any(|it| it == slot)
        };
        (0..self.head_width()).filter(|&slot| required >> slot & 1 == 1 && !is_used(slot)).count()
    }
}
