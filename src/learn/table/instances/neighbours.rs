//! k nearest neighbours.

use super::nearest::{Points, TIE};
use crate::learn::evaluation::Prediction;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::observer::Observer;
use crate::learn::options::{Options, finite};
use crate::learn::run::Run;
use crate::learn::statistics::{mean_and_deviation, weighted_mean_and_deviation};
use crate::learn::table::data::{Column, Table, majority, tidy};
use crate::learn::table::predictor::{Predictor, method};
use crate::learn::table::schema::{Attribute, Object, Schema, number_term};
use crate::learn::table::symbol::Symbol;
use crate::term::{Atom, Cell, Heap, Result};
use crate::text::layout::{counted, rounded};

pub const KNN: Learner = Learner {
    name: "knn",
    help: "The vote of the k nearest examples, or their mean if the class is numeric.",
    options: &["k", "weighting"],
    new: Constructor::Table(|options, _| method(Voting::new(options)?, Neighbours::fit)),
};

/// Numbers this many standard deviations apart are as different as two nominal values.
const DEVIATIONS: f64 = 4.0;
/// An explanation shows the neighbours of this many examples, and at most so many of each.
const SHOWN_EXAMPLES: usize = 5;
const MOST_LISTED: usize = 20;
/// Where a missing value lies: far from every other value.
const NOWHERE: f32 = -1e9;

#[derive(Clone, Copy)]
pub struct Voting {
    k: usize,
    is_weighted: bool,
}

impl Voting {
    pub fn new(options: &Options) -> Result<Voting> {
        let is_weighted = options.choice("weighting", &[("none", false), ("distance", true)])?;
        Ok(Voting {
            k: options.count("k", 1..)?.unwrap_or(3),
            is_weighted: is_weighted.unwrap_or(false),
        })
    }
}

/// What each example says.
struct Answers {
    /// Numbers, or the codes of classes.
    values: Vec<f64>,
    are_numbers: bool,
    /// None if they are all 1.
    weights: Vec<f64>,
}

pub struct Neighbours {
    voting: Voting,
    answers: Answers,
    /// For each attribute, what the examples' objects have for it.
    columns: Vec<Vec<f64>>,
    /// For each attribute, its origin and its unit.
    scales: Vec<(f64, f64)>,
    /// The attribute on each axis of `points`.
    order: Vec<usize>,
    points: Points,
}

fn scaled(value: f64, (origin, unit): (f64, f64)) -> f32 {
    if value.is_nan() { NOWHERE } else { ((value - origin) / unit).clamp(-1e8, 1e9) as f32 }
}

impl Neighbours {
    pub fn fit(voting: &Voting, table: &Table, run: &mut Run) -> Result<Neighbours> {
        if voting.k > table.len() {
            run.warn(format!(
                "k is {}, and there are only {}, so they all vote.",
                voting.k,
                counted(table.len(), "example")
            ));
        }
        let check = || run.monitor.check();
        let numbers = |it: &Column| it.codes.iter().map(|&code| it.decode(code)).collect();
        let columns =
            table.columns.iter().map(|it| check().map(|()| numbers(it))).collect::<Result<_>>()?;
        let targets = table.targets().filter(|_| table.has_numeric_class());
        let answers = Answers {
            are_numbers: targets.is_some(),
            values: targets
                .unwrap_or_else(|| table.classes.iter().map(|&class| class.into()).collect()),
            weights: table.weights.clone(),
        };
        let model = Neighbours::new(*voting, &table.schema, answers, columns, &check)?;
        run.observer.neighbours(&model, table);
        Ok(model)
    }

    fn new(
        voting: Voting,
        schema: &Schema,
        answers: Answers,
        columns: Vec<Vec<f64>>,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<Neighbours> {
        let mut scales = vec![(0.0, 1.0); columns.len()];
        for at in (0..columns.len()).filter(|&at| schema.attributes[at].is_numeric) {
            check()?;
            let (mean, deviation) = mean_and_deviation(columns[at].iter().copied());
            scales[at] = (mean, if deviation > 0.0 { DEVIATIONS * deviation } else { 1.0 });
        }
        // Examples that share their nominal values then lie together.
        let mut order: Vec<usize> = (0..columns.len()).collect();
        order.sort_by_key(|&at| schema.attributes[at].is_numeric);
        let axis =
            |&at: &usize| columns[at].iter().map(|&value| scaled(value, scales[at])).collect();
        let points =
            Points::new(answers.values.len(), &order.iter().map(axis).collect::<Vec<_>>(), check)?;
        Ok(Neighbours { voting, answers, columns, scales, order, points })
    }

    /// The `k` nearest examples and all that tie with the last, each after its distance.
    fn nearest(&self, object: &Object, k: usize) -> Vec<(f32, usize)> {
        let place = |&at: &usize| scaled(object[at], self.scales[at]);
        self.points.nearest(&self.order.iter().map(place).collect::<Vec<_>>(), k)
    }

    /// "example 3, yes: pat = some, age = 31".
    fn described(&self, example: usize, schema: &Schema) -> String {
        let pair = |(at, column): (usize, &Vec<f64>)| match column[example] {
            value if value.is_nan() => format!("{} = ?", schema.name(at)),
            value if schema.attributes[at].is_numeric => {
                format!("{} = {}", schema.name(at), schema.number_text(at, value))
            }
            code => format!("{} = {}", schema.name(at), schema.value(at, code as u32)),
        };
        let pairs: Vec<String> = self.columns.iter().enumerate().map(pair).collect();
        let answer = match self.answers.values[example] {
            number if self.answers.are_numbers => number.to_string(),
            class => schema.classes[class as u32].to_string(),
        };
        format!("example {}, {answer}: {}", example + 1, pairs.join(", "))
    }

    fn listed(&self, mut near: Vec<(f32, usize)>, schema: &Schema) -> String {
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let more = near.split_off(near.len().min(MOST_LISTED)).len();
        let line = |(distance, example)| {
            format!("  at {distance:.3}, {}\n", self.described(example, schema))
        };
        let lines: String = near.into_iter().map(line).collect();
        if more > 0 { format!("{lines}  and {more} more\n") } else { lines }
    }
}

impl Observer {
    /// The measure of distance, and the neighbours of a few examples from all over the table.
    fn neighbours(&mut self, model: &Neighbours, table: &Table) {
        let schema = &table.schema;
        self.explain(|| model.text(schema));
        for row in (0..table.len()).step_by(table.len().div_ceil(SHOWN_EXAMPLES)) {
            self.explain(|| {
                let mut near = model.nearest(&table.object(row), model.voting.k.saturating_add(1));
                near.retain(|&(_, other)| other != row);
                format!(
                    "The neighbours of {}\n{}",
                    model.described(row, schema),
                    model.listed(near, schema)
                )
            });
        }
        self.explain(|| {
            "classify(Model, Object, Class, [explain(true)]) shows those of any object.".into()
        });
    }
}

impl Predictor for Neighbours {
    fn size(&self) -> usize {
        self.answers.values.len()
    }

    fn is_numeric(&self) -> bool {
        self.answers.are_numbers
    }

    fn predict(&self, object: &Object, classes: usize) -> Prediction {
        let ballots = self.nearest(object, self.voting.k).into_iter().map(|(distance, example)| {
            let nearness =
                if self.voting.is_weighted { f64::from(distance.max(TIE)).powi(-2) } else { 1.0 };
            (
                self.answers.values[example],
                nearness * self.answers.weights.get(example).unwrap_or(&1.0),
            )
        });
        if self.answers.are_numbers {
            return Prediction::Number(tidy(weighted_mean_and_deviation(ballots).0));
        }
        let mut votes = vec![0.0; classes];
        ballots.for_each(|(class, weight)| votes[class as usize] += weight);
        Prediction::weighted(majority(&votes), &votes)
    }

    fn reasons(&self, object: &Object, schema: &Schema) -> String {
        format!("The neighbours:\n{}", self.listed(self.nearest(object, self.voting.k), schema))
    }

    fn text(&self, schema: &Schema) -> String {
        let weighting = if self.voting.is_weighted { ", weighted by distance" } else { "" };
        let mut text = format!(
            "The {} nearest of {} vote{weighting}.\n",
            self.voting.k,
            counted(self.size(), "example")
        );
        for (at, &(_, unit)) in self.scales.iter().enumerate() {
            let name = schema.name(at);
            text += &if schema.attributes[at].is_numeric {
                format!("  {name} adds its difference over {}, up to 1\n", rounded(unit, 4))
            } else {
                format!("  {name} adds 1 if it differs\n")
            };
        }
        text
    }

    /// The options, `[Attribute-Values, ...]` and `[Class-[Value, ...], ...]`.
    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        heap.reserve(self.size() * (5 + 4 * self.columns.len()))?;
        let weighting = if self.voting.is_weighted { "distance" } else { "none" };
        let k = Cell::count(self.voting.k.min(self.size()));
        let mut options =
            vec![heap.compound("k", &[k]), heap.compound("weighting", &[weighting.into()])];
        if !self.answers.weights.is_empty() {
            let weights = heap.list_of(&self.answers.weights, |heap, &it| number_term(heap, it));
            options.push(heap.compound("weights", &[weights]));
        }
        let attributes =
            heap.list_of(schema.attributes.iter().enumerate(), |heap, (at, attribute)| {
                let pair = [schema.name(at).to_term(heap), attribute.to_term(heap)];
                heap.compound(Atom::MINUS, &pair)
            });
        let examples =
            heap.list_of(self.answers.values.iter().enumerate(), |heap, (row, &answer)| {
                let values =
                    heap.list_of(
                        self.columns.iter().enumerate(),
                        |heap, (at, column)| match column[row] {
                            value if value.is_nan() => "?".into(),
                            value if schema.attributes[at].is_numeric => number_term(heap, value),
                            code => schema.value(at, code as u32).to_term(heap),
                        },
                    );
                let class = if self.answers.are_numbers {
                    number_term(heap, answer)
                } else {
                    schema.classes[answer as u32].to_term(heap)
                };
                heap.compound(Atom::MINUS, &[class, values])
            });
        Ok(("neighbours", vec![heap.list(&options), attributes, examples]))
    }
}

impl Neighbours {
    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<Neighbours> {
        let &[options, attributes, examples] = terms else { return None };
        let options = Options::new(heap, options, &[&["k", "weighting", "weights"]]).ok()?;
        let weights =
            options.list("weights").into_iter().map(|it| finite(heap, it).filter(|&it| it > 0.0));
        let mut answers = Answers {
            values: Vec::new(),
            are_numbers: schema.classes.len() == 0,
            weights: weights.collect::<Option<_>>()?,
        };
        let mut order = Vec::new();
        for attribute in heap.expect_list(attributes).ok()? {
            let [name, values] = heap.match_compound(attribute, Atom::MINUS)?;
            order.push(
                schema.add(Symbol::new(heap, name), Attribute::from_term(heap, name, values).ok()?),
            );
        }
        let examples = heap.expect_list(examples).ok().filter(|it| !it.is_empty())?;
        heap.reserve(examples.len() * schema.attributes.len()).ok()?;
        let mut columns = vec![vec![f64::NAN; examples.len()]; schema.attributes.len()];

        for (row, example) in examples.into_iter().enumerate() {
            let [class, values] = heap.match_compound(example, Atom::MINUS)?;
            if heap.skip_list(values) != (order.len(), Cell::NIL) {
                return None;
            }
            for (&at, value) in order.iter().zip(heap.elements(values)) {
                columns[at][row] = schema.attributes[at].encode(heap, value);
            }
            answers.values.push(if answers.are_numbers {
                finite(heap, class)?
            } else {
                schema.classes.add_term(heap, class).into()
            });
        }
        Neighbours::new(Voting::new(&options).ok()?, schema, answers, columns, &|| Ok(())).ok()
    }
}
