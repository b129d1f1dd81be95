//! Sets of examples as bare words, which the inner loops intersect and hash without allocating.

pub type Word = u64;
const BITS: usize = Word::BITS as usize;

pub fn words_for(bits: usize) -> usize {
    bits.div_ceil(BITS)
}

#[inline]
pub fn insert(set: &mut [Word], bit: usize) {
    set[bit / BITS] |= 1 << (bit % BITS);
}

#[inline]
pub fn remove(set: &mut [Word], bit: usize) {
    set[bit / BITS] &= !(1 << (bit % BITS));
}

#[inline]
pub fn contains(set: &[Word], bit: usize) -> bool {
    set[bit / BITS] >> (bit % BITS) & 1 == 1
}

pub fn set_of(bits: usize, members: impl IntoIterator<Item = usize>) -> Vec<Word> {
    let mut set = vec![0; words_for(bits)];
    members.into_iter().for_each(|bit| insert(&mut set, bit));
    set
}

#[inline]
pub fn count(set: &[Word]) -> u64 {
    set.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// How many members of `set` are not in `other`.
#[inline]
pub fn count_outside(set: &[Word], other: &[Word]) -> u64 {
    set.iter().zip(other).map(|(a, b)| u64::from((a & !b).count_ones())).sum()
}

#[inline]
pub fn is_empty(set: &[Word]) -> bool {
    set.iter().all(|&word| word == 0)
}

#[inline]
pub fn is_subset(set: &[Word], other: &[Word]) -> bool {
    set.iter().zip(other).all(|(a, b)| a & !b == 0)
}

#[inline]
pub fn is_disjoint(set: &[Word], other: &[Word]) -> bool {
    set.iter().zip(other).all(|(a, b)| a & b == 0)
}

#[inline]
pub fn unite(set: &mut [Word], other: &[Word]) {
    set.iter_mut().zip(other).for_each(|(a, b)| *a |= b);
}

/// The first `bits` numbers that are not in the set.
pub fn complement(set: &[Word], bits: usize) -> Vec<Word> {
    set_of(bits, 0..bits).iter().zip(set).map(|(all, word)| all & !word).collect()
}

pub fn members(set: &[Word]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let without_lowest = |&word: &Word| Some(word & word.wrapping_sub(1));
        let rests = std::iter::successors(Some(word), without_lowest).take_while(|&rest| rest != 0);
        rests.map(move |rest| index * BITS + rest.trailing_zeros() as usize)
    })
}

/// Hashes one more number. The search takes things with equal 64-bit hashes to be equal.
#[inline]
pub fn mix(hash: u64, number: u64) -> u64 {
    let product = u128::from(hash ^ number ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
pub fn hash_all(numbers: impl IntoIterator<Item = impl Into<u64>>) -> u64 {
    numbers.into_iter().fold(0x94d0_49bb_1331_11eb, |hash, number| mix(hash, number.into()))
}
