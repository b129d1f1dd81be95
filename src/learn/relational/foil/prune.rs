//! Simplifying what was grown: literals that add nothing, and clauses that others make needless.

use fixedbitset::FixedBitSet;

use super::Foil;
use super::bindings::MIN_ACCURACY;
use crate::learn::relational::coverage::Join;
use crate::learn::relational::hypothesis::{Argument, Hypothesis, Literal};
use crate::learn::relational::problem::Task;
use crate::learn::relational::proof::Theory;
use crate::term::Result;

/// A body, and the examples that it covers.
type Covered = (Vec<Literal>, FixedBitSet);

pub fn hypothesis(task: &Task, body: &[Literal]) -> Hypothesis {
    Hypothesis { head: task.general_head().relation, body: delay_tests(task, body.to_vec()) }
}

impl Foil<'_, '_, '_> {
    /// The theory after post-pruning, with its recursive clauses last.
    pub(super) fn pruned_theory(&mut self, clauses: Vec<Covered>) -> Result<Theory> {
        let (task, clauses) = (self.task, self.post_prune(clauses)?);
        let mut bodies =
            drop_redundant(clauses, self.examples.positives, |it| self.is_recursive(it));
        bodies.sort_by_key(|body| self.is_recursive(body));
        Ok(Theory(bodies.iter().map(|body| hypothesis(task, body).to_record(task)).collect()))
    }

    /// Drops, from the end, each literal without which no more negatives are covered.
    pub(super) fn prune_literals(&mut self, body: Vec<Literal>) -> Result<Vec<Literal>> {
        let width = self.task.general_head().slots.len();
        let covered = self.coverage(&body)?;
        let mut excluded: Vec<usize> =
            (self.examples.positives..self.rows.len()).filter(|&number| !covered[number]).collect();
        let mut body = localise_negations(body, width);
        for place in (0..body.len()).rev() {
            let shorter = [&body[..place], &body[place + 1..]].concat();
            if is_well_moded(&shorter, width, &body[place])
                && self.may_learn(&shorter)?
                && self.excludes(&shorter, &mut excluded)?
                && self.terminates(&renumbered(&shorter, width))?
            {
                body = shorter;
            }
        }
        Ok(renumbered(&body, width))
    }

    /// Drops each literal without which the theory as a whole makes no more errors.
    fn post_prune(&mut self, mut clauses: Vec<Covered>) -> Result<Vec<Covered>> {
        let (width, positives) = (self.task.general_head().slots.len(), self.examples.positives);
        // What a recursive clause proves depends on the others, so coverage cannot tell.
        if clauses.iter().any(|clause| self.is_recursive(&clause.0)) {
            return Ok(clauses);
        }
        for at in (0..clauses.len()).rev() {
            let mut body = localise_negations(clauses[at].0.clone(), width);
            for place in (0..body.len()).rev() {
                let shorter = [&body[..place], &body[place + 1..]].concat();
                if shorter.is_empty()
                    || !is_well_moded(&shorter, width, &body[place])
                    || !self.may_learn(&shorter)?
                {
                    continue;
                }
                let covered = self.coverage(&shorter)?;
                let accuracy =
                    covered.count_ones(..positives) as f64 / covered.count_ones(..) as f64;
                let mut gained = covered.clone();
                clauses.iter().for_each(|clause| gained.difference_with(&clause.1));
                if accuracy >= MIN_ACCURACY
                    && gained.count_ones(..positives) >= gained.count_ones(positives..)
                {
                    (body, clauses[at].1) = (shorter, covered);
                }
            }
            clauses[at].0 = renumbered(&body, width);
        }
        Ok(clauses)
    }

    fn excludes(&mut self, body: &[Literal], negatives: &mut [usize]) -> Result<bool> {
        let prover = &mut *self.prover;
        let mut join = Join::new(prover, self.task.general_head().slots.len(), body);
        for &negative in negatives.iter() {
            if self.rows[negative].as_ref().map_or(Ok(false), |row| join.holds(prover, row))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn coverage(&mut self, body: &[Literal]) -> Result<FixedBitSet> {
        let (prover, width) = (&mut *self.prover, self.task.general_head().slots.len());
        let mut join = Join::new(prover, width, body);
        let mut covered = FixedBitSet::with_capacity(self.rows.len());
        for (number, row) in self.rows.iter().enumerate() {
            covered.set(number, row.as_ref().map_or(Ok(false), |row| join.holds(prover, row))?);
        }
        Ok(covered)
    }
}

/// Gives the new variables of each negated literal numbers that no other literal has.
fn localise_negations(mut body: Vec<Literal>, head_width: usize) -> Vec<Literal> {
    let mut next =
        body.iter().flat_map(Literal::variables).max().map_or(0, |last| last + 1).max(head_width);
    let mut known = head_width;
    for literal in &mut body {
        if !literal.is_negated {
            known = literal.variables().fold(known, |known, variable| known.max(variable + 1));
            continue;
        }
        for arg in literal
            .args
            .iter_mut()
            .filter(|arg| arg.variable().is_some_and(|variable| variable >= known))
        {
            *arg = Argument::Variable(next);
            next += 1;
        }
    }
    body
}

/// Numbers the variables as growing does: in order, with those of a negation used again after it.
fn renumbered(body: &[Literal], head_width: usize) -> Vec<Literal> {
    let mut numbers: Vec<usize> = (0..head_width).collect();
    let renumber = |literal: &Literal| {
        let (known, mut literal) = (numbers.len(), literal.clone());
        for arg in &mut literal.args {
            if let Argument::Variable(variable) = arg {
                *variable = numbers.iter().position(|old| old == variable).unwrap_or_else(|| {
                    numbers.push(*variable);
                    numbers.len() - 1
                });
            }
        }
        if literal.is_negated {
            numbers.truncate(known);
        }
        literal
    };
    body.iter().map(renumber).collect()
}

/// Whether, without `dropped`, each literal still finds bound what it needs bound.
fn is_well_moded(body: &[Literal], head_width: usize, dropped: &Literal) -> bool {
    let mut bound: Vec<usize> = (0..head_width).collect();
    body.iter().all(|literal| {
        let lost: Vec<usize> = literal
            .variables()
            .filter(|variable| {
                !bound.contains(variable) && dropped.variables().any(|other| other == *variable)
            })
            .collect();
        let is_repeated =
            |variable: &usize| literal.variables().filter(|other| other == variable).count() > 1;
        let is_sound = lost.iter().all(|variable| {
            !literal.is_negated
                && !is_repeated(variable)
                && literal.input_variables().all(|input| input != *variable)
        });
        bound.extend(literal.variables());
        is_sound
    })
}

/// Drops each clause, the narrowest first, whose positives the others cover.
fn drop_redundant(
    mut clauses: Vec<Covered>,
    positives: usize,
    is_recursive: impl Fn(&[Literal]) -> bool,
) -> Vec<Vec<Literal>> {
    let mut order: Vec<usize> = (0..clauses.len()).collect();
    order.sort_by_key(|&clause| clauses[clause].1.count_ones(..positives));
    for clause in order {
        let own = std::mem::take(&mut clauses[clause].1);
        // A recursive clause was scored on the examples themselves, so it cannot replace its base.
        let may_replace =
            |other: &&Covered| is_recursive(&clauses[clause].0) || !is_recursive(&other.0);
        if !own.ones().take_while(|&example| example < positives).all(|example| {
            clauses.iter().filter(may_replace).any(|other| other.1.contains(example))
        }) {
            clauses[clause].1 = own;
        }
    }
    clauses.into_iter().filter(|clause| !clause.1.is_empty()).map(|clause| clause.0).collect()
}

/// Moves each negation or comparison after the facts that bind its variables. On ground goals this
/// changes nothing, and the clause can then also enumerate its answers.
fn delay_tests(task: &Task, body: Vec<Literal>) -> Vec<Literal> {
    let mut body = localise_negations(body, task.general_head().slots.len());
    let is_test = |literal: &Literal| literal.is_negated || literal.relation.is_comparison();
    let is_facts = |literal: &Literal| {
        task.relations[literal.relation].is_facts() && !task.relations[literal.relation].is_target
    };
    for place in (0..body.len()).rev() {
        if !is_test(&body[place]) {
            continue;
        }
        let first_binder = |variable| {
            body.iter().position(|literal| {
                !is_test(literal) && literal.variables().any(|other| other == variable)
            })
        };
        let last =
            body[place].variables().filter_map(first_binder).max().filter(|&last| last > place);
        if let Some(last) = last.filter(|&last| {
            body[place + 1..=last].iter().all(|literal| is_test(literal) || is_facts(literal))
        }) {
            body[place..=last].rotate_left(1);
        }
    }
    body
}
