//! Aleph's lazy evaluation: a literal gets its constants when it is added to a clause, from one
//! call on the bindings of all the examples that the clause covers.

use super::node::Node;
use super::search::Lattice;
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::hypothesis::Argument;
use crate::learn::relational::proof::Prover;
use crate::term::Result;

const MAX_BINDINGS: usize = 1 << 20;

impl Lattice<'_> {
    /// These refinements of a node, with each lazy literal replaced by those that it comes to.
    pub(super) fn evaluate_lazy(
        &mut self,
        prover: &mut Prover,
        node: &Node,
        refinements: Vec<usize>,
    ) -> Result<Vec<usize>> {
        let (relations, mut evaluated) = (&self.context.task.relations, Vec::new());
        for number in refinements {
            let literal = self.bottom.literals[number].clone();
            if !relations[literal.relation].is_lazy || literal.is_negated {
                evaluated.push(number);
                continue;
            }
            let [Some(positives), Some(negatives)] =
                [self.bindings(prover, node, true)?, self.bindings(prover, node, false)?]
            else {
                continue;
            };
            let constants: Vec<usize> = (0..literal.args.len())
                .filter(|&it| matches!(literal.args[it], Argument::Constant(_)))
                .collect();
            for literal in prover.lazy_literals(&literal, &constants, [&positives, &negatives])? {
                let known =
                    self.bottom.literals[self.saturated..].iter().position(|it| *it == literal);
                evaluated.push(known.map_or(self.bottom.literals.len(), |it| self.saturated + it));
                self.bottom.literals.extend(known.is_none().then_some(literal));
            }
        }
        Ok(evaluated)
    }

    fn bindings(
        &self,
        prover: &mut Prover,
        node: &Node,
        are_positive: bool,
    ) -> Result<Option<Bindings>> {
        let (rows, head) = (&self.context.rows[self.bottom.head], self.head_width());
        let examples = if are_positive { &node.positives } else { &node.negatives };
        let mut bindings =
            Bindings::new(head, examples.ones().filter_map(|it| Some((it, rows[it].as_ref()?))));
        for (place, &literal) in node.body.iter().enumerate() {
            let bound = self.bound_variables(&node.body[..place]);
            let probe = prover.probe(&self.bottom.literals[literal], |it| it < head || bound[it]);
            let Some(extended) = bindings.extended(prover, &probe, MAX_BINDINGS)? else {
                return Ok(None);
            };
            bindings = extended;
        }
        Ok(Some(bindings))
    }
}
