//! Popper's `bias.pl`, which is written for an answer-set solver and is not Prolog.

use super::language::free_roles;
use super::{Declarations, ModeDeclaration, Role, Settings, Strategy};
use crate::learn::host::Host;
use crate::syntax::parse_term;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

const DEFAULT_BODY_LENGTH: usize = 6;
const DEFAULT_VARIABLES: usize = 6;
const VARIABLE_DEPTH: usize = 3;
/// Bodies of six literals need a larger search than Aleph's of three.
const NODES: usize = 100_000;

#[derive(Default)]
struct Bias {
    heads: Vec<Functor>,
    bodies: Vec<Functor>,
    /// Tuples, by the name of their predicate.
    types: Vec<(Atom, Vec<Cell>)>,
    directions: Vec<(Atom, Vec<Cell>)>,
    /// A constant and its type.
    constants: Vec<[Cell; 2]>,
    is_recursive: bool,
}

/// The declarations that mean the same as the text of the bias file `name`.
pub fn read_bias(host: &mut dyn Host, name: &str, text: &str) -> Result<Declarations> {
    let settings = Settings {
        variable_depth: VARIABLE_DEPTH,
        clause_length: DEFAULT_BODY_LENGTH + 1,
        max_variables: DEFAULT_VARIABLES,
        nodes: NODES,
        search: Strategy::BreadthFirst,
        ..Settings::default()
    };
    let (mut declarations, mut bias) =
        (Declarations { settings, ..Declarations::default() }, Bias::default());
    for (line, statement) in statements(text) {
        let (heap, _, syntax) = host.parts_mut();
        let fact = (!statement.contains(":-"))
            .then(|| parse_term(heap, syntax, &statement).ok())
            .flatten();
        let taken = match fact.filter(|fact| heap.is_ground(fact.term)) {
            Some(fact) => bias.take(heap, fact.term, &mut declarations),
            None => Ok(false),
        };
        match taken {
            Ok(true) => {}
            Ok(false) => host.note(&format!(
                "{name}:{line}: skipped {}",
                statement.chars().filter(|c| !c.is_control()).take(60).collect::<String>()
            )),
            Err(error) => return Err(error.because(format!("in {name}, line {line}"))),
        }
    }
    if bias.heads.is_empty() {
        return Err(Error::existence("head_pred", Atom::try_new(name)?.into())
            .because("name the target, as in head_pred(f, 2)."));
    }
    bias.declare(host, &mut declarations)?;
    Ok(declarations)
}

impl Bias {
    /// Says whether the fact means something here.
    fn take(
        &mut self,
        heap: &mut Heap,
        fact: Cell,
        declarations: &mut Declarations,
    ) -> Result<bool> {
        let name = heap.functor(fact).map(|functor| functor.name.text()).unwrap_or_default();
        let args = heap.args(fact).to_vec();
        match (name.as_str(), &args[..]) {
            ("head_pred" | "body_pred", &[_, _]) => {
                let indicator = heap.compound(Atom::SLASH, &args);
                let functor = heap.expect_indicator(indicator)?;
                if functor.arity > crate::learn::relational::hypothesis::Relation::MAX_SLOTS {
                    return Err(Error::representation("max_arity"));
                }
                if name == "head_pred" { &mut self.heads } else { &mut self.bodies }.push(functor);
            }
            ("type", &[name, tuple]) => {
                self.types.push((heap.expect_atom(name)?, heap.conjuncts(tuple)))
            }
            ("direction", &[name, tuple]) => {
                self.directions.push((heap.expect_atom(name)?, heap.conjuncts(tuple)))
            }
            ("constant", &[constant, kind]) => self.constants.push([constant, kind]),
            ("enable_recursion", []) => self.is_recursive = true,
            ("max_vars", &[count]) => _ = declarations.set(heap, "max_vars".into(), count)?,
            ("max_body", &[count]) => {
                let length = heap.integer(heap.expect_int(count)?.saturating_add(1));
                declarations.set(heap, "clauselength".into(), length)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn declare(&self, host: &mut dyn Host, declarations: &mut Declarations) -> Result<()> {
        for &head in &self.heads {
            declarations.heads.extend(self.modes(host.heap(), head)?.pop());
        }
        for &body in self.bodies.iter().chain(self.heads.iter().filter(|_| self.is_recursive)) {
            declarations.bodies.extend(self.modes(host.heap(), body)?);
        }
        // A constant is a predicate of its own name if there is one, and else an equality.
        for &[constant, kind] in &self.constants {
            let predicate =
                constant.as_atom().filter(|&name| host.is_defined(Functor::new(name, 1)));
            let heap = host.heap();
            let slot = heap.compound(Atom::MINUS, &[kind]);
            let mode = predicate
                .map(|name| heap.compound(name, &[slot]))
                .unwrap_or_else(|| heap.compound(Atom::EQUALS, &[slot, constant]));
            declarations.bodies.push(ModeDeclaration::new(heap, Atom::STAR.into(), mode)?);
        }
        Ok(())
    }

    fn modes(&self, heap: &mut Heap, functor: Functor) -> Result<Vec<ModeDeclaration>> {
        let tuple = |tuples: &[(Atom, Vec<Cell>)]| {
            tuples
                .iter()
                .find(|(name, tuple)| Functor::new(*name, tuple.len()) == functor)
                .map(|found| found.1.clone())
        };
        let types = tuple(&self.types).unwrap_or_else(|| vec!["any".into(); functor.arity]);
        let role =
            |direction: Cell| if direction == "out".into() { Role::Output } else { Role::Input };
        let ways = tuple(&self.directions).map_or_else(
            || free_roles(functor.arity),
            |tuple| vec![tuple.into_iter().map(role).collect()],
        );
        let mode = |roles: Vec<Role>| {
            let mark = |(role, &kind)| {
                heap.compound(if role == Role::Input { Atom::PLUS } else { Atom::MINUS }, &[kind])
            };
            let marks: Vec<Cell> = roles.into_iter().zip(&types).map(mark).collect();
            let term = heap.compound(functor.name, &marks);
            ModeDeclaration::new(heap, Atom::STAR.into(), term)
        };
        ways.into_iter().map(mode).collect()
    }
}

/// Each statement with its first line: without comments, with single spaces, and with the comma of
/// a one-element tuple dropped.
fn statements(text: &str) -> Vec<(usize, String)> {
    let (mut statements, mut statement, mut first_line) = (Vec::new(), String::new(), 1);
    let mut finish = |line, statement: &mut String| {
        let text = std::mem::take(statement).replace(", )", ")").replace(",)", ")");
        statements.extend(Some((line, text.trim().to_owned())).filter(|found| !found.1.is_empty()));
    };
    let (mut line, mut rest) = (1, text);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let length = match first {
            '%' if rest.starts_with("%*") && rest[2..].contains("*%") => until("*%", 2),
            '%' => until("\n", 1),
            '"' => until("\"", 1),
            '.' if rest.starts_with("..") => 2,
            _ => first.len_utf8(),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        if statement.trim_start().is_empty() {
            first_line = line;
        }
        line += piece.matches('\n').count();
        if piece == "." {
            finish(first_line, &mut statement);
        } else if first != '%' && !first.is_whitespace() {
            statement += piece;
        } else if !statement.ends_with(' ') {
            statement.push(' ');
        }
    }
    finish(first_line, &mut statement);
    statements
}
