//! Tables from CSV, TSV and ARFF files. A reader fills a sheet with text, and then each column of
//! the sheet is given a type.

mod advice;
mod arff;
mod delimited;
mod numbers;
mod sheet;
mod typing;

use encoding_rs::{Encoding, UTF_8};

use super::data::Table;
use super::schema::Schema;
use crate::learn::host::Monitor;
use crate::learn::options::Options;
use crate::syntax::format_number;
use crate::term::{Atom, Cell, Error, Heap, Result, Term};

const OPTIONS: &[&str] = &[
    "class",
    "header",
    "names",
    "skip",
    "separator",
    "decimal",
    "encoding",
    "missing",
    "ignore",
    "nominal",
    "fold_case",
];

/// One file being read: its options, and what there is to tell the user about it.
pub struct Reading<'a> {
    file: Atom,
    options: Options<'a>,
    monitor: Monitor,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'a> Reading<'a> {
    pub fn new(heap: &'a Heap, file: Atom, options: Cell, monitor: Monitor) -> Result<Reading<'a>> {
        let options = Options::new(heap, options, &[OPTIONS])?;
        Ok(Reading { file, options, monitor, notes: Vec::new(), warnings: Vec::new() })
    }

    /// The table in `bytes`, and the name of its class column. A column that is text in `like`
    /// stays text.
    pub fn table(&mut self, bytes: Vec<u8>, like: Option<&Schema>) -> Result<(Table, String)> {
        let text = self.decode(&bytes)?;
        let sheet =
            if arff::is_arff(&text) { self.read_arff(&text)? } else { self.read_delimited(&text)? };
        drop(text);
        drop(bytes);
        self.typed(sheet, like)
    }

    fn decode<'b>(&self, bytes: &'b [u8]) -> Result<std::borrow::Cow<'b, str>> {
        let named = |name| {
            Encoding::for_label(text_of(self.options.heap, name)?.replace('_', "").as_bytes())
                .or_else(|| (name == "iso_latin_1".into()).then_some(encoding_rs::WINDOWS_1252))
        };
        let encoding =
            self.options.read("encoding", "a name such as utf8, latin1 or 'utf-16le'", named)?;
        let (text, encoding, has_errors) = encoding.unwrap_or(UTF_8).decode(bytes);
        match text.find('\0').or_else(|| text.find('\u{FFFD}').filter(|_| has_errors)) {
            None => Ok(text),
            Some(at) => Err(self.fault(
                1 + text[..at].matches('\n').count(),
                format!(
                    "this is not text in {}. Save the file as CSV in UTF-8, or name its encoding, \
                     as in encoding(latin1) or encoding('utf-16le')",
                    encoding.name()
                ),
            )),
        }
    }

    fn fault(&self, line: usize, cause: String) -> Error {
        Error::domain("well_formed_table", self.file.into())
            .because(format!("line {line}: {cause}"))
    }

    fn warn(&mut self, line: usize, cause: String) {
        self.warnings.push(format!("{}, line {line}: {cause}", self.file));
    }

    /// The texts in a list option.
    fn texts(&self, option: &str) -> Result<Vec<String>> {
        let text = |it| {
            text_of(self.options.heap, it)
                .ok_or_else(|| self.options.invalid(option, "a list of atoms"))
        };
        self.options.list(option).into_iter().map(text).collect()
    }
}

fn text_of(heap: &Heap, term: Cell) -> Option<String> {
    match heap.view(term) {
        Term::Atom(atom) => Some(atom.to_string()),
        Term::String(text) => Some(text),
        Term::Number(number) => Some(format_number(&number).into()),
        Term::Var(_) | Term::Compound(..) => None,
    }
}

/// A cell's text for a message: as it would be typed in an option, and not too long.
fn quoted(text: &str) -> String {
    let (heap, short) = (&Heap::default(), text.chars().take(60).collect::<String>());
    Atom::try_new(&short).map_or(String::new(), |atom| super::symbol::written(heap, atom.into()))
}
