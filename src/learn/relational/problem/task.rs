//! One learning task: its target, its language, and the numbers of its ground terms.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{Example, Examples, Mode, Settings};
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::Relations;
use crate::learn::relational::proof::{Theory, Value, Values, prepare_reachable};
use crate::machine::{Driver, solve};
use crate::syntax::Syntax;
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Heap, Record, Result};

/// The bound on listing a rule's answers to find its types.
const LISTING_INFERENCES: u64 = 200_000;
const LISTING_SIZE: usize = 1 << 20;

pub struct Task {
    pub target: Functor,
    pub background: Vec<Functor>,
    /// The predicates that were invented for the target before, and that a new theory replaces.
    pub replaces: Vec<Functor>,
    /// `[]` and 0, where recursion ends.
    pub base_constants: [Value; 2],
    pub heads: Vec<Mode>,
    pub modes: Vec<Mode>,
    /// Whether the user declared modes, and so where constants may stand.
    pub is_declared: bool,
    pub relations: Relations,
    pub values: Values,
    pub constraints: Vec<Record>,
    pub settings: Settings,
    pub(super) syntax: Syntax,
    /// What went wrong in proofs, once for each predicate.
    pub(super) faults: Mutex<BTreeMap<String, String>>,
}

impl Task {
    /// A task with no language to search in, for proving examples of `target`.
    pub fn bare(host: &mut dyn Host, target: Functor, settings: Settings) -> Result<Task> {
        prepare_reachable(host, Theory::interpreter())?;
        let (background, heads, modes, constraints, faults) = Default::default();
        let (values, replaces) = (Values::default(), host.declarations().inventions_for(target));
        let base_constants =
            [Cell::NIL, Cell::int(0)].map(|constant| values.lock().intern(host.heap(), constant));
        let syntax = host.parts_mut().2.clone();
        Ok(Task {
            target,
            background,
            replaces,
            base_constants,
            heads,
            modes,
            is_declared: false,
            relations: Relations::new(),
            values,
            constraints,
            settings,
            syntax,
            faults,
        })
    }

    /// All the answers of a predicate, or none if they are not a finite set of ground atoms.
    pub fn list(&self, host: &mut dyn Driver, functor: Functor) -> Result<Vec<Example>> {
        let limit = (!is_facts(host, functor)).then_some(LISTING_INFERENCES);
        let goal = host.parts().0.heap.skeleton(functor);
        let (mut rows, mut size) = (Vec::new(), 0);
        let listed = solve(host, goal, limit, |heap| {
            if !heap.is_ground(goal) || (limit.is_some() && size > LISTING_SIZE) {
                return Err(Error::instantiation());
            }
            let mut values = self.values.lock();
            let row: Example =
                heap.args(goal).iter().map(|&arg| values.intern(heap, arg)).collect();
            size += row.iter().map(|&value| values.size(value)).sum::<usize>();
            rows.push(row);
            Ok(true)
        });
        match listed {
            Ok(_) => Ok(rows),
            Err(error) if matches!(error.kind(), ErrorKind::Interrupt | ErrorKind::NeedsDriver) => {
                Err(error)
            }
            Err(_) => Ok(Vec::new()),
        }
    }

    /// The head that fits most examples: the first with no structure of its own.
    pub fn general_head(&self) -> &Mode {
        let is_plain = |head: &&Mode| head.slots.len() == self.target.arity;
        self.heads.iter().find(is_plain).unwrap_or(&self.heads[0])
    }

    pub fn example_term(&self, heap: &mut Heap, example: &[Value]) -> Cell {
        self.atom(heap, self.target.name, example)
    }

    pub fn atom(&self, heap: &mut Heap, name: Atom, example: &[Value]) -> Cell {
        let values = self.values.lock();
        let args: Vec<Cell> = example.iter().map(|&value| values.load(heap, value)).collect();
        heap.compound(name, &args)
    }

    pub fn head_rows(&self, head: &Mode, examples: &Examples) -> Vec<Option<Vec<Value>>> {
        examples.all.iter().map(|example| self.slot_values(head, example)).collect()
    }

    /// The values that an example gives the slots of a head, if it matches.
    pub fn slot_values(&self, head: &Mode, example: &[Value]) -> Option<Vec<Value>> {
        let heap = &mut Heap::default();
        let ((goal, slots), fact) =
            (self.relations[head.relation].load(heap), self.example_term(heap, example));
        heap.unify(goal, fact)
            .then(|| slots.into_iter().map(|slot| self.values.lock().intern(heap, slot)).collect())
    }
}

pub(super) fn is_facts(host: &mut dyn Driver, functor: Functor) -> bool {
    host.parts().1.user_predicate(functor).is_some_and(|predicate| predicate.clauses.rules() == 0)
}
