//! How a text is cut into rows and cells, and finding that out from its first rows.

use csv::{ReaderBuilder, StringRecord};

use crate::text::spreadsheet::unguarded;

/// The dialect and the width of a table are judged from this many rows.
pub const SAMPLE: usize = 1000;

/// Where several give the rows one width, the first is taken.
const SEPARATORS: [(u8, &str); 4] =
    [(b'\t', "tabs"), (b';', "semicolons"), (b',', "commas"), (b'|', "bars")];

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    quote: u8,
}

/// How well a dialect fits a text.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The commonest number of cells.
    pub width: usize,
    /// The share of the rows that have it.
    pub evenness: f64,
}

impl Dialect {
    /// Single quotes count, as they do for Weka, if they all stand around whole cells.
    pub fn new(text: &str, separator: u8) -> Dialect {
        let (double, single) =
            (Dialect { separator, quote: b'"' }, Dialect { separator, quote: b'\'' });
        let (mut rows, mut has_single) = (Rows::new(text, single), false);
        for _ in 0..SAMPLE {
            if !rows.advance() {
                break;
            }
            match single.quoted_cells(rows.raw()) {
                Some(count)
                    if !rows.record.as_slice().contains('\n')
                        && double.quoted_cells(rows.raw()) == Some(0) =>
                {
                    has_single |= count > 0
                }
                _ => return double,
            }
        }
        if has_single { single } else { double }
    }

    /// How many cells of a row are in quotes. `None` if a quote opens one, and none ends it.
    fn quoted_cells(self, row: &str) -> Option<usize> {
        let (mut bytes, mut count) = (row.bytes().peekable(), 0);
        while let Some(first) = bytes.find(|&byte| byte != b' ' && byte != self.separator) {
            if first == self.quote {
                loop {
                    match bytes.next()? {
                        b'\\' if self.quote == b'\'' => _ = bytes.next(),
                        byte if byte == self.quote && bytes.next_if_eq(&byte).is_none() => break,
                        _ => {}
                    }
                }
                count += 1;
            }
            let mut rest = bytes.by_ref().take_while(|&byte| byte != self.separator);
            if !rest.all(|byte| first != self.quote || byte.is_ascii_whitespace()) {
                return None;
            }
        }
        Some(count)
    }

    pub fn shape(self, text: &str) -> Shape {
        let (mut rows, mut widths, mut is_parted) = (Rows::new(text, self), Vec::new(), false);
        while widths.len() < SAMPLE && rows.advance() {
            // A tab after each comma only lines the cells up.
            let is_padding = self.separator == b'\t'
                && rows.cells().next().is_some_and(|it| it.ends_with([',', ';']));
            is_parted |= rows.filled() > 1 && !is_padding;
            widths.push(rows.record.len());
        }
        let count = |width: usize| widths.iter().filter(|&&other| other == width).count();
        let usual = widths
            .iter()
            .rev()
            .filter(|&&width| width > 1 && is_parted)
            .max_by_key(|&&it| count(it));
        usual.map_or(Shape { width: 1, evenness: 0.0 }, |&width| Shape {
            width,
            evenness: count(width) as f64 / widths.len() as f64,
        })
    }
}

/// The separator that gives the most rows one width, and its name if another does as well.
pub fn likely_separator(text: &str) -> (u8, Option<&'static str>) {
    let evenness =
        SEPARATORS.map(|(separator, _)| Dialect::new(text, separator).shape(text).evenness);
    let most = evenness.into_iter().fold(0.0, f64::max);
    let mut best = SEPARATORS.into_iter().zip(evenness).filter(|&(_, it)| it == most && it > 0.0);
    match (best.next(), best.next()) {
        (Some(((separator, name), _)), rival) => (separator, rival.map(|_| name)),
        (None, _) => (b',', None),
    }
}

/// The text with a tab for each run of blanks between two cells.
pub fn with_tabs_for_blanks(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for line in text.lines() {
        let (mut quote, mut is_between) = (None, true);
        for character in line.trim().chars() {
            let is_blank = quote.is_none() && matches!(character, ' ' | '\t');
            if quote == Some(character) {
                quote = None;
            } else if is_between && matches!(character, '"' | '\'') {
                quote = Some(character);
            }
            if !(is_blank && is_between) {
                result.push(if is_blank { '\t' } else { character });
            }
            is_between = is_blank;
        }
        result.push('\n');
    }
    result
}

/// The rows that are not blank, one at a time.
pub struct Rows<'a> {
    text: &'a str,
    pub dialect: Dialect,
    reader: csv::Reader<&'a [u8]>,
    pub record: StringRecord,
    /// Where the current row starts, as a byte and as a line.
    pub start: usize,
    pub line: usize,
    /// Whether a row of empty cells counts.
    pub keeps_empty: bool,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Rows<'a> {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(dialect.separator).quote(dialect.quote);
        let reader =
            builder.escape((dialect.quote == b'\'').then_some(b'\\')).from_reader(text.as_bytes());
        Rows {
            text,
            dialect,
            reader,
            record: StringRecord::new(),
            start: 0,
            line: 1,
            keeps_empty: false,
        }
    }

    pub fn advance(&mut self) -> bool {
        loop {
            let end = self.reader.position().byte() as usize;
            let start = self.text.len() - self.text[end..].trim_start_matches(['\r', '\n']).len();
            let passed = &self.text[self.start..start];
            let line_end = if passed.contains('\n') { b'\n' } else { b'\r' };
            self.line += passed.bytes().filter(|&byte| byte == line_end).count();
            self.start = start;
            if !self.reader.read_record(&mut self.record).unwrap_or(false) {
                return false;
            }
            if self.cells().any(|cell| !cell.is_empty())
                || (self.keeps_empty && self.record.len() > 1)
            {
                return true;
            }
        }
    }

    /// The reader leaves the quotes on a cell that has spaces before them.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(|cell| {
            let inner = cell.trim();
            let is_quoted = inner.len() > 1
                && inner.starts_with(char::from(self.dialect.quote))
                && inner.ends_with(char::from(self.dialect.quote))
                && cell.starts_with(' ');
            unguarded(if is_quoted { inner[1..inner.len() - 1].trim() } else { inner })
        })
    }

    /// The cells with their spaces and guards, cut or padded to a width.
    pub fn verbatim(&self, width: usize) -> StringRecord {
        let has_quotes = |cell: &str| {
            cell.starts_with(' ') && cell.trim_start().starts_with(char::from(self.dialect.quote))
        };
        let cells = self.record.iter().zip(self.cells());
        let cells = cells.map(|(cell, inner)| if has_quotes(cell) { inner } else { cell });
        cells.chain(std::iter::repeat("")).take(width).collect()
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The current row as the file has it.
    pub fn raw(&self) -> &'a str {
        &self.text[self.start..(self.reader.position().byte() as usize).max(self.start)]
    }

    /// The reader lets such a quote swallow the lines after it, up to the next quote or the end.
    pub fn has_unclosed_quote(&self) -> bool {
        self.record.as_slice().contains('\n') && self.dialect.quoted_cells(self.raw()).is_none()
    }

    /// Whether a cell of several lines has as many separators as that many rows would.
    pub fn may_have_swallowed_rows(&self) -> bool {
        let count = |byte: u8| self.record.as_slice().bytes().filter(|&it| it == byte).count();
        self.record.as_slice().contains('\n')
            && count(self.dialect.separator) == count(b'\n') * (self.record.len() - 1)
    }
}
