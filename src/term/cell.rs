//! The tagged 64-bit word that terms are made of.

use std::fmt;

use super::Atom;

/// What the low three bits of a [`Cell`] say it is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Tag {
    /// The address of a variable, which is unbound while it holds itself.
    Var,
    /// The same, for an attributed variable. The next cell has its attributes.
    AttVar,
    /// The address of a header, which the arguments follow.
    Struct,
    /// The address of a head and a tail.
    List,
    /// The address of a header and the payload of a float, a big integer or a string.
    Boxed,
    Atom,
    Int,
    /// A name and the number of cells that follow. Never a term by itself.
    Header,
}

const TAG_BITS: u32 = 3;
const LEVEL_SHIFT: u32 = TAG_BITS + u32::BITS;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Cell(u64);

impl Cell {
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    pub const TRUE: Cell = Cell::atom(Atom::TRUE);
    pub const MAX_INT: i64 = i64::MAX >> TAG_BITS;
    pub const MIN_INT: i64 = i64::MIN >> TAG_BITS;

    #[inline(always)]
    pub const fn pointer(tag: Tag, address: usize) -> Cell {
        Cell((address as u64) << TAG_BITS | tag as u64)
    }

    #[inline(always)]
    pub const fn var(address: usize) -> Cell {
        Cell::pointer(Tag::Var, address)
    }

    #[inline(always)]
    pub const fn atom(atom: Atom) -> Cell {
        Cell::pointer(Tag::Atom, atom.0 as usize)
    }

    /// An integer known to lie within `MIN_INT..=MAX_INT`. `Heap::integer` takes any.
    #[inline(always)]
    pub const fn int(value: i64) -> Cell {
        Cell((value << TAG_BITS) as u64 | Tag::Int as u64)
    }

    #[inline(always)]
    pub fn try_int(value: i64) -> Option<Cell> {
        (Cell::MIN_INT..=Cell::MAX_INT).contains(&value).then_some(Cell::int(value))
    }

    /// A count or a position as an integer.
    #[inline(always)]
    pub const fn count(value: usize) -> Cell {
        Cell::int(value as i64)
    }

    /// A number of choicepoints, for a cut. It passes for an atom, with the number in its high
    /// bits, so that tabling can find it in a frame.
    #[inline(always)]
    pub const fn level(level: usize) -> Cell {
        Cell((level as u64) << LEVEL_SHIFT | Cell::atom(Atom::LEVEL).0)
    }

    #[inline(always)]
    pub const fn level_value(self) -> usize {
        (self.0 >> LEVEL_SHIFT) as usize
    }

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Var,
            1 => Tag::AttVar,
            2 => Tag::Struct,
            3 => Tag::List,
            4 => Tag::Boxed,
            5 => Tag::Atom,
            6 => Tag::Int,
            _ => Tag::Header,
        }
    }

    #[inline(always)]
    pub const fn is(self, tag: Tag) -> bool {
        self.0 & 7 == tag as u64
    }

    /// Whether this is a variable's cell. It means "unbound" only after dereferencing.
    #[inline(always)]
    pub const fn is_var(self) -> bool {
        self.0 & 6 == 0
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.0 & 6 == 2
    }

    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        self.0 & 7 <= Tag::Boxed as u64
    }

    #[inline(always)]
    pub const fn address(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    /// The same cell in a block that has moved up by `offset`.
    #[inline(always)]
    pub const fn shifted(self, offset: usize) -> Cell {
        Cell(self.0 + if self.is_pointer() { (offset as u64) << TAG_BITS } else { 0 })
    }

    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        if self.is(Tag::Atom) { Some(Atom(self.address() as u32)) } else { None }
    }

    #[inline(always)]
    pub const fn as_int(self) -> Option<i64> {
        if self.is(Tag::Int) { Some(self.int_value()) } else { None }
    }

    /// The value of a cell known to be an integer.
    #[inline(always)]
    pub const fn int_value(self) -> i64 {
        self.0 as i64 >> TAG_BITS
    }

    /// The sum of two integer cells, computed on the tagged words, unless it overflows.
    #[inline(always)]
    pub fn int_add(self, other: Cell) -> Option<Cell> {
        (self.0 as i64 - Tag::Int as i64).checked_add(other.0 as i64).map(|sum| Cell(sum as u64))
    }

    #[inline(always)]
    pub fn int_subtract(self, other: Cell) -> Option<Cell> {
        let untagged = other.0 as i64 - Tag::Int as i64;
        (self.0 as i64).checked_sub(untagged).map(|difference| Cell(difference as u64))
    }

    #[inline(always)]
    pub fn int_multiply(self, other: Cell) -> Option<Cell> {
        let product = (self.0 as i64 - Tag::Int as i64).checked_mul(other.int_value())?;
        Some(Cell(product as u64 | Tag::Int as u64))
    }

    #[inline(always)]
    pub const fn header(functor: Functor) -> Cell {
        Cell(
            (functor.name.0 as u64) << 32 | (functor.arity as u64) << TAG_BITS | Tag::Header as u64,
        )
    }

    /// The name and arity of a cell known to be a header.
    #[inline(always)]
    pub const fn functor(self) -> Functor {
        Functor::new(Atom((self.0 >> 32) as u32), (self.0 as u32 >> TAG_BITS) as usize)
    }

    /// The word itself, for hashing and for an arbitrary but fixed order.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Cell {
        Cell::atom(atom)
    }
}

/// The atom of that name.
impl From<&str> for Cell {
    fn from(name: &str) -> Cell {
        Cell::atom(Atom::new(name))
    }
}

/// The atom `true` or `false`.
impl From<bool> for Cell {
    fn from(truth: bool) -> Cell {
        Cell::atom(if truth { Atom::TRUE } else { Atom::FALSE })
    }
}

/// A name and an arity, which together identify a compound term or a predicate.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Functor {
    pub name: Atom,
    pub arity: usize,
}

impl Functor {
    pub const LIST: Functor = Functor::new(Atom::DOT, 2);
    /// What a header has room for.
    pub const MAX_ARITY: usize = (1 << 29) - 1;

    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        Functor { name, arity }
    }

    pub fn named(name: &str, arity: usize) -> Functor {
        Functor::new(Atom::new(name), arity)
    }
}

impl fmt::Display for Functor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.name, self.arity)
    }
}
