//! Ways out of a dead end: a finished clause that was passed over, a near-best literal to back up
//! to, and a fresh start without the positives that led there.

use fixedbitset::FixedBitSet;

use super::Foil;
use super::bindings::Partial;
use super::survey::Survey;
use crate::learn::relational::hypothesis::Literal;
use crate::term::Result;

/// Unbounded, backing up can take very long, and a fresh start finds more than another backup does.
const MAX_BACKUPS: usize = 1;
const MAX_FRESH_STARTS: usize = 3;

/// What came of growing a clause.
pub enum Outcome {
    Body(Vec<Literal>),
    /// The positives that the search was after when it first got stuck.
    DeadEnd(Vec<u32>),
}

#[derive(Default)]
pub struct Backtracking {
    /// The best finished body that was passed over, and how many positives it covers.
    shortcut: Option<(usize, Vec<Literal>)>,
    /// Near-best bodies, and their promise.
    checkpoints: Vec<(f64, Vec<Literal>)>,
    backups: usize,
    stuck: Vec<u32>,
}

impl Backtracking {
    /// Remembers the best literal that would finish the clause at once. That clause is preferred in
    /// the end, unless the one that was grown covers more.
    pub fn note_shortcut(&mut self, clause: &Partial, candidates: &Survey) {
        if let Some(last) = &candidates.finisher
            && self.shortcut.as_ref().is_none_or(|best| last.examples > best.0)
        {
            self.shortcut = Some((last.examples, clause.body_with(&last.literal)));
        }
    }

    pub fn note_alternatives(&mut self, clause: &Partial, candidates: &Survey) {
        for other in candidates.gainful.iter().skip(1) {
            self.checkpoints.push((other.promise(), clause.body_with(&other.literal)));
        }
    }

    /// The body to go on from, now that no literal helps `clause`.
    pub fn back_up(&mut self, clause: &Partial) -> Option<Vec<Literal>> {
        if self.backups == 0 {
            self.stuck = clause.positives.origins.clone();
        }
        if self.backups == MAX_BACKUPS || self.shortcut.is_some() {
            return None;
        }
        self.backups += 1;
        self.checkpoints.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.checkpoints.pop().map(|(_, body)| body)
    }

    pub fn give_up(self) -> Outcome {
        self.shortcut.map_or(Outcome::DeadEnd(self.stuck), |(_, body)| Outcome::Body(body))
    }

    pub fn finish(self, clause: Partial) -> Outcome {
        match self.shortcut {
            Some((examples, body)) if examples >= clause.covered => Outcome::Body(body),
            _ => Outcome::Body(clause.body),
        }
    }
}

impl Foil<'_, '_, '_> {
    /// The first body that `grow` finds for some of `uncovered`.
    pub(super) fn with_fresh_starts(
        &mut self,
        uncovered: &FixedBitSet,
        grow: fn(&mut Self, &FixedBitSet) -> Result<Outcome>,
    ) -> Result<Option<Vec<Literal>>> {
        let mut wanted = uncovered.clone();
        for _ in 0..=MAX_FRESH_STARTS {
            match grow(self, &wanted)? {
                Outcome::Body(body) => {
                    let body = self.with_required_arguments(&wanted, body)?;
                    if self.may_learn(&body)? {
                        return Ok(Some(body));
                    }
                    wanted.difference_with(&self.coverage(&body)?);
                }
                Outcome::DeadEnd(stuck) => stuck.iter().for_each(|&it| wanted.remove(it as usize)),
            }
            if wanted.is_clear() || self.budget.is_spent()? {
                break;
            }
            self.observer.starts_afresh();
        }
        Ok(None)
    }
}
