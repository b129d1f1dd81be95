//! Where queries come from: a terminal with line editing, or a pipe.

use std::io::IsTerminal;

use console::{Key, Term};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::builtins::Session;
use crate::syntax::clause_end;

pub enum Console {
    Terminal(Box<DefaultEditor>),
    Pipe,
}

/// What the user wants after an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Wish {
    Next,
    All,
    Stop,
}

impl Console {
    pub fn new() -> Console {
        let editor = std::io::stdin().is_terminal().then(|| DefaultEditor::new().ok()).flatten();
        editor.map_or(Console::Pipe, |editor| Console::Terminal(Box::new(editor)))
    }

    /// The text of the next query, up to its full stop. `None` at the end of the input.
    pub fn read_query(&mut self, session: &mut Session) -> Option<String> {
        session.streams.flush();
        let mut text = String::new();
        loop {
            let line = match self {
                Console::Pipe => session.streams.read_user_line(),
                Console::Terminal(editor) => {
                    match editor.readline(if text.is_empty() { "?- " } else { "|  " }) {
                        Ok(line) => Some(line + "\n"),
                        Err(ReadlineError::Interrupted) => return Some(String::new()),
                        Err(_) => None,
                    }
                }
            };
            let Some(line) = line else { return Some(text).filter(|text| !text.is_empty()) };
            if text.is_empty() && matches!(line.trim(), "" | ";") {
                return Some(line);
            }
            text += &line;
            let Some(end) = line.contains('.').then(|| clause_end(&text)).flatten() else {
                continue;
            };
            match self {
                Console::Terminal(editor) => _ = editor.add_history_entry(text.trim_end()),
                Console::Pipe => {
                    let rest = text.split_off(end);
                    session.streams.unread_user(if rest.trim().is_empty() { "" } else { &rest });
                }
            }
            return Some(text);
        }
    }

    pub fn wish(&mut self, session: &mut Session) -> Wish {
        session.streams.flush();
        if let Console::Pipe = self {
            let line = session.streams.read_user_line().unwrap_or_default();
            if line.trim() == ";" {
                return Wish::Next;
            }
            session.streams.unread_user(&line);
            return Wish::Stop;
        }
        loop {
            match Term::stderr().read_key_raw() {
                Ok(Key::Char(';' | ' ' | 'n') | Key::Tab) => return Wish::Next,
                Ok(Key::Char('a')) => return Wish::All,
                Ok(Key::Enter | Key::Char('.' | '\u{4}') | Key::CtrlC | Key::Unknown) | Err(_) => {
                    return Wish::Stop;
                }
                Ok(_) => session.streams.report(
                    "\n(; or space: the next answer, a: all of them, Enter or full stop: no more) ",
                ),
            }
        }
    }
}
