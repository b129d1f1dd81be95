//! CSV and TSV: finding the separator, the header and the rows.

use csv::{ReaderBuilder, StringRecord};
use csv_nose::Sniffer;

use super::numbers::{is_not_available, is_number};
use super::sheet::{Sheet, TextColumn};
use super::{Reading, quoted, text_of};
use crate::term::Result;
use crate::text::layout::counted;

/// The separator and the width of the table are judged from this many rows.
const SAMPLE: usize = 100;

/// The rows that are not blank, one at a time.
struct Rows<'a> {
    text: &'a str,
    separator: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    /// Where the current row starts, as a byte and as a line.
    start: usize,
    line: usize,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, separator: u8) -> Rows<'a> {
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        Rows { text, separator, reader, record: StringRecord::new(), start: 0, line: 1 }
    }

    fn advance(&mut self) -> bool {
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
            if self.cells().any(|cell| !cell.is_empty()) {
                return true;
            }
        }
    }

    /// The reader leaves the quotes on a cell that has spaces before them.
    fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().map(|cell| {
            let inner = cell.trim();
            let is_quoted = inner.len() > 1
                && inner.starts_with('"')
                && inner.ends_with('"')
                && cell.starts_with(' ');
            if is_quoted { inner[1..inner.len() - 1].trim() } else { inner }
        })
    }

    fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// The reader lets such a quote swallow the lines after it, up to the next quote or the end.
    fn has_unclosed_quote(&self) -> bool {
        let raw = &self.text[self.start..self.reader.position().byte() as usize];
        self.record.as_slice().contains('\n') && raw.matches('"').count() % 2 == 1
    }
}

/// The commonest number of cells in the first rows, and how many rows have it.
fn usual_width(text: &str, separator: u8) -> (usize, usize) {
    let mut rows = Rows::new(text, separator);
    let widths: Vec<usize> =
        std::iter::from_fn(|| rows.advance().then(|| rows.record.len())).take(SAMPLE).collect();
    let tally = |&width: &usize| (width, widths.iter().filter(|&&other| other == width).count());
    widths
        .iter()
        .rev()
        .filter(|&&width| width > 1)
        .map(tally)
        .max_by_key(|it| it.1)
        .unwrap_or((1, 0))
}

fn likely_separator(text: &str) -> u8 {
    Sniffer::new().sniff_bytes(text.as_bytes()).map_or(b',', |found| found.dialect.delimiter)
}

impl Reading<'_> {
    pub(super) fn read_delimited(&mut self, text: &str) -> Result<Sheet> {
        let separator =
            self.options.read("separator", "one character, or tab", |it| {
                match text_of(self.options.heap, it)?.as_bytes() {
                    b"tab" => Some(b'\t'),
                    &[byte] if !b"\"\r\n".contains(&byte) => Some(byte),
                    _ => None,
                }
            })?;
        let skip = self.options.count("skip", 0..)?;
        let skipped = text.split_inclusive('\n').take(skip.unwrap_or(0));
        let (lines, bytes) =
            skipped.fold((0, 0), |(lines, bytes), line| (lines + 1, bytes + line.len()));
        let text = &text[bytes..];
        let separator = separator.unwrap_or_else(|| likely_separator(text));
        let (width, _) = usual_width(text, separator);
        let mut rows = Rows { line: 1 + lines, ..Rows::new(text, separator) };
        if !rows.advance() {
            return Err(self.fault(rows.line, "the file has no rows".into()));
        }
        if width == 1 {
            self.check_quotes(&rows)?;
            let cause = "there is only one column. If something else parts the cells, name it, as \
                         in separator(' ')";
            return Err(self.fault(rows.line, cause.into()));
        }
        if skip.is_none() && self.options.flag("header")? != Some(false) {
            self.skip_title(&mut rows, width)?;
        }

        let first: Vec<String> = rows.cells().map(str::to_owned).collect();
        let width = first.len().min(width.max(rows.filled()));
        let columns = (0..width).map(|_| TextColumn::named("")).collect();
        let mut sheet = Sheet { columns, lines: Vec::new(), header_line: rows.line };
        loop {
            self.check_row(&rows, width, sheet.header_line)?;
            sheet.columns.iter_mut().zip(rows.cells()).for_each(|(column, cell)| column.push(cell));
            sheet.lines.push(rows.line);
            if sheet.lines.len().is_multiple_of(4096) {
                self.monitor.check()?;
                self.monitor.progress(&format!("reading line {}", rows.line));
            }
            if !rows.advance() {
                break;
            }
        }
        if self.has_header(&sheet, &first)? {
            // Files that were joined end to end repeat their header.
            let is_header = |row| sheet.columns.iter().all(|it| it.codes[row] == it.codes[0]);
            let is_kept: Vec<bool> = (0..sheet.lines.len()).map(|row| !is_header(row)).collect();
            sheet.retain(&is_kept);
            sheet.columns.iter_mut().zip(first).for_each(|(column, name)| column.name = name);
        }
        Ok(sheet)
    }

    /// Passes over rows that are too empty to be the header.
    fn skip_title(&mut self, rows: &mut Rows, width: usize) -> Result<()> {
        let first_line = rows.line;
        let mut ahead = Rows::new(&rows.text[rows.start..], rows.separator);
        let fullest = std::iter::from_fn(|| ahead.advance().then(|| ahead.filled().min(width)))
            .take(SAMPLE)
            .max();
        let is_title = |rows: &Rows| {
            2 * rows.filled() <= fullest.unwrap_or(0)
                || (rows.record.len() < width && rows.filled() <= 2)
        };
        while is_title(rows) {
            self.check_quotes(rows)?;
            if !rows.advance() {
                return Err(self.fault(
                    first_line,
                    "no row is full enough to be the header. Say how \
                    many lines stand above it, as in skip(0)"
                        .into(),
                ));
            }
        }
        if rows.line > first_line {
            self.notes.push(format!(
                "The table starts on line {}. What stands above is taken for a title.",
                rows.line
            ));
        }
        Ok(())
    }

    fn check_quotes(&self, rows: &Rows) -> Result<()> {
        if rows.has_unclosed_quote() {
            let cause = "an unclosed quote runs on into the next lines. Close it, and write a \
                         quote inside a cell twice";
            return Err(self.fault(rows.line, cause.into()));
        }
        Ok(())
    }

    fn check_row(&self, rows: &Rows, width: usize, header_line: usize) -> Result<()> {
        self.check_quotes(rows)?;
        let count = rows.record.len();
        if count == width || (count > width && rows.cells().skip(width).all(str::is_empty)) {
            return Ok(());
        }
        let mend = if count > width {
            "Put quotes straight around a cell that holds the separator"
        } else {
            "Write ? for a missing value"
        };
        Err(self.fault(
            rows.line,
            format!(
                "a ragged row: it has {}, and line {header_line} has {width}. {mend}, or name the \
             right separator(C), or skip(N) lines of title",
                counted(count, "cell")
            ),
        ))
    }

    /// The first row is an example, unless the option says, if it looks like those below it.
    fn has_header(&mut self, sheet: &Sheet, first: &[String]) -> Result<bool> {
        if let Some(has_header) = self.options.flag("header")? {
            return Ok(has_header);
        }
        let (mut like_data, mut like_names) = (Vec::new(), 0);
        for (column, cell) in sheet.columns.iter().zip(first) {
            let Some(code) = column.code(cell).filter(|_| !is_not_available(cell)) else {
                continue;
            };
            if is_number(cell) || column.codes[1..].contains(&code) {
                like_data.push(cell);
            } else if column.texts().nth(1).is_some_and(is_number) {
                // A word above numbers is a name, whatever the other cells are.
                return Ok(true);
            } else {
                like_names += 1;
            }
        }
        if like_data.is_empty() || like_data.len() < like_names {
            return Ok(true);
        }
        self.warn(
            sheet.header_line,
            format!(
                "there seems to be no header, as {} looks like a value, so the row is read as an \
             example. Settle it with header(false) or header(true); names([...]) names the \
             columns.",
                quoted(like_data[0])
            ),
        );
        Ok(false)
    }
}
