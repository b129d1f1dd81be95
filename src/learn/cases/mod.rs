//! Case-based reasoning: the case base, and how like a problem each case is.

mod index;

pub use index::{Index, Indexing};

use super::options::finite;
use super::table::schema::is_missing;
use super::table::symbol::{Dictionary, Symbol};
use crate::term::{Atom, Cell, Error, Heap, Result};

/// `Attribute = Value` pairs. A lone term `F` stands for `F = true`.
pub struct Features(Vec<[Cell; 2]>);

pub struct Case {
    pub id: Cell,
    pub features: Features,
    /// The features as they were written.
    pub description: Cell,
    pub solution: Cell,
}

impl Features {
    pub fn new(heap: &Heap, list: Cell) -> Option<Features> {
        let pair = |it| {
            heap.match_compound(it, Atom::EQUALS)
                .unwrap_or([it, Cell::TRUE])
                .map(|side| heap.deref(side))
        };
        let features = heap
            .expect_list(list)
            .ok()
            .filter(|_| heap.is_ground(list) && !heap.is_cyclic(list))?;
        Some(Features(features.into_iter().map(pair).filter(|it| !is_missing(it[1])).collect()))
    }

    pub fn expect(heap: &Heap, list: Cell) -> Result<Features> {
        Features::new(heap, list).ok_or_else(|| heap.mismatch("features", list).because(FORM))
    }
}

const FORM: &str =
    "features are a list of Attribute = Value with no variables, such as [rooms = 3]";

impl Case {
    /// Reads `case(Id, Features, Solution)`.
    pub fn new(heap: &Heap, fact: Cell) -> Result<Case> {
        let read = |[id, description, solution]: [Cell; 3]| {
            Some(Case { id, features: Features::new(heap, description)?, description, solution })
        };
        heap.match_compound(fact, "case")
            .and_then(read)
            .ok_or_else(|| Error::domain("case", fact).because(FORM))
    }
}

/// What one attribute counts for.
#[derive(Clone, Copy)]
struct Weight {
    agreeing: f64,
    differing: f64,
    /// The lowest and the highest of its numbers.
    span: (f64, f64),
}

const PLAIN: Weight =
    Weight { agreeing: 1.0, differing: 0.0, span: (f64::INFINITY, f64::NEG_INFINITY) };

/// Compares cases with one problem.
pub struct Similarity<'a> {
    heap: &'a Heap,
    problem: &'a Features,
    attributes: Dictionary,
    weights: Vec<Weight>,
}

impl<'a> Similarity<'a> {
    /// `weights` are `case_weight/3` facts. The first for an attribute counts.
    pub fn new(
        heap: &'a Heap,
        problem: &'a Features,
        cases: &[Case],
        weights: &[Cell],
    ) -> Result<Similarity<'a>> {
        let mut similarity =
            Similarity { heap, problem, attributes: Dictionary::default(), weights: Vec::new() };
        for &fact in weights.iter().rev() {
            let weight = |it: Cell| finite(heap, it).filter(|it| (0.0..1e100).contains(it));
            let read = |[name, a, b]: [Cell; 3]| Some((name, weight(a)?, weight(b)?));
            let read = heap
                .match_compound(fact, "case_weight")
                .filter(|_| heap.is_ground(fact))
                .and_then(read);
            let (name, agreeing, differing) = read.ok_or_else(|| {
                Error::domain("case_weight", fact).because(
                    "write case_weight(Attribute, Match, Mismatch), with numbers from 0 up",
                )
            })?;
            *similarity.entry(name) = Weight { agreeing, differing, ..PLAIN };
        }
        for &[name, value] in cases.iter().flat_map(|case| &case.features.0).chain(&problem.0) {
            if let Some(number) = finite(heap, value) {
                let span = &mut similarity.entry(name).span;
                *span = (span.0.min(number), span.1.max(number));
            }
        }
        Ok(similarity)
    }

    fn entry(&mut self, name: Cell) -> &mut Weight {
        let at = self.attributes.add_term(self.heap, name) as usize;
        self.weights.resize(self.attributes.len(), PLAIN);
        &mut self.weights[at]
    }

    /// Over the attributes that the case or the problem has: the weights of agreement, less those
    /// of difference, as a share of complete agreement.
    pub fn of(&self, case: &Case) -> f64 {
        let value_in = |features: &Features, name| {
            features.0.iter().find(|it| self.heap.identical(it[0], name)).map(|it| it[1])
        };
        let shared = self
            .problem
            .0
            .iter()
            .map(|&[name, value]| (name, value, value_in(&case.features, name)));
        let only_its = case.features.0.iter().filter(|it| value_in(self.problem, it[0]).is_none());
        let (mut score, mut most) = (0.0, 0.0);
        for (name, value, other) in shared.chain(only_its.map(|&[name, value]| (name, value, None)))
        {
            let code = self.attributes.code(&Symbol::new(self.heap, name));
            let Weight { agreeing, differing, span } =
                code.map_or(PLAIN, |at| self.weights[at as usize]);
            let degree = other.map_or(0.0, |other| {
                match (finite(self.heap, value), finite(self.heap, other)) {
                    (Some(a), Some(b)) if a == b => 1.0,
                    (Some(a), Some(b)) => (1.0 - (a - b).abs() / (span.1 - span.0)).max(0.0),
                    _ => f64::from(self.heap.identical(value, other)),
                }
            });
            score += degree * agreeing - (1.0 - degree) * differing;
            most += agreeing;
        }
        if most > 0.0 { score / most } else { score }
    }
}
