//! Find-S and candidate elimination, over conjunctions of one value or none for each attribute.

use super::{Rule, RuleList};
use crate::learn::evaluation::Prediction;
use crate::learn::learner::{Constructor, Learner};
use crate::learn::observer::Observer;
use crate::learn::options::Options;
use crate::learn::run::Run;
use crate::learn::table::condition::{
    Condition, conditions_from_term, conditions_term, conditions_text,
};
use crate::learn::table::data::Table;
use crate::learn::table::predictor::{Predictor, method};
use crate::learn::table::schema::{Object, Schema};
use crate::learn::table::values::Values;
use crate::term::{Atom, Cell, Error, Heap, Result};
use crate::text::layout::counted;

pub const FIND_S: Learner = Learner {
    name: "find_s",
    help: "The most specific conjunction that covers a class.",
    options: &["class"],
    new: Constructor::Table(|options, schema| method(concept("find_s", options, schema)?, find_s)),
};

pub const CANDIDATE_ELIMINATION: Learner = Learner {
    name: "candidate_elimination",
    help: "The S and G boundaries of the version space of a class.",
    options: &["class"],
    new: Constructor::Table(|options, schema| {
        method(concept("candidate_elimination", options, schema)?, candidate_elimination)
    }),
};

/// The general boundary can grow exponentially with the number of attributes.
const MAX_BOUNDARY: usize = 10_000;

pub struct VersionSpace {
    /// The specific boundary, which classifies. It has one rule, or none after a collapse.
    pub specific: RuleList,
    general: Vec<Vec<Condition>>,
}

/// Pairs of an attribute and the value that it must have, by ascending attribute.
type Hypothesis = Vec<(usize, usize)>;

struct Language<'a> {
    table: &'a Table,
    values: Vec<Values>,
}

impl Language<'_> {
    fn most_specific(&self, row: usize) -> Hypothesis {
        self.table.attributes().filter_map(|at| Some((at, self.values[at].of(row)?))).collect()
    }

    fn meets(&self, row: usize, (attribute, value): (usize, usize)) -> bool {
        self.values[attribute].of(row) == Some(value)
    }

    fn covers(&self, hypothesis: &Hypothesis, row: usize) -> bool {
        hypothesis.iter().all(|&constraint| self.meets(row, constraint))
    }

    fn conditions(&self, hypothesis: &Hypothesis) -> Vec<Condition> {
        hypothesis.iter().flat_map(|&(at, value)| self.values[at].conditions(&[value])).collect()
    }

    fn text(&self, boundary: &[Hypothesis]) -> String {
        let text = |it| format!("<{}>", conditions_text(&self.conditions(it), &self.table.schema));
        format!("{{{}}}", boundary.iter().map(text).collect::<Vec<_>>().join(", "))
    }

    fn rules(&self, specific: &[Hypothesis], class: u32) -> RuleList {
        let rules = specific.iter().map(|it| Rule::new(self.table, self.conditions(it), class));
        RuleList::new(self.table, rules.collect(), Some(class))
    }
}

/// The class that `learner` is to learn.
fn concept(learner: &str, options: &Options, schema: &Schema) -> Result<u32> {
    schema.only_class(options)?.ok_or_else(|| {
        let example = format!("{learner}([class({})])", schema.classes[0]);
        Error::existence("option", "class".into())
            .because(format!("{learner} learns one class: name it, as in {example}"))
    })
}

/// Mitchell's Find-S: generalise the first positive just enough to cover each of the others.
fn find_s(&class: &u32, table: &Table, run: &mut Run) -> Result<RuleList> {
    let language = Language { table, values: Values::of_all(table, &run.monitor)? };
    let mut specific: Option<Hypothesis> = None;
    for row in table.rows_of(class).ones() {
        let hypothesis = specific.get_or_insert_with(|| language.most_specific(row));
        hypothesis.retain(|&constraint| language.meets(row, constraint));
        run.observer.hypothesis(&language, table.number(row), specific.as_slice());
        if run.should_stop()? {
            break;
        }
    }
    let list = language.rules(specific.as_slice(), class);
    warn_if_inconsistent(table, &list, run);
    Ok(list)
}

/// Mitchell's candidate elimination: a positive generalises S, and a negative specialises G.
fn candidate_elimination(&class: &u32, table: &Table, run: &mut Run) -> Result<VersionSpace> {
    let language = Language { table, values: Values::of_all(table, &run.monitor)? };
    let mut specific = table.rows_of(class).minimum().map(|row| language.most_specific(row));
    let mut general = vec![Hypothesis::new()];
    for row in presentation_order(table, class, run.is_explaining()) {
        let (Some(hypothesis), false) = (&mut specific, run.should_stop()?) else { break };
        let is_positive = table.classes[row] == class;
        if is_positive {
            hypothesis.retain(|&constraint| language.meets(row, constraint));
            general.retain(|it| language.covers(it, row));
        } else {
            general = specialised(&language, general, hypothesis, row, run)?;
        }
        if general.is_empty() {
            specific = None;
            warn_of_collapse(table, class, row, run);
        }
        run.observer.boundaries(
            &language,
            table.number(row),
            is_positive,
            specific.as_slice(),
            &general,
        );
    }
    general.sort();
    let general = general.iter().map(|it| language.conditions(it)).collect();
    Ok(VersionSpace { specific: language.rules(specific.as_slice(), class), general })
}

/// The order does not change the outcome, and G stays smallest if the positives come first. An
/// explanation keeps the table's order, once a positive has given S something to start from.
fn presentation_order(table: &Table, class: u32, is_explained: bool) -> Vec<usize> {
    let first = table.rows_of(class).minimum();
    let mut rows: Vec<usize> = (0..table.len()).collect();
    rows.sort_by_key(|&row| (Some(row) != first, table.classes[row] != class && !is_explained));
    rows
}

fn warn_if_inconsistent(table: &Table, list: &RuleList, run: &mut Run) {
    if let Some(rule) = list.rules.first().filter(|rule| rule.right_and_wrong().1 > 0.0) {
        run.warn(format!(
            "the hypothesis also covers {} of other classes, so no conjunction describes {}. \
             concept_tree and cn2 can learn several rules.",
            counted(rule.right_and_wrong().1 as usize, "example"),
            table.schema.classes[rule.class]
        ));
    }
}

fn warn_of_collapse(table: &Table, class: u32, row: usize, run: &mut Run) {
    run.warn(format!(
        "the version space collapses at example {}: no conjunction covers all of {} and nothing \
         else. The examples are noisy, or the concept needs several rules: try concept_tree or \
         cn2.",
        table.number(row),
        table.schema.classes[class]
    ));
}

impl Observer {
    fn hypothesis(&mut self, language: &Language, number: usize, specific: &[Hypothesis]) {
        self.explain(|| format!("Example {number}: S = {}", language.text(specific)));
    }

    fn boundaries(
        &mut self,
        language: &Language,
        number: usize,
        is_positive: bool,
        specific: &[Hypothesis],
        general: &[Hypothesis],
    ) {
        self.explain(|| {
            let sign = if is_positive { "positive" } else { "negative" };
            let (specific, general) = (language.text(specific), language.text(general));
            format!("Example {number}, {sign}\n  S = {specific}\n  G = {general}")
        });
    }
}

/// Replaces each member of G that covers a negative by its least specialisations that do not, and
/// that are still as general as S.
fn specialised(
    language: &Language,
    general: Vec<Hypothesis>,
    specific: &Hypothesis,
    negative: usize,
    run: &Run,
) -> Result<Vec<Hypothesis>> {
    let (covering, mut boundary): (Vec<_>, Vec<_>) =
        general.into_iter().partition(|it| language.covers(it, negative));
    let unchanged = boundary.len();
    for hypothesis in covering {
        run.monitor.check()?;
        for &constraint in specific.iter().filter(|&&it| !language.meets(negative, it)) {
            let mut narrower = hypothesis.clone();
            narrower.insert(narrower.partition_point(|&it| it < constraint), constraint);
            let is_wider = |other: &Hypothesis| other.iter().all(|it| narrower.contains(it));
            if !boundary[..unchanged].iter().any(is_wider) {
                boundary.push(narrower);
            }
        }
        if boundary.len() > MAX_BOUNDARY {
            return Err(Error::resource("hypotheses").because(format!(
                "the G boundary has over {MAX_BOUNDARY} members: ignore some attributes, or use \
                 find_s"
            )));
        }
    }
    Ok(boundary)
}

impl Predictor for VersionSpace {
    fn recount(&mut self, weighted: &Table, run: &Run) -> Result<()> {
        self.specific.recount(weighted, run)
    }

    fn predict(&self, object: &Object, classes: usize) -> Prediction {
        self.specific.predict(object, classes)
    }

    fn size(&self) -> usize {
        self.specific.size()
    }

    fn clauses(&self, heap: &mut Heap, schema: &Schema, name: Atom) -> Vec<Cell> {
        self.specific.clauses(heap, schema, name)
    }

    fn text(&self, schema: &Schema) -> String {
        let rules = self.specific.text(schema);
        let Some(specific) = self.specific.rules.first() else {
            return format!("The version space has collapsed: S and G are empty.\n{rules}");
        };
        let line = |name, conditions| format!("{name}: {}\n", conditions_text(conditions, schema));
        let general: String = self.general.iter().map(|conditions| line("G", conditions)).collect();
        format!("{}{general}{rules}", line("S", &specific.conditions))
    }

    /// S as a list of rules, G as a list of conjunctions, and the default.
    fn to_terms(&self, heap: &mut Heap, schema: &Schema) -> Result<(&'static str, Vec<Cell>)> {
        let (_, mut terms) = self.specific.to_terms(heap, schema)?;
        terms.insert(1, heap.list_of(&self.general, |heap, it| conditions_term(heap, it, schema)));
        Ok(("version_space", terms))
    }
}

impl VersionSpace {
    pub fn from_terms(heap: &Heap, terms: &[Cell], schema: &mut Schema) -> Option<VersionSpace> {
        let &[specific, general, default] = terms else { return None };
        let specific = RuleList::from_terms(heap, &[specific, default], schema)?;
        let general = heap.expect_list(general).ok()?.into_iter();
        let general =
            general.map(|it| conditions_from_term(heap, it, schema)).collect::<Option<_>>()?;
        Some(VersionSpace { specific, general })
    }
}
