//! What the caller asks for, and what the declarations and the program supply in its place.

use super::types::Types;
use super::{Declarations, Examples, ModeDeclaration, Settings, Task, add_new};
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::Relation;
use crate::learn::relational::proof::prepare_reachable;
use crate::program::{Definition, Owner};
use crate::term::{Cell, Error, Functor, Heap, Result};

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

impl Task {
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
