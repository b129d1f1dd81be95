//! Modules: which predicate a name means, seen from where.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Program;
use crate::compile::PredicateId;
use crate::syntax::{DoubleQuotes, OperatorDeclaration, Syntax};
use crate::term::{Atom, Cell, Functor, Heap, Result};

/// Modules may pass on each other's exports, and sit inside each other, to this depth.
const LONGEST_CHAIN: usize = 32;

/// A space of names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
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
    /// Where a program may put expansion hooks that apply after those of `user`.
    pub fn system() -> Owner {
        Owner::Module("system".into())
    }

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

/// What calling an undefined predicate does.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Unknown {
    #[default]
    Error,
    Warning,
    Fail,
}

pub struct Module {
    pub owner: Owner,
    /// Where it looks for the predicates, operators and `unknown` flag that it does not have.
    pub parent: Owner,
    pub exports: Vec<Functor>,
    /// The number of the file that declared it.
    pub file: Option<u16>,
    /// Whether it is a unit of tests.
    pub is_unit: bool,
    /// Those that it has declared or imported, oldest first.
    pub operators: Vec<OperatorDeclaration>,
    pub exported_operators: Vec<OperatorDeclaration>,
    /// Unless it is the default. It is not inherited.
    pub double_quotes: Option<DoubleQuotes>,
    pub unknown: Option<Unknown>,
}

impl Module {
    pub fn new(owner: Owner, parent: Owner) -> Module {
        Module {
            owner,
            parent,
            exports: Vec::new(),
            file: None,
            is_unit: false,
            operators: Vec::new(),
            exported_operators: Vec::new(),
            double_quotes: None,
            unknown: None,
        }
    }
}

/// Every module but `user`. One that is not here is empty.
pub type Modules = FxHashMap<Atom, Module>;

impl Program {
    #[inline]
    pub fn owner_named(&self, module: Option<Atom>) -> Owner {
        match module {
            None | Some(Atom::USER) => Owner::User,
            Some(name) => self.modules.get(&name).map_or(Owner::Module(name), |known| known.owner),
        }
    }

    /// The module of that name, which is made if it is new.
    pub fn module_mut(&mut self, name: Atom) -> &mut Module {
        self.modules.entry(name).or_insert_with(|| Module::new(Owner::Module(name), Owner::User))
    }

    /// A module and those that it inherits from, up to but without `user`.
    pub fn lineage(&self, name: Atom) -> impl Iterator<Item = &Module> {
        let parent = |module: &&Module| self.modules.get(&module.parent.context());
        std::iter::successors(self.modules.get(&name), parent).take(LONGEST_CHAIN)
    }

    /// How text reads in a module, given how it does in `user`.
    pub fn syntax_of(&self, name: Atom, of_user: &Syntax, iso: bool) -> Syntax {
        let mut syntax = of_user.clone();
        let lineage: Vec<&Module> = self.lineage(name).collect();
        for module in lineage.iter().rev() {
            module.operators.iter().for_each(|&operator| syntax.operators.declare(operator));
        }
        let own = lineage.first().and_then(|module| module.double_quotes);
        syntax.double_quotes = own.unwrap_or(DoubleQuotes::usual(iso));
        syntax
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
    #[inline(always)]
    pub fn callee(&self, owner: Owner, functor: Functor) -> Option<PredicateId> {
        match *self.namesakes(functor) {
            [(Owner::Library, id)] if owner == Owner::User && !self[id].is_private => Some(id),
            [(only, id)] | [_, (only, id)] if only == owner => Some(id),
            _ => self.callee_among_several(owner, functor),
        }
    }

    #[inline(never)]
    fn callee_among_several(&self, owner: Owner, functor: Functor) -> Option<PredicateId> {
        self.find(owner, functor).or_else(|| {
            // These two are entered by a predicate of the caller's own.
            let needs_caller = |id| self[id].is_transparent || self[id].is_dynamic;
            self.visible(owner, functor).filter(|&id| !needs_caller(id) || owner.is_library())
        })
    }

    pub fn library_definition(&self, functor: Functor) -> Option<PredicateId> {
        self.find(Owner::Library, functor).filter(|&id| self[id].is_defined())
    }

    /// The defined predicate that `owner` means by `functor`.
    pub fn visible(&self, mut owner: Owner, functor: Functor) -> Option<PredicateId> {
        let of_library = || self.library_definition(functor);
        let exported = || of_library().filter(|&id| !self[id].is_private);
        for _ in 0..LONGEST_CHAIN {
            let own = self.find(owner, functor);
            if own.is_some_and(|id| self[id].is_defined()) {
                return own;
            }
            owner = match (own.and_then(|id| self[id].imported_from), owner) {
                (Some(Owner::Library), _) => return exported(),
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
        exported()
    }

    /// Whether `id` stands for another module's predicate that it has neither imported nor called.
    /// Until a call links the two, changing `id` leaves the other alone, as in SWI-Prolog.
    #[inline]
    pub(super) fn is_only_inherited(&self, id: PredicateId) -> bool {
        let (own, meaning) = (&self[id], self.resolve(id));
        meaning != id
            && own.imported_from.is_none()
            && !own.is_linked.get()
            && !self[meaning].owner.is_library()
    }

    /// The defined predicate whose clauses `owner` would retract.
    #[inline]
    pub fn changeable(&self, owner: Owner, functor: Functor) -> Option<PredicateId> {
        match self.find(owner, functor) {
            Some(id) if self.is_only_inherited(id) => None,
            Some(id) => Some(self.resolve(id)).filter(|&id| self[id].is_defined()),
            None => self.visible(owner, functor).filter(|&id| self[id].owner.is_library()),
        }
    }

    /// Makes `functor` mean in `importer` what it does in `exporter`, unless it has its own.
    pub fn import(&mut self, importer: Owner, exporter: Owner, functor: Functor) {
        if importer == exporter {
            return;
        }
        let id = self.declare(importer, functor);
        if self[id].imported_from.replace(exporter) != Some(exporter) {
            self.follow(id, exporter);
            self.relink(id);
        }
    }

    /// Notes that the meaning of `id` may depend on its namesake in `source`.
    pub(super) fn follow(&mut self, id: PredicateId, source: Owner) {
        if let Owner::Module(_) = source {
            let namesake = self.declare(source, self[id].functor);
            self[namesake].followers.push(id);
        }
    }

    /// `id` and the predicates whose meaning may depend on it.
    pub(super) fn dependents(&self, id: PredicateId) -> SmallVec<[PredicateId; 4]> {
        let (mut found, mut seen) = (SmallVec::from_slice(&[id]), FxHashSet::default());
        let mut next = 0;
        while let Some(predicate) = found.get(next).map(|&id| &self[id]) {
            if !matches!(predicate.owner, Owner::Module(_)) {
                return self.namesakes(predicate.functor).iter().map(|entry| entry.1).collect();
            }
            found.extend(predicate.followers.iter().copied().filter(|&id| seen.insert(id)));
            next += 1;
        }
        found
    }

    /// The module to put before the meta-arguments of a call from `caller`, and a bit for each.
    #[inline]
    pub fn meta_arguments(&self, caller: Owner, callee: PredicateId) -> Option<(Atom, u32)> {
        let (callee, context) = (&self[callee], caller.context());
        // The library needs no module to find the predicates of `user`.
        let needs_module = || {
            context != Atom::USER
                || callee.meta_declaration.is_some()
                || callee.owner.context() != Atom::USER
        };
        (callee.meta_arguments != 0 && needs_module()).then_some((context, callee.meta_arguments))
    }

    pub fn set_meta_arguments(&mut self, id: PredicateId, bits: u32) {
        let has_changed = std::mem::replace(&mut self[id].meta_arguments, bits) != bits;
        if has_changed && self.dependents(id).iter().any(|&caller| self[caller].is_in_code) {
            self.discard_users_code();
        }
    }

    pub fn set_transparent(&mut self, id: PredicateId, is_transparent: bool) {
        self[id].is_transparent = is_transparent;
        self.update_entries(id);
    }
}
