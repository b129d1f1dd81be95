//! Text as an editor sees it: unfinished, perhaps wrong, and with no operators resolved.

use std::ops::Range;

use super::lexer::{Lexeme, Mode, is_alphanumeric, lexer_at};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Piece {
    /// A name made of letters.
    Name,
    Variable,
    Number,
    Quoted,
    /// A quotation that is not closed yet.
    OpenQuote,
    Comment,
    Open,
    Close,
    Comma,
    FullStop,
    /// A name made of signs, or anything else.
    Sign,
}

/// All of `text` but its spaces.
pub fn pieces(text: &str) -> impl Iterator<Item = (Piece, Range<usize>)> {
    lexer_at(text, 0, Mode::default()).spanned().map(|(lexeme, span)| {
        let piece = match lexeme.unwrap_or(Lexeme::Illegal) {
            Lexeme::Name if text[span.clone()].starts_with(is_alphanumeric) => Piece::Name,
            Lexeme::Variable => Piece::Variable,
            Lexeme::Number => Piece::Number,
            Lexeme::Quoted => Piece::Quoted,
            Lexeme::UnclosedQuote => Piece::OpenQuote,
            Lexeme::Layout | Lexeme::UnclosedComment => Piece::Comment,
            Lexeme::Open | Lexeme::OpenList | Lexeme::OpenCurly => Piece::Open,
            Lexeme::Close | Lexeme::CloseList | Lexeme::CloseCurly => Piece::Close,
            Lexeme::Comma => Piece::Comma,
            Lexeme::End => Piece::FullStop,
            Lexeme::Name | Lexeme::Bar | Lexeme::Illegal => Piece::Sign,
        };
        (piece, span)
    })
}

/// The offsets of each opening bracket and of the one that closes it, in order of closing.
pub fn bracket_pairs(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let mut open = Vec::new();
    pieces(text).filter_map(move |(piece, span)| {
        if piece == Piece::Open {
            open.push(span.start);
        }
        open.pop_if(|_| piece == Piece::Close).map(|start| (start, span.start))
    })
}
