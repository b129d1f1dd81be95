//! What a user reads when something is wrong.

use insta::assert_snapshot;

use crate::support::{Scratch, session, shared};

/// What loading each program reports.
fn loading(programs: &[&str]) -> String {
    programs.iter().map(|program| session(program, "").stderr + "\n").collect()
}

/// What each query reports, in a session of its own.
fn asking(program: &str, queries: &[&str]) -> String {
    let scratch = Scratch::new().with("program.pl", program);
    let report = |query| scratch.run(&["--memory-limit", "8M", "program.pl"], query).stderr;
    queries.iter().map(|query| format!("?- {query}\n{}\n", report(query))).collect()
}

const PASTED: &str = "\
colours([red, green, …]).
warm(C) :colour(C), bright(C).
cool(C) :- colour(C), % neither red
nor yellow.
    \\+ warm(C).
dull(C) :colour(C), % never
bright
    \\+ bright(C).
name(‘Ann’).
less(X, Y) :- Y is X – 1.
";

#[test]
fn text_pasted_from_slides() {
    assert_snapshot!(loading(&[PASTED]));
}

/// Does what the help of each error in one report says, and gives the mended text.
fn mend(text: &str, report: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for error in report.split('×').skip(1) {
        let place = error.split_once(".pl:").unwrap().1.split_once(']').unwrap().0;
        let (line, column) = place.split_once(':').unwrap();
        let line = &mut lines[line.parse::<usize>().unwrap() - 1];
        let (at, sign) = line.char_indices().nth(column.parse::<usize>().unwrap() - 1).unwrap();
        match error.split_once("help: ").unwrap().1 {
            help if help.starts_with("write `:-`") => line.insert(at + 1, '-'),
            help if help.starts_with("start this line with `%`") => line.insert(0, '%'),
            help if help.contains("delete the `…` and the comma before it") => {
                line.replace_range(line[..at].rfind(',').unwrap()..at + sign.len_utf8(), "");
            }
            help => panic!("no mend in: {help}"),
        }
    }
    lines.join("\n")
}

#[track_caller]
fn check_one_round_of_mends(text: &str, errors: usize) {
    let report = session(text, "").stderr;
    assert_eq!(report.matches('×').count(), errors, "{report}");
    let mended = session(&mend(text, &report), "");
    assert_eq!((mended.stderr.as_str(), mended.status), ("", Some(0)));
}

#[test]
fn the_mends_make_pasted_text_load() {
    check_one_round_of_mends(PASTED.split("name(").next().unwrap(), 5);
}

#[test]
#[ignore = "needs ../shared or swipl"]
fn the_mends_make_the_lecture_load() {
    check_one_round_of_mends(&std::fs::read_to_string(shared("lecture/pasted.txt")).unwrap(), 6);
}

#[test]
fn slips_of_punctuation() {
    assert_snapshot!(loading(&[
        "likes(ann, tea)\nlikes(bob, jam).",
        "happy(X) :-\n    rich(X).\n    well(X), wise(X).",
        "sunny :-\n    warm.\n    dry.",
        "likes (ann, tea).",
        "likes(ann, [tea, jam).",
        "likes(ann, 'tea).\nlikes(bob, jam).",
        "between(X) :- 1 < X < 9.",
        "example(no, [wait = >60]).",
    ]));
}

#[test]
fn warnings_and_refusals_while_loading() {
    assert_snapshot!(loading(&[
        "sibling(X, Y) :- parent(P, X), parent(Q, Y).",
        "a(1).\nb(1).\na(2).",
        "atom_length(a, 1).",
        ":- use_module(library(http)).",
        "half(X, Y) :- Y is X / two.\n:- half(4, _).",
    ]));
}

const PROGRAM: &str = "\
parent(tom, bob).
female(ann).
daughter(X) :- parent(_, X), femal(X), write(X).
has_child(X) :- parent(X).
main :- has_child(tom), nl.
lonely(X) :- not(parent(X, _), female(X)).
rich(X) :- income(X, _), nl.
mean(List, Mean) :-
    sum_list(List, Sum),
    length(List, Count),
    Mean is Sum / Count.
adopt :- assertz(parent(tom, ann)).
ancestor(X, Y) :- ancestor(X, Z), parent(Z, Y).
grow(T) :- grow(f(T)).
";

#[test]
fn unknown_predicates() {
    assert_snapshot!(asking(
        PROGRAM,
        &["daughter(X).", "main.", "lonely(X).", "rich(X).", "lenght([], N).", "likes(ann, tea)."]
    ));
}

#[test]
fn errors_at_run_time() {
    assert_snapshot!(asking(
        PROGRAM,
        &[
            "mean([], M).",
            "mean([a], M).",
            "X is Y + 1.",
            "adopt.",
            "consult(absent).",
            "throw(oops).",
            "ancestor(tom, X).",
            "grow(a)."
        ]
    ));
}

#[test]
fn slips_at_the_prompt() {
    assert_snapshot!(asking(
        "",
        &["mortal(X) :- man(X).", ":- dynamic(p/1).", "exit.", "quit.", "Halt."]
    ));
}

#[test]
fn the_right_party_is_blamed() {
    let loaded = loading(&[
        ":- use_module(library(chr)).\n:- chr_constraint leq/2.\nleq(X, X) <=> true.",
        "a(X) :- X = _{key: 1}.\nb(X) :- X = point{x: 1}.",
        "a(X) :- X #= 1.\nb(X) :- X #> 1.",
        "a(X) :- b(X), % the first\n    X likes mary,\n    b(X).",
        ":- thread_create(true, _, []).",
        ":- phrase(digits(_), []).",
        "area(W, A) :-\n    P is 2 * W, P > 0,\n    A is W * (Height + 1), Height = 1.\n:- area(2, _).",
        "go :- gone, 1 < 2.\n:- make.",
    ]);
    insta::assert_snapshot!(loaded);
}

#[test]
fn a_misspelt_option_of_a_stream_is_warned_of() {
    let goal = "write_term('a b', [qouted(true), portray(true)]), read_term_from_atom(x, _, \
                [variable_name(_)]), open(file, write, _, [encodng(utf8)])";
    let warnings = Scratch::new().prove(&[], goal);
    assert_eq!(warnings.matches("Warning").count(), 3, "{warnings}");
    for name in ["quoted", "variable_names", "encoding"] {
        assert!(warnings.contains(&format!("did you mean {name}?")), "{warnings}");
    }
}
