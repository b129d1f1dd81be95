//! Changing how terms are read: operators and character conversions.

use super::expect_options;
use crate::builtins::text::expect_char;
use crate::builtins::{Builtin, Session};
use crate::syntax::{Fixity, Specifier};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "op(+Priority, +Type, +Names)",
        "Declares a name, or a list of them, as operators of Type: xfx, xfy, yfx, fy, fx, xf or \
         yf. Priority is at most 1200, and 0 removes them.",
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
    let (heap, operators) = (&session.machine.heap, &mut session.syntax.operators);
    heap.expect_bound(args[1])?;
    heap.expect_int(args[0])?;
    heap.expect_atom(args[1])?;
    let names = match heap.unqualified(args[2]) {
        name if name.as_atom().is_some() && name != Cell::NIL => vec![name],
        list => expect_options(heap, list)?,
    };
    let names: Vec<Atom> =
        names.into_iter().map(|name| heap.expect_atom(name)).collect::<Result<_>>()?;
    let (priority, specifier) = (priority(heap, args[0])?, specifier(heap, args[1])?);
    for &name in &names {
        let has = |fixity| priority > 0 && heap.iso && operators.get(name, fixity).is_some();
        let is_refused = match (name, specifier.fixity()) {
            (Atom::COMMA, _) => return Err(Error::permission("modify", "operator", name.into())),
            (Atom::NIL | Atom::CURLY, _) => true,
            (Atom::BAR, fixity) => fixity != Fixity::Infix || (1..=1000).contains(&priority),
            (_, Fixity::Infix) => has(Fixity::Postfix),
            (_, Fixity::Postfix) => has(Fixity::Infix),
            (_, Fixity::Prefix) => false,
        };
        if is_refused {
            return Err(Error::permission("create", "operator", name.into()));
        }
    }
    names.into_iter().for_each(|name| operators.declare(priority, specifier, name));
    Ok(true)
}

fn current_op(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    (!heap.is_var(args[0])).then(|| priority(heap, args[0])).transpose()?;
    (!heap.is_var(args[1])).then(|| specifier(heap, args[1])).transpose()?;
    let wanted = (!heap.is_var(args[2])).then(|| heap.expect_atom(args[2])).transpose()?;
    let operators =
        session.syntax.operators.iter().filter(|found| wanted.is_none_or(|name| name == found.0));
    let answers: Vec<Cell> = operators
        .map(|(name, operator)| {
            heap.list(&[
                Cell::int(operator.priority.into()),
                operator.specifier.name().into(),
                name.into(),
            ])
        })
        .collect();
    let wanted = heap.list(args);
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
