//! Reads clauses from text, one at a time, so that `op/3` can act on the next.

use std::borrow::Cow;
use std::ops::Range;

use lalrpop_util::ParseError;

use super::brackets::ClauseParser;
use super::builder::{Builder, Fault, Stacks};
use super::diagnose::{self, Clause};
use super::lexer::{Mode, lexer_at};
use super::token::{Tokens, converted};
use super::{Syntax, SyntaxError};
use crate::term::{Atom, Cell, Heap, Term, Text};

/// How many times one clause is read again.
const MOST_WRAPPED_COMMENTS: usize = 16;

#[derive(Clone, Debug)]
pub struct ReadTerm {
    pub term: Cell,
    pub span: Range<usize>,
    /// The named variables, in order.
    pub variables: Vec<Variable>,
    pub warnings: Vec<SyntaxError>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Text,
    pub cell: Cell,
    pub occurrences: usize,
    /// Its first occurrence.
    pub span: Range<usize>,
}

pub struct Reader<'text> {
    text: &'text str,
    offset: usize,
    needs_full_stop: bool,
    /// The clause before, if it was a rule.
    previous_rule: Option<Range<usize>>,
    tokens: Tokens,
    stacks: Stacks,
}

impl<'text> Reader<'text> {
    /// For a source file, whose first line is skipped if it starts with `#`.
    pub fn for_source(text: &'text str) -> Reader<'text> {
        let comment = text.lines().next().filter(|_| text.starts_with('#'));
        Reader { offset: comment.map_or(0, str::len), ..Reader::new(text) }
    }

    pub fn new(text: &'text str) -> Reader<'text> {
        let script_line = text.lines().next().filter(|_| text.starts_with("#!"));
        Reader {
            text,
            offset: script_line.map_or(0, str::len),
            needs_full_stop: true,
            previous_rule: None,
            tokens: Tokens::default(),
            stacks: Stacks::default(),
        }
    }

    /// Where the next clause will be looked for.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The next clause, or `None` at the end. After an error, reading goes on with the next.
    pub fn read(
        &mut self,
        heap: &mut Heap,
        syntax: &Syntax,
    ) -> Option<Result<ReadTerm, SyntaxError>> {
        let start = self.offset;
        let mode = Mode { iso: heap.iso, one_line_quotes: false };
        self.scan(start, mode, heap, syntax);
        let result = self.parse(heap, syntax)?;
        // A quotation that spans lines in a faulty clause has most likely swallowed good ones.
        if result.is_err() && !heap.iso && self.tokens.long_quote.is_some() {
            let (offset, quote) = (self.offset, self.tokens.long_quote);
            self.scan(start, Mode { one_line_quotes: true, ..mode }, heap, syntax);
            match self.tokens.error.take() {
                Some(error) if Some(error.span.start) == quote => return Some(Err(error)),
                _ => self.offset = offset,
            }
        }
        Some(result)
    }

    /// As `read`, for a program: it also catches the slips that parse, but not as was meant.
    pub fn read_clause(
        &mut self,
        heap: &mut Heap,
        syntax: &Syntax,
    ) -> Option<Result<ReadTerm, SyntaxError>> {
        loop {
            let (start, is_second_look) = (self.offset, !self.tokens.ignored.is_empty());
            let result = self.read(heap, syntax)?.and_then(|read| self.check(heap, syntax, read));
            // Read again without the stray line, or its full stop would cut the clause in two.
            if let Err(error) = &result
                && error.message == diagnose::WRAPPED_COMMENT
                && self.tokens.ignored.len() < MOST_WRAPPED_COMMENTS
            {
                self.tokens.ignored.push(error.span.clone());
                self.offset = start;
                return Some(result);
            }
            self.tokens.ignored.clear();
            if result.is_err() || !is_second_look {
                return Some(result);
            }
        }
    }

    fn check(
        &mut self,
        heap: &Heap,
        syntax: &Syntax,
        mut read: ReadTerm,
    ) -> Result<ReadTerm, SyntaxError> {
        let previous_rule = self.previous_rule.take();
        let is_suspect = match heap.view(read.term) {
            Term::Compound(Atom::COMMA | Atom::SEMICOLON, [_, _]) => true,
            Term::Compound(Atom::COLON, [module, _]) => module.is_compound(),
            Term::Compound(Atom::NECK, [_, _]) => {
                self.previous_rule = Some(read.span.clone());
                false
            }
            Term::Compound(Atom::NECK | Atom::QUERY | Atom::GRAMMAR_ARROW, _) => false,
            _ => {
                let stranded = |rule| diagnose::stranded_goal(self.text, rule, read.span.start);
                read.warnings.extend(previous_rule.and_then(stranded));
                false
            }
        };
        is_suspect.then(|| self.clause(syntax).not_a_clause()).flatten().map_or(Ok(read), Err)
    }

    fn scan(&mut self, start: usize, mode: Mode, heap: &mut Heap, syntax: &Syntax) {
        let mut lexer = lexer_at(self.text, start, mode);
        self.tokens.scan(&mut lexer, heap, syntax);
        self.offset = self.tokens.end.as_ref().map_or(self.text.len(), |end| end.end);
        // Spans must stay true, so only conversions that keep the length apply here.
        if let Cow::Owned(clause) = converted(&self.text[start..self.offset], syntax)
            && clause.len() == self.offset - start
        {
            let padded = " ".repeat(start) + &clause;
            self.tokens.scan(&mut lexer_at(&padded, start, mode), heap, syntax);
        }
    }

    fn parse(&mut self, heap: &mut Heap, syntax: &Syntax) -> Option<Result<ReadTerm, SyntaxError>> {
        if let Some(error) = self.tokens.error.take() {
            return Some(Err(error));
        }
        let Tokens { list, end, .. } = &self.tokens;
        let (Some(first), Some(last)) = (list.first(), list.last()) else {
            return end.clone().map(|end| Err(diagnose::lone_full_stop(end)));
        };
        let span = first.span.start..end.as_ref().unwrap_or(&last.span).end;
        let mut builder = Builder::new(heap, &syntax.operators, list, &mut self.stacks);
        let kinds = list.iter().enumerate().map(|(index, token)| Ok(((), (token.kind, index), ())));
        let parsed = match builder.flat_fact() {
            Some(fact) => fact.map_err(ParseError::from),
            None => ClauseParser::new().parse(&mut builder, kinds),
        };
        let fault = match parsed {
            Ok(_) if end.is_none() && self.needs_full_stop => Fault::Unfinished,
            Ok(term) => {
                let variables = std::mem::take(&mut self.tokens.variables);
                let warnings = std::mem::take(&mut self.tokens.warnings);
                return Some(Ok(ReadTerm { term, span, variables, warnings }));
            }
            Err(ParseError::User { error }) => error,
            Err(ParseError::UnrecognizedToken { token, .. } | ParseError::ExtraToken { token }) => {
                Fault::Unexpected(token.1.1)
            }
            Err(_) => Fault::Unfinished,
        };
        Some(Err(self.clause(syntax).explain(fault)))
    }

    fn clause<'a>(&'a self, syntax: &'a Syntax) -> Clause<'a> {
        let Tokens { list, end, .. } = &self.tokens;
        Clause { text: self.text, tokens: list, end: end.clone(), operators: &syntax.operators }
    }
}

/// The one term in `text`, whose final full stop is optional.
pub fn parse_term(heap: &mut Heap, syntax: &Syntax, text: &str) -> Result<ReadTerm, SyntaxError> {
    let mut reader = Reader { offset: 0, needs_full_stop: false, ..Reader::new(text) };
    let nothing = || Err(SyntaxError::new("end_of_file", "there is no term here", 0..text.len()));
    let term = reader.read(heap, syntax).unwrap_or_else(nothing)?;
    let rest = reader.offset()..text.len();
    match reader.read(heap, syntax) {
        None => Ok(term),
        Some(_) => {
            Err(SyntaxError::new("end_of_clause_expected", "text follows the full stop", rest))
        }
    }
}
