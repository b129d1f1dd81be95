//! A task's language: its modes and types, as declared or as inferred from the data.

use super::modes::Pattern;
use super::types::Types;
use super::{Declarations, Examples, Mode, Role, Type, add_new};
use crate::learn::host::Host;
use crate::learn::relational::proof::Value;
use crate::term::{Functor, Heap, Result};

use super::Task;
use super::task::is_facts;

impl Task {
    /// Adds the declared modes, and gives the background predicates that have none.
    pub(super) fn add_declared_modes(
        &mut self,
        host: &mut dyn Host,
        declarations: &Declarations,
        background: &[Functor],
        types: &mut Types,
    ) -> Result<Vec<Functor>> {
        let target = self.target;
        let heads = declarations
            .heads
            .iter()
            .filter(|mode| mode.functor == target)
            .map(|mode| (true, mode));
        let bodies = declarations
            .bodies
            .iter()
            .filter(|mode| background.contains(&mode.functor))
            .map(|mode| (false, mode));
        for (is_head, declaration) in heads.chain(bodies) {
            let is_facts = is_facts(host, declaration.functor);
            let heap = host.heap();
            let term = declaration.term.load(heap);
            let Pattern { functor, goal, variables, marks, is_negated } = Pattern::new(heap, term)?;
            let slots: Vec<(Role, Type)> =
                marks.iter().map(|(role, name)| (*role, types.named(name))).collect();
            for (position, &arg) in heap.args(goal).iter().enumerate() {
                variables
                    .iter()
                    .position(|&variable| variable == arg)
                    .inspect(|&slot| types.declare((functor, position), slots[slot].1));
            }
            let relation = self.relations.add(heap, goal, &variables, functor == target, is_facts);
            add_new(
                if is_head { &mut self.heads } else { &mut self.modes },
                Mode { relation, slots, recall: declaration.recall, is_negated },
            );
        }
        self.is_declared = !self.modes.is_empty();
        Ok(background
            .iter()
            .copied()
            .filter(|&functor| declarations.bodies.iter().all(|mode| mode.functor != functor))
            .collect())
    }

    /// Notes the constants at each position, from the examples and from what can be listed.
    pub(super) fn observe(
        &self,
        host: &mut dyn Host,
        examples: &Examples,
        background: &[Functor],
        types: &mut Types,
    ) -> Result<()> {
        for position in 0..self.target.arity {
            types.observe(
                (self.target, position),
                examples.all.iter().map(|example| example[position]),
            );
        }
        for &functor in background.iter().filter(|&&functor| functor != self.target) {
            let rows = self.list(host, functor)?;
            (0..functor.arity).for_each(|position| {
                types.observe((functor, position), rows.iter().map(|row| row[position]))
            });
        }
        types.infer();
        Ok(())
    }

    /// The constants of a type: those that were seen, and those of a predicate with its name.
    pub(super) fn domain(
        &self,
        host: &mut dyn Host,
        types: &Types,
        kind: Type,
    ) -> Result<Vec<Value>> {
        let name = types.name_of(kind).and_then(|name| name.cells()[0].as_atom());
        let listed = match name
            .map(|name| Functor::new(name, 1))
            .filter(|&functor| host.program().user_predicate(functor).is_some())
        {
            Some(functor) => self.list(host, functor)?.concat(),
            None => Vec::new(),
        };
        let mut distinct = rustc_hash::FxHashSet::default();
        Ok(types
            .constants(kind)
            .into_iter()
            .chain(listed)
            .filter(|&value| distinct.insert(value))
            .collect())
    }

    /// Lets any argument of these predicates be the input, and gives the target a head if it has none.
    pub(super) fn add_free_modes(
        &mut self,
        host: &mut dyn Host,
        functors: &[Functor],
        types: &Types,
    ) {
        let mut modes_of = |functor: Functor| {
            let is_facts = is_facts(host, functor);
            let heap = host.heap();
            let goal = heap.skeleton(functor);
            let relation =
                self.relations.add(heap, goal, heap.args(goal), functor == self.target, is_facts);
            let mode = move |roles: Vec<Role>| {
                let slots = roles
                    .into_iter()
                    .enumerate()
                    .map(|(position, role)| (role, types.at((functor, position))))
                    .collect();
                Mode { relation, slots, recall: usize::MAX, is_negated: false }
            };
            free_roles(functor.arity).into_iter().map(mode)
        };
        if self.heads.is_empty() {
            self.heads.extend(modes_of(self.target).next_back());
        }
        self.modes.extend(functors.iter().flat_map(|&functor| modes_of(functor)));
    }

    pub(super) fn warn_of_unproduced_types(&self, host: &mut dyn Host, types: &Types) {
        let outputs =
            self.modes.iter().flat_map(|mode| &mode.slots).filter(|slot| slot.0 == Role::Output);
        let produced: Vec<Type> = self
            .heads
            .iter()
            .flat_map(|mode| &mode.slots)
            .chain(outputs)
            .map(|slot| slot.1)
            .collect();
        let mut reported = Vec::new();
        for (mode, &(role, kind)) in
            self.modes.iter().flat_map(|mode| mode.slots.iter().map(move |slot| (mode, slot)))
        {
            if let Some(name) = types.name_of(kind).filter(|_| {
                role == Role::Input
                    && !produced.iter().chain(&reported).any(|other| other.fits(kind))
            }) {
                let heap = &mut Heap::default();
                let (name, (goal, _)) = (name.load(heap), self.relations[mode.relation].load(heap));
                let (name, functor) =
                    (self.text(heap, name), heap.functor(goal).unwrap_or(self.target));
                host.warn(&format!("{functor} takes +{name}, but neither the head nor any -{name} produces that type"));
                reported.push(kind);
            }
        }
    }
}

/// The roles of the arguments when any may be the input: each alone, and last all together.
pub fn free_roles(arity: usize) -> Vec<Vec<Role>> {
    let alone = |input| {
        (0..arity)
            .map(|position| if position == input { Role::Input } else { Role::Output })
            .collect()
    };
    (0..arity).filter(|_| arity > 1).map(alone).chain([vec![Role::Input; arity]]).collect()
}
