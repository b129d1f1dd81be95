//! Tables from CSV, TSV, ARFF and C4.5 files. A reader fills a sheet with text, and then each
//! column of the sheet is given a type.

mod advice;
mod arff;
mod c45;
mod columns;
mod date_columns;
mod dates;
mod delimited;
mod dialect;
mod headings;
mod numbers;
mod objects;
mod relation;
mod sheet;
mod typing;
mod values;

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

pub use self::columns::{COLUMN_OPTIONS, Frame, Values};
pub use self::dates::{date_text, day_text, start_of_day};
pub use self::numbers::Decimal;
pub use self::objects::Objects;
pub use self::relation::Relation;
use self::sheet::Sheet;
use super::data::Table;
use super::format::Format;
use super::schema::Schema;
use super::symbol::Symbol;
use crate::learn::monitor::Monitor;
use crate::learn::options::Options;
use crate::platform::files;
use crate::syntax::{Reader, Syntax, format_number};
use crate::term::{Atom, Cell, Error, Heap, Result, Term};
use crate::text::layout::counted;

pub const OPTIONS: &[&str] = &[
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
    "dates",
    "row_names",
    "use",
];

/// How a zip archive and an OLE file start, which is what workbooks are.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];

pub const WORKBOOK_EXTENSIONS: &[&str] = &["xlsx", "xlsm", "xlsb", "xls", "ods", "numbers"];

/// One file being read: its options, and what there is to tell the user about it.
pub struct Reading<'a> {
    /// As the user named it.
    file: Atom,
    path: PathBuf,
    read: fn(&Path) -> Result<Vec<u8>>,
    options: Options<'a>,
    monitor: Monitor,
    /// What parts the cells, if that was in doubt.
    separator: Option<&'static str>,
    /// How the file that this one is like was read, and how this one has been so far.
    earlier: Format,
    format: Format,
    /// Whether the rows are to be written again.
    keeps_rows: bool,
    /// Whether it is read as a relation, whose columns may well be keys.
    is_relation: bool,
    /// Whether runs of blanks part the cells.
    has_blanks: bool,
    /// Whether the text is UTF-8 with no byte-order mark.
    is_bare_utf8: bool,
    /// Whether it reads columns in memory, and their sheet until that is taken.
    is_frame: bool,
    given: Option<Sheet>,
    /// The files that it has opened.
    pub opened: Vec<PathBuf>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Training,
    /// With the schema of a table or a model, like whose file it is read.
    Test(Option<&'a Schema>),
}

/// Whether a file that the user names is for `load_table/1`. A workbook is, to be told how to save
/// it. Prolog facts are often kept in a `.data` file too, so that depends on how it starts.
pub fn is_table_file(path: &Path) -> bool {
    const START: usize = 1 << 16;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !["data", "names", "test"].contains(&extension.as_str()) || !files::is_file(path) {
        return [&["csv", "tsv", "arff"], WORKBOOK_EXTENSIONS]
            .concat()
            .contains(&extension.as_str());
    }
    let bytes = files::read(path).unwrap_or_default();
    !starts_as_prolog(&UTF_8.decode(&bytes[..bytes.len().min(START)]).0)
}

/// Whether the first term is a clause or a directive, or there is none.
fn starts_as_prolog(text: &str) -> bool {
    let heap = &mut Heap::default();
    match Reader::new(text).read(heap, &Syntax::default()) {
        None => true,
        Some(Ok(read)) => heap.functor(read.term).is_some_and(|it| {
            it.arity != 2 || ![",", ";", "|", ":"].iter().any(|&row| it.name == row)
        }),
        // A program whose first clause is faulty should get its syntax error.
        Some(Err(_)) => {
            text.starts_with("#!") || text.starts_with(['%', ':']) && text.contains(").")
        }
    }
}

impl<'a> Reading<'a> {
    pub fn new(
        file: Atom,
        path: PathBuf,
        read: fn(&Path) -> Result<Vec<u8>>,
        options: Options<'a>,
        monitor: Monitor,
    ) -> Reading<'a> {
        Reading {
            file,
            path,
            read,
            options,
            monitor,
            separator: None,
            earlier: Format::default(),
            format: Format::default(),
            keeps_rows: false,
            is_relation: false,
            has_blanks: false,
            is_bare_utf8: true,
            is_frame: false,
            given: None,
            opened: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The table, and a line that sums it up.
    pub fn table(&mut self, purpose: Purpose) -> Result<(Table, String)> {
        let like = if let Purpose::Test(like) = purpose { like } else { None };
        let sheet = self.sheet(like)?;
        let (table, class) = self.typed(sheet, purpose)?;
        let (rows, attributes) =
            (counted(table.len(), "row"), counted(table.columns.len(), "attribute"));
        let values = counted(table.class_count(), "value");
        let class = class.map_or("no class".into(), |name| format!("class {name} ({values})"));
        let separator = self.separator.map_or(String::new(), |it| format!(", separated by {it}"));
        Ok((table, format!("{}: {rows}, {attributes}, {class}{separator}", self.file)))
    }

    /// The cells in named columns. A first row that names attributes of `like` is a header, and if
    /// the file has any of them it is read as that one's was.
    fn sheet(&mut self, like: Option<&Schema>) -> Result<Sheet> {
        let ready = if self.is_frame { self.given.take() } else { self.read_c45()? };
        let mut sheet = match ready {
            Some(sheet) => sheet,
            None => match self.text(&self.path.clone())? {
                text if arff::is_arff(&text) => self.read_arff(&text)?,
                text => self.read_delimited(&text, like)?,
            },
        };
        self.name_columns(&mut sheet, like)?;
        if let Some(like) = like.filter(|_| self.options.get("names").is_none()) {
            self.match_headings(&mut sheet, like);
        }
        if let Some(like) = like.filter(|like| shares_attribute(&sheet, like)) {
            self.earlier = like.format.clone();
        }
        self.format.folds_case = self.options.flag("fold_case")?.unwrap_or(self.earlier.folds_case);
        self.format.missing = [self.texts("missing")?, self.earlier.missing.clone()].concat();
        Ok(sheet)
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
    }

    fn text(&mut self, path: &Path) -> Result<String> {
        self.opened.push(path.to_owned());
        // An atom needs no quotes if it has `_` in place of a label's `-`.
        let named = |name| {
            let label = text_of(self.options.heap, name)?.replace("iso_latin_1", "latin1");
            let mut spellings = ["_", "-", ""].into_iter().map(|it| label.replace('_', it));
            spellings.find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        };
        let expected = "a label such as utf8, latin1, shift_jis or 'utf-16le'";
        let (encoding, bytes) =
            (self.options.read("encoding", expected, named)?, (self.read)(path)?);
        if WORKBOOKS.iter().any(|start| bytes.starts_with(start)) {
            let cause =
                "this is a workbook or an archive, and not text. Save the sheet as CSV in UTF-8";
            return Err(Error::domain("well_formed_table", self.file.into()).because(cause));
        }
        let (text, encoding, has_errors) = encoding.unwrap_or(UTF_8).decode(&bytes);
        self.is_bare_utf8 = encoding == UTF_8 && Encoding::for_bom(&bytes).is_none();
        match text.find('\0').or_else(|| text.find('\u{FFFD}').filter(|_| has_errors)) {
            None => Ok(text.into_owned()),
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
        Error::domain("well_formed_table", self.file.into()).because(match line {
            0 if self.is_frame => cause,
            _ => format!("{}: {cause}", self.place(line)),
        })
    }

    fn place(&self, line: usize) -> String {
        match line {
            0 if self.is_frame => "its columns".into(),
            _ if self.is_frame => format!("row {line}"),
            _ => format!("line {line}"),
        }
    }

    fn warn(&mut self, line: usize, cause: String) {
        self.warnings.push(format!("{}, {}: {cause}", self.file, self.place(line)));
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

fn shares_attribute(sheet: &Sheet, schema: &Schema) -> bool {
    schema.names().iter().map(Symbol::unquoted).any(|name| sheet.find(&name).is_some())
}

pub fn text_of(heap: &Heap, term: Cell) -> Option<String> {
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
