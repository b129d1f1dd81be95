//! Saturation: the most specific clause that the modes allow for one example.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use crate::learn::relational::hypothesis::{Argument, Arguments, Hypothesis, Literal, RelationId};
use crate::learn::relational::problem::{Mode, Role, Task, Type};
use crate::learn::relational::proof::{Prover, Value};
use crate::term::Result;

/// Saturation stops at this many literals.
const MAX_LITERALS: usize = 5000;
pub const CUT_SHORT: &str = "a bottom clause was cut short at 5,000 literals, \
    so some clauses were not tried. Lower i or a recall, or narrow the types.";
/// How many ways to fill one mode's inputs are tried in one layer.
const MAX_CALLS: usize = 50_000;

pub struct Bottom {
    /// The number of the head's mode.
    pub head: usize,
    /// The head's variables are distinct, and equalities among these say which are the same. The
    /// first `fixed` give the head its constants, and belong to every clause.
    pub literals: Vec<Literal>,
    pub fixed: usize,
    pub is_cut_short: bool,
    /// How many calls, and how many variables as their inputs, saturation has considered.
    pub steps: usize,
    /// The example's value for each variable.
    values: Vec<Value>,
    pub kinds: Vec<Type>,
    /// The layer from which each variable may be an input.
    layers: Vec<usize>,
    by_value: FxHashMap<Value, Vec<usize>>,
    seen: FxHashSet<(RelationId, Arguments, bool)>,
}

impl Bottom {
    /// `row` has the example's value for each slot of the head. If `assumes_recursion`, a recursive
    /// call that gives the head's own outputs is included untested, for the search to judge.
    pub fn saturate(
        prover: &mut Prover,
        head: usize,
        row: &[Value],
        depth: usize,
        assumes_recursion: bool,
    ) -> Result<Bottom> {
        let task = prover.task;
        let (literals, values, kinds, layers, by_value, seen) = Default::default();
        let mut bottom = Bottom {
            head,
            literals,
            fixed: 0,
            is_cut_short: false,
            steps: 0,
            values,
            kinds,
            layers,
            by_value,
            seen,
        };
        bottom.add_head(&task.heads[head], row);
        // Each layer takes a variable.
        let inputs = task.heads[head].slots.iter().filter(|slot| slot.0 == Role::Input).count();
        let deepest = task.settings.max_variables.saturating_sub(inputs).saturating_add(1);
        for layer in 0..depth.min(deepest) {
            for mode in &task.modes {
                for args in bottom.calls(mode, layer) {
                    if bottom.literals.len() >= MAX_LITERALS {
                        bottom.is_cut_short = true;
                        return Ok(bottom);
                    }
                    bottom.call(prover, mode, &args, layer)?;
                    if assumes_recursion && task.relations[mode.relation].is_target {
                        bottom.assume(task, mode, &args);
                    }
                }
            }
        }
        Ok(bottom)
    }

    pub fn variables(&self) -> usize {
        self.values.len()
    }

    pub fn hypothesis(&self, task: &Task, literals: impl IntoIterator<Item = usize>) -> Hypothesis {
        let body = literals.into_iter().map(|literal| self.literals[literal].clone()).collect();
        Hypothesis { head: task.heads[self.head].relation, body }
    }

    pub fn whole(&self, task: &Task) -> Hypothesis {
        self.hypothesis(task, 0..self.literals.len())
    }

    fn add_head(&mut self, head: &Mode, row: &[Value]) {
        let mut equalities = Vec::new();
        for (variable, (&(role, kind), &value)) in head.slots.iter().zip(row).enumerate() {
            if role == Role::Constant {
                self.literals.push(Literal {
                    inputs: 0,
                    ..Literal::test(RelationId::EQUAL, variable, Argument::Constant(value))
                });
                self.add_variable(value, kind, usize::MAX);
                self.by_value.entry(value).or_default().pop();
                continue;
            }
            for twin in self.variables_for(value, kind) {
                // An output of the head may get its value from an input.
                let (from, to) = if head.slots[twin].0 == Role::Input {
                    (twin, variable)
                } else {
                    (variable, twin)
                };
                equalities.push(Literal {
                    inputs: 0b01,
                    ..Literal::test(RelationId::EQUAL, from, Argument::Variable(to))
                });
            }
            self.add_variable(value, kind, if role == Role::Input { 0 } else { usize::MAX });
        }
        self.fixed = self.literals.len();
        self.literals.extend(equalities);
    }

    fn add_variable(&mut self, value: Value, kind: Type, layer: usize) -> usize {
        self.by_value.entry(value).or_default().push(self.values.len());
        self.values.push(value);
        self.kinds.push(kind);
        self.layers.push(layer);
        self.values.len() - 1
    }

    fn variables_for(&self, value: Value, kind: Type) -> Vec<usize> {
        self.by_value
            .get(&value)
            .into_iter()
            .flatten()
            .copied()
            .filter(|&variable| self.kinds[variable].fits(kind))
            .collect()
    }

    /// The ways to fill a mode's inputs that use a variable of the newest layer.
    fn calls(&mut self, mode: &Mode, layer: usize) -> Vec<Arguments> {
        let mut calls = mode.fillings(MAX_CALLS, |slot, role, kind| match role {
            Role::Input => {
                let usable = (0..self.variables()).filter(|&variable| {
                    self.layers[variable] <= layer && self.kinds[variable].fits(kind)
                });
                usable.map(Argument::Variable).collect()
            }
            _ => smallvec![Argument::Variable(usize::MAX - slot)],
        });
        self.steps += calls.len() + self.variables() / 16;
        calls.retain(|args| {
            args.iter().filter_map(|arg| self.layers.get(arg.variable()?)).max().unwrap_or(&0)
                == &layer
        });
        calls
    }

    /// Adds a literal for each answer of a call, up to the mode's recall.
    fn call(
        &mut self,
        prover: &mut Prover,
        mode: &Mode,
        args: &[Argument],
        layer: usize,
    ) -> Result<()> {
        let task = prover.task;
        if task.relations[mode.relation].is_lazy && !mode.is_negated {
            self.add_lazy(task, mode, args);
            return Ok(());
        }
        let probe =
            prover.probe(&mode.literal(args.into()), |variable| variable < self.variables());
        let answers = prover.call(&probe, &self.values)?;
        if mode.is_negated {
            if answers.are_none() && !mode.has(Role::Constant) {
                // The outputs of a negation are its own.
                let own = |(arg, slot): (&Argument, &(Role, Type))| {
                    if slot.0 == Role::Input {
                        *arg
                    } else {
                        Argument::Variable(self.add_private_variable())
                    }
                };
                let args = args.iter().zip(&mode.slots).map(own).collect();
                self.add_literal(prover.task, mode, args);
            }
            return Ok(());
        }
        let mut recalled = 0;
        for index in 0..answers.count() {
            if recalled == mode.recall || self.literals.len() >= MAX_LITERALS {
                break;
            }
            if self.has_second_of_a_type(task, mode, prover.answer(&probe, answers, index)) {
                continue;
            }
            recalled += 1;
            let mut outputs = prover.answer(&probe, answers, index).iter().copied();
            let fillings = mode.fillings(MAX_LITERALS, |slot, role, kind| {
                match (role, (role != Role::Input).then(|| outputs.next()).flatten()) {
                    (Role::Constant, Some(value)) => smallvec![Argument::Constant(value)],
                    (Role::Output, Some(value)) => self.outputs_for(value, kind, layer + 1),
                    _ => smallvec![args[slot]],
                }
            });
            fillings.into_iter().for_each(|args| self.add_literal(prover.task, mode, args));
        }
        Ok(())
    }

    /// Whether an answer needs a new variable of a type of which the head has the only one.
    fn has_second_of_a_type(&self, task: &Task, mode: &Mode, answer: &[Value]) -> bool {
        let head = &task.heads[self.head].slots;
        let is_second = |(&(role, kind), &value): (&(Role, Type), &Value)| {
            role == Role::Output
                && task.single_types.contains(&kind)
                && head.iter().any(|slot| slot.1 == kind)
                && self.variables_for(value, kind).is_empty()
        };
        mode.slots.iter().filter(|slot| slot.0 != Role::Input).zip(answer).any(is_second)
    }

    /// A lazy literal is not called yet. Until the search does so, its constants are `[]`.
    fn add_lazy(&mut self, task: &Task, mode: &Mode, args: &[Argument]) {
        let fill = |(arg, slot): (&Argument, &(Role, Type))| match slot.0 {
            Role::Input => *arg,
            Role::Output => Argument::Variable(self.add_private_variable()),
            Role::Constant => Argument::Constant(task.base_constants[0]),
        };
        let args = args.iter().zip(&mode.slots).map(fill).collect();
        self.add_literal(task, mode, args);
    }

    fn add_private_variable(&mut self) -> usize {
        self.values.push(0);
        self.kinds.push(Type::ANY);
        self.layers.push(usize::MAX);
        self.values.len() - 1
    }

    /// The variables that stand for a value which a literal has produced.
    fn outputs_for(&mut self, value: Value, kind: Type, layer: usize) -> Arguments {
        let mut variables = self.variables_for(value, kind);
        if variables.is_empty() {
            variables.push(self.add_variable(value, kind, layer));
        }
        variables
            .iter()
            .for_each(|&variable| self.layers[variable] = self.layers[variable].min(layer));
        variables.into_iter().map(Argument::Variable).collect()
    }

    /// Adds the recursive call whose outputs are the head's.
    fn assume(&mut self, task: &Task, mode: &Mode, args: &[Argument]) {
        if mode.relation == task.heads[self.head].relation
            && !mode.is_negated
            && !mode.has(Role::Constant)
        {
            let own = |(slot, &arg): (usize, &Argument)| {
                if mode.slots[slot].0 == Role::Input { arg } else { Argument::Variable(slot) }
            };
            self.add_literal(task, mode, args.iter().enumerate().map(own).collect());
        }
    }

    fn add_literal(&mut self, task: &Task, mode: &Mode, args: Arguments) {
        let repeats_head =
            |(slot, arg): (usize, &Argument)| arg.value(&self.values) == self.values[slot];
        let is_circular = mode.relation == task.heads[self.head].relation
            && args.iter().enumerate().all(repeats_head);
        let is_trivial = mode.relation == RelationId::EQUAL && args[0] == args[1];
        let (relation, mut key) = (&task.relations[mode.relation], args.clone());
        if relation.is_commutative || relation.is_symmetric {
            let may_swap = |&slot: &usize| {
                args[slot].variable().is_some()
                    && (relation.is_symmetric || mode.slots[slot].0 == Role::Input)
            };
            let slots: Vec<usize> = (0..args.len()).filter(may_swap).collect();
            let mut sorted = slots.clone();
            sorted.sort_by_key(|&slot| args[slot].variable());
            slots.iter().zip(sorted).for_each(|(&slot, from)| key[slot] = args[from]);
        }
        if !is_circular && !is_trivial && self.seen.insert((mode.relation, key, mode.is_negated)) {
            self.literals.push(mode.literal(args));
        }
    }
}
