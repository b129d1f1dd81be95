//! Choosing the language, and whether to doubt the examples. Each choice is an attempt with a
//! search of its own. The narrowest starts, and the others join in while its program is poor.

use std::sync::Arc;

use super::context::Tools;
use super::problem::{Best, Problem, Role, Sides};
use super::report;
use super::score::Score;
use super::search::{Search, Turns};
use crate::learn::relational::coverage::Weights;
use crate::learn::relational::problem::Task;
use crate::learn::relational::refine::{Features, Language, Vocabulary};
use crate::term::{Error, ErrorKind, Result};

/// With fewer examples, noise cannot be told from exceptions.
const FEWEST_FOR_NOISE: usize = 20;
/// How many times more work a favoured attempt gets.
const FAVOUR: u64 = 3;
/// How much work each attempt has had, for each of its shares, before the next starts.
const ATTEMPT_DELAY: u64 = 1_500_000;
/// What the other attempts may still do once the champion is convincing: about a quarter of a
/// second. Against a wider language it is as much as they all have done, and against a program with
/// errors this part of the rest of the budget.
const PATIENCE: u64 = 80_000_000;
const NOISY_PATIENCE: u64 = 2;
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
    /// The narrowest first. A noisy attempt follows its exact twin, which has the same language.
    attempts: Vec<Attempt>,
    /// The one whose program would be the answer just now.
    champion: usize,
    /// The work that the others may still do.
    patience: u64,
    /// How much work will have been done when even the champion stops.
    end: u64,
}

impl Attempt {
    pub fn score(&self) -> Score {
        Score::of(&self.search.problem, &self.search.best)
    }

    pub fn is_first(&self) -> bool {
        self.added == Features::default()
    }

    /// An attempt is favoured for having the narrowest language that is still searched, and again
    /// for being exact. A noisy one is too while the champion is noisy, or in a wider language while
    /// the champion is no shorter than the labels.
    fn turns(&self, champion: &Attempt, narrowest: Option<Features>) -> Turns {
        let may_be_noise = !self.is_first() && !champion.score().compresses();
        let is_favoured = !self.is_noisy() || champion.is_noisy() || may_be_noise;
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

/// What each language adds to the first, and whether it is also searched with noise. Most problems
/// need one kind of literal, and each kind multiplies the clauses, so each is first tried alone.
fn additions(tools: &Tools, first: Features, sides: &Sides) -> Vec<(Features, bool)> {
    let (task, none) = (tools.prover.task, Features::default());
    let mut additions = vec![(none, true)];
    if task.bias.is_closed {
        return additions;
    }
    let allows = |name, is_there: bool| task.settings.allows(name) && !is_there;
    let is_bare = task.background.iter().all(|&functor| functor == task.target);
    // Whoever names the background says, by naming the target or not, whether it may recurse.
    let is_unsaid = (!task.is_background_named || is_bare) && !task.is_recursive();
    let (has_shapes, has_numbers) =
        (!task.shapes.equations.is_empty(), tools.universe.has_numbers(task));
    let recursion = Features { recursion: is_unsaid, ..none };
    let structure =
        Features { structure: allows("structure", first.structure) && has_shapes, ..none };
    let negation = Features { negation: allows("negation", first.negation), ..none };
    let constants = Features { constants: allows("constants", first.constants), ..none };
    let numbers =
        Features { comparisons: allows("comparisons", first.comparisons) && has_numbers, ..none };
    let invention =
        Features { invention: allows("invent", first.invention) && !task.is_indirect(), ..none };
    let literals = recursion | negation | constants | numbers;
    // With no background, there is nothing else to take a term apart with.
    let always = if is_bare && has_shapes { recursion | structure } else { none };
    if sides.are_unlabelled {
        // With no negatives, every wider language has a smaller program that says less.
        additions.extend((always != none).then_some((always, false)));
        return additions;
    }
    for (added, has_twin) in [
        (recursion, true),
        (recursion | structure, false),
        (negation, false),
        (constants, false),
        (numbers, false),
        (recursion | negation, false),
        (recursion | constants, false),
        (constants | numbers, false),
        (negation | constants | numbers, true),
        (negation | invention, false),
        (negation | numbers | invention, true),
        (literals | invention, true),
        (literals | structure, false),
    ] {
        match additions.iter_mut().find(|(known, _)| *known == added | always) {
            Some((_, known_twin)) => *known_twin |= has_twin,
            None => additions.push((added | always, has_twin)),
        }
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
        for (level, (added, has_twin)) in additions(tools, first, &sides).into_iter().enumerate() {
            let language = Language::new(task, vocabulary, first | added);
            for (rank, &weights) in weighings.iter().enumerate().take(1 + usize::from(has_twin)) {
                let (sides, language) = (sides.clone(), language.clone());
                let problem = Problem { sides, weights, language, role: Role::Target, overhead: 0 };
                attempts.push(Attempt {
                    search: Search::new(task, problem),
                    added,
                    is_forced: forced.is_some(),
                    turns: Turns::new(1, (level + rank) as u64 * ATTEMPT_DELAY),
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

    /// The champion runs to its end. Its rivals run while there is patience for them, but against
    /// a settled champion only the narrower ones do.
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
        // A program with no errors belongs to the exact twin.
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
        if score.is_perfect() && score.is_convincing() {
            self.patience = PATIENCE.max(if self.champion().is_first() { 0 } else { tools.work() });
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
