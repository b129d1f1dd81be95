//! Positive and negative examples: given, loaded, or from the closed world.

use fixedbitset::FixedBitSet;
use rand::RngExt;
use rustc_hash::FxHashSet;

use super::Task;
use crate::learn::host::Host;
use crate::learn::options::random;
use crate::learn::relational::proof::Value;
use crate::program::Origin;
use crate::term::{Cell, Error, Functor, Heap, Result};

/// A closed world with more negatives than this, or than this many for each positive, is sampled.
const MOST_NEGATIVES: usize = 10_000;
const NEGATIVES_PER_POSITIVE: usize = 10;
/// How many contradictory examples a warning names.
const NAMED: usize = 5;

/// The arguments of a ground atom of the target.
pub type Example = Vec<Value>;

/// How many examples, or bindings, of each sign.
#[derive(Clone, Copy, Default)]
pub struct Coverage<Count = usize> {
    pub positives: Count,
    pub negatives: Count,
}

#[derive(Clone, Default)]
pub struct Examples {
    /// The positives come first.
    pub all: Vec<Example>,
    pub positives: usize,
}

impl Examples {
    pub fn positives(&self) -> &[Example] {
        &self.all[..self.positives]
    }

    pub fn negatives(&self) -> &[Example] {
        &self.all[self.positives..]
    }

    /// The numbers of the positives, in a set that has room for all the examples.
    pub fn positive_set(&self) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.all.len());
        set.insert_range(..self.positives);
        set
    }

    /// Those with these numbers, which are in order.
    pub fn subset(&self, numbers: &[usize]) -> Examples {
        let all = numbers.iter().map(|&number| self.all[number].clone()).collect();
        Examples { all, positives: numbers.partition_point(|&number| number < self.positives) }
    }

    /// The sign and the atom of `pos(Atom)` or `neg(Atom)`.
    pub fn split(heap: &Heap, example: Cell) -> Result<(bool, Cell)> {
        let signed = |name, sign| heap.match_compound(example, name).map(|[atom]| (sign, atom));
        heap.expect_bound(example)?;
        let malformed =
            || Error::type_error("example", example).because("write pos(Atom) or neg(Atom)");
        let (sign, atom) =
            signed("pos", true).or_else(|| signed("neg", false)).ok_or_else(malformed)?;
        if !heap.is_ground(atom) {
            return Err(Error::type_error("ground_example", example)
                .because("an example may have no variables"));
        }
        heap.require_acyclic(atom)?;
        heap.functor(atom).map(|_| (sign, atom)).ok_or_else(malformed)
    }

    /// The `pos/1` and `neg/1` facts that are loaded.
    pub fn loaded(host: &mut dyn Host) -> Result<Vec<Cell>> {
        if let Some(list) = host.declarations().examples.clone() {
            let list = list.load(host.heap());
            return host.heap().expect_list(list);
        }
        let mut examples = Vec::new();
        for functor in ["pos", "neg"].map(|name| Functor::named(name, 1)) {
            if host.program().user_predicate(functor).is_some() {
                let goal = host.heap().skeleton(functor);
                examples.extend(host.answers(goal, goal)?);
            }
        }
        Ok(examples)
    }

    /// The predicates that `pos/1` and `neg/1` terms are about, in order.
    pub fn predicates(heap: &Heap, terms: &[Cell]) -> Result<Vec<Functor>> {
        let mut predicates = Vec::new();
        for &term in terms {
            let (_, atom) = Examples::split(heap, term)?;
            predicates.extend(heap.functor(atom).filter(|it| !predicates.contains(it)));
        }
        Ok(predicates)
    }

    /// Those of `terms` that are about the target.
    pub fn from_terms(heap: &Heap, task: &Task, terms: &[Cell]) -> Result<Examples> {
        let (mut positives, mut negatives, mut values) =
            (Vec::new(), Vec::new(), task.values.lock());
        for &term in terms {
            let (is_positive, atom) = Examples::split(heap, term)?;
            if heap.functor(atom) == Some(task.observed) {
                let example = heap.args(atom).iter().map(|&arg| values.intern(heap, arg)).collect();
                if is_positive { &mut positives } else { &mut negatives }.push(example);
            }
        }
        let count = positives.len();
        positives.append(&mut negatives);
        Ok(Examples { positives: count, all: positives })
    }

    /// The target's own facts, as `pos/1` terms.
    pub fn facts_of(host: &mut dyn Host, target: Functor) -> Vec<Cell> {
        let (heap, program, _) = host.parts_mut();
        let clauses = program
            .user_predicate(target)
            .into_iter()
            .flat_map(|predicate| predicate.clauses.iter());
        let facts =
            clauses.filter(|(_, clause)| !clause.is_rule && clause.origin != Origin::Learned);
        let example = |(_, clause): (_, &crate::program::Clause)| {
            let fact = clause.load(heap, target);
            heap.compound("pos", &[fact])
        };
        facts.map(example).collect()
    }

    pub fn to_terms(&self, heap: &mut Heap, task: &Task) -> Vec<Cell> {
        (0..self.all.len()).map(|number| self.term(heap, task, number)).collect()
    }

    /// `pos(Atom)` or `neg(Atom)`.
    pub fn term(&self, heap: &mut Heap, task: &Task, number: usize) -> Cell {
        let atom = task.example_term(heap, &self.all[number]);
        heap.compound(if number < self.positives { "pos" } else { "neg" }, &[atom])
    }

    pub fn warn_of_contradictions(&self, host: &mut dyn Host, task: &Task) {
        let positives: FxHashSet<&Example> = self.positives().iter().collect();
        let both: Vec<&Example> =
            self.negatives().iter().filter(|example| positives.contains(example)).collect();
        let names: Vec<String> =
            both.iter().take(NAMED).map(|example| task.example_text(example)).collect();
        let more = if both.len() > NAMED {
            format!(", and {} more", both.len() - NAMED)
        } else {
            String::new()
        };
        if !both.is_empty() {
            host.warn(&format!("both positive and negative: {}{more}", names.join(", ")));
        }
    }

    /// Adds as negatives the other atoms over `domains`, or a sample of them, and says so.
    pub fn close_world(&mut self, domains: &[Vec<Value>], seed: u64) -> String {
        let most = MOST_NEGATIVES.max(NEGATIVES_PER_POSITIVE * self.positives);
        let (atoms, size) = self.other_atoms(domains, most, seed);
        let (count, is_sampled) = (atoms.len(), size > (most + self.positives) as f64);
        self.all.extend(atoms);
        if is_sampled {
            format!(
                "the closed world has {size:.0} atoms, so the negatives are a sample of {count}. \
                 Give neg/1 facts to choose them."
            )
        } else {
            format!(
                "in a closed world, the other {count} atoms are negatives. \
                 negatives(none) turns that off."
            )
        }
    }

    /// The atoms over `domains` that are no examples, or about `most` of them, and how many atoms
    /// there are in all.
    pub fn other_atoms(
        &self,
        domains: &[Vec<Value>],
        most: usize,
        seed: u64,
    ) -> (Vec<Example>, f64) {
        let size: f64 = domains.iter().map(|domain| domain.len() as f64).product();
        let mut atoms: Vec<Example> = vec![Vec::new()];
        if size > (most + self.positives) as f64 {
            let random = &mut random(seed);
            // In a large world any literal at all refutes most random atoms. So half of the sample
            // are near misses: positives with one argument changed.
            let draw = |number: usize| -> Example {
                let mut example = self.all[number / 2 % self.positives].clone();
                let changed = random.random_range(0..domains.len());
                for (position, domain) in domains.iter().enumerate() {
                    if number.is_multiple_of(2) || position == changed {
                        example[position] = domain[random.random_range(0..domain.len())];
                    }
                }
                example
            };
            atoms = (0..most).map(draw).collect();
        } else {
            for domain in domains {
                let longer = |start: &Example| {
                    Vec::from_iter(domain.iter().map(|&it| [&start[..], &[it]].concat()))
                };
                atoms = atoms.iter().flat_map(longer).collect();
            }
        }
        let mut known: FxHashSet<Example> = self.all.iter().cloned().collect();
        atoms.retain(|atom| known.insert(atom.clone()));
        (atoms, size)
    }
}
