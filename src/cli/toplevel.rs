//! The top level: read a query, print its answers.

use std::sync::atomic::Ordering;

use super::console::{Console, Wish};
use super::{Exit, exit_for};
use crate::builtins::Session;
use crate::engine::{Diagnostic, answer_text};
use crate::machine::Query;
use crate::syntax::{ReadTerm, Reader};
use crate::term::{ErrorKind, Result};

const BANNER: &str = concat!(
    "Hornbeam ",
    env!("CARGO_PKG_VERSION"),
    ", a Prolog that learns. Type `help.` for help and `halt.` to leave.\n"
);

pub fn run(session: &mut Session, prints_all: bool) -> std::result::Result<(), Exit> {
    let mut console = Console::new(session);
    let is_interactive = matches!(console, Console::Terminal(_));
    if is_interactive && !session.flags.is_quiet {
        session.streams.report(BANNER);
    }
    let mark = session.heap().mark();
    while let Some(text) = console.read_query(session) {
        session.machine.limits.interrupt.store(false, Ordering::Relaxed);
        if let Err(error) = run_queries(session, &mut console, &text, prints_all) {
            let ends_run =
                matches!(error.kind(), ErrorKind::Halt(_)) || session.is_closed_output(&error);
            end_line(session).ok();
            let exit = exit_for(session, &error);
            if ends_run || (exit.0 == super::INTERRUPTED && !is_interactive) {
                return Err(exit);
            }
            session.streams.reset_current();
        }
        session.machine.limits.interrupt.store(false, Ordering::Relaxed);
        session.machine.limits.alarm = None;
        session.heap().release(mark);
        session.machine.forget_stale_tables(&session.program);
        session.machine.release_memory();
    }
    Ok(())
}

fn run_queries(
    session: &mut Session,
    console: &mut Console,
    text: &str,
    prints_all: bool,
) -> Result<()> {
    if text.trim() == ";" {
        // The last answer was known to be the last, and did not wait for this.
        return if prints_all { Ok(()) } else { session.streams.answer("false.\n") };
    }
    let text = text.trim_start();
    let text = text.strip_prefix("?-").unwrap_or(text).trim_start();
    let mut reader = Reader::new(text);
    while let Some(read) = reader.read(&mut session.machine.heap, &session.syntax) {
        match read {
            Ok(read) if read.term.is_var() => session.report(
                &Diagnostic::error("a variable is not a query")
                    .help("the name of a predicate starts with a small letter"),
            ),
            Ok(mut read) => {
                for warning in read.warnings.drain(..) {
                    session.report(&Diagnostic::syntax_warning(warning, "query", text));
                }
                session.begin_query(read.term);
                session.note_unbound_operand(&read);
                let goal = session.traced_query(read.term, &read.variables);
                let mut query = Query::open(session, goal, None)?;
                let outcome = print_answers(session, console, &mut query, &read, prints_all);
                let outcome = outcome.map_err(|error| error.detached(session.heap(), None));
                query.close(session);
                outcome?;
            }
            Err(error) => session.report(&Diagnostic::syntax(error, "query", text)),
        }
    }
    Ok(())
}

fn print_answers(
    session: &mut Session,
    console: &mut Console,
    query: &mut Query,
    read: &ReadTerm,
    prints_all: bool,
) -> Result<()> {
    let mut wish = if prints_all { Wish::All } else { Wish::Next };
    while query.next(session)? {
        let answer = console.present(answer_text(session, &read.variables)?);
        end_line(session)?;
        session.streams.answer(&answer)?;
        if !query.has_alternatives(&session.machine) {
            wish = Wish::Stop;
        } else if wish != Wish::All {
            wish = console.wish(session);
        }
        if wish == Wish::Stop {
            return session.streams.answer(".\n");
        }
        session.streams.answer(" ;\n")?;
    }
    end_line(session)?;
    session.streams.answer("false.\n")
}

/// Starts a new line if the query's own output left one unfinished.
fn end_line(session: &mut Session) -> Result<()> {
    if session.streams.output_column() > 0 { session.streams.answer("\n") } else { Ok(()) }
}
