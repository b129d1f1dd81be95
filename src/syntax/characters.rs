//! The causes of lexemes that have no value: open quotes and comments, and stray characters.

use super::SyntaxError;
use super::lexer::Lexeme;

pub(super) fn bad_lexeme(lexeme: Lexeme, text: &str, start: usize) -> SyntaxError {
    let first = text.chars().next().unwrap_or_default();
    match lexeme {
        Lexeme::UnclosedQuote => SyntaxError::new(
            "end_of_file_in_quoted",
            "this quote is never closed",
            start..start + 1,
        )
        .label("opened here")
        .help(format!("add the closing {first}; one inside the text is written \\{first}")),
        Lexeme::UnclosedComment => {
            let message = "this comment is never closed";
            SyntaxError::new("end_of_file_in_block_comment", message, start..start + 2)
                .label("opened here")
                .help("end it with `*/`")
        }
        _ => illegal_character(first, start),
    }
}

pub(super) fn illegal_character(c: char, start: usize) -> SyntaxError {
    let error = |message: String| {
        SyntaxError::new("illegal_character", message, start..start + c.len_utf8())
    };
    let typographic = |what: &str, plain: char| {
        error(format!("`{c}` is {what}, which Prolog does not read"))
            .label("probably pasted from a slide or a word processor")
            .help(format!("type a plain {plain} in its place"))
    };
    match c {
        '‘' | '’' | '´' => typographic("a curly quote", '\''),
        '“' | '”' | '„' => typographic("a curly quote", '"'),
        '‐'..='―' | '−' => typographic("a long dash", '-'),
        '！'..='～' => {
            typographic("a full-width sign", char::from_u32(c as u32 - 0xfee0).unwrap_or(c))
        }
        '…' => error("`…` stands for text that was left out".into())
            .label("not Prolog")
            .help("write out the missing part, or delete the `…` and the comma before it"),
        char::REPLACEMENT_CHARACTER => error("the text's encoding is not UTF-8".into())
            .label("these bytes are not UTF-8")
            .help("save the file with the UTF-8 encoding"),
        _ if c.is_control() => {
            error(format!("the control character U+{:04X} cannot stand here", c as u32))
                .help("delete it, or write it as an escape inside quotes")
        }
        _ => error(format!("`{c}` cannot stand outside quotes"))
            .help("put the name that holds it in single quotes"),
    }
}
