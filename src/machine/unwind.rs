//! Exceptions, and the cleanup goals that they and cuts pass. Ctrl-C and the limits unwind in the
//! same way, but no `catch/3` takes them.

use super::{Effect, Machine, Stop, link};
use crate::compile::Code;
use crate::term::{Cell, Error, ErrorKind, Functor};

/// How many callers an exception remembers.
const BACKTRACE_DEPTH: usize = 24;

impl Machine {
    /// Unwinds to the innermost `catch/3` that takes the error, or else stops the query with it.
    #[cold]
    pub(super) fn throw(&mut self, error: Error, raised_by: Option<Functor>) {
        let ran_out = matches!(error.kind(), ErrorKind::Resource(_));
        let raised_by =
            raised_by.filter(|functor| !functor.name.with_text(|name| name.starts_with('$')));
        let error = error.detached(&mut self.heap, raised_by);
        self.limits.note_thrown(&error);
        self.note_backtrace();
        self.heap.refused_cycle = None;
        self.choices.guard.alternative = Code::FAIL;
        self.heap.parts().1.woken.clear();
        self.disable_exited_catches();
        self.unwind(error);
        if ran_out {
            self.tables.clear_if_idle();
            self.release_memory();
        }
    }

    /// Goes on until a `catch/3` takes the error, or it comes to a cleanup goal or the barrier.
    pub(super) fn unwind(&mut self, error: Error) {
        self.p = Code::FAIL;
        while let Some(&choice) = self.choices.stack.last() {
            match (choice.alternative, error.kind()) {
                (Code::BARRIER, _) => {
                    self.stopped = Some(Stop::Threw(error));
                    break;
                }
                (Code::CATCH, ErrorKind::Ball(ball)) => {
                    self.pop_choice();
                    let ball = ball.load(&mut self.heap);
                    let is_taken = self.heap.can_unify(self.x[0], ball);
                    self.heap.refused_cycle = None;
                    if is_taken {
                        // `catch/3` unifies the catcher itself, since that may wake goals.
                        let caught = self.heap.compound("caught", &[ball]);
                        self.heap.unify(self.x[1], caught);
                        self.p = self.cp;
                        break;
                    }
                    self.disable_exited_catches();
                }
                (Code::CLEANUP, ErrorKind::Halt(_) | ErrorKind::NeedsDriver) => {
                    self.cut_newest_cleanup();
                }
                (Code::CLEANUP, _) => {
                    self.choices.drop_cleanup();
                    self.pop_choice();
                    self.stopped = Some(Stop::Unwinding(error, self.x[0]));
                    break;
                }
                (Code::COMPLETE, _) => {
                    self.cut_newest_cleanup();
                    self.abandon_generator();
                }
                _ => self.cut(self.choices.level() - 1),
            }
        }
        let level = self.choices.level();
        while self.bags.pop_if(|bag| bag.1 > level).is_some() {}
    }

    /// A catch whose goal has exited has its state bound. Unwinding to a cleanup goal would undo
    /// that, so the catches up to the next active one are looked at first.
    fn disable_exited_catches(&mut self) {
        for level in (0..self.choices.level()).rev() {
            let choice = self.choices.stack[level];
            match choice.alternative {
                Code::CATCH if !self.heap.is_var(self.choices.args(&choice)[1]) => {
                    self.choices.stack[level].alternative = Code::FAIL;
                }
                Code::CATCH | Code::BARRIER => return,
                _ => {}
            }
        }
    }

    /// Whether this choicepoint is that of a `catch/3` whose goal is running.
    pub(super) fn is_active_catch(&self, level: usize) -> bool {
        let choice = &self.choices.stack[level];
        choice.alternative == Code::CATCH && self.heap.is_var(self.choices.args(choice)[1])
    }

    /// Returns from `'$cleanup'` again, now that failure has popped its choicepoint.
    pub(super) fn resume_cleanup(&mut self) {
        self.choices.drop_cleanup();
        self.heap.unify(self.x[1], "fail".into());
        self.p = self.cp;
    }

    /// Does the cut before `p`, which is tried again after each cleanup goal that is in its way.
    pub(super) fn cut_past_cleanup(&mut self, level: usize) {
        let floor = self.choices.cleanup_level;
        if level >= floor {
            return self.cut(level);
        }
        // A cut that was suspended with a tabled call reaches no further than its resumption, or
        // than the `catch/3` that it is in.
        if self.choices.stack[floor - 1].alternative == Code::COMPLETE {
            let catch = (floor..self.choices.level()).rfind(|&level| self.is_active_catch(level));
            return self.cut(catch.map_or(floor, |level| level + 1));
        }
        self.p -= 1;
        self.stopped = Some(Stop::Effect(Effect::Cleanup(self.cut_newest_cleanup())));
    }

    /// Cuts the newest choicepoint that has a cleanup goal, and gives that goal.
    pub(super) fn cut_newest_cleanup(&mut self) -> Cell {
        let level = self.choices.cleanup_level - 1;
        let goal = self.choices.args(&self.choices.stack[level])[0];
        self.choices.drop_cleanup();
        self.cut(level);
        goal
    }

    fn note_backtrace(&mut self) {
        let outer = |&(frame, continuation): &(usize, _)| {
            (continuation != Code::SOLVED && frame > 0).then(|| link::unpack(self.frames[frame]))
        };
        let callers = std::iter::successors(Some((self.e, self.cp)), outer)
            .map(|(_, continuation)| continuation - 1);
        self.backtrace.clear();
        self.backtrace.push(self.p.saturating_sub(1));
        self.backtrace.extend(callers.take(BACKTRACE_DEPTH));
    }
}
