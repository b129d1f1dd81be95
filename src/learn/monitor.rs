//! A learner's view of the user, from any thread: Ctrl-C and limits come in, and progress goes out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::machine::Limits;
use crate::platform::clock::{self, Instant};
use crate::platform::interrupt::Interrupt;
use crate::platform::progress::{Display, Progress};
use crate::term::{Error, ErrorKind, Heap, Result};

#[derive(Clone)]
pub struct Monitor {
    interrupt: Interrupt,
    /// When `call_with_time_limit/2` throws.
    alarm: Option<Instant>,
    /// When the option `time_limit` ends the search.
    deadline: Option<Instant>,
    was_cut_short: Arc<AtomicBool>,
    progress: Option<Arc<Progress>>,
}

impl Monitor {
    pub fn new(limits: &Limits, display: Option<Display>) -> Monitor {
        Monitor {
            interrupt: limits.interrupt.clone(),
            alarm: clock::earlier(limits.alarm, limits.outer_alarm),
            deadline: None,
            was_cut_short: Arc::default(),
            progress: display.map(|display| Arc::new(Progress::start(display))),
        }
    }

    /// The same monitor, for a search that starts now.
    pub fn with_time_limit(self, seconds: Option<f64>) -> Monitor {
        Monitor { deadline: seconds.and_then(clock::after).or(self.deadline), ..self }
    }

    /// The same, for a search that must also end by `deadline`.
    pub fn until(&self, deadline: Option<Instant>) -> Monitor {
        Monitor { deadline: clock::earlier(self.deadline, deadline), ..self.clone() }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// The same, for a part of the search whose end is not the end of the whole.
    pub fn for_part(&self, seconds: Option<f64>) -> Monitor {
        Monitor { was_cut_short: Arc::default(), ..self.clone() }.with_time_limit(seconds)
    }

    /// An error if the user has pressed Ctrl-C, or the alarm has rung.
    pub fn check(&self) -> Result<()> {
        if self.interrupt.is_raised() {
            return Err(ErrorKind::Interrupt.into());
        }
        if clock::has_passed(self.alarm) {
            return Err(Error::ball(&Heap::default(), "time_limit_exceeded".into()));
        }
        Ok(())
    }

    /// Whether the search should end with what it has. If so, the user is told in the end.
    pub fn is_out_of_time(&self) -> bool {
        let is_late = clock::has_passed(self.deadline);
        if is_late {
            self.was_cut_short.store(true, Ordering::Relaxed);
        }
        is_late
    }

    pub fn was_cut_short(&self) -> bool {
        self.was_cut_short.load(Ordering::Relaxed)
    }

    /// Says what is being done. The line is cleared when the last clone of the monitor goes.
    pub fn progress(&self, text: &str) {
        if let Some(progress) = &self.progress {
            progress.show(text);
        }
    }
}
