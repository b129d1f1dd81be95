//! Giving heap cells back, and the values that must outlive that.
//!
//! `nb_setarg/3` and `nb_setval/2` make an old cell point to a new term for good. The top never
//! goes below the newest such term, whether by backtracking or by a release. What that pins is
//! ordinary garbage to the collector, and a release moves the values down when it has grown.

use super::{Cell, Heap, Record};

/// So few pinned cells are not worth moving.
const FEW_PINNED: usize = 256;

/// A state of the heap to go back to.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    top: usize,
    trail_length: usize,
    kept_length: usize,
    kept_top: usize,
}

/// The assignments that backtracking does not undo.
#[derive(Clone, Default)]
pub(super) struct Kept {
    /// The cells that were made to point to newer ones, oldest assignment first.
    addresses: Vec<usize>,
    /// The size of what a release last moved.
    moved: usize,
}

impl Heap {
    #[inline]
    pub fn mark(&self) -> Mark {
        let (trail_length, kept_length) = (self.trail.entries.len(), self.kept.addresses.len());
        Mark { top: self.top, trail_length, kept_length, kept_top: self.trail.kept_top }
    }

    /// Frees the terms built since `mark`, apart from those that were assigned for good.
    #[inline]
    pub fn release(&mut self, mark: Mark) {
        if self.trail.kept_top <= mark.top {
            self.top = mark.top;
        } else {
            self.release_around_kept(mark);
        }
    }

    #[cold]
    fn release_around_kept(&mut self, mark: Mark) {
        let newer = self.trail.entries.split_off(mark.trail_length.min(self.trail.entries.len()));
        self.trail.entries.extend(newer.into_iter().filter(|entry| entry.address < mark.top));
        self.top = self.trail.kept_top;
        let is_small = self.top - mark.top < FEW_PINNED + 2 * self.kept.moved;
        if is_small && self.kept.addresses[mark.kept_length..].iter().any(|&at| at < mark.top) {
            return;
        }
        let roots = self.kept_since(mark);
        let values: Vec<Cell> = roots.iter().map(|&address| self.cells[address]).collect();
        let record = Record::with_attributes(self, &values);
        let start = mark.top;
        self.top = start;
        record.load_all(self);
        for (index, &address) in roots.iter().enumerate() {
            self.cells[address] = self.cells[start + index];
        }
        self.trail.kept_top = mark.kept_top;
        if !roots.is_empty() {
            (self.kept.moved, self.trail.kept_top) = (self.top - start, self.top);
        }
        self.trail.boundary = self.trail.boundary.min(start);
        self.trail.raise_boundary();
    }

    /// The cells older than `mark` that were assigned a newer term for good. Forgets the other
    /// assignments made since, which only an inner mark could need.
    pub fn kept_since(&mut self, mark: Mark) -> Vec<usize> {
        let mut roots = self.kept.addresses.split_off(mark.kept_length);
        roots.retain(|&address| address < mark.top);
        roots.sort_unstable();
        roots.dedup();
        self.kept.addresses.extend(&roots);
        roots.retain(|&at| self.cells[at].is_pointer() && self.cells[at].address() >= mark.top);
        roots
    }

    /// Overwrites a cell with a copy of `value`, which backtracking leaves there.
    #[inline]
    pub fn assign_copy_for_good(&mut self, address: usize, value: Cell) {
        let value = self.deref(value);
        let copy = if value.is_pointer() { self.copy(value) } else { value };
        self.assign_for_good(address, copy);
    }

    /// The same for a term that has just been built, and shares nothing with older ones.
    #[inline]
    pub fn assign_for_good(&mut self, address: usize, value: Cell) {
        self.cells[address] = value;
        if value.is_pointer() {
            self.kept.addresses.push(address);
            self.trail.kept_top = self.top;
            self.trail.raise_boundary();
        }
    }
}
