//! Floats, big integers and strings on the heap.
//!
//! A box is laid out as a structure whose arguments are integers of seven bytes each. So
//! unification, copying and collection need no case for raw data.

use std::hash::BuildHasher;
use std::ops::Range;

use dashu_int::IBig;
use rustc_hash::FxBuildHasher;

use super::{Atom, Cell, Functor, Heap, Number, Tag, Term};

const BYTES_PER_CELL: usize = 7;
const PAYLOAD_BITS: u32 = 8 * BYTES_PER_CELL as u32;

// The header's name holds the kind, and below it one byte: a float's top byte, or else the
// number of padding bytes in the last cell.
const FLOAT: u32 = 0;
const BIG: u32 = 1;
const STRING: u32 = 2;
/// A string that is not all ASCII. Its characters have one width too, so any is found at once.
const WIDE_STRING: u32 = 3;
const WIDE_CHARACTER: usize = 3;

const fn header(kind: u32, byte: u8, cells: usize) -> Cell {
    Cell::header(Functor::new(Atom(kind << 8 | byte as u32), cells))
}

impl Cell {
    /// The two cells of a float's box.
    #[inline(always)]
    pub fn float_box(value: f64) -> [Cell; 2] {
        let bits = value.to_bits();
        let payload = bits & ((1 << PAYLOAD_BITS) - 1);
        [header(FLOAT, (bits >> PAYLOAD_BITS) as u8, 1), Cell::int(payload as i64)]
    }

    /// The value of a dereferenced cell, if it is a float in `cells`.
    #[inline(always)]
    pub fn as_float(self, cells: &[Cell]) -> Option<f64> {
        if !self.is(Tag::Boxed) {
            return None;
        }
        let name = cells[self.address()].functor().name.0;
        (name >> 8 == FLOAT).then(|| {
            let payload = cells[self.address() + 1].int_value() as u64;
            f64::from_bits(u64::from(name) << PAYLOAD_BITS | payload)
        })
    }

    /// Whether a dereferenced cell is a float or a big integer in `cells`.
    #[inline(always)]
    pub fn is_boxed_number(self, cells: &[Cell]) -> bool {
        self.is(Tag::Boxed) && cells[self.address()].functor().name.0 >> 8 < STRING
    }

    /// What clause indexes know a dereferenced term by. Terms that unify have the same key,
    /// unless one is a variable, which has none.
    #[inline(always)]
    pub fn key(self, cells: &[Cell]) -> Option<Cell> {
        // A match would jump through a table, which is slower than these tests.
        if !self.is_pointer() {
            Some(self)
        } else if self.is_var() {
            None
        } else if self.is_compound() {
            Some(if self.is(Tag::List) {
                Cell::header(Functor::LIST)
            } else {
                cells[self.address()]
            })
        } else {
            Some(self.box_key(cells))
        }
    }

    #[cold]
    #[inline(never)]
    fn box_key(self, cells: &[Cell]) -> Cell {
        Cell::pointer(Tag::Boxed, FxBuildHasher.hash_one(self.box_cells(cells)) as usize)
    }

    /// The header and payload of a box.
    pub(super) fn box_cells(self, cells: &[Cell]) -> &[Cell] {
        let start = self.address();
        &cells[start..=start + cells[start].functor().arity]
    }
}

impl Heap {
    pub fn float(&mut self, value: f64) -> Cell {
        Cell::pointer(Tag::Boxed, self.extend(&Cell::float_box(value)))
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::try_int(value)
            .unwrap_or_else(|| self.box_bytes(BIG, &IBig::from(value).to_le_bytes()))
    }

    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Int(value) => self.integer(*value),
            Number::Big(value) => self.box_bytes(BIG, &value.to_le_bytes()),
            Number::Float(value) => self.float(*value),
        }
    }

    pub fn string(&mut self, text: &str) -> Cell {
        if text.is_ascii() {
            return self.box_bytes(STRING, text.as_bytes());
        }
        let bytes = |c| u32::from(c).to_le_bytes().into_iter().take(WIDE_CHARACTER);
        self.box_bytes(WIDE_STRING, &text.chars().flat_map(bytes).collect::<Vec<u8>>())
    }

    /// The number of characters in a dereferenced string.
    pub fn string_length(&self, string: Cell) -> usize {
        let Functor { name: Atom(name), arity } = self.cells[string.address()].functor();
        let bytes = arity * BYTES_PER_CELL - usize::from(name as u8);
        if name >> 8 == WIDE_STRING { bytes / WIDE_CHARACTER } else { bytes }
    }

    #[inline]
    pub fn string_character(&self, string: Cell, index: usize) -> char {
        let cells = string.box_cells(&self.cells);
        let byte = |at: usize| {
            let word = cells[1 + at / BYTES_PER_CELL].int_value();
            word.to_le_bytes()[at % BYTES_PER_CELL]
        };
        if cells[0].functor().name.0 >> 8 == STRING {
            return char::from(byte(index));
        }
        let at = index * WIDE_CHARACTER;
        char::from_u32(u32::from_le_bytes([byte(at), byte(at + 1), byte(at + 2), 0]))
            .unwrap_or_default()
    }

    /// A new string of some characters of a dereferenced one, copied a word at a time. It gives
    /// `None` if those of a wide string are all ASCII, and so need a box of the other kind.
    pub fn substring(&mut self, string: Cell, range: Range<usize>) -> Option<Cell> {
        // The bits that ASCII characters may set, in each three cells of a wide string.
        const ASCII: [i64; 3] = [0x7f_0000_7f00_007f, 0x00_7f00_007f_0000, 0x00_007f_0000_7f00];
        let old = string.box_cells(&self.cells);
        let kind = old[0].functor().name.0 >> 8;
        let width = if kind == STRING { 1 } else { WIDE_CHARACTER };
        let (from, length) = (range.start * width, range.len() * width);
        let (old, shift) = (&old[1 + from / BYTES_PER_CELL..], 8 * (from % BYTES_PER_CELL) as u32);
        let count = length.div_ceil(BYTES_PER_CELL);
        let padding = count * BYTES_PER_CELL - length;
        let mut new = Vec::from_iter((0..count).map(|at| {
            let next = old.get(at + 1).map_or(0, |it| it.int_value() << (PAYLOAD_BITS - shift));
            Cell::int((old[at].int_value() >> shift | next) & ((1 << PAYLOAD_BITS) - 1))
        }));
        let last = new.last_mut()?;
        *last = Cell::int(last.int_value() & ((1 << (PAYLOAD_BITS - 8 * padding as u32)) - 1));
        let is_ascii =
            |cells: &[Cell]| cells.iter().zip(ASCII).all(|(it, bits)| it.int_value() & !bits == 0);
        if kind == WIDE_STRING && new.chunks(ASCII.len()).all(is_ascii) {
            return None;
        }
        let start = self.extend(&[header(kind, padding as u8, count)]);
        self.extend(&new);
        Some(Cell::pointer(Tag::Boxed, start))
    }

    /// Whether a dereferenced cell is a string.
    pub fn is_string(&self, cell: Cell) -> bool {
        cell.is(Tag::Boxed) && self.cells[cell.address()].functor().name.0 >> 8 >= STRING
    }

    fn box_bytes(&mut self, kind: u32, bytes: &[u8]) -> Cell {
        let cells = bytes.len().div_ceil(BYTES_PER_CELL);
        let padding = cells * BYTES_PER_CELL - bytes.len();
        let start = self.allocate(1 + cells);
        self.cells[start] = header(kind, padding as u8, cells);
        for (cell, at) in
            self.cells[start + 1..][..cells].iter_mut().zip((0..).step_by(BYTES_PER_CELL))
        {
            // One load of eight bytes is much quicker than gathering seven.
            let word = bytes[at..].first_chunk().map_or_else(
                || bytes[at..].iter().rfold(0, |word, &byte| word << 8 | i64::from(byte)),
                |&eight| i64::from_le_bytes(eight) & ((1 << PAYLOAD_BITS) - 1),
            );
            *cell = Cell::int(word);
        }
        Cell::pointer(Tag::Boxed, start)
    }

    pub(super) fn unbox(&self, cell: Cell) -> Term<'_> {
        if let Some(value) = cell.as_float(&self.cells) {
            return Term::Number(Number::Float(value));
        }
        let cells = cell.box_cells(&self.cells);
        let name = cells[0].functor().name.0;
        if name >> 8 == WIDE_STRING {
            let indexes = 0..self.string_length(cell);
            return Term::String(indexes.map(|index| self.string_character(cell, index)).collect());
        }
        let mut bytes = Vec::with_capacity(cells.len() * BYTES_PER_CELL);
        for word in &cells[1..] {
            bytes.extend_from_slice(&word.int_value().to_le_bytes()[..BYTES_PER_CELL]);
        }
        bytes.truncate(bytes.len() - usize::from(name as u8));
        match name >> 8 {
            BIG => Term::Number(IBig::from_le_bytes(&bytes).into()),
            _ => Term::String(String::from_utf8(bytes).expect("a string was boxed from text")),
        }
    }
}
