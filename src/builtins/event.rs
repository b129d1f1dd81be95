//! What a front end may show in its own way, in place of the text that a terminal gets.

use std::sync::Arc;

use super::Session;
use super::stream::USER_OUTPUT;
use crate::term::Result;
use crate::text::layout::Table;

pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// Something for the user to see, as `Engine::set_listener` gets it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A part of what a `Toplevel` prints itself, such as `X = 1` or `false.`
    Answer(String),
    /// An error or a warning.
    Message(Message),
    /// A tree, a proof or a report.
    Figure(Figure),
    /// What a long load or learner is doing, and `None` when that is over.
    Progress(Option<String>),
}

/// An error or a warning. Its wording is for people, and may change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    /// Otherwise it is a warning.
    pub is_error: bool,
    /// As a terminal shows it, with an excerpt of the source.
    pub text: String,
    /// The cause and the mend alone, for showing beside the source.
    pub summary: String,
    /// What it points to.
    pub place: Option<Place>,
}

/// A stretch of one line of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file as it was named in loading it, or `query`.
    pub source: String,
    /// The line, from 1.
    pub line: usize,
    /// The first character, from 1.
    pub column: usize,
    /// In characters.
    pub length: usize,
}

/// What `show/1`, `why/1` or `why_not/1` prints, or the value of a variable in an answer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Figure {
    /// All that a terminal shows of it. For an answer's value that is nothing.
    pub text: String,
    /// SVG documents, as `draw/2` writes them.
    pub pictures: Vec<String>,
    /// The tree or the proof of the picture, for a front end that lays it out itself.
    pub nodes: Vec<TreeNode>,
    /// The tables of a report.
    pub tables: Vec<Table>,
    /// What a report says under its tables.
    pub remark: String,
    /// A report as `save_report/2` writes it for a spreadsheet.
    pub csv: Option<Vec<u8>>,
}

/// A box of a tree. The first is the root, and every other comes after its parent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeNode {
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The label of the edge from the parent. It may be empty.
    pub edge: String,
    /// The test, the class or the goal.
    pub text: String,
    /// The lines under the text.
    pub detail: String,
    /// Its colour in CSS, if it has one of its own.
    pub fill: Option<&'static str>,
}

impl Session {
    /// Gives the event to the listener, after what has been written. Says whether there is one.
    pub fn tell(&mut self, event: impl FnOnce() -> Event) -> bool {
        let Some(listener) = &self.listener else { return false };
        self.streams.flush();
        listener(event());
        true
    }

    /// Prints `text` on the current output. A listener gets it as part of the figure, if there is
    /// one and the output is the user's.
    pub(super) fn print_figure(
        &mut self,
        text: &str,
        figure: impl FnOnce(&mut Session) -> Option<Figure>,
    ) -> Result<bool> {
        let is_wanted = self.listener.is_some() && self.streams.current_output == USER_OUTPUT;
        let Some(figure) = is_wanted.then(|| figure(self)).flatten() else {
            return self.streams.print(text).map(|()| true);
        };
        self.streams.output(USER_OUTPUT).position.advance(text, false);
        Ok(self.tell(|| Event::Figure(Figure { text: text.into(), ..figure })))
    }
}
