//! An exception in plain words.

use super::Diagnostic;
use crate::builtins::Session;
use crate::term::{Atom, Cell, Error, Term};

impl Session {
    /// What went wrong, in which of the user's clauses, and what to do about it.
    pub(crate) fn describe(&mut self, error: &Error) -> Diagnostic {
        let Some(ball) = error.to_term(self.heap(), None) else {
            return Diagnostic::error("interrupted");
        };
        let heap = &self.machine.heap;
        let Some([formal, context]) = heap.match_compound(ball, Atom::ERROR) else {
            let message = format!("uncaught exception: {}", self.show(ball));
            return self.locate(Diagnostic::error(message), None);
        };
        if let Some([kind, name]) = heap.match_compound(formal, "existence_error")
            && heap.deref(kind) == "procedure".into()
            && let Ok(functor) = heap.expect_indicator(name)
        {
            return self.unknown_predicate(functor);
        }
        let context = heap.match_compound::<2>(context, "context");
        let raiser = context.and_then(|[raiser, _]| heap.expect_indicator(raiser).ok());
        let raiser = raiser.and_then(|raiser| self.as_the_user_called_it(raiser));
        let cause = context.and_then(|[_, cause]| match heap.view(cause) {
            Term::String(cause) => Some(cause),
            Term::Atom(cause) => Some(cause.to_string()),
            _ => None,
        });
        if cause.is_none()
            && let Some([resource]) = heap.match_compound(formal, "resource_error")
            && heap.deref(resource) == "memory".into()
            && raiser.is_none()
        {
            return self.out_of_memory();
        }
        if let (Some([_, file]), Some(cause)) =
            (heap.match_compound(formal, "existence_error"), &cause)
            && heap.match_compound::<1>(file, "library").is_some()
        {
            let (message, help) = cause.split_once(". ").unzip();
            return help
                .into_iter()
                .fold(Diagnostic::error(message.unwrap_or(cause)), Diagnostic::help);
        }
        if heap.deref(formal) == "instantiation_error".into()
            && let Some(diagnostic) = raiser.and_then(|raiser| self.unbound_operand(raiser))
        {
            return diagnostic;
        }
        let message = match raiser {
            Some(raiser) => format!("{raiser}: {}", self.in_words(formal)),
            None => self.in_words(formal),
        };
        let advice = cause.or_else(|| self.advice(formal));
        let diagnostic = advice.into_iter().fold(Diagnostic::error(message), Diagnostic::help);
        self.locate(diagnostic, raiser)
    }

    fn in_words(&self, formal: Cell) -> String {
        let heap = &self.machine.heap;
        let name = heap.functor(formal).map(|functor| functor.name.text()).unwrap_or_default();
        let words = |cell| self.show(cell).replace('_', " ");
        let is = |cell, name: &str| heap.deref(cell) == name.into();
        let show = |cell| self.goal_text(cell, &[]);
        match (name.as_str(), heap.args(formal)) {
            ("instantiation_error", []) => {
                "instantiation error: an argument is still unbound".into()
            }
            ("uninstantiation_error", &[found]) => {
                format!("an unbound argument was expected, but found {}", show(found))
            }
            ("type_error", &[kind, found]) if is(kind, "evaluable") => {
                match heap.expect_indicator(found) {
                    Ok(functor) if functor.arity == 0 => {
                        format!("type error: {} is not a number", show(functor.name.into()))
                    }
                    _ => format!("type error: {} is not an arithmetic function", show(found)),
                }
            }
            ("type_error", &[kind, found]) => {
                format!("type error: {} expected, but found {}", words(kind), show(found))
            }
            ("domain_error", &[kind, found]) => {
                format!("domain error: {} expected, but found {}", words(kind), show(found))
            }
            ("existence_error", &[kind, name]) if is(kind, "source_sink") => {
                format!("the file {} does not exist", show(name))
            }
            ("existence_error", &[kind, goal]) if is(kind, "matching_rule") => {
                format!("no `=>` rule matches {}", show(goal))
            }
            ("existence_error", &[kind, name]) => {
                format!("{} {} does not exist", words(kind), show(name))
            }
            ("permission_error", &[action, kind, object]) => {
                let kind = if is(kind, "source_sink") { "the file".into() } else { words(kind) };
                format!("no permission to {} {kind} {}", words(action), show(object))
            }
            ("representation_error", &[limit]) => format!("cannot represent: {}", words(limit)),
            ("evaluation_error", &[fault]) if is(fault, "zero_divisor") => {
                "evaluation error: division by zero".into()
            }
            ("evaluation_error", &[fault]) if is(fault, "undefined") => {
                "evaluation error: the result is undefined, as in 0/0 or sqrt(-1)".into()
            }
            ("evaluation_error", &[fault]) => format!("evaluation error: {}", words(fault)),
            ("resource_error", &[resource]) => {
                format!("resource error: out of {}", words(resource))
            }
            ("syntax_error", &[fault]) => format!("syntax error: {}", words(fault)),
            _ => format!("error: {}", show(formal)),
        }
    }

    /// The usual mend for an error that came with no words of its own.
    fn advice(&self, formal: Cell) -> Option<String> {
        let heap = &self.machine.heap;
        if heap.deref(formal) == "instantiation_error".into() {
            return Some("goals run from left to right, so an earlier one must bind it".into());
        }
        let [_, kind, predicate] = heap.match_compound(formal, "permission_error")?;
        let functor = heap.expect_indicator(predicate).ok()?;
        (heap.deref(kind) == "static_procedure".into()).then(|| {
            if self.program.is_protected(functor) {
                format!("{functor} is built in: give your predicate another name")
            } else {
                format!(
                    "to assert or retract its clauses, declare `:- dynamic {functor}.` above them"
                )
            }
        })
    }

    fn out_of_memory(&mut self) -> Diagnostic {
        let megabytes = self.machine.heap.memory_limit >> 20;
        let message = format!("resource error: out of memory, at the limit of {megabytes} MiB");
        // A host that embeds the engine has no command line, even if it is built with one.
        let option = if cfg!(feature = "cli") { " or --memory-limit" } else { "" };
        let raise = &format!("if the program needs more, raise the flag memory_limit{option}");
        let Some(place) = self.recursing() else { return Diagnostic::error(message).help(raise) };
        let functor = self.program[place.0].functor;
        let diagnostic = Diagnostic::error(format!("{message}, while {functor} was recursing"))
            .help(if self.is_left_recursive(place) {
                format!(
                    "it calls itself before any other goal: `:- table {functor}.` lets that end"
                )
            } else {
                "check that a base case comes first, and that each call gets nearer to it".into()
            })
            .help(raise);
        self.point_to(diagnostic, place, Some(functor), "the recursive call")
    }
}
