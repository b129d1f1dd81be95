//! Queries: running a goal from Rust, also from inside a built-in.
//!
//! A query starts with a barrier, which stops cut, failure and exceptions. The heap below it does
//! not move, so the caller's cells stay valid, and closing the query undoes all that it did there.

use super::{Effect, Machine, Stop, link};
use crate::compile::{Address, Code, PredicateId};
use crate::platform::clock::{self, Duration, Instant};
use crate::program::{Owner, Program};
use crate::term::{Cell, Error, ErrorKind, Functor, Heap, Mark, Result, needs_input};

/// How deeply queries may nest, since each is a recursion in Rust.
const MAX_NESTING: usize = 100;

/// What runs a machine, and performs its effects.
pub trait Driver {
    fn parts(&mut self) -> (&mut Machine, &Program);

    /// Says whether the goal that asked for the effect succeeds.
    fn perform(&mut self, effect: Effect) -> Result<bool>;

    /// Called when an effect needs input. Unless its query may wait, gives its final outcome.
    fn suspend(&mut self, _effect: Effect, _may_wait: bool) -> Result<bool> {
        Err(ErrorKind::NeedsDriver.into())
    }
}

/// Where a query began.
#[derive(Clone, Copy)]
pub(super) struct Barrier {
    /// The level of its choicepoint.
    pub level: usize,
    pub mark: Mark,
    /// The next instruction of the query around it.
    pub outer_p: Address,
}

/// An open query. It must be closed, and before any query that was open when it began.
#[must_use]
pub struct Query {
    barrier: Barrier,
    bags: usize,
    outer_deadlines: (u64, u64),
    /// What a built-in had woken before it opened the query.
    outer_woken: Vec<Cell>,
    has_run: bool,
    /// Whether `next` may give `NeedsInput`, after which the query takes only `resume`.
    pub may_wait: bool,
    /// The built-in whose outcome is awaited.
    waiting_in: Option<Functor>,
}

impl Query {
    /// Gets ready to prove `goal`, in at most `limit` inferences over all its answers.
    pub fn open(
        driver: &mut (impl Driver + ?Sized),
        goal: Cell,
        limit: Option<u64>,
    ) -> Result<Query> {
        let (machine, program) = driver.parts();
        if machine.barriers.len() >= MAX_NESTING + machine.open_files {
            return Err(Error::resource("nesting")
                .because(format!("built-ins call goals more than {MAX_NESTING} deep")));
        }
        let (level, mark) = (machine.choices.level(), machine.heap.mark());
        let barrier = Barrier { level, mark, outer_p: machine.p };
        machine.barriers.push(barrier);
        let limits = &mut machine.limits;
        let outer_deadlines = (limits.soft_deadline, limits.hard_deadline);
        if let Some(limit) = limit {
            (limits.soft_deadline, limits.hard_deadline) =
                (u64::MAX, limits.inferences().saturating_add(limit));
            limits.hasten();
        }
        let (bags, outer_woken) =
            (machine.bags.len(), std::mem::take(&mut machine.heap.parts().1.woken));
        let query = Query {
            barrier,
            bags,
            outer_deadlines,
            outer_woken,
            has_run: false,
            may_wait: false,
            waiting_in: None,
        };
        machine.push_choice(Code::BARRIER, 0);
        machine.cp = Code::SOLVED;
        let goal = match program.home {
            Owner::Module(name) => machine.heap.qualified(name, goal),
            _ => goal,
        };
        machine.continue_with(program, goal);
        Ok(query)
    }

    /// Finds the next answer, and says whether there is one. An error has no cells on the heap.
    pub fn next(&mut self, driver: &mut (impl Driver + ?Sized)) -> Result<bool> {
        if std::mem::replace(&mut self.has_run, true) {
            driver.parts().0.p = Code::FAIL;
        }
        self.run(driver)
    }

    /// Goes on with `next`, given what has come of the built-in that waited.
    pub fn resume(
        &mut self,
        driver: &mut (impl Driver + ?Sized),
        result: Result<bool>,
    ) -> Result<bool> {
        if needs_input(&result) {
            return result;
        }
        let (machine, program) = driver.parts();
        machine.conclude(result, self.waiting_in.take());
        machine.wake_on_return(program);
        self.run(driver)
    }

    fn run(&mut self, driver: &mut (impl Driver + ?Sized)) -> Result<bool> {
        loop {
            let (machine, program) = driver.parts();
            let effect = match machine.run(program) {
                Stop::Solved => return Ok(true),
                Stop::Failed => return Ok(false),
                Stop::Threw(error) => return Err(error),
                Stop::Unwinding(error, cleanup) => {
                    let error = self.clean_up(driver, cleanup).err().unwrap_or(error);
                    driver.parts().0.unwind(error);
                    continue;
                }
                Stop::Effect(effect) => effect,
            };
            // These two come in the middle of an instruction, and may run goals.
            let registers = matches!(effect, Effect::Cleanup(_) | Effect::Prepare(_))
                .then(|| Box::new((machine.x, machine.choices.guard)));
            let mut result = driver.perform(effect);
            if needs_input(&result) {
                result = driver.suspend(effect, self.may_wait);
            }
            let (machine, program) = driver.parts();
            registers.inspect(|registers| (machine.x, machine.choices.guard) = **registers);
            let raised_by =
                if let Effect::Builtin(id, _) = effect { Some(program[id].functor) } else { None };
            if needs_input(&result) {
                self.waiting_in = raised_by;
                return result;
            }
            machine.conclude(result, raised_by);
            if raised_by.is_some() {
                machine.wake_on_return(program);
            }
        }
    }

    /// Runs a cleanup goal out of reach of the Ctrl-C or the limit that may be ending the query.
    /// Nothing is left to receive its failure or its exception.
    fn clean_up(&self, driver: &mut (impl Driver + ?Sized), goal: Cell) -> Result<()> {
        let machine = driver.parts().0;
        let was_interrupted = machine.limits.interrupt.replace(false);
        let deadline = std::mem::replace(&mut machine.limits.hard_deadline, self.outer_deadlines.1);
        let backtrace = std::mem::take(&mut machine.backtrace);
        let times = (machine.limits.outer_alarm.take(), machine.limits.search_deadline.take());
        let outcome = driver.perform(Effect::Cleanup(goal));
        let machine = driver.parts().0;
        if was_interrupted {
            machine.limits.interrupt.replace(true);
        }
        (machine.limits.hard_deadline, machine.backtrace) = (deadline, backtrace);
        (machine.limits.outer_alarm, machine.limits.search_deadline) = times;
        outcome.map(drop).or_else(|error| if error.is_catchable() { Ok(()) } else { Err(error) })
    }

    /// Whether there may be more answers.
    pub fn has_alternatives(&self, machine: &Machine) -> bool {
        machine.choices.level() > self.barrier.level + 1
    }

    /// Runs the cleanup goals that are pending, and restores the machine to what it was.
    pub fn close(self, driver: &mut (impl Driver + ?Sized)) {
        (driver.parts().0.limits.soft_deadline, driver.parts().0.limits.hard_deadline) =
            self.outer_deadlines;
        while driver.parts().0.choices.cleanup_level > self.barrier.level {
            let goal = driver.parts().0.cut_newest_cleanup();
            let _ = self.clean_up(driver, goal);
        }
        let machine = driver.parts().0;
        machine.cut(self.barrier.level + 1);
        machine.pop_choice();
        machine.bags.truncate(self.bags);
        machine.heap.release(self.barrier.mark);
        machine.p = self.barrier.outer_p;
        machine.barriers.pop();
        let trail = machine.heap.parts().1;
        machine.choices.set_boundary(trail);
        trail.woken = self.outer_woken;
        trail.has_attributes &= !machine.barriers.is_empty() || trail.kept_top > 0;
        machine.limits.hasten();
    }
}

/// Calls `on_answer` with each answer of `goal`, for as long as it returns `true`. Says whether
/// there was any answer. Reaching the limit is the error `OutOfInferences`.
pub fn solve(
    driver: &mut (impl Driver + ?Sized),
    goal: Cell,
    limit: Option<u64>,
    mut on_answer: impl FnMut(&mut Heap) -> Result<bool>,
) -> Result<bool> {
    let mut query = Query::open(driver, goal, limit)?;
    let mut has_answer = false;
    let outcome = (|| {
        while query.next(driver)? {
            has_answer = true;
            let heap = &mut driver.parts().0.heap;
            if !on_answer(heap).map_err(|error| error.detached(heap, None))? {
                break;
            }
        }
        Ok(())
    })();
    query.close(driver);
    outcome.map(|()| has_answer)
}

/// Does `work`, in which a proof that is still running soon after `deadline` ends with `OutOfTime`.
/// The delay lets a search that looks at the clock between proofs end in its own way.
pub fn with_deadline<D: Driver + ?Sized, T>(
    driver: &mut D,
    deadline: Option<Instant>,
    work: impl FnOnce(&mut D) -> T,
) -> T {
    const GRACE: Duration = Duration::from_millis(150);
    let limits = &mut driver.parts().0.limits;
    let outer = limits.search_deadline;
    limits.search_deadline = clock::earlier(outer, deadline.and_then(|end| end.checked_add(GRACE)));
    let outcome = work(driver);
    driver.parts().0.limits.search_deadline = outer;
    outcome
}

impl Machine {
    /// Frees the erased clauses and the replaced code that no goal of this machine, or of one that
    /// is parked, can still see.
    #[inline]
    pub fn reclaim_clauses(&self, program: &mut Program) {
        let machines = || std::iter::once(self).chain(&self.parking.machines);
        let count = machines().map(|machine| machine.choices.cursors().0).sum();
        program.reclaim(count, machines().flat_map(|machine| machine.choices.cursors().1));
        if machines().all(|machine| machine.tables.is_idle()) {
            let size = |machine: &Machine| machine.live_frames().len() + machine.choices.level();
            let in_use = machines().flat_map(Machine::code_in_use);
            program.reclaim_code(machines().map(size).sum(), in_use);
        }
    }

    /// Whether a goal of this machine, or of one that is parked, has a cursor among these clauses.
    pub fn is_going_through(&self, id: PredicateId) -> bool {
        let machines = std::iter::once(self).chain(&self.parking.machines);
        machines.flat_map(|machine| machine.choices.cursors().1).any(|cursor| cursor.0 == id)
    }

    fn live_frames(&self) -> &[Cell] {
        &self.frames[..=self.e.max(self.choices.frame_floor())]
    }

    fn code_in_use(&self) -> impl Iterator<Item = Address> {
        // Any cell of a frame may be taken for a link: that only keeps some code for longer.
        let links = self.live_frames().iter().map(|&cell| link::unpack(cell).1);
        let choices = self.choices.stack.iter().flat_map(|it| [it.alternative, it.continuation]);
        let outer = self.barriers.iter().map(|barrier| barrier.outer_p);
        links.chain(choices).chain(outer).chain([self.p, self.cp])
    }
}
