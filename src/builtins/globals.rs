//! Global variables. Their values are on the heap, so reading one copies nothing.

use rustc_hash::FxHashMap;

use super::{Builtin, Session};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "nb_setval(+Name, @Value)",
        "Stores a copy of Value under Name. Backtracking leaves it.\n\
         ?- nb_setval(total, 3), nb_getval(total, X).\nX = 3.",
        |session, args| set_for_good(session, args[0], args[1]),
    ),
    Builtin::effect(
        "b_setval(+Name, ?Value)",
        "Stores Value under Name until backtracking undoes it.",
        |session, args| set_until_backtracking(session, args[0], args[1]),
    ),
    Builtin::effect(
        "nb_getval(+Name, -Value)",
        "The term stored under Name, and not a copy: nb_setarg/3 on it lasts.",
        get,
    ),
    Builtin::effect("b_getval(+Name, -Value)", "The same as nb_getval/2.", get),
    Builtin::effect("nb_current(?Name, ?Value)", "Value is stored under Name.", current),
    Builtin::effect("nb_delete(+Name)", "Removes what is stored under Name.", |session, args| {
        set_for_good(session, args[0], Atom::UNSET.into())
    }),
];

/// The values lie in blocks that double in size, so none is moved while the trail points to it.
pub struct Globals {
    /// From 1 on. The highest bit of a number picks a block, and the others a place in it.
    numbers: FxHashMap<Atom, usize>,
    /// The first term of each machine's heap, whose arguments are the blocks.
    blocks: Cell,
    /// For each name that was set for good, the machine that used it last, and so has its value.
    holders: FxHashMap<Atom, usize>,
}

impl Globals {
    pub fn new(heap: &mut Heap) -> Globals {
        let blocks = heap.compound("blocks", &[Cell::NIL; u32::BITS as usize]);
        Globals { numbers: FxHashMap::default(), blocks, holders: FxHashMap::default() }
    }

    fn block_address(&self, heap: &Heap, number: usize) -> usize {
        self.blocks.arg_addresses(heap.cells()).start + number.ilog2() as usize
    }

    fn address(&self, heap: &Heap, number: usize) -> usize {
        let block = heap.cells()[self.block_address(heap, number)];
        block.arg_addresses(heap.cells()).start + number - (1 << number.ilog2())
    }

    fn has_block(&self, heap: &Heap, number: usize) -> bool {
        heap.cells()[self.block_address(heap, number)] != Cell::NIL
    }

    fn value(&self, heap: &Heap, name: Atom) -> Option<Cell> {
        let number = *self.numbers.get(&name).filter(|&&number| self.has_block(heap, number))?;
        let value = heap.cells()[self.address(heap, number)];
        (value != Atom::UNSET.into()).then_some(value)
    }

    fn declare(&mut self, heap: &mut Heap, name: Atom) -> usize {
        let next = self.numbers.len() + 1;
        let number = *self.numbers.entry(name).or_insert(next);
        if !self.has_block(heap, number) {
            let block = heap.skeleton(Functor::named("block", 1 << number.ilog2()));
            block.arg_addresses(heap.cells()).for_each(|at| heap.fill(at, Atom::UNSET.into()));
            heap.assign_for_good(self.block_address(heap, number), block);
        }
        self.address(heap, number)
    }

    /// Brings a value over from a parked machine, if that one has it.
    fn fetch(&mut self, machine: &mut Machine, name: Atom) {
        let Some(holder) = self.holders.get_mut(&name).filter(|it| **it != machine.number()) else {
            return;
        };
        let other = &machine.parked(std::mem::replace(holder, machine.number())).heap;
        let value = self.value(other, name).unwrap_or(Atom::UNSET.into());
        let record = Record::with_attributes(other, &[value]);
        let heap = &mut machine.heap;
        let address = self.declare(heap, name);
        let value = record.load(heap);
        heap.assign_for_good(address, value);
    }
}

fn set_for_good(session: &mut Session, name: Cell, value: Cell) -> Result<bool> {
    let Session { machine, globals, .. } = session;
    let name = machine.heap.expect_atom(name)?;
    globals.holders.insert(name, machine.number());
    let address = globals.declare(&mut machine.heap, name);
    machine.heap.assign_copy_for_good(address, value);
    Ok(true)
}

fn set_until_backtracking(session: &mut Session, name: Cell, value: Cell) -> Result<bool> {
    let Session { machine, globals, .. } = session;
    let name = machine.heap.expect_atom(name)?;
    globals.fetch(machine, name);
    let address = globals.declare(&mut machine.heap, name);
    machine.heap.assign(address, value);
    Ok(true)
}

fn get(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let Session { machine, globals, .. } = session;
    let name = machine.heap.expect_atom(args[0])?;
    globals.fetch(machine, name);
    let value = globals.value(&machine.heap, name);
    Ok(machine.heap.unify(args[1], value.ok_or_else(|| Error::existence("variable", args[0]))?))
}

fn current(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let Session { machine, globals, .. } = session;
    let names = match machine.heap.deref(args[0]).as_atom() {
        Some(name) => vec![name],
        None => globals.numbers.keys().copied().collect(),
    };
    names.iter().for_each(|&name| globals.fetch(machine, name));
    let heap = &mut machine.heap;
    let entry = |name| globals.value(heap, name).map(|value| heap.cons(name.into(), value));
    let answers: Vec<Cell> = names.into_iter().filter_map(entry).collect();
    let wanted = heap.cons(args[0], args[1]);
    session.unify_any(wanted, &answers)
}
