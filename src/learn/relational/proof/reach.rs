//! Getting ready what a proof may call, since a worker can neither autoload nor compile.

use rustc_hash::FxHashSet;

use crate::compile::PredicateId;
use crate::learn::host::Host;
use crate::program::Definition;
use crate::term::{Functor, Result};

/// Loads and compiles `functor` and all that its code calls.
pub fn prepare_reachable(host: &mut dyn Host, functor: Functor) -> Result<()> {
    let mut pending: Vec<PredicateId> = Vec::from_iter(host.program().lookup(functor));
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        let id = host.program().resolve(id);
        if !seen.insert(id) {
            continue;
        }
        if matches!(host.program()[id].definition, Definition::Autoload(_)) {
            host.prepare(id)?;
        }
        let program = host.program();
        if matches!(program[id].definition, Definition::Clauses) && program[id].suits_compiling() {
            program.compile(id);
        }
        let code = program[id].code.clone().unwrap_or_default();
        pending.extend(code.filter_map(|address| program.code.instrs[address as usize].callee()));
    }
    Ok(())
}
