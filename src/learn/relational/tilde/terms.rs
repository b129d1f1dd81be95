//! From a grown tree to its goals.

use super::problem::Problem;
use super::query::{Comparison, Query, Step};
use super::scope::NEW;
use super::text::Names;
use super::tree::Node;
use crate::learn::goal::template;
use crate::learn::relational::coverage::Aggregate;
use crate::learn::relational::hypothesis::{Argument, Literal, RelationId};
use crate::learn::relational::problem::Task;
use crate::learn::table::schema::number_term;
use crate::term::{Atom, Cell, Heap, Record};

/// The terms that stand for the variables of a query.
#[derive(Clone)]
struct Path {
    parts: Vec<Vec<Cell>>,
    /// Each aggregate on the way, and its result.
    aggregates: Vec<[Cell; 2]>,
}

/// The head, and the tree with a conjunction at each node.
pub fn with_goals(
    problem: &Problem,
    heap: &mut Heap,
    tree: &Node<Vec<Step>>,
) -> (Cell, Node<Cell>) {
    let (head, variables) = problem.head(heap);
    let path = Path { parts: vec![variables], aggregates: Vec::new() };
    (head, node(problem.task(), heap, tree, &path))
}

fn node(task: &Task, heap: &mut Heap, tree: &Node<Vec<Step>>, path: &Path) -> Node<Cell> {
    let leaf = Node { counts: tree.counts.clone(), answer: tree.answer, fork: None };
    let Some(fork) = &tree.fork else { return leaf };
    let mut longer = path.clone();
    let test = longer.test(task, heap, &fork.test);
    let yes = node(task, heap, &fork.yes, &longer);
    leaf.forked(test, yes, node(task, heap, &fork.no, path))
}

/// A test that might follow a query, for a person to read.
pub fn test_text(problem: &Problem, query: &Query, steps: &[Step]) -> String {
    let heap = &mut Heap::default();
    let (head, variables) = problem.head(heap);
    let (mut path, mut earlier) = (Path { parts: Vec::new(), aggregates: Vec::new() }, vec![head]);
    for part in &query.parts {
        let mut own =
            path.parts.first().map_or(variables.clone(), |first| first[..part.first_own].to_vec());
        own.resize_with(part.variables.len(), || heap.new_var());
        earlier
            .extend(part.literals.iter().map(|literal| goal(problem.task(), heap, literal, &own)));
        path.parts.push(own);
    }
    let test = path.test(problem.task(), heap, steps);
    let mut names = Names::new(heap, problem.source(), &[head, head, test]);
    earlier.into_iter().for_each(|goal| names.meet(heap, goal));
    names.goals(heap, test).join(", ")
}

impl Path {
    /// The conjunction of some steps, whose variables join the path.
    fn test(&mut self, task: &Task, heap: &mut Heap, steps: &[Step]) -> Cell {
        let (older, mut goals) = (self.parts.concat(), Vec::new());
        for step in steps {
            let mut variables = self.parts[step.part].clone();
            let known = variables.clone();
            variables.extend(step.variables.iter().map(|_| heap.new_var()));
            let mut own = Vec::new();
            let kept = if !step.is_aggregate() { &older } else { &known };
            for literal in &step.literals {
                if !folds(task, heap, literal, &variables, kept) {
                    let goal = goal(task, heap, literal, &variables);
                    // A call that held twice would have its row counted twice.
                    let is_counted = step.is_aggregate() && !literal.is_negated;
                    let is_test = !literal.relation.is_comparison()
                        && literal.input_variables().count() == literal.variables().count();
                    own.push(if is_counted && is_test {
                        heap.compound("once", &[goal])
                    } else {
                        goal
                    });
                }
            }
            if let Some(comparison) = step.comparison {
                own = self.compared(heap, comparison, own, &variables);
            }
            goals.extend(own.into_iter().flat_map(|goal| heap.conjuncts(goal)));
            match step.part_after(self.parts.len()) {
                Some(part) if part < self.parts.len() => self.parts[part] = variables,
                Some(_) => self.parts.push(variables),
                None => {}
            }
        }
        // A later step may have put a constant on both sides.
        goals.retain(|&goal| {
            heap.match_compound::<2>(goal, "\\==").is_none() || !heap.is_ground(goal)
        });
        heap.conjunction(&goals)
    }

    /// The goals of a step that ends in a comparison. An aggregate that the path has is used again.
    fn compared(
        &mut self,
        heap: &mut Heap,
        comparison: Comparison,
        mut goals: Vec<Cell>,
        variables: &[Cell],
    ) -> Vec<Cell> {
        let value = comparison.variable.map_or(Cell::NIL, |variable| variables[variable]);
        let guard = comparison.variable.map(|_| heap.compound("number", &[value]));
        goals = goals.into_iter().flat_map(|goal| heap.conjuncts(goal)).collect();
        goals.extend(guard.filter(|&guard| !goals.iter().any(|&goal| heap.identical(goal, guard))));
        let mut result = value;
        if let Some(aggregate) = comparison.aggregate {
            let text = match aggregate {
                Aggregate::Count => "R - aggregate_all(count, Goal, R)",
                Aggregate::Sum => "R - aggregate_all(sum(X), Goal, R)",
                Aggregate::Mean => {
                    "S / N - (aggregate_all(r(sum(X), count), Goal, r(S, N)), N > 0)"
                }
                Aggregate::Min => "R - aggregate_all(min(X), Goal, R)",
                Aggregate::Max => "R - aggregate_all(max(X), Goal, R)",
            };
            let conjunction = heap.conjunction(&goals);
            let pair = template(heap, text, &[("X", value), ("Goal", conjunction)]);
            let (own, shared) = (heap.args(pair)[1], heap.list(&self.parts.concat()));
            let is_same = |&&[other, _]: &&[Cell; 2]| {
                Record::of_all(heap, &[shared, other]) == Record::of_all(heap, &[shared, own])
            };
            (goals, result) = match self.aggregates.iter().find(is_same) {
                Some(&[_, known]) => (Vec::new(), known),
                None => (vec![own], heap.args(pair)[0]),
            };
            self.aggregates.push([own, result]);
        }
        let threshold = number_term(heap, comparison.threshold);
        let order = if comparison.is_above { ">".into() } else { Atom::AT_MOST };
        goals.push(heap.compound(order, &[result, threshold]));
        goals
    }
}

/// Puts what a variable equals in its place, unless it is among those to be `kept`.
fn folds(
    task: &Task,
    heap: &mut Heap,
    literal: &Literal,
    variables: &[Cell],
    kept: &[Cell],
) -> bool {
    if literal.relation != RelationId::EQUAL || literal.is_negated {
        return false;
    }
    let equality = literal.to_term(task, heap, variables);
    let [own, other] = [0, 1].map(|side| heap.deref(heap.args(equality)[side]));
    heap.is_var(own) && kept.iter().all(|&old| heap.deref(old) != own) && heap.unify(own, other)
}

/// A literal as a goal. The variables that only a negation has are its own.
fn goal(task: &Task, heap: &mut Heap, literal: &Literal, variables: &[Cell]) -> Cell {
    let (mut literal, mut variables) = (literal.clone(), variables.to_vec());
    for arg in &mut literal.args {
        if arg.variable().is_some_and(|variable| variable >= NEW) {
            *arg = Argument::Variable(variables.len());
            variables.push(heap.new_var());
        }
    }
    let goal = literal.to_term(task, heap, &variables);
    // The second side of a comparison may be missing too.
    match (literal.relation.comparison(), literal.args.last()) {
        (Some(_), Some(&Argument::Variable(other))) => {
            let guard = heap.compound("number", &[variables[other]]);
            heap.conjunction(&[guard, goal])
        }
        _ => goal,
    }
}
