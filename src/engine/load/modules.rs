//! A file's module, and importing from it.

use crate::builtins::{Builtin, Session};
use crate::program::{Module, Owner};
use crate::term::{Atom, Cell, Functor, Heap, Record, Result};

pub const BUILTINS: &[Builtin] = &[Builtin::effect(
    "module(+Name, +Exports)",
    "As a directive, reads the rest of the file into the module Name. Exports lists Name/Arity, \
     Name//Arity and op(Priority, Type, Name), which whoever loads the file gets.",
    module,
)];

fn module(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let name = session.heap().expect_atom(args[0])?;
    let mut module = Module::new(Owner::Module(name), Owner::User);
    for export in session.heap().expect_list(args[1])? {
        if session.heap().match_compound::<3>(export, "op").is_some() {
            session.once(export)?;
        } else {
            module.exports.push(session.heap().expect_indicator(export)?);
        }
    }
    if let Some(loading) = session.sources.loading.last().filter(|_| name != Atom::USER) {
        session.sources.files[usize::from(loading.file)].module = Some(name);
        session.sources.module = Some(name);
        session.program.modules.insert(name, module);
    }
    Ok(true)
}

impl Session {
    /// Imports from the module of a file that has been loaded, if it has one.
    pub(in crate::engine) fn import_file(
        &mut self,
        file: u16,
        into: Option<Atom>,
        request: Option<&Record>,
    ) -> Result<()> {
        let Some(name) = self.sources.files[usize::from(file)].module else { return Ok(()) };
        let exports = self.program.modules[&name].exports.clone();
        self.import(Owner::Module(name), exports, into, request)
    }

    /// A request is `import(List)` or `reexport(List)`, with the indicators to take or `except`
    /// them. One may be `Indicator as Name`.
    pub(in crate::engine) fn import(
        &mut self,
        exporter: Owner,
        mut functors: Vec<Functor>,
        into: Option<Atom>,
        request: Option<&Record>,
    ) -> Result<()> {
        let mut aliases = Vec::new();
        let mut passes_on = false;
        if let Some(request) = request {
            let heap = self.heap();
            let request = request.load(heap);
            passes_on = heap.match_compound::<1>(request, "reexport").is_some();
            let list = heap.args(request)[0];
            let excepted = heap.match_compound(list, "except").map(|[list]| list);
            let mut named = Vec::new();
            for item in heap.expect_list(excepted.unwrap_or(list))? {
                match heap.match_compound(item, "as") {
                    Some([item, alias]) => {
                        aliases.push((heap.expect_indicator(item)?, heap.expect_atom(alias)?))
                    }
                    None if heap.match_compound::<3>(item, "op").is_some() => {}
                    None => named.push(heap.expect_indicator(item)?),
                }
            }
            functors.retain(|it| !named.contains(it) && aliases.iter().all(|alias| alias.0 != *it));
            functors = if excepted.is_some() { functors } else { named };
        }
        if let Some(module) =
            into.and_then(|it| self.program.modules.get_mut(&it)).filter(|_| passes_on)
        {
            module.exports.extend(&functors);
        }
        // The library's predicates are visible without it.
        if exporter != Owner::Library {
            functors.into_iter().for_each(|functor| self.import_one(exporter, functor, into));
        }
        aliases
            .into_iter()
            .try_for_each(|(functor, alias)| self.define_alias(exporter, functor, alias, into))
    }

    fn import_one(&mut self, exporter: Owner, functor: Functor, into: Option<Atom>) {
        let importer = self.program.owner_named(into);
        let before =
            self.program.find(importer, functor).and_then(|id| self.program[id].imported_from);
        let meaning = |owner| self.program.visible(owner, functor);
        if let (Some(Owner::Module(old)), Owner::Module(new)) = (before, exporter)
            && before.and_then(meaning) != meaning(exporter)
        {
            let advice = format!("write {old}:Goal for the other");
            self.warn(&format!("{functor} from {new} takes the place of {old}'s: {advice}"));
        }
        self.program.import(importer, exporter, functor);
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

/// A clause or a goal, as read in a module, or with `None` in `user`.
pub fn in_module(heap: &mut Heap, module: Option<Atom>, term: Cell) -> Cell {
    module.map_or(term, |module| heap.qualified(module, term))
}
