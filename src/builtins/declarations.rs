//! Declaring what predicates are like, and taking back what a file no longer declares.

use super::{Builtin, Session};
use crate::compile::PredicateId;
use crate::program::Origin;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result, Term};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "dynamic(:Indicators)",
        "Lets the clauses of these predicates be asserted and retracted, and makes calls fail \
         when there are none. They may be followed by `as incremental`, which all of them are.",
        |session, args| declare(session, args[0], Declaration::Dynamic),
    ),
    Builtin::effect(
        "discontiguous(:Indicators)",
        "Lets the clauses of these predicates stand apart in a file, without a warning.",
        |session, args| declare(session, args[0], Declaration::Discontiguous),
    ),
    Builtin::effect(
        "multifile(:Indicators)",
        "Lets several files add clauses to these predicates.",
        |session, args| declare(session, args[0], Declaration::Multifile),
    ),
    Builtin::effect(
        "meta_predicate(:Heads)",
        "Marks the arguments that are goals with 0 to 9, ^ or //, and others that need a module \
         with a colon. A call passes them as Module:Argument.",
        meta_predicate,
    ),
    Builtin::effect(
        "module_transparent(:Indicators)",
        "Makes these predicates call goals, and assert, in the module of their caller. Their \
         clauses are interpreted, so meta_predicate/1 is faster.",
        |session, args| declare(session, args[0], Declaration::Transparent),
    ),
];

/// What may follow `as` in `dynamic/1`. With one thread, and tables that follow every change, none
/// makes a difference.
const DYNAMIC_OPTIONS: [&str; 7] =
    ["abstract", "incremental", "local", "monotonic", "private", "shared", "volatile"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Declaration {
    Dynamic,
    Discontiguous,
    Multifile,
    Meta,
    Transparent,
    Table,
}

fn declare(session: &mut Session, indicators: Cell, declaration: Declaration) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &session.program);
    let items = declared_items(heap, indicators)?.into_iter();
    for (owner, functor) in
        items.map(|item| program.expect_indicator(heap, item)).collect::<Result<Vec<_>>>()?
    {
        let id = match declaration {
            Declaration::Transparent if owner.is_library() => continue,
            Declaration::Transparent => session.program.declare(owner, functor),
            _ => session.program.own_in(&mut session.machine.heap, owner, functor)?,
        };
        match declaration {
            Declaration::Dynamic => session.program.make_dynamic(id),
            Declaration::Discontiguous => session.program[id].is_discontiguous = true,
            Declaration::Multifile => session.program[id].is_multifile = true,
            _ => session.program.set_transparent(id, true),
        }
        session.note_declaration(id, declaration);
    }
    Ok(true)
}

fn meta_predicate(session: &mut Session, args: &[Cell]) -> Result<bool> {
    for head in declared_items(session.heap(), args[0])? {
        let (heap, program) = (&session.machine.heap, &mut session.program);
        let (owner, head) = program.strip_module(heap, head);
        let bits = |is_marked: &dyn Fn(Cell) -> bool| {
            let specs = heap.args(head).iter().zip(0..u32::BITS);
            specs.filter(|(spec, _)| is_marked(heap.deref(**spec))).map(|(_, at)| 1 << at).sum()
        };
        let needs_module = |spec| match heap.view(spec) {
            Term::Number(_) => true,
            Term::Atom(name) => name == Atom::COLON || name == Atom::CARET || name == "//",
            _ => false,
        };
        if !owner.is_library() {
            let id = program.declare(owner, heap.expect_callable(head)?);
            program.set_meta_arguments(id, bits(&needs_module));
            program[id].meta_declaration = Some(Box::new(Record::new(heap, head)));
            program[id].goal_arguments =
                bits(&|spec| spec == Cell::int(0) || spec == Atom::CARET.into());
            session.note_declaration(id, Declaration::Meta);
        }
    }
    Ok(true)
}

impl Session {
    /// Remembers that the file being loaded, if any, has made a declaration.
    pub(super) fn note_declaration(&mut self, id: PredicateId, declaration: Declaration) {
        // The library declares its own predicates in the middle of any file.
        if let Some(file) = self.sources.loading_whole().filter(|_| !self.program[id].is_internal())
        {
            let files = self.sources.declared.entry((id, declaration)).or_default();
            files.extend((!files.contains(&file)).then_some(file));
        }
    }

    /// Forgets that a file made its declarations, and gives those that no other file has made.
    pub fn disown_declarations(&mut self, file: u16) -> Vec<(PredicateId, Declaration)> {
        let orphans = self.sources.declared.extract_if(|_, files| {
            files.retain(|&other| other != file);
            files.is_empty()
        });
        orphans.map(|(declaration, _)| declaration).collect()
    }

    /// Undoes a declaration, unless a file has made it again.
    pub fn withdraw(&mut self, id: PredicateId, declaration: Declaration) {
        if self.sources.declared.contains_key(&(id, declaration)) {
            return;
        }
        let program = &mut self.program;
        match declaration {
            // Asserted clauses keep it dynamic, or they could never be retracted.
            Declaration::Dynamic => {
                let is_asserted = |origin| !matches!(origin, Origin::File { .. });
                let mut clauses = program[id].clauses.iter();
                let has_asserted = clauses.any(|(_, clause)| is_asserted(clause.origin));
                drop(clauses);
                program[id].is_dynamic &= has_asserted;
            }
            Declaration::Discontiguous => program[id].is_discontiguous = false,
            Declaration::Multifile => program[id].is_multifile = false,
            Declaration::Meta => {
                program.set_meta_arguments(id, 0);
                (program[id].goal_arguments, program[id].meta_declaration) = (0, None);
            }
            Declaration::Transparent => program.set_transparent(id, false),
            Declaration::Table => program.set_tabling(id, None),
        }
        let predicate = &program[id];
        let is_declared = predicate.is_dynamic || predicate.is_multifile;
        let is_table = program.rows(predicate.functor).is_some();
        if predicate.clauses.len() == 0 && !is_declared && !is_table && predicate.is_defined() {
            program.abolish(id);
        }
    }
}

/// The items of a declaration, which are in lists or conjunctions, each with its module.
pub(super) fn declared_items(heap: &mut Heap, declaration: Cell) -> Result<Vec<Cell>> {
    heap.require_acyclic(declaration)?;
    let (mut items, mut pending) = (Vec::new(), vec![(None, declaration)]);
    while let Some((outer, part)) = pending.pop() {
        let (own, part) = heap.strip_module(part);
        let module = own.or(outer);
        match heap.functor(part) {
            Some(Functor::LIST) => {
                pending.extend(heap.expect_list(part)?.iter().rev().map(|&it| (module, it)))
            }
            Some(Functor { name: Atom::COMMA, arity: 2 }) => {
                pending.extend(heap.args(part).iter().rev().map(|&item| (module, item)));
            }
            _ if let Some([inner, options]) = heap.match_compound(part, "as") => {
                heap.conjuncts(options).into_iter().try_for_each(|it| check_option(heap, it))?;
                pending.push((module, inner));
            }
            _ if part == Cell::NIL => {}
            _ => items.push(module.map_or(part, |module| heap.qualified(module, part))),
        }
    }
    Ok(items)
}

fn check_option(heap: &Heap, option: Cell) -> Result<()> {
    let name = heap.expect_callable(option)?.name;
    if DYNAMIC_OPTIONS.iter().any(|&known| name == known) {
        return Ok(());
    }
    Err(Error::domain("dynamic_option", option))
}
