//! A logical tree for a person to read. In a database, variables are named after their columns.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::model::LogicalTree;
use super::tree::{Answer, Node};
use crate::learn::outline::Outline;
use crate::learn::relational::database::{Kind, Source, variable_name};
use crate::learn::table::file::{date_text, day_text};
use crate::learn::table::schema::Schema;
use crate::learn::table::tree::counts_lines;
use crate::syntax::{Syntax, WriteOptions, numbered_name, write_term};
use crate::term::{Cell, Heap, Term, Text};
use crate::text::layout::{brief, counted};

/// The width of a box in a picture, in characters.
const WIDTH: usize = 44;

pub fn answer<Test>(schema: &Schema, source: Option<&Source>, node: &Node<Test>) -> String {
    match node.answer {
        Answer::Class(class) => schema.classes[class].to_string(),
        Answer::Number(number) => {
            let is_date = source.is_some_and(|source| source.target_kind() == Kind::Date);
            is_date.then(|| day_text(number)).flatten().unwrap_or_else(|| brief(number))
        }
    }
}

pub fn counts<Test>(schema: &Schema, node: &Node<Test>) -> String {
    match node.answer {
        Answer::Class(_) => schema.counts_text(&node.counts),
        Answer::Number(_) => counted(node.counts[0] as usize, "example"),
    }
}

/// The head, and under it the tree. In a picture each goal starts a line, and leaves have colours.
pub fn outline(tree: &LogicalTree, is_picture: bool) -> Outline {
    let (heap, mut tests, mut pending) =
        (&mut tree.scratch(), vec![tree.head, tree.head], vec![&tree.root]);
    while let Some(fork) = pending.pop().map(|node| &node.fork) {
        tests.extend(fork.iter().map(|fork| fork.test));
        pending.extend(fork.iter().flat_map(|fork| [&fork.yes, &fork.no]));
    }
    let (mut outline, mut names) =
        (Outline::default(), Names::new(heap, tree.source.as_ref(), &tests));
    let top =
        outline.add(None, String::new(), names.goals(heap, tree.head).concat(), String::new());
    let mut pending = vec![(&tree.root, top, "", names)];
    while let Some((node, parent, edge, names)) = pending.pop() {
        let mut further = names.clone();
        let goals = match (&node.fork, node.answer) {
            (Some(fork), _) => further.goals(heap, fork.test),
            (None, Answer::Class(class)) if is_picture => {
                vec![tree.schema.classes[class].unquoted()]
            }
            (None, _) => vec![answer(&tree.schema, tree.source.as_ref(), node)],
        };
        let (text, detail) = match node.answer {
            _ if !is_picture => (goals.join(", "), format!(" ({})", counts(&tree.schema, node))),
            Answer::Class(_) => boxed(&goals, counts_lines(&tree.schema, &node.counts)),
            Answer::Number(_) => boxed(&goals, counts(&tree.schema, node)),
        };
        let number = outline.add(Some(parent), edge.into(), text, detail);
        match (&node.fork, node.answer) {
            (Some(fork), _) => pending
                .extend([(&fork.no, number, "false", names), (&fork.yes, number, "true", further)]),
            (None, Answer::Class(class)) => outline.nodes[number].colour = Some(class as usize),
            (None, Answer::Number(_)) => {}
        }
    }
    outline
}

/// The first line of a box, and the others.
fn boxed(goals: &[String], counts: String) -> (String, String) {
    let text = textwrap::fill(&goals.join(",\n"), WIDTH) + "\n" + &counts;
    let (first, rest) = text.split_once('\n').unwrap_or_default();
    (first.into(), rest.into())
}

/// The names of the variables on one path.
#[derive(Clone)]
pub struct Names<'a> {
    source: Option<&'a Source>,
    /// Those that occur only once have no name.
    occurrences: Rc<FxHashMap<Cell, usize>>,
    syntax: Rc<Syntax>,
    named: Vec<(Cell, Text)>,
    dates: Vec<Cell>,
}

impl<'a> Names<'a> {
    /// `terms` are all that will be written, the head first.
    pub fn new(heap: &Heap, source: Option<&'a Source>, terms: &[Cell]) -> Names<'a> {
        let mut occurrences = FxHashMap::default();
        let subterms =
            terms.iter().flat_map(|&term| heap.subterms(term)).map(|term| heap.deref(term));
        subterms
            .filter(|term| term.is_var())
            .for_each(|variable| *occurrences.entry(variable).or_default() += 1);
        let mut names = Names {
            source,
            occurrences: occurrences.into(),
            syntax: Rc::default(),
            named: Vec::new(),
            dates: Vec::new(),
        };
        if let Some(Source { layouts, keys, target, .. }) = source {
            for (&arg, &column) in heap.args(terms[0]).iter().zip(keys.iter().chain([target])) {
                names.name(
                    heap,
                    arg,
                    Some(variable_name(
                        &layouts[0].name.text(),
                        &layouts[0].columns[column].0.text(),
                    )),
                );
            }
        }
        names.meet(heap, terms[0]);
        names
    }

    /// Gives a variable the first name that is free: `wanted` with a number, or else a letter.
    fn name(&mut self, heap: &Heap, variable: Cell, wanted: Option<String>) {
        let variable = heap.deref(variable);
        if !variable.is_var() || self.named.iter().any(|named| named.0 == variable) {
            return;
        }
        let name = |number: usize| match &wanted {
            _ if self.occurrences.get(&variable) == Some(&1) => "_".into(),
            Some(name) if number == 0 => name.into(),
            Some(name) => format!("{name}{}", number + 1).into(),
            None => numbered_name(number),
        };
        let is_free = |name: &Text| name == "_" || self.named.iter().all(|named| named.1 != name);
        let name = (0..).map(name).find(is_free).expect("some name is free");
        self.named.push((variable, name));
    }

    /// Names the new variables of a goal.
    pub fn meet(&mut self, heap: &Heap, goal: Cell) {
        let subterms = Vec::from_iter(heap.subterms(goal));
        for &term in &subterms {
            let mut layouts = self.source.iter().flat_map(|source| &source.layouts);
            let Some(layout) = layouts.find(|layout| heap.functor(term) == Some(layout.functor()))
            else {
                continue;
            };
            for (&arg, &(column, kind)) in heap.args(term).iter().zip(&layout.columns) {
                self.name(heap, arg, Some(variable_name(&layout.name.text(), &column.text())));
                self.dates.extend(Some(heap.deref(arg)).filter(|_| kind == Kind::Date));
            }
        }
        for [summary, _, result] in
            subterms.iter().filter_map(|&term| heap.match_compound(term, "aggregate_all"))
        {
            let parts = match heap
                .match_compound::<2>(summary, "r")
                .zip(heap.match_compound::<2>(result, "r"))
            {
                Some((summaries, results)) => summaries.into_iter().zip(results).collect(),
                None => vec![(summary, result)],
            };
            for (summary, result) in parts {
                self.name(
                    heap,
                    result,
                    heap.functor(summary).map(|it| variable_name("", &it.name.text())),
                );
                let is_date = heap
                    .args(summary)
                    .first()
                    .is_some_and(|&it| self.dates.contains(&heap.deref(it)));
                self.dates.extend(Some(heap.deref(result)).filter(|_| is_date));
            }
        }
        subterms.into_iter().for_each(|term| self.name(heap, term, None));
    }

    /// The text of each goal of a test.
    pub fn goals(&mut self, heap: &mut Heap, test: Cell) -> Vec<String> {
        self.meet(heap, test);
        let goals = self.readable(heap, test);
        goals.into_iter().map(|goal| self.written(heap, goal)).collect()
    }

    fn written(&self, heap: &Heap, term: Cell) -> String {
        let options = WriteOptions {
            spacing: true,
            numbervars: false,
            priority: Some(999),
            variable_names: self.named.clone(),
            ..WriteOptions::quoted()
        };
        write_term(heap, &self.syntax, term, &options).unwrap_or_default()
    }

    /// The goals without their checks for numbers, with spaces round comparisons, and with dates as dates.
    fn readable(&mut self, heap: &mut Heap, test: Cell) -> Vec<Cell> {
        let (all, mut goals) = (heap.conjuncts(test), Vec::new());
        for (place, &goal) in all.iter().enumerate() {
            let Term::Compound(name, args) = heap.view(goal) else {
                goals.push(goal);
                continue;
            };
            let mut args = Vec::from_iter(args.iter().map(|&arg| heap.deref(arg)));
            match (name.text().as_str(), &args[..]) {
                ("number", [_]) if place > 0 || all.len() > 1 => continue,
                ("aggregate_all", &[_, inner, _])
                    if heap
                        .subterms(inner)
                        .all(|it| heap.match_compound::<3>(it, name).is_none()) =>
                {
                    let inner = self.readable(heap, inner);
                    args[1] = heap.conjunction(&inner);
                }
                (order @ (">" | "=<" | ">=" | "==" | "\\=="), &[left, right]) => {
                    let number = heap.as_number(right).filter(|_| self.dates.contains(&left));
                    let date = number.and_then(|number| date_text(number.to_f64()));
                    let right = date.unwrap_or_else(|| self.written(heap, right));
                    // A variable with this name is written as it.
                    let text = format!("{} {order} {right}", self.written(heap, left));
                    goals.push(heap.new_var());
                    self.named.push((goals[goals.len() - 1], text.into()));
                    continue;
                }
                _ => {}
            }
            goals.push(heap.compound(name, &args));
        }
        goals
    }
}
