//! Writing terms.

use super::read::named_module;
use super::{TRUTH, choose, expect_options, option_parts, split_stream};
use crate::builtins::{Builtin, Session};
use crate::syntax::{WriteOptions, is_symbol_char, name_variables, portray_clause, write_term};
use crate::term::{Atom, Cell, Error, Functor, Heap, Result, Text};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("write(@Term)", "Writes Term, with operators and without quotes.", write).iso(),
    Builtin::effect("write(+Stream, @Term)", "As write/1, to Stream.", write).iso(),
    Builtin::effect("writeln(@Term)", "Writes Term and starts a new line.", writeln),
    Builtin::effect("writeln(+Stream, @Term)", "As writeln/1, to Stream.", writeln),
    Builtin::effect(
        "writeq(@Term)",
        "Writes Term with the quotes that it needs to be read back.",
        writeq,
    )
    .iso(),
    Builtin::effect("writeq(+Stream, @Term)", "As writeq/1, to Stream.", writeq).iso(),
    Builtin::effect(
        "print(@Term)",
        "As writeq/1, unless the program's portray/1 succeeds on Term.",
        print,
    ),
    Builtin::effect("print(+Stream, @Term)", "As print/1, to Stream.", print),
    Builtin::effect(
        "write_canonical(@Term)",
        "Writes Term with quotes and without operators.",
        write_canonical,
    )
    .iso(),
    Builtin::effect(
        "write_canonical(+Stream, @Term)",
        "As write_canonical/1, to Stream.",
        write_canonical,
    )
    .iso(),
    Builtin::effect(
        "write_term(@Term, +Options)",
        "Writes Term. The options are quoted, ignore_ops, numbervars, fullstop and nl, each true \
         or false; max_depth(Depth), priority(Priority), spacing(standard or next_argument), \
         variable_names(Bindings), and module(Name) for that module's operators.",
        write_with_options,
    )
    .iso(),
    Builtin::effect(
        "write_term(+Stream, @Term, +Options)",
        "As write_term/2, to Stream.",
        write_with_options,
    )
    .iso(),
    Builtin::effect(
        "portray_clause(@Clause)",
        "Writes Clause as listing/1 does, with its full stop.",
        portray,
    ),
    Builtin::effect("portray_clause(+Stream, @Clause)", "As portray_clause/1, to Stream.", portray),
];

const DOMAIN: &str = "write_option";
const OPTIONS: &[&str] = &[
    "quoted",
    "ignore_ops",
    "numbervars",
    "variable_names",
    "max_depth",
    "priority",
    "spacing",
    "fullstop",
];

impl Session {
    pub(super) fn text_of(&self, term: Cell, options: &WriteOptions) -> Result<String> {
        write_term(&self.machine.heap, &self.syntax, term, options)
    }

    /// What `print/1` writes.
    pub(super) fn printed(&mut self, term: Cell) -> Result<String> {
        if self.program.user_predicate(Functor::named("portray", 1)).is_some()
            && !self.heap().is_var(term)
        {
            let goal = self.heap().compound("portray", &[term]);
            if let Some(text) = self.output_of(goal)? {
                return Ok(text);
            }
        }
        self.text_of(term, &WriteOptions::quoted())
    }

    /// What `goal` writes, if it succeeds.
    pub(super) fn output_of(&mut self, goal: Cell) -> Result<Option<String>> {
        let outer = self.streams.start_capture();
        let outcome = self.once(goal);
        let text = self.streams.end_capture(outer);
        Ok(outcome?.then_some(text))
    }

    /// What `write_canonical/1` writes.
    pub(super) fn canonical(&self, term: Cell) -> Result<String> {
        let heap = &self.machine.heap;
        let variable_names = if heap.iso { Vec::new() } else { name_variables(heap, term, &[]) };
        self.text_of(
            term,
            &WriteOptions {
                quoted: true,
                ignore_ops: true,
                variable_names,
                ..WriteOptions::default()
            },
        )
    }

    /// The options of `write_term/2`, and whether they ask for a full stop and for a new line.
    pub fn write_options(&self, list: Cell) -> Result<(WriteOptions, bool, bool)> {
        let heap = &self.machine.heap;
        let (mut options, mut full_stop, mut new_line) = (WriteOptions::default(), false, false);
        for option in expect_options(heap, list)? {
            let (name, value) = option_parts(heap, option, DOMAIN)?;
            let truth = || choose(&TRUTH, value, option, DOMAIN);
            let count = || {
                heap.expect_count(heap.expect_bound(value)?)
                    .map_err(|_| Error::domain(DOMAIN, option))
            };
            match name.as_str() {
                "quoted" => options.quoted = truth()?,
                "ignore_ops" => options.ignore_ops = truth()?,
                "numbervars" => options.numbervars = truth()?,
                "variable_names" => options.variable_names = variable_names(heap, value, option)?,
                "max_depth" => options.max_depth = Some(count()?).filter(|&depth| depth > 0),
                "priority" => options.priority = Some(count()?.min(1200) as u16),
                "spacing" => {
                    options.spacing = choose(
                        &[("standard", false), ("next_argument", true)],
                        value,
                        option,
                        DOMAIN,
                    )?
                }
                "fullstop" => full_stop = truth()?,
                "nl" => new_line = truth()?,
                _ if heap.iso => return Err(Error::domain(DOMAIN, option)),
                _ => {}
            }
        }
        Ok((options, full_stop, new_line))
    }

    /// What `write_term/2` writes.
    pub(super) fn text_with_options(&mut self, term: Cell, list: Cell) -> Result<String> {
        let (options, full_stop, new_line) = self.write_options(list)?;
        self.warn_of_misspelt_options(list, OPTIONS);
        let module = named_module(self.heap(), list).filter(|&module| module != Atom::USER);
        let (heap, syntax) = self.reading_in(module);
        let text = write_term(heap, syntax, term, &options)?;
        let gap = if full_stop && text.ends_with(is_symbol_char) { " " } else { "" };
        Ok(text
            + gap
            + match (full_stop, new_line) {
                (true, true) => ".\n",
                (true, false) => ". ",
                (false, true) => "\n",
                (false, false) => "",
            })
    }
}

fn variable_names(heap: &Heap, list: Cell, option: Cell) -> Result<Vec<(Cell, Text)>> {
    let wrong = || Error::domain(DOMAIN, option);
    heap.expect_partial_list(list).map_err(|_| wrong())?;
    let mut names = Vec::new();
    for binding in expect_options(heap, list)? {
        let [name, variable] = heap.match_compound(binding, Atom::EQUALS).ok_or_else(wrong)?;
        let name = heap.expect_bound(name)?.as_atom().ok_or_else(wrong)?;
        if heap.is_var(variable) {
            names.push((variable, name.text()));
        }
    }
    Ok(names)
}

/// Writes the text that `render` makes of the last argument.
fn emit(
    session: &mut Session,
    args: &[Cell],
    render: impl FnOnce(&mut Session, Cell) -> Result<String>,
) -> Result<bool> {
    let (stream, [term]) = split_stream(args);
    let text = render(session, term)?;
    session.write_to(stream, &text)
}

fn write(session: &mut Session, args: &[Cell]) -> Result<bool> {
    emit(session, args, |session, term| session.text_of(term, &WriteOptions::plain()))
}

fn writeln(session: &mut Session, args: &[Cell]) -> Result<bool> {
    emit(session, args, |session, term| Ok(session.text_of(term, &WriteOptions::plain())? + "\n"))
}

fn writeq(session: &mut Session, args: &[Cell]) -> Result<bool> {
    emit(session, args, |session, term| session.text_of(term, &WriteOptions::quoted()))
}

fn print(session: &mut Session, args: &[Cell]) -> Result<bool> {
    emit(session, args, Session::printed)
}

fn write_canonical(session: &mut Session, args: &[Cell]) -> Result<bool> {
    emit(session, args, |session, term| session.canonical(term))
}

fn portray(session: &mut Session, args: &[Cell]) -> Result<bool> {
    emit(session, args, |session, term| {
        portray_clause(&session.machine.heap, &session.syntax, term, &[])
    })
}

fn write_with_options(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (stream, [term, options]) = split_stream(args);
    stream.map(|stream| session.heap().expect_bound(stream)).transpose()?;
    let text = session.text_with_options(term, options)?;
    session.write_to(stream, &text)
}
