//! What a learner has at hand while it runs, on whichever thread.

use super::host::Host;
use super::monitor::Monitor;
use super::observer::Observer;
use super::options::{Common, Random, random};
use crate::term::Result;

pub struct Run {
    pub monitor: Monitor,
    pub random: Random,
    pub threads: usize,
    pub observer: Observer,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl Run {
    pub fn new(monitor: Monitor, common: &Common) -> Run {
        let monitor = monitor.with_time_limit(common.time_limit);
        Run {
            monitor: monitor.clone(),
            random: random(common.seed),
            threads: common.threads(),
            observer: Observer { monitor, explanation: common.explain.then(String::new) },
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// A run for a step whose explanation and warnings would only distract.
    pub fn silenced(&self) -> Run {
        Run::new(self.monitor.clone(), &Common::default())
    }

    /// An error after Ctrl-C. Else whether `time_limit` has passed, so that the search should end
    /// with what it has.
    pub fn should_stop(&self) -> Result<bool> {
        self.monitor.check()?;
        Ok(self.monitor.is_out_of_time())
    }

    pub fn is_explaining(&self) -> bool {
        self.observer.explanation.is_some()
    }

    pub fn explain(&mut self, lines: impl FnOnce() -> String) {
        self.observer.explain(lines);
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// Tells the user what was gathered.
    pub fn finish(self, host: &mut dyn Host) -> Result<()> {
        self.observer.explanation.map_or(Ok(()), |text| host.print(&text))?;
        self.notes.iter().for_each(|note| host.note(note));
        self.warnings.iter().for_each(|warning| host.warn(warning));
        if self.monitor.was_cut_short() {
            host.warn("time_limit cut the search short, so the model is the best found by then.");
        }
        Ok(())
    }
}
