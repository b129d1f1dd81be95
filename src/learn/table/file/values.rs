//! What the texts of a column stand for: numbers, dates or labels.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::numbers::{Decimal, infinity, is_not_available, is_padded, parse};
use super::sheet::{Declared, Sheet, TextColumn};
use super::{Reading, quoted};
use crate::learn::table::data::{MISSING, recode};
use crate::learn::table::identifiers::is_identifier_name;
use crate::learn::table::schema::number_term;
use crate::learn::table::symbol::{Dictionary, Symbol};
use crate::syntax::parse_number;
use crate::term::{Atom, Heap, Number, Result};

/// From here up, a float does not hold every integer.
const LONG: f64 = (1u64 << 53) as f64;

/// What becomes of labels that are all written as numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// They are atoms.
    Text,
    /// They are numbers, unless that would make two of them one, as it would `1.1` and `1.10`.
    Counts,
    Ignored,
    /// They are integers, however long.
    Integers,
}

fn integer(text: &str) -> Option<Number> {
    let is_plain = text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    parse_number(text, false).filter(|_| is_plain)
}

/// The number that a text spells, exactly if it is an integer.
pub fn number_symbol(text: &str, decimal: Decimal) -> Option<Symbol> {
    let (number, scratch) = (parse(text, decimal)?, &mut Heap::default());
    let term = match integer(text) {
        Some(exact) => scratch.number(&exact),
        None => number_term(scratch, number),
    };
    Some(Symbol::new(scratch, term))
}

/// The distinct integers of a column, ascending, if it has only integers and some are long.
pub fn long_integers(column: &TextColumn, numbers: &[f64]) -> Vec<Symbol> {
    if !numbers.iter().any(|number| number.abs() >= LONG) {
        return Vec::new();
    }
    let texts = column.texts().zip(numbers).zip(column.frequencies());
    let used = texts.filter(|((_, number), count)| !number.is_nan() && *count > 0);
    let mut integers: Vec<Number> =
        used.map(|it| integer(it.0.0)).collect::<Option<_>>().unwrap_or_default();
    integers.sort_by_cached_key(Number::to_big);
    integers.dedup_by_key(|it| it.to_big());
    let scratch = &mut Heap::default();
    let symbol = |integer: &Number| {
        let term = scratch.number(integer);
        Symbol::new(scratch, term)
    };
    integers.iter().map(symbol).collect()
}

/// The atom `?` means a missing value, so a label that is a question mark is a string.
pub fn label(text: &str) -> Result<Symbol> {
    if text != "?" {
        return Ok(Atom::try_new(text)?.into());
    }
    let scratch = &mut Heap::default();
    let string = scratch.string(text);
    Ok(Symbol::new(scratch, string))
}

impl Reading<'_> {
    /// The decimal mark of the whole file: the one under which more cells are numbers. Where
    /// that does not tell, it is the earlier file's.
    pub(super) fn decimal(
        &mut self,
        sheet: &Sheet,
        used: &[usize],
        nominal: &[usize],
    ) -> Result<Decimal> {
        let marks = [
            (".", Decimal::Point),
            ("point", Decimal::Point),
            (",", Decimal::Comma),
            ("comma", Decimal::Comma),
        ];
        self.format.decimal =
            self.options.choice("decimal", &marks)?.or(self.is_frame.then_some(Decimal::Point));
        if let Some(decimal) = self.format.decimal {
            return Ok(decimal);
        }
        let (mut points, mut commas, mut doubtful, mut pointed) = (0, 0, None, None);
        for column in used.iter().filter(|at| !nominal.contains(at)).map(|&at| &sheet.columns[at]) {
            if column.declared != Declared::Nothing {
                return Ok(*self.format.decimal.insert(Decimal::Point));
            }
            for (code, text) in column.texts().enumerate().filter(|(_, it)| it.contains(['.', ',']))
            {
                match (parse(text, Decimal::Point), parse(text, Decimal::Comma)) {
                    (Some(_), None) => points += 1,
                    (None, Some(_)) => commas += 1,
                    (Some(_), Some(_)) if text.contains(',') => {
                        doubtful = doubtful.or(Some((column, code)))
                    }
                    (Some(_), Some(_)) => pointed = pointed.or(Some((column, code))),
                    (None, None) => {}
                }
            }
        }
        self.format.decimal = match commas.cmp(&points) {
            Ordering::Greater => Some(Decimal::Comma),
            Ordering::Less => Some(Decimal::Point),
            Ordering::Equal => {
                self.earlier.decimal.or((pointed.is_some() || points > 0).then_some(Decimal::Point))
            }
        };
        let is_unsettled = points + commas == 0 && self.earlier.decimal.is_none();
        // Semicolons are the habit of countries where a point marks thousands.
        if let Some((column, code)) = pointed.filter(|_| is_unsettled && sheet.separator == Some(b';')) && !self.format.ignored.contains(&column.name)
// A column that already has its type has given up its codes, and was warned of.
&& !column.codes.is_empty()
        {
            let cause = format!(
                "the point in {} is taken to mark decimals. Say decimal(comma) if it marks \
                 thousands, or else decimal(point).",
                column.text(code)
            );
            self.warn(sheet.line_of(column, code), cause);
        }
        match doubtful.filter(|_| is_unsettled) {
            Some((column, code)) => Err(self.fault(
                sheet.line_of(column, code),
                format!(
                    "the comma in {} may mark decimals or thousands. Say decimal(comma) or \
                 decimal(point)",
                    quoted(column.text(code))
                ),
            )),
            None => Ok(self.format.decimal.unwrap_or(Decimal::Point)),
        }
    }

    /// The number for each text of a numeric column, or NaN. `None` if the column is nominal.
    pub(super) fn numbers(
        &mut self,
        sheet: &Sheet,
        at: usize,
        decimal: Decimal,
    ) -> Result<Option<Vec<f64>>> {
        if !sheet.columns[at].numbers.is_empty() {
            return Ok(Some(sheet.columns[at].numbers.clone()));
        }
        let (column, dates) = (&sheet.columns[at], self.dates(sheet, at)?);
        if dates.is_some() || !matches!(column.declared, Declared::Nothing | Declared::Numeric) {
            return Ok(dates);
        }
        let numbers: Vec<f64> = column
            .texts()
            .map(|it| parse(it, decimal).or_else(|| infinity(it)).unwrap_or(f64::NAN))
            .collect();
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
        if (is_stray && !self.is_relation) || column.declared == Declared::Numeric {
            return Err(self.fault(line, cause));
        } else if self.is_relation && is_identifier_name(&column.name) {
            // Keys are often numbers in some rows, and words in others.
        } else if is_stray || (words == 1 && distinct >= 2) || distinct > 10 {
            self.warn(line, format!("{cause}. For now the column is nominal."));
        }
        Ok(None)
    }

    /// The values of a nominal column, and the code of each row.
    pub(super) fn symbols(
        &mut self,
        sheet: &Sheet,
        at: usize,
        decimal: Decimal,
        spelling: Spelling,
    ) -> Result<(Dictionary, Vec<u32>)> {
        let column = &sheet.columns[at];
        let frequencies = column.frequencies();
        let declared = if let Declared::Values(count) = column.declared { count } else { 0 };
        let live = column
            .texts()
            .enumerate()
            .filter(|&(code, _)| code < declared || frequencies[code] > 0);

        // Exports that were joined may spell one whole number as `1` and as `1.0`.
        let live: Vec<(usize, &str)> = live
            .map(|(code, text)| {
                let whole = without_zero_fraction(text);
                (code, if declared == 0 && column.code(whole).is_some() { whole } else { text })
            })
            .collect();
        let spelled: FxHashSet<&str> = live
            .iter()
            .map(|&(_, text)| if declared == 0 { without_zero_fraction(text) } else { text })
            .collect();
        let number = |&(_, text): &(usize, &str)| match spelling {
            Spelling::Text => None,
            Spelling::Counts if is_padded(text) || parse(text, decimal)?.abs() >= 1e15 => None,
            Spelling::Integers if is_not_available(text) => label(text).ok(),
            _ => number_symbol(text, decimal),
        };
        let are_distinct = |numbers: &Vec<Symbol>| {
            spelling != Spelling::Counts
                || numbers.iter().collect::<FxHashSet<_>>().len() == spelled.len()
        };
        let numbers = live.iter().map(number).collect::<Option<Vec<_>>>().filter(are_distinct);
        let folds_case = self.format.folds_case && !self.is_exact(column);

        let (mut values, mut new_codes) = (Dictionary::default(), vec![MISSING; frequencies.len()]);
        let (mut spellings, mut clash) = (FxHashMap::default(), None);
        for (place, (code, text)) in live.into_iter().enumerate() {
            let first = *spellings.entry(folded(text)).or_insert(text);
            if declared > 0 && code >= declared && !(folds_case && first != text) {
                let name = quoted(&column.name);
                let cause = format!(
                    "{} is not among the values of {name}. Add it to their declaration",
                    quoted(text)
                );
                return Err(self.fault(sheet.line_of(column, code), cause));
            }
            clash =
                clash.or((first != text && !folds_case && declared == 0).then_some((code, first)));
            new_codes[code] = values.add(match &numbers {
                Some(numbers) => numbers[place].clone(),
                None => label(if folds_case { first } else { text })?,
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
pub fn folded(text: &str) -> String {
    let text = text.strip_suffix('.').unwrap_or(text);
    text.nfkc().map(|it| if it == '’' { '\'' } else { it }).flat_map(char::to_lowercase).collect()
}

/// `1` for `1.0` or `1,00`. Three zeros may be thousands, and stay.
pub fn without_zero_fraction(text: &str) -> &str {
    match text.rsplit_once(['.', ',']) {
        Some((whole, zeros))
            if zeros.len() != 3
                && !zeros.is_empty()
                && zeros.bytes().all(|it| it == b'0')
                && whole.parse::<i64>().is_ok() =>
        {
            whole
        }
        _ => text,
    }
}
