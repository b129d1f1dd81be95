//! A clause in the search, with the examples that it covers.

use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;

use crate::learn::relational::problem::Coverage;

#[derive(Clone)]
pub struct Node {
    /// Literals of the bottom clause, in the order in which they were added.
    pub body: Vec<usize>,
    pub positives: FixedBitSet,
    pub negatives: FixedBitSet,
    /// The sizes of those two sets.
    pub counts: Coverage,
}

impl Node {
    /// Becomes `parent` with one more literal, not yet tested, in the memory that it has.
    pub fn become_child(&mut self, parent: &Node, literal: usize) {
        self.body.clone_from(&parent.body);
        self.body.push(literal);
        self.positives.clone_from(&parent.positives);
        self.negatives.clone_from(&parent.negatives);
        self.counts = parent.counts;
    }

    /// The positives and the negatives, each with their count and the range that it must be in.
    pub fn sides(
        &mut self,
        fewest: usize,
        most: usize,
    ) -> [(&mut FixedBitSet, &mut usize, RangeInclusive<usize>); 2] {
        [
            (&mut self.positives, &mut self.counts.positives, fewest..=usize::MAX),
            (&mut self.negatives, &mut self.counts.negatives, 0..=most),
        ]
    }
}
