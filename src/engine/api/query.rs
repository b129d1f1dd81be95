//! Queries that stay open while their engine does other work.

use std::sync::{Arc, PoisonError};

use super::{Engine, Error, Term};
use crate::builtins::{Chores, Session};
use crate::machine;
use crate::term::{Cell, Mark};

/// A query whose heap grew past this many cells gives the memory back.
const LARGE_HEAP: usize = 1 << 20;

/// A query that borrows its engine only while it looks for an answer.
///
/// Each open query has its own stacks, so any number may be open, and go on in any order. One that
/// is dropped is closed when the engine is next used.
///
/// ```
/// use hornbeam::{Engine, Query};
///
/// let mut engine = Engine::new();
/// let (goal, variables) = engine.read("between(1, inf, N)")?;
/// let wanted = [variables["N"].clone()];
/// let (mut ahead, mut behind) = (Query::new(&goal, &wanted), Query::new(&goal, &wanted));
/// ahead.next(&mut engine)?;
/// for n in 1..4 {
///     assert_eq!(behind.next(&mut engine)?.unwrap()[0].as_i64(), Some(n));
///     assert_eq!(ahead.next(&mut engine)?.unwrap()[0].as_i64(), Some(n + 1));
/// }
/// # Ok::<(), hornbeam::Error>(())
/// ```
#[must_use = "a query does nothing until an answer is asked for"]
pub struct Query {
    /// The goal and then the wanted terms, until it has started.
    terms: Vec<Term>,
    open: Option<(Open, Chores)>,
}

struct Open {
    query: machine::Query,
    machine: usize,
    wanted: Vec<Cell>,
    /// The heap before the goal was built.
    mark: Mark,
}

impl Query {
    /// A query whose answers are instances of `wanted`, which may share variables with `goal`.
    pub fn new(goal: &Term, wanted: &[Term]) -> Query {
        Query { terms: std::iter::once(goal).chain(wanted).cloned().collect(), open: None }
    }

    /// A query with no answers.
    pub fn over() -> Query {
        Query { terms: Vec::new(), open: None }
    }

    /// The wanted terms as the next answer has them, or `None` if there are no more.
    ///
    /// # Errors
    ///
    /// Whatever ended the goal. After an error there are no more answers.
    ///
    /// # Panics
    ///
    /// If the query is open in another engine.
    pub fn next(&mut self, engine: &mut Engine) -> Result<Option<Vec<Term>>, Error> {
        let _files = engine.session.enter_files();
        if !self.terms.is_empty() {
            let open = Open::new(engine, &std::mem::take(&mut self.terms))?;
            self.open = Some((open, engine.session.chores.clone()));
        }
        let Some((open, owner)) = &mut self.open else { return Ok(None) };
        assert!(Arc::ptr_eq(owner, &engine.session.chores), "the query is open in another engine");
        let session = &mut *engine.session;
        session.machine.switch_to(open.machine);
        let found = open.query.next(session);
        let answer = matches!(found, Ok(true)).then(|| Term::copies(session.heap(), &open.wanted));
        if answer.is_none() || !open.query.has_alternatives(&session.machine) {
            self.close(engine);
        } else if std::mem::take(&mut session.has_acted) {
            session.streams.flush();
        }
        found.map(|_| answer).map_err(|error| Error::new(&mut engine.session, &error))
    }

    /// Ends the query, and runs its pending cleanup goals.
    ///
    /// # Panics
    ///
    /// If the query is open in another engine.
    pub fn close(&mut self, engine: &mut Engine) {
        self.terms.clear();
        if let Some((open, owner)) = self.open.take() {
            assert!(
                Arc::ptr_eq(&owner, &engine.session.chores),
                "the query is open in another engine"
            );
            open.close(&mut engine.session);
        }
    }

    /// Whether it is known to have no more answers.
    pub fn is_over(&self) -> bool {
        self.terms.is_empty() && self.open.is_none()
    }
}

impl Drop for Query {
    fn drop(&mut self) {
        if let Some((open, owner)) = self.open.take() {
            let close = Box::new(|session: &mut Session| open.close(session));
            owner.lock().unwrap_or_else(PoisonError::into_inner).push(close);
        }
    }
}

impl std::fmt::Debug for Query {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Query").finish_non_exhaustive()
    }
}

impl Open {
    fn new(engine: &mut Engine, terms: &[Term]) -> Result<Open, Error> {
        let session = engine.idle_session();
        let mark = session.heap().mark();
        let mut wanted = Term::copy_all_to(terms, session.heap());
        let goal = wanted.remove(0);
        session.begin_query(goal);
        let query = machine::Query::open(session, goal, None);
        let query = query.map_err(|error| Error::new(session, &error))?;
        Ok(Open { query, machine: session.machine.number(), wanted, mark })
    }

    fn close(self, session: &mut Session) {
        let _files = session.enter_files();
        session.machine.switch_to(self.machine);
        self.query.close(session);
        session.streams.flush();
        session.machine.limits.alarm = None;
        session.heap().release(self.mark);
        if session.heap().cells().len() > LARGE_HEAP {
            session.machine.release_memory();
        }
    }
}

impl Engine {
    /// The session, on a machine that no query is using.
    pub(super) fn idle_session(&mut self) -> &mut Session {
        let chores = self.session.chores.clone();
        let newest = || chores.lock().unwrap_or_else(PoisonError::into_inner).pop();
        for chore in std::iter::from_fn(newest) {
            chore(&mut self.session);
        }
        self.session.use_idle_machine();
        &mut self.session
    }
}
