//! A file's module, and importing from it.

use std::path::Path;

use crate::builtins::{Builtin, Session};
use crate::program::{Module, Owner};
use crate::syntax::OperatorDeclaration;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "module(?Name, +Exports)",
        "As a directive, reads the rest of the file into the module Name, which is named after \
         the file if it is unbound. Exports lists Name/Arity, Name//Arity and op(Priority, Type, \
         Name), which whoever loads the file gets.",
        module,
    ),
    Builtin::effect(
        "export(:Indicator)",
        "Adds Name/Arity to what its module exports.",
        |session, args| {
            let (owner, functor) =
                session.program.expect_indicator(&session.machine.heap, args[0])?;
            if let Owner::Module(name) = owner {
                session.program.module_mut(name).exports.push(functor);
            }
            Ok(true)
        },
    ),
];

/// What a module or a library offers.
pub(super) struct Exports {
    pub owner: Owner,
    pub predicates: Vec<Functor>,
    pub operators: Vec<OperatorDeclaration>,
}

fn module(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let name = session.new_module_name(args[0])?;
    let exports = session.heap().expect_list(args[1])?;
    let file = session.sources.loading.last().map(|loading| loading.file);
    if let Some(file) = file.filter(|_| name != Atom::USER) {
        let module = Module { file: Some(file), ..Module::new(Owner::Module(name), Owner::User) };
        session.program.modules.insert(name, module);
        session.sources.files[usize::from(file)].module = Some(name);
        session.start_loading_into(name);
    }
    let (mut predicates, mut operators) = (Vec::new(), Vec::new());
    for export in exports {
        match session.heap().match_compound::<3>(export, "op") {
            Some(arguments) => operators.extend(session.operators_of(&arguments)?),
            None => predicates.push(session.heap().expect_indicator(export)?),
        }
    }
    operators.iter().for_each(|&(module, operator)| session.declare_operator(module, operator));
    if session.sources.module == Some(name) {
        let module = session.program.module_mut(name);
        module.exports = predicates;
        module.exported_operators = operators.into_iter().map(|(_, operator)| operator).collect();
    }
    Ok(true)
}

impl Session {
    /// The name that `module/2` gives the file being loaded, unless another file has taken it.
    pub(super) fn new_module_name(&self, given: Cell) -> Result<Atom> {
        let (heap, files) = (&self.machine.heap, &self.sources.files);
        let Some(own) = self.sources.loading.last().map(|it| &files[usize::from(it.file)]) else {
            return heap.expect_atom(given);
        };
        let name = match Path::new(&own.name).file_stem().filter(|_| heap.is_var(given)) {
            Some(stem) => Atom::try_new(&stem.to_string_lossy())?,
            None => heap.expect_atom(given)?,
        };
        let file = self.program.modules.get(&name).and_then(|module| module.file);
        match file.map(|file| &files[usize::from(file)]) {
            Some(other)
                if other.module == Some(name) && other.path.is_some() && other.path != own.path =>
            {
                let cause = format!("{} has that name too: rename one of the two", other.name);
                Err(Error::permission("redefine", "module", name.into()).because(cause))
            }
            _ => Ok(name),
        }
    }

    /// Imports from the module of a file that has been loaded, if it has one.
    pub(in crate::engine) fn import_file(
        &mut self,
        file: u16,
        into: Option<Atom>,
        request: Option<&Record>,
    ) -> Result<()> {
        let Some(name) = self.sources.files[usize::from(file)].module else { return Ok(()) };
        let module = &self.program.modules[&name];
        let (predicates, operators) = (module.exports.clone(), module.exported_operators.clone());
        self.import(Exports { owner: Owner::Module(name), predicates, operators }, into, request)
    }

    /// A request is `import(List)` or `reexport(List)`, with the indicators and operators to take
    /// or `except` them. One may be `Indicator as Name`.
    pub(super) fn import(
        &mut self,
        mut exports: Exports,
        into: Option<Atom>,
        request: Option<&Record>,
    ) -> Result<()> {
        let mut aliases = Vec::new();
        if let Some(request) = request {
            let heap = self.heap();
            let request = request.load(heap);
            aliases = exports.select(heap, heap.args(request)[0])?;
            if let (Some(name), Some([_])) = (into, heap.match_compound(request, "reexport")) {
                let module = self.program.module_mut(name);
                module.exports.extend(&exports.predicates);
                module
                    .exports
                    .extend(aliases.iter().map(|&(old, new)| Functor::new(new, old.arity)));
                module.exported_operators.extend(&exports.operators);
            }
        }
        let Exports { owner, predicates, operators } = exports;
        operators.into_iter().for_each(|operator| self.declare_operator(into, operator));
        // In `user`, only its own definitions and other imports come before the library's.
        if owner != Owner::Library || into.is_some() {
            predicates.into_iter().for_each(|functor| self.import_one(owner, functor, into));
        }
        aliases
            .into_iter()
            .try_for_each(|(functor, alias)| self.define_alias(owner, functor, alias, into))
    }

    /// Of two modules that export one name, the first to be imported keeps it. Any module comes
    /// before a library.
    fn import_one(&mut self, exporter: Owner, functor: Functor, into: Option<Atom>) {
        let (program, importer) = (&self.program, self.program.owner_named(into));
        let before = program.find(importer, functor).and_then(|id| program[id].imported_from);
        let meaning = |owner| program.visible(owner, functor);
        let is_exported = |name| program.modules[&name].exports.contains(&functor);
        match (before, exporter) {
            (Some(Owner::Module(old)), _) if is_exported(old) && exporter.is_library() => {}
            (Some(Owner::Module(old)), Owner::Module(new)) if is_exported(old) => {
                if before.and_then(meaning) != meaning(exporter) {
                    let advice = format!("write {new}:Goal for the other");
                    self.warn(&format!("{functor} from {old} is kept, and not {new}'s: {advice}"));
                }
            }
            _ => self.program.import(importer, exporter, functor),
        }
    }

    fn define_alias(
        &mut self,
        exporter: Owner,
        functor: Functor,
        alias: Atom,
        into: Option<Atom>,
    ) -> Result<()> {
        let heap = &mut self.machine.heap;
        let goal = heap.skeleton(functor);
        let args = heap.args(goal).to_vec();
        let head = heap.compound(alias, &args);
        let module = if let Owner::Module(name) | Owner::Package(name) = exporter {
            name
        } else {
            "system".into()
        };
        let body = heap.qualified(module, goal);
        let clause = heap.clause(head, &[body]);
        let clause = in_module(heap, into, clause);
        let (id, _) = self.program.assert(heap, clause, crate::program::End::Back)?;
        // Loading the importer again must not add a second clause.
        let older: Vec<_> = self.program[id].clauses.iter().map(|(key, _)| key).skip(1).collect();
        older.into_iter().for_each(|key| _ = self.program.erase(id, key));
        Ok(())
    }
}

impl Exports {
    /// Keeps what an import list asks for under its own name, and gives the new names of the rest.
    fn select(&mut self, heap: &mut Heap, list: Cell) -> Result<Vec<(Functor, Atom)>> {
        let excepted = heap.match_compound(list, "except").map(|[list]| list);
        let (mut named, mut aliases, mut patterns) = (Vec::new(), Vec::new(), Vec::new());
        for item in heap.expect_list(excepted.unwrap_or(list))? {
            match heap.match_compound(item, "as") {
                Some([item, alias]) => {
                    aliases.push((heap.expect_indicator(item)?, heap.expect_atom(alias)?))
                }
                None if heap.match_compound::<3>(item, "op").is_some() => patterns.push(item),
                None => named.push(heap.expect_indicator(item)?),
            }
        }
        self.operators.retain(|&OperatorDeclaration { priority, specifier, name }| {
            let parts = [Cell::int(priority.into()), specifier.name().into(), name.into()];
            let operator = heap.compound("op", &parts);
            patterns.iter().any(|&pattern| heap.can_unify(pattern, operator)) == excepted.is_none()
        });
        if excepted.is_some() {
            named.extend(aliases.iter().map(|alias| alias.0));
            self.predicates.retain(|functor| !named.contains(functor));
        } else {
            self.predicates = named;
        }
        Ok(aliases)
    }
}

/// A clause or a goal, as read in a module, or with `None` in `user`.
pub fn in_module(heap: &mut Heap, module: Option<Atom>, term: Cell) -> Cell {
    module.map_or(term, |module| heap.qualified(module, term))
}
