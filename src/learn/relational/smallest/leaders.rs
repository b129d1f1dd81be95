//! Non-dominated recursive clauses: no other covers as much in as small a program. Sets of them are
//! few, and so are tried early. This affects only the order of the search.

use crate::learn::relational::coverage::bits::{self, Word};

/// How many may have the same size and cover the same.
const MOST_TIES: usize = 3;

#[derive(Default)]
pub struct Leaders(Vec<Leader>);

/// A step, with the size of the program in which it gains most, and the positives of that.
struct Leader {
    step: usize,
    size: usize,
    covered: Vec<Word>,
    is_taken: bool,
}

impl Leader {
    fn is_as_good_as(&self, other: &Leader) -> bool {
        self.size <= other.size && bits::is_subset(&other.covered, &self.covered)
    }
}

impl Leaders {
    pub fn consider(&mut self, step: usize, size: usize, covered: Vec<Word>) {
        let new = Leader { step, size, covered, is_taken: false };
        let rivals = Vec::from_iter(self.0.iter().filter(|old| old.is_as_good_as(&new)));
        if rivals.len() < MOST_TIES
            && rivals.iter().all(|old| old.step != step && new.is_as_good_as(old))
        {
            self.0.retain(|old| !new.is_as_good_as(old) || old.is_as_good_as(&new));
            self.0.push(new);
        }
    }

    /// Those that are wanted, and that have not been taken before.
    pub fn take(&mut self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut steps = Vec::new();
        for leader in self.0.iter_mut().filter(|leader| !leader.is_taken && is_wanted(leader.step))
        {
            leader.is_taken = true;
            steps.push(leader.step);
        }
        steps
    }
}
