//! Dates as years with a fraction, so that they are ordered, evenly spaced and still readable.

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta};

use crate::learn::table::data::tidy;

pub const ISO: &str = "yyyy-MM-dd'T'HH:mm:ss.SSS";
pub const DAY_FIRST: &str = "dd/MM/yyyy HH:mm:ss.SSS";
pub const MONTH_FIRST: &str = "MM/dd/yyyy HH:mm:ss.SSS";

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The day, month and year of a text, in its own order, and whatever follows them.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(['-', '/', '.', ' ', ',']).filter(|it| !it.is_empty())
}

/// Whether a text could be a date under one of the three patterns above, and no other thing.
pub fn has_date_form(text: &str) -> bool {
    if text.len() > 40 || !text.contains(|it: char| it.is_ascii_digit()) {
        return false;
    }
    let is_month =
        |part: &str| part.get(..3).is_some_and(|it| MONTHS.contains(&&*it.to_lowercase()));
    let digits = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count();
    let is_short = |part: &str| (1..=2).contains(&part.len()) && digits(part) == part.len();
    let parts: Vec<&str> = parts(text).collect();
    let [first, second, third, ..] = parts[..] else { return false };
    // Blanks and commas part only the dates that name their month.
    let is_parted =
        !text.bytes().take(first.len() + second.len() + 2).any(|it| b" ,".contains(&it));
    if is_month(first) || is_month(second) {
        (is_short(first) || is_short(second)) && digits(third) == 4
            || digits(first) == 4 && is_short(third)
    } else {
        is_parted
            && is_short(second)
            && matches!((digits(first), digits(third)), (4, 1 | 2) | (1 | 2, 4))
    }
}

/// The names of time zones, with their hours east of Greenwich.
const ZONES: [(&str, i64); 9] = [
    ("z ut utc gmt wet", 0),
    ("bst cet mez west", 1),
    ("cest mesz eet", 2),
    ("eest", 3),
    ("edt", -4),
    ("est cdt", -5),
    ("cst mdt", -6),
    ("mst pdt", -7),
    ("pst", -8),
];

/// Takes the characters that pass a test off the front of a text.
fn take<'a>(text: &mut &'a str, test: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) = text.split_at(text.find(|it| !test(it)).unwrap_or(text.len()));
    taken
}

/// Takes AM or PM off the front, and says whether it is the latter.
fn half_of_day(text: &mut &str) -> Option<bool> {
    let mut rest = text.trim_start();
    let word = take(&mut rest, |it| it.is_alphabetic() || it == '.').replace('.', "");
    let half = ["am", "pm"].iter().position(|it| it.eq_ignore_ascii_case(&word))?;
    *text = rest;
    Some(half == 1)
}

/// Takes a zone such as `Z`, `+09:00`, `GMT-5` or `CET` off the front, and gives its minutes.
fn zone(text: &mut &str) -> Option<i64> {
    let mut rest = text.trim_start();
    let name = take(&mut rest, char::is_alphabetic).to_lowercase();
    let named = ZONES.iter().find(|(names, _)| names.split(' ').any(|it| it == name));
    let mut minutes = 60 * if name.is_empty() { 0 } else { named?.1 };
    if let Some(mut offset) = rest.trim_start().strip_prefix(['+', '-']) {
        let sign = if rest.trim_start().starts_with('-') { -1 } else { 1 };
        let digits = take(&mut offset, |it| it.is_ascii_digit() || it == ':').replace(':', "");
        let number = i64::from(digits.parse::<u16>().ok()?);
        minutes +=
            sign * if digits.len() > 2 { number / 100 * 60 + number % 100 } else { 60 * number };
        rest = offset;
    } else if name.is_empty() {
        return None;
    }
    *text = rest;
    Some(minutes)
}

/// Reads a date by a pattern of Java's `SimpleDateFormat`, as ARFF gives it. Any punctuation stands
/// for any other, the time may be left off, and AM, PM or a zone may follow it. Gives UTC.
pub fn parse(mut text: &str, pattern: &str) -> Option<f64> {
    let letters: Vec<char> =
        pattern.split('\'').step_by(2).collect::<Vec<_>>().join(" ").chars().collect();
    let runs: Vec<&[char]> = letters.chunk_by(|a, b| a == b).collect();
    let (mut year, mut month, mut day, mut hours, mut seconds) = (1970, 1, 1, 0, 0.0);
    let (mut is_afternoon, mut offset) = (None, None);
    for (at, run) in runs.iter().enumerate().filter(|(_, run)| run[0].is_ascii_alphabetic()) {
        let mut rest = text;
        let gap = take(&mut rest, |it| !it.is_alphanumeric());
        let word = take(&mut rest, char::is_alphabetic).to_lowercase();
        let is_packed = runs.get(at + 1).is_some_and(|next| next[0].is_ascii_alphabetic());
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let digits = if is_packed { digits.min(run.len()) } else { digits };
        let starts_zone = gap.contains(['+', '-']) && at > 0 && runs[at - 1][0] != '-';
        match run[0] {
            'a' => is_afternoon = half_of_day(&mut text),
            'z' | 'Z' | 'X' => offset = zone(&mut text),
            'E' => text = rest,
            'M' if !word.is_empty() => {
                month = 1 + MONTHS.iter().position(|it| word.starts_with(it))? as u32;
                text = rest;
            }
            'H' | 'h' | 'k' | 'K' | 'm' | 's' | 'S' if digits == 0 || starts_zone => {}
            letter => {
                let number: u32 = rest[..digits].parse().ok()?;
                match letter {
                    'y' if digits <= 2 && run.len() <= 2 => {
                        year = number + if number < 50 { 2000 } else { 1900 }
                    }
                    'y' => year = number,
                    'M' => month = number,
                    'd' => day = number,
                    'H' | 'K' => hours = number,
                    'h' => hours = if number == 12 { 0 } else { number },
                    'k' => hours = if number == 24 { 0 } else { number },
                    'm' if number < 60 => seconds += 60.0 * f64::from(number),
                    's' if number <= 60 => seconds += f64::from(number),
                    'S' => seconds += f64::from(number) / 10f64.powi(digits as i32),
                    _ => return None,
                }
                text = &rest[digits..];
            }
        }
    }
    hours = match is_afternoon.or_else(|| half_of_day(&mut text)) {
        Some(false) if hours > 12 => return None,
        Some(is_afternoon) => hours % 12 + 12 * u32::from(is_afternoon),
        None => hours,
    };
    let offset = offset.or_else(|| zone(&mut text)).unwrap_or(0);
    let rest = text.trim_matches(|it: char| !it.is_alphanumeric());
    if hours > 24 || !(rest.is_empty() || pattern.contains(&format!("'{rest}'"))) {
        return None;
    }
    let time = ((3600.0 * f64::from(hours) + seconds) * 1e6) as i64 - 60_000_000 * offset;
    let midnight = NaiveDateTime::from(NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day)?);
    let moment = midnight.checked_add_signed(TimeDelta::microseconds(time))?;
    let (start, length) = span_of(moment.year())?;
    Some(tidy(f64::from(moment.year()) + (moment - start).as_seconds_f64() / length))
}

/// When a year starts, and how many seconds it has.
fn span_of(year: i32) -> Option<(NaiveDateTime, f64)> {
    let start = NaiveDate::from_yo_opt(year, 1)?;
    Some((start.into(), 86_400.0 * if start.leap_year() { 366.0 } else { 365.0 }))
}

/// A date has twelve digits, which put it off by less than this many seconds.
const MOST_DRIFT: f64 = 0.17;

/// `2001-07-02 12:00`, without a time or seconds that are zero. It rounds down, so that a threshold
/// between two seconds parts them as it is shown.
pub fn date_text(years: f64) -> Option<String> {
    let (start, length) = span_of(years.floor() as i32).filter(|_| years.is_finite())?;
    let exact = (years - years.floor()) * length;
    // A threshold is rounded twice, and between whole minutes it lies on a half minute.
    let half_minute = (exact / 30.0).round() * 30.0;
    let is_on_it = (exact - half_minute).abs() < 2.0 * MOST_DRIFT;
    let seconds = if is_on_it { half_minute } else { exact + MOST_DRIFT } as i64;
    let text = start.checked_add_signed(TimeDelta::seconds(seconds))?.to_string();
    Some(text.strip_suffix(" 00:00:00").or(text.strip_suffix(":00")).unwrap_or(&text).to_owned())
}

/// The same without the time.
pub fn day_text(years: f64) -> Option<String> {
    Some(date_text(years)?.split(' ').next()?.into())
}

/// The midnight at or before a date.
pub fn start_of_day(years: f64) -> Option<f64> {
    parse(&day_text(years)?, ISO)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_between_two_seconds_is_shown_as_the_first() {
        let text = |second: u32| format!("2024-03-05 15:00:{second:02}");
        for second in 1..29 {
            let [low, high] = [second, second + 1].map(|it| parse(&text(it), ISO).unwrap());
            assert_eq!(date_text(low), Some(text(second)));
            assert_eq!(date_text(tidy(low.midpoint(high))), Some(text(second)));
        }
    }

    #[test]
    fn a_threshold_between_days_is_shown_as_the_day_between() {
        let text = |day: u32| format!("2023-02-{day:02}");
        for day in 2..28 {
            let [low, high] = [day - 1, day + 1].map(|it| parse(&text(it), ISO).unwrap());
            assert_eq!(date_text(tidy(low.midpoint(high))), Some(text(day)));
        }
    }

    #[test]
    fn each_spelling_gives_the_same_moment() {
        // Noon on 2 July is the middle of a year of 365 days.
        for (text, pattern) in [
            ("2001-07-02T12:00:00", ISO),
            ("2001/7/2 12:00", ISO),
            ("02.07.2001 12:00", DAY_FIRST),
            ("2-Jul-2001 12:00", DAY_FIRST),
            ("7/2/2001 12:00:00", MONTH_FIRST),
            ("0107021200", "yyMMddHHmm"),
            ("7/2/2001 12:00:00 PM", MONTH_FIRST),
            ("7/2/2001 9 p.m. +0900", MONTH_FIRST),
            ("2001-07-02T17:30+05:30", ISO),
            ("2001-07-02 07:00:00-05", ISO),
            ("2001-07-02T12:00:00.000Z", ISO),
            ("2001-07-03 12:30 AM GMT+12:30", ISO),
            ("02-07-2001 08-00 EDT", "dd-MM-yyyy HH-mm z"),
            ("Mon, July 2, 2001 12:00 PM", "EEE, MMMM d, yyyy hh:mm a"),
        ] {
            assert_eq!(parse(text, pattern), Some(2001.5), "{text}");
        }
        assert_eq!([parse("2001-02-29", ISO), parse("2001-13-01", ISO)], [None, None]);
        assert_eq!(parse("2001-07-02 12:00 Mars", ISO), None);
        for text in ["2001-07-02", "2024-02-29 23:59", "1999-12-31 00:00:01"] {
            assert_eq!(date_text(parse(text, ISO).unwrap()).unwrap(), text);
        }
    }
}
