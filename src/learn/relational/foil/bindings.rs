//! A clause being grown, with the bindings of its variables that satisfy it.

use super::gain::{Counts, cautious_gain};
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::hypothesis::{Argument, Literal};
use crate::learn::relational::problem::{Coverage, Role, Task, Type};
use crate::learn::relational::proof::{Probe, Prover};
use crate::term::Result;

const MAX_VARIABLES: usize = 52;
const MAX_LITERALS: usize = 90;
/// A clause that still covers negatives is kept only if it is this accurate.
pub const MIN_ACCURACY: f64 = 0.8;

#[derive(Clone, Copy)]
pub struct Variable {
    pub kind: Type,
    /// How many literals lie between it and the head.
    pub depth: usize,
}

#[derive(Clone)]
pub struct Partial {
    pub body: Vec<Literal>,
    pub variables: Vec<Variable>,
    pub positives: Bindings,
    pub negatives: Bindings,
    /// How many positive examples have a binding.
    pub covered: usize,
    /// What the literals cost to describe, and how many were charged.
    pub bits: f64,
    pub charged: usize,
    pub gainless_run: usize,
    /// How many examples there were at the start.
    pub examples: usize,
    /// Only a closed bias bounds FOIL's clauses.
    pub max_variables: usize,
    max_literals: usize,
}

impl Partial {
    pub fn new(task: &Task, positives: Bindings, negatives: Bindings) -> Partial {
        let (head, settings) = (task.general_head(), &task.settings);
        let bounded = |own: usize, biased| if task.bias.is_closed { own.min(biased) } else { own };
        let variables = head.slots.iter().map(|&(_, kind)| Variable { kind, depth: 0 }).collect();
        let examples = positives.len() + negatives.len();
        Partial {
            body: Vec::new(),
            variables,
            covered: positives.len(),
            positives,
            negatives,
            bits: 0.0,
            charged: 0,
            gainless_run: 0,
            examples,
            max_variables: bounded(MAX_VARIABLES, settings.max_variables),
            max_literals: bounded(MAX_LITERALS, settings.clause_length - 1),
        }
    }

    pub fn rows(&self) -> usize {
        self.positives.len() + self.negatives.len()
    }

    pub fn covers_negatives(&self) -> bool {
        self.negatives.len() > 0
    }

    pub fn has_room(&self) -> bool {
        self.body.len() < self.max_literals
    }

    pub fn is_accurate_enough(&self) -> bool {
        let accuracy = self.covered as f64 / (self.covered + self.negatives.examples()) as f64;
        accuracy >= MIN_ACCURACY && !self.body.is_empty()
    }

    /// The gain of a literal that keeps every positive binding and no negative one.
    pub fn greatest_gain(&self) -> f64 {
        self.gain(Counts {
            kept: self.positives.len(),
            positives: self.positives.len(),
            negatives: 0,
        })
    }

    /// Whether the gain is above 0, without the logarithm.
    #[inline]
    pub fn raises_share(&self, after: Counts) -> bool {
        (after.positives as u64 + 1) * self.negatives.len() as u64
            > (self.positives.len() as u64 + 1) * after.negatives as u64
    }

    #[inline]
    pub fn gain(&self, after: Counts) -> f64 {
        let (positives, negatives) = (self.positives.len(), self.negatives.len());
        cautious_gain(Coverage { positives, negatives }, after)
    }

    /// Whether the body has this literal already, with variables for its outputs.
    pub fn has_call(&self, new: &Literal) -> bool {
        let is_fresh = |arg: &Argument| arg.variable().is_some_and(|it| it >= self.variables.len());
        let agree = |(old, new): (&Argument, &Argument)| {
            old == new || (is_fresh(new) && old.variable().is_some())
        };
        let mut calls = self.body.iter().filter(|old| old.relation == new.relation);
        calls.any(|old| !old.is_negated && old.args.iter().zip(&new.args).all(agree))
    }

    pub fn body_with(&self, literal: &Literal) -> Vec<Literal> {
        self.body.iter().chain([literal]).cloned().collect()
    }

    pub fn charge(&mut self, bits: f64) {
        self.bits += bits;
        self.charged += 1;
    }

    pub fn probe(&self, prover: &mut Prover, literal: &Literal) -> Probe {
        prover.probe(literal, |variable| variable < self.variables.len())
    }

    /// Adds a literal, whose new variables are numbered on from the clause's.
    pub fn extend(&mut self, prover: &mut Prover, literal: &Literal) -> Result<()> {
        let probe = self.probe(prover, literal);
        self.positives = self.positives.extended(prover, &probe, usize::MAX)?.unwrap_or_default();
        self.negatives = self.negatives.extended(prover, &probe, usize::MAX)?.unwrap_or_default();
        self.covered = self.positives.examples();
        if !literal.is_negated {
            self.declare_variables(prover.task, literal);
        }
        self.body.push(literal.clone());
        Ok(())
    }

    fn declare_variables(&mut self, task: &Task, literal: &Literal) {
        let known = self.variables.len();
        let depth = 1 + literal
            .variables()
            .filter_map(|variable| self.variables.get(variable))
            .map(|old| old.depth)
            .max()
            .unwrap_or(0);
        let is_new = |arg: &Argument| arg.variable().is_some_and(|variable| variable >= known);
        let fits = |slots: &[(Role, Type)]| {
            slots
                .iter()
                .zip(&literal.args)
                .all(|(slot, arg)| slot.0 == Role::Output || !is_new(arg))
        };
        let mode =
            task.modes.iter().find(|mode| mode.relation == literal.relation && fits(&mode.slots));
        let slots = (0..literal.args.len()).filter(|&slot| is_new(&literal.args[slot]));
        self.variables.extend(slots.map(|slot| Variable {
            kind: mode.map_or(Type::ANY, |mode| mode.slots[slot].1),
            depth,
        }));
    }

    /// Adds literals that each extend every positive binding in exactly one way, leaving out those
    /// whose values the clause already has.
    pub fn extend_by_determinate(
        &mut self,
        prover: &mut Prover,
        literals: &[Literal],
    ) -> Result<()> {
        let known = self.variables.len();
        for literal in literals {
            let (width, mut literal) = (self.variables.len(), literal.clone());
            for arg in &mut literal.args {
                if let Some(new) = arg.variable().filter(|&variable| variable >= known) {
                    *arg = Argument::Variable(new - known + width);
                }
            }
            let probe = self.probe(prover, &literal);
            if width + probe.outputs.len() <= self.max_variables
                && self.has_room()
                && self.binds_new_values(prover, &probe)?
            {
                self.extend(prover, &literal)?;
            }
        }
        Ok(())
    }

    /// Whether some output of a determinate literal differs from each variable in some binding.
    fn binds_new_values(&self, prover: &mut Prover, probe: &Probe) -> Result<bool> {
        let mut twins = vec![(0..self.variables.len()).collect::<Vec<_>>(); probe.outputs.len()];
        for row in self.positives.rows().chain(self.negatives.rows()) {
            let answers = prover.call(probe, row)?;
            if answers.count() == 1 {
                for (twins, &value) in twins.iter_mut().zip(prover.answer(probe, answers, 0)) {
                    twins.retain(|&variable| row[variable] == value);
                }
            }
            if twins.iter().any(Vec::is_empty) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
