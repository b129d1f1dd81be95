//! A file's rows as objects for a model to predict. The model, and not the file, says which columns
//! are numbers.

use super::numbers::{Decimal, infinity, is_not_available};
use super::sheet::Sheet;
use super::values::{folded, label, number_symbol};
use super::{Reading, quoted};
use crate::learn::table::data::MISSING;
use crate::learn::table::schema::{Attribute, Schema};
use crate::learn::table::symbol::Symbol;
use crate::term::{Atom, Cell, Heap, Result};

pub struct Objects {
    sheet: Sheet,
    /// The columns that a model is given: each with its name, and the value of each of its texts.
    given: Vec<(usize, Atom, Vec<Symbol>)>,
}

impl Objects {
    pub fn len(&self) -> usize {
        self.sheet.lines.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sheet.columns.iter().map(|column| column.name.as_str())
    }

    pub fn texts(&self, row: usize) -> impl Iterator<Item = &str> {
        self.sheet.columns.iter().map(move |column| match column.codes[row] {
            MISSING => "?",
            code => column.text(code as usize),
        })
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
        let mut sheet = self.sheet(Some(schema))?;
        self.name_columns(&mut sheet)?;
        let mut used = self.used_columns(&sheet)?;
        self.check_names(&sheet, &used)?;
        self.blank_missing(&mut sheet)?;
        let names: Vec<String> = schema.names().iter().map(Symbol::unquoted).collect();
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
        used.retain(|&at| attribute(at).is_some() || !is_class(at));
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
            let cause = format!(
                "no column is named {}. The model takes such values to be missing; names([...]) \
                 renames the columns.",
                absent.join(" or ")
            );
            self.warn(sheet.header_line, cause);
        }
        Ok(Objects { sheet, given })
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
        let is_numeric = attribute.is_numeric || attribute.cuts.is_some();
        let dates = if is_numeric { self.dates(sheet, at)? } else { None };
        let folds_case = self.options.flag("fold_case")?.unwrap_or(false);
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
