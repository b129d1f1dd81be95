//! Reading one source: its clauses, its directives, and what is wrong with them.

mod define;

use std::ops::{ControlFlow, Range};

use encoding_rs::{Encoding, UTF_8};
use rustc_hash::FxHashSet;

use super::conditional::Conditionals;
use super::modules::in_module;
use crate::builtins::Session;
use crate::builtins::learning::saving::is_saved_theory;
use crate::compile::PredicateId;
use crate::engine::Diagnostic;
use crate::learn::host::Host;
use crate::syntax::{ReadTerm, Reader};
use crate::term::{Atom, Cell, Error, Functor, Result, needs_input};

const BEGIN_OF_FILE: &str = "begin_of_file";

struct Loader<'a> {
    session: &'a mut Session,
    state: &'a mut State,
}

/// How far a load has come. It outlives the loader while a directive waits for input.
struct State {
    file: u16,
    name: String,
    /// Whether `save_learned/1` wrote it. Its clauses then count as learned, and are replaced as such.
    is_theory: bool,
    conditionals: Conditionals,
    /// The predicates that this load has given clauses, and the latest of them.
    defined: FxHashSet<PredicateId>,
    previous: Option<PredicateId>,
    /// The same, for as long as no directive can have changed it.
    latest: Option<(Option<Atom>, Functor, PredicateId)>,
    /// The predicates that have been reported as discontiguous.
    scattered: FxHashSet<PredicateId>,
    /// An offset in the text, and its line.
    position: (usize, u32),
    term_expansion: Atom,
    goal_expansion: Atom,
    /// The clauses whose syntax errors were not shown, since a missing feature explains them.
    skipped: usize,
    encoding: &'static Encoding,
    /// How many terms have been read. After `encoding/1` or a wait, the text is decoded afresh
    /// and these are skipped.
    done: usize,
    /// The directive that waits, and its place.
    waiting: Option<(Cell, Range<usize>)>,
}

/// Why reading stops before the end of the text.
enum Break {
    EndOfFile,
    /// A hook has made `end_of_file`, which is not offered to the hooks again.
    EndByHook,
    Encoding(&'static Encoding),
}

/// Reads a source to its end. A directive may wait for input.
pub fn load(session: &mut Session, file: u16, bytes: Vec<u8>) -> Result<bool> {
    let state = State {
        file,
        name: session.sources.files[usize::from(file)].name.clone(),
        is_theory: is_saved_theory(&bytes),
        conditionals: Conditionals::default(),
        defined: FxHashSet::default(),
        previous: None,
        latest: None,
        scattered: FxHashSet::default(),
        position: (0, 1),
        term_expansion: "term_expansion".into(),
        goal_expansion: "goal_expansion".into(),
        skipped: 0,
        encoding: UTF_8,
        done: 0,
        waiting: None,
    };
    go_on(session, Box::new(state), bytes, Ok(true))
}

/// `awaited` is the outcome of the directive that waited, if one did.
fn go_on(
    session: &mut Session,
    mut state: Box<State>,
    bytes: Vec<u8>,
    awaited: Result<bool>,
) -> Result<bool> {
    let mut loader = Loader { session, state: &mut state };
    let outcome =
        loader.end_wait(&bytes, awaited).and_then(|()| loader.read(&bytes)).map(|()| true);
    if !needs_input(&outcome) {
        return outcome;
    }
    session.then(outcome, |session, awaited| go_on(session, state, bytes, awaited))
}

impl Loader<'_> {
    fn end_wait(&mut self, bytes: &[u8], outcome: Result<bool>) -> Result<()> {
        let Some((goal, span)) = self.state.waiting.take() else { return Ok(()) };
        self.set_current(None);
        self.end_directive(goal, outcome, &self.state.encoding.decode(bytes).0, span)
    }

    fn read(&mut self, bytes: &[u8]) -> Result<()> {
        loop {
            let (text, ..) = self.state.encoding.decode(bytes);
            match self.read_terms(&text)? {
                Some(Break::Encoding(declared)) => {
                    self.state.encoding = declared;
                    self.state.position = (0, 1);
                }
                reason => {
                    while let Some(span) = self.state.conditionals.close() {
                        self.report(Diagnostic::error("this `if` has no `endif`"), &text, span)?;
                    }
                    if !matches!(reason, Some(Break::EndByHook)) {
                        self.mark(Atom::END_OF_FILE.into(), &text, text.len())?;
                    }
                    if self.state.skipped > 0 {
                        let (count, name) = (self.state.skipped, &self.state.name);
                        self.session.note(&format!(
                            "Clauses of {name} that could not be read after that: {count}."
                        ));
                    }
                    return Ok(());
                }
            }
        }
    }

    fn read_terms(&mut self, text: &str) -> Result<Option<Break>> {
        if self.state.done == 0 {
            self.mark(BEGIN_OF_FILE.into(), text, 0)?;
        }
        let mut reader = Reader::for_source(text);
        let (mark, monitor) = (self.session.heap().mark(), self.session.monitor());
        for count in 0.. {
            let (heap, syntax) = self.session.reading();
            heap.release(mark);
            let Some(read) = reader.read_clause(heap, syntax) else { break };
            if count < self.state.done {
                continue;
            }
            self.state.done += 1;
            if count % 4096 == 4095 {
                monitor.check()?;
                monitor.progress(&format!(
                    "loading {}: {}%",
                    self.state.name,
                    100 * reader.offset() / text.len()
                ));
            }
            match read {
                Ok(read) => {
                    if let ControlFlow::Break(reason) = self.term(read, text)? {
                        return Ok(Some(reason));
                    }
                }
                Err(_) if self.state.conditionals.is_skipping() => {}
                Err(_) if self.session.sources.loading.last().is_some_and(|it| it.is_foreign) => {
                    self.state.skipped += 1;
                }
                Err(error) => {
                    if let Some(loading) = self.session.sources.loading.last_mut() {
                        loading.is_foreign = error.is_foreign;
                    }
                    let heap = self.session.heap();
                    let formal = heap.compound("syntax_error", &[error.fault.into()]);
                    let context = heap.new_var();
                    let ball = heap.compound(Atom::ERROR, &[formal, context]);
                    let diagnostic =
                        Diagnostic::syntax(error, &self.state.name, text).about(heap, ball);
                    self.session.report_through_hook(&diagnostic)?
                }
            }
        }
        Ok(None)
    }

    fn term(&mut self, mut read: ReadTerm, text: &str) -> Result<ControlFlow<Break>> {
        let directive = self.directive_goal(read.term);
        if directive.map_or(Ok(false), |goal| self.conditional(goal, &read, text))?
            || self.state.conditionals.is_skipping()
        {
            return Ok(ControlFlow::Continue(()));
        }
        for warning in read.warnings.drain(..) {
            self.session.report(&Diagnostic::syntax_warning(warning, &self.state.name, text));
        }
        if read.term == Atom::END_OF_FILE.into() {
            return Ok(ControlFlow::Break(Break::EndOfFile));
        }
        match directive.map(|goal| self.declared_encoding(goal)) {
            Some(Some(encoding)) => return Ok(ControlFlow::Break(Break::Encoding(encoding))),
            Some(None) => {}
            None => self.check_singletons(&read, text)?,
        }
        // A name that is taken ends the loading, or two modules would be mixed.
        if let Some([name, _]) =
            directive.and_then(|it| self.session.heap().match_compound(it, "module"))
        {
            self.session.new_module_name(name)?;
        }
        self.expand_in_context(&read, text)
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
                self.state.conditionals.open(read.span.clone());
                condition
            }
            ("elif", &[condition]) => condition,
            ("else", []) => Cell::TRUE,
            ("endif", []) if self.state.conditionals.close().is_some() => return Ok(true),
            ("endif", []) => Cell::TRUE,
            _ => return Ok(false),
        };
        let condition =
            in_module(&mut self.session.machine.heap, self.session.sources.module, condition);
        let trouble = match self.state.conditionals.next_branch() {
            None => Diagnostic::error(format!("`{name}` without `if`")),
            Some(false) => return Ok(true),
            Some(true) => match self.session.once(condition) {
                Ok(false) => return Ok(true),
                Ok(true) => {
                    self.state.conditionals.take_branch();
                    return Ok(true);
                }
                Err(error) => self.session.recoverable(error)?,
            },
        };
        self.report(trouble, text, read.span.clone()).map(|()| true)
    }

    /// Offers the hooks `begin_of_file` or `end_of_file`, which an included file does not have.
    fn mark(&mut self, marker: Cell, text: &str, offset: usize) -> Result<()> {
        let is_whole =
            self.session.sources.files[usize::from(self.state.file)].included_by.is_none();
        if !is_whole || !self.session.has_hook(self.state.term_expansion) {
            return Ok(());
        }
        let (variables, warnings) = Default::default();
        let read = ReadTerm { term: marker, span: offset..offset, variables, warnings };
        self.expand_in_context(&read, text).map(drop)
    }

    /// Expands a term while `prolog_load_context/2` can see it, and reports what goes wrong.
    fn expand_in_context(&mut self, read: &ReadTerm, text: &str) -> Result<ControlFlow<Break>> {
        let runs_goals = self.directive_goal(read.term).is_some()
            || self.session.has_hook(self.state.term_expansion)
            || self.session.has_hook(self.state.goal_expansion);
        let outcome = if runs_goals {
            let line = self.line_at(text, read.span.start);
            self.set_current(Some((read.clone(), line)));
            let outcome = self.expand(read, text);
            if !needs_input(&outcome) {
                self.set_current(None);
            }
            outcome
        } else {
            self.take(read.term, read, text, false).map(ControlFlow::Continue)
        };
        outcome.or_else(|error| {
            let diagnostic = self.session.recoverable(error)?;
            self.report(diagnostic, text, read.span.clone()).map(ControlFlow::Continue)
        })
    }

    fn set_current(&mut self, current: Option<(ReadTerm, u32)>) {
        if let Some(loading) = self.session.sources.loading.last_mut() {
            loading.current = current;
        }
    }

    /// Applies the program's `term_expansion/2,4`, and takes the results.
    fn expand(&mut self, read: &ReadTerm, text: &str) -> Result<ControlFlow<Break>> {
        let expanded = match self.session.has_hook(self.state.term_expansion) {
            true => self.rewrite("$expanded_terms", read.term)?,
            false => None,
        };
        let terms = match expanded {
            Some(terms) => self.session.heap().expect_list(terms)?,
            None => vec![read.term],
        };
        // A load goes on from the next term of the text, so what is not last in one cannot wait.
        for (following, term) in (0..terms.len()).rev().zip(terms) {
            let may_wait = following == 0 && !read.span.is_empty();
            match self.session.heap().deref(term).as_atom() {
                Some(Atom::END_OF_FILE) => return Ok(ControlFlow::Break(Break::EndByHook)),
                Some(name) if name == BEGIN_OF_FILE && read.span.is_empty() => {}
                _ => self.take(term, read, text, may_wait)?,
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn rewrite(&mut self, predicate: &str, term: Cell) -> Result<Option<Cell>> {
        Ok(self.session.first_result(predicate, term)?.map(|it| it.load(self.session.heap())))
    }

    fn take(&mut self, mut term: Cell, read: &ReadTerm, text: &str, may_wait: bool) -> Result<()> {
        if self.session.heap().match_compound::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
            term = self
                .rewrite("dcg_translate_rule", term)?
                .ok_or_else(|| Error::domain("grammar_rule", term))?;
        }
        if self.session.has_hook(self.state.goal_expansion) {
            term = self.rewrite("$expanded_goals", term)?.unwrap_or(term);
        }
        if let Some(goal) = self.directive_goal(term) {
            if self.state.latest.take().is_some() {
                self.session.restore_order();
            }
            let goal = in_module(&mut self.session.machine.heap, self.session.sources.module, goal);
            self.session.begin_query(goal);
            let outcome =
                if may_wait { self.session.once_or_wait(goal) } else { self.session.once(goal) };
            if needs_input(&outcome) {
                self.state.waiting = Some((goal, read.span.clone()));
                return outcome.map(drop);
            }
            return self.end_directive(goal, outcome, text, read.span.clone());
        }
        term = self.with_test_hidden(term);
        self.define(term, read, text)
    }

    fn end_directive(
        &mut self,
        goal: Cell,
        outcome: Result<bool>,
        text: &str,
        span: Range<usize>,
    ) -> Result<()> {
        let trouble = self.session.directive_trouble(goal, outcome)?;
        trouble.map_or(Ok(()), |trouble| self.report(trouble, text, span))
    }

    fn is_in_unit(&self) -> bool {
        let Session { program, sources, .. } = &*self.session;
        sources.module.and_then(|name| program.modules.get(&name)).is_some_and(|it| it.is_unit)
    }

    /// A unit keeps its tests as `'$test'/1,2`, so that they can call the program's own `test`.
    fn with_test_hidden(&mut self, clause: Cell) -> Cell {
        if !self.is_in_unit() {
            return clause;
        }
        let heap = self.session.heap();
        let [head, body] = heap.head_and_body(clause);
        if !heap.functor(head).is_some_and(|it| it.name == "test" && matches!(it.arity, 1 | 2)) {
            return clause;
        }
        let args = heap.args(head).to_vec();
        let head = heap.compound("$test", &args);
        heap.compound(Atom::NECK, &[head, body])
    }

    fn line_at(&mut self, text: &str, offset: usize) -> u32 {
        let (known, line) = self.state.position;
        let newlines = text.as_bytes()[known..offset].iter().filter(|&&byte| byte == b'\n').count();
        self.state.position = (offset, line + newlines as u32);
        self.state.position.1
    }

    fn report(&mut self, diagnostic: Diagnostic, text: &str, span: Range<usize>) -> Result<()> {
        let diagnostic = match diagnostic.has_place() {
            true => {
                let line = self.line_at(text, span.start);
                diagnostic.help(format!("it was run from {}:{line}", self.state.name))
            }
            false => diagnostic.at(&self.state.name, text, span, ""),
        };
        self.session.report_through_hook(&diagnostic)
    }
}

impl Session {
    /// What was wrong with a directive that has run, if anything.
    pub(super) fn directive_trouble(
        &mut self,
        goal: Cell,
        outcome: Result<bool>,
    ) -> Result<Option<Diagnostic>> {
        match outcome {
            Ok(true) => Ok(None),
            Ok(false) => {
                let shown = self.show(self.machine.heap.unqualified(goal));
                let heap = self.heap();
                let goal = heap.qualified(Atom::USER, goal);
                let message = heap.compound("goal_failed", &["directive".into(), goal]);
                let warning = Diagnostic::warning(format!("the directive {shown} failed"));
                Ok(Some(warning.about(heap, message)))
            }
            Err(error) => self.recoverable(error).map(Some),
        }
    }

    /// The description of an error that loading can go on after. Any other is passed on.
    fn recoverable(&mut self, error: Error) -> Result<Diagnostic> {
        if error.is_catchable() && !self.is_closed_output(&error) {
            let (diagnostic, heap) = (self.describe(&error), self.heap());
            let ball = error.to_term(heap, None).unwrap_or(Cell::NIL);
            Ok(diagnostic.about(heap, ball))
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
        if diagnostic.is_error() {
            let file = self.sources.loading_whole();
            self.sources.errors += 1;
            self.sources.standing_errors.push(file);
        }
        match &mut self.sources.kept_errors {
            Some(kept) if diagnostic.is_error() => kept.push(diagnostic.render(false)),
            _ => self.report(diagnostic),
        }
    }
}
