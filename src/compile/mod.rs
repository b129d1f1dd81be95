//! The compiler: from a predicate's clauses to WAM code.
//!
//! A clause goes through the passes of [`compile_clause`]. `select` then adds the switches and
//! `ShallowTry` chains that choose among the clauses, and `assemble` gives everything its address.

mod allocate;
mod assemble;
mod body;
mod code;
mod constraints;
mod fuse;
mod instr;
mod ir;
mod listing;
mod liveness;
mod lower;
mod normalise;
mod select;
mod split;

pub use body::{is_control, prepare_body};
pub use code::{Code, Entry, WakePoint};
pub use instr::{Address, Instr, Orders, Pairs, PredicateId, Reg, Test};
pub use listing::{PASSES, list_code, list_pass};
pub use normalise::is_inlined;
pub use select::compile_predicate;

use crate::term::{Atom, Cell, Functor, Heap, Record};
use assemble::Assembler;
use ir::{Clause, Line, TooLarge};
use normalise::Goal;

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

    /// Whether `functor` means a constraint of `library(clpfd)`.
    fn is_constraint(&self, functor: Functor) -> bool;

    /// Makes names mean what they do in a module, or with `None` in the predicate's own. Gives
    /// what to come back with.
    fn switch_module(&mut self, module: Option<Atom>) -> Option<Atom>;

    /// The module to put before the meta-arguments of a call, and a bit for each of them.
    fn meta_arguments(&self, functor: Functor) -> Option<(Atom, u32)>;

    /// The built-in that checks each term just unified, while the flag `occurs_check` is on.
    fn occurs_check(&self) -> Option<PredicateId>;

    fn functor(&self, predicate: PredicateId) -> Functor;
}

/// A clause as the database keeps it: a record of the head's arguments and, for a rule, the body.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub record: &'a Record,
    pub arity: usize,
    pub is_rule: bool,
}

impl Source<'_> {
    /// Copies the arguments and the body to the heap.
    fn load(self, heap: &mut Heap) -> (Vec<Cell>, Cell) {
        let start = self.record.load_all(heap);
        let (args, rest) = heap.cells()[start..].split_at(self.arity);
        (args.to_vec(), if self.is_rule { rest[0] } else { Cell::TRUE })
    }
}

/// How a clause is entered.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// Other clauses remain to be tried.
    Guarded,
    Last,
    /// From the long clause that it is a part of.
    Part,
}

/// What a pass has made of a clause.
enum Output<'a> {
    Goals(&'a [Goal]),
    Virtual(&'a Clause),
    Lines(&'a [Line]),
}

/// The five passes. `watch` sees what each gives, for `wam_listing/2`.
fn compile_clause(
    heap: &mut Heap,
    (args, body): (&[Cell], Cell),
    start: Start,
    linker: &mut dyn Linker,
    out: &mut Assembler,
    watch: &mut dyn FnMut(&Heap, &dyn Linker, Output),
) -> Result<Vec<Line>, TooLarge> {
    let goals = normalise::normalise(heap, (args, body), linker)?;
    watch(heap, linker, Output::Goals(&goals));
    let mut clause = lower::lower(heap, args, &goals, start, linker.occurs_check(), out)?;
    watch(heap, linker, Output::Virtual(&clause));
    let hints = liveness::analyse(&mut clause);
    watch(heap, linker, Output::Virtual(&clause));
    let lines = allocate::allocate(&clause, &hints, out)?;
    watch(heap, linker, Output::Lines(&lines));
    let lines = fuse::fuse(lines);
    watch(heap, linker, Output::Lines(&lines));
    Ok(lines)
}

/// Compiles a clause whole or, if it is too long for that, in parts.
fn compile_source(
    source: Source,
    start: Start,
    linker: &mut dyn Linker,
    out: &mut Assembler,
) -> Result<Vec<Line>, TooLarge> {
    let (heap, unwatched) = (&mut Heap::default(), &mut |_: &Heap, _: &dyn Linker, _: Output| {});
    let (args, body) = source.load(heap);
    compile_clause(heap, (&args, body), start, linker, out, unwatched).or_else(|TooLarge| {
        let (body, parts) = split::split(heap, &args, body, out)?;
        let mut lines = compile_clause(heap, (&args, body), start, linker, out, unwatched)?;
        for split::Part { label, variables, body } in parts {
            lines.push(Line::Label(label));
            let part = (&variables[..], body);
            lines.extend(compile_clause(heap, part, Start::Part, linker, out, unwatched)?);
        }
        Ok(lines)
    })
}

/// What an operand of the `nth` arithmetic instruction of a clause was in the source: the number of
/// its variable, the name of its goal, and how many goals of that name come before it.
pub fn evaluated_variable(
    source: Source,
    (nth, operand): (usize, usize),
    linker: &mut dyn Linker,
) -> Option<(usize, Functor, usize)> {
    let (heap, mut found) = (&mut Heap::default(), None);
    let (args, body) = source.load(heap);
    let watch = &mut |_: &Heap, _: &dyn Linker, output: Output| {
        if let Output::Virtual(clause) = output {
            found = clause.evaluated.get(nth).copied();
        }
    };
    compile_clause(heap, (&args, body), Start::Last, linker, &mut Assembler::default(), watch)
        .ok()?;
    let ([sides, operands], clause) = (found?, heap.list_with_tail(args, body));
    let variable =
        heap.variables(clause).iter().position(|&it| it == heap.deref(operands[operand]))?;
    let goal = heap.subterms(body).find(|&goal| heap.args(goal) == sides)?;
    let functor = heap.functor(goal)?;
    let is_namesake = |&term: &Cell| heap.functor(term).is_some_and(|it| it.name == functor.name);
    Some((variable, functor, heap.subterms(clause).filter(is_namesake).position(|it| it == goal)?))
}
