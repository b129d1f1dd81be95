//! Trees of yes-or-no questions, which forests and model trees share.

use super::condition::Condition;
use super::schema::{Object, Schema};
use super::tree::MAX_DEPTH;
use crate::term::{Cell, Heap};

pub enum Branching<Leaf> {
    Leaf(Leaf),
    If(Box<Fork<Leaf>>),
}

pub struct Fork<Leaf> {
    pub condition: Condition,
    pub yes: Branching<Leaf>,
    pub no: Branching<Leaf>,
}

/// Reads trees from their terms.
pub struct TreeReader<'a, Leaf> {
    pub heap: &'a Heap,
    pub schema: &'a mut Schema,
    pub leaf: fn(&Heap, Cell, &mut Schema) -> Option<Leaf>,
    pub nodes_left: usize,
}

impl<Leaf> Branching<Leaf> {
    pub fn fork(condition: Condition, yes: Self, no: Self) -> Self {
        Branching::If(Box::new(Fork { condition, yes, no }))
    }

    pub fn leaf_for(&self, object: &Object) -> &Leaf {
        let mut tree = self;
        loop {
            tree = match tree {
                Branching::Leaf(leaf) => return leaf,
                Branching::If(fork) if fork.condition.holds(object) => &fork.yes,
                Branching::If(fork) => &fork.no,
            }
        }
    }

    pub fn for_each_leaf(&mut self, visit: &mut impl FnMut(&mut Leaf)) {
        match self {
            Branching::Leaf(leaf) => visit(leaf),
            Branching::If(fork) => {
                fork.yes.for_each_leaf(visit);
                fork.no.for_each_leaf(visit);
            }
        }
    }

    pub fn leaves(&self) -> usize {
        match self {
            Branching::Leaf(_) => 1,
            Branching::If(fork) => fork.yes.leaves() + fork.no.leaves(),
        }
    }

    /// `if(Condition, Yes, No)`, or what `leaf` makes.
    pub fn to_term(
        &self,
        heap: &mut Heap,
        schema: &Schema,
        leaf: &impl Fn(&mut Heap, &Leaf) -> Cell,
    ) -> Cell {
        match self {
            Branching::Leaf(content) => leaf(heap, content),
            Branching::If(fork) => {
                let [yes, no] = [&fork.yes, &fork.no].map(|it| it.to_term(heap, schema, leaf));
                let condition = fork.condition.to_term(heap, schema);
                heap.compound("if", &[condition, yes, no])
            }
        }
    }
}

impl<Leaf> TreeReader<'_, Leaf> {
    pub fn read(&mut self, term: Cell, depth: usize) -> Option<Branching<Leaf>> {
        self.nodes_left = self.nodes_left.checked_sub(1).filter(|_| depth <= MAX_DEPTH)?;
        let Some([condition, yes, no]) = self.heap.match_compound(term, "if") else {
            return (self.leaf)(self.heap, term, self.schema).map(Branching::Leaf);
        };
        let condition = Condition::read(self.heap, condition, self.schema)?;
        Some(Branching::fork(condition, self.read(yes, depth + 1)?, self.read(no, depth + 1)?))
    }
}
