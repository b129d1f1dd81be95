//! Naming the variable that arithmetic found unbound.

use std::ops::Range;

use super::Diagnostic;
use crate::builtins::Session;
use crate::program::Origin;
use crate::syntax::{Piece, ReadTerm, pieces};
use crate::term::{Functor, Term, Text};

const ADVICE: &str = "goals run from left to right, so an earlier one must bind it";

impl Session {
    /// Notes the first variable that a query evaluates before anything can have bound it.
    pub(crate) fn note_unbound_operand(&mut self, read: &ReadTerm) {
        let heap = &self.machine.heap;
        let mut met = Vec::new();
        let unbound = heap.conjuncts(read.term).into_iter().find_map(|goal| {
            let evaluated = match heap.view(goal) {
                Term::Compound(name, &[_, expression]) if name == "is" => {
                    heap.variables(expression)
                }
                Term::Compound(name, [_, _])
                    if ["<", ">", "=<", ">=", "=:=", "=\\="].contains(&&*name.text()) =>
                {
                    heap.variables(goal)
                }
                _ => Vec::new(),
            };
            let unbound = evaluated.into_iter().find(|variable| !met.contains(variable));
            met.extend(heap.variables(goal));
            unbound.zip(heap.functor(goal))
        });
        self.sources.unbound_in_query = unbound.and_then(|(cell, raiser)| {
            Some((raiser, read.variables.iter().find(|it| it.cell == cell)?.name.clone()))
        });
    }

    /// The instantiation error of an arithmetic goal, if its variable can be found.
    pub(super) fn unbound_operand(&mut self, raiser: Functor) -> Option<Diagnostic> {
        let describe = |raiser: Functor, name: &Text| {
            Diagnostic::error(format!("{raiser}: instantiation error: {name} has no value yet"))
                .help(ADVICE)
        };
        let address = *self.machine.backtrace.first()?;
        let place =
            self.program.origin_of(address).filter(|it| !self.program[it.0].owner.is_library());
        let Some((id, origin)) = place else {
            let in_query = self.sources.unbound_in_query.as_ref().filter(|it| it.0 == raiser);
            return in_query.map(|(_, name)| describe(raiser, name));
        };
        let (name, raiser, occurrence) =
            self.program.evaluated_variable(address, self.machine.unbound_operand)?;
        let Origin::File { file, line } = origin else { return None };
        let file = &self.sources.files[usize::from(file)];
        let text = file.unchanged_text()?;
        let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        let goal = goal_span(&text[start..], &raiser.name.text(), occurrence)?;
        let label = format!("in {}", self.program[id].functor);
        Some(describe(raiser, &name).at(
            &file.name,
            &text,
            start + goal.start..start + goal.end,
            &label,
        ))
    }
}

/// The goal around an occurrence of an infix operator, in the text of a clause.
fn goal_span(clause: &str, operator: &str, occurrence: usize) -> Option<Range<usize>> {
    let all = pieces(clause).take_while(|(piece, _)| *piece != Piece::FullStop);
    let tokens: Vec<Range<usize>> =
        all.filter(|it| it.0 != Piece::Comment).map(|it| it.1).collect();
    let token = |at: usize| &clause[tokens[at].clone()];
    let middle = (0..tokens.len()).filter(|&at| token(at) == operator).nth(occurrence)?;
    let is_inside = |depth: &mut i32, at: usize, inwards: i32| {
        let text = token(at);
        *depth += inwards
            * (i32::from(["(", "[", "{"].contains(&text))
                - i32::from([")", "]", "}"].contains(&text)));
        *depth > 0 || (*depth == 0 && ![",", ";", "|", "->", "*->", ":-", "-->"].contains(&text))
    };
    let (mut left, mut right) = (0, 0);
    let first = (0..middle).rev().take_while(|&at| is_inside(&mut left, at, -1)).last()?;
    let last = (middle..tokens.len()).take_while(|&at| is_inside(&mut right, at, 1)).last()?;
    Some(tokens[first].start..tokens[last].end)
}
