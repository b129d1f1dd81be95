//! Candidate clauses, in a form that is quick to extend and to test.

use std::ops::Index;

use smallvec::{SmallVec, smallvec};

use super::problem::{Declarations, Task};
use super::proof::Value;
use crate::term::{Atom, Cell, Functor, Heap, Record};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RelationId(pub u32);

impl RelationId {
    pub const EQUAL: RelationId = RelationId(0);
    pub const GREATER: RelationId = RelationId(1);
    pub const AT_MOST: RelationId = RelationId(2);
    pub const AT_LEAST: RelationId = RelationId(3);
    /// The same three, after a check that the value is a number.
    pub const NUMBER_GREATER: RelationId = RelationId(4);
    pub const NUMBER_AT_MOST: RelationId = RelationId(5);
    pub const NUMBER_AT_LEAST: RelationId = RelationId(6);
    /// `Z is X + Y` and its like, with the slots `X`, `Y` and `Z`.
    pub const SUM: RelationId = RelationId(7);
    pub const DIFFERENCE: RelationId = RelationId(8);
    pub const PRODUCT: RelationId = RelationId(9);
    /// Those from here on are not the task's: `Prover::define` says what they stand for.
    pub const FIRST_DEFINED: RelationId = RelationId(1 << 30);

    pub fn is_comparison(self) -> bool {
        self <= RelationId::NUMBER_AT_LEAST
    }

    pub fn is_defined(self) -> bool {
        self >= RelationId::FIRST_DEFINED
    }

    /// What it says of two numbers.
    pub fn comparison(self) -> Option<fn(&f64, &f64) -> bool> {
        match self {
            RelationId::GREATER | RelationId::NUMBER_GREATER => Some(f64::gt),
            RelationId::AT_MOST | RelationId::NUMBER_AT_MOST => Some(f64::le),
            RelationId::AT_LEAST | RelationId::NUMBER_AT_LEAST => Some(f64::ge),
            _ => None,
        }
    }
}

/// A goal with slots for a literal's arguments, as `atm(_, _, _)` or `_ = [_|_]`.
pub struct Relation {
    /// The goal, and then the variable of each slot.
    pub(super) template: Record,
    pub functor: Functor,
    pub slots: usize,
    /// Whether its slots are just the goal's arguments.
    pub is_plain: bool,
    pub is_target: bool,
    /// How many clauses its predicate has, if all are facts.
    pub facts: Option<usize>,
    /// Whether it is `X = Y` or `X = [Y|Z]`, which a finished clause has in its terms.
    pub is_equation: bool,
    /// The bodies of an invented predicate, whose slots are their first variables.
    pub clauses: Option<Vec<Vec<Literal>>>,
    /// How often `Prover::define` has given its id a meaning.
    pub version: u64,
    /// What Aleph's directives of these names have said of it.
    pub is_lazy: bool,
    pub is_commutative: bool,
    pub is_symmetric: bool,
}

impl Relation {
    pub const MAX_SLOTS: usize = 60;

    pub fn new(heap: &Heap, goal: Cell, slots: &[Cell]) -> Relation {
        Relation {
            template: Record::of_all(heap, &[&[goal], slots].concat()),
            functor: heap.functor(goal).expect("a goal is callable"),
            slots: slots.len(),
            is_plain: heap.args(goal).iter().map(|&arg| heap.deref(arg)).eq(slots.iter().copied()),
            is_target: false,
            facts: None,
            is_equation: false,
            clauses: None,
            version: 0,
            is_lazy: false,
            is_commutative: false,
            is_symmetric: false,
        }
    }

    /// Whether a call must end, and has no other needs.
    pub fn is_facts(&self) -> bool {
        self.facts.is_some()
    }

    /// The goal, and its slots.
    pub fn load(&self, heap: &mut Heap) -> (Cell, SmallVec<[Cell; 8]>) {
        let start = self.template.load_all(heap);
        (heap.cells()[start], heap.cells()[start + 1..][..self.slots].into())
    }

    /// The goal with `args` in its slots.
    pub fn instance(&self, heap: &mut Heap, args: &[Cell]) -> Cell {
        let (goal, slots) = self.load(heap);
        slots.into_iter().zip(args).for_each(|(slot, &arg)| _ = heap.unify(slot, arg));
        goal
    }
}

pub struct Relations(Vec<Relation>);

impl Relations {
    pub fn new() -> Relations {
        let (mut relations, heap) = (Relations(Vec::new()), &mut Heap::default());
        for name in ["=", ">", "=<", ">="] {
            let goal = heap.skeleton(Functor::named(name, 2));
            let is_equation = name == "=";
            relations.add(Relation { is_equation, ..Relation::new(heap, goal, heap.args(goal)) });
        }
        for name in [">", "=<", ">="] {
            let slots = [heap.new_var(), heap.new_var()];
            let goals = [heap.compound("number", &slots[..1]), heap.compound(name, &slots)];
            let goal = heap.conjunction(&goals);
            relations.add(Relation::new(heap, goal, &slots));
        }
        for name in ["+", "-", "*"] {
            let slots = [heap.new_var(), heap.new_var(), heap.new_var()];
            let expression = heap.compound(name, &slots[..2]);
            let goal = heap.compound("is", &[slots[2], expression]);
            relations.add(Relation::new(heap, goal, &slots));
        }
        relations
    }

    /// `None` for one that is defined while learning.
    pub fn get(&self, id: RelationId) -> Option<&Relation> {
        self.0.get(id.0 as usize)
    }

    pub fn add(&mut self, new: Relation) -> RelationId {
        let known =
            self.0.iter().position(|it| it.template == new.template && it.slots == new.slots);
        RelationId(known.unwrap_or_else(|| {
            self.0.push(new);
            self.0.len() - 1
        }) as u32)
    }

    pub fn describe(&mut self, id: RelationId, declarations: &Declarations) {
        let relation = &mut self.0[id.0 as usize];
        relation.is_lazy = declarations.lazy.contains(&relation.functor);
        relation.is_commutative = declarations.commutative.contains(&relation.functor);
        relation.is_symmetric = declarations.symmetric.contains(&relation.functor);
    }
}

impl Index<RelationId> for Relations {
    type Output = Relation;

    fn index(&self, id: RelationId) -> &Relation {
        &self.0[id.0 as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Argument {
    Variable(usize),
    Constant(Value),
}

impl Argument {
    #[inline(always)]
    pub fn value(self, row: &[Value]) -> Value {
        match self {
            Argument::Variable(variable) => row[variable],
            Argument::Constant(value) => value,
        }
    }

    pub fn variable(self) -> Option<usize> {
        if let Argument::Variable(variable) = self { Some(variable) } else { None }
    }
}

pub type Arguments = SmallVec<[Argument; 5]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Literal {
    pub relation: RelationId,
    pub args: Arguments,
    /// A bit for each slot whose variable must be bound before the call.
    pub inputs: u64,
    pub is_negated: bool,
}

impl Literal {
    /// A test between a variable and another, or a constant.
    pub fn test(relation: RelationId, variable: usize, other: Argument) -> Literal {
        Literal {
            relation,
            args: smallvec![Argument::Variable(variable), other],
            inputs: 0b11,
            is_negated: false,
        }
    }

    pub fn negated(&self) -> Literal {
        Literal { is_negated: true, ..self.clone() }
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> + Clone {
        self.args.iter().filter_map(|arg| arg.variable())
    }

    pub fn input_variables(&self) -> impl Iterator<Item = usize> {
        let inputs = self.args.iter().enumerate().filter(|(slot, _)| self.inputs >> slot & 1 == 1);
        inputs.filter_map(|(_, arg)| arg.variable())
    }

    pub fn to_term(&self, task: &Task, heap: &mut Heap, variables: &[Cell]) -> Cell {
        let cell = |arg: &Argument| match *arg {
            Argument::Variable(variable) => variables[variable],
            Argument::Constant(value) => task.values.lock().load(heap, value),
        };
        let args: Vec<Cell> = self.args.iter().map(cell).collect();
        match (self.relation, self.is_negated) {
            (RelationId::EQUAL, false) => heap.compound(Atom::IDENTICAL, &args),
            (RelationId::EQUAL, true) => heap.compound("\\==", &args),
            (RelationId::GREATER, true) => heap.compound(Atom::AT_MOST, &args),
            (relation, false) => task.relations[relation].instance(heap, &args),
            (relation, true) => {
                let goal = task.relations[relation].instance(heap, &args);
                heap.compound(Atom::NOT_PROVABLE, &[goal])
            }
        }
    }

    /// The literal with its variables named A, B, ... by their numbers.
    pub fn text(&self, task: &Task) -> String {
        let heap = &mut Heap::default();
        let name = |variable| heap.compound(Atom::NUMBERED_VAR, &[Cell::count(variable)]);
        let variables: Vec<Cell> = (0..=self.variables().max().unwrap_or(0)).map(name).collect();
        let term = self.to_term(task, heap, &variables);
        task.text(heap, term)
    }
}

/// A clause. The slots of its head hold the first variables.
#[derive(Clone)]
pub struct Hypothesis {
    pub head: RelationId,
    pub body: Vec<Literal>,
}

impl Hypothesis {
    /// The clause as a term. An equality becomes a shared variable, or a constant in its place.
    pub fn to_record(&self, task: &Task) -> Record {
        let heap = &mut Heap::default();
        let head = &task.relations[self.head];
        let count = self.body.iter().flat_map(Literal::variables).max().map_or(0, |last| last + 1);
        let variables: Vec<Cell> = (0..count.max(head.slots)).map(|_| heap.new_var()).collect();
        let head = head.instance(heap, &variables);
        let mut goals = Vec::new();
        for literal in &self.body {
            let goal = literal.to_term(task, heap, &variables);
            match heap.match_compound(goal, Atom::IDENTICAL) {
                Some([a, b]) if literal.relation == RelationId::EQUAL => _ = heap.unify(a, b),
                _ => goals.extend(heap.conjuncts(goal)),
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let all = heap.list(&variables);
        goals.retain(|&goal| seen.insert(Record::of_all(heap, &[all, goal])));
        let clause = heap.clause(head, &goals);
        Record::new(heap, clause)
    }
}
