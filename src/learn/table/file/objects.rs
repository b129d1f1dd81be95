//! A file's rows as objects for a model to predict. The model, and not the file, says which columns
//! are numbers.

use csv::StringRecord;

use super::numbers::{Decimal, infinity, is_not_available, parse};
use super::sheet::Sheet;
use super::values::{folded, label, number_symbol};
use super::{Reading, quoted};
use crate::learn::table::schema::{Attribute, Schema};
use crate::learn::table::symbol::Symbol;
use crate::term::{Atom, Cell, Heap, Result};

pub struct Objects {
    sheet: Sheet,
    decimal: Decimal,
    /// Whether a spreadsheet that opened the file needs a byte-order mark to open UTF-8.
    pub needs_byte_order_mark: bool,
    /// The columns that a model is given: each with its name, and the value of each of its texts.
    given: Vec<(usize, Atom, Vec<Symbol>)>,
}

impl Objects {
    pub fn len(&self) -> usize {
        self.sheet.lines.len()
    }

    /// What parted the cells of the file, or else suits its numbers.
    pub fn separator(&self) -> u8 {
        self.sheet.separator.unwrap_or(if self.decimal == Decimal::Comma { b';' } else { b',' })
    }

    /// A number's text, with the file's decimal mark.
    pub fn localised(&self, number: String) -> String {
        if self.decimal == Decimal::Comma { number.replace('.', ",") } else { number }
    }

    pub fn headings(&self) -> Vec<&str> {
        let names = || self.sheet.columns.iter().map(|column| column.name.as_str()).collect();
        self.sheet.header.as_ref().map_or_else(names, |header| header.iter().collect())
    }

    /// As the file had them.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.sheet.verbatim[row].iter()
    }

    pub fn has_column(&self, name: Atom) -> bool {
        self.given.iter().any(|given| given.1 == name)
    }

    pub fn pairs(&self, heap: &mut Heap, row: usize) -> Vec<[Cell; 2]> {
        let pair = |(at, name, values): &(usize, Atom, Vec<Symbol>)| {
            let value = values.get(self.sheet.columns[*at].codes[row] as usize);
            [(*name).into(), value.map_or("?".into(), |value| value.to_term(heap))]
        };
        self.given.iter().map(pair).collect()
    }
}

impl Reading<'_> {
    pub fn objects(&mut self, schema: &Schema) -> Result<Objects> {
        self.keeps_rows = true;
        let mut sheet = self.sheet(Some(schema))?;
        if sheet.header.is_none() {
            let cells = |row: usize| {
                sheet.columns.iter().map(|it| it.text(it.codes[row] as usize)).collect()
            };
            let is_whole = |row: &StringRecord| row.len() == sheet.columns.len();
            if !sheet.verbatim.first().is_some_and(is_whole) {
                sheet.verbatim = (0..sheet.lines.len()).map(cells).collect();
            }
        }
        let mut used = self.used_columns(&sheet)?;
        self.check_names(&sheet, &used)?;
        self.blank_missing(&mut sheet);
        let names: Vec<String> = schema.names().iter().map(Symbol::unquoted).collect();
        for column in &mut sheet.columns {
            let at = names.iter().position(|name| *name == column.name);
            if at.is_none_or(|at| !schema.attributes[at].is_numeric || schema.is_date(at)) {
                column.spell_numbers();
            }
        }
        let attribute = |at: usize| {
            names
                .iter()
                .position(|name| *name == sheet.columns[at].name)
                .map(|it| &schema.attributes[it])
        };
        let classes: Vec<String> = schema.classes.symbols().iter().map(Symbol::unquoted).collect();
        let is_class = |at: usize| {
            let (column, counts) = (&sheet.columns[at], sheet.columns[at].frequencies());
            column
                .texts()
                .zip(counts)
                .all(|(text, count)| count == 0 || classes.iter().any(|it| it == text))
        };
        let is_unused = |at: usize| schema.is_unused(&sheet.columns[at].name);
        used.retain(|&at| attribute(at).is_some() || !(is_unused(at) || is_class(at)));
        let is_numeric = |it: &Attribute| it.is_numeric || it.cuts.is_some();
        let numeric: Vec<usize> =
            used.iter().copied().filter(|&at| attribute(at).is_some_and(is_numeric)).collect();
        let (decimal, mut given) = (self.decimal(&sheet, &numeric, &[])?, Vec::new());
        for at in used {
            // Of a column that the model never saw, only the name is given, to be warned of.
            let values =
                attribute(at).map(|it| self.values(&sheet, at, it, decimal)).transpose()?;
            given.push((at, Atom::try_new(&sheet.columns[at].name)?, values.unwrap_or_default()));
        }
        let is_absent = |name: &&String| sheet.columns.iter().all(|it| it.name != **name);
        let absent: Vec<String> = names.iter().filter(is_absent).map(|name| quoted(name)).collect();
        if !absent.is_empty() {
            let advice = if self.is_frame { "" } else { "; names([...]) renames the columns" };
            let cause = format!(
                "no column is named {}. The model takes such values to be missing{advice}.",
                absent.join(" or ")
            );
            self.warn(sheet.header_line, cause);
        }
        // Between commas, only a file that has decimal commas gets more of them. Elsewhere a column
        // that the model does not read may show the mark.
        let has = |mark: char| {
            numeric.iter().any(|&at| sheet.columns[at].texts().any(|it| it.contains(mark)))
        };
        let needs_comma = |text: &str| {
            parse(text, Decimal::Comma).is_some() && parse(text, Decimal::Point).is_none()
        };
        let decimal = match sheet.separator {
            Some(b',') if !has(',') => Decimal::Point,
            _ if !has('.')
                && sheet.columns.iter().any(|column| column.texts().any(needs_comma)) =>
            {
                Decimal::Comma
            }
            _ => decimal,
        };
        Ok(Objects { sheet, decimal, needs_byte_order_mark: !self.is_bare_utf8, given })
    }

    /// What each text of a column is, as a value of `attribute`.
    fn values(
        &mut self,
        sheet: &Sheet,
        at: usize,
        attribute: &Attribute,
        decimal: Decimal,
    ) -> Result<Vec<Symbol>> {
        let (known, scratch) = (&attribute.values, &mut Heap::default());
        if !sheet.columns[at].numbers.is_empty() {
            let symbol = |&number: &f64| {
                let number = scratch.float(number);
                Symbol::new(scratch, number)
            };
            return Ok(sheet.columns[at].numbers.iter().map(symbol).collect());
        }
        let is_numeric = attribute.is_numeric || attribute.cuts.is_some();
        let dates = if is_numeric { self.dates(sheet, at)? } else { None };
        let folds_case = self.format.folds_case;
        let truths: Option<Vec<bool>> =
            known.symbols().iter().map(|value| truth(&value.unquoted())).collect();
        let value = |(code, text): (usize, &str)| {
            if let Some(number) = dates
                .as_ref()
                .map(|it| it[code])
                .or(infinity(text))
                .filter(|it| is_numeric && !it.is_nan())
            {
                let number = scratch.float(number);
                return Ok(Symbol::new(scratch, number));
            }
            if let (Some(truths), Some(truth), false) = (&truths, truth(text), is_numeric)
                && let [at] =
                    *(0..truths.len()).filter(|&at| truths[at] == truth).collect::<Vec<_>>()
            {
                return Ok(known.symbols()[at].clone());
            }
            let is_known = |value: &Symbol| known.code(value).is_some();
            match number_symbol(text, decimal) {
                Some(number) if is_numeric || is_known(&number) => Ok(number),
                None if attribute.is_numeric && is_not_available(text) => Ok(Atom::new("?").into()),
                _ if folds_case
                    && let Some(same) = known
                        .symbols()
                        .iter()
                        .find(|it| folded(&it.unquoted()) == folded(text)) =>
                {
                    Ok(same.clone())
                }
                _ => label(text),
            }
        };
        sheet.columns[at].texts().enumerate().map(value).collect()
    }
}

/// Programs spell a truth value in several ways, and a model that knows one understands the rest.
fn truth(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
