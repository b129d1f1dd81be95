//! `auto`: try several learners by an inner cross-validation, and go on with the best.

use super::evaluation::{Items, Metric, Plan, Report, Split, figure, stratified_order};
use super::experiment::{Experiment, Model};
use super::goal::template;
use super::host::Host;
use super::learner::{Choice, Constructor, Learner};
use super::options::Common;
use super::relational::database::ColumnName;
use super::run::Run;
use super::table::loaded;
use super::table::symbol::written;
use crate::term::{Cell, Error, ErrorKind, Functor, Heap, Result};
use crate::text::layout::{aligned, rounded};

pub const AUTO: Learner = Learner {
    name: "auto",
    help: "Chooses among the learners by an inner cross-validation, and says what it chose and \
           why. In a tie it prefers the smaller model.",
    options: &["among", "metric", "target", "background"],
    new: Constructor::General { arguments: &[], new: Auto::start },
};

const FOR_CLASSES: &str = "majority, c45, c45([splits(binary)]), cn2, naive_bayes, knn, forest";
/// These are tried too, under a metric that counts a rare class as much as a common one.
const FOR_RARE_CLASSES: &str = "c45([class_weights(balanced)]), cn2([class_weights(balanced)]), \
    naive_bayes([class_weights(balanced)]), forest([class_weights(balanced), min_leaf(5)])";
const FOR_NUMBERS: &str = "majority, m5([max_depth(0)]), m5([leaves(constant)]), m5, knn, forest";
const FOR_RELATIONS: &str = "[foil, progol, smallest]";
/// Only the first predicts numbers.
const FOR_DATABASES: &str = "[tilde, foil]";
/// These options of `auto` are handed on to the learners.
const HANDED_ON: &[&str] = &["ignore", "use", "class_weights", "regress", "target", "background"];

/// The learners are tried on a sample of at most this many examples.
const MOST_EXAMPLES: usize = 20_000;
/// Up to this many rows there are ten inner folds. More rows, and relations, get five.
const FEW_ROWS: usize = 5000;
/// A class of so many examples should be recognised at least once.
const FEWEST_TO_RECOGNISE: f64 = 5.0;
/// Scores that differ by less than this share are tied.
const TIE: f64 = 0.001;

struct Auto {
    candidates: Vec<Candidate>,
    is_relational: bool,
    metric: Metric,
    /// How many times each example counts in a score, if they have weights.
    copies: Vec<usize>,
    common: Common,
}

struct Candidate {
    name: String,
    experiment: Box<dyn Experiment>,
}

/// How a candidate did in the inner cross-validation.
struct Trial<'a> {
    candidate: &'a Candidate,
    score: f64,
    size: f64,
    is_numeric: bool,
    /// A class of which it got no example right.
    missed: Option<String>,
}

impl Auto {
    fn start(
        host: &mut dyn Host,
        choice: &Choice,
        examples: Option<Cell>,
    ) -> Result<Box<dyn Experiment>> {
        let options = choice.options(host.heap())?;
        let given = |&name: &&'static str| Some((name, options.get(name)?));
        let handed_on: Vec<(&str, Cell)> = HANDED_ON.iter().filter_map(given).collect();
        let (among, target) = (options.get("among"), options.get("target"));
        let column =
            target.map(|target| ColumnName::of_target(options.heap, target)).transpose()?;
        let is_own_choice = among.is_none();
        let (metric, regresses) = (Metric::from_options(&options)?, options.flag("regress")?);
        let balances = metric != Metric::Accuracy && options.get("class_weights").is_none();
        // Another metric has its own way to count the classes.
        let by_class = metric == Metric::Accuracy && options.get("class_weights").is_some();
        let is_relational = match examples {
            _ if handed_on.iter().any(|&(name, _)| ["target", "background"].contains(&name)) => {
                true
            }
            Some(list) => !loaded::are_examples(host.heap(), list),
            None => !host.is_defined(Functor::named("example", 2)),
        };
        let among = match among {
            Some(list) => list,
            None if column.flatten().is_some() => template(host.heap(), FOR_DATABASES, &[]),
            None if is_relational => template(host.heap(), FOR_RELATIONS, &[]),
            None => {
                let is_numeric = loaded::training(host, examples)?.has_numeric_class();
                let list = match regresses.unwrap_or(is_numeric) {
                    true => format!("[{FOR_NUMBERS}]"),
                    false if balances => format!("[{FOR_CLASSES}, {FOR_RARE_CLASSES}]"),
                    false => format!("[{FOR_CLASSES}]"),
                };
                template(host.heap(), &list, &[])
            }
        };
        let mut candidates = Vec::new();
        for term in host.heap().expect_list(among)? {
            let heap = host.heap();
            let mut inner = Choice::from_term(heap, term, choice.learners)?;
            if inner.learner.name == AUTO.name {
                return Err(
                    Error::domain("learners", among).because("auto is no choice for itself")
                );
            }
            let mut options = heap.expect_list(inner.options)?;
            options.extend(handed_on.iter().map(|&(name, value)| heap.compound(name, &[value])));
            inner.options = heap.list(&options);
            inner.common.seed = choice.common.seed;
            let name = written(heap, term);
            let experiment = inner.experiment(host, examples)?;
            let is_alone = is_own_choice && experiment.predicts_numbers();
            candidates.push(Candidate { name, experiment });
            if is_alone {
                break;
            }
        }
        let strata: Vec<_> = candidates.iter().map(|it| it.experiment.strata()).collect();
        if strata.is_empty() || strata.iter().any(|it| *it != strata[0]) {
            let cause = "among/1 takes one or more learners that learn from the same examples";
            return Err(Error::domain("learners", among).because(cause));
        }
        let copies = candidates[0].experiment.copies(by_class);
        Ok(Box::new(Auto { candidates, is_relational, metric, copies, common: choice.common }))
    }

    /// Cross-validates each candidate on `examples`. The one to take comes first.
    fn rank(&self, host: &mut dyn Host, examples: &[usize], run: &Run) -> Result<Vec<Trial<'_>>> {
        let splits = self.weighted_splits(examples)?;
        let mut trials = self.try_each(host, &splits, run)?;
        if trials.iter().any(|trial| trial.is_numeric != trials[0].is_numeric) {
            let cause = "some of the learners predict numbers, and some classes";
            return Err(Error::domain("option", "among".into()).because(cause));
        }
        trials.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
        let tied = trials.iter().take_while(|trial| trial.ties_with(&trials[0])).count();
        let smallest = (0..tied).min_by(|&a, &b| trials[a].size.total_cmp(&trials[b].size));
        trials[..=smallest.unwrap_or(0)].rotate_right(1);
        Ok(trials)
    }

    /// Half of a time limit is for this. A candidate that it cuts short counts only if it is first.
    fn try_each(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Trial<'_>>> {
        let monitor = run.monitor.for_part(self.common.time_limit.map(|seconds| seconds / 2.0));
        let common = Common { threads: Some(run.threads), ..Common::default() };
        let (inner, mut trials) = (Run::new(monitor, &common), Vec::new());
        for candidate in &self.candidates {
            let reports = match candidate.experiment.test(host, splits, &inner) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::Representation(_))
                        && !trials.is_empty() =>
                {
                    host.note(&format!("{} is left out: this is past its limits.", candidate.name));
                    continue;
                }
                reports => reports?,
            };
            if inner.monitor.was_cut_short() && !trials.is_empty() {
                host.warn(&format!("time_limit cut the choice short, at {}.", candidate.name));
                break;
            }
            let (report, heap) = (Report::pooled(reports, self.metric)?, host.heap());
            let mark = heap.mark();
            let items = Items { list: candidate.experiment.report_term(heap, &report), heap };
            trials.push(Trial {
                candidate,
                score: items.score(),
                size: report.size(),
                is_numeric: report.is_numeric(),
                missed: missed_class(items),
            });
            heap.release(mark);
        }
        Ok(trials)
    }

    /// The inner splits, in which an example is tested as often as it counts.
    fn weighted_splits(&self, examples: &[usize]) -> Result<Vec<Split>> {
        let copies = |example: usize| self.copies.get(example).copied().unwrap_or(1);
        let counting = Vec::from_iter(examples.iter().copied().filter(|&it| copies(it) > 0));
        if counting.is_empty() {
            return self.inner_splits(examples);
        }
        let mut splits = self.inner_splits(&counting)?;
        for Split { test, .. } in &mut splits {
            *test = test.iter().flat_map(|&it| std::iter::repeat_n(it, copies(it))).collect();
        }
        Ok(splits)
    }

    fn inner_splits(&self, examples: &[usize]) -> Result<Vec<Split>> {
        if let [_] = examples {
            return Ok(vec![Split { train: examples.to_vec(), test: examples.to_vec() }]);
        }
        let strata = self.strata();
        let mut sample = stratified_order(examples, &strata, self.common.seed);
        sample.truncate(MOST_EXAMPLES);
        sample.sort_unstable();
        let count = if self.is_relational || sample.len() > FEW_ROWS { 5 } else { 10 };
        let classes: Vec<u32> = sample.iter().map(|&example| strata[example]).collect();
        let folds = Plan::Folds(count.min(sample.len())).divide(&classes, self.common.seed)?;
        let numbers = |places: Vec<usize>| places.into_iter().map(|place| sample[place]).collect();
        let split = |Split { train, test }| Split { train: numbers(train), test: numbers(test) };
        Ok(folds.splits().into_iter().map(split).collect())
    }

    fn first(&self) -> &dyn Experiment {
        &*self.candidates[0].experiment
    }
}

impl Experiment for Auto {
    fn advise(&self, host: &mut dyn Host, splits: &[Split]) {
        let all = Vec::from_iter(0..self.strata().len());
        let own = splits.is_empty().then(|| self.inner_splits(&all).ok()).flatten();
        self.first().advise(host, own.as_deref().unwrap_or(splits));
    }

    fn strata(&self) -> Vec<u32> {
        self.first().strata()
    }

    fn example(&self, heap: &mut Heap, number: usize) -> Cell {
        self.first().example(heap, number)
    }

    fn label(&self, heap: &mut Heap, number: usize) -> Cell {
        self.first().label(heap, number)
    }

    fn fit(&self, host: &mut dyn Host, run: &mut Run) -> Result<Box<dyn Model>> {
        let all: Vec<usize> = (0..self.strata().len()).collect();
        let trials = self.rank(host, &all, run)?;
        let verdict = verdict(&trials, self.metric, !self.copies.is_empty());
        if let Some(class) = trials[0].missed.as_ref().filter(|_| self.metric == Metric::Accuracy) {
            run.warn(format!(
                "the most accurate learner gets no example of {class} right. If that class \
                 matters, choose by auto([metric(balanced_accuracy)])."
            ));
        }
        if run.is_explaining() {
            run.explain(|| verdict);
        } else {
            run.note(verdict);
        }
        trials[0].candidate.experiment.fit(host, run)
    }

    fn test(&self, host: &mut dyn Host, splits: &[Split], run: &Run) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for split in splits {
            let run = Run::new(run.monitor.clone(), &Common { explain: false, ..self.common });
            let chosen = &self.rank(host, &split.train, &run)?[0].candidate.experiment;
            reports.extend(chosen.test(host, std::slice::from_ref(split), &run)?);
        }
        Ok(reports)
    }

    fn report_term(&self, heap: &mut Heap, report: &Report) -> Cell {
        self.first().report_term(heap, report)
    }
}

impl Trial<'_> {
    /// Higher is better.
    fn merit(&self) -> f64 {
        if self.is_numeric { -self.score } else { self.score }
    }

    fn ties_with(&self, other: &Trial) -> bool {
        (self.score - other.score).abs() <= TIE * self.score.max(other.score)
    }
}

/// The first class with no recall, of those that have enough examples to tell or are one of two.
fn missed_class(report: Items) -> Option<String> {
    let fewest = if report.all::<2>("class").count() == 2 { 2.0 } else { FEWEST_TO_RECOGNISE };
    let is_missed = |figures: Items| {
        figures.number("recall") == Some(0.0) && figures.number("examples") >= Some(fewest)
    };
    let [class, _] = report.all("class").find(|&[_, figures]| is_missed(report.within(figures)))?;
    Some(report.name(class))
}

/// What was chosen and why, and how each candidate did.
fn verdict(trials: &[Trial], metric: Metric, is_weighted: bool) -> String {
    let chosen = &trials[0];
    let measure = if chosen.is_numeric { "rmse" } else { metric.name() };
    let [heading, _] = figure(measure, 0.0);
    let reason = match trials.get(1) {
        None => "it was the only one tried",
        Some(next) if next.ties_with(chosen) => "it is the smallest of those that tie for the best",
        Some(_) => "it scores best",
    };
    let mut rows = vec![["  Learner", &heading, "Size"].map(String::from).to_vec()];
    rows.extend(trials.iter().map(|it| {
        let [_, score] = figure(measure, it.score);
        vec![format!("  {}", it.candidate.name), score, rounded(it.size, 1)]
    }));
    let name = &chosen.candidate.name;
    let weighted = if is_weighted { "weighted " } else { "" };
    format!("auto chose {name} by {weighted}cross-validation: {reason}.\n{}", aligned(&rows, 1))
}
