//! Exceptions, and the cleanup goals that they and cuts pass.

use super::{Machine, Stop, link};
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
        self.note_backtrace();
        self.choices.guard.alternative = Code::FAIL;
        if !self.unwind(&error) {
            self.stopped = Some(Stop::Threw(error));
        }
        let level = self.choices.level();
        while self.bags.pop_if(|bag| bag.1 > level).is_some() {}
        if ran_out {
            self.release_memory();
        }
    }

    /// Says whether a choicepoint took the error. If none did, the barrier is the newest.
    fn unwind(&mut self, error: &Error) -> bool {
        while let Some(&choice) =
            self.choices.stack.last().filter(|choice| choice.alternative != Code::BARRIER)
        {
            match (choice.alternative, error.kind()) {
                // A catch whose goal has exited has its state bound.
                (Code::CATCH, ErrorKind::Ball(ball))
                    if self.heap.is_var(self.choices.args(&choice)[1]) =>
                {
                    self.pop_choice();
                    let ball = ball.load(&mut self.heap);
                    if self.heap.can_unify(self.x[0], ball) {
                        self.p = self.cp;
                        return self.heap.unify(self.x[0], ball)
                            && self.heap.unify(self.x[1], "caught".into());
                    }
                }
                (Code::CLEANUP, ErrorKind::Ball(ball)) => {
                    self.pop_choice();
                    let ball = ball.load(&mut self.heap);
                    let reason = self.heap.compound("exception", &[ball]);
                    self.resume_cleanup(reason);
                    return true;
                }
                (Code::CLEANUP, _) => _ = self.cut_newest_cleanup(),
                _ => self.cut(self.choices.level() - 1),
            }
        }
        self.p = Code::FAIL;
        false
    }

    /// Returns from `'$cleanup'` again, now that its choicepoint has been popped.
    pub(super) fn resume_cleanup(&mut self, reason: Cell) {
        self.choices.drop_cleanup();
        self.heap.unify(self.x[1], reason);
        self.p = self.cp;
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
