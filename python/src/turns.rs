//! Sharing one engine between Python's threads, and stopping it for Ctrl-C or a timeout.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use hornbeam::{Engine, Error};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::console::{self, Console};
use crate::errors::{self, Raised};
use crate::iterators::Iterators;

/// How often a running or a waiting thread takes the GIL, to look for signals and to print.
const LOOK_INTERVAL: Duration = Duration::from_millis(50);
/// How long cleanup goals may run after a timeout.
const GRACE: Duration = Duration::from_secs(1);
const NEVER: u64 = u64::MAX;

/// How many forks lie between the first process and this one.
static FORKS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static THREAD: ThreadId = thread::current().id();
    /// Whether this thread has entered an engine from Python, as a learner's workers have not.
    static IS_FROM_PYTHON: Cell<bool> = const { Cell::new(false) };
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An engine, and all that its callbacks need.
pub struct Shared {
    pub console: Console,
    /// The functions behind `define`, where Python's collector can see them.
    pub functions: Py<PyDict>,
    pub iterators: Iterators,
    seat: Mutex<Seat>,
    freed: Condvar,
    /// The moments below count nanoseconds from this one.
    start: Instant,
    deadline: AtomicU64,
    next_look: AtomicU64,
    must_stop: AtomicBool,
}

/// No Python code runs while this is locked, so no Python object is dropped then.
#[derive(Default)]
struct Seat {
    /// It is away while it runs, and comes back while it calls a predicate in Python.
    engine: Option<Engine>,
    /// The thread whose turn it is.
    owner: Option<ThreadId>,
    /// `FORKS` when that turn began.
    forks: u64,
    waiting: usize,
    /// Why the engine was interrupted.
    stop: Option<PyErr>,
    raised: Vec<Raised>,
    /// Empty engines, to swap with one that is only borrowed.
    spares: Vec<Engine>,
}

/// A thread's hold on the engine, which goes back when this is dropped.
struct Turn<'a> {
    shared: &'a Shared,
    engine: Option<Engine>,
    is_outermost: bool,
    outer_deadline: u64,
}

impl Turn<'_> {
    /// Gives the engine back, and takes what Python has raised meanwhile.
    fn end(&mut self) -> (Option<PyErr>, Vec<Raised>) {
        let Some(mut engine) = self.engine.take() else { return (None, Vec::new()) };
        self.shared.deadline.store(self.outer_deadline, Relaxed);
        let mut seat = lock(&self.shared.seat);
        if seat.stop.is_some() {
            self.shared.must_stop.store(false, Relaxed);
            engine.clear_interrupt();
        }
        seat.engine = Some(engine);
        if !self.is_outermost {
            return (seat.stop.take(), seat.raised.clone());
        }
        seat.owner = None;
        if seat.waiting > 0 {
            self.shared.freed.notify_one();
        }
        (seat.stop.take(), std::mem::take(&mut seat.raised))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

impl Shared {
    pub fn new(console: Bound<'_, PyAny>, mut engine: Engine) -> Arc<Shared> {
        Arc::new_cyclic(|shared| {
            console::connect(&mut engine, shared);
            let polled = shared.clone();
            engine.set_interrupt_poll(move || polled.upgrade().is_some_and(|it| Shared::poll(&it)));
            Shared {
                functions: PyDict::new(console.py()).unbind(),
                iterators: Iterators::new(console.py()),
                console: Console::new(console.unbind()),
                seat: Mutex::new(Seat { engine: Some(engine), ..Seat::default() }),
                freed: Condvar::new(),
                start: Instant::now(),
                deadline: NEVER.into(),
                next_look: 0.into(),
                must_stop: false.into(),
            }
        })
    }

    /// Waits for this thread's turn, and does `work` without the GIL.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        timeout: Option<Duration>,
        work: impl FnOnce(&mut Engine) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let deadline = timeout.map_or(NEVER, |timeout| self.after(timeout));
        let mut turn = self.take_turn(py, deadline)?;
        let engine = turn.engine.as_mut().expect("a turn starts with the engine");
        let outcome = py.detach(|| work(engine));
        let ending = turn.end();
        self.iterators.drop_ended(py);
        match ending {
            (Some(stop), _) => Err(stop),
            (None, raised) => outcome.map_err(|error| errors::to_python(py, error, &raised)),
        }
    }

    /// Whether `run` would start at once.
    pub fn is_free(&self) -> bool {
        let seat = lock(&self.seat);
        seat.engine.is_some() && seat.owner.is_none_or(|owner| THREAD.with(|own| *own == owner))
    }

    fn take_turn(&self, py: Python<'_>, deadline: u64) -> PyResult<Turn<'_>> {
        let thread = THREAD.with(|thread| *thread);
        IS_FROM_PYTHON.set(true);
        loop {
            let mut seat = lock(&self.seat);
            if seat.owner.is_none_or(|owner| owner == thread) {
                let Some(engine) = seat.engine.take() else {
                    let cause = "a running engine can be used only by the predicates that it calls";
                    return Err(PyRuntimeError::new_err(cause));
                };
                let is_outermost = seat.owner.replace(thread).is_none();
                seat.forks = FORKS.load(Relaxed);
                let outer_deadline = self.deadline.load(Relaxed);
                self.deadline.store(deadline.min(outer_deadline), Relaxed);
                return Ok(Turn {
                    shared: self,
                    engine: Some(engine),
                    is_outermost,
                    outer_deadline,
                });
            }
            if seat.forks != FORKS.load(Relaxed) {
                let cause = "another thread was running this engine when the process forked, \
                             and is not here to finish: make a new Prolog in this process";
                return Err(PyRuntimeError::new_err(cause));
            }
            drop(seat);
            py.detach(|| self.wait_a_little());
            py.check_signals()?;
            if self.after(Duration::ZERO) >= deadline {
                return Err(timed_out());
            }
        }
    }

    fn wait_a_little(&self) {
        let mut seat = lock(&self.seat);
        if seat.owner.is_some() {
            seat.waiting += 1;
            let woken = self.freed.wait_timeout(seat, LOOK_INTERVAL);
            woken.unwrap_or_else(PoisonError::into_inner).0.waiting -= 1;
        }
    }

    /// Lets Python code use the engine, which is in the middle of a goal.
    pub fn lend<T>(&self, engine: &mut Engine, work: impl FnOnce(Python<'_>) -> T) -> T {
        let spare = lock(&self.seat).spares.pop();
        let mut lent = spare.unwrap_or_default();
        Python::attach(|py| {
            self.print(py);
            std::mem::swap(engine, &mut lent);
            lock(&self.seat).engine = Some(lent);
            self.iterators.drop_ended(py);
            let outcome = work(py);
            let mut seat = lock(&self.seat);
            let mut lent = seat.engine.take().expect("each inner turn has ended");
            std::mem::swap(engine, &mut lent);
            seat.spares.push(lent);
            outcome
        })
    }

    /// Interrupts the engine, and has its caller raise `cause`.
    pub fn stop(&self, cause: PyErr) {
        let earlier = lock(&self.seat).stop.replace(cause);
        drop(earlier);
        self.must_stop.store(true, Relaxed);
    }

    /// Keeps an exception that is on its way through Prolog. The newest few are enough.
    pub fn remember(&self, raised: Raised) {
        const MOST_KEPT: usize = 16;
        let mut seat = lock(&self.seat);
        let oldest = (seat.raised.len() == MOST_KEPT).then(|| seat.raised.remove(0));
        seat.raised.push(raised);
        drop(seat);
        drop(oldest);
    }

    /// Passes on what the engine has written.
    pub fn print(&self, py: Python<'_>) {
        self.console.deliver(py).unwrap_or_else(|error| self.stop(error));
    }

    /// Says whether to interrupt the engine. It says so once, so that cleanup goals can run.
    fn poll(&self) -> bool {
        let now = self.after(Duration::ZERO);
        if now >= self.deadline.load(Relaxed) {
            self.deadline.store(self.after(GRACE), Relaxed);
            self.stop(timed_out());
        } else if now >= self.next_look.load(Relaxed) && IS_FROM_PYTHON.get() {
            let look = |py: Python<'_>| self.console.flush(py).and_then(|()| py.check_signals());
            Python::attach(look).unwrap_or_else(|error| self.stop(error));
            self.next_look.store(self.after(LOOK_INTERVAL), Relaxed);
        }
        self.must_stop.load(Relaxed) && self.must_stop.swap(false, Relaxed)
    }

    fn after(&self, time: Duration) -> u64 {
        u64::try_from(self.start.elapsed().saturating_add(time).as_nanos()).unwrap_or(NEVER)
    }
}

/// Called in the child of a fork, which has none of its parent's other threads.
#[pyfunction]
pub fn note_fork() {
    FORKS.fetch_add(1, Relaxed);
}

pub fn timed_out() -> PyErr {
    PyTimeoutError::new_err("the timeout passed, and the goal was stopped")
}
