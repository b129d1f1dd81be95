//! A logical tree as plain clauses.

use super::model::LogicalTree;
use super::tree::{Answer, Fork, Node};
use crate::learn::relational::proof::Theory;
use crate::learn::table::data::tidy;
use crate::term::{Atom, Cell, Heap, Record};

/// A body with more independent parts than this proves each but the last only once.
const FEW_PARTS: usize = 2;

/// With an answer: one clause that calls `helper`, and then that as a decision list. Else a clause
/// for each leaf of positives, which can also be asked with variables.
pub fn theory(tree: &LogicalTree, helper: Atom) -> Theory {
    let (heap, mut clauses) = (&mut tree.scratch(), Vec::new());
    if let Some(answer) = tree.answer {
        // The cuts of the helper would leave it only its first key, and pass over a bound answer.
        let mut args = heap.args(tree.head).to_vec();
        let given = std::mem::replace(&mut args[answer], heap.new_var());
        let row = row_goal(tree, heap).zip(tree.source.as_ref());
        let mut goals = Vec::from_iter(row.map(|(row, source)| source.each_once(heap, row)));
        goals.extend([
            heap.compound(helper, &args),
            heap.compound(Atom::EQUALS, &[given, args[answer]]),
        ]);
        let clause = heap.clause(tree.head, &goals);
        clauses.push(Record::new(heap, clause));
    }
    let mut pending = vec![(&tree.root, Vec::new(), Vec::new())];
    while let Some((node, passed, mut failed)) = pending.pop() {
        let Some(Fork { test, yes, no }) = node.fork.as_deref() else {
            clauses.extend(leaf_clause(
                tree,
                heap,
                helper,
                node,
                &passed,
                &failed,
                pending.is_empty(),
            ));
            continue;
        };
        let further = ([&passed[..], &heap.conjuncts(*test)].concat(), failed.clone());
        if tree.answer.is_none() && has_negatives(yes) {
            let goals = self_contained(heap, tree.head, &passed, *test);
            failed.push(negation(heap, tree.head, &goals));
        }
        pending.extend([(no, passed, failed), (yes, further.0, further.1)]);
    }
    Theory(clauses)
}

/// The goal by which a database has the head's key.
pub fn row_goal(tree: &LogicalTree, heap: &mut Heap) -> Option<Cell> {
    let (row, keys, _) = tree.source.as_ref()?.row(heap);
    for (key, own) in keys.into_iter().zip(heap.args(tree.head).to_vec()) {
        heap.unify(key, own);
    }
    Some(row)
}

fn has_negatives(node: &Node<Cell>) -> bool {
    match &node.fork {
        Some(fork) => has_negatives(&fork.yes) || has_negatives(&fork.no),
        None => node.answer != Answer::Class(0),
    }
}

fn leaf_clause(
    tree: &LogicalTree,
    heap: &mut Heap,
    helper: Atom,
    leaf: &Node<Cell>,
    passed: &[Cell],
    failed: &[Cell],
    is_last: bool,
) -> Option<Record> {
    let (mut head, mut goals) = (tree.head, [passed, failed].concat());
    if let Some(answer) = tree.answer {
        let mut args = heap.args(head).to_vec();
        args[answer] = match leaf.answer {
            Answer::Class(class) => tree.schema.classes[class].to_term(heap),
            Answer::Number(number) => heap.float(tidy(number)),
        };
        head = heap.compound(helper, &args);
    } else if has_negatives(leaf) {
        return None;
    }
    goals.insert(0, head);
    // Equalities are solved in a copy, so that the other clauses do not see them.
    let all = heap.list(&goals);
    let (record, heap) = (Record::new(heap, all), &mut Heap::default());
    let all = record.load(heap);
    let mut goals = Vec::from_iter(heap.elements(all));
    let head = goals.remove(0);
    goals.retain(|&goal| {
        !heap.match_compound(goal, Atom::IDENTICAL).is_some_and(|[a, b]| heap.unify(a, b))
    });
    let mut goals = without_implied(heap, &goals);
    goals = with_once(heap, head, &goals, tree.answer.is_some());
    goals.extend((tree.answer.is_some() && !is_last).then(|| Cell::from("!")));
    let clause = heap.clause(head, &goals);
    Some(Record::new(heap, clause))
}

/// Without repeats of a goal, and without `X > 3` where a later goal has a tighter threshold.
fn without_implied(heap: &Heap, goals: &[Cell]) -> Vec<Cell> {
    let bound = |goal: Cell, order: &str| {
        let [value, threshold] = heap.match_compound(goal, order)?;
        Some((value, heap.as_number(threshold)?.to_f64()))
    };
    let implies = |later: Cell, goal: Cell| {
        [(">", 1.0), ("=<", -1.0)].iter().any(|&(order, sign)| {
            bound(later, order).zip(bound(goal, order)).is_some_and(|((a, tight), (b, loose))| {
                heap.identical(a, b) && sign * tight > sign * loose
            })
        })
    };
    let is_kept = |&place: &usize| {
        !goals[..place].iter().any(|&earlier| heap.identical(earlier, goals[place]))
            && !goals[place + 1..].iter().any(|&later| implies(later, goals[place]))
    };
    (0..goals.len()).filter(is_kept).map(|place| goals[place]).collect()
}

/// Puts `once/1` round each run of goals whose variables no later goal has, so that a failure does
/// not try every combination of their answers. A run that may bind the head stays as it is.
fn with_once(heap: &mut Heap, head: Cell, goals: &[Cell], is_head_bound: bool) -> Vec<Cell> {
    let variables = Vec::from_iter(goals.iter().map(|&goal| heap.variables(goal)));
    let (own, mut runs) = (heap.variables(head), Vec::new());
    let is_control = |goal: Cell| {
        heap.functor(goal)
            .is_some_and(|it| ["aggregate_all", "\\+"].iter().any(|&name| it.name == name))
    };
    let mut start = 0;
    while start < goals.len() {
        let is_new =
            |variable: &Cell| !variables[..start].iter().flatten().any(|old| old == variable);
        let local =
            |place: usize| variables[place].iter().filter(|it| is_new(it) && !own.contains(it));
        let (mut end, mut place) = (start, start);
        while place <= end {
            let is_linked = |later: &usize| local(place).any(|it| variables[*later].contains(it));
            end = (end..goals.len()).rfind(is_linked).unwrap_or(end);
            place += 1;
        }
        let binds_head = !is_head_bound
            && variables[start..=end].iter().flatten().any(|it| is_new(it) && own.contains(it));
        let is_run = local(start).next().is_some() && !is_control(goals[start]);
        let is_wrapped = is_run && !binds_head && end + 1 < goals.len();
        let end = if is_wrapped { end } else { start };
        runs.push((start..end + 1, is_run, is_wrapped));
        start = end + 1;
    }
    if runs.iter().filter(|run| run.1).count() <= FEW_PARTS || !runs.iter().any(|run| run.2) {
        return goals.to_vec();
    }
    let goal = |(range, _, is_wrapped): (std::ops::Range<usize>, bool, bool)| {
        let conjunction = heap.conjunction(&goals[range]);
        if is_wrapped { heap.compound("once", &[conjunction]) } else { conjunction }
    };
    runs.into_iter().map(goal).collect()
}

/// The goals of a test, after those of the path that share variables with it, beside the head's.
pub fn self_contained(heap: &mut Heap, head: Cell, path: &[Cell], test: Cell) -> Vec<Cell> {
    let own = heap.variables(head);
    let variables = |goal: Cell| {
        Vec::from_iter(heap.variables(goal).into_iter().filter(|it| !own.contains(it)))
    };
    let (mut linked, mut is_needed) = (variables(test), vec![false; path.len()]);
    while let Some(place) = (0..path.len()).find(|&place| {
        !is_needed[place] && variables(path[place]).iter().any(|it| linked.contains(it))
    }) {
        is_needed[place] = true;
        linked.extend(variables(path[place]));
    }
    let needed = (0..path.len()).filter(|&place| is_needed[place]).map(|place| path[place]);
    let goals = Vec::from_iter(needed.chain(heap.conjuncts(test)));
    with_once(heap, head, &goals, true)
}

/// `\+ Goals`, with variables of its own beside the head's.
fn negation(heap: &mut Heap, head: Cell, goals: &[Cell]) -> Cell {
    let conjunction = heap.conjunction(goals);
    if let Some([a, b]) = heap.match_compound(conjunction, Atom::IDENTICAL) {
        return heap.compound("\\==", &[a, b]);
    }
    let negation = heap.compound(Atom::NOT_PROVABLE, &[conjunction]);
    let pair = heap.compound(Atom::MINUS, &[head, negation]);
    let copy = heap.copy(pair);
    heap.unify(heap.args(copy)[0], head);
    heap.args(copy)[1]
}
