//! What a Rust program sees: an engine, its answers, terms and errors.

mod answers;
mod builder;
mod data;
mod error;
mod host;
mod query;
mod term;
mod toplevel;

pub use answers::{Answer, Answers};
pub use builder::{Builder, Part};
pub use dashu_int::IBig as BigInt;
pub use data::Prediction;
pub use error::Error;
pub use host::{NextAnswer, Reply};
pub use query::Query;
pub use term::{Kind, Term};
pub use toplevel::Toplevel;

use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use super::{Diagnostic, new_session};
use crate::builtins::{Event, Listener, MEMORY_LIMITS, Session};
use crate::platform::files::Files;
use crate::syntax::{Piece, clause_end, parse_term, pieces};

/// A Prolog system: a program, and a machine that runs it.
///
/// Engines share nothing but the table of atoms, and each can move to another thread. The
/// [crate's front page](crate) has an example.
pub struct Engine {
    session: Box<Session>,
}

impl Engine {
    /// An engine with an empty program, on the process's standard streams.
    pub fn new() -> Engine {
        let mut session = new_session();
        session.flags.is_quiet = true;
        Engine { session: Box::new(session) }
    }

    /// Adds the clauses in `text`, and runs its directives.
    ///
    /// # Errors
    ///
    /// [`Error::Load`] if any clause or directive was wrong. The others are kept.
    ///
    /// ```
    /// let mut engine = hornbeam::Engine::new();
    /// let error = engine.consult("good(1).  bad(2 3).  good(4).").unwrap_err();
    /// assert!(error.to_string().contains("a comma or an operator is missing"));
    /// assert_eq!(engine.query("good(X)")?.count(), 2);
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn consult(&mut self, text: &str) -> Result<(), Error> {
        self.loading(|session| session.consult_text("text", text))
    }

    /// As [`consult`](Engine::consult), in place of what the last text of this name defined.
    /// Messages call the text by that name.
    ///
    /// # Errors
    ///
    /// As [`consult`](Engine::consult).
    pub fn consult_as(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.loading(|session| session.reconsult_text(name, text))
    }

    /// Loads a program, a table or a relational problem, as the command line does. Loading a file
    /// again replaces what it defined.
    ///
    /// # Errors
    ///
    /// As [`consult`](Engine::consult), and [`Error::Exception`] if the file cannot be read.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.loading(|session| session.load(path.as_ref()))
    }

    /// The answers of a goal, found one at a time. Its full stop may be left out.
    ///
    /// # Errors
    ///
    /// [`Error::Syntax`] if `goal` is not one term. An error in running it comes among the answers.
    pub fn query(&mut self, goal: &str) -> Result<Answers<'_>, Error> {
        self.query_with(goal, &[])
    }

    /// As [`query`](Engine::query), with values for some of the goal's variables. Pass data in this
    /// way, and not in the text, where it would need quoting.
    ///
    /// # Errors
    ///
    /// Also [`Error::NoSuchVariable`], if a name is not in the goal.
    ///
    /// ```
    /// use hornbeam::{Engine, Term};
    ///
    /// let mut engine = Engine::new();
    /// let name = Term::atom("O'Keefe");
    /// let mut answers = engine.query_with("atom_length(Name, N)", &[("Name", &name)])?;
    /// let answer = answers.next().unwrap()?;
    /// assert_eq!(answer["N"].as_i64(), Some(7));
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn query_with(
        &mut self,
        goal: &str,
        values: &[(&str, &Term)],
    ) -> Result<Answers<'_>, Error> {
        let (goal, Answer(variables)) = self.read(goal)?;
        let (names, variables): (Vec<String>, Vec<Term>) = variables.into_iter().unzip();
        let mut builder = Builder::new();
        let parts = builder.insert(variables.iter().chain([&goal]));
        let given = builder.insert(values.iter().map(|&(_, value)| value));
        for (&(name, _), value) in values.iter().zip(given) {
            let place = names.iter().position(|known| known == name);
            let place = place.ok_or_else(|| Error::NoSuchVariable { name: name.into() })?;
            builder.unify(parts[place], value);
        }
        let terms = builder.finish(&parts);
        let query = Query::new(&terms[names.len()], &terms[..names.len()]);
        Ok(Answers { engine: self, query, names })
    }

    /// The term that `text` spells with this engine's operators, and its named variables.
    ///
    /// # Errors
    ///
    /// [`Error::Syntax`] if it is not one term.
    pub fn read(&self, text: &str) -> Result<(Term, Answer), Error> {
        let heap = &mut self.session.machine.heap.alike();
        let read = parse_term(heap, &self.session.syntax, text).map_err(|error| Error::Syntax {
            message: Diagnostic::syntax(error, "query", text).render(false),
        })?;
        let cells = read.variables.iter().map(|variable| variable.cell).chain([read.term]);
        let mut terms = Term::copies(heap, &Vec::from_iter(cells));
        let term = terms.remove(read.variables.len());
        let names = read.variables.iter().map(|variable| variable.name.to_string());
        Ok((term, Answer(names.zip(terms).collect())))
    }

    /// Runs `learn(Learner, Model)` on the loaded examples, and gives the model. What was learned
    /// can then be queried.
    ///
    /// # Errors
    ///
    /// [`Error::Exception`] if the learner, an option or an example is wrong.
    ///
    /// ```
    /// let mut engine = hornbeam::Engine::new();
    /// engine.consult("bird(tit). bird(owl). bird(jay). pos(flies(tit)). pos(flies(owl)).")?;
    /// engine.consult("neg(flies(cod)). neg(flies(eel)).")?;
    /// let clauses = engine.learn("foil([target(flies/1), background([bird/1])])")?;
    /// assert_eq!(clauses.to_string(), "[(flies(A):-bird(A))]");
    /// assert_eq!(engine.query("flies(jay)")?.count(), 1);
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn learn(&mut self, learner: &str) -> Result<Term, Error> {
        let learner = Term::parse(learner)?;
        let mut answers = self.query_with("learn(Learner, Model)", &[("Learner", &learner)])?;
        Ok(answers.next().ok_or(Error::Failed)??["Model"].clone())
    }

    /// Sends what the program writes to `output`. It is flushed after each answer and each load.
    pub fn set_output(&mut self, output: impl Write + Send + 'static) {
        self.session.streams.redirect_output(Box::new(output));
    }

    /// Sends warnings, and what the program writes to `user_error`, to `output`.
    pub fn set_error_output(&mut self, output: impl Write + Send + 'static) {
        self.session.streams.redirect_errors(Box::new(output));
    }

    /// Makes the program read from `input`.
    pub fn set_input(&mut self, input: impl BufRead + Send + 'static) {
        self.session.streams.redirect_input(Box::new(input));
    }

    /// Makes the engine and its program read and write `files`, and leave the disk alone.
    pub fn set_files(&mut self, files: Files) {
        self.session.files = Some(files);
    }

    /// Gives each [`Event`] to `listener`, in place of printing it. Progress may come from any
    /// thread, and the others come in order with what is printed.
    pub fn set_listener(&mut self, listener: impl Fn(Event) + Send + Sync + 'static) {
        let listener: Listener = Arc::new(listener);
        self.session.listener = Some(listener.clone());
        let display = move |text: Option<&str>| listener(Event::Progress(text.map(String::from)));
        self.session.progress = Some(Arc::new(display));
    }

    /// Whether to keep back notes, such as what a learner left out. A new engine does.
    pub fn set_quiet(&mut self, is_quiet: bool) {
        self.idle_session().flags.is_quiet = is_quiet;
    }

    /// Whether notes are kept back.
    pub fn is_quiet(&self) -> bool {
        self.session.flags.is_quiet
    }

    /// Limits the heap, the stacks and the results of `findall/3` together. The default is 1 GiB,
    /// and a limit outside 1 MiB to 16 GiB is taken as the nearer of the two.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.session.heap().memory_limit =
            bytes.clamp(*MEMORY_LIMITS.start(), *MEMORY_LIMITS.end());
    }

    /// A function that stops, from any thread, the goal that is running or else the next to run.
    ///
    /// ```
    /// let mut engine = hornbeam::Engine::new();
    /// std::thread::spawn(engine.interrupter());
    /// let outcome = engine.query("repeat, fail")?.next();
    /// assert!(matches!(outcome, Some(Err(hornbeam::Error::Interrupted))));
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn interrupter(&self) -> impl Fn() + Send + Sync + use<> {
        let interrupt = self.session.machine.limits.interrupt.clone();
        move || _ = interrupt.replace(true)
    }

    /// Takes back an interrupt that no goal has noticed yet.
    pub fn clear_interrupt(&mut self) {
        self.session.machine.limits.interrupt.replace(false);
    }

    /// Has a running goal or learner call `poll` thousands of times a second, and stop as if it
    /// were interrupted when that says `true`. It serves where there is no other thread.
    ///
    /// ```
    /// let mut engine = hornbeam::Engine::new();
    /// let start = std::time::Instant::now();
    /// engine.set_interrupt_poll(move || start.elapsed().as_millis() > 10);
    /// let outcome = engine.query("repeat, fail")?.next();
    /// assert!(matches!(outcome, Some(Err(hornbeam::Error::Interrupted))));
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn set_interrupt_poll(&mut self, poll: impl Fn() -> bool + Send + Sync + 'static) {
        self.session.machine.limits.interrupt.poll = Some(Arc::new(poll));
    }

    fn loading(
        &mut self,
        load: impl FnOnce(&mut Session) -> crate::term::Result<()>,
    ) -> Result<(), Error> {
        let outer = self.idle_session().sources.kept_errors.replace(Vec::new());
        let outcome = self.with_session(load);
        let kept = std::mem::replace(&mut self.session.sources.kept_errors, outer);
        let messages = kept.unwrap_or_default();
        outcome.and(if messages.is_empty() { Ok(()) } else { Err(Error::Load { messages }) })
    }

    /// Does `work` on an idle machine, and frees the terms that it built there.
    fn with_session<T>(
        &mut self,
        work: impl FnOnce(&mut Session) -> crate::term::Result<T>,
    ) -> Result<T, Error> {
        let session = self.idle_session();
        let (_files, mark) = (session.enter_files(), session.heap().mark());
        session.machine.backtrace.clear();
        let outcome = work(session).map_err(|error| Error::new(session, &error));
        session.heap().release(mark);
        session.streams.flush();
        outcome
    }
}

/// Where each clause or query of `text` lies, from its first token to its full stop. The last may
/// lack that.
///
/// ```
/// let text = "a('.'). % b.\n?- a(X)";
/// let clauses: Vec<&str> = hornbeam::clause_spans(text).map(|span| &text[span]).collect();
/// assert_eq!(clauses, ["a('.').", "?- a(X)"]);
/// ```
pub fn clause_spans(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + pieces(&text[end..]).find(|(piece, _)| *piece != Piece::Comment)?.1.start;
        end = clause_end(&text[start..]).map_or(text.len(), |length| start + length);
        Some(start..start + text[start..end].trim_end().len())
    })
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Engine").finish_non_exhaustive()
    }
}
