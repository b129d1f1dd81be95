//! The smallest program that fits the examples: learning from failures (Cropper and Morel, 2021),
//! with small programs combined into larger ones (Cropper and Hocquette, 2023).
//!
//! Read `search` first: it is the loop of generate, test, prune and combine. `widening` runs it on
//! ever wider languages, with and without noise. `plan` lists the spaces of programs that the loop
//! works on:
//!
//! - `rules`: unions of rules, with `parts`, `pool` and `working_set`.
//! - `recursion`: recursive programs. `clauses` and `sample` make the clauses, `agenda` and
//!   `leaders` order their sets, and `goals`, `bases` and `plain` test them.
//! - `joins`: long rules that are made of short ones, from `gathering` and `descents`.
//! - `subproblems`: an invented predicate whose examples follow from its caller's.
//! - `definitions`: an invented predicate that is enumerated, and then searched with.
//!
//! All of them get their bodies from `frontier`. `score` judges a program by compression, `check`
//! runs it on the machine, and `report` says what can be claimed for it.
//!
//! | Term | Meaning |
//! | --- | --- |
//! | Part | Literals that are connected by more than the head's inputs. A rule is a set of parts. |
//! | Demands | The variables and types that the bias wants in every body |
//! | Promise | How soon a body is refined. It decides nothing else. |
//! | Fitted | With a constant or a threshold that was found in the bindings |
//! | Step, base | A clause with a recursive call, and one with none |
//! | Descent | A step of one literal, such as a walk down a list |
//! | Bag | The goals that a descent leads to from one example |
//! | Compresses | The program, with its errors, is shorter than the labels |
//! | Convincing | A much better program is unlikely, so the side searches are given up soon |
//! | Settled | So short that no wider language is tried |

mod agenda;
mod bases;
mod check;
mod clauses;
mod constraints;
mod context;
mod definitions;
mod descents;
mod frontier;
mod gathering;
mod goals;
mod joins;
mod leaders;
mod parts;
mod plain;
mod plan;
mod pool;
mod problem;
mod recursion;
mod report;
mod rules;
mod sample;
mod score;
mod search;
mod subproblems;
mod widening;
mod working_set;

use std::sync::Arc;

use super::budget::Budget;
use super::method::Method;
use super::problem::{Examples, Settings, Type};
use super::proof::{Prover, Theory};
use super::refine::body::MAX_ARITY;
use super::refine::{Universe, Vocabulary};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::run::Run;
use crate::term::{Error, Result};
use context::Tools;
use problem::Sides;
use widening::Widening;

pub const SMALLEST: Learner = Learner {
    name: "smallest",
    help: "Learns the program with the fewest literals that fits the examples, with recursion, \
           constants, numbers, negation, structure and invented predicates.",
    options: &[
        "target",
        "background",
        "negatives",
        "effort",
        "depth",
        "inferences",
        "max_vars",
        "max_body",
        "max_clauses",
        "max_magic",
        "max_numeric",
        "negation",
        "structure",
        "constants",
        "comparisons",
        "invent",
        "non_datalog",
        "noisy",
    ],
    new: Constructor::Relations(|_| Ok(Box::new(Smallest))),
};

/// About ten seconds on two cores.
const WORK: u64 = 5_000_000_000;

/// Wrong programs double terms again and again. So an answer may have only this many cells, or
/// this many times those of the largest example.
const LARGE_TERM: usize = 10_000;
const TERM_GROWTH: usize = 16;

struct Smallest;

impl Method for Smallest {
    fn fit(
        &self,
        prover: &mut Prover,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory> {
        let task = prover.task;
        let mut kinds = task.general_head().kinds();
        if kinds.len() > MAX_ARITY {
            let reason = format!("smallest takes a target with at most {MAX_ARITY} arguments");
            return Err(Error::representation("max_arity").because(reason));
        }
        if task.is_indirect() {
            kinds = vec![Type::ANY; task.observed.arity];
        }
        prover.policy.keeps_variables = true;
        let sides = Sides::of_task(task, examples);
        prover.policy.largest_term = LARGE_TERM.max(TERM_GROWTH * sides.largest_term(task));
        let mut universe = Universe::new(task, &kinds, sides.all());
        let vocabulary = Vocabulary::new(prover, &mut universe, &sides.positives)?;
        prover.policy.ledger = Some(Arc::default());

        let tools = &mut Tools { prover, budget, run, universe: &universe, share: 1.0 };
        let mut widening = Widening::new(tools, &vocabulary, sides);
        widening.run(tools)?;
        let champion = widening.champion();
        report::conclude(tools, champion, &vocabulary.verdict);
        check::finished_theory(tools, &champion.search)
    }

    fn work(&self) -> u64 {
        WORK
    }

    fn advice(&self, _: &Settings) -> Option<String> {
        let advice = "No program that was tried covers them and no negative. If some examples may \
                      be wrong, try noisy(true). Else raise max_vars, max_body or max_clauses, or \
                      add to the background.";
        Some(advice.into())
    }

    fn weighs_unlabelled(&self) -> bool {
        true
    }

    fn learns_programs(&self) -> bool {
        true
    }
}
