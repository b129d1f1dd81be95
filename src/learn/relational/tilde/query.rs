//! The conjunction that leads to a node, and the steps by which a test extends it.
//!
//! It is kept as independent parts, so that their bindings are never multiplied. The first part has
//! the head's variables and what follows from them in one way only. Every other extends it.

use super::problem::Problem;
use crate::learn::relational::coverage::{Aggregate, Bindings};
use crate::learn::relational::hypothesis::{Argument, Literal, RelationId};
use crate::learn::relational::problem::Type;
use crate::learn::relational::proof::Prover;
use crate::term::{Error, Result};

/// Bindings are made for so many examples at a time, and may have so many rows.
const BATCH: usize = 256;
const MOST_ROWS: usize = 20_000_000;

#[derive(Clone, Copy)]
pub struct Variable {
    pub kind: Type,
    /// Whether it may be an input, or be compared.
    pub is_shared: bool,
    /// Whether it may be equal to a constant.
    pub is_label: bool,
}

#[derive(Clone)]
pub struct Part {
    pub literals: Vec<Literal>,
    pub variables: Vec<Variable>,
    /// The variables before this one are the first part's.
    pub first_own: usize,
}

#[derive(Clone)]
pub struct Query {
    pub parts: Vec<Part>,
}

/// Some literals after those of a part, and perhaps a comparison of what they give.
#[derive(Clone)]
pub struct Step {
    pub part: usize,
    pub literals: Vec<Literal>,
    /// Those that they add to the part's.
    pub variables: Vec<Variable>,
    pub comparison: Option<Comparison>,
    /// Whether none of its literals has two answers on the examples.
    pub is_determinate: bool,
}

#[derive(Clone, Copy)]
pub struct Comparison {
    /// With none, some value of the variable must pass.
    pub aggregate: Option<Aggregate>,
    /// A count has none.
    pub variable: Option<usize>,
    pub is_above: bool,
    pub threshold: f64,
}

impl Comparison {
    /// The aggregate that passes just when the comparison holds.
    pub fn measure(&self) -> Aggregate {
        self.aggregate.unwrap_or(if self.is_above { Aggregate::Max } else { Aggregate::Min })
    }

    pub fn holds(&self, number: f64) -> bool {
        if self.is_above { number > self.threshold } else { number <= self.threshold }
    }
}

/// `number(X), X > T`, or the same with `=<`.
pub fn threshold_literal(
    prover: &Prover,
    variable: usize,
    is_above: bool,
    threshold: f64,
) -> Literal {
    let relation = if is_above { RelationId::NUMBER_GREATER } else { RelationId::NUMBER_AT_MOST };
    Literal::test(relation, variable, Argument::Constant(prover.number_value(threshold)))
}

/// The number, or NaN, that a variable has in each row.
pub fn numbers(prover: &mut Prover, bindings: &Bindings, variable: usize) -> Vec<f64> {
    bindings.column(variable).map(|value| prover.number(value).unwrap_or(f64::NAN)).collect()
}

/// The bindings after some literals, or `None` if they are more than `most`. Also says whether no
/// example had two rows on the way.
pub fn join(
    prover: &mut Prover,
    mut bindings: Bindings,
    literals: &[Literal],
    most: usize,
) -> Result<Option<(Bindings, bool)>> {
    let mut is_determinate = true;
    for literal in literals {
        let probe = prover.probe(literal, |variable| variable < bindings.width());
        let Some(extended) = bindings.extended(prover, &probe, most)? else { return Ok(None) };
        is_determinate &= extended.examples() == extended.len();
        bindings = extended;
    }
    Ok(Some((bindings, is_determinate)))
}

impl Query {
    pub fn new(problem: &Problem) -> Query {
        let variables = problem.head_variables();
        Query { parts: vec![Part { literals: Vec::new(), variables, first_own: 0 }] }
    }

    /// The query for the examples that pass a step. An aggregate shares no variables.
    pub fn with(&self, prover: &Prover, step: &Step) -> Query {
        let mut query = self.clone();
        let Some(number) = step.part_after(self.parts.len()) else { return query };
        if number == query.parts.len() {
            let first = &self.parts[0];
            query.parts.push(Part { first_own: first.variables.len(), ..first.clone() });
        }
        let part = &mut query.parts[number];
        part.literals.extend_from_slice(&step.literals);
        part.variables.extend_from_slice(&step.variables);
        if let Some(Comparison { variable: Some(variable), is_above, threshold, .. }) =
            step.comparison
        {
            part.literals.push(threshold_literal(prover, variable, is_above, threshold));
        }
        query
    }

    /// For each example, the number that a step compares, or 0 if it only has to hold; else NaN.
    /// Also says whether the step is determinate.
    pub fn measure(
        &self,
        problem: &Problem,
        prover: &mut Prover,
        step: &Step,
        examples: &[usize],
    ) -> Result<(Vec<f64>, bool)> {
        let literals = [&self.parts[step.part].literals[..], &step.literals].concat();
        let (mut measures, mut is_determinate) = (Vec::with_capacity(examples.len()), true);
        for batch in examples.chunks(BATCH) {
            prover.trim();
            let joined = join(prover, problem.bindings(batch), &literals, MOST_ROWS)?;
            let (bindings, is_single) = joined.ok_or_else(|| {
                let cause = format!("a join has over {MOST_ROWS} rows for {BATCH} examples");
                Error::representation("max_bindings").because(cause)
            })?;
            is_determinate &= is_single;
            let variable = step.comparison.and_then(|comparison| comparison.variable);
            let numbers = variable.map(|variable| numbers(prover, &bindings, variable));
            let rows = Vec::from_iter(0..bindings.len() as u32);
            let aggregate =
                step.comparison.map_or(Aggregate::Max, |comparison| comparison.measure());
            let summaries = bindings.summaries(batch.len(), &rows, numbers.as_deref());
            measures.extend(summaries.iter().map(|summary| aggregate.of(summary)));
        }
        Ok((measures, is_determinate))
    }
}

impl Step {
    pub fn passes(&self, measure: f64) -> bool {
        self.comparison.map_or(!measure.is_nan(), |comparison| comparison.holds(measure))
    }

    /// Moves the examples that fail from `yes`, whose `measures` these are, to `no`.
    pub fn divide(&self, measures: &[f64], yes: &mut Vec<usize>, no: &mut Vec<usize>) {
        let mut measures = measures.iter();
        no.extend(yes.extract_if(.., |_| measures.next().is_some_and(|&it| !self.passes(it))));
    }

    /// The part that has its variables afterwards, where there were so many parts.
    pub fn part_after(&self, parts: usize) -> Option<usize> {
        let part = if self.part > 0 || self.is_determinate { self.part } else { parts };
        (!self.is_aggregate()).then_some(part)
    }

    pub fn is_aggregate(&self) -> bool {
        self.comparison.is_some_and(|comparison| comparison.aggregate.is_some())
    }
}
