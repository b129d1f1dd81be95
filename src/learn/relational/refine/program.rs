//! A predicate's clauses, which own the predicates that were invented for them. Inventions get
//! their names only when the program becomes a theory.

use std::sync::Arc;

use smallvec::SmallVec;

use super::pattern::{Fit, Place};
use crate::learn::relational::hypothesis::{Argument, Literal, Relation, RelationId};
use crate::learn::relational::problem::Task;
use crate::learn::relational::proof::Theory;
use crate::term::{Atom, Cell, Functor, Heap, Number, Record};

#[derive(Clone, Default)]
pub struct Program {
    /// The head of each clause has the first so many variables.
    pub arity: usize,
    pub clauses: Vec<Vec<Goal>>,
    pub is_tabled: bool,
}

#[derive(Clone)]
pub struct Goal {
    pub literal: Literal,
    pub callee: Callee,
    pub places: SmallVec<[Place; 4]>,
    pub fit: Fit,
    /// Neighbours with the same group, other than 0, are proved only once.
    pub group: usize,
}

#[derive(Clone)]
pub enum Callee {
    /// The literal's relation.
    Background,
    /// The predicate that the clause belongs to.
    Itself,
    Invented(Arc<Program>),
    /// A higher-order predicate, with what was invented for its first arguments.
    HigherOrder(Atom, Arc<[Closure]>),
}

#[derive(Clone)]
pub struct Closure {
    pub program: Arc<Program>,
    /// How many of the literal's last arguments are passed to it first.
    pub context: usize,
}

impl Goal {
    pub fn call(callee: Callee, variables: &[usize], is_negated: bool) -> Goal {
        let args = variables.iter().map(|&variable| Argument::Variable(variable)).collect();
        Goal {
            literal: Literal { relation: RelationId::EQUAL, args, inputs: 0, is_negated },
            callee,
            places: (0..variables.len()).map(Place::Variable).collect(),
            fit: Fit::None,
            group: 0,
        }
    }

    /// The same goal with `by` added to each variable from `first` on.
    pub fn shifted(&self, first: usize, by: usize) -> Goal {
        let mut goal = self.clone();
        for argument in &mut goal.literal.args {
            if let Argument::Variable(variable) = argument
                && *variable >= first
            {
                *variable += by;
            }
        }
        goal
    }

    pub fn is_recursive(&self) -> bool {
        matches!(self.callee, Callee::Itself)
    }

    pub fn is_threshold(&self) -> bool {
        matches!(self.fit, Fit::AtLeast(_) | Fit::AtMost(_))
    }

    fn inventions(&self) -> Vec<&Arc<Program>> {
        match &self.callee {
            Callee::Invented(program) => vec![program],
            Callee::HigherOrder(_, closures) => closures.iter().map(|it| &it.program).collect(),
            Callee::Background | Callee::Itself => Vec::new(),
        }
    }
}

impl Program {
    pub fn new(arity: usize, clauses: Vec<Vec<Goal>>) -> Program {
        Program { arity, clauses, is_tabled: false }
    }

    /// This program, and then each that was invented for it.
    pub fn predicates(&self) -> Vec<&Program> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&program) = found.get(next) {
            for invention in program.clauses.iter().flatten().flat_map(Goal::inventions) {
                if !found.iter().any(|&known| std::ptr::eq(known, &**invention)) {
                    found.push(invention);
                }
            }
            next += 1;
        }
        found
    }

    /// The goals of its clauses and of its inventions', in the order of its theory.
    pub fn goals(&self) -> impl Iterator<Item = &Goal> {
        self.predicates().into_iter().flat_map(|program| program.clauses.iter().flatten())
    }

    /// The number of literals, with the heads and the inventions.
    pub fn size(&self) -> usize {
        let clauses = self.predicates().into_iter().flat_map(|program| &program.clauses);
        clauses.map(|clause| 1 + clause.len()).sum()
    }

    /// How many constants and thresholds were fitted to the examples.
    pub fn constants(&self) -> usize {
        let places = self.goals().flat_map(|goal| &goal.places);
        places.filter(|place| matches!(place, Place::Constant(_))).count()
    }

    pub fn has_tables(&self) -> bool {
        self.predicates().iter().any(|program| program.is_tabled)
    }

    /// As the definition of the task's target. The first thresholds are replaced by `thresholds`.
    pub fn to_theory(&self, task: &Task, thresholds: &[Number]) -> Theory {
        let predicates = self.predicates();
        let heap = &mut Heap::default();
        let mut writer = Writer { task, heap, predicates: &predicates, thresholds };
        let mut theory = Theory::default();
        for &program in &predicates {
            let clauses = program.clauses.iter().map(|body| writer.clause(program, body));
            let own = Theory(clauses.collect());
            let functor = match writer.name(program) {
                Some(name) => Functor::new(name, program.arity),
                None => task.target,
            };
            theory = theory.with(if program.is_tabled { own.tabled(functor) } else { own }.0);
        }
        theory
    }

    /// A relation that needs no clauses: its inventions, which may not recurse, are written out.
    pub fn inlined(task: &Task, callee: &Callee, arity: usize) -> Relation {
        let heap = &mut Heap::default();
        let slots = Vec::from_iter((0..arity).map(|_| heap.new_var()));
        let goal = Goal::call(callee.clone(), &Vec::from_iter(0..arity), false);
        let mut writer = Writer { task, heap, predicates: &[], thresholds: &[] };
        let term = writer.goal(None, &goal, &mut slots.clone());
        let literals = |body: &Vec<Goal>| body.iter().map(|goal| goal.literal.clone()).collect();
        let clauses = match callee {
            Callee::Invented(program) => Some(program.clauses.iter().map(literals).collect()),
            _ => None,
        };
        Relation { clauses, ..Relation::new(heap, term, &slots) }
    }
}

/// Builds goals as terms.
struct Writer<'a> {
    task: &'a Task,
    heap: &'a mut Heap,
    /// The target, and the inventions that have names. Any other is written out in place.
    predicates: &'a [&'a Program],
    thresholds: &'a [Number],
}

impl Writer<'_> {
    fn name(&self, program: &Program) -> Option<Atom> {
        let place = self.predicates.iter().position(|&known| std::ptr::eq(known, program))?;
        self.task.free_names.get(place.checked_sub(1)?).copied()
    }

    fn head(&mut self, program: &Program, args: &[Cell]) -> Cell {
        match self.name(program) {
            Some(name) => self.heap.compound(name, args),
            None => {
                self.task.relations[self.task.general_head().relation].instance(self.heap, args)
            }
        }
    }

    /// An equation is solved, and so becomes a part of the other terms.
    fn clause(&mut self, program: &Program, body: &[Goal]) -> Record {
        let mut variables = Vec::from_iter((0..program.arity).map(|_| self.heap.new_var()));
        let (head, mut goals) = (self.head(program, &variables), Vec::new());
        for group in body.chunk_by(|a, b| a.group == b.group) {
            let start = goals.len();
            for goal in group {
                let term = self.goal(Some(program), goal, &mut variables);
                let is_equation = matches!(goal.callee, Callee::Background)
                    && self.task.relations[goal.literal.relation].is_equation;
                match self.heap.match_compound(term, Atom::EQUALS).filter(|_| is_equation) {
                    Some([a, b]) if !self.occurs(a, b) => _ = self.heap.unify(a, b),
                    _ => goals.extend(self.heap.conjuncts(term)),
                }
            }
            if group[0].group != 0 && goals.len() > start {
                let conjunction = self.heap.conjunction(&goals.split_off(start));
                goals.push(self.heap.compound("once", &[conjunction]));
            }
        }
        let clause = self.heap.clause(head, &goals);
        Record::new(self.heap, clause)
    }

    /// Whether solving an equation now would fail, or make a cyclic term.
    fn occurs(&mut self, a: Cell, b: Cell) -> bool {
        !self.heap.tentatively(|heap| heap.unify(a, b) && !heap.is_cyclic(a))
    }

    fn goal(&mut self, owner: Option<&Program>, goal: &Goal, variables: &mut Vec<Cell>) -> Cell {
        let args = self.arguments(goal, variables);
        let term = match (&goal.callee, owner) {
            (Callee::Itself, Some(owner)) => self.head(owner, &args),
            (Callee::Invented(program), _) => match self.name(program) {
                Some(name) => self.heap.compound(name, &args),
                None => self.disjunction(program, &args),
            },
            (Callee::HigherOrder(name, closures), _) => {
                let context = closures.iter().map(|closure| closure.context).max().unwrap_or(0);
                let (own, context) = args.split_at(args.len() - context);
                let closures = closures.iter().map(|closure| self.closure(closure, context));
                let args = Vec::from_iter(closures.chain(own.iter().copied()));
                self.heap.compound(*name, &args)
            }
            _ if goal.literal.relation == RelationId::EQUAL && goal.literal.is_negated => {
                return self.heap.compound("\\==", &args);
            }
            _ => self.task.relations[goal.literal.relation].instance(self.heap, &args),
        };
        match goal.literal.is_negated {
            true => self.heap.compound(Atom::NOT_PROVABLE, &[term]),
            false => term,
        }
    }

    fn arguments(&mut self, goal: &Goal, variables: &mut Vec<Cell>) -> Vec<Cell> {
        let mut args = Vec::new();
        for (argument, place) in goal.literal.args.iter().zip(&goal.places) {
            args.push(match (*argument, self.thresholds) {
                _ if *place == Place::Anonymous => self.heap.new_var(),
                (Argument::Variable(variable), _) => {
                    while variables.len() <= variable {
                        variables.push(self.heap.new_var());
                    }
                    variables[variable]
                }
                (Argument::Constant(_), [threshold, rest @ ..]) if goal.is_threshold() => {
                    self.thresholds = rest;
                    self.heap.number(threshold)
                }
                (Argument::Constant(value), _) => self.task.values.lock().load(self.heap, value),
            });
        }
        args
    }

    /// A goal that holds when one of the program's clauses does.
    fn disjunction(&mut self, program: &Program, args: &[Cell]) -> Cell {
        let mut rest = None;
        for body in program.clauses.iter().rev() {
            let variables = &mut args.to_vec();
            let goals = Vec::from_iter(body.iter().map(|goal| self.goal(None, goal, variables)));
            let body = self.heap.conjunction(&goals);
            rest =
                Some(rest.map_or(body, |rest| self.heap.compound(Atom::SEMICOLON, &[body, rest])));
        }
        rest.unwrap_or(Atom::FALSE.into())
    }

    fn closure(&mut self, Closure { program, context }: &Closure, passed: &[Cell]) -> Cell {
        let passed = &passed[..*context];
        if let Some(name) = self.name(program) {
            return self.heap.compound(name, passed);
        }
        let parameters = Vec::from_iter((0..program.arity).map(|_| self.heap.new_var()));
        let body = self.disjunction(program, &parameters);
        let args = [self.heap.list(&parameters), body, self.heap.list(passed)];
        self.heap.compound("$closure", &args)
    }
}
