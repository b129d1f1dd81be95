//! The tokens of one clause, with their values on the heap.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lexer::{Lexeme, Lexer, lexer_at};
use super::{DoubleQuotes, Syntax, SyntaxError, Variable, characters, number, quoted};
use crate::term::{Atom, Cell, Heap, Number, Text};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// A name, a variable, a number or quoted text.
    Word,
    /// A name whose arguments follow.
    Functor,
    Open,
    Close,
    OpenList,
    CloseList,
    OpenCurly,
    CloseCurly,
    Comma,
    Bar,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub value: Cell,
    /// Whether it can be an operator.
    pub is_name: bool,
    pub span: Range<usize>,
}

impl Token {
    pub fn name(&self) -> Option<Atom> {
        self.value.as_atom().filter(|_| self.is_name)
    }
}

/// Beyond this many variables in a clause, they are found by hashing.
const FEW_VARIABLES: usize = 16;

#[derive(Default)]
pub(super) struct Tokens {
    pub list: Vec<Token>,
    pub variables: Vec<Variable>,
    later_variables: FxHashMap<Text, usize>,
    pub warnings: Vec<SyntaxError>,
    /// The first lexeme that had no value.
    pub error: Option<SyntaxError>,
    /// The full stop.
    pub end: Option<Range<usize>>,
    /// Where the first quotation that spans lines opens.
    pub long_quote: Option<usize>,
    /// Lines to pass over, as if they were comments.
    pub ignored: Vec<Range<usize>>,
}

impl Tokens {
    /// Takes the tokens up to the next full stop.
    pub fn scan(&mut self, lexer: &mut Lexer, heap: &mut Heap, syntax: &Syntax) {
        self.list.clear();
        self.variables.clear();
        self.later_variables.clear();
        self.warnings.clear();
        (self.error, self.end, self.long_quote) = (None, None, None);
        while let Some(lexeme) = lexer.next() {
            let span = lexer.span();
            if let Some(line) = self.ignored.iter().find(|line| line.contains(&span.start)) {
                *lexer = lexer_at(lexer.source(), line.end, lexer.extras);
                continue;
            }
            let (kind, value) = match lexeme.unwrap_or(Lexeme::Illegal) {
                Lexeme::Layout => continue,
                Lexeme::End => return self.end = Some(span),
                Lexeme::Open => {
                    self.mark_functor(span.start, syntax);
                    (Kind::Open, Cell::NIL)
                }
                Lexeme::CloseList if self.close_name(Kind::OpenList, span.end) => continue,
                Lexeme::CloseCurly if self.close_name(Kind::OpenCurly, span.end) => continue,
                Lexeme::Close if !heap.iso && self.close_empty_arguments(span.end) => continue,
                Lexeme::Close => (Kind::Close, Cell::NIL),
                Lexeme::OpenList => (Kind::OpenList, Cell::NIL),
                Lexeme::CloseList => (Kind::CloseList, Cell::NIL),
                Lexeme::OpenCurly => (Kind::OpenCurly, Atom::CURLY.into()),
                Lexeme::CloseCurly => (Kind::CloseCurly, Cell::NIL),
                Lexeme::Comma => (Kind::Comma, Atom::COMMA.into()),
                Lexeme::Bar => (Kind::Bar, Atom::BAR.into()),
                word => {
                    if let Err(error) = self.word(word, lexer.slice(), span, heap, syntax) {
                        self.error.get_or_insert(error);
                    }
                    continue;
                }
            };
            let is_name = matches!(kind, Kind::Comma | Kind::Bar);
            self.list.push(Token { kind, value, is_name, span });
        }
    }

    /// Reads `name()` as the atom, which is what it means as a goal or a head in SWI-Prolog.
    fn close_empty_arguments(&mut self, end: usize) -> bool {
        let [.., name @ Token { kind: Kind::Functor, .. }, Token { kind: Kind::Open, .. }] =
            &mut self.list[..]
        else {
            return false;
        };
        (name.kind, name.is_name, name.span.end) = (Kind::Word, false, end);
        self.list.pop();
        true
    }

    fn word(
        &mut self,
        lexeme: Lexeme,
        text: &str,
        mut span: Range<usize>,
        heap: &mut Heap,
        syntax: &Syntax,
    ) -> Result<(), SyntaxError> {
        let start = span.start;
        let atom = |name: &str| {
            let full =
                |_| SyntaxError::new("too_many_atoms", "the atom table is full", start..start);
            Atom::try_new(name).map(Cell::atom).map_err(full)
        };
        let mut is_name = lexeme == Lexeme::Name;
        let value = match lexeme {
            Lexeme::Name => atom(text)?,
            Lexeme::Variable => self.variable(text, span.clone(), heap),
            Lexeme::Number => {
                let number = self.number(text, &mut span, heap.iso, syntax)?;
                heap.number(&number)
            }
            Lexeme::Quoted => {
                if text.contains('\n') {
                    self.long_quote.get_or_insert(start);
                }
                let content = quoted::unquote(text, start, heap.iso, &mut self.warnings)?;
                match (text.as_bytes()[0], syntax.double_quotes) {
                    (b'\'', _) | (b'"', DoubleQuotes::Atom) => {
                        is_name = true;
                        atom(&content)?
                    }
                    (b'"', DoubleQuotes::String) => heap.string(&content),
                    (b'"', DoubleQuotes::Chars) => heap.chars(&content),
                    _ => heap.codes(&content),
                }
            }
            _ => return Err(characters::bad_lexeme(lexeme, text, start)),
        };
        self.list.push(Token { kind: Kind::Word, value, is_name, span });
        Ok(())
    }

    /// The value of a numeral, which takes in the minus sign before it, if it has one.
    fn number(
        &mut self,
        numeral: &str,
        span: &mut Range<usize>,
        iso: bool,
        syntax: &Syntax,
    ) -> Result<Number, SyntaxError> {
        let number = number::value(numeral, iso).ok_or_else(|| {
            SyntaxError::new("illegal_number", "this number is too large for a float", span.clone())
        })?;
        match self.list.last() {
            Some(sign)
                if sign.name() == Some(Atom::MINUS)
                    && (iso || sign.span.end == span.start && sign.span.len() == 1)
                    && !self.last_follows_operand(syntax) =>
            {
                span.start = sign.span.start;
                self.list.pop();
                Ok(number::negated(number))
            }
            _ => Ok(number),
        }
    }

    fn variable(&mut self, name: &str, span: Range<usize>, heap: &mut Heap) -> Cell {
        if name == "_" {
            return heap.new_var();
        }
        let early = self.variables.iter().take(FEW_VARIABLES).position(|known| known.name == name);
        if let Some(index) = early.or_else(|| self.later_variables.get(name).copied()) {
            self.variables[index].occurrences += 1;
            return self.variables[index].cell;
        }
        if self.variables.len() >= FEW_VARIABLES {
            self.later_variables.insert(name.into(), self.variables.len());
        }
        let cell = heap.new_var();
        self.variables.push(Variable { name: name.into(), cell, occurrences: 1, span });
        cell
    }

    /// Makes an atom of `[]` or `{}`, if the last token is the `open` bracket.
    fn close_name(&mut self, open: Kind, end: usize) -> bool {
        let Some(last) = self.list.last_mut().filter(|last| last.kind == open) else {
            return false;
        };
        (last.kind, last.is_name, last.span.end) = (Kind::Word, true, end);
        true
    }

    /// A name that touches a `(` is a functor, unless it is an infix operator, as in `X=(a,b)`.
    fn mark_functor(&mut self, open: usize, syntax: &Syntax) {
        let is_functor = self
            .list
            .last()
            .is_some_and(|last| last.kind == Kind::Word && last.is_name && last.span.end == open);
        if is_functor && !self.last_follows_operand(syntax) {
            let last = self.list.len() - 1;
            self.list[last].kind = Kind::Functor;
        }
    }

    /// Whether the last token is an infix operator with an operand before it.
    fn last_follows_operand(&self, syntax: &Syntax) -> bool {
        let roles = |token: &Token| token.name().map(|name| syntax.operators.roles(name));
        let ends_operand = |token: &Token| {
            matches!(token.kind, Kind::Word | Kind::Close | Kind::CloseList | Kind::CloseCurly)
        };
        let is_operator = |token: &Token| {
            roles(token).is_some_and(|roles| roles.prefix.is_some() || roles.infix.is_some())
        };
        let [earlier @ .., previous, last] = &self.list[..] else { return false };
        if !ends_operand(previous) || roles(last).is_none_or(|roles| roles.infix.is_none()) {
            return false;
        }
        // An infix operator with no operand before it is an atom, as in `[* - 1]`.
        !is_operator(previous)
            || roles(previous).is_some_and(|roles| roles.prefix.is_none())
                && !earlier.last().is_some_and(ends_operand)
    }
}

/// `text` with the character conversions applied to all but its quotations.
pub(super) fn converted<'text>(text: &'text str, syntax: &Syntax) -> Cow<'text, str> {
    if !syntax.char_conversion || syntax.conversions.is_empty() {
        return text.into();
    }
    let mut result = String::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let is_quote = matches!(c, '\'' | '"' | '`') && !result.ends_with('0');
        result.push(syntax.conversions.get(&c).copied().unwrap_or(c));
        if is_quote && let Some(length) = quoted::length(rest, c as u8, false) {
            result.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    result.into()
}
