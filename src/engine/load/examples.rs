//! Files of examples: Aleph's bare atoms, and Popper's `exs.pl`, which is a program.

use std::path::Path;

use encoding_rs::UTF_8;

use crate::builtins::{Session, read_file};
use crate::learn::relational::problem::Examples;
use crate::learn::relational::proof::Theory;
use crate::program::NewClause;
use crate::syntax::Reader;
use crate::term::{Atom, Cell, Functor, Record, Result};

/// A file gets this many warnings, and then one for all the rest.
const MOST_WARNINGS: usize = 10;

/// The terms of one file.
#[derive(Default)]
struct Contents {
    examples: Vec<Cell>,
    /// Any other clauses, and the directives with their lines.
    clauses: Vec<Cell>,
    directives: Vec<(usize, Cell)>,
    warnings: Vec<String>,
}

impl Session {
    /// The examples in a file of bare atoms of one `sign`, or else those that a program's `pos/1`
    /// and `neg/1` give. What cannot be read is left out with a warning.
    pub(super) fn read_example_file(
        &mut self,
        path: &Path,
        sign: Option<Atom>,
    ) -> Result<Vec<Cell>> {
        let (bytes, name) = (read_file(path)?, path.display().to_string());
        self.protect(path);
        let mut contents = self.read_contents(&UTF_8.decode(&bytes).0, sign);
        if !contents.clauses.is_empty() || !contents.directives.is_empty() {
            self.run_example_program(&mut contents)?;
        }
        let more = contents.warnings.len().saturating_sub(MOST_WARNINGS);
        for warning in contents.warnings.iter().take(MOST_WARNINGS) {
            self.warn(&format!("{name}:{warning}"));
        }
        if more > 0 {
            self.warn(&format!("{name}: {more} more are left out"));
        }
        Ok(contents.examples)
    }

    fn read_contents(&mut self, text: &str, sign: Option<Atom>) -> Contents {
        let (mut reader, mut contents) = (Reader::for_source(text), Contents::default());
        let (mut counted, mut line) = (0, 1);
        let mut line_at = |offset: usize| {
            line += text.as_bytes()[counted..offset.max(counted)]
                .iter()
                .filter(|&&it| it == b'\n')
                .count();
            counted = offset.max(counted);
            line
        };
        while let Some(read) = reader.read(&mut self.machine.heap, &self.syntax) {
            let read = match read {
                Ok(read) => read,
                Err(error) => {
                    let line = line_at(error.span.start);
                    contents
                        .warnings
                        .push(format!("{line}: left out, for a syntax error: {}", error.message));
                    continue;
                }
            };
            let heap = self.heap();
            if let Some([goal]) = heap.match_compound(read.term, Atom::NECK) {
                let name = heap.functor(goal).map(|it| it.name.text()).unwrap_or_default();
                if name == "op" {
                    _ = self.once(goal);
                } else if !["discontiguous", "dynamic", "style_check"].contains(&name.as_str()) {
                    contents.directives.push((line_at(read.span.start), goal));
                }
                continue;
            }
            let is_rule = heap.match_compound::<2>(read.term, Atom::NECK).is_some();
            let example = sign
                .filter(|_| !is_rule)
                .map_or(read.term, |sign| heap.compound(sign, &[read.term]));
            if Examples::split(heap, example).is_ok() {
                contents.examples.push(example);
            } else if sign.is_none()
                && (is_rule || !is_signed(heap.functor(example)))
                && NewClause::new(heap, example).is_ok()
            {
                contents.clauses.push(example);
            } else {
                let (line, term) = (line_at(read.span.start), self.show(read.term));
                contents
                    .warnings
                    .push(format!("{line}: {term} is left out: an example is a ground atom"));
            }
        }
        contents
    }

    /// Runs the directives and then `pos/1` and `neg/1`, while the file's clauses are installed.
    fn run_example_program(&mut self, contents: &mut Contents) -> Result<()> {
        let signs = ["pos", "neg"].map(|name| Functor::named(name, 1));
        let Contents { examples, clauses, directives, warnings } = contents;
        let program = Theory(
            examples.iter().chain(&*clauses).map(|&it| Record::new(self.heap(), it)).collect(),
        );
        let rules: Vec<Cell> = clauses
            .iter()
            .copied()
            .filter(|&it| self.heap().match_compound::<2>(it, Atom::NECK).is_some())
            .collect();
        let rules = Theory(rules.into_iter().map(|it| Record::new(self.heap(), it)).collect());
        let is_unused =
            |it: &Functor| !signs.contains(it) && directives.is_empty() && !rules.calls(*it);
        if let Some(first) = program.predicates().into_iter().find(is_unused) {
            warnings
                .push(format!(" what is not inside pos/1 or neg/1, such as {first}, is left out"));
        }
        let (mut answers, mut faults) = (Vec::new(), Vec::new());
        program.while_installed(self, &signs, |host| {
            let goals = signs.map(|sign| (0, host.heap().skeleton(sign)));
            for (line, goal) in directives.iter().copied().chain(goals) {
                let mut found = Vec::new();
                let outcome = host.for_each_answer(goal, &mut |heap| {
                    found.push(Record::new(heap, goal));
                    heap.reserve(16 * found.len()).map(|()| line == 0)
                });
                match outcome {
                    Err(error) if !error.is_catchable() => return Err(error),
                    Err(error) => faults.push((line, goal, Some(error))),
                    Ok(()) if line > 0 && found.is_empty() => faults.push((line, goal, None)),
                    Ok(()) => {}
                }
                answers.extend(found.into_iter().filter(|_| line == 0));
            }
            Ok(())
        })?;
        // An error in a rule hides the facts after it, which are examples all the same.
        let facts = std::mem::take(examples).into_iter().map(|it| Record::new(self.heap(), it));
        let known: rustc_hash::FxHashSet<Record> = answers.iter().cloned().collect();
        answers.extend(Vec::from_iter(facts.filter(|fact| !known.contains(fact))));
        for (line, goal, error) in faults {
            let ball = error.and_then(|error| error.to_term(self.heap(), None));
            let outcome =
                ball.map_or("failed".into(), |ball| format!("raised {}", self.show(ball)));
            let place = if line == 0 { String::new() } else { format!("{line}:") };
            warnings.push(format!("{place} {} {outcome}", self.show(goal)));
        }
        for answer in answers {
            let example = answer.load(self.heap());
            match Examples::split(self.heap(), example) {
                Ok(_) => examples.push(example),
                Err(_) => warnings.push(format!(
                    " {} is left out: an example is a ground atom",
                    self.show(example)
                )),
            }
        }
        Ok(())
    }
}

fn is_signed(functor: Option<Functor>) -> bool {
    functor.is_some_and(|it| it.arity == 1 && (it.name == "pos" || it.name == "neg"))
}
