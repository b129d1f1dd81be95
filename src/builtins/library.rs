//! The library written in Prolog, which is embedded in the binary and loaded on first use.

use super::builtin::template_meta_arguments;
use super::{Session, template_functor};
use crate::compile::PredicateId;
use crate::program::{Definition, End, Module, NewClause, Origin, Owner};
use crate::syntax::{OperatorDeclaration, Reader, Specifier, Syntax};
use crate::term::{Atom, Functor, Heap, Record, Result};

/// The name and text of each file in `prelude/`.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/prelude.rs"));

/// The file with what the machine itself calls, which is loaded at the start.
const CORE: &str = "core";
/// The files whose predicates are built into SWI-Prolog, and not in one of its libraries.
const SYSTEM_FILES: [&str; 13] = [
    CORE,
    "control",
    "coroutines",
    "database",
    "depth",
    "expansion",
    "grammar",
    "messages",
    "modules",
    "paths",
    "records",
    "streams",
    "text",
];
/// Ends the `%!` line of a predicate that may not be redefined.
pub const PROTECTED_MARK: &str = " [ISO]";

/// A library that must be imported, since its names or operators would be in other programs' way.
pub struct Package {
    /// As in `library(Name)`. It is also its file or folder in `prelude/`.
    pub name: &'static str,
    pub module: &'static str,
    /// Each priority and type, with the names that have it.
    pub operators: &'static [(u16, &'static str, &'static [&'static str])],
}

pub const PACKAGES: &[Package] = &[
    Package {
        name: "clpfd",
        module: "clpfd",
        operators: &[
            (760, "yfx", &["#<==>"]),
            (750, "xfy", &["#==>"]),
            (750, "yfx", &["#<=="]),
            (740, "yfx", &["#\\/"]),
            (730, "yfx", &["#\\"]),
            (720, "yfx", &["#/\\"]),
            (710, "fy", &["#\\"]),
            (700, "xfx", &["#=", "#\\=", "#<", "#>", "#=<", "#>=", "in", "ins", "in_set"]),
            (450, "xfx", &[".."]),
        ],
    },
    Package { name: "dcg/basics", module: "dcg_basics", operators: &[] },
    Package { name: "dcg/high_order", module: "dcg_high_order", operators: &[] },
];

impl Package {
    pub fn owner(&self) -> Owner {
        Owner::Package(self.module.into())
    }

    pub fn of_file(name: &str) -> Option<&'static Package> {
        PACKAGES.iter().find(|package| name.starts_with(package.name))
    }

    pub fn exported_operators(&self) -> impl Iterator<Item = OperatorDeclaration> {
        self.operators.iter().flat_map(|&(priority, specifier, names)| {
            let specifier = Specifier::named(specifier.into()).expect("it is one of the seven");
            names.iter().map(move |&name| OperatorDeclaration {
                priority,
                specifier,
                name: name.into(),
            })
        })
    }
}

/// What stands on the `%!` lines of a file.
fn templates(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n%! ").skip(1).filter_map(|rest| rest.lines().next())
}

impl Session {
    /// Declares each predicate that has a `%!` line, so that calling it loads its file.
    pub(super) fn index_library(&mut self) {
        let modules = PACKAGES.iter().map(|package| (package.module, package.owner()));
        for (name, owner) in modules.chain([("$library", Owner::Library)]) {
            self.program.modules.insert(name.into(), Module::new(owner, Owner::Library));
        }
        for (file, &(name, text)) in FILES.iter().enumerate() {
            let owner = Package::of_file(name).map_or(Owner::Library, Package::owner);
            for line in templates(text) {
                let id = self.declare_template(owner, line.trim_end_matches(PROTECTED_MARK));
                let predicate = &mut self.program[id];
                predicate.is_protected = line.ends_with(PROTECTED_MARK);
                predicate.is_system = SYSTEM_FILES.contains(&name);
                self.program.redefine(id, Definition::Autoload(file));
            }
        }
        let core = FILES.iter().position(|file| file.0 == CORE);
        core.and_then(|core| self.load_library_file(core).ok())
            .expect("the core of the library loads");
    }

    pub(super) fn declare_template(&mut self, owner: Owner, template: &str) -> PredicateId {
        let id = self.program.declare(owner, template_functor(template));
        self.program[id].meta_arguments = template_meta_arguments(template);
        id
    }

    /// What `library(Name)` offers, if it is a file or a folder of `prelude/`.
    pub fn library_exports(name: &str) -> Vec<Functor> {
        let is_in_it = |file: &str| {
            file.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let all = FILES.iter().filter(|file| is_in_it(file.0)).flat_map(|file| templates(file.1));
        all.filter(|template| !template.starts_with("'$"))
            .map(|line| template_functor(line.trim_end_matches(PROTECTED_MARK)))
            .collect()
    }

    pub(super) fn load_library_file(&mut self, file: usize) -> Result<()> {
        let (heap, mut syntax) = (&mut Heap::default(), Syntax::default());
        let package = Package::of_file(FILES[file].0);
        let operators = package.into_iter().flat_map(Package::exported_operators);
        operators.for_each(|operator| syntax.operators.declare(operator));
        let owner = package.map_or(Owner::Library, Package::owner);
        let mut reader = Reader::new(FILES[file].1);
        let mut directives = Vec::new();
        while let Some(read) = reader.read(heap, &syntax) {
            let mut term = read?.term;
            if let Some([goal]) = heap.match_compound(term, Atom::NECK) {
                directives.push(Record::new(heap, goal));
                continue;
            }
            if heap.match_compound::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
                let mark = self.heap().mark();
                let rule = Record::new(heap, term).load(self.heap());
                term =
                    self.first_result("dcg_translate_rule", rule)?.map_or(term, |it| it.load(heap));
                self.heap().release(mark);
            }
            let clause = NewClause::new(heap, term).map_err(|error| error.detached(heap, None))?;
            let id = self.program.declare(owner, clause.functor);
            if !self.program[id].is_defined() {
                self.program[id].is_private = !clause.functor.name.text().starts_with('$');
            }
            self.program.make_clausal(id);
            self.program.add(id, clause, Origin::Asserted, End::Back);
        }
        directives.iter().try_for_each(|directive| {
            let goal = directive.load(self.heap());
            self.once(goal).map(drop)
        })
    }
}
