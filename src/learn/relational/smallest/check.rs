//! Running a program on the machine, as the user will: before it is accepted, and to centre its
//! thresholds.

use super::context::Tools;
use super::problem::Problem;
use super::search::Search;
use crate::learn::relational::problem::Task;
use crate::learn::relational::proof::{Proof, Prover, Rigour, Theory, Value};
use crate::learn::relational::refine::{Callee, Fit, Program, roundest};
use crate::learn::relational::work::Work;
use crate::term::{Cell, Heap, Number, Result};

/// The gap beyond a threshold is measured to one part in two to this power.
const HALVINGS: usize = 60;
/// A threshold for floats is the roundest number within this share of the gap from its middle.
const LEEWAY: f64 = 0.1;

/// The goal that an example stands for.
pub fn atom(task: &Task, heap: &mut Heap, row: &[Value]) -> Cell {
    if task.is_indirect() {
        return task.example_term(heap, row);
    }
    let args = Vec::from_iter(row.iter().map(|&value| task.values.lock().load(heap, value)));
    task.relations[task.general_head().relation].instance(heap, &args)
}

/// Whether `prune/1` and the constraints allow every clause.
pub fn is_allowed(prover: &mut Prover, program: &Program) -> Result<bool> {
    if !prover.task.has_constraints() {
        return Ok(true);
    }
    for clause in &program.to_theory(prover.task, &[]).without_directives().0.0 {
        prover.charge(Work::Clause, 1);
        if prover.is_pruned(clause)? || prover.breaks_constraint(&Theory::default(), clause)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The cost of the program's errors, which is endless if it loops. `None` if it need not be run,
/// or cannot be.
pub fn errors(prover: &mut Prover, problem: &Problem, program: &Program) -> Result<Option<u64>> {
    let is_background_sound =
        prover.task.kinds_of_fault(false).is_empty() && !prover.task.values.lock().has_partial;
    let is_flat = program.goals().all(|goal| matches!(goal.callee, Callee::Background));
    if !can_run(program) || (is_flat && is_background_sound) {
        return Ok(None);
    }
    let theory = program.to_theory(prover.task, &[]);
    let Some(proved) = proved(prover, &theory, problem.sides.all())? else {
        return Ok(Some(u64::MAX));
    };
    let (positives, negatives) = proved.split_at(problem.sides.positives.len());
    let count =
        |side: &[bool], wanted| side.iter().filter(|&&is_proved| is_proved == wanted).count();
    Ok(Some(problem.weights.of_errors(count(positives, false), count(negatives, true))))
}

/// Only a theory that is installed can be tabled, or be called back by a higher-order predicate.
fn can_run(program: &Program) -> bool {
    !program.has_tables()
        && !program.goals().any(|goal| matches!(goal.callee, Callee::HigherOrder(..)))
}

/// Whether the theory proves each example. `None` if some proof does not end.
fn proved<'a>(
    prover: &mut Prover,
    theory: &Theory,
    examples: impl Iterator<Item = &'a Vec<Value>>,
) -> Result<Option<Vec<bool>>> {
    let task = prover.task;
    prover.with_theory(theory, 0..theory.0.len(), Rigour::Finalist, |prove| {
        let mut proved = Vec::new();
        for example in examples {
            match prove(&|heap| atom(task, heap, example))? {
                Proof::Endless => return Ok(None),
                proof => proved.push(proof == Proof::Found),
            }
        }
        Ok(Some(proved))
    })
}

/// The best program, with each threshold midway between the classes. The search has put it on the
/// last value that it lets in.
pub fn finished_theory(tools: &mut Tools, search: &Search) -> Result<Theory> {
    let (task, program) = (tools.prover.task, &search.best.program);
    let fitted = Vec::from_iter(program.goals().filter(|goal| goal.is_threshold()));
    let heap = &mut Heap::default();
    let mut thresholds = Vec::new();
    for goal in &fitted {
        let term = task.values.lock().load(heap, goal.literal.args[1].value(&[]));
        thresholds.extend(heap.as_number(term));
    }
    for (place, goal) in fitted.iter().enumerate() {
        if !can_run(program) || tools.run.should_stop()? {
            break;
        }
        let (Fit::AtLeast(range) | Fit::AtMost(range)) = goal.fit else { continue };
        let tight = thresholds[place].to_f64();
        let extremes = extremes(task);
        let loosest = range.clamp(extremes[usize::from(goal.fit == Fit::AtMost(range))]);
        let mut with = |threshold: f64, examples: &[&Vec<Value>]| {
            let mut tried = thresholds.clone();
            tried[place] = Number::Float(threshold);
            proved(tools.prover, &program.to_theory(task, &tried), examples.iter().copied())
        };
        let Some(loose) = loosest_alike(search, tight, loosest, &mut with)? else { continue };
        let (middle, leeway) = (tight.midpoint(loose), LEEWAY * (tight - loose).abs());
        thresholds[place] = match thresholds[place] {
            Number::Int(_) if tight.abs() > f64::from(u32::MAX) => continue,
            Number::Int(whole) => {
                // The gap is measured from just inside its far end.
                let half = (middle - tight).abs() + f64::from(f32::EPSILON);
                Number::Int(whole + half.floor().copysign(loose - tight) as i64)
            }
            Number::Big(_) => continue,
            Number::Float(_) => Number::Float(roundest(middle - leeway, middle + leeway)),
        };
    }
    Ok(program.to_theory(task, &thresholds))
}

/// The least and the greatest number that the search has met.
fn extremes(task: &Task) -> [f64; 2] {
    let values = task.values.lock();
    let numbers = || values.numbers().iter().copied().filter(|number| number.is_finite());
    [numbers().fold(f64::MAX, f64::min), numbers().fold(f64::MIN, f64::max)]
}

/// By bisection, the threshold nearest to `far` with which the same examples are proved as with
/// `near`. `None` if there is no such edge.
fn loosest_alike(
    search: &Search,
    mut near: f64,
    mut far: f64,
    with: &mut impl FnMut(f64, &[&Vec<Value>]) -> Result<Option<Vec<bool>>>,
) -> Result<Option<f64>> {
    let mut watched = Vec::from_iter(search.problem.sides.all());
    let Some(mut wanted) = with(near, &watched)? else { return Ok(None) };
    for halving in 0..HALVINGS {
        let tried = if halving == 0 { far } else { near.midpoint(far) };
        let Some(found) = with(tried, &watched)? else { return Ok(None) };
        let changed = Vec::from_iter((0..watched.len()).filter(|&at| found[at] != wanted[at]));
        if changed.is_empty() && halving == 0 {
            return Ok(None);
        } else if changed.is_empty() {
            near = tried;
        } else {
            // The others will not change with any threshold that is nearer.
            watched = changed.iter().map(|&at| watched[at]).collect();
            wanted = changed.iter().map(|&at| wanted[at]).collect();
            far = tried;
        }
    }
    Ok(Some(near))
}
