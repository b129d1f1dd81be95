//! Cuts text into lexemes. Their values are worked out later, so that a bad escape or a huge
//! number cannot change where a clause ends.

use logos::Logos;

use super::{number, quoted};
use crate::term::Number;

#[derive(Clone, Copy, Default)]
pub(super) struct Mode {
    pub iso: bool,
    /// Quoted text ends with its line, as it always does under `iso`.
    pub one_line_quotes: bool,
}

pub(super) type Lexer<'text> = logos::Lexer<'text, Lexeme>;

#[derive(Logos, Clone, Copy, PartialEq, Eq, Debug)]
#[logos(extras = Mode)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
pub(super) enum Lexeme {
    #[regex(r"[a-z][a-zA-Z0-9_]*", |lexer| extend(lexer, is_alphanumeric))]
    #[regex(r"[-+*/\\^<>=~:.?@#&$]+", |lexer| extend(lexer, is_symbol_char))]
    #[regex(r"[!;]")]
    Name,
    #[regex(r"[A-Z_][a-zA-Z0-9_]*", |lexer| extend(lexer, is_alphanumeric))]
    Variable,
    #[regex(r"[0-9]", digits)]
    Number,
    #[regex(r#"['"`]"#, quotation)]
    Quoted,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token("{")]
    OpenCurly,
    #[token("}")]
    CloseCurly,
    #[token(",")]
    Comma,
    #[token("|")]
    Bar,
    #[token(".", full_stop, priority = 10)]
    End,
    /// A comment, or a space from beyond ASCII.
    #[token("%", line_comment)]
    #[regex(r"/\*[-+*/\\^<>=~:.?@#&$]*", block_comment, priority = 10)]
    Layout,
    #[regex(r"[^\x00-\x7f]", beyond_ascii)]
    Illegal,
    UnclosedQuote,
    UnclosedComment,
}

pub(super) fn is_alphanumeric(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || ('\u{300}'..='\u{36f}').contains(&c)
}

/// Beyond ASCII, the arrows and mathematical signs count, but for the minus sign: like the long
/// dashes it is nearly always a `-` that a word processor changed.
pub fn is_symbol_char(c: char) -> bool {
    matches!(c, '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<'..='@' | '\\' | '^' | '~')
        || matches!(c, '¬' | '±' | '×' | '÷' | '£' | '€' | '°' | '§')
        || matches!(c, '\u{2190}'..='\u{2211}' | '\u{2213}'..='\u{2bff}')
}

fn extend(lexer: &mut Lexer, belongs: fn(char) -> bool) {
    let rest = lexer.remainder();
    if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        lexer.bump(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
    }
}

fn beyond_ascii(lexer: &mut Lexer) -> Lexeme {
    let (lexeme, belongs): (_, fn(char) -> bool) = match lexer.slice().chars().next() {
        Some(c) if c.is_whitespace() || c == '\u{feff}' => return Lexeme::Layout,
        Some(c) if c.is_uppercase() => (Lexeme::Variable, is_alphanumeric),
        Some(c) if c.is_alphabetic() => (Lexeme::Name, is_alphanumeric),
        Some(c) if is_symbol_char(c) => (Lexeme::Name, is_symbol_char),
        _ => return Lexeme::Illegal,
    };
    let rest = lexer.remainder();
    lexer.bump(rest.find(|c| !belongs(c)).unwrap_or(rest.len()));
    lexeme
}

fn digits(lexer: &mut Lexer) {
    lexer.bump(number::length(&lexer.source()[lexer.span().start..], lexer.extras.iso) - 1);
}

fn quotation(lexer: &mut Lexer) -> Lexeme {
    let rest = lexer.remainder();
    let one_line = lexer.extras.iso || lexer.extras.one_line_quotes;
    if let Some(length) = quoted::length(rest, lexer.slice().as_bytes()[0], one_line) {
        lexer.bump(length);
        return Lexeme::Quoted;
    }
    // A full stop that ends the line is left, so that the next clause is not lost.
    let line = rest.lines().next().unwrap_or("").trim_end();
    lexer.bump(line.strip_suffix('.').unwrap_or(line).len());
    Lexeme::UnclosedQuote
}

fn full_stop(lexer: &mut Lexer) -> Lexeme {
    match lexer.remainder().chars().next() {
        Some(next) if !next.is_whitespace() && next != '%' => Lexeme::Name,
        _ => Lexeme::End,
    }
}

fn line_comment(lexer: &mut Lexer) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(['\n', '\r']).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer) -> Lexeme {
    let start = lexer.span().start;
    let (lexeme, end) = match lexer.source()[start + 2..].find("*/") {
        Some(length) => (Lexeme::Layout, start + length + 4),
        None => (Lexeme::UnclosedComment, lexer.source().len()),
    };
    // The pattern may have run past the comment's end, as in `/**/+`.
    match end.checked_sub(lexer.span().end) {
        Some(more) => lexer.bump(more),
        None => *lexer = lexer_at(lexer.source(), end, lexer.extras),
    }
    lexeme
}

pub(super) fn lexer_at(text: &str, offset: usize, mode: Mode) -> Lexer<'_> {
    let mut lexer = Lexeme::lexer_with_extras(text, mode);
    lexer.bump(offset);
    lexer
}

/// Finds the end of a clause in text that grows by whole lines, without going over it again.
pub struct EndFinder {
    iso: bool,
    scanned: usize,
}

impl EndFinder {
    pub fn new(iso: bool) -> EndFinder {
        EndFinder { iso, scanned: 0 }
    }

    /// The offset just past the first end token, or `None` if more text is needed.
    pub fn find(&mut self, text: &str) -> Option<usize> {
        let mut lexer = lexer_at(text, self.scanned, Mode { iso: self.iso, ..Mode::default() });
        while let Some(lexeme) = lexer.next() {
            let span = lexer.span();
            match lexeme {
                Ok(Lexeme::End) => return Some(span.end),
                Ok(Lexeme::UnclosedComment) => return None,
                Ok(Lexeme::UnclosedQuote) if self.may_close(&text[span.start..]) => return None,
                _ => self.scanned = span.end,
            }
        }
        None
    }

    fn may_close(&self, quotation: &str) -> bool {
        let is_continued = |line: &str| line.ends_with('\\');
        quotation.lines().all(is_continued) || !self.iso && !quotation.trim_end().ends_with('.')
    }
}

/// The offset just past the first end token, or `None` if more text is needed.
pub fn clause_end(text: &str) -> Option<usize> {
    EndFinder::new(false).find(text)
}

/// The number that all of `text` spells, after any layout and a sign.
pub fn parse_number(text: &str, iso: bool) -> Option<Number> {
    let mut lexer = lexer_at(text, 0, Mode { iso, ..Mode::default() });
    let mut sign = None;
    loop {
        match (lexer.next()?.ok()?, lexer.slice()) {
            (Lexeme::Layout, _) => {}
            (Lexeme::Name, "-" | "+") if sign.is_none() => sign = Some(lexer.span()),
            (Lexeme::Number, numeral) if lexer.remainder().is_empty() => {
                let number = number::value(numeral, iso)?;
                return match sign.map(|sign| (&text[sign.clone()], sign.end == lexer.span().start))
                {
                    None | Some(("+", true)) => Some(number),
                    Some(("-", touches)) if touches || iso => Some(number::negated(number)),
                    _ => None,
                };
            }
            _ => return None,
        }
    }
}
