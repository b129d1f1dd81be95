//! What Tab offers: predicates, learners, their options or file names, as the place suggests.

use std::collections::BTreeSet;
use std::path::Path;

use crate::builtins::Session;
use crate::learn::registry::LEARNERS;
use crate::platform::files;
use crate::program::Owner;
use crate::syntax::{Piece, pieces};

/// The predicates whose first argument is a file. `[File]` has no name.
const TAKE_FILES: &[&str] =
    &["", "consult", "ensure_loaded", "load_problem", "load_table", "read_examples", "read_table"];
const TAKE_LEARNERS: &[&str] = &["learn", "holdout", "cross_validate", "learning_curve", "start"];

#[derive(Default)]
pub struct Names(BTreeSet<String>);

/// A bracket that is still open: the name that it belongs to, and how many commas have passed.
struct Enclosing<'a> {
    name: &'a str,
    is_list: bool,
    commas: usize,
}

impl Names {
    pub fn of(session: &Session) -> Names {
        let all = [Owner::User, Owner::Library].map(|owner| session.program.predicates(owner));
        let visible = all.into_iter().flatten().filter(|(_, predicate)| !predicate.is_internal());
        let names = visible.map(|(_, predicate)| predicate.functor.name.to_string());
        Names(names.filter(|name| is_plain(name)).collect())
    }

    /// Where the word at the end of `text` starts, and what may take its place.
    pub fn complete(&self, text: &str) -> (usize, Vec<String>) {
        let last = pieces(text).last();
        let start = match last {
            Some((Piece::OpenQuote, span)) => {
                let quote = &text[span.start..=span.start];
                let closed = |path: String| if path.ends_with('/') { path } else { path + quote };
                return (span.start + 1, paths(&text[span.start + 1..]).map(closed).collect());
            }
            Some((Piece::Name, span)) if span.end == text.len() => span.start,
            Some((Piece::Variable | Piece::Number, span)) if span.end == text.len() => {
                return (text.len(), Vec::new());
            }
            _ => text.len(),
        };
        let word = &text[start..];
        let learner_names = || LEARNERS.iter().map(|learner| learner.name);
        let open = enclosing(&text[..start]);
        let names: Vec<&str> = match &open[..] {
            [first, lists @ ..]
                if TAKE_FILES.contains(&first.name)
                    && (first.is_list || first.commas == 0 && !first.name.is_empty())
                    && lists.iter().all(|inner| inner.is_list) =>
            {
                return (start, paths(word).map(as_atom).collect());
            }
            [.., call] if TAKE_LEARNERS.contains(&call.name) && call.commas == 0 => {
                learner_names().collect()
            }
            [.., call, list]
                if list.is_list
                    && let Some(learner) = LEARNERS.iter().find(|it| it.name == call.name) =>
            {
                learner.all_options()
            }
            [.., call] if call.name == "help" => self
                .0
                .iter()
                .map(String::as_str)
                .chain(learner_names().map(|name| name as &str))
                .collect(),
            _ if word.is_empty() => Vec::new(),
            _ => self.0.iter().map(String::as_str).collect(),
        };
        let matching: BTreeSet<&str> =
            names.into_iter().filter(|name| name.starts_with(word)).collect();
        (start, matching.into_iter().map(String::from).collect())
    }
}

/// The brackets that are open at the end of `text`, outermost first.
fn enclosing(text: &str) -> Vec<Enclosing<'_>> {
    let (mut open, mut name) = (Vec::<Enclosing>::new(), "");
    for (piece, span) in pieces(text) {
        match piece {
            Piece::Open => {
                open.push(Enclosing { name, is_list: &text[span.clone()] == "[", commas: 0 })
            }
            Piece::Close => _ = open.pop(),
            Piece::Comma => open.last_mut().into_iter().for_each(|call| call.commas += 1),
            _ => {}
        }
        name = if matches!(piece, Piece::Name | Piece::Sign) { &text[span] } else { "" };
    }
    open
}

/// The paths that start with `prefix`, sorted. A folder ends in a slash.
fn paths(prefix: &str) -> impl Iterator<Item = String> {
    let (folder, start) = prefix.split_at(prefix.rfind('/').map_or(0, |slash| slash + 1));
    let place = Path::new(".").join(folder);
    let paths = files::entries(&place).into_iter().filter_map(|name| {
        let name = name.into_string().ok()?;
        let is_hidden = name.starts_with('.') && start.is_empty();
        let is_awkward = name.contains(|c: char| c.is_control() || "'\"\\".contains(c));
        let slash = if files::is_folder(&place.join(&name)) { "/" } else { "" };
        (name.starts_with(start) && !is_hidden && !is_awkward)
            .then(|| format!("{folder}{name}{slash}"))
    });
    paths.collect::<BTreeSet<_>>().into_iter()
}

/// A path as it is typed. That of a folder stays open, to be completed further.
fn as_atom(path: String) -> String {
    match path.strip_suffix(".pl") {
        Some(stem) if is_plain(stem) => stem.into(),
        _ if path.ends_with('/') => format!("'{path}"),
        _ => format!("'{path}'"),
    }
}

fn is_plain(name: &str) -> bool {
    pieces(name).next() == Some((Piece::Name, 0..name.len()))
}
