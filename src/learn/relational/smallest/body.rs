//! Bodies in a compact form, and a hash that is the same for any order of their literals and any
//! names of their variables.

use smallvec::SmallVec;

use super::bits::{hash_all, mix};

pub const MAX_VARIABLES: usize = 16;
pub const MAX_ARITY: usize = 9;

/// A set of variables, or of argument positions.
pub type Mask = u32;

/// A literal: one of the language's predicates, on distinct variables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub predicate: u16,
    arity: u8,
    args: [u8; MAX_ARITY],
}

/// The head's variables come first, and the others are numbered as they appear.
pub type Body = SmallVec<[Call; 4]>;

impl Call {
    pub fn new(predicate: usize, variables: &[u8]) -> Call {
        let mut args = [0; MAX_ARITY];
        args[..variables.len()].copy_from_slice(variables);
        Call { predicate: predicate as u16, arity: variables.len() as u8, args }
    }

    #[inline]
    pub fn variables(&self) -> impl Iterator<Item = usize> + Clone {
        self.args[..usize::from(self.arity)].iter().map(|&variable| usize::from(variable))
    }

    #[inline]
    pub fn mask(&self) -> Mask {
        self.variables().fold(0, |mask, variable| mask | 1 << variable)
    }

    /// The positions that hold one of these variables.
    #[inline]
    pub fn positions_of(&self, variables: Mask) -> Mask {
        let bits = self.variables().map(|variable| variables >> variable & 1);
        bits.enumerate().fold(0, |positions, (position, bit)| positions | bit << position)
    }

    /// The same call with `by` added to each variable from `first` on.
    pub fn shifted(mut self, first: usize, by: isize) -> Call {
        for variable in &mut self.args[..usize::from(self.arity)] {
            if usize::from(*variable) >= first {
                *variable = variable.wrapping_add_signed(by as i8);
            }
        }
        self
    }
}

pub fn first_n(count: usize) -> Mask {
    (1 << count) - 1
}

pub fn in_mask(mask: Mask) -> impl Iterator<Item = usize> + Clone {
    (0..(Mask::BITS - mask.leading_zeros()) as usize).filter(move |bit| mask >> bit & 1 == 1)
}

/// Each variable outside the head is coloured by where it occurs, and renamed by its colour's rank.
/// A tie between colours can give two variants different hashes, which only costs time.
pub fn canonical_hash<'a>(calls: impl Iterator<Item = &'a Call> + Clone, head: usize) -> u64 {
    let hash = |call: &Call, names: &[u64; MAX_VARIABLES]| {
        let start = hash_all([call.predicate]);
        call.variables().fold(start, |hash, variable| mix(hash, names[variable]))
    };
    let mut colours: [u64; MAX_VARIABLES] = std::array::from_fn(|it| it.min(head) as u64);
    let locals = calls.clone().fold(0, |mask, call| mask | call.mask()) & !first_n(head);
    if locals.count_ones() > 1 {
        for _ in 0..2 {
            let old = colours;
            for call in calls.clone() {
                let hash = hash(call, &old);
                for (position, variable) in call.variables().enumerate().filter(|it| it.1 >= head) {
                    colours[variable] = colours[variable].wrapping_add(mix(hash, position as u64));
                }
            }
        }
        let old = colours;
        for variable in in_mask(locals) {
            let lower = in_mask(locals).filter(|&it| (old[it], it) < (old[variable], variable));
            colours[variable] = (head + lower.count()) as u64;
        }
    }
    calls.fold(0, |sum, call| sum.wrapping_add(hash(call, &colours)))
}
