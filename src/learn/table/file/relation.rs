//! A file's columns for a relation, in which no column is the class.

use super::Reading;
use crate::learn::table::data::Column;
use crate::learn::table::format::Format;
use crate::learn::table::schema::Attribute;
use crate::term::{Atom, Cell, Heap, Result};

pub struct Relation {
    pub columns: Vec<(Atom, Attribute, Column)>,
    pub rows: usize,
    pub format: Format,
}

impl Relation {
    /// A missing value is `?`.
    pub fn row(&self, heap: &mut Heap, row: usize) -> Vec<Cell> {
        let cell = |(_, attribute, column): &(Atom, Attribute, Column)| {
            column.value(heap, attribute, column.codes[row])
        };
        self.columns.iter().map(cell).collect()
    }
}

impl Reading<'_> {
    pub fn relation(&mut self) -> Result<Relation> {
        let mut sheet = self.sheet(None)?;
        self.is_relation = true;
        let (used, nominal) = (self.used_columns(&sheet)?, self.columns(&sheet, "nominal")?);
        self.check_names(&sheet, &used)?;
        self.blank_missing(&mut sheet);
        let decimal = self.decimal(&sheet, &used, &nominal)?;
        let mut columns = Vec::new();
        for at in used {
            self.monitor.check()?;
            let name = Atom::try_new(&sheet.columns[at].name)?;
            let (attribute, column) =
                self.attribute(&mut sheet, at, decimal, nominal.contains(&at), false)?;
            columns.push((name, attribute, column));
        }
        Ok(Relation { columns, rows: sheet.lines.len(), format: self.format.clone() })
    }
}
