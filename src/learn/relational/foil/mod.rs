//! FOIL (Quinlan, 1990; Quinlan and Cameron-Jones, 1993): sequential covering, with each clause
//! grown greedily by the literal of greatest gain.

mod bindings;
mod candidates;
mod cost;
mod gain;
mod groups;
mod prune;
mod recursion;
mod scan;
mod survey;

pub use gain::foil_gain;

use fixedbitset::FixedBitSet;

use super::hypothesis::{Hypothesis, Literal};
use super::problem::{Examples, Task};
use super::proof::{Prover, Theory};
use crate::learn::covering::{Step, cover};
use crate::learn::run::Run;
use crate::term::Result;
use bindings::Partial;
use recursion::Orders;
use scan::Scored;

/// A clause that still covers negatives is kept only if it is this accurate.
const MIN_ACCURACY: f64 = 0.8;
/// Determinate literals are added unless some literal has this share of the greatest possible gain.
const DECISIVE_SHARE: f64 = 0.8;
const MAX_GAINLESS_RUN: usize = 3;
const MAX_LITERALS: usize = 90;
/// How often the search for one clause may back up, and how often start afresh. Unbounded, it can
/// take very long, and a fresh start finds more than another backup does.
const MAX_BACKUPS: usize = 1;
const MAX_FRESH_STARTS: usize = 3;

struct Foil<'a, 'prover> {
    task: &'a Task,
    examples: &'a Examples,
    /// The values of the head's slots in each example that matches it.
    rows: Vec<Option<Vec<u32>>>,
    prover: &'a mut Prover<'prover>,
    run: &'a mut Run,
    orders: Orders,
}

/// What came of growing a clause.
enum Growth {
    Body(Vec<Literal>),
    /// The positives that the search was after when it first got stuck.
    DeadEnd(Vec<u32>),
}

pub fn foil(prover: &mut Prover, examples: &Examples, run: &mut Run) -> Result<Theory> {
    let task = prover.task;
    let rows =
        examples.all.iter().map(|example| task.slot_values(task.general_head(), example)).collect();
    let mut foil =
        Foil { task, examples, rows, prover, run, orders: Orders::new(task.target.arity) };

    let covering = cover(examples.positive_set(), |uncovered, clauses| {
        foil.run.monitor.progress(&format!(
            "foil: {} clauses, {} positives left",
            clauses.len(),
            uncovered.count_ones(..)
        ));
        let Some(body) = foil.find_clause(uncovered)? else { return Ok(Step::Stop) };
        let body = foil.prune_literals(body)?;
        let covered = foil.coverage(&body)?;
        foil.commit_to_order(&body)?;
        foil.run.explain(|| {
            format!("New clause: {}\n ", task.clause_line(&hypothesis(task, &body).to_record(task)))
        });
        Ok(Step::Learned((body, covered.clone()), covered))
    })?;

    let rules = foil.post_prune(covering.rules)?;
    let mut clauses: Vec<Hypothesis> =
        prune::drop_redundant(rules, examples.positives, |body| foil.is_recursive(body))
            .iter()
            .map(|body| hypothesis(task, body))
            .collect();
    clauses.sort_by_key(|clause| clause.is_recursive(task));
    Ok(Theory(clauses.iter().map(|clause| clause.to_record(task)).collect()))
}

fn hypothesis(task: &Task, body: &[Literal]) -> Hypothesis {
    Hypothesis { head: task.general_head().relation, body: prune::delay_tests(task, body.to_vec()) }
}

impl Foil<'_, '_> {
    /// The body of a clause that covers some of `uncovered`, and few or no negatives.
    fn find_clause(&mut self, uncovered: &FixedBitSet) -> Result<Option<Vec<Literal>>> {
        let mut wanted = uncovered.clone();
        for _ in 0..=MAX_FRESH_STARTS {
            match self.grow_clause(&wanted)? {
                Growth::Body(body) => return Ok(Some(body)),
                Growth::DeadEnd(stuck) => stuck.iter().for_each(|&it| wanted.remove(it as usize)),
            }
            if wanted.is_clear() {
                break;
            }
            self.run.explain(|| "Setting aside the positives that led to a dead end.".into());
        }
        Ok(None)
    }

    fn grow_clause(&mut self, uncovered: &FixedBitSet) -> Result<Growth> {
        let mut clause = Partial::most_general(self, uncovered);
        // The best finished clause that was passed over, and the near-best choices to back up to.
        let mut shortcut: Option<(usize, Vec<Literal>)> = None;
        let mut checkpoints: Vec<(f64, Vec<Literal>)> = Vec::new();
        let (mut backups, mut stuck) = (0, Vec::new());

        while clause.covers_negatives() {
            self.run.monitor.check()?;
            let survey = self.survey(&clause)?;
            if let Some(last) = survey
                .finisher
                .filter(|last| shortcut.as_ref().is_none_or(|best| last.examples > best.0))
            {
                shortcut = Some((last.examples, clause.body_with(&last.literal)));
            }
            let best_gain = survey.gainful.first().map_or(0.0, |best| best.gain);
            let has_room = clause.body.len() < MAX_LITERALS;

            if has_room
                && best_gain < DECISIVE_SHARE * clause.greatest_gain()
                && self.add_determinate(&mut clause, &survey.determinate)?
            {
                continue;
            }
            let gainless =
                survey.gainless.as_ref().filter(|_| clause.gainless_run < MAX_GAINLESS_RUN);
            if let Some(chosen) = survey.gainful.first().or(gainless).filter(|_| has_room) {
                checkpoints.extend(
                    survey
                        .gainful
                        .iter()
                        .skip(1)
                        .map(|other| (other.promise(), clause.body_with(&other.literal))),
                );
                self.add(&mut clause, chosen)?;
                continue;
            }

            // No literal helps, or none is worth its bits.
            if clause.accuracy() >= MIN_ACCURACY && !clause.body.is_empty() {
                break;
            }
            if backups == 0 {
                stuck = clause.positives.origins;
            }
            checkpoints.sort_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, body)) =
                checkpoints.pop().filter(|_| backups < MAX_BACKUPS && shortcut.is_none())
            else {
                return Ok(shortcut.map_or(Growth::DeadEnd(stuck), |best| Growth::Body(best.1)));
            };
            self.run.explain(|| "Backing up to an earlier choice.".into());
            backups += 1;
            clause = self.rebuild(uncovered, &body)?;
        }
        Ok(Growth::Body(match shortcut {
            Some((examples, body)) if examples >= clause.positives.examples() => body,
            _ => clause.body,
        }))
    }

    fn add(&mut self, clause: &mut Partial, chosen: &Scored) -> Result<()> {
        self.run.explain(|| format!("Adding {}", chosen.literal.text(self.task)));
        clause.gainless_run = if chosen.gain > 0.0 { 0 } else { clause.gainless_run + 1 };
        clause.charge(chosen.bits);
        clause.extend(self.prover, &chosen.literal)
    }

    /// Adds those of the literals that bring new values, and says whether there were any.
    fn add_determinate(&mut self, clause: &mut Partial, literals: &[Literal]) -> Result<bool> {
        let before = clause.body.len();
        clause.extend_by_determinate(self.prover, literals)?;
        let added = || {
            clause.body[before..]
                .iter()
                .map(|literal| literal.text(self.task))
                .collect::<Vec<_>>()
                .join(", ")
        };
        if clause.body.len() > before {
            self.run.explain(|| format!("Adding the determinate literals {}", added()));
        }
        Ok(clause.body.len() > before)
    }

    /// The bindings that a body gives to these positives, and to all the negatives.
    fn rebuild(&mut self, positives: &FixedBitSet, body: &[Literal]) -> Result<Partial> {
        let mut clause = Partial::most_general(self, positives);
        for literal in body {
            let was_covered = clause.positives.len();
            clause.extend(self.prover, literal)?;
            if clause.positives.len() != was_covered || literal.is_negated {
                clause.charge(cost::literal_bits(self.task, 1));
            }
        }
        Ok(clause)
    }
}
