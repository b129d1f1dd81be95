//! What instructions do to registers and the heap. All of it is inlined into the loop.

use std::cmp::Ordering;

use super::processor::Flow;
use crate::compile::{Instr, Orders, Pairs, Reg};
use crate::term::{Cell, Function, Heap, Tag, Trail, deref};

/// The largest integer up to which every one is also a float.
const EXACT_IN_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;

pub struct Registers<'a> {
    pub x: &'a mut [Cell; 256],
    pub cells: &'a mut [Cell],
    pub top: usize,
    pub trail: &'a mut Trail,
}

impl<'a> Registers<'a> {
    #[inline(always)]
    pub fn new(x: &'a mut [Cell; 256], heap: &'a mut Heap) -> Registers<'a> {
        let (top, (cells, trail)) = (heap.top(), heap.parts());
        Registers { x, cells, top, trail }
    }

    #[inline(always)]
    pub fn get(&self, reg: Reg) -> Cell {
        self.x[usize::from(reg)]
    }

    /// The dereferenced term in a register.
    #[inline(always)]
    pub fn read(&self, reg: Reg) -> Cell {
        deref(self.cells, self.get(reg))
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, value: Cell) {
        self.x[usize::from(reg)] = value;
    }

    /// Ends an instruction with its result, if the loop could find that.
    #[inline(always)]
    pub fn assign(&mut self, reg: Reg, result: Option<Cell>) -> Flow {
        let Some(value) = result else { return Flow::Slow };
        self.set(reg, value);
        Flow::Next
    }

    #[inline(always)]
    pub fn copy(&mut self, pairs: &Pairs) {
        pairs.for_each(|to, from| self.set(to, self.get(from)));
    }

    #[inline(always)]
    pub fn has_room(&self, cells: usize) -> bool {
        self.cells.len().checked_sub(self.top).is_some_and(|room| cells <= room)
    }

    /// Adds cells to the heap, and gives the address of the first.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, cells: [Cell; N]) -> usize {
        let start = self.top;
        self.top += N;
        self.cells[start..self.top].copy_from_slice(&cells);
        start
    }

    /// Puts a new variable in a register, and gives it.
    #[inline(always)]
    pub fn put_variable(&mut self, reg: Reg) -> Cell {
        let variable = Cell::var(self.top);
        self.cells[self.top] = variable;
        self.top += 1;
        self.set(reg, variable);
        variable
    }

    /// Puts the tail of a list cell in a register, and gives its head.
    #[inline(always)]
    pub fn split(&mut self, list: Cell, tail: Reg) -> Cell {
        let rest = self.cells[list.address() + 1];
        let head = self.cells[list.address()];
        self.set(tail, rest);
        head
    }

    #[inline(always)]
    pub fn unify(&mut self, a: Cell, b: Cell) -> bool {
        self.trail.unify(self.cells, a, b)
    }

    #[inline(always)]
    pub fn unify_constant(&mut self, term: Cell, constant: Cell) -> bool {
        self.trail.unify_constant(self.cells, term, constant)
    }

    /// The argument of a dereferenced structure, if `position` is an integer and it has one there.
    #[inline(always)]
    pub fn argument(&self, position: Cell, term: Cell) -> Option<Cell> {
        let position = position.as_int().filter(|_| term.is(Tag::Struct))? as usize;
        let arity = self.cells[term.address()].functor().arity;
        (1..=arity).contains(&position).then(|| self.cells[term.address() + position])
    }

    /// Binds `term`, if it is a variable, to the next term to be built on the heap.
    #[inline(always)]
    fn bind_to_next(&mut self, term: Cell, tag: Tag) -> bool {
        if term.is_var() {
            self.trail.bind(self.cells, term, Cell::pointer(tag, self.top));
        }
        term.is_var()
    }

    /// Binds `term`, if it is a variable, to `[head|Tail]`, with the new `Tail` in a register.
    #[inline(always)]
    pub fn bind_to_list(&mut self, term: Cell, head: Cell, tail: Reg) -> bool {
        if !term.is_var() {
            return false;
        }
        let rest = Cell::var(self.top + 1);
        let list = Cell::pointer(Tag::List, self.push([head, rest]));
        self.trail.bind(self.cells, term, list);
        self.set(tail, rest);
        true
    }

    #[inline(always)]
    pub fn get_list(&mut self, reg: Reg, operands: &[Instr]) -> bool {
        let term = self.read(reg);
        if term.is(Tag::List) {
            return self.read_operands(term.address(), operands);
        }
        if !self.bind_to_next(term, Tag::List) {
            return false;
        }
        self.write_operands(operands);
        true
    }

    #[inline(always)]
    pub fn get_structure(&mut self, reg: Reg, header: Cell, operands: &[Instr]) -> bool {
        let term = self.read(reg);
        if term.is(Tag::Struct) {
            return self.cells[term.address()] == header
                && self.read_operands(term.address() + 1, operands);
        }
        if !self.bind_to_next(term, Tag::Struct) {
            return false;
        }
        self.push([header]);
        self.write_operands(operands);
        true
    }

    /// Puts the arguments of a structure in registers, if it has this header.
    #[inline(always)]
    pub fn read_variables(&mut self, structure: Cell, header: Cell, args: &[Reg; 6]) -> bool {
        if self.cells[structure.address()] != header {
            return false;
        }
        for (index, &arg) in args.iter().enumerate() {
            self.set(arg, self.cells[structure.address() + 1 + index]);
            if index + 1 == header.functor().arity {
                break;
            }
        }
        true
    }

    /// Binds `term`, if it is a variable, to a structure of new variables, which go in registers.
    #[inline(always)]
    pub fn bind_to_structure(&mut self, term: Cell, header: Cell, args: &[Reg; 6]) -> bool {
        if !self.bind_to_next(term, Tag::Struct) {
            return false;
        }
        self.push([header]);
        for &arg in args.iter().take(header.functor().arity) {
            self.put_variable(arg);
        }
        true
    }

    /// Read mode: matches the operands with the arguments from `start` on.
    #[inline(always)]
    fn read_operands(&mut self, start: usize, operands: &[Instr]) -> bool {
        for (address, operand) in (start..).zip(operands) {
            let arg = self.cells[address];
            let matches = match *operand {
                Instr::UnifyVariable(reg) => {
                    self.set(reg, arg);
                    true
                }
                Instr::UnifyValue(reg) => self.unify(arg, self.get(reg)),
                Instr::UnifyConstant(constant) => self.unify_constant(arg, constant),
                _ => false,
            };
            if !matches {
                return false;
            }
        }
        true
    }

    /// Write mode: builds the operands on the heap.
    #[inline(always)]
    pub fn write_operands(&mut self, operands: &[Instr]) {
        let start = self.top;
        self.top += operands.len();
        for ((cell, operand), address) in self.cells[start..].iter_mut().zip(operands).zip(start..)
        {
            *cell = match *operand {
                Instr::UnifyValue(reg) => self.x[usize::from(reg)],
                Instr::UnifyVariable(reg) => {
                    self.x[usize::from(reg)] = Cell::var(address);
                    Cell::var(address)
                }
                Instr::UnifyConstant(constant) => constant,
                _ => Cell::NIL,
            };
        }
    }

    #[inline(always)]
    pub fn apply(&mut self, function: Function, reg: Reg, a: Cell, b: Cell) -> Flow {
        let result = self.compute(function, a, b);
        self.assign(reg, result)
    }

    /// Applies a function to dereferenced small integers or floats, if that is quick.
    #[inline(always)]
    fn compute(&mut self, function: Function, a: Cell, b: Cell) -> Option<Cell> {
        if a.is(Tag::Int) && b.is(Tag::Int) {
            return match function {
                Function::ADD => a.int_add(b),
                Function::SUBTRACT => a.int_subtract(b),
                Function::MULTIPLY => a.int_multiply(b),
                _ => function.on_ints(a.int_value(), b.int_value()).and_then(Cell::try_int),
            };
        }
        let result = compute_floats(self.cells, function, a, b).filter(|_| self.has_room(2))?;
        Some(Cell::pointer(Tag::Boxed, self.push(Cell::float_box(result))))
    }

    /// Compares dereferenced small integers or floats, if that is quick.
    #[inline(always)]
    pub fn compare(&self, a: Cell, b: Cell, accept: Orders) -> Option<bool> {
        if a.is(Tag::Int) && b.is(Tag::Int) {
            return Some(accept.holds(Some((a.bits() as i64).cmp(&(b.bits() as i64)))));
        }
        compare_floats(self.cells, a, b).map(|order| accept.holds(Some(order)))
    }

    /// Tests the order of dereferenced terms, if that needs no look inside them.
    #[inline(always)]
    pub fn compare_simple_terms(&self, a: Cell, b: Cell, accept: Orders) -> Option<bool> {
        if a == b || (a.is(Tag::Int) && b.is(Tag::Int)) {
            return Some(accept.holds(Some(a.int_value().cmp(&b.int_value()))));
        }
        let are_different = a.tag() != b.tag() || !(a.is_compound() || a.is(Tag::Boxed));
        let holds = accept.holds(Some(Ordering::Less));
        (are_different && holds == accept.holds(Some(Ordering::Greater))).then_some(holds)
    }
}

#[inline(always)]
fn to_float(cells: &[Cell], number: Cell) -> Option<f64> {
    let exact = number.as_int().filter(|value| value.unsigned_abs() <= EXACT_IN_FLOAT);
    exact.map(|value| value as f64).or_else(|| number.as_float(cells))
}

#[cold]
#[inline(never)]
fn compute_floats(cells: &[Cell], function: Function, a: Cell, b: Cell) -> Option<f64> {
    function.on_floats(to_float(cells, a)?, to_float(cells, b)?)
}

#[cold]
#[inline(never)]
fn compare_floats(cells: &[Cell], a: Cell, b: Cell) -> Option<Ordering> {
    to_float(cells, a)?.partial_cmp(&to_float(cells, b)?)
}
