//! Arithmetic: the value of an expression.

mod float;
mod function;
mod integer;
mod random;

pub use function::Function;
pub use random::{seed_random, with_generator};

use super::{Atom, Cell, Error, Functor, Heap, Number, Result, Term};

/// An expression nested deeper than this is checked for cycles.
const SUSPICIOUS_DEPTH: usize = 10_000;
const SMALL_DEPTH: usize = 8;

enum Task {
    Evaluate(Cell),
    Apply(Function),
}

impl Heap {
    #[inline]
    pub fn evaluate(&mut self, expression: Cell) -> Result<Number> {
        match self.view(expression) {
            Term::Number(number) => Ok(number),
            _ => match self.evaluate_small(expression, SMALL_DEPTH) {
                Some(value) => Ok(Number::Int(value)),
                None => self.evaluate_tree(expression),
            },
        }
    }

    /// The value of a shallow expression on machine integers, the usual case, by plain recursion.
    fn evaluate_small(&self, expression: Cell, depth: usize) -> Option<i64> {
        let expression = self.deref(expression);
        expression.as_int().or_else(|| {
            let (function, depth) =
                (Function::find(self.functor(expression)?)?, depth.checked_sub(1)?);
            match *self.args(expression) {
                [a] => function.on_ints(self.evaluate_small(a, depth)?, 0),
                [a, b] => {
                    function.on_ints(self.evaluate_small(a, depth)?, self.evaluate_small(b, depth)?)
                }
                _ => None,
            }
        })
    }

    fn evaluate_tree(&mut self, expression: Cell) -> Result<Number> {
        let mut tasks = Vec::with_capacity(8);
        let mut values = Vec::with_capacity(4);
        let mut known_acyclic = false;
        tasks.push(Task::Evaluate(expression));
        while let Some(task) = tasks.pop() {
            match task {
                Task::Evaluate(cell) => self.schedule(cell, &mut tasks, &mut values)?,
                Task::Apply(function) => {
                    let first = values.len() - function.arity();
                    let value = function.apply(self, &values[first..])?;
                    values.truncate(first);
                    values.push(value);
                }
            }
            if tasks.len() > SUSPICIOUS_DEPTH && !known_acyclic {
                self.require_acyclic(expression)?;
                known_acyclic = true;
            }
        }
        Ok(values.pop().expect("an expression leaves one value"))
    }

    fn schedule(
        &mut self,
        cell: Cell,
        tasks: &mut Vec<Task>,
        values: &mut Vec<Number>,
    ) -> Result<()> {
        let functor = match self.view(cell) {
            Term::Var(_) => return Err(Error::instantiation()),
            Term::Number(number) => {
                values.push(number);
                return Ok(());
            }
            // "a" and [X] stand for a character's code in old programs.
            Term::String(text) => {
                let character: char =
                    text.parse().map_err(|_| Error::type_error("evaluable", cell))?;
                values.push(Number::Int(character as i64));
                return Ok(());
            }
            Term::Compound(Atom::DOT, &[only, tail]) if self.deref(tail) == Cell::NIL => {
                tasks.extend([Task::Apply(Function::IDENTITY), Task::Evaluate(only)]);
                return Ok(());
            }
            Term::Atom(name) => Functor::new(name, 0),
            Term::Compound(name, args) => Functor::new(name, args.len()),
        };
        let Some(function) = Function::find(functor) else {
            return Err(Error::type_error("evaluable", self.indicator(functor)));
        };
        tasks.push(Task::Apply(function));
        tasks.extend(self.args(cell).iter().rev().map(|&arg| Task::Evaluate(arg)));
        Ok(())
    }
}
