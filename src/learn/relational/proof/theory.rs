//! Running clauses that are not in the database, on the real machine.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::Prover;
use crate::learn::host::Host;
use crate::learn::relational::problem::Example;
use crate::machine::solve;
use crate::program::NewClause;
use crate::term::{Cell, Error, Functor, Heap, Record, Result};

/// A whole proof may take this many times the inferences of one background call.
const CALLS_PER_PROOF: u64 = 50;

/// Clauses as terms. They hide whatever the database has for their predicates.
#[derive(Clone, Default, PartialEq)]
pub struct Theory(pub Vec<Record>);

#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Found,
    None,
    /// It looped or threw.
    Faulty,
}

impl Theory {
    /// The library predicate that runs one.
    pub fn interpreter() -> Functor {
        Functor::named("$prove_by", 4)
    }

    /// Checks a list of clauses.
    pub fn read(heap: &mut Heap, list: Cell) -> Result<Theory> {
        let clauses = heap.expect_list(list)?;
        clauses.iter().try_for_each(|&clause| NewClause::new(heap, clause).map(drop))?;
        Ok(Theory(clauses.into_iter().map(|clause| Record::new(heap, clause)).collect()))
    }

    /// The predicates that it defines, in order.
    pub fn predicates(&self) -> Vec<Functor> {
        let (heap, mut predicates) = (&mut Heap::default(), Vec::new());
        for clause in self.load(heap) {
            predicates
                .extend(head_functor(heap, clause).filter(|functor| !predicates.contains(functor)));
        }
        predicates
    }

    /// Puts it in the database, in place of what was learned and invented for `target` before.
    pub fn assert(&self, host: &mut dyn Host, target: Functor) -> Result<()> {
        let clauses = self.load(host.heap());
        let invented: Vec<Functor> =
            self.predicates().into_iter().filter(|&other| other != target).collect();
        if let Some(&protected) =
            invented.iter().find(|&&functor| host.program().is_protected(functor))
        {
            return Err(Error::permission(
                "modify",
                "static_procedure",
                host.heap().indicator(protected),
            ));
        }
        for &functor in [target].iter().chain(&invented) {
            let own: Vec<Cell> = clauses
                .iter()
                .copied()
                .filter(|&clause| head_functor(host.heap(), clause) == Some(functor))
                .collect();
            host.replace_learned(functor, &own)?;
        }
        let outdated = host.declarations().inventions_for(target);
        outdated.into_iter().filter(|old| !invented.contains(old)).for_each(|old| host.forget(old));
        let inventions = &mut host.declarations().inventions;
        inventions.retain(|pair| pair.0 != target);
        inventions.extend(invented.into_iter().map(|functor| (target, functor)));
        Ok(())
    }

    pub fn with(&self, clauses: impl IntoIterator<Item = Record>) -> Theory {
        Theory(self.0.iter().cloned().chain(clauses).collect())
    }

    pub fn load(&self, heap: &mut Heap) -> Vec<Cell> {
        self.0.iter().map(|clause| clause.load(heap)).collect()
    }
}

pub fn head_functor(heap: &Heap, clause: Cell) -> Option<Functor> {
    heap.functor(heap.head_and_body(clause)[0])
}

impl Prover<'_> {
    /// Drops each clause, the earliest first, without which the same positives are proved. Unless
    /// clauses `call_each_other`, only the positives that a clause itself covers are at stake.
    pub fn without_redundant(
        &mut self,
        mut theory: Theory,
        positives: &[Example],
        call_each_other: bool,
    ) -> Result<Theory> {
        let proved = call_each_other
            .then(|| self.covered(&theory, 0..theory.0.len(), positives))
            .transpose()?;
        let mut place = 0;
        while place < theory.0.len() {
            let at_stake = proved
                .clone()
                .map_or_else(|| self.covered(&theory, place..place + 1, positives), Ok)?;
            let clause = theory.0.remove(place);
            let task = self.task;
            let is_needed = self.with_theory(&theory, 0..theory.0.len(), false, |prove| {
                for number in at_stake.ones() {
                    if prove(&|heap| task.example_term(heap, &positives[number]))? != Proof::Found {
                        return Ok(true);
                    }
                }
                Ok(false)
            })?;
            if is_needed {
                theory.0.insert(place, clause);
                place += 1;
            }
        }
        Ok(theory)
    }

    /// Lends `work` a way to prove goals, each starting with one of the clauses numbered `first`.
    /// A fault is reported only if the theory `is_final`: candidates are expected to have some.
    pub fn with_theory<T>(
        &mut self,
        theory: &Theory,
        first: Range<usize>,
        is_final: bool,
        work: impl FnOnce(&mut dyn FnMut(&dyn Fn(&mut Heap) -> Cell) -> Result<Proof>) -> Result<T>,
    ) -> Result<T> {
        let limit = self.task.settings.inferences * if is_final { CALLS_PER_PROOF } else { 1 };
        let caller = Cell::from(if is_final { "unwatched" } else { "watched" });
        let heap = self.heap();
        let start = heap.mark();
        let clauses = theory.load(heap);
        let (first, all) = (heap.list(&clauses[first]), heap.list(&clauses));
        let top = heap.mark();
        let outcome = work(&mut |build| {
            let heap = self.heap();
            heap.release(top);
            let goal = build(heap);
            let query = heap.compound(Theory::interpreter().name, &[goal, first, all, caller]);
            match solve(self.driver, query, Some(limit), |_| Ok(false)) {
                Ok(found) => Ok(if found { Proof::Found } else { Proof::None }),
                Err(error) => self.excuse(error, is_final.then_some(goal)).map(|()| Proof::Faulty),
            }
        });
        self.heap().release(start);
        outcome
    }

    /// The examples that a finished theory proves, starting with one of the clauses `first`.
    pub fn covered(
        &mut self,
        theory: &Theory,
        first: Range<usize>,
        examples: &[Example],
    ) -> Result<FixedBitSet> {
        let task = self.task;
        self.with_theory(theory, first, true, |prove| {
            let mut covered = FixedBitSet::with_capacity(examples.len());
            for (number, example) in examples.iter().enumerate() {
                covered
                    .set(number, prove(&|heap| task.example_term(heap, example))? == Proof::Found);
            }
            Ok(covered)
        })
    }

    /// Those of the examples `among` that a candidate theory proves. `None` as soon as a proof is
    /// faulty, or more than `most` are proved.
    pub fn try_theory(
        &mut self,
        theory: &Theory,
        examples: &[Example],
        among: impl Iterator<Item = usize>,
        most: usize,
    ) -> Result<Option<Vec<usize>>> {
        let task = self.task;
        self.with_theory(theory, 0..theory.0.len(), false, |prove| {
            let mut proved = Vec::new();
            for number in among {
                match prove(&|heap| task.example_term(heap, &examples[number]))? {
                    Proof::Found if proved.len() < most => proved.push(number),
                    Proof::None => {}
                    _ => return Ok(None),
                }
            }
            Ok(Some(proved))
        })
    }
}
