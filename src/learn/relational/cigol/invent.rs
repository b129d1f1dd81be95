//! Compressing a theory. Intra-construction invents a predicate for what some clauses do not have
//! in common; absorption uses it in other clauses, and identification gives it more cases.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{Cigol, clause_cost};
use crate::learn::relational::logic::{Clause, Form, Literal, Matcher, lgg_in_step};
use crate::learn::relational::proof::Theory;
use crate::term::{Atom, Cell, Error, Functor, Record, Result};

/// How many common parts are tried for each invention.
const MAX_COMMON_PARTS: usize = 200;

impl Cigol<'_, '_> {
    /// Invents predicates for as long as the theory gets smaller.
    pub(super) fn compress(&mut self, mut theory: Theory) -> Result<Theory> {
        let proved = self.proved(&theory, &self.examples.positive_set())?;
        let (Some(proved), top) = (proved, self.heap.mark()) else { return Ok(theory) };
        loop {
            self.heap.release(top);
            let (clauses, name) = (self.clauses(&theory)?, self.new_name(&theory));
            let mut options = Vec::new();
            for common in self.common_parts(&clauses) {
                let Some(built) = self.intra_construct(&clauses, &common, name)? else { continue };
                let settled = self.settle(built, &proved)?;
                options.push((self.size(&settled)?, settled));
            }
            options.sort_by_key(|option| option.0);
            let (before, mut chosen) = (self.size(&theory)?, None);
            for (size, option) in options.into_iter().filter(|option| option.0 < before) {
                let Some(named) = self.approved(&theory, option, name)? else { continue };
                let text: String =
                    named.0.iter().map(|clause| self.task.clause_text(clause)).collect();
                let change = format!("from {before} symbols to {size}");
                self.run.explain(|| {
                    format!("Inventing a predicate takes the theory {change}:\n{text}")
                });
                chosen = Some(named);
                break;
            }
            let Some(smaller) = chosen else { return Ok(theory) };
            theory = smaller;
        }
    }

    /// What two or more of the target's clauses may share: all but one literal, or their shape.
    fn common_parts(&mut self, clauses: &[Clause]) -> Vec<Clause> {
        let own: Vec<&Clause> =
            clauses.iter().filter(|clause| self.functor(clause) == self.task.target).collect();
        let (heap, mut parts, mut seen) = (&mut self.heap, Vec::new(), FxHashSet::default());
        for (number, clause) in own.iter().enumerate().take(MAX_COMMON_PARTS) {
            let mut found: Vec<Clause> = (1..clause.literals.len())
                .rev()
                .map(|place| clause.without(place).copy(heap))
                .collect();
            found.extend(own[..number].iter().filter_map(|other| lgg_in_step(heap, other, clause)));
            parts.extend(
                found.into_iter().filter(|part| seen.insert(part.to_record(heap, Form::Rule))),
            );
        }
        parts.truncate(MAX_COMMON_PARTS);
        parts
    }

    /// From p :- A, B and p :- A, C to p :- A, q with q :- B and q :- C.
    fn intra_construct(
        &mut self,
        clauses: &[Clause],
        common: &Clause,
        name: Atom,
    ) -> Result<Option<Vec<Clause>>> {
        let variables = common.variables(&mut self.heap);
        let tuple = self.heap.compound(name, &variables);
        let (mut cases, mut others) = (Vec::new(), Vec::new());
        for clause in clauses {
            match self.rest_after(common, clause, tuple)? {
                Some(case) => cases.push(case),
                None => others.push(clause.clone()),
            }
        }
        // An argument is needed if some case says anything about it.
        let heap = &mut self.heap;
        let matters = |index: usize, case: &Clause| {
            let arg = heap.deref(heap.args(case.literals[0].atom)[index]);
            !arg.is_var()
                || case
                    .literals
                    .iter()
                    .flat_map(|literal| heap.subterms(literal.atom))
                    .filter(|&term| term == arg)
                    .count()
                    > 1
        };
        let mut needed: Vec<usize> = (0..variables.len())
            .filter(|&index| cases.iter().any(|case| matters(index, case)))
            .collect();
        if cases.len() < 2 || needed.is_empty() {
            return Ok(None);
        }
        // The arguments come in the order in which the first case's body has them.
        let body: Vec<Cell> =
            cases[0].atoms(false).into_iter().flat_map(|atom| heap.variables(atom)).collect();
        needed.sort_by_key(|&index| {
            body.iter().position(|&variable| {
                variable == heap.deref(heap.args(cases[0].literals[0].atom)[index])
            })
        });
        let mut narrowed = |atom: Cell| {
            let args: Vec<Cell> = needed.iter().map(|&index| heap.args(atom)[index]).collect();
            heap.compound(name, &args)
        };
        cases.iter_mut().for_each(|case| case.literals[0].atom = narrowed(case.literals[0].atom));
        let mut caller = common.clone();
        caller.literals.push(Literal { is_positive: false, atom: narrowed(tuple) });
        Ok(Some([others, vec![caller], cases].concat()))
    }

    /// If `part` matches into `clause`: `head` under that match, with the other literals as body.
    fn rest_after(&mut self, part: &Clause, clause: &Clause, head: Cell) -> Result<Option<Clause>> {
        let mut found = None;
        Matcher::new(&mut self.heap, clause, &self.run.monitor).each(
            &mut self.heap,
            part,
            &mut |heap, matched| {
                let rest = (0..clause.literals.len()).filter(|place| !matched.contains(place));
                found = Some(
                    Clause::definite(head, rest.map(|place| clause.literals[place].atom))
                        .copy(heap),
                );
                Ok(false)
            },
        )?;
        Ok(found)
    }

    /// From q :- A and p :- A, B to p :- q, B, in each way.
    fn absorb(&mut self, definition: &Clause, clause: &Clause) -> Result<Vec<Clause>> {
        let (body, mut found) = (definition.without(0), Vec::new());
        Matcher::new(&mut self.heap, clause, &self.run.monitor).each(
            &mut self.heap,
            &body,
            &mut |heap, matched| {
                let first = matched.iter().min();
                let kept = (0..clause.literals.len())
                    .filter(|place| !matched.contains(place) || Some(place) == first);
                let literal = |place| {
                    if Some(&place) == first {
                        definition.literals[0].complement()
                    } else {
                        clause.literals[place]
                    }
                };
                found.extend(
                    first.map(|_| Clause { literals: kept.map(literal).collect() }.copy(heap)),
                );
                Ok(found.len() < MAX_COMMON_PARTS)
            },
        )?;
        Ok(found)
    }

    /// From p :- A, q and p :- A, B to q :- B, for each q that was invented.
    fn identify(&mut self, caller: &Clause, clause: &Clause) -> Result<Vec<Clause>> {
        let mut found = Vec::new();
        for (place, call) in caller.literals.iter().enumerate().skip(1) {
            if self.heap.functor(call.atom).is_some_and(|functor| self.is_invented(functor)) {
                found.extend(self.rest_after(&caller.without(place), clause, call.atom)?);
            }
        }
        Ok(found)
    }

    /// Absorbs and identifies wherever the examples allow, and drops what that makes redundant.
    fn settle(&mut self, mut clauses: Vec<Clause>, positives: &FixedBitSet) -> Result<Theory> {
        let count = clauses.len();
        for (place, other) in
            (0..count).flat_map(|place| (0..count).map(move |other| (place, other)))
        {
            // Each change uses up a literal that the other clause matches, so this ends.
            while place != other && self.functor(&clauses[place]) == self.task.target {
                let (clause, other) = (clauses[place].clone(), clauses[other].copy(&mut self.heap));
                let changes = if self.is_invented(self.functor(&other)) {
                    self.absorb(&other, &clause)?
                } else {
                    self.identify(&other, &clause)?
                };
                let mut is_changed = false;
                for change in changes
                    .into_iter()
                    .filter(|change| change.literals.len() <= clause.literals.len())
                {
                    clauses[place] = change;
                    let theory = self.theory(&clauses);
                    is_changed = self.proves_no_negative(&theory)?
                        && self
                            .proved(&theory, positives)?
                            .is_some_and(|still| positives.is_subset(&still));
                    if is_changed {
                        break;
                    }
                }
                if !is_changed {
                    clauses[place] = clause;
                    break;
                }
            }
        }
        clauses.sort_by_key(|clause| self.functor(clause) != self.task.target);
        let theory = self.theory(&clauses);
        self.prover.without_redundant(theory, self.examples.positives(), true)
    }

    /// The new theory under the oracle's name for `invented`, if it accepts the new clauses.
    fn approved(&mut self, old: &Theory, new: Theory, invented: Atom) -> Result<Option<Theory>> {
        let mut clauses = self.clauses(&new)?;
        let definition: Vec<Clause> = clauses
            .iter()
            .filter(|clause| self.functor(clause).name == invented)
            .cloned()
            .collect();
        let (arity, definition) = (
            definition.first().map_or(0, |clause| self.functor(clause).arity),
            self.theory(&definition),
        );
        if let Some(name) =
            self.oracle.name(self.prover, &definition)?.filter(|&name| name != invented)
        {
            if self.is_taken(Functor::new(name, arity), old) {
                return Err(Error::permission("invent", "predicate", name.into())
                    .because(format!("{name}/{arity} is already defined")));
            }
            for literal in clauses.iter_mut().flat_map(|clause| &mut clause.literals) {
                if self.heap.functor(literal.atom) == Some(Functor::new(invented, arity)) {
                    let args = self.heap.args(literal.atom).to_vec();
                    literal.atom = self.heap.compound(name, &args);
                }
            }
        }
        let named = self.theory(&clauses);
        for (clause, record) in clauses.iter().zip(&named.0) {
            if self.functor(clause) == self.task.target
                && !old.0.contains(record)
                && !self.oracle.accepts(self.prover, record)?
            {
                return Ok(None);
            }
        }
        Ok(Some(named))
    }

    /// The target's name with the first number that no predicate of any arity has.
    fn new_name(&mut self, theory: &Theory) -> Atom {
        let (target, mut number) = (self.task.target, 0);
        loop {
            number += 1;
            let name = Atom::new(&format!("{}_{number}", target.name));
            if !(0..=MAX_COMMON_PARTS).any(|arity| self.is_taken(Functor::new(name, arity), theory))
            {
                return name;
            }
        }
    }

    fn is_taken(&mut self, functor: Functor, theory: &Theory) -> bool {
        let is_defined = self.prover.driver.parts().1.lookup(functor).is_some();
        (is_defined && !self.task.replaces.contains(&functor))
            || theory.predicates().contains(&functor)
    }

    fn is_invented(&self, functor: Functor) -> bool {
        functor != self.task.target && !self.task.background.contains(&functor)
    }

    fn functor(&self, clause: &Clause) -> Functor {
        self.heap.functor(clause.literals[0].atom).unwrap_or(self.task.target)
    }

    fn clauses(&mut self, theory: &Theory) -> Result<Vec<Clause>> {
        theory
            .load(&mut self.heap)
            .into_iter()
            .map(|clause| Clause::read(&mut self.heap, clause))
            .collect()
    }

    fn theory(&mut self, clauses: &[Clause]) -> Theory {
        Theory(
            clauses
                .iter()
                .map(|clause| clause.to_record(&mut self.heap, Form::Rule))
                .collect::<Vec<Record>>(),
        )
    }

    fn size(&mut self, theory: &Theory) -> Result<usize> {
        theory
            .load(&mut self.heap)
            .into_iter()
            .map(|clause| clause_cost(&mut self.heap, clause))
            .sum()
    }
}
