//! Messages that a program asks for.

use super::Diagnostic;
use super::locate::Place;
use crate::builtins::{Builtin, Session};
use crate::machine::referenced_clause;
use crate::program::Origin;
use crate::term::{Atom, Cell, Error, Result, Term};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("$report(+Kind, +Message)", "", report),
    Builtin::effect("$report_at(+Kind, +Clause, +Message, +Details)", "", report_at).private(),
    Builtin::effect("$error_text(+Ball, -Text)", "", |session, args| {
        let error = Error::ball(session.heap(), args[0]);
        let text = session.describe(&error).to_string();
        let text = session.heap().string(&text);
        Ok(session.heap().unify(args[1], text))
    })
    .private(),
    Builtin::effect("$clause_line(+Clause, -Line)", "", |session, args| {
        let line = match place(session, args[0])? {
            Some((_, Origin::File { line, .. })) => line,
            _ => 0,
        };
        Ok(session.heap().unify(args[1], Cell::int(line.into())))
    })
    .private(),
];

fn place(session: &Session, reference: Cell) -> Result<Option<Place>> {
    if session.machine.heap.deref(reference) == "none".into() {
        return Ok(None);
    }
    let (id, key) = referenced_clause(&session.machine.heap, &session.program, reference)?;
    Ok(session.program[id].clauses.get(key).map(|clause| (id, clause.origin)))
}

fn text_of(session: &Session, message: Cell) -> String {
    match session.machine.heap.view(message) {
        Term::String(text) => text,
        _ => session.show(message),
    }
}

/// Shows an error or a warning under the source of a clause.
fn report_at(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, text) = (&session.machine.heap, text_of(session, args[2]));
    let is_error = heap.expect_atom(args[0])? == Atom::ERROR;
    let plain = if is_error { Diagnostic::error(text) } else { Diagnostic::warning(text) };
    let mut diagnostic =
        heap.elements(args[3]).map(|it| text_of(session, it)).fold(plain, Diagnostic::help);
    if let Some(place) = place(session, args[1])? {
        diagnostic = session.point_to(diagnostic, place, None, "");
    }
    session.report(&diagnostic);
    Ok(true)
}

/// Shows an error term in plain words, or a string as it is.
fn report(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    let kind = heap.expect_atom(args[0])?.text();
    if heap.match_compound::<2>(args[1], Atom::ERROR).is_some() {
        let error = Error::ball(heap, args[1]);
        let diagnostic = session.describe(&error);
        session.report(&diagnostic);
        return Ok(true);
    }
    let text = text_of(session, args[1]);
    match kind.as_str() {
        "error" => session.report(&Diagnostic::error(text)),
        "warning" => session.report(&Diagnostic::warning(text)),
        _ => session.note(&text),
    }
    Ok(true)
}
