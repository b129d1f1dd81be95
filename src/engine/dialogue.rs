//! The top level's logic: running typed queries and printing their answers. It returns when it
//! needs the user's word, so a front end need not be able to wait.

use std::path::Path;

use super::Diagnostic;
use super::answer::answer_text;
use crate::builtins::stream::Wanted;
use crate::builtins::{Event, Session};
use crate::machine::Query;
use crate::syntax::{Piece, Reader, Variable, clause_end, pieces};
use crate::term::{Cell, Error, ErrorKind, Mark, Result, needs_input};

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
    /// A read or the tracer waits for `Toplevel::input`. It comes only after
    /// `Toplevel::suspend_reads`.
    NeedsInput(Wanted),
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
    /// Whether all the answers of the open query are wanted.
    wants_all: bool,
    /// The heap before the queries were read.
    mark: Option<Mark>,
}

impl Dialogue {
    /// Loads a file, and runs its main goal if it has one.
    pub fn load(&mut self, session: &mut Session, path: &Path) -> Status {
        self.begin(session);
        session.machine.backtrace.clear();
        let outcome = session.load_or_wait(path);
        let outcome = session.then(outcome, |session, outcome| {
            outcome?;
            let Some(main) = session.sources.main.take() else { return Ok(true) };
            let goal = main.load(session.heap());
            session.run_goal(goal)
        });
        let outcome = outcome.and_then(|_| end_line(session));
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
        if session.is_suspended() {
            if wish != Wish::Stop {
                return Status::NeedsInput(session.streams.wanted().unwrap_or(Wanted::Line));
            }
            session.machine.limits.interrupt.replace(true);
            return self.resume(session, Err(ErrorKind::Interrupt.into()));
        }
        if self.open.is_none() {
            return Status::Ready;
        }
        self.wants_all = wish == Wish::All;
        let outcome = match wish {
            Wish::Stop => say(session, ".\n").map(|()| self.close(session)),
            _ => say(session, " ;\n").and_then(|()| self.print_answers(session, None)),
        };
        let outcome = outcome.and_then(|()| self.run_queries(session));
        self.conclude(session, outcome)
    }

    /// Gives the read that waits a line, or with `None` the end of the input.
    pub fn input(&mut self, session: &mut Session, text: Option<&str>) -> Status {
        if !session.is_suspended() {
            return if self.open.is_some() { Status::Waiting } else { Status::Ready };
        }
        session.streams.hand_in(text);
        // A time limit may have passed meanwhile, and a late reply is not for the next read.
        let is_step = session.streams.wanted() == Some(Wanted::Step);
        let in_time = if is_step { Ok(()) } else { session.machine.check_signals() };
        if in_time.is_err() {
            session.streams.discard_typed();
        }
        self.resume(session, in_time.map(|()| true))
    }

    /// Ends the query that waits, and drops those after it.
    pub fn abandon(&mut self, session: &mut Session) {
        self.unread.clear();
        self.reply(session, Wish::Stop);
    }

    fn resume(&mut self, session: &mut Session, awaited: Result<bool>) -> Status {
        let result = session.resume(awaited);
        let outcome = match self.open {
            Some(_) => {
                self.print_answers(session, Some(result)).and_then(|()| self.run_queries(session))
            }
            None => result.and_then(|_| end_line(session)),
        };
        self.conclude(session, outcome)
    }

    fn begin(&mut self, session: &mut Session) {
        self.abandon(session);
        session.machine.limits.interrupt.replace(false);
        self.mark = Some(session.heap().mark());
    }

    fn run_queries(&mut self, session: &mut Session) -> Result<()> {
        let text = std::mem::take(&mut self.unread);
        let mut reader = Reader::new(&text);
        let mut outcome = Ok(());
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
                    let mut query = Query::open(session, goal, None)?;
                    query.may_wait = true;
                    self.open = Some((query, read.variables));
                    self.wants_all = self.prints_all;
                    outcome = self.print_answers(session, None);
                }
                Err(error) => session.report(&Diagnostic::syntax(error, "query", &text)),
            }
        }
        self.unread = text[reader.offset()..].into();
        outcome
    }

    /// Prints the next answer, or all, and closes the query unless it is to wait. `awaited` is
    /// the outcome of the built-in that the query was suspended in.
    fn print_answers(
        &mut self,
        session: &mut Session,
        mut awaited: Option<Result<bool>>,
    ) -> Result<()> {
        let Some((query, variables)) = &mut self.open else { return Ok(()) };
        loop {
            let has_answer = match awaited.take() {
                Some(result) => query.resume(session, result)?,
                None => query.next(session)?,
            };
            if !has_answer {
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
            } else if !self.wants_all {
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
        if needs_input(&outcome) {
            let streams = &mut session.streams;
            if streams.wanted() == Some(Wanted::Term) && looks_finished(streams.typed_ahead()) {
                streams.add_full_stop();
                return self.resume(session, Ok(true));
            }
            return ask_for_input(session);
        }
        let status = match outcome {
            Ok(()) if self.open.is_some() => return Status::Waiting,
            Ok(()) => Status::Ready,
            Err(error) => {
                let error = error.detached(session.heap(), None);
                self.unread.clear();
                self.close(session);
                end_line(session).ok();
                session.streams.reset_current();
                session.report_ending(&error)
            }
        };
        session.machine.limits.interrupt.replace(false);
        session.machine.limits.alarm = None;
        session.streams.discard_typed();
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
        let outcome = self.once_or_wait(goal);
        self.then(outcome, move |session, outcome| {
            if matches!(outcome, Ok(false)) {
                session
                    .report(&Diagnostic::error(format!("the goal failed: {}", session.show(goal))));
            }
            outcome
        })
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

/// Whether a term with no full stop has been typed, and does not plainly go on in the next line.
fn looks_finished(text: &str) -> bool {
    let (mut depth, mut is_finished) = (0, false);
    for (piece, span) in pieces(text).filter(|(piece, _)| *piece != Piece::Comment) {
        depth += i32::from(piece == Piece::Open) - i32::from(piece == Piece::Close);
        is_finished = depth <= 0 && !matches!(&text[span], "," | ":-" | "-->");
    }
    is_finished
}

/// Shows the prompt of `prompt/2`, as a terminal does, unless the program has written its own.
fn ask_for_input(session: &mut Session) -> Status {
    let streams = &mut session.streams;
    let wanted = streams.wanted().unwrap_or(Wanted::Line);
    if matches!(wanted, Wanted::Term | Wanted::Line) && streams.output_column() == 0 {
        streams.answer(&streams.prompt.text()).ok();
    }
    Status::NeedsInput(wanted)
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
