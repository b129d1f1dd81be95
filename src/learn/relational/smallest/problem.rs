//! What one search is for: the target itself, or a predicate that is invented for it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::learn::relational::coverage::{Bindings, Weights};
use crate::learn::relational::problem::{Example, Examples, Task};
use crate::learn::relational::proof::Value;
use crate::learn::relational::refine::{Language, Program};

/// Each example is a row of values for the head's variables. In a problem with bags it is several
/// rows, one after another, and a rule covers it if it covers any.
#[derive(Default)]
pub struct Sides {
    pub positives: Vec<Vec<Value>>,
    pub negatives: Vec<Vec<Value>>,
    /// Whether the negatives are only atoms of unknown truth.
    pub are_unlabelled: bool,
    /// How many positives are negatives too, so that no program is right on them.
    pub contradictions: usize,
}

#[derive(Clone)]
pub struct Problem {
    pub sides: Arc<Sides>,
    pub weights: Weights,
    pub language: Language,
    pub role: Role,
    /// The size of the invented predicates that have been added to its language.
    pub overhead: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Target,
    /// An invented predicate, which its caller calls or negates.
    Invention,
    /// The base clauses of a recursion: an example is the bag of goals that it leads to.
    Bases,
}

/// The cheapest program so far.
#[derive(Clone)]
pub struct Best {
    pub program: Program,
    /// The cost of its errors, and that with the cost of its literals.
    pub errors: u64,
    pub cost: u64,
    /// A program that costs this much is of no use to whoever asked for the search.
    pub ceiling: u64,
    /// The least cost of a program that was worse on the machine than the search had found.
    pub rejected: u64,
}

impl Sides {
    pub fn of_task(task: &Task, examples: &Examples) -> Sides {
        let are_unlabelled = examples.negatives().is_empty();
        let negatives = if are_unlabelled { &task.unlabelled } else { examples.negatives() };
        let row = |atom: &Example| match task.is_indirect() {
            true => Some(atom.clone()),
            false => task.slot_values(task.general_head(), atom),
        };
        let [positives, negatives] = [examples.positives(), negatives].map(|atoms| {
            let mut rows = Vec::from_iter(atoms.iter().filter_map(row));
            // A small example refutes a recursive program at least cost.
            let values = task.values.lock();
            rows.sort_by_key(|row| row.iter().map(|&value| values.size(value)).sum::<usize>());
            rows
        });
        let distinct = FxHashSet::from_iter(&negatives);
        let contradictions = positives.iter().filter(|row| distinct.contains(row)).count();
        Sides { positives, negatives, are_unlabelled, contradictions }
    }

    pub fn all(&self) -> impl Iterator<Item = &Vec<Value>> + Clone {
        self.positives.iter().chain(&self.negatives)
    }

    /// In cells.
    pub fn largest_term(&self, task: &Task) -> usize {
        let values = task.values.lock();
        self.all().flatten().map(|&value| values.size(value)).max().unwrap_or(0)
    }

    pub fn len(&self) -> usize {
        self.positives.len() + self.negatives.len()
    }

    /// The bindings of the empty body, for the positives and for the negatives.
    pub fn bindings(&self, arity: usize) -> [Bindings; 2] {
        [&self.positives, &self.negatives].map(|side| bindings(arity, side.iter()))
    }
}

pub fn bindings<'a>(arity: usize, examples: impl Iterator<Item = &'a Vec<Value>>) -> Bindings {
    let mut bindings = Bindings::empty(arity);
    for (number, example) in examples.enumerate() {
        rows(example, arity).for_each(|row| _ = bindings.push(number as u32, row));
    }
    bindings
}

/// The rows of an example.
pub fn rows(example: &[Value], arity: usize) -> impl Iterator<Item = &[Value]> {
    let count = example.len().checked_div(arity).unwrap_or(1);
    (0..count).map(move |row| &example[row * arity..][..arity])
}

impl Problem {
    /// A problem that is a part of this one.
    pub fn smaller(&self, role: Role, sides: Sides, mut language: Language) -> Problem {
        language.nested_inventions = self.language.nested_inventions.saturating_sub(1);
        let sides = Arc::new(Sides { are_unlabelled: self.sides.are_unlabelled, ..sides });
        Problem { sides, weights: self.weights, language, role, overhead: 0 }
    }

    pub fn arity(&self) -> usize {
        self.language.head.arity()
    }

    pub fn is_noisy(&self) -> bool {
        self.weights == Weights::NOISY
    }
}

impl Best {
    /// The empty program.
    pub fn new(problem: &Problem) -> Best {
        let errors = problem.weights.of_errors(problem.sides.positives.len(), 0);
        let program = Program::new(problem.arity(), Vec::new());
        Best { program, errors, cost: errors, ceiling: u64::MAX, rejected: u64::MAX }
    }

    /// What a program must cost less than.
    pub fn limit(&self) -> u64 {
        self.cost.min(self.ceiling)
    }

    /// The greatest size that the problem's own clauses may have in such a program.
    pub fn max_size(&self, problem: &Problem) -> usize {
        let size = self.limit().saturating_sub(1) / problem.weights.literal;
        (size.min(u32::MAX.into()) as usize).saturating_sub(problem.overhead)
    }
}
