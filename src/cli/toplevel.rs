//! The top level on a terminal or a pipe.

use super::Exit;
use super::console::Console;
use crate::builtins::Session;
use crate::engine::{Dialogue, Status};

const BANNER: &str = concat!(
    "Hornbeam ",
    env!("CARGO_PKG_VERSION"),
    ", a Prolog that learns. Type `help.` for help and `halt.` to leave.\n"
);

pub fn run(session: &mut Session, prints_all: bool) -> Result<(), Exit> {
    let (mut console, mut dialogue) = (Console::new(session), Dialogue::default());
    dialogue.prints_all = prints_all;
    let is_interactive = matches!(console, Console::Terminal(_));
    if is_interactive {
        dialogue.layout = Some(Box::new(super::console::lay_out));
        if !session.flags.is_quiet {
            session.streams.report(BANNER);
        }
    }
    while let Some(text) = console.read_query(session) {
        let mut status = dialogue.ask(session, &text);
        while status == Status::Waiting {
            let wish = console.wish(session);
            status = dialogue.reply(session, wish);
        }
        match status {
            Status::Halted(_) | Status::OutputClosed => return Err(status.into()),
            Status::Interrupted if !is_interactive => return Err(status.into()),
            _ => {}
        }
    }
    Ok(())
}
