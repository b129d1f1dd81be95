//! Reading terms, from streams and from text.

use super::{Content, Direction, expect_options, option_parts, split_stream};
use crate::builtins::text::Form;
use crate::builtins::{Builtin, Session};
use crate::syntax::{ReadTerm, Reader, Variable, WriteOptions, parse_term, write_term};
use crate::term::{Atom, Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("read(?Term)", "Reads a term that ends in a full stop, or end_of_file.", read)
        .iso(),
    Builtin::effect("read(+Stream, ?Term)", "As read/1, from Stream.", read).iso(),
    Builtin::effect(
        "read_term(?Term, +Options)",
        "As read/1. The options are variables(Variables), variable_names(Bindings), \
         singletons(Bindings), and module(Name) for that module's operators and flags.",
        read_term,
    )
    .iso(),
    Builtin::effect(
        "read_term(+Stream, ?Term, +Options)",
        "As read_term/2, from Stream.",
        read_term,
    )
    .iso(),
    Builtin::effect(
        "term_to_atom(?Term, ?Atom)",
        "Atom is the text of Term: read if it is known, and else written.\n\
         ?- term_to_atom(T, 'f(a, 1 + 2)').\nT = f(a, 1+2).",
        |session, args| term_text(session, args, Form::Atom),
    ),
    Builtin::effect(
        "term_string(?Term, ?String)",
        "As term_to_atom/2, but makes a string.",
        |session, args| term_text(session, args, Form::String),
    ),
    Builtin::effect(
        "read_term_from_atom(+Text, -Term, +Options)",
        "As read_term/2, from Text, which needs no full stop.",
        read_from_text,
    ),
];

#[derive(Clone, Copy)]
enum Report {
    Variables,
    Names,
    Singletons,
}

fn reports(session: &mut Session, options: Cell) -> Result<Vec<(Report, Cell)>> {
    let heap = &session.machine.heap;
    let mut reports = Vec::new();
    for option in expect_options(heap, options)? {
        match option_parts(heap, option, "read_option")? {
            (name, value) if name == "variables" => reports.push((Report::Variables, value)),
            (name, value) if name == "variable_names" => reports.push((Report::Names, value)),
            (name, value) if name == "singletons" => reports.push((Report::Singletons, value)),
            (name, _) if name == "module" => {}
            _ if heap.iso => return Err(Error::domain("read_option", option)),
            _ => {}
        }
    }
    session.warn_of_misspelt_options(options, &["variables", "variable_names", "singletons"]);
    Ok(reports)
}

/// Unifies a term, or `end_of_file` if there was none, and what the options ask about it.
fn deliver(
    heap: &mut Heap,
    read: Option<ReadTerm>,
    target: Cell,
    reports: &[(Report, Cell)],
) -> bool {
    let (term, variables) =
        read.map_or((Atom::END_OF_FILE.into(), Vec::new()), |read| (read.term, read.variables));
    let binding = |heap: &mut Heap, variable: &Variable| {
        heap.compound(Atom::EQUALS, &[variable.name.as_str().into(), variable.cell])
    };
    let lists: Vec<Cell> = reports
        .iter()
        .map(|report| match report.0 {
            Report::Variables => heap.list(&heap.variables(term)),
            Report::Names => heap.list_of(&variables, binding),
            Report::Singletons => {
                heap.list_of(variables.iter().filter(|variable| variable.occurrences == 1), binding)
            }
        })
        .collect();
    heap.unify(target, term)
        && reports.iter().zip(lists).all(|(report, list)| heap.unify(report.1, list))
}

impl Session {
    /// The module whose syntax a list of options asks for, or else the one being loaded.
    fn module_option(&self, options: Cell) -> Option<Atom> {
        self.named_or_loading(named_module(&self.machine.heap, options))
    }
}

/// The Name of an option `module(Name)`.
pub(super) fn named_module(heap: &Heap, options: Cell) -> Option<Atom> {
    let options = heap.expect_list(options).ok()?;
    let [name] = options.into_iter().find_map(|option| heap.match_compound(option, "module"))?;
    heap.deref(name).as_atom()
}

fn read(session: &mut Session, args: &[Cell]) -> Result<bool> {
    read_term(session, &[args, &[Cell::NIL]].concat())
}

fn read_term(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (stream, [target, options]) = split_stream(args);
    let heap = session.heap();
    stream.map(|stream| heap.expect_bound(stream)).transpose()?;
    let (reports, iso) = (reports(session, options)?, session.heap().iso);
    let port = session.port(stream, Direction::Input, Content::Text)?;
    let text = session.read_from(port, |input| input.read_clause(iso))?;
    let (heap, syntax) = session.reading_in(session.module_option(options));
    let read = Reader::new(&text).read(heap, syntax).transpose()?;
    if read.is_none() {
        session.streams.mark_past_end(port.id);
    }
    Ok(deliver(session.heap(), read, target, &reports))
}

fn read_from_text(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let text = Form::String.expect(session.heap(), args[0])?;
    let reports = reports(session, args[2])?;
    let (heap, syntax) = session.reading_in(session.module_option(args[2]));
    let text = if heap.deref(args[0]) == Cell::NIL { "[]" } else { text.trim_start() };
    let read = (!text.is_empty()).then(|| parse_term(heap, syntax, text)).transpose()?;
    Ok(deliver(heap, read, args[1], &reports))
}

fn term_text(session: &mut Session, args: &[Cell], form: Form) -> Result<bool> {
    let heap = &mut session.machine.heap;
    if !heap.is_var(args[1]) {
        return read_from_text(session, &[args[1], args[0], Cell::NIL]);
    }
    let text = write_term(heap, &session.syntax, args[0], &WriteOptions::quoted())?;
    form.unify(heap, args[1], &text)
}
