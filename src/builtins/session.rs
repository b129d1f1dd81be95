//! A session: one program, the machine that runs it, and the world around them.

use super::builtin::{EffectFn, Implementation};
use super::closures::{Chores, Closures};
use super::flags::Flags;
use super::globals::Globals;
use super::learning::memo::Memos;
use super::sources::Sources;
use super::stream::Streams;
use super::suspension::Continuation;
use super::system::Clocks;
use super::tracer::Tracer;
use super::{Builtin, Listener, TOPICS, Topic};
use crate::compile::PredicateId;
use crate::learn::relational::problem::Declarations;
use crate::machine::{Driver, Effect, Machine, solve};
use crate::platform::files::{self, Files};
use crate::platform::{clock, progress};
use crate::program::{Definition, Native, Owner, Program, Unknown};
use crate::syntax::Syntax;
use crate::term::{Atom, Cell, Error, ErrorKind, Heap, Record, Result};

/// No effect has more arguments than this.
const MOST_ARGS: usize = 8;

pub struct Session {
    pub machine: Machine,
    pub program: Program,
    /// That of `user`, in which all terms are written.
    pub syntax: Syntax,
    /// That of the module whose text was last read, until any declaration may have changed it.
    pub(super) module_syntax: Option<(Atom, Syntax)>,
    pub streams: Streams,
    pub flags: Flags,
    pub sources: Sources,
    pub tracer: Tracer,
    pub declarations: Declarations,
    /// The files that stand in for the disk.
    pub files: Option<Files>,
    pub listener: Option<Listener>,
    pub progress: Option<progress::Display>,
    /// Every predicate that comes with the system, for the help.
    pub topics: Vec<&'static Topic>,
    pub chores: Chores,
    /// Set by each effect. While it stays clear, nothing has been written.
    pub has_acted: bool,
    pub(super) closures: Closures,
    pub(super) globals: Globals,
    pub(super) clocks: Clocks,
    pub(super) memos: Memos,
    /// What is left to do when the user has given input, innermost first.
    pub(super) continuations: Vec<Continuation>,
    effects: Vec<EffectFn>,
}

impl Session {
    /// A session with the built-ins of this layer and `more`.
    pub fn new(more: &'static [Topic]) -> Session {
        let mut machine = Machine::default();
        let globals = Globals::new(&mut machine.heap);
        let mut session = Session {
            machine,
            program: Program::default(),
            syntax: Syntax::default(),
            module_syntax: None,
            streams: Streams::default(),
            flags: Flags::default(),
            sources: Sources::default(),
            tracer: Tracer::default(),
            declarations: Declarations::default(),
            files: None,
            listener: None,
            progress: None,
            topics: more.iter().chain(TOPICS).collect(),
            chores: Chores::default(),
            has_acted: false,
            closures: Closures::default(),
            globals,
            clocks: Clocks::default(),
            memos: Memos::default(),
            continuations: Vec::new(),
            effects: Vec::new(),
        };
        for topic in TOPICS.iter().chain(more) {
            let is_system = !topic.library.contains(&"*");
            topic.families.iter().copied().flatten().for_each(|it| session.define(it, is_system));
        }
        session.index_library();
        session
    }

    fn define(&mut self, builtin: &'static Builtin, is_system: bool) {
        let native = match builtin.implementation {
            Implementation::Native(native) => native,
            Implementation::Effect(run) => {
                self.effects.push(run);
                Native::Effect(self.effects.len() - 1)
            }
        };
        let id = self.declare_template(Owner::Library, builtin.template);
        let predicate = &mut self.program[id];
        (predicate.is_protected, predicate.is_private) = (builtin.is_protected, builtin.is_private);
        (predicate.is_system, predicate.definition) = (is_system, Definition::Native(native));
        let is_learner = !is_system && matches!(native, Native::Effect(_));
        predicate.is_transparent = builtin.is_transparent || is_learner;
    }

    pub fn heap(&mut self) -> &mut Heap {
        &mut self.machine.heap
    }

    /// Goes on with a machine that no query is using.
    pub fn use_idle_machine(&mut self) {
        self.machine.switch_to_idle(|machine| _ = Globals::new(&mut machine.heap));
    }

    /// Makes this thread use the session's files. Each entry from outside starts with it.
    pub fn enter_files(&self) -> files::Scope {
        files::enter(self.files.clone())
    }

    /// Says whether `goal` has an answer, and undoes its bindings.
    pub fn once(&mut self, goal: Cell) -> Result<bool> {
        solve(self, goal, None, |_| Ok(false))
    }

    /// The first `Result` of `predicate(Term, Result)`.
    pub fn first_result(&mut self, predicate: &str, term: Cell) -> Result<Option<Record>> {
        let result = self.heap().new_var();
        let goal = self.heap().compound(predicate, &[term, result]);
        let mut record = None;
        solve(self, goal, None, |heap| Ok(record.replace(Record::new(heap, result)).is_some()))?;
        Ok(record)
    }

    /// Ends an effect by going on with `goal`, whose answers become the effect's.
    pub fn continue_with(&mut self, goal: Cell) -> Result<bool> {
        self.machine.continue_with(&self.program, goal);
        Ok(true)
    }

    /// Ends an effect by unifying `term` with each of `answers` in turn.
    pub fn unify_any(&mut self, term: Cell, answers: &[Cell]) -> Result<bool> {
        let heap = &mut self.machine.heap;
        // Leaving out those that do not match leaves no choicepoint after the last that does.
        let answers: Vec<Cell> =
            answers.iter().copied().filter(|&answer| heap.can_unify(term, answer)).collect();
        let [first, rest @ ..] = answers.as_slice() else { return Ok(false) };
        if rest.is_empty() {
            return Ok(heap.unify(term, *first));
        }
        let rest = heap.list(rest);
        let goal = heap.compound("$one_of", &[rest, *first, term]);
        self.continue_with(goal)
    }

    pub fn show(&self, term: Cell) -> String {
        self.syntax.show(&self.machine.heap, term)
    }

    pub fn warn(&mut self, text: &str) {
        self.streams.report(&format!("Warning: {text}\n"));
    }

    /// An informational message, which `-q` silences.
    pub fn note(&mut self, text: &str) {
        if !self.flags.is_quiet {
            self.streams
                .report(&text.lines().map(|line| format!("% {line}\n")).collect::<String>());
        }
    }

    /// Autoloads or compiles a predicate, or gives it clauses in place of rows.
    pub fn prepare(&mut self, id: PredicateId) -> Result<()> {
        match self.program[id].definition {
            Definition::Autoload(file) => {
                self.in_module(Owner::User, |session| session.load_library_file(file))?
            }
            Definition::Clauses => {
                self.machine.reclaim_clauses(&mut self.program);
                self.program.compile(id);
            }
            _ => self.program.make_clausal(id),
        }
        Ok(())
    }

    /// The module from which the running built-in was called.
    pub fn caller(&self) -> Owner {
        self.program.owner_named(Some(self.program[self.machine.entered].owner.context()))
    }

    fn in_module<T>(&mut self, home: Owner, work: impl FnOnce(&mut Session) -> T) -> T {
        let outer = std::mem::replace(&mut self.program.home, home);
        let outcome = work(self);
        self.program.home = outer;
        outcome
    }

    /// `'$learn_in'(Module, Goal)`: the library calls a learning built-in on behalf of Module.
    pub(super) fn learn_in(&mut self, args: &[Cell]) -> Result<bool> {
        let heap = &self.machine.heap;
        let home = self.program.owner_named(Some(heap.expect_atom(args[0])?));
        let id = self.program.find(Owner::Library, heap.expect_callable(args[1])?);
        let Some(&Definition::Native(Native::Effect(number))) =
            id.map(|id| &self.program[id].definition)
        else {
            return Err(Error::domain("learning_built_in", args[1]));
        };
        let args = heap.args(args[1]).to_vec();
        self.run_learner(home, self.effects[number], &args)
    }

    /// Runs a learning built-in in a module, with the alarm out of its proofs' reach.
    fn run_learner(&mut self, home: Owner, run: EffectFn, args: &[Cell]) -> Result<bool> {
        let limits = &mut self.machine.limits;
        let (alarm, outer) = (limits.alarm.take(), limits.outer_alarm);
        limits.outer_alarm = clock::earlier(alarm, outer);
        let outcome = self.in_module(home, |session| run(session, args));
        let limits = &mut self.machine.limits;
        (limits.alarm, limits.outer_alarm) = (alarm, outer);
        outcome.or_else(|error| match error.kind() {
            ErrorKind::Halt(_) | ErrorKind::OutOfInferences => Err(error),
            ErrorKind::OutOfTime => {
                self.machine.check_signals().and(Err(Error::resource("time_limit").because(
                    "time_limit passed in a goal of the program, before there was any model",
                )))
            }
            _ => self.machine.check_signals().and(Err(error)),
        })
    }

    fn unknown(&mut self, id: PredicateId) -> Result<bool> {
        let indicator = self.program.indicator(&mut self.machine.heap, id);
        match self.unknown_in(self.program[id].owner.context()) {
            Unknown::Error => return Err(Error::existence("procedure", indicator)),
            Unknown::Warning => self.warn(&format!("unknown predicate {}", self.show(indicator))),
            Unknown::Fail => {}
        }
        Ok(false)
    }
}

impl Driver for Session {
    #[inline]
    fn parts(&mut self) -> (&mut Machine, &Program) {
        (&mut self.machine, &self.program)
    }

    #[inline]
    fn perform(&mut self, effect: Effect) -> Result<bool> {
        self.has_acted = true;
        match effect {
            Effect::Builtin(id, number) => {
                let args: [Cell; MOST_ARGS] = self.machine.arguments();
                let arity = self.program[id].functor.arity;
                let (run, args) = (self.effects[number], &args[..arity]);
                let is_learner = self.program[id].is_transparent && !self.program[id].is_system;
                return match (is_learner, self.program.home) {
                    (false, Owner::User) => run(self, args),
                    (false, _) => self.in_module(Owner::User, |session| run(session, args)),
                    (true, _) => self.run_learner(self.caller(), run, args),
                };
            }
            Effect::Unknown(id) => return self.unknown(id),
            Effect::Prepare(id) => self.prepare(id)?,
            Effect::Declare(owner, functor) => _ = self.program.declare(owner, functor),
            Effect::Erase(id, key) => {
                self.program.erase(id, key);
                self.machine.note_change(&mut self.program, id);
                self.machine.reclaim_clauses(&mut self.program);
            }
            Effect::Cleanup(goal) => _ = self.once(goal)?,
        }
        Ok(true)
    }

    #[cold]
    fn suspend(&mut self, effect: Effect, may_wait: bool) -> Result<bool> {
        let waiting = self.suspend_effect(effect);
        if may_wait { waiting } else { self.without_waiting(waiting) }
    }
}
