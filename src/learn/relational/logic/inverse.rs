//! Inverse resolution: C2 = (C − (C1 − {L1})θ1)θ2⁻¹ ∪ {¬L1θ1θ2⁻¹}.

use rustc_hash::FxHashSet;

use super::resolution::resolve_on;
use super::{Clause, Form, Literal, Matcher, replace, subsumes};
use crate::learn::monitor::Monitor;
use crate::term::{Cell, Error, Heap, Record, Result};

/// How many substitutions θ1 there may be, and how many clauses may be tried in vain in a row.
const MAX_TRIES: usize = 100_000;

/// One choice of L1 and θ1.
struct Step {
    /// The place of L1 in C1.
    resolved: usize,
    /// ¬L1θ1, and then the literals of C: those that C1 does not explain, and those that it does.
    clause: Clause,
    unexplained: usize,
}

struct Search<'a> {
    resolvent: &'a Clause,
    given: &'a Clause,
    monitor: &'a Monitor,
    form: Form,
    seen: FxHashSet<Record>,
    answers: Vec<Record>,
    tries: usize,
}

/// The first `count` clauses that resolve with `given` to make `resolvent`.
pub fn inverse_resolvents(
    heap: &mut Heap,
    resolvent: &Clause,
    given: &Clause,
    form: Form,
    count: usize,
    monitor: &Monitor,
) -> Result<Vec<Record>> {
    let mut search = Search {
        resolvent,
        given,
        monitor,
        form,
        seen: FxHashSet::default(),
        answers: Vec::new(),
        tries: 0,
    };
    let steps = search.steps(heap)?;
    // The shortest clauses come first, and then those that keep literals which C1 explains.
    for (step, may_keep) in [false, true]
        .into_iter()
        .flat_map(|may_keep| steps.iter().map(move |step| (step, may_keep)))
    {
        let (top, mut choices) = (heap.mark(), Choices::default());
        if !may_keep && search.answers.len() < count {
            let linked = search.linked(heap, step)?;
            search.offer(heap, step, &linked)?;
        }
        while search.answers.len() < count {
            heap.release(top);
            let clause = step.generalised(heap, may_keep, &mut choices);
            search.offer(heap, step, &clause)?;
            if !choices.advance() {
                break;
            }
        }
    }
    Ok(search.answers)
}

impl Search<'_> {
    /// Each L1 and θ1 with (C1 − {L1})θ1 ⊆ C, those that give a short definite clause first.
    fn steps(&mut self, heap: &mut Heap) -> Result<Vec<Step>> {
        let (resolvent, given, mut steps) = (self.resolvent, self.given, Vec::new());
        let matcher = Matcher::new(heap, resolvent, self.monitor);
        for (resolved, literal) in given.literals.iter().enumerate() {
            matcher.each(heap, &given.without(resolved), &mut |heap, matched| {
                let (explained, unexplained): (Vec<usize>, Vec<usize>) =
                    (0..resolvent.literals.len()).partition(|place| matched.contains(place));
                let rest =
                    unexplained.iter().chain(&explained).map(|&place| resolvent.literals[place]);
                let clause =
                    Clause { literals: [literal.complement()].into_iter().chain(rest).collect() }
                        .copy(heap);
                steps.push(Step { resolved, clause, unexplained: unexplained.len() });
                heap.reserve(0)?;
                self.count_try().map(|()| true)
            })?;
        }
        steps.sort_by_key(|step| (step.unexplained, step.shortest().head().is_none()));
        Ok(steps)
    }

    /// The shortest clause, with a variable for each term that links ¬L1 to another literal.
    fn linked(&self, heap: &mut Heap, step: &Step) -> Result<Clause> {
        let mut clause = step.shortest();
        let terms: Vec<Cell> =
            heap.subterms(clause.literals[0].atom).skip(1).filter(|term| !term.is_var()).collect();
        for term in terms {
            let has_term = |literal: &Literal| {
                heap.subterms(literal.atom).skip(1).any(|part| heap.identical(part, term))
            };
            if !has_term(&clause.literals[0]) || !clause.literals[1..].iter().any(has_term) {
                continue;
            }
            let (variable, mut general) = (heap.new_var(), clause.clone());
            for literal in &mut general.literals {
                literal.atom = replace(heap, literal.atom, |heap, part| {
                    heap.identical(part, term).then_some(variable)
                });
            }
            if self.resolves_back(heap, step, &general)? {
                clause = general;
            }
        }
        Ok(clause)
    }

    fn resolves_back(&self, heap: &mut Heap, step: &Step, clause: &Clause) -> Result<bool> {
        match resolve_on(heap, (self.given, step.resolved), (clause, 0)) {
            Some(back) => self.are_variants(heap, &back, self.resolvent),
            None => Ok(false),
        }
    }

    fn are_variants(&self, heap: &mut Heap, a: &Clause, b: &Clause) -> Result<bool> {
        let shape = |heap: &mut Heap, clause: &Clause| {
            (clause.literals.len(), clause.size(heap), clause.variables(heap).len())
        };
        Ok(shape(heap, a) == shape(heap, b)
            && subsumes(heap, a, b, self.monitor)?
            && subsumes(heap, b, a, self.monitor)?)
    }

    /// Makes an answer of a clause whose first literal is ¬L1, if it is right and new.
    fn offer(&mut self, heap: &mut Heap, step: &Step, clause: &Clause) -> Result<()> {
        self.count_try()?;
        let mut answer = Clause::new(heap, clause.literals.iter().copied());
        if !self.resolves_back(heap, step, &answer)? {
            return Ok(());
        }
        answer.literals.rotate_left(1);
        let mut sorted = answer.clone();
        sorted.literals.sort_by(|a, b| {
            a.is_positive.cmp(&b.is_positive).then_with(|| heap.compare_shapes(a.atom, b.atom))
        });
        if self.seen.insert(sorted.to_record(heap, Form::List)) {
            self.answers.push(answer.to_record(heap, self.form));
            self.tries = 0;
        }
        Ok(())
    }

    fn count_try(&mut self) -> Result<()> {
        self.tries += 1;
        if self.tries > MAX_TRIES {
            return Err(Error::resource("inverse_substitutions")
                .because(format!("{MAX_TRIES} were tried without a new answer")));
        }
        self.monitor.check()
    }
}

impl Step {
    fn shortest(&self) -> Clause {
        Clause { literals: self.clause.literals[..=self.unexplained].to_vec() }
    }

    /// The clause under the inverse substitution that `choices` picks. Resolution binds only the
    /// variables of ¬L1, so only there may a term become a new one.
    fn generalised(&self, heap: &mut Heap, may_keep: bool, choices: &mut Choices) -> Clause {
        let mut clause = self.shortest();
        let explained = self.clause.literals[1 + self.unexplained..].iter();
        clause.literals.extend(explained.filter(|_| may_keep && choices.pick(2) == 0));
        let mut variables: Vec<(Cell, Cell)> = Vec::new();
        for (place, literal) in clause.literals.iter_mut().enumerate() {
            literal.atom = replace(heap, literal.atom, |heap, term| {
                let old: Vec<Cell> = variables
                    .iter()
                    .filter(|old| heap.identical(old.0, term))
                    .map(|old| old.1)
                    .collect();
                match choices.pick(1 + old.len() + usize::from(place == 0)) {
                    0 => None,
                    choice if choice <= old.len() => Some(old[choice - 1]),
                    _ => {
                        variables.push((term, heap.new_var()));
                        variables.last().map(|new| new.1)
                    }
                }
            });
        }
        clause
    }
}

/// An odometer over the choices that a procedure makes: each run of it takes the next path.
#[derive(Default)]
struct Choices {
    /// What was chosen, and out of how many.
    path: Vec<(usize, usize)>,
    next: usize,
}

impl Choices {
    fn pick(&mut self, among: usize) -> usize {
        if self.next == self.path.len() {
            self.path.push((0, among));
        }
        self.next += 1;
        self.path[self.next - 1].0
    }

    fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((chosen, among)) = self.path.pop() {
            if chosen + 1 < among {
                self.path.push((chosen + 1, among));
                return true;
            }
        }
        false
    }
}
