//! The search for rules, as `explain(true)` and the progress line tell it.

use super::Rule;
use super::beam::Candidate;
use crate::learn::observer::Observer;
use crate::learn::table::condition::conditions_text;
use crate::learn::table::schema::Schema;
use crate::text::layout::{aligned, counted};

impl Observer {
    /// A search begins, with `left` examples of a class to cover. `seed` is an example's number.
    pub(super) fn search(&mut self, schema: &Schema, class: u32, left: usize, seed: Option<usize>) {
        let name = &schema.classes[class];
        let task = format!("{} of {name} to cover", counted(left, "example"));
        self.monitor.progress(&task);
        self.explain(|| seed.map_or(task, |seed| format!("Seed: example {seed}, of {name}")));
    }

    pub(super) fn beam(&mut self, schema: &Schema, beam: &[Candidate]) {
        let row = |(place, candidate): (usize, &Candidate)| {
            vec![
                if place == 0 { "  Beam" } else { "" }.to_string(),
                conditions_text(&candidate.conditions, schema),
                format!("{}+", candidate.coverage.positives),
                format!("{}-", candidate.coverage.negatives),
                format!("{:.4}", candidate.score),
            ]
        };
        if !beam.is_empty() {
            self.explain(|| aligned(&beam.iter().enumerate().map(row).collect::<Vec<_>>(), 2));
        }
    }

    pub(super) fn rule(&mut self, schema: &Schema, rule: &Rule) {
        self.explain(|| format!("  {}", rule.text(schema)));
    }

    pub(super) fn dead_end(&mut self, reason: &str) {
        self.explain(|| format!("  {reason}"));
    }
}
