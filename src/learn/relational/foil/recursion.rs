//! Sound recursion: every recursive call must be lower than its head, in an order on constants.
//!
//! The order is not given. It is whatever the calls themselves say, at one argument of the
//! target, so long as that has no cycle.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Foil;
use crate::learn::relational::hypothesis::Literal;
use crate::learn::relational::proof::Value;
use crate::term::Result;

/// Pairs of a higher constant and a lower one.
type Order = FxHashSet<(Value, Value)>;

/// The order at each argument, or `None` where the clauses so far already rule one out.
#[derive(Clone)]
pub struct Orders(Vec<Option<Order>>);

impl Orders {
    pub fn new(arity: usize) -> Orders {
        Orders(vec![Some(Order::default()); arity])
    }
}

impl Foil<'_, '_, '_> {
    /// Whether the theory so far, with a clause of this body, ends on every example.
    pub(super) fn terminates(&mut self, body: &[Literal]) -> Result<bool> {
        Ok(self.orders_with(body)?.0.iter().any(Option::is_some) || !self.is_recursive(body))
    }

    pub(super) fn fix_recursion_order(&mut self, body: &[Literal]) -> Result<()> {
        self.orders = self.orders_with(body)?;
        Ok(())
    }

    pub(super) fn is_recursive(&self, body: &[Literal]) -> bool {
        body.iter().any(|literal| self.task.relations[literal.relation].is_target)
    }

    fn orders_with(&mut self, body: &[Literal]) -> Result<Orders> {
        let mut orders = self.orders.clone();
        let positives = self.examples.positive_set();
        for (place, call) in body
            .iter()
            .enumerate()
            .filter(|(_, literal)| self.task.relations[literal.relation].is_target)
        {
            // Only a call with the head's own shape can be compared with it, argument by argument.
            let is_comparable = call.relation == self.task.general_head().relation;
            let before = self.rebuild(&positives, &body[..place])?;
            for (position, order) in orders.0.iter_mut().enumerate() {
                let lower = call.args.get(position).filter(|arg| {
                    is_comparable
                        && arg.variable().is_none_or(|variable| variable < before.variables.len())
                });
                *order = order.take().zip(lower).and_then(|(mut order, lower)| {
                    order.extend(
                        before
                            .positives
                            .rows()
                            .chain(before.negatives.rows())
                            .map(|row| (row[position], lower.value(row))),
                    );
                    is_acyclic(&order).then_some(order)
                });
            }
        }
        Ok(orders)
    }
}

/// Removes constants that have nothing above them, for as long as there are any.
fn is_acyclic(order: &Order) -> bool {
    let mut lower: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    let mut above: FxHashMap<Value, usize> = FxHashMap::default();
    for &(high, low) in order {
        lower.entry(high).or_default().push(low);
        *above.entry(low).or_default() += 1;
    }
    let mut free: Vec<Value> =
        lower.keys().copied().filter(|high| !above.contains_key(high)).collect();
    while let Some(high) = free.pop() {
        for low in lower.remove(&high).unwrap_or_default() {
            let count = above.entry(low).and_modify(|count| *count -= 1).or_default();
            free.extend((*count == 0).then_some(low));
        }
    }
    lower.is_empty()
}
