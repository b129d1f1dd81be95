//! Prolog text in colour.

use console::Style;

use crate::syntax::{Piece, bracket_pairs, pieces};

/// `text` with escape codes. If `cursor` is on a bracket or just after one, its partner stands out.
pub fn coloured(text: &str, cursor: Option<usize>) -> String {
    let partner_of = |at| {
        bracket_pairs(text).find_map(|(open, close)| {
            (at == open).then_some(close).or((at == close).then_some(open))
        })
    };
    let partner = cursor.and_then(|at| partner_of(at).or_else(|| partner_of(at.checked_sub(1)?)));
    let (mut out, mut written) = (String::new(), 0);
    for (piece, span) in pieces(text) {
        let style = match piece {
            _ if partner == Some(span.start) => Style::new().reverse(),
            Piece::Variable => Style::new().cyan(),
            Piece::Number => Style::new().magenta(),
            Piece::Quoted | Piece::OpenQuote => Style::new().green(),
            Piece::Comment => Style::new().dim(),
            _ => continue,
        };
        out += &text[written..span.start];
        written = span.end;
        out += &style.force_styling(true).apply_to(&text[span]).to_string();
    }
    out + &text[written..]
}
