//! Predicate invention: each small definition joins the background in turn, and the search runs
//! again with it. That search may recurse, and invent again.

use std::collections::VecDeque;

use super::body::{Body, Mask, first_n};
use super::clauses::Clauses;
use super::context::{Context, Enumeration};
use super::language::{Head, Language, Predicate};
use super::search::Search;
use crate::learn::relational::hypothesis::{Hypothesis, RelationId};
use crate::learn::relational::problem::Type;
use crate::learn::relational::proof::Value;
use crate::term::Result;

/// The work that a definition gets at first, and how much more each time that is not enough.
const FIRST_ALLOWANCE: u64 = 3_000_000;
const GROWTH: u64 = 8;
/// A clause that gains from an invented predicate has at least this size.
const SMALLEST_USER: usize = 3;
/// At most this many definitions of one size are tried.
const MOST_DEFINITIONS: usize = 200_000;
/// How many goals a signature's sample is derived from.
const SEEDS: usize = 200;

pub struct Invention {
    language: Language,
    /// How many invented predicates the language has already.
    depth: usize,
    signatures: Vec<Signature>,
    /// The size of the newest definitions.
    size: usize,
    fresh: VecDeque<Definition>,
    /// Those whose search ran out of work. They get as much in all as the fresh ones.
    unfinished: VecDeque<Definition>,
    balance: i64,
    is_exact: bool,
}

/// The clauses for one choice of types and directions.
struct Signature {
    clauses: Clauses,
    bodies: Vec<Body>,
}

struct Definition {
    signature: usize,
    bodies: Vec<usize>,
    size: usize,
    allowance: u64,
}

impl Invention {
    /// An invented predicate has the types and directions of the target or of a background
    /// predicate.
    pub fn new(context: &mut Context, language: Language, depth: usize) -> Result<Invention> {
        let is_free = !language.is_directed() && language.is_finite();
        let background = language.predicates.iter().map(|it| (it.kinds.clone(), it.ways[0]));
        let target = (language.head.kinds.clone(), if is_free { 0 } else { language.head.inputs });
        let (mut seen, mut signatures) = (Vec::<(Vec<Type>, Mask)>::new(), Vec::new());
        for (kinds, inputs) in [target].into_iter().chain(background) {
            let relation = context.prover.task.invented(depth, kinds.len());
            let Some(relation) = relation.filter(|_| !seen.contains(&(kinds.clone(), inputs)))
            else {
                continue;
            };
            seen.push((kinds.clone(), inputs));
            let seeds = seeds(context, &kinds);
            let head = Head { relation, required: first_n(kinds.len()), kinds, inputs };
            let single_types = language
                .single_types
                .iter()
                .copied()
                .filter(|it| head.kinds.contains(it))
                .collect();
            let own = Language { head, single_types, ..language.clone() };
            let clauses = Clauses::new(context, own, &Vec::from_iter(&seeds), false)?;
            signatures.push(Signature { clauses, bodies: Vec::new() });
        }
        let (fresh, unfinished) = Default::default();
        Ok(Invention {
            language,
            depth,
            signatures,
            size: 2,
            fresh,
            unfinished,
            balance: 0,
            is_exact: true,
        })
    }

    /// Enumerates some clauses, or else the definitions of the next size.
    fn enumerate(&mut self, context: &mut Context) -> Result<()> {
        let size = self.size + 1;
        if let Some(it) = self
            .signatures
            .iter_mut()
            .find(|it| it.clauses.length + 1 < size && it.clauses.can_grow())
        {
            it.bodies.extend(it.clauses.more(context)?);
            return Ok(());
        }
        for (signature, Signature { bodies, clauses }) in self.signatures.iter().enumerate() {
            let mut sets = Vec::new();
            subsets(bodies, size, self.language.max_clauses - 1, &mut Vec::new(), &mut sets);
            self.is_exact &= sets.len() < MOST_DEFINITIONS && clauses.is_complete();
            context.budget.spend(100 * sets.len() as u64 + 100);
            self.fresh.extend(sets.into_iter().map(|bodies| Definition {
                signature,
                bodies,
                size,
                allowance: FIRST_ALLOWANCE,
            }));
        }
        // A definition by cases says what no single clause can.
        self.fresh.make_contiguous().sort_by_key(|it| std::cmp::Reverse(it.bodies.len()));
        self.size = size;
        Ok(())
    }

    /// Says whether the search with this definition came to its end.
    fn try_definition(&mut self, context: &mut Context, definition: &Definition) -> Result<bool> {
        let Signature { clauses, bodies } = &self.signatures[definition.signature];
        let (own, mut language) = (&clauses.grammar.language, self.language.clone());
        let relation: RelationId = own.head.relation;
        let bodies = || definition.bodies.iter().map(|&it| &bodies[it]);
        let is_finite =
            own.head.inputs == 0 && bodies().flatten().all(|call| own.predicate(call).is_finite);
        let defined: Vec<Hypothesis> =
            bodies().map(|body| Hypothesis { head: relation, body: own.literals(body) }).collect();
        context.prover.define(relation, &defined, is_finite);
        language.predicates.push(Predicate::new(
            relation,
            own.head.kinds.clone(),
            own.head.inputs,
            is_finite,
        ));
        language.reflexive_types.extend(&own.head.kinds);
        language.max_clauses -= defined.len();
        let outer = context.inventions.len();
        context.inventions.extend(defined.into_iter().rev());
        context.budget.spend(50_000);
        let mut search = Search::new(context, language, self.depth + 1)?;
        let is_finished = search.run(context, definition.allowance)?;
        context.inventions.truncate(outer);
        self.is_exact &= !is_finished || search.is_exact();
        Ok(is_finished)
    }

    fn can_grow(&self) -> bool {
        let clauses = self.language.max_clauses - 1;
        let longest = |it: &Signature| it.bodies.last().map_or(0, |body| 1 + body.len());
        self.signatures
            .iter()
            .any(|it| it.clauses.can_grow() || self.size < clauses.saturating_mul(longest(it)))
    }
}

impl Enumeration for Invention {
    fn advance(&mut self, context: &mut Context) -> Result<bool> {
        let fits = |size: usize| size + SMALLEST_USER <= context.max_size();
        self.fresh.retain(|it| fits(it.size));
        self.unfinished.retain(|it| fits(it.size));
        let has_fresh = !self.fresh.is_empty() || (fits(self.size + 1) && self.can_grow());
        let is_retry = !self.unfinished.is_empty() && (self.balance > 0 || !has_fresh);
        let start = context.budget.spent();
        match if is_retry { self.unfinished.pop_front() } else { self.fresh.pop_front() } {
            Some(definition) if !self.try_definition(context, &definition)? => {
                let allowance = definition.allowance.saturating_mul(GROWTH);
                let key = |it: &Definition| it.allowance.saturating_mul(1 << (2 * it.size).min(40));
                let again = Definition { allowance, ..definition };
                self.unfinished
                    .insert(self.unfinished.partition_point(|it| key(it) <= key(&again)), again);
            }
            Some(_) => {}
            None if has_fresh => self.enumerate(context)?,
            None => return Ok(false),
        }
        let work = (context.budget.spent() - start) as i64;
        self.balance += if is_retry { -work } else { work };
        Ok(true)
    }

    fn size_reached(&self) -> usize {
        let waiting = self.fresh.iter().chain(&self.unfinished).map(|it| it.size);
        waiting.min().unwrap_or(self.size + 1) + SMALLEST_USER - 1
    }

    fn is_exact(&self) -> bool {
        self.is_exact
    }
}

/// Goals over the values that these types are known to have.
fn seeds(context: &Context, kinds: &[Type]) -> Vec<Vec<Value>> {
    let domains: Vec<Vec<Value>> =
        kinds.iter().map(|&kind| context.problem.universe.values(kind)).collect();
    let pick = |number: usize, (place, values): (usize, &Vec<Value>)| {
        values
            .get(number * (1 + place * (number % 3)) % values.len().max(1))
            .copied()
            .unwrap_or_default()
    };
    (0..SEEDS)
        .map(|number| domains.iter().enumerate().map(|it| pick(number, it)).collect())
        .collect()
}

/// Adds to `sets` each way to go on from `chosen` with up to `count` clauses of `size` in all.
fn subsets(
    bodies: &[Body],
    size: usize,
    count: usize,
    chosen: &mut Vec<usize>,
    sets: &mut Vec<Vec<usize>>,
) {
    if size == 0 {
        return sets.push(chosen.clone());
    }
    for (number, body) in bodies.iter().enumerate().skip(chosen.last().map_or(0, |last| last + 1)) {
        if count == 0 || body.len() >= size || sets.len() == MOST_DEFINITIONS {
            break;
        }
        chosen.push(number);
        subsets(bodies, size - 1 - body.len(), count - 1, chosen, sets);
        chosen.pop();
    }
}
