//! Breiman's random forest: many trees, each on its own sample, that vote.

mod bins;
mod grow;
mod out_of_bag;

use rand::RngExt;

use self::bins::Binned;
use self::grow::Grower;
use self::out_of_bag::OutOfBag;
use super::branching::{Branching, TreeReader};
use super::clauses::{clause_from_text, helper, with_helpers};
use super::condition::Condition;
use super::data::{Table, majority};
use super::information::{add, total};
use super::predictor::{Predictor, method};
use super::schema::{Object, Schema};
use super::tree::{MAX_DEPTH, MAX_NODES};
use crate::learn::evaluation::Prediction;
use crate::learn::goal::template;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::observer::Observer;
use crate::learn::options::{Options, finite};
use crate::learn::run::Run;
use crate::learn::statistics::mean;
use crate::platform::workers;
use crate::term::{Atom, Cell, Heap, Result};
use crate::text::layout::{aligned, counted, percent};

pub const FOREST: Learner = Learner {
    name: "forest",
    help: "A random forest, grown on every core, with its out-of-bag accuracy and the importance \
           of each attribute. On a numeric class it gives the mean of its trees.",
    options: &["trees", "features", "min_leaf", "max_depth"],
    new: Constructor::Table(|options, _| method(Settings::new(options)?, Forest::fit)),
};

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

/// Its leaves are numbers, or the codes of classes.
type Tree = Branching<f64>;

pub struct Forest {
    trees: Vec<Tree>,
    is_numeric: bool,
    /// The accuracy, or R².
    out_of_bag: f64,
    /// Each attribute with its share of the fall in Gini impurity, the largest first.
    importance: Vec<(usize, f64)>,
}

impl Forest {
    /// Grows each tree on a bootstrap sample, and lets it vote on the examples that were left out.
    fn fit(settings: &Settings, table: &Table, run: &mut Run) -> Result<Forest> {
        let targets = table.targets().filter(|_| table.has_numeric_class());
        let out_of_bag = OutOfBag::new(table, targets.as_deref())?;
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
        let forest = Forest {
            trees,
            is_numeric: targets.is_some(),
            out_of_bag: to_four_places(out_of_bag.score(table)),
            importance: ranked(&gains),
        };
        run.explain(|| forest.text(&table.schema));
        Ok(forest)
    }

    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<Forest> {
        let &[figures, trees] = terms else { return None };
        let item = |name: &str| {
            heap.elements(figures).find_map(|it| heap.match_compound(it, name).map(|[it]| it))
        };
        let is_numeric = schema.classes.len() == 0;
        let leaf = |heap: &Heap, term: Cell, schema: &mut Schema| {
            let [answer] = heap.match_compound(term, "leaf")?;
            match schema.classes.len() {
                0 => finite(heap, answer),
                _ => Some(schema.classes.add_term(heap, answer).into()),
            }
        };
        let mut reader = TreeReader { heap, schema, leaf, nodes_left: 4 * MAX_NODES };
        let trees = heap.expect_list(trees).ok().filter(|trees| !trees.is_empty())?;
        let trees = trees.into_iter().map(|tree| reader.read(tree, 0)).collect::<Option<_>>()?;
        let share = |pair: Cell| {
            let [name, share] = heap.match_compound(pair, Atom::MINUS)?;
            schema.find(heap, name).zip(finite(heap, share))
        };
        let importance = heap.elements(item("importance")?).filter_map(share).collect();
        Some(Forest {
            trees,
            is_numeric,
            out_of_bag: finite(heap, item("out_of_bag")?)?,
            importance,
        })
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
        let (is_numeric, mut answers) = (known.classes.len() == 0, Vec::new());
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
            let [answer] = heap.match_compound(tree, "leaf")?;
            answers.push(if is_numeric {
                finite(heap, answer)?
            } else {
                known.classes.find(heap, answer)?.into()
            });
        }
        Some(verdict(answers.into_iter(), (!is_numeric).then_some(known.classes.len())))
    }
}

/// The vote of the trees among so many classes, or else their mean.
fn verdict(answers: impl Iterator<Item = f64>, classes: Option<usize>) -> Prediction {
    let Some(classes) = classes else { return Prediction::Number(mean(answers)) };
    let mut votes = vec![0.0; classes];
    answers.for_each(|class| votes[class as usize] += 1.0);
    Prediction::weighted(majority(&votes), &votes)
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

const MEAN_OF: &str = "
    findall(Vote, (between(1, Trees, Tree), $vote(Tree, Object, Vote)), Votes),
    sum_list(Votes, Sum), Class is Sum / Trees";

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
    leaves: Leaves,
    parts: Vec<Cell>,
}

impl Parts<'_> {
    /// The term of a tree in which numbers stand for large parts, and how many nodes it has.
    fn cut(&mut self, heap: &mut Heap, tree: &Tree) -> (Cell, usize) {
        let fork = match tree {
            Branching::Leaf(answer) => return (self.leaves.term(heap, *answer), 0),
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

/// The term of each class's leaf, which the trees share. There is none if they give numbers.
struct Leaves(Vec<Cell>);

impl Leaves {
    fn new(heap: &mut Heap, schema: &Schema, is_numeric: bool) -> Leaves {
        let classes = if is_numeric { &[] } else { schema.classes.symbols() };
        Leaves(Vec::from_iter(classes.iter().map(|class| {
            let class = class.to_term(heap);
            heap.compound("leaf", &[class])
        })))
    }

    fn term(&self, heap: &mut Heap, answer: f64) -> Cell {
        self.0.get(answer as usize).copied().unwrap_or_else(|| {
            let number = heap.float(answer);
            heap.compound("leaf", &[number])
        })
    }
}

impl Predictor for Forest {
    fn predict(&self, object: &Object, classes: usize) -> Prediction {
        verdict(
            self.trees.iter().map(|tree| *tree.leaf_for(object)),
            (!self.is_numeric).then_some(classes),
        )
    }

    fn is_numeric(&self) -> bool {
        self.is_numeric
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
        let score = match self.is_numeric {
            true => format!("R² is {:.3}", self.out_of_bag),
            false => format!("accuracy is {}", percent(self.out_of_bag)),
        };
        format!(
            "A forest of {}, with {} in all. Its out-of-bag {score}.\n\n{}",
            counted(self.trees.len(), "tree"),
            counted(self.size(), "leaf"),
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
        let leaves = Leaves::new(heap, schema, self.is_numeric);
        let leaf = |heap: &mut Heap, &answer: &f64| leaves.term(heap, answer);
        let trees = heap.list_of(&self.trees, |heap, tree| tree.to_term(heap, schema, &leaf));
        Ok((FOREST.name, vec![heap.list(&figures), trees]))
    }

    fn clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        let body = if self.is_numeric { MEAN_OF } else { CLASS_OF };
        let ([body, vote], tree) =
            ([body, VOTE].map(|text| with_helpers(heap, text, name)), helper(name, "tree"));
        let values =
            [("Trees", Cell::count(self.trees.len())), ("Classes", schema.classes.to_term(heap))];
        let mut clauses =
            vec![clause_from_text(heap, schema, name, &body, &values), template(heap, &vote, &[])];
        let mut parts = Parts {
            schema,
            leaves: Leaves::new(heap, schema, self.is_numeric),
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
