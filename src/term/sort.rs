//! Sorting many terms. Comparing two terms chases pointers, so each key is first abbreviated to a
//! number, and only keys with the same number are compared.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Atom, Cell, Heap};

/// A key and its element.
pub type Keyed = (Cell, Cell);

/// So few items are sorted sooner than abbreviated.
const FEW: usize = 24;
/// How many parts of the keys an abbreviation looks at, and how many arguments of any one.
const MOST_PARTS: usize = 40;
const MOST_ARGUMENTS: usize = 6;

impl Heap {
    /// A stable sort by dereferenced key. `order` may differ from the standard only on variables.
    pub fn sort_keyed(&self, items: &mut [Keyed], order: impl Fn(Cell, Cell) -> Ordering) {
        let spare = &mut Vec::new();
        if items.len() <= FEW {
            return merge_sort(items, spare, &order);
        }
        // Each number ends in its item's place, which makes a sort of the numbers alone stable.
        let place_bits = usize::BITS - items.len().leading_zeros();
        let keys = items.iter().map(|item| item.0).collect();
        let (mut numbers, are_exact) = self.abbreviate(keys, u64::BITS - place_bits);
        numbers
            .iter_mut()
            .zip(0..)
            .for_each(|(number, place)| *number = *number << place_bits | place);
        numbers.sort_unstable();
        let unsorted = items.to_vec();
        for (item, number) in items.iter_mut().zip(&numbers) {
            *item = unsorted[(number & ((1 << place_bits) - 1)) as usize];
        }
        if !are_exact {
            let mut start = 0;
            for ties in numbers.chunk_by(|a, b| a >> place_bits == b >> place_bits) {
                merge_sort(&mut items[start..start + ties.len()], spare, &order);
                start += ties.len();
            }
        }
    }

    /// Goes through all the keys in step, from left to right, for as long as they have one shape,
    /// and packs the ranks of their constants in `room` bits. Also says whether that was the whole
    /// of each key.
    fn abbreviate(&self, keys: Vec<Cell>, mut room: u32) -> (Vec<u64>, bool) {
        let mut numbers = vec![0u64; keys.len()];
        let (mut columns, mut are_whole) = (vec![keys], true);
        for _ in 0..MOST_PARTS {
            let Some(column) = columns.pop() else { return (numbers, are_whole) };
            if let Some(arity) = self.shared_arity(&column) {
                if arity > MOST_ARGUMENTS {
                    (columns, are_whole) = (Vec::new(), false);
                }
                let arguments =
                    |at: usize| column.iter().map(|&key| self.deref(self.args(key)[at])).collect();
                columns.extend((0..arity.min(MOST_ARGUMENTS)).rev().map(arguments));
                continue;
            }
            let Some(ranks) = integer_ranks(&column).or_else(|| atom_ranks(&column)) else { break };
            let bits = u64::BITS - ranks.iter().max().map_or(0, |most| *most).leading_zeros();
            let taken = bits.min(room);
            for (number, rank) in numbers.iter_mut().zip(ranks) {
                *number = *number << taken | rank >> (bits - taken);
            }
            if taken < bits {
                break;
            }
            room -= taken;
        }
        (numbers, false)
    }

    /// The arity of these terms, if they are compound and all have one functor.
    fn shared_arity(&self, column: &[Cell]) -> Option<usize> {
        let first = column.first().filter(|first| first.is_compound())?;
        let functor = first.key(&self.cells);
        column.iter().all(|key| key.key(&self.cells) == functor).then(|| self.args(*first).len())
    }
}

/// Small integers differ by less than 2^61, so a rank never fills a word.
fn integer_ranks(column: &[Cell]) -> Option<Vec<u64>> {
    let least = column.iter().try_fold(i64::MAX, |least, key| Some(least.min(key.as_int()?)))?;
    Some(column.iter().map(|key| key.int_value().abs_diff(least)).collect())
}

fn atom_ranks(column: &[Cell]) -> Option<Vec<u64>> {
    let (mut places, mut distinct) = (FxHashMap::default(), Vec::<(Atom, usize)>::new());
    let mut place_of = |atom| {
        *places.entry(atom).or_insert_with(|| {
            distinct.push((atom, distinct.len()));
            distinct.len() - 1
        })
    };
    let column: Vec<usize> =
        column.iter().map(|key| key.as_atom().map(&mut place_of)).collect::<Option<_>>()?;
    distinct.sort_by_cached_key(|(atom, _)| atom.text());
    let mut ranks = vec![0; distinct.len()];
    distinct.iter().zip(0..).for_each(|(&(_, place), rank)| ranks[place] = rank);
    Some(column.into_iter().map(|place| ranks[place]).collect())
}

/// The standard library's sort may panic if the order is not total, as it is not on cyclic terms.
fn merge_sort(
    items: &mut [Keyed],
    spare: &mut Vec<Keyed>,
    order: &impl Fn(Cell, Cell) -> Ordering,
) {
    if items.len() < 2 {
        return;
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], spare, order);
    merge_sort(&mut items[middle..], spare, order);
    if items.len() > 4 && order(items[middle - 1].0, items[middle].0).is_le() {
        return;
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut filled, mut right) = (0, middle);
    for &left in spare.iter() {
        while right < items.len() && order(left.0, items[right].0).is_gt() {
            items[filled] = items[right];
            (filled, right) = (filled + 1, right + 1);
        }
        items[filled] = left;
        filled += 1;
    }
}
