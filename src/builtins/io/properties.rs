//! What is known of a stream, and its position.

use super::{Content, Direction, EOF_ACTIONS, as_stream, split_stream, stream_term};
use crate::builtins::stream::{Channel, Input, Position, StreamId, io_error};
use crate::builtins::{Builtin, Session};
use crate::term::{Cell, Error, Heap, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "stream_property(?Stream, ?Property)",
        "Stream has Property: alias(Name), end_of_stream(State), eof_action(Action), \
         file_name(File), input, mode(Mode), output, position(Position), reposition(Bool) or \
         type(Type).",
        stream_property,
    )
    .iso(),
    Builtin::effect(
        "set_stream_position(+Stream, +Position)",
        "Goes back to a position that stream_property/2 gave.",
        set_position,
    )
    .iso(),
    Builtin::effect("at_end_of_stream", "The current input has nothing more.", at_end).iso(),
    Builtin::effect("at_end_of_stream(+Stream)", "Stream has nothing more.", at_end).iso(),
    Builtin::effect("is_stream(@Term)", "Term is an open stream or an alias.", |session, args| {
        Ok(session.stream(args[0]).is_ok())
    }),
    Builtin::effect(
        "line_count(+Stream, -Line)",
        "Stream is on this line, counting from 1.",
        |session, args| measure(session, args, |at| at.newlines + 1),
    ),
    Builtin::effect(
        "line_position(+Stream, -Column)",
        "Stream is in this column, counting from 0.",
        |session, args| measure(session, args, |at| at.column),
    ),
    Builtin::effect(
        "character_count(+Stream, -Count)",
        "Count characters have passed through Stream.",
        |session, args| measure(session, args, |at| at.chars),
    ),
];

const POSITION: &str = "$stream_position";
const PROPERTIES: [&str; 8] =
    ["file_name", "mode", "alias", "position", "end_of_stream", "eof_action", "reposition", "type"];

fn stream_property(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    let ids: Vec<StreamId> = match heap.deref(args[0]) {
        term if term.is_var() => session.streams.open.keys().copied().collect(),
        term if as_stream(heap, term).is_some() => vec![session.stream(term)?],
        term => vec![
            session
                .stream(term)
                .ok()
                .filter(|_| !heap.iso)
                .ok_or_else(|| Error::domain("stream", term))?,
        ],
    };
    let is_property = heap.functor(args[1]).is_some_and(|functor| match functor.arity {
        0 => functor.name == "input" || functor.name == "output",
        arity => arity == 1 && PROPERTIES.iter().any(|&name| functor.name == name),
    });
    if !is_property && !heap.is_var(args[1]) {
        return Err(Error::domain("stream_property", args[1]));
    }
    let mut answers = Vec::new();
    for id in ids {
        let heap = session.heap();
        let stream = if heap.is_var(args[0]) { stream_term(heap, id) } else { args[0] };
        for property in properties(session, id) {
            answers.push(session.heap().cons(stream, property));
        }
    }
    let wanted = session.heap().cons(args[0], args[1]);
    session.unify_any(wanted, &answers)
}

fn properties(session: &mut Session, id: StreamId) -> Vec<Cell> {
    let (heap, streams) = (&mut session.machine.heap, &mut session.streams);
    let Some(stream) = streams.open.get_mut(&id) else { return Vec::new() };
    let mut values: Vec<(&str, Cell)> = Vec::new();
    values.extend(stream.file_name.map(|name| ("file_name", name.into())));
    values.push(("mode", stream.mode.into()));
    values.extend(
        streams.aliases.iter().filter(|alias| alias.1 == id).map(|alias| ("alias", alias.0.into())),
    );
    let Position { chars, newlines, column, bytes } = stream.position();
    values.push((
        "position",
        heap.compound(POSITION, &[chars, newlines + 1, column, bytes].map(Cell::count)),
    ));
    let direction = match &mut stream.channel {
        Channel::Input(input) => {
            values.push(("end_of_stream", end_state(input, stream.file_name.is_some()).into()));
            let action = EOF_ACTIONS.iter().find(|action| action.1 == input.eof_action);
            values.extend(action.map(|action| ("eof_action", action.0.into())));
            "input"
        }
        Channel::Output(_) => {
            values.push(("eof_action", "reset".into()));
            "output"
        }
    };
    values.push(("reposition", stream.can_reposition().into()));
    values.push(("type", if stream.is_binary { "binary" } else { "text" }.into()));
    let values = values.into_iter().map(|(name, value)| heap.compound(name, &[value]));
    values.chain([direction.into()]).collect()
}

/// Only a file is looked ahead in: the keyboard would keep the program waiting.
fn end_state(input: &mut Input, is_file: bool) -> &'static str {
    if input.is_past_end {
        return "past";
    }
    if is_file && matches!(input.peek(), Ok(None)) { "at" } else { "not" }
}

fn as_position(heap: &Heap, term: Cell) -> Option<Position> {
    let counts = heap.match_compound::<4>(term, POSITION)?;
    let [chars, line, column, bytes] = counts.map(|count| heap.expect_count(count).ok());
    Some(Position {
        chars: chars?,
        newlines: line?.checked_sub(1)?,
        column: column?,
        bytes: bytes?,
    })
}

fn set_position(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let term = session.heap().expect_bound(args[1])?;
    let id = session.stream(args[0])?;
    let position =
        as_position(session.heap(), term).ok_or_else(|| Error::domain("stream_position", term))?;
    let stream = session.streams.open.get_mut(&id).filter(|stream| stream.can_reposition());
    let moved = match stream.map(|stream| &mut stream.channel) {
        Some(Channel::Input(input)) => input.seek(position),
        Some(Channel::Output(output)) => output.seek(position),
        None => return Err(Error::permission("reposition", "stream", args[0])),
    };
    moved.map(|()| true).map_err(|error| io_error("seek", id, error))
}

fn at_end(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let id = session.port(split_stream::<0>(args).0, Direction::Input, Content::Any)?.id;
    let next = session.streams.input(id).peek().map_err(|error| io_error("read", id, error))?;
    Ok(next.is_none())
}

fn measure(session: &mut Session, args: &[Cell], part: fn(Position) -> usize) -> Result<bool> {
    let position = session.streams.open[&session.stream(args[0])?].position();
    Ok(session.heap().unify(args[1], Cell::count(part(position))))
}
