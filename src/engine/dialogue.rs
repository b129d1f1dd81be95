//! The top level's logic: running typed queries and printing their answers. It returns when it
//! needs the user's word, so a front end need not be able to wait.

use std::path::Path;

use super::Diagnostic;
use super::answer::answer_text;
use crate::builtins::{Event, Session};
use crate::machine::Query;
use crate::syntax::{Piece, Reader, Variable, clause_end, pieces};
use crate::term::{Cell, Error, ErrorKind, Mark, Result};

/// What the user wants after an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wish {
    /// One more answer.
    Next,
    /// All the others.
    All,
    /// No more.
    Stop,
}

/// Where a `Toplevel` stands when it returns. Any error has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is ready for another query.
    Ready,
    /// It has printed an answer, there may be more, and it waits for a [`Wish`].
    Waiting,
    /// An exception ended the query.
    Raised,
    /// The query was interrupted.
    Interrupted,
    /// The program called `halt/0` or `halt/1`, with this status.
    Halted(i32),
    /// Nobody reads the output any more.
    OutputClosed,
}

type Layout = Box<dyn Fn(&str) -> String + Send>;

#[derive(Default)]
pub struct Dialogue {
    /// Lays an answer out, where its own lines will not do.
    pub layout: Option<Layout>,
    /// Whether to print every answer without waiting.
    pub prints_all: bool,
    /// The queries that come after the open one.
    unread: String,
    open: Option<(Query, Vec<Variable>)>,
    /// The heap before the queries were read.
    mark: Option<Mark>,
}

impl Dialogue {
    /// Loads a file, and runs its main goal if it has one.
    pub fn load(&mut self, session: &mut Session, path: &Path) -> Status {
        self.begin(session);
        session.machine.backtrace.clear();
        let outcome = session.load(path).and_then(|()| match session.sources.main.take() {
            Some(main) => {
                let goal = main.load(session.heap());
                session.run_goal(goal).map(drop)
            }
            None => Ok(()),
        });
        let outcome = outcome.and_then(|()| end_line(session));
        self.conclude(session, outcome)
    }

    /// Runs the queries in `text`, until one waits.
    pub fn ask(&mut self, session: &mut Session, text: &str) -> Status {
        self.begin(session);
        let text = text.trim_start();
        let outcome = if text.trim_end() != ";" {
            self.unread = text.strip_prefix("?-").unwrap_or(text).trim_start().into();
            self.run_queries(session)
        } else if self.prints_all {
            Ok(())
        } else {
            // The last answer was known to be the last, and did not wait for this.
            say(session, "false.\n")
        };
        self.conclude(session, outcome)
    }

    /// Goes on with the query that waits, and with those after it.
    pub fn reply(&mut self, session: &mut Session, wish: Wish) -> Status {
        if self.open.is_none() {
            return Status::Ready;
        }
        let outcome = match wish {
            Wish::Stop => say(session, ".\n").map(|()| self.close(session)),
            _ => say(session, " ;\n").and_then(|()| self.print_answers(session, wish == Wish::All)),
        };
        let outcome = outcome.and_then(|()| self.run_queries(session));
        self.conclude(session, outcome)
    }

    /// Ends the query that waits, and drops those after it.
    pub fn abandon(&mut self, session: &mut Session) {
        self.unread.clear();
        self.reply(session, Wish::Stop);
    }

    fn begin(&mut self, session: &mut Session) {
        self.abandon(session);
        session.machine.limits.interrupt.replace(false);
        self.mark = Some(session.heap().mark());
    }

    fn run_queries(&mut self, session: &mut Session) -> Result<()> {
        let text = std::mem::take(&mut self.unread);
        let mut reader = Reader::new(&text);
        while self.open.is_none()
            && let Some(read) = reader.read(&mut session.machine.heap, &session.syntax)
        {
            match read {
                Ok(read) if read.term.is_var() => session.report(
                    &Diagnostic::error("a variable is not a query")
                        .help("the name of a predicate starts with a small letter"),
                ),
                Ok(mut read) => {
                    for warning in read.warnings.drain(..) {
                        session.report(&Diagnostic::syntax_warning(warning, "query", &text));
                    }
                    session.begin_query(read.term);
                    session.note_unbound_operand(&read);
                    let goal = session.traced_query(read.term, &read.variables);
                    self.open = Some((Query::open(session, goal, None)?, read.variables));
                    self.print_answers(session, self.prints_all)?;
                }
                Err(error) => session.report(&Diagnostic::syntax(error, "query", &text)),
            }
        }
        self.unread = text[reader.offset()..].into();
        Ok(())
    }

    /// Prints the next answer, or all, and closes the query unless it is to wait.
    fn print_answers(&mut self, session: &mut Session, wants_all: bool) -> Result<()> {
        let Some((query, variables)) = &mut self.open else { return Ok(()) };
        loop {
            if !query.next(session)? {
                end_line(session)?;
                say(session, "false.\n")?;
                break;
            }
            let answer = answer_text(session, variables)?;
            end_line(session)?;
            show_figures(session, variables);
            say(session, &self.layout.as_ref().map(|lay_out| lay_out(&answer)).unwrap_or(answer))?;
            if !query.has_alternatives(&session.machine) {
                say(session, ".\n")?;
                break;
            } else if !wants_all {
                return Ok(());
            }
            say(session, " ;\n")?;
        }
        self.close(session);
        Ok(())
    }

    fn close(&mut self, session: &mut Session) {
        if let Some((query, _)) = self.open.take() {
            query.close(session);
        }
    }

    /// Reports any error and, unless a query waits, tidies up for the next.
    fn conclude(&mut self, session: &mut Session, outcome: Result<()>) -> Status {
        let status = match outcome {
            Ok(()) if self.open.is_some() => return Status::Waiting,
            Ok(()) => Status::Ready,
            Err(error) => {
                let error = error.detached(session.heap(), None);
                self.close(session);
                end_line(session).ok();
                session.streams.reset_current();
                session.report_ending(&error)
            }
        };
        session.machine.limits.interrupt.replace(false);
        session.machine.limits.alarm = None;
        self.mark.take().inspect(|&mark| session.heap().release(mark));
        session.machine.forget_stale_tables(&session.program);
        session.machine.release_memory();
        status
    }
}

impl Session {
    /// Runs a goal for what it does, and says whether it succeeds. Its failure is an error.
    pub(crate) fn run_goal(&mut self, goal: Cell) -> Result<bool> {
        self.begin_query(goal);
        let succeeds = self.once(goal)?;
        if !succeeds {
            self.report(&Diagnostic::error(format!("the goal failed: {}", self.show(goal))));
        }
        Ok(succeeds)
    }

    /// Reports an error that no `catch/3` took, and says how it ended the goal.
    pub(crate) fn report_ending(&mut self, error: &Error) -> Status {
        if let ErrorKind::Halt(status) = error.kind() {
            return Status::Halted(status.unwrap_or_else(|| self.pending_status()));
        }
        if self.is_closed_output(error) {
            return Status::OutputClosed;
        }
        let diagnostic = self.describe(error);
        self.report(&diagnostic);
        if self.machine.limits.interrupt.is_raised() { Status::Interrupted } else { Status::Raised }
    }

    /// The status of `halt/0`: 1 if a file had faults that count, and otherwise 0.
    pub(crate) fn pending_status(&self) -> i32 {
        let (flags, sources) = (&self.flags, &self.sources);
        let has_errors = flags.errors_fail && sources.errors > 0;
        i32::from(has_errors || (flags.warnings_fail && sources.warnings > 0))
    }
}

/// Whether the last query of `text` has its full stop.
pub fn is_whole(mut text: &str) -> bool {
    while let Some(end) = clause_end(text) {
        text = &text[end..];
    }
    text.trim() == ";" || pieces(text).all(|(piece, _)| piece == Piece::Comment)
}

fn say(session: &mut Session, text: &str) -> Result<()> {
    if session.tell(|| Event::Answer(text.into())) { Ok(()) } else { session.streams.answer(text) }
}

/// Starts a new line if the query's own output left one unfinished.
fn end_line(session: &mut Session) -> Result<()> {
    if session.streams.output_column() > 0 { session.streams.answer("\n") } else { Ok(()) }
}

/// Gives a listener the trees and the reports among an answer's values.
fn show_figures(session: &mut Session, variables: &[Variable]) {
    if session.listener.is_none() {
        return;
    }
    for variable in variables.iter().filter(|variable| !variable.name.starts_with('_')) {
        if let Some(figure) = session.figure(variable.cell) {
            session.tell(|| Event::Figure(figure));
        }
    }
}
