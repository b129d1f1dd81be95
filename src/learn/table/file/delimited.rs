//! CSV, TSV and columns of blanks: finding the header and the rows.

use std::borrow::Cow;

use super::dates::has_date_form;
use super::dialect::{Dialect, Rows, SAMPLE, likely_separator, with_tabs_for_blanks};
use super::headings::plain;
use super::numbers::{is_not_available, is_number};
use super::sheet::{Sheet, TextColumn};
use super::{Reading, quoted, text_of};
use crate::learn::table::schema::Schema;
use crate::term::Result;
use crate::text::layout::counted;

/// Stands for any run of blanks.
const BLANKS: u8 = 0;

/// A row above the first that surely belongs to the table.
struct Above {
    cells: Vec<String>,
    start: usize,
    line: usize,
    is_quoted: bool,
}

/// How much the first row looks like a header.
enum Evidence {
    Names,
    /// One cell that looks like a value, and whether more of the cells look like names.
    Values(String, bool),
}

impl Above {
    /// The rows of a text, with this one as the current.
    fn reread<'t>(&self, text: &'t str, dialect: Dialect) -> Rows<'t> {
        let mut rows = Rows::new(&text[self.start..], dialect);
        rows.line = self.line;
        rows.advance();
        rows
    }
}

impl Reading<'_> {
    pub(super) fn read_delimited(&mut self, text: &str, like: Option<&Schema>) -> Result<Sheet> {
        let skip = self.options.count("skip", 0..)?;
        let skipped = text.split_inclusive('\n').take(skip.unwrap_or(0));
        let (lines, bytes) =
            skipped.fold((0, 0), |(lines, bytes), line| (lines + 1, bytes + line.len()));
        let names = like.iter().flat_map(|it| it.names());
        let names = Vec::from_iter(names.map(|it| plain(&it.unquoted())));
        let is_known = |name: &str| !name.is_empty() && names.contains(&plain(name));
        let is_one_column =
            text[bytes..].lines().next().is_some_and(|it| is_known(it.trim().trim_matches('"')));
        let (text, dialect) = self.dialect(&text[bytes..], is_one_column)?;
        let width = if is_one_column { 1 } else { dialect.shape(without_comments(&text)).width };
        let mut rows = Rows::new(&text, dialect);
        rows.line += lines;
        if !rows.advance() {
            return Err(self.fault(rows.line, "the file has no rows".into()));
        }
        if width == 1
            && !is_one_column
            && !self.keeps_rows
            && self.options.get("class") != Some("none".into())
        {
            self.check_quotes(&rows)?;
            let cause = "there is only one column. If something else parts the cells, name it, as \
                         in separator(':')";
            return Err(self.fault(rows.line, cause.into()));
        }
        let header = self.options.flag("header")?;
        let takes_titles = skip.is_none() && header != Some(false) && width > 1;
        let above = self.rows_above(&text, &mut rows, dialect, width, takes_titles)?;
        let (mut sheet, mut first) = self.body(&mut rows, width)?;

        let mut names_known = first.iter().any(|cell| is_known(cell) && !is_number(cell));
        let has_own_header = names_known || matches!(evidence(&sheet, &first), Evidence::Names);
        let is_full = |row: &&Above| row.cells.len() == width && row.cells[0].starts_with('#');
        let ends_in_separator = sheet.columns.last().is_some_and(|it| it.texts().next().is_none());
        let is_one_short = |row: &&Above| row.cells.len() + 1 == sheet.columns.len();
        if let Some(last) = above.last().filter(is_one_short)
            && ends_in_separator
            && !has_own_header
        {
            // Each row but the header ends in a separator.
            (sheet, first) = self.body(&mut last.reread(&text, dialect), last.cells.len())?;
            names_known = first.iter().any(|cell| is_known(cell));
        } else if let Some(last) =
            above.last().filter(|it| self.is_above_row_names(it, &sheet, has_own_header))
        {
            sheet.columns[1..]
                .iter_mut()
                .zip(&last.cells)
                .for_each(|(it, name)| it.name = name.clone());
            (sheet.has_row_names, sheet.header_line) = (true, last.line);
            sheet.header =
                Some([""].into_iter().chain(last.cells.iter().map(String::as_str)).collect());
            self.note_title(&above[..above.len() - 1], last.line);
            return Ok(sheet);
        } else if let Some(row) = above.iter().find(is_full).filter(|_| !has_own_header) {
            // No header follows, so this line is no comment.
            (sheet, first) = self.body(&mut row.reread(&text, dialect), width)?;
            names_known = first.iter().any(|cell| is_known(cell));
        } else if above.last().is_some_and(|it| it.cells.len() + 1 == width && width > 3)
            && !has_own_header
        {
            let cause = format!(
                "a ragged row: it has {width} cells, and the header has one fewer. Name every \
                 column"
            );
            return Err(self.fault(sheet.header_line, cause));
        }
        self.note_title(&above, sheet.header_line);
        // A file like one that had no header is taken to have none either.
        let is_bare = like.is_some_and(|it| it.format.lacks_header()) && !has_own_header;
        if header.unwrap_or_else(|| names_known || (!is_bare && self.has_header(&sheet, &first))) {
            sheet.header = sheet.verbatim.first().cloned();
            let is_kept = differs_from_first(&sheet);
            if let Some(row) = (1..is_kept.len()).find(|&row| !is_kept[row]) {
                self.notes.push(format!(
                    "Line {} repeats the header. Such rows are left out.",
                    sheet.lines[row]
                ));
            }
            sheet.retain(&is_kept);
            sheet.has_row_names =
                first[0].is_empty() && width > 2 && has_no_repeats(&sheet.columns[0]);
            sheet.columns.iter_mut().zip(first).for_each(|(column, name)| column.name = name);
        }
        Ok(sheet)
    }

    /// The text to read, in which tabs stand for runs of blanks, and how to read it.
    fn dialect<'t>(
        &mut self,
        text: &'t str,
        is_one_column: bool,
    ) -> Result<(Cow<'t, str>, Dialect)> {
        let given =
            self.options.read("separator", "one character, tab or blanks", |it| match text_of(
                self.options.heap,
                it,
            )?
            .as_bytes()
            {
                b"tab" => Some(b'\t'),
                b"blanks" => Some(BLANKS),
                &[byte] if !b"\"\r\n".contains(&byte) => Some(byte),
                _ => None,
            })?;
        let table = without_comments(text);
        let evenness = |text: &str, separator| Dialect::new(text, separator).shape(text).evenness;
        let mut separator = match given {
            Some(b' ') if evenness(table, b' ') < 1.0 => BLANKS,
            Some(given) => given,
            None if is_one_column || (self.has_extension("tsv") && text.contains('\t')) => b'\t',
            None => {
                let (separator, name) = likely_separator(table);
                self.separator = name;
                separator
            }
        };
        let is_guessed =
            given.is_none() && !is_one_column && !(self.has_extension("tsv") && separator == b'\t');
        let fit = if separator == BLANKS { 0.0 } else { evenness(table, separator) };
        // Columns that are lined up may have tabs among their blanks.
        if is_guessed && (fit < 0.5 || (fit < 1.0 && separator == b'\t')) {
            let sample = &table[..table.floor_char_boundary(100 * SAMPLE)];
            if evenness(&with_tabs_for_blanks(sample), b'\t') > fit.max(0.5) {
                (separator, self.separator) = (BLANKS, Some("blanks"));
            } else if evenness(table, b':') == 1.0 {
                (separator, self.separator) = (b':', Some("colons"));
            }
        }
        self.has_blanks = separator == BLANKS;
        let (text, separator) = if separator == BLANKS {
            (with_tabs_for_blanks(text).into(), b'\t')
        } else {
            (Cow::from(text), separator)
        };
        let dialect = Dialect::new(without_comments(&text), separator);
        Ok((text, dialect))
    }

    /// Passes over comments, rows that are too empty to be the header, and a header that is one
    /// cell short.
    fn rows_above(
        &self,
        text: &str,
        rows: &mut Rows,
        dialect: Dialect,
        width: usize,
        takes_titles: bool,
    ) -> Result<Vec<Above>> {
        let mut ahead = Rows::new(without_comments(text), dialect);
        let filled = std::iter::from_fn(|| ahead.advance().then(|| ahead.filled().min(width)));
        let fullest = filled.take(SAMPLE).max().unwrap_or(0);
        let comments = text.len() - without_comments(text).len();
        let is_above = |rows: &Rows| {
            let is_title = rows.start < comments
                || 2 * rows.filled() <= fullest
                || (rows.record.len() < width && rows.filled() <= 2);
            let is_short = rows.record.len() + 1 == width
                && self.options.get("header") != Some("false".into());
            (takes_titles && is_title) || is_short
        };
        let mut above: Vec<Above> = Vec::new();
        while is_above(rows) {
            self.check_quotes(rows)?;
            let (cells, is_quoted) =
                (rows.cells().map(str::to_owned).collect(), rows.raw().starts_with('"'));
            above.push(Above { cells, start: rows.start, line: rows.line, is_quoted });
            if !rows.advance() {
                let cause = "no row is full enough to be the header. Say how many lines stand \
                             above it, as in skip(0)";
                return Err(self.fault(above[0].line, cause.into()));
            }
        }
        Ok(above)
    }

    /// R gives the column of row names no cell in the header.
    fn is_above_row_names(&self, row: &Above, sheet: &Sheet, has_own_header: bool) -> bool {
        row.cells.len() + 1 == sheet.columns.len()
            && row.cells.len() > 1
            && row.cells.iter().all(|cell| !cell.is_empty() && !cell.starts_with('#'))
            && (row.is_quoted || row.cells.len() > 2 || !has_own_header)
            && has_no_repeats(&sheet.columns[0])
    }

    fn note_title(&mut self, above: &[Above], line: usize) {
        if above.first().is_some_and(|first| first.line < line) {
            self.notes.push(format!(
                "The table starts on line {line}. What stands above is taken for a title."
            ));
        }
    }

    /// The current row and all after it, and that row's own cells.
    fn body(&mut self, rows: &mut Rows, width: usize) -> Result<(Sheet, Vec<String>)> {
        let first: Vec<String> = rows.cells().map(str::to_owned).collect();
        let width = first.len().min(width.max(rows.filled()));
        let columns = (0..width).map(|_| TextColumn::named("")).collect();
        let (mut sheet, mut has_warned) =
            (Sheet { columns, header_line: rows.line, ..Sheet::default() }, false);
        sheet.separator = (width > 1 && !self.has_blanks).then_some(rows.dialect.separator);
        rows.keeps_empty = self.keeps_rows;
        loop {
            self.check_row(rows, width, sheet.header_line)?;
            if self.keeps_rows {
                // In a single column, an empty cell is an empty line.
                let is_plain =
                    width == 1 && sheet.verbatim.last().is_some_and(|it| !it[0].contains('\n'));
                for line in
                    sheet.lines.last().filter(|_| is_plain).map_or(0..0, |last| last + 1..rows.line)
                {
                    sheet.columns[0].push("");
                    sheet.lines.push(line);
                    sheet.verbatim.push([""].into_iter().collect());
                }
                sheet.verbatim.push(rows.verbatim(width));
            }
            if width > 1
                && rows.may_have_swallowed_rows()
                && !std::mem::replace(&mut has_warned, true)
            {
                let cause = "a quote holds what look like whole rows, and they are read as one \
                             cell. If it is a stray quote, delete it.";
                self.warn(rows.line, cause.into());
            }
            let cells = rows.cells().chain(std::iter::repeat(""));
            sheet.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
            sheet.lines.push(rows.line);
            if sheet.lines.len().is_multiple_of(4096) {
                self.monitor.check()?;
                self.monitor.progress(&format!("reading line {}", rows.line));
            }
            if !rows.advance() {
                return Ok((sheet, first));
            }
        }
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
        if count == width
            || rows.cells().skip(if count > width { width } else { 0 }).all(str::is_empty)
        {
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

    /// The first row is an example if it looks like those below it. In a `.data` file, which as a
    /// rule has no header, one cell that looks so is enough.
    fn has_header(&mut self, sheet: &Sheet, first: &[String]) -> bool {
        let is_data = self.has_extension("data") || self.has_extension("test");
        match evidence(sheet, first) {
            Evidence::Names => true,
            Evidence::Values(..) if is_data => false,
            Evidence::Values(_, true) => true,
            Evidence::Values(cell, false) => {
                let cause = format!(
                    "there seems to be no header, as {} looks like a value, so the row is read as \
                     an example. Settle it with header(false) or header(true); names([...]) names \
                     the columns.",
                    quoted(&cell)
                );
                self.warn(sheet.header_line, cause);
                false
            }
        }
    }
}

/// For each row. Files that were joined end to end repeat their header.
fn differs_from_first(sheet: &Sheet) -> Vec<bool> {
    let differs = |row| sheet.columns.iter().any(|it| it.codes[row] != it.codes[0]);
    (0..sheet.lines.len()).map(differs).collect()
}

fn evidence(sheet: &Sheet, first: &[String]) -> Evidence {
    let differs = differs_from_first(sheet);
    let (mut like_data, mut like_names) = (Vec::new(), 0);
    for (column, cell) in sheet.columns.iter().zip(first) {
        let Some(code) = column.code(cell).filter(|_| !is_not_available(cell)) else { continue };
        let is_in_other_rows = || column.codes.iter().zip(&differs).any(|it| it == (&code, &true));
        if is_number(cell) || has_date_form(cell) || is_in_other_rows() {
            like_data.push(cell);
        } else if column.texts().nth(1).is_some_and(is_number) {
            // A word above numbers is a name, whatever the other cells are.
            return Evidence::Names;
        } else if column.codes[1..].contains(&code) {
            like_data.push(cell);
        } else {
            like_names += 1;
        }
    }
    like_data
        .first()
        .map_or(Evidence::Names, |&it| Evidence::Values(it.clone(), like_data.len() < like_names))
}

fn has_no_repeats(column: &TextColumn) -> bool {
    let counts = column.frequencies();
    counts.iter().all(|&count| count <= 1) && counts.iter().sum::<usize>() == column.codes.len()
}

/// The text after the lines at its start that begin with `#`, unless they are all of it. A header
/// whose first name is just `#` is no comment.
fn without_comments(text: &str) -> &str {
    let is_comment = |line: &&str| {
        line.trim().is_empty()
            || line.strip_prefix('#').is_some_and(|it| !it.starts_with([',', ';', '|']))
    };
    let length: usize = text.split_inclusive('\n').take_while(is_comment).map(str::len).sum();
    if length == text.len() { text } else { &text[length..] }
}
