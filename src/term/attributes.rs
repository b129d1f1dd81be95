//! Attributed variables. The attributes are a chain, `att(Name, Value, More)`, that ends in `[]`.
//!
//! Binding such a variable puts it in `Trail::woken`, and the machine then calls its hooks.

use rustc_hash::FxHashSet;

use super::{Atom, Cell, Heap, Tag};

impl Heap {
    /// The chain of a variable's cell, which keeps it once it is bound.
    #[inline(always)]
    pub fn attributes(&self, var: Cell) -> Cell {
        if var.is(Tag::AttVar) { self.cells[var.address() + 1] } else { Cell::NIL }
    }

    /// Where the chain of an attributed variable has the link for `name`, or else its end.
    #[inline]
    fn link_address(&self, var: Cell, name: Atom) -> usize {
        let mut address = var.address() + 1;
        loop {
            let link = self.cells[address];
            if link == Cell::NIL || self.cells[link.address() + 1] == name.into() {
                return address;
            }
            address = link.address() + 3;
        }
    }

    #[inline(always)]
    pub fn attribute(&self, term: Cell, name: Atom) -> Option<Cell> {
        let mut link = self.attributes(self.deref(term));
        while link != Cell::NIL {
            let &[_, own, value, more] = self.cells[link.address()..].first_chunk()?;
            if own == name.into() {
                return Some(value);
            }
            link = more;
        }
        None
    }

    /// Gives an attribute to an unbound variable, until backtracking undoes it.
    pub fn put_attribute(&mut self, var: Cell, name: Atom, value: Cell) {
        let mut var = self.deref(var);
        if !var.is(Tag::AttVar) {
            self.expect_attributes();
            let plain = std::mem::replace(&mut var, Cell::pointer(Tag::AttVar, self.top));
            self.extend(&[var, Cell::NIL]);
            self.assign(plain.address(), var);
        }
        let address = self.link_address(var, name);
        match self.cells[address] {
            Cell::NIL => {
                let link = self.compound(Atom::ATTRIBUTE, &[name.into(), value, Cell::NIL]);
                self.assign(address, link);
            }
            link => self.assign(link.address() + 2, value),
        }
    }

    /// Comes before a new attributed variable. Before the first it leaves a marker on the heap.
    fn expect_attributes(&mut self) {
        self.forget_undone_attributes();
        if !self.trail.has_attributes {
            self.trail.attribute_marker = Some(self.extend(&[Atom::UNSET.into()]));
            (self.trail.has_attributes, self.trail.had_attributes) = (true, true);
        }
    }

    /// Once backtracking has freed the marker, no attributed variable is left, and the machine may
    /// go back to its faster loop.
    pub fn forget_undone_attributes(&mut self) {
        let is_freed = |marker| marker >= self.top || self.cells[marker] != Atom::UNSET.into();
        if self.trail.attribute_marker.is_some_and(is_freed) {
            (self.trail.has_attributes, self.trail.attribute_marker) = (false, None);
        }
    }

    /// Gives the marker up, since the collector is about to move the cells.
    pub fn drop_attribute_marker(&mut self) {
        self.forget_undone_attributes();
        self.trail.attribute_marker = None;
    }

    /// A record may bring back attributed variables that backtracking had undone.
    #[inline(never)]
    pub(super) fn note_copied_attributes(&mut self, cells: &[Cell]) {
        let is_known = self.trail.has_attributes && self.trail.attribute_marker.is_none();
        if !is_known && cells.iter().any(|cell| cell.is(Tag::AttVar)) {
            (self.trail.has_attributes, self.trail.attribute_marker) = (true, None);
        }
    }

    /// A variable that loses its last attribute becomes a plain one.
    pub fn delete_attribute(&mut self, term: Cell, name: Atom) {
        let var = self.deref(term);
        if self.attribute(var, name).is_none() {
            return;
        }
        let address = self.link_address(var, name);
        self.assign(address, self.cells[self.cells[address].address() + 3]);
        if self.attributes(var) == Cell::NIL {
            let plain = self.new_var();
            self.assign(var.address(), plain);
        }
    }

    /// The attributed variables of `term`, and those in their attributes.
    pub fn attributed_variables(&self, term: Cell) -> Vec<Cell> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = Vec::from_iter(self.trail.has_attributes.then_some(term));
        let mut followed = 0;
        loop {
            while let Some(cell) = pending.pop().map(|cell| self.deref(cell)) {
                if cell.is(Tag::AttVar) && seen.insert(cell) {
                    found.push(cell);
                } else if cell.is_compound() && seen.insert(cell) {
                    pending.extend(self.args(cell).iter().rev());
                }
            }
            let Some(&var) = found.get(followed) else { return found };
            pending.push(self.attributes(var));
            followed += 1;
        }
    }
}
