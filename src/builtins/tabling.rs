//! The primitives under `prelude/tabling.pl`. The machine fills the tables itself.

use super::{Builtin, Declaration, Session};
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
        "Forgets the answers of tabled predicates, as any change of the clauses that they \
         have read does.",
        |session, _| {
            session.program.edition += 1;
            session.machine.forget_stale_tables(&session.program);
            Ok(true)
        },
    ),
    Builtin::effect(
        "abolish_table_subgoals(:Goal)",
        "Forgets the answers of the tabled calls that unify with Goal.",
        |session, args| {
            let (heap, program) = (&session.machine.heap, &session.program);
            let (owner, goal) = program.strip_module(heap, args[0]);
            let id = program.visible(owner, heap.expect_callable(goal)?);
            id.inspect(|&id| session.machine.forget_tables(program, id, goal));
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
    session.note_declaration(id, Declaration::Table);
    Ok(true)
}
