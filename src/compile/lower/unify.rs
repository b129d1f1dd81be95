//! Lowering terms: `get` unifies a register with one, and `put` builds one.

use super::{Lowered, Lowering};
use crate::compile::ir::{Template, TooLarge, Virtual};
use crate::compile::{Instr, Orders};
use crate::term::{Cell, Functor, Record, Tag};

/// A ground term with more subterms than this is copied from a record, not built by instructions.
const LARGE_TO_BUILD: usize = 6;
/// Matching by instructions can fail early and builds nothing, so it pays for larger terms.
const LARGE_TO_MATCH: usize = 40;
const MAX_OPERANDS: usize = 250;

/// An argument of a structure, as its instruction will see it.
#[derive(Clone, Copy)]
enum Operand {
    Constant(Cell),
    Value(Virtual),
    /// A variable of the clause, which may be met here first.
    Variable(Cell),
    /// A register for an argument that is matched afterwards.
    Later(Virtual),
}

impl Lowering<'_> {
    pub(super) fn unify(&mut self, a: Cell, b: Cell) -> Lowered {
        let (a, b) = (self.heap.deref(a), self.heap.deref(b));
        let is_new = |term: Cell| term.is_var() && self.register(term).is_none();
        let (built, matched) =
            if is_new(a) || (self.register(b).is_some() && !a.is_var()) { (b, a) } else { (a, b) };
        let value = self.put(built)?;
        self.get(value, matched)
    }

    pub(super) fn compare_terms(&mut self, accept: Orders, a: Cell, b: Cell) -> Lowered {
        let (a, otherwise) = (self.put(a)?, self.otherwise);
        match self.constant(b) {
            Some(constant) if accept == Orders::EQUAL || accept == Orders::UNEQUAL => {
                let expected = accept == Orders::EQUAL;
                self.effect([a], |[reg]| Instr::IsConstant { reg, expected, otherwise, constant });
            }
            _ => {
                let b = self.put(b)?;
                self.effect([a, b], |[a, b]| Instr::CompareTerms { a, b, accept, otherwise });
            }
        }
        Ok(())
    }

    pub(super) fn get(&mut self, value: Virtual, term: Cell) -> Lowered {
        let term = self.heap.deref(term);
        if let Some(constant) = self.constant(term) {
            self.binding([value], |[reg]| Instr::GetConstant { reg, constant });
        } else if term.is_var() && self.register(term).is_none() {
            self.variables.insert(term.address(), value);
        } else if let Some(functor) = self.structure(term, LARGE_TO_MATCH) {
            self.nested(|this| this.get_structure(value, functor, term))?;
        } else if term.is_compound() {
            let record = self.out.record(Record::new(self.heap, term));
            self.binding([value], |[reg]| Instr::GetRecord { reg, record });
        } else {
            let other = self.put(term)?;
            self.binding([value, other], |[reg, other]| Instr::GetValue { reg, other });
            self.check_occurs(other);
        }
        Ok(())
    }

    fn get_structure(&mut self, value: Virtual, functor: Functor, term: Cell) -> Lowered {
        let args = self.heap.args(term);
        let operands = self.operands(args, |this, _| Ok(Operand::Later(this.fresh())))?;
        let header = Cell::header(functor);
        self.binding([value], |[reg]| match functor {
            Functor::LIST => Instr::GetList { reg },
            _ => Instr::GetStructure { reg, header },
        });
        self.emit_operands(&operands).into_iter().for_each(|value| self.check_occurs(value));
        for (operand, &arg) in operands.into_iter().zip(args) {
            if let Operand::Later(value) = operand {
                self.get(value, arg)?;
            }
        }
        Ok(())
    }

    pub(super) fn put(&mut self, term: Cell) -> Lowered<Virtual> {
        let term = self.heap.deref(term);
        if let Some(constant) = self.constant(term) {
            return Ok(self.removable(|reg| Instr::PutConstant { reg, constant }));
        }
        if term.is_var() {
            let value = self.register(term).unwrap_or_else(|| self.new_variable());
            self.variables.insert(term.address(), value);
            return Ok(value);
        }
        let Some(functor) = self.structure(term, LARGE_TO_BUILD) else {
            let record = self.out.record(Record::new(self.heap, term));
            return Ok(self.removable(|reg| Instr::PutRecord { reg, record }));
        };
        let inner = |this: &mut Self, arg| Ok(Operand::Value(this.nested(|this| this.put(arg))?));
        let operands = self.operands(self.heap.args(term), inner)?;
        let header = Cell::header(functor);
        let result = self.value([], |reg, []| match functor {
            Functor::LIST => Instr::PutList { reg },
            _ => Instr::PutStructure { reg, header },
        });
        self.emit_operands(&operands);
        Ok(result)
    }

    /// Sorts the arguments of a structure, leaving those that are not simple to `inner`.
    fn operands(
        &mut self,
        args: &[Cell],
        inner: impl Fn(&mut Self, Cell) -> Lowered<Operand>,
    ) -> Lowered<Vec<Operand>> {
        if args.len() > MAX_OPERANDS {
            return Err(TooLarge);
        }
        let operands = args.iter().map(|&arg| match self.heap.deref(arg) {
            variable if variable.is_var() => Ok(Operand::Variable(variable)),
            constant if !constant.is_pointer() => Ok(Operand::Constant(constant)),
            term => inner(self, term),
        });
        let operands: Vec<Operand> = operands.collect::<Lowered<_>>()?;
        // No load from the frame may come between an instruction and its operands.
        let uses = operands.iter().filter_map(|operand| match *operand {
            Operand::Value(value) => Some(value),
            Operand::Variable(variable) => self.register(variable),
            _ => None,
        });
        let uses = uses.collect();
        self.template(None, uses, None);
        Ok(operands)
    }

    /// Only a variable that was met before can close a cycle.
    fn check_occurs(&mut self, value: Virtual) {
        if let Some(check) = self.occurs_check {
            self.builtin(check, vec![value]);
        }
    }

    /// Gives the registers that the operands read.
    fn emit_operands(&mut self, operands: &[Operand]) -> Vec<Virtual> {
        let mut values = Vec::new();
        for &operand in operands {
            let operand = match operand {
                Operand::Variable(variable) => {
                    self.register(variable).map_or(operand, Operand::Value)
                }
                _ => operand,
            };
            match operand {
                Operand::Constant(constant) => self.effect([], |[]| Instr::UnifyConstant(constant)),
                Operand::Value(value) => {
                    self.effect([value], |[reg]| Instr::UnifyValue(reg));
                    values.push(value);
                }
                Operand::Later(value) => {
                    let instr = Instr::UnifyVariable(Template::RESULT);
                    self.template(Some(instr), Vec::new(), Some(value));
                }
                Operand::Variable(variable) => {
                    let value = self.value([], |reg, []| Instr::UnifyVariable(reg));
                    self.variables.insert(variable.address(), value);
                }
            }
        }
        values
    }

    /// The register of a dereferenced term, if it is a variable that has been met.
    fn register(&self, term: Cell) -> Option<Virtual> {
        self.variables.get(&term.address()).copied().filter(|_| term.is(Tag::Var))
    }

    /// The functor of a compound term, unless it is ground and has over `large` subterms.
    fn structure(&self, term: Cell, large: usize) -> Option<Functor> {
        let is_record = self.heap.subterms(term).nth(large).is_some() && self.heap.is_ground(term);
        self.heap.functor(term).filter(|_| !is_record)
    }
}
