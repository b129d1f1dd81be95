//! The tracer's switches and its dialogue. Its interpreter is `prelude/trace.pl`.

use console::Style;

use super::stream::Wanted;
use super::{Builtin, Session};
use crate::program::Owner;
use crate::syntax::Variable;
use crate::term::{Atom, Cell, Error, ErrorKind, Functor, Result};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect(
        "trace",
        "Shows each goal from here on, at its ports: Call, Exit, Redo and Fail. On a terminal \
         and in the page it waits at each for a key: Enter or c creeps to the next port, s skips to \
         the end of this goal, r retries it from its Call, l leaps to the next spy point, n stops \
         tracing and a aborts the query.",
        |session, _| session.switch_tracer(|tracer| tracer.set(true)),
    ),
    Builtin::effect("notrace", "Stops tracing. Spy points stay.", |session, _| {
        session.switch_tracer(|tracer| tracer.set(false))
    }),
    Builtin::effect(
        "spy(:What)",
        "Makes the tracer stop at the ports of Name, Name/Arity or a list of them.",
        |session, args| {
            let functors = session.spy_points(args[0])?;
            functors.iter().for_each(|functor| session.note(&format!("Spy point on {functor}.")));
            session.switch_tracer(|tracer| tracer.spy_points.extend(functors))
        },
    ),
    Builtin::effect(
        "nospy(:What)",
        "Removes the spy points on Name, Name/Arity or a list of them.",
        |session, args| {
            let functors = session.spy_points(args[0])?;
            session
                .switch_tracer(|tracer| tracer.spy_points.retain(|spied| !functors.contains(spied)))
        },
    ),
    Builtin::pure("debug", "Does nothing: a spy point works as soon as it is set.", |_, _| {
        Ok(true)
    }),
    Builtin::effect("nodebug", "Stops tracing and removes every spy point.", |session, _| {
        session.switch_tracer(|tracer| *tracer = Tracer::default())
    }),
    Builtin::effect("$is_traced(+Goal)", "", is_traced).private(),
    Builtin::effect("$port(+Port, +Goal, +At)", "", port),
];

const KEYS: &str = "Enter or c: creep, s: skip, r: retry, l: leap, n: stop tracing, a: abort";
/// Deeper goals are indented no further.
const DEEPEST_INDENT: usize = 20;

/// Which port is shown next.
#[derive(Default, Clone, Copy, PartialEq)]
enum Pace {
    Creep,
    /// The next at this depth or above.
    Skip(usize),
    /// The next of a spy point.
    #[default]
    Leap,
}

#[derive(Default)]
pub struct Tracer {
    /// Whether each query starts by creeping.
    pub is_on: bool,
    pace: Pace,
    spy_points: Vec<Functor>,
}

impl Tracer {
    fn set(&mut self, is_on: bool) {
        (self.is_on, self.pace) = (is_on, if is_on { Pace::Creep } else { Pace::Leap });
    }

    fn may_stop(&self) -> bool {
        self.pace != Pace::Leap || !self.spy_points.is_empty()
    }
}

impl Session {
    /// The goal that runs a query of the top level: the query itself, unless it is to be traced.
    pub fn traced_query(&mut self, query: Cell, variables: &[Variable]) -> Cell {
        self.tracer.set(self.tracer.is_on);
        let (heap, is_wanted) = (&mut self.machine.heap, self.tracer.may_stop());
        let has_trace = heap.conjuncts(query).contains(&"trace".into())
            && self.program.user_predicate(Functor::named("trace", 0)).is_none();
        self.machine.trace_calls(&mut self.program, is_wanted, 1);
        if !is_wanted && !has_trace {
            return query;
        }
        let heap = self.heap();
        let names = heap.list_of(variables, |heap, variable| {
            let name = heap.string(&variable.name);
            heap.compound(Atom::EQUALS, &[name, variable.cell])
        });
        heap.compound("$traced", &[query, names])
    }

    fn switch_tracer(&mut self, change: impl FnOnce(&mut Tracer)) -> Result<bool> {
        change(&mut self.tracer);
        self.machine.trace_calls(&mut self.program, self.tracer.may_stop(), 0);
        Ok(true)
    }

    fn spy_points(&mut self, what: Cell) -> Result<Vec<Functor>> {
        let mut functors = Vec::new();
        for what in super::declarations::declared_items(self.heap(), what)? {
            let ids = self.named_predicates(what)?;
            if ids.is_empty() {
                return Err(Error::existence("predicate", what));
            }
            functors.extend(ids.into_iter().map(|id| self.program[id].functor));
        }
        Ok(functors)
    }

    /// Asks what to do at a port, and says it.
    fn ask_pace(&mut self, depth: usize, is_entry: bool) -> Result<bool> {
        let (word, pace) = loop {
            let key = match self.streams.key_or_wait(Wanted::Step) {
                Ok(key) => key,
                Err(waiting) => {
                    return self.then(Err(waiting), move |session, outcome| {
                        outcome.inspect_err(|_| session.streams.report("\n"))?;
                        session.ask_pace(depth, is_entry)
                    });
                }
            };
            match key {
                Some('c' | ' ' | '\n') => break ("creep", Pace::Creep),
                Some('s') => {
                    break ("skip", if is_entry { Pace::Skip(depth) } else { Pace::Creep });
                }
                Some('r') => {
                    self.streams.report("retry\n");
                    self.tracer.pace = Pace::Creep;
                    return Err(Error::ball(&self.machine.heap, "$retry".into()));
                }
                Some('l') => break ("leap", Pace::Leap),
                Some('n') => {
                    self.tracer.is_on = false;
                    break ("notrace", Pace::Leap);
                }
                Some('a' | '\u{3}' | '\u{4}') | None => {
                    self.streams.report("abort\n");
                    return Err(ErrorKind::Interrupt.into());
                }
                Some(_) => self.streams.report(&format!("\n({KEYS}) ? ")),
            }
        };
        self.streams.report(&format!("{word}\n"));
        self.tracer.pace = pace;
        if !self.tracer.may_stop() {
            self.machine.trace_calls(&mut self.program, false, 0);
        }
        Ok(true)
    }
}

/// The tracer's own switches have no box.
fn is_traced(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (owner, goal) = session.program.strip_module(&session.machine.heap, args[0]);
    let functor = session.heap().expect_callable(goal)?;
    let id = session.program.visible(owner, functor);
    let is_library = id.is_some_and(|id| session.program[id].owner == Owner::Library);
    let switches = ["trace", "notrace", "spy", "nospy", "nodebug"];
    Ok(session.tracer.may_stop() && !(is_library && switches.iter().any(|&s| functor.name == s)))
}

fn port(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    let [depth, names] =
        heap.match_compound(args[2], "at").ok_or_else(|| heap.mismatch("place", args[2]))?;
    let (port, depth) = (heap.expect_atom(args[0])?.text(), heap.expect_count(depth)?);
    let is_spied =
        session.tracer.spy_points.contains(&heap.expect_callable(heap.unqualified(args[1]))?);
    match session.tracer.pace {
        Pace::Skip(outer) if depth > outer => return Ok(true),
        Pace::Leap if !is_spied => return Ok(true),
        _ => {}
    }
    let colour = match port.as_str() {
        "Call" => Style::new().bold(),
        "Exit" => Style::new().green(),
        "Redo" => Style::new().yellow(),
        _ => Style::new().red(),
    };
    let line = format!(
        "{}{}{}: ({depth}) {}",
        if is_spied { '*' } else { ' ' },
        "  ".repeat(depth.clamp(1, DEEPEST_INDENT) - 1),
        colour.force_styling(session.flags.has_colour).apply_to(&port),
        session.goal_text(args[1], &session.variable_names(names)),
    );
    session.streams.report(&line);
    let has_terminal = session.streams.has_keyboard && session.flags.has_terminal;
    if has_terminal || session.streams.suspends_reads() {
        session.streams.report(" ? ");
        return session.ask_pace(depth, port == "Call" || port == "Redo");
    }
    session.streams.report("\n");
    Ok(true)
}
