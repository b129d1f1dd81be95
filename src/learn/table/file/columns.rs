//! Tables that are already in memory. They become a sheet, and are then typed as a file is.

use csv::StringRecord;

use super::Reading;
use super::sheet::{Declared, Sheet, TextColumn};
use crate::learn::table::data::{MISSING, recode};
use crate::learn::table::weights::MOST_WEIGHT;
use crate::term::{Atom, Error, Result};
use crate::text::layout::counted;

/// Those options of `load_table/2` that are not about a file, and one that only frames have.
pub const COLUMN_OPTIONS: &[&str] =
    &["class", "missing", "ignore", "nominal", "fold_case", "dates", "use", "exact_class"];

/// A table in memory.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The name and the values of each column. All have one length.
    pub columns: Vec<(String, Values)>,
    /// A weight for each row, or none at all.
    pub weights: Vec<f64>,
}

/// The values of a column. Text comes as the distinct texts, and for each row the index of its
/// text. Any other index, such as `u32::MAX`, is a missing value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Values {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// Read as the cells of a CSV file are, so they may turn out to be dates or numbers.
    Texts(Vec<String>, Vec<u32>),
    /// The values of a nominal attribute, in their order.
    Labels(Vec<String>, Vec<u32>),
}

fn text_column(name: &str, values: Values) -> TextColumn {
    let mut column = TextColumn::named(name);
    match values {
        Values::Numbers(mut numbers) => {
            let code = |(row, number): (u32, &f64)| if number.is_nan() { MISSING } else { row };
            column.codes = (0..).zip(&numbers).map(code).collect();
            // A file's -0.0 is read as 0.0.
            numbers.iter_mut().for_each(|number| *number += 0.0);
            column.numbers = numbers;
        }
        Values::Texts(texts, mut codes) => {
            texts.iter().for_each(|text| column.push(text.trim()));
            recode(&mut codes, &column.codes);
            column.codes = codes;
        }
        Values::Labels(texts, mut codes) => {
            recode(&mut codes, &Vec::from_iter(texts.iter().map(|text| column.add_text(text))));
            column.declared = Declared::Values(column.texts().count());
            column.codes = codes;
        }
    }
    column
}

impl Reading<'_> {
    /// Whether `missing` and `fold_case` leave it alone, as they must a class that a host gave apart.
    pub(super) fn is_exact(&self, column: &TextColumn) -> bool {
        self.format.class.as_ref() == Some(&column.name)
            && matches!(self.options.flag("exact_class"), Ok(Some(true)))
    }

    /// Reads `frame` in place of a file.
    pub fn take_frame(&mut self, frame: Frame) -> Result<()> {
        let Frame { columns, weights } = frame;
        let columns = columns.into_iter().map(|(name, values)| text_column(&name, values));
        let mut columns = Vec::from_iter(columns);
        let rows = columns.first().map_or(0, |column| column.codes.len());
        let fault =
            |cause| Err(Error::domain("well_formed_table", self.file.into()).because(cause));
        if let Some(other) = columns.iter().find(|column| column.codes.len() != rows) {
            let (first, length) = (&columns[0].name, other.codes.len());
            let rows = counted(rows, "row");
            return fault(format!("{first} has {rows}, and {} has {length}", other.name));
        }
        if !weights.is_empty() && weights.len() != rows {
            let weights = counted(weights.len(), "weight");
            return fault(format!("{weights} for {}", counted(rows, "row")));
        }
        if let Some(weight) = weights.iter().find(|weight| !(0.0..=MOST_WEIGHT).contains(weight)) {
            return fault(format!("a weight is a number from 0 to 1.0e12, and not {weight}"));
        }
        for column in &columns {
            Atom::try_new(&column.name)?;
        }
        self.options.flag("exact_class")?;
        // These options are about how values are spelled.
        if ["missing", "nominal"].iter().any(|option| self.options.get(option).is_some()) {
            columns.iter_mut().for_each(TextColumn::spell_numbers);
        }
        let (lines, header) = ((1..=rows).collect(), Some(StringRecord::new()));
        self.given = Some(Sheet { columns, lines, weights, header, ..Sheet::default() });
        self.is_frame = true;
        Ok(())
    }
}
