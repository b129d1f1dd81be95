//! Keeping FOIL's clauses within what Popper's bias and Aleph's constraints allow.

use fixedbitset::FixedBitSet;

use super::Foil;
use super::candidates::candidates;
use super::groups::Groups;
use super::prune::hypothesis;
use super::scan::MAX_BINDINGS;
use crate::learn::relational::hypothesis::Literal;
use crate::learn::relational::proof::Theory;
use crate::term::Result;

impl Foil<'_, '_, '_> {
    /// Whether a body may grow on, or if it `is_finished` be learned.
    pub(super) fn allows(&mut self, body: &[Literal], is_finished: bool) -> Result<bool> {
        if !self.task.has_constraints() {
            return Ok(true);
        }
        let clause = hypothesis(self.task, body).to_record(self.task);
        // The clause also refines the one with only its last literal.
        let last =
            hypothesis(self.task, &body[body.len().saturating_sub(1)..]).to_record(self.task);
        if self.prover.is_pruned(&clause)? || self.prover.is_pruned(&last)? {
            return Ok(false);
        }
        Ok(!is_finished || !self.prover.breaks_constraint(&Theory::default(), &clause)?)
    }

    pub(super) fn may_learn(&mut self, body: &[Literal]) -> Result<bool> {
        Ok(self.unused_argument(body).is_none() && self.allows(body, true)?)
    }

    /// An argument of the head that the body must use, and does not.
    fn unused_argument(&self, body: &[Literal]) -> Option<usize> {
        let required = self.task.bias.used_in_body(false);
        let is_used = |slot| body.iter().flat_map(Literal::variables).any(|it| it == slot);
        (0..self.task.general_head().slots.len())
            .find(|&it| required >> it & 1 == 1 && !is_used(it))
    }

    /// Uses each argument that must be used, in the literal that loses fewest positives.
    pub(super) fn with_required_arguments(
        &mut self,
        positives: &FixedBitSet,
        mut body: Vec<Literal>,
    ) -> Result<Vec<Literal>> {
        while let Some(slot) = self.unused_argument(&body) {
            let (clause, mut best) = (self.rebuild(positives, &body)?, (0, None));
            let columns = Groups::of_each_variable(&clause);
            for (literal, _) in candidates(self.prover, &clause, &columns)?.literals {
                if clause.has_room()
                    && literal.variables().any(|it| it == slot)
                    && !self.is_recursive(std::slice::from_ref(&literal))
                {
                    let probe = clause.probe(self.prover, &literal);
                    let kept = clause
                        .positives
                        .extended(self.prover, &probe, MAX_BINDINGS)?
                        .map_or(0, |it| it.examples());
                    if kept > best.0 {
                        best = (kept, Some(literal));
                    }
                }
            }
            let Some(literal) = best.1 else { break };
            body.push(literal);
        }
        Ok(body)
    }
}
