//! Quinlan's pair of files: `.names` declares the classes and attributes, and `.data` has the rows.

use super::Reading;
use super::sheet::{Declared, Sheet, TextColumn};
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

fn words(list: &str) -> Vec<String> {
    split(list, ',').map(|word| word.trim().replace('\\', "")).collect()
}

fn column(name: &str, kind: &str) -> TextColumn {
    let mut column = TextColumn::named(&name.trim().replace('\\', ""));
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
fn declarations(text: &str) -> Option<(Vec<TextColumn>, usize)> {
    let mut entries: Vec<String> = Vec::new();
    for (_, line) in lines(text) {
        match entries.last_mut() {
            Some(last) if last.ends_with([',', ':']) => last.push_str(line),
            _ => entries.push(line.to_owned()),
        }
    }
    let (classes, attributes) = entries.split_first().filter(|it| !it.1.is_empty())?;
    let attribute = |entry: &String| {
        let name = split(entry, ':').next()?;
        Some(column(name, entry.get(name.len() + 1..)?))
    };
    let mut columns: Vec<TextColumn> = attributes.iter().map(attribute).collect::<Option<_>>()?;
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
        let declared = match names {
            Err(error) if self.has_extension("names") => return Err(error),
            names => names.ok().and_then(|text| declarations(&text)),
        };
        let Some((columns, class)) = declared else {
            if !self.has_extension("names") {
                return Ok(None);
            }
            let cause = "it does not list classes and attributes as C4.5 does. Load its .data file";
            return Err(Error::domain("well_formed_table", self.file.into()).because(cause));
        };
        let data = if self.has_extension("names") {
            &self.path.with_extension("data")
        } else {
            &self.path
        };
        let (text, mut sheet) =
            (self.text(data)?, Sheet { columns, header_line: 1, ..Sheet::default() });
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
