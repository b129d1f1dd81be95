//! Evolving whole rule sets: an individual is a fixed number of rules, and a gene is one of them.

use std::any::Any;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rand::RngExt;

use super::operators::cross_anywhere;
use super::pool::Pool;
use super::{Evolution, Species};
use crate::learn::learner::{Choice, Constructor, Learner};
use crate::learn::options::{Options, Random};
use crate::learn::run::Run;
use crate::learn::table::condition::conjoin;
use crate::learn::table::data::Table;
use crate::learn::table::predictor::{Fit, Predictor, method};
use crate::learn::table::rules::{Pruning, Rule, RuleList, VersionSpace};
use crate::learn::table::schema::Schema;
use crate::learn::table::tree::Node;
use crate::learn::table::{rules, tree};
use crate::term::Result;
use crate::text::layout::counted;

pub const GENETIC_RULES: Learner = Learner {
    name: "genetic_rules",
    help: "A list of rules with don't-care positions, by a genetic algorithm.",
    options: &[
        "rules",
        "dont_care",
        "fitness",
        "start",
        "population",
        "generations",
        "selection",
        "crossover",
        "mutation",
        "elite",
    ],
    new: Constructor::Table(|options, schema| {
        method(GeneticRules::new(options, schema)?, GeneticRules::fit)
    }),
};

/// The learners whose models can found a population.
const STARTERS: &[Learner] = &[
    tree::ID3,
    tree::C45,
    rules::CN2,
    rules::AQ,
    rules::FIND_S,
    rules::CANDIDATE_ELIMINATION,
    rules::CONCEPT_TREE,
    super::BEAGLE,
    super::CLASSIFIER_SYSTEM,
];

pub struct GeneticRules {
    evolution: Evolution,
    rules: Option<usize>,
    dont_care: Option<f64>,
    sums_rules: bool,
    start: Option<Fit>,
}

/// One rule. An attribute on which it has no test is a don't-care position.
struct Gene {
    tests: Vec<usize>,
    class: u32,
    rows: FixedBitSet,
}

struct RuleSets<'a> {
    table: &'a Table,
    pool: Pool,
    rows_of: Vec<FixedBitSet>,
    default: u32,
    length: usize,
    dont_care: f64,
    sums_rules: bool,
}

impl GeneticRules {
    pub fn new(options: &Options, schema: &Schema) -> Result<GeneticRules> {
        let start = |learner| {
            let choice = Choice::from_term(options.heap, learner, STARTERS)?;
            let inner = choice.options(options.heap)?;
            match choice.learner.new {
                Constructor::Table(new) if inner.get("ignore").is_none() => new(&inner, schema),
                _ => Err(options.invalid(
                    "start",
                    "another learner of trees or rules, with ignore/1 outside it",
                )),
            }
        };
        let defaults = Evolution { generations: 2000, mutation: 0.9, ..Evolution::DEFAULT };
        Ok(GeneticRules {
            evolution: defaults.with(options)?,
            rules: options.count("rules", 1..=1000)?,
            dont_care: options.number("dont_care", 0.0..=1.0)?,
            sums_rules: options
                .choice("fitness", &[("accuracy", false), ("rule_sum", true)])?
                .unwrap_or(false),
            start: options.get("start").map(start).transpose()?,
        })
    }

    /// The Pittsburgh approach: evolve whole lists of rules, and keep the fittest.
    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let mut species = self.species(table, Pool::new(table, &run.monitor)?);
        let mut founders = Vec::new();
        if let Some(start) = &self.start {
            let individual = species.adopt(&*start(table, run)?);
            founders.resize(self.evolution.population.div_ceil(4), individual);
        }
        let (best, _) = self.evolution.run(&mut species, founders, run)?;
        let mut list =
            RuleList::new(table, best.iter().map(|gene| species.rule(gene)).collect(), None);
        Pruning::lossless(table).prune(&mut list, table, run)?;
        list.warn_if_empty(table, run, "Try more generations, or start(c45).");
        Ok(list)
    }

    fn species<'a>(&self, table: &'a Table, pool: Pool) -> RuleSets<'a> {
        // A new rule has two tests or so, however wide the table.
        let dont_care = (1.0 - 2.0 / pool.attributes.len() as f64).max(0.6);
        RuleSets {
            table,
            pool,
            rows_of: (0..table.class_count() as u32).map(|class| table.rows_of(class)).collect(),
            default: table.majority_except(None),
            length: self.rules.unwrap_or((2 * table.class_count()).clamp(16, 100)),
            dont_care: self.dont_care.unwrap_or(dont_care),
            sums_rules: self.sums_rules,
        }
    }
}

impl RuleSets<'_> {
    fn gene(&self, tests: Vec<usize>, class: u32) -> Rc<Gene> {
        let mut rows = self.table.all_rows();
        tests.iter().for_each(|&test| rows.intersect_with(&self.pool.rows[test]));
        Rc::new(Gene { tests, class, rows })
    }

    /// Its class and its values come from one example, so it matches at least that.
    fn random_gene(&self, random: &mut Random) -> Rc<Gene> {
        let row = random.random_range(0..self.table.len());
        let position = |tests| {
            if random.random_bool(self.dont_care) {
                return None;
            }
            self.pool.passed_by(row, tests, random)
        };
        self.gene(
            self.pool.attributes.iter().filter_map(position).collect(),
            self.table.classes[row],
        )
    }

    /// Another learner's rules as an individual. Individuals get longer if it needs them to.
    fn adopt(&mut self, model: &dyn Predictor) -> Vec<Rc<Gene>> {
        let model: &dyn Any = model;
        let (rules, default) = if let Some(tree) = model.downcast_ref::<Node>() {
            (tree.decision_list(), tree.class)
        } else {
            let specific = model.downcast_ref::<VersionSpace>().map(|space| &space.specific);
            let list = specific.or(model.downcast_ref()).expect("a starter gives a tree or rules");
            (list.rules.clone(), list.default)
        };
        let mut genes = Vec::new();
        for Rule { conditions, class, .. } in rules {
            let tests = conditions.into_iter().map(|it| self.pool.add(it, self.table)).collect();
            genes.push(self.gene(tests, class));
        }
        self.length = self.length.max(genes.len() + 1);
        genes.resize(self.length, self.gene(Vec::new(), default));
        genes
    }

    fn rule(&self, gene: &Gene) -> Rule {
        let mut conditions = Vec::new();
        gene.tests
            .iter()
            .for_each(|&test| conjoin(&mut conditions, self.pool.conditions[test].clone()));
        Rule::new(self.table, conditions, gene.class)
    }

    /// How many examples the first matching rule, or else the default, gets right.
    fn right(&self, genes: &[Rc<Gene>]) -> usize {
        let mut right = self.rows_of[self.default as usize].clone();
        for gene in genes.iter().rev() {
            let answers =
                gene.rows.as_slice().iter().zip(self.rows_of[gene.class as usize].as_slice());
            for (right, (matched, of_class)) in right.as_mut_slice().iter_mut().zip(answers) {
                *right = (*right & !matched) | (matched & of_class);
            }
        }
        right.count_ones(..)
    }
}

impl Species for RuleSets<'_> {
    type Individual = Vec<Rc<Gene>>;

    fn random(&self, random: &mut Random) -> Self::Individual {
        (0..self.length).map(|_| self.random_gene(random)).collect()
    }

    fn cross(
        &self,
        a: &Self::Individual,
        b: &Self::Individual,
        random: &mut Random,
    ) -> [Self::Individual; 2] {
        cross_anywhere(a, b, random)
    }

    fn mutate(&self, genes: &mut Self::Individual, random: &mut Random) {
        let at = random.random_range(0..genes.len());
        let (mut tests, class) = (genes[at].tests.clone(), genes[at].class);
        let test = (!tests.is_empty()).then(|| random.random_range(0..tests.len()));
        match (random.random_range(0..6), test) {
            (0, Some(test)) => _ = tests.remove(test),
            (1, Some(test)) => tests[test] = self.pool.near(tests[test], random),
            (2 | 3, _) if !self.pool.attributes.is_empty() => tests.push(self.pool.random(random)),
            _ => {
                genes.remove(at);
                return genes.insert(random.random_range(0..self.length), self.random_gene(random));
            }
        }
        genes[at] = self.gene(tests, class);
    }

    fn fitness(&mut self, genes: &Self::Individual) -> Result<f64> {
        if self.sums_rules {
            let accuracy = |gene: &Rc<Gene>| {
                let right = gene.rows.intersection_count(&self.rows_of[gene.class as usize]);
                right as f64 / gene.rows.count_ones(..).max(1) as f64
            };
            return Ok(genes.iter().map(accuracy).sum());
        }
        // Among sets that are as accurate, the one with fewer tests wins.
        let tests: usize = genes.iter().map(|gene| gene.tests.len()).sum();
        Ok((self.right(genes) as f64 - 1e-6 * tests as f64) / self.table.len() as f64)
    }

    fn text(&mut self, genes: &Self::Individual) -> String {
        let tests = counted(genes.iter().map(|gene| gene.tests.len()).sum(), "test");
        format!("{} of {} examples right, with {tests}", self.right(genes), self.table.len())
    }
}
