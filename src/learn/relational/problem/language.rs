//! A task's language: its modes and types, as declared or as inferred from the data.

use rustc_hash::FxHashSet;

use super::modes::Pattern;
use super::task::count_facts;
use super::types::Types;
use super::{Declarations, Examples, Mode, Role, Task, Type, add_new};
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::{Relation, RelationId};
use crate::learn::relational::proof::{Value, prepare_reachable};
use crate::term::{Atom, Cell, Functor, Heap, Result};

/// How many predicates one program may invent, and how many arguments each may have.
const MAX_INVENTIONS: usize = 64;
const MAX_INVENTED_ARITY: usize = 9;

impl Task {
    fn add_relation(
        &mut self,
        host: &mut dyn Host,
        functor: Functor,
        goal: Cell,
        slots: &[Cell],
    ) -> RelationId {
        let (is_target, facts) = (functor == self.target, count_facts(host, functor));
        self.relations.add(Relation { is_target, facts, ..Relation::new(host.heap(), goal, slots) })
    }

    /// Adds the declared modes, and gives the background predicates that have none.
    pub(super) fn add_declared_modes(
        &mut self,
        host: &mut dyn Host,
        declarations: &Declarations,
        types: &mut Types,
    ) -> Result<Vec<Functor>> {
        let (target, background) = (self.target, self.background.clone());
        let heads = declarations.heads.iter().filter(|mode| mode.functor == target);
        let bodies = declarations.bodies.iter().filter(|mode| background.contains(&mode.functor));
        for (is_head, declaration) in heads.map(|it| (true, it)).chain(bodies.map(|it| (false, it)))
        {
            let heap = host.heap();
            let term = declaration.term.load(heap);
            let Pattern { functor, goal, variables, marks, is_negated } = Pattern::new(heap, term)?;
            let slots: Vec<(Role, Type)> =
                marks.iter().map(|(role, name)| (*role, types.named(name))).collect();
            for (position, &arg) in heap.args(goal).iter().enumerate() {
                if let Some(slot) = variables
                    .iter()
                    .position(|&it| it == arg)
                    .filter(|&it| slots[it].1 != Type::ANY)
                {
                    types.declare((functor, position), slots[slot].1);
                }
            }
            let relation = self.add_relation(host, functor, goal, &variables);
            self.relations.describe(relation, declarations);
            let mode = Mode {
                relation,
                slots,
                recall: declaration.recall,
                is_negated,
                is_free: declaration.is_free,
            };
            if is_head {
                add_new(&mut self.heads, mode);
            } else {
                self.add_body_mode(mode);
            }
        }
        self.is_declared = !self.modes.is_empty();
        let has_no_mode = |it: &Functor| declarations.bodies.iter().all(|mode| mode.functor != *it);
        Ok(background.into_iter().filter(has_no_mode).collect())
    }

    /// A mode with no directions stands for several: any one argument may be the input, or all.
    /// A rule may also need all but one.
    fn add_body_mode(&mut self, mode: Mode) {
        if !mode.is_free {
            return add_new(&mut self.modes, mode);
        }
        let (arity, relation) = (mode.slots.len(), &self.relations[mode.relation]);
        let (all, is_rule) = ((1u64 << arity) - 1, !relation.is_facts() && !relation.is_target);
        let alone = (0..arity).map(|slot| 1 << slot);
        for inputs in alone
            .clone()
            .chain(alone.filter(|_| is_rule && arity > 2).map(|it| all ^ it))
            .chain([all])
        {
            let role =
                |slot: usize| if inputs >> slot & 1 == 1 { Role::Input } else { Role::Output };
            let slots = (0..arity).map(|slot| (role(slot), mode.slots[slot].1)).collect();
            add_new(&mut self.modes, Mode { slots, ..mode });
        }
    }

    /// Notes the constants at each position, from the examples and from what can be listed.
    pub(super) fn observe(
        &self,
        host: &mut dyn Host,
        examples: &Examples,
        types: &mut Types,
    ) -> Result<()> {
        for position in 0..self.observed.arity {
            types.observe((self.observed, position), examples.all.iter().map(|it| it[position]));
        }
        for &functor in self.background.iter().filter(|&&functor| functor != self.target) {
            let rows = self.list(host, functor)?;
            for position in 0..functor.arity {
                types.observe((functor, position), rows.iter().map(|row| row[position]));
            }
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
        let mut values = types.constants(kind);
        if let Some(name) = types.name_of(kind).and_then(|name| name.cells()[0].as_atom())
            && host.program().user_predicate(Functor::new(name, 1)).is_some()
        {
            values.extend(self.list(host, Functor::new(name, 1))?.concat());
        }
        let mut distinct = FxHashSet::default();
        values.retain(|&value| distinct.insert(value));
        Ok(values)
    }

    /// Gives modes with no directions to these predicates, and to the target if it has no head.
    pub(super) fn add_free_modes(
        &mut self,
        host: &mut dyn Host,
        functors: &[Functor],
        types: &Types,
    ) {
        let mut mode_of = |task: &mut Task, functor: Functor| {
            let goal = host.heap().skeleton(functor);
            let slots = host.heap().args(goal).to_vec();
            let relation = task.add_relation(host, functor, goal, &slots);
            let slots =
                (0..functor.arity).map(|it| (Role::Input, types.at((functor, it)))).collect();
            Mode { relation, slots, recall: usize::MAX, is_negated: false, is_free: true }
        };
        if self.heads.is_empty() {
            let head = mode_of(self, self.target);
            self.heads.push(head);
        }
        let impure = self.impure_predicates();
        self.background.retain(|functor| !impure.contains(functor));
        for &functor in functors.iter().filter(|functor| !impure.contains(functor)) {
            let mode = mode_of(self, functor);
            self.add_body_mode(mode);
        }
    }

    /// Takes what narrows the language: constraints and keys.
    pub(super) fn add_bias(
        &mut self,
        host: &mut dyn Host,
        declarations: &Declarations,
        examples: &Examples,
        types: &mut Types,
    ) -> Result<()> {
        (self.bias, self.constraints) =
            (declarations.bias.clone(), declarations.constraints.clone());
        self.single_types = self.bias.single_types.iter().map(|name| types.named(name)).collect();
        let numeric = self.bias.numeric.iter().flat_map(|numeric| &numeric.types);
        numeric.for_each(|name| _ = types.named(name));
        self.key_types = declarations.key_types.iter().map(|name| types.named(name)).collect();
        self.date_types = declarations.date_types.iter().map(|name| types.named(name)).collect();
        let prune = Functor::named("prune", 1);
        self.has_prune = !declarations.heads.is_empty()
            && !self.background.contains(&prune)
            && host.program().user_predicate(prune).is_some();
        if self.has_prune {
            prepare_reachable(host, prune)?;
        }
        let seeks_keys =
            self.settings.comparisons && !self.is_indirect() && self.key_types.is_empty();
        for slot in (0..self.target.arity).filter(|_| seeks_keys) {
            if self.relations[self.general_head().relation].is_plain
                && self.numbers_examples(host, examples, slot)?
            {
                self.key_slots.push(slot);
            }
        }
        Ok(())
    }

    /// Adds what only a learner of whole programs has: structure, and inventions.
    pub(super) fn add_program_bias(
        &mut self,
        host: &mut dyn Host,
        examples: &Examples,
        types: &mut Types,
    ) -> Result<()> {
        self.add_shapes(examples);
        if !self.bias.clause_constraints.is_empty() {
            prepare_reachable(host, Functor::named("$bias_forbids", 5))?;
        }
        self.add_higher_order(host, types)?;
        let mut names = (1..).map(|number| format!("{}_{number}", self.target.name));
        while self.free_names.len() < MAX_INVENTIONS {
            let name = Atom::try_new(&names.next().unwrap_or_default())?;
            let mut functors = (0..=MAX_INVENTED_ARITY).map(|arity| Functor::new(name, arity));
            if functors.all(|functor| !host.is_defined(functor) || self.replaces.contains(&functor))
            {
                self.free_names.push(name);
            }
        }
        Ok(())
    }

    /// Whether an argument of the target is a number that few examples share, and by which facts
    /// are looked up.
    fn numbers_examples(
        &self,
        host: &mut dyn Host,
        examples: &Examples,
        slot: usize,
    ) -> Result<bool> {
        let distinct: FxHashSet<Value> = examples.all.iter().map(|example| example[slot]).collect();
        let is_whole =
            |&value: &Value| self.values.lock().number(value).is_some_and(|it| it.fract() == 0.0);
        if 4 * distinct.len() < examples.all.len() || !distinct.iter().all(is_whole) {
            return Ok(false);
        }
        let kind = self.general_head().slots[slot].1;
        for mode in &self.modes {
            let relation = &self.relations[mode.relation];
            if relation.is_facts()
                && !relation.is_target
                && mode.slots.first().is_some_and(|it| it.1.fits(kind))
            {
                let rows = self.list(host, relation.functor)?;
                let keys: FxHashSet<Value> =
                    rows.iter().map(|row| row[0]).filter(|it| distinct.contains(it)).collect();
                // A list of all the values is only their type.
                if !keys.is_empty() && (mode.slots.len() > 1 || keys.len() < distinct.len()) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub(super) fn warn_of_unproduced_types(&self, host: &mut dyn Host, types: &Types) {
        let outputs =
            self.modes.iter().flat_map(|mode| &mode.slots).filter(|it| it.0 == Role::Output);
        let heads = self.heads.iter().flat_map(|mode| &mode.slots);
        let mut produced: Vec<Type> = heads.chain(outputs).map(|slot| slot.1).collect();
        let passed = self.higher_order.iter().flat_map(|it| it.closures.iter().chain([&it.call]));
        produced.extend(passed.flat_map(|signature| &signature.kinds));
        for mode in self.modes.iter().filter(|mode| !mode.is_free) {
            for &(_, kind) in mode.slots.iter().filter(|slot| slot.0 == Role::Input) {
                if let Some(name) =
                    types.name_of(kind).filter(|_| !produced.iter().any(|it| it.fits(kind)))
                {
                    let heap = &mut Heap::default();
                    let name = name.load(heap);
                    let (name, functor) =
                        (self.text(heap, name), self.relations[mode.relation].functor);
                    host.warn(&format!(
                        "{functor} takes +{name}, \
                        but neither the head nor any -{name} produces that type"
                    ));
                    produced.push(kind);
                }
            }
        }
    }
}
