//! The heap: where terms are built and looked at.

use std::mem::size_of;

use super::scope::Kept;
use super::{Atom, Cell, Error, Functor, Number, Result, Tag, Trail, deref};

/// The heap grows by this many cells at a time, so that untouched capacity costs no memory.
const GROWTH: usize = 1 << 12;
const DEFAULT_MEMORY_LIMIT: usize = 1 << 30;

#[derive(Clone)]
pub struct Heap {
    /// Cells from `top` on are free.
    pub(super) cells: Vec<Cell>,
    pub(super) top: usize,
    pub(super) trail: Trail,
    pub(super) kept: Kept,
    /// The `iso` flag, kept here because order, arithmetic and pure built-ins all obey it.
    pub iso: bool,
    pub occurs_check: OccursCheck,
    /// The term that a unification has refused to make cyclic, if that is to be an error.
    pub refused_cycle: Option<Functor>,
    /// In bytes.
    pub memory_limit: usize,
}

/// What a unification does that would make a term contain itself.
#[derive(Clone, Copy, PartialEq)]
pub enum OccursCheck {
    Off,
    Fail,
    Error,
}

/// A dereferenced term, to match on. A list cell is the compound `'.'(Head, Tail)`.
#[derive(PartialEq, Debug)]
pub enum Term<'heap> {
    Var(Cell),
    Atom(Atom),
    Number(Number),
    String(String),
    Compound(Atom, &'heap [Cell]),
}

impl Default for Heap {
    fn default() -> Heap {
        Heap {
            cells: Vec::new(),
            top: 0,
            trail: Trail::default(),
            kept: Kept::default(),
            iso: false,
            occurs_check: OccursCheck::Off,
            refused_cycle: None,
            memory_limit: DEFAULT_MEMORY_LIMIT,
        }
    }
}

/// The cells themselves.
impl Heap {
    /// An empty heap with the same flags.
    pub fn alike(&self) -> Heap {
        let Heap { iso, occurs_check, memory_limit, .. } = *self;
        Heap { iso, occurs_check, memory_limit, ..Heap::default() }
    }

    /// The number of cells in use.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.top
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Fills a cell of a term that is being built.
    #[inline(always)]
    pub fn fill(&mut self, address: usize, value: Cell) {
        self.cells[address] = value;
    }

    #[inline(always)]
    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    /// What the instruction loop and the collector work on.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [Cell], &mut Trail) {
        (&mut self.cells, &mut self.trail)
    }

    /// Takes the top from the machine. It stays above what was assigned for good.
    #[inline(always)]
    pub fn resume_at(&mut self, top: usize) {
        self.top = top.max(self.trail.kept_top);
    }

    /// Gives back the memory that is not in use.
    pub fn shrink(&mut self) {
        self.cells.truncate(self.top);
        self.cells.shrink_to_fit();
        self.trail.entries.shrink_to_fit();
    }
}

/// Building. These never fail: call [`Heap::reserve`] first when the user chooses the size.
impl Heap {
    /// Raises a resource error unless `cells` more would fit within the memory limit.
    pub fn reserve(&self, cells: usize) -> Result<()> {
        if self.top.saturating_add(cells) > self.memory_limit / size_of::<Cell>() {
            return Err(Error::resource("memory"));
        }
        Ok(())
    }

    /// Takes `count` cells, which the caller must fill, and gives the address of the first.
    #[inline]
    pub fn allocate(&mut self, count: usize) -> usize {
        let start = self.top;
        self.top += count;
        if self.top > self.cells.len() {
            self.grow(0);
        }
        start
    }

    /// Makes room for at least `count` cells above the top.
    #[cold]
    pub fn grow(&mut self, count: usize) {
        self.cells.resize(self.cells.len().max(self.top + count) + GROWTH, Cell::NIL);
    }

    #[inline]
    pub(super) fn extend(&mut self, cells: &[Cell]) -> usize {
        let start = self.allocate(cells.len());
        self.cells[start..self.top].copy_from_slice(cells);
        start
    }

    #[inline]
    pub fn new_var(&mut self) -> Cell {
        let var = Cell::var(self.top);
        self.extend(&[var]);
        var
    }

    /// `name(args...)`, or the atom when there are no arguments.
    #[inline]
    pub fn compound(&mut self, name: impl Into<Atom>, args: &[Cell]) -> Cell {
        match (name.into(), args) {
            (name, []) => name.into(),
            (Atom::DOT, &[head, tail]) => self.cons(head, tail),
            (name, _) => {
                let start = self.extend(&[Cell::header(Functor::new(name, args.len()))]);
                self.extend(args);
                Cell::pointer(Tag::Struct, start)
            }
        }
    }

    /// The most general term of a functor: all its arguments are new variables.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        let term = match functor {
            Functor { name, arity: 0 } => return name.into(),
            Functor::LIST => Cell::pointer(Tag::List, self.top),
            _ => Cell::pointer(Tag::Struct, self.extend(&[Cell::header(functor)])),
        };
        for address in self.allocate(functor.arity)..self.top {
            self.cells[address] = Cell::var(address);
        }
        term
    }

    #[inline]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        Cell::pointer(Tag::List, self.extend(&[head, tail]))
    }

    pub fn list(&mut self, items: &[Cell]) -> Cell {
        self.list_with_tail(items.iter().copied(), Cell::NIL)
    }

    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.top;
        for item in items {
            let pair = self.allocate(2);
            self.cells[pair..pair + 2].copy_from_slice(&[item, Cell::pointer(Tag::List, pair + 2)]);
        }
        if self.top == start {
            return tail;
        }
        self.cells[self.top - 1] = tail;
        Cell::pointer(Tag::List, start)
    }

    /// The list of the terms that `build` makes of `items`.
    pub fn list_of<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut build: impl FnMut(&mut Heap, T) -> Cell,
    ) -> Cell {
        let cells: Vec<Cell> = items.into_iter().map(|item| build(self, item)).collect();
        self.list(&cells)
    }

    pub fn codes(&mut self, text: &str) -> Cell {
        self.list_with_tail(text.chars().map(|c| Cell::int(c as i64)), Cell::NIL)
    }

    pub fn chars(&mut self, text: &str) -> Cell {
        self.list_with_tail(text.chars().map(|c| Atom::from_char(c).into()), Cell::NIL)
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(Atom::SLASH, &[functor.name.into(), Cell::count(functor.arity)])
    }

    /// `A, B, ...`, or `true` when there are no goals.
    pub fn conjunction(&mut self, goals: &[Cell]) -> Cell {
        let goals = goals.iter().rev().copied();
        goals.reduce(|rest, goal| self.compound(Atom::COMMA, &[goal, rest])).unwrap_or(Cell::TRUE)
    }

    /// `Head :- Goals`, or the fact when there are no goals.
    pub fn clause(&mut self, head: Cell, goals: &[Cell]) -> Cell {
        if goals.is_empty() {
            return head;
        }
        let body = self.conjunction(goals);
        self.compound(Atom::NECK, &[head, body])
    }
}

/// Looking. These dereference what they are given, but not the arguments that they return.
impl Heap {
    #[inline(always)]
    pub fn deref(&self, cell: Cell) -> Cell {
        deref(&self.cells, cell)
    }

    #[inline]
    pub fn view(&self, cell: Cell) -> Term<'_> {
        let cell = self.deref(cell);
        match cell.tag() {
            Tag::Var | Tag::AttVar => Term::Var(cell),
            Tag::Int => Term::Number(Number::Int(cell.int_value())),
            Tag::Boxed => self.unbox(cell),
            Tag::List => Term::Compound(Atom::DOT, self.args(cell)),
            Tag::Struct => {
                Term::Compound(self.cells[cell.address()].functor().name, self.args(cell))
            }
            Tag::Atom | Tag::Header => Term::Atom(Atom(cell.address() as u32)),
        }
    }

    #[inline]
    pub fn is_var(&self, cell: Cell) -> bool {
        self.deref(cell).is_var()
    }

    /// The functor of a compound term or of an atom.
    #[inline]
    pub fn functor(&self, cell: Cell) -> Option<Functor> {
        let cell = self.deref(cell);
        match cell.tag() {
            Tag::Struct => Some(self.cells[cell.address()].functor()),
            Tag::List => Some(Functor::LIST),
            _ => cell.as_atom().map(|name| Functor::new(name, 0)),
        }
    }

    /// The arguments of a compound term. Other terms have none.
    #[inline]
    pub fn args(&self, cell: Cell) -> &[Cell] {
        &self.cells[self.deref(cell).arg_addresses(&self.cells)]
    }

    /// The arguments of `cell` if it is `name` with `N` of them.
    #[inline(always)]
    pub fn match_compound<const N: usize>(
        &self,
        cell: Cell,
        name: impl Into<Atom>,
    ) -> Option<[Cell; N]> {
        let cell = self.deref(cell);
        if self.functor(cell)? != Functor::new(name.into(), N) {
            return None;
        }
        let start = cell.address() + usize::from(cell.is(Tag::Struct));
        Some(std::array::from_fn(|index| self.cells[start + index]))
    }

    pub fn as_number(&self, cell: Cell) -> Option<Number> {
        match self.view(cell) {
            Term::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The head and body of a clause. A fact's body is `true`.
    #[inline]
    pub fn head_and_body(&self, clause: Cell) -> [Cell; 2] {
        self.match_compound(clause, Atom::NECK).unwrap_or([clause, Cell::TRUE])
    }
}

impl Cell {
    /// Where in `cells` the arguments of this dereferenced term lie.
    #[inline(always)]
    pub fn arg_addresses(self, cells: &[Cell]) -> std::ops::Range<usize> {
        let start = self.address();
        match self.tag() {
            Tag::List => start..start + 2,
            Tag::Struct => start + 1..start + 1 + cells[start].functor().arity,
            _ => 0..0,
        }
    }
}
