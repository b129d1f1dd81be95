//! The table learners by name: checked options, then `fit`, then a model or a report.

use std::sync::Arc;

use rayon::prelude::*;

use super::data::Table;
use super::instances::{Neighbours, Prototypes, Rocchio, Voting};
use super::model::{Kind, Model};
use super::rules::{Aq, Cn2, ConceptTree, candidate_elimination, find_s};
use super::schema::Schema;
use super::tree::{Settings, grow};
use crate::learn::evaluation::{Plan, Report};
use crate::learn::evolve::{Beagle, ClassifierSystem, GeneticRules};
use crate::learn::host::Monitor;
use crate::learn::options::{About, COMMON, Common, Options, unknown};
use crate::learn::run::Run;
use crate::term::{Atom, Cell, Error, Heap, Result};

const TREE_OPTIONS: &[&str] = &["criterion", "order", "prune", "min_leaf", "ignore"];

pub const LEARNERS: &[About] = &[
    About {
        name: "id3",
        help: "A decision tree by information gain, unpruned.",
        options: TREE_OPTIONS,
    },
    About {
        name: "c45",
        help: "A decision tree by gain ratio, pruned pessimistically.",
        options: TREE_OPTIONS,
    },
    About {
        name: "cn2",
        help: "Rules by sequential covering and a general-to-specific beam search.",
        options: &["beam", "measure", "threshold", "class", "prune", "ignore"],
    },
    About {
        name: "aq",
        help: "Rules for each class that cover no other, each grown around one example.",
        options: &["beam", "class", "prune", "ignore"],
    },
    About {
        name: "find_s",
        help: "The most specific conjunction that covers a class.",
        options: &["class", "ignore"],
    },
    About {
        name: "candidate_elimination",
        help: "The S and G boundaries of the version space of a class.",
        options: &["class", "ignore"],
    },
    About {
        name: "concept_tree",
        help: "Concepts generalised from examples, one value at a time.",
        options: &["beam", "class", "ignore"],
    },
    About {
        name: "knn",
        help: "The vote of the k nearest examples.",
        options: &["k", "weighting", "ignore"],
    },
    About {
        name: "centroid",
        help: "The nearest of one prototype for each class, by Rocchio's formula.",
        options: &["beta", "gamma", "ignore"],
    },
    About {
        name: "beagle",
        help: "A Boolean expression for each class, by evolution.",
        options: &["population", "generations", "mutation", "class", "ignore"],
    },
    About {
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
            "ignore",
        ],
    },
    About {
        name: "classifier_system",
        help: "Ternary rules that bid to post a class, and breed by strength.",
        options: &["population", "cycles", "bid", "tax", "mutation", "prune", "ignore"],
    },
];

type Fit = Box<dyn Fn(&Table, &mut Run) -> Result<Kind> + Send + Sync>;

/// A learner whose options have been checked against a table.
pub struct Learner {
    pub common: Common,
    fit: Fit,
}

impl Learner {
    /// Also gives the table to learn from, which lacks the attributes to `ignore`.
    pub fn new(
        heap: &Heap,
        name: Atom,
        options: Cell,
        table: Arc<Table>,
    ) -> Result<(Learner, Arc<Table>)> {
        let options = checked_options(heap, name, options)?;
        let ignored =
            options.list("ignore").into_iter().map(|it| table.schema.expect_attribute(heap, it));
        let ignored: Vec<usize> = ignored.collect::<Result<_>>()?;
        let table = if ignored.is_empty() { table } else { Arc::new(table.without(&ignored)) };
        Ok((Learner::with(name, &options, &table.schema)?, table))
    }

    pub fn with(name: Atom, options: &Options, schema: &Schema) -> Result<Learner> {
        fn method<S: Send + Sync + 'static, M: 'static>(
            settings: S,
            fit: fn(&S, &Table, &mut Run) -> Result<M>,
            kind: fn(M) -> Kind,
        ) -> Fit {
            Box::new(move |table, run| fit(&settings, table, run).map(kind))
        }
        let class =
            options.get("class").map(|it| schema.expect_class(options.heap, it)).transpose()?;
        let concept = || {
            class.ok_or_else(|| {
                let example = format!("{name}([class({})])", schema.classes[0]);
                Error::existence("option", "class".into())
                    .because(format!("{name} learns one class: name it, as in {example}"))
            })
        };
        let tree = |defaults: Settings| -> Result<Fit> {
            Ok(method(
                defaults.with(options, schema)?,
                |it, table, run| grow(table, it, run),
                Kind::Tree,
            ))
        };
        let fit = match name.text().as_str() {
            "id3" => tree(Settings::ID3)?,
            "c45" => tree(Settings::C45)?,
            "cn2" => method(Cn2::new(options, class)?, Cn2::fit, Kind::Rules),
            "aq" => method(Aq::new(options, class)?, Aq::fit, Kind::Rules),
            "find_s" => method(concept()?, |&it, table, run| find_s(table, it, run), Kind::Rules),
            "candidate_elimination" => method(
                concept()?,
                |&class, table, run| candidate_elimination(table, class, run),
                Kind::VersionSpace,
            ),
            "concept_tree" => {
                method(ConceptTree::new(options, class)?, ConceptTree::fit, Kind::Rules)
            }
            "knn" => method(Voting::new(options)?, Neighbours::fit, Kind::Neighbours),
            "centroid" => method(Rocchio::new(options)?, Prototypes::fit, Kind::Prototypes),
            "beagle" => method(Beagle::new(options, class)?, Beagle::fit, Kind::Rules),
            "genetic_rules" => {
                method(GeneticRules::new(options, schema)?, GeneticRules::fit, Kind::Rules)
            }
            "classifier_system" => {
                method(ClassifierSystem::new(options)?, ClassifierSystem::fit, Kind::Rules)
            }
            _ => unreachable!("only the listed learners have options"),
        };
        Ok(Learner { common: Common::new(options)?, fit })
    }

    pub fn fit(&self, table: &Table, run: &mut Run) -> Result<Model> {
        Ok(Model { schema: table.schema.clone(), kind: (self.fit)(table, run)? })
    }

    /// Trains and tests on each fold. `common` has the seed that divides the examples.
    pub fn validate(
        &self,
        table: &Table,
        plan: Plan,
        common: Common,
        monitor: Monitor,
    ) -> Result<Report> {
        let folds = plan.divide(&table.classes, common.seed)?;
        let test_fold = |fold: usize| {
            monitor.progress(&format!("fold {} of {}", fold + 1, folds.count));
            let (train, test) = table.divide(&folds.split(fold));
            let mut run = Run::new(monitor.clone(), &Common { explain: false, ..common });
            let model = self.fit(&train, &mut run)?;
            let mut report = Report::new(table.class_count(), model.size());
            for (row, &class) in test.classes.iter().enumerate() {
                monitor.check()?;
                report.record(class as usize, model.classify(&test.object(row)) as usize);
            }
            Ok(report)
        };
        let reports: Vec<Report> =
            common.in_pool(|| (0..folds.count).into_par_iter().map(test_fold).collect())?;
        Ok(reports.into_iter().reduce(Report::merge).expect("a plan has a fold"))
    }
}

/// The options of the table learner `name`.
pub fn checked_options<'heap>(heap: &'heap Heap, name: Atom, list: Cell) -> Result<Options<'heap>> {
    let Some(about) = LEARNERS.iter().find(|about| name == about.name) else {
        let names: Vec<&str> = LEARNERS.iter().map(|about| about.name).collect();
        return Err(unknown(heap, "learner", name.into(), &names));
    };
    Options::new(heap, list, &[about.options, COMMON])
}
