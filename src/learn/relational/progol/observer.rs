//! Progol's steps, as progress and for `explain(true)`. Each seed has an observer of its own.

use fixedbitset::FixedBitSet;

use super::Bottom;
use crate::learn::monitor::Monitor;
use crate::learn::relational::problem::{Coverage, Task};
use crate::learn::relational::proof::{Theory, Value};
use crate::learn::run::Run;
use crate::term::Record;

#[derive(Clone)]
pub struct Observer<'a> {
    task: &'a Task,
    monitor: Monitor,
    explanation: Option<String>,
}

impl<'a> Observer<'a> {
    pub fn new(task: &'a Task, run: &Run) -> Observer<'a> {
        let explanation = run.is_explaining().then(String::new);
        Observer { task, monitor: run.monitor.clone(), explanation }
    }

    pub fn for_seed(&self, theory: &Theory, uncovered: &FixedBitSet) -> Observer<'a> {
        let (clauses, left) = (theory.0.len(), uncovered.count_ones(..));
        self.monitor.progress(&format!("progol: {clauses} clauses, {left} positives left"));
        self.clone()
    }

    pub fn saturates(&mut self, seed: &[Value], bottom: &Bottom) {
        if let Some(text) = &mut self.explanation {
            let clause = self.task.clause_text(&bottom.whole(self.task).to_record(self.task));
            *text += &format!("The bottom clause of {} is\n{clause}", self.task.example_text(seed));
        }
    }

    pub fn improves(&mut self, clause: &Record, coverage: Coverage, score: f64) {
        if let Some(text) = &mut self.explanation {
            let (clause, Coverage { positives, negatives }) =
                (self.task.clause_line(clause), coverage);
            *text += &format!("  {clause}  covers {positives} positives and {negatives} negatives");
            *text += &format!(", score {score:.2}\n");
        }
    }

    pub fn ends_search(&mut self, explored: usize, has_found: bool) {
        if let Some(text) = &mut self.explanation {
            let outcome = if has_found { "" } else { ", and none was acceptable" };
            *text += &format!("{explored} clauses were tried{outcome}.\n \n");
        }
    }

    pub fn tell(&self, run: &mut Run) {
        run.explain(|| self.explanation.clone().unwrap_or_default());
    }
}
