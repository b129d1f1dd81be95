//! Reading one source: its clauses, its directives, and what is wrong with them.

use std::ops::{ControlFlow, Range};

use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashSet;

use super::conditional::Conditionals;
use crate::builtins::Session;
use crate::compile::PredicateId;
use crate::engine::Diagnostic;
use crate::learn::host::Host;
use crate::learn::relational::problem::add_new;
use crate::machine::solve;
use crate::program::{End, NewClause, Origin};
use crate::syntax::{ReadTerm, Reader};
use crate::term::{Atom, Cell, Error, Functor, Record, Result, Text};

pub struct Loader<'a> {
    session: &'a mut Session,
    file: u16,
    name: String,
    conditionals: Conditionals,
    /// The predicates that this load has given clauses, and the latest of them.
    defined: FxHashSet<PredicateId>,
    previous: Option<PredicateId>,
    /// The same, for as long as no directive can have changed it.
    latest: Option<(Functor, PredicateId)>,
    /// The predicates that have been reported as discontiguous.
    scattered: FxHashSet<PredicateId>,
    /// An offset in the text, and its line.
    position: (usize, u32),
    term_expansion: Functor,
}

/// Why reading stops before the end of the text.
enum Break {
    EndOfFile,
    Encoding(&'static Encoding),
}

impl Loader<'_> {
    pub fn new(session: &mut Session, file: u16) -> Loader<'_> {
        let name = session.sources.files[usize::from(file)].name.clone();
        let (conditionals, defined, scattered) = Default::default();
        let term_expansion = Functor::named("term_expansion", 2);
        Loader {
            session,
            file,
            name,
            conditionals,
            defined,
            previous: None,
            latest: None,
            scattered,
            position: (0, 1),
            term_expansion,
        }
    }

    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        let mut encoding = UTF_8;
        // After `encoding/1` the text is decoded afresh, and the terms already read are skipped.
        let mut done = 0;
        loop {
            let (text, ..) = encoding.decode(bytes);
            match self.read_terms(&text, &mut done)? {
                Some(Break::Encoding(declared)) => (encoding, self.position) = (declared, (0, 1)),
                _ => {
                    while let Some(span) = self.conditionals.close() {
                        self.report(Diagnostic::error("this `if` has no `endif`"), &text, span);
                    }
                    return Ok(());
                }
            }
        }
    }

    fn read_terms(&mut self, text: &str, done: &mut usize) -> Result<Option<Break>> {
        let mut reader = Reader::new(text);
        let (top, monitor) = (self.session.heap().top, self.session.monitor());
        for count in 0.. {
            let session = &mut *self.session;
            session.machine.heap.top = top;
            let Some(read) = reader.read_clause(&mut session.machine.heap, &session.syntax) else {
                break;
            };
            if count < *done {
                continue;
            }
            *done += 1;
            if count % 4096 == 4095 {
                monitor.check()?;
                monitor.progress(&format!(
                    "loading {}: {}%",
                    self.name,
                    100 * reader.offset() / text.len()
                ));
            }
            match read {
                Ok(read) => {
                    if let ControlFlow::Break(reason) = self.term(read, text)? {
                        return Ok(Some(reason));
                    }
                }
                Err(_) if self.conditionals.is_skipping() => {}
                Err(error) => {
                    self.session.report_loading(&Diagnostic::syntax(error, &self.name, text))
                }
            }
        }
        Ok(None)
    }

    fn term(&mut self, mut read: ReadTerm, text: &str) -> Result<ControlFlow<Break>> {
        let directive = self.directive_goal(read.term);
        if directive.map_or(Ok(false), |goal| self.conditional(goal, &read, text))?
            || self.conditionals.is_skipping()
        {
            return Ok(ControlFlow::Continue(()));
        }
        for warning in read.warnings.drain(..) {
            self.session.report(&Diagnostic::syntax_warning(warning, &self.name, text));
        }
        if read.term == Atom::END_OF_FILE.into() {
            return Ok(ControlFlow::Break(Break::EndOfFile));
        }
        match directive.map(|goal| self.declared_encoding(goal)) {
            Some(Some(encoding)) => return Ok(ControlFlow::Break(Break::Encoding(encoding))),
            Some(None) => {}
            None => self.check_singletons(&read, text),
        }
        if let Err(error) = self.expand(&read, text) {
            let diagnostic = self.session.recoverable(error)?;
            self.report(diagnostic, text, read.span);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn directive_goal(&mut self, term: Cell) -> Option<Cell> {
        let heap = self.session.heap();
        heap.match_compound(term, Atom::NECK)
            .or_else(|| heap.match_compound(term, Atom::QUERY))
            .map(|[goal]| goal)
    }

    fn declared_encoding(&mut self, goal: Cell) -> Option<&'static Encoding> {
        let heap = self.session.heap();
        let [name] = heap.match_compound(goal, "encoding")?;
        Encoding::for_label(
            heap.deref(name).as_atom()?.text().replace("iso_latin_", "latin").as_bytes(),
        )
    }

    /// Obeys `goal` if it belongs to conditional compilation, and says whether it did.
    fn conditional(&mut self, goal: Cell, read: &ReadTerm, text: &str) -> Result<bool> {
        let heap = self.session.heap();
        let name = heap.functor(goal).map(|functor| functor.name.text()).unwrap_or_default();
        let condition = match (name.as_str(), heap.args(goal)) {
            ("if", &[condition]) => {
                self.conditionals.open(read.span.clone());
                condition
            }
            ("elif", &[condition]) => condition,
            ("else", []) => Cell::TRUE,
            ("endif", []) if self.conditionals.close().is_some() => return Ok(true),
            ("endif", []) => Cell::TRUE,
            _ => return Ok(false),
        };
        let trouble = match self.conditionals.next_branch() {
            None => Diagnostic::error(format!("`{name}` without `if`")),
            Some(false) => return Ok(true),
            Some(true) => match self.session.once(condition) {
                Ok(false) => return Ok(true),
                Ok(true) => {
                    self.conditionals.take_branch();
                    return Ok(true);
                }
                Err(error) => self.session.recoverable(error)?,
            },
        };
        self.report(trouble, text, read.span.clone());
        Ok(true)
    }

    /// Applies the user's `term_expansion/2` and the grammar translation, and takes the results.
    fn expand(&mut self, read: &ReadTerm, text: &str) -> Result<()> {
        if self.session.program.user_predicate(self.term_expansion).is_none() {
            return self.take(read.term, read, text);
        }
        let expansion = self.rewrite("term_expansion", read.term)?.unwrap_or(read.term);
        let terms = self.session.heap().expect_list(expansion).unwrap_or_else(|_| vec![expansion]);
        terms.into_iter().try_for_each(|term| self.take(term, read, text))
    }

    /// The first `Result` of `predicate(Term, Result)`.
    fn rewrite(&mut self, predicate: &str, term: Cell) -> Result<Option<Cell>> {
        let result = self.session.heap().new_var();
        let goal = self.session.heap().compound(predicate, &[term, result]);
        let mut record = None;
        solve(self.session, goal, None, |heap| {
            Ok(record.replace(Record::new(heap, result)).is_some())
        })?;
        Ok(record.map(|record| record.load(self.session.heap())))
    }

    fn take(&mut self, mut term: Cell, read: &ReadTerm, text: &str) -> Result<()> {
        if let Some(goal) = self.directive_goal(term) {
            self.latest = None;
            let trouble = self.session.run_directive(goal)?;
            trouble
                .into_iter()
                .for_each(|diagnostic| self.report(diagnostic, text, read.span.clone()));
            return Ok(());
        }
        if self.session.heap().match_compound::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
            term = self
                .rewrite("dcg_translate_rule", term)?
                .ok_or_else(|| Error::domain("grammar_rule", term))?;
        }
        if let Some(body) = self.constraint(term) {
            add_new(&mut self.session.declarations.constraints, body);
            return Ok(());
        }
        self.session.machine.backtrace.clear();
        let clause = NewClause::new(self.session.heap(), term)?;
        let id = match self.latest {
            Some((functor, id)) if functor == clause.functor => id,
            _ if self.session.program.is_protected(clause.functor) => {
                self.report(protected(clause.functor), text, read.span.clone());
                return Ok(());
            }
            _ => self.start_predicate(clause.functor, read, text)?,
        };
        let origin = Origin::File { file: self.file, line: self.line_at(text, read.span.start) };
        let key = self.session.program.add(id, clause, origin, End::Back);
        if term == read.term && !read.variables.is_empty() {
            let name = |var| {
                read.variables
                    .iter()
                    .find(|variable| variable.cell == var)
                    .map_or(Text::default(), |variable| variable.name.clone())
            };
            let names = self
                .session
                .heap()
                .variables(term)
                .into_iter()
                .take(NAMED_VARIABLES)
                .map(name)
                .collect();
            self.session.program[id].clauses.variable_names.insert(key, names);
        }
        Ok(())
    }

    /// The body of `false :- Body`, which in a relational problem is a constraint on learning.
    fn constraint(&mut self, term: Cell) -> Option<Record> {
        let Session { machine, declarations, .. } = &*self.session;
        let [head, body] = machine.heap.match_compound(term, Atom::NECK)?;
        let is_problem = !declarations.heads.is_empty() || self.name.ends_with(".b");
        (is_problem && machine.heap.deref(head) == Atom::FALSE.into())
            .then(|| Record::new(&machine.heap, body))
    }

    /// Gets a predicate ready for a clause that does not follow another of its own.
    fn start_predicate(
        &mut self,
        functor: Functor,
        read: &ReadTerm,
        text: &str,
    ) -> Result<PredicateId> {
        let Session { program, machine, sources, .. } = &mut *self.session;
        if let Some(table) = program.lookup(functor).filter(|_| program.rows(functor).is_some()) {
            program.abolish(table);
        }
        let id = program.own(&mut machine.heap, functor)?;
        let predicate = &mut program[id];
        predicate.is_learned_only = false;
        let is_open = predicate.is_dynamic || predicate.is_multifile || predicate.is_discontiguous;
        let first_origin = predicate.clauses.iter().next().map(|(_, clause)| clause.origin);
        let warning = match (self.defined.insert(id), first_origin) {
            _ if is_open => None,
            (true, Some(Origin::File { file, .. })) if !sources.are_one_text(file, self.file) => {
                let earlier = sources.files[usize::from(file)].name.clone();
                program.erase_where(id, |origin| origin != Origin::Learned);
                Some(
                    Diagnostic::warning(format!("{functor} replaces the definition in {earlier}"))
                        .help(format!(
                            "to keep both, declare `:- multifile {functor}.` in each file"
                        )),
                )
            }
            (false, _)
                if !sources.allows_discontiguous
                    && self.previous != Some(id)
                    && self.scattered.insert(id) =>
            {
                Some(
                    Diagnostic::warning(format!("the clauses of {functor} are not together")).help(
                        format!(
                            "all are kept; if that is meant, declare `:- discontiguous {functor}.`"
                        ),
                    ),
                )
            }
            _ => None,
        };
        warning.into_iter().for_each(|warning| self.report(warning, text, read.span.clone()));
        (self.latest, self.previous) = (Some((functor, id)), Some(id));
        Ok(id)
    }

    fn check_singletons(&mut self, read: &ReadTerm, text: &str) {
        let singletons = read
            .variables
            .iter()
            .filter(|variable| variable.occurrences == 1 && !variable.name.starts_with('_'));
        let singletons: Vec<_> = singletons.collect();
        let (Some(first), false) = (singletons.first(), self.session.sources.allows_singletons)
        else {
            return;
        };
        let names: Vec<&str> = singletons
            .iter()
            .take(NAMED_VARIABLES)
            .map(|variable| variable.name.as_str())
            .collect();
        let warning = Diagnostic::warning(format!(
            "singleton variable{} {}",
            if names.len() > 1 { "s" } else { "" },
            names.join(", ")
        ))
        .at(&self.name, text, first.span.clone(), "this is its only occurrence in the clause")
        .help(format!(
            "check its spelling, or write `_{}` if its value does not matter",
            first.name
        ));
        self.session.report(&warning);
    }

    fn line_at(&mut self, text: &str, offset: usize) -> u32 {
        let (known, line) = self.position;
        let newlines = text.as_bytes()[known..offset].iter().filter(|&&byte| byte == b'\n').count();
        self.position = (offset, line + newlines as u32);
        self.position.1
    }

    fn report(&mut self, diagnostic: Diagnostic, text: &str, span: Range<usize>) {
        let diagnostic = match diagnostic.has_place() {
            true => {
                let line = self.line_at(text, span.start);
                diagnostic.help(format!("it was run from {}:{line}", self.name))
            }
            false => diagnostic.at(&self.name, text, span, ""),
        };
        self.session.report_loading(&diagnostic);
    }
}

/// How many variables of a clause keep their names.
const NAMED_VARIABLES: usize = 256;

fn protected(functor: Functor) -> Diagnostic {
    let diagnostic = Diagnostic::error(format!(
        "{functor} is built in and cannot be redefined, so this clause is skipped"
    ));
    match functor.name {
        Atom::COMMA | Atom::SEMICOLON => {
            diagnostic.help("is there a full stop where a comma was meant, just before this?")
        }
        _ => diagnostic.help("give your predicate another name"),
    }
}

impl Session {
    /// Runs a directive, and says what was wrong, if anything.
    pub(super) fn run_directive(&mut self, goal: Cell) -> Result<Option<Diagnostic>> {
        self.begin_query(goal);
        match self.once(goal) {
            Ok(true) => Ok(None),
            Ok(false) => {
                Ok(Some(Diagnostic::warning(format!("the directive {} failed", self.show(goal)))))
            }
            Err(error) => self.recoverable(error).map(Some),
        }
    }

    /// The description of an error that loading can go on after. Any other is passed on.
    fn recoverable(&mut self, error: Error) -> Result<Diagnostic> {
        if error.is_catchable() && !self.is_closed_output(&error) {
            Ok(self.describe(&error))
        } else {
            Err(error)
        }
    }

    /// Whether the error comes from writing to a pipe that nobody reads any more.
    pub(crate) fn is_closed_output(&mut self, error: &Error) -> bool {
        let heap = self.heap();
        let formal =
            error.to_term(heap, None).and_then(|ball| heap.match_compound::<2>(ball, Atom::ERROR));
        let parts = formal.and_then(|[formal, _]| heap.match_compound(formal, "io_error"));
        parts.is_some_and(|[_, stream]| heap.deref(stream) == "user_output".into())
    }

    pub(crate) fn report_loading(&mut self, diagnostic: &Diagnostic) {
        self.sources.errors += usize::from(diagnostic.is_error());
        match &mut self.sources.kept_errors {
            Some(kept) if diagnostic.is_error() => kept.push(diagnostic.render(false)),
            _ => self.report(diagnostic),
        }
    }
}
