//! A hash table of numbers, for things that are kept elsewhere in the order of their coming.
//!
//! It is open-addressed, and each slot has a hash beside its number. So a look-up mostly misses the
//! cache once, and growing reads none of the things.

use super::Cell;

const FEWEST_SLOTS: usize = 16;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
const EMPTY: Slot = Slot { hash: 0, number: u32::MAX };

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    number: u32,
}

#[derive(Default)]
pub(super) struct Numbering {
    /// A power of two of them, of which at most three quarters are in use.
    slots: Vec<Slot>,
    used: usize,
}

impl Numbering {
    /// Its size in cells.
    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// The number with this hash that passes the test.
    #[inline]
    pub fn find(&self, hash: u32, is_it: impl Fn(usize) -> bool) -> Option<usize> {
        let (mask, mut place) = (self.slots.len().checked_sub(1)?, hash as usize);
        loop {
            let slot = self.slots[place & mask];
            if slot.number == EMPTY.number {
                return None;
            } else if slot.hash == hash && is_it(slot.number as usize) {
                return Some(slot.number as usize);
            }
            place += 1;
        }
    }

    #[inline]
    pub fn insert(&mut self, hash: u32, number: usize) {
        self.used += 1;
        if 4 * self.used > 3 * self.slots.len() {
            self.grow();
        }
        self.place(Slot { hash, number: number as u32 });
    }

    #[inline]
    fn place(&mut self, slot: Slot) {
        let (mask, mut place) = (self.slots.len() - 1, slot.hash as usize);
        while self.slots[place & mask].number != EMPTY.number {
            place += 1;
        }
        self.slots[place & mask] = slot;
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![EMPTY; FEWEST_SLOTS.max(2 * self.slots.len())];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.number != EMPTY.number {
                self.place(slot);
            }
        }
    }
}

/// Neighbouring slots are probed in turn, so every bit of a key must reach the low bits.
#[inline]
pub(super) fn hash(key: &str) -> u32 {
    let hash = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, key);
    (hash.wrapping_mul(GOLDEN_RATIO) >> 32) as u32
}

/// Each cell is scrambled by itself, so that those of a long record are done side by side.
#[inline]
pub(super) fn hash_cells(cells: &[Cell]) -> u32 {
    let (mut sum, mut position) = (0u64, GOLDEN_RATIO);
    for cell in cells {
        position = position.wrapping_add(GOLDEN_RATIO);
        let product = u128::from(cell.bits() ^ position) * u128::from(GOLDEN_RATIO);
        sum = sum.wrapping_add(product as u64 ^ (product >> 64) as u64);
    }
    (sum.wrapping_mul(GOLDEN_RATIO) >> 32) as u32
}
