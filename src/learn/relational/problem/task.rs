//! One learning task, put together from the request, the declarations and the program.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::modes::Pattern;
use super::types::Types;
use super::{
    Declarations, Example, Examples, Mode, ModeDeclaration, Role, Settings, Type, add_new,
};
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::{Relation, Relations};
use crate::learn::relational::proof::{Theory, Value, Values, prepare_reachable};
use crate::machine::{Driver, solve};
use crate::program::{Definition, Owner};
use crate::syntax::{Syntax, WriteOptions, portray_clause, write_term};
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Heap, Record, Result};

/// The bound on listing a rule's answers to find its types.
const LISTING_INFERENCES: u64 = 200_000;
const LISTING_SIZE: usize = 1 << 20;

/// What the caller has said. The rest comes from the declarations.
#[derive(Clone, Default)]
pub struct Request {
    pub target: Option<Functor>,
    pub background: Option<Vec<Functor>>,
    /// `pos/1` and `neg/1` terms, in place of those that are loaded.
    pub examples: Option<Vec<Cell>>,
    pub settings: Settings,
    pub seed: u64,
    /// Whether the target is among the background when nobody has said what that is.
    pub offers_recursion: bool,
    pub needs_no_negatives: bool,
}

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

    /// Adds the declared modes, and gives the background predicates that have none.
    fn add_declared_modes(
        &mut self,
        host: &mut dyn Host,
        declarations: &Declarations,
        background: &[Functor],
        types: &mut Types,
    ) -> Result<Vec<Functor>> {
        let target = self.target;
        let heads = declarations
            .heads
            .iter()
            .filter(|mode| mode.functor == target)
            .map(|mode| (true, mode));
        let bodies = declarations
            .bodies
            .iter()
            .filter(|mode| background.contains(&mode.functor))
            .map(|mode| (false, mode));
        for (is_head, declaration) in heads.chain(bodies) {
            let is_facts = is_facts(host, declaration.functor);
            let heap = host.heap();
            let term = declaration.term.load(heap);
            let Pattern { functor, goal, variables, marks, is_negated } = Pattern::new(heap, term)?;
            let slots: Vec<(Role, Type)> =
                marks.iter().map(|(role, name)| (*role, types.named(name))).collect();
            for (position, &arg) in heap.args(goal).iter().enumerate() {
                variables
                    .iter()
                    .position(|&variable| variable == arg)
                    .inspect(|&slot| types.declare((functor, position), slots[slot].1));
            }
            let relation = self.relations.add(heap, goal, &variables, functor == target, is_facts);
            add_new(
                if is_head { &mut self.heads } else { &mut self.modes },
                Mode { relation, slots, recall: declaration.recall, is_negated },
            );
        }
        self.is_declared = !self.modes.is_empty();
        Ok(background
            .iter()
            .copied()
            .filter(|&functor| declarations.bodies.iter().all(|mode| mode.functor != functor))
            .collect())
    }

    /// Notes the constants at each position, from the examples and from what can be listed.
    fn observe(
        &self,
        host: &mut dyn Host,
        examples: &Examples,
        background: &[Functor],
        types: &mut Types,
    ) -> Result<()> {
        for position in 0..self.target.arity {
            types.observe(
                (self.target, position),
                examples.all.iter().map(|example| example[position]),
            );
        }
        for &functor in background.iter().filter(|&&functor| functor != self.target) {
            let rows = self.list(host, functor)?;
            (0..functor.arity).for_each(|position| {
                types.observe((functor, position), rows.iter().map(|row| row[position]))
            });
        }
        types.infer();
        Ok(())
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

    /// The constants of a type: those that were seen, and those of a predicate with its name.
    fn domain(&self, host: &mut dyn Host, types: &Types, kind: Type) -> Result<Vec<Value>> {
        let name = types.name_of(kind).and_then(|name| name.cells()[0].as_atom());
        let listed = match name
            .map(|name| Functor::new(name, 1))
            .filter(|&functor| host.program().user_predicate(functor).is_some())
        {
            Some(functor) => self.list(host, functor)?.concat(),
            None => Vec::new(),
        };
        let mut distinct = rustc_hash::FxHashSet::default();
        Ok(types
            .constants(kind)
            .into_iter()
            .chain(listed)
            .filter(|&value| distinct.insert(value))
            .collect())
    }

    /// Lets any argument of these predicates be the input, and gives the target a head if it has none.
    fn add_free_modes(&mut self, host: &mut dyn Host, functors: &[Functor], types: &Types) {
        let mut modes_of = |functor: Functor| {
            let is_facts = is_facts(host, functor);
            let heap = host.heap();
            let goal = heap.skeleton(functor);
            let relation =
                self.relations.add(heap, goal, heap.args(goal), functor == self.target, is_facts);
            let mode = move |roles: Vec<Role>| {
                let slots = roles
                    .into_iter()
                    .enumerate()
                    .map(|(position, role)| (role, types.at((functor, position))))
                    .collect();
                Mode { relation, slots, recall: usize::MAX, is_negated: false }
            };
            free_roles(functor.arity).into_iter().map(mode)
        };
        if self.heads.is_empty() {
            self.heads.extend(modes_of(self.target).next_back());
        }
        self.modes.extend(functors.iter().flat_map(|&functor| modes_of(functor)));
    }

    fn warn_of_unproduced_types(&self, host: &mut dyn Host, types: &Types) {
        let outputs =
            self.modes.iter().flat_map(|mode| &mode.slots).filter(|slot| slot.0 == Role::Output);
        let produced: Vec<Type> = self
            .heads
            .iter()
            .flat_map(|mode| &mode.slots)
            .chain(outputs)
            .map(|slot| slot.1)
            .collect();
        let mut reported = Vec::new();
        for (mode, &(role, kind)) in
            self.modes.iter().flat_map(|mode| mode.slots.iter().map(move |slot| (mode, slot)))
        {
            if let Some(name) = types.name_of(kind).filter(|_| {
                role == Role::Input
                    && !produced.iter().chain(&reported).any(|other| other.fits(kind))
            }) {
                let heap = &mut Heap::default();
                let (name, (goal, _)) = (name.load(heap), self.relations[mode.relation].load(heap));
                let (name, functor) =
                    (self.text(heap, name), heap.functor(goal).unwrap_or(self.target));
                host.warn(&format!("{functor} takes +{name}, but neither the head nor any -{name} produces that type"));
                reported.push(kind);
            }
        }
    }
}

/// Terms and messages.
impl Task {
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

/// The roles of the arguments when any may be the input: each alone, and last all together.
pub fn free_roles(arity: usize) -> Vec<Vec<Role>> {
    let alone = |input| {
        (0..arity)
            .map(|position| if position == input { Role::Input } else { Role::Output })
            .collect()
    };
    (0..arity).filter(|_| arity > 1).map(alone).chain([vec![Role::Input; arity]]).collect()
}

fn is_facts(host: &mut dyn Driver, functor: Functor) -> bool {
    host.parts().1.user_predicate(functor).is_some_and(|predicate| predicate.clauses.rules() == 0)
}

/// The declarations, with those that the program has as facts in place of directives.
fn declarations_with_facts(host: &mut dyn Host) -> Result<Declarations> {
    let mut declarations = host.declarations().clone();
    for name in ["modeh", "modeb", "determination"] {
        let functor = Functor::named(name, 2);
        if host.program().user_predicate(functor).is_none() {
            continue;
        }
        let goal = host.heap().skeleton(functor);
        for fact in host.answers(goal, goal)? {
            let heap = host.heap();
            let (a, b) = (heap.args(fact)[0], heap.args(fact)[1]);
            match name {
                "modeh" => declarations.heads.push(ModeDeclaration::new(heap, a, b)?),
                "modeb" => declarations.bodies.push(ModeDeclaration::new(heap, a, b)?),
                _ => declarations
                    .determinations
                    .push((heap.expect_indicator(a)?, heap.expect_indicator(b)?)),
            }
        }
    }
    Ok(declarations)
}

fn choose_target(
    heap: &Heap,
    declarations: &Declarations,
    examples: &[Cell],
    are_loaded: bool,
) -> Result<Functor> {
    let determined = declarations.determinations.first().map(|pair| pair.0);
    let declared =
        determined.or(declarations.heads.first().map(|mode| mode.functor)).filter(|_| are_loaded);
    let shown = examples.first().map(|&example| Examples::split(heap, example)).transpose()?;
    declared.or(shown.and_then(|(_, atom)| heap.functor(atom))).ok_or_else(|| {
        Error::existence("examples", "pos".into()).because(
            "load pos/1 facts or a modeh/2 declaration, or give the option target(Name/Arity)",
        )
    })
}

/// The predicates that bodies may call, ready to be called on any thread.
fn usable_background(
    host: &mut dyn Host,
    target: Functor,
    given: Option<Vec<Functor>>,
    offers_recursion: bool,
    declarations: &Declarations,
) -> Result<Vec<Functor>> {
    let determined =
        declarations.determinations.iter().filter(|pair| pair.0 == target).map(|pair| pair.1);
    let declared = [
        determined.collect::<Vec<_>>(),
        declarations.bodies.iter().map(|mode| mode.functor).collect(),
    ];
    let named = given.or(declared.into_iter().find(|functors| !functors.is_empty()));
    let is_named = named.is_some();
    let functors = named.unwrap_or_else(|| {
        const NOT_BACKGROUND: [&str; 6] =
            ["pos", "neg", "modeh", "modeb", "determination", "term_expansion"];
        let own = host.program().predicates(Owner::User).map(|(_, predicate)| predicate);
        let own = own.filter(|own| {
            matches!(own.definition, Definition::Clauses)
                && !own.is_internal()
                && !own.is_learned_only
        });
        own.map(|own| own.functor)
            .filter(|&own| {
                own != target
                    && own.arity > 0
                    && !NOT_BACKGROUND.iter().any(|name| own.name == *name)
            })
            .chain(offers_recursion.then_some(target))
            .collect()
    });
    let mut usable = Vec::new();
    for functor in functors {
        if functor != target && !host.is_defined(functor) {
            host.warn(&format!(
                "{functor} is declared as background, but is not defined, so it is left out"
            ));
        } else if functor.arity > Relation::MAX_SLOTS {
            host.warn(&format!(
                "{functor} has more than {} arguments, so it is left out",
                Relation::MAX_SLOTS
            ));
        } else if prepare_reachable(host, functor)? || is_named {
            // A predicate that prints or asserts is called only if the user has named it.
            add_new(&mut usable, functor);
        }
    }
    Ok(usable)
}
