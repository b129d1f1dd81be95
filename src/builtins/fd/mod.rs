//! The solver under `library(clpfd)`, whose predicates are in `prelude/clpfd/`.

mod domain;
mod exact;
mod expressions;
mod functions;
mod globals;
mod linear;
mod store;
mod wide;

use super::Builtin;
use crate::term::{Atom, Cell, Error, Heap, Result};
use domain::{INF, SUP};
use exact::{Bound, Exact};
use store::{Event, Kind, Outcome, Stop, Store, require};

/// Propagation goes back to the machine after this many steps, or new cells.
const STEPS_AT_A_TIME: usize = 20_000;
const CELLS_AT_A_TIME: usize = 1 << 20;

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure("$fd_compare(+Name, ?Left, ?Right, ?Truth)", "", |heap, args| {
        let (name, truth) = (heap.expect_atom(args[0])?.text(), heap.deref(args[3]));
        solve(heap, |store| store.post_comparison(&name, [args[1], args[2]], truth))
    })
    .private(),
    Builtin::pure("$fd_in(+Terms, +Domain, ?Truth, -IsPosted)", "", post_membership).private(),
    Builtin::pure("$fd_global(+Name, +Goal, +Array, +More)", "", post_global).private(),
    Builtin::pure("$fd_unify(+Attribute, ?Term)", "", |heap, args| {
        solve(heap, |store| store.unified(store.heap.deref(args[0]), args[1]))
    })
    .private(),
    Builtin::pure("$fd_bound(?Term, +Low, +High)", "", |heap, args| {
        if let (Some(low), Some(high)) = (small(heap, args[1]), small(heap, args[2])) {
            return solve(heap, |store| store.bound(args[0], low, high));
        }
        let allowed = Exact::of([(integer(heap, args[1])?, integer(heap, args[2])?)]);
        solve(heap, |store| store.restrict_exactly(args[0], &allowed))
    })
    .private(),
    Builtin::pure("$fd_exclude(?Term, +Value)", "", |heap, args| {
        if let Some(value) = small(heap, args[1]) {
            return solve(heap, |store| store.exclude(args[0], value));
        }
        let allowed = Exact::all_but(&integer(heap, args[1])?);
        solve(heap, |store| store.restrict_exactly(args[0], &allowed))
    })
    .private(),
    Builtin::pure("$fd_bounds(?Term, -Least, -Most)", "", |heap, args| {
        let (term, store) = (heap.deref(args[0]), Store::new(heap));
        let (low, high) = match store.bounds(term) {
            (low, high) if INF < low && high < SUP => (Cell::int(low), Cell::int(high)),
            _ => {
                let domain = store.exact(term);
                (domain.hull().0.to_term(heap), domain.hull().1.to_term(heap))
            }
        };
        Ok(heap.unify(args[1], low) && heap.unify(args[2], high))
    })
    .private(),
    Builtin::pure("$fd_describe(?Term, -Domain, -Size, -Degree)", "", |heap, args| {
        let (term, store) = (heap.deref(args[0]), Store::new(heap));
        let (domain, degree) = (store.exact(term), Cell::count(store.propagators(term).len()));
        let (size, domain) = (domain.size().to_term(heap), domain.to_term(heap));
        Ok(heap.unify(args[1], domain) && heap.unify(args[2], size) && heap.unify(args[3], degree))
    })
    .private(),
    Builtin::pure("$fd_select(+Strategy, +Terms, -Open, -Variable)", "", select).private(),
    Builtin::pure("$fd_goals(+Variable, -Goals, ?Tail)", "", |heap, args| {
        let variable = heap.deref(args[0]);
        let goals = Store::new(heap).residual_goals(variable);
        let goals = heap.list_with_tail(goals, args[2]);
        Ok(heap.unify(args[1], goals))
    })
    .private(),
];

/// An integer that a `Domain` can hold.
#[inline]
fn small(heap: &Heap, term: Cell) -> Option<i64> {
    heap.deref(term).as_int().filter(|&value| INF < value && value < SUP)
}

fn integer(heap: &Heap, term: Cell) -> Result<Bound> {
    Bound::of_integer(heap, term).ok_or_else(|| heap.mismatch("integer", term))
}

/// Makes a change, and propagates it until nothing more follows.
#[inline]
fn solve(heap: &mut Heap, change: impl FnOnce(&mut Store) -> Outcome) -> Result<bool> {
    let mut store = Store::new(heap);
    let outcome = change(&mut store).and_then(|()| propagate(&mut store));
    while store.dequeue().is_some() {}
    match outcome {
        Ok(()) => Ok(true),
        Err(Stop::Inconsistent) => Ok(false),
        Err(Stop::Error(error)) => Err(error),
    }
}

/// Stops for the machine between steps, but not while it counts the changes of endless domains.
fn propagate(store: &mut Store) -> Outcome {
    while !propagate_some(store)? {
        if !std::mem::take(&mut store.has_woken_endless) {
            return store.pause(STEPS_AT_A_TIME);
        }
    }
    Ok(())
}

/// Says whether nothing more follows.
#[inline(always)]
fn propagate_some(store: &mut Store) -> Outcome<bool> {
    let full = store.heap.top() + CELLS_AT_A_TIME;
    for _ in 0..STEPS_AT_A_TIME {
        let Some(propagator) = store.dequeue() else { return Ok(true) };
        let is_entailed = match propagator.kind(store.heap) {
            _ if propagator.is_entailed(store.heap) => continue,
            Kind::Linear | Kind::Reified => store.propagate_linear(propagator)?,
            Kind::ReifiedIn => store.propagate_membership(propagator)?,
            Kind::Function if store.is_creeping(propagator) => continue,
            Kind::Function => store.propagate_function(propagator)?,
            Kind::Different => store.propagate_different(propagator)?,
            Kind::Element => store.propagate_element(propagator)?,
            Kind::Distinct => store.propagate_distinct(propagator)?,
            Kind::Table => store.propagate_table(propagator)?,
            Kind::Circuit => store.propagate_circuit(propagator)?,
        };
        if is_entailed || (propagator.is_open(store.heap) && store.propagate_wide(propagator)?) {
            propagator.entail(store.heap);
        } else if store.heap.top() > full {
            break;
        }
    }
    Ok(false)
}

/// The truth of a domain with a big bound is not posted.
fn post_membership(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (terms, truth) = (heap.expect_list(args[0])?, heap.deref(args[2]));
    let exact = Exact::parse(heap, args[1])?;
    let domain = exact.narrowed();
    let is_wide = Exact::widened(&domain) != exact;
    if is_wide && truth != Cell::int(1) {
        return Ok(heap.unify(args[3], false.into()));
    }
    let post = |store: &mut Store, term| {
        let term = store.declare(term)?;
        if is_wide {
            return store.restrict_exactly(term, &exact);
        } else if truth == Cell::int(1) {
            return store.restrict(term, &domain);
        }
        let stored = domain.store(store.heap);
        let propagator = store.post(Kind::ReifiedIn, &[truth, term, stored]);
        store.subscribe(propagator, truth, Event::Value)?;
        store.subscribe(propagator, term, Event::Change)
    };
    let is_consistent =
        solve(heap, |store| terms.into_iter().try_for_each(|term| post(store, term)))?;
    Ok(is_consistent && heap.unify(args[3], Cell::TRUE))
}

fn post_global(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (kind, event) = match heap.expect_atom(args[0])?.text().as_str() {
        "different" => (Kind::Different, Event::Value),
        "circuit" => (Kind::Circuit, Event::Value),
        "distinct" => (Kind::Distinct, Event::Change),
        "element" => (Kind::Element, Event::Change),
        _ => (Kind::Table, Event::Change),
    };
    let (members, more) = (heap.expect_list(args[2])?, heap.expect_list(args[3])?);
    let array = heap.compound(Atom::DOMAIN, &members);
    solve(heap, |store| {
        if kind == Kind::Different {
            return members.iter().enumerate().try_for_each(|(place, &member)| {
                let propagator = store.post(kind, &[args[1], array, Cell::count(place)]);
                store.subscribe(propagator, member, event)
            });
        }
        require(!members.is_empty() || kind != Kind::Element)?;
        let propagator = store.post(kind, &[&[args[1], array], &more[..]].concat());
        let watched = members.iter().chain(more.iter().filter(|_| kind == Kind::Element));
        watched.into_iter().try_for_each(|&term| store.subscribe(propagator, term, event))
    })
}

/// The list from its first variable on, and the variable to label next. Fails if none is left.
fn select(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let mut open = heap.deref(args[1]);
    while heap.args(open).first().is_some_and(|&first| !heap.is_var(first)) {
        open = heap.deref(heap.args(open)[1]);
    }
    let (strategy, store) = (heap.expect_count(args[0])?, Store::new(heap));
    let size = |term| store.size(term).unwrap_or(u64::MAX);
    let variables = || store.heap.elements(open).filter(|term| term.is_var());
    // In the order of `selection/2` in `prelude/clpfd/labeling.pl`.
    let chosen = match strategy {
        0 => variables().next(),
        1 => variables().min_by_key(|&term| size(term)),
        2 => {
            variables().min_by_key(|&term| (size(term), usize::MAX - store.propagators(term).len()))
        }
        3 => variables().min_by_key(|&term| store.bounds(term).0),
        4 => variables().min_by_key(|&term| -store.bounds(term).1),
        _ => return Err(Error::domain("labeling_option", args[0])),
    };
    Ok(chosen.is_some_and(|chosen| heap.unify(args[2], open) && heap.unify(args[3], chosen)))
}
