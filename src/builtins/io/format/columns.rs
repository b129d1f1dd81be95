//! Text that is padded out to column stops.

use crate::builtins::stream::Position;

pub struct Columns {
    pub text: String,
    /// The offset in `text` of the last stop, and its column.
    stop: (usize, usize),
    /// Where padding may go since that stop, and its character.
    fills: Vec<(usize, char)>,
    /// Whether `stop` is a stop, and not just where the text began.
    has_stopped: bool,
}

impl Columns {
    pub fn new(column: usize) -> Columns {
        Columns { text: String::new(), stop: (0, column), fills: Vec::new(), has_stopped: false }
    }

    pub fn column(&self) -> usize {
        let mut position = Position { column: self.stop.1, ..Position::default() };
        position.advance(&self.text[self.stop.0..], false);
        position.column
    }

    pub fn mark_fill(&mut self, fill: char) {
        self.fills.push((self.text.len(), fill));
    }

    pub fn stop_after(&mut self, width: usize) {
        let is_on_this_line = self.has_stopped && !self.text[self.stop.0..].contains('\n');
        self.stop_at(Some(width + if is_on_this_line { self.stop.1 } else { 0 }));
    }

    /// Pads to `column`, sharing the padding out between the fills. The last take what is left
    /// over.
    pub fn stop_at(&mut self, column: Option<usize>) {
        let here = self.column();
        let padding = column.unwrap_or(here).saturating_sub(here);
        let line_start = self.text[self.stop.0..].rfind('\n').map_or(0, |at| self.stop.0 + at + 1);
        self.fills.retain(|fill| fill.0 >= line_start);
        if self.fills.is_empty() {
            self.mark_fill(' ');
        }
        let (share, extra) = (padding / self.fills.len(), padding % self.fills.len());
        for (index, (at, fill)) in self.fills.drain(..).rev().enumerate() {
            self.text.insert_str(at, &fill.to_string().repeat(share + usize::from(index < extra)));
        }
        (self.stop, self.has_stopped) = ((self.text.len(), here + padding), true);
    }
}
