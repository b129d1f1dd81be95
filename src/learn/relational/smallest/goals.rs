//! Running a set of recursive clauses with every base clause at once.
//!
//! A clause has one recursive call, so a proof is a chain of recursive clauses that ends in one
//! base clause. The goals that an example leads to do not depend on the base. Each answer that some
//! bases give to one of those goals is carried back up, to see whether it proves the example.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::problem::Sides;
use crate::learn::relational::coverage::bits::{self, Word, hash_all, mix};
use crate::learn::relational::coverage::for_each_solution;
use crate::learn::relational::problem::Task;
use crate::learn::relational::proof::{Probe, Prover, Value};
use crate::learn::relational::refine::Grammar;
use crate::learn::relational::refine::body::{Body, Call, MAX_VARIABLES, Mask, has, in_mask};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// A proof that takes more steps than this, over facts or over rules, is taken not to end.
const STEPS_OVER_FACTS: usize = 100_000;
const STEPS_OVER_RULES: usize = 1000;
/// It may always take this many for each cell of the largest example.
const STEPS_PER_CELL: usize = 4;
/// An argument may grow to this many times the size of the largest example, and a few cells.
const GROWTH: usize = 2;
const SLACK: usize = 4;
/// The answers of the bases are forgotten when they take more words than this.
const CACHE_WORDS: usize = 1 << 21;
const WORDS_PER_ENTRY: usize = 4;
/// The growth of the goals is checked after each so many.
const GOALS_PER_CHECK: usize = 4;

type Row = [Value; MAX_VARIABLES];
type Tuple = SmallVec<[Value; 4]>;

/// A recursive clause, ready to run on one thread.
pub struct Step {
    before: Vec<Probe>,
    call: Call,
    /// What is bound when the call is made.
    bound: Mask,
    after: Vec<Probe>,
    is_finite: bool,
}

/// A recursive call, and the bindings with which its caller goes on.
struct Edge {
    caller: usize,
    step: usize,
    row: Row,
    /// The previous edge to the same goal.
    sibling: Option<usize>,
}

struct Goal {
    row: Row,
    key: u64,
    latest_edge: Option<usize>,
}

/// The answers of the bases to the goals that one thread has met.
#[derive(Default)]
pub struct BaseAnswers {
    /// By goal and number of bases: each answer, and where the set of the bases that give it
    /// starts.
    by_goal: FxHashMap<u64, Range<usize>>,
    answers: Vec<(Tuple, usize)>,
    words: Vec<Word>,
}

/// Beyond these a proof is taken not to end.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// The size of an argument.
    size: usize,
    steps: usize,
}

pub struct Runner<'a> {
    grammar: &'a Grammar,
    bases: &'a [Body],
    /// Empty until they are needed.
    compiled_bases: Vec<Vec<Probe>>,
    /// Tells these bases from those of other searches.
    bases_hash: u64,
    horizon: Horizon,
    steps: Vec<Step>,
    goals: Vec<Goal>,
    edges: Vec<Edge>,
    numbers: FxHashMap<u64, usize>,
    visited: FxHashSet<u64>,
}

impl Horizon {
    pub fn new(task: &Task, grammar: &Grammar, sides: &Sides) -> Horizon {
        let largest = sides.largest_term(task);
        let steps = if grammar.language.is_finite() { STEPS_OVER_FACTS } else { STEPS_OVER_RULES };
        Horizon { size: GROWTH * (largest + SLACK), steps: steps.max(STEPS_PER_CELL * largest) }
    }
}

#[derive(PartialEq)]
pub enum Shape {
    Acyclic,
    Cyclic,
    Endless,
}

fn compile(prover: &mut Prover, grammar: &Grammar, calls: &[Call], bound: &mut Mask) -> Vec<Probe> {
    prover.charge(Work::Literal, calls.len());
    let probe = |call: &Call| {
        let literal = grammar.language.pattern(call).literal(call);
        let probe = prover.probe(&literal, |it| it < MAX_VARIABLES && has(*bound, it));
        *bound |= call.mask();
        probe
    };
    calls.iter().map(probe).collect()
}

impl<'a> Runner<'a> {
    pub fn new(grammar: &'a Grammar, horizon: Horizon) -> Runner<'a> {
        let (compiled_bases, steps, goals, edges, numbers, visited) = Default::default();
        Runner {
            grammar,
            bases: &[],
            compiled_bases,
            bases_hash: 0,
            horizon,
            steps,
            goals,
            edges,
            numbers,
            visited,
        }
    }

    /// `search` is a number that no other search with other bases has.
    pub fn with_bases(self, bases: &'a [Body], search: u64) -> Runner<'a> {
        Runner { bases, bases_hash: hash_all([search, bases.len() as u64]), ..self }
    }

    /// The goals that `explore` has found.
    pub fn goals(&self) -> impl Iterator<Item = &[Value]> {
        self.goals.iter().map(|goal| &goal.row[..self.grammar.head().arity()])
    }

    pub fn set_steps<'b>(&mut self, prover: &mut Prover, bodies: impl Iterator<Item = &'b Body>) {
        let grammar = self.grammar;
        self.steps.clear();
        for body in bodies {
            let place = body.iter().position(|call| grammar.is_recursive(call)).unwrap_or_default();
            let mut bound = grammar.head().inputs;
            let before = compile(prover, grammar, &body[..place], &mut bound);
            let after =
                compile(prover, grammar, &body[place + 1..], &mut (bound | body[place].mask()));
            let is_finite = body.iter().all(|call| grammar.language.pattern(call).is_finite);
            self.steps.push(Step { before, call: body[place], bound, after, is_finite });
        }
    }

    /// Whether some base answers a positive's inputs with other outputs than its own.
    pub fn answers_wrongly(
        &self,
        prover: &mut Prover,
        base: &Body,
        positive: &[Value],
    ) -> Result<bool> {
        let (head, mut row, mut is_wrong) = (self.grammar.head(), Row::default(), false);
        let probes = compile(prover, self.grammar, base, &mut { head.inputs });
        row[..positive.len()].copy_from_slice(positive);
        for_each_solution(prover, &probes, &mut row, &mut { self.horizon.steps }, &mut |row| {
            is_wrong |= row[..positive.len()] != *positive;
        })?;
        Ok(is_wrong)
    }

    /// Finds the goals that a call leads to.
    pub fn explore(&mut self, prover: &mut Prover, call: &[Value]) -> Result<Shape> {
        let (inputs, mut row) = (self.grammar.head().inputs, Row::default());
        let key = |row: &Row| hash_all(in_mask(inputs).map(|it| row[it]));
        row[..call.len()].copy_from_slice(call);
        self.edges.clear();
        self.goals.clear();
        self.goals.push(Goal { row, key: key(&row), latest_edge: None });
        if self.numbers.capacity() > 256 {
            self.numbers = FxHashMap::default();
        }
        self.numbers.clear();
        self.numbers.insert(key(&row), 0);
        let (mut caller, mut goes_back) = (0, false);
        while caller < self.goals.len() {
            for (number, step) in self.steps.iter().enumerate() {
                let (mut row, mut fuel) = (self.goals[caller].row, self.horizon.steps);
                for_each_solution(prover, &step.before, &mut row, &mut fuel, &mut |row| {
                    let mut called = Row::default();
                    called.iter_mut().zip(step.call.variables()).for_each(|(it, at)| *it = row[at]);
                    let callee = *self.numbers.entry(key(&called)).or_insert(self.goals.len());
                    if callee == self.goals.len() {
                        self.goals.push(Goal { row: called, key: key(&called), latest_edge: None });
                    }
                    goes_back |= callee <= caller;
                    let sibling = self.goals[callee].latest_edge.replace(self.edges.len());
                    self.edges.push(Edge { caller, step: number, row: *row, sibling });
                })?;
                prover.charge(Work::Row, 2 + 2 * (self.horizon.steps - fuel));
                if fuel == 0 || self.edges.len() > self.horizon.steps {
                    return Ok(Shape::Endless);
                }
            }
            caller += 1;
            if caller % GOALS_PER_CHECK == 0 && self.has_grown(prover) {
                return Ok(Shape::Endless);
            }
        }
        Ok(if goes_back && self.has_cycle() { Shape::Cyclic } else { Shape::Acyclic })
    }

    fn has_grown(&self, prover: &Prover) -> bool {
        let (values, newest) = (prover.task.values.lock(), &self.goals[self.goals.len() - 1]);
        in_mask(self.grammar.head().inputs)
            .any(|it| values.size(newest.row[it]) > self.horizon.size)
    }

    /// Removes goals that call no others, for as long as there are any.
    fn has_cycle(&self) -> bool {
        let mut callees = vec![0; self.goals.len()];
        self.edges.iter().for_each(|edge| callees[edge.caller] += 1);
        let mut free: Vec<usize> = (0..callees.len()).filter(|&goal| callees[goal] == 0).collect();
        while let Some(goal) = free.pop() {
            for edge in edges_to(&self.edges, &self.goals[goal]) {
                callees[edge.caller] -= 1;
                free.extend((callees[edge.caller] == 0).then_some(edge.caller));
            }
        }
        callees.iter().any(|&count| count > 0)
    }

    /// Sets `provers` to those of the bases `among` with which the steps prove an example. Says
    /// whether the proof ends, if need be with tabling.
    pub fn prove(
        &mut self,
        prover: &mut Prover,
        cache: &mut BaseAnswers,
        example: &[Value],
        among: &[Word],
        provers: &mut [Word],
    ) -> Result<bool> {
        match self.explore(prover, example)? {
            Shape::Endless => return Ok(false),
            Shape::Cyclic if !self.steps.iter().all(|step| step.is_finite) => return Ok(false),
            _ => {}
        }
        provers.fill(0);
        self.visited.clear();
        let wanted: Tuple = in_mask(self.grammar.head().outputs()).map(|it| example[it]).collect();
        for goal in 0..self.goals.len() {
            for answer in self.base_answers(prover, cache, goal)? {
                let (outputs, start) = &cache.answers[answer];
                let bases = &cache.words[*start..][..among.len()];
                prover.charge(Work::Word, 3 + among.len() / 3);
                if bits::is_disjoint(bases, among) {
                    continue;
                }
                // With no outputs, every goal that is reached proves the example.
                let reaches = match wanted.is_empty() {
                    true => Some(true),
                    false => self.reaches(prover, goal, outputs, &wanted)?,
                };
                match reaches {
                    Some(true) => bits::unite(provers, bases),
                    Some(false) => {}
                    None => return Ok(false),
                }
            }
        }
        provers.iter_mut().zip(among).for_each(|(word, among)| *word &= among);
        Ok(true)
    }

    /// Whether an answer to a goal gives the first goal the answer `wanted`. `None` if it gives
    /// answers without end.
    fn reaches(
        &mut self,
        prover: &mut Prover,
        goal: usize,
        outputs: &Tuple,
        wanted: &Tuple,
    ) -> Result<Option<bool>> {
        let mut pending: SmallVec<[(usize, Tuple); 4]> = SmallVec::new();
        let (mut fuel, mut is_found, head_outputs) =
            (self.horizon.steps, false, self.grammar.head().outputs());
        pending.push((goal, Tuple::from_slice(outputs)));
        while let Some((goal, answer)) = pending.pop().filter(|_| fuel > 0) {
            is_found |= goal == 0 && answer == *wanted;
            prover.charge(Work::Row, 2);
            if !self.visited.insert(mix(hash_all(answer.iter().copied()), goal as u64)) {
                continue;
            }
            for edge in edges_to(&self.edges, &self.goals[goal]) {
                let (step, mut row, mut agrees) = (&self.steps[edge.step], edge.row, true);
                let mut bound = step.bound;
                let variables =
                    step.call.variables().enumerate().filter(|it| has(head_outputs, it.0));
                for ((_, variable), &value) in variables.zip(&answer) {
                    agrees &= !has(bound, variable) || row[variable] == value;
                    bound |= 1 << variable;
                    row[variable] = value;
                }
                if agrees {
                    for_each_solution(prover, &step.after, &mut row, &mut fuel, &mut |row| {
                        pending
                            .push((edge.caller, in_mask(head_outputs).map(|it| row[it]).collect()));
                    })?;
                }
            }
        }
        prover.charge(Work::Row, 2 * (self.horizon.steps - fuel));
        if is_found {
            // What was visited on the way may lead there too.
            self.visited.clear();
        }
        Ok((fuel > 0).then_some(is_found))
    }

    fn base_answers(
        &mut self,
        prover: &mut Prover,
        cache: &mut BaseAnswers,
        goal: usize,
    ) -> Result<Range<usize>> {
        let key = mix(self.goals[goal].key, self.bases_hash);
        if let Some(answers) = cache.by_goal.get(&key) {
            return Ok(answers.clone());
        }
        if cache.words.len() + WORDS_PER_ENTRY * (cache.answers.len() + cache.by_goal.len())
            > CACHE_WORDS
        {
            *cache = BaseAnswers::default();
        }
        let (head, unshared_work) = (self.grammar.head(), prover.work);
        for base in self.bases.iter().skip(self.compiled_bases.len()) {
            self.compiled_bases.push(compile(prover, self.grammar, base, &mut { head.inputs }));
        }
        prover.work = 0;
        let (first, mut starts) = (cache.answers.len(), FxHashMap::default());
        for (base, probes) in self.compiled_bases.iter().enumerate() {
            let (mut row, mut fuel) = (self.goals[goal].row, self.horizon.steps);
            for_each_solution(prover, probes, &mut row, &mut fuel, &mut |row| {
                let outputs = || in_mask(head.outputs()).map(|output| row[output]);
                let start = *starts.entry(hash_all(outputs())).or_insert_with(|| {
                    let start = cache.words.len();
                    cache.answers.push((outputs().collect(), start));
                    cache.words.resize(start + bits::words_for(self.bases.len()), 0);
                    start
                });
                bits::insert(&mut cache.words[start..], base);
            })?;
        }
        // Each thread has a cache of its own, and may come to the same goal.
        let work = std::mem::replace(&mut prover.work, unshared_work);
        prover.charge_once(key, 2 * work)?;
        cache.by_goal.insert(key, first..cache.answers.len());
        Ok(first..cache.answers.len())
    }
}

fn edges_to<'a>(edges: &'a [Edge], goal: &Goal) -> impl Iterator<Item = &'a Edge> + use<'a> {
    let latest = goal.latest_edge.map(|edge| &edges[edge]);
    std::iter::successors(latest, |edge| edge.sibling.map(|edge| &edges[edge]))
}
