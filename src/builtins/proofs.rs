//! What the interpreters of `prelude/why.pl` and `trace.pl` need: clauses with their names and
//! places, and proofs as outlines.

use super::learning::pictures::outline_figure;
use super::{Builtin, Session};
use crate::learn::outline::Outline;
use crate::machine::referenced_clause;
use crate::program::{Definition, Origin};
use crate::syntax::{WriteOptions, name_variables, write_term};
use crate::term::{Atom, Cell, Result, Term, Text};

pub const BUILTINS: &[Builtin] = &[
    Builtin::effect("$definition(+Goal, -Kind, -Edition)", "", definition).private(),
    Builtin::effect("$clause_names(+Reference, ?Head, ?Body, -Names)", "", clause_names).private(),
    Builtin::effect("$clause_title(+Reference, -Text)", "", clause_title).private(),
    Builtin::effect("$goal_text(@Goal, +Names, -Text)", "", |session, args| {
        let text = session.goal_text(args[0], &session.variable_names(args[1]));
        let text = session.heap().string(&text);
        Ok(session.heap().unify(args[2], text))
    })
    .private(),
    Builtin::effect("$print_outline(+Proof)", "", |session, args| {
        let outline = session.proof_outline(args[0])?;
        session.print_figure(&outline.to_text(), |_| outline_figure(&outline))
    })
    .private(),
];

/// How deeply a goal is shown. Each element of a list counts as a level.
const GOAL_DEPTH: usize = 24;
/// What lies deeper in a proof, or comes after so many lines, is shown as `...`.
const DEEPEST_STEP: usize = 60;
const MOST_STEPS: usize = 2000;

impl Session {
    /// A goal as the user would write it, with `names` for its variables where they have one.
    pub fn goal_text(&self, goal: Cell, names: &[(Cell, Text)]) -> String {
        let (heap, goal) = (&self.machine.heap, self.machine.heap.unqualified(goal));
        let options = WriteOptions {
            max_depth: Some(GOAL_DEPTH),
            spacing: true,
            variable_names: name_variables(heap, goal, names),
            ..WriteOptions::quoted()
        };
        write_term(heap, &self.syntax, goal, &options).unwrap_or_else(|_| "...".into())
    }

    /// The variables that are still unbound in a list of `"Name" = Variable`.
    pub(super) fn variable_names(&self, list: Cell) -> Vec<(Cell, Text)> {
        let heap = &self.machine.heap;
        let pairs = heap.elements(list).filter_map(|pair| heap.match_compound(pair, Atom::EQUALS));
        let named = pairs.filter_map(|[name, value]| match heap.view(name) {
            Term::String(name) if heap.is_var(value) => Some((value, name.into())),
            _ => None,
        });
        named.collect()
    }

    /// Where the clause with this reference came from, unless it was asserted.
    fn source(&self, reference: Cell) -> Option<String> {
        let (id, key) = referenced_clause(&self.machine.heap, &self.program, reference).ok()?;
        match self.program[id].clauses.get(key)?.origin {
            Origin::Asserted => None,
            Origin::Learned => Some("learned".into()),
            Origin::File { file, line } => {
                let path = &self.sources.files[usize::from(file)].name;
                let name = path.rsplit(std::path::is_separator).next()?;
                Some(format!("{}:{line}", name.escape_debug()))
            }
        }
    }

    pub(super) fn proof_outline(&self, proof: Cell) -> Result<Outline> {
        let heap = &self.machine.heap;
        let (mut outline, mut pending) = (Outline::default(), vec![(proof, None, 0)]);
        while let Some((step, parent, depth)) = pending.pop() {
            let mut detail = String::new();
            let (text, children) = match *heap.args(step) {
                _ if outline.nodes.len() == MOST_STEPS => {
                    pending.clear();
                    ("...".into(), Cell::NIL)
                }
                _ if depth == DEEPEST_STEP => ("...".into(), Cell::NIL),
                [goal, source, proofs] => {
                    detail.extend(self.source(source).map(|source| format!("  [{source}]")));
                    (self.goal_text(goal, &[]), proofs)
                }
                [text, remarks] => {
                    (write_term(heap, &self.syntax, text, &WriteOptions::plain())?, remarks)
                }
                _ => return Err(heap.mismatch("proof", step)),
            };
            let node = Some(outline.add(parent, String::new(), text, detail));
            pending.extend(
                heap.expect_list(children)?.iter().rev().map(|&child| (child, node, depth + 1)),
            );
        }
        Ok(outline)
    }
}

/// How an interpreter may get at a goal: it is `native` or the library's, `tabled`, `dynamic`, a
/// static table of `facts`, or static `rules`. That holds for this edition of the program.
fn definition(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (heap, program) = (&mut session.machine.heap, &session.program);
    let (owner, goal) = program.strip_module(heap, args[0]);
    let id = program.visible(owner, heap.expect_callable(goal)?);
    let is_closure = id.is_some_and(|id| session.is_closure(id));
    let (heap, predicate) = (&mut session.machine.heap, id.map(|id| &program[id]));
    let kind = match predicate.filter(|it| matches!(it.definition, Definition::Clauses)) {
        Some(own) if own.owner.is_library() || own.is_transparent => "native",
        Some(own) if own.tabling.is_some() => "tabled",
        Some(_) if is_closure => "native",
        Some(own) if own.is_dynamic => "dynamic",
        Some(own) if own.clauses.rules() == 0 => "facts",
        Some(_) => "rules",
        None => "native",
    };
    Ok(heap.unify(args[1], kind.into()) && heap.unify(args[2], Cell::int(program.edition as i64)))
}

fn clause_names(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let heap = &mut session.machine.heap;
    let (id, key) = referenced_clause(heap, &session.program, args[0])?;
    // A clause that has been erased since the call has lost its names.
    let Some((clause, names)) = session.named_clause(id, key) else {
        return Ok(session.heap().unify(args[3], Cell::NIL));
    };
    let heap = session.heap();
    let names = heap.list_of(name_variables(heap, clause, &names), |heap, (variable, name)| {
        let name = heap.string(&name);
        heap.compound(Atom::EQUALS, &[name, variable])
    });
    let [head, body] = heap.head_and_body(clause);
    let (goal, given) = (heap.unqualified(args[1]), heap.unqualified(args[2]));
    // A meta-argument comes with a module that the clause may not expect, and then has no name.
    let _ = heap.can_unify(head, goal) && heap.unify(head, goal);
    Ok(heap.unify(heap.unqualified(body), given) && heap.unify(args[3], names))
}

fn clause_title(session: &mut Session, args: &[Cell]) -> Result<bool> {
    let (id, key) = referenced_clause(&session.machine.heap, &session.program, args[0])?;
    let earlier = session.program[id].clauses.iter().take_while(|clause| clause.0 != key).count();
    let source = session.source(args[0]).map(|source| format!(" [{source}]")).unwrap_or_default();
    let title = session.heap().string(&format!("clause {}{source}", earlier + 1));
    Ok(session.heap().unify(args[1], title))
}
