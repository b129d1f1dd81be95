//! Errors and warnings as the user sees them.

use std::fmt;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource, Severity, SourceCode,
};

use crate::builtins::{Event, Message, Place, Session};
use crate::syntax::SyntaxError;
use crate::term::{self, Cell, Functor, Heap, Record};

/// How much of a long line is shown on either side of the place, in bytes.
const MARGIN: usize = 100;

#[derive(Debug)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    help: Option<String>,
    excerpt: Option<Excerpt>,
    /// What `message_hook/3` is told, where SWI-Prolog has a term for it.
    term: Option<Record>,
}

/// The lines around a place in a source, and where in the source they are.
#[derive(Debug)]
struct Excerpt {
    source: NamedSource<String>,
    label: LabeledSpan,
    line: usize,
    column: usize,
    /// How many characters are marked.
    length: usize,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Diagnostic {
        let (help, excerpt, term) = Default::default();
        Diagnostic { severity: Severity::Error, message: message.into(), help, excerpt, term }
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) }
    }

    pub fn syntax(error: SyntaxError, name: &str, text: &str) -> Diagnostic {
        let diagnostic = Diagnostic::error(format!("syntax error: {}", error.message));
        Diagnostic { help: error.help, ..diagnostic }.at(name, text, error.span, &error.label)
    }

    /// What the reader accepted, but has something to say about.
    pub fn syntax_warning(warning: SyntaxError, name: &str, text: &str) -> Diagnostic {
        let diagnostic = Diagnostic::warning(warning.message);
        Diagnostic { help: warning.help, ..diagnostic }.at(name, text, warning.span, &warning.label)
    }

    /// Adds a line of help.
    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help =
            Some(self.help.map_or_else(String::new, |earlier| earlier + "\n") + &help.into());
        self
    }

    /// Points to `span` of the source `text`. Only its first line is shown.
    pub fn at(mut self, name: &str, text: &str, span: Range<usize>, label: &str) -> Diagnostic {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |length| start + length);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end).min(start + MARGIN));
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(MARGIN)));
        let to = text.floor_char_boundary(line_end.min(end + MARGIN));
        let (before, marked) = (printable(&text[from..start]), printable(&text[start..end]));
        let label = LabeledSpan::new(
            Some(printable(label)).filter(|label| !label.is_empty()),
            before.len(),
            marked.len(),
        );
        self.excerpt = Some(Excerpt {
            source: NamedSource::new(
                printable(name),
                before + &marked + &printable(&text[end..to]),
            ),
            label,
            line: text.as_bytes()[..start].iter().filter(|&&byte| byte == b'\n').count(),
            column: text[line_start..start].chars().count(),
            length: marked.chars().count(),
        });
        self
    }

    pub fn about(self, heap: &Heap, term: Cell) -> Diagnostic {
        Diagnostic { term: Some(Record::new(heap, term)), ..self }
    }

    pub fn has_place(&self) -> bool {
        self.excerpt.is_some()
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn render(&self, has_colour: bool) -> String {
        let theme =
            if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = GraphicalReportHandler::new_themed(theme)
            .with_wrap_lines(false)
            .render_report(&mut text, self);
        text
    }

    fn to_message(&self) -> Message {
        let label = self.excerpt.as_ref().and_then(|excerpt| excerpt.label.label());
        let lines = [Some(self.message.as_str()), label, self.help.as_deref()];
        let place = self.excerpt.as_ref().map(|excerpt| Place {
            source: excerpt.source.name().into(),
            line: excerpt.line + 1,
            column: excerpt.column + 1,
            length: excerpt.length,
        });
        let summary = printable(&lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        Message { is_error: self.is_error(), text: self.render(false), summary, place }
    }
}

/// The text with each control character made visible, so that it cannot steer a terminal.
fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() && !matches!(c, '\n' | '\t') { '\u{fffd}' } else { c })
        .collect()
}

impl Session {
    /// Reports trouble with a source, unless the program's `message_hook/3` takes it.
    pub(super) fn report_through_hook(&mut self, diagnostic: &Diagnostic) -> term::Result<()> {
        if self.program.user_predicate(Functor::named("message_hook", 3)).is_some() {
            let heap = self.heap();
            let text = heap.string(&diagnostic.message);
            let term = diagnostic.term.as_ref().map_or(text, |term| term.load(heap));
            let kind = if diagnostic.is_error() { "error" } else { "warning" };
            let goal = heap.compound("$is_hooked", &[term, kind.into(), text]);
            if self.once(goal)? {
                return Ok(());
            }
        }
        self.report_loading(diagnostic);
        Ok(())
    }

    pub(crate) fn report(&mut self, diagnostic: &Diagnostic) {
        self.sources.warnings += usize::from(!diagnostic.is_error());
        if !self.tell(|| Event::Message(diagnostic.to_message())) {
            self.streams.report(&diagnostic.render(self.flags.has_colour));
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&printable(&self.message))
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(printable(self.help.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(self.excerpt.as_ref()?.label.clone())))
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _span: &miette::SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn miette::SpanContents<'a> + 'a>, miette::MietteError> {
        let (name, text) = (self.source.name().to_owned(), self.source.inner().as_bytes());
        Ok(Box::new(miette::MietteSpanContents::new_named(
            name,
            text,
            (0, text.len()).into(),
            self.line,
            self.column,
            1,
        )))
    }
}
