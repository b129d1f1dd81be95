//! One learning task: its target, its language, and the numbers of its ground terms.

use std::sync::Mutex;

use super::messages::Faults;
use super::shapes::Shapes;
use super::types::Types;
use super::{Bias, Example, Examples, HigherOrder, Mode, Settings, Type};
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::Relations;
use crate::learn::relational::proof::{Guard, Theory, Value, Values, prepare_reachable};
use crate::machine::{Driver, solve};
use crate::syntax::Syntax;
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Heap, Record, Result};

/// The bound on listing a rule's answers to find its types.
const LISTING_INFERENCES: u64 = 200_000;
const LISTING_SIZE: usize = 1 << 20;
/// A higher memory limit makes no cache or queue larger.
const PLANNED_MEMORY: usize = 1 << 30;

pub struct Task {
    pub target: Functor,
    /// The predicate of the examples: the target, or one that calls it.
    pub observed: Functor,
    pub background: Vec<Functor>,
    /// Whether the user has named the background, which may then keep memo tables.
    pub is_background_named: bool,
    /// The predicates that were invented for the target before, and that a new theory replaces.
    pub replaces: Vec<Functor>,
    /// The names that invented predicates may take.
    pub free_names: Vec<Atom>,
    /// `[]` and 0, where recursion ends.
    pub base_constants: [Value; 2],
    pub one: Value,
    pub heads: Vec<Mode>,
    pub modes: Vec<Mode>,
    /// Whether the user declared modes, and so where constants may stand.
    pub is_declared: bool,
    pub relations: Relations,
    pub values: Values,
    pub bias: Bias,
    pub types: Types,
    pub shapes: Shapes,
    pub higher_order: Vec<HigherOrder>,
    /// A clause has at most one variable of each of these types.
    pub single_types: Vec<Type>,
    /// The types and the slots of the head that only name things, so their order means nothing.
    pub key_types: Vec<Type>,
    pub key_slots: Vec<usize>,
    pub date_types: Vec<Type>,
    pub constraints: Vec<Record>,
    pub has_prune: bool,
    /// Atoms of unknown truth, by which the generality of a clause is measured.
    pub unlabelled: Vec<Example>,
    pub settings: Settings,
    pub memory_limit: usize,
    pub(super) syntax: Syntax,
    pub(super) faults: Mutex<Faults>,
}

impl Task {
    /// A task with no language to search in, for proving examples of `target`.
    pub fn bare(host: &mut dyn Host, target: Functor, settings: Settings) -> Result<Task> {
        prepare_reachable(host, Theory::interpreter())?;
        let values = Values::default();
        let [nil, zero, one] = [Cell::NIL, Cell::int(0), Cell::int(1)]
            .map(|constant| values.lock().intern(host.heap(), constant));
        Ok(Task {
            target,
            observed: target,
            background: Vec::new(),
            is_background_named: true,
            replaces: host.declarations().inventions_for(target),
            free_names: Vec::new(),
            base_constants: [nil, zero],
            one,
            heads: Vec::new(),
            modes: Vec::new(),
            is_declared: false,
            relations: Relations::new(),
            values,
            bias: Bias::default(),
            types: Types::default(),
            shapes: Shapes::default(),
            higher_order: Vec::new(),
            single_types: Vec::new(),
            key_types: Vec::new(),
            key_slots: Vec::new(),
            date_types: Vec::new(),
            constraints: Vec::new(),
            has_prune: false,
            unlabelled: Vec::new(),
            settings,
            memory_limit: host.heap().memory_limit,
            syntax: host.parts_mut().2.clone(),
            faults: Mutex::default(),
        })
    }

    pub fn has_constraints(&self) -> bool {
        self.has_prune || !self.constraints.is_empty()
    }

    /// Whether the ground terms, which cannot be dropped, take half of the memory limit.
    pub fn is_out_of_memory(&self) -> bool {
        self.terms_exceed(2)
    }

    /// Whether the terms that have been numbered take more than this part of the memory limit.
    pub fn terms_exceed(&self, part: usize) -> bool {
        self.values.lock().bytes > self.memory_limit / part
    }

    /// The memory that a search plans with.
    pub fn memory(&self) -> usize {
        self.memory_limit.min(PLANNED_MEMORY)
    }

    /// Whether the examples are of a predicate that calls the target.
    pub fn is_indirect(&self) -> bool {
        self.observed != self.target
    }

    pub fn is_recursive(&self) -> bool {
        self.background.contains(&self.target)
    }

    /// Whether a constant may be found for a place of this type. Without `anywhere`, only the bias
    /// allows one.
    pub fn may_be_constant(&self, kind: Type, anywhere: bool) -> bool {
        let is_declared = self.bias.constant_types.iter().any(|name| self.types.find(name) == kind);
        (anywhere && !self.key_types.contains(&kind))
            || (is_declared && kind != Type::ANY && self.settings.allows("constants"))
    }

    /// Whether a type's values are things that the background tells of, and so no constants.
    pub fn has_individuals(&self, kind: Type) -> bool {
        let mut modes = self.modes.iter().filter(|mode| !self.relations[mode.relation].is_target);
        modes.any(|mode| mode.slots.iter().any(|slot| slot.1.fits(kind)))
            && (self.is_declared || self.general_head().slots.iter().any(|slot| slot.1.fits(kind)))
    }

    /// All the answers of a predicate, or none if they are not a finite set of ground atoms.
    pub fn list(&self, driver: &mut dyn Driver, functor: Functor) -> Result<Vec<Example>> {
        let limit = count_facts(driver, functor).is_none().then_some(LISTING_INFERENCES);
        let goal = driver.parts().0.heap.skeleton(functor);
        let (mut rows, mut size, guard) = (Vec::new(), 0, &mut Guard::new(driver, self, None));
        let listed = solve(guard, goal, limit, |heap| {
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
        guard.refused.inspect(|&builtin| self.note_side_effect(functor, builtin));
        match listed {
            // With no time left, the search that needed the listing ends at once.
            Err(error) if error.ends_search() && !matches!(error.kind(), ErrorKind::OutOfTime) => {
                Err(error)
            }
            Ok(_) if guard.refused.is_none() => Ok(rows),
            _ => Ok(Vec::new()),
        }
    }

    /// The head that fits most examples: the first with no structure of its own.
    pub fn general_head(&self) -> &Mode {
        let is_plain = |head: &&Mode| head.slots.len() == self.target.arity;
        self.heads.iter().find(is_plain).unwrap_or(&self.heads[0])
    }

    pub fn example_term(&self, heap: &mut Heap, example: &[Value]) -> Cell {
        self.atom(heap, self.observed.name, example)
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
        if self.relations[head.relation].is_plain {
            return Some(example.to_vec());
        }
        let heap = &mut Heap::default();
        let ((goal, slots), fact) =
            (self.relations[head.relation].load(heap), self.example_term(heap, example));
        heap.unify(goal, fact)
            .then(|| slots.into_iter().map(|slot| self.values.lock().intern(heap, slot)).collect())
    }
}

/// How many clauses a predicate has, if all are facts.
pub(super) fn count_facts(driver: &mut dyn Driver, functor: Functor) -> Option<usize> {
    let clauses = &driver.parts().1.user_predicate(functor)?.clauses;
    (clauses.rules() == 0).then(|| clauses.len())
}
