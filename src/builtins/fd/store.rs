//! The constraint store, which lies on the heap, so that backtracking, copying and collection need
//! know nothing of it.
//!
//! A variable's attribute is `fd(Domain, OnValue, OnBounds, OnChange, Exact, Changes)`, with the
//! propagators that each event wakes, `[]` for no exact domain, and a count of its endless changes.
//! A propagator is `propagator(IsEntailed, IsQueued, Kind, Operands...)`.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::domain::{Domain, INF, SUP, hull, intervals, point, store_parts};
use super::exact::Exact;
use crate::term::{Atom, Cell, Error, Heap, Number, Tag};

/// After so many changes to endless domains in one go, each variable may have only so many more in
/// its life that wake anything. Otherwise `X #> Y, Y #> X, X #> 0` would go on for ever, and each
/// link of a growing chain would move all the others. The constraints still hold, and are checked as
/// values come.
const FREE_ENDLESS_CHANGES: usize = 100;
const MOST_ENDLESS_CHANGES_EACH: usize = 50;
/// Likewise for the runs of functions in one go, whose bounds may creep through a wide domain, as
/// in `X mod Y #> X`.
const FREE_FUNCTION_RUNS: usize = 1000;
const MOST_FUNCTION_RUNS_EACH: usize = 500;
/// Added to a propagator's kind while its operands may have bounds that a `Domain` cannot hold.
const OPEN: i64 = 16;
const EXACT_PLACE: usize = 5;
const CHANGES_PLACE: usize = 6;
const NO: Cell = Cell::int(0);
const YES: Cell = Cell::int(1);

pub enum Stop {
    /// The constraints cannot all hold.
    Inconsistent,
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Error(error)
    }
}

pub type Outcome<T = ()> = Result<T, Stop>;

pub fn require(holds: bool) -> Outcome {
    if holds { Ok(()) } else { Err(Stop::Inconsistent) }
}

/// What happens to a variable. Each is also those after it.
#[derive(Clone, Copy)]
pub enum Event {
    Value = 1,
    Bounds,
    Change,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Kind {
    Linear,
    Reified,
    ReifiedIn,
    Function,
    Different,
    Element,
    // These cost more, and wait until the others are done.
    Distinct,
    Table,
    Circuit,
}

#[derive(Clone, Copy)]
pub struct Propagator(pub Cell);

impl Propagator {
    #[inline]
    pub fn kind(self, heap: &Heap) -> Kind {
        use Kind::*;
        let all =
            [Linear, Reified, ReifiedIn, Function, Different, Element, Distinct, Table, Circuit];
        all[(heap.cells()[self.0.address() + 3].int_value() & (OPEN - 1)) as usize]
    }

    #[inline]
    pub fn is_open(self, heap: &Heap) -> bool {
        heap.cells()[self.0.address() + 3].int_value() >= OPEN
    }

    /// All its operands have small bounds, and will keep them.
    pub fn close(self, heap: &mut Heap) {
        heap.assign(self.0.address() + 3, Cell::count(self.kind(heap) as usize));
    }

    #[inline]
    pub fn operands(self, heap: &Heap) -> &[Cell] {
        &heap.cells()[self.0.arg_addresses(heap.cells())][3..]
    }

    /// The first operands, dereferenced.
    #[inline]
    pub fn first<const N: usize>(self, heap: &Heap) -> [Cell; N] {
        std::array::from_fn(|index| heap.deref(heap.cells()[self.0.address() + 4 + index]))
    }

    pub fn replace_operand(self, heap: &mut Heap, index: usize, operand: Cell) {
        heap.assign(self.0.address() + 4 + index, operand);
    }

    #[inline]
    pub fn is_entailed(self, heap: &Heap) -> bool {
        heap.cells()[self.0.address() + 1] == YES
    }

    /// It holds whatever comes, and need never run again.
    #[inline]
    pub fn entail(self, heap: &mut Heap) {
        heap.assign(self.0.address() + 1, YES);
    }

    /// No queue outlives its built-in, so this is not trailed.
    #[inline]
    fn set_queued(self, heap: &mut Heap, is_queued: Cell) {
        heap.fill(self.0.address() + 2, is_queued);
    }
}

pub struct Store<'a> {
    pub heap: &'a mut Heap,
    /// The cheap propagators that wait to run, and the costly.
    queues: [VecDeque<Propagator>; 2],
    endless_changes: usize,
    /// Whether one of those has woken anything since this was last cleared.
    pub has_woken_endless: bool,
    function_runs: usize,
    /// The runs of each function, once there have been too many in all.
    runs_of: FxHashMap<Cell, usize>,
}

/// Reading. A term here is dereferenced, and is an integer or has the attribute.
impl Store<'_> {
    pub fn new(heap: &mut Heap) -> Store<'_> {
        let (queues, endless_changes, has_woken_endless, function_runs, runs_of) =
            Default::default();
        Store { heap, queues, endless_changes, has_woken_endless, function_runs, runs_of }
    }

    #[inline(always)]
    pub fn attribute(&self, term: Cell) -> Option<Cell> {
        self.heap.attribute(term, Atom::CLPFD)
    }

    #[inline]
    pub fn stored_exact(&self, attribute: Cell) -> Option<Cell> {
        Some(self.heap.cells()[attribute.address() + EXACT_PLACE]).filter(|&it| it != Cell::NIL)
    }

    #[inline(always)]
    fn stored_domain(&self, attribute: Cell) -> Cell {
        self.heap.cells()[attribute.address() + 1]
    }

    #[inline(always)]
    pub fn intervals(&self, attribute: Cell) -> &[Cell] {
        let (cells, start) = (self.heap.cells(), self.stored_domain(attribute).address());
        &cells[start + 1..][..cells[start].functor().arity]
    }

    /// The hook of a variable just bound may not have run yet, so it can be anything.
    #[inline(always)]
    pub fn bounds(&self, term: Cell) -> (i64, i64) {
        if let Some(value) = term.as_int() {
            return (value, value);
        }
        let own = self.attribute(term).and_then(|attribute| hull(self.intervals(attribute)));
        own.unwrap_or_else(|| point(self.heap, term).map_or((INF, SUP), |value| (value, value)))
    }

    #[inline(always)]
    pub fn domain(&self, term: Cell) -> Domain {
        match self.attribute(term) {
            Some(attribute) => Domain::load(self.intervals(attribute)),
            None => Domain::interval(self.bounds(term).0, self.bounds(term).1),
        }
    }

    #[inline(always)]
    pub fn contains(&self, term: Cell, value: i64) -> bool {
        let Some(attribute) = self.attribute(term) else {
            let (low, high) = self.bounds(term);
            return low <= value && value <= high;
        };
        let mut intervals = self.intervals(attribute).chunks_exact(2);
        intervals.find(|it| value <= it[1].int_value()).is_some_and(|it| it[0].int_value() <= value)
    }

    /// The number of values, unless there is no end to them.
    #[inline]
    pub fn size(&self, term: Cell) -> Option<u64> {
        let Some(attribute) = self.attribute(term) else { return (!term.is_var()).then_some(1) };
        let (low, high) = hull(self.intervals(attribute))?;
        let size =
            intervals(self.intervals(attribute)).map(|(from, to)| to.abs_diff(from) + 1).sum();
        (low > INF && high < SUP).then_some(size)
    }

    /// Whether any propagator has ever waited on a variable.
    pub fn is_subscribed(&self, term: Cell) -> bool {
        self.attribute(term).is_some_and(|it| self.heap.args(it)[1..4] != [Cell::NIL; 3])
    }

    /// The propagators that still wait on a variable.
    pub fn propagators(&self, term: Cell) -> Vec<Propagator> {
        let lists = self.attribute(term).map_or(&[][..], |it| &self.heap.args(it)[1..4]);
        let all = lists.iter().flat_map(|&list| self.heap.elements(list)).map(Propagator);
        all.filter(|propagator| !propagator.is_entailed(self.heap)).collect()
    }
}

/// Changing.
impl Store<'_> {
    /// Makes sure that a term is an integer or has the attribute, and gives it dereferenced.
    #[inline(always)]
    pub fn declare(&mut self, term: Cell) -> Outcome<Cell> {
        let term = self.heap.deref(term);
        if term.is(Tag::Int) || self.attribute(term).is_some() {
            return Ok(term);
        }
        self.declare_new(term)
    }

    fn declare_new(&mut self, term: Cell) -> Outcome<Cell> {
        if !term.is_var() {
            point(self.heap, term).ok_or_else(|| Error::type_error("integer", term))?;
        } else {
            let domain = Domain::interval(INF, SUP).store(self.heap);
            let attribute = self.heap.compound(
                Atom::FD,
                &[domain, Cell::NIL, Cell::NIL, Cell::NIL, Cell::NIL, Cell::int(0)],
            );
            self.heap.put_attribute(term, Atom::CLPFD, attribute);
        }
        Ok(self.heap.deref(term))
    }

    /// A term that is about to lose a value, which only a variable can, and its attribute.
    #[inline(always)]
    fn narrowable(&mut self, term: Cell) -> Outcome<(Cell, Cell)> {
        if let Some(attribute) = self.attribute(term) {
            return Ok((term, attribute));
        }
        let term = self.declare(term)?;
        Ok((term, self.attribute(term).ok_or(Stop::Inconsistent)?))
    }

    /// Keeps the values from `low` to `high`.
    pub fn bound(&mut self, term: Cell, low: i64, high: i64) -> Outcome {
        let term = self.heap.deref(term);
        let (least, most) = self.bounds(term);
        if low <= least && most <= high {
            return Ok(());
        }
        let (term, attribute) = self.narrowable(term)?;
        let old = self.stored_domain(attribute);
        let domain = store_parts(self.heap, old, |from, to| [(from.max(low), to.min(high))]);
        self.shrink(term, attribute, domain)
    }

    pub fn restrict(&mut self, term: Cell, allowed: &Domain) -> Outcome {
        let term = self.declare(term)?;
        let Some(attribute) = self.attribute(term) else {
            let (value, _) = self.bounds(term);
            return require(allowed.meets(value, value));
        };
        let old = self.stored_domain(attribute);
        if allowed.covers(intervals(self.intervals(attribute))) {
            return Ok(());
        }
        let domain = allowed.store_intersection(self.heap, old);
        self.shrink(term, attribute, domain)
    }

    /// Takes away a value, unless that point stands for many.
    #[inline(always)]
    pub fn exclude(&mut self, term: Cell, value: i64) -> Outcome {
        let term = self.heap.deref(term);
        if value == INF || value == SUP || !self.contains(term, value) {
            return Ok(());
        }
        self.remove(term, value)
    }

    fn remove(&mut self, term: Cell, value: i64) -> Outcome {
        let (term, attribute) = self.narrowable(term)?;
        let sides = |from: i64, to: i64| [(from, to.min(value - 1)), (from.max(value + 1), to)];
        let old = self.stored_domain(attribute);
        let domain = store_parts(self.heap, old, sides);
        self.shrink(term, attribute, domain)
    }

    /// Gives a variable a stored domain that is strictly smaller.
    #[inline(always)]
    fn shrink(&mut self, term: Cell, attribute: Cell, domain: Cell) -> Outcome {
        let (low, high) = hull(self.heap.args(domain)).ok_or(Stop::Inconsistent)?;
        let is_endless = low == INF || high == SUP;
        if low == high && !is_endless {
            self.bind(term, attribute, Cell::int(low));
            return Ok(());
        }
        if low == high
            && let Some(value) = self.only_big_value(attribute, low)
        {
            return self.fix(term, &value);
        }
        let keeps_bounds = hull(self.intervals(attribute)) == Some((low, high));
        self.heap.assign(attribute.address() + 1, domain);
        if !is_endless || self.may_wake_endless(attribute, 1) {
            self.wake(attribute, if keeps_bounds { Event::Change } else { Event::Bounds });
        }
        Ok(())
    }

    #[cold]
    fn only_big_value(&self, attribute: Cell, end: i64) -> Option<Number> {
        let beyond = Exact::widened(&Domain::interval(end, end));
        self.exact_in(attribute).intersection(&beyond).only_value().map(|it| it.clone().into())
    }

    /// Gives a variable smaller domains of both kinds, which leave it more than one value.
    pub fn replace_domains(
        &mut self,
        attribute: Cell,
        domain: &Domain,
        exact: Cell,
        endless_cost: Option<usize>,
    ) {
        let stored = domain.store(self.heap);
        self.heap.assign(attribute.address() + 1, stored);
        self.heap.assign(attribute.address() + EXACT_PLACE, exact);
        if endless_cost.is_none_or(|cost| self.may_wake_endless(attribute, cost)) {
            self.wake(attribute, Event::Bounds);
        }
    }

    /// Counts a change that leaves a domain endless.
    fn may_wake_endless(&mut self, attribute: Cell, cost: usize) -> bool {
        self.endless_changes += cost;
        let may_wake = self.endless_changes <= FREE_ENDLESS_CHANGES || {
            let address = attribute.address() + CHANGES_PLACE;
            let own = self.heap.cells()[address].int_value() as usize + cost;
            self.heap.assign(address, Cell::count(own));
            own <= MOST_ENDLESS_CHANGES_EACH
        };
        self.has_woken_endless |= may_wake;
        may_wake
    }

    /// Counts a function's run, and says whether to skip it. One whose operands are known must run.
    #[inline]
    pub fn is_creeping(&mut self, function: Propagator) -> bool {
        self.function_runs += 1;
        self.function_runs > FREE_FUNCTION_RUNS && {
            let ([_, x, y], own) =
                (function.first(self.heap), self.runs_of.entry(function.0).or_default());
            *own += 1;
            *own > MOST_FUNCTION_RUNS_EACH && (x.is_var() || y.is_var())
        }
    }

    /// Makes a term equal to an integer of any size.
    pub fn fix(&mut self, term: Cell, number: &Number) -> Outcome {
        let (term, value) = (self.heap.deref(term), self.heap.number(number));
        let Some(attribute) = self.attribute(term) else {
            return require(self.heap.unify(term, value));
        };
        require(point(self.heap, value).is_some_and(|value| self.contains(term, value)))?;
        require(self.admits(attribute, number))?;
        self.bind(term, attribute, value);
        Ok(())
    }

    /// The machine need call no hook for a variable that has only this attribute.
    #[inline]
    fn bind(&mut self, variable: Cell, attribute: Cell, value: Cell) {
        if self.heap.args(self.heap.attributes(variable))[2] == Cell::NIL {
            self.heap.assign(variable.address(), value);
        } else {
            self.heap.unify(variable, value);
        }
        self.wake(attribute, Event::Value);
    }

    /// The hook: a variable with this attribute has been unified with `term`.
    pub fn unified(&mut self, attribute: Cell, term: Cell) -> Outcome {
        let term = self.declare(term)?;
        if let Some(other) = self.attribute(term) {
            self.wake(other, Event::Value);
            for place in 2..=4 {
                let own: Vec<Cell> =
                    self.heap.elements(self.heap.cells()[attribute.address() + place]).collect();
                let both =
                    self.heap.list_with_tail(own, self.heap.cells()[other.address() + place]);
                self.heap.assign(other.address() + place, both);
            }
        }
        self.wake(attribute, Event::Value);
        if self.stored_exact(attribute).is_some() {
            return self.restrict_exactly(term, &self.exact_in(attribute));
        }
        self.restrict(term, &Domain::load(self.intervals(attribute)))
    }

    /// Makes a propagator, and queues it.
    pub fn post(&mut self, kind: Kind, operands: &[Cell]) -> Propagator {
        let is_open = matches!(kind, Kind::Linear | Kind::Reified | Kind::Function | Kind::Element);
        let kind = Cell::int(kind as i64 + if is_open { OPEN } else { 0 });
        let args = [&[NO, NO, kind], operands].concat();
        let propagator = Propagator(self.heap.compound(Atom::PROPAGATOR, &args));
        self.enqueue(propagator);
        propagator
    }

    pub fn subscribe(&mut self, propagator: Propagator, term: Cell, event: Event) -> Outcome {
        let term = self.declare(term)?;
        if let Some(attribute) = self.attribute(term) {
            let address = attribute.address() + 1 + event as usize;
            let list = self.heap.cons(propagator.0, self.heap.cells()[address]);
            self.heap.assign(address, list);
        }
        Ok(())
    }

    #[inline]
    fn wake(&mut self, attribute: Cell, event: Event) {
        for place in event as usize..=Event::Change as usize {
            let mut list = self.heap.cells()[attribute.address() + 1 + place];
            while list != Cell::NIL {
                self.enqueue(Propagator(self.heap.cells()[list.address()]));
                list = self.heap.cells()[list.address() + 1];
            }
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, propagator: Propagator) {
        if self.heap.cells()[propagator.0.address() + 1..][..2] == [NO, NO] {
            propagator.set_queued(self.heap, YES);
            let is_costly = propagator.kind(self.heap) >= Kind::Distinct;
            self.queues[usize::from(is_costly)].push_back(propagator);
        }
    }

    #[inline(always)]
    pub fn dequeue(&mut self) -> Option<Propagator> {
        let propagator = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front())?;
        propagator.set_queued(self.heap, NO);
        Some(propagator)
    }

    /// Leaves the queue to a woken goal, so that the machine can collect garbage and see its limits.
    /// The steps so far are counted as inferences.
    pub fn pause(&mut self, steps: usize) -> Outcome {
        let variable = self.heap.new_var();
        self.heap.put_attribute(variable, "$steps".into(), Cell::count(steps));
        while let Some(propagator) = self.dequeue() {
            self.subscribe(propagator, variable, Event::Value)?;
        }
        require(self.heap.unify(variable, NO))
    }
}
