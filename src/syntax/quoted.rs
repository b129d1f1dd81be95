//! Quoted text and its escapes, in both directions.

use std::borrow::Cow;
use std::fmt::Write;

use super::SyntaxError;

const CONTROLS: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
];

/// How far `text`, which follows an opening quote, runs to the end of the closing one.
pub(super) fn length(text: &str, quote: u8, one_line: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 0;
    loop {
        at += match *bytes.get(at)? {
            b'\\' => 1 + escape(&text[at + 1..], false).1,
            b'\n' if one_line => return None,
            byte if byte != quote => 1,
            _ if bytes.get(at + 1) == Some(&quote) => 2,
            _ => return Some(at + 1),
        };
    }
}

pub(super) enum Escape {
    Char(char),
    /// A line that is continued.
    Nothing,
    Unknown,
    NoSuchCharacter,
}

/// The meaning and the length of the escape at the start of `text`, which follows a backslash.
pub(super) fn escape(text: &str, iso: bool) -> (Escape, usize) {
    let code = |digits: &str, radix| {
        let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
        character.map_or(Escape::NoSuchCharacter, Escape::Char)
    };
    let numeric = |start: usize, radix| {
        let end =
            text[start..].find(|c: char| !c.is_digit(radix)).map_or(text.len(), |n| start + n);
        let is_closed = text[end..].starts_with('\\');
        if end == start || iso && !is_closed {
            return (Escape::Unknown, 0);
        }
        (code(&text[start..end], radix), end + usize::from(is_closed))
    };
    let unicode = |width: usize| match text.get(1..=width) {
        Some(hex) if hex.bytes().all(|byte| byte.is_ascii_hexdigit()) => (code(hex, 16), 1 + width),
        _ => (Escape::Unknown, 0),
    };
    match text.chars().next() {
        Some(c @ ('\\' | '\'' | '"' | '`')) => (Escape::Char(c), 1),
        Some('\n') => (Escape::Nothing, 1),
        Some('\r') if text.starts_with("\r\n") => (Escape::Nothing, 2),
        Some('0'..='7') => numeric(0, 8),
        Some('x') => numeric(1, 16),
        Some('e') if !iso => (Escape::Char('\x1b'), 1),
        Some('s') if !iso => (Escape::Char(' '), 1),
        Some('c') if !iso => (Escape::Nothing, text.len() - text[1..].trim_start().len()),
        Some('u') if !iso => unicode(4),
        Some('U') if !iso => unicode(8),
        letter => match CONTROLS.iter().find(|control| Some(control.0) == letter) {
            Some(&(_, control)) => (Escape::Char(control), 1),
            None => (Escape::Unknown, 0),
        },
    }
}

/// What `token`, a quotation that starts at `offset` in the source, stands for.
pub(super) fn unquote<'text>(
    token: &'text str,
    offset: usize,
    iso: bool,
    warnings: &mut Vec<SyntaxError>,
) -> Result<Cow<'text, str>, SyntaxError> {
    let quote = token.as_bytes()[0];
    let mut rest = &token[1..token.len() - 1];
    if rest.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != quote && byte != b'\\') {
        return Ok(rest.into());
    }
    let mut text = String::with_capacity(rest.len());
    while let Some(c) = rest.chars().next() {
        let start = offset + token.len() - 1 - rest.len();
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => {
                let (meaning, length) = escape(rest, iso);
                match meaning {
                    Escape::Char(c) => text.push(c),
                    Escape::Nothing => {}
                    Escape::Unknown if iso => return Err(unknown_escape(start, rest)),
                    Escape::Unknown => {
                        warnings.push(unknown_escape(start, rest));
                        text.push('\\');
                    }
                    Escape::NoSuchCharacter => {
                        let span = start..start + 1 + length;
                        let message = "no character has this code";
                        return Err(SyntaxError::new("illegal_character_code", message, span));
                    }
                }
                rest = &rest[length..];
            }
            '\r' if rest.starts_with('\n') => {}
            _ if c == char::REPLACEMENT_CHARACTER || iso && c.is_ascii_control() => {
                return Err(super::characters::illegal_character(c, start));
            }
            _ => {
                text.push(c);
                if c == char::from(quote) {
                    rest = rest.strip_prefix(c).unwrap_or(rest);
                }
            }
        }
    }
    Ok(text.into())
}

fn unknown_escape(start: usize, rest: &str) -> SyntaxError {
    let letter = rest.chars().next().unwrap_or(' ');
    let message = format!("`\\{letter}` is not an escape sequence");
    SyntaxError::new("undefined_char_escape", message, start..start + 1)
        .label("a backslash starts an escape")
        .help("write `\\\\` for the backslash itself")
}

/// Appends `text` between quotes, escaped so that it reads back.
pub(super) fn enquote(out: &mut String, text: &str, quote: char, iso: bool) {
    out.push(quote);
    for c in text.chars() {
        if c == quote || c == '\\' {
            out.extend([if iso { c } else { '\\' }, c]);
        } else if !c.is_control() && c != char::REPLACEMENT_CHARACTER {
            out.push(c);
        } else if let Some(&(letter, _)) = CONTROLS.iter().find(|control| control.1 == c) {
            out.extend(['\\', letter]);
        } else if iso {
            let _ = write!(out, "\\{:o}\\", u32::from(c));
        } else {
            let _ = write!(out, "\\x{:X}\\", u32::from(c));
        }
    }
    out.push(quote);
}
