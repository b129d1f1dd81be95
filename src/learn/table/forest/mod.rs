//! Breiman's random forest: many trees, each on its own sample, that vote.

mod bins;
mod grow;

use std::sync::atomic::{AtomicU16, Ordering};

use rand::RngExt;

use self::bins::Binned;
use self::grow::Grower;
use super::branching::{Branching, TreeReader};
use super::clauses::clause_from_text;
use super::condition::Condition;
use super::data::{Table, majority};
use super::information::{add, total};
use super::predictor::{Predictor, method};
use super::schema::{Object, Schema};
use super::symbol::written;
use super::tree::{MAX_DEPTH, MAX_NODES};
use crate::learn::evaluation::Prediction;
use crate::learn::goal::template;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::observer::Observer;
use crate::learn::options::{Options, finite};
use crate::learn::run::Run;
use crate::platform::workers;
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::layout::{aligned, counted, percent};

pub const FOREST: Learner = Learner {
    name: "forest",
    help: "A random forest, grown on every core, with its out-of-bag accuracy and the importance \
           of each attribute.",
    options: &["trees", "features", "min_leaf", "max_depth"],
    new: Constructor::Table(|options, _| method(Settings::new(options)?, Forest::fit)),
};

/// The out-of-bag votes take two bytes for each example and class.
const MOST_VOTES: usize = 200_000_000;
/// By default, a leaf needs one more example for each so many rows, which bounds a forest's size.
const ROWS_PER_LEAF_EXAMPLE: usize = 100_000;

struct Settings {
    trees: usize,
    /// How many attributes are drawn for each node.
    features: Option<usize>,
    min_leaf: Option<usize>,
    max_depth: usize,
}

impl Settings {
    fn new(options: &Options) -> Result<Settings> {
        Ok(Settings {
            trees: options.count("trees", 1..=10_000)?.unwrap_or(100),
            features: options.count("features", 1..)?,
            min_leaf: options.count("min_leaf", 1..)?,
            max_depth: options.count("max_depth", 0..)?.map_or(MAX_DEPTH, |it| it.min(MAX_DEPTH)),
        })
    }
}

/// Its leaves are classes.
type Tree = Branching<u32>;

pub struct Forest {
    trees: Vec<Tree>,
    out_of_bag: f64,
    /// Each attribute with its share of the fall in Gini impurity, the largest first.
    importance: Vec<(usize, f64)>,
}

/// For each example and class, the votes of the trees whose samples left the example out.
struct OutOfBag {
    votes: Vec<AtomicU16>,
    classes: usize,
}

impl Forest {
    /// Grows each tree on a bootstrap sample, and lets it vote on the examples that were left out.
    fn fit(settings: &Settings, table: &Table, run: &mut Run) -> Result<Forest> {
        let out_of_bag = OutOfBag::new(table)?;
        let columns = Binned::all(table, run)?;
        let seeds: Vec<(usize, u64)> =
            (0..settings.trees).map(|at| (at, run.random.random())).collect();
        let grown = workers::try_map(run.threads, &seeds, |&(number, seed)| {
            if number > 0 && run.should_stop()? {
                return Ok(None);
            }
            run.monitor.progress(&format!("tree {} of {}", number + 1, settings.trees));
            Grower::new(table, &columns, settings, &out_of_bag, &run.monitor, seed).grow().map(Some)
        })?;
        let (mut trees, mut gains) = (Vec::new(), vec![0.0; columns.len()]);
        for (tree, own_gains) in grown.into_iter().flatten() {
            run.observer.tree(trees.len() + 1, &tree, &table.schema);
            add(&mut gains, &own_gains, 1.0);
            trees.push(tree);
        }
        let forest =
            Forest { trees, out_of_bag: out_of_bag.accuracy(table), importance: ranked(&gains) };
        run.explain(|| forest.text(&table.schema));
        Ok(forest)
    }

    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<Forest> {
        let &[figures, trees] = terms else { return None };
        let item = |name: &str| {
            heap.elements(figures).find_map(|it| heap.match_compound(it, name).map(|[it]| it))
        };
        let leaf = |heap: &Heap, term: Cell, schema: &mut Schema| {
            heap.match_compound(term, "leaf").map(|[class]| schema.classes.add_term(heap, class))
        };
        let mut reader = TreeReader { heap, schema, leaf, nodes_left: 4 * MAX_NODES };
        let trees = heap.expect_list(trees).ok().filter(|trees| !trees.is_empty())?;
        let trees = trees.into_iter().map(|tree| reader.read(tree, 0)).collect::<Option<_>>()?;
        let share = |pair: Cell| {
            let [name, share] = heap.match_compound(pair, Atom::MINUS)?;
            schema.find(heap, name).zip(finite(heap, share))
        };
        let importance = heap.elements(item("importance")?).filter_map(share).collect();
        Some(Forest { trees, out_of_bag: finite(heap, item("out_of_bag")?)?, importance })
    }

    /// The vote of the trees in a forest's term, which reads only the paths that the object takes.
    /// `None` if that takes more than the `known` context says.
    pub fn follow_paths(
        heap: &Heap,
        term: Cell,
        known: &Schema,
        pairs: &[[Cell; 2]],
    ) -> Option<Prediction> {
        let [_, _, trees] = heap.match_compound(term, FOREST.name)?;
        let (object, mut schema) = (known.encode_pairs(heap, pairs), known.clone());
        let mut votes = vec![0.0; known.classes.len()];
        for mut tree in heap.expect_list(trees).ok().filter(|trees| !trees.is_empty())? {
            for _ in 0..MAX_DEPTH {
                let Some([test, yes, no]) = heap.match_compound(tree, "if") else { break };
                let condition =
                    heap.is_ground(test).then(|| Condition::read(heap, test, &mut schema))??;
                if schema.attributes.len() > object.len() {
                    return None;
                }
                tree = if condition.holds(&object) { yes } else { no };
            }
            let [class] = heap.match_compound(tree, "leaf")?;
            votes[known.classes.find(heap, class)? as usize] += 1.0;
        }
        Some(Prediction::weighted(majority(&votes), &votes))
    }
}

fn to_four_places(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

fn ranked(gains: &[f64]) -> Vec<(usize, f64)> {
    let whole = total(gains).max(f64::MIN_POSITIVE);
    let mut shares: Vec<_> =
        gains.iter().map(|gain| to_four_places(gain / whole)).enumerate().collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares
}

impl OutOfBag {
    fn new(table: &Table) -> Result<OutOfBag> {
        let (rows, classes) = (table.len(), table.class_count());
        if rows.saturating_mul(classes) > MOST_VOTES || classes > usize::from(u16::MAX) {
            return Err(Error::representation("classes").because(format!(
                "{classes} classes are too many for a forest on {rows} rows. For a numeric class, \
                 use m5"
            )));
        }
        Ok(OutOfBag { votes: (0..rows * classes).map(|_| AtomicU16::new(0)).collect(), classes })
    }

    fn vote(&self, row: u32, class: u32) {
        self.votes[row as usize * self.classes + class as usize].fetch_add(1, Ordering::Relaxed);
    }

    /// Over the examples that some tree left out.
    fn accuracy(&self, table: &Table) -> f64 {
        let (mut right, mut all) = (0.0, 0.0);
        for (votes, &class) in self.votes.chunks(self.classes).zip(&table.classes) {
            let votes: Vec<f64> =
                votes.iter().map(|it| it.load(Ordering::Relaxed).into()).collect();
            if total(&votes) > 0.0 {
                (right, all) = (right + f64::from(majority(&votes) == class), all + 1.0);
            }
        }
        to_four_places(right / f64::max(all, 1.0))
    }
}

impl Observer {
    fn tree(&mut self, number: usize, tree: &Tree, schema: &Schema) {
        self.explain(|| match tree {
            Branching::Leaf(_) => format!("Tree {number}: one leaf"),
            Branching::If(root) => format!(
                "Tree {number}: {} leaves, under {}",
                tree.leaves(),
                root.condition.text(schema)
            ),
        });
    }
}

/// A part of a tree with this many nodes is a fact of its own, so a call copies little of a tree.
const NODES_PER_FACT: usize = 24;

const CLASS_OF: &str = "
    findall(Vote, (between(1, Trees, Tree), $vote(Tree, Object, Vote)), Votes),
    findall(Against-C,
            ( member(C, Classes), findall(V, (member(V, Votes), V \\== C), Others),
              length(Others, Against) ),
            Tally),
    keysort(Tally, [_-Best|_]), Class = Best";

const VOTE: &str = "
    $vote(Tree, Object, Class) :-
        (   Tree = leaf(Class) -> true
        ;   Tree = if(Test, Yes, No)
        ->  (   Test =.. [Relation, Attribute, Operand], memberchk(Attribute = Value, Object),
                (   Relation == (=) -> Value == Operand
                ;   Relation == in -> memberchk(Value, Operand)
                ;   number(Value), call(Relation, Value, Operand)
                )
            ->  $vote(Yes, Object, Class)
            ;   $vote(No, Object, Class)
            )
        ;   integer(Tree), $tree(Tree, Part), $vote(Part, Object, Class)
        )";

/// Cuts trees into numbered parts. The trees themselves have the first numbers.
struct Parts<'a> {
    schema: &'a Schema,
    /// The term of each class's leaf.
    leaves: Vec<Cell>,
    parts: Vec<Cell>,
}

impl Parts<'_> {
    /// The term of a tree in which numbers stand for large parts, and how many nodes it has.
    fn cut(&mut self, heap: &mut Heap, tree: &Tree) -> (Cell, usize) {
        let fork = match tree {
            Branching::Leaf(class) => return (self.leaves[*class as usize], 0),
            Branching::If(fork) => fork,
        };
        let [(yes, left), (no, right)] =
            [&fork.yes, &fork.no].map(|branch| match self.cut(heap, branch) {
                (part, NODES_PER_FACT..) => {
                    self.parts.push(part);
                    (Cell::count(self.parts.len()), 0)
                }
                small => small,
            });
        let condition = fork.condition.to_term(heap, self.schema);
        (heap.compound("if", &[condition, yes, no]), 1 + left + right)
    }
}

fn leaf_terms(heap: &mut Heap, schema: &Schema) -> Vec<Cell> {
    let classes: Vec<Cell> = schema.classes.symbols().iter().map(|it| it.to_term(heap)).collect();
    classes.into_iter().map(|class| heap.compound("leaf", &[class])).collect()
}

impl Predictor for Forest {
    fn predict(&self, object: &Object, classes: usize) -> Prediction {
        let mut votes = vec![0.0; classes];
        self.trees.iter().for_each(|tree| votes[*tree.leaf_for(object) as usize] += 1.0);
        Prediction::weighted(majority(&votes), &votes)
    }

    fn size(&self) -> usize {
        self.trees.iter().map(Tree::leaves).sum()
    }

    fn text(&self, schema: &Schema) -> String {
        let mut rows = vec![vec!["Attribute".to_string(), "Importance".to_string()]];
        rows.extend(
            self.importance
                .iter()
                .map(|&(at, share)| vec![schema.name(at).to_string(), percent(share)]),
        );
        format!(
            "A forest of {}, with {} in all. Its out-of-bag accuracy is {}.\n\n{}",
            counted(self.trees.len(), "tree"),
            counted(self.size(), "leaf"),
            percent(self.out_of_bag),
            aligned(&rows, 1)
        )
    }

    /// `[out_of_bag(Accuracy), importance([Attribute-Share, ...])]` and the trees.
    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        heap.reserve(24 * self.size())?;
        let importance = heap.list_of(&self.importance, |heap, &(at, share)| {
            let pair = [schema.name(at).to_term(heap), heap.float(share)];
            heap.compound(Atom::MINUS, &pair)
        });
        let accuracy = heap.float(self.out_of_bag);
        let figures =
            [heap.compound("out_of_bag", &[accuracy]), heap.compound("importance", &[importance])];
        let leaves = leaf_terms(heap, schema);
        let leaf = |_: &mut Heap, &class: &u32| leaves[class as usize];
        let trees = heap.list_of(&self.trees, |heap, tree| tree.to_term(heap, schema, &leaf));
        Ok((FOREST.name, vec![heap.list(&figures), trees]))
    }

    fn clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        let [vote, tree] = ["vote", "tree"].map(|helper| Atom::new(&format!("{name}_{helper}")));
        let [vote_name, tree_name] = [vote, tree].map(|helper| written(heap, helper.into()));
        let named = |text: &str| text.replace("$vote", &vote_name).replace("$tree", &tree_name);
        let values =
            [("Trees", Cell::count(self.trees.len())), ("Classes", schema.classes.to_term(heap))];
        let mut clauses = vec![
            clause_from_text(heap, schema, name, &named(CLASS_OF), &values),
            template(heap, &named(VOTE), &[]),
        ];
        let mut parts = Parts {
            schema,
            leaves: leaf_terms(heap, schema),
            parts: vec![Cell::NIL; self.trees.len()],
        };
        for (number, root) in self.trees.iter().enumerate() {
            parts.parts[number] = parts.cut(heap, root).0;
        }
        clauses.extend(
            (1..)
                .zip(parts.parts)
                .map(|(number, part)| heap.compound(tree, &[Cell::count(number), part])),
        );
        clauses
    }
}
