//! A table whose cells are still text. Each distinct text of a column is kept once.

use csv::StringRecord;
use rustc_hash::FxBuildHasher;
use string_interner::backend::StringBackend;
use string_interner::symbol::SymbolU32;
use string_interner::{StringInterner, Symbol};

use crate::learn::table::data::{MISSING, recode};
use crate::learn::table::schema::is_whole;

#[derive(Default)]
pub struct Sheet {
    pub columns: Vec<TextColumn>,
    /// The line on which each row starts.
    pub lines: Vec<usize>,
    pub header_line: usize,
    /// Whether the first column only names the rows, as R writes it.
    pub has_row_names: bool,
    /// Each row's weight, if ARFF gives any.
    pub weights: Vec<f64>,
    /// For rows that are to be written again: what parted their cells, and the header and the rows
    /// as the file had them.
    pub separator: Option<u8>,
    pub header: Option<StringRecord>,
    pub verbatim: Vec<StringRecord>,
}

/// What an ARFF or `.names` file says of a column.
#[derive(Clone, Copy, PartialEq)]
pub enum Declared {
    Nothing,
    Numeric,
    Text,
    /// Its column has the pattern.
    Date,
    Ignored,
    /// It has this many values, which are its first texts.
    Values(usize),
}

pub struct TextColumn {
    /// Empty if the file gives none.
    pub name: String,
    /// The file's own spelling, if the name is that of an earlier table's column.
    pub alias: Option<String>,
    pub declared: Declared,
    pub date_pattern: String,
    texts: StringInterner<StringBackend<SymbolU32>, FxBuildHasher>,
    /// In place of the texts, where a column in memory had numbers.
    pub numbers: Vec<f64>,
    /// For each row, the number of its text, or `MISSING`.
    pub codes: Vec<u32>,
}

impl TextColumn {
    pub fn named(name: &str) -> TextColumn {
        TextColumn {
            name: name.to_owned(),
            alias: None,
            declared: Declared::Nothing,
            date_pattern: String::new(),
            texts: StringInterner::new(),
            numbers: Vec::new(),
            codes: Vec::new(),
        }
    }

    #[inline]
    pub fn add_text(&mut self, text: &str) -> u32 {
        self.texts.get_or_intern(text).to_usize() as u32
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        let code = if matches!(text, "" | "?") { MISSING } else { self.add_text(text) };
        self.codes.push(code);
    }

    /// Gives it texts in place of any `numbers`, as a file would have them.
    pub fn spell_numbers(&mut self) {
        let numbers = std::mem::take(&mut self.numbers);
        if numbers.is_empty() {
            return;
        }
        let codes = numbers.into_iter().map(|number| match number {
            _ if number.is_nan() => MISSING,
            _ if is_whole(number) => self.add_text(&(number as i64).to_string()),
            _ => self.add_text(&format!("{number:?}")),
        });
        let codes: Vec<u32> = codes.collect();
        recode(&mut self.codes, &codes);
    }

    pub fn code(&self, text: &str) -> Option<u32> {
        self.texts.get(text).map(|symbol| symbol.to_usize() as u32)
    }

    /// In the order of their codes.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|(_, text)| text)
    }

    pub fn text(&self, code: usize) -> &str {
        SymbolU32::try_from_usize(code).and_then(|it| self.texts.resolve(it)).unwrap_or("?")
    }

    /// Makes the cells missing whose texts pass a test.
    pub fn blank(&mut self, is_missing: impl Fn(&str) -> bool) {
        self.spell_numbers();
        let kept = |(text, code)| if is_missing(text) { MISSING } else { code };
        let codes: Vec<u32> = self.texts().zip(0..).map(kept).collect();
        recode(&mut self.codes, &codes);
    }

    /// Each text that some row has, after its code.
    pub fn used_texts(&self) -> Vec<(usize, &str)> {
        let counts = self.frequencies();
        self.texts().enumerate().filter(|&(code, _)| counts[code] > 0).collect()
    }

    /// How many rows have each text.
    pub fn frequencies(&self) -> Vec<usize> {
        let mut counts = vec![0; self.texts.len().max(self.numbers.len())];
        self.codes
            .iter()
            .filter(|&&code| code != MISSING)
            .for_each(|&code| counts[code as usize] += 1);
        counts
    }
}

impl Sheet {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// Keeps the rows for which `is_kept` says so.
    pub fn retain(&mut self, is_kept: &[bool]) {
        fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
            let mut is_kept = is_kept.iter();
            items.retain(|_| is_kept.next() == Some(&true));
        }
        retain(&mut self.lines, is_kept);
        retain(&mut self.weights, is_kept);
        retain(&mut self.verbatim, is_kept);
        self.columns.iter_mut().for_each(|column| retain(&mut column.codes, is_kept));
    }

    /// The line on which a column first has a text.
    pub fn line_of(&self, column: &TextColumn, code: usize) -> usize {
        let row = column.codes.iter().position(|&other| other as usize == code);
        row.map_or(self.header_line, |row| self.lines[row])
    }
}
