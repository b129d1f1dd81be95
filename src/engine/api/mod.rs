//! What a Rust program sees: an engine, its answers, terms and errors.

mod answers;
mod error;
mod term;
mod toplevel;

pub use answers::{Answer, Answers};
pub use error::Error;
pub use term::Term;
pub use toplevel::Toplevel;

use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use super::{Diagnostic, new_session};
use crate::builtins::{Event, Listener, MEMORY_LIMITS, Session};
use crate::platform::files::Files;
use crate::syntax::parse_term;

/// A Prolog system: a program, and a machine that runs it.
///
/// Engines share nothing but the table of atoms, and each can move to another thread. The
/// [crate's front page](crate) has an example.
pub struct Engine {
    session: Session,
}

impl Engine {
    /// An engine with an empty program, on the process's standard streams.
    pub fn new() -> Engine {
        let mut session = new_session();
        session.flags.is_quiet = true;
        Engine { session }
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
        let Session { machine, syntax, .. } = &mut self.session;
        let (mark, heap) = (machine.heap.mark(), &mut machine.heap);
        let read = parse_term(heap, syntax, goal).map_err(|error| Error::Syntax {
            message: Diagnostic::syntax(error, "query", goal).render(false),
        });
        let bound = read.and_then(|read| {
            for &(name, value) in values {
                let variable = read.variables.iter().find(|variable| variable.name == name);
                let variable =
                    variable.ok_or_else(|| Error::NoSuchVariable { name: name.into() })?;
                let value = value.copy_to(heap);
                heap.unify(variable.cell, value);
            }
            Ok(read)
        });
        Answers::open(&mut self.session, bound, mark)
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
        let session = &mut self.session;
        let (_files, mark) = (session.enter_files(), session.heap().mark());
        session.machine.backtrace.clear();
        session.sources.kept_errors = Some(Vec::new());
        let outcome = load(session).map_err(|error| Error::new(session, &error));
        let messages = session.sources.kept_errors.take().unwrap_or_default();
        session.heap().release(mark);
        session.streams.flush();
        outcome.and(if messages.is_empty() { Ok(()) } else { Err(Error::Load { messages }) })
    }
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
