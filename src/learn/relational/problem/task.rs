//! One learning task, put together from the request, the declarations and the program.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::request::{Request, choose_target, declarations_with_facts, usable_background};
use super::types::Types;
use super::{Example, Examples, Mode, Settings};
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::{Relation, Relations};
use crate::learn::relational::proof::{Theory, Value, Values, prepare_reachable};
use crate::machine::{Driver, solve};
use crate::syntax::{Syntax, WriteOptions, portray_clause, write_term};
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
    syntax: Syntax,
    /// What went wrong in proofs, once for each predicate.
    faults: Mutex<BTreeMap<String, String>>,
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

    pub fn new(host: &mut dyn Host, request: Request) -> Result<(Task, Examples)> {
        let declarations = declarations_with_facts(host)?;
        let is_loaded = request.examples.is_none();
        let mut terms = request.examples.map_or_else(|| Examples::loaded(host), Ok)?;
        let target = request
            .target
            .map_or_else(|| choose_target(host.heap(), &declarations, &terms, is_loaded), Ok)?;
        if target.arity > Relation::MAX_SLOTS {
            return Err(Error::representation("max_arity")
                .because(format!("a target has at most {} arguments", Relation::MAX_SLOTS)));
        }
        let mut task = Task::bare(host, target, request.settings)?;
        let mut examples = Examples::from_terms(host.heap(), &task, &terms)?;
        if examples.positives == 0 && is_loaded {
            terms.extend(Examples::facts_of(host, target));
            examples = Examples::from_terms(host.heap(), &task, &terms)?;
        }
        if examples.positives == 0 {
            let indicator = host.heap().indicator(target);
            return Err(Error::existence("examples", indicator)
                .because(format!("give pos/1 facts for {target}, or facts of {target} itself")));
        }
        examples.warn_of_contradictions(host, &task);

        let background = usable_background(
            host,
            target,
            request.background,
            request.offers_recursion,
            &declarations,
        )?;
        let mut types = Types::default();
        let undeclared = task.add_declared_modes(host, &declarations, &background, &mut types)?;
        let needs_negatives = examples.negatives().is_empty() && !request.needs_no_negatives;
        if needs_negatives || !undeclared.is_empty() || task.heads.is_empty() {
            task.observe(host, &examples, &background, &mut types)?;
        }
        task.add_free_modes(host, &undeclared, &types);
        task.warn_of_unproduced_types(host, &types);
        if needs_negatives {
            let domain = |position| task.domain(host, &types, types.at((target, position)));
            let domains = (0..target.arity).map(domain).collect::<Result<Vec<_>>>()?;
            examples.close_world(host, &domains, request.seed);
        }
        (task.background, task.constraints) = (background, declarations.constraints);
        Ok((task, examples))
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

    /// The values that an example gives the slots of a head, if it matches.
    pub fn slot_values(&self, head: &Mode, example: &[Value]) -> Option<Vec<Value>> {
        let heap = &mut Heap::default();
        let ((goal, slots), fact) =
            (self.relations[head.relation].load(heap), self.example_term(heap, example));
        heap.unify(goal, fact)
            .then(|| slots.into_iter().map(|slot| self.values.lock().intern(heap, slot)).collect())
    }

    pub fn text(&self, heap: &Heap, term: Cell) -> String {
        let options = WriteOptions { spacing: true, max_depth: Some(20), ..WriteOptions::quoted() };
        write_term(heap, &self.syntax, term, &options).unwrap_or_default()
    }

    pub fn example_text(&self, example: &[Value]) -> String {
        let heap = &mut Heap::default();
        let term = self.example_term(heap, example);
        self.text(heap, term)
    }

    pub fn clause_text(&self, clause: &Record) -> String {
        let heap = &mut Heap::default();
        let term = clause.load(heap);
        portray_clause(heap, &self.syntax, term, &[]).unwrap_or_default()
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

    /// Notes that a proof of `goal` threw `ball`, or else passed the inference limit.
    pub fn note_fault(&self, heap: &Heap, goal: Cell, ball: Option<Cell>) {
        let name = heap.functor(goal).unwrap_or(self.target).to_string();
        self.faults.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(
            || {
                let formal = ball.map(|ball| {
                    heap.match_compound(ball, "error").map_or(ball, |[formal, _]| formal)
                });
                let what = formal.map_or(
                    "passed the inference limit, which the option inferences(N) raises".into(),
                    |formal| format!("raised {}", self.text(heap, formal)),
                );
                format!("{} {what}", self.text(heap, goal))
            },
        );
    }

    pub fn report_faults(&self, host: &mut dyn Host) {
        for (name, fault) in
            std::mem::take(&mut *self.faults.lock().unwrap_or_else(PoisonError::into_inner))
        {
            host.warn(&format!("some proofs of {name} were counted as failures: {fault}"));
        }
    }
}

pub(super) fn is_facts(host: &mut dyn Driver, functor: Functor) -> bool {
    host.parts().1.user_predicate(functor).is_some_and(|predicate| predicate.clauses.rules() == 0)
}
