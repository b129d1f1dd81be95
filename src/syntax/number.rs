//! Numbers as text, in both directions.

use std::fmt::Write;

use dashu_int::IBig;

use super::quoted::{Escape, escape};
use crate::term::{Number, Text};

/// The length of the numeral at the start of `text`, which starts with a digit.
pub(super) fn length(text: &str, iso: bool) -> usize {
    let bytes = text.as_bytes();
    let is_digit = |at: usize, radix| bytes.get(at).is_some_and(|&b| char::from(b).is_digit(radix));
    let digits_from = |mut at: usize, radix| {
        while is_digit(at, radix) || !iso && bytes.get(at) == Some(&b'_') && is_digit(at + 1, radix)
        {
            at += 1;
        }
        at
    };
    if let Some((_, length)) = character_code(text, iso) {
        return length;
    }
    if let Some((radix, start)) = radix_prefix(text, iso) {
        return digits_from(start, radix);
    }
    let mut end = digits_from(0, 10);
    let has_fraction = bytes.get(end) == Some(&b'.') && is_digit(end + 1, 10);
    if has_fraction {
        end = digits_from(end + 1, 10);
        if !iso && (text[end..].starts_with("Inf") || text[end..].starts_with("NaN")) {
            return end + 3;
        }
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) && (has_fraction || !iso) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if is_digit(exponent, 10) {
            end = digits_from(exponent, 10);
        }
    }
    end
}

/// The character and the length of a numeral such as `0'a`.
fn character_code(text: &str, iso: bool) -> Option<(char, usize)> {
    let rest = text.strip_prefix("0'")?;
    match rest.chars().next()? {
        '\\' => match escape(&rest[1..], iso) {
            (Escape::Char(c), length) => Some((c, 3 + length)),
            _ => None,
        },
        '\'' if rest.starts_with("''") => Some(('\'', 4)),
        c if iso && (c == '\'' || c.is_control()) => None,
        c => Some((c, 2 + c.len_utf8())),
    }
}

/// The radix of a numeral such as `0xff` or `16'ff`, and where its digits start.
fn radix_prefix(text: &str, iso: bool) -> Option<(u32, usize)> {
    let (radix, start) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, 2),
        [b'0', b'o', ..] => (8, 2),
        [b'0', b'b', ..] => (2, 2),
        [_, b'\'', ..] if !iso => (text[..1].parse().ok()?, 2),
        [_, _, b'\'', ..] if !iso => (text[..2].parse().ok()?, 3),
        _ => return None,
    };
    let is_valid =
        (2..=36).contains(&radix) && text[start..].starts_with(|c: char| c.is_digit(radix));
    is_valid.then_some((radix, start))
}

/// The value of a whole numeral, unless it is too large for a float.
pub(super) fn value(numeral: &str, iso: bool) -> Option<Number> {
    if let Ok(small) = numeral.parse() {
        return Some(Number::Int(small));
    }
    if let Some((c, _)) = character_code(numeral, iso) {
        return Some(Number::Int(c as i64));
    }
    let digits: Text = numeral.chars().filter(|&c| c != '_').collect();
    match radix_prefix(&digits, iso) {
        Some((radix, start)) => {
            IBig::from_str_radix(&digits[start..], radix).ok().map(Number::from)
        }
        None if digits.ends_with("Inf") => Some(Number::Float(f64::INFINITY)),
        None if digits.ends_with("NaN") => Some(Number::Float(f64::NAN)),
        None if digits.contains(['.', 'e', 'E']) => {
            digits.parse().ok().filter(|float: &f64| float.is_finite()).map(Number::Float)
        }
        None => digits.parse::<IBig>().ok().map(Number::from),
    }
}

pub(super) fn negated(number: Number) -> Number {
    match number {
        Number::Int(value) => {
            value.checked_neg().map_or_else(|| (-IBig::from(value)).into(), Number::Int)
        }
        Number::Big(value) => (-value).into(),
        Number::Float(value) => Number::Float(-value),
    }
}

/// The shortest text that reads back as `number`.
pub fn format_number(number: &Number) -> Text {
    let mut text = Text::default();
    let _ = match number {
        Number::Int(value) => write!(text, "{value}"),
        Number::Big(value) => write!(text, "{value}"),
        Number::Float(value) => write_float(&mut text, *value),
    };
    text
}

fn write_float(text: &mut Text, value: f64) -> std::fmt::Result {
    if value.is_nan() {
        return write!(text, "1.5NaN");
    }
    if value.is_infinite() {
        return write!(text, "{:.1}Inf", value.signum());
    }
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        return write!(text, "{value:?}");
    }
    let scientific = format!("{value:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let fraction = if mantissa.contains('.') { "" } else { ".0" };
    write!(text, "{mantissa}{fraction}e{:+}", exponent.parse().unwrap_or(0))
}
