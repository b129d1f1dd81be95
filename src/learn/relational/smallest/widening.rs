//! Choosing the language, and whether to doubt the examples. Each choice is an attempt with a
//! search of its own. The narrowest starts, and the others join in while its program is poor.

use std::sync::Arc;

use super::context::Tools;
use super::problem::{Best, Problem, Role, Sides};
use super::report;
use super::score::Score;
use super::search::{Search, Turns};
use crate::learn::relational::coverage::Weights;
use crate::learn::relational::problem::{Task, add_new};
use crate::learn::relational::refine::{Features, Language, Vocabulary};
use crate::term::{Error, ErrorKind, Result};

/// With fewer examples, noise cannot be told from exceptions.
const FEWEST_FOR_NOISE: usize = 20;
/// How many times more work a favoured attempt gets.
const FAVOUR: u64 = 3;
/// How much work each attempt has had, for each of its shares, before the next starts.
const HEAD_START: u64 = 3_000_000;
/// What the other attempts may still do once the champion is convincing: about a quarter of a
/// second, or this part of the rest of the budget if it makes errors.
const PATIENCE: u64 = 80_000_000;
const NOISY_PATIENCE: u64 = 4;
/// Looking for a smaller program than a convincing one may take this part of the rest of the budget.
const PROOF_SHARE: u64 = 2;
const REPORT_INTERVAL: u64 = 50_000_000;

pub struct Attempt {
    pub search: Search,
    /// What its language has beyond the first.
    pub added: Features,
    /// Whether the user has said that some examples are wrong, or that none is.
    pub is_forced: bool,
    turns: Turns,
    is_finished: bool,
}

pub struct Widening {
    /// The narrowest first.
    attempts: Vec<Attempt>,
    champion: usize,
    patience: u64,
    /// How much work will have been done when even the champion stops.
    end: u64,
}

impl Attempt {
    pub fn score(&self) -> Score {
        Score::of(&self.search.problem, &self.search.best)
    }

    fn is_first(&self) -> bool {
        self.added == Features::default()
    }

    /// An attempt is favoured for having the narrowest language that is still searched, and again
    /// for taking the champion's view of noise. The first exact one always is, and so are the wider
    /// ones while the champion is no shorter than the labels.
    fn turns(&self, champion: &Attempt, narrowest: Option<Features>) -> Turns {
        let is_favoured = self.is_noisy() == champion.is_noisy()
            || if self.is_first() { !self.is_noisy() } else { !champion.score().compresses() };
        let share = FAVOUR.pow(u32::from(Some(self.added) == narrowest) + u32::from(is_favoured));
        Turns { share, ..self.turns }
    }

    pub fn is_noisy(&self) -> bool {
        self.search.problem.is_noisy()
    }
}

/// Whether the work or the time has run out in the middle of a round.
fn is_shortage(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::OutOfInferences | ErrorKind::OutOfTime)
}

/// What the bias and the options ask for.
fn first_features(task: &Task) -> Features {
    let is_chosen = |name| task.settings.chosen(name) == Some(true);
    let has_no_predicates = task.background.iter().all(|&functor| functor == task.target);
    let needs_structure =
        task.bias.is_closed && has_no_predicates && task.settings.allows("structure");
    Features {
        recursion: false,
        negation: is_chosen("negation"),
        structure: (is_chosen("structure") || needs_structure) && !task.shapes.equations.is_empty(),
        constants: is_chosen("constants"),
        comparisons: is_chosen("comparisons"),
        invention: task.settings.invents,
    }
}

/// What each language adds to the first. Structure multiplies the clauses, so it is tried on the
/// side, unless there is no background to build them from.
fn additions(tools: &Tools, first: Features) -> Vec<Features> {
    let (task, none) = (tools.prover.task, Features::default());
    if task.bias.is_closed {
        return vec![none];
    }
    let allows = |name, is_there: bool| task.settings.allows(name) && !is_there;
    let is_bare = task.background.iter().all(|&functor| functor == task.target);
    let structure = Features {
        structure: allows("structure", first.structure) && !task.shapes.equations.is_empty(),
        ..none
    };
    // Whoever names the background says, by naming the target or not, whether it may recurse.
    let recursion = (!task.is_background_named || is_bare) && !task.is_recursive();
    let recursive = Features { recursion, ..if is_bare { structure } else { none } };
    let negating = Features { negation: allows("negation", first.negation), ..recursive };
    let fitting = Features {
        constants: allows("constants", first.constants),
        comparisons: allows("comparisons", first.comparisons) && tools.universe.has_numbers(task),
        ..negating
    };
    let inventing =
        Features { invention: allows("invent", first.invention) && !task.is_indirect(), ..fitting };
    let mut additions = Vec::new();
    for added in
        [none, recursive, recursive | structure, negating, fitting, inventing, fitting | structure]
    {
        add_new(&mut additions, added);
    }
    additions
}

impl Widening {
    pub fn new(tools: &Tools, vocabulary: &Vocabulary, sides: Sides) -> Widening {
        let task = tools.prover.task;
        let (first, forced) = (first_features(task), task.settings.chosen("noisy"));
        let exact = if sides.are_unlabelled { Weights::UNLABELLED } else { Weights::STRICT };
        let weighings = match forced {
            Some(true) => vec![Weights::NOISY],
            None if !sides.are_unlabelled && sides.len() >= FEWEST_FOR_NOISE => {
                vec![exact, Weights::NOISY]
            }
            _ => vec![exact],
        };
        let is_noisy_without_negatives = forced == Some(true) && sides.are_unlabelled;
        let negatives = if is_noisy_without_negatives { Vec::new() } else { sides.negatives };
        let (sides, mut attempts) = (Arc::new(Sides { negatives, ..sides }), Vec::new());
        for (level, added) in additions(tools, first).into_iter().enumerate() {
            let language = Language::new(task, vocabulary, first | added);
            for (rank, &weights) in weighings.iter().enumerate() {
                let (sides, language) = (sides.clone(), language.clone());
                let problem = Problem { sides, weights, language, role: Role::Target, overhead: 0 };
                attempts.push(Attempt {
                    search: Search::new(task, problem),
                    added,
                    is_forced: forced.is_some(),
                    turns: Turns::new(1, (level + rank) as u64 * HEAD_START),
                    is_finished: false,
                });
            }
        }
        Widening { attempts, champion: 0, patience: u64::MAX, end: u64::MAX }
    }

    pub fn champion(&self) -> &Attempt {
        &self.attempts[self.champion]
    }

    pub fn run(&mut self, tools: &mut Tools) -> Result<()> {
        let mut next_report = 0;
        while !tools.is_spent()? && tools.work() < self.end {
            let narrowest = self.attempts.iter().find(|it| !it.is_finished).map(|it| it.added);
            let wanted = self.attempts.iter().enumerate().filter(|(at, _)| self.is_wanted(*at));
            let Some((number, part)) = Turns::most_neglected(
                wanted.map(|(at, it)| (at, it.turns(self.champion(), narrowest))),
            ) else {
                return Ok(());
            };
            let usable = (self.end - tools.work()) as f64 / tools.budget.left().max(1) as f64;
            match self.advance(&mut tools.lend(part * usable.min(1.0)), number) {
                Err(error) if is_shortage(&error) => break,
                outcome => outcome?,
            }
            if tools.work() >= next_report {
                report::show_progress(tools, self.champion().score());
                next_report = tools.work() + REPORT_INTERVAL;
            }
        }
        self.finish(tools)
    }

    fn is_wanted(&self, number: usize) -> bool {
        let is_narrower = number < self.champion && !self.attempts[number].is_noisy();
        let is_rival = self.patience > 0 && (is_narrower || !self.champion().score().is_settled());
        // Under noise, the first exact search goes on, in case a perfect program is only far off.
        let is_first = number == 0 && self.champion().is_noisy();
        !self.attempts[number].is_finished && (number == self.champion || is_rival || is_first)
    }

    fn advance(&mut self, tools: &mut Tools, number: usize) -> Result<()> {
        let (ceiling, is_noise) = (self.ceiling(number), self.champion().is_noisy());
        let attempt = &mut self.attempts[number];
        if attempt.turns.spent == 0 {
            tools.run.explain(|| report::opening(attempt));
        }
        let (cost, start) = (attempt.search.best.cost, tools.work());
        attempt.search.best.ceiling = ceiling;
        // A wider language calls the background on terms that it was never meant for.
        tools.prover.policy.warns = attempt.is_first();
        attempt.is_finished = !attempt.search.advance(tools)?;
        let work = 1 + tools.work() - start;
        attempt.turns.spent += work;
        if number != self.champion && (number > 0 || !is_noise) {
            self.patience = self.patience.saturating_sub(work);
        }
        if attempt.search.best.cost < cost {
            self.take_note(tools, number);
        }
        Ok(())
    }

    /// An attempt need only look for programs that are cheaper than the leaders before it.
    fn ceiling(&self, number: usize) -> u64 {
        let weights = self.attempts[number].search.problem.weights;
        let cost = |earlier: &Attempt| match earlier.search.problem.weights == weights {
            true => earlier.search.best.cost,
            false if earlier.is_noisy() => u64::MAX,
            false => (earlier.score().size + earlier.score().errors) as u64,
        };
        let leaders = [false, true].map(|is_noisy| self.leader(is_noisy, number));
        let earlier = leaders.into_iter().flatten().map(|leader| cost(&self.attempts[leader]));
        earlier.fold(self.attempts[number].search.best.ceiling, u64::min)
    }

    /// The best of the exact attempts, or of the noisy ones, that come before this number.
    fn leader(&self, is_noisy: bool, end: usize) -> Option<usize> {
        let score = |number: usize| self.attempts[number].score();
        let is_entered = |&number: &usize| {
            let Search { best, problem, .. } = &self.attempts[number].search;
            problem.is_noisy() == is_noisy && best.cost < best.ceiling
        };
        let numbers = (0..end).filter(is_entered);
        numbers.reduce(|narrow, wide| {
            if score(wide).beats_narrower(score(narrow), self.attempts[narrow].is_first()) {
                wide
            } else {
                narrow
            }
        })
    }

    /// Reviews the champion, now that this attempt has a better program.
    fn take_note(&mut self, tools: &mut Tools, number: usize) {
        let before = (self.champion, self.champion().search.best.cost);
        let Attempt { search, is_forced, .. } = &self.attempts[number];
        if search.problem.is_noisy() && search.best.errors == 0 && !is_forced {
            let (found, exact) = (search.best.clone(), &mut self.attempts[number - 1].search);
            if found.cost < exact.best.cost {
                exact.best = Best { rejected: exact.best.rejected, ..found };
                exact.renew_patience();
            }
        }
        let score = |number: usize| self.attempts[number].score();
        let [exact, noisy] =
            [false, true].map(|is_noisy| self.leader(is_noisy, self.attempts.len()));
        let is_noise =
            |&noisy: &usize| exact.is_none_or(|exact| score(noisy).beats_exact(score(exact)));
        self.champion = noisy.filter(is_noise).or(exact).unwrap_or_default();
        if number != self.champion && before == (self.champion, self.champion().search.best.cost) {
            return;
        }
        let (score, best) = (self.champion().score(), &self.champion().search.best);
        let theory = best.program.to_theory(tools.prover.task, &[]);
        tools.run.explain(|| report::best_so_far(tools.prover.task, score, &theory));
        tools.budget.best_so_far = theory;
        (self.patience, self.end) = (u64::MAX, u64::MAX);
        if score.errors == 0 && score.is_convincing() {
            self.patience = PATIENCE;
            self.end = tools.work().saturating_add(tools.budget.allowance(PROOF_SHARE, 1));
        } else if score.is_convincing() {
            self.patience = tools.budget.left() / NOISY_PATIENCE;
        }
    }

    /// Makes the most of what was found before the budget ran out.
    fn finish(&mut self, tools: &mut Tools) -> Result<()> {
        let part = 1.0 / self.attempts.len() as f64;
        for number in 0..self.attempts.len() {
            if !self.is_wanted(number) || tools.run.should_stop()? {
                continue;
            }
            let search = &mut self.attempts[number].search;
            let cost = search.best.cost;
            match search.finish(&mut tools.lend(part)) {
                Err(error) if is_shortage(&error) => {}
                outcome => outcome?,
            }
            if search.best.cost < cost {
                self.take_note(tools, number);
            }
        }
        Ok(())
    }
}
