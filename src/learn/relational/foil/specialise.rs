//! Starting a clause, and adding literals to it.

use fixedbitset::FixedBitSet;

use super::bindings::Partial;
use super::scan::Scored;
use super::survey::Survey;
use super::{Foil, cost};
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::hypothesis::Literal;
use crate::term::Result;

/// Determinate literals are added unless some literal has this share of the greatest possible gain.
const DECISIVE_SHARE: f64 = 0.8;

impl Foil<'_, '_, '_> {
    /// The clause with no body, on these positives and all the negatives.
    pub(super) fn most_general_clause(&self, positives: &FixedBitSet) -> Partial {
        let head = self.task.general_head();
        let negatives = self.examples.positives..self.rows.len();
        let (width, row) = (head.slots.len(), |it: usize| Some((it, self.rows[it].as_ref()?)));
        let positives = Bindings::new(width, positives.ones().filter_map(row));
        Partial::new(self.task, positives, Bindings::new(width, negatives.filter_map(row)))
    }

    pub(super) fn specialise(&mut self, clause: &mut Partial, chosen: &Scored) -> Result<()> {
        self.observer.adds(&chosen.literal);
        clause.gainless_run = if chosen.gain > 0.0 { 0 } else { clause.gainless_run + 1 };
        clause.charge(chosen.bits);
        clause.extend(self.prover, &chosen.literal)
    }

    /// Says whether there were any to add.
    pub(super) fn add_determinate_literals(
        &mut self,
        clause: &mut Partial,
        candidates: &Survey,
    ) -> Result<bool> {
        let best_gain = candidates.gainful.first().map_or(0.0, |best| best.gain);
        let before = clause.body.len();
        // Under a bound on variables, adding them all would leave no room for the rest.
        let is_bounded = self.task.bias.is_closed;
        if !is_bounded && best_gain < DECISIVE_SHARE * clause.greatest_gain() {
            clause.extend_by_determinate(self.prover, &candidates.determinate)?;
        }
        self.observer.adds_determinate(&clause.body[before..]);
        Ok(clause.body.len() > before)
    }

    /// The bindings that a body gives to these positives, and to all the negatives.
    pub(super) fn rebuild(&mut self, positives: &FixedBitSet, body: &[Literal]) -> Result<Partial> {
        let mut clause = self.most_general_clause(positives);
        for literal in body {
            let was_covered = clause.positives.len();
            clause.extend(self.prover, literal)?;
            if clause.positives.len() != was_covered || literal.is_negated {
                clause.charge(cost::literal_bits(self.task, 1));
            }
        }
        Ok(clause)
    }
}
