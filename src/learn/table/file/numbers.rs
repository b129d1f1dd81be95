//! Numbers as people write them: with a decimal point or comma, and perhaps in groups of three.

#[derive(Clone, Copy, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub const ALL: [Decimal; 2] = [Decimal::Point, Decimal::Comma];

    pub fn name(self) -> &'static str {
        if self == Decimal::Point { "point" } else { "comma" }
    }
}

/// What stands for a missing value in a column of numbers, in any letter case.
pub fn is_not_available(text: &str) -> bool {
    ["na", "n/a", "#n/a", "nan", "null", "-"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn infinity(text: &str) -> Option<f64> {
    let (sign, word) = text.strip_prefix('-').map_or((1.0, text), |word| (-1.0, word));
    let is_infinite = ["inf", "infinity", "∞"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(word.trim_start_matches('+')));
    is_infinite.then_some(sign * f64::INFINITY)
}

/// Whether digits start with a zero that a number would not have, as `007` does.
pub fn is_padded(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}

pub fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (sign, digits) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(digits) => (-1.0, digits),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == mark) {
        return None;
    }
    let is_spacer = |it: char| it == other || it == '\'' || it == '\u{2019}' || it.is_whitespace();
    let number: f64 = if digits.contains(|it| it == ',' || is_spacer(it)) {
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let groups: Vec<&str> = whole.split(is_spacer).collect();
        let is_group = |it: &&str| it.len() == 3 && it.bytes().all(|it| it.is_ascii_digit());
        let leads_well = (1..=3).contains(&groups[0].len()) && !whole.starts_with('0');
        (groups.len() == 1 || (leads_well && groups[1..].iter().all(is_group))).then_some(())?;
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{}{point}{fraction}", groups.concat()).parse().ok()?
    } else {
        digits.parse().ok()?
    };
    number.is_finite().then_some(sign * number + 0.0)
}

/// Whether it is a number in either style.
pub fn is_number(text: &str) -> bool {
    parse(text, Decimal::Point).or_else(|| parse(text, Decimal::Comma)).is_some()
}

#[cfg(test)]
mod tests {
    use super::Decimal::{Comma, Point};
    use super::parse;

    #[test]
    fn each_style_reads_its_own_marks() {
        for (text, point, comma) in [
            ("12", Some(12.0), Some(12.0)),
            ("-1.5e2", Some(-150.0), None),
            ("1,5", None, Some(1.5)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,234", None, Some(0.234)),
            ("1.234,5", None, Some(1234.5)),
            ("1 234", Some(1234.0), Some(1234.0)),
            ("1.2.3", None, None),
            ("inf", None, None),
            ("1e999", None, None),
        ] {
            assert_eq!((parse(text, Point), parse(text, Comma)), (point, comma), "{text}");
        }
    }
}
