//! What the user is told: progress, the steps of `explain(true)`, and the closing claim.

use super::context::Tools;
use super::score::Score;
use super::widening::Attempt;
use crate::learn::relational::problem::Task;
use crate::learn::relational::proof::Theory;
use crate::learn::relational::refine::{Features, Goal, Language};
use crate::learn::relational::verdict::{Reason, Verdict};
use crate::text::layout::counted;

/// `a`, `a and b`, or `a, b and c`.
fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

fn names(features: Features) -> String {
    let all = [
        (features.recursion, "recursion"),
        (features.negation, "negation"),
        (features.structure, "structure"),
        (features.constants, "constants"),
        (features.comparisons, "comparisons"),
        (features.invention, "invention"),
    ];
    listed(&Vec::from_iter(all.iter().filter(|named| named.0).map(|named| named.1.into())))
}

fn errors(score: Score, is_noisy: bool) -> String {
    let noun = if is_noisy { "error" } else { "missed positive" };
    if score.errors == 0 { String::new() } else { format!(" and {}", counted(score.errors, noun)) }
}

pub fn opening(attempt: &Attempt) -> String {
    let language = match names(attempt.added) {
        added if added.is_empty() => "the first language".into(),
        added => format!("the language with {added}"),
    };
    let noise = if attempt.is_noisy() { ", and allowing errors" } else { "" };
    format!("Searching {language}{noise}.")
}

pub fn best_so_far(task: &Task, score: Score, theory: &Theory) -> String {
    let lines = theory.0.iter().map(|clause| format!("  {}.\n", task.clause_line(clause)));
    let (size, errors) = (score.size, errors(score, true));
    format!("The best so far has size {size}{errors}:\n{}", String::from_iter(lines))
}

pub fn show_progress(tools: &Tools, score: Score) {
    let (size, errors) = (score.size, errors(score, true));
    tools.run.monitor.progress(&format!("smallest: the best so far has size {size}{errors}"));
}

/// Says that the program is the smallest, or why it may not be. `omissions` is what every search
/// left out.
pub fn conclude(tools: &mut Tools, champion: &Attempt, omissions: &Verdict) {
    let (task, score, is_noisy) = (tools.prover.task, champion.score(), champion.is_noisy());
    let mut verdict = champion.search.verdict();
    verdict.absorb(omissions);
    for (name, fault) in task.kinds_of_fault(champion.is_first()) {
        verdict.limit(Reason::Faulty(name, fault));
    }
    // Loading has warned of these.
    if !task.bias.skipped.is_empty() {
        let lines = Vec::from_iter(task.bias.skipped.iter().map(usize::to_string)).join(", ");
        verdict.limit(Reason::Omitted(format!("the bias's statements at line {lines}")));
    }
    for reason in omissions.reasons() {
        if let Reason::Omitted(what) = reason {
            tools.run.warn(format!("smallest leaves out {what}"));
        }
    }
    let calls_in = |body: &Vec<Goal>| body.iter().filter(|goal| goal.is_recursive()).count();
    let calls = Vec::from_iter(champion.search.best.program.clauses.iter().map(calls_in));
    if calls.iter().filter(|&&count| count > 0).count()
        >= champion.search.problem.language.max_clauses.max(2)
    {
        verdict.limit(Reason::ManySteps);
    }
    // The claim may be made for clauses with one recursive call.
    let has_two_calls = calls.contains(&2);
    let is_for_two = has_two_calls || !verdict.reasons().any(|it| *it == Reason::SeveralCalls);
    if !is_for_two {
        verdict = verdict.without(&Reason::SeveralCalls);
    }
    let calls = if is_for_two && !task.is_indirect() { 2 } else { 1 };

    let (target, size, errors) = (task.target, score.size, errors(score, is_noisy));
    let mut sentences = vec![format!("The program for {target} has size {size}{errors}.")];
    sentences.push(match &verdict {
        Verdict::Exact if is_noisy => "No program has a smaller sum of the two.".into(),
        Verdict::Exact if score.errors == 0 => "It is the smallest.".into(),
        Verdict::Exact => "The bias has no program that misses fewer.".into(),
        Verdict::Limited(_) => format!("It may not be the smallest: {}.", reasons(tools, &verdict)),
    });
    if verdict.is_exact() {
        sentences.push(bounds(&champion.search.problem.language, calls));
    }
    if champion.added != Features::default() {
        sentences.push(format!("The language was widened with {}.", names(champion.added)));
    }
    if is_noisy && !champion.is_forced {
        let noise = "The examples look noisy: fitting them all would take a much larger program, \
                     or none does. noisy(false) tries to.";
        sentences.push(noise.into());
    }
    tools.run.note(sentences.join(" "));
    tools.budget.is_reported = true;
    tools.budget.assumes_noise = is_noisy;
}

fn reasons(tools: &Tools, verdict: &Verdict) -> String {
    // The least size comes first, and is the one that holds for all the spaces.
    let is_stopped = |reason: &&Reason| matches!(reason, Reason::Stopped(_));
    let stopped = verdict.reasons().find(is_stopped);
    let remedy =
        if tools.run.monitor.deadline().is_some() { "a longer time_limit" } else { "effort(N)" };
    let stopped = stopped.map(|reason| format!("{reason}, and {remedy} takes it further"));
    let others = verdict.reasons().filter(|reason| !is_stopped(reason)).map(Reason::to_string);
    Vec::from_iter(stopped.into_iter().chain(others)).join("; ")
}

fn bounds(language: &Language, calls: usize) -> String {
    let variables = counted(language.max_variables, "variable");
    let mut bounds =
        vec![format!("{variables} and {} in a body", counted(language.max_body, "literal"))];
    if !language.is_wide() {
        bounds.insert(0, "plain calls only".into());
    }
    if language.head.required.count_ones() as usize == language.head.arity() {
        bounds.push("each variable of the head in the body".into());
    }
    if language.head.generated != 0 && language.patterns.iter().any(|it| it.is_negated) {
        bounds.push("a call that binds the head's variables before a negation".into());
    }
    if !language.recursions.is_empty() {
        let clauses = counted(language.max_clauses - 1, "recursive clause");
        bounds.push(format!("{clauses} with up to {}", counted(calls, "recursive call")));
    }
    if language.has_constants() {
        bounds.push(format!("{} in a clause", counted(language.max_constants, "constant")));
    }
    if language.has_numbers() {
        bounds.push(format!("{} on numbers", counted(language.max_numeric, "literal")));
    }
    if language.invented_clauses > 0 {
        bounds.push(counted(language.invented_clauses, "invented clause"));
    }
    format!("The bounds are {}.", bounds.join("; "))
}
