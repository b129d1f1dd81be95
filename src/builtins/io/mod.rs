//! Input and output, and the checks on streams that all of it shares.

pub mod characters;
pub mod files;
pub mod format;
pub mod operators;
pub mod properties;
pub mod read;
pub mod write;

use std::io;

use super::Session;
use super::stream::{Channel, EofAction, Input, StreamId, USER_INPUT, USER_OUTPUT, io_error};
use crate::term::{Atom, Cell, Error, Heap, Result, Term, Text};
use crate::text::spelling::closest;

const STREAM: &str = "$stream";

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Input,
    Output,
}

/// What a stream must carry.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Text,
    Bytes,
    Any,
}

/// An open stream, and the term that named it if it is not the current one.
#[derive(Clone, Copy)]
struct Port {
    id: StreamId,
    name: Option<Cell>,
}

fn stream_term(heap: &mut Heap, id: StreamId) -> Cell {
    heap.compound(STREAM, &[Cell::count(id)])
}

/// The stream that a term stands for, whether or not it is still open.
fn as_stream(heap: &Heap, term: Cell) -> Option<StreamId> {
    let [id] = heap.match_compound(term, STREAM)?;
    heap.deref(id).as_int()?.try_into().ok()
}

/// Parts the optional first argument, a stream, from the `N` that follow.
fn split_stream<const N: usize>(args: &[Cell]) -> (Option<Cell>, [Cell; N]) {
    let (stream, rest) = args.split_last_chunk().expect("the template has these arguments");
    (stream.first().copied(), *rest)
}

/// The elements of a list of options, none of which may be unbound.
fn expect_options(heap: &Heap, list: Cell) -> Result<Vec<Cell>> {
    if heap.elements(list).any(Cell::is_var) {
        return Err(Error::instantiation());
    }
    heap.expect_list(list)
}

impl Session {
    /// SWI-Prolog has many options that do no harm when ignored, so only a near miss is reported.
    fn warn_of_misspelt_options(&mut self, list: Cell, known: &[&str]) {
        let heap = &self.machine.heap;
        let names = heap.elements(list).filter_map(|option| heap.functor(option));
        let unknown = names.map(|it| it.name.text()).filter(|it| !known.contains(&it.as_str()));
        for name in Vec::from_iter(unknown) {
            if let Some(meant) = closest(&name, known) {
                self.warn(&format!("the option {name} is ignored; did you mean {meant}?"));
            }
        }
    }
}

/// The name of an option and its dereferenced value.
fn option_parts(heap: &Heap, option: Cell, domain: &'static str) -> Result<(Text, Cell)> {
    match heap.view(option) {
        Term::Compound(name, &[value]) => Ok((name.text(), heap.deref(value))),
        _ => Err(Error::domain(domain, option)),
    }
}

/// What an option's value stands for among `choices`.
fn choose<T: Copy>(
    choices: &[(&str, T)],
    value: Cell,
    option: Cell,
    domain: &'static str,
) -> Result<T> {
    let choice = choices.iter().find(|choice| value.as_atom().is_some_and(|name| name == choice.0));
    let fault =
        || if value.is_var() { Error::instantiation() } else { Error::domain(domain, option) };
    choice.map(|choice| choice.1).ok_or_else(fault)
}

const TRUTH: [(&str, bool); 2] = [("true", true), ("false", false)];
const EOF_ACTIONS: [(&str, EofAction); 3] =
    [("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];

impl Session {
    /// The open stream that a stream term or an alias names.
    fn stream(&self, term: Cell) -> Result<StreamId> {
        let heap = &self.machine.heap;
        let id = match heap.expect_bound(term)?.as_atom() {
            Some(alias) => self.streams.with_alias(alias),
            None => {
                Some(as_stream(heap, term).ok_or_else(|| Error::domain("stream_or_alias", term))?)
            }
        };
        id.filter(|id| self.streams.open.contains_key(id))
            .ok_or_else(|| Error::existence("stream", term))
    }

    /// The named stream, or else the current one, if it is fit for this use.
    fn port(&mut self, name: Option<Cell>, direction: Direction, content: Content) -> Result<Port> {
        let (action, current, user) = match direction {
            Direction::Input => ("input", self.streams.current_input, USER_INPUT),
            Direction::Output => ("output", self.streams.current_output, USER_OUTPUT),
        };
        let id = match name.map(|name| self.machine.heap.deref(name)) {
            None => current,
            Some(name) if name.as_atom().is_some_and(|name: Atom| name == "user") => user,
            Some(name) => self.stream(name)?,
        };
        let (port, stream) = (Port { id, name }, &self.streams.open[&id]);
        let obstacle = match content {
            _ if matches!(stream.channel, Channel::Input(_)) != (direction == Direction::Input) => {
                "stream"
            }
            Content::Text if stream.is_binary => "binary_stream",
            Content::Bytes if !stream.is_binary => "text_stream",
            _ => return Ok(port),
        };
        Err(self.refusal(action, obstacle, port))
    }

    fn refusal(&mut self, action: &'static str, obstacle: &'static str, port: Port) -> Error {
        let culprit = port.name.unwrap_or_else(|| stream_term(self.heap(), port.id));
        Error::permission(action, obstacle, culprit)
    }

    /// Reads from an input stream, unless that would go past its end once too often.
    fn read_from<T>(
        &mut self,
        port: Port,
        read: impl FnOnce(&mut Input) -> io::Result<T>,
    ) -> Result<T> {
        let input = self.streams.input(port.id);
        if input.is_past_end && input.eof_action == EofAction::Error {
            return Err(self.refusal("input", "past_end_of_stream", port));
        }
        input.is_past_end &= input.eof_action != EofAction::Reset;
        read(input).map_err(|error| io_error("read", port.id, error))
    }

    /// Writes to the named text stream, or else the current one.
    fn write_to(&mut self, name: Option<Cell>, text: &str) -> Result<bool> {
        let port = self.port(name, Direction::Output, Content::Text)?;
        self.streams.write(port.id, text).map(|()| true)
    }
}
