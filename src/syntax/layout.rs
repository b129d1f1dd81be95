//! Lays a clause out over lines, one goal to each, as listings have it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::writer::{ARGUMENT_PRIORITY, WriteOptions, Writer, numbered_name};
use super::{Fixity, Syntax, wrap};
use crate::term::{Atom, Cell, Heap, Result, Term, Text};

const INDENT: usize = 4;
const WIDTH: usize = 78;
/// Goals that are nested deeper than this are written on one line.
const MAX_INDENT: usize = 200;

enum Task {
    /// A goal, and the column at which it starts.
    Goal(Cell, usize),
    /// The inside of a bracket that opens at this column, and the priority that it may have.
    Branches(Cell, usize, u16),
    Line(usize),
    Text(&'static str),
}

/// The text of a clause, with its full stop and a newline. Variables that `names` leaves out
/// become `A`, `B` and so on, or `_` if they occur once.
pub fn portray_clause(
    heap: &Heap,
    syntax: &Syntax,
    clause: Cell,
    names: &[(Cell, Text)],
) -> Result<String> {
    lay_out(heap, syntax, clause, names, true)
}

/// The same, to be read back: `'$VAR'(1)` stays itself, and does not become a variable.
pub fn write_clause(heap: &Heap, syntax: &Syntax, clause: Cell) -> Result<String> {
    lay_out(heap, syntax, clause, &[], false)
}

fn lay_out(
    heap: &Heap,
    syntax: &Syntax,
    clause: Cell,
    names: &[(Cell, Text)],
    numbervars: bool,
) -> Result<String> {
    heap.require_acyclic(clause)?;
    let variable_names = name_variables(heap, clause, names);
    let options =
        WriteOptions { spacing: true, variable_names, numbervars, ..WriteOptions::quoted() };
    let mut writer = Writer::new(heap, syntax, &options, clause);
    match heap.view(clause) {
        Term::Compound(Atom::NECK, &[head, body]) if heap.deref(body) == Cell::TRUE => {
            writer.write(head, 1199)?;
        }
        Term::Compound(neck @ (Atom::NECK | Atom::GRAMMAR_ARROW), &[head, body]) => {
            writer.write(head, 1199)?;
            writer.out += if neck == Atom::NECK { " :-\n    " } else { " -->\n    " };
            write_body(heap, &mut writer, body, INDENT)?;
        }
        Term::Compound(Atom::MATCHING_NECK, &[head, body])
            if (syntax.operators.get(Atom::MATCHING_NECK, Fixity::Infix))
                .is_some_and(|operator| operator.priority == 1200) =>
        {
            writer.write(head, 1199)?;
            writer.out += " =>\n    ";
            write_body(heap, &mut writer, body, INDENT)?;
        }
        Term::Compound(Atom::NECK, &[directive]) => {
            writer.out += ":- ";
            write_body(heap, &mut writer, directive, 3)?;
        }
        _ => writer.write(clause, 1200)?,
    }
    writer.token(".\n");
    Ok(wrap(&writer.out, WIDTH))
}

/// The `given` names, and new ones for the other variables.
pub fn name_variables(heap: &Heap, clause: Cell, given: &[(Cell, Text)]) -> Vec<(Cell, Text)> {
    let mut occurrences = FxHashMap::<Cell, usize>::default();
    for variable in heap.subterms(clause).filter(|cell| cell.is_var()) {
        *occurrences.entry(variable).or_default() += 1;
    }
    for (variable, _) in given {
        occurrences.remove(&heap.deref(*variable));
    }
    let numbered = heap.subterms(clause).filter_map(|term| {
        let [number] = heap.match_compound(term, Atom::NUMBERED_VAR)?;
        usize::try_from(heap.deref(number).as_int()?).ok().map(numbered_name)
    });
    let taken: FxHashSet<Text> =
        given.iter().map(|(_, name)| name.clone()).chain(numbered).collect();
    let mut fresh = (0..).map(numbered_name).filter(|name| !taken.contains(name));
    let invented = heap.variables(clause).into_iter().filter_map(|variable| {
        let name = if *occurrences.get(&variable)? == 1 { "_".into() } else { fresh.next()? };
        Some((variable, name))
    });
    given.iter().cloned().chain(invented).collect()
}

/// The two sides of a disjunction or an if-then, its priority, and what stands between them.
fn branches(heap: &Heap, goal: Cell) -> Option<(Cell, Cell, u16, &'static str)> {
    match heap.view(goal) {
        Term::Compound(Atom::SEMICOLON, &[left, right]) => Some((left, right, 1100, ";   ")),
        Term::Compound(Atom::ARROW, &[left, right]) => Some((left, right, 1050, "->  ")),
        Term::Compound(Atom::SOFT_ARROW, &[left, right]) => Some((left, right, 1050, "*-> ")),
        _ => None,
    }
}

/// Whether this calls a built-in with a goal that is itself worth laying out.
fn has_compound_goal(heap: &Heap, name: Atom, args: &[Cell]) -> bool {
    let is_control = |&arg: &Cell| {
        heap.match_compound::<2>(arg, Atom::COMMA).is_some() || branches(heap, arg).is_some()
    };
    let goals = match (name.text().as_str(), args.len()) {
        ("findall" | "bagof" | "setof" | "aggregate_all", 3) => &args[1..2],
        ("forall", 2) | ("catch", 3) | ("once" | "ignore" | "not", 1) => args,
        _ => &[],
    };
    goals.iter().any(is_control)
}

fn write_body(heap: &Heap, writer: &mut Writer, body: Cell, column: usize) -> Result<()> {
    use Task::{Branches, Goal, Line, Text};
    let is_conjunction = |goal| heap.match_compound::<2>(goal, Atom::COMMA).is_some();
    let mut tasks = vec![Goal(body, column)];
    while let Some(task) = tasks.pop() {
        let mut then = |next: Vec<Task>| tasks.extend(next.into_iter().rev());
        match task {
            Text(text) => writer.out += text,
            Line(column) => writer.out += &format!("\n{:column$}", ""),
            Branches(goal, column, limit) => match branches(heap, goal) {
                Some((left, right, priority, sign)) if priority <= limit => then(vec![
                    Branches(left, column, priority - 1),
                    Line(column),
                    Text(sign),
                    Branches(right, column, priority),
                ]),
                _ => then(vec![Goal(goal, column + INDENT)]),
            },
            Goal(goal, column) if column > MAX_INDENT => writer.write(goal, ARGUMENT_PRIORITY)?,
            Goal(goal, column) => match heap.view(goal) {
                Term::Compound(Atom::COMMA, &[first, rest]) => {
                    then(vec![Goal(first, column), Text(","), Line(column), Goal(rest, column)]);
                }
                Term::Compound(Atom::NOT_PROVABLE, &[inner]) if is_conjunction(inner) => {
                    then(vec![
                        Text("\\+ ( "),
                        Goal(inner, column + 5),
                        Line(column + 3),
                        Text(")"),
                    ]);
                }
                Term::Compound(Atom::NOT_PROVABLE, &[inner]) => {
                    then(vec![Text("\\+ "), Goal(inner, column + 3)]);
                }
                _ if branches(heap, goal).is_some() => {
                    then(vec![Text("(   "), Branches(goal, column, 1200), Line(column), Text(")")]);
                }
                Term::Compound(name, args) if has_compound_goal(heap, name, args) => {
                    let opening = format!("{name}(");
                    writer.out += &opening;
                    let column = column + opening.len();
                    let arguments = args.iter().flat_map(|&arg| match is_conjunction(arg) {
                        true => vec![
                            Text(","),
                            Line(column),
                            Text("( "),
                            Goal(arg, column + 2),
                            Line(column),
                            Text(")"),
                        ],
                        false => vec![Text(","), Line(column), Goal(arg, column)],
                    });
                    then(arguments.skip(2).chain([Text(")")]).collect());
                }
                _ if writer.out.ends_with("\\+ ") => writer.write(goal, 900)?,
                _ => writer.write(goal, ARGUMENT_PRIORITY)?,
            },
        }
    }
    Ok(())
}
