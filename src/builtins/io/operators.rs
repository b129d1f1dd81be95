//! Changing how terms are read: operators and character conversions.

use super::expect_options;
use crate::builtins::text::expect_char;
use crate::builtins::{Builtin, Session};
use crate::syntax::{Fixity, OperatorDeclaration, Specifier};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "op(+Priority, +Type, +Names)",
        "Declares a name, or a list of them, as operators of Type: xfx, xfy, yfx, fy, fx, xf or \
         yf. Priority is at most 1200, and 0 removes them. They belong to the module being \
         loaded, or to that of Module:Name.",
        op,
    )
    .iso(),
    Builtin::effect(
        "current_op(?Priority, ?Type, ?Name)",
        "Name is an operator.\n?- current_op(P, T, mod).\nP = 400,\nT = yfx.",
        current_op,
    )
    .iso(),
    Builtin::effect(
        "char_conversion(+From, +To)",
        "While the flag char_conversion is on, From reads as To outside quotes.",
        char_conversion,
    )
    .iso(),
    Builtin::effect("current_char_conversion(?From, ?To)", "From reads as To.", current_conversion)
        .iso(),
];

fn priority(heap: &Heap, term: Cell) -> Result<u16> {
    let priority = heap.deref(term).as_int().filter(|priority| (0..=1200).contains(priority));
    priority.map(|priority| priority as u16).ok_or_else(|| Error::domain("operator_priority", term))
}

fn specifier(heap: &Heap, term: Cell) -> Result<Specifier> {
    heap.deref(term)
        .as_atom()
        .and_then(Specifier::named)
        .ok_or_else(|| Error::domain("operator_specifier", term))
}

fn op(session: &mut Session, args: &[Cell]) -> Result<bool> {
    for (module, operator) in session.operators_of(args)? {
        session.declare_operator(module, operator);
    }
    Ok(true)
}

impl Session {
    /// Checks the arguments of `op/3`, and gives each operator with its module.
    pub fn operators_of(
        &mut self,
        args: &[Cell],
    ) -> Result<Vec<(Option<Atom>, OperatorDeclaration)>> {
        let heap = &self.machine.heap;
        heap.expect_bound(args[1])?;
        heap.expect_int(args[0])?;
        heap.expect_atom(args[1])?;
        let (outer, names) = heap.strip_module(args[2]);
        let is_one = names.as_atom().is_some() && names != Cell::NIL;
        let mut named = Vec::new();
        for name in if is_one { vec![names] } else { expect_options(heap, names)? } {
            let (inner, name) = heap.strip_module(name);
            named.push((self.named_or_loading(inner.or(outer)), heap.expect_atom(name)?));
        }
        let (priority, specifier) = (priority(heap, args[0])?, specifier(heap, args[1])?);
        let mut operators = Vec::new();
        for (module, name) in named {
            let operator = OperatorDeclaration { priority, specifier, name };
            self.check_operator(module, operator)?;
            operators.push((module, operator));
        }
        Ok(operators)
    }

    fn check_operator(
        &mut self,
        module: Option<Atom>,
        OperatorDeclaration { priority, specifier, name }: OperatorDeclaration,
    ) -> Result<()> {
        let is_strict = priority > 0 && self.machine.heap.iso;
        let mut has =
            |fixity| is_strict && self.reading_in(module).1.operators.get(name, fixity).is_some();
        let is_refused = match (name, specifier.fixity()) {
            (Atom::COMMA, _) => return Err(Error::permission("modify", "operator", name.into())),
            (Atom::NIL | Atom::CURLY, _) => true,
            (Atom::BAR, fixity) => fixity != Fixity::Infix || (1..=1000).contains(&priority),
            (_, Fixity::Infix) => has(Fixity::Postfix),
            (_, Fixity::Postfix) => has(Fixity::Infix),
            (_, Fixity::Prefix) => false,
        };
        if is_refused { Err(Error::permission("create", "operator", name.into())) } else { Ok(()) }
    }
}

fn current_op(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (named, name) = session.heap().strip_module(args[2]);
    let (heap, syntax) = session.reading_in(session.named_or_loading(named));
    (!heap.is_var(args[0])).then(|| priority(heap, args[0])).transpose()?;
    (!heap.is_var(args[1])).then(|| specifier(heap, args[1])).transpose()?;
    let wanted = (!name.is_var()).then(|| heap.expect_atom(name)).transpose()?;
    let operators =
        syntax.operators.iter().filter(|found| wanted.is_none_or(|name| name == found.0));
    let answers: Vec<Cell> = operators
        .map(|(name, operator)| {
            heap.list(&[
                Cell::int(operator.priority.into()),
                operator.specifier.name().into(),
                name.into(),
            ])
        })
        .collect();
    let wanted = heap.list(&[args[0], args[1], name]);
    session.unify_any(wanted, &answers)
}

fn character(heap: &Heap, term: Cell) -> Result<char> {
    heap.expect_bound(term)?
        .as_atom()
        .and_then(Atom::as_char)
        .ok_or_else(|| Error::representation("character"))
}

fn char_conversion(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    heap.expect_bound(args[1])?;
    let (from, to) = (character(heap, args[0])?, character(heap, args[1])?);
    session.module_syntax = None;
    if from == to {
        session.syntax.conversions.remove(&from);
    } else {
        session.syntax.conversions.insert(from, to);
    }
    Ok(true)
}

fn current_conversion(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, conversions) = (&mut session.machine.heap, &session.syntax.conversions);
    let mut characters: Vec<char> = ('\0'..='\u{ff}').chain(conversions.keys().copied()).collect();
    for &given in args.iter().filter(|&&arg| !heap.is_var(arg)) {
        characters.push(expect_char(heap, given)?);
    }
    characters.sort_unstable();
    characters.dedup();
    let answers: Vec<Cell> = characters
        .into_iter()
        .map(|from| {
            heap.list(
                &[from, *conversions.get(&from).unwrap_or(&from)]
                    .map(|c| Atom::from_char(c).into()),
            )
        })
        .collect();
    let wanted = heap.list(args);
    session.unify_any(wanted, &answers)
}
