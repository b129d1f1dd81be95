//! Text that is addressed by character, in constant time however long it is.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::Form;
use crate::term::{Atom, Cell, Heap, Result, Text};

/// An atom with more bytes than this is taken apart once, and not at each call.
const LONG: usize = 48;
/// A loop seldom goes through more long atoms at a time.
const REMEMBERED: usize = 4;

pub enum Characters {
    Ascii(Text),
    Decoded(Rc<[char]>),
    String(Cell),
}

impl Characters {
    pub fn of(heap: &Heap, term: Cell, form: Form) -> Result<Characters> {
        let term = heap.deref(term);
        if heap.is_string(term) && (form == Form::String || !heap.iso) {
            return Ok(Characters::String(term));
        }
        if let Some(atom) = term.as_atom().filter(|&atom| atom != Atom::NIL) {
            let short = |name: &str| (name.len() <= LONG && name.is_ascii()).then(|| name.into());
            return Ok(atom.with_text(short).map_or_else(|| decoded(atom), Characters::Ascii));
        }
        let text = form.expect(heap, term)?;
        Ok(if text.is_ascii() {
            Characters::Ascii(text)
        } else {
            Characters::Decoded(text.chars().collect())
        })
    }

    pub fn count(&self, heap: &Heap) -> usize {
        match self {
            Characters::Ascii(text) => text.len(),
            Characters::Decoded(characters) => characters.len(),
            Characters::String(string) => heap.string_length(*string),
        }
    }

    #[inline]
    pub fn at(&self, heap: &Heap, index: usize) -> char {
        match self {
            Characters::Ascii(text) => char::from(text.as_bytes()[index]),
            Characters::Decoded(characters) => characters[index],
            Characters::String(string) => heap.string_character(*string, index),
        }
    }

    /// The first place in `starts` at which `part` stands.
    pub fn find(&self, heap: &Heap, part: &str, mut starts: Range<usize>) -> Option<usize> {
        if let (Characters::Ascii(text), Some(first)) = (self, part.bytes().next()) {
            let text = text.as_bytes();
            return starts.find(|&at| text[at] == first && text[at..].starts_with(part.as_bytes()));
        }
        starts.find(|&start| part.chars().zip(start..).all(|(c, at)| self.at(heap, at) == c))
    }

    pub fn slice(&self, heap: &Heap, range: Range<usize>) -> Text {
        match self {
            Characters::Ascii(text) => text[range].into(),
            _ => range.map(|index| self.at(heap, index)).collect(),
        }
    }
}

fn decoded(atom: Atom) -> Characters {
    thread_local!(static RECENT: RefCell<Vec<(Atom, Rc<[char]>)>> = RefCell::default());
    RECENT.with_borrow_mut(|recent| {
        let entry = match recent.iter().position(|entry| entry.0 == atom) {
            Some(place) => recent.remove(place),
            None => (atom, atom.with_text(|name| name.chars().collect())),
        };
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, entry);
        Characters::Decoded(recent[0].1.clone())
    })
}
