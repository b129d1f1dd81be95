//! The conditions on a scope's rows: calls, equalities and comparisons, and their negations.

use rustc_hash::FxHashMap;

use super::query::numbers;
use super::refinements::Search;
use super::scope::{Call, NEW, Scope};
use crate::learn::relational::coverage::Bindings;
use crate::learn::relational::hypothesis::{Argument, Literal, RelationId};
use crate::learn::relational::problem::{Mode, Role};
use crate::learn::relational::proof::Value;
use crate::learn::relational::refine::with_constants;
use crate::learn::relational::work::Work;
use crate::term::Result;

/// A variable is tested against so many of its values: those of greatest gain.
const MOST_CONSTANTS: usize = 24;

pub struct Condition {
    pub literal: Literal,
    /// Those where it holds.
    pub rows: Vec<u32>,
    /// The bits that it takes to name its constants.
    pub cost: f64,
}

/// A variable that may be compared with a threshold.
pub struct Quantity {
    pub variable: usize,
    /// For each row. NaN where it has no number.
    pub numbers: Vec<f64>,
}

#[derive(Default)]
pub struct Conditions {
    pub all: Vec<Condition>,
    pub quantities: Vec<Quantity>,
    /// How many there are to choose from, leaving constants and signs aside.
    pub choices: usize,
    /// The calls that bring new variables, for lookahead.
    pub joins: Vec<Call>,
}

impl Search<'_, '_> {
    /// Those that take a variable of the scope's own.
    pub(super) fn conditions(
        &mut self,
        scope: &Scope,
        calls: Vec<(Call, &Mode)>,
    ) -> Result<Conditions> {
        let task = self.prover.task;
        let mut conditions = Conditions::default();
        let quantities =
            Vec::from_iter((0..scope.variables.len()).filter_map(|it| self.quantity(scope, it)));
        let numeric = Vec::from_iter(quantities.iter().map(|quantity| quantity.variable));
        for own in scope.first_own..scope.variables.len() {
            let variable = scope.variables[own];
            let is_quantity = numeric.contains(&own);
            if variable.is_label || (is_quantity && task.settings.constants) {
                self.add_constants(scope, own, is_quantity, &mut conditions);
            }
            for (other, old) in scope.variables[..own].iter().enumerate() {
                let is_date = |kind| task.date_types.contains(&kind);
                let are_alike = variable.is_shared && old.is_shared && variable.kind.fits(old.kind);
                let mut literals = Vec::new();
                // Measurements that happen to be equal are no join.
                if are_alike && !(is_quantity && self.problem.source().is_some()) {
                    literals.push(Literal::test(RelationId::EQUAL, own, Argument::Variable(other)));
                }
                if is_quantity
                    && numeric.contains(&other)
                    && (are_alike || is_date(variable.kind) && is_date(old.kind))
                {
                    let orders = [
                        RelationId::NUMBER_GREATER,
                        RelationId::NUMBER_AT_MOST,
                        RelationId::NUMBER_AT_LEAST,
                    ];
                    literals.extend(
                        orders.map(|order| Literal::test(order, own, Argument::Variable(other))),
                    );
                    literals.push(Literal::test(
                        RelationId::NUMBER_GREATER,
                        other,
                        Argument::Variable(own),
                    ));
                }
                conditions.choices += literals.len();
                for literal in literals {
                    self.add_pair(scope, literal, &quantities, &mut conditions);
                }
            }
        }
        for (call, mode) in calls {
            let literals = match mode.has(Role::Constant) {
                true => self.with_constants(scope, mode, &call, &numeric)?,
                false => vec![call.literal.clone()],
            };
            let cost = (literals.len() as f64).log2();
            conditions.choices += usize::from(!literals.is_empty());
            for literal in literals {
                let is_join = !call.variables.is_empty() && !literal.is_negated;
                if is_join {
                    conditions.joins.push(Call { literal: literal.clone(), ..call.clone() });
                }
                // Whether a join has an answer is asked in its own scope.
                let signs = [
                    (false, !is_join && !literal.is_negated),
                    (true, literal.is_negated || task.settings.negation),
                ];
                for (is_negated, _) in signs.into_iter().filter(|sign| sign.1) {
                    let literal = Literal { is_negated, ..literal.clone() };
                    let (probe, mut rows) =
                        (self.prover.probe(&literal, |it| it < NEW), Vec::new());
                    for (number, row) in (0..).zip(scope.bindings.rows()) {
                        if probe.extensions(self.prover.call(&probe, row)?) > 0 {
                            rows.push(number);
                        }
                    }
                    conditions.add(scope, Condition { literal, rows, cost });
                }
            }
        }
        conditions.quantities =
            Vec::from_iter(quantities.into_iter().filter(|it| it.variable >= scope.first_own));
        conditions.choices += conditions.quantities.len();
        Ok(conditions)
    }

    /// `None` unless it may be compared by size, and most of its values are numbers or missing.
    fn quantity(&mut self, scope: &Scope, variable: usize) -> Option<Quantity> {
        let (task, own) = (self.prover.task, scope.variables[variable]);
        let is_key = task.key_slots.contains(&variable) || task.key_types.contains(&own.kind);
        if !task.settings.comparisons || !own.is_shared || is_key {
            return None;
        }
        let numbers = numbers(self.prover, &scope.bindings, variable);
        self.prover.charge(Work::Word, numbers.len());
        let known = numbers.iter().filter(|number| !number.is_nan()).count();
        let missing =
            scope.bindings.column(variable).filter(|&value| value == self.problem.missing).count();
        (known > 0 && 2 * (known + missing) > numbers.len())
            .then_some(Quantity { variable, numbers })
    }

    /// `X == c` and `X \== c`. A quantity has thresholds for its numbers.
    fn add_constants(
        &mut self,
        scope: &Scope,
        variable: usize,
        is_quantity: bool,
        conditions: &mut Conditions,
    ) {
        let task = self.prover.task;
        let own = scope.variables[variable];
        if !task.settings.constants && own.is_shared && !task.is_declared {
            return;
        }
        let (mut places, mut groups) = (FxHashMap::default(), Vec::<(Value, Vec<u32>)>::new());
        for (row, value) in (0..).zip(scope.bindings.column(variable)) {
            if !is_quantity || self.prover.number(value).is_none() {
                let place = *places.entry(value).or_insert(groups.len());
                if place == groups.len() {
                    groups.push((value, Vec::new()));
                }
                groups[place].1.push(row);
            }
        }
        self.prover.charge(Work::Row, scope.bindings.len());
        let (count, cost) = (groups.len(), (groups.len() as f64).log2());
        if count > MOST_CONSTANTS {
            let gain =
                |rows: &[u32]| self.gain(scope, rows).map_or(f64::NEG_INFINITY, |gain| gain.bits);
            let mut scored =
                Vec::from_iter(groups.into_iter().map(|group| (gain(&group.1), group)));
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            groups = scored.into_iter().take(MOST_CONSTANTS).map(|(_, group)| group).collect();
        }
        conditions.choices += usize::from(count > 0);
        for (value, rows) in groups {
            let literal = Literal::test(RelationId::EQUAL, variable, Argument::Constant(value));
            let others = (task.settings.negation && (count > 2 || is_quantity)).then(|| {
                let rows = (0..).zip(scope.bindings.column(variable)).filter(|row| row.1 != value);
                Condition {
                    literal: literal.negated(),
                    rows: rows.map(|row| row.0).collect(),
                    cost: cost + 1.0,
                }
            });
            [Some(Condition { literal, rows, cost }), others]
                .into_iter()
                .flatten()
                .for_each(|it| conditions.add(scope, it));
        }
    }

    /// A test between two variables. Only numbers have an order.
    fn add_pair(
        &mut self,
        scope: &Scope,
        literal: Literal,
        quantities: &[Quantity],
        conditions: &mut Conditions,
    ) {
        let variables = Vec::from_iter(literal.variables());
        let numbers = |at: usize| {
            quantities.iter().find(|it| it.variable == variables[at]).map(|it| &it.numbers)
        };
        let holds = |row: &u32| match (literal.relation.comparison(), numbers(0), numbers(1)) {
            (Some(order), Some(a), Some(b)) => order(&a[*row as usize], &b[*row as usize]),
            _ => {
                scope.bindings.row(*row as usize)[variables[0]]
                    == scope.bindings.row(*row as usize)[variables[1]]
            }
        };
        let (rows, others) = (0..scope.bindings.len() as u32).partition(holds);
        self.prover.charge(Work::Cell, scope.bindings.len());
        self.prover.charge(Work::Literal, 2);
        let is_negatable =
            literal.relation == RelationId::EQUAL && self.prover.task.settings.negation;
        let negation =
            is_negatable.then(|| Condition { literal: literal.negated(), rows: others, cost: 1.0 });
        [Some(Condition { literal, rows, cost: 0.0 }), negation]
            .into_iter()
            .flatten()
            .for_each(|it| conditions.add(scope, it));
    }

    /// The call of a rule, with each set of constants that it offers.
    fn with_constants(
        &mut self,
        scope: &Scope,
        mode: &Mode,
        call: &Call,
        numeric: &[usize],
    ) -> Result<Vec<Literal>> {
        let mut sides =
            [Bindings::empty(scope.variables.len()), Bindings::empty(scope.variables.len())];
        // Only a lazy predicate tells positives from negatives.
        let is_lazy = self.prover.task.relations[mode.relation].is_lazy;
        for (example, row) in scope.bindings.numbered_rows() {
            sides[usize::from(is_lazy && self.scorer.answers.of(example) > 0.0)]
                .push(example as u32, row);
        }
        let literal = Literal { is_negated: false, ..call.literal.clone() };
        let literals = with_constants(self.prover, mode, literal, [&sides[0], &sides[1]], numeric)?;
        Ok(literals
            .into_iter()
            .map(|literal| Literal { is_negated: mode.is_negated, ..literal })
            .collect())
    }
}

impl Conditions {
    /// One that holds of every row, or of none, tells nothing.
    fn add(&mut self, scope: &Scope, condition: Condition) {
        if (1..scope.bindings.len()).contains(&condition.rows.len()) {
            self.all.push(condition);
        }
    }
}
