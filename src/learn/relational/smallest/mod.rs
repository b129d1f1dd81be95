//! The smallest program that fits the examples: learning from failures (Cropper and Morel, 2021),
//! with small programs combined into larger ones (Cropper and Hocquette, 2023).
//!
//! `rules`, `recursion` and `invention` each enumerate one kind of program, from the bodies of
//! `frontier`. `cover` chooses the cheapest union, whose cost bounds what is left to enumerate.

mod agenda;
mod bases;
mod bits;
mod body;
mod clauses;
mod context;
mod cover;
mod frontier;
mod goals;
mod invention;
mod language;
mod parts;
mod pool;
mod recursion;
mod refinement;
mod rules;
mod sampling;
mod scan;
mod search;
mod working_set;

use super::budget::Budget;
use super::method::Method;
use super::problem::{Examples, Settings};
use super::proof::{Prover, Theory};
use crate::learn::learner::{Constructor, Learner};
use crate::learn::run::Run;
use crate::term::{Error, Result};
use body::MAX_ARITY;
use context::{Context, Problem};
use cover::Weights;
use language::Language;
use sampling::Universe;
use search::Search;

pub const SMALLEST: Learner = Learner {
    name: "smallest",
    help: "Learns the program with the fewest literals that fits the examples, with recursion and \
           invented predicates.",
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
        "invent",
        "noisy",
    ],
    new: Constructor::Relations(|_| Ok(Box::new(Smallest))),
};

/// About ten seconds on two cores.
const WORK: u64 = 5_000_000_000;

struct Smallest;

impl Method for Smallest {
    fn fit(
        &self,
        prover: &mut Prover,
        examples: &Examples,
        run: &mut Run,
        budget: &mut Budget,
    ) -> Result<Theory> {
        let (problem, language) = prepare(prover, examples)?;
        language.omissions.iter().for_each(|it| run.warn(format!("smallest leaves out {it}")));
        let context = &mut Context::new(prover, &problem, budget, run);
        let mut search = Search::new(context, language, 0)?;
        search.run(context, u64::MAX)?;
        search.finish(context)?;
        conclude(context, &search);
        Ok(context.budget.best_so_far.clone())
    }

    fn work(&self) -> u64 {
        WORK
    }

    fn advice(&self, settings: &Settings) -> Option<String> {
        let advice = "No program that was tried covers them and no negative. If some examples may \
                      be wrong, try noisy(true). Else raise max_vars, max_body or max_clauses, or \
                      add to the background.";
        (!settings.is_noisy).then(|| advice.into())
    }

    fn weighs_unlabelled(&self) -> bool {
        true
    }
}

fn prepare(prover: &mut Prover, examples: &Examples) -> Result<(Problem, Language)> {
    let (task, head) = (prover.task, prover.task.general_head());
    if head.slots.len() > MAX_ARITY {
        let reason = format!("smallest takes a target with at most {MAX_ARITY} arguments");
        return Err(Error::representation("max_arity").because(reason));
    }
    let (weights, negatives) = match examples.negatives() {
        [] if !task.settings.is_noisy => (Weights::UNLABELLED, &task.unlabelled[..]),
        negatives if task.settings.is_noisy => (Weights::NOISY, negatives),
        negatives => (Weights::STRICT, negatives),
    };
    let [mut positives, mut negatives]: [Vec<_>; 2] = [examples.positives(), negatives]
        .map(|atoms| atoms.iter().filter_map(|atom| task.slot_values(head, atom)).collect());
    // A small example refutes a recursive program at least cost.
    for rows in [&mut positives, &mut negatives] {
        let values = task.values.lock();
        rows.sort_by_key(|row| row.iter().map(|&value| values.size(value)).sum::<usize>());
    }
    let mut universe = Universe::new(head, positives.iter().chain(&negatives));
    let language = Language::new(prover, &mut universe)?;
    Ok((Problem { positives, negatives, weights, universe }, language))
}

/// Says that the program is the smallest, or how far the search went.
fn conclude(context: &mut Context, search: &Search) {
    let (size, weights) = (context.best_size, context.problem.weights);
    let errors = context.errors().map_or(String::new(), |errors| format!(" and {errors}"));
    let verdict = match search.is_exact() {
        true if weights == Weights::NOISY => "No program has a smaller sum of the two.".into(),
        true if errors.is_empty() => "It is the smallest.".into(),
        true => "The bias has no program that misses fewer.".into(),
        false => format!(
            "It may not be the smallest: the search was complete up to size {}, \
             and effort(N) takes it further.",
            search.size_reached()
        ),
    };
    let target = context.prover.task.target;
    context.run.note(format!("The program for {target} has size {size}{errors}. {verdict}"));
    context.budget.is_reported = true;
}
