//! What a theory covers: as a report, or clause by clause for a person to read.

use fixedbitset::FixedBitSet;

use super::database::DecisionList;
use super::problem::{Examples, Task};
use super::proof::{Prover, Theory};
use crate::learn::evaluation::Report;
use crate::learn::host::Host;
use crate::term::{Cell, Error, Functor, Heap, Record, Result};
use crate::text::layout::counted;

pub(super) fn score(
    host: &mut dyn Host,
    task: &Task,
    theory: &Theory,
    examples: &Examples,
) -> Result<Report> {
    let prove = |host: &mut dyn Host| {
        Prover::new(task, &[], host, 1).covered_as_installed(None, &examples.all)
    };
    // The examples may be of a rule that calls what the theory defines.
    let has_rules = host
        .program()
        .user_predicate(task.target)
        .is_some_and(|predicate| predicate.clauses.rules() > 0 && !predicate.is_learned_only);
    let hidden =
        Some(task.target).filter(|_| !has_rules || theory.0.is_empty() || task.is_indirect());
    let covered = theory.while_installed(host, hidden.as_slice(), prove)?;
    let mut report = Report::of_size(theory.without_directives().0.0.len());
    for number in 0..examples.all.len() {
        report.record(usize::from(number >= examples.positives), usize::from(!covered[number]));
    }
    Ok(report)
}

pub(super) fn report_term(heap: &mut Heap, report: &Report) -> Cell {
    report.to_term(heap, &["pos".into(), "neg".into()], Some(0))
}

fn examples_of(host: &mut dyn Host, target: Functor, terms: &[Cell]) -> Result<(Task, Examples)> {
    let settings = host.settings();
    let task = Task::bare(host, target, settings)?;
    let examples = Examples::from_terms(host.heap(), &task, terms)?;
    Ok((task, examples))
}

/// Scores a theory on a list of `pos/1` and `neg/1` terms.
pub fn evaluate(host: &mut dyn Host, theory: &Theory, examples: Cell) -> Result<Cell> {
    let terms = host.heap().expect_list(examples)?;
    let (targets, mut reports) = (Examples::predicates(host.heap(), &terms)?, Vec::new());
    for target in targets {
        let (task, examples) = examples_of(host, target, &terms)?;
        let mut report = score(host, &task, theory, &examples)?;
        report.examples =
            examples.to_terms(host.heap(), &task).into_iter().map(|it| (0, it)).collect();
        reports.push(report);
        task.report_faults(host);
    }
    let total = reports.into_iter().reduce(Report::extended).ok_or_else(|| {
        Error::domain("non_empty_list", examples).because("there are no examples to score on")
    })?;
    Ok(report_term(host.heap(), &total))
}

/// How many positives the installed theory proves only with this clause.
fn needing(
    host: &mut dyn Host,
    task: &Task,
    theory: &Theory,
    clause: &Record,
    examples: &Examples,
) -> Result<usize> {
    let prove = |host: &mut dyn Host| {
        Prover::new(task, &[], host, 1).covered_as_installed(None, examples.positives())
    };
    let rest = Theory(theory.0.iter().filter(|&other| other != clause).cloned().collect());
    let without = rest.while_installed(host, &[task.target], prove)?;
    Ok(prove(host)?.difference_count(&without))
}

/// The clauses, each with the positives and negatives that it covers. The examples are those that
/// it was learned from, if it is the latest theory, and else those that are loaded.
pub fn theory_text(host: &mut dyn Host, theory: &Theory) -> Result<String> {
    if theory.0.is_empty() {
        return Ok("% No clauses.\n".into());
    }
    if let Some(list) = DecisionList::new(&host.declarations().database, theory) {
        return list.text(host);
    }
    let latest = host.declarations().latest.take_if(|latest| latest.0 == *theory);
    let terms = match latest {
        Some(latest) => {
            let list = latest.1.load(host.heap());
            host.declarations().latest = Some(latest);
            host.heap().expect_list(list)?
        }
        None => Examples::loaded(host)?,
    };
    let (mut text, mut totals) = (String::new(), String::new());
    theory.while_installed(host, &[], |host| {
        for predicate in theory.predicates() {
            let (task, examples) = examples_of(host, predicate, &terms)?;
            let mut all = FixedBitSet::new();
            let counts = |it: &FixedBitSet| {
                (it.count_ones(..examples.positives), it.count_ones(examples.positives..))
            };
            if !examples.all.is_empty() {
                text += &std::mem::take(&mut totals);
            }
            let (clauses, tabled) = theory.only(|it| it == predicate).without_directives();
            if !tabled.is_empty() {
                text += &format!(":- table {predicate}.\n");
            }
            for clause in &clauses.0 {
                if !examples.all.is_empty() {
                    let prover = &mut Prover::new(&task, &[], host, 1);
                    let covered = prover.covered_as_installed(Some(clause), &examples.all)?;
                    let (positives, negatives) = counts(&covered);
                    let is_idle = positives + negatives == 0 && theory.calls(predicate);
                    let needing =
                        if is_idle { needing(host, &task, theory, clause, &examples)? } else { 0 };
                    let [positives, negatives] =
                        [counted(positives, "positive"), counted(negatives, "negative")];
                    text += &match needing {
                        0 => format!("% Covers {positives} and {negatives}.\n"),
                        _ => {
                            format!("% Ends the recursion for {}.\n", counted(needing, "positive"))
                        }
                    };
                    all.union_with(&covered);
                }
                text += &task.clause_text(clause);
            }
            if !examples.all.is_empty() {
                // A cut in one clause may keep an example from the next.
                if theory.calls(Functor::named("!", 0)) {
                    all = Prover::new(&task, &[], host, 1)
                        .covered_as_installed(None, &examples.all)?;
                }
                let (positives, negatives) = counts(&all);
                totals = format!(
                    "% In all: {positives} of {} and {negatives} of {}.\n",
                    counted(examples.positives, "positive"),
                    counted(examples.negatives().len(), "negative")
                );
            }
        }
        Ok(())
    })?;
    Ok(text + &totals)
}
