//! Asking about modules, and the module that a file is loading into.

use super::{Builtin, Session};
use crate::machine::ones;
use crate::program::{Definition, Module, Owner};
use crate::term::{Atom, Cell, Functor, Result};

/// Of the expansion hooks, in the order in which they are tried.
const HOOK_ARITIES: [usize; 2] = [4, 2];

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "current_module(?Name)",
        "Name is `user`, or a module of the program.",
        current_module,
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
        let old = session.sources.module.unwrap_or(Atom::USER);
        let unifies = session.heap().unify(args[0], old.into());
        let new = session.heap().expect_atom(args[1])?;
        session.start_loading_into(new);
        Ok(unifies)
    })
    .private(),
    Builtin::effect("$unit_module(+Name, +Parent)", "", |session, args| {
        let (heap, program) = (&session.machine.heap, &mut session.program);
        let (name, parent) = (heap.expect_atom(args[0])?, Some(heap.expect_atom(args[1])?));
        let module = Module::new(Owner::Module(name), program.owner_named(parent));
        program.modules.insert(name, Module { is_unit: true, ..module });
        Ok(true)
    })
    .private(),
    Builtin::effect("$hook_modules(+Name, -Pairs)", "", |session, args| {
        let hook = session.heap().expect_atom(args[0])?;
        let (modules, heap) = (session.modules_with(hook), session.heap());
        let pairs = heap.list_of(modules, |heap, (module, arities)| {
            let arities = heap.list_of(arities, |_, arity| Cell::count(arity));
            heap.compound("-", &[module.into(), arities])
        });
        Ok(heap.unify(args[1], pairs))
    })
    .private(),
    Builtin::effect("$learn_in(+Module, +Goal)", "", Session::learn_in).private(),
    Builtin::effect("$in_context(+Goal, +Context, -Call)", "", in_context).private(),
    Builtin::effect("$goal_arguments(+Goal, -Positions)", "", |session, args| {
        let (heap, program) = (&mut session.machine.heap, &session.program);
        let (owner, goal) = program.strip_module(heap, args[0]);
        let functor = heap.expect_callable(goal)?;
        let id = program.visible(owner, functor).or_else(|| program.find(owner, functor));
        let Some(own) = id.map(|id| &program[id]).filter(|it| !it.owner.is_library()) else {
            return Ok(false);
        };
        let positions = heap.list_of(ones(own.goal_arguments.into()), |_, at| Cell::count(at + 1));
        Ok(heap.unify(args[1], positions))
    })
    .private(),
    Builtin::effect(
        "main",
        "Calls main/1 of its caller's module on the arguments of the command line. It is for \
         `:- initialization(main, main).`",
        |session, _| {
            let module = session.caller().context();
            let goal = session.heap().compound("$main", &[module.into()]);
            session.continue_with(goal)
        },
    )
    .transparent(),
];

impl Session {
    /// The modules whose clauses for a hook apply to the text being loaded, innermost first, each
    /// with the arities that it defines.
    pub fn modules_with(&self, hook: Atom) -> Vec<(Atom, Vec<usize>)> {
        let program = &self.program;
        let lineage = self.sources.module.into_iter().flat_map(|name| program.lineage(name));
        let owners = lineage.map(|module| module.owner).chain([Owner::User, Owner::system()]);
        let mut seen = Vec::new();
        let mut defines = |owner, arity| {
            let Some(own) = program.find(owner, Functor::new(hook, arity)) else { return false };
            let id = program.resolve(own);
            let applies = (id == own || program[own].imported_from.is_some())
                && !program[id].owner.is_library()
                && program[id].clauses.len() > 0
                && !seen.contains(&id);
            seen.extend(applies.then_some(id));
            applies
        };
        let with_arities = owners.filter_map(|owner| {
            let arities: Vec<_> =
                HOOK_ARITIES.into_iter().filter(|&it| defines(owner, it)).collect();
            (!arities.is_empty()).then(|| (owner.context(), arities))
        });
        with_arities.collect()
    }

    #[inline]
    pub fn has_hook(&self, hook: Atom) -> bool {
        HOOK_ARITIES.into_iter().any(|arity| self.program.is_mentioned(Functor::new(hook, arity)))
            && !self.modules_with(hook).is_empty()
    }
}

fn current_module(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let modules = &session.program.modules;
    let is_users = |name: &Atom| modules.get(name).is_some_and(|it| it.parent != Owner::Library);
    if let Some(name) = session.machine.heap.deref(args[0]).as_atom() {
        return Ok(name == Atom::USER || is_users(&name));
    }
    let mut names: Vec<Atom> = modules.keys().copied().filter(is_users).collect();
    names.push(Atom::USER);
    names.sort();
    session.unify_any(args[0], &names.into_iter().map(Cell::atom).collect::<Vec<_>>())
}

/// What runs a goal of a transparent predicate: its name has the meaning of the module before it,
/// and all else that of `Context`.
fn in_context(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &session.program);
    let ((owner, goal), context) =
        (program.strip_module(heap, args[0]), heap.expect_atom(args[1])?);
    let functor = heap.expect_callable(goal)?;
    let call = match program.visible(owner, functor).map(|id| &program[id]) {
        None => args[0],
        Some(callee) if !callee.is_transparent => {
            let mut own = heap.args(goal).to_vec();
            ones(callee.meta_arguments.into())
                .for_each(|at| own[at] = heap.qualified(context, own[at]));
            let goal = heap.compound(functor.name, &own);
            heap.qualified(owner.context(), goal)
        }
        Some(callee) if matches!(callee.definition, Definition::Clauses) => {
            heap.compound("$transparent", &[goal, callee.owner.context().into(), context.into()])
        }
        Some(_) => heap.qualified(context, goal),
    };
    Ok(heap.unify(args[2], call))
}
