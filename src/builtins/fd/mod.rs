//! The solver under `library(clpfd)`, whose predicates are in `prelude/clpfd/`.

mod domain;
mod expressions;
mod functions;
mod globals;
mod linear;
mod store;

use super::Builtin;
use crate::term::{Atom, Cell, Error, Heap, Result};
use domain::{Domain, INF, SUP};
use store::{Event, Kind, Outcome, Stop, Store, require};

/// Propagation goes back to the machine after this many steps.
const STEPS_AT_A_TIME: usize = 20_000;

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
        let (low, high) = (heap.expect_int(args[1])?, heap.expect_int(args[2])?);
        solve(heap, |store| store.bound(args[0], low, high))
    })
    .private(),
    Builtin::pure("$fd_exclude(?Term, +Value)", "", |heap, args| {
        let value = heap.expect_int(args[1])?;
        solve(heap, |store| store.exclude(args[0], value))
    })
    .private(),
    Builtin::pure("$fd_bounds(?Term, -Least, -Most)", "", |heap, args| {
        let term = heap.deref(args[0]);
        let (low, high) = Store::new(heap).bounds(term);
        let low = if low == INF { "inf".into() } else { Cell::int(low) };
        let high = if high == SUP { "sup".into() } else { Cell::int(high) };
        Ok(heap.unify(args[1], low) && heap.unify(args[2], high))
    })
    .private(),
    Builtin::pure("$fd_describe(?Term, -Domain, -Size, -Degree)", "", |heap, args| {
        let (term, store) = (heap.deref(args[0]), Store::new(heap));
        let size = store.size(term).map_or("sup".into(), |size| store.heap.integer(size as i64));
        let (domain, degree) = (store.domain(term), Cell::count(store.propagators(term).len()));
        let domain = domain.to_term(heap);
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

fn propagate(store: &mut Store) -> Outcome {
    for _ in 0..STEPS_AT_A_TIME {
        let Some(propagator) = store.dequeue() else { return Ok(()) };
        let is_entailed = match propagator.kind(store.heap) {
            _ if propagator.is_entailed(store.heap) => continue,
            Kind::Linear | Kind::Reified => store.propagate_linear(propagator)?,
            Kind::ReifiedIn => store.propagate_membership(propagator)?,
            Kind::Function => store.propagate_function(propagator)?,
            Kind::Different => store.propagate_different(propagator)?,
            Kind::Element => store.propagate_element(propagator)?,
            Kind::Distinct => store.propagate_distinct(propagator)?,
            Kind::Table => store.propagate_table(propagator)?,
            Kind::Circuit => store.propagate_circuit(propagator)?,
        };
        if is_entailed {
            propagator.entail(store.heap);
        }
    }
    store.pause()
}

/// A domain with a big bound is not posted.
fn post_membership(heap: &mut Heap, args: &[Cell]) -> Result<bool> {
    let (terms, truth) = (heap.expect_list(args[0])?, heap.deref(args[2]));
    let Some(domain) = Domain::parse(heap, args[1])? else {
        return Ok(heap.unify(args[3], false.into()));
    };
    let post = |store: &mut Store, term| {
        let term = store.declare(term)?;
        if truth == Cell::int(1) {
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
