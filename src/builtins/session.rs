//! A session: one program, the machine that runs it, and the world around them.

use super::builtin::{EffectFn, Implementation};
use super::flags::{Flags, Unknown};
use super::globals::Globals;
use super::learning::memo::Memos;
use super::sources::Sources;
use super::stream::Streams;
use super::system::Clocks;
use super::tracer::Tracer;
use super::{Builtin, TOPICS, Topic, template_functor};
use crate::compile::PredicateId;
use crate::learn::relational::problem::Declarations;
use crate::machine::{Driver, Effect, Machine, solve};
use crate::program::{Definition, Native, Owner, Program};
use crate::syntax::Syntax;
use crate::term::{Cell, Error, Heap, Result};

/// No effect has more arguments than this.
const MOST_ARGS: usize = 8;

pub struct Session {
    pub machine: Machine,
    pub program: Program,
    pub syntax: Syntax,
    pub streams: Streams,
    pub flags: Flags,
    pub sources: Sources,
    pub tracer: Tracer,
    pub declarations: Declarations,
    /// Every predicate that comes with the system, for the help.
    pub topics: Vec<&'static Topic>,
    pub(super) globals: Globals,
    pub(super) clocks: Clocks,
    pub(super) memos: Memos,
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
            streams: Streams::default(),
            flags: Flags::default(),
            sources: Sources::default(),
            tracer: Tracer::default(),
            declarations: Declarations::default(),
            topics: more.iter().chain(TOPICS).collect(),
            globals,
            clocks: Clocks::default(),
            memos: Memos::default(),
            effects: Vec::new(),
        };
        let families = TOPICS.iter().chain(more).flat_map(|topic| topic.families);
        families.copied().flatten().for_each(|builtin| session.define(builtin));
        session.index_library();
        session
    }

    fn define(&mut self, builtin: &'static Builtin) {
        let native = match builtin.implementation {
            Implementation::Native(native) => native,
            Implementation::Effect(run) => {
                self.effects.push(run);
                Native::Effect(self.effects.len() - 1)
            }
        };
        let id = self.program.define_native(template_functor(builtin.template), native);
        (self.program[id].is_protected, self.program[id].is_private) =
            (builtin.is_protected, builtin.is_private);
    }

    pub fn heap(&mut self) -> &mut Heap {
        &mut self.machine.heap
    }

    /// Says whether `goal` has an answer, and undoes its bindings.
    pub fn once(&mut self, goal: Cell) -> Result<bool> {
        solve(self, goal, None, |_| Ok(false))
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
            Definition::Autoload(file) => self.load_library_file(file)?,
            Definition::Clauses => self.program.compile(id),
            _ => self.program.make_clausal(id),
        }
        Ok(())
    }

    fn unknown(&mut self, id: PredicateId) -> Result<bool> {
        let indicator = self.machine.heap.indicator(self.program[id].functor);
        match self.flags.unknown {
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
        match effect {
            Effect::Builtin(id, number) => {
                let args: [Cell; MOST_ARGS] = self.machine.arguments();
                let arity = self.program[id].functor.arity;
                return self.effects[number](self, &args[..arity]);
            }
            Effect::Unknown(id) => return self.unknown(id),
            Effect::Prepare(id) => self.prepare(id)?,
            Effect::Declare(functor) => _ = self.program.declare(Owner::User, functor),
            Effect::Erase(id, key) => {
                self.program.erase(id, key);
                self.machine.reclaim_clauses(&mut self.program);
            }
            Effect::Cleanup(goal) => _ = self.once(goal)?,
        }
        Ok(true)
    }
}
