//! Finding the user's clause behind an error, and its text.
//!
//! A last call leaves no frame, so the backtrace may have lost the clause. What each clause calls
//! is then the second witness.

use super::Diagnostic;
use crate::builtins::Session;
use crate::compile::PredicateId;
use crate::program::{Clause, Origin, Owner};
use crate::syntax::{Piece, pieces};
use crate::term::{Cell, Functor, Heap};

/// A clause, by its predicate and its origin.
pub type Place = (PredicateId, Origin);

/// How many callers are looked at, so that a large program does not slow its error down.
const MOST_FOLLOWED: usize = 16;

/// Whether the body of a clause holds a term with this functor.
fn mentions(clause: &Clause, functor: Functor) -> bool {
    let mark = if functor.arity == 0 { functor.name.into() } else { Cell::header(functor) };
    clause.is_rule && clause.record.cells().contains(&mark)
}

impl Session {
    /// The clauses that were running at the latest exception, innermost first.
    fn running(&self) -> impl Iterator<Item = Place> {
        self.machine.backtrace.iter().filter_map(|&address| self.program.origin_of(address))
    }

    fn is_users(&self, place: &Place) -> bool {
        !self.program[place.0].owner.is_library()
    }

    fn calls(&self, (id, origin): Place, functor: Functor) -> bool {
        let mut clauses = self.program[id].clauses.iter();
        clauses.any(|(_, clause)| clause.origin == origin && mentions(clause, functor))
    }

    /// The user's clauses that call `functor`.
    pub(super) fn callers(&self, functor: Functor) -> impl Iterator<Item = Place> {
        let with_rules = self.program.predicates(Owner::User).filter(|p| p.1.clauses.rules() > 0);
        with_rules.flat_map(move |(id, predicate)| {
            let calling = predicate.clauses.iter().filter(move |c| mentions(c.1, functor));
            calling.map(move |(_, clause)| (id, clause.origin))
        })
    }

    /// The built-in that raised an error or, if the library called it, the library's predicate.
    pub(super) fn as_the_user_called_it(&self, raiser: Functor) -> Option<Functor> {
        let innermost = self.running().next().filter(|at| !self.is_users(at));
        let Some((id, _)) = innermost.filter(|&at| self.calls(at, raiser)) else {
            return Some(raiser);
        };
        let helper = self.program[id].functor;
        let public = self.program.predicates(Owner::Library).filter(|p| !p.1.is_internal());
        let mut leading = public
            .filter(|&(other, _)| other == id || self.calls((other, Origin::Asserted), helper));
        let is_called =
            |functor| self.query_calls(functor) || self.callers(functor).next().is_some();
        leading.find(|(_, predicate)| is_called(predicate.functor)).map(|found| found.1.functor)
    }

    /// The user's clause that came up most often in the backtrace, among those that call
    /// themselves, or else the one that came up most often if it did so more than once.
    pub(super) fn recursing(&self) -> Option<Place> {
        // The limit is noticed at the entry of a predicate, just after the first address.
        let entered = self.machine.backtrace.first().and_then(|at| self.program.origin_of(at + 1));
        let places: Vec<Place> = self.running().skip(1).filter(|at| self.is_users(at)).collect();
        let count = |place: &Place| places.iter().filter(|other| *other == place).count();
        let stacked = places.iter().copied().max_by_key(count).filter(|place| count(place) > 1);
        stacked.or_else(|| {
            let (id, _) = entered.filter(|at| self.is_users(at))?;
            self.callers(self.program[id].functor).find(|caller| caller.0 == id)
        })
    }

    /// Whether the first goal of a clause calls its own predicate, which is not tabled.
    pub(super) fn is_left_recursive(&self, (id, origin): Place) -> bool {
        let (heap, predicate) = (&mut Heap::default(), &self.program[id]);
        let mut clauses = predicate.clauses.iter().filter(|(_, clause)| clause.origin == origin);
        predicate.tabling.is_none()
            && clauses.any(|(_, clause)| {
                let [head, body] = clause.load_parts(heap, predicate.functor);
                let first = heap.conjuncts(body)[0];
                heap.functor(first) == Some(predicate.functor)
                    && heap
                        .args(first)
                        .iter()
                        .chain(heap.args(head))
                        .all(|&arg| !heap.deref(arg).is_compound())
            })
    }

    /// Adds the clause of the user's that called `culprit`, or else the innermost that was running.
    pub(super) fn locate(&self, diagnostic: Diagnostic, culprit: Option<Functor>) -> Diagnostic {
        let running = self.running().find(|at| self.is_users(at));
        let caller = culprit.and_then(|culprit| {
            if running.is_some_and(|running| self.calls(running, culprit)) {
                return running;
            }
            if self.query_calls(culprit) {
                return None;
            }
            let is_called = |functor| {
                running.map_or_else(|| self.query_calls(functor), |at| self.calls(at, functor))
            };
            only(
                self.callers(culprit)
                    .take(MOST_FOLLOWED)
                    .filter(|caller| self.is_reached(caller.0, is_called)),
            )
        });
        match caller.or(running) {
            Some(place) => self.point_to(diagnostic, place, culprit, "called here"),
            None => diagnostic,
        }
    }

    /// Whether a chain of calls leads to a predicate from one that `is_called`.
    fn is_reached(&self, id: PredicateId, is_called: impl Fn(Functor) -> bool) -> bool {
        let mut chain = vec![id];
        for step in 0..MOST_FOLLOWED {
            let Some(functor) = chain.get(step).map(|&id| self.program[id].functor) else { break };
            if is_called(functor) {
                return true;
            }
            for (caller, _) in self.callers(functor).take(MOST_FOLLOWED) {
                if !chain.contains(&caller) {
                    chain.push(caller);
                }
            }
        }
        false
    }

    /// Whether the query or the directive that is running names `functor` itself.
    pub(super) fn query_calls(&self, functor: Functor) -> bool {
        self.sources.query_functors.contains(&functor)
    }

    /// Notes what a query or a directive calls, before it runs.
    pub(crate) fn begin_query(&mut self, goal: Cell) {
        const MOST_NOTED: usize = 1000;
        let heap = &self.machine.heap;
        let parts = heap.subterms(goal).take(MOST_NOTED);
        self.sources.query_functors = parts.filter_map(|part| heap.functor(part)).collect();
        self.sources.unbound_in_query = None;
        self.machine.backtrace.clear();
    }

    /// Shows a clause in its file, with `label` under its one call of `goal` if that can be found.
    pub(super) fn point_to(
        &self,
        diagnostic: Diagnostic,
        (id, origin): Place,
        goal: Option<Functor>,
        label: &str,
    ) -> Diagnostic {
        let mut predicate = self.program[id].functor;
        if predicate.name == "$test" {
            predicate.name = "test".into();
        }
        let Origin::File { file, line } = origin else {
            return diagnostic.help(format!("it happened in a clause of {predicate}"));
        };
        let file = &self.sources.files[usize::from(file)];
        let Some(text) = file.unchanged_text() else {
            return diagnostic.help(format!("it happened in {predicate}, at {}:{line}", file.name));
        };
        let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        let name = goal.map(|goal| goal.name.text());
        let mut clause = pieces(&text[start..])
            .take_while(|(piece, _)| *piece != Piece::FullStop)
            .filter(|(piece, _)| *piece != Piece::Comment)
            .map(|(_, span)| start + span.start..start + span.end);
        let head = clause.next().unwrap_or(start..start);
        let calls = clause.filter(|span| name.as_deref() == Some(&text[span.clone()]));
        match only(calls) {
            Some(call) => {
                diagnostic.at(&file.name, &text, call, &format!("{label}, in {predicate}"))
            }
            None => {
                diagnostic.at(&file.name, &text, head, &format!("in this clause of {predicate}"))
            }
        }
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
