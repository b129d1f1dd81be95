//! Global variables.

use rustc_hash::FxHashMap;

use super::{Builtin, Session};
use crate::term::{Atom, Cell, Error, Heap, Record, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "nb_setval(+Name, @Value)",
        "Stores a copy of Value under Name. Backtracking leaves it.\n?- nb_setval(total, 3), nb_getval(total, X).\nX = 3.",
        nb_setval,
    ),
    Builtin::effect(
        "b_setval(+Name, ?Value)",
        "Stores Value under Name until backtracking undoes it.",
        b_setval,
    ),
    Builtin::effect("nb_getval(+Name, -Value)", "The value stored under Name.", getval),
    Builtin::effect("b_getval(+Name, -Value)", "The value stored under Name.", getval),
    Builtin::effect(
        "nb_current(?Name, ?Value)",
        "Value is stored under Name by nb_setval/2.",
        nb_current,
    ),
    Builtin::effect(
        "nb_delete(+Name)",
        "Removes what nb_setval/2 stored under Name.",
        |session, args| {
            session.globals.stored.remove(&session.machine.heap.expect_atom(args[0])?);
            Ok(true)
        },
    ),
];

pub struct Globals {
    stored: FxHashMap<Atom, Record>,
    /// The heap cell, below every barrier, that lists the `[Name|Value]` of `b_setval/2`.
    root: usize,
}

impl Globals {
    pub fn new(heap: &mut Heap) -> Globals {
        let root = heap.allocate(1);
        heap.cells[root] = Cell::NIL;
        Globals { stored: FxHashMap::default(), root }
    }

    /// Where the backtrackable value of `name` lies.
    fn address(&self, heap: &Heap, name: Atom) -> Option<usize> {
        let mut entries = heap.elements(heap.cells[self.root]).map(Cell::address);
        entries.find(|&entry| heap.cells[entry] == name.into()).map(|entry| entry + 1)
    }
}

fn nb_setval(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    let (name, value) = (heap.expect_atom(args[0])?, Record::new(heap, args[1]));
    if let Some(address) = session.globals.address(heap, name) {
        let copy = value.load(heap);
        heap.assign(address, copy);
    }
    session.globals.stored.insert(name, value);
    Ok(true)
}

fn b_setval(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, globals) = (&mut session.machine.heap, &session.globals);
    let name = heap.expect_atom(args[0])?;
    if let Some(address) = globals.address(heap, name) {
        heap.assign(address, args[1]);
    } else {
        let entry = heap.cons(name.into(), args[1]);
        let entries = heap.cons(entry, heap.cells[globals.root]);
        heap.assign(globals.root, entries);
    }
    Ok(true)
}

fn getval(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, globals) = (&mut session.machine.heap, &session.globals);
    let name = heap.expect_atom(args[0])?;
    let value = match globals.address(heap, name) {
        Some(address) => heap.cells[address],
        None => globals
            .stored
            .get(&name)
            .ok_or_else(|| Error::existence("variable", args[0]))?
            .load(heap),
    };
    Ok(heap.unify(args[1], value))
}

fn nb_current(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, globals) = (&mut session.machine.heap, &session.globals);
    let mut answers: Vec<Cell> = heap.elements(heap.cells[globals.root]).collect();
    for (&name, value) in &globals.stored {
        if heap.can_unify(args[0], name.into()) && globals.address(heap, name).is_none() {
            let value = value.load(heap);
            answers.push(heap.cons(name.into(), value));
        }
    }
    let wanted = heap.cons(args[0], args[1]);
    session.unify_any(wanted, &answers)
}
