//! The command line: arguments, goals and exit statuses.

mod arguments;
mod colour;
mod console;
mod editor;
#[cfg(unix)]
mod keyboard;
mod spinner;
mod toplevel;

use std::ffi::OsString;
use std::io::IsTerminal;

use crate::builtins::Session;
use crate::engine::{Diagnostic, Status, new_session};
use crate::syntax::parse_term;
use crate::term::Cell;
use arguments::{Arguments, Reaction};

const FAILED: i32 = 1;
const RAISED: i32 = 2;
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The run is over, with this exit status.
struct Exit(i32);

impl From<Status> for Exit {
    fn from(status: Status) -> Exit {
        Exit(match status {
            Status::Ready | Status::Waiting | Status::NeedsInput(_) => 0,
            Status::Halted(status) => status,
            Status::Interrupted => INTERRUPTED,
            Status::Raised | Status::OutputClosed => RAISED,
        })
    }
}

/// Runs the `hornbeam` program on a command line, and gives its exit status.
pub fn run_command(words: Vec<OsString>) -> u8 {
    let arguments = Arguments::from_words(words);
    let mut session = new_session();
    session.flags.is_quiet = arguments.quiet;
    session.flags.has_terminal = std::io::stderr().is_terminal();
    session.progress = (session.flags.has_terminal && !arguments.quiet).then(spinner::display);
    session.flags.has_colour = ::console::colors_enabled_stderr();
    session.flags.errors_fail = arguments.on_error != Reaction::Print;
    session.flags.warnings_fail = arguments.on_warning != Reaction::Print;
    session.flags.argv = arguments.argv();
    session.machine.heap.memory_limit = arguments.memory_limit;

    let interrupt = session.machine.limits.interrupt.clone();
    #[cfg(unix)]
    if session.streams.has_keyboard {
        let keyboard = keyboard::Keyboard { interrupt: interrupt.clone() };
        session.streams.redirect_input(Box::new(std::io::BufReader::new(keyboard)));
        session.streams.has_keyboard = true;
    }
    // Without a handler Ctrl-C ends the process, which is all that is left to do if this fails.
    let _ = ctrlc::set_handler(move || {
        // A second Ctrl-C gets out of a wait or a computation that reaches no safepoint.
        if interrupt.replace(true) {
            std::process::exit(INTERRUPTED);
        }
    });

    let Exit(mut status) =
        run(&mut session, &arguments).err().unwrap_or_else(|| Exit(session.pending_status()));
    for (name, cause) in session.streams.try_flush() {
        if cause.kind() != std::io::ErrorKind::BrokenPipe {
            session.report(&Diagnostic::error(format!("could not write to {name}: {cause}")));
            status = if status == 0 { RAISED } else { status };
        }
    }
    // Freeing a large program clause by clause would only delay the exit.
    drop(std::mem::take(&mut session.streams));
    std::mem::forget(session);
    status as u8
}

fn run(session: &mut Session, arguments: &Arguments) -> Result<(), Exit> {
    for file in arguments.sources() {
        if let Err(error) = session.find_source(file) {
            return Err(session.report_ending(&error).into());
        }
    }
    for file in arguments.sources() {
        if let Err(error) = session.load(file) {
            if !error.is_catchable() || session.is_closed_output(&error) {
                return Err(session.report_ending(&error).into());
            }
            let diagnostic = session.describe(&error);
            session.report_loading(&diagnostic);
        }
        if arguments.on_error == Reaction::Halt && session.sources.errors > 0 {
            return Err(Exit(FAILED));
        }
    }
    for goal in &arguments.goals {
        run_text(session, "-g", goal)?;
    }
    if let Some(main) = session.sources.main.take() {
        let goal = main.load(session.heap());
        return run_goal(session, goal);
    }
    match &arguments.toplevel {
        Some(goal) => run_text(session, "-t", goal),
        None => toplevel::run(session, arguments.all),
    }
}

fn run_text(session: &mut Session, option: &str, text: &str) -> Result<(), Exit> {
    match parse_term(&mut session.machine.heap, &session.syntax, text) {
        Ok(read) => run_goal(session, read.term),
        Err(error) => {
            session.report(&Diagnostic::syntax(error, option, text));
            Err(Exit(RAISED))
        }
    }
}

fn run_goal(session: &mut Session, goal: Cell) -> Result<(), Exit> {
    match session.run_goal(goal) {
        Ok(true) => Ok(()),
        Ok(false) => Err(Exit(FAILED)),
        Err(error) => Err(session.report_ending(&error).into()),
    }
}
