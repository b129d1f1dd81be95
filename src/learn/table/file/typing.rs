//! From a sheet of text to a table: the names and roles of its columns.

use rustc_hash::FxHashMap;

use super::numbers::{Decimal, is_not_available, is_number, parse};
use super::sheet::{Declared, Sheet, TextColumn};
use super::values::{Spelling, long_integers, without_zero_fraction};
use super::{Purpose, Reading, quoted, shares_attribute, text_of};
use crate::learn::table::data::{Column, MISSING, Table, recode};
use crate::learn::table::format::Format;
use crate::learn::table::schema::{Attribute, Schema, number_term};
use crate::learn::table::symbol::{Dictionary, Symbol};
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::layout::counted;
use crate::text::spelling::suggestion;

impl Reading<'_> {
    /// The table, and the name of its class if it has one.
    pub(super) fn typed(
        &mut self,
        mut sheet: Sheet,
        purpose: Purpose,
    ) -> Result<(Table, Option<String>)> {
        let like = if let Purpose::Test(like) = purpose { like } else { None };

        let (mut used, nominal) = (self.used_columns(&sheet)?, self.columns(&sheet, "nominal")?);
        let class = self.class_column(&sheet, &used, like)?;
        used.retain(|&at| Some(at) != class);
        let name = |at: usize| sheet.columns[at].name.clone();
        let wanted = self.columns(&sheet, "use")?.into_iter().map(name).collect();
        let is_ignored = |at: &usize| Some(*at) != class && used.binary_search(at).is_err();
        self.format.ignored = (0..sheet.columns.len()).filter(is_ignored).map(name).collect();
        self.format.class = class.map(name);
        self.check_names(&sheet, &[&used[..], class.as_slice()].concat())?;
        self.blank_missing(&mut sheet);
        if let Some(class) = class.filter(|class| !nominal.contains(class)) {
            let is_quantity = like.is_some_and(|it| !has_text(&it.classes));
            blank_among_numbers(&mut sheet.columns[class], is_quantity);
        }
        let is_labelled =
            |&at: &usize| like.is_none() || sheet.columns[at].codes.iter().any(|&it| it != MISSING);
        let class = class.filter(is_labelled);
        self.drop_unlabelled(&mut sheet, class)?;
        let decimal = self.decimal(&sheet, &used, &nominal)?;
        let (mut schema, mut columns) = (Schema::default(), Vec::new());
        schema.wanted = wanted;
        for at in 0..sheet.columns.len() {
            self.monitor.check()?;
            let name = Atom::try_new(&sheet.columns[at].name)?;
            if used.binary_search(&at).is_err() {
                schema.unused.add(name.into());
                continue;
            }
            let known =
                like.and_then(|it| Some(&it.attributes[it.find(self.options.heap, name.into())?]));
            let is_text = known.is_some_and(|it| it.cuts.is_none() && has_text(&it.values));
            let is_nominal = nominal.contains(&at)
                || known.is_some_and(|it| it.cuts.is_none() && !it.is_numeric);
            let (attribute, column) =
                self.attribute(&mut sheet, at, decimal, is_nominal, is_text)?;
            schema.add(name.into(), attribute);
            columns.push(column);
        }
        schema.format = self.format.clone();
        let Some(class) = class else {
            let unknown = schema.classes.add(Atom::new("?").into());
            return Ok((Table::new(schema, columns, vec![unknown; sheet.lines.len()]), None));
        };
        let is_text = like.is_some_and(|it| has_text(&it.classes));
        let classes = self.classes(&sheet, class, is_text, &mut schema)?;
        schema.is_class_numeric = match sheet.columns[class].declared {
            _ if nominal.contains(&class) => Some(false),
            Declared::Nothing => None,
            declared => Some(declared == Declared::Numeric),
        };
        schema.has_weights = !sheet.weights.is_empty();
        schema.has_frequencies =
            schema.has_weights && sheet.weights.iter().all(|weight| weight.fract() == 0.0);
        let mut table = Table::new(schema, columns, classes);
        table.weights = std::mem::take(&mut sheet.weights);
        if matches!(purpose, Purpose::Training) {
            self.check_class(&sheet, class, &table, nominal.contains(&class));
        }
        Ok((table, Some(quoted(&sheet.columns[class].name))))
    }

    /// Those that are neither ignored nor the names of the rows, ascending.
    pub(super) fn used_columns(&mut self, sheet: &Sheet) -> Result<Vec<usize>> {
        let mut ignored = self.columns(sheet, "ignore")?;
        if self.options.get("ignore").is_none() {
            ignored.extend(self.earlier.ignored.iter().filter_map(|name| sheet.find(name)));
        }
        if self.options.flag("row_names")?.unwrap_or(sheet.has_row_names) && !ignored.contains(&0) {
            self.notes.push(
                "The first column names the rows, and is left out. row_names(false) keeps it."
                    .into(),
            );
            ignored.push(0);
        }
        let is_used =
            |at: &usize| !ignored.contains(at) && sheet.columns[*at].declared != Declared::Ignored;
        Ok((0..sheet.columns.len()).filter(is_used).collect())
    }

    /// The column that the option names, or else the class of the table `like` whose test set this
    /// is, or else the last that is no attribute there.
    fn class_column(
        &mut self,
        sheet: &Sheet,
        used: &[usize],
        like: Option<&Schema>,
    ) -> Result<Option<usize>> {
        if let Some(which) = self.options.get("class") {
            let is_none =
                which == "none".into() && sheet.columns.iter().all(|it| it.name != "none");
            return if is_none { Ok(None) } else { self.column(sheet, which).map(Some) };
        }
        if let Some(class) = self.earlier.class.as_ref().and_then(|name| sheet.find(name)) {
            return Ok(Some(class));
        }
        let Some(&last) = used.last() else {
            return Err(self.fault(sheet.header_line, "no column is left to be the class".into()));
        };
        let names: Vec<String> =
            like.iter().flat_map(|it| it.names()).map(Symbol::unquoted).collect();
        let (attributes, mut others): (Vec<usize>, Vec<usize>) =
            used.iter().partition(|&&at| names.contains(&sheet.columns[at].name));
        let absent = self.earlier.class.as_deref().map(quoted);
        if let Some(like) = like.filter(|_| absent.is_some()) {
            others.retain(|&at| !like.is_unused(&sheet.columns[at].name));
        }
        match others[..] {
            [.., other] if let Some(absent) = &absent => {
                let cause = format!(
                    "no column is named {absent}, so {} is taken for the class. Settle it with \
                     class(Name) or class(none).",
                    quoted(&sheet.columns[other].name)
                );
                self.warn(sheet.header_line, cause);
                Ok(Some(other))
            }
            _ if absent.is_none()
                && (attributes.len() < names.len() || !attributes.contains(&last)) =>
            {
                Ok(Some(last))
            }
            [only] => Ok(Some(only)),
            [] => {
                self.notes.push(format!(
                    "{} has only the known attributes, so each class is ?.",
                    self.file
                ));
                Ok(None)
            }
            _ => Ok(Some(last)),
        }
    }

    pub(super) fn attribute(
        &mut self,
        sheet: &mut Sheet,
        at: usize,
        decimal: Decimal,
        is_nominal: bool,
        is_text: bool,
    ) -> Result<(Attribute, Column)> {
        let mut spelling = if is_text { Spelling::Text } else { Spelling::Counts };
        if !is_nominal
            && !is_text
            && let Some(numbers) = self.numbers(sheet, at, decimal)?
        {
            let exact = long_integers(&sheet.columns[at], &numbers);
            let mut column = Column::numeric(sheet.columns[at].codes.clone(), &numbers);
            if exact.is_empty() || exact.len() == column.levels.len() {
                self.check_row_numbers(sheet, at, &numbers);
                self.check_leading_zeros(sheet, at);
                (column.exact, sheet.columns[at].codes) = (exact, Vec::new());
                return Ok((Attribute::numeric(), column));
            }
            let name = quoted(&sheet.columns[at].name);
            self.notes.push(format!(
                "The integers of {name} are too long and too close to compare \
                as floats, so they are labels."
            ));
            spelling = Spelling::Integers;
        }
        let (values, codes) = self.symbols(sheet, at, decimal, spelling)?;
        if !is_nominal && !is_text {
            self.check_identifier(sheet, at, values.len());
        }
        sheet.columns[at].codes = Vec::new();
        Ok((Attribute::nominal(values), Column::nominal(codes)))
    }

    /// Gives the schema the classes that occur, and each row its class.
    fn classes(
        &mut self,
        sheet: &Sheet,
        at: usize,
        is_text: bool,
        schema: &mut Schema,
    ) -> Result<Vec<u32>> {
        let TextColumn { declared, ref numbers, ref codes, .. } = sheet.columns[at];
        if !numbers.is_empty() {
            let scratch = &mut Heap::default();
            let class = |&code: &u32| {
                let number = number_term(scratch, numbers[code as usize]);
                schema.classes.add_term(scratch, number)
            };
            return Ok(codes.iter().map(class).collect());
        }
        let spelling = match declared {
            _ if is_text => Spelling::Text,
            Declared::Numeric => Spelling::Ignored,
            _ => Spelling::Counts,
        };
        let all: Vec<usize> = (0..sheet.columns.len()).collect();
        let decimal = self.decimal(sheet, &all, &[]).unwrap_or(Decimal::Point);
        schema.format.decimal = schema.format.decimal.or(self.format.decimal);
        let (values, mut classes) = self.symbols(sheet, at, decimal, spelling)?;

        let mut order = classes.clone();
        if matches!(declared, Declared::Values(_)) {
            order.sort_unstable();
        }
        let mut codes = vec![MISSING; values.len()];
        for old in order {
            if codes[old as usize] == MISSING {
                codes[old as usize] = schema.classes.add(values[old].clone());
            }
        }
        recode(&mut classes, &codes);
        Ok(classes)
    }

    pub(super) fn name_columns(&mut self, sheet: &mut Sheet, like: Option<&Schema>) -> Result<()> {
        // A spreadsheet saves the empty columns beside its table too.
        sheet
            .columns
            .retain(|it| !it.name.is_empty() || it.codes.iter().any(|&code| code != MISSING));
        let mut names = self.texts("names")?;
        if let Some(like) = like.filter(|like| names.is_empty() && !shares_attribute(sheet, like)) {
            names = earlier_names(sheet, &like.format);
        }
        if sheet.has_row_names && names.len() + 1 == sheet.columns.len() {
            names.insert(0, "column1".into());
        }
        if !names.is_empty() && names.len() != sheet.columns.len() {
            return Err(self
                .options
                .invalid("names", &format!("{} names here", sheet.columns.len())));
        }
        for (at, column) in sheet.columns.iter_mut().enumerate() {
            let heading = column.name.clone();
            if let Some(name) = names.get(at).filter(|name| !name.is_empty()) {
                column.name = name.clone();
            } else if column.name.is_empty() {
                column.name = format!("column{}", at + 1);
            }
            self.format.names.push((heading, column.name.clone()));
        }
        if names.is_empty() && !self.format.lacks_header() {
            self.format.names.clear();
        }
        Ok(())
    }

    pub(super) fn check_names(&self, sheet: &Sheet, used: &[usize]) -> Result<()> {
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
        let by_alias = || sheet.columns.iter().position(|it| it.alias.as_ref() == Some(&text));
        by_number.or_else(|| sheet.find(&text)).or_else(by_alias).ok_or_else(|| {
            let guess = suggestion(&text, names.map(quoted));
            // A frame's columns may be named by numbers, and are counted from 0.
            let hint = format!(" (a number from 1 to {count} will do too)");
            let hint = if self.is_frame { "" } else { &hint };
            Error::domain("column", which)
                .because(format!("{} has no such column{guess}{hint}", self.file))
        })
    }

    pub(super) fn columns(&self, sheet: &Sheet, option: &str) -> Result<Vec<usize>> {
        self.options.list(option).into_iter().map(|which| self.column(sheet, which)).collect()
    }

    /// Blanks the cells that `missing(Tokens)` lists. A number may be spelled in any way.
    pub(super) fn blank_missing(&self, sheet: &mut Sheet) {
        for token in &self.format.missing {
            let number = parse(token, Decimal::Point);
            let is_spelled = |text: &str| {
                let whole = without_zero_fraction(text);
                whole != text && number.is_some() && parse(whole, Decimal::Point) == number
            };
            let spellings = [token, without_zero_fraction(token)];
            for column in sheet.columns.iter_mut().filter(|it| !self.is_exact(it)) {
                column.blank(|text| spellings.contains(&text) || is_spelled(text));
            }
        }
    }

    fn drop_unlabelled(&mut self, sheet: &mut Sheet, class: Option<usize>) -> Result<()> {
        let Some(class) = class else { return Ok(()) };
        let has_class: Vec<bool> =
            sheet.columns[class].codes.iter().map(|&it| it != MISSING).collect();
        let name = quoted(&sheet.columns[class].name);
        if !has_class.contains(&true) {
            let cause = match has_class.len() {
                0 if self.is_frame => "it has no rows".into(),
                0 => "no rows follow the header. If it is an example, say header(false)".into(),
                _ => format!(
                    "no row has a value for the class, {name}. Choose another column with \
                     class(Name), or say class(none)"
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
}

fn has_text(values: &Dictionary) -> bool {
    values.symbols().iter().any(|it| matches!(it, Symbol::Word(word) if word.as_atom().is_some()))
}

/// The names that the columns of an earlier file were given: by their headings, or else by their
/// places, where the class may be absent.
fn earlier_names(sheet: &Sheet, earlier: &Format) -> Vec<String> {
    let mut names: Vec<String> = earlier.names.iter().map(|(_, name)| name.clone()).collect();
    if sheet.columns.iter().any(|column| !column.name.is_empty()) {
        let renamed = |column: &TextColumn| {
            let pair = earlier.names.iter().find(|(heading, _)| *heading == column.name);
            pair.map_or(&column.name, |(_, name)| name).clone()
        };
        return if names.is_empty() { names } else { sheet.columns.iter().map(renamed).collect() };
    }
    if names.len() == sheet.columns.len() + 1 {
        names.retain(|name| Some(name) != earlier.class.as_ref());
    }
    if names.len() == sheet.columns.len() { names } else { Vec::new() }
}

/// `NA` and its kin are missing in a class that has only numbers otherwise.
fn blank_among_numbers(column: &mut TextColumn, is_quantity: bool) {
    let mut others = column.used_texts();
    others.retain(|(_, text)| !is_not_available(text));
    if !matches!(column.declared, Declared::Values(_))
        && (others.len() > 1 || is_quantity)
        && others.iter().all(|(_, text)| is_number(text))
    {
        column.blank(is_not_available);
    }
}
