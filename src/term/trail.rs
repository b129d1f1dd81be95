//! Binding, unification, and undoing them.
//!
//! These take the heap's cells as a slice, so that the instruction loop can keep it in registers.

use super::walk::Revisits;
use super::{Cell, Heap, OccursCheck, Tag};

/// Follows bindings to a non-variable or an unbound variable.
#[inline(always)]
pub fn deref(cells: &[Cell], mut cell: Cell) -> Cell {
    while cell.is_var() {
        let next = cells[cell.address()];
        if next == cell {
            break;
        }
        cell = next;
    }
    cell
}

/// Pushes with the growing marked as rare, or the instruction loop would keep its locals on the
/// stack for the sake of that call.
#[inline(always)]
pub fn push_hot<T>(items: &mut Vec<T>, item: T) {
    #[cold]
    #[inline(never)]
    fn grow_and_push<T>(items: &mut Vec<T>, item: T) {
        items.push(item);
    }
    if items.len() == items.capacity() { grow_and_push(items, item) } else { items.push(item) }
}

/// What a heap cell held before it was changed.
#[derive(Clone, Copy)]
pub struct Undo {
    pub address: usize,
    pub old: Cell,
}

#[derive(Clone, Default)]
pub struct Trail {
    pub entries: Vec<Undo>,
    /// Cells below this address are older than the newest choicepoint: changes to them are trailed.
    pub boundary: usize,
    /// The heap's top never goes below this, where the values that were assigned for good end.
    pub kept_top: usize,
    /// Whether some variable may have an attribute, so that a binding may wake goals.
    pub has_attributes: bool,
    /// Whether any has ever had one, so that a record may hold it.
    pub(super) had_attributes: bool,
    /// The address of a marker that is older than every attributed variable, if one is known.
    pub(super) attribute_marker: Option<usize>,
    /// The attributed variables that were bound since their hooks last ran.
    pub woken: Vec<Cell>,
    /// Pairs of argument runs that unification has yet to do: two addresses and a length.
    pending: Vec<(usize, usize, usize)>,
}

impl Trail {
    /// Kept values survive backtracking, so changes to them must be undone too.
    #[inline(always)]
    pub fn raise_boundary(&mut self) {
        self.boundary = self.boundary.max(self.kept_top);
    }

    /// Binds an unbound variable.
    #[inline(always)]
    pub fn bind(&mut self, cells: &mut [Cell], var: Cell, value: Cell) {
        let address = var.address();
        cells[address] = value;
        if var.is(Tag::AttVar) {
            self.wake(var);
        } else if address < self.boundary {
            push_hot(&mut self.entries, Undo { address, old: var });
        }
    }

    #[cold]
    #[inline(never)]
    fn wake(&mut self, var: Cell) {
        self.entries.push(Undo { address: var.address(), old: var });
        self.woken.push(var);
    }

    /// Undoes the changes made since the trail had `length` entries.
    #[inline(always)]
    pub fn undo_to(&mut self, cells: &mut [Cell], length: usize) {
        for &Undo { address, old } in self.entries.get(length..).unwrap_or_default().iter().rev() {
            cells[address] = old;
        }
        self.entries.truncate(length);
        self.woken.clear();
    }

    /// Unifies two terms. After a failure some bindings may remain, for backtracking to undo.
    #[inline(always)]
    pub fn unify(&mut self, cells: &mut [Cell], a: Cell, b: Cell) -> bool {
        let (a, b) = (deref(cells, a), deref(cells, b));
        self.unify_simple(cells, a, b).unwrap_or_else(|| self.unify_structures(cells, a, b))
    }

    /// Unifies a term with an atom or a small integer.
    #[inline(always)]
    pub fn unify_constant(&mut self, cells: &mut [Cell], term: Cell, constant: Cell) -> bool {
        let term = deref(cells, term);
        if term.is_var() {
            self.bind(cells, term, constant);
            return true;
        }
        term == constant
    }

    /// Unifies dereferenced terms, unless that means looking inside both.
    #[inline(always)]
    fn unify_simple(&mut self, cells: &mut [Cell], a: Cell, b: Cell) -> Option<bool> {
        if a == b {
            Some(true)
        } else if a.is_var() {
            if b.is_var() && outlives(a, b) {
                self.bind(cells, b, a);
            } else {
                self.bind(cells, a, b);
            }
            Some(true)
        } else if b.is_var() {
            self.bind(cells, b, a);
            Some(true)
        } else if a.is_pointer() && a.tag() == b.tag() {
            None
        } else {
            Some(false)
        }
    }

    /// Most structures that meet are flat, and are done before any bookkeeping is set up.
    #[inline(never)]
    fn unify_structures(&mut self, cells: &mut [Cell], a: Cell, b: Cell) -> bool {
        let Some((left, right, count)) = argument_runs(cells, a, b) else { return false };
        for index in 0..count {
            let (a, b) = (cells[left + index], cells[right + index]);
            match self.unify_simple(cells, deref(cells, a), deref(cells, b)) {
                Some(true) => {}
                Some(false) => return false,
                None => {
                    return self.unify_nested(cells, (left + index, right + index, count - index));
                }
            }
        }
        true
    }

    #[inline(never)]
    fn unify_nested(
        &mut self,
        cells: &mut [Cell],
        (mut left, mut right, mut count): (usize, usize, usize),
    ) -> bool {
        let mut revisits = Revisits::new(cells.len());
        self.pending.clear();
        loop {
            while count > 0 {
                let (a, b) = (deref(cells, cells[left]), deref(cells, cells[right]));
                (left, right, count) = (left + 1, right + 1, count - 1);
                match self.unify_simple(cells, a, b) {
                    Some(true) => {}
                    Some(false) => return false,
                    None if revisits.seen(a, b) => {}
                    None => {
                        let Some(inner) = argument_runs(cells, a, b) else { return false };
                        if count > 0 {
                            self.pending.push((left, right, count));
                        }
                        (left, right, count) = inner;
                    }
                }
            }
            let Some(next) = self.pending.pop() else { return true };
            (left, right, count) = next;
        }
    }
}

/// Of two variables, the attributed one stays unbound, or else the older.
#[inline(always)]
fn outlives(a: Cell, b: Cell) -> bool {
    if a.tag() == b.tag() { a.address() < b.address() } else { a.is(Tag::AttVar) }
}

/// Where the arguments of two pointers with one tag start, and their number, if the functors agree.
#[inline(always)]
fn argument_runs(cells: &[Cell], a: Cell, b: Cell) -> Option<(usize, usize, usize)> {
    let (left, right) = (a.address(), b.address());
    if a.is(Tag::List) {
        return Some((left, right, 2));
    }
    (cells[left] == cells[right]).then(|| (left + 1, right + 1, cells[left].functor().arity))
}

impl Heap {
    /// Unifies two terms. After a failure some bindings may remain, for backtracking to undo.
    #[inline]
    pub fn unify(&mut self, a: Cell, b: Cell) -> bool {
        self.trail.unify(&mut self.cells, a, b) && self.passes_occurs_check(a)
    }

    /// Whether the flag `occurs_check` allows a term that has just been unified.
    #[inline]
    pub fn passes_occurs_check(&mut self, term: Cell) -> bool {
        self.occurs_check == OccursCheck::Off || self.check_occurs(term)
    }

    #[cold]
    #[inline(never)]
    fn check_occurs(&mut self, term: Cell) -> bool {
        let is_cyclic = self.is_cyclic(term);
        if is_cyclic && self.occurs_check == OccursCheck::Error {
            self.refused_cycle = self.functor(term);
        }
        !is_cyclic
    }

    /// Unifies two terms, and fails where that would make a new cycle.
    pub fn unify_with_occurs_check(&mut self, a: Cell, b: Cell) -> bool {
        let was_cyclic = self.is_cyclic(a) || self.is_cyclic(b);
        self.trail.unify(&mut self.cells, a, b) && (was_cyclic || !self.is_cyclic(a))
    }

    /// Runs `attempt` and undoes its bindings. The terms that it built stay.
    pub fn tentatively<T>(&mut self, attempt: impl FnOnce(&mut Heap) -> T) -> T {
        let boundary = std::mem::replace(&mut self.trail.boundary, usize::MAX);
        let woken = std::mem::take(&mut self.trail.woken);
        let length = self.trail.entries.len();
        let result = attempt(self);
        self.trail.undo_to(&mut self.cells, length);
        (self.trail.boundary, self.trail.woken) = (boundary, woken);
        result
    }

    pub fn can_unify(&mut self, a: Cell, b: Cell) -> bool {
        self.tentatively(|heap| heap.unify(a, b))
    }

    /// Whether `specific` is an instance of `general`. Binds nothing.
    pub fn subsumes(&mut self, general: Cell, specific: Cell) -> bool {
        let variables = self.variables(specific);
        self.tentatively(|heap| {
            let before = heap.list(&variables);
            heap.trail.unify(&mut heap.cells, general, specific)
                && variables.iter().all(|&variable| heap.is_var(variable))
                && heap.variables(before).len() == variables.len()
        })
    }

    /// Overwrites a cell until backtracking restores it.
    #[inline]
    pub fn assign(&mut self, address: usize, value: Cell) {
        let old = std::mem::replace(&mut self.cells[address], value);
        if address < self.trail.boundary {
            self.trail.entries.push(Undo { address, old });
        }
    }

    /// The bindings that would make two terms identical, as pairs, unless they do not unify.
    pub fn unifier(&mut self, a: Cell, b: Cell) -> Option<Vec<[Cell; 2]>> {
        self.tentatively(|heap| {
            let start = heap.trail.entries.len();
            heap.unify(a, b).then(|| {
                let bindings = heap.trail.entries[start..].iter();
                bindings.map(|entry| [entry.old, heap.cells[entry.address]]).collect()
            })
        })
    }
}
