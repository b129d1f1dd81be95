//! Dates as years with a fraction, so that they are ordered, evenly spaced and still readable.

use crate::learn::table::data::tidy;

pub const ISO: &str = "yyyy-MM-dd'T'HH:mm:ss.SSS";
pub const DAY_FIRST: &str = "dd/MM/yyyy HH:mm:ss";
pub const MONTH_FIRST: &str = "MM/dd/yyyy HH:mm:ss";

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Whether a text could be a date under one of the three patterns above, and no other thing.
pub fn has_date_form(text: &str) -> bool {
    if text.len() > 40 || !text.contains(|it: char| it.is_ascii_digit()) {
        return false;
    }
    let is_month =
        |part: &str| part.get(..3).is_some_and(|it| MONTHS.contains(&&*it.to_lowercase()));
    let digits = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count();
    let is_short = |part: &str| (1..=2).contains(&part.len()) && digits(part) == part.len();
    let parts: Vec<&str> =
        text.split(['-', '/', '.', ' ', ',']).filter(|it| !it.is_empty()).collect();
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

/// Reads a date by a pattern of Java's `SimpleDateFormat`, as ARFF gives it. Any punctuation stands
/// for any other, the time may be left off, and a time zone is passed over.
pub fn parse(mut text: &str, pattern: &str) -> Option<f64> {
    let letters: Vec<char> =
        pattern.split('\'').step_by(2).collect::<Vec<_>>().join(" ").chars().collect();
    let runs: Vec<&[char]> = letters.chunk_by(|a, b| a == b).collect();
    let (mut year, mut month, mut day, mut hours, mut seconds) = (1970, 1, 1, 0, 0.0);
    for (at, run) in runs.iter().enumerate().filter(|(_, run)| run[0].is_ascii_alphabetic()) {
        text = text.trim_start_matches(|it: char| !it.is_alphanumeric());
        if text.is_empty() && !matches!(run[0], 'y' | 'M' | 'd') {
            break;
        }
        let (word, rest) =
            text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
        let word = word.to_lowercase();
        match run[0] {
            'M' if !word.is_empty() => {
                month = 1 + MONTHS.iter().position(|it| word.starts_with(it))?
            }
            'a' => hours = hours % 12 + if word == "pm" { 12 } else { 0 },
            'E' | 'z' | 'Z' | 'X' => {}
            letter => {
                let is_packed = runs.get(at + 1).is_some_and(|next| next[0].is_ascii_alphabetic());
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                let digits = if is_packed { digits.min(run.len()) } else { digits };
                if digits == 0 && letter == 'S' {
                    break;
                }
                let number: usize = rest[..digits].parse().ok()?;
                match letter {
                    'y' if digits <= 2 && run.len() <= 2 => {
                        year = number + if number < 50 { 2000 } else { 1900 }
                    }
                    'y' => year = number,
                    'M' => month = number,
                    'd' => day = number,
                    'H' | 'h' | 'k' | 'K' => hours = number,
                    'm' => seconds += 60.0 * number as f64,
                    's' => seconds += number as f64,
                    'S' => seconds += number as f64 / 10f64.powi(digits as i32),
                    _ => return None,
                }
                text = &rest[digits..];
                continue;
            }
        }
        text = rest;
    }
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let lengths = [31, 28 + usize::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    if !(1..=*lengths.get(month.checked_sub(1)?)?).contains(&day) || hours > 24 {
        return None;
    }
    let days = lengths[..month - 1].iter().sum::<usize>() + day - 1;
    let days = days as f64 + (hours as f64 + seconds / 3600.0) / 24.0;
    Some(tidy(year as f64 + days / lengths.iter().sum::<usize>() as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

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
            ("Mon, July 2, 2001 12:00 PM", "EEE, MMMM d, yyyy hh:mm a"),
        ] {
            assert_eq!(parse(text, pattern), Some(2001.5), "{text}");
        }
        assert_eq!([parse("2001-02-29", ISO), parse("2001-13-01", ISO)], [None, None]);
    }
}
