//! The compiler: from a predicate's clauses to WAM code.
//!
//! A clause goes through the passes of [`compile_clause`]. `select` then adds the switches and
//! `Try` chains that choose among the clauses, and `assemble` gives everything its address.

mod allocate;
mod assemble;
mod body;
mod code;
mod fuse;
mod instr;
mod ir;
mod liveness;
mod lower;
mod normalise;
mod select;

pub use body::{is_control, prepare_body};
pub use code::{Code, Entry};
pub use instr::{Address, Instr, Orders, Pairs, PredicateId, Reg, Test};
pub use normalise::is_inlined;
pub use select::compile_predicate;

use crate::term::{Cell, Functor, Heap, Record};
use assemble::Assembler;
use ir::{Line, TooLarge};

/// A predicate with more arguments than this gets its whole goal in the first register.
pub const MAX_REGISTER_ARGS: usize = 64;

/// What the compiler needs to know of the program around it.
pub trait Linker {
    fn code(&mut self) -> &mut Code;

    fn predicate(&mut self, functor: Functor) -> PredicateId;

    /// A predicate that the code relies on, whatever the user has defined.
    fn helper(&self, name: &str, arity: usize) -> PredicateId;

    /// The pure built-in that `functor` will always mean, if any.
    fn pure_builtin(&self, functor: Functor) -> Option<PredicateId>;

    /// Whether `functor` still has the library's meaning.
    fn is_standard(&self, functor: Functor) -> bool;

    fn is_library(&self) -> bool;

    /// Whether goals may be waiting on variables, so that each binding must be followed by a check.
    fn has_coroutines(&self) -> bool;
}

/// A clause as the database keeps it: a record of the head's arguments and, for a rule, the body.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub record: &'a Record,
    pub arity: usize,
    pub is_rule: bool,
}

/// Compiles one clause. If `guarded`, other clauses remain to be tried when it is entered.
fn compile_clause(
    source: Source,
    guarded: bool,
    linker: &mut dyn Linker,
    out: &mut Assembler,
) -> Result<Vec<Line>, TooLarge> {
    let heap = &mut Heap::default();
    let start = source.record.load_all(heap);
    let args = heap.cells()[start..start + source.arity].to_vec();
    let body = if source.is_rule { heap.cells()[start + source.arity] } else { Cell::TRUE };

    let goals = normalise::normalise(heap, body, linker)?;
    let mut clause = lower::lower(heap, &args, &goals, guarded, out)?;
    let hints = liveness::analyse(&mut clause);
    let lines = allocate::allocate(&clause, &hints, out)?;
    Ok(fuse::fuse(lines))
}
