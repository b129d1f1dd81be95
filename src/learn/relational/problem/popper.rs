//! Popper's `bias.pl`, which is written for an answer-set solver. Its facts and plain rules are
//! evaluated, and become declarations.

use super::clingo::{MOST_EXPANSIONS, constant, prolog_clauses, statements, with_constants};
use super::demands::Pin;
use super::extensions::EXTENSIONS;
use super::{Declarations, Dialect, ModeDeclaration, Operation, Settings, add_new};
use crate::learn::host::Host;
use crate::learn::options::Options;
use crate::learn::relational::hypothesis::Relation;
use crate::syntax::parse_term;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

/// The predicates that say what is to be learned, and from what.
const LANGUAGE: [&str; 4] = ["head_pred", "body_pred", "type", "direction"];
const BOUNDS: [&str; 5] = ["max_vars", "max_body", "max_clauses", "max_magic", "max_numeric"];
const COMPARISONS: [&str; 6] = ["=", "\\=", "<", ">", "=<", ">="];
/// How much of a statement a message shows.
const SHOWN: usize = 60;

/// A statement as it stands in the file.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    line: usize,
    pub text: String,
}

/// A fact or a plain rule of the file.
struct Statement {
    source: Source,
    clause: Cell,
    head: Functor,
    /// The predicates that its body calls.
    uses: Vec<Functor>,
}

#[derive(Default)]
pub struct Reading {
    pub declarations: Declarations,
    pub heads: Vec<Functor>,
    pub bodies: Vec<Functor>,
    /// Tuples, by their predicate.
    pub types: Vec<(Functor, Vec<Cell>)>,
    directions: Vec<(Functor, Vec<Cell>)>,
    /// A constant and its type.
    constants: Vec<(Cell, Cell)>,
    /// The bodies of the statements that have no head.
    pub constraints: Vec<(Source, Cell)>,
    pub pins: Vec<Pin>,
    is_recursive: bool,
    forbids_recursion: bool,
    pub skipped: Vec<Source>,
}

/// The declarations that mean the same as the text of the bias file `name`.
pub fn read_bias(host: &mut dyn Host, name: &str, text: &str) -> Result<Declarations> {
    let mut reading = Reading::default();
    reading.declarations.dialect = Dialect::Popper;
    reading.declarations.defaults = Settings::popper();
    reading.declarations.bias.is_closed = true;
    let statements = reading.parse(host, name, text)?;
    let mut used: Vec<Functor> = statements.iter().flat_map(|it| it.uses.clone()).collect();
    let heap = &*host.heap();
    let in_constraints = reading.constraints.iter().flat_map(|(_, body)| heap.subterms(*body));
    used.extend(
        in_constraints.filter_map(|term| heap.functor(term)).filter(|it| it.name != "constant"),
    );
    let (facts, mut extensions) = (model(host, &statements)?, Vec::new());
    for &fact in &facts {
        let heap = host.heap();
        let (functor, source) = (heap.expect_callable(fact)?, source_of(heap, fact, &statements));
        let place = format!("in {name}, line {}", source.line);
        if EXTENSIONS.iter().any(|known| functor.name == known.0) {
            extensions.push((functor.name == "bounds", source, fact));
        } else if !reading.take(heap, fact, &used).map_err(|error| error.because(place))?
            && !used.contains(&functor)
        {
            reading.skipped.push(source);
        }
    }
    if reading.heads.is_empty() {
        return Err(Error::existence("head_pred", Atom::try_new(name)?.into())
            .because("name the target, as in head_pred(f, 2)."));
    }
    // Bounds are for the predicates that the others declare.
    extensions.sort_by_key(|(is_bounds, ..)| *is_bounds);
    for (_, source, fact) in extensions {
        if !reading.take_extension(host.heap(), fact)? {
            let (line, shown) = (source.line, source.shown());
            host.warn(&format!(
                "{name}:{line}: {shown} names something that the bias does not have"
            ));
        }
    }
    reading.declare(host)?;
    reading.take_constraints(host, &facts)?;
    reading.skipped.sort();
    reading.skipped.dedup();
    for source in reading.skipped {
        host.warn(&format!("{name}:{}: skipped {}", source.line, source.shown()));
        reading.declarations.bias.skipped.push(source.line);
    }
    Ok(reading.declarations)
}

impl Source {
    fn shown(&self) -> String {
        self.text.chars().filter(|c| !c.is_control()).take(SHOWN).collect()
    }
}

/// The statement that a fact comes from: itself, or else the first for its predicate.
fn source_of(heap: &mut Heap, fact: Cell, statements: &[Statement]) -> Source {
    let functor = heap.functor(fact);
    let mut own = statements.iter().filter(|statement| Some(statement.head) == functor);
    let itself = own.clone().find(|it| it.uses.is_empty() && heap.can_unify(it.clause, fact));
    itself.or(own.next()).map(|statement| statement.source.clone()).unwrap_or_default()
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
    /// Sets the constraints aside, and gives the statements that can be evaluated.
    fn parse(&mut self, host: &mut dyn Host, name: &str, text: &str) -> Result<Vec<Statement>> {
        let (all, mut parsed, (heap, _, syntax)) = (statements(text), Vec::new(), host.parts_mut());
        let constants: Vec<_> = all.iter().filter_map(|it| constant(&it.1)).collect();
        let mut unread = Vec::new();
        for (line, text) in all.iter().filter(|it| constant(&it.1).is_none()) {
            let source = Source { line: *line, text: with_constants(text, &constants) };
            if let Some(pin) = Pin::read(&source) {
                self.pins.push(pin);
                continue;
            }
            let clauses = prolog_clauses(&source.text).ok_or_else(|| {
                Error::resource("bias").because(format!(
                    "{name}:{line} stands for more than {MOST_EXPANSIONS} statements"
                ))
            })?;
            for clause in clauses {
                let term = parse_term(heap, syntax, &clause).ok().map(|read| read.term);
                if let Some([body]) = term.and_then(|term| heap.match_compound(term, Atom::NECK)) {
                    match heap.deref(body) == "recursive".into() {
                        true => self.forbids_recursion = true,
                        false => self.constraints.push((source.clone(), body)),
                    }
                    continue;
                }
                match term.and_then(|term| statement(heap, term, &source)) {
                    Some(statement) => parsed.push(statement),
                    None => unread.push(source.clone()),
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
            unread.push(parsed.remove(place).source);
        }
        let defines_language =
            |text: &str| LANGUAGE.iter().any(|it| text.starts_with(&format!("{it}(")));
        if let Some(Source { line, text }) = unread.iter().find(|it| defines_language(&it.text)) {
            let cause = format!(
                "{name}:{line}: only facts, and rules over the file's own facts, \
                 can define the language"
            );
            return Err(Error::domain("bias_statement", Atom::try_new(text)?.into()).because(cause));
        }
        self.skipped = unread;
        Ok(parsed)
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
            ("enable_nepi", []) => {
                declarations.defaults.invents = true;
                declarations.bias.negates_inventions = true;
            }
            ("non_datalog", []) => declarations.bias.is_non_datalog = true,
            ("allow_singletons", []) => {}
            (bound, &[_]) if BOUNDS.contains(&bound) => {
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
        let is_recursive = self.is_recursive && !self.forbids_recursion;
        for &body in self.bodies.iter().chain(self.heads.iter().filter(|_| is_recursive)) {
            let is_numeric = Operation::ALL.iter().any(|&(name, arity, operation)| {
                let mut declared = self.declarations.bias.numeric.iter();
                body == Functor::named(name, arity) && declared.any(|it| it.operation == operation)
            });
            if is_numeric && !host.is_defined(body) {
                continue;
            }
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
        for &(functor, _) in self.types.iter().chain(&self.directions) {
            if functor.arity <= Relation::MAX_SLOTS && !declared().any(|&it| it == functor) {
                let signature = self.mode(host.heap(), functor)?;
                add_new(&mut self.declarations.bias.signatures, signature);
            }
        }
        Ok(())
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

pub fn tuple(tuples: &[(Functor, Vec<Cell>)], functor: Functor) -> Option<&[Cell]> {
    tuples.iter().find(|it| it.0 == functor).map(|it| &it.1[..])
}

/// A ground fact or a rule, unless the term is something else.
fn statement(heap: &Heap, clause: Cell, source: &Source) -> Option<Statement> {
    let ([head, body], mut uses) = (heap.head_and_body(clause), Vec::new());
    let is_fact = heap.deref(body) == Cell::TRUE;
    for goal in heap.conjuncts(body).into_iter().filter(|_| !is_fact) {
        let used =
            heap.functor(heap.match_compound(goal, Atom::NOT_PROVABLE).map_or(goal, |[it]| it))?;
        uses.extend((!COMPARISONS.iter().any(|name| used.name == *name)).then_some(used));
    }
    // A head in braces is a choice, which only a solver can make.
    let is_plain = |functor: &Functor| functor.name != Atom::NECK && functor.name != "^";
    let functor =
        heap.functor(head).filter(is_plain).filter(|_| !is_fact || heap.is_ground(head))?;
    Some(Statement { source: source.clone(), clause, head: functor, uses })
}
