//! The simplest species: a string of genes, each one of a few values.

use rand::RngExt;

use super::Species;
use super::operators::{cross_anywhere, mutate};
use crate::learn::options::Random;
use crate::term::Result;

/// What strings of genes mean.
pub trait Objective {
    fn fitness(&mut self, genes: &[usize]) -> Result<f64>;

    fn text(&mut self, genes: &[usize]) -> String;
}

pub struct Strings<J> {
    /// How many values each gene has.
    pub sizes: Vec<usize>,
    pub objective: J,
}

impl<J: Objective> Species for Strings<J> {
    type Individual = Vec<usize>;

    fn random(&self, random: &mut Random) -> Vec<usize> {
        self.sizes.iter().map(|&size| random.random_range(0..size)).collect()
    }

    fn cross(&self, a: &Vec<usize>, b: &Vec<usize>, random: &mut Random) -> [Vec<usize>; 2] {
        cross_anywhere(a, b, random)
    }

    fn mutate(&self, genes: &mut Vec<usize>, random: &mut Random) {
        mutate(genes, &self.sizes, random);
    }

    fn fitness(&mut self, genes: &Vec<usize>) -> Result<f64> {
        self.objective.fitness(genes)
    }

    fn text(&mut self, genes: &Vec<usize>) -> String {
        self.objective.text(genes)
    }
}
