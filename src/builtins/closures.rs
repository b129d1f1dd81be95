//! Predicates that the program around Hornbeam defines. Each is a clause that calls `'$host'/2`.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builtin, Session};
use crate::compile::PredicateId;
use crate::program::{End, NewClause, Origin};
use crate::term::{Cell, Error, Functor, Result};

/// It is given the list of a goal's arguments.
pub type Closure = Arc<dyn Fn(&mut Session, Cell) -> Result<bool> + Send + Sync>;

/// Work that any thread may leave for the session's next turn.
pub type Chores = Arc<Mutex<Vec<Box<dyn FnOnce(&mut Session) + Send>>>>;

#[derive(Default)]
pub struct Closures {
    /// A predicate's key is an atom, and that of a call with more answers is a number.
    by_key: FxHashMap<Cell, Closure>,
    calls: usize,
    defined: FxHashSet<PredicateId>,
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("$host(+Key, ?Arguments)", "", |session, args| {
        let key = session.heap().deref(args[0]);
        let closure = session.closures.by_key.get(&key).cloned();
        closure.ok_or_else(|| Error::existence("host_predicate", key))?(session, args[1])
    }),
    Builtin::effect("$host_done(+Key)", "", |session, args| {
        let key = session.heap().deref(args[0]);
        session.closures.by_key.remove(&key);
        Ok(true)
    })
    .private(),
];

impl Session {
    /// Makes `closure` the whole definition of the user's predicate `functor`.
    pub fn define_closure(&mut self, functor: Functor, closure: Closure) -> Result<()> {
        let heap = &mut self.machine.heap;
        let key = Cell::from(functor.to_string().as_str());
        heap.reserve(functor.arity.saturating_mul(3))?;
        let arguments: Vec<Cell> = (0..functor.arity).map(|_| heap.new_var()).collect();
        let head = heap.compound(functor.name, &arguments);
        let list = heap.list(&arguments);
        let body = heap.compound("$host", &[key, list]);
        let clause = heap.clause(head, &[body]);
        let clause = NewClause::new(heap, clause)?;
        let id = self.program.own(heap, functor)?;
        if self.program[id].clauses.iter().next().is_some() && !self.is_closure(id) {
            self.warn(&format!("the function {functor} replaces the clauses of that predicate"));
        }
        self.program.erase_where(id, |_| true);
        self.program.add(id, clause, Origin::Asserted, End::Back);
        self.machine.note_change(&mut self.program, id);
        self.program.edition += 1;
        self.closures.by_key.insert(key, closure);
        self.closures.defined.insert(id);
        Ok(())
    }

    /// Whether a closure is still the whole definition of a predicate.
    pub fn is_closure(&self, id: PredicateId) -> bool {
        let mut clauses = self.program[id].clauses.iter().map(|(_, clause)| clause);
        self.closures.defined.contains(&id)
            && clauses.next().is_some_and(|it| it.is_rule && it.origin == Origin::Asserted)
            && clauses.next().is_none()
    }

    /// Ends an effect by unifying `arguments` with each list that `next` gives, until it fails.
    pub fn continue_with_closure(&mut self, next: Closure, arguments: Cell) -> Result<bool> {
        self.closures.calls += 1;
        let key = Cell::count(self.closures.calls);
        self.closures.by_key.insert(key, next);
        let goal = self.heap().compound("$host_answers", &[key, arguments]);
        self.continue_with(goal)
    }
}
