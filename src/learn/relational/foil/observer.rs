//! FOIL's steps, as progress and for `explain(true)`.

use fixedbitset::FixedBitSet;

use super::bindings::Partial;
use super::prune::hypothesis;
use super::scan::Scored;
use crate::learn::relational::hypothesis::{Argument, Literal};
use crate::learn::relational::problem::Task;
use crate::learn::run::Run;
use crate::text::layout::aligned;

/// How many candidates an explanation lists at each step.
const EXPLAINED: usize = 30;

pub struct Observer<'a> {
    pub task: &'a Task,
    pub run: &'a mut Run,
}

impl Observer<'_> {
    pub fn starts_clause(&self, clauses: usize, uncovered: &FixedBitSet) {
        let left = uncovered.count_ones(..);
        self.run.monitor.progress(&format!("foil: {clauses} clauses, {left} positives left"));
    }

    pub fn scores(&mut self, clause: &Partial, scores: &[Scored]) {
        self.run.explain(|| candidate_table(self.task, clause, scores));
    }

    pub fn adds(&mut self, literal: &Literal) {
        self.run.explain(|| format!("Adding {}", literal.text(self.task)));
    }

    pub fn adds_determinate(&mut self, literals: &[Literal]) {
        if !literals.is_empty() {
            let text =
                || format!("Adding the determinate literals {}", joined(self.task, literals));
            self.run.explain(text);
        }
    }

    pub fn backs_up(&mut self) {
        self.run.explain(|| "Backing up to an earlier choice.".into());
    }

    pub fn starts_afresh(&mut self) {
        self.run.explain(|| "Setting aside the positives that led to a dead end.".into());
    }

    pub fn learns(&mut self, body: &[Literal]) {
        let clause = || self.task.clause_line(&hypothesis(self.task, body).to_record(self.task));
        self.run.explain(|| format!("New clause: {}\n ", clause()));
    }
}

fn joined(task: &Task, literals: &[Literal]) -> String {
    literals.iter().map(|literal| literal.text(task)).collect::<Vec<_>>().join(", ")
}

fn candidate_table(task: &Task, clause: &Partial, scores: &[Scored]) -> String {
    let head = task.general_head();
    let head = head.literal((0..head.slots.len()).map(Argument::Variable).collect()).text(task);
    let body = if clause.body.is_empty() { "true".into() } else { joined(task, &clause.body) };
    let row = |score: &Scored| {
        vec![
            format!("  {}", score.literal.text(task)),
            score.counts.positives.to_string(),
            score.counts.negatives.to_string(),
            format!("{:.3}", score.gain),
        ]
    };
    let heading = ["  Candidate", "Positive", "Negative", "Gain"].map(String::from).to_vec();
    let rows: Vec<_> =
        [heading].into_iter().chain(scores.iter().take(EXPLAINED).map(row)).collect();
    let more = if scores.len() > EXPLAINED {
        format!("  and {} with less gain", scores.len() - EXPLAINED)
    } else {
        String::new()
    };
    let (positives, negatives) = (clause.positives.len(), clause.negatives.len());
    format!(
        "{head} :- {body} has {positives} positive and {negatives} negative bindings.\n{}{more}",
        aligned(&rows, 1)
    )
}
