//! The manual inside the program: `help/0,1`, `apropos/1` and the reference.

mod entry;
mod reference;

use super::Diagnostic;
use crate::builtins::{Builtin, Session};
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Cell, Result};
use crate::text::layout::aligned;
use entry::{Entry, chapters};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("help", "Shows how to get started.", |session, _| {
        let text = match session.streams.suspends_reads() {
            true => format!("A query ends with a full stop.\n\n{OVERVIEW}"),
            false => format!("{TERMINAL_START}{OVERVIEW}{TERMINAL_END}"),
        };
        session.streams.print(&text).map(|()| true)
    }),
    Builtin::effect(
        "help(+What)",
        "Explains a predicate, given as Name or Name/Arity, or a learner.",
        help,
    ),
    Builtin::effect(
        "apropos(+Word)",
        "Lists the predicates and learners that have Word in their name or their help.",
        apropos,
    ),
    Builtin::effect("$reference", "", |session, _| {
        let text = reference::markdown(&chapters(session));
        session.streams.print(&text).map(|()| true)
    }),
];

/// The keys, and what else only the command line has.
const TERMINAL_START: &str = "\
A query ends with a full stop. After an answer, ; gives the next, a all of them, and Enter stops.

  [family].                 load family.pl; make. loads it again after a change
  [user].                   type clauses, and end with Ctrl-D
";
const TERMINAL_END: &str =
    "  halt.                     leave; Ctrl-C stops a query, and Tab completes a name\n";

const OVERVIEW: &str = "  listing(parent).          show the clauses of a predicate
  why(Goal).                show a proof; why_not(Goal). shows where it fails
  trace, Goal.              follow a goal step by step; notrace. stops

  load_table('iris.csv').   load examples from a table
  learn(c45, M), show(M).   learn a model; help(learners). lists the other learners
  draw(M, 'tree.svg')       draw a decision tree, in the query that learns it

  help(findall).            explain a predicate or a learner
  apropos(sort).            search the help
";

const WIDTH: usize = 80;

fn help(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    let (name, arity) = match heap.expect_indicator(args[0]) {
        Ok(functor) => (functor.name.text(), Some(functor.arity)),
        Err(_) => (heap.expect_callable(args[0])?.name.text(), None),
    };
    let chapters = chapters(session);
    if let Some(chapter) = chapters.iter().find(|chapter| chapter.is_learners && name == "learners")
    {
        return session.streams.print(&summaries(chapter.entries.iter())).map(|()| true);
    }
    let about = |arity| -> Vec<String> {
        let entries = chapters.iter().flat_map(|chapter| &chapter.entries);
        entries
            .filter(|entry| entry.is_about(&name, arity))
            .map(|entry| entry.text(WIDTH))
            .collect()
    };
    let texts = Some(about(arity)).filter(|texts| !texts.is_empty()).unwrap_or_else(|| about(None));
    if texts.is_empty() {
        let advice = match session.spelled_like(&name).first() {
            Some(own)
                if own.name == name.as_str() && session.program.user_predicate(*own).is_some() =>
            {
                format!("it is your own predicate: `listing({own}).` shows it")
            }
            Some(near) => format!("did you mean {near}?"),
            None => format!("`apropos({}).` searches the help", session.show(name.as_str().into())),
        };
        session.report(&Diagnostic::warning(format!("there is no help on {name}")).help(advice));
    }
    session.streams.print(&texts.join("\n")).map(|()| true)
}

fn apropos(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &session.machine.heap;
    let word = heap.expect_bound(args[0])?;
    let word = write_term(heap, &session.syntax, word, &WriteOptions::plain())?.to_lowercase();
    let chapters = chapters(session);
    let entries = || chapters.iter().flat_map(|chapter| &chapter.entries);
    let is_named = |entry: &&Entry| entry.names().any(|name| name.contains(&word));
    let is_described =
        |entry: &&Entry| !is_named(entry) && entry.prose().to_lowercase().contains(&word);
    let text = summaries(entries().filter(is_named).chain(entries().filter(is_described)));
    if text.is_empty() {
        session.report(&Diagnostic::warning(format!("the help does not mention {word}")));
    }
    session.streams.print(&text).map(|()| true)
}

/// A line for each entry.
fn summaries<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let rows: Vec<Vec<String>> =
        entries.map(|entry| vec![entry.title(), entry.summary()]).collect();
    let lines = aligned(&rows, 2);
    lines.lines().map(|line| console::truncate_str(line, WIDTH + 19, "...") + "\n").collect()
}
