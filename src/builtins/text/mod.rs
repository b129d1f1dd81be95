//! Atoms, strings and characters.

mod characters;
pub mod classes;
pub mod convert;
pub mod join;
pub mod parts;

use crate::syntax::format_number;
use crate::term::{Atom, Cell, Error, Heap, Result, Tag, Term, Text};

/// The ways in which a term can hold text.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Atom,
    String,
    Codes,
    Chars,
}

impl Form {
    pub fn build(self, heap: &mut Heap, text: &str) -> Result<Cell> {
        match self {
            Form::Atom => Ok(Atom::try_new(text)?.into()),
            Form::String => heap.reserve(text.len() / 7).map(|()| heap.string(text)),
            Form::Codes => heap.reserve(2 * text.len()).map(|()| heap.codes(text)),
            Form::Chars => heap.reserve(2 * text.len()).map(|()| heap.chars(text)),
        }
    }

    pub fn unify(self, heap: &mut Heap, term: Cell, text: &str) -> Result<bool> {
        let built = self.build(heap, text)?;
        Ok(heap.unify(term, built))
    }

    /// The text of an argument that should be in this form. Outside `iso`, any form will do.
    pub fn expect(self, heap: &Heap, term: Cell) -> Result<Text> {
        let term = heap.deref(term);
        match self {
            Form::Atom if term.is(Tag::Atom) || heap.iso => Ok(heap.expect_atom(term)?.text()),
            Form::Atom => atomic_text(heap, term).ok_or_else(|| heap.mismatch("atom", term)),
            Form::Codes | Form::Chars if heap.iso => self.list_text(heap, term),
            Form::String if term == Cell::NIL => Ok(Text::default()),
            Form::Codes | Form::Chars if let Some(text) = self.ascii_list_text(heap, term) => {
                Ok(text)
            }
            _ => match atomic_text(heap, term).filter(|_| term != Cell::NIL) {
                Some(text) => Ok(text),
                None => match heap.elements(term).next().map(Cell::tag) {
                    Some(Tag::Int) => Form::Codes.list_text(heap, term),
                    Some(Tag::Atom) => Form::Chars.list_text(heap, term),
                    _ => self.list_text(heap, term),
                },
            },
        }
    }

    /// The same, but `None` while the argument is unbound.
    fn known(self, heap: &Heap, term: Cell) -> Result<Option<Text>> {
        if heap.is_var(term) { Ok(None) } else { self.expect(heap, term).map(Some) }
    }

    fn list_text(self, heap: &Heap, list: Cell) -> Result<Text> {
        self.complete_list_text(heap, list)?.ok_or_else(Error::instantiation)
    }

    /// The text of a list, or `None` if a part is unbound. What is bound must be of this form.
    fn complete_list_text(self, heap: &Heap, list: Cell) -> Result<Option<Text>> {
        if let Some(text) = self.ascii_list_text(heap, list) {
            return Ok(Some(text));
        }
        let (_, end) = heap.skip_list(list);
        if end != Cell::NIL && !end.is_var() {
            return Err(Error::type_error("list", list));
        }
        let (mut text, mut is_complete) = (Text::default(), end == Cell::NIL);
        for element in heap.elements(list) {
            match self {
                _ if element.is_var() => is_complete = false,
                Form::Codes => text.push(expect_code(heap, element)?),
                _ => text.push(expect_char(heap, element)?),
            }
        }
        Ok(is_complete.then_some(text))
    }

    /// The usual case of that, in one pass: a short, complete list of ASCII.
    fn ascii_list_text(self, heap: &Heap, list: Cell) -> Option<Text> {
        let (mut bytes, mut rest) = ([0; 64], heap.deref(list));
        for length in 0..bytes.len() {
            if !rest.is(Tag::List) {
                return Text::from_utf8(&bytes[..length]).ok().filter(|_| rest == Cell::NIL);
            }
            let element = heap.deref(heap.cells()[rest.address()]);
            let code = match self {
                Form::Codes => element.as_int()?,
                _ => element.as_atom()?.as_char()? as i64,
            };
            bytes[length] = u8::try_from(code).ok().filter(u8::is_ascii)?;
            rest = heap.deref(heap.cells()[rest.address() + 1]);
        }
        None
    }
}

/// The text of an atom, a number or a string.
pub fn atomic_text(heap: &Heap, term: Cell) -> Option<Text> {
    match heap.view(term) {
        Term::Atom(atom) => Some(atom.text()),
        Term::Number(number) => Some(format_number(&number)),
        Term::String(text) => Some(text.into()),
        Term::Var(_) | Term::Compound(..) => None,
    }
}

pub fn expect_char(heap: &Heap, term: Cell) -> Result<char> {
    let atom = heap.deref(term).as_atom();
    atom.and_then(Atom::as_char).ok_or_else(|| heap.mismatch("character", term))
}

pub fn expect_code(heap: &Heap, term: Cell) -> Result<char> {
    let code = u32::try_from(heap.expect_int(term)?).ok();
    code.and_then(char::from_u32).ok_or_else(|| Error::representation("character_code"))
}

/// A length or an offset, unless it is unbound.
fn known_count(heap: &Heap, term: Cell) -> Result<Option<usize>> {
    (!heap.is_var(term)).then(|| heap.expect_count(term)).transpose()
}
