//! Messages that a program asks for.

use super::Diagnostic;
use crate::builtins::{Builtin, Session};
use crate::term::{Atom, Cell, Error, Result, Term};

pub const BUILTINS: &[Builtin] = &[Builtin::effect("$report(+Kind, +Message)", "", report)];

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
    let text = match heap.view(args[1]) {
        Term::String(text) => text,
        _ => session.show(args[1]),
    };
    match kind.as_str() {
        "error" => session.report(&Diagnostic::error(text)),
        "warning" => session.report(&Diagnostic::warning(text)),
        _ => session.note(&text),
    }
    Ok(true)
}
