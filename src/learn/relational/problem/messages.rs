//! A task's terms and clauses as text, and the faults that its proofs met.

use std::collections::BTreeMap;
use std::sync::{MutexGuard, PoisonError};

use super::Task;
use crate::learn::host::Host;
use crate::learn::relational::proof::{Fault, Value};
use crate::syntax::write_clause;
use crate::term::{Atom, Cell, Functor, Heap, Record};

/// What went wrong in proofs, once for each predicate.
#[derive(Default)]
pub struct Faults {
    errors: BTreeMap<String, String>,
    /// Each with whether it has been warned of.
    kinds: BTreeMap<(String, Fault), bool>,
    /// A predicate, and the built-in with a side effect that it tried to call.
    side_effects: BTreeMap<String, (Functor, Functor)>,
}

impl Task {
    pub fn text(&self, heap: &Heap, term: Cell) -> String {
        self.syntax.show(heap, term)
    }

    pub fn example_text(&self, example: &[Value]) -> String {
        let heap = &mut Heap::default();
        let term = self.example_term(heap, example);
        self.text(heap, term)
    }

    pub fn clause_text(&self, clause: &Record) -> String {
        let heap = &mut Heap::default();
        let term = clause.load(heap);
        write_clause(heap, &self.syntax, term).unwrap_or_default()
    }

    /// The same on one line, without the full stop.
    pub fn clause_line(&self, clause: &Record) -> String {
        self.clause_text(clause)
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
            .trim_end_matches('.')
            .into()
    }

    fn faults(&self) -> MutexGuard<'_, Faults> {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that a proof of `goal` threw `ball`, or else passed the inference limit.
    pub fn note_fault(&self, heap: &Heap, goal: Cell, ball: Option<Cell>, warns: bool) {
        let name = match heap.functor(goal).unwrap_or(self.target) {
            functor if functor.name == Atom::NECK => "a constraint".into(),
            functor => functor.to_string(),
        };
        let formal = ball.map(|ball| heap.match_compound(ball, "error").map_or(ball, |[it, _]| it));
        let kind = match formal.map(|formal| heap.match_compound(formal, "existence_error")) {
            Some(Some([kind, _])) if heap.deref(kind) == "procedure".into() => Fault::Missing,
            Some(_) => Fault::Threw,
            None => Fault::Looped,
        };
        let mut faults = self.faults();
        *faults.kinds.entry((name.clone(), kind)).or_default() |= warns;
        if !warns {
            return;
        }
        faults.errors.entry(name).or_insert_with(|| {
            let what = match formal {
                Some(formal) => format!("raised {}", self.text(heap, formal)),
                None => "passed the inference limit, which the option inferences(N) raises".into(),
            };
            format!("{} {what}", self.text(heap, goal))
        });
    }

    /// Notes that not all the answers of a call could be kept.
    pub fn note_answers(&self, predicate: Functor, fault: Fault, warns: bool) {
        let mut faults = self.faults();
        *faults.kinds.entry((predicate.to_string(), fault)).or_default() |= warns;
        if fault == Fault::ManyAnswers && warns {
            let cause = || "it had more answers than a call may have inferences".into();
            faults.errors.entry(predicate.to_string()).or_insert_with(cause);
        }
    }

    /// Each predicate that has had a fault, with its kind.
    pub fn kinds_of_fault(&self, only_warned: bool) -> Vec<(String, Fault)> {
        let faults = self.faults();
        let noted = faults.kinds.iter().filter(|(_, is_warned)| **is_warned || !only_warned);
        let refused = faults.side_effects.keys().filter(|_| self.is_background_named);
        noted
            .map(|(kind, _)| kind.clone())
            .chain(refused.map(|name| (name.clone(), Fault::Threw)))
            .collect()
    }

    pub fn note_side_effect(&self, predicate: Functor, builtin: Functor) {
        self.faults().side_effects.entry(predicate.to_string()).or_insert((predicate, builtin));
    }

    /// Those that are to be left out, since they have tried a side effect and nobody named them.
    pub fn impure_predicates(&self) -> Vec<Functor> {
        let faults = self.faults();
        faults.side_effects.values().filter(|_| !self.is_background_named).map(|it| it.0).collect()
    }

    pub fn report_faults(&self, host: &mut dyn Host) {
        let Faults { errors, side_effects, .. } = std::mem::take(&mut *self.faults());
        for (name, fault) in errors.iter().filter(|it| !side_effects.contains_key(it.0)) {
            host.warn(&format!("some proofs of {name} were counted as failures: {fault}"));
        }
        for (name, (_, builtin)) in side_effects {
            if self.is_background_named {
                host.warn(&format!(
                    "some proofs of {name} were counted as failures: it calls \
                    {builtin}, and learning may change nothing but a memo table"
                ));
            } else {
                host.note(&format!(
                    "{name} is left out of the background, since it calls {builtin}."
                ));
            }
        }
    }
}
