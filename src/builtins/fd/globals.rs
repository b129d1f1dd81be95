//! The constraints on many variables. Their first operand is `[IsShown|Goal]`, for the top level,
//! and their second has the variables as its arguments. Each says whether it is entailed.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::domain::{Domain, INF, SUP};
use super::exact::{Bound, Exact};
use super::store::{Outcome, Propagator, Store, require};
use crate::term::{Atom, Cell};

impl Store<'_> {
    fn members(&self, array: Cell) -> Vec<Cell> {
        self.heap.args(array).iter().map(|&term| self.heap.deref(term)).collect()
    }

    /// One variable of `all_different/1`, by its place, takes its value away from the others.
    pub fn propagate_different(&mut self, propagator: Propagator) -> Outcome<bool> {
        let [_, array, place] = propagator.first(self.heap);
        let addresses = array.arg_addresses(self.heap.cells());
        let own = addresses.start + place.int_value() as usize;
        let value = self.heap.deref(self.heap.cells()[own]);
        if value.is_var() {
            return Ok(false);
        }
        for address in addresses.filter(|&address| address != own) {
            let other = self.heap.deref(self.heap.cells()[address]);
            match value.as_int() {
                Some(small) if other.is_var() && INF < small && small < SUP => {
                    self.exclude(other, small)?
                }
                Some(_) if !other.is_var() => require(value != other)?,
                _ if other.is_var()
                    && let Some(big) = Bound::of_integer(self.heap, value) =>
                {
                    self.restrict_exactly(other, &Exact::all_but(&big))?
                }
                _ => require(!self.heap.identical(value, other))?,
            }
        }
        Ok(true)
    }

    /// Régin's algorithm: match each variable with a value, and keep only the values that some
    /// such matching uses. `propagate_different` has dealt with those that are fixed.
    pub fn propagate_distinct(&mut self, propagator: Propagator) -> Outcome<bool> {
        let mut open = self.members(propagator.first::<2>(self.heap)[1]);
        open.retain(|term| term.is_var());
        // A variable with more values than there are variables can always find one.
        let size = |&term: &Cell| self.size(term).unwrap_or(u64::MAX);
        if open.iter().all(|term| size(term) >= open.len() as u64) {
            return Ok(open.len() <= 1);
        }
        let (tight, loose): (Vec<Cell>, Vec<Cell>) =
            open.iter().partition(|it| size(it) <= open.len() as u64);
        let values: Vec<Vec<i64>> =
            tight.iter().map(|&it| self.domain(it).values().collect()).collect();
        let holders = matching(&values);
        require(holders.len() == tight.len())?;

        // One variable reaches another if it can take that one's value. The last node is "free".
        let free = tight.len();
        let edges = |values: &Vec<i64>| {
            let mut edges = FixedBitSet::with_capacity(free + 1);
            edges.extend(values.iter().map(|value| holders.get(value).copied().unwrap_or(free)));
            edges
        };
        let mut reaches: Vec<FixedBitSet> = values.iter().map(edges).collect();
        for through in 0..free {
            let further = reaches[through].clone();
            reaches.iter_mut().filter(|it| it[through]).for_each(|it| it.union_with(&further));
        }
        for (taker, values) in values.iter().enumerate() {
            for value in values {
                if holders.get(value).is_some_and(|&it| !reaches[it][free] && !reaches[it][taker]) {
                    self.exclude(tight[taker], *value)?;
                }
            }
        }
        for (&value, _) in holders.iter().filter(|&(_, &holder)| !reaches[holder][free]) {
            loose.iter().try_for_each(|&term| self.exclude(term, value))?;
        }
        Ok(false)
    }

    /// The other operands are the index, from 1, and the element there.
    pub fn propagate_element(&mut self, propagator: Propagator) -> Outcome<bool> {
        let [_, array, index, element] = propagator.first(self.heap);
        let members = self.members(array);
        self.bound(index, 1, members.len() as i64)?;
        let index = self.heap.deref(index);
        if let Some(index) = index.as_int() {
            return require(self.heap.unify(members[index as usize - 1], element)).map(|()| true);
        }
        let (wanted, mut places, mut values) = (self.domain(element), Vec::new(), Vec::new());
        for place in self.domain(index).values() {
            let shared =
                self.domain(self.heap.deref(members[place as usize - 1])).intersection(&wanted);
            places.extend((!shared.is_empty()).then_some((place, place)));
            values.extend(shared.0);
        }
        self.restrict(index, &Domain::of(places))?;
        self.restrict(element, &Domain::of(values)).map(|()| false)
    }

    /// The third operand has the rows that may still be the tuple, each a term of small integers.
    pub fn propagate_table(&mut self, propagator: Propagator) -> Outcome<bool> {
        let [_, array, table] = propagator.first(self.heap);
        let (tuple, mut rows) = (self.members(array), self.members(table));
        let value =
            |store: &Store, row, at: usize| store.heap.deref(store.heap.args(row)[at]).int_value();
        let count = rows.len();
        rows.retain(|&row| {
            tuple.iter().enumerate().all(|(at, &it)| self.contains(it, value(self, row, at)))
        });
        require(!rows.is_empty())?;
        for (at, &term) in tuple.iter().enumerate() {
            let column = rows.iter().map(|&row| value(self, row, at));
            self.restrict(term, &Domain::of(column.map(|value| (value, value))))?;
        }
        if 2 * rows.len() <= count {
            let fewer = self.heap.compound(Atom::DOMAIN, &rows);
            propagator.replace_operand(self.heap, 2, fewer);
        }
        Ok(rows.len() == 1)
    }

    /// No path of fixed successors may close before it has passed through every node.
    pub fn propagate_circuit(&mut self, propagator: Propagator) -> Outcome<bool> {
        let successors = self.members(propagator.first::<2>(self.heap)[1]);
        let count = successors.len();
        let next = |node: usize| {
            successors[node].as_int().map(|it| it as usize - 1).filter(|&it| it < count)
        };
        let mut is_entered = FixedBitSet::with_capacity(count);
        is_entered.extend((0..count).filter_map(next));
        let path = |start| std::iter::successors(Some(start), |&node| next(node)).take(count + 1);
        if is_entered.is_full() {
            return require(path(0).skip(1).position(|node| node == 0) == Some(count - 1))
                .map(|()| true);
        }
        let mut on_paths = 0;
        for start in is_entered.zeroes() {
            let (steps, end) = path(start).enumerate().last().unwrap_or((0, start));
            on_paths += steps + 1;
            if steps + 1 < count {
                self.exclude(successors[end], start as i64 + 1)?;
            }
        }
        require(on_paths == count).map(|()| false)
    }

    /// The operands are `Truth, X, Domain`.
    pub fn propagate_membership(&mut self, propagator: Propagator) -> Outcome<bool> {
        let [truth, term, domain] = propagator.first(self.heap);
        let inside = Domain::load(self.heap.args(domain));
        if let Some(truth) = truth.as_int() {
            let allowed = if truth == 1 { inside } else { inside.complement() };
            return self.restrict(term, &allowed).map(|()| true);
        }
        let own = self.domain(term);
        let shared = own.intersection(&inside);
        let (least, most) = (i64::from(shared == own), i64::from(!shared.is_empty()));
        self.bound(truth, least, most).map(|()| least == most)
    }
}

/// The variable that holds each value, in a matching that is complete if any is.
fn matching(values: &[Vec<i64>]) -> FxHashMap<i64, usize> {
    let (mut holders, mut held) = (FxHashMap::<i64, usize>::default(), vec![None; values.len()]);
    for start in 0..values.len() {
        // A breadth-first search for a free value. Each variable notes who wants its own.
        let (mut queue, mut wanted_by, mut next) = (vec![start], vec![None; values.len()], 0);
        let mut free = loop {
            let Some(&variable) = queue.get(next) else { return holders };
            next += 1;
            if let Some(&value) = values[variable].iter().find(|value| !holders.contains_key(value))
            {
                break Some((variable, value));
            }
            for holder in values[variable].iter().map(|value| holders[value]) {
                if wanted_by[holder].is_none() && holder != variable {
                    wanted_by[holder] = Some(variable);
                    queue.push(holder);
                }
            }
        };
        while let Some((variable, value)) = free {
            holders.insert(value, variable);
            free = wanted_by[variable].zip(held[variable].replace(value));
        }
    }
    holders
}
