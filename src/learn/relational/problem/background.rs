//! Which predicates the clauses of a target may call.

use super::higher_order::DECLARATION;
use super::{Declarations, Dialect, Request, add_new};
use crate::learn::host::Host;
use crate::learn::relational::hypothesis::Relation;
use crate::learn::relational::proof::prepare_reachable;
use crate::program::{Definition, Owner};
use crate::term::{Functor, Result};

const NOT_BACKGROUND: [&str; 7] =
    ["pos", "neg", "modeh", "modeb", "determination", "term_expansion", DECLARATION];

pub struct Background {
    /// Ready to be called on any thread.
    pub predicates: Vec<Functor>,
    /// Whether the user has named them.
    pub is_named: bool,
}

impl Background {
    /// Of all the `targets`, the `earlier` will have been learned by the time that `target` is.
    pub fn new(
        host: &mut dyn Host,
        request: &Request,
        declarations: &Declarations,
        target: Functor,
        earlier: &[Functor],
        targets: &[Functor],
    ) -> Result<Background> {
        let named = request.background.clone().or_else(|| declared(host, declarations, target));
        let mut background = Background { predicates: Vec::new(), is_named: named.is_some() };
        let all = named.unwrap_or_else(|| {
            let own = users_predicates(host).into_iter().filter(|it| !targets.contains(it));
            own.chain(request.offers_recursion.then_some(target)).collect()
        });
        for functor in all {
            if functor != target && !earlier.contains(&functor) && !host.is_defined(functor) {
                if !targets.contains(&functor) || declarations.dialect != Dialect::Popper {
                    host.warn(&format!(
                        "{functor} is declared as background, but is not defined, so it is left out"
                    ));
                }
            } else if functor.arity > Relation::MAX_SLOTS {
                host.warn(&format!(
                    "{functor} has more than {} arguments, so it is left out",
                    Relation::MAX_SLOTS
                ));
            } else {
                prepare_reachable(host, functor)?;
                add_new(&mut background.predicates, functor);
            }
        }
        Ok(background)
    }
}

/// What the determinations name, or else the modes.
fn declared(
    host: &mut dyn Host,
    declarations: &Declarations,
    target: Functor,
) -> Option<Vec<Functor>> {
    let with_modes: Vec<Functor> = declarations.bodies.iter().map(|mode| mode.functor).collect();
    let pairs = declarations.determinations.iter().filter(|pair| pair.0 == target);
    let mut determined: Vec<Functor> = pairs.map(|pair| pair.1).collect();
    let is_negation = |it: &mut Functor| it.arity == 1 && (it.name == "not" || it.name == "\\+");
    let names_negation = determined.extract_if(.., is_negation).count() > 0;
    let needs_modes = !with_modes.is_empty() || declarations.dialect != Dialect::Plain;
    if determined.is_empty() {
        return needs_modes.then_some(with_modes);
    }
    // For Aleph, a determination of not/1 stands for every negated mode.
    for mode in declarations.bodies.iter().filter(|_| names_negation) {
        let term = mode.term.load(host.heap());
        if host.heap().functor(term) != Some(mode.functor) {
            add_new(&mut determined, mode.functor);
        }
    }
    for functor in determined.extract_if(.., |it| needs_modes && !with_modes.contains(it)) {
        host.warn(&format!("{functor} has a determination but no modeb/2, so it is left out"));
    }
    Some(determined)
}

fn users_predicates(host: &mut dyn Host) -> Vec<Functor> {
    let program = &*host.program();
    let visible = program
        .predicates(Owner::User)
        .filter(|(id, own)| program.lookup(own.functor) == Some(*id));
    let own = visible.map(|(_, predicate)| predicate);
    let own = own.filter(|it| {
        matches!(it.definition, Definition::Clauses) && !it.is_internal() && !it.is_learned_only
    });
    let is_background =
        |it: &Functor| it.arity > 0 && !NOT_BACKGROUND.iter().any(|name| it.name == *name);
    own.map(|predicate| predicate.functor).filter(is_background).collect()
}
