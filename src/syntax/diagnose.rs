//! Turns a fault into its likely cause and the mend, from the mistakes that beginners make.

use std::ops::Range;

use super::builder::Fault;
use super::token::{Kind, Token};
use super::{Operators, SyntaxError};
use crate::term::Atom;

pub(super) const WRAPPED_COMMENT: &str = "a comment has wrapped onto the next line";

/// A fact that is indented under a rule, as the rule's next goal would be.
pub(super) fn stranded_goal(text: &str, rule: Range<usize>, fact: usize) -> Option<SyntaxError> {
    let indent = |at: usize| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then_some(at - before.len())
    };
    let is_next_line = text[rule.end..fact].matches('\n').count() == 1;
    (is_next_line && indent(fact)? > indent(rule.start)?).then(|| {
        let message = "this full stop ends the rule, so the next line is read as a fact";
        SyntaxError::new("not_a_clause", message, rule.end - 1..rule.end)
            .label("was a comma meant?")
            .help("write a comma if the rule goes on; if not, do not indent the next line")
    })
}

pub(super) fn lone_full_stop(span: Range<usize>) -> SyntaxError {
    SyntaxError::new("end_of_clause", "a full stop with no clause before it", span)
        .help("delete it")
}

/// A clause of at least one token.
pub(super) struct Clause<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub end: Option<Range<usize>>,
    pub operators: &'a Operators,
}

impl Clause<'_> {
    pub fn explain(&self, fault: Fault) -> SyntaxError {
        if let Some(error) = self.unbalanced().or_else(|| self.missing_feature()) {
            return error;
        }
        let last = self.tokens.len() - 1;
        match fault {
            Fault::OperatorExpected(left, right) => self.side_by_side(left, right),
            Fault::OperandExpected(at) if at == last && self.tokens[at].kind == Kind::Comma => self
                .error("end_of_clause", "the clause ends straight after a comma", at)
                .help("delete the comma, or add the goal that should follow it"),
            Fault::OperandExpected(at) => {
                let message = format!("`{}` has nothing on its right", self.excerpt(at));
                self.error("operand_expected", message, at).label("a term should follow this")
            }
            Fault::Unexpected(at) => {
                let message = format!("`{}` cannot stand here", self.excerpt(at));
                let error = self.error("cannot_start_term", message, at);
                match at.checked_sub(1).map(|previous| self.tokens[previous].kind) {
                    Some(Kind::Open) if self.tokens[at].kind == Kind::Close => {
                        error.help("a name with no arguments takes no brackets")
                    }
                    Some(Kind::Comma) => {
                        error.help("add the missing term, or delete the extra comma")
                    }
                    Some(Kind::Word | Kind::Close | Kind::CloseList) => {
                        error.help("a list has one term after its `|`, as in `[A, B | Rest]`")
                    }
                    _ => error.label("a term is missing before this"),
                }
            }
            Fault::PriorityClash(at) => self.priority_clash(at),
            Fault::BareOperator(at) => {
                let name = self.excerpt(at);
                self.error("operator_clash", format!("the operator `{name}` lacks an operand"), at)
                    .help(format!("to use it as an atom, write `({name})`"))
            }
            Fault::Unfinished => self.missing_full_stop(last, "end_of_file"),
        }
    }

    /// A constraint without its library, or a dict.
    fn missing_feature(&self) -> Option<SyntaxError> {
        let has_range = (0..self.tokens.len()).any(|at| self.excerpt(at) == "..");
        let is_constraint = |text: &str| match text.strip_prefix('#') {
            Some(rest) => rest.starts_with(['=', '\\', '<', '>', '/']),
            None => has_range && ["in", "ins"].contains(&text),
        };
        let found = self.tokens.iter().enumerate().find_map(|(at, token)| {
            let is_operator = |name| self.operators.roles(name).infix.is_some();
            if token.name().is_some_and(|name| !is_operator(name))
                && is_constraint(self.excerpt(at))
            {
                let message = format!("`{}` is an operator of library(clpfd)", self.excerpt(at));
                let help = "add `:- use_module(library(clpfd)).` above it";
                return Some(self.error("operator_expected", message, at).help(help));
            }
            self.is_dict(at).then(|| {
                self.error("operator_expected", "SWI-Prolog has dicts, but Hornbeam does not", at)
                    .help("use a list of Key-Value pairs, or library(assoc)")
            })
        });
        found.map(|error| SyntaxError { is_foreign: true, ..error })
    }

    /// Whether this token is the brace of `Tag{...}`, or the dot of `Dict.key`.
    fn is_dict(&self, at: usize) -> bool {
        let touches_next = |at: usize| {
            self.tokens.get(at + 1).is_some_and(|next| next.span.start == self.tokens[at].span.end)
        };
        let is_word = |at| self.excerpt(at).starts_with(|c: char| c.is_alphabetic() || c == '_');
        let Some(before) = at.checked_sub(1).filter(|&it| touches_next(it) && is_word(it)) else {
            return false;
        };
        let is_variable = self.tokens[before].name().is_none();
        self.excerpt(at).starts_with('{')
            || (self.excerpt(at) == "." && is_variable && touches_next(at) && is_word(at + 1))
    }

    /// Why a term that parsed has a conjunction or a `:` where its head should be.
    pub fn not_a_clause(&self) -> Option<SyntaxError> {
        self.colon_for_neck().or_else(|| {
            let comma = self.outermost().find(|&at| self.tokens[at].kind == Kind::Comma)?;
            let error = self.error("not_a_clause", "these goals belong to no clause", comma);
            Some(error.label("a comma joins goals in a rule's body").help(
                "if they continue the rule above, end its last line with a comma, not a full stop; \
                 if they are facts, end each with a full stop",
            ))
        })
    }

    fn colon_for_neck(&self) -> Option<SyntaxError> {
        let at = self.outermost().find(|&at| at > 0 && self.tokens[at].is_name)?;
        let has_neck = self.outermost().any(|at| self.tokens[at].name() == Some(Atom::NECK));
        (self.tokens[at].name() == Some(Atom::COLON) && !has_neck).then(|| {
            self.error("not_a_clause", "`:` stands where `:-` was meant", at)
                .label("a rule's head is followed by `:-`")
                .help("write `:-`; the `-` is often lost when text is copied from a PDF")
        })
    }

    fn side_by_side(&self, left: usize, right: usize) -> SyntaxError {
        let (before, after) = (&self.tokens[right - 1], &self.tokens[right]);
        let gap = before.span.end..after.span.start;
        let error = |message: String, at| self.error("operator_expected", message, at);
        let (first, second) = (self.excerpt(left), self.excerpt(right));
        if let Some(error) = self.wrapped_comment(left, right) {
            return error;
        }
        if after.kind == Kind::Open && before.kind == Kind::Word && before.is_name {
            let message = format!("a space parts `{first}` from its arguments");
            return SyntaxError::new("operator_expected", message, gap)
                .label("no space may stand here")
                .help(format!("write `{first}(`"));
        }
        if after.kind == Kind::Open && before.value.is_var() {
            return error(format!("the variable `{first}` cannot take arguments"), left).help(
                format!("start the name with a small letter, or write `call({first}, ...)`"),
            );
        }
        if before.name().is_some_and(|name| self.operators.roles(name).infix.is_some()) {
            let value = before.span.start..after.span.end;
            let help =
                format!("if it is one value, put it in quotes: '{}'", &self.text[value.clone()]);
            let message = format!("`{first}` has nothing on its left");
            return SyntaxError::new("operator_expected", message, value).help(help);
        }
        if self.text[gap.clone()].contains('\n') {
            let starts_clause =
                self.text[gap].ends_with('\n') && self.outermost().any(|at| at == right);
            if starts_clause {
                return self.missing_full_stop(right - 1, "operator_expected");
            }
            return error("a comma is missing at the end of this line".into(), right - 1)
                .label("add `,` after this")
                .help(
                    "goals and arguments are separated by commas, and a clause ends with a full stop",
                );
        }
        let mend = match second {
            "<=" => "write `=<`".into(),
            "!" if self.text[after.span.end..].starts_with('=') => "write `\\=` or `=\\=`".into(),
            "." => "put a space or a new line after the full stop".into(),
            _ if gap.is_empty() && after.kind == Kind::Word && before.kind == Kind::Word => {
                format!("if it is one value, put it in quotes: '{first}{second}'")
            }
            _ => "add a comma, put a name of several words in quotes, or declare an operator \
                  with op/3"
                .to_string(),
        };
        error(format!("a comma or an operator is missing before `{second}`"), right).help(mend)
    }

    /// A line of bare words straight after a line that ends in a comment.
    fn wrapped_comment(&self, left: usize, right: usize) -> Option<SyntaxError> {
        [left, right].into_iter().find_map(|at| {
            let token = &self.tokens[at];
            let gap = &self.text[self.tokens[at.checked_sub(1)?].span.end..token.span.start];
            let above =
                gap.trim_end_matches([' ', '\t']).strip_suffix('\n')?.rsplit('\n').next()?;
            let line = self.text[token.span.start..].lines().next()?.trim_end();
            // A goal with an unknown operator is three words, or has a symbol or a variable in it.
            let words: Vec<&str> = line.trim_end_matches(['.', ',']).split_whitespace().collect();
            let is_word = |word: &&str| {
                let is_variable = word.len() <= 2 && word.starts_with(char::is_uppercase);
                !is_variable && word.chars().all(|c| c.is_alphanumeric() || "'-/,.".contains(c))
            };
            let is_prose = token.kind == Kind::Word
                && words[1.min(words.len())..].iter().all(is_word)
                && !words.first()?.contains(['(', '=', '!'])
                && (words.len() != 3 || !line.ends_with(['.', ',']));
            (above.contains('%') && is_prose).then(|| {
                let span = token.span.start..token.span.start + line.len();
                SyntaxError::new("operator_expected", WRAPPED_COMMENT, span)
                    .label("this looks like the rest of the comment above")
                    .help("start this line with `%`")
            })
        })
    }

    fn priority_clash(&self, at: usize) -> SyntaxError {
        let name = self.excerpt(at);
        let error =
            self.error("operator_clash", format!("operator priority clash at `{name}`"), at);
        if self.tokens[at].name() == Some(Atom::NECK) {
            let necks = self.tokens.iter().filter(|token| token.name() == Some(Atom::NECK));
            return error.help(if necks.count() > 1 {
                "a clause has one `:-`: does the one before end with a full stop?"
            } else {
                "a clause inside a term needs its own brackets, as in assertz((a :- b))"
            });
        }
        error
            .label("it is not clear what this applies to")
            .help("add brackets to show the grouping, or part two comparisons with a comma")
    }

    fn missing_full_stop(&self, last: usize, fault: &'static str) -> SyntaxError {
        self.error(fault, "a full stop is missing at the end of this clause", last)
            .label("add `.` after this")
    }

    fn unbalanced(&self) -> Option<SyntaxError> {
        let mut open = Vec::new();
        let mut closer = None;
        for (at, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Kind::Open => open.push((at, Kind::Close, ')')),
                Kind::OpenList => open.push((at, Kind::CloseList, ']')),
                Kind::OpenCurly => open.push((at, Kind::CloseCurly, '}')),
                kind if open.last().is_some_and(|top| top.1 == kind) => _ = open.pop(),
                Kind::Close | Kind::CloseList | Kind::CloseCurly => {
                    closer = Some(at);
                    break;
                }
                _ => {}
            }
        }
        let Some(&(at, _, expected)) = open.last() else {
            let message = format!("this `{}` closes nothing", self.excerpt(closer?));
            let error = self.error("cannot_start_term", message, closer?);
            return Some(error.help("delete it, or add the bracket that it should close"));
        };
        let (fault, before) = match (closer, &self.end) {
            (Some(closer), _) => ("cannot_start_term", format!("the `{}`", self.excerpt(closer))),
            (None, Some(_)) => ("end_of_clause", "the full stop".into()),
            (None, None) => ("end_of_file", "the end".into()),
        };
        let error = self.error(fault, format!("this `{}` is never closed", self.excerpt(at)), at);
        Some(error.label("opened here").help(format!("a `{expected}` is missing before {before}")))
    }

    /// The tokens that are inside no bracket.
    fn outermost(&self) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        (0..self.tokens.len()).filter(move |&at| {
            match self.tokens[at].kind {
                Kind::Open | Kind::OpenList | Kind::OpenCurly => depth += 1,
                Kind::Close | Kind::CloseList | Kind::CloseCurly => depth -= 1,
                _ => {}
            }
            depth == 0
        })
    }

    fn error(&self, fault: &'static str, message: impl Into<String>, at: usize) -> SyntaxError {
        SyntaxError::new(fault, message, self.tokens[at].span.clone())
    }

    /// The start of a token's text.
    fn excerpt(&self, at: usize) -> &str {
        let text = self.text.get(self.tokens[at].span.clone()).unwrap_or_default();
        text.char_indices().nth(40).map_or(text, |(end, _)| &text[..end])
    }
}
