//! What the texts of a column stand for: numbers, dates or labels.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::dates::{self, DAY_FIRST, ISO, MONTH_FIRST, has_date_form};
use super::numbers::{Decimal, infinity, is_not_available, is_padded, parse};
use super::sheet::{Declared, Sheet, TextColumn};
use super::{Reading, quoted};
use crate::learn::table::data::{MISSING, recode};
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
    /// What each text of a column is by itself: a number if all of them are, and else an atom.
    pub(super) fn plain_values(
        &self,
        sheet: &Sheet,
        at: usize,
        decimal: Decimal,
        is_nominal: bool,
    ) -> Result<Vec<Option<Symbol>>> {
        let (column, counts) = (&sheet.columns[at], sheet.columns[at].frequencies());
        let number = |text: &str| number_symbol(text, decimal).filter(|_| !is_padded(text));
        let numbers: Vec<Option<Symbol>> = column.texts().map(number).collect();
        let fits = |(code, text): (usize, &str)| {
            numbers[code].is_some() || counts[code] == 0 || is_not_available(text)
        };
        if !is_nominal
            && numbers.iter().any(Option::is_some)
            && column.texts().enumerate().all(fits)
        {
            return Ok(numbers);
        }
        column.texts().map(|text| label(text).map(Some)).collect()
    }

    /// The date for each text of a column of dates, or NaN. `None` if it is no such column.
    pub(super) fn dates(&mut self, sheet: &Sheet, at: usize) -> Result<Option<Vec<f64>>> {
        let (column, counts) = (&sheet.columns[at], sheet.columns[at].frequencies());
        let choices = [("dmy", DAY_FIRST), ("mdy", MONTH_FIRST), ("labels", "")];
        let (chosen, name) = (self.options.choice("dates", &choices)?, quoted(&column.name));
        let known = || {
            column
                .texts()
                .enumerate()
                .filter(|&(code, text)| counts[code] > 0 && !is_not_available(text))
        };
        let patterns: Vec<&str> = match column.declared {
            _ if chosen == Some("") => return Ok(None),
            Declared::Date if column.date_pattern.is_empty() => vec![ISO],
            Declared::Date => vec![&column.date_pattern],
            Declared::Nothing
                if known().next().is_some() && known().all(|it| has_date_form(it.1)) =>
            {
                let is_iso =
                    known().all(|(_, text)| text.bytes().take(4).all(|it| it.is_ascii_digit()));
                if is_iso {
                    vec![ISO]
                } else {
                    chosen.map_or(vec![DAY_FIRST, MONTH_FIRST], |it| vec![it])
                }
            }
            _ => return Ok(None),
        };
        let misfit =
            |pattern: &str| known().find(|(_, text)| dates::parse(text, pattern).is_none());
        let read = |pattern: &&str| {
            column.texts().map(|it| dates::parse(it, pattern).unwrap_or(f64::NAN)).collect()
        };
        let mut readings: Vec<Vec<f64>> =
            patterns.iter().filter(|it| misfit(it).is_none()).map(read).collect();
        readings.dedup_by(|a, b| known().all(|(code, _)| a[code] == b[code]));
        if readings.len() == 1 {
            self.notes.push(format!(
                "The dates of {name} are read as years with a fraction. \
                dates(labels) keeps them as they are."
            ));
            return Ok(readings.pop());
        }
        let (line, cause) = match misfit(patterns[0]) {
            Some((code, text)) => (
                sheet.line_of(column, code),
                format!("{} is no date of the form {}", quoted(text), patterns[0]),
            ),
            None => (
                sheet.header_line,
                "its dates may have the day or the month first: say dates(dmy) or dates(mdy)"
                    .into(),
            ),
        };
        self.warn(line, format!("{name} is read as labels, because {cause}."));
        Ok(None)
    }

    /// The decimal mark of the whole file: the one under which more cells are numbers.
    pub(super) fn decimal(
        &self,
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
    pub(super) fn numbers(
        &mut self,
        sheet: &Sheet,
        at: usize,
        decimal: Decimal,
    ) -> Result<Option<Vec<f64>>> {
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
        if is_stray || column.declared == Declared::Numeric {
            return Err(self.fault(line, cause));
        } else if (words == 1 && distinct >= 2) || distinct > 10 {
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
        let live: Vec<(usize, &str)> = live.collect();
        let number = |&(_, text): &(usize, &str)| match spelling {
            Spelling::Text => None,
            Spelling::Counts if is_padded(text) || parse(text, decimal)?.abs() >= 1e15 => None,
            Spelling::Integers if is_not_available(text) => label(text).ok(),
            _ => number_symbol(text, decimal),
        };
        let are_distinct = |numbers: &Vec<Symbol>| {
            spelling != Spelling::Counts
                || numbers.iter().collect::<FxHashSet<_>>().len() == numbers.len()
        };
        let numbers = live.iter().map(number).collect::<Option<Vec<_>>>().filter(are_distinct);
        let folds_case = self.options.flag("fold_case")?.unwrap_or(false);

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
