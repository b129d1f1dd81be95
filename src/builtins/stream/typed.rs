//! `user_input` under a front end that hands in what the user types, when a read has asked for it.

use std::io;

use super::input::Typing;
use super::{Channel, Streams, USER_INPUT, USER_OUTPUT, Wanted};
use crate::term::{ErrorKind, Result};

const END_OF_TRANSMISSION: char = '\u{4}';

impl Streams {
    pub fn suspend_reads(&mut self) {
        self.redirect_input(Box::new(io::empty()));
        self.input_as_it_is(USER_INPUT).typing =
            Some(Typing { wanted: Wanted::Line, key: None, has_ended: false });
    }

    /// What the latest read wanted, if reads suspend.
    pub fn wanted(&self) -> Option<Wanted> {
        match &self.open[&USER_INPUT].channel {
            Channel::Input(input) => input.typing.as_ref().map(|typing| typing.wanted),
            Channel::Output(_) => None,
        }
    }

    pub fn suspends_reads(&self) -> bool {
        self.wanted().is_some()
    }

    /// As `read_key`, but where reads suspend it waits for the key.
    pub fn key_or_wait(&mut self, wanted: Wanted) -> Result<Option<char>> {
        let Some(typing) = &mut self.input_as_it_is(USER_INPUT).typing else {
            return Ok(self.read_key());
        };
        typing.wanted = wanted;
        typing.key.take().map(Some).ok_or_else(|| ErrorKind::NeedsInput.into())
    }

    /// Takes a line or a key, or with `None` the end of the input.
    pub fn hand_in(&mut self, text: Option<&str>) {
        let input = self.input_as_it_is(USER_INPUT);
        let Some(typing) = &mut input.typing else { return };
        match (typing.wanted, text) {
            (Wanted::Key | Wanted::Step, None) => typing.key = Some(END_OF_TRANSMISSION),
            (Wanted::Key | Wanted::Step, Some(text)) => {
                typing.key = Some(text.chars().next().unwrap_or('\n'));
            }
            (_, None) => typing.has_ended = true,
            (_, Some(text)) => {
                input.append(&format!("{text}\n"));
                // The front end shows the line with its newline, as a terminal does.
                self.output(USER_OUTPUT).position.column = 0;
            }
        }
    }

    /// What has been typed and not yet read.
    pub fn typed_ahead(&mut self) -> &str {
        self.input_as_it_is(USER_INPUT).pending()
    }

    pub fn add_full_stop(&mut self) {
        self.input_as_it_is(USER_INPUT).append(".\n");
    }

    /// What was typed for one query is not for the next.
    pub fn discard_typed(&mut self) {
        let input = self.input_as_it_is(USER_INPUT);
        if let Some(typing) = &mut input.typing {
            (typing.key, typing.has_ended) = (None, false);
            input.discard_pending();
        }
    }
}
