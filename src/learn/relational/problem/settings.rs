//! The settings of the relational learners, from `set/2` or from options. The names are Aleph's
//! and Popper's.

use crate::learn::options::{Common, Options};
use crate::term::{Cell, Heap, Result};

/// What a proof may spend for each unit of Aleph's `depth`.
const INFERENCES_PER_DEPTH: u64 = 2000;
/// Searches recurse once for each literal.
const LONGEST_CLAUSE: usize = 100;
const ENDLESS: usize = u32::MAX as usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Evaluation {
    /// Positives, less negatives, less length.
    Compression,
    /// Positives less negatives.
    Coverage,
    Accuracy,
    Laplace,
    MEstimate,
    WeightedRelativeAccuracy,
    /// Muggleton's Bayesian score for learning without negatives.
    PositivesOnly,
    /// The least `cost/3`.
    User,
}

pub const EVALUATIONS: [(&str, Evaluation); 8] = [
    ("compression", Evaluation::Compression),
    ("coverage", Evaluation::Coverage),
    ("accuracy", Evaluation::Accuracy),
    ("laplace", Evaluation::Laplace),
    ("mestimate", Evaluation::MEstimate),
    ("wracc", Evaluation::WeightedRelativeAccuracy),
    ("posonly", Evaluation::PositivesOnly),
    ("user", Evaluation::User),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    /// Shorter clauses first, and among those the best.
    BreadthFirst,
    BestFirst,
}

/// Which positives Progol saturates, and which it scores clauses on.
#[derive(Clone, Copy, PartialEq)]
pub enum Covering {
    /// `induce`: those that are not yet covered.
    Greedy,
    /// `induce_cover`: it scores on all.
    Cover,
    /// `induce_max`: it saturates all, and scores on all.
    Max,
    /// `reduce`: it saturates this one.
    Seed(usize),
}

#[derive(Clone)]
pub struct Settings {
    /// How many literals may lie between a variable and the head.
    pub variable_depth: usize,
    /// The head counts.
    pub clause_length: usize,
    pub nodes: usize,
    pub noise: usize,
    pub min_positives: usize,
    pub min_accuracy: f64,
    pub min_score: f64,
    pub max_variables: usize,
    pub max_clauses: usize,
    pub sample_size: usize,
    /// `None` leaves the choice to the predicate that was called.
    pub evaluation: Option<Evaluation>,
    /// The weight of the prior in the m-estimate.
    pub m: Option<f64>,
    pub search: Strategy,
    pub covering: Covering,
    /// What a clause may have beside the background. `smallest` has them from the start only if
    /// they are given.
    pub negation: bool,
    pub comparisons: bool,
    pub constants: bool,
    pub structure: bool,
    pub invents: bool,
    /// Whether `smallest` may leave a variable of the head out of the body.
    pub is_non_datalog: bool,
    /// In one clause: the constants that are found, and the literals on numbers.
    pub max_constants: usize,
    pub max_numeric: usize,
    pub is_noisy: bool,
    /// Whether what is not positive is negative. `None` leaves that to the kind of problem.
    pub closes_world: Option<bool>,
    pub effort: f64,
    /// The bound on one call of the background.
    pub inferences: u64,
    /// What `set/2` has chosen of the options that all learners have.
    pub common: Common,
    /// The bounds that the user or the bias has chosen, and that so hold for every learner.
    pub given: Vec<&'static str>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            variable_depth: 2,
            clause_length: 4,
            nodes: 5000,
            noise: 0,
            min_positives: 1,
            min_accuracy: 0.0,
            min_score: f64::NEG_INFINITY,
            max_variables: usize::MAX,
            max_clauses: 2,
            sample_size: 6,
            evaluation: None,
            m: None,
            search: Strategy::BreadthFirst,
            covering: Covering::Greedy,
            negation: true,
            comparisons: true,
            constants: true,
            structure: false,
            invents: false,
            is_non_datalog: false,
            max_constants: 3,
            max_numeric: 3,
            common: Common::default(),
            is_noisy: false,
            closes_world: None,
            effort: 1.0,
            inferences: 10 * INFERENCES_PER_DEPTH,
            given: Vec::new(),
        }
    }
}

impl Settings {
    /// Where a Popper problem starts from.
    pub fn popper() -> Settings {
        Settings {
            variable_depth: LONGEST_CLAUSE,
            clause_length: 11,
            max_variables: 6,
            // Long bodies need a larger search than Aleph's of three literals.
            nodes: 100_000,
            negation: false,
            comparisons: false,
            constants: false,
            max_constants: 2,
            max_numeric: 2,
            given: vec!["clauselength", "max_vars"],
            ..Settings::default()
        }
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.given.contains(&name)
    }

    /// The value of a flag such as `negation`, if the user has chosen one.
    pub fn chosen(&self, name: &str) -> Option<bool> {
        let value = match name {
            "negation" => self.negation,
            "comparisons" => self.comparisons,
            "constants" => self.constants,
            "structure" => self.structure,
            "invent" => self.invents,
            _ => self.is_noisy,
        };
        self.is_given(name).then_some(value)
    }

    pub fn allows(&self, name: &str) -> bool {
        self.chosen(name) != Some(false)
    }

    /// Takes over the settings that `options` has.
    pub fn apply(&mut self, options: &Options) -> Result<()> {
        let is_endless =
            |name| options.get(name).is_some_and(|it| is_infinite(options.heap, it, ""));
        let count = |name, least, most| match is_endless(name) {
            true => Ok(Some(most)),
            false if most == ENDLESS => options.count(name, least..),
            false => options.count(name, least..=most),
        };
        if let Some(length) = count("max_body", 0, LONGEST_CLAUSE - 1)? {
            self.clause_length = length + 1;
            self.given.push("clauselength");
        }
        for (name, setting, least, most) in [
            ("i", &mut self.variable_depth, 0, LONGEST_CLAUSE),
            ("clauselength", &mut self.clause_length, 1, LONGEST_CLAUSE),
            ("max_vars", &mut self.max_variables, 1, ENDLESS),
            ("max_clauses", &mut self.max_clauses, 1, LONGEST_CLAUSE),
            ("max_magic", &mut self.max_constants, 0, LONGEST_CLAUSE),
            ("max_numeric", &mut self.max_numeric, 0, LONGEST_CLAUSE),
            ("nodes", &mut self.nodes, 0, ENDLESS),
            ("noise", &mut self.noise, 0, ENDLESS),
            ("minpos", &mut self.min_positives, 0, ENDLESS),
            ("samplesize", &mut self.sample_size, 0, ENDLESS),
        ] {
            if let Some(count) = count(name, least, most)? {
                *setting = count;
                self.given.push(name);
            }
        }
        for (name, setting) in [
            ("negation", &mut self.negation),
            ("comparisons", &mut self.comparisons),
            ("constants", &mut self.constants),
            ("structure", &mut self.structure),
            ("invent", &mut self.invents),
            ("non_datalog", &mut self.is_non_datalog),
            ("noisy", &mut self.is_noisy),
        ] {
            *setting = options.flag(name)?.unwrap_or(*setting);
            self.given.extend(options.get(name).map(|_| name));
        }
        self.min_accuracy = options.number("minacc", 0.0..=1.0)?.unwrap_or(self.min_accuracy);
        self.min_score = match options.get("minscore") {
            Some(score) if is_infinite(options.heap, score, "-") => f64::NEG_INFINITY,
            _ => options.number("minscore", ..)?.unwrap_or(self.min_score),
        };
        self.m = options.number("m", 0.0..)?.or(self.m);
        self.effort = options.number("effort", 0.0..)?.unwrap_or(self.effort);
        let by_depth =
            count("depth", 1, ENDLESS)?.map(|it| it.min(ENDLESS) as u64 * INFERENCES_PER_DEPTH);
        let by_count = count("inferences", 1, ENDLESS)?.map(|count| (count as u64).min(1 << 40));
        self.inferences = by_count.or(by_depth).unwrap_or(self.inferences);
        self.evaluation = options.choice("evalfn", &EVALUATIONS)?.or(self.evaluation);
        let searches = [("bf", Strategy::BreadthFirst), ("heuristic", Strategy::BestFirst)];
        self.search = options.choice("search", &searches)?.unwrap_or(self.search);
        let worlds = [("closed_world", true), ("none", false)];
        self.closes_world = options.choice("negatives", &worlds)?.or(self.closes_world);
        Ok(())
    }

    /// The values of Aleph's commonest settings.
    pub fn values(&self, heap: &mut Heap) -> Vec<(&'static str, Cell)> {
        let count = |count: usize| if count >= ENDLESS { "inf".into() } else { Cell::count(count) };
        let evaluation = self.evaluation.unwrap_or(Evaluation::Coverage);
        let evaluation = EVALUATIONS.iter().find(|it| it.1 == evaluation).map_or("", |it| it.0);
        let search = if self.search == Strategy::BreadthFirst { "bf" } else { "heuristic" };
        vec![
            ("i", count(self.variable_depth)),
            ("clauselength", count(self.clause_length)),
            ("nodes", count(self.nodes)),
            ("noise", count(self.noise)),
            ("minpos", count(self.min_positives)),
            ("minacc", heap.float(self.min_accuracy)),
            ("samplesize", count(self.sample_size)),
            ("depth", count((self.inferences / INFERENCES_PER_DEPTH) as usize)),
            ("evalfn", evaluation.into()),
            ("search", search.into()),
        ]
    }
}

/// Whether the term is Aleph's `inf`, with this sign before it.
fn is_infinite(heap: &Heap, term: Cell, sign: &str) -> bool {
    let unsigned = if sign.is_empty() { Some([term]) } else { heap.match_compound(term, sign) };
    unsigned.is_some_and(|[it]| heap.deref(it) == "inf".into())
}
