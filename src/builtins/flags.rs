//! Prolog flags.

use super::{Builtin, Session};
use crate::program::Unknown;
use crate::syntax::DoubleQuotes;
use crate::term::{Atom, Cell, Error, Functor, OccursCheck, Record, Result};

/// Choicepoints keep heap addresses in 32 bits.
pub const MEMORY_LIMITS: std::ops::RangeInclusive<usize> =
    1 << 20..=(1usize << 30).saturating_mul(16);

const QUOTES: [(&str, DoubleQuotes); 4] = [
    ("codes", DoubleQuotes::Codes),
    ("chars", DoubleQuotes::Chars),
    ("atom", DoubleQuotes::Atom),
    ("string", DoubleQuotes::String),
];
const UNKNOWN: [(&str, Unknown); 3] =
    [("error", Unknown::Error), ("warning", Unknown::Warning), ("fail", Unknown::Fail)];
const OCCURS_CHECK: [(&str, OccursCheck); 3] =
    [("false", OccursCheck::Off), ("true", OccursCheck::Fail), ("error", OccursCheck::Error)];
const TRUTH: [(&str, bool); 4] = [("true", true), ("false", false), ("on", true), ("off", false)];
/// ISO spells some truth values so.
const ON_OFF: [(&str, bool); 2] = [("on", true), ("off", false)];

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "set_prolog_flag(+Flag, +Value)",
        "Sets a flag: iso, double_quotes, unknown, occurs_check, char_conversion, debug, \
         answer_write_options, memory_limit (in bytes) or collect_always. Other names are stored, \
         unless the flag iso is on. double_quotes and unknown belong to the module being loaded, \
         or to that of Module:Flag.",
        set_flag,
    )
    .iso(),
    Builtin::effect(
        "current_prolog_flag(?Flag, ?Value)",
        "Flag has Value. Besides those that can be set there are argv, bounded, dialect, \
         integer_rounding_function, max_arity, max_integer, min_integer and version.\n\
         ?- current_prolog_flag(bounded, B).\nB = false.",
        current_flag,
    )
    .iso(),
];

/// The flags that have no home in the heap, the syntax or the machine.
#[derive(Default)]
pub struct Flags {
    /// That of `user`.
    pub unknown: Unknown,
    /// The options of `write_term/2` for the values in an answer, if a program has set them.
    pub answer_options: Option<Record>,
    pub argv: Vec<String>,
    /// Whether informational messages are left out.
    pub is_quiet: bool,
    /// Whether messages go to a terminal, so that the user can answer them.
    pub has_terminal: bool,
    pub has_colour: bool,
    /// Whether a file's errors, and any warning, make `halt/0` end with status 1.
    pub errors_fail: bool,
    pub warnings_fail: bool,
    debug: bool,
    /// Flags that mean nothing here, as programs for other Prologs set them.
    others: Vec<(Atom, Record)>,
}

fn name_of<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> Cell {
    choices.iter().find(|choice| choice.1 == value).map_or(Cell::NIL, |choice| choice.0.into())
}

impl Session {
    fn all_flags(&mut self, module: Option<Atom>) -> Vec<(Atom, Cell)> {
        let double_quotes = self.reading_in(module).1.double_quotes;
        let unknown = self.unknown_in(module.unwrap_or(Atom::USER));
        let (heap, flags) = (&mut self.machine.heap, &self.flags);
        let version = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        let usual_options = [("quoted", "true"), ("spacing", "next_argument")];
        let answer_options = match &flags.answer_options {
            Some(options) => options.load(heap),
            None => heap
                .list_of(usual_options, |heap, (name, value)| heap.compound(name, &[value.into()])),
        };
        let known = [
            ("answer_write_options", answer_options),
            ("argv", heap.list_of(&flags.argv, |_, arg| arg.as_str().into())),
            ("bounded", false.into()),
            ("char_conversion", name_of(&ON_OFF, self.syntax.char_conversion)),
            ("collect_always", self.machine.limits.collect_always.into()),
            ("debug", name_of(&ON_OFF, flags.debug)),
            ("dialect", "hornbeam".into()),
            ("double_quotes", name_of(&QUOTES, double_quotes)),
            ("integer_rounding_function", "toward_zero".into()),
            ("iso", heap.iso.into()),
            ("max_arity", Cell::count(Functor::MAX_ARITY)),
            ("max_integer", heap.integer(i64::MAX)),
            ("memory_limit", Cell::count(heap.memory_limit)),
            ("min_integer", heap.integer(i64::MIN)),
            ("occurs_check", name_of(&OCCURS_CHECK, heap.occurs_check)),
            ("unknown", name_of(&UNKNOWN, unknown)),
            (
                "version",
                Cell::int(
                    version.iter().fold(0, |number, part| 100 * number + part.parse().unwrap_or(0)),
                ),
            ),
        ];
        let others = flags.others.iter().map(|(name, value)| (*name, value.load(heap)));
        known.into_iter().map(|(name, value)| (name.into(), value)).chain(others).collect()
    }
}

fn current_flag(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (named, flag) = session.heap().strip_module(args[0]);
    let flags = session.all_flags(session.named_or_loading(named));
    let heap = session.heap();
    if !flag.is_var() {
        let name = heap.expect_atom(flag)?;
        if heap.iso && flags.iter().all(|flag| flag.0 != name) {
            return Err(Error::domain("prolog_flag", args[0]));
        }
    }
    let answers: Vec<Cell> =
        flags.into_iter().map(|(name, value)| heap.cons(name.into(), value)).collect();
    let wanted = heap.cons(flag, args[1]);
    session.unify_any(wanted, &answers)
}

fn set_flag(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let is_known =
        |session: &mut Session, name| session.all_flags(None).iter().any(|flag| flag.0 == name);
    let (named, flag) = session.heap().strip_module(args[0]);
    let module = session.named_or_loading(named);
    session.module_syntax = None;
    let heap = session.heap();
    let (value, name) = (heap.expect_bound(args[1])?, heap.expect_atom(flag)?);
    let culprit = heap.compound(Atom::PLUS, args);
    let bad_value = || Error::domain("flag_value", culprit);
    fn choose<T: Copy>(choices: &[(&str, T)], value: Cell) -> Option<T> {
        choices.iter().find(|choice| value == choice.0.into()).map(|choice| choice.1)
    }
    let truth = choose(&TRUTH, value).ok_or_else(bad_value);
    match name.text().as_str() {
        "iso" => {
            heap.iso = truth?;
            session.syntax.set_iso(session.machine.heap.iso);
        }
        "memory_limit" | "stack_limit" => {
            heap.memory_limit = heap
                .expect_count(value)
                .ok()
                .filter(|bytes| MEMORY_LIMITS.contains(bytes))
                .ok_or_else(bad_value)?;
        }
        "double_quotes" => {
            let quotes = choose(&QUOTES, value).ok_or_else(bad_value)?;
            match module {
                Some(name) => session.program.module_mut(name).double_quotes = Some(quotes),
                None => session.syntax.double_quotes = quotes,
            }
        }
        "unknown" => {
            let unknown = choose(&UNKNOWN, value).ok_or_else(bad_value)?;
            match module {
                Some(name) => session.program.module_mut(name).unknown = Some(unknown),
                None => session.flags.unknown = unknown,
            }
        }
        "answer_write_options" => {
            session.write_options(value)?;
            session.flags.answer_options = Some(Record::new(session.heap(), value));
        }
        "char_conversion" => session.syntax.char_conversion = truth?,
        "debug" => session.flags.debug = truth?,
        "collect_always" => session.machine.limits.collect_always = truth?,
        "occurs_check" => {
            heap.occurs_check = choose(&OCCURS_CHECK, value).ok_or_else(bad_value)?;
            session.program.check_occurs(session.machine.heap.occurs_check != OccursCheck::Off);
        }
        _ => {
            let (value, is_strict) = (Record::new(heap, value), heap.iso);
            session.flags.others.retain(|other| other.0 != name);
            if is_known(session, name) {
                return Err(Error::permission("modify", "flag", args[0]));
            } else if is_strict {
                return Err(Error::domain("prolog_flag", args[0]));
            }
            session.flags.others.push((name, value));
        }
    }
    Ok(true)
}
