//! The top level, for a front end of one's own.

use std::fmt;
use std::path::Path;

use super::Engine;
use crate::builtins::Session;
use crate::engine::{Dialogue, Names, Status, Wish, is_whole};
use crate::syntax::wrap;

/// The `hornbeam` program's prompt, without its terminal. Answers, notes and errors are printed on
/// the engine's outputs, or go to its listener. No call waits for the user.
///
/// ```
/// use hornbeam::{Engine, Status, Toplevel, Wish};
///
/// let mut toplevel = Toplevel::new(Engine::new());
/// assert_eq!(toplevel.ask("member(X, [a, b, c])."), Status::Waiting); // X = a
/// assert_eq!(toplevel.reply(Wish::All), Status::Ready); // X = b ; X = c.
/// ```
pub struct Toplevel {
    engine: Engine,
    dialogue: Dialogue,
}

impl Toplevel {
    /// A top level on `engine`, which prints informational messages from now on.
    pub fn new(mut engine: Engine) -> Toplevel {
        engine.session.flags.is_quiet = false;
        Toplevel { engine, dialogue: Dialogue::default() }
    }

    /// The engine. A query that waits is ended first.
    pub fn engine(&mut self) -> &mut Engine {
        self.run(Dialogue::abandon);
        &mut self.engine
    }

    /// Loads a file as the command line does: its errors are reported and its good clauses kept,
    /// and then any goal of `initialization(Goal, main)` is run. A query that waits is ended first.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Status {
        self.run(|dialogue, session| dialogue.load(session, path.as_ref()))
    }

    /// Runs the queries in `text`, and prints the first answer of each. The last full stop may be
    /// left out. A query that waits is ended first.
    pub fn ask(&mut self, text: &str) -> Status {
        let ending = if is_whole(text) { "" } else { "\n." };
        self.run(|dialogue, session| dialogue.ask(session, &format!("{text}{ending}")))
    }

    /// Goes on after [`Status::Waiting`]. After [`Status::NeedsInput`], `Wish::Stop` interrupts the
    /// query. At any other time it does nothing.
    pub fn reply(&mut self, wish: Wish) -> Status {
        self.run(|dialogue, session| dialogue.reply(session, wish))
    }

    /// From now on a read from `user_input` that finds no text, and each port of the tracer,
    /// returns [`Status::NeedsInput`]. In a goal that a learner runs, such a read raises an error.
    ///
    /// ```
    /// use hornbeam::{Engine, Status, Toplevel, Wanted};
    ///
    /// let mut toplevel = Toplevel::new(Engine::new());
    /// toplevel.suspend_reads();
    /// assert_eq!(toplevel.ask("read(X)."), Status::NeedsInput(Wanted::Term));
    /// assert_eq!(toplevel.input(Some("yes")), Status::Ready); // X = yes.
    /// ```
    pub fn suspend_reads(&mut self) {
        self.engine().session.streams.suspend_reads();
    }

    /// Goes on after [`Status::NeedsInput`] with a line, or with `None` for the end of the input.
    /// A term's full stop may be left out. A key is the first character, or Enter if there is
    /// none. Nothing is echoed. At any other time it does nothing.
    pub fn input(&mut self, text: Option<&str>) -> Status {
        self.run(|dialogue, session| dialogue.input(session, text))
    }

    /// Whether each query starts in the tracer.
    pub fn is_tracing(&self) -> bool {
        self.engine.session.tracer.is_on
    }

    /// As `trace/0` or `notrace/0`, from the next query on.
    pub fn set_tracing(&mut self, is_on: bool) {
        self.engine.session.tracer.is_on = is_on;
    }

    /// Lays answers out in lines of at most so many characters, where they can be broken.
    pub fn set_width(&mut self, columns: usize) {
        self.dialogue.layout = Some(Box::new(move |answer| wrap(answer, columns)));
    }

    /// The offset in bytes of the word that `text` ends in, and what may take its place:
    /// predicates, learners, options or file names.
    pub fn complete(&self, text: &str) -> (usize, Vec<String>) {
        let _files = self.engine.session.enter_files();
        Names::of(&self.engine.session).complete(text)
    }

    fn run<T>(&mut self, act: impl FnOnce(&mut Dialogue, &mut Session) -> T) -> T {
        let session = &mut self.engine.session;
        let _files = session.enter_files();
        let outcome = act(&mut self.dialogue, session);
        session.streams.flush();
        outcome
    }
}

impl fmt::Debug for Toplevel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Toplevel").finish_non_exhaustive()
    }
}
