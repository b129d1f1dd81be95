//! A source of characters, read a line at a time so that the keyboard is never asked for more.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use super::{NOT_YET_TYPED, Position, TEXT_LIMIT};
use crate::platform::files::File;
use crate::syntax::EndFinder;

/// What reading does once the end has been read.
#[derive(Clone, Copy, PartialEq)]
pub enum EofAction {
    Error,
    EofCode,
    Reset,
}

/// What a read waits for, so that a front end can offer the right control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// A term, for `read/1` and its kin.
    Term,
    /// A line of text.
    Line,
    /// One character, for `get_single_char/1`.
    Key,
    /// The tracer's key: `c`reep, `s`kip, `r`etry, `l`eap, `n`otrace or `a`bort.
    Step,
}

/// The state of an input whose text a front end hands in.
pub struct Typing {
    pub wanted: Wanted,
    /// What has been typed for `Key` or `Step`.
    pub key: Option<char>,
    /// Whether the user has ended the input. That holds for one read, as on a terminal.
    pub has_ended: bool,
}

pub struct Input {
    source: Box<dyn BufRead + Send>,
    /// If there is one, reading gives `NOT_YET_TYPED` in place of asking `source`.
    pub typing: Option<Typing>,
    /// The file under `source`, if it may be repositioned.
    pub file: Option<File>,
    /// Whether each byte is a character, as in binary and Latin-1 files.
    pub is_octets: bool,
    pub eof_action: EofAction,
    pub is_past_end: bool,
    pub position: Position,
    buffer: String,
    /// How much of `buffer` has been read.
    used: usize,
}

impl Input {
    pub fn new(source: Box<dyn BufRead + Send>) -> Input {
        Input {
            source,
            typing: None,
            file: None,
            is_octets: false,
            eof_action: EofAction::EofCode,
            is_past_end: false,
            position: Position::default(),
            buffer: String::new(),
            used: 0,
        }
    }

    /// What can be read without asking the source.
    pub fn pending(&self) -> &str {
        &self.buffer[self.used..]
    }

    pub fn peek(&mut self) -> io::Result<Option<char>> {
        if self.pending().is_empty() {
            self.fill(Wanted::Line)?;
        }
        Ok(self.pending().chars().next())
    }

    pub fn read_char(&mut self) -> io::Result<Option<char>> {
        let next = self.peek()?;
        self.is_past_end = next.is_none();
        self.consume(next.map_or(0, char::len_utf8));
        Ok(next)
    }

    /// The rest of the line, with its newline.
    pub fn read_line(&mut self) -> io::Result<Option<String>> {
        while !self.pending().contains('\n') && self.fill(Wanted::Line)? {}
        let length = self.pending().find('\n').map_or(self.pending().len(), |at| at + 1);
        Ok((length > 0).then(|| self.consume(length).into()))
    }

    /// The text up to the next full stop, or to the end if there is none.
    pub fn read_clause(&mut self, iso: bool) -> io::Result<String> {
        let mut finder = EndFinder::new(iso);
        let mut end = finder.find(self.pending());
        while end.is_none() && self.fill(Wanted::Term)? {
            end = finder.find(self.pending());
        }
        Ok(self.consume(end.unwrap_or(self.pending().len())).into())
    }

    /// Drops what is left of the line, if it is blank.
    pub fn skip_blank_rest(&mut self) {
        if self.pending().trim_start().is_empty() {
            self.discard_pending();
        }
    }

    pub fn unread(&mut self, text: &str) {
        self.buffer.replace_range(..self.used, text);
        self.used = 0;
    }

    pub fn append(&mut self, text: &str) {
        self.buffer.push_str(text);
    }

    pub fn discard_pending(&mut self) {
        self.consume(self.pending().len());
    }

    pub fn seek(&mut self, position: Position) -> io::Result<()> {
        let mut file = self.file.as_ref().ok_or(io::ErrorKind::NotSeekable)?.try_clone()?;
        file.seek(SeekFrom::Start(position.bytes as u64))?;
        self.source = Box::new(BufReader::new(file));
        (self.used, self.position, self.is_past_end) = (self.buffer.len(), position, false);
        Ok(())
    }

    fn consume(&mut self, length: usize) -> &str {
        let text = &self.buffer[self.used..self.used + length];
        self.position.advance(text, self.is_octets);
        self.used += length;
        text
    }

    /// Adds a line to the buffer, unless the source is at its end.
    fn fill(&mut self, wanted: Wanted) -> io::Result<bool> {
        self.unread("");
        if let Some(typing) = &mut self.typing {
            typing.wanted = wanted;
            let has_ended = std::mem::take(&mut typing.has_ended);
            return if has_ended { Ok(false) } else { Err(NOT_YET_TYPED.into()) };
        }
        let room = TEXT_LIMIT.saturating_sub(self.buffer.len());
        let mut line = Vec::new();
        if self.source.by_ref().take(room as u64).read_until(b'\n', &mut line)? == room {
            self.buffer.clear();
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        if self.is_octets {
            self.buffer.extend(line.iter().copied().map(char::from));
        } else {
            self.buffer.push_str(&String::from_utf8_lossy(&line));
            if self.position.bytes == 0 && self.buffer.starts_with('\u{feff}') {
                self.used = '\u{feff}'.len_utf8();
                self.position.bytes = self.used;
            }
        }
        Ok(!line.is_empty())
    }
}
