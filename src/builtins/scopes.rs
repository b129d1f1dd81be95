//! The operators and flags that belong to a module.
//!
//! As in SWI-Prolog, reading and declaring go by the module that is being loaded, which is `user`
//! at any other time, and not by the module of the goal.

use super::Session;
use crate::program::Unknown;
use crate::syntax::{OperatorDeclaration, Syntax};
use crate::term::{Atom, Heap};

impl Session {
    /// The module that is named, or else the one being loaded. `None` stands for `user`.
    pub fn named_or_loading(&self, named: Option<Atom>) -> Option<Atom> {
        named.or(self.sources.module).filter(|&module| module != Atom::USER)
    }

    /// The syntax of the module that is being loaded.
    #[inline]
    pub fn reading(&mut self) -> (&mut Heap, &Syntax) {
        self.reading_in(self.sources.module)
    }

    #[inline]
    pub(super) fn reading_in(&mut self, module: Option<Atom>) -> (&mut Heap, &Syntax) {
        let heap = &mut self.machine.heap;
        self.module_syntax.take_if(|known| Some(known.0) != module);
        let Some(name) = module else { return (heap, &self.syntax) };
        let derive = || (name, self.program.syntax_of(name, &self.syntax, heap.iso));
        let (_, syntax) = self.module_syntax.get_or_insert_with(derive);
        (heap, syntax)
    }

    pub fn declare_operator(&mut self, module: Option<Atom>, operator: OperatorDeclaration) {
        self.module_syntax = None;
        let Some(name) = module else { return self.syntax.operators.declare(operator) };
        let own = &mut self.program.module_mut(name).operators;
        own.retain(|&older| older != operator);
        own.push(operator);
    }

    /// Makes the clauses that follow belong to a module whose declarations may be new.
    pub fn start_loading_into(&mut self, module: Atom) {
        self.sources.module = self.named_or_loading(Some(module));
        self.module_syntax = None;
    }

    pub(super) fn unknown_in(&self, module: Atom) -> Unknown {
        let own = self.program.lineage(module).find_map(|module| module.unknown);
        own.unwrap_or(self.flags.unknown)
    }
}
