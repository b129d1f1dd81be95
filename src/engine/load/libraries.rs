//! `library(Name)`: the libraries of SWI-Prolog that Hornbeam has, and the features that it lacks.

use crate::builtins::{PACKAGES, Session};
use crate::program::{Module, Owner};
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

/// Their predicates need no import.
const ALWAYS_THERE: &str = "aggregate aleph ansi_term apply apply_macros assoc backcomp between \
    charsio codesio csv ctypes date debug dialect dif edinburgh error format freeze gensym heaps \
    listing lists main nb_set occurs option ordsets pairs pio plunit pprint prolog_code pure_input \
    quintus random rbtrees readutil solution_sequences sort statistics strings system tabling \
    terms time ugraphs varnumbers when writef yall";

/// Each feature, the libraries that have it, and how the names of its predicates begin.
const LACKING: [(&str, &[&str], &[&str]); 7] = [
    ("Constraint Handling Rules (CHR)", &["chr"], &["chr_", "find_chr_"]),
    ("dicts", &["dicts"], &["get_dict", "put_dict", "del_dict", "dict_", "is_dict"]),
    (
        "threads",
        &["thread", "threadutil", "thread_pool"],
        &["thread_", "mutex_", "with_mutex", "message_queue_", "concurrent", "first_solution"],
    ),
    ("CLP(B)", &["clpb"], &["taut", "sat_count"]),
    ("CLP(R) or CLP(Q)", &["clpr", "clpq"], &["{}", "bb_inf"]),
    ("regular expressions", &["pcre"], &["re_match", "re_replace", "re_split", "re_compile"]),
    ("tabled negation", &["wfs"], &["tnot"]),
];

pub fn lacks(feature: &str) -> String {
    format!("SWI-Prolog has {feature}, but Hornbeam does not")
}

/// The name in `library(Name)`, or today's for an older one.
pub fn library_name(heap: &Heap, name: Cell) -> Result<String> {
    let name = heap.expect_path(name)?.to_string_lossy().replace('\\', "/").replace("clp/", "");
    Ok(match name.as_str() {
        "bounds" => "clpfd".into(),
        "http/dcg_basics" => "dcg/basics".into(),
        _ => name,
    })
}

fn library_names() -> impl Iterator<Item = &'static str> {
    PACKAGES.iter().map(|package| package.name).chain(ALWAYS_THERE.split(' '))
}

pub fn has_library(name: &str) -> bool {
    library_names().any(|known| known == name)
}

/// Why a predicate is unknown, if it belongs to a library to import or to a feature that is
/// lacking.
pub fn explain_absence(functor: Functor) -> Option<String> {
    let (name, has_it) =
        (functor.name.text(), |name| Session::library_exports(name).contains(&functor));
    if let Some(package) = PACKAGES.iter().find(|package| has_it(package.name)) {
        return Some(format!("for the library's, add `:- use_module(library({})).`", package.name));
    }
    let found =
        LACKING.iter().find(|feature| feature.2.iter().any(|start| name.starts_with(start)));
    found.map(|feature| lacks(feature.0))
}

impl Session {
    /// Makes `lists:append(...)` and the like mean the library's, whatever the user has defined.
    pub(in crate::engine) fn name_libraries(&mut self) {
        for name in ALWAYS_THERE.split(' ').map(Atom::new) {
            self.program.modules.insert(name, Module::new(Owner::Module(name), Owner::Library));
        }
    }

    pub(in crate::engine) fn use_library(
        &mut self,
        file: Cell,
        into: Option<Atom>,
        request: Option<&Record>,
    ) -> Result<()> {
        let name = &*library_name(&self.machine.heap, self.machine.heap.args(file)[0])?;
        let exports = Session::library_exports(name);
        if let Some(package) = PACKAGES.iter().find(|package| package.name == name) {
            package.declare_operators(&mut self.syntax);
            return self.import(package.owner(), exports, into, request);
        }
        if has_library(name) {
            for id in exports
                .iter()
                .filter_map(|&it| self.program.find(Owner::Library, it))
                .collect::<Vec<_>>()
            {
                self.program[id].is_system = true;
            }
            return self.import(Owner::Library, exports, into, request);
        }
        let message = match LACKING.iter().find(|feature| feature.1.contains(&name)) {
            Some(feature) => {
                self.sources.loading.iter_mut().rev().take(1).for_each(|it| it.is_foreign = true);
                format!("{}. the clauses that need it are skipped", lacks(feature.0))
            }
            None => {
                let names = Vec::from_iter(library_names()).join(", ");
                format!("Hornbeam has no library({name}). it has {names}")
            }
        };
        Err(Error::existence("source_sink", file).because(message))
    }
}
