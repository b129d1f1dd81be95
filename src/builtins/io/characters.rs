//! Reading and writing characters, bytes and lines.

use std::io;

use super::{Content, Direction, split_stream};
use crate::builtins::stream::Input;
use crate::builtins::stream::Wanted;
use crate::builtins::text::{Form, expect_char, expect_code};
use crate::builtins::{Builtin, Session};
use crate::term::{Atom, Cell, Error, ErrorKind, Heap, Result, needs_input};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "get_char(?Char)",
        "Reads the next character, or end_of_file.",
        |session, args| read(session, args, Unit::Char, Input::read_char),
    )
    .iso(),
    Builtin::effect("get_char(+Stream, ?Char)", "As get_char/1, from Stream.", |session, args| {
        read(session, args, Unit::Char, Input::read_char)
    })
    .iso(),
    Builtin::effect(
        "peek_char(?Char)",
        "Looks at, but leaves, the next character, or end_of_file.",
        |session, args| read(session, args, Unit::Char, Input::peek),
    )
    .iso(),
    Builtin::effect(
        "peek_char(+Stream, ?Char)",
        "As peek_char/1, from Stream.",
        |session, args| read(session, args, Unit::Char, Input::peek),
    )
    .iso(),
    Builtin::effect("put_char(+Char)", "Writes one character.", |session, args| {
        put(session, args, Unit::Char)
    })
    .iso(),
    Builtin::effect("put_char(+Stream, +Char)", "As put_char/1, to Stream.", |session, args| {
        put(session, args, Unit::Char)
    })
    .iso(),
    Builtin::effect(
        "get_code(?Code)",
        "Reads the next character code, or -1 at the end.",
        |session, args| read(session, args, Unit::Code, Input::read_char),
    )
    .iso(),
    Builtin::effect("get_code(+Stream, ?Code)", "As get_code/1, from Stream.", |session, args| {
        read(session, args, Unit::Code, Input::read_char)
    })
    .iso(),
    Builtin::effect(
        "peek_code(?Code)",
        "Looks at, but leaves, the next character code, or -1 at the end.",
        |session, args| read(session, args, Unit::Code, Input::peek),
    )
    .iso(),
    Builtin::effect(
        "peek_code(+Stream, ?Code)",
        "As peek_code/1, from Stream.",
        |session, args| read(session, args, Unit::Code, Input::peek),
    )
    .iso(),
    Builtin::effect("put_code(+Code)", "Writes one character.", |session, args| {
        put(session, args, Unit::Code)
    })
    .iso(),
    Builtin::effect("put_code(+Stream, +Code)", "As put_code/1, to Stream.", |session, args| {
        put(session, args, Unit::Code)
    })
    .iso(),
    Builtin::effect(
        "get_byte(?Byte)",
        "Reads the next byte, or -1 at the end.",
        |session, args| read(session, args, Unit::Byte, Input::read_char),
    )
    .iso(),
    Builtin::effect("get_byte(+Stream, ?Byte)", "As get_byte/1, from Stream.", |session, args| {
        read(session, args, Unit::Byte, Input::read_char)
    })
    .iso(),
    Builtin::effect(
        "peek_byte(?Byte)",
        "Looks at, but leaves, the next byte, or -1 at the end.",
        |session, args| read(session, args, Unit::Byte, Input::peek),
    )
    .iso(),
    Builtin::effect(
        "peek_byte(+Stream, ?Byte)",
        "As peek_byte/1, from Stream.",
        |session, args| read(session, args, Unit::Byte, Input::peek),
    )
    .iso(),
    Builtin::effect("put_byte(+Byte)", "Writes one byte.", |session, args| {
        put(session, args, Unit::Byte)
    })
    .iso(),
    Builtin::effect("put_byte(+Stream, +Byte)", "As put_byte/1, to Stream.", |session, args| {
        put(session, args, Unit::Byte)
    })
    .iso(),
    Builtin::effect("nl", "Starts a new line.", |session, _| session.write_to(None, "\n")).iso(),
    Builtin::effect("nl(+Stream)", "Starts a new line on Stream.", |session, args| {
        session.write_to(Some(args[0]), "\n")
    })
    .iso(),
    Builtin::effect("tab(+Count)", "Writes Count spaces. Count may be an expression.", tab),
    Builtin::effect("tab(+Stream, +Count)", "As tab/1, to Stream.", tab),
    Builtin::effect(
        "read_line_to_string(+Stream, -String)",
        "Reads a line, without its ending, or end_of_file.",
        |session, args| read_line(session, args, Form::String, Atom::END_OF_FILE.into()),
    ),
    Builtin::effect(
        "read_line_to_codes(+Stream, -Codes)",
        "Reads a line, without its ending, or -1 at the end.",
        |session, args| read_line(session, args, Form::Codes, END),
    ),
    Builtin::effect(
        "read_string(+Stream, ?Length, -String)",
        "Reads Length characters, or all that are left.",
        read_count,
    ),
    Builtin::effect(
        "read_string(+Stream, +Separators, +Padding, -Separator, -String)",
        "Reads up to one of the characters of Separators, whose code is Separator (-1 at the \
         end), and strips those of Padding from both ends.",
        read_until,
    ),
    Builtin::effect(
        "get_single_char(-Code)",
        "Reads one key, without Enter. From a pipe it takes a line, and gives its first character.",
        get_single_char,
    ),
    Builtin::effect(
        "prompt(-Old, +New)",
        "New is what is shown when a program reads from the keyboard.",
        prompt,
    ),
];

const END: Cell = Cell::int(-1);

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Char,
    Code,
    Byte,
}

impl Unit {
    fn content(self) -> Content {
        if self == Unit::Byte { Content::Bytes } else { Content::Text }
    }

    fn cell(self, read: Option<char>) -> Cell {
        match self {
            Unit::Char => read.map_or(Atom::END_OF_FILE, Atom::from_char).into(),
            Unit::Code | Unit::Byte => read.map_or(END, |c| Cell::int(c as i64)),
        }
    }

    fn expect(self, heap: &Heap, term: Cell) -> Result<char> {
        match self {
            Unit::Char => expect_char(heap, term),
            Unit::Code => expect_code(heap, term),
            Unit::Byte => {
                let byte = heap.deref(term).as_int().and_then(|value| u8::try_from(value).ok());
                byte.map(char::from).ok_or_else(|| heap.mismatch("byte", term))
            }
        }
    }

    /// Checks that reading could give `term`.
    fn check_readable(self, heap: &Heap, term: Cell) -> Result<()> {
        if term.is_var() || term == self.cell(None) || self.expect(heap, term).is_ok() {
            return Ok(());
        }
        Err(match self {
            Unit::Char => Error::type_error("in_character", term),
            Unit::Code => {
                heap.expect_int(term).map(|_| Error::representation("in_character_code"))?
            }
            Unit::Byte => Error::type_error("in_byte", term),
        })
    }
}

fn read(
    session: &mut Session,
    args: &[Cell],
    unit: Unit,
    take: fn(&mut Input) -> io::Result<Option<char>>,
) -> Result<bool> {
    let (stream, [term]) = split_stream(args);
    let heap = session.heap();
    stream.map(|stream| heap.expect_bound(stream)).transpose()?;
    unit.check_readable(heap, heap.deref(term))?;
    let port = session.port(stream, Direction::Input, unit.content())?;
    let next = session.read_from(port, take)?;
    Ok(session.heap().unify(term, unit.cell(next)))
}

fn put(session: &mut Session, args: &[Cell], unit: Unit) -> Result<bool> {
    let (stream, [term]) = split_stream(args);
    let heap = session.heap();
    stream.map(|stream| heap.expect_bound(stream)).transpose()?;
    let character = unit.expect(heap, term)?;
    let port = session.port(stream, Direction::Output, unit.content())?;
    session.streams.write(port.id, character.encode_utf8(&mut [0; 4])).map(|()| true)
}

fn tab(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (stream, [expression]) = split_stream(args);
    let heap = session.heap();
    let count = heap.evaluate(expression).map(|number| heap.number(&number))?;
    let count = usize::try_from(heap.expect_int(count)?).unwrap_or(0);
    heap.reserve(count)?;
    session.write_to(stream, &" ".repeat(count))
}

fn read_line(session: &mut Session, args: &[Cell], form: Form, end: Cell) -> Result<bool> {
    let port = session.port(Some(args[0]), Direction::Input, Content::Any)?;
    match session.read_from(port, Input::read_line)? {
        Some(line) => form.unify(session.heap(), args[1], line.lines().next().unwrap_or("")),
        None => Ok(session.heap().unify(args[1], end)),
    }
}

/// Reads at most `limit` characters, up to one that is a separator, which it also gives.
fn read_text(
    session: &mut Session,
    stream: Cell,
    limit: usize,
    separators: &str,
) -> Result<(String, Option<char>)> {
    let port = session.port(Some(stream), Direction::Input, Content::Any)?;
    let mut text = String::new();
    for _ in 0..limit {
        let next = session.read_from(port, Input::read_char);
        if needs_input(&next) {
            // The built-in runs again from its start.
            session.streams.unread_user(&text);
        }
        match next? {
            Some(c) if !separators.contains(c) => text.push(c),
            separator => return Ok((text, separator)),
        }
        session.heap().reserve(text.len() / 4)?;
    }
    Ok((text, None))
}

fn read_count(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = session.heap();
    let limit = (!heap.is_var(args[1])).then(|| heap.expect_count(args[1])).transpose()?;
    let (text, _) = read_text(session, args[0], limit.unwrap_or(usize::MAX), "")?;
    let (heap, length) = (session.heap(), limit.unwrap_or_else(|| text.chars().count()));
    Ok(heap.unify(args[1], Cell::count(length)) && Form::String.unify(heap, args[2], &text)?)
}

fn read_until(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let separators = Form::String.expect(session.heap(), args[1])?;
    let padding = Form::String.expect(session.heap(), args[2])?;
    let (text, separator) = read_text(session, args[0], usize::MAX, &separators)?;
    let (heap, text) = (session.heap(), text.trim_matches(|c| padding.contains(c)));
    Ok(heap.unify(args[3], Unit::Code.cell(separator))
        && Form::String.unify(heap, args[4], text)?)
}

fn get_single_char(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let streams = &mut session.streams;
    let key =
        if streams.has_unread_user_text() { None } else { streams.key_or_wait(Wanted::Key)? };
    let key = match key {
        Some('\u{3}') => return Err(ErrorKind::Interrupt.into()),
        Some(key) => Some(key),
        None => streams
            .user_line_or_wait()?
            .map(|line| line.trim_start().chars().next().unwrap_or('\n')),
    };
    Ok(session.heap().unify(args[0], Unit::Code.cell(key)))
}

fn prompt(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    if !heap.unify(args[0], session.streams.prompt.into()) {
        return Ok(false);
    }
    session.streams.prompt = heap.expect_atom(args[1])?;
    Ok(true)
}
