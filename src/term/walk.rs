//! Walks over whole terms, which end even when the term is cyclic.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Atom, Cell, Error, Heap, Result, Tag};

/// Notices when a walk comes back to a compound term, or to a pair of them.
///
/// A walk that takes more steps than the heap has cells must be going over shared or cyclic
/// structure. Only then is anything remembered, so ordinary terms pay for a counter.
pub(super) struct Revisits {
    free_steps: usize,
    visited: Option<FxHashSet<(Cell, Cell)>>,
}

impl Revisits {
    #[inline(always)]
    pub fn new(heap_size: usize) -> Revisits {
        Revisits { free_steps: heap_size, visited: None }
    }

    #[inline(always)]
    pub fn seen(&mut self, a: Cell, b: Cell) -> bool {
        if self.free_steps > 0 {
            self.free_steps -= 1;
            return false;
        }
        self.remember(a, b)
    }

    #[cold]
    fn remember(&mut self, a: Cell, b: Cell) -> bool {
        !self.visited.get_or_insert_default().insert((a, b))
    }
}

impl Heap {
    /// The dereferenced subterms of `term`, itself first, from left to right. Shared and cyclic
    /// parts come at least once.
    pub fn subterms(&self, term: Cell) -> impl Iterator<Item = Cell> {
        let mut revisits = Revisits::new(self.top);
        let mut root = Some(term);
        let mut run = 0..0;
        let mut pending = Vec::new();
        std::iter::from_fn(move || {
            if run.is_empty() && root.is_none() {
                run = pending.pop()?;
            }
            let cell = self.deref(root.take().or_else(|| run.next().map(|at| self.cells[at]))?);
            if cell.is_compound() && !revisits.seen(cell, cell) {
                let rest = std::mem::replace(&mut run, cell.arg_addresses(&self.cells));
                if !rest.is_empty() {
                    pending.push(rest);
                }
            }
            Some(cell)
        })
    }

    /// The distinct unbound variables of `term`, from left to right.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let mut seen = FxHashSet::default();
        self.subterms(term).filter(|&cell| cell.is_var() && seen.insert(cell)).collect()
    }

    /// The same for several terms that are known to have `count` of them, in some order that their
    /// variants share. It seldom has to look inside any.
    #[inline]
    pub fn variables_in(&mut self, terms: &[Cell], count: usize) -> SmallVec<[Cell; 4]> {
        let mut outer = SmallVec::new();
        for term in terms.iter().map(|&term| self.deref(term)) {
            if term.is_var() && !outer.contains(&term) {
                outer.push(term);
            }
        }
        if outer.len() == count {
            return outer;
        }
        let all = self.list(terms);
        self.variables(all).into()
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        !self.subterms(term).any(Cell::is_var)
    }

    pub fn is_cyclic(&self, term: Cell) -> bool {
        // The walk over a cyclic term uses up its free steps, one for each cell of the heap.
        if self.subterms(term).nth(self.top).is_none() {
            return false;
        }
        let mut is_open = FxHashMap::default();
        let root = self.deref(term);
        is_open.insert(root, true);
        let mut path = vec![(root, root.arg_addresses(&self.cells))];
        while let Some((parent, args)) = path.last_mut() {
            let Some(address) = args.next() else {
                is_open.insert(*parent, false);
                path.pop();
                continue;
            };
            let child = self.deref(self.cells[address]);
            match is_open.get(&child) {
                Some(true) => return true,
                None if child.is_compound() => {
                    is_open.insert(child, true);
                    path.push((child, child.arg_addresses(&self.cells)));
                }
                _ => {}
            }
        }
        false
    }

    pub fn require_acyclic(&self, term: Cell) -> Result<()> {
        if self.is_cyclic(term) { Err(Error::type_error("acyclic_term", term)) } else { Ok(()) }
    }

    /// The number of list cells at the start of `list`, and the dereferenced term that follows
    /// them: `[]`, a variable or a stray term. For a cyclic list it is a list cell.
    pub fn skip_list(&self, list: Cell) -> (usize, Cell) {
        let mut length = 0;
        let mut rest = self.deref(list);
        while rest.is(Tag::List) && length <= self.top {
            rest = self.deref(self.cells[rest.address() + 1]);
            length += 1;
        }
        (length, rest)
    }

    /// The dereferenced elements of the list cells at the start of `list`.
    pub fn elements(&self, list: Cell) -> impl Iterator<Item = Cell> {
        let mut rest = list;
        (0..=self.top).map_while(move |_| {
            let cell = Some(self.deref(rest)).filter(|cell| cell.is(Tag::List))?;
            rest = self.cells[cell.address() + 1];
            Some(self.deref(self.cells[cell.address()]))
        })
    }

    /// The dereferenced goals of an acyclic conjunction, however it is nested.
    pub fn conjuncts(&self, body: Cell) -> Vec<Cell> {
        let mut goals = Vec::new();
        let mut pending = vec![body];
        while let Some(goal) = pending.pop() {
            match self.match_compound(goal, Atom::COMMA) {
                Some([first, second]) => pending.extend([second, first]),
                None => goals.push(self.deref(goal)),
            }
        }
        goals
    }
}
