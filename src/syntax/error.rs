//! What is wrong with a piece of text, and where.

use std::ops::Range;

use crate::term::{Error, ErrorKind};

#[derive(Clone, Debug)]
pub struct SyntaxError {
    /// The argument of `syntax_error/1`.
    pub fault: &'static str,
    pub message: String,
    pub span: Range<usize>,
    /// A few words to stand under the span.
    pub label: String,
    /// How to mend it.
    pub help: Option<String>,
    /// Whether it comes from a feature that is missing, and so is likely to come again and again.
    pub is_foreign: bool,
}

impl SyntaxError {
    pub(super) fn new(fault: &'static str, message: impl Into<String>, span: Range<usize>) -> Self {
        SyntaxError {
            fault,
            message: message.into(),
            span,
            label: "here".into(),
            help: None,
            is_foreign: false,
        }
    }

    pub(super) fn label(self, label: impl Into<String>) -> Self {
        SyntaxError { label: label.into(), ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        SyntaxError { help: Some(help.into()), ..self }
    }
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Error {
        Error::from(ErrorKind::Syntax(error.fault.into())).because(error.message)
    }
}
