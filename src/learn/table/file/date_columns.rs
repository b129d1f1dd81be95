//! Which columns hold dates, and whether their day or their month comes first.

use std::cmp::Reverse;

use super::dates::{self, DAY_FIRST, ISO, MONTH_FIRST, has_date_form};
use super::numbers::{is_not_available, is_number};
use super::sheet::{Declared, Sheet, TextColumn};
use super::{Reading, quoted};
use crate::term::Result;

/// A text of a column, after its code.
type Coded<'a> = (usize, &'a str);

fn starts_with_year(text: &str) -> bool {
    text.bytes().take(4).all(|it| it.is_ascii_digit())
}

/// A date that starts with its year or names its month can be read only one way, whatever the
/// others of its column do.
fn parse(text: &str, pattern: &str) -> Option<f64> {
    let is_word =
        |at| dates::parts(text).nth(at).is_some_and(|it| it.starts_with(char::is_alphabetic));
    let own = match pattern {
        DAY_FIRST | MONTH_FIRST if starts_with_year(text) => ISO,
        DAY_FIRST if is_word(0) => MONTH_FIRST,
        MONTH_FIRST if is_word(1) => DAY_FIRST,
        _ => pattern,
    };
    dates::parse(text, own)
}

/// The first text that is no date by a pattern.
fn misfit<'a>(texts: &[Coded<'a>], pattern: &str) -> Option<Coded<'a>> {
    texts.iter().copied().find(|(_, text)| parse(text, pattern).is_none())
}

/// Why a text is no date by a pattern.
fn misfit_cause(text: &str, pattern: &str) -> String {
    let is_date =
        |text| [pattern, DAY_FIRST, MONTH_FIRST].iter().any(|it| parse(text, it).is_some());
    let is_zone = |word: &str| word.len() > 2 && word.bytes().all(|it| it.is_ascii_alphabetic());
    match text.rsplit_once(' ') {
        Some((rest, zone)) if is_zone(zone) && is_date(rest) && !is_date(text) => format!(
            "{} ends in {zone}, which is no known time zone. Give its offset, such as +05:30",
            quoted(text)
        ),
        _ => format!("{} is no date of the form {pattern}", quoted(text)),
    }
}

/// Whether a text is a date such as `3/15/24`, as spreadsheets often save them.
fn ends_in_short_year(text: &str) -> bool {
    let day = text.split(' ').next().unwrap_or(text).trim_end_matches(',');
    day.split(['-', '/', '.']).nth(2).is_some_and(|year| year.len() == 2)
        && [DAY_FIRST, MONTH_FIRST].iter().any(|it| dates::parse(text, it).is_some())
}

/// The patterns that undeclared texts may have. There are none unless most look like dates.
fn likely_patterns(texts: &[Coded], chosen: Option<&'static str>) -> Vec<&'static str> {
    let dated = Vec::from_iter(texts.iter().filter(|(_, text)| has_date_form(text)));
    if 2 * dated.len() <= texts.len() {
        Vec::new()
    } else if dated.iter().all(|(_, text)| starts_with_year(text)) {
        vec![ISO]
    } else {
        chosen.map_or(vec![DAY_FIRST, MONTH_FIRST], |pattern| vec![pattern])
    }
}

impl Reading<'_> {
    /// The date for each text of a column of dates, or NaN. `None` if it is no such column.
    pub(super) fn dates(&mut self, sheet: &Sheet, at: usize) -> Result<Option<Vec<f64>>> {
        let column = &sheet.columns[at];
        let chosen = self.options.choice("dates", &[("dmy", DAY_FIRST), ("mdy", MONTH_FIRST)])?;
        let (name, mut texts) = (quoted(&column.name), column.used_texts());
        texts.retain(|(_, text)| !is_not_available(text));
        let earlier = self.earlier.date_pattern(&column.name).map(str::to_owned);
        if let (Some(pattern), Declared::Nothing) = (&earlier, &column.declared) {
            self.drop_strays(sheet, column, pattern, &mut texts)?;
        }
        let fits = |pattern: &&str| !pattern.is_empty() && misfit(&texts, pattern).is_none();
        let patterns = match (&column.declared, earlier.as_deref().filter(fits)) {
            (Declared::Date, _) if column.date_pattern.is_empty() => vec![ISO],
            (Declared::Date, _) => vec![column.date_pattern.as_str()],
            (Declared::Nothing, Some(pattern)) if chosen.is_none() && !texts.is_empty() => {
                vec![pattern]
            }
            (Declared::Nothing, _) => likely_patterns(&texts, chosen),
            _ => Vec::new(),
        };
        let read = |pattern: &&str| {
            column.texts().map(|text| parse(text, pattern).unwrap_or(f64::NAN)).collect()
        };
        let fitting: Vec<&str> = patterns.iter().copied().filter(fits).collect();
        let mut readings: Vec<Vec<f64>> = fitting.iter().map(read).collect();
        readings.dedup_by(|a, b| texts.iter().all(|&(code, _)| a[code] == b[code]));
        if readings.len() == 1 {
            let pattern = if let [only] = fitting[..] { only } else { "" };
            self.format.dates.push((column.name.clone(), pattern.to_owned()));
            match (earlier.as_deref(), pattern) {
                (None, _) => self.notes.push(format!(
                    "The dates of {name} are read as years with a fraction. \
                     nominal([{name}]) keeps them as they are."
                )),
                (Some(DAY_FIRST), MONTH_FIRST) | (Some(MONTH_FIRST), DAY_FIRST)
                    if chosen.is_none() =>
                {
                    self.warn(
                        sheet.header_line,
                        format!(
                            "the dates of {name} fit only with day and month the other way round \
                             from the training file's, and are read so."
                        ),
                    )
                }
                _ => {}
            }
            return Ok(readings.pop());
        }
        // The training file's pattern was likely meant, or else the one that fits most, and longest.
        let failures = |pattern| texts.iter().filter(|it| parse(it.1, pattern).is_none()).count();
        let misfits = patterns.iter().map(|pattern| (misfit(&texts, pattern), pattern));
        let likeliest = misfits.max_by_key(|&(misfit, &it)| {
            (earlier.as_deref() == Some(it), Reverse(failures(it)), misfit)
        });
        let (line, cause) = match likeliest {
            None => match texts.first() {
                Some(&(code, text))
                    if matches!(column.declared, Declared::Nothing)
                        && texts.iter().all(|(_, text)| ends_in_short_year(text)) =>
                {
                    let advice = "If it is a date, save it with a year of four digits";
                    (
                        sheet.line_of(column, code),
                        format!("{} has no century. {advice}", quoted(text)),
                    )
                }
                _ => return Ok(None),
            },
            Some((Some((code, text)), pattern)) if fitting.is_empty() => {
                (sheet.line_of(column, code), misfit_cause(text, pattern))
            }
            Some(_) => (
                sheet.header_line,
                "its dates may have the day or the month first: say dates(dmy) or dates(mdy)"
                    .into(),
            ),
        };
        if earlier.is_some() {
            return Err(self.fault(line, format!("{name} cannot be read, because {cause}")));
        }
        self.warn(line, format!("{name} is read as labels, because {cause}."));
        Ok(None)
    }

    /// In a column that had dates in the training file, what is no date counts as missing. Years
    /// may be given as numbers.
    fn drop_strays(
        &mut self,
        sheet: &Sheet,
        column: &TextColumn,
        pattern: &str,
        texts: &mut Vec<Coded>,
    ) -> Result<()> {
        let name = quoted(&column.name);
        let lacks_century = |text: &str| {
            let years = [pattern, ISO, DAY_FIRST, MONTH_FIRST].map(|it| dates::parse(text, it));
            years.into_iter().flatten().reduce(f64::max).is_some_and(|year| year < 100.0)
        };
        let is_short = |text: &str| !has_date_form(text) && lacks_century(text);
        if let Some(&(code, text)) = texts.iter().find(|(_, text)| is_short(text)) {
            let cause =
                format!("{} has no century. Save {name} with years of four digits", quoted(text));
            return Err(self.fault(sheet.line_of(column, code), cause));
        }
        let is_year =
            |text: &str| text.parse().is_ok_and(|year: f64| (1000.0..3000.0).contains(&year));
        let is_date = |text: &str| {
            let fits = |pattern| dates::parse(text, pattern).is_some();
            (!pattern.is_empty() && fits(pattern))
                || (has_date_form(text) && [ISO, DAY_FIRST, MONTH_FIRST].into_iter().any(fits))
        };
        let strays = Vec::from_iter(texts.extract_if(.., |(_, text)| !is_date(text)));
        if texts.is_empty() && strays.iter().all(|(_, text)| is_year(text)) {
            return Ok(());
        }
        if let Some(&(code, text)) = strays.iter().find(|(_, text)| is_number(text)) {
            let cause =
                format!("{text} is a number, and {name} holds dates. Save that column as dates");
            return Err(self.fault(sheet.line_of(column, code), cause));
        }
        if let Some(&(code, text)) = strays.first() {
            let cause = format!("{} is no date, so {name} counts as missing there.", quoted(text));
            self.warn(sheet.line_of(column, code), cause);
        }
        Ok(())
    }
}
