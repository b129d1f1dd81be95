//! The standard streams.

use std::io::Write;

use crate::term::{Error, Result};

#[derive(Default)]
pub struct Streams {
    column: usize,
    unread: String,
}

impl Streams {
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.answer(text)
    }

    pub fn answer(&mut self, text: &str) -> Result<()> {
        self.column = text.rfind('\n').map_or(self.column + text.len(), |at| text.len() - at - 1);
        std::io::stdout().write_all(text.as_bytes()).map_err(|_| Error::resource("output"))
    }

    pub fn report(&mut self, text: &str) {
        self.flush();
        let _ = std::io::stderr().write_all(text.as_bytes());
    }

    pub fn flush(&mut self) {
        let _ = std::io::stdout().flush();
    }

    pub fn output_column(&self) -> usize {
        self.column
    }

    pub fn reset_current(&mut self) {}

    pub fn read_user_line(&mut self) -> Option<String> {
        let mut line = std::mem::take(&mut self.unread);
        (!line.is_empty() || std::io::stdin().read_line(&mut line).ok()? > 0).then_some(line)
    }

    pub fn unread_user(&mut self, text: &str) {
        self.unread.insert_str(0, text);
    }
}
