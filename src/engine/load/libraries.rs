//! `library(Name)`: the libraries of SWI-Prolog that Hornbeam has, and the features that it lacks.

use super::modules::Exports;
use crate::builtins::{PACKAGES, Session};
use crate::program::{Module, Owner};
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

/// Their predicates need no import.
const ALWAYS_THERE: &str = "aggregate aleph ansi_term apply apply_macros assoc backcomp between \
    charsio codesio csv ctypes date debug dialect dif edinburgh error format freeze gensym heaps \
    listing lists main nb_set occurs option ordsets pairs pio plunit pprint prolog_code pure_input \
    quintus random rbtrees readln readutil solution_sequences sort statistics strings system tabling \
    terms time ugraphs varnumbers when writef yall";

/// The names that a library exports beside those in its own file of `prelude/`.
const EXPORTED_ELSEWHERE: [(&str, &str); 20] = [
    ("ansi_term", "ansi_format"),
    ("charsio", "format_to_chars read_from_chars with_output_to_chars write_to_chars"),
    ("codesio", "format_to_codes"),
    ("debug", "assertion"),
    ("dif", "dif"),
    ("gensym", "gensym reset_gensym"),
    ("listing", "listing portray_clause"),
    ("main", "argv_options main"),
    ("occurs", "contains_term contains_var free_of_term free_of_var sub_term"),
    ("option", "merge_options option select_option"),
    ("pprint", "print_term"),
    ("prolog_code", "comma_list pi_head semicolon_list"),
    ("pure_input", "phrase_from_file phrase_from_stream"),
    (
        "readutil",
        "read_file_to_codes read_file_to_string read_file_to_terms read_line_to_codes \
      read_line_to_string read_stream_to_codes",
    ),
    ("solution_sequences", "call_nth distinct limit offset order_by"),
    ("sort", "predsort"),
    ("strings", "dedent_lines indent_lines string_lines"),
    ("time", "call_with_time_limit"),
    ("when", "when"),
    ("writef", "writef"),
];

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
        let mut predicates = Session::library_exports(name);
        if let Some(package) = PACKAGES.iter().find(|package| package.name == name) {
            let (owner, operators) = (package.owner(), package.exported_operators().collect());
            return self.import(Exports { owner, predicates, operators }, into, request);
        }
        if has_library(name) {
            let elsewhere = EXPORTED_ELSEWHERE.iter().filter(|library| library.0 == name);
            let names = elsewhere.flat_map(|library| library.1.split(' '));
            let ids = names.flat_map(|name| self.program.named(name.into()));
            let own = ids.map(|id| &self.program[id]).filter(|it| it.owner == Owner::Library);
            predicates.extend(own.map(|predicate| predicate.functor));
            for &functor in &predicates {
                let id = self.program.declare(Owner::Library, functor);
                self.program[id].is_system = true;
            }
            let exports = Exports { owner: Owner::Library, predicates, operators: Vec::new() };
            return self.import(exports, into, request);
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
