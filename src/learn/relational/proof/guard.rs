//! Learning never changes the database or the world. Every effect of a learner's proof passes
//! through this driver, which lets through only those that read.

use super::theory::{BRIDGE, Theory};
use crate::learn::relational::problem::Task;
use crate::machine::{Driver, Effect, Machine, solve};
use crate::program::{Origin, Program};
use crate::term::{Atom, Cell, Error, Functor, Record, Result};

/// Built-ins that leave the machine but change nothing, beside the `current_` ones.
const READERS: &[&str] = &[
    "b_getval",
    "b_setval",
    "classify",
    "exists_directory",
    "exists_file",
    "garbage_collect",
    "is_stream",
    "learned",
    "lgg",
    "nb_current",
    "nb_getval",
    "predicate_property",
    "read_term_from_atom",
    "reduce_clause",
    "resolve",
    "setting",
    "statistics",
    "stream_property",
    "term_string",
    "term_to_atom",
    "theta_subsumes",
];
/// The library's helpers change nothing, but for these.
const CHANGING_HELPERS: &[&str] = &[
    "$adopt",
    "$draw_proof",
    "$draw_tree",
    "$prepare_retractall",
    "$print_outline",
    "$swap_learned",
    "$warn",
];
/// What a predicate that the user has named may do, to keep a memo table.
const MEMO_KEEPERS: &[&str] =
    &["$prepare_retractall", "assert", "asserta", "assertz", "dynamic", "nb_setval"];
const WRITERS: &[&str] = &[
    "flush_output",
    "format",
    "nl",
    "portray_clause",
    "print",
    "put_char",
    "tab",
    "write",
    "write_canonical",
    "write_term",
    "writeln",
    "writeq",
];

pub struct Guard<'a> {
    driver: &'a mut dyn Driver,
    task: &'a Task,
    /// The clause that Aleph's `hypothesis/3` gives, or the list of clauses that a bridge
    /// runs.
    hypothesis: Option<&'a Record>,
    /// Whether output goes to a string, as in `with_output_to/2`.
    is_capturing: bool,
    /// The first built-in that was refused, even if the proof caught the error.
    pub refused: Option<Functor>,
}

impl<'a> Guard<'a> {
    pub fn new(
        driver: &'a mut dyn Driver,
        task: &'a Task,
        hypothesis: Option<&'a Record>,
    ) -> Guard<'a> {
        Guard { driver, task, hypothesis, is_capturing: false, refused: None }
    }

    fn builtin(&mut self, effect: Effect, functor: Functor) -> Result<bool> {
        let (name, machine) = (functor.name.text(), self.driver.parts().0);
        let (name, [first]) = (name.as_str(), machine.arguments());
        let is_format_to_text =
            name == "format" && functor.arity == 3 && machine.heap.deref(first).is_compound();
        self.is_capturing |= name == "$open_memory";
        let is_harmless = READERS.contains(&name)
            || name.starts_with("current_")
            || (name.starts_with('$') && !CHANGING_HELPERS.contains(&name))
            || is_format_to_text
            || (self.is_capturing
                && (WRITERS.contains(&name) || ["set_output", "close"].contains(&name)));
        if is_harmless || (self.task.is_background_named && MEMO_KEEPERS.contains(&name)) {
            self.driver.perform(effect)
        } else if self.task.is_background_named && WRITERS.contains(&name) {
            Ok(true)
        } else {
            self.refuse(functor)
        }
    }

    fn refuse(&mut self, builtin: Functor) -> Result<bool> {
        self.refused.get_or_insert(builtin);
        let indicator = self.driver.parts().0.heap.indicator(builtin);
        Err(Error::permission("call", "side_effect_while_learning", indicator))
    }

    /// What a call of Aleph's `hypothesis/3` or `in/2`, or of the bridge, comes to. They are found
    /// only when nothing else has the name.
    fn goal_on_hypothesis(&mut self, functor: Functor) -> Option<Cell> {
        let machine = self.driver.parts().0;
        let (clause, [first, second], heap) =
            (self.hypothesis?, machine.arguments(), &mut machine.heap);
        if functor == Functor::named(BRIDGE, 1) {
            let clauses = clause.load(heap);
            let args = [first, clauses, clauses, "watched".into()];
            return Some(heap.compound(Theory::interpreter().name, &args));
        }
        if functor == Functor::named("in", 2) {
            return Some(heap.compound("$literal_in", &[first, second]));
        }
        (functor == Functor::named("hypothesis", 3)).then(|| {
            let clause = clause.load(heap);
            let own = heap.head_and_body(clause);
            let sides = [own, [first, second]].map(|parts| heap.compound(Atom::NECK, &parts));
            heap.compound(Atom::EQUALS, &sides)
        })
    }
}

impl Driver for Guard<'_> {
    #[inline]
    fn parts(&mut self) -> (&mut Machine, &Program) {
        self.driver.parts()
    }

    fn perform(&mut self, effect: Effect) -> Result<bool> {
        let program = self.driver.parts().1;
        match effect {
            Effect::Builtin(id, _) => {
                let functor = program[id].functor;
                self.builtin(effect, functor)
            }
            Effect::Erase(id, key) => {
                let predicate = &program[id];
                let is_memo =
                    predicate.clauses.get(key).is_none_or(|it| it.origin == Origin::Asserted)
                        && !self.task.background.contains(&predicate.functor)
                        && !["pos", "neg"].iter().any(|name| predicate.functor.name == *name);
                if self.task.is_background_named && is_memo {
                    self.driver.perform(effect)
                } else {
                    self.refuse(Functor::named("retract", 1))
                }
            }
            Effect::Unknown(id) => {
                let functor = program[id].functor;
                let Some(goal) = self.goal_on_hypothesis(functor) else {
                    return self.driver.perform(effect);
                };
                let (machine, program) = self.driver.parts();
                machine.continue_with(program, goal);
                Ok(true)
            }
            Effect::Cleanup(goal) => solve(self, goal, None, |_| Ok(false)).map(|_| true),
            _ => self.driver.perform(effect),
        }
    }
}
