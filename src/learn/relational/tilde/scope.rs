//! Lookahead: a part of the query with further joins, and its bindings on the examples in hand.

use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::query::{Comparison, Part, Step, Variable, join};
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::coverage::bits::hash_all;
use crate::learn::relational::hypothesis::{Argument, Literal};
use crate::learn::relational::problem::{Mode, Role, Task};
use crate::learn::relational::proof::{Prover, Value};
use crate::learn::relational::work::Work;
use crate::term::Result;

/// Determinate literals are added in so many layers, up to so many variables in all and of one type.
const DETERMINATE_LAYERS: usize = 4;
const MOST_VARIABLES: usize = 200;
const MOST_OF_A_TYPE: usize = 8;
/// Inputs are shared if more examples than this have each, on average.
const SHARING: usize = 3;
/// How many ways to fill one mode are tried.
const MOST_FILLINGS: usize = 500;

/// A mode whose constants, if they come from facts, are variables to be tested afterwards.
pub struct OpenMode {
    pub mode: Mode,
    /// What a new variable in each slot would be.
    variables: Vec<Variable>,
}

/// The task's modes. Those that differ only in which places are constants become one.
pub fn open_modes(task: &Task) -> Vec<OpenMode> {
    let mut open: Vec<OpenMode> = Vec::new();
    for mode in task.modes.iter().filter(|mode| !task.relations[mode.relation].is_target) {
        let variable = |&(role, kind): &(Role, _)| Variable {
            kind,
            is_shared: role != Role::Constant,
            is_label: role == Role::Constant || !task.has_individuals(kind),
        };
        let (variables, mut mode) = (Vec::from_iter(mode.slots.iter().map(variable)), mode.clone());
        if task.relations[mode.relation].is_facts() && !mode.is_negated {
            let constants = mode.slots.iter_mut().filter(|slot| slot.0 == Role::Constant);
            constants.for_each(|slot| slot.0 = Role::Output);
        }
        match open.iter_mut().find(|other| other.mode == mode) {
            Some(other) => other.variables.iter_mut().zip(variables).for_each(|(old, new)| {
                old.is_shared |= new.is_shared;
                old.is_label |= new.is_label;
            }),
            None => open.push(OpenMode { mode, variables }),
        }
    }
    open
}

/// A literal over a scope's variables. Its new ones are numbered from `NEW`.
#[derive(Clone)]
pub struct Call {
    pub literal: Literal,
    pub variables: Vec<Variable>,
}

/// Above the number of any variable of a scope.
pub const NEW: usize = 1 << 16;

#[derive(Clone)]
pub struct Scope {
    pub part: usize,
    /// The part's literals, and then those of the lookahead. A test takes only those that it needs.
    literals: Vec<Literal>,
    known_literals: usize,
    pub variables: Vec<Variable>,
    known_variables: usize,
    /// For each variable of the lookahead, the literal that brings it.
    sources: Vec<usize>,
    /// The literals that are not determinate, which every test needs.
    joins: Vec<usize>,
    /// A test that used no variable from this one on would belong to an earlier scope.
    pub first_own: usize,
    pub bindings: Bindings,
    /// Whether some join leads to rows that many examples share.
    pub is_shared: bool,
    /// The bits that it takes to name the joins.
    pub cost: f64,
}

impl Scope {
    pub fn new(number: usize, part: &Part, bindings: Bindings) -> Scope {
        Scope {
            part: number,
            literals: part.literals.clone(),
            known_literals: part.literals.len(),
            variables: part.variables.clone(),
            known_variables: part.variables.len(),
            sources: Vec::new(),
            joins: Vec::new(),
            first_own: part.first_own,
            bindings,
            is_shared: false,
            cost: 0.0,
        }
    }

    pub fn joins(&self) -> usize {
        self.joins.len()
    }

    /// The scope after one more join, unless that has more than `most` rows.
    pub fn joined(&self, prover: &mut Prover, call: &Call, most: usize) -> Result<Option<Scope>> {
        prover.charge(Work::Row, self.bindings.len());
        let mut scope = Scope { first_own: self.variables.len(), ..self.clone() };
        scope.joins.push(scope.literals.len());
        Ok(scope.add(prover, call, most)?.then_some(scope))
    }

    fn add(&mut self, prover: &mut Prover, call: &Call, most: usize) -> Result<bool> {
        let literal = self.placed(&call.literal);
        let bindings = std::mem::take(&mut self.bindings);
        let Some((bindings, _)) = join(prover, bindings, std::slice::from_ref(&literal), most)?
        else {
            return Ok(false);
        };
        self.bindings = bindings;
        self.sources.extend(call.variables.iter().map(|_| self.literals.len()));
        self.variables.extend_from_slice(&call.variables);
        self.literals.push(literal);
        Ok(true)
    }

    /// A call's literal, with its new variables numbered on from the scope's.
    fn placed(&self, literal: &Literal) -> Literal {
        renumbered(literal, |variable| {
            variable.checked_sub(NEW).map_or(variable, |new| self.variables.len() + new)
        })
    }

    /// Adds each literal that has exactly one answer in every row, since that loses nothing. Gives
    /// the other calls that take a variable of the scope's own, each with its mode.
    pub fn saturate<'a>(
        &mut self,
        prover: &mut Prover,
        modes: &'a [OpenMode],
    ) -> Result<Vec<(Call, &'a Mode)>> {
        let (mut calls, mut from) = (Vec::new(), self.first_own);
        for layer in 0..=DETERMINATE_LAYERS {
            let width = self.variables.len();
            for (call, mode) in modes
                .iter()
                .flat_map(|open| self.calls(prover.task, open, from, width))
                .collect::<Vec<_>>()
            {
                prover.charge(Work::Candidate, 1);
                let brings_variables =
                    !call.variables.is_empty() && !mode.is_negated && !mode.has(Role::Constant);
                match if brings_variables { self.fan_out(prover, &call)? } else { FanOut::Other } {
                    FanOut::Known => {}
                    FanOut::One if layer < DETERMINATE_LAYERS && self.has_room_for(&call) => {
                        self.add(prover, &call, usize::MAX)?;
                    }
                    FanOut::One | FanOut::Other => calls.push((call, mode)),
                }
            }
            if self.variables.len() == width {
                break;
            }
            from = width;
        }
        Ok(calls)
    }

    fn has_room_for(&self, call: &Call) -> bool {
        let alike =
            |new: &Variable| self.variables.iter().filter(|old| old.kind == new.kind).count();
        self.variables.len() < MOST_VARIABLES
            && call.variables.iter().all(|new| alike(new) < MOST_OF_A_TYPE)
    }

    /// The ways to give a mode inputs below `width`, of which one is `from` or later. Outputs are
    /// new, unless the bias allows only one variable of their type.
    fn calls<'a>(
        &self,
        task: &Task,
        open: &'a OpenMode,
        from: usize,
        width: usize,
    ) -> Vec<(Call, &'a Mode)> {
        let mode = &open.mode;
        let is_taken = |kind| {
            task.single_types.contains(&kind) && self.variables.iter().any(|old| old.kind == kind)
        };
        let having = |role| (0..mode.slots.len()).filter(move |&slot| mode.slots[slot].0 == role);
        let outputs =
            Vec::from_iter(having(Role::Output).filter(|&slot| !is_taken(mode.slots[slot].1)));
        let new = Vec::from_iter(outputs.iter().copied().chain(having(Role::Constant)));
        let fillings = mode.fillings(MOST_FILLINGS, |slot, _, kind| {
            if let Some(place) = new.iter().position(|&other| other == slot) {
                return smallvec![Argument::Variable(NEW + place)];
            }
            let fits =
                |&old: &usize| self.variables[old].is_shared && self.variables[old].kind.fits(kind);
            (0..width).rev().filter(fits).map(Argument::Variable).collect()
        });
        let variables = Vec::from_iter(outputs.iter().map(|&slot| open.variables[slot]));
        let is_own = |literal: &Literal| {
            from == 0 || literal.variables().any(|old| (from..NEW).contains(&old))
        };
        let literals = fillings.into_iter().rev().map(|args| mode.literal(args)).filter(is_own);
        literals.map(|literal| (Call { literal, variables: variables.clone() }, mode)).collect()
    }

    fn fan_out(&self, prover: &mut Prover, call: &Call) -> Result<FanOut> {
        let probe = prover.probe(&call.literal, |variable| variable < NEW);
        // For each output, the variables that have had its value in every row so far.
        let alike = |new: &Variable| {
            let is_alike = |old: &Variable| old.kind == new.kind && (old.is_shared || old.is_label);
            Vec::from_iter((0..self.variables.len()).filter(|&old| is_alike(&self.variables[old])))
        };
        let (mut twins, mut is_total, mut is_empty) =
            (Vec::from_iter(call.variables.iter().map(alike)), true, true);
        for row in self.bindings.rows() {
            let answers = prover.call(&probe, row)?;
            match answers.count() {
                0 => is_total = false,
                1 => {
                    is_empty = false;
                    for (twins, &value) in twins.iter_mut().zip(prover.answer(&probe, answers, 0)) {
                        twins.retain(|&old| row[old] == value);
                    }
                }
                _ => return Ok(FanOut::Other),
            }
        }
        Ok(match is_total {
            _ if is_empty => FanOut::Known,
            true if twins.iter().all(|twins| !twins.is_empty()) => FanOut::Known,
            true => FanOut::One,
            false => FanOut::Other,
        })
    }

    /// Whether a call has the same inputs in many examples.
    pub fn has_shared_inputs(&self, call: &Call) -> bool {
        let inputs = Vec::from_iter(call.literal.variables().filter(|&variable| variable < NEW));
        let hash = |row: &[Value]| hash_all(inputs.iter().map(|&input| row[input]));
        let pairs: FxHashSet<_> =
            self.bindings.numbered_rows().map(|(example, row)| (example, hash(row))).collect();
        let different: FxHashSet<u64> = pairs.iter().map(|pair| pair.1).collect();
        pairs.len() > SHARING * different.len()
    }

    /// The step that has these conditions and this comparison, after the literals that they need.
    pub fn step(&self, conditions: &[&Literal], comparison: Option<Comparison>) -> Step {
        let mut is_needed = vec![false; self.literals.len()];
        self.joins.iter().for_each(|&join| is_needed[join] = true);
        let source = |variable: usize| {
            self.sources.get(variable.checked_sub(self.known_variables)?).copied()
        };
        let compared = comparison.and_then(|comparison| comparison.variable);
        let used = conditions.iter().flat_map(|literal| literal.variables()).chain(compared);
        used.filter_map(source).for_each(|literal| is_needed[literal] = true);
        for literal in (self.known_literals..self.literals.len()).rev() {
            if is_needed[literal] {
                self.literals[literal]
                    .variables()
                    .filter_map(source)
                    .for_each(|earlier| is_needed[earlier] = true);
            }
        }
        let is_kept = |&variable: &usize| source(variable).is_none_or(|literal| is_needed[literal]);
        let kept = Vec::from_iter((0..self.variables.len()).filter(is_kept));
        let number = |variable: usize| kept.binary_search(&variable).unwrap_or(variable);
        let needed =
            (self.known_literals..self.literals.len()).filter(|&literal| is_needed[literal]);
        let literals =
            needed.map(|literal| &self.literals[literal]).chain(conditions.iter().copied());
        Step {
            part: self.part,
            literals: literals.map(|literal| renumbered(literal, number)).collect(),
            variables: kept[self.known_variables..]
                .iter()
                .map(|&variable| self.variables[variable])
                .collect(),
            comparison: comparison.map(|old| Comparison { variable: compared.map(number), ..old }),
            is_determinate: false,
        }
    }
}

enum FanOut {
    /// It gives nothing that the scope lacks.
    Known,
    One,
    Other,
}

fn renumbered(literal: &Literal, number: impl Fn(usize) -> usize) -> Literal {
    let renumbered = |&arg: &Argument| {
        arg.variable().map_or(arg, |variable| Argument::Variable(number(variable)))
    };
    Literal { args: literal.args.iter().map(renumbered).collect(), ..literal.clone() }
}
