//! Predicates that are written by the program around the engine.

use std::cell::{Cell as Counter, RefCell};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Engine, Error, Term};
use crate::builtins::Session;
use crate::term::{self, Atom, Cell, ErrorKind, Functor, Heap};

/// How deeply the host and Prolog may call each other, since each call is a recursion in Rust.
const MAX_NESTING: usize = 64;

thread_local! {
    static NESTING: Counter<usize> = const { Counter::new(0) };
    /// A running predicate has only the session. One of these is the engine around it for a while.
    static SHELLS: RefCell<Vec<Engine>> = const { RefCell::new(Vec::new()) };
}

/// Gives the next answer of a [`Reply::Each`], as a [`Reply::True`] holds one, or `None`.
pub type NextAnswer = Box<dyn FnMut(&mut Engine) -> Result<Option<Vec<Term>>, Error> + Send>;

/// What a predicate of [`Engine::define`] says to a call.
#[non_exhaustive]
pub enum Reply {
    /// The call fails.
    False,
    /// The call's last arguments are unified with these: none for a test, and one for a result.
    True(Vec<Term>),
    /// It has any number of answers, each found when backtracking asks for it.
    Each(NextAnswer),
}

impl Engine {
    /// Defines the predicate `name/arity` by a function of the call's arguments, in place of any
    /// clauses. The function may use the engine, and an error that it gives is thrown.
    ///
    /// # Errors
    ///
    /// [`Error::Exception`] if the predicate is built in, and may not be redefined.
    ///
    /// ```
    /// use hornbeam::{Engine, Reply, Term};
    ///
    /// let mut engine = Engine::new();
    /// engine.define("shout", 2, |_, arguments| {
    ///     let loud = arguments[0].as_atom().map(|word| Term::atom(&word.to_uppercase()));
    ///     Ok(loud.map_or(Reply::False, |loud| Reply::True(vec![loud])))
    /// })?;
    /// assert_eq!(engine.query("shout(hey, X)")?.next().unwrap()?["X"], Term::atom("HEY"));
    /// # Ok::<(), hornbeam::Error>(())
    /// ```
    pub fn define(
        &mut self,
        name: &str,
        arity: usize,
        function: impl Fn(&mut Engine, &[Term]) -> Result<Reply, Error> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let run = move |session: &mut Session, list: Cell| {
            let arguments = session.heap().expect_list(list)?;
            if arguments.len() != arity {
                return Ok(false);
            }
            let terms = Term::copies(session.heap(), &arguments);
            match lend(session, |engine| function(engine, &terms))? {
                Reply::False => Ok(false),
                Reply::True(answer) => unify_last(session.heap(), &arguments, &answer),
                Reply::Each(next) => {
                    let next = Mutex::new(next);
                    let run = move |session: &mut Session, list| step(session, &next, arity, list);
                    session.continue_with_closure(Arc::new(run), list)
                }
            }
        };
        self.with_session(|session| {
            session.define_closure(Functor::new(Atom::try_new(name)?, arity), Arc::new(run))
        })
    }
}

/// Makes the variable `list` the arguments of the next answer.
fn step(
    session: &mut Session,
    next: &Mutex<NextAnswer>,
    arity: usize,
    list: Cell,
) -> term::Result<bool> {
    let mut next = next.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(answer) = lend(session, &mut *next)? else { return Ok(false) };
    let heap = session.heap();
    let arguments: Vec<Cell> = (0..arity).map(|_| heap.new_var()).collect();
    let own = heap.list(&arguments);
    Ok(unify_last(heap, &arguments, &answer)? && heap.unify(list, own))
}

fn unify_last(heap: &mut Heap, arguments: &[Cell], answer: &[Term]) -> term::Result<bool> {
    let Some(first) = arguments.len().checked_sub(answer.len()) else {
        return Err(term::Error::domain("host_answer", Cell::count(answer.len()))
            .because("the answer has more terms than the predicate has arguments"));
    };
    let values = Term::copy_all_to(answer, heap);
    Ok(arguments[first..].iter().zip(values).all(|(&argument, value)| heap.unify(argument, value)))
}

/// Whether this thread is inside one of the host's predicates.
pub(super) fn is_in_call() -> bool {
    NESTING.get() > 0
}

/// A session in a shell. It goes back when this is dropped, also by a panic.
struct Loan<'a> {
    lender: &'a mut Session,
    shell: &'a mut Engine,
    machine: usize,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        std::mem::swap(self.lender, &mut self.shell.session);
        self.lender.machine.switch_to(self.machine);
        NESTING.set(NESTING.get() - 1);
    }
}

/// Lets the host use the engine in the middle of a goal.
fn lend<T>(
    session: &mut Session,
    work: impl FnOnce(&mut Engine) -> Result<T, Error>,
) -> term::Result<T> {
    if NESTING.get() == MAX_NESTING {
        return Err(term::Error::resource("nesting")
            .because(format!("Prolog and its host call each other more than {MAX_NESTING} deep")));
    }
    let mut shell = SHELLS.with_borrow_mut(Vec::pop).unwrap_or_default();
    NESTING.set(NESTING.get() + 1);
    let machine = session.machine.number();
    std::mem::swap(session, &mut shell.session);
    let loan = Loan { lender: session, shell: &mut shell, machine };
    let outcome = work(loan.shell);
    drop(loan);
    SHELLS.with_borrow_mut(|shells| shells.push(shell));
    outcome.map_err(|error| match error {
        Error::Exception { ball, .. } => {
            let ball = ball.copy_to(session.heap());
            term::Error::ball(session.heap(), ball)
        }
        Error::Halted(status) => ErrorKind::Halt(Some(status)).into(),
        Error::Interrupted => ErrorKind::Interrupt.into(),
        other => {
            term::Error::from(ErrorKind::Formal("system_error".into())).because(other.to_string())
        }
    })
}
