//! From one example to a clause. Absorption brings known facts into its body, with variables for
//! the terms that they share, and truncation turns more of its terms into variables.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cigol, clause_cost, cost};
use crate::learn::relational::logic::{Clause, Form, replace, size};
use crate::learn::relational::proof::Theory;
use crate::term::{Cell, Heap, Record, Result};

/// Only this many subterms of an atom link it to others, or are truncated one by one.
const MAX_SUBTERMS: usize = 64;

/// The ground atoms that are known to be true.
pub struct Facts {
    atoms: Vec<Cell>,
    /// The atoms in which each term is an argument.
    by_argument: FxHashMap<Record, Vec<usize>>,
}

impl Facts {
    pub(super) fn gather(cigol: &mut Cigol) -> Result<Facts> {
        let (task, mut atoms) = (cigol.task, Vec::new());
        for &functor in task.background.iter().filter(|&&functor| functor != task.target) {
            let rows = task.list(cigol.prover.driver, functor)?;
            atoms.extend(rows.iter().map(|row| task.atom(&mut cigol.heap, functor.name, row)));
        }
        atoms.extend(cigol.positives.iter().filter(|_| task.background.contains(&task.target)));
        let mut by_argument: FxHashMap<Record, Vec<usize>> = FxHashMap::default();
        for (number, &atom) in atoms.iter().enumerate() {
            cigol.heap.args(atom).iter().for_each(|&arg| {
                by_argument.entry(Record::new(&cigol.heap, arg)).or_default().push(number)
            });
        }
        Ok(Facts { atoms, by_argument })
    }

    /// The facts that are about a term of `atoms`, and are not among them.
    fn linked(&self, heap: &Heap, atoms: &[Cell]) -> Vec<usize> {
        let terms = atoms.iter().flat_map(|&atom| subterms(heap, atom));
        let mut linked: Vec<usize> = terms
            .filter_map(|term| self.by_argument.get(&Record::new(heap, term)))
            .flatten()
            .copied()
            .collect();
        linked.sort_unstable();
        linked.dedup();
        linked.retain(|&fact| atoms.iter().all(|&atom| !heap.identical(atom, self.atoms[fact])));
        linked
    }
}

fn subterms(heap: &Heap, atom: Cell) -> impl Iterator<Item = Cell> {
    heap.subterms(atom).skip(1).take(MAX_SUBTERMS)
}

/// A clause that covers no negative.
struct Candidate {
    clause: Record,
    covered: FixedBitSet,
    /// The symbols of the examples that it replaces, less its own.
    compression: i64,
}

/// What absorbing more facts can do for a clause.
enum Prospect {
    Open,
    /// A fact of the background may end the loop. Another recursive call cannot.
    Loops,
    /// Only a fact about a structure can help: it makes that a variable, so more may be covered.
    Closed,
}

impl Cigol<'_, '_> {
    /// The clause for `seed` that compresses most and that the oracle accepts, with what it covers.
    /// If none compresses, the example stands for itself.
    pub(super) fn generalise(
        &mut self,
        seed: usize,
        facts: &Facts,
        theory: &Theory,
        uncovered: &FixedBitSet,
    ) -> Result<Option<(Record, FixedBitSet)>> {
        let (task, example, top) = (self.task, self.positives[seed], self.heap.mark());
        self.run.explain(|| format!("Generalising {}", task.text(&self.heap, example)));
        let mut candidates = self.search(seed, facts, theory, uncovered)?;
        self.heap.release(top);
        candidates.sort_by_key(|candidate| -candidate.compression);
        for Candidate { clause, covered, compression } in candidates {
            let is_true = self.oracle.accepts(self.prover, &clause)?;
            let (count, verdict) =
                (covered.count_ones(..), if is_true { "" } else { ", but the oracle rejects it" });
            self.run.explain(|| {
                format!(
                    "  {}  covers {count} positives and saves {compression} symbols{verdict}",
                    task.clause_line(&clause)
                )
            });
            if is_true {
                return Ok(Some((clause, covered)));
            }
        }
        self.run.explain(|| "  Nothing compresses, so it stays a fact.".into());
        let fact = Record::new(&self.heap, example);
        let theory = theory.with([fact.clone()]);
        let covered =
            if self.proves_no_negative(&theory)? { self.proved(&theory, uncovered)? } else { None };
        Ok(covered.filter(|covered| covered.contains(seed)).map(|covered| (fact, covered)))
    }

    /// Absorbs one more fact at a time, breadth first, for as long as a clause covers negatives.
    fn search(
        &mut self,
        seed: usize,
        facts: &Facts,
        theory: &Theory,
        uncovered: &FixedBitSet,
    ) -> Result<Vec<Candidate>> {
        let (settings, top) = (&self.task.settings, self.heap.mark());
        let (mut agenda, mut seen) = (VecDeque::from([Vec::new()]), FxHashSet::default());
        // By the most general form of a clause.
        let mut prospects: FxHashMap<Record, Prospect> = FxHashMap::default();
        let mut candidates: Vec<Candidate> = Vec::new();
        while let Some(body) = agenda.pop_front() {
            if self.run.should_stop()? {
                break;
            }
            self.heap.release(top);
            let atoms: Vec<Cell> = [self.positives[seed]]
                .into_iter()
                .chain(body.iter().map(|&fact: &usize| facts.atoms[fact]))
                .collect();
            let linked = link(&mut self.heap, &atoms);
            let general =
                truncate_all(&mut self.heap, &linked).to_record(&mut self.heap, Form::Rule);
            if !prospects.contains_key(&general) {
                let least = candidates
                    .iter()
                    .map(|found| found.compression)
                    .max()
                    .filter(|_| !self.oracle.is_present())
                    .unwrap_or(0);
                let bound = self.score(&general, theory, uncovered)?.map(|it| it.compression);
                let may_gain = bound.is_none_or(|bound| bound > least);
                let found = if may_gain { self.truncated(linked, theory)? } else { None };
                let is_finished = found.as_ref() == Some(&general) && !self.oracle.is_present();
                let found = found
                    .map(|clause| self.score(&clause, theory, uncovered))
                    .transpose()?
                    .flatten();
                candidates.extend(
                    found.filter(|found| found.compression > 0 && found.covered.contains(seed)),
                );
                let prospect = match bound {
                    None => Prospect::Loops,
                    _ if may_gain && !is_finished => Prospect::Open,
                    _ => Prospect::Closed,
                };
                prospects.insert(general.clone(), prospect);
            }
            let is_useful = |&fact: &usize| match prospects[&general] {
                Prospect::Open => true,
                Prospect::Loops => self.heap.functor(facts.atoms[fact]) != Some(self.task.target),
                Prospect::Closed => {
                    body.is_empty()
                        && subterms(&self.heap, facts.atoms[fact]).any(Cell::is_compound)
                }
            };
            if atoms.len() < settings.clause_length {
                for fact in facts.linked(&self.heap, &atoms).into_iter().filter(is_useful) {
                    let mut longer = [&body[..], &[fact]].concat();
                    longer.sort_unstable();
                    if seen.len() < settings.nodes && seen.insert(longer.clone()) {
                        agenda.push_back(longer);
                    }
                }
            }
        }
        Ok(candidates)
    }

    fn score(
        &mut self,
        clause: &Record,
        theory: &Theory,
        uncovered: &FixedBitSet,
    ) -> Result<Option<Candidate>> {
        let Some(covered) = self.proved(&theory.with([clause.clone()]), uncovered)? else {
            return Ok(None);
        };
        let term = clause.load(&mut self.heap);
        let replaced: usize =
            covered.ones().map(|example| cost(&self.heap, self.positives[example])).sum();
        let compression = replaced as i64 - clause_cost(&mut self.heap, term)? as i64;
        Ok(Some(Candidate { clause: clause.clone(), covered, compression }))
    }

    /// The clause with as many of its terms made variables as the negatives allow.
    fn truncated(&mut self, mut clause: Clause, theory: &Theory) -> Result<Option<Record>> {
        let general = truncate_all(&mut self.heap, &clause);
        if let Some(general) = self.consistent(&general, theory)? {
            return Ok(Some(general));
        }
        let Some(mut best) = self.consistent(&clause, theory)? else { return Ok(None) };
        for place in 0..clause.literals.len() {
            for number in 0..MAX_SUBTERMS {
                let (atom, mut count) = (clause.literals[place].atom, 0..);
                if !subterms(&self.heap, atom)
                    .nth(number)
                    .is_some_and(|term| self.heap.is_ground(term))
                {
                    continue;
                }
                let mut general = clause.clone();
                general.literals[place].atom = replace(&mut self.heap, atom, |heap, _| {
                    (count.next() == Some(number)).then(|| heap.new_var())
                });
                if let Some(record) = self.consistent(&general, theory)? {
                    (clause, best) = (general, record);
                }
            }
        }
        Ok(Some(best))
    }

    fn consistent(&mut self, clause: &Clause, theory: &Theory) -> Result<Option<Record>> {
        let clause = clause.to_record(&mut self.heap, Form::Rule);
        Ok(self.proves_no_negative(&theory.with([clause.clone()]))?.then_some(clause))
    }
}

/// The clause of a head and facts, with a variable for each term that it repeats.
fn link(heap: &mut Heap, atoms: &[Cell]) -> Clause {
    let mut atoms = atoms.to_vec();
    loop {
        let terms: Vec<Cell> = atoms
            .iter()
            .flat_map(|&atom| subterms(heap, atom))
            .filter(|&term| heap.is_ground(term))
            .collect();
        let is_repeated = |&(place, &term): &(usize, &Cell)| {
            terms[..place].iter().any(|&other| heap.identical(other, term))
        };
        let Some((_, &term)) =
            terms.iter().enumerate().filter(is_repeated).max_by_key(|(_, term)| size(heap, **term))
        else {
            break;
        };
        let variable = heap.new_var();
        atoms.iter_mut().for_each(|atom| {
            *atom =
                replace(heap, *atom, |heap, part| heap.identical(part, term).then_some(variable))
        });
    }
    // Each goal comes after one that it shares a variable with, so that it is a look-up.
    for place in 1..atoms.len() {
        let known: Vec<Cell> =
            atoms[..place].iter().flat_map(|&atom| heap.variables(atom)).collect();
        let next = atoms[place..]
            .iter()
            .position(|&atom| heap.subterms(atom).any(|term| known.contains(&term)));
        atoms[place..=place + next.unwrap_or(0)].rotate_right(1);
    }
    Clause::definite(atoms[0], atoms[1..].iter().copied())
}

fn truncate_all(heap: &mut Heap, clause: &Clause) -> Clause {
    let mut general = clause.clone();
    for literal in &mut general.literals {
        literal.atom =
            replace(heap, literal.atom, |heap, term| heap.is_ground(term).then(|| heap.new_var()));
    }
    general
}
