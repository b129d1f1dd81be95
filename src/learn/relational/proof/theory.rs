//! Running clauses that are not in the database, on the real machine.
//!
//! A finished theory is installed for a while, so that every call sees it. A worker cannot change
//! the program, so the candidates that it tries are run by an interpreter.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{Guard, Prover};
use crate::learn::host::Host;
use crate::learn::relational::problem::{Example, Task, add_new};
use crate::machine::solve;
use crate::program::{End, NewClause, Origin, Program, Tabling};
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Heap, Record, Result};

/// A whole proof may take this many times the inferences of one background call.
const CALLS_PER_PROOF: u64 = 50;

/// Clauses as terms, and `:- table Name/Arity` for those that need it. They hide whatever the
/// database has for their predicates.
#[derive(Clone, Default, PartialEq)]
pub struct Theory(pub Vec<Record>);

/// What `Theory::with_bridge` calls.
pub(super) const BRIDGE: &str = "$candidate";

/// Proves the goal that its argument builds.
pub type Prove<'a> = dyn FnMut(&dyn Fn(&mut Heap) -> Cell) -> Result<Proof> + 'a;

/// How much a proof by a theory may take, and whether its faults are reported.
#[derive(Clone, Copy, PartialEq)]
pub enum Rigour {
    /// Most candidates are wrong, and many loop.
    Candidate,
    /// As `Final`, but quiet.
    Finalist,
    Final,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Found,
    None,
    Threw,
    /// It passed the inference limit.
    Endless,
}

impl Theory {
    /// The library predicate that runs one.
    pub fn interpreter() -> Functor {
        Functor::named("$prove_by", 4)
    }

    /// If the task's examples are indirect, adds a clause by which the background's calls of the
    /// target run the candidate in hand.
    pub fn with_bridge(&self, task: &Task) -> Theory {
        let heap = &mut Heap::default();
        let head = heap.skeleton(task.target);
        let body = heap.compound(BRIDGE, &[head]);
        let clause = heap.clause(head, &[body]);
        self.with(task.is_indirect().then(|| Record::new(heap, clause)))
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
            let predicate = tabled_by(heap, clause).or_else(|| head_functor(heap, clause));
            predicates.extend(predicate.filter(|it| !predicates.contains(it)));
        }
        predicates
    }

    /// Whether the body of some clause has a literal of `functor`.
    pub fn calls(&self, functor: Functor) -> bool {
        let heap = &mut Heap::default();
        let bodies: Vec<Cell> =
            self.load(heap).iter().map(|&it| heap.head_and_body(it)[1]).collect();
        bodies.iter().any(|&body| heap.subterms(body).any(|it| heap.functor(it) == Some(functor)))
    }

    /// The clauses whose predicates pass.
    pub fn only(&self, is_kept: impl Fn(Functor) -> bool) -> Theory {
        let is_kept =
            |it: &&Record| Theory(vec![(*it).clone()]).predicates().into_iter().all(&is_kept);
        Theory(self.0.iter().filter(is_kept).cloned().collect())
    }

    /// The same clauses after a directive that tables `predicate`.
    pub fn tabled(self, predicate: Functor) -> Theory {
        let heap = &mut Heap::default();
        let indicator = heap.indicator(predicate);
        let goal = heap.compound("table", &[indicator]);
        let directive = heap.compound(Atom::NECK, &[goal]);
        Theory(vec![Record::new(heap, directive)]).with(self.0)
    }

    /// Its clauses, and the predicates that its directives table.
    pub fn without_directives(&self) -> (Theory, Vec<Functor>) {
        let (heap, mut clauses, mut tabled) = (&mut Heap::default(), Vec::new(), Vec::new());
        for record in &self.0 {
            let term = record.load(heap);
            match tabled_by(heap, term) {
                Some(predicate) => tabled.push(predicate),
                None => clauses.push(record.clone()),
            }
        }
        (Theory(clauses), tabled)
    }

    /// Runs `work` while its clauses are in the database, in place of what that has for their
    /// predicates and for `others`.
    pub fn while_installed<T>(
        &self,
        host: &mut dyn Host,
        others: &[Functor],
        work: impl FnOnce(&mut dyn Host) -> Result<T>,
    ) -> Result<T> {
        let mut functors = self.predicates();
        others.iter().for_each(|&other| add_new(&mut functors, other));
        let (heap, program, _) = host.parts_mut();
        if let Some(&protected) = functors.iter().find(|&&it| program.is_protected(it)) {
            return Err(Error::permission("modify", "static_procedure", heap.indicator(protected)));
        }
        let (clauses, tabled) = self.without_directives();
        let clauses = clauses.load(heap).into_iter().map(|clause| NewClause::new(heap, clause));
        let clauses = clauses.collect::<Result<Vec<_>>>()?;
        let hidden: Vec<_> = functors.iter().map(|&functor| program.hide(functor)).collect();
        for clause in clauses {
            let place = functors.iter().position(|&it| it == clause.functor).unwrap_or_default();
            program.add(hidden[place].id, clause, Origin::Learned, End::Back);
        }
        tabled.into_iter().for_each(|predicate| table(program, predicate));
        let outcome = work(host);
        hidden.into_iter().rev().for_each(|hidden| host.program().restore(hidden));
        outcome
    }

    pub fn with(&self, clauses: impl IntoIterator<Item = Record>) -> Theory {
        Theory(self.0.iter().cloned().chain(clauses).collect())
    }

    pub fn load(&self, heap: &mut Heap) -> Vec<Cell> {
        self.0.iter().map(|clause| clause.load(heap)).collect()
    }
}

fn tabled_by(heap: &Heap, directive: Cell) -> Option<Functor> {
    let [goal] = heap.match_compound(directive, Atom::NECK)?;
    let [indicator] = heap.match_compound(goal, "table")?;
    heap.expect_indicator(indicator).ok()
}

pub fn table(program: &mut Program, predicate: Functor) {
    let (id, modes) = (
        program.declare(program.learned_owner(predicate), predicate),
        Record::new(&Heap::default(), Cell::NIL),
    );
    program.set_tabling(id, Some(Tabling { moded: Vec::new(), modes }));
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
            let is_needed =
                self.with_theory(&theory, 0..theory.0.len(), Rigour::Candidate, |prove| {
                    for number in at_stake.ones() {
                        if prove(&|heap| task.example_term(heap, &positives[number]))?
                            != Proof::Found
                        {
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
    pub fn with_theory<T>(
        &mut self,
        theory: &Theory,
        first: Range<usize>,
        rigour: Rigour,
        work: impl FnOnce(&mut Prove) -> Result<T>,
    ) -> Result<T> {
        let (task, is_final) = (self.task, rigour == Rigour::Final);
        let calls = if rigour == Rigour::Candidate { 1 } else { CALLS_PER_PROOF };
        let limit = task.settings.inferences * calls;
        let caller = Cell::from(if rigour == Rigour::Candidate { "watched" } else { "unwatched" });
        let heap = self.heap();
        let start = heap.mark();
        let clauses = theory.load(heap);
        let (first, all) = (heap.list(&clauses[first]), heap.list(&clauses));
        let bridged = task.is_indirect().then(|| Record::new(heap, all));
        let top = heap.mark();
        let outcome = work(&mut |build| {
            let heap = self.heap();
            heap.release(top);
            let goal = build(heap);
            let query = match bridged {
                Some(_) => goal,
                None => heap.compound(Theory::interpreter().name, &[goal, first, all, caller]),
            };
            let before = self.driver.parts().0.limits.inferences();
            let guard = &mut Guard::new(self.driver, task, bridged.as_ref());
            let outcome = solve(guard, query, Some(limit), |_| Ok(false));
            self.inferences += self.driver.parts().0.limits.inferences() - before;
            match outcome {
                Ok(found) => Ok(if found { Proof::Found } else { Proof::None }),
                Err(error) => {
                    let is_endless = matches!(error.kind(), ErrorKind::OutOfInferences);
                    self.excuse(error, is_final.then_some(goal))?;
                    Ok(if is_endless { Proof::Endless } else { Proof::Threw })
                }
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
        self.with_theory(theory, first, Rigour::Final, |prove| {
            let mut covered = FixedBitSet::with_capacity(examples.len());
            for (number, example) in examples.iter().enumerate() {
                covered
                    .set(number, prove(&|heap| task.example_term(heap, example))? == Proof::Found);
            }
            Ok(covered)
        })
    }

    /// The examples that the installed theory proves, starting with `clause` if there is one.
    pub fn covered_as_installed(
        &mut self,
        clause: Option<&Record>,
        examples: &[Example],
    ) -> Result<FixedBitSet> {
        let (task, mut covered) = (self.task, FixedBitSet::with_capacity(examples.len()));
        let (limit, start) = (Some(task.settings.inferences * CALLS_PER_PROOF), self.heap().mark());
        for (number, example) in examples.iter().enumerate() {
            let heap = self.heap();
            let mut goal = task.example_term(heap, example);
            let atom = goal;
            if let Some(clause) = clause.map(|clause| clause.load(heap)) {
                let [head, body] = heap.head_and_body(clause);
                goal = if heap.unify(head, atom) { body } else { Atom::FALSE.into() };
            }
            match solve(&mut Guard::new(self.driver, task, None), goal, limit, |_| Ok(false)) {
                Ok(is_proved) => covered.set(number, is_proved),
                Err(error) => self.excuse(error, Some(atom))?,
            }
            self.heap().release(start);
        }
        Ok(covered)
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
        self.with_theory(theory, 0..theory.0.len(), Rigour::Candidate, |prove| {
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
