//! Telling the time.

pub use std::time::{Duration, Instant};

/// The moment some seconds from now. `None` if it is too far off to matter.
pub fn after(seconds: f64) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?)
}

pub fn has_passed(moment: Option<Instant>) -> bool {
    moment.is_some_and(|moment| moment <= Instant::now())
}
