//! Waiting for the user without blocking, for a front end that cannot block.
//!
//! A read that finds no input returns `NeedsInput`, and has taken nothing. The machine stays as it
//! is. Each Rust function that the error passes leaves the rest of its work here as a closure,
//! through `then`. `resume` runs those, from the innermost out.

use super::Session;
use crate::machine::{Driver, Effect, Query};
use crate::term::{Cell, Error, ErrorKind, Result, needs_input};

pub type Continuation = Box<dyn FnOnce(&mut Session, Result<bool>) -> Result<bool> + Send>;

impl Session {
    pub fn is_suspended(&self) -> bool {
        !self.continuations.is_empty()
    }

    /// Gives `rest` the outcome of some work: now, or when it has had its input.
    pub fn then(
        &mut self,
        outcome: Result<bool>,
        rest: impl FnOnce(&mut Session, Result<bool>) -> Result<bool> + Send + 'static,
    ) -> Result<bool> {
        if !needs_input(&outcome) {
            return rest(self, outcome);
        }
        self.continuations.push(Box::new(rest));
        outcome
    }

    /// A loop whose steps may wait. The first error ends it.
    pub fn each<T: Send + 'static>(
        &mut self,
        mut items: std::vec::IntoIter<T>,
        step: impl Fn(&mut Session, T) -> Result<bool> + Send + 'static,
    ) -> Result<bool> {
        while let Some(item) = items.next() {
            let outcome = step(self, item);
            if needs_input(&outcome) {
                return self.then(outcome, |session, outcome| {
                    outcome.and_then(|_| session.each(items, step))
                });
            }
            outcome?;
        }
        Ok(true)
    }

    /// As `once`, for a caller that passes the outcome to `then`.
    pub fn once_or_wait(&mut self, goal: Cell) -> Result<bool> {
        let mut query = Query::open(self, goal, None)?;
        query.may_wait = true;
        let outcome = query.next(self);
        self.close_when_over(query, outcome)
    }

    fn close_when_over(&mut self, mut query: Query, outcome: Result<bool>) -> Result<bool> {
        if !needs_input(&outcome) {
            query.close(self);
            return outcome;
        }
        self.then(outcome, |session, result| {
            let outcome = query.resume(session, result);
            session.close_when_over(query, outcome)
        })
    }

    /// Goes on with the suspended work. Given an error, the read raises that.
    pub fn resume(&mut self, mut outcome: Result<bool>) -> Result<bool> {
        for continuation in std::mem::take(&mut self.continuations) {
            if needs_input(&outcome) {
                self.continuations.push(continuation);
            } else {
                outcome = continuation(self, outcome);
            }
        }
        outcome
    }

    /// The final outcome, for a caller that cannot be suspended: each read raises an error.
    pub fn without_waiting(&mut self, mut outcome: Result<bool>) -> Result<bool> {
        while needs_input(&outcome) {
            let refusal = Error::permission("wait_for", "stream", "user_input".into()).because(
                "here a goal that a learner, a hook or a cleanup runs cannot wait for your input",
            );
            outcome = self.resume(Err(refusal));
        }
        outcome
    }

    /// A built-in that has left no continuation of its own is run again.
    pub(super) fn suspend_effect(&mut self, effect: Effect) -> Result<bool> {
        let waiting = Err(ErrorKind::NeedsInput.into());
        if self.is_suspended() {
            return waiting;
        }
        self.then(waiting, move |session, outcome| {
            let outcome = outcome.and_then(|_| session.perform(effect));
            if needs_input(&outcome) { session.suspend_effect(effect) } else { outcome }
        })
    }
}
