//! Safepoints, where the machine collects garbage and notices limits and Ctrl-C.

use super::Machine;
use crate::platform::clock::{self, Instant};
use crate::platform::interrupt::Interrupt;
use crate::program::Program;
use crate::term::{Cell, Error, ErrorKind, Heap, Result};

/// The most calls from one safepoint to the next.
const SAFEPOINT_INTERVAL: u64 = 1024;
/// The least that the heap grows between collections, in cells.
const NURSERY: usize = 1 << 18;
/// When collecting at every call, one more call is let pass for each so many cells in use, or a
/// test with a large term would never end.
const STRESS_CELLS_PER_CALL: usize = 64;
const STRESS_FREE_CELLS: usize = 4096;
const EXCEEDED: &str = "inference_limit_exceeded";

pub struct Limits {
    /// Set from any thread to stop the running goal.
    pub interrupt: Interrupt,
    /// When to throw `time_limit_exceeded`.
    pub alarm: Option<Instant>,
    /// The alarm of a goal around the running learner. It stops a proof as Ctrl-C does, so that
    /// no `catch/3` in the background can take it.
    pub outer_alarm: Option<Instant>,
    /// When a learner's proofs end with `OutOfTime`.
    pub search_deadline: Option<Instant>,
    /// Whether to collect at every call, which shakes out faults in the collector's roots.
    pub collect_always: bool,
    /// The inference count at which to throw `inference_limit_exceeded`.
    pub(super) soft_deadline: u64,
    /// The inference count at which the innermost query is given up.
    pub(super) hard_deadline: u64,
    /// The size in cells at which to collect next.
    pub(super) next_collection: usize,
    /// The inferences that were left to the hard deadline, while tables are being filled.
    uncounted_from: u64,
    /// The clock's tick at the last safepoint.
    tick: u32,
    /// Calls left until the next safepoint.
    fuel: u64,
    /// What the inference count will be then.
    due: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            interrupt: Interrupt::default(),
            alarm: None,
            outer_alarm: None,
            search_deadline: None,
            collect_always: false,
            soft_deadline: u64::MAX,
            hard_deadline: u64::MAX,
            next_collection: NURSERY,
            uncounted_from: 0,
            tick: 0,
            fuel: 1,
            due: 1,
        }
    }
}

impl Limits {
    pub(super) fn for_worker(&self) -> Limits {
        Limits {
            interrupt: self.interrupt.clone(),
            alarm: self.alarm,
            outer_alarm: self.outer_alarm,
            search_deadline: self.search_deadline,
            collect_always: self.collect_always,
            ..Limits::default()
        }
    }

    /// Counts an inference, and says whether a safepoint is due.
    #[inline(always)]
    pub(super) fn count_call(&mut self) -> bool {
        self.fuel -= 1;
        self.fuel == 0
    }

    /// Counts many at once. The next call is then a safepoint.
    pub(super) fn count(&mut self, inferences: u64) {
        self.due += inferences;
        self.schedule(1);
    }

    pub fn inferences(&self) -> u64 {
        self.due - self.fuel
    }

    /// Sets the inference count at which `inference_limit_exceeded` is thrown, and gives the old.
    pub(super) fn replace_soft_deadline(&mut self, deadline: u64) -> u64 {
        let old = std::mem::replace(&mut self.soft_deadline, deadline);
        self.hasten();
        old
    }

    /// A nested query puts the deadline back as it ends, but one that has thrown must not do so again.
    pub(super) fn note_thrown(&mut self, error: &Error) {
        if self.soft_deadline <= self.inferences()
            && matches!(error.kind(), ErrorKind::Ball(ball) if ball.cells() == [EXCEEDED.into()])
        {
            self.soft_deadline = u64::MAX;
        }
    }

    /// Puts the hard deadline, if there is one, `allowance` inferences away until `resume_count`.
    pub(super) fn suspend_count(&mut self, allowance: u64) {
        if self.hard_deadline != u64::MAX {
            self.uncounted_from = self.hard_deadline.saturating_sub(self.inferences());
            self.hard_deadline = self.inferences() + allowance.max(self.uncounted_from);
        }
    }

    pub(super) fn resume_count(&mut self) {
        if self.hard_deadline != u64::MAX {
            self.hard_deadline = self.inferences() + self.uncounted_from;
            self.hasten();
        }
    }

    /// Makes the next call a safepoint, at which garbage is collected.
    pub fn collect_soon(&mut self) {
        self.next_collection = 0;
        self.schedule(1);
    }

    /// Brings the next safepoint forward to a deadline that has just been set.
    pub(super) fn hasten(&mut self) {
        self.schedule(self.fuel);
    }

    /// Brings the next safepoint forward if a built-in has filled the heap, or taken a while.
    #[inline(always)]
    pub(super) fn watch(&mut self, heap: &Heap) {
        if heap.top() > self.next_collection || clock::tick() != self.tick {
            self.schedule(1);
        }
    }

    /// Puts the next safepoint at most `calls` away, and no later than a deadline.
    pub(super) fn schedule(&mut self, calls: u64) {
        let now = self.inferences();
        self.fuel =
            calls.min(self.soft_deadline.min(self.hard_deadline).saturating_sub(now)).max(1);
        self.due = now + self.fuel;
    }
}

impl Machine {
    /// Called between predicates, when the first `arity` registers are the only live ones.
    #[inline(never)]
    pub(super) fn safepoint(&mut self, program: &Program, arity: usize) -> Result<()> {
        let (now, size) = (self.limits.inferences(), self.size());
        let limits = &mut self.limits;
        limits.tick = clock::keep_ticking();
        let stress_interval = 1 + size.saturating_sub(STRESS_FREE_CELLS) / STRESS_CELLS_PER_CALL;
        limits.schedule(if limits.collect_always {
            stress_interval as u64
        } else {
            SAFEPOINT_INTERVAL
        });
        if now >= limits.hard_deadline {
            return Err(ErrorKind::OutOfInferences.into());
        }
        if now >= limits.soft_deadline {
            limits.soft_deadline = u64::MAX;
            return Err(Error::ball(&self.heap, EXCEEDED.into()));
        }
        self.check_signals()?;
        self.heap.forget_undone_attributes();
        let limit = self.heap.memory_limit / size_of::<Cell>();
        if self.collectable() >= self.limits.next_collection
            || size > limit
            || self.limits.collect_always
        {
            let work = self.collect(program, arity);
            self.limits.next_collection = self.collectable() + NURSERY.max(2 * work);
            // So close to the limit, the collector would run again and again for nothing.
            if self.size() > limit - limit / 8 {
                return Err(Error::resource("memory"));
            }
        }
        Ok(())
    }

    /// An error if the user has pressed Ctrl-C, or a time limit has passed.
    pub fn check_signals(&mut self) -> Result<()> {
        if self.limits.interrupt.is_raised() || clock::has_passed(self.limits.outer_alarm) {
            return Err(ErrorKind::Interrupt.into());
        }
        if clock::has_passed(self.limits.search_deadline) {
            return Err(ErrorKind::OutOfTime.into());
        }
        if self.limits.alarm.take_if(|alarm| *alarm <= Instant::now()).is_some() {
            return Err(Error::ball(&self.heap, "time_limit_exceeded".into()));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn watch_heap(&mut self) {
        self.limits.watch(&self.heap);
    }

    /// Stops a stretch of code that keeps growing the stacks without reaching a safepoint.
    pub(super) fn check_hard_limit(&self) -> Result<()> {
        let limit = self.heap.memory_limit / size_of::<Cell>();
        if self.size() > limit + limit / 4 + NURSERY {
            Err(Error::resource("memory"))
        } else {
            Ok(())
        }
    }

    /// The size in cells of what a collection can shrink.
    fn collectable(&self) -> usize {
        self.heap.top() + 2 * self.heap.trail().entries.len()
    }

    /// The size in cells of all that the memory limit covers.
    pub fn size(&self) -> usize {
        let bags: usize = self.bags.iter().map(|(bag, _)| bag.size()).sum();
        self.collectable()
            + self.e.max(self.choices.frame_floor())
            + self.choices.size()
            + bags
            + self.tables.size()
    }

    /// Gives back the memory that the stacks are not using.
    pub fn release_memory(&mut self) {
        self.heap.shrink();
        self.frames.truncate(self.e.max(self.choices.frame_floor()) + 1);
        self.frames.shrink_to_fit();
        self.choices.shrink();
        self.limits.next_collection = self.collectable() + NURSERY;
    }
}
