//! The primitives under `prelude/tabling.pl`. The machine fills the tables itself.

use super::{Builtin, Session};
use crate::compile::MAX_REGISTER_ARGS;
use crate::program::{Control, Owner, Tabling};
use crate::term::{Cell, Error, Record, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("$table(+Head, +Positions, +Modes)", "", table).private(),
    Builtin::effect("$has_modes(+Goal)", "", |session, args| {
        let (heap, program) = (&session.machine.heap, &session.program);
        let (owner, goal) = program.strip_module(heap, args[0]);
        let id = program.visible(owner, heap.expect_callable(goal)?);
        Ok(id.and_then(|id| program[id].tabling.as_ref()).is_some_and(|it| !it.moded.is_empty()))
    })
    .private(),
    Builtin::effect(
        "abolish_all_tables",
        "Forgets the answers of tabled predicates, as is needed after assert/1 or retract/1 of \
         what they use. Loading and learning do so by themselves.",
        |session, _| {
            session.program.edition += 1;
            session.machine.forget_stale_tables(&session.program);
            Ok(true)
        },
    ),
    Builtin::control("$kept_answer(+Table, +Key, -Values)", "", Control::KeptAnswer).private(),
    Builtin::control("$keep_answer(+Table, +Key, +Values)", "", Control::KeepAnswer).private(),
];

fn table(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &mut session.program);
    let (owner, head) = program.strip_module(heap, args[0]);
    let functor = heap.expect_callable(head)?;
    if functor.arity > MAX_REGISTER_ARGS {
        let limit = format!("a tabled predicate has at most {MAX_REGISTER_ARGS} arguments");
        return Err(Error::representation("max_arity").because(limit));
    }
    let id = match program.find(owner, functor).filter(|_| owner == Owner::Library) {
        Some(id) => id,
        None => program.own_in(heap, owner, functor)?,
    };
    let moded = heap.elements(args[1]).map(|position| heap.expect_count(position));
    let (moded, modes) = (moded.collect::<Result<_>>()?, Record::new(heap, args[2]));
    program.set_tabling(id, Some(Tabling { moded, modes }));
    Ok(true)
}
