//! Lowering arithmetic, so that an expression is computed without being built.

use super::{Lowered, Lowering};
use crate::compile::ir::Virtual;
use crate::compile::{Instr, Orders};
use crate::term::{Cell, Function};

impl Lowering<'_> {
    pub(super) fn is(&mut self, result: Cell, expression: Cell) -> Lowered {
        let goal = [result, expression];
        let mut value = self.expression(expression, goal)?;
        if self.function(expression).is_none() && self.heap.as_number(expression).is_none() {
            self.evaluated.push([goal, [expression; 2]]);
            value = self.apply(Function::IDENTITY, value, value);
        }
        self.get(value, result)
    }

    pub(super) fn compare(&mut self, accept: Orders, a: Cell, b: Cell) -> Lowered {
        let goal = [a, b];
        let (a, otherwise) = (self.expression(a, goal)?, self.otherwise);
        if let Some(b) = self.integer(b) {
            self.effect([a], |[a]| Instr::CompareConstant { a, accept, otherwise, b });
        } else {
            let b = self.expression(b, goal)?;
            self.effect([a, b], |[a, b]| Instr::Compare { a, b, accept, otherwise });
        }
        self.evaluated.push([goal, goal]);
        Ok(())
    }

    /// A register with the value of `term`, or with a term for the next instruction to evaluate.
    fn expression(&mut self, term: Cell, goal: [Cell; 2]) -> Lowered<Virtual> {
        let Some(function) = self.function(term) else { return self.put(term) };
        let args = self.heap.args(term);
        let (mut a, mut b) = (args[0], args[args.len() - 1]);
        if matches!(function, Function::ADD | Function::MULTIPLY) && self.integer(a).is_some() {
            (a, b) = (b, a);
        }
        let (operands, is_unary) = ([a, b], args.len() == 1);
        let a = self.nested(|this| this.expression(a, goal))?;
        let Some(b) = self.integer(b).filter(|_| !is_unary) else {
            let b = if is_unary { a } else { self.nested(|this| this.expression(b, goal))? };
            self.evaluated.push([goal, operands]);
            return Ok(self.apply(function, a, b));
        };
        self.evaluated.push([goal, operands]);
        Ok(self.value([a], |reg, [a]| match (function, Cell::try_int(-b.int_value())) {
            (Function::ADD, _) => Instr::AddConstant { reg, a, b },
            // -0.0 - 0 is not -0.0 + 0.
            (Function::SUBTRACT, Some(b)) if b != Cell::int(0) => Instr::AddConstant { reg, a, b },
            _ => Instr::ApplyConstant { function, reg, a, b },
        }))
    }

    fn apply(&mut self, function: Function, a: Virtual, b: Virtual) -> Virtual {
        self.value([a, b], |reg, [a, b]| match function {
            Function::ADD => Instr::Add { reg, a, b },
            Function::SUBTRACT => Instr::Subtract { reg, a, b },
            _ => Instr::Apply { function, reg, a, b },
        })
    }

    fn function(&self, term: Cell) -> Option<Function> {
        self.heap.functor(term).filter(|functor| functor.arity > 0).and_then(Function::find)
    }

    fn integer(&self, term: Cell) -> Option<Cell> {
        self.constant(term).filter(|cell| cell.as_int().is_some())
    }
}
