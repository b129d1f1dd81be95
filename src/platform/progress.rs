//! One line of the terminal that says what is being done.

use std::sync::OnceLock;

#[cfg(feature = "cli")]
use indicatif::{ProgressBar, ProgressFinish};

use super::clock::{Duration, Instant};

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);

/// The line is cleared when this is dropped.
pub struct Progress {
    start: Instant,
    #[cfg(feature = "cli")]
    spinner: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn start() -> Progress {
        Progress {
            start: Instant::now(),
            #[cfg(feature = "cli")]
            spinner: OnceLock::new(),
        }
    }

    #[cfg(not(feature = "cli"))]
    pub fn show(&self, _: &str) {}

    #[cfg(feature = "cli")]
    pub fn show(&self, text: &str) {
        if self.start.elapsed() > PATIENCE {
            let new = || ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            let spinner = self.spinner.get_or_init(new);
            spinner.set_message(text.to_owned());
            spinner.tick();
        }
    }
}
