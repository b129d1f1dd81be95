//! The background as patterns, with the ways in which each predicate can be called.

use rustc_hash::FxHashSet;

use super::body::{MAX_ARITY, MAX_CONSTANTS, Mask, mask_of};
use super::pattern::{Fit, Pattern};
use super::sampling::{Sample, Universe, working_ways};
use crate::learn::relational::problem::{Mode, Role};
use crate::learn::relational::proof::{Prover, Value};
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::term::Result;

pub struct Vocabulary {
    pub words: Vec<Word>,
    /// The head's variables for which some predicate lists the value of every positive.
    pub generated: Mask,
    /// What it leaves out.
    pub verdict: Verdict,
}

/// The modes of one relation that differ only in direction.
pub struct Word {
    pub pattern: Pattern,
    /// How a constant is found for one of its places.
    pub fit: Fit,
}

impl Vocabulary {
    /// Also adds to `universe` the values that the background gives.
    pub fn new(
        prover: &mut Prover,
        universe: &mut Universe,
        positives: &[Vec<Value>],
    ) -> Result<Vocabulary> {
        let task = prover.task;
        let mut vocabulary =
            Vocabulary { words: Vec::new(), generated: 0, verdict: Verdict::Exact };
        let mut groups: Vec<Vec<&Mode>> = Vec::new();
        for mode in &task.modes {
            let relation = &task.relations[mode.relation];
            if relation.is_target || task.is_higher_order(relation.functor) {
                continue;
            }
            if let Some(cause) = obstacle(mode, relation.is_lazy) {
                let omission = format!("{}, since {cause}", relation.functor);
                vocabulary.verdict.limit(Reason::Omitted(omission));
                continue;
            }
            match groups.iter_mut().find(|group| differ_only_in_direction(group[0], mode)) {
                Some(group) => group.push(mode),
                None => groups.push(vec![mode]),
            }
        }
        let head = task.general_head();
        if task.heads.iter().any(|it| it.relation != head.relation || it.slots != head.slots) {
            vocabulary.verdict.limit(Reason::Omitted(
                "every modeh/2 but one, with the examples that only they match".into(),
            ));
        }
        // One rule may give the values that another needs.
        for modes in &groups {
            universe.sample(prover, modes)?;
        }
        for modes in groups {
            let sample = universe.sample(prover, &modes)?;
            vocabulary.generated |= generated(&sample, positives);
            vocabulary.words.push(Word::new(prover, &modes, &sample)?);
        }
        Ok(vocabulary)
    }
}

impl Word {
    fn new(prover: &mut Prover, modes: &[&Mode], sample: &Sample) -> Result<Word> {
        let mode = modes[0];
        let mut pattern = Pattern::new(mode.relation, mode.kinds(), 0);
        pattern.ways = match mode.is_free {
            true => working_ways(prover, mode, sample)?,
            false => modes.iter().map(|mode| positions(mode, Role::Input)).collect(),
        };
        pattern.is_finite = sample.is_whole;
        let repeats = |row: &Vec<_>| (1..row.len()).any(|at| row[..at].contains(&row[at]));
        pattern.may_repeat = !sample.is_whole || sample.rows.iter().any(repeats);
        let are_complete = sample.is_whole || prover.task.relations[mode.relation].is_facts();
        let fit = Fit::Answers { are_complete };
        if mode.has(Role::Constant) {
            pattern = pattern.with_constants(positions(mode, Role::Constant), fit);
        }
        Ok(Word { pattern: if mode.is_negated { pattern.negated() } else { pattern }, fit })
    }
}

/// The positions at which every positive has a value from one column of a whole sample.
fn generated(sample: &Sample, positives: &[Vec<Value>]) -> Mask {
    let width = sample.rows.first().filter(|_| sample.is_whole).map_or(0, Vec::len);
    let covers = |column: usize| {
        let values = FxHashSet::from_iter(sample.rows.iter().map(|row| row[column]));
        let arity = positives.first().map_or(0, Vec::len);
        mask_of((0..arity).filter(|&at| positives.iter().all(|row| values.contains(&row[at]))))
    };
    (0..width).map(covers).fold(0, |all, positions| all | positions)
}

/// Why a mode cannot be used, if it cannot.
fn obstacle(mode: &Mode, is_lazy: bool) -> Option<String> {
    if mode.slots.len() > MAX_ARITY {
        Some(format!("it has more than {MAX_ARITY} arguments"))
    } else if positions(mode, Role::Constant).count_ones() as usize > MAX_CONSTANTS {
        Some(format!("it has more than {MAX_CONSTANTS} constants"))
    } else if mode.is_negated && mode.has(Role::Output) {
        Some("its negation has outputs".into())
    } else {
        is_lazy.then(|| "it is evaluated lazily".into())
    }
}

pub fn positions(mode: &Mode, role: Role) -> Mask {
    mask_of((0..mode.slots.len()).filter(|&slot| mode.slots[slot].0 == role))
}

fn differ_only_in_direction(a: &Mode, b: &Mode) -> bool {
    (a.relation, a.is_negated) == (b.relation, b.is_negated)
        && a.kinds() == b.kinds()
        && positions(a, Role::Constant) == positions(b, Role::Constant)
}
