//! Showing the WAM code of a predicate.

use super::{Builtin, Session};
use crate::compile::{PASSES, list_code};
use crate::program::Definition;
use crate::term::{Cell, Error, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "wam_listing(:Indicator)",
        "Prints the WAM code of the predicate Name/Arity. X0 and so on are registers, Y0 and so on \
         are slots of the frame, and L marks an address.",
        wam_listing,
    ),
    Builtin::effect(
        "wam_listing(:Indicator, +Pass)",
        "Prints each clause as a pass of the compiler leaves it: normalise, lower, liveness, \
         allocate or fuse. V0 and so on are virtual registers.",
        wam_listing,
    ),
];

fn wam_listing(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (owner, functor) = session.program.expect_indicator(&session.machine.heap, args[0])?;
    let id = session.program.visible(owner, functor);
    let id = id.ok_or_else(|| Error::existence("procedure", args[0]))?;
    if matches!(session.program[id].definition, Definition::Autoload(_)) {
        session.prepare(id)?;
    }
    let (title, program) = (session.show(args[0]), &mut session.program);
    if !matches!(program[id].definition, Definition::Clauses) || !program[id].suits_compiling() {
        let reason = "it is native, or a table of facts that runs from its indexes";
        return Err(Error::domain("compiled_predicate", args[0]).because(reason));
    }
    let text = if let Some(&pass) = args.get(1) {
        let name = session.machine.heap.expect_atom(pass)?;
        let number = PASSES.iter().position(|&pass| name == pass).ok_or_else(|| {
            Error::domain("compiler_pass", pass).because(format!("use {}", PASSES.join(", ")))
        })?;
        let clauses = program.list_pass(id, number, &session.syntax).into_iter().zip(1..);
        clauses.map(|(text, number)| format!("{title}, clause {number}\n{text}")).collect()
    } else {
        let compiled = program.compile(id);
        let functors = &|id| program[id].functor;
        format!("{title} {}", list_code(&program.code, compiled, functors, &session.syntax))
    };
    session.streams.print(&text).map(|()| true)
}
