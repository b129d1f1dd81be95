//! The test of one node: a short conjunction, grown step by step from the best few first steps.

use rand::seq::IndexedRandom;

use super::Tilde;
use super::beam::{Beam, Candidate};
use super::query::{Query, Step};
use super::refinements::{MOST_ROWS, Search};
use super::scores::{Answers, Cut, Scorer};
use crate::learn::relational::coverage::Aggregate;
use crate::learn::relational::refine::roundest;
use crate::learn::table::data::TOLERANCE;
use crate::learn::table::file::start_of_day;
use crate::term::Result;

/// So many first steps are each grown to a test of at most so many steps. Of the tests that were
/// found on a sample, so many are fitted to all the examples.
const BEAM: usize = 4;
const MOST_STEPS: usize = 3;
const REFITTED: usize = 2;
/// A test is sought on at most so many examples, and then fitted to all. Where joins have many rows
/// the sample is halved, down to the second size, at which they may have more rows.
pub const SAMPLE_SIZE: usize = 3000;
const SMALLEST_SAMPLE: usize = 250;
const MOST_ROWS_OF_SMALLEST: usize = 5_000_000;
/// A test must remove this share of the root's impurity, so that a tree of much data can be read.
const LEAST_SHARE: f64 = 0.0005;

#[derive(Clone)]
pub struct Split {
    pub steps: Vec<Step>,
    /// The node's query, with the steps.
    pub query: Query,
    pub yes: Vec<usize>,
    pub no: Vec<usize>,
    /// In bits. Each step has a cost.
    pub gain: f64,
    costs: Vec<f64>,
}

impl Split {
    /// The test that all the examples pass.
    fn new(examples: &[usize], query: &Query) -> Split {
        let (yes, query) = (examples.to_vec(), query.clone());
        Split { steps: Vec::new(), query, yes, no: Vec::new(), gain: 0.0, costs: Vec::new() }
    }

    pub fn cost(&self) -> f64 {
        self.costs.iter().sum()
    }

    fn score(&self) -> f64 {
        self.gain - self.cost()
    }
}

/// Puts the best first, and keeps one of those that gain the same.
fn rank(splits: &mut Vec<Split>) {
    let score = |split: &Split| (split.score() / TOLERANCE.sqrt()).round();
    splits.sort_by(|a, b| score(b).total_cmp(&score(a)));
    splits.dedup_by(|a, b| (a.gain - b.gain).abs() < TOLERANCE.sqrt());
}

impl Tilde<'_, '_, '_> {
    /// The test with the best score, if its gain repays the bits that it takes to name it.
    pub(super) fn best_split(
        &mut self,
        examples: &[usize],
        query: &Query,
    ) -> Result<Option<Split>> {
        let (start, first_steps) = loop {
            let start = Split::new(&self.sample(examples), query);
            if let Some(steps) = self.refinements(&start, BEAM)? {
                break (start, steps);
            }
            self.sample_size = SMALLEST_SAMPLE.max(start.yes.len() / 2);
        };
        let mut splits = Vec::new();
        for Candidate { step, cost, .. } in first_steps {
            if let Some(first) = self.extended(&start, step, cost)? {
                splits.push(self.grown(first)?);
            }
        }
        let whole = Split::new(examples, query);
        rank(&mut splits);
        if start.yes.len() < examples.len() {
            let refitted =
                splits.iter().take(REFITTED).map(|split| self.refitted(split, whole.clone()));
            splits = refitted.filter_map(Result::transpose).collect::<Result<_>>()?;
            rank(&mut splits);
        }
        self.tell_splits(query, &splits);
        let scorer = self.scorer(&whole);
        Ok(splits.into_iter().next().filter(|best| self.is_worthwhile(best, &scorer)))
    }

    /// A test that leaves no doubt is taken at any cost, since a few examples have few bits to give.
    fn is_worthwhile(&self, split: &Split, scorer: &Scorer) -> bool {
        let removed = scorer.removed_by(split.gain);
        let is_perfect = removed > 0.999 * scorer.impurity();
        let least = if self.problem.settings.pruning.is_some() { LEAST_SHARE } else { TOLERANCE };
        (!self.caution.must_repay || split.gain > split.cost() || is_perfect)
            && removed > least * self.root_impurity
    }

    /// Adds the best step for as long as that raises the score. For numbers, a second step would
    /// only patch the edge of the first.
    fn grown(&mut self, mut split: Split) -> Result<Split> {
        let answers = &self.problem.answers;
        while split.steps.len() < MOST_STEPS
            && !answers.are_numbers()
            && !answers.are_alike(&split.yes)
        {
            let best = self.refinements(&split, 1)?.and_then(|mut steps| steps.pop());
            let Some(best) = best.filter(|best| best.gain.bits - best.cost > split.gain) else {
                break;
            };
            let Some(longer) = self.extended(&split, best.step, best.cost)? else { break };
            split = longer;
        }
        Ok(split)
    }

    /// Takes the steps that were found on a sample again, on all the examples, while they pay.
    fn refitted(&mut self, sampled: &Split, mut split: Split) -> Result<Option<Split>> {
        let mut best = None::<Split>;
        for (step, &cost) in sampled.steps.iter().zip(&sampled.costs) {
            let Some(longer) = self.extended(&split, step.clone(), cost)? else { break };
            split = longer;
            if best.as_ref().is_none_or(|best| split.score() > best.score()) {
                best = Some(split.clone());
            }
            // The later steps count on its variables being in the same part.
            if split.steps.last().is_some_and(|last| last.is_determinate != step.is_determinate) {
                break;
            }
        }
        Ok(best)
    }

    /// The best steps for the examples that pass a split. `None` if a smaller sample is needed.
    fn refinements(&mut self, split: &Split, wanted: usize) -> Result<Option<Vec<Candidate>>> {
        let is_smallest = split.yes.len() <= SMALLEST_SAMPLE;
        self.prover.trim();
        self.prover.work = 0;
        let mut beams = vec![Beam::new(wanted)];
        // An aggregate can mix several causes, and so hide the plain steps that would name each.
        if wanted > 1 && self.problem.aggregates && !self.problem.answers.are_numbers() {
            beams.extend([Beam::new(1), Beam::new(1)]);
        }
        let mut search = Search {
            problem: self.problem,
            caution: self.caution,
            scorer: self.scorer(split),
            prover: self.prover,
            monitor: &self.run.monitor,
            most_rows: if is_smallest { MOST_ROWS_OF_SMALLEST } else { MOST_ROWS },
            has_overflowed: false,
            beams,
        };
        search.refine(&split.query, &split.yes)?;
        let (Search { beams, has_overflowed, .. }, mut best) = (search, Vec::<Candidate>::new());
        for candidate in beams.into_iter().flat_map(|beam| beam.candidates) {
            if best.iter().all(|other| !other.is_twin(candidate.gain)) {
                best.push(candidate);
            }
        }
        self.budget.spend(self.prover.work);
        if has_overflowed && is_smallest {
            self.budget.bounds_reached.insert(format!(
                "a join with over {MOST_ROWS_OF_SMALLEST} rows for {SMALLEST_SAMPLE} examples was left out."
            ));
        }
        Ok((!has_overflowed || is_smallest).then_some(best))
    }

    fn scorer(&self, split: &Split) -> Scorer {
        Scorer::new(&self.problem.answers, &split.yes, &split.no, self.problem.min_leaf)
    }

    /// The split with one more step, whose threshold is fitted to the examples in hand.
    fn extended(&mut self, split: &Split, mut step: Step, cost: f64) -> Result<Option<Split>> {
        self.run.monitor.check()?;
        let (measures, is_determinate) =
            split.query.measure(self.problem, self.prover, &step, &split.yes)?;
        let scorer = self.scorer(split);
        step.is_determinate = is_determinate;
        if let Some(comparison) = &mut step.comparison {
            let cuts = scorer.cuts(measures.iter().copied());
            let Some(cut) = cuts[usize::from(comparison.is_above)] else { return Ok(None) };
            let variables = [&split.query.parts[step.part].variables[..], &step.variables].concat();
            let kind = comparison.variable.map(|variable| variables[variable].kind);
            let is_date = kind.is_some_and(|kind| self.prover.task.date_types.contains(&kind));
            comparison.threshold = threshold(cut, is_date, comparison.aggregate);
        }
        let passing = (0..).zip(&measures).filter(|(_, measure)| step.passes(**measure));
        let Some(gain) = scorer.gain(passing.map(|(place, _)| place)) else { return Ok(None) };
        let mut longer = Split { gain: gain.bits, ..split.clone() };
        step.divide(&measures, &mut longer.yes, &mut longer.no);
        longer.query = split.query.with(self.prover, &step);
        longer.steps.push(step);
        longer.costs.push(cost);
        Ok(Some(longer))
    }

    /// At most `sample_size` examples. Each class has an equal share, or else all its examples.
    fn sample(&mut self, examples: &[usize]) -> Vec<usize> {
        if examples.len() <= self.sample_size {
            return examples.to_vec();
        }
        let mut groups = vec![examples.to_vec()];
        if let Answers::Classes { classes, count } = &self.problem.answers {
            groups = vec![Vec::new(); *count];
            examples.iter().for_each(|&example| groups[classes[example] as usize].push(example));
        }
        groups.sort_by_key(Vec::len);
        let mut sample = Vec::new();
        for (place, group) in groups.iter().enumerate() {
            let share = (self.sample_size - sample.len()) / (groups.len() - place);
            sample.extend(group.sample(&mut self.run.random, share));
        }
        sample.sort_unstable();
        sample
    }
}

/// A round number that parts the two sides of a cut. For dates it is the start of a day, if one does.
fn threshold(Cut { low, high, .. }: Cut, is_date: bool, aggregate: Option<Aggregate>) -> f64 {
    let quarter = (high - low) / 4.0;
    let between =
        match low.fract() == 0.0 && high.fract() == 0.0 && aggregate != Some(Aggregate::Mean) {
            true => low.midpoint(high).floor(),
            false => roundest(low + quarter, high - quarter),
        };
    let between = if is_date { start_of_day(low.midpoint(high)).unwrap_or(low) } else { between };
    if (low..high).contains(&between) { between } else { low }
}
