//! The constraints of Popper's bias, as demands on a clause. `prelude/bias.pl` finds out what a
//! constraint means by evaluating it on made-up clauses.

use super::add_new;
use super::popper::{Reading, Source, tuple};
use crate::learn::host::Host;
use crate::term::{Cell, Functor, Heap, Record, Result};

/// A `bad_body` rule that holds an argument of a predicate to a variable of the head.
pub struct Pin {
    name: String,
    position: usize,
    variable: usize,
    source: Source,
}

impl Pin {
    /// Reads `bad_body(p, Vars) :- vars(_, Vars), Vars = (A, _), A != 0`.
    pub fn read(source: &Source) -> Option<Pin> {
        let text = source.text.replace(' ', "");
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        match words.filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
            ["bad_body", name, _, "vars", "_", _, _, ref tuple @ .., variable, number]
                if text.ends_with(&format!("{variable}!={number}")) =>
            {
                Some(Pin {
                    name: name.into(),
                    position: tuple.iter().position(|&word| word == variable)?,
                    variable: number.parse().ok()?,
                    source: source.clone(),
                })
            }
            _ => None,
        }
    }
}

impl Reading {
    /// `facts` are those of the file.
    pub(super) fn take_constraints(&mut self, host: &mut dyn Host, facts: &[Cell]) -> Result<()> {
        let mut needed = Vec::new();
        for (source, body) in std::mem::take(&mut self.constraints) {
            let heap = host.heap();
            let head = self.heads[0];
            let untyped = vec!["$untyped".into(); head.arity];
            let head_types = heap.list(tuple(&self.types, head).unwrap_or(&untyped));
            let all_types = Vec::from_iter(self.types.iter().flat_map(|typed| typed.1.clone()));
            let args = [body, heap.list(facts), head_types, heap.list(&all_types), heap.new_var()];
            let goal = heap.compound("$bias_demand", &args);
            let demands = host.answers(args[4], goal)?;
            let (heap, bias) = (host.heap(), &mut self.declarations.bias);
            for &demand in &demands {
                if let Some([kind]) = heap.match_compound(demand, "at_most_one") {
                    add_new(&mut bias.single_types, Record::new(heap, kind));
                } else if let Some([kind]) = heap.match_compound(demand, "at_least_one") {
                    needed.push((source.clone(), Record::new(heap, kind)));
                } else if let Some([argument]) = heap.match_compound(demand, "uses") {
                    bias.used_arguments |= 1 << heap.expect_count(argument)?;
                }
            }
            if demands.is_empty() && !self.take_clause_constraint(host, body, facts)? {
                self.skipped.push(source);
            }
        }
        self.take_pins(host.heap());
        for (source, kind) in needed {
            match self.declarations.bias.single_types.contains(&kind) {
                true => add_new(&mut self.declarations.bias.needed_types, kind),
                false => self.skipped.push(source),
            }
        }
        Ok(())
    }

    /// Says whether the constraint is about one clause at a time.
    fn take_clause_constraint(
        &mut self,
        host: &mut dyn Host,
        body: Cell,
        facts: &[Cell],
    ) -> Result<bool> {
        let heap = host.heap();
        let args = [body, heap.list(facts), heap.new_var()];
        let goal = heap.compound("$bias_is_about_a_clause", &args);
        let template = heap.compound("-", &[body, args[2]]);
        let Some(&constraint) = host.answers(template, goal)?.first() else { return Ok(false) };
        self.declarations.bias.clause_constraints.push(Record::new(host.heap(), constraint));
        Ok(true)
    }

    /// Pins that hold every argument of a type to one variable say that a clause has only that one.
    fn take_pins(&mut self, heap: &Heap) {
        for pin in &self.pins {
            let own = self.types.iter().find(|typed| typed.0.name == pin.name.as_str());
            let kind = own.and_then(|typed| typed.1.get(pin.position)).copied();
            let is_pinned = |functor: &Functor, position| {
                self.pins.iter().any(|other| {
                    functor.name == other.name.as_str()
                        && (other.position, other.variable) == (position, pin.variable)
                })
            };
            let is_everywhere = self.bodies.iter().all(|functor| {
                tuple(&self.types, *functor).is_some_and(|types| {
                    (0..types.len()).all(|at| Some(types[at]) != kind || is_pinned(functor, at))
                })
            });
            match kind.filter(|_| is_everywhere) {
                Some(kind) => {
                    add_new(&mut self.declarations.bias.single_types, Record::new(heap, kind))
                }
                None => self.skipped.push(pin.source.clone()),
            }
        }
    }
}
