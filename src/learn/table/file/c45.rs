//! Quinlan's pair of files: `.names` declares the classes and attributes, and `.data` has the rows.

use super::sheet::{Declared, Sheet, TextColumn};
use super::{Reading, quoted};
use crate::term::{Error, Result};
use crate::text::layout::counted;

/// The pieces between the separators that have no `\` before them.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    text.split(move |it: char| {
        let was_escaped = std::mem::replace(&mut is_escaped, it == '\\');
        it == separator && !was_escaped
    })
}

/// The numbered lines that say something, without comments or the last full stop.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().map(|line| split(line, '|').next().unwrap_or_default().trim());
    (1..).zip(lines.map(|it| it.strip_suffix('.').unwrap_or(it))).filter(|it| !it.1.is_empty())
}

/// A run of blanks is one blank.
fn name(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('\\', "")
}

fn words(list: &str) -> Vec<String> {
    split(list, ',').map(name).collect()
}

/// An entry ends at a full stop before a blank, or with a line that does not ask for more.
fn entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for (_, line) in lines(text) {
        let mut start = 0;
        let is_stop = |&at: &usize| {
            !line[..at].ends_with('\\') && line[at + 1..].starts_with(char::is_whitespace)
        };
        for end in line.match_indices('.').map(|(at, _)| at).filter(is_stop).chain([line.len()]) {
            let piece = line[start..end].trim();
            match entries.last_mut() {
                Some(last) if last.ends_with([',', ':']) || piece.starts_with([',', ':']) => {
                    last.push_str(piece)
                }
                _ if piece.is_empty() => {}
                _ => entries.push(piece.to_owned()),
            }
            start = end + 1;
        }
    }
    entries
}

/// An entry that only C5.0 reads.
fn is_unsupported(entry: &str) -> bool {
    entry.split_once(':').is_some_and(|(name, kind)| {
        kind.starts_with('=') || kind.trim() == "time" || name.trim() == "case weight"
    })
}

fn column(heading: &str, kind: &str) -> TextColumn {
    let mut column = TextColumn::named(&name(heading));
    column.declared = match kind.trim() {
        "continuous" => Declared::Numeric,
        "ignore" | "label" => Declared::Ignored,
        "date" | "timestamp" => Declared::Date,
        open if open.starts_with("discrete") && !open.contains(',') => Declared::Text,
        list => {
            words(list.trim_start_matches("[ordered]"))
                .iter()
                .for_each(|it| _ = column.add_text(it));
            Declared::Values(column.texts().count())
        }
    };
    column
}

/// The columns, and which is the class. `None` if the text is prose, as many `.names` files are.
fn declarations(entries: &[String]) -> Option<(Vec<TextColumn>, usize)> {
    let (classes, attributes) = entries.split_first().filter(|it| !it.1.is_empty())?;
    let attribute = |entry: &String| {
        let name = split(entry, ':').next()?;
        Some(column(name, entry.get(name.len() + 1..)?))
    };
    let mut columns: Vec<TextColumn> = attributes.iter().map(attribute).collect::<Option<_>>()?;
    // C5.0 may end with the attributes to leave out, or to keep.
    let choice =
        columns.pop_if(|it| ["attributes excluded", "attributes included"].contains(&&*it.name));
    for column in columns.iter_mut().filter(|column| column.name != *classes) {
        if choice
            .as_ref()
            .is_some_and(|it| it.code(&column.name).is_some() == it.name.ends_with("excluded"))
        {
            column.declared = Declared::Ignored;
        }
    }
    // C5.0 names an attribute in place of the list of classes.
    if let Some(class) = columns.iter().position(|column| column.name == *classes) {
        return Some((columns, class));
    }
    if split(classes, ':').count() > 1 {
        return None;
    }
    let is_taken = columns.iter().any(|column| column.name == "class");
    columns.push(column(if is_taken { "target" } else { "class" }, classes));
    let class = columns.len() - 1;
    Some((columns, class))
}

impl Reading<'_> {
    /// `None` unless the file is one of such a pair, or its `.test`.
    pub(super) fn read_c45(&mut self) -> Result<Option<Sheet>> {
        if !["names", "data", "test"].iter().any(|extension| self.has_extension(extension)) {
            return Ok(None);
        }
        let names = self.text(&self.path.with_extension("names"));
        let entries = match names {
            Err(error) if self.has_extension("names") => return Err(error),
            names => names.ok().map(|text| entries(&text)),
        };
        let declared = entries.as_deref().and_then(declarations);
        if declared.is_some()
            && let Some(entry) = entries.iter().flatten().find(|it| is_unsupported(it))
        {
            let cause = format!(
                "{} needs C5.0: formulas, times of day and case weights are not read",
                quoted(entry)
            );
            return Err(Error::domain("well_formed_table", self.file.into()).because(cause));
        }
        let Some((columns, class)) = declared else {
            if !self.has_extension("names") {
                if entries.is_some() {
                    self.notes.push(
                        "The .names file does not list classes and attributes as C4.5 does, so it \
                         is not used."
                            .into(),
                    );
                }
                return Ok(None);
            }
            let cause = "it does not list classes and attributes as C4.5 does. Load its .data file";
            return Err(Error::domain("well_formed_table", self.file.into()).because(cause));
        };
        let data = if self.has_extension("names") {
            self.path.with_extension("data")
        } else {
            self.path.clone()
        };
        let (text, mut sheet) =
            (self.text(&data)?, Sheet { columns, header_line: 1, ..Sheet::default() });
        for (number, line) in lines(&text) {
            self.monitor.check()?;
            let cells = words(line);
            if cells.len() != sheet.columns.len() {
                let (count, width) = (counted(cells.len(), "value"), sheet.columns.len());
                let cause = format!(
                    "a ragged row: it has {count}, and the .names file declares {width} with the \
                     class"
                );
                return Err(self.fault(number, cause));
            }
            sheet.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(&cell));
            sheet.lines.push(number);
        }
        sheet.columns[class..].rotate_left(1);
        Ok(Some(sheet))
    }
}
