//! Modules: which predicate a name means, seen from where.

use rustc_hash::FxHashMap;

use super::Program;
use crate::compile::PredicateId;
use crate::term::{Atom, Cell, Functor, Heap, Result};

/// Modules may pass on each other's exports, and sit inside each other, to this depth.
const LONGEST_CHAIN: usize = 32;
/// Each module has its own, so they never stand in for another's.
const HOOKS: [&str; 2] = ["attr_unify_hook", "attribute_goals"];

/// A space of names.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Owner {
    #[default]
    User,
    /// What needs no import.
    Library,
    /// A module of the user's.
    Module(Atom),
    /// A library that must be imported.
    Package(Atom),
}

impl Owner {
    #[inline]
    pub fn is_library(self) -> bool {
        matches!(self, Owner::Library | Owner::Package(_))
    }

    /// The module in which the goals that its clauses pass on are called.
    #[inline]
    pub fn context(self) -> Atom {
        if let Owner::Module(name) = self { name } else { Atom::USER }
    }
}

pub struct Module {
    pub owner: Owner,
    /// Where it looks for what it does not define or import.
    pub parent: Owner,
    pub exports: Vec<Functor>,
    /// Whether outsiders must name it to call what it does not export, as for a unit of tests.
    pub is_sealed: bool,
}

impl Module {
    pub fn new(owner: Owner, parent: Owner) -> Module {
        Module { owner, parent, exports: Vec::new(), is_sealed: false }
    }
}

/// A module that is not here has nothing special about it.
pub type Modules = FxHashMap<Atom, Module>;

impl Program {
    #[inline]
    pub fn owner_named(&self, module: Option<Atom>) -> Owner {
        match module {
            None | Some(Atom::USER) => Owner::User,
            Some(name) => self.modules.get(&name).map_or(Owner::Module(name), |known| known.owner),
        }
    }

    /// The owner that a term's `Module:` names, and the dereferenced term without it.
    #[inline]
    pub fn strip_module(&self, heap: &Heap, term: Cell) -> (Owner, Cell) {
        let (module, term) = heap.strip_module(term);
        (self.owner_named(module), term)
    }

    /// `Module:Name/Arity`, whose module goes with the name or with the whole.
    pub fn expect_indicator(&self, heap: &Heap, term: Cell) -> Result<(Owner, Functor)> {
        let (outer, plain) = heap.strip_module(term);
        let inner = heap.args(plain).first().and_then(|&name| heap.strip_module(name).0);
        Ok((self.owner_named(inner.or(outer)), heap.expect_indicator(plain)?))
    }

    /// `Name/Arity`, after its module if it is in one of the user's.
    pub fn indicator(&self, heap: &mut Heap, id: PredicateId) -> Cell {
        let indicator = heap.indicator(self[id].functor);
        self.qualify(heap, id, indicator)
    }

    pub fn qualify(&self, heap: &mut Heap, id: PredicateId, term: Cell) -> Cell {
        if let Owner::Module(name) = self[id].owner { heap.qualified(name, term) } else { term }
    }

    /// The predicate to enter for a meta-call, if that is known without making one.
    #[inline]
    pub fn callee(&self, owner: Owner, functor: Functor) -> Option<PredicateId> {
        match *self.namesakes(functor) {
            [(Owner::Library, id)] if owner == Owner::User && !self[id].is_private => Some(id),
            ref all => match all.iter().find(|namesake| namesake.0 == owner) {
                Some(&(_, id)) => Some(id),
                None => self
                    .visible(owner, functor)
                    .filter(|&id| !self[id].is_transparent || owner.is_library()),
            },
        }
    }

    /// The defined predicate that `owner` means by `functor`.
    pub fn visible(&self, mut owner: Owner, functor: Functor) -> Option<PredicateId> {
        let of_library = || self.find(Owner::Library, functor).filter(|&id| self[id].is_defined());
        let exported = || of_library().filter(|&id| !self[id].is_private);
        for _ in 0..LONGEST_CHAIN {
            let own = self.find(owner, functor);
            if own.is_some_and(|id| self[id].is_defined()) {
                return own;
            }
            owner = match (own.and_then(|id| self[id].imported_from), owner) {
                (Some(exporter), _) => exporter,
                (None, Owner::User) => break,
                (None, Owner::Library) => Owner::User,
                (None, Owner::Package(_)) => Owner::Library,
                (None, Owner::Module(name)) => match self.modules.get(&name).map(|it| it.parent) {
                    Some(Owner::Library) if exported().is_some() => return exported(),
                    Some(parent @ Owner::Module(_)) => parent,
                    _ => Owner::User,
                },
            };
        }
        exported().or_else(|| self.only_hidden(functor))
    }

    /// A predicate that a module does not export can still be called, if no other has its name.
    fn only_hidden(&self, functor: Functor) -> Option<PredicateId> {
        let is_open = |name| self.modules.get(&name).is_none_or(|module| !module.is_sealed);
        let mut hidden = self.namesakes(functor).iter().filter(|&&(owner, id)| {
            matches!(owner, Owner::Module(name) if is_open(name)) && self[id].is_defined()
        });
        let &(_, only) = hidden.next()?;
        (hidden.next().is_none() && HOOKS.iter().all(|&hook| functor.name != hook)).then_some(only)
    }

    /// Makes `functor` mean in `importer` what it does in `exporter`, unless it has its own.
    pub fn import(&mut self, importer: Owner, exporter: Owner, functor: Functor) {
        if importer != exporter {
            let id = self.declare(importer, functor);
            self[id].imported_from = Some(exporter);
            self.relink(functor);
        }
    }

    /// The module to put before the meta-arguments of a call from `caller`, and a bit for each.
    #[inline]
    pub fn meta_arguments(&self, caller: Owner, callee: PredicateId) -> Option<(Atom, u32)> {
        let (callee, context) = (&self[callee], caller.context());
        let needs_module = context != Atom::USER || callee.owner.context() != Atom::USER;
        (callee.meta_arguments != 0 && needs_module).then_some((context, callee.meta_arguments))
    }

    pub fn set_meta_arguments(&mut self, id: PredicateId, bits: u32) {
        self[id].meta_arguments = bits;
        self.discard_users_code();
    }
}
