//! One prototype for each class, by Rocchio's formula.

use crate::learn::evaluation::Prediction;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::observer::Observer;
use crate::learn::options::{Options, finite};
use crate::learn::run::Run;
use crate::learn::statistics::mean_and_deviation;
use crate::learn::table::data::{Table, majority, tidy};
use crate::learn::table::information::{Tally, add, all_cases};
use crate::learn::table::predictor::{Predictor, method};
use crate::learn::table::schema::{Object, Schema, number_term};
use crate::term::{Atom, Cell, Heap, Result};
use crate::text::layout::{aligned, rounded};

pub const CENTROID: Learner = Learner {
    name: "centroid",
    help: "The nearest of one prototype for each class, by Rocchio's formula.",
    options: &["beta", "gamma"],
    new: Constructor::Table(|options, _| method(Rocchio::new(options)?, Prototypes::fit)),
};

pub struct Rocchio {
    beta: f64,
    gamma: f64,
}

pub struct Prototypes {
    classes: Vec<u32>,
    axes: Vec<Axis>,
}

/// A numeric attribute is one axis. A nominal one has an axis from 0 to 1 for each of its values.
struct Axis {
    attribute: usize,
    measure: Measure,
    /// Where each prototype lies on it.
    places: Vec<f64>,
}

enum Measure {
    /// In units of this size.
    Number(f64),
    Is(u32),
}

impl Rocchio {
    pub fn new(options: &Options) -> Result<Rocchio> {
        let beta = options.number("beta", 0.0..=1e6)?.unwrap_or(1.0);
        let gamma = options.number("gamma", 0.0..=1e6)?.unwrap_or(0.0);
        if beta == 0.0 && gamma == 0.0 {
            return Err(options.invalid("beta", "a number above 0, unless gamma is above 0"));
        }
        Ok(Rocchio { beta, gamma })
    }

    /// The place of a class on an axis, from the sums along it and the counts of known values.
    /// It is reckoned from the mean of all, and scaled to lie among the examples.
    fn place(&self, class: usize, sums: &[f64], counts: &[f64]) -> f64 {
        let (sum, count) = (sums.iter().sum::<f64>(), counts.iter().sum::<f64>());
        let centre = sum / count;
        let offset = |sum: f64, count: f64| if count > 0.0 { sum / count - centre } else { 0.0 };
        let (own, others) =
            (offset(sums[class], counts[class]), offset(sum - sums[class], count - counts[class]));
        tidy(centre + (self.beta * own - self.gamma * others) / (self.beta + self.gamma))
    }
}

/// The unit of a numeric attribute: twice its standard deviation within the classes, which makes it
/// weigh like a nominal one. A tenth of its whole deviation is the least.
fn unit(table: &Table, attribute: usize, sums: &[f64], counts: &[f64]) -> f64 {
    let column = &table.columns[attribute];
    let numbers = column.codes.iter().map(|&code| column.decode(code));
    let mean = |class: u32| sums[class as usize] / counts[class as usize];
    let residues = numbers.clone().zip(&table.classes).map(|(number, &class)| number - mean(class));
    let (within, whole) = (mean_and_deviation(residues).1, mean_and_deviation(numbers).1);
    if whole > 0.0 { tidy((2.0 * within).max(whole / 10.0)) } else { 1.0 }
}

impl Prototypes {
    /// Places each class that has examples on each axis.
    pub fn fit(rocchio: &Rocchio, table: &Table, run: &mut Run) -> Result<Prototypes> {
        let sizes = table.counts(0..table.len());
        let classes: Vec<u32> = (0..).zip(sizes).filter(|it| it.1 > 0.0).map(|it| it.0).collect();
        let (cases, mut tally, mut axes) = (all_cases(table), Tally::default(), Vec::new());
        for attribute in table.attributes() {
            if run.should_stop()? {
                break;
            }
            tally.count(table, attribute, &cases);
            let known = tally.known();
            for (measure, sums) in sums_by_axis(table, attribute, &tally) {
                let place = |&class: &u32| rocchio.place(class as usize, &sums, &known);
                axes.push(Axis { attribute, measure, places: classes.iter().map(place).collect() });
            }
        }
        axes.retain(|axis| axis.places.iter().all(|place| place.is_finite()));
        let model = Prototypes { classes, axes };
        run.observer.prototypes(rocchio, &model, &table.schema);
        Ok(model)
    }
}

/// The axes of an attribute, each with the sum of every class along it.
fn sums_by_axis(table: &Table, attribute: usize, tally: &Tally) -> Vec<(Measure, Vec<f64>)> {
    let values = tally.codes.iter().zip(tally.counts());
    if !table.is_numeric(attribute) {
        return values.map(|(&code, counts)| (Measure::Is(code), counts.to_vec())).collect();
    }
    let (column, mut sums) = (&table.columns[attribute], vec![0.0; table.class_count()]);
    values.for_each(|(&code, counts)| add(&mut sums, counts, column.decode(code)));
    vec![(Measure::Number(unit(table, attribute, &sums, &tally.known())), sums)]
}

impl Observer {
    fn prototypes(&mut self, rocchio: &Rocchio, model: &Prototypes, schema: &Schema) {
        let Rocchio { beta, gamma } = rocchio;
        self.explain(|| {
            format!("The prototypes, for beta {beta} and gamma {gamma}:\n{}", model.text(schema))
        });
    }
}

impl Predictor for Prototypes {
    fn size(&self) -> usize {
        self.classes.len()
    }

    /// By Euclidean distance, over the attributes that the object has.
    fn predict(&self, object: &Object, classes: usize) -> Prediction {
        let mut nearness = vec![0.0; self.size()];
        for axis in self.axes.iter().filter(|axis| object[axis.attribute].is_finite()) {
            let (value, unit) = match axis.measure {
                Measure::Number(unit) => (object[axis.attribute], unit),
                Measure::Is(code) => (f64::from(object[axis.attribute] == f64::from(code)), 1.0),
            };
            for (nearness, place) in nearness.iter_mut().zip(&axis.places) {
                *nearness -= ((value - place) / unit).powi(2);
            }
        }
        // A unit is two standard deviations, so this is a normal density around each prototype.
        let (nearest, mut weights) = (majority(&nearness) as usize, vec![0.0; classes]);
        for (&class, own) in self.classes.iter().zip(&nearness) {
            weights[class as usize] = (2.0 * (own - nearness[nearest])).exp();
        }
        Prediction::weighted(self.classes[nearest], &weights)
    }

    fn text(&self, schema: &Schema) -> String {
        let classes = self.classes.iter().map(|&class| schema.classes[class].to_string());
        let mut rows = vec![[String::new()].into_iter().chain(classes).collect::<Vec<_>>()];
        for axis in &self.axes {
            let name = schema.name(axis.attribute);
            let label = match axis.measure {
                Measure::Number(_) => name.to_string(),
                Measure::Is(code) => format!("{name} = {}", schema.value(axis.attribute, code)),
            };
            let place = |&place: &f64| match axis.measure {
                Measure::Number(_) if schema.is_date(axis.attribute) => {
                    schema.number_text(axis.attribute, place)
                }
                _ => rounded(place, 3),
            };
            rows.push([label].into_iter().chain(axis.places.iter().map(place)).collect());
        }
        aligned(&rows, 1)
    }

    /// The classes, and `[Attribute/Unit-Places, (Attribute = Value)-Places, ...]`.
    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        let classes =
            heap.list_of(&self.classes, |heap, &class| schema.classes[class].to_term(heap));
        let axes = heap.list_of(&self.axes, |heap, axis| {
            let (operator, operand) = match axis.measure {
                Measure::Number(unit) => (Atom::SLASH, number_term(heap, unit)),
                Measure::Is(code) => {
                    (Atom::EQUALS, schema.value(axis.attribute, code).to_term(heap))
                }
            };
            let name = schema.name(axis.attribute).to_term(heap);
            let measure = heap.compound(operator, &[name, operand]);
            let places = heap.list_of(&axis.places, |heap, &place| number_term(heap, place));
            heap.compound(Atom::MINUS, &[measure, places])
        });
        Ok(("prototypes", vec![classes, axes]))
    }
}

impl Prototypes {
    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<Prototypes> {
        let &[classes, axes] = terms else { return None };
        let classes = heap.expect_list(classes).ok().filter(|it| !it.is_empty())?;
        let classes: Vec<u32> =
            classes.into_iter().map(|it| schema.classes.add_term(heap, it)).collect();
        let read = |axis: Cell| {
            let [measure, places] = heap.match_compound(axis, Atom::MINUS)?;
            let places = heap.expect_list(places).ok().filter(|it| it.len() == classes.len())?;
            let places = places.into_iter().map(|it| finite(heap, it)).collect::<Option<_>>()?;
            if let Some([name, unit]) = heap.match_compound(measure, Atom::SLASH) {
                let measure = Measure::Number(finite(heap, unit)?);
                return Some(Axis {
                    attribute: schema.mention(heap, name, true)?,
                    measure,
                    places,
                });
            }
            let [name, value] = heap.match_compound(measure, Atom::EQUALS)?;
            let attribute = schema.mention(heap, name, false)?;
            let measure = Measure::Is(schema.attributes[attribute].values.add_term(heap, value));
            Some(Axis { attribute, measure, places })
        };
        let axes = heap.expect_list(axes).ok()?.into_iter().map(read).collect::<Option<_>>()?;
        Some(Prototypes { classes, axes })
    }
}
