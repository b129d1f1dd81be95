//! Global variables. Their values are on the heap, so reading one copies nothing.

use rustc_hash::FxHashMap;

use super::{Builtin, Session};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "nb_setval(+Name, @Value)",
        "Stores a copy of Value under Name. Backtracking leaves it.\n\
         ?- nb_setval(total, 3), nb_getval(total, X).\nX = 3.",
        |session, args| set(session, args[0], args[1], Heap::assign_copy_for_good),
    ),
    Builtin::effect(
        "b_setval(+Name, ?Value)",
        "Stores Value under Name until backtracking undoes it.",
        |session, args| set(session, args[0], args[1], Heap::assign),
    ),
    Builtin::effect(
        "nb_getval(+Name, -Value)",
        "The term stored under Name, and not a copy: nb_setarg/3 on it lasts.",
        get,
    ),
    Builtin::effect("b_getval(+Name, -Value)", "The same as nb_getval/2.", get),
    Builtin::effect("nb_current(?Name, ?Value)", "Value is stored under Name.", current),
    Builtin::effect("nb_delete(+Name)", "Removes what is stored under Name.", |session, args| {
        set(session, args[0], Atom::UNSET.into(), Heap::assign_for_good)
    }),
];

/// The values lie in blocks that double in size, so none is moved while the trail points to it.
pub struct Globals {
    /// From 1 on. The highest bit of a number picks a block, and the others a place in it.
    numbers: FxHashMap<Atom, usize>,
    /// A term below every barrier, whose arguments are the blocks.
    blocks: Cell,
}

impl Globals {
    pub fn new(heap: &mut Heap) -> Globals {
        let blocks = heap.compound("blocks", &[Cell::NIL; u32::BITS as usize]);
        Globals { numbers: FxHashMap::default(), blocks }
    }

    fn block_address(&self, heap: &Heap, number: usize) -> usize {
        self.blocks.arg_addresses(heap.cells()).start + number.ilog2() as usize
    }

    fn address(&self, heap: &Heap, number: usize) -> usize {
        let block = heap.cells()[self.block_address(heap, number)];
        block.arg_addresses(heap.cells()).start + number - (1 << number.ilog2())
    }

    fn value(&self, heap: &Heap, name: Atom) -> Option<Cell> {
        let value = heap.cells()[self.address(heap, *self.numbers.get(&name)?)];
        (value != Atom::UNSET.into()).then_some(value)
    }

    fn declare(&mut self, heap: &mut Heap, name: Atom) -> usize {
        let next = self.numbers.len() + 1;
        let number = *self.numbers.entry(name).or_insert(next);
        if number == next && number.is_power_of_two() {
            let block = heap.skeleton(Functor::named("block", number));
            block.arg_addresses(heap.cells()).for_each(|at| heap.fill(at, Atom::UNSET.into()));
            heap.assign_for_good(self.block_address(heap, number), block);
        }
        self.address(heap, number)
    }
}

fn set(
    session: &mut Session,
    name: Cell,
    value: Cell,
    assign: fn(&mut Heap, usize, Cell),
) -> Result<bool> {
    let heap = &mut session.machine.heap;
    let address = session.globals.declare(heap, heap.expect_atom(name)?);
    assign(heap, address, value);
    Ok(true)
}

fn get(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    let value = session.globals.value(heap, heap.expect_atom(args[0])?);
    Ok(heap.unify(args[1], value.ok_or_else(|| Error::existence("variable", args[0]))?))
}

fn current(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, globals) = (&mut session.machine.heap, &session.globals);
    let names = match heap.deref(args[0]).as_atom() {
        Some(name) => vec![name],
        None => globals.numbers.keys().copied().collect(),
    };
    let entry = |name| globals.value(heap, name).map(|value| heap.cons(name.into(), value));
    let answers: Vec<Cell> = names.into_iter().filter_map(entry).collect();
    let wanted = heap.cons(args[0], args[1]);
    session.unify_any(wanted, &answers)
}
