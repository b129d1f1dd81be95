//! Where queries come from and answers go: a terminal with line editing, or a pipe.

use console::Term;

use super::colour::coloured;
use super::editor::Editor;
use crate::builtins::Session;
use crate::engine::Wish;
use crate::syntax::{EndFinder, Piece, pieces, wrap};

pub enum Console {
    Terminal(Box<Editor>),
    Pipe,
}

impl Console {
    pub fn new(session: &Session) -> Console {
        let editor = session.streams.has_keyboard.then(|| Editor::new().ok()).flatten();
        editor.map_or(Console::Pipe, |editor| Console::Terminal(Box::new(editor)))
    }

    /// The text of the next query, up to its full stop. `None` at the end of the input.
    pub fn read_query(&mut self, session: &mut Session) -> Option<String> {
        session.streams.flush();
        // Pasted text goes through the stream, so that `[user]` and read/1 get their share of it.
        if let Console::Terminal(editor) = self
            && !session.streams.has_unread_user_text()
        {
            let typed = editor.read(session)?;
            session.streams.unread_user(&(typed + "\n"));
        }
        let (mut text, mut finder) = (String::new(), EndFinder::new(false));
        while let Some(line) = session.streams.read_user_line() {
            let is_comment = || pieces(&line).all(|(_, span)| line[span].starts_with('%'));
            if text.is_empty() && (line.trim() == ";" || is_comment()) {
                return Some(line);
            }
            text += &line;
            if let Some(end) = finder.find(&text) {
                let rest = text.split_off(end);
                let is_blank = pieces(&rest)
                    .all(|(piece, span)| piece == Piece::Comment && rest[span].starts_with('%'));
                session.streams.unread_user(if is_blank { "" } else { &rest });
                break;
            }
        }
        Some(text).filter(|text| !text.is_empty())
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
        // Shown once, because a query typed here by mistake is many stray keys.
        let mut hint =
            Some("\n(; or space: the next answer, a: all of them, Enter or full stop: no more) ");
        loop {
            match session.streams.read_key() {
                Some(';' | ' ' | 'n' | '\t') => return Wish::Next,
                Some('a') => return Wish::All,
                Some('\n' | '.' | '\u{3}' | '\u{4}') | None => return Wish::Stop,
                Some(_) => session.streams.report(hint.take().unwrap_or_default()),
            }
        }
    }
}

/// An answer as a terminal shows it: laid out to its width, and in colour.
pub fn lay_out(answer: &str) -> String {
    let Some((_, width)) = Term::stdout().size_checked() else { return answer.into() };
    let answer = wrap(answer, usize::from(width).saturating_sub(2));
    if console::colors_enabled() { coloured(&answer, None) } else { answer }
}
