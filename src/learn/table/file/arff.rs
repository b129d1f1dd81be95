//! Weka's ARFF: declarations, and then rows that are full or sparse.

use super::sheet::{Declared, Sheet, TextColumn};
use super::{Reading, quoted};
use crate::learn::table::weights::MOST_WEIGHT;
use crate::term::Result;
use crate::text::layout::counted;

/// What is wrong with a line.
type Fault = String;

/// The numbered lines that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    (1..)
        .zip(text.split(line_end).map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// What follows a keyword, which may be in any letter case.
fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| rest.trim_start())
}

pub fn is_arff(text: &str) -> bool {
    let first = lines(text).next().map_or("", |(_, line)| line);
    after(first, "@relation").or(after(first, "@attribute")).is_some()
}

/// Takes a word off the front of `rest`: one in quotes, or else all up to where `ends` holds.
fn word(rest: &mut &str, ends: impl Fn(char) -> bool) -> std::result::Result<String, Fault> {
    let text = rest.trim_start();
    let Some(quote) = text.chars().next().filter(|&first| first == '\'' || first == '"') else {
        let (word, tail) = text.split_at(text.find(ends).unwrap_or(text.len()));
        *rest = tail;
        return Ok(word.trim_end().to_owned());
    };
    let (mut word, mut characters) = (String::new(), text[1..].chars());
    while let Some(character) = characters.next() {
        word.push(match character {
            _ if character == quote => {
                *rest = characters.as_str();
                return Ok(word);
            }
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some('r') => '\r',
                other => other.unwrap_or('\\'),
            },
            _ => character,
        });
    }
    Err(format!("an unclosed quote ({quote}). Close it on the same line"))
}

/// The items of a list that ends with the line, a comment or `}`. Each is read by `item`.
fn items<T>(
    mut rest: &str,
    mut item: impl FnMut(&mut &str) -> std::result::Result<T, Fault>,
) -> std::result::Result<Vec<T>, Fault> {
    let mut items = Vec::new();
    while !(rest.trim_start().is_empty() || rest.trim_start().starts_with(['%', '}'])) {
        items.push(item(&mut rest)?);
        rest = rest.trim_start();
        rest = rest.strip_prefix(',').unwrap_or(rest);
    }
    Ok(items)
}

/// A value, and whether it stood in quotes.
type Value = (String, bool);

fn ends_value(character: char, parts_at_blanks: bool) -> bool {
    matches!(character, ',' | '\t' | '}' | '%') || (parts_at_blanks && character == ' ')
}

/// To Weka, a comma is just another blank. Files that it would refuse have blanks inside their
/// values, or an empty cell for a missing one, so each line is tried both ways.
fn values(list: &str, parts_at_blanks: bool) -> std::result::Result<Vec<Value>, Fault> {
    let mut values = items(list, |rest| {
        let is_quoted = rest.trim_start().starts_with(['\'', '"']);
        Ok((word(rest, |it| ends_value(it, parts_at_blanks))?, is_quoted))
    })?;
    values.retain(|(text, is_quoted)| !parts_at_blanks || *is_quoted || !text.is_empty());
    Ok(values)
}

fn attribute(mut rest: &str) -> std::result::Result<TextColumn, Fault> {
    let mut column = TextColumn::named(&word(&mut rest, |it| it.is_whitespace() || it == '{')?);
    column.declared = if let Some(list) = rest.trim_start().strip_prefix('{') {
        for (text, is_quoted) in values(list, !list.contains(','))? {
            if is_quoted || !matches!(text.as_str(), "" | "?") {
                column.add_text(&text);
            }
        }
        Declared::Values(column.texts().count())
    } else {
        match word(&mut rest, |it| !it.is_alphabetic())?.to_lowercase().as_str() {
            "numeric" | "real" | "integer" => Declared::Numeric,
            "string" => Declared::Text,
            "date" => {
                column.date_pattern = word(&mut rest, |it| it == '%')?;
                Declared::Date
            }
            other => {
                return Err(format!(
                    "{} is no type: write numeric, string, date or {{a, b}}, and put quotes around \
                     a name with spaces",
                    quoted(other)
                ));
            }
        }
    };
    Ok(column)
}

/// A sparse row lists `Index Value`. The other columns have 0, or their first value.
fn sparse_row(
    list: &str,
    columns: &[TextColumn],
    parts_at_blanks: bool,
) -> std::result::Result<Vec<Value>, Fault> {
    let zero = |column: &TextColumn| match column.declared {
        Declared::Values(_) => (column.text(0).to_owned(), true),
        _ => ("0".to_owned(), false),
    };
    let mut cells: Vec<Value> = columns.iter().map(zero).collect();
    let entry = |rest: &mut &str| {
        let (index, is_quoted) =
            (word(rest, char::is_whitespace)?, rest.trim_start().starts_with(['\'', '"']));
        Ok((index, (word(rest, |it| ends_value(it, parts_at_blanks))?, is_quoted)))
    };
    for (index, value) in items(list, entry)? {
        let cell = index.parse().ok().and_then(|index: usize| cells.get_mut(index));
        *cell.ok_or_else(|| {
            format!("{} is not the number of an attribute, counted from 0", quoted(&index))
        })? = value;
    }
    Ok(cells)
}

/// A row without the `{Weight}` at its end, and that weight.
fn weighted(line: &str) -> Option<(&str, f64)> {
    let (row, tail) = line.rsplit_once('{')?;
    let (weight, rest) = tail.split_once('}')?;
    let is_last = !row.is_empty() && (rest.is_empty() || rest.trim_start().starts_with('%'));
    Some((row, weight.trim().parse().ok().filter(|_| is_last)?))
}

fn add_row(line: &str, columns: &mut [TextColumn]) -> std::result::Result<(), Fault> {
    let mut cells = match line.strip_prefix('{') {
        Some(list) => {
            sparse_row(list, columns, true).or_else(|_| sparse_row(list, columns, false))?
        }
        None => values(line, false)?,
    };
    if cells.len() != columns.len() {
        let (count, attributes) =
            (counted(cells.len(), "value"), counted(columns.len(), "attribute"));
        cells = values(line, true).ok().filter(|cells| cells.len() == columns.len()).ok_or_else(
            || {
                format!(
                    "a ragged row: it has {count} for {attributes}. Write ? for a missing value"
                )
            },
        )?;
    }
    for (column, (text, is_quoted)) in columns.iter_mut().zip(cells) {
        let is_label = column.declared == Declared::Text || column.code(&text).is_some();
        if is_quoted && is_label {
            let code = column.add_text(&text);
            column.codes.push(code);
        } else {
            column.push(&text);
        }
    }
    Ok(())
}

impl Reading<'_> {
    pub(super) fn read_arff(&mut self, text: &str) -> Result<Sheet> {
        let (mut sheet, mut lines) = (Sheet::default(), lines(text));
        for (number, line) in lines.by_ref().take_while(|(_, line)| after(line, "@data").is_none())
        {
            if let Some(rest) = after(line, "@attribute") {
                sheet.columns.push(attribute(rest).map_err(|cause| self.fault(number, cause))?);
            } else if after(line, "@relation").is_none() {
                return Err(self.fault(number, "@attribute or @data was expected here".into()));
            }
            sheet.header_line = number;
        }

        for (number, line) in lines {
            self.monitor.check()?;
            let (line, weight) = weighted(line).unwrap_or((line, 1.0));
            if !(0.0..=MOST_WEIGHT).contains(&weight) {
                return Err(
                    self.fault(number, format!("a row's weight is from 0 to {MOST_WEIGHT:e}"))
                );
            }
            sheet.weights.push(weight);
            add_row(line, &mut sheet.columns).map_err(|cause| self.fault(number, cause))?;
            sheet.lines.push(number);
            // Sparse rows can stand for far more cells than the file has bytes.
            self.options.heap.reserve(sheet.lines.len() * sheet.columns.len() / 2)?;
        }
        if sheet.weights.iter().all(|&weight| weight == 1.0) {
            sheet.weights.clear();
        }
        Ok(sheet)
    }
}
