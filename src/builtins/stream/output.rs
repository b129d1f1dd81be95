//! A sink for characters, which knows its column.

use std::io::{self, Seek, SeekFrom, Write};

use super::{Position, TEXT_LIMIT};
use crate::platform::files::File;

pub struct Output {
    /// With none, the text is kept in `captured`.
    sink: Option<Box<dyn Write + Send>>,
    pub captured: String,
    /// The file under `sink`, if it may be repositioned.
    pub file: Option<File>,
    /// Whether each character is a byte, as in binary and Latin-1 files.
    pub is_octets: bool,
    pub position: Position,
}

impl Output {
    pub fn new(sink: Box<dyn Write + Send>) -> Output {
        Output { sink: Some(sink), ..Output::in_memory() }
    }

    pub fn in_memory() -> Output {
        let (sink, captured, file, is_octets, position) = Default::default();
        Output { sink, captured, file, is_octets, position }
    }

    pub fn write(&mut self, text: &str) -> io::Result<()> {
        self.position.advance(text, self.is_octets);
        match &mut self.sink {
            Some(sink) if self.is_octets => {
                let bytes: Result<Vec<u8>, _> = text.chars().map(u8::try_from).collect();
                sink.write_all(
                    &bytes.map_err(|_| io::Error::other("the encoding lacks a character"))?,
                )
            }
            Some(sink) => sink.write_all(text.as_bytes()),
            None if self.captured.len() + text.len() > TEXT_LIMIT => {
                Err(io::ErrorKind::OutOfMemory.into())
            }
            None => {
                self.captured.push_str(text);
                Ok(())
            }
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.sink.as_mut().map_or(Ok(()), Write::flush)
    }

    pub fn seek(&mut self, position: Position) -> io::Result<()> {
        self.flush()?;
        let file = self.file.as_mut().ok_or(io::ErrorKind::NotSeekable)?;
        file.seek(SeekFrom::Start(position.bytes as u64))?;
        self.position = position;
        Ok(())
    }
}
