//! Taking arguments of an expected type, with the ISO error when they are not.

use std::path::PathBuf;

use super::{Atom, Cell, Error, Functor, Heap, Number, Result, Tag, Term};

impl Heap {
    /// The dereferenced term, unless it is unbound.
    #[inline]
    pub fn expect_bound(&self, cell: Cell) -> Result<Cell> {
        Some(self.deref(cell)).filter(|cell| !cell.is_var()).ok_or_else(Error::instantiation)
    }

    /// The error for a term that is not of the `expected` type, perhaps because it is unbound.
    #[cold]
    pub fn mismatch(&self, expected: &'static str, cell: Cell) -> Error {
        if self.is_var(cell) { Error::instantiation() } else { Error::type_error(expected, cell) }
    }

    pub fn expect_atom(&self, cell: Cell) -> Result<Atom> {
        self.deref(cell).as_atom().ok_or_else(|| self.mismatch("atom", cell))
    }

    pub fn expect_bool(&self, cell: Cell) -> Result<bool> {
        match self.deref(cell).as_atom() {
            Some(Atom::TRUE) => Ok(true),
            Some(Atom::FALSE) => Ok(false),
            _ => Err(self.mismatch("bool", cell)),
        }
    }

    /// An integer. One beyond 64 bits gives the nearest that fits.
    #[inline]
    pub fn expect_int(&self, cell: Cell) -> Result<i64> {
        self.deref(cell).as_int().map_or_else(|| self.expect_boxed_int(cell), Ok)
    }

    #[cold]
    fn expect_boxed_int(&self, cell: Cell) -> Result<i64> {
        match self.view(cell) {
            Term::Number(Number::Int(value)) => Ok(value),
            Term::Number(big @ Number::Big(_)) => Ok(big.to_f64() as i64),
            _ => Err(self.mismatch("integer", cell)),
        }
    }

    /// An integer that is not negative.
    #[inline]
    pub fn expect_count(&self, cell: Cell) -> Result<usize> {
        let count = u64::try_from(self.expect_int(cell)?);
        let count = count.map_err(|_| Error::domain("not_less_than_zero", cell))?;
        Ok(usize::try_from(count).unwrap_or(usize::MAX))
    }

    pub fn expect_number(&self, cell: Cell) -> Result<Number> {
        self.as_number(cell).ok_or_else(|| self.mismatch("number", cell))
    }

    /// The functor of an atom or a compound term.
    #[inline]
    pub fn expect_callable(&self, cell: Cell) -> Result<Functor> {
        self.functor(cell).ok_or_else(|| self.mismatch("callable", cell))
    }

    /// Where the argument at `position`, counted from 1, of a compound term lies, if it has one.
    pub fn argument_address(&self, position: Cell, term: Cell) -> Result<Option<usize>> {
        let (number, term) = (self.expect_int(position)?, self.deref(term));
        if !term.is_compound() {
            return Err(self.mismatch("compound", term));
        }
        if number < 0 {
            return Err(Error::domain("not_less_than_zero", position));
        }
        let index = usize::try_from(number.saturating_sub(1)).ok();
        Ok(index.and_then(|index| term.arg_addresses(&self.cells).nth(index)))
    }

    /// The dereferenced elements of a proper list.
    pub fn expect_list(&self, list: Cell) -> Result<Vec<Cell>> {
        match self.skip_list(list) {
            (length, Cell::NIL) => {
                let mut items = Vec::with_capacity(length);
                items.extend(self.elements(list));
                Ok(items)
            }
            (_, end) if end.is_var() => Err(Error::instantiation()),
            _ => Err(Error::type_error("list", list)),
        }
    }

    /// Checks an output argument that must be able to become a list.
    pub fn expect_partial_list(&self, list: Cell) -> Result<()> {
        let (_, end) = self.skip_list(list);
        if end == Cell::NIL || end.is_var() { Ok(()) } else { Err(Error::type_error("list", list)) }
    }

    /// `Name/Arity`, or `Name//Arity` for a grammar rule, with or without a module.
    pub fn expect_indicator(&self, cell: Cell) -> Result<Functor> {
        let cell = self.unqualified(cell);
        let (name, arity, hidden) = match self.view(cell) {
            Term::Compound(Atom::SLASH, &[name, arity]) => (self.unqualified(name), arity, 0),
            Term::Compound(slashes, &[name, arity]) if slashes == "//" => {
                (self.unqualified(name), arity, 2)
            }
            _ => return Err(self.mismatch("predicate_indicator", cell)),
        };
        self.expect_bound(arity)?;
        let name = self.expect_atom(name)?;
        match self.expect_count(arity)?.saturating_add(hidden) {
            arity @ ..=Functor::MAX_ARITY => Ok(Functor::new(name, arity)),
            _ => Err(Error::representation("max_arity")),
        }
    }

    /// The path in an atom, a string, or a term such as `folder/file`.
    pub fn expect_path(&self, mut name: Cell) -> Result<PathBuf> {
        self.require_acyclic(name)?;
        let mut parts = Vec::new();
        while let Some([folder, last]) = self.match_compound(name, Atom::SLASH) {
            parts.push(last);
            name = folder;
        }
        let text = |part| match self.view(part) {
            Term::Atom(name) => Ok(name.to_string()),
            Term::String(name) => Ok(name),
            Term::Var(_) => Err(Error::instantiation()),
            _ => Err(Error::domain("source_sink", part)),
        };
        parts.into_iter().chain([name]).rev().map(text).collect()
    }

    /// The dereferenced term without any `Module:` before it.
    #[inline]
    pub fn unqualified(&self, cell: Cell) -> Cell {
        self.strip_module(cell).1
    }

    /// The innermost of the modules before a term, and the dereferenced term without them.
    #[inline(always)]
    pub fn strip_module(&self, cell: Cell) -> (Option<Atom>, Cell) {
        const QUALIFIED: Cell = Cell::header(Functor::new(Atom::COLON, 2));
        let cell = self.deref(cell);
        if cell.is(Tag::Struct) && self.cells[cell.address()] == QUALIFIED {
            return self.strip_modules(cell);
        }
        (None, cell)
    }

    /// The functor of a clause's head that has been stripped of the modules that are known.
    #[inline(always)]
    pub fn expect_head(&self, head: Cell) -> Result<Functor> {
        match self.match_compound(head, Atom::COLON) {
            Some([module, _]) if self.is_var(module) => Err(Error::instantiation()
                .because("the module of a clause must be known: current_module/1 gives each one")),
            _ => self.expect_callable(head),
        }
    }

    #[inline(never)]
    fn strip_modules(&self, mut cell: Cell) -> (Option<Atom>, Cell) {
        let mut innermost = None;
        for _ in 0..self.top {
            let Some([module, inner]) = self.match_compound(cell, Atom::COLON) else { break };
            let Some(module) = self.deref(module).as_atom() else { break };
            (innermost, cell) = (Some(module), inner);
        }
        (innermost, self.deref(cell))
    }

    /// `module:term`, unless the term has a module already.
    pub fn qualified(&mut self, module: Atom, term: Cell) -> Cell {
        let (own, term) = self.strip_module(term);
        self.compound(Atom::COLON, &[own.unwrap_or(module).into(), term])
    }
}
