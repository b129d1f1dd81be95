//! Trees as terms: with counts, as `learn/2` gives them, and in the lecture's form.

use super::{MAX_DEPTH, Node, Test};
use crate::learn::options::finite;
use crate::learn::table::condition::{Condition, Order};
use crate::learn::table::data::{TOLERANCE, Table, majority};
use crate::learn::table::information::{Case, add, all_cases};
use crate::learn::table::schema::{Schema, counts_from_term, counts_term, number_term};
use crate::term::{Atom, Cell, Heap, Term};

impl Node {
    /// `tree(Attribute, Counts, Branches)` or `leaf(Class, Counts)`.
    pub fn to_term(&self, heap: &mut Heap, schema: &Schema) -> Cell {
        let counts = counts_term(heap, &self.counts, schema);
        let Some(test) = &self.test else {
            let class = schema.classes[self.class].to_term(heap);
            return heap.compound("leaf", &[class, counts]);
        };
        let children = self.children.iter().map(|child| child.to_term(heap, schema)).collect();
        let [attribute, branches] = test.to_terms(heap, schema, children);
        heap.compound("tree", &[attribute, counts, branches])
    }

    /// `tree(Attribute, Branches)`, `leaf(Class)`, `leaf(Classes)` or `null`, for a tree that was
    /// grown on `table`.
    pub fn to_lecture_term(&self, heap: &mut Heap, table: &Table) -> Cell {
        self.lecture_term(heap, table, &all_cases(table))
    }

    fn lecture_term(&self, heap: &mut Heap, table: &Table, cases: &[Case]) -> Cell {
        let class = |heap: &mut Heap, class: u32| table.schema.classes[class].to_term(heap);
        if let Some(test) = &self.test {
            let parts = self.children.iter().zip(test.partition(table, cases));
            let children = parts.map(|(it, part)| it.lecture_term(heap, table, &part)).collect();
            let args = test.to_terms(heap, &table.schema, children);
            return heap.compound("tree", &args);
        }
        if cases.is_empty() {
            return "null".into();
        }
        // A list cannot show fractions, so it holds the examples that came here whole.
        let whole = cases.iter().filter(|case| case.weight > 1.0 - TOLERANCE);
        let content = if whole.clone().all(|case| case.class == self.class) || self.is_pure() {
            class(heap, self.class)
        } else {
            heap.list_of(whole, |heap, case| class(heap, case.class))
        };
        heap.compound("leaf", &[content])
    }

    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<Node> {
        let &[term] = terms else { return None };
        Reader { heap, schema, nodes_left: MAX_NODES }.node(term, MAX_DEPTH)
    }

    /// Reads a lecture tree. Its counts come from `loaded` if that has its attributes, and else
    /// from its leaves.
    pub fn from_lecture_term(
        heap: &Heap,
        term: Cell,
        loaded: Option<&Table>,
    ) -> Option<(Schema, Node)> {
        let read = |mut schema: Schema| {
            let tree = Node::from_terms(heap, &[term], &mut schema)?;
            (schema.classes.len() > 0).then_some((schema, tree))
        };
        let counted = loaded.and_then(|table| {
            let (schema, mut tree) = read(Schema::clone(&table.schema))?;
            if schema.attributes.len() != table.columns.len() {
                return None;
            }
            tree.recount(table, &all_cases(table), table.majority_except(None));
            Some((schema, tree))
        });
        counted.or_else(|| {
            let (mut schema, mut tree) = read(Schema::default())?;
            tree.fill_empty_leaves();
            schema.is_partial = true;
            Some((schema, tree))
        })
    }

    fn recount(&mut self, table: &Table, cases: &[Case], parent_class: u32) {
        let counted = Node::leaf(table, cases, parent_class);
        if self.weight() == 0.0 || (self.test.is_some() && !cases.is_empty()) {
            self.class = counted.class;
        }
        self.counts = counted.counts;
        if let Some(test) = &self.test {
            for (child, part) in self.children.iter_mut().zip(test.partition(table, cases)) {
                child.recount(table, &part, self.class);
            }
        }
    }

    fn fill_empty_leaves(&mut self) {
        for child in &mut self.children {
            if child.weight() == 0.0 {
                child.class = self.class;
            }
            child.fill_empty_leaves();
        }
    }
}

impl Test {
    /// The attribute, and the list of `Outcome:Child`.
    fn to_terms(&self, heap: &mut Heap, schema: &Schema, children: Vec<Cell>) -> [Cell; 2] {
        let branches = heap.list_of(children.into_iter().enumerate(), |heap, (branch, child)| {
            let outcome = match *self {
                Test::Values(attribute, ref values) => {
                    schema.value(attribute, values[branch]).to_term(heap)
                }
                _ => outcome_term(heap, schema, &self.condition(branch)),
            };
            heap.compound(Atom::COLON, &[outcome, child])
        });
        [schema.name(self.attribute()).to_term(heap), branches]
    }
}

/// A condition without its attribute: `=(V)`, `\=(V)`, `=<(T)`, `>(T)`, or `not` of the last two.
fn outcome_term(heap: &mut Heap, schema: &Schema, condition: &Condition) -> Cell {
    let (name, operand) = match *condition {
        Condition::Is(at, value) => (Atom::EQUALS, schema.value(at, value).to_term(heap)),
        Condition::Compare(_, order, threshold) => (order.atom(), number_term(heap, threshold)),
        Condition::Not(ref inner) => match **inner {
            Condition::Is(at, value) => ("\\=".into(), schema.value(at, value).to_term(heap)),
            _ => ("not".into(), outcome_term(heap, schema, inner)),
        },
        _ => unreachable!("a branch tests one value or one threshold"),
    };
    heap.compound(name, &[operand])
}

/// A small term that shares its subtrees can stand for a vast tree.
pub const MAX_NODES: usize = 10_000_000;

struct Reader<'a> {
    heap: &'a Heap,
    schema: &'a mut Schema,
    nodes_left: usize,
}

impl Reader<'_> {
    fn node(&mut self, term: Cell, depth_left: usize) -> Option<Node> {
        let heap = self.heap;
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let mut node = Node { counts: Vec::new(), class: 0, test: None, children: Vec::new() };
        match (heap.functor(term)?.name.text().as_str(), heap.args(term)) {
            ("null", []) => {}
            ("leaf", &[class, counts]) => {
                node.counts = counts_from_term(heap, counts, self.schema)?;
                node.class = self.schema.classes.add_term(heap, class);
                return Some(node);
            }
            ("leaf", &[classes]) => {
                for class in heap.expect_list(classes).unwrap_or_else(|_| vec![classes]) {
                    let class = self.schema.classes.add_term(heap, class) as usize;
                    node.counts.resize(node.counts.len().max(class + 1), 0.0);
                    node.counts[class] += 1.0;
                }
            }
            ("tree", &[attribute, counts, branches]) => {
                self.branch_out(&mut node, attribute, branches, depth_left)?;
                node.counts = counts_from_term(heap, counts, self.schema)?;
            }
            ("tree", &[attribute, branches]) => {
                self.branch_out(&mut node, attribute, branches, depth_left)?;
                node.counts = vec![0.0; self.schema.classes.len()];
                node.children.iter().for_each(|child| add(&mut node.counts, &child.counts, 1.0));
            }
            _ => return None,
        }
        node.class = majority(&node.counts);
        Some(node)
    }

    fn branch_out(
        &mut self,
        node: &mut Node,
        name: Cell,
        list: Cell,
        depth_left: usize,
    ) -> Option<()> {
        let (heap, branches) = (self.heap, branches(self.heap, list)?);
        let binary = binary(heap, &branches);
        let is_numeric = matches!(binary, Some(Binary::Threshold(_) | Binary::Compare(..)));
        let attribute = self.schema.mention(heap, name, is_numeric)?;
        let values = &mut self.schema.attributes[attribute].values;
        node.test = Some(match binary {
            Some(Binary::Threshold(threshold)) => Test::Threshold(attribute, threshold),
            Some(Binary::Compare(order, threshold)) => {
                Test::Holds(attribute, Condition::Compare(attribute, order, threshold))
            }
            Some(Binary::Is(value)) => {
                Test::Holds(attribute, Condition::Is(attribute, values.add_term(heap, value)))
            }
            None => {
                let codes = branches.iter().map(|&[value, _]| values.add_term(heap, value));
                Test::Values(attribute, codes.collect())
            }
        });
        for [_, child] in branches {
            node.children.push(self.node(child, depth_left.checked_sub(1)?)?);
        }
        Some(())
    }
}

/// The outcome and the subtree of each of one or more branches.
fn branches(heap: &Heap, list: Cell) -> Option<Vec<[Cell; 2]>> {
    let list = heap.expect_list(list).ok().filter(|list| !list.is_empty())?;
    list.into_iter().map(|branch| heap.match_compound(branch, Atom::COLON)).collect()
}

/// Two branches that are not just two values.
enum Binary {
    Threshold(f64),
    Compare(Order, f64),
    Is(Cell),
}

fn binary(heap: &Heap, branches: &[[Cell; 2]]) -> Option<Binary> {
    let &[[yes, _], [no, _]] = branches else { return None };
    let Term::Compound(name, &[operand]) = heap.view(yes) else { return None };
    let second_is = |name: &str, inner| {
        heap.match_compound(no, name).is_some_and(|[it]| heap.identical(it, inner))
    };
    match name.text().as_str() {
        "=" if second_is("\\=", operand) => Some(Binary::Is(operand)),
        "=<" if second_is(">", operand) => finite(heap, operand).map(Binary::Threshold),
        "=<" if second_is("not", yes) => {
            Some(Binary::Compare(Order::AtMost, finite(heap, operand)?))
        }
        ">" if second_is("not", yes) => Some(Binary::Compare(Order::Above, finite(heap, operand)?)),
        _ => None,
    }
}

/// The class at the end of an object's path through a tree term, if it needs no counts to tell.
/// This spares `classify/3` reading the whole tree, and counting the examples for a lecture tree.
pub fn follow_path(heap: &Heap, mut tree: Cell, object: &[[Cell; 2]]) -> Option<Cell> {
    for _ in 0..=MAX_DEPTH {
        let Term::Compound(name, args) = heap.view(tree) else { return None };
        match (name.text().as_str(), args) {
            ("decision_tree", &[_, root]) => tree = root,
            ("leaf", &[class] | &[class, _]) => {
                return Some(class)
                    .filter(|_| heap.is_ground(class) && heap.expect_list(class).is_err());
            }
            ("tree", &[attribute, list] | &[attribute, _, list]) => {
                let &[_, value] =
                    object.iter().find(|[name, _]| heap.identical(*name, attribute))?;
                let branches = branches(heap, list)?;
                let branch = match binary(heap, &branches) {
                    Some(Binary::Threshold(threshold)) => {
                        usize::from(finite(heap, value)? > threshold)
                    }
                    Some(Binary::Compare(order, threshold)) => {
                        usize::from(!order.holds(finite(heap, value)?, threshold))
                    }
                    // A number may stand for its range, or for the atom that spells it.
                    Some(Binary::Is(key))
                        if heap.as_number(value).is_some() && heap.as_number(key).is_none() =>
                    {
                        return None;
                    }
                    Some(Binary::Is(key)) => usize::from(!heap.identical(key, value)),
                    None => branches.iter().position(|[key, _]| heap.identical(*key, value))?,
                };
                tree = branches[branch][1];
            }
            _ => return None,
        }
    }
    None
}
