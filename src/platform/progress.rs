//! One line that says what is being done.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::clock::{Duration, Instant};

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);

/// Shows a line in place of the last, or clears it.
pub type Display = Arc<dyn Fn(Option<&str>) + Send + Sync>;

/// The line is cleared when this is dropped.
pub struct Progress {
    start: Instant,
    display: Display,
    is_shown: AtomicBool,
}

impl Progress {
    pub fn start(display: Display) -> Progress {
        Progress { start: Instant::now(), display, is_shown: false.into() }
    }

    pub fn show(&self, text: &str) {
        if self.start.elapsed() > PATIENCE {
            self.is_shown.store(true, Ordering::Relaxed);
            (self.display)(Some(text));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if *self.is_shown.get_mut() {
            (self.display)(None);
        }
    }
}
