//! An exception in plain words.

use super::Diagnostic;
use crate::builtins::Session;
use crate::program::{Origin, Owner};
use crate::term::{Atom, Cell, Error, Term};

impl Session {
    /// What went wrong, and in which of the user's clauses.
    pub(crate) fn describe(&mut self, error: &Error) -> Diagnostic {
        let Some(ball) = error.to_term(self.heap(), None) else {
            return Diagnostic::error("interrupted");
        };
        let heap = &self.machine.heap;
        let Some([formal, context]) = heap.match_compound(ball, Atom::ERROR) else {
            return self
                .locate(Diagnostic::error(format!("uncaught exception: {}", self.show(ball))));
        };
        let mut message = self.in_words(formal);
        if let Some([predicate, cause]) = heap.match_compound(context, "context") {
            if !heap.is_var(predicate) {
                message = format!("{}: {message}", self.show(predicate));
            }
            match heap.view(cause) {
                Term::String(cause) => message = format!("{message}\n{cause}"),
                Term::Atom(cause) => message = format!("{message}\n{cause}"),
                _ => {}
            }
        }
        self.locate(Diagnostic::error(message))
    }

    fn in_words(&self, formal: Cell) -> String {
        let heap = &self.machine.heap;
        let name = heap.functor(formal).map(|functor| functor.name.text()).unwrap_or_default();
        let words = |cell| self.show(cell).replace('_', " ");
        match (name.as_str(), heap.args(formal)) {
            ("instantiation_error", []) => {
                "instantiation error: an argument is still unbound".into()
            }
            ("uninstantiation_error", &[found]) => {
                format!("an unbound argument was expected, but found {}", self.show(found))
            }
            ("type_error", &[kind, found]) => {
                format!("type error: {} expected, but found {}", words(kind), self.show(found))
            }
            ("domain_error", &[kind, found]) => {
                format!("domain error: {} expected, but found {}", words(kind), self.show(found))
            }
            ("existence_error", &[kind, name]) if heap.deref(kind) == "procedure".into() => {
                format!("unknown predicate {}", self.show(name))
            }
            ("existence_error", &[kind, name]) => {
                format!("{} {} does not exist", words(kind), self.show(name))
            }
            ("permission_error", &[action, kind, object]) => {
                format!("no permission to {} {} {}", words(action), words(kind), self.show(object))
            }
            ("representation_error", &[limit]) => format!("cannot represent: {}", words(limit)),
            ("evaluation_error", &[fault]) => format!("evaluation error: {}", words(fault)),
            ("resource_error", &[resource]) => {
                format!("resource error: out of {}", words(resource))
            }
            ("syntax_error", &[fault]) => format!("syntax error: {}", words(fault)),
            _ => format!("error: {}", self.show(formal)),
        }
    }

    /// Adds the innermost clause of the user's that was running.
    fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        let mut origins =
            self.machine.backtrace.iter().filter_map(|&address| self.program.origin_of(address));
        match origins.find(|&(id, _)| self.program[id].owner == Owner::User) {
            Some((id, Origin::File { file, line })) => {
                let file = &self.sources.files[usize::from(file)].name;
                diagnostic.help(format!("in {}, at {file}:{line}", self.program[id].functor))
            }
            Some((id, _)) => diagnostic.help(format!("in {}", self.program[id].functor)),
            None => diagnostic,
        }
    }
}
