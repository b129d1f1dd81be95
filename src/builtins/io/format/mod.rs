//! `format/2` and its directives.

mod columns;
mod numbers;

use std::str::Chars;

use columns::Columns;

use super::files::unify_sink;
use super::{Content, Direction, as_stream};
use crate::builtins::text::{Form, expect_code};
use crate::builtins::{Builtin, Session};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("format(+Format)", "As format/2, with no arguments.", |session, args| {
        to_stream(session, None, args[0], Cell::NIL)
    }),
    Builtin::effect(
        "format(+Format, +Arguments)",
        "Writes Format, with a directive for each of Arguments: ~w write, ~q writeq, ~p print, \
         ~k canonical, ~W with options, ~a atom, ~s text, ~c code, ~d integer, ~D with commas, \
         ~Nf ~Ne ~Ng float, ~Nr ~NR radix, ~@ goal, ~i skip. Also ~n new line, ~N one if needed, \
         ~~ tilde, ~N| column, ~N+ column width, and ~t or ~`ct where to pad. N may be * for the \
         next argument.",
        |session, args| to_stream(session, None, args[0], args[1]),
    )
    .transparent(),
    Builtin::effect(
        "format(+Output, +Format, +Arguments)",
        "As format/2, to a stream, or to atom(A), string(S), codes(Cs) or chars(Cs).\n\
         ?- format(atom(A), \"~a~t~6|~2f\", [pi, 3.14159]).\nA = 'pi    3.14'.",
        to_output,
    )
    .transparent(),
];

const DEFAULT_COLUMN_WIDTH: usize = 8;
const DEFAULT_DIGITS: usize = 6;

fn to_stream(
    session: &mut Session,
    stream: Option<Cell>,
    format: Cell,
    arguments: Cell,
) -> Result<bool> {
    let port = session.port(stream, Direction::Output, Content::Text)?;
    let column = session.streams.output(port.id).position.column;
    let mut out = Columns::new(column);
    let outcome = render(session, format, arguments, &mut out);
    // What came before an error is still written.
    session.write_to(stream, &out.text)?;
    outcome.map(|()| true)
}

fn to_output(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = session.heap();
    if !heap.deref(args[0]).is_compound() || as_stream(heap, args[0]).is_some() {
        return to_stream(session, Some(args[0]), args[1], args[2]);
    }
    let mut out = Columns::new(0);
    render(session, args[1], args[2], &mut out)?;
    unify_sink(session.heap(), args[0], &out.text)
}

fn render(session: &mut Session, format: Cell, arguments: Cell, out: &mut Columns) -> Result<()> {
    let (caller, heap) = (session.caller().context(), session.heap());
    let format = Form::String.expect(heap, format)?;
    let (named, list) = heap.strip_module(arguments);
    let (module, arguments) = match heap.expect_list(list) {
        Ok(list) => (named.unwrap_or(caller), list.into_iter()),
        Err(_) => (caller, vec![arguments].into_iter()),
    };
    let mut formatter = Formatter { session, module, format: format.chars(), arguments, out };
    while let Some(c) = formatter.format.next() {
        if c == '~' { formatter.directive()? } else { formatter.out.text.push(c) }
    }
    if formatter.arguments.next().is_some() {
        return Err(formatter.error("too many arguments"));
    }
    Ok(())
}

struct Formatter<'a> {
    session: &'a mut Session,
    /// Where `~@` calls its goal.
    module: Atom,
    format: Chars<'a>,
    arguments: std::vec::IntoIter<Cell>,
    out: &'a mut Columns,
}

impl Formatter<'_> {
    /// Obeys what follows a tilde.
    fn directive(&mut self) -> Result<()> {
        let count = self.count()?;
        let mut letter = self.next_char()?;
        let is_grouped = letter == ':' || letter == 'D';
        if letter == ':' {
            letter = self.next_char()?;
        }
        if letter != 't' {
            self.session
                .heap()
                .reserve(count.unwrap_or(0).saturating_add(self.out.text.len() / 4))?;
        }
        let times = count.unwrap_or(1);
        match letter {
            '~' => self.out.text.push('~'),
            'n' => self.out.text += &"\n".repeat(times),
            'N' if self.out.column() > 0 => self.out.text.push('\n'),
            'N' => {}
            't' => self
                .out
                .mark_fill(count.and_then(|code| char::from_u32(code as u32)).unwrap_or(' ')),
            '|' => self.out.stop_at(count),
            '+' => self.out.stop_after(count.unwrap_or(DEFAULT_COLUMN_WIDTH)),
            _ => {
                let text = self.convert(letter, count, is_grouped)?;
                self.out.text += &text;
            }
        }
        Ok(())
    }

    /// The text of a directive that takes an argument.
    fn convert(&mut self, letter: char, count: Option<usize>, is_grouped: bool) -> Result<String> {
        if !"wpqkWa@iscdDIfegrR".contains(letter) {
            return Err(self.error(&format!("unknown directive ~{letter}")));
        }
        let term = self.argument()?;
        let heap = self.session.heap();
        match letter {
            'w' => self.session.text_of(term, &WriteOptions::plain()),
            'q' => self.session.text_of(term, &WriteOptions::quoted()),
            'p' => self.session.printed(term),
            'k' => self.session.canonical(term),
            'W' => {
                self.argument().and_then(|options| self.session.text_with_options(term, options))
            }
            '@' => {
                let goal = heap.qualified(self.module, term);
                Ok(self.session.output_of(goal)?.unwrap_or_default())
            }
            'i' => Ok(String::new()),
            'a' if heap.deref(term) == Cell::NIL => Ok("[]".into()),
            'a' | 's' => Ok(Form::String.expect(heap, term)?.into()),
            'c' => Ok(expect_code(heap, term)?.to_string().repeat(count.unwrap_or(1))),
            'd' | 'D' => {
                let term = if heap.deref(term).is_compound() {
                    heap.evaluate(term).map(|value| heap.number(&value))?
                } else {
                    term
                };
                Ok(numbers::decimal(&numbers::integer(heap, term)?, count.unwrap_or(0), is_grouped))
            }
            'I' => Ok(numbers::decimal(&numbers::integer(heap, term)?, 0, true).replace(',', "_")),
            'r' | 'R' => match (numbers::integer(heap, term)?, count) {
                (value, Some(radix @ 2..=36)) => {
                    let digits = value.in_radix(radix as _).to_string();
                    Ok(if letter == 'R' { digits.to_uppercase() } else { digits })
                }
                _ => Err(self.error("~r needs a radix from 2 to 36")),
            },
            _ => Ok(numbers::float(&heap.evaluate(term)?, letter, count.unwrap_or(DEFAULT_DIGITS))),
        }
    }

    /// The number between a tilde and its letter.
    fn count(&mut self) -> Result<Option<usize>> {
        let rest = self.format.as_str();
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if after.len() < rest.len() {
            self.format = after.chars();
            return Ok(Some(rest[..rest.len() - after.len()].parse().unwrap_or(usize::MAX)));
        }
        if !rest.starts_with(['*', '`']) {
            return Ok(None);
        }
        if self.next_char()? == '`' {
            return Ok(Some(self.next_char()? as usize));
        }
        let argument = self.argument()?;
        let count = self.session.heap().expect_count(argument);
        count.map(Some).map_err(|_| self.error("no or negative integer for `*' argument"))
    }

    fn next_char(&mut self) -> Result<char> {
        self.format.next().ok_or_else(|| self.error("truncated format specification"))
    }

    fn argument(&mut self) -> Result<Cell> {
        self.arguments.next().ok_or_else(|| self.error("not enough arguments"))
    }

    fn error(&mut self, message: &str) -> Error {
        ErrorKind::Formal(self.session.heap().compound("format", &[message.into()])).into()
    }
}
