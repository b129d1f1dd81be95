//! Boolean formulas, and how nearly an assignment satisfies one.

use super::genes::Objective;
use crate::learn::table::symbol::Dictionary;
use crate::term::{Atom, Cell, Error, Heap, Result, Term};

/// A small term that shares its parts can stand for a vast formula.
const MAX_PARTS: usize = 10_000_000;

pub struct Formula {
    /// In the order in which they first occur.
    pub atoms: Dictionary,
    /// Each operator stands before its operands.
    steps: Vec<Operation>,
    stack: Vec<f64>,
}

#[derive(Clone, Copy)]
enum Operation {
    Atom(usize),
    Not,
    /// With this many operands.
    And(usize),
    Or(usize),
}

impl Formula {
    pub fn new(heap: &Heap, formula: Cell) -> Result<Formula> {
        Formula::read(heap, formula, false)
    }

    /// With negations moved in to the atoms. Only then has every solution a fitness of 1.
    pub fn normalised(heap: &Heap, formula: Cell) -> Result<Formula> {
        Formula::read(heap, formula, true)
    }

    fn read(heap: &Heap, formula: Cell, normalises: bool) -> Result<Formula> {
        heap.require_acyclic(formula)?;
        let (mut atoms, mut steps) = (Dictionary::default(), Vec::new());
        // A part, whether it is negated, and the step whose operand it is.
        let mut pending: Vec<(Cell, bool, Option<usize>)> = vec![(formula, false, None)];
        for _ in 0..MAX_PARTS {
            let Some((part, is_negated, parent)) = pending.pop() else {
                return Ok(Formula { atoms, steps, stack: Vec::new() });
            };
            let mut add = |step: Operation| {
                match (parent.map(|at| &mut steps[at]), step) {
                    (Some(Operation::And(_)), Operation::And(_))
                    | (Some(Operation::Or(_)), Operation::Or(_)) => {
                        return parent;
                    }
                    (Some(Operation::And(operands) | Operation::Or(operands)), _) => *operands += 1,
                    _ => {}
                }
                steps.push(step);
                Some(steps.len() - 1)
            };
            match heap.view(part) {
                Term::Compound(Atom::NOT_PROVABLE, &[inner]) if normalises => {
                    pending.push((inner, !is_negated, parent))
                }
                Term::Compound(Atom::NOT_PROVABLE, &[inner]) => {
                    pending.push((inner, false, add(Operation::Not)))
                }
                Term::Compound(name @ (Atom::COMMA | Atom::SEMICOLON), &[left, right]) => {
                    let parent = add(if (name == Atom::COMMA) != is_negated {
                        Operation::And(0)
                    } else {
                        Operation::Or(0)
                    });
                    pending.extend([(right, is_negated, parent), (left, is_negated, parent)]);
                }
                Term::Atom(_) if is_negated => pending.push((part, false, add(Operation::Not))),
                Term::Atom(_) => _ = add(Operation::Atom(atoms.add_term(heap, part) as usize)),
                _ => {
                    let cause = "a formula is made of atoms, (A, B), (A ; B) and \\+ A";
                    return Err(heap.mismatch("formula", part).because(cause));
                }
            }
        }
        Err(Error::resource("memory").because(format!("a formula may have {MAX_PARTS} parts")))
    }
}

/// The genes are the atoms' values, 0 or 1.
impl Objective for Formula {
    fn fitness(&mut self, genes: &[usize]) -> Result<f64> {
        let stack = &mut self.stack;
        stack.clear();
        for &step in self.steps.iter().rev() {
            let value = match step {
                Operation::Atom(atom) => genes[atom] as f64,
                Operation::Not => 1.0 - stack.pop().unwrap_or(0.0),
                Operation::And(count) => {
                    stack.drain(stack.len() - count..).sum::<f64>() / count as f64
                }
                Operation::Or(count) => stack.drain(stack.len() - count..).fold(0.0, f64::max),
            };
            stack.push(value);
        }
        Ok(stack[0])
    }

    fn text(&mut self, genes: &[usize]) -> String {
        genes.iter().map(usize::to_string).collect()
    }
}
