//! Prolog text: reading it into terms, and writing terms that read back.
//!
//! Reading has three stages. `lexer` cuts the text up and `token` gives one clause's pieces their
//! values; the grammar finds the brackets; `builder` resolves the operators between them. When a
//! stage fails, `diagnose` looks for the likely cause. No stage recurses.

mod builder;
mod characters;
mod diagnose;
mod error;
mod layout;
mod lexer;
mod message;
mod number;
mod operators;
mod pieces;
mod quoted;
mod reader;
#[cfg(test)]
mod tests;
mod token;
mod wrap;
mod writer;

lalrpop_util::lalrpop_mod!(brackets);

use rustc_hash::FxHashMap;

pub use error::SyntaxError;
pub use layout::{name_variables, portray_clause, write_clause};
pub use lexer::{EndFinder, clause_end, is_symbol_char, parse_number};
pub use number::format_number;
pub use operators::{Fixity, OperatorDeclaration, Operators, Specifier};
pub use pieces::{Piece, bracket_pairs, pieces};
pub use reader::{ReadTerm, Reader, Variable, parse_term};
pub use wrap::wrap;
pub use writer::{WriteOptions, numbered_name, write_term};

/// All that a program can change about how text is read and written. Strict mode is `Heap::iso`.
#[derive(Default, Clone)]
pub struct Syntax {
    pub operators: Operators,
    pub double_quotes: DoubleQuotes,
    /// Whether `conversions` apply.
    pub char_conversion: bool,
    pub conversions: FxHashMap<char, char>,
}

/// What `"text"` reads as.
#[derive(Default, Clone, Copy, PartialEq, Eq, Debug)]
pub enum DoubleQuotes {
    #[default]
    String,
    Codes,
    Chars,
    Atom,
}

impl DoubleQuotes {
    /// What it is where no program has set it.
    pub fn usual(iso: bool) -> DoubleQuotes {
        if iso { DoubleQuotes::Codes } else { DoubleQuotes::String }
    }
}

impl Syntax {
    /// Follows a change of the `iso` flag.
    pub fn set_iso(&mut self, iso: bool) {
        self.double_quotes = DoubleQuotes::usual(iso);
        self.operators.set_read_only(!iso);
    }
}
