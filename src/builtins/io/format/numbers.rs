//! Numbers with a given number of digits.

use dashu_int::IBig;

use crate::term::{Cell, Heap, Number, Result};

/// A float has no more digits than this that are not zero.
const MOST_DIGITS: usize = 1100;

pub fn integer(heap: &Heap, term: Cell) -> Result<IBig> {
    match heap.as_number(term) {
        Some(Number::Int(value)) => Ok(value.into()),
        Some(Number::Big(value)) => Ok(value),
        _ => Err(heap.mismatch("integer", term)),
    }
}

/// `value` with a point before its last `decimals` digits, and perhaps commas between thousands.
pub fn decimal(value: &IBig, decimals: usize, is_grouped: bool) -> String {
    let signed = value.to_string();
    let (sign, digits) = signed.split_at(usize::from(signed.starts_with('-')));
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut text = sign.to_string();
    for (index, digit) in whole.char_indices() {
        if is_grouped && index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    if decimals > 0 { text + "." + fraction } else { text }
}

/// As C's `%f`, `%e` or `%g`, by `letter`.
pub fn float(number: &Number, letter: char, digits: usize) -> String {
    let value = number.to_f64();
    let point = if digits > 0 { "." } else { "" };
    let (exact, zeros) = (digits.min(MOST_DIGITS), "0".repeat(digits.saturating_sub(MOST_DIGITS)));
    match (letter, number) {
        ('f', Number::Int(whole)) => format!("{whole}{point}{}", "0".repeat(digits)),
        ('f', Number::Big(whole)) => format!("{whole}{point}{}", "0".repeat(digits)),
        _ if !value.is_finite() => value.to_string().to_lowercase(),
        ('f', _) => format!("{value:.exact$}{zeros}"),
        ('e', _) => {
            let (mantissa, exponent) = scientific(value, exact);
            format!("{mantissa}{zeros}e{exponent:+03}")
        }
        _ => general(value, exact.max(1)),
    }
}

fn scientific(value: f64, digits: usize) -> (String, i32) {
    let text = format!("{value:.digits$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), exponent.parse().unwrap_or(0))
}

fn general(value: f64, significant: usize) -> String {
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .to_string()
    };
    match scientific(value, significant - 1) {
        (_, exponent) if (-4..significant as i32).contains(&exponent) => {
            trim(&format!("{value:.*}", (significant as i32 - 1 - exponent) as usize))
        }
        (mantissa, exponent) => format!("{}e{exponent:+03}", trim(&mantissa)),
    }
}
