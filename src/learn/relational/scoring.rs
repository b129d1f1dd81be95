//! What a theory covers: as a report, or clause by clause for a person to read.

use super::problem::{Coverage, Examples, Task};
use super::proof::{Prover, Theory};
use crate::learn::evaluation::Report;
use crate::learn::host::Host;
use crate::term::{Cell, Error, Heap, Record, Result};
use crate::text::layout::counted;

pub(super) fn report(prover: &mut Prover, theory: &Theory, examples: &Examples) -> Result<Report> {
    let covered = prover.covered(theory, 0..theory.0.len(), &examples.all)?;
    let mut report = Report::new(2, theory.0.len());
    (0..examples.all.len()).for_each(|number| {
        report.record(usize::from(number >= examples.positives), usize::from(!covered[number]))
    });
    Ok(report)
}

pub(super) fn report_term(heap: &mut Heap, report: &Report) -> Cell {
    report.to_term(heap, &["pos".into(), "neg".into()], Some(0))
}

/// Scores a list of clauses on a list of `pos/1` and `neg/1` terms.
pub fn evaluate(host: &mut dyn Host, clauses: Cell, examples: Cell) -> Result<Cell> {
    let theory = Theory::read(host.heap(), clauses)?;
    let terms = host.heap().expect_list(examples)?;
    let mut targets = Vec::new();
    for &term in &terms {
        let (_, atom) = Examples::split(host.heap(), term)?;
        targets.extend(host.heap().functor(atom).filter(|target| !targets.contains(target)));
    }
    let mut total = None;
    for target in targets {
        let settings = host.settings();
        let task = Task::bare(host, target, settings)?;
        let examples = Examples::from_terms(host.heap(), &task, &terms)?;
        let part = report(&mut Prover::new(&task, &[], host, 1), &theory, &examples)?;
        task.report_faults(host);
        total = Some(total.into_iter().fold(part, Report::merge));
    }
    let total = total.ok_or_else(|| {
        Error::domain("non_empty_list", examples).because("there are no examples to score on")
    })?;
    Ok(report_term(host.heap(), &total))
}

/// The clauses, each with the positives and negatives that it covers. The examples are those that
/// it was learned from, if it is the latest theory, and else those that are loaded.
pub fn theory_text(host: &mut dyn Host, theory: &Theory) -> Result<String> {
    let Some(&target) = theory.predicates().first() else { return Ok("% No clauses.\n".into()) };
    let terms = match host.declarations().latest.clone().filter(|latest| latest.0 == *theory) {
        Some((_, examples)) => {
            let list = examples.load(host.heap());
            host.heap().expect_list(list)?
        }
        None => Examples::loaded(host)?,
    };
    let settings = host.settings();
    let task = Task::bare(host, target, settings)?;
    let examples = Examples::from_terms(host.heap(), &task, &terms)?;
    let mut prover = Prover::new(&task, &[], host, 1);
    let mut coverage = |clauses| -> Result<Coverage> {
        let covered = prover.covered(theory, clauses, &examples.all)?;
        let positives = covered.count_ones(..examples.positives);
        Ok(Coverage { positives, negatives: covered.count_ones(examples.positives..) })
    };
    let is_scored = |clause: &Record| {
        !examples.all.is_empty() && Theory(vec![clause.clone()]).predicates() == [target]
    };
    let mut text = String::new();
    for (number, clause) in theory.0.iter().enumerate() {
        if is_scored(clause) {
            let Coverage { positives, negatives } = coverage(number..number + 1)?;
            text += &format!(
                "% Covers {} and {}.\n",
                counted(positives, "positive"),
                counted(negatives, "negative")
            );
        }
        text += &task.clause_text(clause);
    }
    if !examples.all.is_empty() {
        let Coverage { positives, negatives } = coverage(0..theory.0.len())?;
        text += &format!(
            "% In all: {positives} of {} and {negatives} of {}.\n",
            counted(examples.positives, "positive"),
            counted(examples.negatives().len(), "negative")
        );
    }
    Ok(text)
}
