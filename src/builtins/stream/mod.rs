//! The open streams, and the current input and output.

mod input;
mod output;
mod typed;

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};

pub use input::{EofAction, Input, Wanted};
pub use output::Output;

use crate::platform::terminal;
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

/// Never used twice, so that a closed stream stays closed.
pub type StreamId = usize;

pub const USER_INPUT: StreamId = 0;
pub const USER_OUTPUT: StreamId = 1;
pub const USER_ERROR: StreamId = 2;
const USER_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];

/// How a source says that Ctrl-C ended the wait. `Interrupted` would be tried again.
pub const GIVEN_UP: io::ErrorKind = io::ErrorKind::ConnectionAborted;

/// How typed input says that the user must be asked. No real source gives this kind.
const NOT_YET_TYPED: io::ErrorKind = io::ErrorKind::WriteZero;

/// The most text that a stream holds in memory: a line, a clause, or captured output.
const TEXT_LIMIT: usize = 1 << 28;

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub chars: usize,
    pub newlines: usize,
    pub column: usize,
    pub bytes: usize,
}

impl Position {
    /// Moves past `text`, whose characters are bytes if `is_octets`.
    pub fn advance(&mut self, text: &str, is_octets: bool) {
        for c in text.chars() {
            self.chars += 1;
            self.bytes += if is_octets { 1 } else { c.len_utf8() };
            self.newlines += usize::from(c == '\n');
            self.column = match c {
                '\n' | '\r' => 0,
                '\t' => (self.column | 7) + 1,
                '\x08' => self.column.saturating_sub(1),
                _ => self.column + 1,
            };
        }
    }
}

pub enum Channel {
    Input(Input),
    Output(Output),
}

pub struct Stream {
    pub channel: Channel,
    pub file_name: Option<Atom>,
    /// `read`, `write` or `append`.
    pub mode: &'static str,
    pub is_binary: bool,
}

impl From<Channel> for Stream {
    fn from(channel: Channel) -> Stream {
        let mode = if matches!(channel, Channel::Input(_)) { "read" } else { "append" };
        Stream { channel, file_name: None, mode, is_binary: false }
    }
}

impl Stream {
    pub fn position(&self) -> Position {
        match &self.channel {
            Channel::Input(input) => input.position,
            Channel::Output(output) => output.position,
        }
    }

    pub fn can_reposition(&self) -> bool {
        match &self.channel {
            Channel::Input(input) => input.file.is_some(),
            Channel::Output(output) => output.file.is_some(),
        }
    }
}

pub struct Streams {
    pub open: BTreeMap<StreamId, Stream>,
    pub aliases: Vec<(Atom, StreamId)>,
    pub current_input: StreamId,
    pub current_output: StreamId,
    /// What is shown before a line is read from the keyboard.
    pub prompt: Atom,
    pub has_keyboard: bool,
    next_id: StreamId,
}

impl Default for Streams {
    fn default() -> Streams {
        let mut streams = Streams {
            open: BTreeMap::new(),
            aliases: USER_ALIASES.into_iter().map(Atom::new).zip(USER_INPUT..).collect(),
            current_input: USER_INPUT,
            current_output: USER_OUTPUT,
            prompt: "|: ".into(),
            has_keyboard: false,
            next_id: USER_ERROR + 1,
        };
        streams.redirect_input(terminal::input());
        streams.has_keyboard = terminal::has_keyboard();
        streams.redirect_errors(terminal::errors());
        streams.redirect_output(terminal::output());
        streams
    }
}

/// The user's streams, for the top level and for those who embed the engine.
impl Streams {
    pub fn redirect_input(&mut self, source: Box<dyn BufRead + Send>) {
        let mut input = Input::new(source);
        input.eof_action = EofAction::Reset;
        self.has_keyboard = false;
        self.open.insert(USER_INPUT, Channel::Input(input).into());
    }

    pub fn redirect_output(&mut self, sink: Box<dyn Write + Send>) {
        self.open.insert(USER_OUTPUT, Channel::Output(Output::new(sink)).into());
    }

    pub fn redirect_errors(&mut self, sink: Box<dyn Write + Send>) {
        self.open.insert(USER_ERROR, Channel::Output(Output::new(sink)).into());
    }

    /// Writes to the current output.
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.write(self.current_output, text)
    }

    /// Writes to `user_output`.
    pub fn answer(&mut self, text: &str) -> Result<()> {
        self.write(USER_OUTPUT, text)
    }

    /// Writes to `user_error`. If that fails there is nowhere left to say so.
    pub fn report(&mut self, text: &str) {
        let _ = self.write(USER_ERROR, text);
    }

    /// Flushes every stream that can be. What cannot be written stays, for `try_flush` to find.
    pub fn flush(&mut self) {
        self.try_flush();
    }

    /// The same, with the name of each stream that failed, and the cause.
    pub fn try_flush(&mut self) -> Vec<(String, io::Error)> {
        let flush = |stream: &mut Stream| {
            let Channel::Output(output) = &mut stream.channel else { return None };
            let name = stream.file_name.map_or("standard output".into(), |name| name.to_string());
            output.flush().err().map(|cause| (name, cause))
        };
        self.open.values_mut().filter_map(flush).collect()
    }

    /// The column of `user_output`.
    pub fn output_column(&self) -> usize {
        self.open[&USER_OUTPUT].position().column
    }

    pub fn reset_current(&mut self) {
        (self.current_input, self.current_output) = (USER_INPUT, USER_OUTPUT);
    }

    /// The rest of the line on `user_input`, with its newline.
    pub fn read_user_line(&mut self) -> Option<String> {
        self.user_line_or_wait().ok()?
    }

    /// The same. Its only error is `NeedsInput`: any other fault ends the input.
    pub fn user_line_or_wait(&mut self) -> Result<Option<String>> {
        let _ = self.output(USER_OUTPUT).flush();
        match self.input_as_it_is(USER_INPUT).read_line() {
            Err(error) if error.kind() == NOT_YET_TYPED => Err(ErrorKind::NeedsInput.into()),
            outcome => Ok(outcome.ok().flatten()),
        }
    }

    pub fn has_unread_user_text(&mut self) -> bool {
        let input = self.input_as_it_is(USER_INPUT);
        input.skip_blank_rest();
        !input.pending().is_empty()
    }

    /// One key from the keyboard, without Enter and without echo. `None` if there is no keyboard.
    pub fn read_key(&mut self) -> Option<char> {
        self.flush();
        self.has_keyboard.then(terminal::read_key).flatten()
    }

    /// Puts text back at the front of `user_input`.
    pub fn unread_user(&mut self, text: &str) {
        self.input_as_it_is(USER_INPUT).unread(text);
    }
}

/// Any stream. An id must be that of an open stream, of the right direction.
impl Streams {
    pub fn add(&mut self, stream: Stream) -> StreamId {
        self.open.insert(self.next_id, stream);
        self.next_id += 1;
        self.next_id - 1
    }

    /// Takes a stream out of use, unless it is one of the user's.
    pub fn remove(&mut self, id: StreamId) -> Option<Stream> {
        if id <= USER_ERROR {
            return None;
        }
        self.aliases.retain(|alias| alias.1 != id);
        if self.current_input == id {
            self.current_input = USER_INPUT;
        }
        if self.current_output == id {
            self.current_output = USER_OUTPUT;
        }
        self.open.remove(&id)
    }

    /// Sends the current output to memory. Gives the streams for `end_capture`.
    pub fn start_capture(&mut self) -> [StreamId; 2] {
        let memory = self.add(Channel::Output(Output::in_memory()).into());
        [memory, std::mem::replace(&mut self.current_output, memory)]
    }

    pub fn end_capture(&mut self, [memory, outer]: [StreamId; 2]) -> String {
        self.current_output = if self.open.contains_key(&outer) { outer } else { USER_OUTPUT };
        match self.remove(memory).map(|stream| stream.channel) {
            Some(Channel::Output(output)) => output.captured,
            _ => String::new(),
        }
    }

    pub fn mark_past_end(&mut self, id: StreamId) {
        self.input_as_it_is(id).is_past_end = true;
    }

    pub fn with_alias(&self, name: Atom) -> Option<StreamId> {
        self.aliases.iter().find(|alias| alias.0 == name).map(|alias| alias.1)
    }

    pub fn write(&mut self, id: StreamId, text: &str) -> Result<()> {
        if id == USER_ERROR {
            let _ = self.output(USER_OUTPUT).flush();
        }
        self.output(id).write(text).map_err(|error| io_error("write", id, error))
    }

    pub fn output(&mut self, id: StreamId) -> &mut Output {
        match self.open.get_mut(&id).map(|stream| &mut stream.channel) {
            Some(Channel::Output(output)) => output,
            _ => unreachable!("the caller has checked the stream"),
        }
    }

    /// A stream that is about to be read. The user first sees what has been written.
    pub fn input(&mut self, id: StreamId) -> &mut Input {
        if id == USER_INPUT && self.input_as_it_is(id).pending().is_empty() {
            if self.has_keyboard {
                if self.output_column() == 0 {
                    let _ = self.answer(&self.prompt.text());
                }
                // The terminal echoes the newline that ends the reply.
                self.output(USER_OUTPUT).position.column = 0;
            }
            let _ = self.output(USER_OUTPUT).flush();
        }
        self.input_as_it_is(id)
    }

    fn input_as_it_is(&mut self, id: StreamId) -> &mut Input {
        match self.open.get_mut(&id).map(|stream| &mut stream.channel) {
            Some(Channel::Input(input)) => input,
            _ => unreachable!("the caller has checked the stream"),
        }
    }
}

/// `io_error(Action, Stream)`, with the system's own words.
pub fn io_error(action: &'static str, id: StreamId, error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::OutOfMemory {
        return Error::resource("memory").because("the text is too long");
    }
    if error.kind() == GIVEN_UP && id == USER_INPUT {
        return ErrorKind::Interrupt.into();
    }
    if error.kind() == NOT_YET_TYPED && id == USER_INPUT {
        return ErrorKind::NeedsInput.into();
    }
    let stream = USER_ALIASES.get(id).map_or(Cell::count(id), |&alias| alias.into());
    Error::from(ErrorKind::Io(action, stream)).because(error.to_string())
}
