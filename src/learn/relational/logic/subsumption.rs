//! θ-subsumption: substitutions that make one clause a subset of another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Clause, Literal};
use crate::learn::monitor::Monitor;
use crate::term::{Cell, Heap, Result};

/// Matches clauses into one `specific` clause, whose variables count as constants.
pub struct Matcher<'a> {
    specific: &'a Clause,
    rigid: FxHashSet<Cell>,
    monitor: &'a Monitor,
}

/// An atom that is yet to be matched, and the literals that it may still match.
type Open = (Cell, Vec<usize>);

impl<'a> Matcher<'a> {
    pub fn new(heap: &mut Heap, specific: &'a Clause, monitor: &'a Monitor) -> Matcher<'a> {
        Matcher { specific, rigid: specific.variables(heap).into_iter().collect(), monitor }
    }

    /// Calls `visit` while each substitution holds, with the places of the literals that were
    /// matched, for as long as it returns `true`. `general` shares no variable with the specific.
    pub fn each(
        &self,
        heap: &mut Heap,
        general: &Clause,
        visit: &mut dyn FnMut(&mut Heap, &[usize]) -> Result<bool>,
    ) -> Result<()> {
        self.enumerate(heap, self.open(general), &mut Vec::new(), visit).map(drop)
    }

    fn open(&self, general: &Clause) -> Vec<Open> {
        let alike = |literal: &Literal| {
            (0..self.specific.literals.len())
                .filter(|&place| self.specific.literals[place].is_positive == literal.is_positive)
                .collect()
        };
        general.literals.iter().map(|literal| (literal.atom, alike(literal))).collect()
    }

    fn enumerate(
        &self,
        heap: &mut Heap,
        mut open: Vec<Open>,
        matched: &mut Vec<usize>,
        visit: &mut dyn FnMut(&mut Heap, &[usize]) -> Result<bool>,
    ) -> Result<bool> {
        let Some((atom, places)) = self.take_tightest(heap, &mut open)? else {
            return visit(heap, matched);
        };
        for place in places {
            matched.push(place);
            let goes_on = heap.tentatively(|heap| {
                if self.bind(heap, atom, place) {
                    self.enumerate(heap, open.clone(), matched, visit)
                } else {
                    Ok(true)
                }
            });
            matched.pop();
            if !goes_on? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether there is any substitution. Atoms that share no free variable are matched apart.
    fn exists(&self, heap: &mut Heap, open: Vec<Open>) -> Result<bool> {
        'groups: for mut group in self.independent_groups(heap, open) {
            let Some((atom, places)) = self.take_tightest(heap, &mut group)? else { continue };
            for place in places {
                if heap.tentatively(|heap| {
                    if self.bind(heap, atom, place) {
                        self.exists(heap, group.clone())
                    } else {
                        Ok(false)
                    }
                })? {
                    continue 'groups;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn independent_groups(&self, heap: &Heap, open: Vec<Open>) -> Vec<Vec<Open>> {
        let free =
            |atom| heap.subterms(atom).filter(|cell| cell.is_var() && !self.rigid.contains(cell));
        let mut users: FxHashMap<Cell, Vec<usize>> = FxHashMap::default();
        for (number, &(atom, _)) in open.iter().enumerate() {
            free(atom).for_each(|variable| users.entry(variable).or_default().push(number));
        }
        let count = open.len();
        let mut open: Vec<Option<Open>> = open.into_iter().map(Some).collect();
        let group_of = |first| {
            let (mut pending, mut group) = (vec![first], Vec::new());
            while let Some(number) = pending.pop() {
                let Some(member): Option<Open> = Option::take(&mut open[number]) else { continue };
                pending.extend(
                    free(member.0).filter_map(|variable| users.remove(&variable)).flatten(),
                );
                group.push(member);
            }
            group
        };
        (0..count).map(group_of).filter(|group| !group.is_empty()).collect()
    }

    /// Removes the atom with the fewest matches left, or the first that has no choice.
    fn take_tightest(&self, heap: &mut Heap, open: &mut Vec<Open>) -> Result<Option<Open>> {
        self.monitor.check()?;
        let forced = open.iter_mut().position(|(atom, places)| {
            places.retain(|&place| heap.tentatively(|heap| self.bind(heap, *atom, place)));
            places.len() <= 1
        });
        Ok(forced
            .or_else(|| (0..open.len()).min_by_key(|&number| open[number].1.len()))
            .map(|number| open.remove(number)))
    }

    /// One-way unification of an atom with a literal of the specific clause.
    fn bind(&self, heap: &mut Heap, atom: Cell, place: usize) -> bool {
        let (mut next, mut pending) =
            (Some((atom, self.specific.literals[place].atom)), Vec::new());
        while let Some((general, specific)) = next.take().or_else(|| pending.pop()) {
            let general = heap.deref(general);
            if general.is_var() && !self.rigid.contains(&general) {
                heap.assign(general.address(), specific);
            } else if general.is_compound() && heap.functor(general) == heap.functor(specific) {
                pending.extend(
                    heap.args(general).iter().copied().zip(heap.args(specific).iter().copied()),
                );
            } else if general.is_compound() || !heap.identical(general, specific) {
                return false;
            }
        }
        true
    }
}

/// Whether some substitution makes `general` a subset of `specific`.
pub fn subsumes(
    heap: &mut Heap,
    general: &Clause,
    specific: &Clause,
    monitor: &Monitor,
) -> Result<bool> {
    let top = heap.mark();
    let (general, matcher) = (general.copy(heap), Matcher::new(heap, specific, monitor));
    let holds = matcher.exists(heap, matcher.open(&general));
    heap.release(top);
    holds
}

/// Plotkin's reduction: the smallest subset of a clause that the clause subsumes.
pub fn reduce(heap: &mut Heap, mut clause: Clause, monitor: &Monitor) -> Result<Clause> {
    for place in (0..clause.literals.len()).rev() {
        let shorter = clause.without(place);
        if subsumes(heap, &clause, &shorter, monitor)? {
            clause = shorter;
        }
    }
    Ok(clause)
}
