//! The small libraries, and the library as a whole.

use crate::support::{Scratch, check_goals, repository_file, session, swipl};

const ARGS: [&str; 6] = ["-q", "-g", "main", "-t", "halt", "goals.pl"];

fn folder() -> Scratch {
    Scratch::new().with("goals.pl", include_str!("libraries/goals.pl"))
}

fn assert_answers(found: &str) {
    let expected = include_str!("libraries/answers.txt");
    expected.lines().zip(found.lines()).for_each(|(expected, found)| assert_eq!(found, expected));
    assert_eq!(found.lines().count(), expected.lines().count());
}

#[test]
fn they_answer_as_swi_prolog_did() {
    assert_answers(&folder().run(&ARGS, "").stdout);
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn swipl_still_gives_those_answers() {
    assert_answers(&swipl(&folder(), &ARGS));
}

#[test]
fn debug_messages_follow_their_topic() {
    let run = session(
        "",
        "debug(a, 'no', []), debug(a), debug(a, 'x is ~w', [1]), nodebug(a), debug(a, 'no', []).",
    );
    assert_eq!(run.stderr, "% x is 1\n");
}

/// The files that need no import share one space of names, and so do those of a package.
#[test]
fn no_two_files_define_one_predicate() {
    let program = "
        :- use_module(library(clpfd)).
        defines(File, Name/Arity) :-
            read_file_to_terms(File, Terms, []), member(Term, Terms), Term \\= (:- _),
            expand_term(Term, Clause), ( Clause = (Head :- _) -> true ; Head = Clause ),
            functor(Head, Name, Arity).
        are_apart(Files) :-
            setof(P-F, ( member(F, Files), defines(F, P) ), Pairs),
            \\+ ( nextto(P-A, P-B, Pairs), print_message(error, P-A-B) ).";
    let goals = ["prelude", "prelude/clpfd"].map(|folder| {
        let paths =
            std::fs::read_dir(repository_file(folder)).unwrap().map(|it| it.unwrap().path());
        let files: Vec<String> =
            paths.filter(|it| it.is_file()).map(|it| format!("{it:?}")).collect();
        format!("are_apart([{}])", files.join(", "))
    });
    check_goals(program, &[&goals[0], &goals[1]]);
}

#[test]
fn a_program_with_its_own_arrow_keeps_its_facts() {
    check_goals(":- op(800, xfy, =>).\nrain => wet.", &["(rain => X), X == wet"]);
}
