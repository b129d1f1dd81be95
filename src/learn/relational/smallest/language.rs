//! The predicates that bodies may call, with the ways in which each can be called.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::body::{Call, MAX_ARITY, MAX_VARIABLES, Mask, first_n, in_mask};
use super::sampling::{Universe, working_ways};
use crate::learn::relational::hypothesis::{Argument, Arguments, Literal, RelationId};
use crate::learn::relational::problem::{Mode, Role, Task, Type};
use crate::learn::relational::proof::{Prover, Value};
use crate::term::Result;

/// Popper's defaults.
const MAX_BODY: usize = 10;
const MAX_VARS: usize = 6;
/// How many sets of constants are tried in a mode's `#` places: the commonest.
const MAX_CONSTANTS: usize = 200;

#[derive(Clone)]
pub struct Predicate {
    pub relation: RelationId,
    /// For each slot of the relation, a constant or the position of a call's variable.
    slots: Arguments,
    pub kinds: Vec<Type>,
    /// A call needs every position of one of these sets bound.
    pub ways: Vec<Mask>,
    is_negated: bool,
    /// Whether it has finitely many answers, so that recursion through it can be tabled.
    pub is_finite: bool,
}

impl Predicate {
    pub fn new(relation: RelationId, kinds: Vec<Type>, inputs: Mask, is_finite: bool) -> Predicate {
        let slots = (0..kinds.len()).map(Argument::Variable).collect();
        Predicate { relation, slots, kinds, ways: vec![inputs], is_negated: false, is_finite }
    }

    pub fn can_run(&self, call: &Call, bound: Mask) -> bool {
        let given = call.positions_of(bound);
        self.ways.iter().any(|way| way & !given == 0)
    }

    pub fn literal(&self, call: &Call) -> Literal {
        let variables: Arguments = call.variables().map(Argument::Variable).collect();
        let args = self.slots.iter().map(|slot| slot.variable().map_or(*slot, |it| variables[it]));
        Literal {
            relation: self.relation,
            args: args.collect(),
            inputs: 0,
            is_negated: self.is_negated,
        }
    }
}

#[derive(Clone)]
pub struct Head {
    pub relation: RelationId,
    pub kinds: Vec<Type>,
    /// The variables that a call binds.
    pub inputs: Mask,
    /// The variables that the body must mention.
    pub required: Mask,
}

impl Head {
    pub fn arity(&self) -> usize {
        self.kinds.len()
    }

    pub fn outputs(&self) -> Mask {
        first_n(self.arity()) & !self.inputs
    }
}

#[derive(Clone)]
pub struct Language {
    pub head: Head,
    pub predicates: Vec<Predicate>,
    /// The head's inputs in each way of recursing that is to be tried.
    pub recursions: Vec<Mask>,
    /// A clause has exactly one variable of each of these types.
    pub single_types: Vec<Type>,
    /// The types of which some true atom has one value twice.
    pub reflexive_types: Vec<Type>,
    pub max_variables: usize,
    pub max_body: usize,
    pub max_clauses: usize,
    /// What the predicates that it leaves out are, and why.
    pub omissions: Vec<String>,
}

impl Language {
    /// Also adds to `universe` the values that the background gives.
    pub fn new(prover: &mut Prover, universe: &mut Universe) -> Result<Language> {
        let (task, settings) = (prover.task, &prover.task.settings);
        let mode = task.general_head();
        let arity = mode.slots.len();
        let head = Head {
            relation: mode.relation,
            kinds: kinds(mode),
            inputs: positions(mode, |role| role != Role::Output),
            required: first_n(arity) & task.bias.used_in_body(true) as Mask,
        };
        let or_default =
            |name, value, default| if settings.is_given(name) { value } else { default };
        let max_variables = or_default("max_vars", settings.max_variables, MAX_VARS.max(arity));
        let mut language = Language {
            head,
            predicates: Vec::new(),
            recursions: Vec::new(),
            single_types: task.single_types.clone(),
            reflexive_types: Vec::new(),
            max_variables: max_variables.min(MAX_VARIABLES),
            max_body: or_default("clauselength", settings.clause_length - 1, MAX_BODY),
            max_clauses: settings.max_clauses,
            omissions: Vec::new(),
        };
        language.add_background(prover, universe)?;
        // Types that were inferred from the examples miss what rules can derive, such as [].
        if !language.is_finite() {
            let kinds = language.predicates.iter_mut().flat_map(|it| &mut it.kinds);
            let kinds = kinds.chain(&mut language.head.kinds).chain(&mut language.reflexive_types);
            kinds.filter(|kind| kind.is_inferred()).for_each(|kind| *kind = Type::ANY);
        }
        for slot in in_mask(positions(mode, |role| role == Role::Constant)) {
            language.add_head_constants(slot, universe);
            // Its constant is searched for as a literal, which the user's bound does not count.
            language.max_body += 1;
        }
        if task.modes.iter().any(|it| it.relation == mode.relation) && language.max_clauses > 1 {
            // With no directions, a target over rules is most often a function of its last
            // argument.
            if mode.is_free && arity > 1 && !language.is_finite() {
                language.recursions.push(first_n(arity - 1));
            }
            language.recursions.push(language.head.inputs);
        }
        if task.heads.iter().any(|other| other.relation != mode.relation) {
            language.omissions.push("every modeh/2 but the most general".into());
        }
        Ok(language)
    }

    fn add_background(&mut self, prover: &mut Prover, universe: &mut Universe) -> Result<()> {
        let task = prover.task;
        let mut groups: Vec<Vec<&Mode>> = Vec::new();
        for mode in task.modes.iter().filter(|mode| !task.relations[mode.relation].is_target) {
            match groups.iter_mut().find(|group| differ_only_in_direction(group[0], mode)) {
                Some(group) => group.push(mode),
                None if mode.slots.len() <= MAX_ARITY => groups.push(vec![mode]),
                None => self.omit(task, mode, &format!("it has more than {MAX_ARITY} arguments")),
            }
        }
        // One rule may give the values that another needs.
        for modes in &groups {
            universe.sample(prover, modes)?;
        }
        for modes in groups {
            let (mode, sample) = (modes[0], universe.sample(prover, &modes)?);
            let mut ways: Vec<Mask> = modes.iter().map(|mode| inputs(mode)).collect();
            if mode.is_free {
                ways = working_ways(prover, mode, &sample)?;
            }
            let is_finite = sample.is_whole;
            if mode.is_negated && (mode.has(Role::Output) || mode.has(Role::Constant)) {
                self.omit(task, mode, "its negation has places that are not inputs");
                continue;
            }
            self.note_reflexive_types(mode, &sample.rows);
            let variables = positions(mode, |role| role != Role::Constant);
            let call = Call::new(0, &Vec::from_iter(in_mask(variables).map(|slot| slot as u8)));
            let ways: Vec<Mask> = ways.iter().map(|&way| call.positions_of(way)).collect();
            for slots in constant_fillings(mode, &sample.rows) {
                let kinds = in_mask(variables).map(|slot| mode.slots[slot].1).collect();
                let (relation, is_negated, ways) = (mode.relation, mode.is_negated, ways.clone());
                self.predicates.push(Predicate {
                    relation,
                    slots,
                    kinds,
                    ways,
                    is_negated,
                    is_finite,
                });
            }
        }
        self.predicates.truncate(usize::from(u16::MAX) - MAX_CONSTANTS * MAX_VARIABLES - 8);
        Ok(())
    }

    fn omit(&mut self, task: &Task, mode: &Mode, reason: &str) {
        let omission = format!("{}, since {reason}", task.relations[mode.relation].functor);
        if !self.omissions.contains(&omission) {
            self.omissions.push(omission);
        }
    }

    fn add_head_constants(&mut self, slot: usize, universe: &Universe) {
        let kind = self.head.kinds[slot];
        for value in universe.values(kind).into_iter().take(MAX_CONSTANTS) {
            let slots = smallvec![Argument::Variable(0), Argument::Constant(value)];
            let equality = Predicate::new(RelationId::EQUAL, vec![kind], 1, true);
            self.predicates.push(Predicate { slots, ..equality });
        }
    }

    fn note_reflexive_types(&mut self, mode: &Mode, rows: &[Vec<Value>]) {
        for (second, &(_, kind)) in mode.slots.iter().enumerate() {
            let repeats = |first: usize| rows.iter().any(|row| row[first] == row[second]);
            let mut alike = (0..second).filter(|&first| mode.slots[first].1.fits(kind));
            if alike.any(|first| mode.is_negated || repeats(first)) {
                self.reflexive_types.push(kind);
            }
        }
    }

    pub fn is_finite(&self) -> bool {
        self.predicates.iter().all(|predicate| predicate.is_finite)
    }

    /// Whether some relation cannot be followed in every direction.
    pub fn is_directed(&self) -> bool {
        self.predicates.iter().any(|it| it.kinds.len() > 1 && !it.ways.contains(&0))
    }

    pub fn predicate(&self, call: &Call) -> &Predicate {
        &self.predicates[usize::from(call.predicate)]
    }

    pub fn literals(&self, body: &[Call]) -> Vec<Literal> {
        body.iter().map(|call| self.predicate(call).literal(call)).collect()
    }

    /// The body in an order that runs when only `bound` are given, if it has one.
    pub fn ordered(&self, body: &[Call], mut bound: Mask) -> Option<Vec<Call>> {
        let (mut waiting, mut ordered) = (body.to_vec(), Vec::new());
        while !waiting.is_empty() {
            let ready = (0..waiting.len())
                .filter(|&it| self.predicate(&waiting[it]).can_run(&waiting[it], bound));
            let call = waiting.remove(ready.min_by_key(|&it| waiting[it].mask() & bound == 0)?);
            bound |= call.mask();
            ordered.push(call);
        }
        Some(ordered)
    }
}

fn kinds(mode: &Mode) -> Vec<Type> {
    mode.slots.iter().map(|slot| slot.1).collect()
}

fn positions(mode: &Mode, has_role: impl Fn(Role) -> bool) -> Mask {
    (0..mode.slots.len()).filter(|&slot| has_role(mode.slots[slot].0)).map(|slot| 1 << slot).sum()
}

fn inputs(mode: &Mode) -> Mask {
    positions(mode, |role| role == Role::Input)
}

fn differ_only_in_direction(a: &Mode, b: &Mode) -> bool {
    let same = |(a, b): (&(Role, Type), &(Role, Type))| {
        a.1 == b.1 && (a.0 == Role::Constant) == (b.0 == Role::Constant)
    };
    (a.relation, a.is_negated) == (b.relation, b.is_negated)
        && a.slots.iter().zip(&b.slots).all(same)
}

/// The mode's slots, with each set of constants that `rows` have for its `#` places.
fn constant_fillings(mode: &Mode, rows: &[Vec<Value>]) -> Vec<Arguments> {
    if !mode.has(Role::Constant) {
        return vec![(0..mode.slots.len()).map(Argument::Variable).collect()];
    }
    let mut counts: FxHashMap<Arguments, (isize, usize)> = FxHashMap::default();
    for (number, row) in rows.iter().enumerate() {
        let mut variables = (0..).map(Argument::Variable);
        let fill = |(slot, &value): (&(Role, Type), &Value)| match slot.0 {
            Role::Constant => Some(Argument::Constant(value)),
            _ => variables.next(),
        };
        let slots = mode.slots.iter().zip(row).filter_map(fill).collect();
        counts.entry(slots).or_insert((0, number)).0 -= 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|entry| entry.1);
    counts.into_iter().take(MAX_CONSTANTS).map(|entry| entry.0).collect()
}
