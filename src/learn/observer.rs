//! The observer of a search. A learner tells it of each step, and it turns the steps into the text
//! of `explain(true)` and the progress line. Each learner adds the methods for its own steps.

use super::monitor::Monitor;

pub struct Observer {
    pub monitor: Monitor,
    /// The steps so far, under `explain(true)`.
    pub(super) explanation: Option<String>,
}

impl Observer {
    /// Adds lines to the explanation. They are made only if one was asked for.
    pub fn explain(&mut self, lines: impl FnOnce() -> String) {
        if let Some(text) = &mut self.explanation {
            text.push_str(lines().trim_end());
            text.push('\n');
        }
    }
}
