//! The line editor: history, colour, completion, and queries of several lines.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::PathBuf;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context, Helper};

use super::colour::coloured;
use crate::builtins::Session;
use crate::engine::{Names, is_whole};

const HISTORY_LENGTH: usize = 1000;

pub struct Editor {
    lines: rustyline::Editor<Assistant, FileHistory>,
    history: Option<PathBuf>,
}

impl Editor {
    pub fn new() -> rustyline::Result<Editor> {
        let colour =
            if console::colors_enabled() { ColorMode::Enabled } else { ColorMode::Disabled };
        let config = Config::builder()
            .max_history_size(HISTORY_LENGTH)?
            .completion_type(CompletionType::List)
            .behavior(Behavior::PreferTerm)
            .color_mode(colour);
        let mut lines = rustyline::Editor::with_config(config.build())?;
        let folder =
            dirs::state_dir().or_else(dirs::data_local_dir).map(|all| all.join("hornbeam"));
        let folder = folder.filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let history = folder.map(|folder| folder.join("history"));
        // The top level works as well without a history, so no trouble with it is reported.
        history.as_ref().inspect(|path| _ = lines.load_history(path));
        Ok(Editor { lines, history })
    }

    /// What was typed, which is empty after Ctrl-C. `None` after Ctrl-D.
    pub fn read(&mut self, session: &Session) -> Option<String> {
        self.lines
            .set_helper(Some(Assistant { names: Names::of(session), is_editing: true.into() }));
        match self.lines.readline(if session.tracer.is_on { "[trace] ?- " } else { "?- " }) {
            Ok(text) => {
                let _ = self.lines.add_history_entry(text.trim());
                self.history.as_ref().inspect(|path| _ = self.lines.append_history(path));
                Some(text)
            }
            Err(ReadlineError::Interrupted) => Some(String::new()),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                Some(String::new())
            }
            Err(_) => None,
        }
    }
}

struct Assistant {
    names: Names,
    /// Once the query is sent, no bracket stands out.
    is_editing: Cell<bool>,
}

impl Helper for Assistant {}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_whole = is_whole(context.input());
        Ok(if is_whole { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

/// Shown after the cursor, and never inserted.
struct Reminder;

impl Hint for Reminder {
    fn display(&self) -> &str {
        "   (a query ends with a full stop)"
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Reminder;

    fn hint(&self, text: &str, _: usize, _: &Context) -> Option<Reminder> {
        (text.ends_with('\n') && !text.trim_end().ends_with([',', '.'])).then_some(Reminder)
    }
}

impl Highlighter for Assistant {
    fn highlight<'text>(&self, text: &'text str, cursor: usize) -> Cow<'text, str> {
        coloured(text, self.is_editing.get().then_some(cursor)).into()
    }

    fn highlight_hint<'text>(&self, hint: &'text str) -> Cow<'text, str> {
        console::style(hint).dim().to_string().into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_editing.set(kind != CmdKind::ForcedRefresh);
        true
    }
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.names.complete(&text[..cursor]))
    }
}
