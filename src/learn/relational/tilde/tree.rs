//! A binary tree with counts, and its pruning.

use crate::learn::evaluation::Prediction;
use crate::learn::table::information::total;
use crate::learn::table::tree::Pessimism;

pub struct Node<Test> {
    /// The training examples of each class. A tree for numbers has one count.
    pub counts: Vec<f64>,
    pub answer: Answer,
    pub fork: Option<Box<Fork<Test>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Class(u32),
    Number(f64),
}

pub struct Fork<Test> {
    pub test: Test,
    pub yes: Node<Test>,
    pub no: Node<Test>,
}

/// Is told of a node, the errors expected of it as a tree and as a leaf, and whether it is pruned.
type Observer<'a, Test> = dyn FnMut(&Node<Test>, f64, f64, bool) + 'a;

impl<Test> Node<Test> {
    pub fn forked(self, test: Test, yes: Node<Test>, no: Node<Test>) -> Node<Test> {
        Node { fork: Some(Box::new(Fork { test, yes, no })), ..self }
    }

    pub fn leaves(&self) -> usize {
        self.fork.as_ref().map_or(1, |fork| fork.yes.leaves() + fork.no.leaves())
    }

    /// How many of its training examples it gives another class.
    pub fn errors(&self) -> f64 {
        self.fork
            .as_ref()
            .map_or_else(|| self.errors_as_leaf(), |fork| fork.yes.errors() + fork.no.errors())
    }

    fn errors_as_leaf(&self) -> f64 {
        total(&self.counts) - self.counts.iter().copied().fold(0.0, f64::max)
    }

    pub fn prediction(&self) -> Prediction {
        match self.answer {
            Answer::Class(class) => Prediction::weighted(class, &self.counts),
            Answer::Number(number) => Prediction::Number(number),
        }
    }

    /// C4.5's pruning, from the leaves up. No branch is raised, since its tests may need the
    /// variables of the test above. Gives the errors then expected.
    pub fn prune(&mut self, pessimism: &Pessimism, observe: &mut Observer<Test>) -> f64 {
        let as_leaf = pessimism.expected_errors(total(&self.counts), self.errors_as_leaf());
        let Some(fork) = &mut self.fork else { return as_leaf };
        let as_tree = fork.yes.prune(pessimism, observe) + fork.no.prune(pessimism, observe);
        let is_pruned = as_leaf <= as_tree + Pessimism::SLACK;
        observe(self, as_tree, as_leaf, is_pruned);
        if is_pruned {
            self.fork = None;
        }
        if is_pruned { as_leaf } else { as_tree }
    }
}
