//! Declaring what a module's predicates are like, and the module that a file is loading into.

use super::{Builtin, Session};
use crate::program::{Module, Owner};
use crate::term::{Atom, Cell, Result, Term};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "meta_predicate(:Heads)",
        "Marks the arguments that are goals with 0 to 9, ^ or //, and others that need a module \
         with a colon. A call into or from a module passes them as Module:Argument.",
        meta_predicate,
    ),
    Builtin::effect(
        "current_module(?Name)",
        "Name is `user`, or a module of the program.",
        |session, args| {
            let own = session.program.modules.values().filter_map(|module| match module.owner {
                Owner::Module(name) if module.parent != Owner::Library => Some(name),
                _ => None,
            });
            let mut names: Vec<Atom> = own.chain([Atom::USER]).collect();
            names.sort();
            session.unify_any(args[0], &names.into_iter().map(Cell::atom).collect::<Vec<_>>())
        },
    ),
    Builtin::pure(
        "strip_module(:Term, -Module, -Plain)",
        "Term is Module:Plain, or Plain in the module of the caller.",
        |heap, args| {
            let (module, plain) = heap.strip_module(args[0]);
            Ok(heap.unify(args[1], module.unwrap_or(Atom::USER).into())
                && heap.unify(args[2], plain))
        },
    ),
    Builtin::pure("$qualify(+Module, ?Term, -Qualified)", "", |heap, args| {
        let qualified = heap.qualified(heap.expect_atom(args[0])?, args[1]);
        Ok(heap.unify(args[2], qualified))
    })
    .private(),
    Builtin::effect("$source_module(-Old, +New)", "", |session, args| {
        let heap = &mut session.machine.heap;
        let old = session.sources.module.unwrap_or(Atom::USER);
        let unifies = heap.unify(args[0], old.into());
        session.sources.module = Some(heap.expect_atom(args[1])?).filter(|&new| new != Atom::USER);
        Ok(unifies)
    })
    .private(),
    Builtin::effect("$sealed_module(+Name, +Parent)", "", |session, args| {
        let (heap, program) = (&session.machine.heap, &mut session.program);
        let (name, parent) = (heap.expect_atom(args[0])?, Some(heap.expect_atom(args[1])?));
        let module = Module::new(Owner::Module(name), program.owner_named(parent));
        program.modules.insert(name, Module { is_sealed: true, ..module });
        Ok(true)
    })
    .private(),
];

fn meta_predicate(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &mut session.program);
    for head in super::database::declared_items(heap, args[0])? {
        let (owner, head) = program.strip_module(heap, head);
        let needs_module = |&spec: &Cell| match heap.view(spec) {
            Term::Number(_) => true,
            Term::Atom(name) => name == Atom::COLON || name == Atom::CARET || name == "//",
            _ => false,
        };
        let marked =
            heap.args(head).iter().zip(0..u32::BITS).filter(|(spec, _)| needs_module(spec));
        let bits = marked.map(|(_, place)| 1 << place).sum();
        if !owner.is_library() {
            let id = program.declare(owner, heap.expect_callable(head)?);
            program.set_meta_arguments(id, bits);
        }
    }
    Ok(true)
}
