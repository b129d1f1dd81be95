//! Evolving whole rule sets: an individual is a fixed number of rules, and a gene is one of them.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rand::RngExt;

use super::operators::cross_anywhere;
use super::pool::Pool;
use super::{Evolution, Species};
use crate::learn::layout::counted;
use crate::learn::options::{Options, Random, name_and_options};
use crate::learn::run::Run;
use crate::learn::table::condition::conjoin;
use crate::learn::table::data::Table;
use crate::learn::table::learner::{Learner, checked_options};
use crate::learn::table::model::Kind;
use crate::learn::table::rules::{Pruning, Rule, RuleList, VersionSpace};
use crate::learn::table::schema::Schema;
use crate::term::Result;

pub struct GeneticRules {
    evolution: Evolution,
    rules: Option<usize>,
    dont_care: Option<f64>,
    sums_rules: bool,
    start: Option<Box<Learner>>,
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
            let (name, list) = name_and_options(options.heap, learner)?;
            let inner = checked_options(options.heap, name, list)?;
            if ["knn", "centroid", "genetic_rules"].iter().any(|&it| name == it)
                || inner.get("ignore").is_some()
            {
                return Err(options.invalid(
                    "start",
                    "another learner of trees or rules, with ignore/1 outside it",
                ));
            }
            Learner::with(name, &inner, schema).map(Box::new)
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

    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<RuleList> {
        let pool = Pool::new(table)?;
        let mut species = RuleSets {
            table,
            rows_of: (0..table.class_count() as u32).map(|class| table.rows_of(class)).collect(),
            default: table.majority_except(None),
            length: self.rules.unwrap_or((2 * table.class_count()).clamp(16, 100)),
            // A new rule has two tests or so, however wide the table.
            dont_care: self
                .dont_care
                .unwrap_or((1.0 - 2.0 / pool.attributes.len() as f64).max(0.6)),
            sums_rules: self.sums_rules,
            pool,
        };
        let founders = match &self.start {
            Some(learner) => vec![
                species.adopt(learner.fit(table, run)?.kind);
                self.evolution.population.div_ceil(4)
            ],
            None => Vec::new(),
        };
        let (best, _) = self.evolution.run(&mut species, founders, run)?;
        let mut list =
            RuleList::new(table, best.iter().map(|gene| species.rule(gene)).collect(), None);
        Pruning::lossless(table).prune(&mut list, table, run)?;
        list.warn_if_empty(table, run, "Try more generations, or start(c45).");
        Ok(list)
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
            (!random.random_bool(self.dont_care))
                .then(|| self.pool.passed_by(row, tests, random))?
        };
        self.gene(
            self.pool.attributes.iter().filter_map(position).collect(),
            self.table.classes[row],
        )
    }

    /// Another learner's rules as an individual. Individuals get longer if it needs them to.
    fn adopt(&mut self, model: Kind) -> Vec<Rc<Gene>> {
        let RuleList { rules, default } = match model {
            Kind::Tree(tree) => RuleList { rules: tree.decision_list(), default: tree.class },
            Kind::Rules(list) | Kind::VersionSpace(VersionSpace { specific: list, .. }) => list,
            Kind::Neighbours(_) | Kind::Prototypes(_) => unreachable!("start/1 was checked"),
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
