//! The first pass: a body term becomes a tree of goals, each sorted by how it will be compiled.

use super::ir::{Callee, Label, MAX_DEPTH, TooLarge};
use super::{
    Instr, Linker, MAX_REGISTER_ARGS, Orders, PredicateId, Test, constraints, prepare_body,
};
use crate::term::{Atom, Cell, Functor, Heap};

const MAX_GOALS: usize = 500;
const SHORT_CLAUSE: usize = 100;

pub enum Goal {
    Call(Callee, Vec<Cell>),
    Builtin(PredicateId, Vec<Cell>),
    Unify(Cell, Cell),
    Is(Cell, Cell),
    /// `arg/3` with a bound position.
    Arg(Cell, Cell, Cell),
    Compare(Orders, Cell, Cell),
    CompareTerms(Orders, Cell, Cell),
    IsType(Test, Cell),
    /// Unifies with the number of choicepoints.
    GetLevel(Cell),
    /// Cuts back to such a number.
    CutTo(Cell),
    Cut,
    Fail,
    Sequence(Vec<Goal>),
    /// Goals whose cuts are local to them.
    Opaque(Vec<Goal>),
    Or(Vec<Goal>, Vec<Goal>),
    If {
        condition: Vec<Goal>,
        then: Vec<Goal>,
        otherwise: Vec<Goal>,
        is_soft: bool,
    },
}

impl Goal {
    pub fn is_test(&self) -> bool {
        matches!(self, Goal::Compare(..) | Goal::CompareTerms(..) | Goal::IsType(..))
    }

    /// Whether it runs without calls and without choicepoints.
    pub fn is_inline(&self) -> bool {
        self.is_test()
            || matches!(self, Goal::Builtin(..) | Goal::Unify(..) | Goal::Is(..) | Goal::Arg(..))
    }
}

pub fn normalise(
    heap: &mut Heap,
    (args, body): (&[Cell], Cell),
    linker: &mut dyn Linker,
) -> Result<Vec<Goal>, TooLarge> {
    let clause = heap.list_with_tail(args.iter().copied(), body);
    let mut normaliser = Normaliser {
        heap,
        linker,
        clause,
        goals: 0,
        depth: 0,
        bound: Vec::new(),
        is_unbound_case: false,
        integers: Vec::new(),
        has_split_on_integers: false,
    };
    normaliser.body(body)
}

/// Whether compiled code may hold the library's meaning of this unprotected predicate in line.
pub fn is_inlined(functor: Functor) -> bool {
    match (functor.name.text().as_str(), functor.arity) {
        ("not" | "ignore", 1) | ("forall" | ":", 2) => true,
        (name, arity) => arity == 2 && constraints::comparison(name).is_some(),
    }
}

struct Normaliser<'a> {
    heap: &'a mut Heap,
    linker: &'a mut dyn Linker,
    /// The arguments of the head, and then the body.
    clause: Cell,
    goals: usize,
    depth: usize,
    /// Variables that are sure to be bound here.
    bound: Vec<Cell>,
    is_unbound_case: bool,
    /// Those that are sure to be integers, so that constraints on them are arithmetic.
    integers: Vec<Cell>,
    has_split_on_integers: bool,
}

impl Normaliser<'_> {
    fn body(&mut self, body: Cell) -> Result<Vec<Goal>, TooLarge> {
        self.depth += 1;
        let (terms, bound) = (self.heap.conjuncts(body), self.bound.len());
        let integers = self.integers.len();
        let goals = self.sequence(&terms);
        self.bound.truncate(bound);
        self.integers.truncate(integers);
        self.depth -= 1;
        goals
    }

    fn sequence(&mut self, terms: &[Cell]) -> Result<Vec<Goal>, TooLarge> {
        self.goals += terms.len();
        if self.goals > MAX_GOALS || self.depth > MAX_DEPTH {
            return Err(TooLarge);
        }
        let mut goals = Vec::new();
        for (index, &term) in terms.iter().enumerate().filter(|&(_, &term)| term != Cell::TRUE) {
            let split = match self.split_on_position(&terms[index..])? {
                None => self.split_on_integers(&terms[index..])?,
                split => split,
            };
            if let Some(split) = split {
                goals.push(split);
                break;
            }
            let goal = self.goal(term)?;
            if matches!(goal, Goal::IsType(test, term) if self.always_passes(test, term)) {
                continue;
            }
            if let Goal::Is(a, b) | Goal::Compare(_, a, b) = goal {
                self.bound.extend([a, b].into_iter().flat_map(|side| self.heap.variables(side)));
            }
            goals.push(goal);
        }
        Ok(goals)
    }

    fn always_passes(&self, test: Test, term: Cell) -> bool {
        !self.heap.is_var(term) && test.holds(self.heap.deref(term), self.heap.cells())
    }

    /// With its position bound, `arg/3` needs no call, and so no frame. Where that is not known,
    /// the rest of a short clause is compiled twice, for each case.
    fn split_on_position(&mut self, rest: &[Cell]) -> Result<Option<Goal>, TooLarge> {
        let Some([position, ..]) = self.heap.match_compound::<3>(rest[0], Atom::ARG) else {
            return Ok(None);
        };
        if self.depth > 1 || self.goals > SHORT_CLAUSE || self.is_bound(position).is_some() {
            return Ok(None);
        }
        let then = self.assuming(&[self.heap.deref(position)], &[], rest)?;
        self.is_unbound_case = true;
        let otherwise = self.sequence(rest)?;
        self.is_unbound_case = false;
        Ok(Some(Goal::If {
            condition: vec![Goal::IsType(Test::Nonvar, position)],
            then,
            otherwise,
            is_soft: false,
        }))
    }

    /// Likewise from its first constraint on, for the case that the operands which the clause has
    /// met so far are all integers.
    fn split_on_integers(&mut self, rest: &[Cell]) -> Result<Option<Goal>, TooLarge> {
        let inner =
            |goal, name| self.heap.match_compound(goal, name).map_or(goal, |[first, _]| first);
        let first = inner(inner(rest[0], Atom::SEMICOLON), Atom::ARROW);
        if self.depth > 1
            || self.goals > SHORT_CLAUSE
            || self.has_split_on_integers
            || self.constraint(first).is_none()
        {
            return Ok(None);
        }
        self.has_split_on_integers = true;
        let parts = rest.iter().flat_map(|&goal| self.heap.subterms(goal));
        let operands =
            parts.filter_map(|part| self.constraint(part)).flat_map(|(accept, sides)| {
                sides.into_iter().filter(move |side| accept != Orders::EQUAL || !side.is_var())
            });
        let operands = Vec::from_iter(operands);
        let operands = self.heap.list(&operands);
        let mut integers = self.heap.variables(operands);
        integers.retain(|&variable| !self.is_new(variable, rest[0]));
        if integers.is_empty() {
            return Ok(None);
        }
        let condition = integers.iter().map(|&it| Goal::IsType(Test::Integer, it)).collect();
        let then = self.assuming(&integers, &integers, rest)?;
        Ok(Some(Goal::If { condition, then, otherwise: self.sequence(rest)?, is_soft: false }))
    }

    fn assuming(
        &mut self,
        bound: &[Cell],
        integers: &[Cell],
        terms: &[Cell],
    ) -> Result<Vec<Goal>, TooLarge> {
        let before = (self.bound.len(), self.integers.len());
        self.bound.extend(bound);
        self.integers.extend(integers);
        let goals = self.sequence(terms);
        self.bound.truncate(before.0);
        self.integers.truncate(before.1);
        goals
    }

    /// Whether the clause has not met a variable before this goal.
    fn is_new(&self, variable: Cell, goal: Cell) -> bool {
        let parts = self.heap.subterms(self.clause);
        parts.take_while(|&part| part != self.heap.deref(goal)).all(|part| part != variable)
    }

    /// Whether to compile for a bound position or for any, if that is settled.
    fn is_bound(&self, position: Cell) -> Option<bool> {
        let is_known =
            !self.heap.is_var(position) || self.bound.contains(&self.heap.deref(position));
        (is_known || self.is_unbound_case).then_some(is_known)
    }

    fn helper(&mut self, name: &str, args: &[Cell]) -> Goal {
        Goal::Call(Callee::Predicate(self.linker.helper(name, args.len())), args.to_vec())
    }

    fn meta_call(&mut self, goal: Cell) -> Result<Goal, TooLarge> {
        let call = self.heap.compound(Atom::CALL, &[goal]);
        self.goal(call)
    }

    fn goal(&mut self, term: Cell) -> Result<Goal, TooLarge> {
        let Some(functor) = self.heap.functor(term) else { return self.meta_call(term) };
        let args = self.heap.args(term).to_vec();
        if let (Atom::PART, Some((label, variables))) = (functor.name, args.split_first())
            && *label == Cell::level(label.level_value())
        {
            return Ok(Goal::Call(Callee::Part(label.level_value() as Label), variables.to_vec()));
        }
        let name = functor.name.text();
        if self.linker.is_standard(functor) {
            if let Some(goal) = inline_goal(&name, &args) {
                return Ok(goal);
            }
            if let Some(goal) = self.control(&name, &args)? {
                return Ok(goal);
            }
        }
        if let Some((accept, sides)) = self.constraint(term) {
            let is_new = sides.map(|side| side.is_var() && self.is_new(side, term));
            let post = self.call(functor, args);
            let goal = constraints::with_arithmetic(
                self.heap,
                &self.integers,
                accept,
                sides,
                is_new,
                post,
            );
            if let Goal::Is(result, _) = goal {
                self.integers.push(result);
            }
            return Ok(goal);
        }
        Ok(match self.linker.pure_builtin(functor) {
            Some(builtin) if args.len() <= Instr::MAX_BUILTIN_ARGS => Goal::Builtin(builtin, args),
            _ if args.len() > MAX_REGISTER_ARGS => self.call(functor, vec![term]),
            _ => self.call(functor, args),
        })
    }

    /// The comparison and the dereferenced sides, if a goal is such a constraint of CLP(FD).
    fn constraint(&self, goal: Cell) -> Option<(Orders, [Cell; 2])> {
        let (functor, &[a, b]) = (self.heap.functor(goal)?, self.heap.args(goal)) else {
            return None;
        };
        let accept = functor.name.with_text(constraints::comparison)?;
        self.linker
            .is_constraint(functor)
            .then(|| (accept, [a, b].map(|side| self.heap.deref(side))))
    }

    /// Goals that decide a constraint, with no choicepoint if its sides are known, and the test of
    /// their outcome.
    fn decision(&mut self, goal: Cell) -> Option<(Goal, Goal)> {
        let (accept, [a, b]) = self.constraint(goal)?;
        let known = constraints::known(self.heap, &self.integers, [a, b])?;
        let holds = (!known.is_empty()).then(|| self.heap.new_var())?;
        let branch = |condition, then, otherwise| Goal::If {
            condition,
            then: vec![then],
            otherwise: vec![otherwise],
            is_soft: false,
        };
        let decide = |goal| {
            branch(vec![goal], Goal::Unify(holds, Cell::TRUE), Goal::Unify(holds, Cell::NIL))
        };
        let post = self.call(self.heap.functor(goal)?, vec![a, b]);
        let decision = branch(known, decide(Goal::Compare(accept, a, b)), decide(post));
        Some((decision, Goal::CompareTerms(Orders::EQUAL, holds, Cell::TRUE)))
    }

    /// A call, after the goals that put the module before its meta-arguments.
    fn call(&mut self, functor: Functor, mut args: Vec<Cell>) -> Goal {
        let callee = Callee::Predicate(self.linker.predicate(functor));
        let Some((module, is_meta)) = self.linker.meta_arguments(functor) else {
            return Goal::Call(callee, args);
        };
        let mut goals = Vec::new();
        for (_, arg) in (0..u32::BITS).zip(&mut args).filter(|(bit, _)| is_meta >> bit & 1 != 0) {
            if self.heap.is_var(*arg) {
                let plain = std::mem::replace(arg, self.heap.new_var());
                let qualify = self.linker.helper("$qualify", 3);
                goals.push(Goal::Builtin(qualify, vec![module.into(), plain, *arg]));
            } else {
                *arg = self.heap.qualified(module, *arg);
            }
        }
        goals.push(Goal::Call(callee, args));
        Goal::Sequence(goals)
    }

    /// Control constructs, and the meta-calls that are cheaper in line.
    fn control(&mut self, name: &str, args: &[Cell]) -> Result<Option<Goal>, TooLarge> {
        let branch =
            |condition, then, otherwise| Goal::If { condition, then, otherwise, is_soft: false };
        let negation = |goals| branch(goals, vec![Goal::Fail], vec![]);
        Ok(Some(match (name, args) {
            (";" | "|", &[first, second]) => {
                let otherwise = self.body(second)?;
                match self.heap.functor(first) {
                    Some(Functor { name: Atom::ARROW | Atom::SOFT_ARROW, arity: 2 }) => {
                        self.conditional(first, otherwise)?
                    }
                    _ => Goal::Or(self.body(first)?, otherwise),
                }
            }
            ("->" | "*->", _) if args.len() == 2 => {
                let term = self.heap.compound(name, args);
                self.conditional(term, vec![Goal::Fail])?
            }
            ("\\+" | "not", &[goal]) => negation(self.argument(goal)?),
            ("\\=", &[a, b]) => negation(vec![Goal::Unify(a, b)]),
            (":", &[module, goal]) if self.heap.deref(module).as_atom().is_some() => {
                let outer = self.linker.switch_module(self.heap.deref(module).as_atom());
                let goals = self.body(goal);
                self.linker.switch_module(outer);
                Goal::Sequence(goals?)
            }
            ("$level", &[level]) if self.linker.is_library() => Goal::GetLevel(level),
            ("$cut", &[level]) if self.linker.is_library() => Goal::CutTo(level),
            ("arg", &[position, term, argument]) => {
                let (known, search) =
                    (Goal::Arg(position, term, argument), self.helper("arg", args));
                match self.is_bound(position) {
                    Some(true) => known,
                    Some(false) => search,
                    None => branch(
                        vec![Goal::IsType(Test::Nonvar, position)],
                        vec![known],
                        vec![search],
                    ),
                }
            }
            ("once", &[goal]) => branch(self.argument(goal)?, vec![], vec![Goal::Fail]),
            ("ignore", &[goal]) => branch(self.argument(goal)?, vec![], vec![]),
            ("forall", &[each, goal]) => {
                negation(vec![Goal::Opaque(self.argument(each)?), negation(self.argument(goal)?)])
            }
            ("findall", &[template, goal, list]) => {
                let collect = vec![
                    Goal::Opaque(self.argument(goal)?),
                    self.helper("$bag_add", &[template]),
                    Goal::Fail,
                ];
                let close = vec![self.helper("$bag_close", &[list, Cell::NIL])];
                Goal::Opaque(vec![self.helper("$bag_open", &[list]), Goal::Or(collect, close)])
            }
            _ => return Ok(None),
        }))
    }

    fn conditional(&mut self, term: Cell, otherwise: Vec<Goal>) -> Result<Goal, TooLarge> {
        let is_soft = self.heap.match_compound::<2>(term, Atom::SOFT_ARROW).is_some();
        let (condition, then) = (self.heap.args(term)[0], self.heap.args(term)[1]);
        if !is_soft && let Some((decision, test)) = self.decision(condition) {
            let (condition, then) = (vec![test], self.body(then)?);
            return Ok(Goal::Sequence(vec![
                decision,
                Goal::If { condition, then, otherwise, is_soft: false },
            ]));
        }
        Ok(Goal::If {
            condition: self.body(condition)?,
            then: self.body(then)?,
            otherwise,
            is_soft,
        })
    }

    /// The goal argument of a meta-call. It is left to `call/1` if a variable in it may yet become
    /// a cut or an error, or if it is an error already.
    fn argument(&mut self, goal: Cell) -> Result<Vec<Goal>, TooLarge> {
        match prepare_body(self.heap, goal) {
            Ok(body) if body == self.heap.deref(goal) => self.body(body),
            _ => Ok(vec![self.meta_call(goal)?]),
        }
    }
}

/// The goals that have instructions of their own.
fn inline_goal(name: &str, args: &[Cell]) -> Option<Goal> {
    Some(match (name, args) {
        ("!", []) => Goal::Cut,
        ("fail" | "false", []) => Goal::Fail,
        (_, &[term]) => Goal::IsType(Test::named(name)?, term),
        ("=", &[a, b]) => Goal::Unify(a, b),
        ("is", &[result, expression]) => Goal::Is(result, expression),
        ("==", &[a, b]) => Goal::CompareTerms(Orders::EQUAL, a, b),
        ("\\==", &[a, b]) => Goal::CompareTerms(Orders::UNEQUAL, a, b),
        ("=:=", &[a, b]) => Goal::Compare(Orders::EQUAL, a, b),
        ("=\\=", &[a, b]) => Goal::Compare(Orders::UNEQUAL, a, b),
        (_, &[a, b]) => match name.strip_prefix('@') {
            Some(name) => Goal::CompareTerms(inequality(name)?, a, b),
            None => Goal::Compare(inequality(name)?, a, b),
        },
        _ => return None,
    })
}

fn inequality(name: &str) -> Option<Orders> {
    Some(match name {
        "<" => Orders::LESS,
        ">" => Orders::GREATER,
        "=<" => Orders::AT_MOST,
        ">=" => Orders::AT_LEAST,
        _ => return None,
    })
}
