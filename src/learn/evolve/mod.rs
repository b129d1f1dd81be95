//! Learning by evolution: one genetic algorithm, and the species that it breeds.

mod beagle;
pub mod brigade;
mod classifier_system;
pub mod genes;
mod genetic_rules;
pub mod operators;
mod pool;
pub mod sat;

pub use beagle::BEAGLE;
pub use classifier_system::CLASSIFIER_SYSTEM;
pub use genetic_rules::GENETIC_RULES;

use rand::RngExt;

use self::operators::Selection;
use super::observer::Observer;
use super::options::{Options, Random};
use super::run::Run;
use crate::term::{ErrorKind, Result};
use crate::text::layout::rounded;

const MAX_POPULATION: usize = 100_000;

/// What a genetic algorithm needs to know of its individuals.
pub trait Species {
    type Individual: Clone;

    fn random(&self, random: &mut Random) -> Self::Individual;

    fn cross(
        &self,
        a: &Self::Individual,
        b: &Self::Individual,
        random: &mut Random,
    ) -> [Self::Individual; 2];

    /// Makes one small change.
    fn mutate(&self, individual: &mut Self::Individual, random: &mut Random);

    /// Higher is better.
    fn fitness(&mut self, individual: &Self::Individual) -> Result<f64>;

    fn text(&mut self, individual: &Self::Individual) -> String;
}

#[derive(Clone, Copy)]
pub struct Evolution {
    pub population: usize,
    pub generations: usize,
    pub selection: Selection,
    /// The chance that two parents are crossed.
    pub crossover: f64,
    /// The chance that a child is mutated.
    pub mutation: f64,
    /// How many of the best live on unchanged.
    pub elite: usize,
    /// A fitness at which to stop.
    pub target: f64,
    /// After this many generations without progress, it starts again from a random population.
    pub restart: usize,
}

impl Evolution {
    pub const OPTIONS: &[&str] = &[
        "population",
        "generations",
        "selection",
        "crossover",
        "mutation",
        "elite",
        "target",
        "restart",
        "seed",
        "explain",
        "threads",
        "time_limit",
    ];

    pub const DEFAULT: Evolution = Evolution {
        population: 100,
        generations: 200,
        selection: Selection::Tournament(3),
        crossover: 0.7,
        mutation: 0.6,
        elite: 2,
        target: f64::INFINITY,
        restart: usize::MAX,
    };

    pub fn with(self, options: &Options) -> Result<Evolution> {
        let population =
            options.count("population", 2..=MAX_POPULATION)?.unwrap_or(self.population);
        let selection = options.get("selection").map(|it| Selection::from_term(options.heap, it));
        Ok(Evolution {
            population,
            generations: options.count("generations", 0..)?.unwrap_or(self.generations),
            selection: selection.transpose()?.unwrap_or(self.selection),
            crossover: options.number("crossover", 0.0..=1.0)?.unwrap_or(self.crossover),
            mutation: options.number("mutation", 0.0..=1.0)?.unwrap_or(self.mutation),
            elite: options
                .count("elite", 0..=population)?
                .unwrap_or(self.elite.min(population / 2)),
            target: options.number("target", ..)?.unwrap_or(self.target),
            restart: options.count("restart", 1..)?.unwrap_or(self.restart),
        })
    }

    /// The fittest individual of any generation, and its fitness. The first generation has
    /// `founders`, and random individuals beside them.
    pub fn run<S: Species>(
        &self,
        species: &mut S,
        founders: Vec<S::Individual>,
        run: &mut Run,
    ) -> Result<(S::Individual, f64)> {
        let mut population = self.first_generation(species, founders, run)?;
        let mut best = population[0].clone();
        let mut stagnation = Stagnation::NONE;
        for generation in 0.. {
            run.observer.generation(generation, species, &population);
            let fitness = population[0].1;
            if fitness > best.1 {
                best = population[0].clone();
            }
            if best.1 >= self.target || generation == self.generations || run.should_stop()? {
                break;
            }
            population = if stagnation.after(fitness) < self.restart {
                self.breed(species, &population, run)?
            } else {
                stagnation = Stagnation::NONE;
                self.first_generation(species, Vec::new(), run)?
            };
        }
        Ok(best)
    }

    fn first_generation<S: Species>(
        &self,
        species: &mut S,
        mut individuals: Vec<S::Individual>,
        run: &mut Run,
    ) -> Result<Ranked<S>> {
        while individuals.is_empty() || individuals.len() < self.population && !run.should_stop()? {
            individuals.push(species.random(&mut run.random));
        }
        ranked(species, individuals, &[], run)
    }

    /// Selection, crossover and mutation, until the children and the elite fill a generation.
    fn breed<S: Species>(
        &self,
        species: &mut S,
        parents: &Ranked<S>,
        run: &mut Run,
    ) -> Result<Ranked<S>> {
        let fitnesses: Vec<f64> = parents.iter().map(|it| it.1).collect();
        let (select, random) = (self.selection.among(&fitnesses), &mut run.random);
        let mut children = Vec::new();
        while children.len() + self.elite < self.population {
            run.monitor.check()?;
            let (a, b) = (&parents[select(random)].0, &parents[select(random)].0);
            let is_crossed = random.random_bool(self.crossover);
            for mut child in
                if is_crossed { species.cross(a, b, random) } else { [a.clone(), b.clone()] }
            {
                if random.random_bool(self.mutation) {
                    species.mutate(&mut child, random);
                }
                children.push(child);
            }
            if run.monitor.is_out_of_time() {
                break;
            }
        }
        children.truncate(self.population - self.elite);
        ranked(species, children, &parents[..self.elite], run)
    }
}

/// Individuals with their fitness, the fittest first.
type Ranked<S> = Vec<(<S as Species>::Individual, f64)>;

/// Children come before the survivors that they tie with, so a population can cross a plateau.
fn ranked<S: Species>(
    species: &mut S,
    children: Vec<S::Individual>,
    survivors: &[(S::Individual, f64)],
    run: &Run,
) -> Result<Ranked<S>> {
    let mut population = Vec::new();
    for child in children {
        let has_any = !population.is_empty() || !survivors.is_empty();
        match species.fitness(&child) {
            Err(error) if has_any && matches!(error.kind(), ErrorKind::OutOfTime) => {}
            fitness => population.push((child, fitness?)),
        }
        if run.should_stop()? {
            break;
        }
    }
    population.extend_from_slice(survivors);
    population.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(population)
}

/// How many generations have passed since the best fitness last rose.
struct Stagnation {
    record: f64,
    generations: usize,
}

impl Stagnation {
    const NONE: Stagnation = Stagnation { record: f64::NEG_INFINITY, generations: 0 };

    fn after(&mut self, fitness: f64) -> usize {
        self.generations = if fitness > self.record { 0 } else { self.generations + 1 };
        self.record = self.record.max(fitness);
        self.generations
    }
}

impl Observer {
    fn generation<S: Species>(&mut self, number: usize, species: &mut S, population: &Ranked<S>) {
        let (leader, fitness) = &population[0];
        self.monitor.progress(&format!("generation {number}: best fitness {fitness:.4}"));
        self.explain(|| {
            let mean = population.iter().map(|it| it.1).sum::<f64>() / population.len() as f64;
            let (best, mean) = (rounded(*fitness, 4), rounded(mean, 4));
            format!("Generation {number}: best {best}, mean {mean}: {}", species.text(leader))
        });
    }
}
