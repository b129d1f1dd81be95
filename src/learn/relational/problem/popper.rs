//! Popper's `bias.pl`, which is written for an answer-set solver. Its facts and plain rules are
//! evaluated, and the constraints that are everywhere are recognised by their shape.

use super::clingo::{MOST_EXPANSIONS, constant, prolog_clauses, statements, with_constants};
use super::{Declarations, Dialect, ModeDeclaration, Settings, add_new};
use crate::learn::host::Host;
use crate::learn::options::Options;
use crate::learn::relational::hypothesis::Relation;
use crate::syntax::parse_term;
use crate::term::{Atom, Cell, Error, Functor, Heap, Record, Result};

/// The predicates that say what is to be learned, and from what.
const LANGUAGE: [&str; 4] = ["head_pred", "body_pred", "type", "direction"];
const COMPARISONS: [&str; 6] = ["=", "\\=", "<", ">", "=<", ">="];

/// A fact or a plain rule of the file.
struct Statement {
    line: usize,
    text: String,
    clause: Cell,
    head: Functor,
    /// The predicates that its body calls.
    uses: Vec<Functor>,
}

#[derive(Default)]
struct Reading {
    declarations: Declarations,
    heads: Vec<Functor>,
    bodies: Vec<Functor>,
    /// Tuples, by their predicate.
    types: Vec<(Functor, Vec<Cell>)>,
    directions: Vec<(Functor, Vec<Cell>)>,
    /// A constant and its type.
    constants: Vec<(Cell, Cell)>,
    /// The `bad_body` rules that hold an argument of a predicate to a variable of the head.
    pins: Vec<Pin>,
    is_recursive: bool,
    /// What is left out, and its line.
    skipped: Vec<(usize, String)>,
}

struct Pin {
    name: String,
    position: usize,
    variable: usize,
    source: (usize, String),
}

/// The declarations that mean the same as the text of the bias file `name`.
pub fn read_bias(host: &mut dyn Host, name: &str, text: &str) -> Result<Declarations> {
    let mut reading = Reading::default();
    (reading.declarations.dialect, reading.declarations.defaults) =
        (Dialect::Popper, Settings::popper());
    reading.declarations.bias.is_poppers = true;
    let statements = reading.parse(host, name, text)?;
    let used: Vec<Functor> = statements.iter().flat_map(|it| it.uses.clone()).collect();
    for fact in model(host, &statements)? {
        let heap = host.heap();
        let (functor, is_source) =
            (heap.expect_callable(fact)?, |it: &&Statement| heap.can_unify(it.clause, fact));
        let source = statements.iter().filter(|it| it.head == functor);
        let source = source
            .clone()
            .filter(|it| it.uses.is_empty())
            .find(is_source)
            .or(source.clone().next());
        let source = source.map_or((0, String::new()), |it| (it.line, it.text.clone()));
        let is_taken = reading
            .take(heap, fact, &used)
            .map_err(|it| it.because(format!("in {name}, line {}", source.0)))?;
        if !is_taken && !used.contains(&functor) {
            reading.skipped.push(source);
        }
    }
    if reading.heads.is_empty() {
        return Err(Error::existence("head_pred", Atom::try_new(name)?.into())
            .because("name the target, as in head_pred(f, 2)."));
    }
    reading.declare(host)?;
    reading.skipped.sort();
    reading.skipped.dedup();
    for (line, statement) in reading.skipped {
        let shown: String = statement.chars().filter(|c| !c.is_control()).take(60).collect();
        host.warn(&format!("{name}:{line}: skipped {shown}"));
    }
    Ok(reading.declarations)
}

/// The facts, and what the rules derive from them.
fn model(host: &mut dyn Host, statements: &[Statement]) -> Result<Vec<Cell>> {
    let (heap, mut facts, mut rules) = (host.heap(), Vec::new(), Vec::new());
    for Statement { clause, .. } in statements {
        let is_rule = heap.match_compound::<2>(*clause, Atom::NECK).is_some();
        if is_rule { &mut rules } else { &mut facts }.push(*clause);
    }
    if rules.is_empty() {
        return Ok(facts);
    }
    let args = [heap.list(&rules), heap.list(&facts), heap.new_var()];
    let goal = heap.compound("$bias_fact", &args);
    host.answers(args[2], goal)
}

impl Reading {
    /// Takes the constraints, and gives the statements that can be evaluated.
    fn parse(&mut self, host: &mut dyn Host, name: &str, text: &str) -> Result<Vec<Statement>> {
        let (all, mut parsed, (heap, _, syntax)) = (statements(text), Vec::new(), host.parts_mut());
        let constants: Vec<_> = all.iter().filter_map(|it| constant(&it.1)).collect();
        let mut unread = Vec::new();
        for (line, text) in all.iter().filter(|it| constant(&it.1).is_none()) {
            let (line, text) = (*line, with_constants(text, &constants));
            if self.take_constraint(heap, line, &text).is_some() {
                continue;
            }
            let clauses = prolog_clauses(&text).ok_or_else(|| {
                Error::resource("bias").because(format!(
                    "{name}:{line} stands for more than {MOST_EXPANSIONS} statements"
                ))
            })?;
            for clause in clauses {
                let term = parse_term(heap, syntax, &clause).ok().map(|read| read.term);
                match term.and_then(|term| statement(heap, term, line, &text)) {
                    Some(statement) => parsed.push(statement),
                    None => unread.push((line, text.clone())),
                }
            }
        }
        // A rule about Popper's own predicates, such as clause/1, cannot be evaluated here.
        let is_known = |used: &Functor, all: &[Statement]| {
            used.name == "constant" || all.iter().any(|it| it.head == *used)
        };
        while let Some(place) =
            parsed.iter().position(|it| !it.uses.iter().all(|used| is_known(used, &parsed)))
        {
            let Statement { line, text, .. } = parsed.remove(place);
            unread.push((line, text));
        }
        let defines_language =
            |text: &str| LANGUAGE.iter().any(|it| text.starts_with(&format!("{it}(")));
        if let Some((line, text)) = unread.iter().find(|it| defines_language(&it.1)) {
            let cause = format!(
                "{name}:{line}: only facts, and rules over the file's own facts, \
                 can define the language"
            );
            return Err(Error::domain("bias_statement", Atom::try_new(text)?.into()).because(cause));
        }
        self.skipped = unread;
        Ok(parsed)
    }

    fn take_constraint(&mut self, heap: &Heap, line: usize, statement: &str) -> Option<()> {
        let (text, bias) = (statement.replace(' ', ""), &mut self.declarations.bias);
        let words: Vec<&str> = text
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|it| !it.is_empty())
            .collect();
        match words[..] {
            ["clause", c, "count", v, "var_type", _, _, kind, "1"]
            | ["count", v, "var_type", c, _, kind, "1", "clause", _]
                if text.starts_with(":-")
                    && text.contains(&format!("#count{{{v}:var_type({c},{v},{kind})}}!=1"))
                    && !kind.starts_with(char::is_uppercase) =>
            {
                add_new(
                    &mut bias.single_types,
                    Record::new(heap, Atom::try_new(kind).ok()?.into()),
                );
            }
            ["notbody_var", "_", number] if text.starts_with(":-") => {
                bias.used_arguments |= 1u64.checked_shl(number.parse().ok()?)?;
            }
            ["bad_body", name, _, "vars", "_", _, _, ref tuple @ .., variable, number]
                if text.ends_with(&format!("{variable}!={number}")) =>
            {
                let (position, source) =
                    (tuple.iter().position(|&it| it == variable)?, (line, statement.into()));
                self.pins.push(Pin {
                    name: name.into(),
                    position,
                    variable: number.parse().ok()?,
                    source,
                });
            }
            _ => return None,
        }
        Some(())
    }

    /// Says whether the fact means something here.
    fn take(&mut self, heap: &mut Heap, fact: Cell, used: &[Functor]) -> Result<bool> {
        let (functor, args) = (heap.expect_callable(fact)?, heap.args(fact).to_vec());
        let (name, declarations) = (functor.name.text(), &mut self.declarations);
        match (name.as_str(), &args[..]) {
            ("head_pred" | "body_pred", &[_, _]) => {
                let indicator = heap.compound(Atom::SLASH, &args);
                let functor = heap.expect_indicator(indicator)?;
                if functor.arity > Relation::MAX_SLOTS {
                    return Err(Error::representation("max_arity"));
                }
                add_new(
                    if name == "head_pred" { &mut self.heads } else { &mut self.bodies },
                    functor,
                );
            }
            ("type" | "direction", &[predicate, tuple]) => {
                let tuple: Vec<Cell> = heap.conjuncts(tuple);
                if let Some(&odd) = tuple
                    .iter()
                    .find(|&&it| name == "direction" && it != "in".into() && it != "out".into())
                {
                    return Err(Error::domain("direction", odd));
                }
                let functor = Functor::new(heap.expect_atom(predicate)?, tuple.len());
                if name == "type" { &mut self.types } else { &mut self.directions }
                    .push((functor, tuple));
            }
            ("constant", &[constant, kind]) if !used.contains(&functor) => {
                self.constants.push((constant, kind))
            }
            ("enable_recursion", []) => self.is_recursive = true,
            ("enable_pi", []) => declarations.defaults.invents = true,
            ("non_datalog", []) => declarations.bias.is_non_datalog = true,
            ("allow_singletons", []) => {}
            ("max_vars" | "max_body" | "max_clauses", &[_]) => {
                let list = heap.list(&[fact]);
                declarations.defaults.apply(&Options::new(heap, list, &[&[name.as_str()]])?)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn declare(&mut self, host: &mut dyn Host) -> Result<()> {
        for &head in &self.heads {
            self.declarations.heads.push(self.mode(host.heap(), head)?);
        }
        for &body in self.bodies.iter().chain(self.heads.iter().filter(|_| self.is_recursive)) {
            let mode = self.mode(host.heap(), body)?;
            add_new(&mut self.declarations.bodies, mode);
        }
        // A constant is a predicate of its own name if there is one, and else an equality.
        for &(constant, kind) in &self.constants {
            let predicate =
                constant.as_atom().filter(|&name| host.is_defined(Functor::new(name, 1)));
            let heap = host.heap();
            let slot = heap.compound(Atom::MINUS, &[kind]);
            let mode = match predicate {
                Some(name) => heap.compound(name, &[slot]),
                None => heap.compound(Atom::EQUALS, &[slot, constant]),
            };
            self.declarations.bodies.push(ModeDeclaration::new(heap, Atom::STAR.into(), mode)?);
        }
        let declared = || self.heads.iter().chain(&self.bodies);
        for (functor, _) in self.types.iter().chain(&self.directions) {
            if let Some(meant) =
                declared().find(|it| it.name == functor.name && !declared().any(|it| it == functor))
            {
                host.warn(&format!(
                    "the bias has a tuple of {} for {meant}, which is skipped",
                    functor.arity
                ));
            }
        }
        self.take_pins(host.heap());
        Ok(())
    }

    /// Pins that hold every argument of a type to one variable say that a clause has only that one.
    fn take_pins(&mut self, heap: &Heap) {
        for pin in &self.pins {
            let own = self.types.iter().find(|it| it.0.name == pin.name.as_str());
            let kind = own.and_then(|it| it.1.get(pin.position)).copied();
            let is_pinned = |functor: &Functor, position| {
                self.pins.iter().any(|it| {
                    functor.name == it.name.as_str()
                        && (it.position, it.variable) == (position, pin.variable)
                })
            };
            let is_everywhere = self.bodies.iter().all(|functor| {
                let types = tuple(&self.types, *functor);
                types.is_some_and(|types| {
                    (0..types.len()).all(|it| Some(types[it]) != kind || is_pinned(functor, it))
                })
            });
            match kind.filter(|_| is_everywhere) {
                Some(kind) => {
                    add_new(&mut self.declarations.bias.single_types, Record::new(heap, kind))
                }
                None => self.skipped.push(pin.source.clone()),
            }
        }
    }

    fn mode(&self, heap: &mut Heap, functor: Functor) -> Result<ModeDeclaration> {
        let (types, directions) = (tuple(&self.types, functor), tuple(&self.directions, functor));
        let mark = |position: usize| {
            let kind = types.map_or_else(|| heap.new_var(), |types| types[position]);
            let is_output = directions.is_some_and(|it| it[position] == "out".into());
            heap.compound(if is_output { Atom::MINUS } else { Atom::PLUS }, &[kind])
        };
        let marks: Vec<Cell> = (0..functor.arity).map(mark).collect();
        let term = heap.compound(functor.name, &marks);
        Ok(ModeDeclaration {
            is_free: directions.is_none(),
            ..ModeDeclaration::new(heap, Atom::STAR.into(), term)?
        })
    }
}

fn tuple(tuples: &[(Functor, Vec<Cell>)], functor: Functor) -> Option<&[Cell]> {
    tuples.iter().find(|it| it.0 == functor).map(|it| &it.1[..])
}

/// A ground fact or a rule, unless the term is something else.
fn statement(heap: &Heap, clause: Cell, line: usize, text: &str) -> Option<Statement> {
    let ([head, body], mut uses) = (heap.head_and_body(clause), Vec::new());
    let is_fact = heap.deref(body) == Cell::TRUE;
    for goal in heap.conjuncts(body).into_iter().filter(|_| !is_fact) {
        let used =
            heap.functor(heap.match_compound(goal, Atom::NOT_PROVABLE).map_or(goal, |[it]| it))?;
        uses.extend((!COMPARISONS.iter().any(|name| used.name == *name)).then_some(used));
    }
    let functor = heap
        .functor(head)
        .filter(|it| it.name != Atom::NECK && (!is_fact || heap.is_ground(head)))?;
    Some(Statement { line, text: text.into(), clause, head: functor, uses })
}
