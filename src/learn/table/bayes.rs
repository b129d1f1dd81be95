//! Naive Bayes: given the class, the attributes are taken to be independent.

use super::clauses::clause_from_text;
use super::data::{MISSING, Table, majority, tidy};
use super::information::{Case, all_cases};
use super::predictor::{Predictor, method};
use super::schema::{Object, Schema, UNSEEN};
use crate::learn::evaluation::Prediction;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::options::finite;
use crate::learn::run::Run;
use crate::learn::statistics::{mean_and_deviation, weighted_mean_and_deviation};
use crate::term::{Atom, Cell, Heap, Result};
use crate::text::layout::{aligned, brief};

pub const NAIVE_BAYES: Learner = Learner {
    name: "naive_bayes",
    help: "The most probable class, if the attributes are independent within each class. Counts \
           are smoothed, and numbers are taken to be normal.",
    options: &["smoothing"],
    new: Constructor::Table(|options, _| {
        method(options.number("smoothing", 0.0..=1e9)?.unwrap_or(1.0), NaiveBayes::fit)
    }),
};

/// Stands in for a probability of 0, which has no logarithm.
const NEVER: f64 = 1e-300;

const CLASS_OF: &str = "
    findall(Cost-C,
            ( member(class(C, Prior, Likelihoods), Classes),
              findall(Log,
                      ( member(A-Likelihood, Likelihoods), memberchk(A = V, Object),
                        (   Likelihood = normal(Mean, Deviation)
                        ->  number(V), V > -1.0e308, V < 1.0e308,
                            Log is -log(Deviation) - ((V - Mean) / Deviation) ** 2 / 2
                        ;   memberchk(V-P, Likelihood), Log is log(max(P, 1.0e-300))
                        ) ),
                      Logs),
              sum_list(Logs, Sum), Cost is -log(Prior) - Sum ),
            Costs),
    keysort(Costs, [_-Best|_]), Class = Best";

/// One profile for each class that has examples.
pub struct NaiveBayes(Vec<Profile>);

struct Profile {
    class: u32,
    prior: f64,
    /// By attribute.
    likelihoods: Vec<(usize, Likelihood)>,
}

enum Likelihood {
    /// The probability of each value.
    Values(Vec<f64>),
    Normal {
        mean: f64,
        deviation: f64,
    },
}

impl NaiveBayes {
    /// Estimates P(class), and P(value | class) for each attribute. `smoothing` is added to each
    /// count, and a missing value is not counted.
    fn fit(&smoothing: &f64, table: &Table, run: &mut Run) -> Result<NaiveBayes> {
        let mut cases = all_cases(table);
        cases.sort_by_key(|case| case.class);
        let classes: Vec<&[Case]> = cases.chunk_by(|a, b| a.class == b.class).collect();
        let sizes: Vec<f64> =
            classes.iter().map(|cases| cases.iter().map(|case| case.weight).sum()).collect();
        let mut profiles = Vec::new();
        for (cases, prior) in classes.iter().zip(smoothed(sizes, smoothing)) {
            profiles.push(Profile { class: cases[0].class, prior, likelihoods: Vec::new() });
        }
        for attribute in table.attributes().filter(|&at| table.arity(at) > 0) {
            if run.should_stop()? {
                break;
            }
            for (profile, cases) in profiles.iter_mut().zip(&classes) {
                let likelihood = Likelihood::estimate(table, attribute, cases, smoothing);
                profile.likelihoods.push((attribute, likelihood));
            }
        }
        let model = NaiveBayes(profiles);
        run.explain(|| {
            format!("With {smoothing} added to each count:\n{}", model.text(&table.schema))
        });
        Ok(model)
    }

    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<NaiveBayes> {
        let &[classes] = terms else { return None };
        let mut profiles = Vec::new();
        for profile in heap.expect_list(classes).ok().filter(|list| !list.is_empty())? {
            let [class, prior, list] = heap.match_compound(profile, "class")?;
            let pairs = heap.expect_list(list).ok()?.into_iter();
            let likelihoods = pairs
                .map(|pair| Likelihood::from_term(heap, pair, schema))
                .collect::<Option<_>>()?;
            let prior = finite(heap, prior).filter(|&prior| prior > 0.0)?;
            profiles.push(Profile {
                class: schema.classes.add_term(heap, class),
                prior,
                likelihoods,
            });
        }
        Some(NaiveBayes(profiles))
    }

    /// `[class(Class, Prior, [Attribute-Likelihood, ...]), ...]`.
    fn term(&self, heap: &mut Heap, schema: &Schema) -> Cell {
        heap.list_of(&self.0, |heap, profile| {
            let likelihoods = heap.list_of(&profile.likelihoods, |heap, (at, likelihood)| {
                let pair = [schema.name(*at).to_term(heap), likelihood.to_term(heap, schema, *at)];
                heap.compound(Atom::MINUS, &pair)
            });
            let args = [
                schema.classes[profile.class].to_term(heap),
                heap.float(profile.prior),
                likelihoods,
            ];
            heap.compound("class", &args)
        })
    }
}

fn smoothed(counts: Vec<f64>, smoothing: f64) -> Vec<f64> {
    let (total, kinds) = (counts.iter().sum::<f64>(), counts.len() as f64);
    let share = |count: f64| (count + smoothing) / (total + smoothing * kinds);
    counts.into_iter().map(|count| if total > 0.0 { share(count) } else { 1.0 / kinds }).collect()
}

impl Likelihood {
    fn estimate(table: &Table, attribute: usize, cases: &[Case], smoothing: f64) -> Likelihood {
        let column = &table.columns[attribute];
        let codes = cases.iter().map(|case| (column.codes[case.row as usize], case.weight));
        if !table.is_numeric(attribute) {
            let mut counts = vec![0.0; table.arity(attribute)];
            for (code, weight) in codes.filter(|&(code, _)| code != MISSING) {
                counts[code as usize] += weight;
            }
            return Likelihood::Values(smoothed(counts, smoothing));
        }
        let numbers = codes.map(|(code, weight)| (column.decode(code), weight));
        let (mean, deviation) = if numbers.clone().any(|(number, _)| number.is_finite()) {
            weighted_mean_and_deviation(numbers)
        } else {
            mean_and_deviation(column.codes.iter().map(|&code| column.decode(code)))
        };
        // A number is known no better than to the usual gap between neighbouring values.
        let least = match column.finite_levels() {
            levels @ [low, .., high] => (high / 6.0 - low / 6.0) / (levels.len() - 1) as f64,
            _ => 1.0,
        };
        Likelihood::Normal { mean: tidy(mean), deviation: tidy(deviation.max(least).max(NEVER)) }
    }

    /// The logarithm of a value's likelihood, less what all classes share. A value that is missing
    /// or unseen says nothing.
    fn log(&self, value: f64) -> f64 {
        match self {
            _ if !value.is_finite() => 0.0,
            Likelihood::Values(all) => all.get(value as usize).map_or(0.0, |it| it.max(NEVER).ln()),
            Likelihood::Normal { mean, deviation } => {
                (-deviation.ln() - ((value - mean) / deviation).powi(2) / 2.0).max(-1e300)
            }
        }
    }

    /// `[Value-P, ...]` or `normal(Mean, Deviation)`.
    fn to_term(&self, heap: &mut Heap, schema: &Schema, attribute: usize) -> Cell {
        match self {
            Likelihood::Values(all) => {
                heap.list_of((0..).zip(all), |heap, (code, &probability)| {
                    let pair =
                        [schema.value(attribute, code).to_term(heap), heap.float(probability)];
                    heap.compound(Atom::MINUS, &pair)
                })
            }
            Likelihood::Normal { mean, deviation } => {
                let args = [heap.float(*mean), heap.float(*deviation)];
                heap.compound("normal", &args)
            }
        }
    }

    fn from_term(heap: &Heap, pair: Cell, schema: &mut Schema) -> Option<(usize, Likelihood)> {
        let [name, likelihood] = heap.match_compound(pair, Atom::MINUS)?;
        if let Some([mean, deviation]) = heap.match_compound(likelihood, "normal") {
            let (mean, deviation) =
                (finite(heap, mean)?, finite(heap, deviation).filter(|&it| it > 0.0)?);
            return Some((
                schema.mention(heap, name, true)?,
                Likelihood::Normal { mean, deviation },
            ));
        }
        let (attribute, mut all) = (schema.mention(heap, name, false)?, Vec::new());
        for pair in heap.expect_list(likelihood).ok()? {
            let [value, probability] = heap.match_compound(pair, Atom::MINUS)?;
            let code = schema.attributes[attribute].values.add_term(heap, value) as usize;
            all.resize(all.len().max(code + 1), 1.0);
            all[code] = finite(heap, probability)?;
        }
        Some((attribute, Likelihood::Values(all)))
    }

    /// The lines of a column of the printed table, each after its label.
    fn lines(&self, schema: &Schema, attribute: usize) -> Vec<(String, String)> {
        let name = schema.name(attribute);
        match self {
            Likelihood::Values(all) => {
                let line = |(code, p)| {
                    (format!("{name} = {}", schema.value(attribute, code)), format!("{p:.3}"))
                };
                (0..).zip(all).map(line).collect()
            }
            &Likelihood::Normal { mean, deviation } if schema.is_date(attribute) => {
                let (date, days) = (schema.number_text(attribute, mean), brief(365.25 * deviation));
                vec![(name.to_string(), format!("{date} ± {days} days"))]
            }
            Likelihood::Normal { mean, deviation } => {
                vec![(name.to_string(), format!("{} ± {}", brief(*mean), brief(*deviation)))]
            }
        }
    }
}

impl Predictor for NaiveBayes {
    fn predict(&self, object: &Object, classes: usize) -> Prediction {
        let mut logs = vec![f64::NEG_INFINITY; classes];
        for Profile { class, prior, likelihoods } in &self.0 {
            let evidence: f64 = likelihoods.iter().map(|(at, it)| it.log(object[*at])).sum();
            logs[*class as usize] = prior.ln() + evidence;
        }
        let best = majority(&logs);
        let weights: Vec<f64> = logs.iter().map(|log| (log - logs[best as usize]).exp()).collect();
        Prediction::weighted(best, &weights)
    }

    /// Each factor of each class's product.
    fn reasons(&self, object: &Object, schema: &Schema) -> String {
        self.tabulated(schema, |attribute, likelihood| {
            let is_number = matches!(likelihood, Likelihood::Normal { .. });
            let scale = if is_number { std::f64::consts::TAU.sqrt() } else { 1.0 };
            let factor = brief(likelihood.log(object[attribute]).exp() / scale);
            let is_known = object[attribute].is_finite() && object[attribute] != f64::from(UNSEEN);
            Vec::from_iter(is_known.then(|| (schema.name(attribute).to_string(), factor)))
        })
    }

    fn size(&self) -> usize {
        self.0.len()
    }

    fn text(&self, schema: &Schema) -> String {
        self.tabulated(schema, |attribute, likelihood| likelihood.lines(schema, attribute))
    }

    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        let values: usize = schema.attributes.iter().map(|it| 2 + it.values.len()).sum();
        heap.reserve(self.0.len().saturating_mul(8 * values))?;
        Ok(("naive_bayes", vec![self.term(heap, schema)]))
    }

    fn clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        let classes = self.term(heap, schema);
        vec![clause_from_text(heap, schema, name, CLASS_OF, &[("Classes", classes)])]
    }
}

impl NaiveBayes {
    /// A column for each class, with its prior and then the `lines` of each attribute.
    fn tabulated(
        &self,
        schema: &Schema,
        lines: impl Fn(usize, &Likelihood) -> Vec<(String, String)>,
    ) -> String {
        let mut rows: Vec<Vec<String>> = Vec::new();
        for Profile { class, prior, likelihoods } in &self.0 {
            let heading = [
                (String::new(), schema.classes[*class].to_string()),
                ("prior".into(), format!("{prior:.3}")),
            ];
            let column =
                heading.into_iter().chain(likelihoods.iter().flat_map(|(at, it)| lines(*at, it)));
            for (row, (label, cell)) in column.enumerate() {
                if row == rows.len() {
                    rows.push(vec![label]);
                }
                rows[row].push(cell);
            }
        }
        aligned(&rows, 1)
    }
}
