//! From a sheet of text to a table: the columns' names and roles, and which of them are numbers.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::numbers::{Decimal, is_not_available, is_padded, parse};
use super::sheet::{Declared, Sheet};
use super::{Reading, quoted, text_of};
use crate::learn::table::data::{Column, MISSING, Table, recode};
use crate::learn::table::schema::{Attribute, Schema, number_term};
use crate::learn::table::symbol::{Dictionary, Symbol};
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::layout::counted;
use crate::text::spelling::suggestion;

impl Reading<'_> {
    pub(super) fn typed(
        &mut self,
        mut sheet: Sheet,
        like: Option<&Schema>,
    ) -> Result<(Table, String)> {
        self.name_columns(&mut sheet)?;
        let (ignored, nominal) =
            (self.columns(&sheet, "ignore")?, self.columns(&sheet, "nominal")?);
        let mut used: Vec<usize> =
            (0..sheet.columns.len()).filter(|at| !ignored.contains(at)).collect();
        let class = self.options.get("class").map(|it| self.column(&sheet, it)).transpose()?;
        let Some(class) = class.or(used.last().copied()) else {
            return Err(self.fault(sheet.header_line, "no column is left to be the class".into()));
        };
        used.retain(|&at| at != class);
        self.check_names(&sheet, &[&used[..], &[class]].concat())?;
        self.drop_missing(&mut sheet, class)?;
        let decimal = self.decimal(&sheet, &used, &nominal)?;

        let (mut schema, mut columns) = (Schema::default(), Vec::new());
        let is_text_in_like = |name: Atom| {
            let known =
                like.and_then(|it| Some(&it.attributes[it.find(self.options.heap, name.into())?]));
            known.is_some_and(|it| it.cuts.is_none() && has_text(&it.values))
        };
        let names = used.iter().map(|&at| Atom::try_new(&sheet.columns[at].name));
        let names: Vec<_> =
            names.map(|name| name.map(|it| (it, is_text_in_like(it)))).collect::<Result<_>>()?;
        for (&at, (name, is_text)) in used.iter().zip(names) {
            let is_nominal = is_text || nominal.contains(&at);
            let numbers = if is_nominal { None } else { self.numbers(&sheet, at, decimal)? };
            if let Some(numbers) = numbers {
                self.check_row_numbers(&sheet, at, &numbers);
                columns
                    .push(Column::numeric(std::mem::take(&mut sheet.columns[at].codes), &numbers));
                schema.add(name.into(), Attribute::numeric());
            } else {
                let (values, codes) = self.symbols(&sheet, at, decimal, is_text)?;
                if !is_nominal {
                    self.check_identifier(&sheet, at, values.len());
                }
                sheet.columns[at].codes = Vec::new();
                columns.push(Column::nominal(codes));
                schema.add(name.into(), Attribute::nominal(values));
            }
        }
        let (values, mut classes) =
            self.symbols(&sheet, class, decimal, like.is_some_and(|it| has_text(&it.classes)))?;
        classes.iter_mut().for_each(|class| *class = schema.classes.add(values[*class].clone()));
        if !nominal.contains(&class) {
            self.check_class(&sheet, class, schema.classes.len());
        }
        Ok((Table::new(schema, columns, classes), quoted(&sheet.columns[class].name)))
    }

    fn name_columns(&self, sheet: &mut Sheet) -> Result<()> {
        // A spreadsheet saves the empty columns beside its table too.
        sheet
            .columns
            .retain(|it| !it.name.is_empty() || it.codes.iter().any(|&code| code != MISSING));
        let names = self.texts("names")?;
        if !names.is_empty() && names.len() != sheet.columns.len() {
            return Err(self
                .options
                .invalid("names", &format!("{} names here", sheet.columns.len())));
        }
        for (at, column) in sheet.columns.iter_mut().enumerate() {
            if let Some(name) = names.get(at) {
                column.name = name.clone();
            } else if column.name.is_empty() {
                column.name = format!("column{}", at + 1);
            }
        }
        Ok(())
    }

    fn check_names(&self, sheet: &Sheet, used: &[usize]) -> Result<()> {
        let mut seen = FxHashMap::default();
        for &at in used {
            if let Some(other) = seen.insert(&sheet.columns[at].name, at) {
                let (name, first, second) =
                    (quoted(&sheet.columns[at].name), at.min(other) + 1, at.max(other) + 1);
                return Err(self.fault(sheet.header_line, format!(
                    "the column name {name} is repeated, in columns {first} and {second}. Rename \
                     one, or use ignore([{second}]) or names([...]); if the row is an example, say \
                     header(false)"
                )));
            }
        }
        Ok(())
    }

    /// The column that an option gives by its name, or by its number from 1.
    fn column(&self, sheet: &Sheet, which: Cell) -> Result<usize> {
        let (names, count) = (sheet.columns.iter().map(|it| it.name.as_str()), sheet.columns.len());
        let text = text_of(self.options.heap, which).unwrap_or_default();
        let by_number =
            which.as_int().filter(|at| (1..=count as i64).contains(at)).map(|at| at as usize - 1);
        by_number.or_else(|| names.clone().position(|name| name == text)).ok_or_else(|| {
            let guess = suggestion(&text, names.map(quoted));
            Error::domain("column", which).because(format!(
                "{} has no such column{guess} (a number from 1 to {count} will do too)",
                self.file
            ))
        })
    }

    fn columns(&self, sheet: &Sheet, option: &str) -> Result<Vec<usize>> {
        self.options.list(option).into_iter().map(|which| self.column(sheet, which)).collect()
    }

    /// Blanks the cells that `missing(Tokens)` lists, and leaves out the rows that have no class.
    fn drop_missing(&mut self, sheet: &mut Sheet, class: usize) -> Result<()> {
        for token in self.texts("missing")? {
            for column in &mut sheet.columns {
                let Some(code) = column.code(&token) else { continue };
                column.codes.iter_mut().filter(|it| **it == code).for_each(|it| *it = MISSING);
            }
        }
        let has_class: Vec<bool> =
            sheet.columns[class].codes.iter().map(|&it| it != MISSING).collect();
        let name = quoted(&sheet.columns[class].name);
        if !has_class.contains(&true) {
            let cause = match has_class.len() {
                0 => "no rows follow the header. If it is an example, say header(false)".into(),
                _ => format!(
                    "no row has a value for the class, {name}. Choose another column with \
                     class(Name)"
                ),
            };
            return Err(self.fault(sheet.header_line, cause));
        }
        if let Some(first) = has_class.iter().position(|has| !has) {
            let rows = counted(has_class.iter().filter(|has| !**has).count(), "row");
            self.warn(
                sheet.lines[first],
                format!(
                    "the class, {name}, is missing, so the row is left out ({rows} in all). If the \
                 class is another column, name it with class(Name)."
                ),
            );
            sheet.retain(&has_class);
        }
        Ok(())
    }

    /// The decimal mark of the whole file: the one under which more cells are numbers.
    fn decimal(&self, sheet: &Sheet, used: &[usize], nominal: &[usize]) -> Result<Decimal> {
        let marks = [
            (".", Decimal::Point),
            ("point", Decimal::Point),
            (",", Decimal::Comma),
            ("comma", Decimal::Comma),
        ];
        if let Some(decimal) = self.options.choice("decimal", &marks)? {
            return Ok(decimal);
        }
        let (mut points, mut commas, mut doubtful) = (0, 0, None);
        for column in used.iter().filter(|at| !nominal.contains(at)).map(|&at| &sheet.columns[at]) {
            if column.declared != Declared::Nothing {
                return Ok(Decimal::Point);
            }
            for (code, text) in column.texts().enumerate().filter(|(_, it)| it.contains(['.', ',']))
            {
                match (parse(text, Decimal::Point), parse(text, Decimal::Comma)) {
                    (Some(_), None) => points += 1,
                    (None, Some(_)) => commas += 1,
                    (Some(_), Some(_)) if text.contains(',') => {
                        doubtful = doubtful.or(Some((column, code)))
                    }
                    _ => {}
                }
            }
        }
        match doubtful.filter(|_| points + commas == 0) {
            Some((column, code)) => Err(self.fault(
                sheet.line_of(column, code),
                format!(
                    "the comma in {} may mark decimals or thousands. Say decimal(comma) or \
                 decimal(point)",
                    quoted(column.text(code))
                ),
            )),
            None => Ok(if commas > points { Decimal::Comma } else { Decimal::Point }),
        }
    }

    /// The number for each text of a numeric column, or NaN. `None` if the column is nominal.
    fn numbers(&mut self, sheet: &Sheet, at: usize, decimal: Decimal) -> Result<Option<Vec<f64>>> {
        let column = &sheet.columns[at];
        if matches!(column.declared, Declared::Text | Declared::Values(_)) {
            return Ok(None);
        }
        let numbers: Vec<f64> =
            column.texts().map(|it| parse(it, decimal).unwrap_or(f64::NAN)).collect();
        let (mut words, mut number_cells, mut distinct, mut first_word) = (0, 0, 0, None);
        for (code, count) in column.frequencies().into_iter().enumerate().filter(|it| it.1 > 0) {
            if numbers[code].is_nan() && !is_not_available(column.text(code)) {
                (words, first_word) = (words + count, first_word.or(Some(code)));
            } else if !numbers[code].is_nan() && !is_padded(column.text(code)) {
                (number_cells, distinct) = (number_cells + count, distinct + 1);
            }
        }
        let Some(code) = first_word else {
            let is_all_words = number_cells == 0 && numbers.iter().all(|it| it.is_nan());
            let has_cells = column.codes.iter().any(|&code| code != MISSING);
            return Ok(Some(numbers)
                .filter(|_| column.declared == Declared::Numeric || !(is_all_words && has_cells)));
        };
        let (word, name, line) =
            (quoted(column.text(code)), quoted(&column.name), sheet.line_of(column, code));
        let cause = format!(
            "{word} stands among the numbers of {name}. Mend it, or say missing([{word}]) if it \
             means no value, or nominal([{name}]) if the numbers are labels"
        );
        let is_stray = number_cells >= 4 && distinct >= 2 && words <= (number_cells / 20).max(1);
        if is_stray || column.declared == Declared::Numeric {
            return Err(self.fault(line, cause));
        } else if (words == 1 && distinct >= 2) || distinct > 10 {
            self.warn(line, format!("{cause}. For now the column is nominal."));
        }
        Ok(None)
    }

    /// The values of a nominal column, and the code of each row. They are numbers if all of them
    /// are written as numbers, and else atoms.
    fn symbols(
        &mut self,
        sheet: &Sheet,
        at: usize,
        decimal: Decimal,
        is_text: bool,
    ) -> Result<(Dictionary, Vec<u32>)> {
        let column = &sheet.columns[at];
        let frequencies = column.frequencies();
        let declared = if let Declared::Values(count) = column.declared { count } else { 0 };
        let live = column
            .texts()
            .enumerate()
            .filter(|&(code, _)| code < declared || frequencies[code] > 0);
        let live: Vec<(usize, &str)> = live.collect();
        let as_number =
            |text: &str| parse(text, decimal).filter(|it| !is_padded(text) && it.abs() < 1e15);
        let are_numbers = !is_text && live.iter().all(|(_, text)| as_number(text).is_some());
        let folds_case = self.options.flag("fold_case")?.unwrap_or(false);

        let (mut values, mut new_codes) = (Dictionary::default(), vec![MISSING; frequencies.len()]);
        let (mut spellings, mut clash) = (FxHashMap::default(), None);
        let scratch = &mut Heap::default();
        for (code, text) in live {
            let first = *spellings.entry(folded(text)).or_insert(text);
            let name = quoted(&column.name);
            if declared > 0 && code >= declared && !(folds_case && first != text) {
                let cause = format!(
                    "{} is not among the values of {name}. Add it to the @attribute line",
                    quoted(text)
                );
                return Err(self.fault(sheet.line_of(column, code), cause));
            }
            clash =
                clash.or((first != text && !folds_case && declared == 0).then_some((code, first)));
            new_codes[code] = values.add(match as_number(text).filter(|_| are_numbers) {
                Some(number) => {
                    let number = number_term(scratch, number);
                    Symbol::new(scratch, number)
                }
                None => Atom::try_new(if folds_case { first } else { text })?.into(),
            });
        }
        if let Some((code, first)) = clash {
            let is_case = column.text(code).to_lowercase() == first.to_lowercase();
            let how = if is_case { "in case" } else { "in how they are typed" };
            let [text, first, name] = [column.text(code), first, &column.name].map(quoted);
            self.warn(
                sheet.line_of(column, code),
                format!(
                    "{text} and {first} in {name} differ only {how}, and count as two values. \
                 fold_case(true) makes them one."
                ),
            );
        }
        let mut codes = column.codes.clone();
        recode(&mut codes, &new_codes);
        Ok((values, codes))
    }
}

/// What is left of a value without its letter case, a last full stop, and look-alike characters.
fn folded(text: &str) -> String {
    let text = text.strip_suffix('.').unwrap_or(text);
    text.nfkc().map(|it| if it == '’' { '\'' } else { it }).flat_map(char::to_lowercase).collect()
}

fn has_text(values: &Dictionary) -> bool {
    values.symbols().iter().any(|it| matches!(it, Symbol::Word(word) if word.as_atom().is_some()))
}
