//! The generator behind `random/1` and its relatives. Learners have their own.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

thread_local! {
    static GENERATOR: RefCell<ChaCha8Rng> = RefCell::new(generator(None));
}

fn generator(seed: Option<u64>) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed.unwrap_or_else(|| RandomState::new().hash_one(())))
}

/// Restarts this thread's random numbers from `seed`, or unpredictably.
pub fn seed_random(seed: Option<u64>) {
    GENERATOR.set(generator(seed));
}

pub fn with_generator<T>(draw: impl FnOnce(&mut ChaCha8Rng) -> T) -> T {
    GENERATOR.with_borrow_mut(draw)
}

/// Strictly between 0 and 1.
pub fn fraction() -> f64 {
    GENERATOR.with_borrow_mut(|generator| generator.random_range(f64::MIN_POSITIVE..1.0))
}

pub fn below(limit: UBig) -> IBig {
    // Eight spare bytes make the bias of the remainder negligible.
    let mut bytes = vec![0; limit.bit_len() / 8 + 9];
    GENERATOR.with_borrow_mut(|generator| generator.fill_bytes(&mut bytes));
    (UBig::from_le_bytes(&bytes) % limit).into()
}
