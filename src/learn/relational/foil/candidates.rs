//! The literals that could be added to a clause.

use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::bindings::Partial;
use super::cost::literal_bits;
use super::groups::Groups;
use crate::learn::relational::hypothesis::{Argument, Arguments, Literal, RelationId};
use crate::learn::relational::problem::{Mode, Role, Task};
use crate::learn::relational::proof::Prover;
use crate::learn::relational::refine::{MAX_CONSTANTS, Support, with_constants};
use crate::term::Result;

const MAX_DEPTH: usize = 4;
/// How many ways to fill one mode are tried.
const MAX_FILLINGS: usize = 20_000;

/// A literal, which stands for its negation too, and the bits that it costs.
pub type Candidate = (Literal, f64);

pub struct Candidates {
    pub literals: Vec<Candidate>,
    /// The variables that may be compared with a threshold: most of their values are numbers.
    pub numeric: Vec<usize>,
}

pub fn candidates(prover: &mut Prover, clause: &Partial, columns: &[Groups]) -> Result<Candidates> {
    let task = prover.task;
    let others = |variable: usize| {
        let (values, groups) = (task.values.lock(), columns[variable].groups.iter());
        groups.filter(|group| values.number(group.row(clause)[variable]).is_none()).count()
    };
    let is_key = |it: usize| {
        task.key_slots.contains(&it) || task.key_types.contains(&clause.variables[it].kind)
    };
    let is_numeric = |&it: &usize| {
        task.settings.comparisons && !is_key(it) && 2 * others(it) < columns[it].groups.len()
    };
    let numeric: Vec<usize> = (0..columns.len()).filter(is_numeric).collect();
    let mut literals = Vec::new();
    let mut add = |group: Vec<Literal>| {
        let bits = literal_bits(task, group.len());
        literals.extend(group.into_iter().map(|literal| (literal, bits)));
    };

    // Equality comes first, so that it wins a tie with a predicate that means the same.
    let compared = (0..clause.variables.len()).filter(|_| task.settings.comparisons);
    add(comparisons(clause, RelationId::EQUAL, &Vec::from_iter(compared)));
    let mut seen = FxHashSet::default();
    for modes in task.modes.chunk_by(|a, b| a.relation == b.relation) {
        let mut group = Vec::new();
        for mode in modes {
            for literal in fillings(task, clause, mode) {
                if mode.has(Role::Constant) {
                    group.extend(with_constants(
                        prover,
                        mode,
                        literal,
                        [&clause.positives, &clause.negatives],
                        &numeric,
                    )?);
                } else {
                    group.push(literal);
                }
            }
        }
        if task.modes.iter().filter(|it| it.relation == modes[0].relation).count() > 1 {
            group.retain(|literal| seen.insert((literal.relation, literal.args.clone())));
        }
        add(group);
    }
    add(constant_tests(prover, clause));
    let whole: Vec<usize> = numeric.iter().copied().filter(|&it| others(it) == 0).collect();
    let mut orderings = comparisons(clause, RelationId::GREATER, &whole);
    orderings.extend(
        orderings.clone().into_iter().map(|literal| Literal {
            args: smallvec![literal.args[1], literal.args[0]],
            ..literal
        }),
    );
    add(orderings);
    Ok(Candidates { literals, numeric })
}

/// Tests between two of `variables` that have the same type.
fn comparisons(clause: &Partial, relation: RelationId, variables: &[usize]) -> Vec<Literal> {
    let pairs = variables
        .iter()
        .enumerate()
        .flat_map(|(index, &a)| variables[index + 1..].iter().map(move |&b| (a, b)));
    let alike = pairs.filter(|&(a, b)| clause.variables[a].kind.fits(clause.variables[b].kind));
    alike.map(|(a, b)| Literal::test(relation, a, Argument::Variable(b))).collect()
}

/// The mode's literals over old and new variables. A place for a constant gets a new variable.
fn fillings(task: &Task, clause: &Partial, mode: &Mode) -> Vec<Literal> {
    const NEW: Argument = Argument::Variable(usize::MAX);
    let known = clause.variables.len();
    let constants = mode.slots.iter().filter(|slot| slot.0 == Role::Constant).count();
    let is_taken = |kind| {
        task.single_types.contains(&kind) && clause.variables.iter().any(|it| it.kind == kind)
    };
    let fillings = mode.fillings(MAX_FILLINGS, |_, role, kind| {
        let old = (0..known).filter(|&variable| {
            role != Role::Constant && clause.variables[variable].kind.fits(kind)
        });
        (role == Role::Constant || (role == Role::Output && !is_taken(kind)))
            .then_some(NEW)
            .into_iter()
            .chain(old.map(Argument::Variable))
            .collect()
    });
    let number_new = |mut args: Arguments| {
        let depth = args
            .iter()
            .filter_map(|arg| clause.variables.get(arg.variable()?))
            .map(|old| old.depth)
            .max();
        let mut next = known;
        // Outputs are numbered first, so that the numbers stay dense when constants replace the
        // rest.
        for role in [Role::Output, Role::Constant] {
            for (arg, _) in args
                .iter_mut()
                .zip(&mode.slots)
                .filter(|(arg, slot)| **arg == NEW && slot.0 == role)
            {
                *arg = Argument::Variable(next);
                next += 1;
            }
        }
        let is_allowed = if next == known {
            depth.is_some()
        } else {
            depth.unwrap_or(0) < MAX_DEPTH && next - constants <= clause.max_variables
        };
        (is_allowed && (depth.is_some() || !mode.has(Role::Input)))
            .then(|| Literal { is_negated: false, ..mode.literal(args) })
    };
    fillings.into_iter().filter_map(number_new).collect()
}

/// Tests `X == constant`, for the variables that hold attributes and not individuals.
fn constant_tests(prover: &mut Prover, clause: &Partial) -> Vec<Literal> {
    let task = prover.task;
    let head = &task.general_head().slots;
    let mut tests = Vec::new();
    for (number, variable) in
        clause.variables.iter().enumerate().filter(|_| task.settings.constants)
    {
        let is_individual = task.has_individuals(variable.kind);
        let is_marked = head.get(number).is_some_and(|slot| slot.0 == Role::Constant);
        if is_individual && !is_marked && task.is_declared {
            continue;
        }
        let mut support = Support::default();
        for (example, row) in clause.positives.numbered_rows() {
            if is_marked || !is_individual || task.base_constants.contains(&row[number]) {
                support.count(&row[number..=number], example);
            }
        }
        let fewest = if is_individual { 1 } else { 2 };
        tests.extend(support.commonest(fewest).into_iter().take(MAX_CONSTANTS).map(|constant| {
            Literal::test(RelationId::EQUAL, number, Argument::Constant(constant[0]))
        }));
    }
    tests
}
