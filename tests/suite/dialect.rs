//! Tables of `goal  ==>  outcome`, in the form that `dialect/driver.pl` prints. The `iso` tables
//! hold what GNU Prolog 1.4 gives and the `default` ones what SWI-Prolog 9 gives, except where the
//! standard or `docs/dialect.md` says otherwise.

use crate::support::Scratch;

#[track_caller]
fn check_table(iso: bool, table: &str) {
    let cases: Vec<_> = table.lines().map(|line| line.split_once("  ==>  ").unwrap()).collect();
    let goals: String = cases.iter().map(|(goal, _)| format!("{goal} .\n")).collect();
    let scratch = Scratch::new().with("driver.pl", include_str!("dialect/driver.pl"));
    let start = format!("set_prolog_flag(iso, {iso}), run('goals.txt')");
    let run = scratch.with("goals.txt", goals).run(&["driver.pl", "-g", &start, "-t", "halt"], "");
    let outcomes: Vec<_> = run.stdout.split("@@").skip(1).collect();
    assert_eq!(outcomes.len(), cases.len(), "{}", run.stderr);
    let mut faults = String::new();
    for ((goal, expected), outcome) in cases.iter().zip(outcomes) {
        let found = outcome.trim_end_matches('\n').replace('\n', "\\n");
        if found != *expected {
            faults += &format!("{goal}\n  expected: {expected}\n     found: {found}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn iso_syntax() {
    check_table(true, include_str!("dialect/iso_syntax.txt"));
}

#[test]
fn iso_core() {
    check_table(true, include_str!("dialect/iso_core.txt"));
}

#[test]
fn iso_text() {
    check_table(true, include_str!("dialect/iso_text.txt"));
}

#[test]
fn iso_streams() {
    check_table(true, include_str!("dialect/iso_streams.txt"));
}

#[test]
fn default_syntax() {
    check_table(false, include_str!("dialect/default_syntax.txt"));
}

#[test]
fn default_text() {
    check_table(false, include_str!("dialect/default_text.txt"));
}

#[test]
fn default_library() {
    check_table(false, include_str!("dialect/default_library.txt"));
}
