//! Names, nominal values and classes: ground terms kept off the heap, and numbered.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::LazyLock;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::{Atom, Cell, Heap, Record, Term};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// An atom or a small integer.
    Word(Cell),
    Other(Record),
}

impl Symbol {
    pub fn new(heap: &Heap, term: Cell) -> Symbol {
        match heap.deref(term) {
            word if !word.is_pointer() => Symbol::Word(word),
            other => Symbol::Other(Record::new(heap, other)),
        }
    }

    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        match self {
            Symbol::Word(word) => *word,
            Symbol::Other(record) => record.load(heap),
        }
    }

    /// The text of an atom as it is, for a picture or a file. Another term is written as Prolog.
    pub fn unquoted(&self) -> String {
        match self {
            Symbol::Word(word) if let Some(atom) = word.as_atom() => atom.to_string(),
            _ => self.to_string(),
        }
    }

    /// The value of a number, or of an atom that spells one, as `'1.10'` does.
    pub fn number(&self, scratch: &mut Heap) -> Option<f64> {
        let mark = scratch.mark();
        let term = self.to_term(scratch);
        let number = match term.as_atom() {
            Some(atom) => atom.text().replace(',', ".").parse().ok(),
            None => scratch.as_number(term).map(|number| number.to_f64()),
        };
        scratch.release(mark);
        number.filter(|number| number.is_finite())
    }
}

impl From<Atom> for Symbol {
    fn from(atom: Atom) -> Symbol {
        Symbol::Word(atom.into())
    }
}

/// As `writeq/1` writes it, so that it can be typed back and holds no control characters.
impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut heap = Heap::default();
        let term = self.to_term(&mut heap);
        const LONGEST: usize = 300;
        let text = write_term(&heap, &STANDARD, term, &WriteOptions::quoted()).unwrap_or_default();
        match text.char_indices().nth(LONGEST) {
            Some((end, _)) => out.pad(&format!("{}...", &text[..end])),
            None => out.pad(&text),
        }
    }
}

/// Table learners also run on workers, where the user's operators are not at hand.
static STANDARD: LazyLock<Syntax> = LazyLock::new(Syntax::default);

/// A term for a message.
pub fn written(heap: &Heap, term: Cell) -> String {
    STANDARD.show(heap, term)
}

/// Symbols numbered in the order in which they came.
#[derive(Clone, Default)]
pub struct Dictionary {
    symbols: Vec<Symbol>,
    codes: HashTable<u32>,
}

impl Dictionary {
    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    pub fn add(&mut self, symbol: Symbol) -> u32 {
        self.code(&symbol).unwrap_or_else(|| {
            let code = self.symbols.len() as u32;
            self.symbols.push(symbol);
            let hash = |&code: &u32| FxBuildHasher.hash_one(&self.symbols[code as usize]);
            self.codes.insert_unique(hash(&code), code, hash);
            code
        })
    }

    pub fn add_term(&mut self, heap: &Heap, term: Cell) -> u32 {
        self.add(Symbol::new(heap, term))
    }

    pub fn code(&self, symbol: &Symbol) -> Option<u32> {
        self.codes.find(FxBuildHasher.hash_one(symbol), |&code| self[code] == *symbol).copied()
    }

    /// The code of a term. An integer also finds the atom of its digits, which is what a file's
    /// `2` became if it stood beside `5more`.
    pub fn find(&self, heap: &Heap, term: Cell) -> Option<u32> {
        self.code(&Symbol::new(heap, term)).or_else(|| match heap.view(term) {
            Term::Number(_) => self.code(&Atom::try_new(&written(heap, term)).ok()?.into()),
            _ => None,
        })
    }

    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        heap.list_of(&self.symbols, |heap, symbol| symbol.to_term(heap))
    }
}

impl FromIterator<Symbol> for Dictionary {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Dictionary {
        let mut dictionary = Dictionary::default();
        for symbol in symbols {
            dictionary.add(symbol);
        }
        dictionary
    }
}

impl Index<u32> for Dictionary {
    type Output = Symbol;

    fn index(&self, code: u32) -> &Symbol {
        &self.symbols[code as usize]
    }
}
