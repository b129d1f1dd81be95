//! Bodies in a compact form, and a hash that is the same for any order of their literals and any
//! names of their variables.

use smallvec::SmallVec;

use crate::learn::relational::coverage::bits::{hash_all, mix};
use crate::learn::relational::proof::Value;

pub const MAX_VARIABLES: usize = 16;
pub const MAX_ARITY: usize = 9;
/// In one literal.
pub const MAX_CONSTANTS: usize = 3;

/// A set of variables, or of argument positions.
pub type Mask = u32;
pub type Constants = [Value; MAX_CONSTANTS];

/// A literal: one of the language's patterns, with variables and constants in its places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub pattern: u16,
    arity: u8,
    variables: [u8; MAX_ARITY],
    /// All 0 until they have been fitted.
    pub constants: Constants,
}

/// The head's variables come first, and the others are numbered as they appear.
pub type Body = SmallVec<[Call; 4]>;

impl Call {
    pub fn new(pattern: usize, variables: &[u8]) -> Call {
        let mut call = Call {
            pattern: pattern as u16,
            arity: variables.len() as u8,
            variables: [0; MAX_ARITY],
            constants: Constants::default(),
        };
        call.variables[..variables.len()].copy_from_slice(variables);
        call
    }

    pub fn with_constants(mut self, constants: &[Value]) -> Call {
        self.constants[..constants.len()].copy_from_slice(constants);
        self
    }

    #[inline]
    pub fn variable(&self, position: usize) -> usize {
        self.variables[position].into()
    }

    #[inline]
    pub fn variables(&self) -> impl Iterator<Item = usize> + Clone {
        self.variables[..usize::from(self.arity)].iter().map(|&variable| usize::from(variable))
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
        for variable in &mut self.variables[..usize::from(self.arity)] {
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

#[inline]
pub fn has(mask: Mask, member: usize) -> bool {
    mask >> member & 1 == 1
}

pub fn in_mask(mask: Mask) -> impl Iterator<Item = usize> + Clone {
    (0..(Mask::BITS - mask.leading_zeros()) as usize).filter(move |&bit| has(mask, bit))
}

pub fn mask_of(members: impl IntoIterator<Item = usize>) -> Mask {
    members.into_iter().fold(0, |mask, member| mask | 1 << member)
}

/// Each variable outside the head is coloured by where it occurs, and renamed by its colour's rank.
/// A tie between colours can give two variants different hashes, which only costs time.
pub fn canonical_hash<'a>(calls: impl Iterator<Item = &'a Call> + Clone, head: usize) -> u64 {
    let hash = |call: &Call, names: &[u64; MAX_VARIABLES]| {
        let [a, b, c] = call.constants.map(u64::from);
        let start = hash_all([u64::from(call.pattern) << 32 | a, b << 32 | c]);
        call.variables().fold(start, |hash, variable| mix(hash, names[variable]))
    };
    let mut colours: [u64; MAX_VARIABLES] = std::array::from_fn(|at| at.min(head) as u64);
    let locals = calls.clone().fold(0, |mask, call| mask | call.mask()) & !first_n(head);
    if locals.count_ones() > 1 {
        for _ in 0..2 {
            let old = colours;
            for call in calls.clone() {
                let hash = hash(call, &old);
                for (position, variable) in call.variables().enumerate() {
                    if variable >= head {
                        let colour = &mut colours[variable];
                        *colour = colour.wrapping_add(mix(hash, position as u64));
                    }
                }
            }
        }
        let old = colours;
        for variable in in_mask(locals) {
            let is_lower = |&other: &usize| (old[other], other) < (old[variable], variable);
            colours[variable] = (head + in_mask(locals).filter(is_lower).count()) as u64;
        }
    }
    calls.fold(0, |sum, call| sum.wrapping_add(hash(call, &colours)))
}
