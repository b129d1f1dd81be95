//! Garbage collection: mark, then slide.
//!
//! Sliding keeps cells in order, so variables keep their ages and each choicepoint its part of the
//! heap. Nothing below the innermost barrier moves.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{Barrier, Machine, link};
use crate::compile::Code;
use crate::program::Program;
use crate::term::{Cell, Tag};

/// One bit for each heap cell from `floor` on.
struct Marks {
    floor: usize,
    words: Vec<u64>,
    /// The number of marked cells before each word.
    counts: Vec<u32>,
    pending: Vec<Cell>,
}

impl Marks {
    #[inline(always)]
    fn contains(&self, address: usize) -> bool {
        address
            .checked_sub(self.floor)
            .is_none_or(|index| self.words[index / 64] >> (index % 64) & 1 != 0)
    }

    /// Marks the cells that `root` leads to.
    fn trace(&mut self, cells: &[Cell], root: Cell) {
        let mut next = Some(root);
        while let Some(cell) = next.take().or_else(|| self.pending.pop()) {
            let start = cell.address();
            if !cell.is_pointer() || start < self.floor {
                continue;
            }
            let size = match cell.tag() {
                Tag::Var => 1,
                Tag::AttVar | Tag::List => 2,
                _ if self.contains(start) => continue,
                _ => 1 + cells[start].functor().arity,
            };
            // Backwards, so that a list's tail waits while its head is traced.
            for address in (start..start + size).rev() {
                let index = address - self.floor;
                let (word, bit) = (&mut self.words[index / 64], 1 << (index % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    if cells[address].is_pointer() {
                        self.pending.extend(next.replace(cells[address]));
                    }
                }
            }
        }
    }

    fn count(&mut self) {
        let running_total = |total: &mut u32, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones()))
        };
        self.counts = self.words.iter().scan(0, running_total).collect();
    }

    /// Where the cell at `address` goes, or the next marked one.
    #[inline(always)]
    fn new_address(&self, address: usize) -> usize {
        let Some(index) = address.checked_sub(self.floor) else { return address };
        let before = self.words[index / 64] & ((1 << (index % 64)) - 1);
        self.floor + self.counts[index / 64] as usize + before.count_ones() as usize
    }

    #[inline(always)]
    fn relocated(&self, cell: Cell) -> Cell {
        if cell.is_pointer() {
            Cell::pointer(cell.tag(), self.new_address(cell.address()))
        } else {
            cell
        }
    }

    /// Moves the marked cells down, and gives the new top.
    fn slide(&self, cells: &mut [Cell]) -> usize {
        let mut top = self.floor;
        for (number, &word) in self.words.iter().enumerate() {
            for bit in ones(word) {
                cells[top] = self.relocated(cells[self.floor + 64 * number + bit]);
                top += 1;
            }
        }
        top
    }
}

#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

/// The roots outside the registers and the trail.
struct Roots {
    barrier: usize,
    /// Frames up to here belong to outer queries.
    frame_floor: usize,
    /// The live frame slots, counted from there.
    slots: FixedBitSet,
    /// The cells below the barrier that were changed since, and so may point above it.
    changed: Vec<usize>,
}

impl Machine {
    /// Collects the heap above the barrier, and gives the number of cells that it had to look at.
    pub(super) fn collect(&mut self, program: &Program, arity: usize) -> usize {
        let Some(&Barrier { level: barrier, mark, .. }) = self.barriers.last() else { return 0 };
        self.heap.drop_attribute_marker();
        let floor = self.choices.stack[barrier].heap_top as usize;
        let kept_top = self.heap.trail().kept_top;
        self.filter_trail(barrier, |address, heap_top| address < heap_top.max(kept_top));
        let kept = self.heap.kept_since(mark);
        let roots = self.find_roots(&program.code, barrier, kept);

        let words = vec![0; (self.heap.top() - floor) / 64 + 1];
        let mut marks = Marks { floor, words, counts: Vec::new(), pending: Vec::new() };
        self.for_each_root(&roots, arity, |cells, root| {
            marks.trace(cells, root);
            root
        });
        self.filter_trail(barrier, |address, _| marks.contains(address));

        marks.count();
        self.for_each_root(&roots, arity, |_, root| marks.relocated(root));
        let first_entry = self.choices.stack[barrier].trail_length as usize;
        let (cells, trail) = self.heap.parts();
        for entry in &mut trail.entries[first_entry..] {
            if entry.old == Cell::var(entry.address) {
                entry.old = marks.relocated(entry.old);
            }
            entry.address = marks.new_address(entry.address);
        }
        for choice in &mut self.choices.stack[barrier..] {
            choice.heap_top = marks.new_address(choice.heap_top as usize) as u32;
        }
        trail.kept_top = marks.new_address(kept_top);
        self.choices.set_boundary(trail);
        let (top, entries) = (marks.slide(cells), trail.entries.len() - first_entry);
        self.heap.resume_at(top);
        top - floor + roots.slots.len() + 2 * entries + 4 * (self.choices.level() - barrier)
    }

    /// Keeps the trail entries that `is_needed`, given the heap top of the choicepoint that would
    /// undo them. Of several assignments to one cell, only the first needs undoing.
    fn filter_trail(&mut self, barrier: usize, is_needed: impl Fn(usize, usize) -> bool) {
        let (entries, choices) = (&mut self.heap.parts().1.entries, &mut self.choices.stack);
        let mut kept = choices[barrier].trail_length as usize;
        let mut assigned = FxHashSet::default();
        for level in barrier..choices.len() {
            let end =
                choices.get(level + 1).map_or(entries.len(), |next| next.trail_length as usize);
            let start = std::mem::replace(&mut choices[level].trail_length, kept as u32) as usize;
            for index in start..end {
                let entry = entries[index];
                let is_binding = entry.old == Cell::var(entry.address);
                if is_needed(entry.address, choices[level].heap_top as usize)
                    && (is_binding || assigned.insert((level, entry.address)))
                {
                    entries[kept] = entry;
                    kept += 1;
                }
            }
        }
        entries.truncate(kept);
    }

    fn find_roots(&self, code: &Code, barrier: usize, mut changed: Vec<usize>) -> Roots {
        let choices = &self.choices.stack[barrier..];
        let frame_floor = choices[0].frame_floor as usize;
        let size = self.e.max(self.choices.frame_floor()) - frame_floor + 1;
        let (mut slots, mut visited) =
            (FixedBitSet::with_capacity(size), FixedBitSet::with_capacity(size));
        let continuations =
            choices[1..].iter().map(|choice| (choice.frame as usize, choice.continuation));
        for (mut frame, mut continuation) in continuations.chain([(self.e, self.cp)]) {
            while frame > frame_floor {
                slots.extend(
                    ones(code.live_slots(continuation)).map(|slot| frame - 1 - slot - frame_floor),
                );
                if visited.put(frame - frame_floor) {
                    break;
                }
                (frame, continuation) = link::unpack(self.frames[frame]);
            }
        }

        let entries = &self.heap.trail().entries[choices[0].trail_length as usize..];
        let addresses = entries.iter().map(|entry| entry.address);
        changed.extend(addresses.filter(|&address| address < choices[0].heap_top as usize));
        changed.sort_unstable();
        changed.dedup();
        Roots { barrier, frame_floor, slots, changed }
    }

    /// Replaces each root, exactly once, by what `visit` makes of it.
    fn for_each_root(
        &mut self,
        roots: &Roots,
        arity: usize,
        mut visit: impl FnMut(&[Cell], Cell) -> Cell,
    ) {
        let ((cells, trail), choices) = (self.heap.parts(), &mut self.choices);
        for &address in &roots.changed {
            cells[address] = visit(cells, cells[address]);
        }
        let mut update = |root: &mut Cell| *root = visit(cells, *root);
        let (barrier, newest) = (choices.stack[roots.barrier], choices.stack[choices.level() - 1]);
        let saved = &mut choices.saved
            [barrier.first_saved as usize..(newest.first_saved + newest.arity) as usize];
        self.x[..arity].iter_mut().chain(saved).chain(&mut trail.woken).for_each(&mut update);
        roots.slots.ones().for_each(|slot| update(&mut self.frames[roots.frame_floor + slot]));
        let entries = trail.entries[barrier.trail_length as usize..].iter_mut();
        entries
            .filter(|entry| entry.old != Cell::var(entry.address))
            .for_each(|entry| update(&mut entry.old));
    }
}
