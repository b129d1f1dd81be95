//! Attributed variables. The attributes are a chain, `att(Name, Value, More)`, that ends in `[]`.
//!
//! Binding such a variable puts it in `Trail::woken`, and the machine then calls its hooks.

use rustc_hash::FxHashSet;

use super::{Atom, Cell, Heap, Tag};

impl Heap {
    /// The chain of a variable's cell, which keeps it once it is bound.
    #[inline]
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

    #[inline]
    pub fn attribute(&self, term: Cell, name: Atom) -> Option<Cell> {
        let var = Some(self.deref(term)).filter(|var| var.is(Tag::AttVar))?;
        let link = self.cells[self.link_address(var, name)];
        (link != Cell::NIL).then(|| self.cells[link.address() + 2])
    }

    /// Gives an attribute to an unbound variable, until backtracking undoes it.
    pub fn put_attribute(&mut self, var: Cell, name: Atom, value: Cell) {
        let mut var = self.deref(var);
        if !var.is(Tag::AttVar) {
            let plain = std::mem::replace(&mut var, Cell::pointer(Tag::AttVar, self.top));
            self.extend(&[var, Cell::NIL]);
            self.assign(plain.address(), var);
            self.trail.has_attributes = true;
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
